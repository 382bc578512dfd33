//! Whoever reads a patch from stdout, in any format, may give it to `git apply` in this folder. That must not succeed
//! without applying all of it.

use std::io::IsTerminal;

use crate::Error;
use crate::config::Places;
use crate::engine::Outcome;
use crate::repo::WorkspaceConfig;

const CAUSE: &str = "since `git apply` in this folder would pass over some of its files";

/// Gives each patch in `outcome` a form that is applied whole or refused, and takes out those that have none. If the
/// run's own patch is among those and is not applied, the outcome gets the error, which is also returned.
pub(super) fn fit_to_pipe(
    outcome: &mut Outcome,
    places: &Places,
    is_stored: bool,
) -> Option<Error> {
    if !outcome.is_patch() || std::io::stdout().is_terminal() {
        return None;
    }
    let here = WorkspaceConfig::around(&places.working, &places.home).ok();
    let here = here.filter(WorkspaceConfig::is_in_subfolder)?;
    let was_to_give = outcome.has_patch_to_give() && !outcome.applied;
    let mut is_any_left_out = false;
    let mut fit = |patch| {
        let fitted = here.safe_to_pipe(patch);
        is_any_left_out |= fitted.is_none();
        fitted
    };
    outcome.final_answer = outcome.final_answer.take().and_then(&mut fit);
    for attempt in outcome.detail.attempts_mut() {
        let diff = std::mem::take(&mut attempt.diff).to_string();
        attempt.diff = fit(diff).unwrap_or_default().into();
    }
    let (id, root) = (&outcome.run_id, here.root.display());
    if was_to_give && outcome.final_answer.is_none() {
        let again = match is_stored {
            true => format!("`rtk runs resume {id}` prints it"),
            false => "it is printed".into(),
        };
        let refusal = Error::usage(
            format!("the patch is not printed, {CAUSE}"),
            format!("{again} in {root}; --apply works from any folder"),
        );
        outcome.success = false;
        outcome.note_storage_error(refusal.clone());
        return Some(refusal);
    }
    if is_any_left_out {
        let warning = format!("a diff is left out, {CAUSE}; it is shown in {root}");
        outcome.warnings.push(warning);
    }
    None
}
