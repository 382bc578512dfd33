//! Chooses a strategy for a problem.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cards::{Cards, ToCards};
use super::{Algorithm, Descriptor, Detail, Method, Offer, Report, Strategy, parameters};
use crate::Result;
use crate::config::Kind;
use crate::model::ProviderName;
use crate::model::shape::Shape;
use crate::run::{Best, Flow, Milestone, Prompt, Question, Run};

parameters! {
    struct Auto {
        /// Choose the strategy by cue words, without a model call
        quick_select: bool = false, Kind::Switch;
    }
}

const CHOICES: [Algorithm; 4] = [
    Algorithm::Sequential,
    Algorithm::GraphOfThoughts,
    Algorithm::Reflexion,
    Algorithm::Dialectic,
];

/// Earlier rows win a tie.
const CUES: [(Algorithm, &str, &str); 3] = [
    (
        Algorithm::Dialectic,
        "a debate or a trade-off",
        "debate|trade off|tradeoff|pros and cons|for and against|versus|vs|should we|should i|which is better|better than|argue|\
         controversial|ethical|compare|辩论|权衡|利弊|优缺点|取舍|是否应该|应不应该|该不该|哪个更好|争议|对比",
    ),
    (
        Algorithm::Reflexion,
        "a puzzle",
        "puzzle|riddle|brain teaser|brainteaser|sudoku|prove|proof|debug|谜题|谜语|脑筋急转弯|数独|证明|智力题|逻辑题|调试",
    ),
    (
        Algorithm::GraphOfThoughts,
        "design or brainstorming",
        "design|designing|brainstorm|brainstorming|architect|architecture|ideas|explore|alternatives|ways to|设计|头脑风暴|架构|创意|方案|探索|点子",
    ),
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

impl Strategy for Auto {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Pick a strategy, say why, and run it",
            example: "\"What is 47 * 86?\"",
            advice: "Reason about a hard problem with a fitting strategy. Start here when unsure.",
        }),
        delegates: &CHOICES,
        has_tools_by_default: true,
        ..Descriptor::named("auto")
    };

    type Detail = Undecided;

    async fn reason(&self, run: &Run, method: &Method) -> Report {
        let (how, Choice { reason, strategy }) = match self.choose(run).await {
            Ok(chosen) => chosen,
            Err(halt) => {
                return Report::new(Err(halt), Best::default(), Detail::Auto(Undecided {}));
            }
        };
        run.report(
            "selected",
            Milestone::Chose {
                strategy: strategy.command(),
                reason: &reason,
            },
        );
        Report {
            selection: Some(Selection {
                method: how,
                reason,
            }),
            ..method.run_strategy(strategy, run).await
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
            return Ok((
                How::Check,
                Choice {
                    reason,
                    strategy: Algorithm::Reflexion,
                },
            ));
        }
        if !self.quick_select
            && let Some(choice) = run.ask("select", &SelectStrategy).await?
        {
            return Ok((How::Model, choice));
        }
        Ok((How::Cues, by_cues(&run.brief().problem)))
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
    const VERSION: u32 = 1;
    type Reply = Choice;

    fn prompt(&self) -> Prompt {
        let instruction = "Do not solve this. Weigh how complex it is, how far reasonable people would disagree, and how \
            much it needs exploring. Then choose the cheapest strategy that will do, and give the reason in one sentence.\n\
            sequential_thinking: the path is clear (about 2 calls)\n\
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

    fn narrow(&self, shape: Shape) -> Shape {
        shape.with("strategy", Shape::choice(CHOICES.map(Algorithm::name)))
    }
}

/// The row with the most cues in the problem. An English cue is whole words, which may be in the plural.
fn by_cues(problem: &str) -> Choice {
    let words: Vec<_> = problem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let spaced = format!(" {} ", words.join(" ").to_lowercase());
    let occurs = |cue: &&str| {
        if cue.is_ascii() {
            spaced.contains(&format!(" {cue} ")) || spaced.contains(&format!(" {cue}s "))
        } else {
            problem.contains(cue)
        }
    };
    let mut most = 0;
    let mut choice = Choice {
        reason: "nothing suggests a debate, a puzzle or a design".into(),
        strategy: Algorithm::Sequential,
    };
    for (strategy, kind, cues) in CUES {
        let found: Vec<&str> = cues.split('|').filter(occurs).collect();
        if found.len() > most {
            most = found.len();
            choice = Choice {
                reason: format!("\"{}\" suggests {kind}", found[0]),
                strategy,
            };
        }
    }
    choice
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words_in_english_and_chinese() {
        for (problem, expected) in [
            (
                "What are the trade-offs of a monorepo?",
                Algorithm::Dialectic,
            ),
            ("微服务的利弊是什么", Algorithm::Dialectic),
            ("Solve this PUZZLE", Algorithm::Reflexion),
            ("帮我设计一个缓存", Algorithm::GraphOfThoughts),
            ("Improve the designated CSVs", Algorithm::Sequential),
        ] {
            assert_eq!(by_cues(problem).strategy, expected, "{problem}");
        }
    }
}
