//! One budget for a run and the run that it hands over to.

use std::sync::Arc;
use std::time::Duration;

use super::{Ended, PreparedRun};
use crate::run::Ledger;

impl PreparedRun {
    /// What `earlier` has spent counts against its budget too, until it is resumed.
    pub(crate) fn share_budget_with(&mut self, earlier: &Ended) {
        let ledger = Ledger::new(self.spec.budget, earlier.journal.spending());
        self.shared_ledger = Some(Arc::new(ledger));
        let took = Duration::from_millis(earlier.outcome.elapsed_ms);
        self.began = self.began.checked_sub(took).unwrap_or(self.began);
    }
}
