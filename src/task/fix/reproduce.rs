//! Where the check passes, a reported problem first needs a test that fails for it.

use super::Fixing;
use crate::repo::{Age, Patch};
use crate::run::{Event, Flow};
use crate::strategy::check_note;
use crate::task::patching::{Assignment, Attempt, Footing};
use crate::task::proof::{CHECK, TestLists};

const MOST_TRIES: usize = 3;
const GOAL: &str = "The check passes, so no test shows this problem yet. Do not fix it now. Add a small test that the check \
    runs, that fails for the reported reason, and that will pass once that is mended.";

pub(super) struct Reproduction {
    pub(super) footing: Footing,
    /// Among the attempts.
    pub(super) index: usize,
    /// Its author may have mended the source in the same breath.
    pub(super) with_fix: Option<Patch>,
}

impl Fixing<'_> {
    /// These attempts are not counted.
    pub(super) async fn reproduce(&mut self) -> Flow<Option<Reproduction>> {
        let ground = self.ground;
        let proposer = ground.proposer(ground.original()).await?;
        let mut tries = MOST_TRIES.min(self.attempts_left);
        let (mut notes, mut long_output) = (String::new(), None);
        loop {
            if self.is_extended_midway() || (tries == 0 && self.is_extended()) {
                tries = MOST_TRIES.min(self.attempts_left);
            }
            if tries == 0 {
                return Ok(None);
            }
            (tries, self.last_number) = (tries - 1, self.last_number + 1);
            let number = self.last_number;
            let assignment = Assignment {
                number,
                goal: GOAL,
                notes: &notes,
                long_output: long_output.as_deref(),
                parent: &Patch::default(),
                shows_parent: false,
                refines: false,
            };
            let mut proposals = proposer
                .propose_all([assignment].into_iter(), number + self.attempts_left)
                .await;
            let Some(mut proposal) = proposals.pop().transpose()? else {
                if ground.lacks_room() {
                    tries = 0;
                }
                continue;
            };
            let patch = proposal.patches.pop();
            proposal.attempt.is_reproduction = true;
            let index = self.take_in(proposal);
            if self.result.record.objection.is_some() {
                tries = 0;
            }
            if let Some(patch) = patch
                && let Some(reproduction) = self.try_test(index, patch).await?
            {
                return Ok(Some(reproduction));
            }
            let attempt = &self.result.record.attempts[index];
            notes += &attempt.note(&attempt.feedback);
            long_output = attempt.long_failure();
        }
    }

    async fn try_test(&mut self, index: usize, patch: Patch) -> Flow<Option<Reproduction>> {
        let ground = self.ground;
        let tests = ground.roles.part_of(&patch, Age::Old, Age::New);
        let attempt = &mut self.result.record.attempts[index];
        if tests.is_empty() {
            let lists = attempt
                .try_patch(ground.run, &patch, &ground.baseline)
                .await?;
            attempt.refute(ground.run, "It adds no test, so it proves nothing.".into());
            self.consider(index, &patch, &lists);
            return Ok(None);
        }
        let lists = attempt
            .try_test(ground.run, &tests, &ground.baseline)
            .await?;
        if let Some(fault) = fault_of(attempt, &lists, ground.baseline.test_results.is_some()) {
            attempt.refute(ground.run, fault);
            return Ok(None);
        }
        let shown = format!(
            "shows the problem: {}",
            crate::check::telling_line(&attempt.trial.output)
        );
        ground.run.report(
            &format!("reproduced/{index}"),
            Event::rating(&attempt.label(), &shown, None),
        );
        Ok(Some(Reproduction {
            with_fix: (patch != tests).then_some(patch),
            footing: Footing {
                patch: tests,
                trial: attempt.trial.clone(),
            },
            index,
        }))
    }
}

/// Why a new test shows nothing.
fn fault_of(attempt: &Attempt, lists: &TestLists, tells_of_tests: bool) -> Option<String> {
    let results = attempt.trial.test_results.as_ref();
    let has_run = |test: &String| match results {
        Some(results) => results.tests.contains_key(test),
        None => test == CHECK && !tells_of_tests,
    };
    if lists.broken.is_empty() {
        return Some("The check still passes, so either it does not run this test, or the test does not show the problem.".into());
    }
    let has_failed_early = !lists.broken.iter().all(has_run);
    has_failed_early.then(|| {
        format!(
            "The test must load and run, and then fail.\n{}",
            check_note(&attempt.trial.output)
        )
    })
}
