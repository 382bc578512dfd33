//! What the next attempts are told of those before them. A model gets one repair, and then starts afresh: shown its own
//! failure again and again, it mostly repeats it. A worker is dear, and is told everything.

use std::collections::BTreeMap;

use crate::check::telling_line;
use crate::repo::Patch;
use crate::run::Run;
use crate::strategy::{check_note, fresh_at_once};
use crate::task::patching::Attempt;

/// A worker is shown the diffs of so many of its last attempts.
const SHOWN_DIFFS: usize = 3;

/// The next attempts from one footing.
#[derive(Default)]
pub(super) struct Wave {
    /// Unless the user has said.
    pub(super) size: usize,
    pub(super) notes: String,
    /// The whole of the check's output that the notes show in part.
    pub(super) long_output: Option<String>,
    /// The patch that is to be repaired, which is the last diff in the notes. If it is empty, there is none.
    pub(super) parent: Patch,
}

impl Wave {
    pub(super) fn first() -> Self {
        Self {
            size: 1,
            ..Self::default()
        }
    }

    /// `patches` are those that the check has seen, by their attempt's number.
    pub(super) fn repair(attempts: &[Attempt], mut patches: BTreeMap<usize, Patch>) -> Self {
        let Some(attempt) = last_checked(attempts).or(attempts.last()) else {
            return Self::first();
        };
        Self {
            notes: attempt.note(&check_note(&attempt.feedback)),
            long_output: attempt.long_failure(),
            parent: patches.remove(&attempt.number).unwrap_or_default(),
            ..Self::first()
        }
    }

    pub(super) fn fresh(run: &Run) -> Self {
        Self {
            size: fresh_at_once(run),
            ..Self::default()
        }
    }

    pub(super) fn for_worker(attempts: &[Attempt]) -> Self {
        let last = last_checked(attempts).map(|attempt| attempt.number);
        let mut notes = String::new();
        for (index, attempt) in attempts.iter().enumerate() {
            let in_short = format!("The check said: {}", telling_line(&attempt.feedback));
            notes += &if Some(attempt.number) == last {
                let repeat = attempt.first_made_in(&attempts[..index]).map(|first| {
                    format!("\nThat was attempt {first} over again. Try something else.")
                });
                attempt.note(&(check_note(&attempt.feedback) + &repeat.unwrap_or_default()))
            } else if index + SHOWN_DIFFS >= attempts.len() {
                attempt.note(&in_short)
            } else {
                attempt.short_note(&in_short)
            };
        }
        Self {
            notes,
            ..Self::first()
        }
    }
}

fn last_checked(attempts: &[Attempt]) -> Option<&Attempt> {
    attempts.iter().rfind(|attempt| attempt.was_checked())
}
