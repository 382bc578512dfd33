//! What the next attempt builds on, and how much it is told of those before it. A diff that moved the check is worth
//! mending. One that did not is only in the way, and a model that repeats what it is shown does better without any.

use std::collections::BTreeMap;

use crate::repo::Patch;
use crate::strategy::check_note;
use crate::task::patching::{Attempt, telling_line};

/// Earlier attempts than so many are shown without their diffs.
const SHOWN_DIFFS: usize = 3;
/// A model that has repeated itself so often is told of no earlier idea again.
const HABITUAL_REPEATS: usize = 2;
const ABANDONED: &str = "None of that was enough, and none of it is in the files.\n";

#[derive(Default)]
pub(super) struct Retries {
    /// A worker is told everything, and always starts from the original.
    is_for_worker: bool,
    /// Each way in which the check has failed.
    failures: Vec<Failure>,
    /// The next edits are tried on this too, even if it is not shown: two changes may be needed to move the check.
    parent: Patch,
    /// The attempt that is to be mended, by its number.
    lead: Option<usize>,
    /// So many of the first attempts have been given up.
    abandoned: usize,
    /// The waves that brought nothing but the code as it was, or earlier diffs.
    repeats: usize,
    hides_ideas: bool,
}

/// Enough of a check's output to tell one failure from another.
#[derive(PartialEq)]
struct Failure {
    /// Of the line that says most, but for addresses and times.
    words: Vec<String>,
    line_count: usize,
}

impl Failure {
    fn of(output: &str) -> Self {
        let varies = |word: &str| {
            let is_time = word
                .strip_suffix('s')
                .is_some_and(|rest| rest.trim_end_matches('m').parse::<f64>().is_ok());
            is_time || word.starts_with("0x")
        };
        let line = telling_line(output);
        let words = line.split([' ', '(', ')', '=', ',']);
        Self {
            words: words
                .filter(|word| !varies(word))
                .map(String::from)
                .collect(),
            line_count: output.lines().count(),
        }
    }
}

impl Retries {
    pub(super) fn new(first_output: &str, is_for_worker: bool) -> Self {
        Self {
            is_for_worker,
            failures: vec![Failure::of(first_output)],
            ..Self::default()
        }
    }

    pub(super) fn parent(&self) -> &Patch {
        &self.parent
    }

    pub(super) fn shows_parent(&self) -> bool {
        self.lead.is_some()
    }

    /// The whole of the output that the notes show in part.
    pub(super) fn long_output(&self, attempts: &[Attempt]) -> Option<String> {
        let is_lead = |attempt: &&Attempt| Some(attempt.number) == self.lead;
        attempts.iter().find(is_lead)?.long_failure()
    }

    /// Takes in a wave of attempts that were made side by side. `patches` are those that the check has seen, by number.
    pub(super) fn follow(
        &mut self,
        earlier: &[Attempt],
        wave: &[Attempt],
        mut patches: BTreeMap<usize, Patch>,
    ) {
        let last_checked = patches.keys().next_back().copied();
        if self.is_for_worker {
            self.lead = last_checked.or(self.lead);
            return;
        }
        let is_repeat =
            |attempt: &Attempt| attempt.changes_nothing || attempt.first_made_in(earlier).is_some();
        let has_repeated = !wave.is_empty() && wave.iter().all(is_repeat);
        self.repeats += usize::from(has_repeated);
        self.hides_ideas = has_repeated || self.repeats >= HABITUAL_REPEATS;
        // After a mere refusal, the same way is worth another try.
        if last_checked.is_none() && !has_repeated {
            return;
        }
        self.lead = self.last_to_move_check(wave).filter(|_| !self.hides_ideas);
        if self.lead.is_none() {
            self.abandoned = earlier.len() + wave.len();
        }
        if let Some(patch) = self
            .lead
            .or(last_checked)
            .and_then(|number| patches.remove(&number))
        {
            self.parent = patch;
        }
    }

    fn last_to_move_check(&mut self, wave: &[Attempt]) -> Option<usize> {
        let mut last = None;
        for attempt in wave.iter().filter(|attempt| attempt.was_checked()) {
            let failure = Failure::of(&attempt.feedback);
            if !self.failures.contains(&failure) {
                self.failures.push(failure);
                last = Some(attempt.number);
            }
        }
        last
    }

    /// The lead's diff is the last that is shown.
    pub(super) fn notes(&self, attempts: &[Attempt]) -> String {
        if self.hides_ideas {
            let refused = attempts.last().filter(|last| !last.was_checked());
            return refused.map(|last| last.note("")).unwrap_or_default();
        }
        let mut notes = String::new();
        for (index, attempt) in attempts.iter().enumerate() {
            let in_short = format!("The check said: {}", telling_line(&attempt.feedback));
            let is_recent = index >= self.abandoned && index + SHOWN_DIFFS >= attempts.len();
            let leads_to_parent = Some(attempt.number) < self.lead;
            notes += &if Some(attempt.number) == self.lead {
                let repeat = attempt.first_made_in(&attempts[..index]).map(|first| {
                    format!("\nThat was attempt {first} over again. Try something else.")
                });
                attempt.note(&(check_note(&attempt.feedback) + &repeat.unwrap_or_default()))
            } else if is_recent && (leads_to_parent || !attempt.was_checked()) {
                attempt.note(&in_short)
            } else {
                attempt.short_note(&in_short)
            };
            if index + 1 == self.abandoned {
                notes += ABANDONED;
            }
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_the_same_at_another_address_or_time() {
        let is_same = |one, other| Failure::of(one) == Failure::of(other);
        assert!(is_same(
            "E   assert <A at 0x7f1c>",
            "E   assert <A at 0x7e20>"
        ));
        assert!(is_same("1 failed in 0.12s", "1 failed in 0.3s"));
        assert!(!is_same("2 failed in 0.12s", "1 failed in 0.12s"));
    }
}
