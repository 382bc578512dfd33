//! One plain call: what every other strategy has to beat.

use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::opinions::{self, Opinion};
use super::solve::plain_call;
use super::{Descriptor, Method, Offer, Report, Strategy, parameters, put_forward};
use crate::config::Kind;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Best, Flow, Run};
use crate::store::Status;
use crate::{Error, Result};

parameters! {
    struct Direct {
        /// Put it to each of these, side by side: MODEL, PROVIDER or PROVIDER:MODEL
        models: Vec<ModelChoice> = Vec::new(), Kind::Names,
            mcp: DescribedAs("Comma list of provider:model"), has_variable: true;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Unlisted;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reasoning {
    thoughts: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    opinions: Vec<Opinion>,
}

impl Strategy for Direct {
    const DESCRIPTOR: Descriptor = Descriptor {
        aliases: &["direct"],
        config_table: "direct",
        tool_name: Some("ask"),
        offer: Some(Offer {
            summary: "Make one plain call",
            example: "\"What does this error mean?\" -f build.log",
            advice: "Get a second opinion in one plain call, or several side by side with `models`.",
        }),
        ..Descriptor::named("ask")
    };

    type Detail = Reasoning;

    async fn reason(&self, run: &Run, _: &Method) -> Report<Reasoning> {
        let mut detail = Reasoning::default();
        let mut best = Best::default();
        let ending = if self.models.is_empty() || run.is_handed_over() {
            self.solve(run, &mut detail, &mut best).await
        } else {
            opinions::compare(run, self, &mut detail.opinions, &mut best).await
        };
        Report {
            ending,
            best,
            detail,
        }
    }

    fn suit(&mut self, provider: &ProviderName) -> Result<()> {
        if *provider == ProviderName::Host && !self.models.is_empty() {
            return Err(Error::usage(
                "other models' opinions need a provider, and one context cannot give them",
                "set a provider's key, or name one with -p",
            ));
        }
        Ok(())
    }

    fn models(&self) -> Vec<ModelChoice> {
        self.models.clone()
    }
}

impl Direct {
    async fn solve(&self, run: &Run, reasoning: &mut Reasoning, best: &mut Best) -> Flow<Status> {
        let Some(solution) = plain_call(run, self.max_tool_calls, None).await? else {
            return Ok(Status::Unsettled);
        };
        reasoning.thoughts = solution.explanation();
        let evaluation = put_forward(run, "answer", &solution.answer, best).await?;
        Ok(Status::of(&evaluation, true).unwrap_or(Status::Unsettled))
    }
}

impl ToCards for Reasoning {
    fn cards(&self, _: Option<&str>) -> Cards {
        if !self.opinions.is_empty() {
            return opinions::cards(&self.opinions);
        }
        if self.thoughts.is_empty() {
            return Cards::default();
        }
        let card = Card::new("reasoning", "reasoning", self.thoughts.join("\n"));
        Cards::new(Layout::List, vec![card])
    }
}
