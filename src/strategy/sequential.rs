//! Numbered thoughts, each of which may revise an earlier one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::THOUGHT_CHARS;
use super::tool_loop::{Calls, MayUseTools, ToolLoop};
use super::{
    Descriptor, Detail, Method, Offer, Report, Standing, Strategy, failure_note, parameters,
    put_forward,
};
use crate::config::Kind;
use crate::model::shape::Shape;
use crate::run::{Best, Candidate, Flow, Milestone, Prompt, Question, Run};
use crate::stored::is_default;
use crate::tool::ToolResult;

const THOUGHTS_AT_ONCE: usize = 5;

parameters! {
    struct Sequential {
        /// Most thoughts
        max_thoughts: usize = 10, Kind::Whole(1, 1000);
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chain {
    steps: Vec<NumberedThought>,
    total_steps: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_results: Vec<ToolResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct NumberedThought {
    thought_number: usize,
    total_thoughts: usize,
    thought: String,
    #[serde(skip_serializing_if = "is_default")]
    is_revision: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    revises_thought: Option<usize>,
}

impl Strategy for Sequential {
    const DESCRIPTOR: Descriptor = Descriptor {
        aliases: &["seq"],
        offer: Some(Offer {
            summary: "Think in numbered steps that may revise earlier ones",
            example: "\"How many weekdays are in March 2027?\" --tools",
            advice: "Solve a problem whose path is clear, in numbered thoughts. The cheapest strategy.",
        }),
        ..Descriptor::named("sequential")
    };

    type Detail = Chain;

    async fn reason(&self, run: &Run, _: &Method) -> Report {
        let mut thinking = Thinking {
            run,
            max_thoughts: self.max_thoughts,
            tools: ToolLoop::new(run, self.max_tool_calls),
            steps: Vec::new(),
            failures: String::new(),
            best: Best::default(),
        };
        let ending = thinking.think().await;
        let Thinking {
            mut steps,
            mut best,
            tools,
            ..
        } = thinking;
        if let Some(last) = steps.last() {
            best.offer(Candidate::partial(&last.thought));
        }
        let total_steps = steps.len();
        for step in &mut steps {
            step.total_thoughts = total_steps;
        }
        Report::new(
            ending,
            best,
            Detail::Sequential(Chain {
                steps,
                total_steps,
                tool_results: tools.results,
            }),
        )
    }

    fn defaults_for_host() -> Self {
        Self {
            max_thoughts: 6,
            ..Self::default()
        }
    }
}

struct Thinking<'a> {
    run: &'a Run,
    max_thoughts: usize,
    tools: ToolLoop,
    steps: Vec<NumberedThought>,
    /// What the check said of the answers so far.
    failures: String,
    best: Best,
}

impl Thinking<'_> {
    async fn think(&mut self) -> Flow<Standing> {
        let mut turn = 0;
        while self.steps.len() < self.max_thoughts {
            turn += 1;
            let name = format!("turn/{turn}");
            let question = ThinkOn {
                notes: self.notes(),
                thoughts_so_far: self.steps.len(),
                room: (self.max_thoughts - self.steps.len()).min(THOUGHTS_AT_ONCE),
            };
            let Some((Some(reply), calls)) = self.tools.request(self.run, &name, &question).await?
            else {
                break;
            };
            for thought in reply.thoughts {
                self.add(thought);
            }
            match (
                self.tools.call_all(self.run, &name, calls).await?,
                reply.answer,
            ) {
                (Calls::Made, _) | (Calls::None, None) => {}
                // A model that only repeats its calls has all that the tools can tell it.
                (Calls::Repeated, None) => self.tools.close(),
                (Calls::None | Calls::Repeated, Some(answer)) => {
                    let label = format!("t{}", self.steps.len());
                    let evaluation = put_forward(self.run, &label, &answer, &mut self.best).await?;
                    if let Some(standing) = Standing::of(&evaluation, true) {
                        return Ok(standing);
                    }
                    self.failures += &failure_note(&answer, &evaluation.feedback);
                }
            }
        }
        self.conclude().await
    }

    async fn conclude(&mut self) -> Flow<Standing> {
        if self.steps.is_empty() {
            return Ok(Standing::Unsettled);
        }
        let question = Conclude {
            notes: self.notes(),
        };
        let Some(conclusion) = self
            .tools
            .ask_without_tools(self.run, "conclude", &question)
            .await?
        else {
            return Ok(Standing::Unsettled);
        };
        let evaluation =
            put_forward(self.run, "conclusion", &conclusion.answer, &mut self.best).await?;
        Ok(Standing::of_last_resort(&evaluation))
    }

    fn add(&mut self, NewThought { thought, revises }: NewThought) {
        let number = self.steps.len() + 1;
        let revises = revises.filter(|earlier| *earlier < number);
        let label = match revises {
            Some(earlier) => format!("t{number} revises t{earlier}"),
            None => format!("t{number}"),
        };
        self.run.report(
            &format!("thought/{number}"),
            Milestone::Thought {
                node: &label,
                text: &thought,
            },
        );
        self.steps.push(NumberedThought {
            thought_number: number,
            total_thoughts: 0,
            thought,
            is_revision: revises.is_some(),
            revises_thought: revises,
        });
    }

    fn notes(&self) -> String {
        let mut notes = String::new();
        for step in &self.steps {
            let revision = step
                .revises_thought
                .map_or(String::new(), |earlier| format!(" (revises {earlier})"));
            notes += &format!(
                "Thought {}{revision}: {}\n",
                step.thought_number, step.thought
            );
        }
        notes + &self.failures
    }
}

struct ThinkOn {
    notes: String,
    thoughts_so_far: usize,
    /// How many thoughts the reply may add.
    room: usize,
}

#[derive(Deserialize, JsonSchema)]
struct NewThoughts {
    thoughts: Vec<NewThought>,
    answer: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct NewThought {
    #[schemars(length(max = THOUGHT_CHARS))]
    thought: String,
    revises: Option<usize>,
}

impl Question for ThinkOn {
    const KIND: &str = "think_on";
    const VERSION: u32 = 1;
    type Reply = NewThoughts;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "thinker".into(),
            notes: self.notes.clone(),
            instruction: "Think on, step by step. Leave `answer` null until you are sure.".into(),
            size: 3072,
            ..Prompt::default()
        }
    }

    fn narrow(&self, shape: Shape) -> Shape {
        let last = (self.thoughts_so_far + self.room) as u64;
        shape
            .with_count("thoughts", 1, self.room)
            .with("thoughts.revises", Shape::Whole(1, last))
    }
}

