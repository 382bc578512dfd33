//! What the next attempt builds on, and how much it is told of those before it. A diff that moved the check is worth
//! mending. One that did not is only in the way, and a model that copies what it is shown does better without any.

use crate::strategy::check_note;
use crate::strategy::patching::{Attempt, telling_line};
use crate::workspace::Patch;

/// Earlier attempts than so many are shown without their diffs.
const SHOWN_DIFFS: usize = 3;
const AFRESH: &str = "None of that is in the files. Look for another cause.\n";

pub(super) struct Course {
    /// A worker is told everything, and always starts from the original.
    is_for_worker: bool,
    /// Each way in which the check has failed.
    failures: Vec<Failure>,
    /// The patch that the next attempt may build on.
    parent: Patch,
    /// So many of the first attempts have been given up.
    abandoned: usize,
    /// The model has given back the code as it was, or a diff that it knew to have failed.
    copies: bool,
}

/// Enough of a check's output to tell one failure from another, whatever its times and addresses.
#[derive(PartialEq)]
struct Failure {
    line: String,
    line_count: usize,
}

impl Failure {
    fn of(output: &str) -> Self {
        Self {
            line: telling_line(output),
            line_count: output.lines().count(),
        }
    }
}

impl Course {
    pub(super) fn new(first_output: &str, is_for_worker: bool) -> Self {
        Self {
            is_for_worker,
            failures: vec![Failure::of(first_output)],
            parent: Patch::default(),
            abandoned: 0,
            copies: false,
        }
    }

    pub(super) fn parent(&self) -> &Patch {
        &self.parent
    }

    /// Takes in a wave of attempts that were made side by side. `last` is the last patch that the check has seen in it.
    pub(super) fn follow(&mut self, earlier: &[Attempt], wave: &[Attempt], last: Option<Patch>) {
        if self.is_for_worker || wave.is_empty() {
            return;
        }
        let known = self.failures.len();
        for attempt in wave.iter().filter(|attempt| attempt.was_checked()) {
            let failure = Failure::of(&attempt.feedback);
            if !self.failures.contains(&failure) {
                self.failures.push(failure);
            }
        }
        let has_moved_check = self.failures.len() > known;
        self.copies |= wave
            .iter()
            .all(|attempt| attempt.changes_nothing() || attempt.first_made_in(earlier).is_some());
        match last {
            Some(patch) if has_moved_check && !self.copies => self.parent = patch,
            None if !self.copies => {}
            _ => {
                self.parent = Patch::default();
                self.abandoned = earlier.len() + wave.len();
            }
        }
    }

    pub(super) fn notes(&self, attempts: &[Attempt]) -> String {
        if self.copies {
            let refused = attempts.last().filter(|last| !last.was_checked());
            return refused.map(|last| last.note("")).unwrap_or_default();
        }
        let last_checked = attempts.iter().rposition(Attempt::was_checked);
        let mut notes = String::new();
        for (index, attempt) in attempts.iter().enumerate() {
            let in_short = format!("The check said: {}", telling_line(&attempt.feedback));
            notes += &if index < self.abandoned {
                attempt.short_note(&in_short)
            } else if Some(index) == last_checked {
                let repeat = attempt.first_made_in(&attempts[..index]).map(|first| {
                    format!("\nThat was attempt {first} over again. Try something else.")
                });
                attempt.note(&(check_note(&attempt.feedback) + &repeat.unwrap_or_default()))
            } else if index + SHOWN_DIFFS >= attempts.len() {
                attempt.note(&in_short)
            } else {
                attempt.short_note(&in_short)
            };
            if index + 1 == self.abandoned {
                notes += AFRESH;
            }
        }
        notes
    }
}
