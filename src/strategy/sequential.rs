//! Numbered thoughts, each of which may revise an earlier one.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::consult::{self, Kit, TOOL_RULE};
use super::params;
use super::{Best, Detail, Report, Standing, failure_note, put_forward, standing};
use crate::config::Kind;
use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Evidence, Flow, Question, Run};
use crate::tool::{ToolCall, ToolResult};

params! {
    /// Most thoughts
    max_thoughts: usize = 10, Kind::Whole(1, 1000);
    /// Most tool calls
    max_tool_calls: usize = 10, Kind::Whole(0, 1000);
}

const THOUGHTS_AT_ONCE: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chain {
    pub(crate) steps: Vec<Step>,
    total_steps: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tool_results: Vec<ToolResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    pub(crate) thought_number: usize,
    total_thoughts: usize,
    pub(crate) thought: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_revision: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) revises_thought: Option<usize>,
}

#[derive(Deserialize)]
struct Turn {
    thoughts: Vec<Thought>,
    #[serde(default)]
    tool_calls: Vec<ToolCall>,
    answer: Option<String>,
}

#[derive(Deserialize)]
struct Thought {
    thought: String,
    revises: Option<usize>,
}

#[derive(Deserialize)]
struct Conclusion {
    answer: String,
}

struct Thinking<'a> {
    run: &'a Run,
    params: Params,
    steps: Vec<Step>,
    kit: Kit,
    failures: String,
}

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    let mut thinking = Thinking {
        run,
        kit: Kit::new(run, params.max_tool_calls),
        params,
        steps: Vec::new(),
        failures: String::new(),
    };
    let ending = thinking.think(&mut report.best).await;
    let mut steps = thinking.steps;
    let total_steps = steps.len();
    steps
        .iter_mut()
        .for_each(|step| step.total_thoughts = total_steps);
    if let Some(last) = steps.last() {
        Best::partial(&last.thought).challenge(&mut report.best);
    }
    report.detail = Detail::Sequential(Chain {
        steps,
        total_steps,
        tool_results: thinking.kit.results,
    });
    ending
}

impl Thinking<'_> {
    async fn think(&mut self, best: &mut Option<Best>) -> Flow<Standing> {
        let mut turn = 0;
        while self.steps.len() < self.params.max_thoughts {
            turn += 1;
            let key = format!("turn/{turn}");
            let Some(Turn {
                thoughts,
                tool_calls,
                answer,
            }) = self.run.ask(&key, &self.question()).await?
            else {
                break;
            };
            thoughts.into_iter().for_each(|thought| self.add(thought));
            let is_repeating = !tool_calls.is_empty();
            if self.kit.make(self.run, &key, tool_calls).await? {
                continue;
            }
            let Some(answer) = answer else {
                // A model that only repeats its calls has all that the tools can tell it.
                self.kit.left = if is_repeating { 0 } else { self.kit.left };
                continue;
            };
            let evidence =
                put_forward(self.run, &format!("t{}", self.steps.len()), &answer, best).await?;
            if let Some(standing) = standing(&evidence, true) {
                return Ok(standing);
            }
            self.failures += &failure_note(&answer, evidence.failure().unwrap_or_default());
        }
        if self.steps.is_empty() {
            return Ok(Standing::Unsettled);
        }
        let shape = Shape::object([("answer", consult::answer())]);
        let question = Question::new(
            "thinker",
            self.notes(),
            "There is no room for more thoughts. Give the best answer that they support.",
            shape,
        );
        let Some(Conclusion { answer }) = self.run.ask("conclude", &question).await? else {
            return Ok(Standing::Unsettled);
        };
        let passed = put_forward(self.run, "conclusion", &answer, best).await? == Evidence::Passed;
        Ok(if passed {
            Standing::Verified
        } else {
            Standing::Unsettled
        })
    }

    fn add(&mut self, Thought { thought, revises }: Thought) {
        let thought_number = self.steps.len() + 1;
        let revises_thought = revises.filter(|earlier| *earlier < thought_number);
        let label = format!(
            "t{thought_number}{}",
            revises_thought.map_or(String::new(), |earlier| format!(" revises t{earlier}"))
        );
        self.run.emit(
            &format!("thought/{thought_number}"),
            Event::new(EventKind::Thought, &thought).of(label),
        );
        self.steps.push(Step {
            thought_number,
            total_thoughts: 0,
            thought,
            is_revision: revises_thought.is_some(),
            revises_thought,
        });
    }

    fn notes(&self) -> String {
        let line = |step: &Step| {
            let revision = step
                .revises_thought
                .map_or(String::new(), |earlier| format!(" (revises {earlier})"));
            format!(
                "Thought {}{revision}: {}\n",
                step.thought_number, step.thought
            )
        };
        format!(
            "{}{}{}",
            self.steps.iter().map(line).collect::<String>(),
            self.kit.notes(),
            self.failures
        )
    }

    fn question(&self) -> Question {
        let room = (self.params.max_thoughts - self.steps.len()).min(THOUGHTS_AT_ONCE);
        let revises = Shape::Whole(1, (self.steps.len() + room) as u64).or_null();
        let thoughts = Shape::object([("thought", consult::thought()), ("revises", revises)])
            .lenient_list(1, room);
        let tools = self.kit.field(self.run);
        let mut instruction =
            "Think on, step by step. Leave `answer` null until you are sure.".to_owned();
        if tools.is_some() {
            instruction += &format!(" {TOOL_RULE}");
        }
        let shape = Shape::object(
            [("thoughts", thoughts)]
                .into_iter()
                .chain(tools)
                .chain([("answer", consult::answer().or_null())]),
        );
        let examples = self.kit.examples(
            self.run,
            |thought| json!({"thought": thought, "revises": null}),
        );
        Question {
            examples,
            ..Question::new("thinker", self.notes(), instruction, shape).sized(3072)
        }
    }
}
