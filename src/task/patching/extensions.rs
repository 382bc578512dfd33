//! Attempts that were granted when a run was resumed. The run takes its old course through the journal, as far as it had
//! come each time, so that it asks and checks nothing twice.

use std::collections::VecDeque;

use super::{Attempts, Ground};
use crate::task::Extension;

/// Those that are still to come.
pub(crate) struct Extensions<'a>(VecDeque<&'a Extension>);

impl<'a> Extensions<'a> {
    pub(in crate::task) fn of(ground: &Ground<'a>) -> Self {
        let all = ground.plan.extensions.iter();
        Self((all.filter(|more| more.successor.as_ref() == ground.run.successor())).collect())
    }

    /// How many attempts are left, if the run was broken off by the one with this number.
    pub(crate) fn due_after(&mut self, number: usize) -> Option<usize> {
        let mut left = None;
        while let Some(more) = self.0.front()
            && let Some(made) = more.broken_off_after.filter(|made| *made <= number)
        {
            left = Some((made + more.attempts).saturating_sub(number));
            self.0.pop_front();
        }
        left
    }

    /// How many more there are for a run that would end here. Whoever granted them has read its objection.
    pub(crate) fn after_ending(&mut self, record: &mut Attempts) -> Option<usize> {
        let more = self.0.pop_front()?;
        record.objection = None;
        Some(more.attempts)
    }
}
