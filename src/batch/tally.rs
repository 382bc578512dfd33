//! What a batch's rows have come to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::RowResult;
use super::added::fault_of;
use crate::run::Usage;
use crate::store::Status;
use crate::{ErrorKind, report, text};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Tally {
    rows: usize,
    statuses: BTreeMap<&'static str, usize>,
    /// How many rows had a stored result, or were the same as an earlier one, and cost nothing now.
    reused: usize,
    /// Of the other rows.
    usage: Usage,
    #[serde(skip)]
    pub(crate) first_failure: Option<String>,
    /// Some answer is not what the user held it to.
    #[serde(skip)]
    has_unmet: bool,
    #[serde(skip)]
    answers: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, row: usize, ending: &RowResult) {
        self.rows += 1;
        *self.statuses.entry(ending.status()).or_default() += 1;
        let RowResult::Ran(trial) = ending else {
            return;
        };
        let outcome = &trial.outcome;
        if trial.was_stored {
            self.reused += 1;
        } else {
            self.usage = self.usage.plus(trial.spent);
        }
        self.answers += usize::from(outcome.status.is_final());
        self.has_unmet |= outcome.status.is_final() && outcome.exit_code != 0;
        if self.first_failure.is_none()
            && (outcome.status == Status::Failed || outcome.error.is_some())
        {
            self.first_failure = fault_of(outcome).map(|fault| format!("row {row}: {fault}"));
        }
    }

    /// How many rows have one.
    pub(crate) fn answers(&self) -> usize {
        self.answers
    }

    /// For a batch that went through all its rows.
    pub(crate) fn exit_code(&self) -> u8 {
        match self.first_failure {
            Some(_) => ErrorKind::Provider.exit_code(),
            None => self.has_unmet.into(),
        }
    }

    /// The cost so far: in dollars where the price is known.
    pub(crate) fn cost(&self) -> String {
        match self.usage.known_cost().filter(|cost| *cost > 0.0) {
            Some(cost) => report::dollars(Some(cost)),
            None => text::counted(self.usage.tokens(), "token"),
        }
    }

    pub(crate) fn summary(&self, elapsed_ms: u64) -> String {
        let mut counts: Vec<String> = self
            .statuses
            .iter()
            .map(|(status, count)| format!("{count} {status}"))
            .collect();
        if self.reused > 0 {
            counts.push(format!("{} of them at no new cost", self.reused));
        }
        format!(
            "{}: {}\n{}",
            text::counted(self.rows, "row"),
            counts.join(", "),
            report::usage_line(self.usage, elapsed_ms)
        )
    }
}
