//! A reply as it builds up, and what it has cost.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::failure::{Cause, Failure};
use crate::model::request::{Tokens, estimate_tokens};

#[derive(Debug, Default)]
pub(in crate::model) struct Draft {
    pub(in crate::model) text: String,
    /// It reached the output limit before its end.
    pub(in crate::model) cut_off: bool,
    /// The model that wrote it, where the wire knows better than the request.
    pub(in crate::model) model: Option<String>,
    pub(in crate::model) usage: StatedUsage,
    /// The request has left, and was not turned away before a model could work on it.
    pub(in crate::model) may_be_billed: bool,
    /// How much thinking has arrived. It is paid for, and it shows that the server is alive.
    pub(super) thinking_bytes: usize,
    /// The thinking itself, on a wire whose servers may mistake the reply for it.
    thinking: String,
    /// A block of a kind that we do not know is open.
    pub(super) skips_block: bool,
    /// What the model said in the field for refusals.
    pub(super) refusal: String,
    /// The server has said why the reply ended.
    pub(super) finished: bool,
    /// The failure that this reason stands for. It is held back, because the usage may come after it.
    pub(super) failure: Option<Failure>,
    /// Nothing more will come, not even usage.
    pub(super) closed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::model) struct StatedUsage {
    /// The cached tokens included.
    pub(super) prompt: Count,
    pub(super) completion: Count,
    pub(super) total: Count,
    pub(super) cache_read: Count,
    pub(super) cache_write: Count,
    pub(in crate::model) cost_usd: Option<f64>,
}

/// A number of tokens, however a server writes it. Zero, less, or anything but a number says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Count(pub(super) Option<u64>);

impl Count {
    pub(super) fn of(tokens: u64) -> Self {
        Self((tokens > 0).then_some(tokens))
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    pub(super) fn or_zero(self) -> u64 {
        self.0.unwrap_or(0)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = amount(&Value::deserialize(deserializer)?).unwrap_or(0.0);
        // The cast saturates, which keeps sums of counts far from overflowing.
        Ok(Self::of((number.ceil() as u32).into()))
    }
}

/// A number that is not negative, in quotes or not.
pub(super) fn amount(written: &Value) -> Option<f64> {
    let number = written
        .as_f64()
        .or_else(|| written.as_str()?.trim().parse().ok())?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

/// For a field that is no reason to lose a reply: what cannot be read counts as absent.
pub(super) fn or_absent<'de, D: Deserializer<'de>, T: serde::de::DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(deserializer)?).ok())
}

impl Draft {
    pub(super) fn finish(&mut self, reason: &str, is_cut_off: bool) {
        self.finished = true;
        self.cut_off = is_cut_off;
        self.failure = match self.refusal.trim() {
            "" => Failure::of_finish(reason),
            said => Some(Failure::new(
                Cause::Blocked,
                format!("the model refused: {said}"),
            )),
        };
    }

    /// The server has marked the end of its stream. A reply that has given no reason by then is whole.
    pub(super) fn close(&mut self) {
        if !self.finished {
            self.finish("", false);
        }
        self.closed = true;
    }

    pub(super) fn add_thinking(&mut self, more: &str) {
        self.thinking += more;
        self.thinking_bytes += more.len();
    }

    /// True if the model ended of its own accord with nothing but thinking, which is now its reply.
    pub(super) fn take_thinking_for_reply(&mut self) -> bool {
        let is_misplaced =
            !self.cut_off && self.text.trim().is_empty() && !self.thinking.trim().is_empty();
        if is_misplaced {
            self.text = std::mem::take(&mut self.thinking);
            self.thinking_bytes = 0;
        }
        is_misplaced
    }

    /// Adds the provider's own words to the failure that ended the reply.
    pub(super) fn explain_failure(&mut self, words: &str) {
        if let Some(failure) = self.failure.take() {
            let message = match words {
                "" => failure.message,
                words => format!("{}: {words}", failure.message),
            };
            self.failure = Some(Failure::new(failure.cause, message));
        }
    }

    pub(in crate::model) fn has_final_usage(&self) -> bool {
        self.finished && self.usage.prompt.or(self.usage.total).0.is_some()
    }

    /// What the server stated, with an estimate for each count that it did not.
    pub(in crate::model) fn tokens(&self, estimated_prompt: u64) -> Tokens {
        let stated = self.usage;
        let arrived = estimate_tokens(self.text.len() + self.thinking_bytes);
        let prompt = stated.prompt.0.unwrap_or(estimated_prompt);
        let written = match stated.completion.0 {
            Some(count) if self.finished => count,
            // A count from the start of a stream that was cut is out of date.
            count => arrived.max(count.unwrap_or(0)),
        };
        let cache_read = stated.cache_read.or_zero().min(prompt);
        Tokens {
            prompt,
            // Some servers count thinking in the total alone.
            completion: written.max(stated.total.or_zero().saturating_sub(prompt)),
            cache_read,
            cache_write: stated.cache_write.or_zero().min(prompt - cache_read),
        }
    }
}
