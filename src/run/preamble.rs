//! The part of a prompt that a run's questions have in common.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// It is sent first, so caches hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredPreamble")]
pub(crate) struct Preamble {
    pub(crate) system: Arc<str>,
    /// The problem and its context: the start of the first user turn.
    pub(crate) shared: Arc<str>,
}

/// One in a database or a recording of version 1 may hold worked examples.
#[derive(Deserialize)]
struct StoredPreamble {
    system: String,
    #[serde(default)]
    examples: Vec<StoredExample>,
    shared: String,
}

#[derive(Deserialize)]
struct StoredExample {
    user: String,
    assistant: String,
}

impl From<StoredPreamble> for Preamble {
    fn from(stored: StoredPreamble) -> Self {
        let mut system = stored.system;
        for StoredExample { user, assistant } in stored.examples {
            system += &format!("\n\n<example>\n{user}\n{assistant}\n</example>");
        }
        Self {
            system: system.into(),
            shared: stored.shared.into(),
        }
    }
}

impl Preamble {
    /// The whole prompt as one text.
    pub(crate) fn followed_by(&self, task: &str) -> String {
        let gap = if self.system.is_empty() { "" } else { "\n\n" };
        format!("{}{gap}{}{task}", self.system, self.shared)
    }
}
