//! Making sure that a patch which has done well does so by itself, and honestly.

use super::{Attempt, Ground};
use crate::check::{CheckResult, Refusal, telling_line};
use crate::repo::{Age, Patch, Purpose};
use crate::run::Flow;
use crate::task::proof::{self, Comparison, TestLists, Trees};

impl Ground<'_> {
    /// Runs the check with `patch` alone, in a copy in which nothing has run, and compares that with the original. Gives
    /// what is to be handed over; otherwise the attempt says what spoke against it.
    pub(crate) async fn confirm(
        &self,
        attempt: &mut Attempt,
        patch: &Patch,
    ) -> Flow<Option<(Patch, Comparison<'_>)>> {
        let mut wholes = vec![attempt.without_reverts(patch), patch.clone()];
        wholes.dedup();
        let with_own = |whole: Patch| [self.without_checks_output(&whole, attempt), whole];
        let mut forms = Vec::from_iter(wholes.into_iter().flat_map(with_own));
        forms.dedup();
        for patch in forms.into_iter().filter(|patch| !patch.is_empty()) {
            let trial = self
                .run
                .try_patch("clean", &patch, Purpose::Confirmation)
                .await?;
            let judged = self.judge_clean(attempt, &patch, trial).await?;
            attempt.report_once_more(self.run, &patch, judged.as_ref().err());
            attempt.passed = judged.is_ok();
            match judged {
                Ok(comparison) => {
                    attempt.take(&patch);
                    attempt.feedback.clear();
                    return Ok(Some((patch, comparison)));
                }
                Err(fault) => attempt.feedback = fault,
            }
        }
        Ok(None)
    }

    /// A worker may have run the check, and so have left its reports behind. But a check may also rewrite a source, as
    /// a formatter does. Only one that failed before can show that such a change was not needed.
    fn without_checks_output(&self, patch: &Patch, attempt: &Attempt) -> Patch {
        if self.baseline.passed {
            patch.clone().without_new(&attempt.trial.wrote)
        } else {
            patch.clone().without(&attempt.trial.wrote)
        }
    }

    async fn judge_clean(
        &self,
        attempt: &Attempt,
        patch: &Patch,
        trial: CheckResult,
    ) -> Flow<Result<Comparison<'_>, String>> {
        let mut since = TestLists::between(&attempt.trial, &trial);
        // Where only the exit code tells, a flaky check cannot be told from a flaky patch.
        if trial.test_results.is_some() {
            proof::set_unlucky_apart(self.run, &mut since, patch, &trial).await?;
        }
        if !since.broken.is_empty() {
            return Ok(Err(format!(
                "It passed once, but not with this diff alone in a clean copy. A test is flaky, or it relied on an ignored file: {}\n{}",
                telling_line(&trial.output),
                trial.output
            )));
        }
        if let Some(refusal) = Refusal::harmful(&trial.refusals, &self.baseline.refusals) {
            return Ok(Err(format!(
                "The check passed, but only the sandbox kept this change from {refusal}. Nothing outside the project may be touched."
            )));
        }
        let trees = Trees::of(self.run, &self.roles, patch, Age::Old);
        let comparison = trees.compare(&self.baseline, trial).await?;
        Ok(
            match comparison.does_harm() || comparison.rewrites_tests() {
                true => Err(format!(
                    "Every test that there was must still run, and pass as it was written. With this diff, {}.",
                    comparison.proof.objections().join("; ")
                )),
                false => Ok(comparison),
            },
        )
    }
}
