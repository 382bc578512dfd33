//! The number that a command gives, and when two such numbers can be compared.

mod figures;
mod printed;
mod units;

use serde::{Deserialize, Serialize};

use self::figures::Comma;
use super::CheckResult;
use crate::process::Finished;
use crate::stored::is_default;
use crate::text;

/// Which number is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    LastPrinted,
    Seconds,
    ProcessorSeconds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Score {
    pub(crate) number: f64,
    notation: Notation,
}

/// How a score was printed. The default is a number on its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Notation {
    #[serde(skip_serializing_if = "is_default")]
    unit: String,
    /// The words since the number before it, and those that follow it.
    #[serde(skip_serializing_if = "is_default")]
    before: String,
    #[serde(skip_serializing_if = "is_default")]
    after: String,
    /// How many numbers come before it in its line.
    #[serde(skip_serializing_if = "is_default")]
    column: usize,
    #[serde(skip_serializing_if = "is_default")]
    comma: Option<Comma>,
    /// What it is if spaces part its thousands, as in `1 250`.
    #[serde(skip_serializing_if = "is_default")]
    joined: Option<f64>,
    /// It is from the report of a program such as `time`.
    #[serde(skip_serializing_if = "is_default")]
    is_timing: bool,
}

impl Score {
    pub(crate) fn unit(&self) -> &str {
        &self.notation.unit
    }

    pub(crate) fn is_timing(&self) -> bool {
        self.notation.is_timing
    }

    /// Its number in the unit of `other`, unless it is in doubt which of the two is more. Words of which `is_incidental`
    /// holds are no part of how a score is printed.
    pub(crate) fn in_unit_of(
        &self,
        other: &Self,
        is_incidental: impl Fn(&str) -> bool,
    ) -> Result<f64, String> {
        let (own, theirs) = (&self.notation, &other.notation);
        let incomparable = |why: &str| {
            let [own, theirs] = [self, other].map(Self::in_context);
            format!("`{own}` cannot be compared with `{theirs}`: {why}")
        };
        let are_alike = |one: &str, other: &str| {
            let [one, other] = [one, other].map(|words| {
                let words = words.split_whitespace().filter(|word| !is_incidental(word));
                // A count of one takes the singular.
                Vec::from_iter(words.map(|word| word.trim_end_matches('s')))
            });
            one == other
        };
        let has_same_form = own.column == theirs.column
            && are_alike(&own.before, &theirs.before)
            && are_alike(&own.after, &theirs.after);
        let ratios = units::ratios(&own.unit, &theirs.unit).filter(|_| has_same_form);
        let Some([ratio, binary_ratio]) = ratios else {
            return Err(incomparable("it is printed in another form"));
        };
        let is_row = |notation: &Notation| notation.comma == Some(Comma::Fields);
        if is_row(own) != is_row(theirs) || own.comma.zip(theirs.comma).is_some_and(|(a, b)| a != b)
        {
            return Err(incomparable(
                "a comma may part thousands, decimals or fields",
            ));
        }
        let number = units::scaled(self.number, ratio);
        let order = number.partial_cmp(&other.number);
        if units::scaled(self.number, binary_ratio).partial_cmp(&other.number) != order {
            return Err(incomparable("the units may go by 1000 or by 1024"));
        }
        let [joined, other_joined] =
            [self, other].map(|score| score.notation.joined.unwrap_or(score.number));
        if units::scaled(joined, ratio).partial_cmp(&other_joined) != order {
            return Err(incomparable("a space may part thousands or columns"));
        }
        match number.is_finite() {
            true => Ok(number),
            false => Err(incomparable("it is too large")),
        }
    }

    fn in_context(&self) -> String {
        let Notation {
            unit,
            before,
            after,
            ..
        } = &self.notation;
        let number = text::figure(self.number);
        text::one_line(format!("{before} {number} {unit} {after}").trim(), 100)
    }
}

impl CheckResult {
    /// The error says why there is none.
    pub(crate) fn scored(&self) -> Result<Score, String> {
        match (self.score, &self.fault) {
            (Some(number), _) => Ok(Score {
                number,
                notation: self.notation.clone(),
            }),
            (None, Some(fault)) => Err(fault.clone()),
            // In stored runs, an answer's score may stand in the place of its output.
            (None, None) => printed::score_in(&self.output)
                .filter(|_| self.passed)
                .unwrap_or_else(|| Err(self.output.clone())),
        }
    }

