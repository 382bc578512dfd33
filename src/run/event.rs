//! What a run reports as it goes. Every view of a run is drawn from these.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Evaluation, Usage};
use crate::signal::Signal;
use crate::tool::{ToolId, ToolResult};

/// What an [`Event`] is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A step of reasoning.
    Thought,
    /// A model's opinion of a step or an answer.
    Evaluation,
    /// Two thoughts became one.
    Merge,
    /// An answer that is put forward.
    Solution,
    /// A new stage, such as a round, or the choice of a strategy.
    #[default]
    Progress,
    /// A tool call and its result.
    Tool,
    /// The result of the user's check or schema.
    Check,
    /// A lesson, written or recalled.
    Lesson,
    /// A reply that could not be read.
    Error,
}

/// One thing that happened in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Event {
    /// What it is about.
    #[serde(rename = "type")]
    pub kind: EventKind,
    /// Its text, as the model or tool gave it.
    pub content: String,
    /// The node, step or role that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<String>,
    /// How deep in the graph that node is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// The model's rating, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Whether a check or a tool call went well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    /// When it happened, in RFC 3339.
    pub timestamp: String,
    /// Milliseconds of work on the run until then.
    pub elapsed_ms: u64,
}

/// What a strategy reports. An [`Event`] is its stored and published form. `node` is the step, role or node that it
/// belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Milestone<'a> {
    /// A round or an attempt begins.
    Stage {
        name: &'a str,
        number: usize,
        of: usize,
    },
    Following {
        sop: &'a str,
    },
    /// What is about to be done, and what that takes.
    Planned {
        plan: &'a str,
    },
    /// Another model takes the run over.
    Escalated {
        model: &'a str,
    },
    Chose {
        strategy: &'a str,
        reason: &'a str,
    },
    Thought {
        node: &'a str,
        text: &'a str,
    },
    /// A thought in a graph, with its author's own rating.
    Branch {
        node: &'a str,
        text: &'a str,
        depth: usize,
        score: Option<f64>,
    },
    Rated {
        node: &'a str,
        comment: &'a str,
        score: Option<f64>,
    },
    Merged {
        node: &'a str,
        into: &'a str,
        score: Option<f64>,
    },
    Answered {
        node: &'a str,
        answer: &'a str,
    },
    Checked {
        node: &'a str,
        evaluation: &'a Evaluation,
    },
    /// A patch came before the check, or was refused. `line` says what matters most.
    Tried {
        node: &'a str,
        passed: bool,
        line: &'a str,
    },
    ToolUsed(&'a ToolResult),
    Lesson {
        node: &'a str,
        text: &'a str,
    },
    Unreadable {
        fault: &'a str,
    },
}

impl From<Milestone<'_>> for Event {
    fn from(milestone: Milestone<'_>) -> Self {
        let of_run = |kind, content: String| Self {
            kind,
            content,
            ..Self::default()
        };
        let of_node = |kind, node: &str, content: &str| Self {
            node_id: Some(node.into()),
            ..of_run(kind, content.into())
        };
        match milestone {
            Milestone::Stage { name, number, of } => {
                of_run(EventKind::Progress, format!("{name} {number} of {of}"))
            }
            Milestone::Following { sop } => of_run(EventKind::Progress, format!("following {sop}")),
            Milestone::Planned { plan } => of_run(EventKind::Progress, plan.into()),
            Milestone::Escalated { model } => of_node(
                EventKind::Progress,
                "escalate",
                &format!("still unsettled, so {model} takes over"),
            ),
            Milestone::Chose { strategy, reason } => of_node(
                EventKind::Progress,
                "auto",
                &format!("{strategy}: {reason}"),
            ),
            Milestone::Thought { node, text } => of_node(EventKind::Thought, node, text),
            Milestone::Branch {
                node,
                text,
                depth,
                score,
            } => Self {
                depth: Some(depth),
                score,
                ..of_node(EventKind::Thought, node, text)
            },
            Milestone::Rated {
                node,
                comment,
                score,
            } => Self {
                score,
                ..of_node(EventKind::Evaluation, node, comment)
            },
            Milestone::Merged { node, into, score } => Self {
                score,
                ..of_node(EventKind::Merge, node, &format!("merged into {into}"))
            },
            Milestone::Answered { node, answer } => of_node(EventKind::Solution, node, answer),
            Milestone::Checked { node, evaluation } => Self {
                passed: evaluation.passed,
                ..of_node(
                    EventKind::Check,
                    node,
                    evaluation.failure().unwrap_or("the check passed"),
                )
            },
            Milestone::Tried { node, passed, line } => Self {
                passed: Some(passed),
                ..of_node(EventKind::Check, node, line)
            },
            Milestone::ToolUsed(result) => Self {
                passed: Some(result.success),
                ..of_run(EventKind::Tool, result.line())
            },
            Milestone::Lesson { node, text } => of_node(EventKind::Lesson, node, text),
            Milestone::Unreadable { fault } => of_run(
                EventKind::Error,
                format!("a reply could not be read: {fault}"),
            ),
        }
    }
}

/// Work that takes time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activity {
    Asking,
    Checking,
    Copying,
    Measuring,
    Working,
    UsingTool(ToolId),
}

/// Everything that a watcher of a run is told. Only events are stored. An activity begins, sends signals and ends
/// under one key.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Update<'a> {
    Started { id: &'a str, who: &'a str },
    Began { key: &'a str, activity: Activity },
    Signal { key: &'a str, signal: Signal<'a> },
    Ended { key: &'a str },
    Event(&'a Event),
    Usage(Usage),
}

/// Whoever watches a run. It is called on the runtime's thread, so it must not block.
#[derive(Clone)]
pub(crate) struct Listener(Arc<dyn Fn(Update<'_>) + Send + Sync>);

impl Listener {
    pub(crate) fn new(listen: impl Fn(Update<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listen))
    }

    pub(crate) fn tell(&self, update: Update<'_>) {
        (self.0)(update);
    }
}

impl Default for Listener {
    fn default() -> Self {
        Self::new(|_| {})
    }
}
