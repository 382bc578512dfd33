//! The number that a command gives.

use super::CheckResult;
use crate::pattern::{Pattern, pattern};
use crate::process::Finished;
use crate::text;

static NUMBER: Pattern = pattern!(
    r"(?:\B-)?(?:[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+|\B\.[0-9]+)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
);

/// Which number is read.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    LastPrinted,
    Seconds,
}

impl CheckResult {
    /// An answer's score.
    pub(crate) fn number(&self) -> Option<f64> {
        last_number(&self.output).filter(|_| self.passed)
    }
}

/// A number among the warnings on stderr is no score, if stdout has one.
pub(super) fn printed_by(done: &Finished) -> Option<f64> {
    last_number(&done.stdout.text()).or_else(|| last_number(&done.printed()))
}

fn last_number(text: &str) -> Option<f64> {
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
