//! An evaluation as a table, a JUnit file or a page.

mod chart;
mod junit;
mod page;

pub(crate) use self::junit::junit;
pub(crate) use self::page::page;
use super::{Arm, Evaluation, Pair, Trial};
use crate::{report, text};

const SHOWN_CHARS: usize = 300;

pub(crate) const HEADINGS: [&str; 11] = [
    "STRATEGY",
    "ACCURACY (95%)",
    "VS DIRECT (95%)",
    "WRONG",
    "UNSURE",
    "FAILED",
    "CALLS",
    "TOKENS",
    "COST",
    "TIME",
    "MODEL",
];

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

/// A table of pairs: its headings, and its rows.
pub(crate) type Pairs = ([&'static str; 4], Vec<[String; 4]>);

impl Evaluation {
    /// Those of models and of templates, if there are any.
    pub(crate) fn pair_tables(&self) -> impl Iterator<Item = Pairs> {
        let has_one_model = self.model_pairs.is_empty();
        let row = |pair: &Pair, own: String| {
            let points = in_points(pair.difference, pair.difference_interval);
            [pair.strategy.into(), own, pair.other.clone(), points]
        };
        let of_models = self
            .model_pairs
            .iter()
            .map(|pair| row(pair, setting(&pair.model, pair.template)));
        let of_templates = self.template_pairs.iter().map(|pair| match pair.template {
            Some(number) if has_one_model => row(pair, number.to_string()),
            _ => row(pair, setting(&pair.model, pair.template)),
        });
        let tables = [
            ("MODEL", Vec::from_iter(of_models)),
            ("TEMPLATE", Vec::from_iter(of_templates)),
        ];
        let filled = tables.into_iter().filter(|(_, rows)| !rows.is_empty());
        filled.map(|(what, rows)| (["STRATEGY", what, "AGAINST", "POINTS (95%)"], rows))
    }
}

fn setting(model: &str, template: Option<usize>) -> String {
    template.map_or(model.into(), |number| format!("{model}, template {number}"))
}

impl Arm {
    /// One for each of the [`HEADINGS`].
    pub(crate) fn cells(&self) -> [String; 11] {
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
            self.unsure.to_string(),
            self.provider_failures.to_string(),
            self.usage.calls.to_string(),
            self.usage.tokens().to_string(),
            cost,
            report::seconds(self.elapsed_ms),
            self.setting(),
        ]
    }

    /// Its model, and its template if there are several.
    pub(crate) fn setting(&self) -> String {
        setting(&self.model, self.template)
    }

    pub(crate) fn name(&self) -> String {
        format!("{} on {}", self.strategy, self.setting())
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
    pub(crate) fn fault(&self, most_chars: usize) -> String {
        let shown = |text: &str| text::one_line(text, most_chars);
        if let Some(error) = &self.outcome.error {
            return error.message.clone();
        }
        let Some(answer) = self.answer.as_deref().map(shown) else {
            return "no answer".into();
        };
        let said = self.mark.judge_said.as_deref().map(shown);
        match (&self.expected, said) {
            _ if self.mark.check_output.is_some() => format!("the check refused {answer}"),
            (None, Some(said)) => format!("got {answer}; the judge says: {said}"),
            (Some(expected), Some(said)) => format!(
                "expected {}, got {answer}; the judge says: {said}",
                shown(expected)
            ),
            (expected, None) => {
                let expected = shown(expected.as_deref().unwrap_or_default());
                format!("expected {expected}, got {answer}")
            }
        }
    }
}
