//! Chooses a strategy for a problem: the cheapest, unless the problem itself gives a reason for another.

mod cues;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Algorithm, Detail, Plan, Report, Task};
use crate::Result;
use crate::agent::{Fault, Question, Received};
use crate::config::Kind;
use crate::model::ProviderName;
use crate::model::shape::Shape;
use crate::run::{Best, Brief, Event, EventKind, Flow, Prompt, Run};
use crate::store::Status;
use crate::strategy::cards::{Cards, ToCards};
use crate::strategy::{Descriptor, Offer, parameters, scale_down};

parameters! {
    struct Auto {
        /// Follow cue words, without asking the model whether they are right
        quick_select: bool = false, Kind::Switch, untrusted: Free, mcp: Described;
    }
}

const CHOICES: [Algorithm; 4] = [
    Algorithm::Sequential,
    Algorithm::GraphOfThoughts,
    Algorithm::Reflexion,
    Algorithm::Dialectic,
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Selection {
    method: How,
    pub(crate) reason: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    Cues,
    Model,
    Check,
}

/// The result of a run that ended before a strategy was chosen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Undecided {}

impl ToCards for Undecided {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards::default()
    }
}

impl Task for Auto {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Pick a strategy, say why, and run it",
            example: "\"What is 47 * 86?\"",
            advice: "Reason about a hard problem with a fitting strategy. Start here when unsure.",
        }),
        has_tools_by_default: true,
        ..Descriptor::named("auto")
    };
    const DELEGATES: &[Algorithm] = &CHOICES;

    type Request = ();
    type Plan = ();
    type Detail = Undecided;

    async fn run(&self, (): &(), plan: &Plan, run: &Run) -> Report {
        let (how, choice) = match self.choose(run).await {
            Ok(chosen) => chosen,
            Err(halt) => {
                return Report::new(Err(halt), Best::default(), Detail::Auto(Undecided {}));
            }
        };
        let (strategy, mut reason) = (choice.strategy, choice.reason);
        let notice = format!("{}: {reason}", strategy.command());
        let event = Event::of_node(EventKind::Progress, "auto", &notice);
        run.report("selected", event);
        let mut report = plan.run_as(strategy, run).await;
        let graph = plan.params.got.clone().unwrap_or_default();
        if let Some(speed) = graph.too_slow_for_search(run, &plan.method(run))
            && matches!(report.ending, Ok(Status::Unsettled))
        {
            let smaller = "the answer is written whole, without tools, and then judged; `rtk got` does the full search";
            reason += &format!(", but {}", scale_down(run, speed, smaller));
            let brief = Arc::new(Brief {
                tools: Vec::new(),
                ..Brief::clone(run.brief())
            });
            let written = plan
                .run_as(Algorithm::Reflexion, &run.scope("", &brief))
                .await;
            report = match written.best {
                Some(_) => written,
                None => Report {
                    ending: written.ending,
                    ..report
                },
            };
        }
        Report {
            selection: Some(Selection {
                method: how,
                reason,
            }),
            ..report
        }
    }

    /// The embedded model cannot judge which strategy fits, and a caller should not spend a step on it.
    fn suit(&mut self, provider: &ProviderName) -> Result<()> {
        self.quick_select |= matches!(provider, ProviderName::Host | ProviderName::Embedded);
        Ok(())
    }
}

impl Auto {
    async fn choose(&self, run: &Run) -> Flow<(How, Choice)> {
        if run.brief().checked {
            let reason = "there is a check to learn from".into();
            let strategy = Algorithm::Reflexion;
            return Ok((How::Check, Choice { reason, strategy }));
        }
        let Some(suggested) = cues::suggested_by(&run.brief().problem) else {
            let reason = "nothing suggests a debate, a puzzle or a design".into();
            let strategy = Algorithm::Sequential;
            return Ok((How::Cues, Choice { reason, strategy }));
        };
        if !self.quick_select
            && let Some(choice) = run.ask("select", &SelectStrategy).await?
        {
            return Ok((How::Model, choice));
        }
        Ok((How::Cues, suggested))
    }
}

pub(super) struct SelectStrategy;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Choice {
    #[schemars(length(max = 300))]
    reason: String,
    #[schemars(with = "String")]
    strategy: Algorithm,
}

impl Question for SelectStrategy {
    const KIND: &str = "select_strategy";
    type Reply = Choice;

    fn prompt(&self) -> Prompt {
        let instruction = "Do not solve this. Weigh how complex it is, how far reasonable people would disagree, and how \
            much it needs exploring. Then choose the cheapest strategy that will do, and give the reason in one sentence.\n\
            sequential_thinking: the path is clear (1 call)\n\
            reflexion: one right answer that is easy to get wrong (up to 6 calls)\n\
            dialectic_reason: contested, or a trade-off (up to 22 calls)\n\
            graph_of_thoughts: many approaches to explore (about 20 calls)";
        Prompt {
            role: "planner".into(),
            instruction: instruction.into(),
            size: 256,
            ..Prompt::default()
        }
    }

    fn shape(&self) -> Option<Shape> {
        let shape = Shape::of::<Self::Reply>();
        Some(shape.with("strategy", Shape::choice(CHOICES.map(Algorithm::name))))
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        received.json()
    }
}
