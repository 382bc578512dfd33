//! What a run reports as it goes. Every view of a run is drawn from these.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Usage;
use crate::model::request::Signal;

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

impl Event {
    pub(crate) fn new(kind: EventKind, content: impl Into<String>) -> Self {
        Self {
            kind,
            content: content.into(),
            ..Self::default()
        }
    }

    pub(crate) fn of(self, node: impl Into<String>) -> Self {
        Self {
            node_id: Some(node.into()),
            ..self
        }
    }

    pub(crate) fn at_depth(self, depth: usize) -> Self {
        Self {
            depth: Some(depth),
            ..self
        }
    }

    pub(crate) fn scored(self, score: Option<f64>) -> Self {
        Self { score, ..self }
    }

    pub(crate) fn passing(self, passed: bool) -> Self {
        Self {
            passed: Some(passed),
            ..self
        }
    }
}

/// Everything that a watcher of a run is told. Only events are stored.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Update<'a> {
    Started {
        id: &'a str,
        who: &'a str,
    },
    Event(&'a Event),
    /// From the call with this key.
    Signal(&'a str, Signal<'a>),
    Usage(Usage),
}

pub(crate) type Listener = Arc<dyn Fn(Update<'_>) + Send + Sync>;
