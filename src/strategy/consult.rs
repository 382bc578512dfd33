//! Questions that a model may answer with tool calls first, and the plainest of them: solve the problem.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::request::Example;
use crate::model::shape::Shape;
use crate::run::{Flow, Question, Run};
use crate::text;
use crate::tool::{ToolCall, ToolResult};

pub(super) const THOUGHT_CHARS: usize = 1000;
const SOLVER: &str = "solver";
const CALLS_AT_ONCE: usize = 4;
const RESULT_CHARS: usize = 10_000;

pub(super) fn thought() -> Shape {
    Shape::Text(Some(THOUGHT_CHARS))
}

pub(super) fn answer() -> Shape {
    Shape::Text(None)
}

pub(super) fn tool_call(run: &Run) -> Shape {
    Shape::object([
        (
            "tool",
            Shape::choice(run.brief.tools.iter().map(|tool| tool.name())),
        ),
        ("input", Shape::Text(None)),
    ])
}

/// The tool calls that one line of reasoning may still make, and those that it has made.
pub(super) struct Kit {
    pub(super) left: usize,
    pub(super) results: Vec<ToolResult>,
}

impl Kit {
    pub(super) fn new(run: &Run, allowance: usize) -> Self {
        Self {
            left: if run.brief.tools.is_empty() {
                0
            } else {
                allowance
            },
            results: Vec::new(),
        }
    }

    /// The reply field for tool calls, while any are left.
    pub(super) fn field(&self, run: &Run) -> Option<(&'static str, Shape)> {
        (self.left > 0).then(|| {
            (
                "tool_calls",
                tool_call(run).lenient_list(0, self.left.min(CALLS_AT_ONCE)),
            )
        })
    }

    pub(super) fn notes(&self) -> String {
        self.results
            .iter()
            .map(|result| {
                format!(
                    "Tool result: {}\n",
                    text::clip(&result.line(), RESULT_CHARS)
                )
            })
            .collect()
    }

    /// Worked exchanges: of calling a tool until one has been called, and of using a result after that.
    /// A small model copies what it has just seen, and cannot tell which of the two applies.
    pub(super) fn examples(&self, run: &Run, thought: fn(&str) -> Value) -> Vec<Example> {
        let example = |(problem, expression, result): (&str, &str, &str)| {
            let (notes, said, calls, answer) = match self.results.is_empty() {
                true => (
                    String::new(),
                    format!("I need {expression}."),
                    json!([{"tool": "calculator", "input": expression}]),
                    None,
                ),
                false => (
                    format!("\n\nTool result: calculator({expression}) → {result}"),
                    format!("The result is {result}."),
                    json!([]),
                    Some(result),
                ),
            };
            let reply =
                json!({"thoughts": [thought(&said)], "tool_calls": calls, "answer": answer});
            Example {
                user: format!("Problem: {problem}{notes}"),
                assistant: reply.to_string(),
            }
        };
        let worked = [
            ("What is 318 + 57?", "318 + 57", "375"),
            (
                "A crate holds 26 jars. How many are in 73 crates?",
                "26 * 73",
                "1898",
            ),
            ("What is 904 / 8?", "904 / 8", "113"),
        ];
        if self.left > 0
            && run
                .brief
                .tools
                .iter()
                .any(|tool| tool.name() == "calculator")
        {
            worked.map(example).into()
        } else {
            Vec::new()
        }
    }

    /// Makes the calls that have not been made before. False when there were none.
    pub(super) async fn make(&mut self, run: &Run, key: &str, calls: Vec<ToolCall>) -> Flow<bool> {
        let mut fresh: Vec<ToolCall> = Vec::new();
        for call in calls {
            if fresh.len() < self.left
                && !fresh.contains(&call)
                && self.results.iter().all(|result| result.call != call)
            {
                fresh.push(call);
            }
        }
        let count = fresh.len();
        let batch: Vec<_> = fresh
            .into_iter()
            .zip(1..)
            .map(|(call, number)| async move {
                run.use_tool(&format!("{key}/tool/{number}"), call).await
            })
            .collect();
        for result in run.all(batch).await {
            self.results.push(result?);
        }
        self.left -= count;
        Ok(count > 0)
    }

    /// Asks until the model has no more use for tools. An answer written beside a new tool call is a guess, and is dropped.
    pub(super) async fn consult<T: DeserializeOwned>(
        &mut self,
        run: &Run,
        key: &str,
        question: &Question,
    ) -> Flow<Option<T>> {
        let with_results = |kit: &Self| Question {
            notes: format!("{}\n{}", question.notes.trim_end(), kit.notes()),
            ..question.clone()
        };
        let mut turn = 0;
        while let (Some(field), Shape::Object(fields)) = (self.field(run), &question.shape) {
            turn += 1;
            let optional = |(name, shape): (&'static str, Shape)| match shape {
                Shape::Text(_) if name == "answer" => (name, shape.or_null()),
                _ => (name, shape),
            };
            let mut fields: Vec<_> = fields.iter().cloned().map(optional).collect();
            fields.insert(fields.len() - 1, field);
            let instruction = format!("{} {TOOL_RULE}", question.instruction);
            let key = format!("{key}/turn/{turn}");
            let examples = if question.role == SOLVER {
                self.examples(run, |thought| thought.into())
            } else {
                Vec::new()
            };
            let Some(reply) = run
                .ask::<Value>(
                    &key,
                    &Question {
                        shape: Shape::Object(fields),
                        instruction,
                        examples,
                        ..with_results(self)
                    },
                )
                .await?
            else {
                return Ok(None);
            };
            if !self
                .make(
                    run,
                    &key,
                    Vec::deserialize(&reply["tool_calls"]).unwrap_or_default(),
                )
                .await?
            {
                match T::deserialize(reply) {
                    Ok(reply) => return Ok(Some(reply)),
                    Err(_) => break,
                }
            }
        }
        run.ask(key, &with_results(self)).await
    }
}

pub(super) const TOOL_RULE: &str = "Call a tool rather than guess; you will see its result.";

#[derive(Debug, Deserialize)]
pub(super) struct Solution {
    pub(super) thoughts: Vec<String>,
    pub(super) answer: String,
}

/// Asks for a whole solution.
pub(super) fn solve(notes: impl Into<String>, instruction: &str) -> Question {
    let shape = Shape::object([
        ("thoughts", thought().lenient_list(1, 12)),
        ("answer", answer()),
    ]);
    Question::new(SOLVER, notes, instruction, shape).sized(3072)
}
