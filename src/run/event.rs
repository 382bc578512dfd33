//! What a run reports as it goes. Every view of a run is drawn from these.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Usage;
use crate::signal::Signal;
use crate::tool::ToolId;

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
    #[serde(skip)]
    pub(crate) particulars: Particulars,
}

/// What a live view needs beyond an event's words. It is not stored, since a resumed run reports all again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Particulars {
    #[default]
    None,
    /// The number of the attempt or the round that begins.
    Stage(usize),
    /// The node that a thought has grown from, or that it is merged into.
    Parent(String),
    ByProgram,
    Objections(Vec<String>),
    /// The files that were read, and each finding with its file.
    Read {
        files: Vec<String>,
        findings: Vec<(String, String)>,
    },
    /// What has become of a finding.
    Ruling {
        finding: String,
        word: &'static str,
    },
    /// Another model begins anew.
    Handover,
}

impl Event {
    pub(crate) fn of_run(kind: EventKind, content: &str) -> Self {
        Self {
            kind,
            content: content.into(),
            ..Self::default()
        }
    }

    /// `node` is the step, role or node that it belongs to.
    pub(crate) fn of_node(kind: EventKind, node: &str, content: &str) -> Self {
        Self {
            node_id: Some(node.into()),
            ..Self::of_run(kind, content)
        }
    }

    pub(crate) fn with(self, particulars: Particulars) -> Self {
        Self {
            particulars,
            ..self
        }
    }

    pub(crate) fn ruling(finding: String, word: &'static str) -> Self {
        Self::rating("finding", &format!("{word}: {finding}"), None)
            .with(Particulars::Ruling { finding, word })
    }

    /// What is about to be done.
    pub(crate) fn progress(plan: &str) -> Self {
        Self::of_run(EventKind::Progress, plan)
    }

    /// A round or an attempt begins.
    pub(crate) fn stage(name: &str, number: usize, of: usize) -> Self {
        Self::progress(&format!("{name} {number} of {of}")).with(Particulars::Stage(number))
    }

    pub(crate) fn thought(node: &str, text: &str) -> Self {
        Self::of_node(EventKind::Thought, node, text)
    }

    pub(crate) fn rating(node: &str, comment: &str, score: Option<f64>) -> Self {
        Self {
            score,
            ..Self::of_node(EventKind::Evaluation, node, comment)
        }
    }

    pub(crate) fn answer(node: &str, answer: &str) -> Self {
        Self::of_node(EventKind::Solution, node, answer)
    }

    pub(crate) fn lesson(node: &str, text: &str) -> Self {
        Self::of_node(EventKind::Lesson, node, text)
    }

    /// `failure` says what spoke against it, unless it has passed.
    pub(crate) fn check(node: &str, failure: Option<&str>) -> Self {
        let line = failure.unwrap_or("the check passed");
        Self {
            passed: Some(failure.is_none()),
            ..Self::of_node(EventKind::Check, node, line)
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
    Started {
        id: &'a str,
        who: &'a str,
    },
    Began {
        key: &'a str,
        activity: Activity,
    },
    Signal {
        key: &'a str,
        signal: Signal<'a>,
    },
    Ended {
        key: &'a str,
    },
    Event(&'a Event),
    /// More of an answer that is passed on as it is written.
    Answer(&'a str),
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