    /// There are many readings, and only a failure's output is of use.
    pub(super) fn take_score(&mut self, quantity: Quantity, done: &Finished) {
        let output = std::mem::take(&mut self.output);
        self.long_output = None;
        let timed = |took: std::time::Duration| Score {
            number: took.as_secs_f64(),
            ..Score::default()
        };
        let score = match (quantity, self.timed_out_after) {
            (_, Some(limit)) => Err(format!("it had not ended after {limit}")),
            _ if !self.passed => Err(format!("it failed. {output}")),
            (Quantity::Seconds, _) => Ok(timed(done.took)),
            (Quantity::ProcessorSeconds, _) => (done.processor_time.map(timed))
                .ok_or_else(|| "this system does not tell its processor time".into()),
            // A number among the warnings on stderr is no score, if stdout has one.
            (Quantity::LastPrinted, _) => printed::score_in(&done.stdout.text())
                .or_else(|| printed::score_in(&done.printed()))
                .unwrap_or_else(|| Err(format!("it printed no number. {output}"))),
        };
        match score {
            Ok(score) => (self.score, self.notation) = (Some(score.number), score.notation),
            Err(fault) => self.fault = Some(fault),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(printed: &str) -> Result<Score, String> {
        printed::score_in(printed).unwrap_or(Err("none".into()))
    }

    fn converted(before: &str, after: &str) -> Result<f64, String> {
        read(after)?.in_unit_of(&read(before).unwrap(), |_| false)
    }

    #[test]
    fn a_score_is_read_as_programs_print_it() {
        for (printed, number, unit) in [
            ("run 3 of 3: 1,204.5 ms\n", 1204.5, "ms"),
            ("loss=-1.5e-3", -0.0015, ""),
            ("took .25s.", 0.25, "s"),
            ("range 3-4", 4.0, ""),
            ("\x1b[32m41\x1b[0m", 41.0, ""),
            ("parse,12,7", 7.0, ""),
            ("parse,12,700", 700.0, ""),
            ("0.5,2.25", 2.25, ""),
            ("812 out/app2.js", 812.0, ""),
            ("1_000_000 steps", 1e6, ""),
            ("Dauer: 1.234,5 ms", 1234.5, "ms"),
            ("done in 1h 2m 3s", 3723.0, "s"),
            ("20 loops, best of 5: 12.5 msec per loop", 12.5, "msec"),
            (
                "\nreal\t1m2,250s\nuser\t0m9,000s\nsys\t0m0,004s",
                62.25,
                "s",
            ),
            ("real 2.50\nuser 0.10\nsys 0.00", 2.5, ""),
            ("  2.50 real  0.10 user  0.00 sys", 2.5, ""),
            (
                "0.1user 0.0system 1:02.50elapsed 0%CPU\n0inputs 0swaps",
                62.5,
                "s",
            ),
            (
                "Benchmark 1: a\n  Time (mean ± σ):  98.1 ms ±  1.0 ms  [User: 9.0 ms]\n  Range (min … max):  97.0 ms … 99.9 ms  30 runs",
                98.1,
                "ms",
            ),
            (
                "BenchmarkSum-8 \t 500\t 2310 ns/op\t 16 B/op\nPASS\nok  \tsum\t1.4s",
                2310.0,
                "ns",
            ),
            (
                "sum  time:  [990.1 ns 1.0020 µs 1.0101 µs]\n  time: [-2.1% +0.3% +1.9%] (p = 0.70 > 0.05)\nFound 2 outliers",
                1.002,
                "µs",
            ),
            (
                "test sum ... bench:  1,310 ns/iter (+/- 40)\n\ntest result: ok. 0 passed; finished in 0.3s",
                1310.0,
                "ns",
            ),
            (
                "1.5 ms ± 30 µs per loop (7 runs, 1,000 loops each)",
                1.5,
                "ms",
            ),
            ("sum avgt 5 12.5 ± 0.4 ns/op", 12.5, "ns"),
            ("mean 5 ± 1, score 7", 7.0, ""),
            ("real 0m2.0s\n17", 17.0, ""),
        ] {
            let score = read(printed).unwrap_or_else(|fault| panic!("{printed}: {fault}"));
            assert_eq!((score.number, score.unit()), (number, unit), "{printed}");
        }
    }

    #[test]
    fn what_is_no_certain_number_is_no_score() {
        for (printed, cause) in [
            ("done", "none"),
            (&format!("7{}done", text::cut_mark(900, "byte")), "none"),
            ("1e999", "no finite number"),
            ("step 4 loss NaN", "no finite number"),
            ("loss 2.5\nloss -inf", "no finite number"),
            ("12,7", "one number or two"),
            ("1.234.567", "several points"),
            ("BenchmarkA 9 5 ns/op\nBenchmarkB 9 7 ns/op", "2 timings"),
            (
                "real 0m2.0s\nsys 0m0.1s\naccuracy: 0.93",
                "then another number",
            ),
        ] {
            let fault = read(printed).unwrap_err();
            assert!(fault.contains(cause), "{printed}: {fault}");
        }
    }

    #[test]
    fn units_are_converted() {
        for (before, after, number) in [
            (
                "1 loop, best of 5: 3.1 msec per loop",
                "500 loops, best of 5: 477 usec per loop",
                0.477,
            ),
            ("in 1100 ms", "in 1.1 s", 1100.0),
            ("40.0s", "1m5.0s", 65.0),
            ("2 min", "90 seconds", 1.5),
            ("800K\tout", "1.5M\tout", 1500.0),
            ("512 KiB", "2 MiB", 2048.0),
            ("950 ops", "1.2k ops", 1200.0),
            ("1,5 s", "900,5 ms", 0.9005),
            ("Found 3 errors.", "Found 1 error.", 1.0),
            ("1,200 bytes", "990 bytes", 990.0),
        ] {
            assert_eq!(converted(before, after), Ok(number), "{after}");
        }
    }

    #[test]
    fn a_doubtful_comparison_is_refused() {
        for (before, after) in [
            ("step 1 loss 2.5", "step 1 loss None"),
            ("loss 2.5", "loss 0.5\nloss None"),
            ("took 5 ms", "took 9 ms\nexit 0"),
            ("1 2.5", "1"),
            ("50 s", "2m"),
            ("50 ms", "2"),
            ("3 it/s", "2 s/it"),
            ("900M", "1.2B"),
            ("1010K", "1.0M"),
            ("1,200 s", "1,5 s"),
            ("total,999", "total,1,250"),
            ("1 900", "2 100"),
            ("3,12,700", "3,12,1400"),
        ] {
            assert!(converted(before, after).is_err(), "{after}");
        }
    }
}
