//! Things worth showing while a call is under way. None of them is stored.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "local"), allow(dead_code))]
pub(crate) enum Signal<'a> {
    /// More of the reply, without the thinking before it.
    Delta(&'a str),
    /// The model is thinking, and says nothing yet.
    Thinking,
    /// What had arrived of a reply that will never be finished.
    Dropped(&'a str),
    /// A line for the user, such as how large a download is.
    Note(&'a str),
    /// A line for the user that also belongs in the outcome's warnings.
    Warning(&'a str),
    /// A pause before the next request.
    Wait { reason: &'a str, duration: Duration },
    /// How far a model or one of its files is, in bytes.
    Progress {
        stage: Stage,
        subject: &'a str,
        done: u64,
        total: Option<u64>,
    },
    /// How far the embedded model is in a prompt, in tokens.
    Reading {
        done: usize,
        total: usize,
        left: Duration,
    },
}

/// On a model's way from the hub into memory.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(not(feature = "local"), allow(dead_code))]
pub(crate) enum Stage {
    Downloading,
    Verifying,
    Converting,
    Loading,
}

/// Receives [`Signal`]s.
pub(crate) type Observer<'a> = &'a (dyn Fn(Signal<'_>) + Send + Sync);

#[cfg(feature = "local")]
impl<'a> Signal<'a> {
    pub(crate) fn progress(stage: Stage, subject: &'a str, done: u64, total: Option<u64>) -> Self {
        Self::Progress {
            stage,
            subject,
            done,
            total,
        }
    }
}