impl MayUseTools for ThinkOn {
    fn example_thought(text: &str) -> Option<Value> {
        Some(json!({"thought": text, "revises": null}))
    }
}

struct Conclude {
    notes: String,
}

#[derive(Deserialize, JsonSchema)]
struct Conclusion {
    answer: String,
}

impl Question for Conclude {
    const KIND: &str = "conclude_thoughts";
    const VERSION: u32 = 1;
    type Reply = Conclusion;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "thinker".into(),
            notes: self.notes.clone(),
            instruction:
                "There is no room for more thoughts. Give the best answer that they support.".into(),
            ..Prompt::default()
        }
    }
}

impl ToCards for Chain {
    fn cards(&self, _: Option<&str>) -> Cards {
        let mut thoughts = Vec::new();
        for step in &self.steps {
            let number = step.thought_number;
            let card = Card::new(
                format!("t{number}"),
                format!("thought {number}"),
                &step.thought,
            );
            thoughts.push(
                card.note(
                    "revises",
                    step.revises_thought
                        .map(|earlier| format!("thought {earlier}")),
                ),
            );
        }
        let mut cards = Cards::in_line(Layout::List, thoughts);
        for (result, number) in self.tool_results.iter().zip(1..) {
            cards
                .cards
                .push(Card::new(format!("tool{number}"), "tool", result.line()));
        }
        cards
    }
}
