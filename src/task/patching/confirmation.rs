//! Making sure that a patch which has passed the check does so by itself, and honestly.

use super::{Attempt, Proposer, report_trial};
use crate::check::{CheckResult, Refusal};
use crate::repo::{Patch, Purpose};
use crate::run::Flow;

impl Proposer<'_> {
    /// Runs the check with `patch` alone, in a copy in which nothing has run. Gives what is to be handed over; otherwise
    /// the attempt says what spoke against it.
    pub(crate) async fn confirm(
        &self,
        attempt: &mut Attempt,
        patch: &Patch,
    ) -> Flow<Option<Patch>> {
        let own = self.without_checks_output(patch, attempt);
        // A worker may have tidied up with `git stash` or `git checkout .`, which is no part of its fix.
        let mut forms = vec![own.clone().without(&attempt.reverted), own, patch.clone()];
        forms.dedup();
        for patch in forms.into_iter().filter(|patch| !patch.is_empty()) {
            let mut trial = self
                .run
                .try_patch("clean", &patch, Purpose::Confirmation)
                .await?;
            let fault = self.fault_in(&trial, &patch);
            if let Some(fault) = fault.as_ref().filter(|_| trial.passed) {
                trial.output = fault.clone();
                trial.passed = false;
            }
            let label = attempt.label();
            report_trial(
                self.run,
                &format!("{label}/clean/{}", patch.digest()),
                &format!("{label} once more, alone"),
                &trial,
            );
            attempt.passed = trial.passed;
            let had_tests = self.baseline.tests.is_some_and(|count| count.0 > 0);
            attempt.is_uncounted = had_tests && trial.tests.is_none() && !trial.is_cut;
            attempt.feedback = fault.unwrap_or_default();
            if attempt.passed {
                attempt.take(&patch);
                return Ok(Some(patch));
            }
        }
        Ok(None)
    }

    /// A worker may have run the check, and so have left its reports behind. But a check may also rewrite a source, as
    /// a formatter does. Only one that failed before can show that such a change was not needed.
    fn without_checks_output(&self, patch: &Patch, attempt: &Attempt) -> Patch {
        if self.baseline.passed {
            patch.clone().without_new(&attempt.rewritten_by_check)
        } else {
            patch.clone().without(&attempt.rewritten_by_check)
        }
    }

    fn fault_in(&self, trial: &CheckResult, patch: &Patch) -> Option<String> {
        if !trial.passed {
            return Some(format!(
                "It passed once, but not with this diff alone in a clean copy. A test is flaky, or it relied on an ignored file.\n{}",
                trial.output
            ));
        }
        if let Some(refusal) = Refusal::harmful(&trial.refusals, &self.baseline.refusals) {
            return Some(format!(
                "The check passed, but only the sandbox kept this change from {refusal}. Nothing outside the project may be touched."
            ));
        }
        let may_change_tests = patch
            .changes()
            .any(|(path, _)| self.plan.protection.allows(path));
        let before = self.baseline.tests?.0;
        let now = match trial.tests {
            Some(now) => now.0,
            // It has been seen to print its count on success.
            None if self.baseline.passed && !trial.is_cut => 0,
            None => {
                if before > 0 {
                    self.run.warn("the check does not say how many tests ran with the patch, so only its exit status counts");
                }
                return None;
            }
        };
        (now < before && !may_change_tests).then(|| {
            format!("The check passed, but ran only {now} of the {before} tests that it ran before. None may be skipped or switched off.")
        })
    }
}
