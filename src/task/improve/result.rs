//! What `improve` has to show besides its patch.

use serde::{Deserialize, Serialize};

use super::measuring::{Comparison, Start};
use crate::strategy::cards::{Cards, Chart, ToCards};
use crate::strategy::scoreboard::{Goal, with_unit};
use crate::task::patching::Attempts;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Improvement {
    pub(super) goal: Goal,
    /// Of every score here: the one that the start was first printed in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) unit: String,
    /// With a `score`, both are from the fresh measurements.
    pub(super) baseline: Option<f64>,
    score: Option<f64>,
    /// As a share of the baseline, and above zero for a better score. None if the baseline is zero.
    gain: Option<f64>,
    /// At 95%.
    gain_interval: Option<[f64; 2]>,
    /// How many fresh measurements there were of each side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs: Option<usize>,
    /// The standard deviation of the first measurements.
    noise: Option<f64>,
    #[serde(flatten)]
    pub(crate) record: Attempts,
}

impl Improvement {
    pub(super) fn towards(goal: Goal) -> Self {
        Self {
            goal,
            ..Self::default()
        }
    }

    pub(super) fn figure(&self, score: f64) -> String {
        with_unit(score, &self.unit)
    }

    /// As it is while no gain has been measured.
    pub(super) fn begin_with(&mut self, start: &Start) {
        (self.baseline, self.noise) = (Some(self.goal.flip(start.cost)), Some(start.noise));
        (self.score, self.gain, self.gain_interval, self.pairs) = (None, None, None, None);
    }

    pub(super) fn take(&mut self, comparison: &Comparison) {
        self.pairs = Some(comparison.pairs);
        self.baseline = Some(self.goal.flip(comparison.before));
        self.score = Some(self.goal.flip(comparison.after));
        let size = comparison.before.abs();
        if size > 0.0 {
            self.gain = Some((comparison.before - comparison.after) / size);
            self.gain_interval = Some(comparison.saving.map(|saving| saving / size));
        }
    }

    /// What the fresh measurements gave.
    pub(crate) fn in_words(&self) -> Option<String> {
        let mut words = format!(
            "from {} to {}",
            self.figure(self.baseline?),
            self.figure(self.score?)
        );
        if let (Some(gain), Some([low, high])) = (self.gain, self.gain_interval) {
            let [gain, low, high] = [gain, low, high].map(|share| share * 100.0);
            words += &format!(", a gain of {gain:.1}%");
            if low < high {
                words += &format!(" (95% interval {low:.1}% to {high:.1}%)");
            }
        }
        Some(words)
    }
}

impl ToCards for Improvement {
    fn cards(&self, _: Option<&str>) -> Cards {
        let scored = self
            .record
            .attempts
            .iter()
            .map(|attempt| (attempt.number, attempt.score));
        Cards {
            facts: Vec::from_iter(self.in_words().map(|words| ("measured afresh", words))),
            chart: self.baseline.map(|baseline| Chart {
                baseline,
                is_higher_better: self.goal == Goal::Maximize,
                scores: scored.collect(),
            }),
            ..self.record.to_cards()
        }
    }
}
