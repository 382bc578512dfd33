//! The rule that everything else rests on: a strategy's outcome depends on the replies, and on nothing else.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::BoxFuture;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::config::{Config, Environment, Places, Sources};
use crate::forge::Outline;
use crate::model::meter::{Limit, Meter, NoRoom};
use crate::model::request::{Observer, Request};
use crate::model::shape::Shape;
use crate::model::{Answer, Model, Unanswered};
use crate::run::journal::Journal;
use crate::run::{Brief, Halt, Services, Thinker};
use crate::sync::lock;
use crate::tool::{ToolId, Toolbox};

/// Its replies follow from the question. When they arrive, and when it stops answering, do not.
struct Fickle {
    world: u64,
    timing: Mutex<fastrand::Rng>,
    replies_left: Mutex<usize>,
    answered: Arc<Mutex<Vec<u64>>>,
}

fn any_reply(shape: &Shape, random: &mut fastrand::Rng) -> Value {
    match shape {
        Shape::Text(_) => format!("{} + 1", random.u8(..4)).into(),
        Shape::Score => (f64::from(random.u8(..=9)) / 10.0).into(),
        Shape::Whole(min, max) => random.u64(*min..=*max).into(),
        Shape::Choice(names) => names[random.usize(..names.len())].as_str().into(),
        Shape::List { item, min, max, .. } => (0..random.usize(*min..=*max.min(&(min + 2))))
            .map(|_| any_reply(item, random))
            .collect(),
        Shape::Object(fields) => fields
            .iter()
            .map(|(name, shape)| ((*name).to_owned(), any_reply(shape, random)))
            .collect(),
        Shape::Nullable(inner) if random.u8(..4) == 0 => any_reply(inner, random),
        Shape::Nullable(_) => Value::Null,
    }
}

impl Model for Fickle {
    fn ask<'a>(
        &'a self,
        request: &'a Request,
        _: &'a dyn Meter,
        _: Observer<'a>,
    ) -> BoxFuture<'a, Result<Answer, Unanswered>> {
        Box::pin(async move {
            let delay = Duration::from_millis(lock(&self.timing).u64(..1000));
            tokio::time::sleep(delay).await;
            let mut left = lock(&self.replies_left);
            *left = left
                .checked_sub(1)
                .ok_or(Unanswered::NoRoom(NoRoom::Reached(Limit::Calls(0))))?;
            lock(&self.answered).push(request.seed);
            let mut random = fastrand::Rng::with_seed(self.world ^ request.seed);
            let text = if random.u8(..8) == 0 {
                "unreadable".into()
            } else {
                any_reply(&request.shape, &mut random).to_string()
            };
            Ok(Answer {
                text,
                ..Answer::default()
            })
        })
    }
}

/// Runs `method` in sittings of so many replies each, then to its end. Gives the result and the questions answered.
fn in_sittings(method: &Method, world: u64, timing: u64, sittings: &[usize]) -> (Value, Vec<u64>) {
    let env = Environment::default();
    let nowhere = || "nowhere".into();
    let places = Places {
        home: nowhere(),
        working: nowhere(),
        config: nowhere(),
        data: nowhere(),
        cache: nowhere(),
        other_config: None,
    };
    let toolbox = Arc::new(
        Toolbox::new(
            &Config::load(&crate::tool::keys(), env, places, &Sources::default()).unwrap(),
        )
        .unwrap(),
    );
    let brief = Brief {
        problem: "Why?".into(),
        tools: if world.is_multiple_of(2) {
            vec![ToolId::named("calculator").unwrap()]
        } else {
            Vec::new()
        },
        ..Brief::default()
    };
    let (mut journal, answered) = (Journal::default(), Arc::<Mutex<Vec<u64>>>::default());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    for replies in sittings.iter().copied().chain([usize::MAX]) {
        let model = Fickle {
            world,
            timing: fastrand::Rng::with_seed(timing).into(),
            replies_left: replies.into(),
            answered: answered.clone(),
        };
        let services = Services {
            toolbox: Some(toolbox.clone()),
            ..Services::default()
        };
        let run = Run::new(
            "id".into(),
            brief.clone(),
            journal,
            Thinker::Model(Arc::new(model)),
            services,
        )
        .unwrap();
        let mut report = Report::default();
        let ending = runtime.block_on(method.reason(&run, &mut report));
        journal = run.finish().journal;
        if !matches!(ending, Err(Halt::Spent(_))) {
            let result = json!([
                format!("{:?} {:?}", ending.unwrap(), report.best),
                report.detail,
                report.judgement,
                journal.tools_used()
            ]);
            let mut answered = lock(&answered).clone();
            answered.sort_unstable();
            return (result, answered);
        }
    }
    unreachable!("the last sitting has no limit")
}

proptest! {
    #![proptest_config(crate::testing::seeded(20))]

    #[test]
    fn neither_the_order_of_replies_nor_a_halt_changes_anything(world: u64, timing: u64, sittings in prop::collection::vec(0..8_usize, 0..4)) {
        for algorithm in Algorithm::ALL {
            let plan = Outline { steps: vec!["step".into(); (world % 3) as usize], ..Outline::default() }.into_plan().unwrap();
            let method = Method {
                algorithm,
                // Wide waves, so that there is an order to shuffle.
                params: [(Algorithm::GraphOfThoughts, Values::from_iter([("max_depth".into(), 4.into())]))].into(),
                procedure: Some(Procedure { plan, done: Vec::new(), session: None, drafting: false }),
                gate: world.is_multiple_of(5).then(Gate::default),
            };
            prop_assert_eq!(in_sittings(&method, world, timing, &sittings), in_sittings(&method, world, 0, &[]), "{:?}", algorithm);
        }
    }
}
