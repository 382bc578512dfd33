//! Gives a session the steps that a model has done for it.

use super::{Outcome, Status};
use crate::Error;
use crate::forge::session;
use crate::store::Database;
use crate::strategy::Detail;
use crate::task::procedure::Procedure;

/// The steps that a model did for a person's session become that session's own. The step that ends a session is its
/// result, so it is handed over only once the run stands by it, and as it was after any repair.
pub(super) fn steps(db: &Database, procedure: &Procedure, outcome: &mut Outcome) {
    let (Some(id), Detail::ForgeRun(done)) = (&procedure.session, &outcome.detail) else {
        return;
    };
    let mut outputs: Vec<&str> = done.trace.iter().map(|done| done.output.as_str()).collect();
    let has_reached_end = procedure
        .plan
        .total()
        .is_some_and(|total| outputs.len() >= total);
    match procedure.plan.total() {
        Some(total) => outputs.truncate(total - 1),
        // In an open-ended plan any step may be the last. One that is not handed over now stays in the journal.
        None if outcome.status != Status::Unsettled => {
            outputs.truncate(outputs.len().saturating_sub(1))
        }
        // Exit 1 means that it failed the user's check, and the steps before it may have failed too.
        None if outcome.exit_code != 0 => outputs.clear(),
        None => {}
    }
    if outcome.success {
        outputs.extend(outcome.final_answer.as_deref());
    }
    let submit_all = || {
        for (index, output) in outputs.iter().enumerate().skip(procedure.done.len()) {
            session::submit(db, id, output, Some(index))?;
        }
        if outcome.success {
            session::stop(db, id)?;
        }
        Ok::<_, Error>(())
    };
    if let Err(error) = submit_all() {
        outcome.warnings.push(format!(
            "session {id} did not take the model's steps: {error}"
        ));
    } else if has_reached_end && outcome.status == Status::Unsettled {
        outcome.warnings.push(format!(
            "the last step of session {id} stays open, since no text for it passed"
        ));
    }
}
