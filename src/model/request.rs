//! What every wire takes and gives.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ModelChoice;
use super::message::{Message, ToolSpec};
use super::shape::Shape;

/// Providers cache no prompt that is much shorter than this.
pub(crate) const CACHEABLE_BYTES: usize = 4096;
/// English takes about four, so this errs on the safe side.
pub(super) const BYTES_TO_A_TOKEN: usize = 3;
const TOKENS_AROUND_A_TURN: u64 = 8;

/// What a run sets for all its requests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tuning {
    pub(crate) effort: Option<Effort>,
    pub(crate) max_tokens: Option<u32>,
    /// The user's own, which takes the place of each question's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) temperature: Option<f64>,
    /// Mixed into every seed, so that a repeat of a run draws other samples.
    pub(crate) salt: u64,
    /// The command under which what is spent is kept.
    #[serde(skip)]
    pub(crate) command: &'static str,
    /// Report the first failure instead of trying again.
    #[serde(skip)]
    pub(crate) once: bool,
}

/// One question to a model.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The kind of question, for the log.
    pub(crate) kind: &'static str,
    pub(crate) system: Arc<str>,
    /// The user's and the model's in turn, from a user's to a user's. The first part of the first is what a run's
    /// questions have in common, so that caches hit.
    pub(crate) messages: Vec<Message>,
    /// The same for a whole conversation.
    pub(crate) tools: Vec<ToolSpec>,
    /// False once the model is to reply without another call.
    pub(crate) may_call_tools: bool,
    /// None for a reply in plain text.
    pub(crate) shape: Option<Shape>,
    /// A wider shape to send instead, which is the same for all questions of this kind.
    pub(crate) shape_for_cache: Option<Shape>,
    /// The room that the reply needs, in tokens, before any for thinking.
    pub(crate) size: u32,
    /// The reply may be a new version of what the prompt holds, and so needs as much room again.
    pub(crate) may_repeat_input: bool,
    /// The reply may be ended where its first block of code does.
    #[cfg_attr(not(feature = "local"), allow(dead_code))]
    pub(crate) ends_with_block: bool,
    /// The reply goes to its reader as it is written.
    pub(crate) is_passed_on: bool,
    /// A reply of this kind has been cut off, so this one gets more room.
    pub(crate) needs_more_room: bool,
    /// Others with the same start and schema are sent in this run, so that start is worth a place in a cache.
    pub(crate) uses_cache: bool,
    pub(crate) temperature: f64,
    /// Follows from the question's key, so that samples differ from each other but not between runs.
    pub(crate) seed: u64,
    /// Who is to answer, when not the run's own model.
    pub(crate) model: Option<ModelChoice>,
}

/// How hard a model thinks before it replies, in OpenAI's levels.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    /// The room that a reply is given for thinking.
    pub(crate) fn thinking_tokens(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Minimal | Self::Low => 1024,
            Self::Medium => 4096,
            Self::High | Self::Xhigh | Self::Max => 16_384,
        }
    }
}

impl Request {
    /// A generous guess at the prompt's tokens, for use before any server has counted them.
    pub(crate) fn estimated_tokens(&self) -> u64 {
        let tools = self
            .tools
            .iter()
            .map(|tool| tool.description.len() + tool.schema().to_string().len());
        let turns = self.messages.iter().map(Message::bytes);
        let sizes = turns.chain(tools).chain([self.system.len()]);
        sizes
            .map(|bytes| estimate_tokens(bytes) + TOKENS_AROUND_A_TURN)
            .sum()
    }
}

/// For a text of so many bytes.
pub(super) fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_TO_A_TOKEN) as u64
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tokens {
    /// All input tokens, the cached ones included.
    pub(crate) prompt: u64,
    pub(crate) completion: u64,
    pub(crate) cache_read: u64,
    pub(crate) cache_write: u64,
}

impl Tokens {
    pub(crate) fn total(self) -> u64 {
        self.prompt.saturating_add(self.completion)
    }
}
