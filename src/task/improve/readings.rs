//! Readings of the score's command, all on one scale.

use super::measuring::Gauge;
use crate::check::Score;
use crate::repo::{Patch, Purpose};
use crate::run::{Flow, Quantity, Run};
use crate::strategy::scoreboard::Goal;

pub(super) struct Scale {
    pub(super) goal: Goal,
    pub(super) quantity: Quantity,
    /// The first that was printed before any change. Every other must have its form, and is given in its unit.
    pub(super) first: Option<Score>,
}

impl Scale {
    pub(super) fn unit(&self) -> &str {
        match self.quantity {
            Quantity::LastPrinted => self.first.as_ref().map_or("", Score::unit),
            Quantity::Seconds | Quantity::ProcessorSeconds => "s",
        }
    }

    /// What an attempt's author must know besides the goal.
    pub(super) fn explanation(&self) -> Option<String> {
        match (self.quantity, self.unit()) {
            (Quantity::ProcessorSeconds, _) => Some("Only processor time counts.".into()),
            (Quantity::Seconds, _) | (_, "") => None,
            (_, unit) => Some(format!("Scores are given in this unit: {unit}")),
        }
    }

    fn cost_of(&self, score: &Score) -> Result<f64, String> {
        self.goal.admit(score)?;
        let number = match &self.first {
            Some(first) => score.in_unit_of(first, |_| false)?,
            None => score.number,
        };
        Ok(self.goal.flip(number))
    }
}

/// Of one patch, in one stage of the work.
pub(super) struct Readings<'a> {
    pub(super) run: &'a Run,
    pub(super) scale: &'a Scale,
    pub(super) patch: &'a Patch,
    pub(super) stage: &'a str,
    pub(super) purpose: Purpose,
}

impl Readings<'_> {
    /// The command runs once for each `name`.
    pub(super) async fn read(&self, name: &str) -> Flow<Result<Score, String>> {
        let key = format!("{}/{name}", self.stage);
        (self.run)
            .measure(&key, self.patch, self.scale.quantity, self.purpose)
            .await
    }
}

impl Gauge for Readings<'_> {
    async fn cost(&self, number: usize) -> Flow<Result<f64, String>> {
        // A first run may have to build the program, or fill a cache.
        if self.scale.goal == Goal::Faster && number == 0 {
            let _ = self.read("warm-up").await?;
        }
        let reading = self.read(&number.to_string()).await?;
        Ok(reading.and_then(|score| self.scale.cost_of(&score)))
    }
}
