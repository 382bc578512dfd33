//! One plain call: what every other strategy has to beat.

use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::Solve;
use super::tool_loop::ToolLoop;
use super::{Descriptor, Detail, Method, Report, Standing, Strategy, parameters, put_forward};
use crate::config::Kind;
use crate::run::{Best, Flow, Run};

parameters! {
    struct Direct {
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reasoning {
    thoughts: Vec<String>,
}

impl Strategy for Direct {
    const DESCRIPTOR: Descriptor = Descriptor::named("direct");

    type Detail = Reasoning;

    async fn reason(&self, run: &Run, _: &Method) -> Report {
        let mut reasoning = Reasoning::default();
        let mut best = Best::default();
        let ending = self.solve(run, &mut reasoning, &mut best).await;
        Report::new(ending, best, Detail::Direct(reasoning))
    }
}

impl Direct {
    async fn solve(&self, run: &Run, reasoning: &mut Reasoning, best: &mut Best) -> Flow<Standing> {
        let mut tools = ToolLoop::new(run, self.max_tool_calls);
        let Some(solution) = tools.ask(run, "solve", &Solve::default()).await? else {
            return Ok(Standing::Unsettled);
        };
        reasoning.thoughts = solution.thoughts;
        let evaluation = put_forward(run, "answer", &solution.answer, best).await?;
        Ok(Standing::of(&evaluation, true).unwrap_or(Standing::Unsettled))
    }
}

impl ToCards for Reasoning {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards::new(
            Layout::List,
            vec![Card::new(
                "reasoning",
                "reasoning",
                self.thoughts.join("\n"),
            )],
        )
    }
}
