//! The number that the user's own command gives for an answer.

use super::journal::{Found, StoredCheck};
use super::{Activity, Flow, Halt, Run};
use crate::pattern::{Pattern, pattern};
use crate::text;

static NUMBER: Pattern = pattern!(
    r"(?:\B-)?(?:[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+|\B\.[0-9]+)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
);

impl Run {
    /// The inner error says why there is none. A result is kept by the answer's content.
    pub(crate) async fn score(&self, answer: &str) -> Flow<Result<f64, String>> {
        let answer = text::unfenced(answer);
        let key = format!("score/{}", text::short_digest(&[answer]));
        let hash = text::digest(&[answer]);
        let stored = match (self.recorded(&key, &hash), &self.services().scorer) {
            (Some(Found::Check(stored)), _) => stored,
            (_, Some(scorer)) => {
                let running = scorer.run(&self.brief().problem, answer);
                let done = self.perform(&key, Activity::Measuring, running).await??;
                // A number among the warnings on stderr is no score, if stdout has one.
                let has_score = done.passed && last_number(&done.stdout).is_some();
                let output = if has_score { done.stdout } else { done.output };
                let stored = StoredCheck {
                    passed: done.passed,
                    output,
                    ..StoredCheck::default()
                };
                self.write_down(&key, hash, Found::Check(stored.clone()))
                    .await;
                stored
            }
            (_, None) => {
                return Err(Halt::not_recorded(
                    key,
                    "the recording has no score for this answer",
                ));
            }
        };
        let number = last_number(&stored.output).filter(|_| stored.passed);
        Ok(number.ok_or(format!(
            "The command that gives the score gave none. {}",
            stored.output
        )))
    }
}

pub(super) fn last_number(text: &str) -> Option<f64> {
    let plain = console::strip_ansi_codes(text::after_last_cut(text));
    let number: f64 = NUMBER
        .find_iter(&plain)
        .last()?
        .as_str()
        .replace(',', "")
        .parse()
        .ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_number_is_read_as_programs_print_them() {
        for (printed, number) in [
            ("run 3 of 3: 1,204.5 ms\n", Some(1204.5)),
            ("loss=-1.5e-3", Some(-0.0015)),
            ("12,7", Some(7.0)),
            ("took .25s.", Some(0.25)),
            ("range 3-4", Some(4.0)),
            ("\x1b[32m41\x1b[0m", Some(41.0)),
            ("1e999", None),
            ("done", None),
            (&format!("7{}done", text::cut_mark(900, "byte")), None),
        ] {
            assert_eq!(last_number(printed), number, "{printed}");
        }
    }
}
