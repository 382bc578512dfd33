//! An evaluation as a table, a JUnit file or a page.

mod chart;
mod junit;
mod page;

pub(crate) use self::junit::junit;
pub(crate) use self::page::page;
use super::{Arm, ModelPair, Trial};
use crate::{report, text};

const SHOWN_CHARS: usize = 300;

pub(crate) const HEADINGS: [&str; 10] = [
    "STRATEGY",
    "ACCURACY (95%)",
    "VS DIRECT (95%)",
    "WRONG",
    "FAILED",
    "CALLS",
    "TOKENS",
    "COST",
    "TIME",
    "MODEL",
];

pub(crate) const PAIR_HEADINGS: [&str; 4] = ["STRATEGY", "MODEL", "AGAINST", "POINTS (95%)"];

fn percentages(share: Option<f64>, interval: Option<[f64; 2]>) -> Option<[f64; 3]> {
    let [low, high] = interval?;
    Some([share?, low, high].map(|share| share * 100.0))
}

fn in_points(difference: Option<f64>, interval: Option<[f64; 2]>) -> String {
    match percentages(difference, interval) {
        Some([by, low, high]) => format!("{by:+.0} ({low:+.0} to {high:+.0})"),
        None => "-".into(),
    }
}

impl ModelPair {
    /// One for each of the [`PAIR_HEADINGS`].
    pub(crate) fn cells(&self) -> [String; 4] {
        [
            self.strategy.into(),
            self.model.clone(),
            self.other.clone(),
            in_points(self.difference, self.difference_interval),
        ]
    }
}

impl Arm {
    /// One for each of the [`HEADINGS`].
    pub(crate) fn cells(&self) -> [String; 10] {
        let accuracy = match percentages(self.accuracy, self.interval) {
            Some([share, low, high]) => format!("{share:.0}% ({low:.0} to {high:.0})"),
            None => "-".into(),
        };
        let difference = in_points(self.difference_from_direct, self.difference_interval);
        let cost = match self.usage.cost_usd {
            Some(cost) => report::dollars(Some(cost)),
            None => "-".into(),
        };
        [
            self.strategy.into(),
            accuracy,
            difference,
            self.wrong.to_string(),
            self.provider_failures.to_string(),
            self.usage.calls.to_string(),
            self.usage.tokens().to_string(),
            cost,
            report::seconds(self.elapsed_ms),
            self.model.clone(),
        ]
    }

    pub(crate) fn name(&self) -> String {
        format!("{} on {}", self.strategy, self.model)
    }
}

impl Trial {
    fn name(&self) -> String {
        let mut name = format!("row {}", self.row);
        if self.repeat > 1 {
            name += &format!(", repeat {}", self.repeat);
        }
        format!("{name}: {}", text::one_line(&self.problem, 100))
    }

    /// Why it does not count as right.
    fn fault(&self) -> String {
        if let Some(error) = &self.outcome.error {
            return error.message.clone();
        }
        let Some(answer) = &self.answer else {
            return "no answer".into();
        };
        let answer = text::one_line(answer, SHOWN_CHARS);
        match &self.expected {
            Some(expected) => format!(
                "expected {}, got {answer}",
                text::one_line(expected, SHOWN_CHARS)
            ),
            None => format!("the check refused {answer}"),
        }
    }
}
