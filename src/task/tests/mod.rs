//! What holds for all tasks, tested without a server.

mod determinism;
mod prompts;
mod scopes;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

use super::{Algorithm, Plan, TaskPlan};
use crate::config::{Config, Environment, Places, Sources};
use crate::diff::ChangeSet;
use crate::forge::Outline;
use crate::model::meter::{Meter, NoRoom};
use crate::model::request::Request;
use crate::model::shape::Shape;
use crate::model::{Answer, Model, Unanswered};
use crate::run::journal::Journal;
use crate::run::{Brief, Responder, Run, Services};
use crate::signal::Observer;
use crate::sync::lock;
use crate::task::procedure::Procedure;
use crate::task::review::ReviewPlan;
use crate::tool::{ToolId, Toolbox};

type Script = dyn Fn(&Request) -> Result<String, NoRoom> + Send + Sync;

/// A model that replies as its script says, after a random delay.
struct Scripted {
    script: Box<Script>,
    delays: Mutex<fastrand::Rng>,
    answered: Mutex<Vec<Request>>,
}

impl Scripted {
    fn new(
        delay_seed: u64,
        script: impl Fn(&Request) -> Result<String, NoRoom> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            script: Box::new(script),
            delays: fastrand::Rng::with_seed(delay_seed).into(),
            answered: Mutex::default(),
        })
    }

    fn answered(&self) -> Vec<Request> {
        lock(&self.answered).clone()
    }
}

#[async_trait]
impl Model for Scripted {
    async fn ask(
        &self,
        request: &Request,
        _: &dyn Meter,
        _: Observer<'_>,
    ) -> Result<Answer, Unanswered> {
        let delay = Duration::from_millis(lock(&self.delays).u64(..1000));
        tokio::time::sleep(delay).await;
        let text = (self.script)(request).map_err(Unanswered::NoRoom)?;
        lock(&self.answered).push(request.clone());
        Ok(Answer {
            text,
            ..Answer::default()
        })
    }
}

fn any_reply(shape: &Shape, random: &mut fastrand::Rng) -> Value {
    match shape {
        Shape::Text(_) => format!("{} + 1", random.u8(..4)).into(),
        Shape::Score => (f64::from(random.u8(..=9)) / 10.0).into(),
        Shape::Whole(min, max) => random.u64(*min..=*max).into(),
        Shape::Choice(names) => names[random.usize(..names.len())].as_str().into(),
        Shape::List { item, min, max, .. } => {
            let count = random.usize(*min..=*max.min(&(min + 2)));
            (0..count).map(|_| any_reply(item, random)).collect()
        }
        Shape::Object(fields) => fields
            .iter()
            .map(|(name, shape)| (name.clone(), any_reply(shape, random)))
            .collect(),
        Shape::Nullable(inner) if random.u8(..4) == 0 => any_reply(inner, random),
        Shape::Nullable(_) => Value::Null,
    }
}

/// The strategies that need nothing but a model.
fn without_tree() -> impl Iterator<Item = Algorithm> {
    Algorithm::ALL
        .iter()
        .copied()
        .filter(|algorithm| !algorithm.gives_patch() && algorithm.has_model())
}

fn brief(problem: &str, has_calculator: bool) -> Brief {
    let tools = if has_calculator {
        vec![ToolId::named("calculator").unwrap()]
    } else {
        Vec::new()
    };
    Brief {
        problem: problem.into(),
        tools,
        ..Brief::default()
    }
}

/// A forge run gets so many steps. With none, it thinks in sequence.
fn plan(algorithm: Algorithm, steps: usize) -> Plan {
    let outline = Outline {
        steps: vec!["Take a step".into(); steps],
        ..Outline::default()
    };
    let task = match algorithm {
        Algorithm::ForgeRun => TaskPlan::ForgeRun {
            own: Procedure::from(outline.into_plan().unwrap()),
        },
        Algorithm::Review => TaskPlan::Review { own: review_plan() },
        _ => TaskPlan::empty(algorithm),
    };
    Plan {
        task,
        ..Plan::default()
    }
}

fn review_plan() -> ReviewPlan {
    let diff = "--- a/code.txt\n+++ b/code.txt\n@@ -1,2 +1,2 @@\n (a line)\n-(an old line)\n+(a new line) 0 + 1, 1 + 1\n";
    ReviewPlan {
        change: Arc::new(ChangeSet::parse(diff).unwrap()),
        lenses: vec!["(a role): (its instruction)".parse().unwrap()],
        ..ReviewPlan::default()
    }
}

fn run_on(model: &Arc<Scripted>, brief: Brief, journal: Journal) -> Run {
    let nowhere = || "nowhere".into();
    let places = Places {
        home: nowhere(),
        working: nowhere(),
        config: nowhere(),
        data: nowhere(),
        cache: nowhere(),
        other_config: None,
    };
    let config = Config::load(
        &crate::tool::keys(),
        Environment::default(),
        places,
        &Sources::default(),
    )
    .unwrap();
    let services = Services {
        responder: Responder::Model(model.clone()),
        toolbox: Some(Arc::new(Toolbox::new(&config).unwrap())),
        ..Services::default()
    };
    Run::new("id".into(), brief, journal, services)
}

/// On a clock that jumps over every wait.
fn block_on<T>(work: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build();
    runtime.unwrap().block_on(work)
}
