//! The part of a prompt that a run's questions have in common.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::message::Message;
use crate::model::text_form::transcript;

/// It is sent first, so caches hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredPreamble")]
pub(crate) struct Preamble {
    pub(crate) system: Arc<str>,
    /// The exchanges of the runs that this one follows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) earlier: Vec<Message>,
    /// The problem and its context: the start of the turn that asks.
    pub(crate) shared: Arc<str>,
}

/// One in a database or a recording of version 1 may hold worked examples.
#[derive(Deserialize)]
struct StoredPreamble {
    system: String,
    #[serde(default)]
    examples: Vec<StoredExample>,
    #[serde(default)]
    earlier: Vec<Message>,
    /// The start of `shared`.
    #[serde(default)]
    context: String,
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
            earlier: stored.earlier,
            shared: (stored.context + &stored.shared).into(),
        }
    }
}

impl Preamble {
    /// With the context in a field of its own, which the store keeps once for all the runs that have it.
    pub(super) fn for_store(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Apart<'a> {
            system: &'a str,
            earlier: &'a [Message],
            context: &'a str,
            shared: &'a str,
        }
        const END: &str = "</context>";
        let end = self.shared.rfind(END).map_or(0, |at| at + END.len());
        let (context, shared) = self.shared.split_at(end);
        Apart {
            system: &self.system,
            earlier: &self.earlier,
            context,
            shared,
        }
    }

    /// The whole prompt as one text.
    pub(crate) fn followed_by(&self, task: &str) -> String {
        let mut text = String::new();
        for opening in [&*self.system, &transcript(&self.earlier)] {
            if !opening.is_empty() {
                text += opening;
                text += "\n\n";
            }
        }
        text + &self.shared + task
    }
}
