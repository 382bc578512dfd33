//! What becomes of one patch: it is given, it takes the lead, or its author is told why not.

use super::Fixing;
use super::result::Author;
use crate::repo::{Age, Patch};
use crate::run::{Best, Candidate, Flow};
use crate::store::Status;
use crate::task::patching::Footing;
use crate::task::proof::{self, Odds, Proof, TestLists, Trees};

/// A patch that may be given.
pub(super) struct Solution {
    /// Among the attempts.
    pub(super) index: usize,
    patch: Patch,
    status: Status,
    proof: Proof,
}

impl Fixing<'_> {
    /// Gives a status if that is the end.
    pub(super) async fn judge(&mut self, index: usize, patch: Patch) -> Flow<Option<Status>> {
        let (ground, has_report) = (self.ground, self.has_report());
        let attempt = &mut self.result.record.attempts[index];
        let mut handed = ground.plan.tests.changes();
        if let Some((path, _)) = handed.find(|(path, change)| patch.get(path) != Some(*change)) {
            let fault =
                format!("The tests in {path} have proven the fault, and must stay as they are.");
            attempt.refute(ground.run, fault);
            return Ok(None);
        }
        let mut tests = attempt
            .try_patch(ground.run, &patch, &self.start.trial)
            .await?;
        self.checked.insert(attempt.number, patch.clone());
        let brings_test = has_report
            && self.start.patch.is_empty()
            && !ground.roles.part_of(&patch, Age::Old, Age::New).is_empty();
        if !attempt.trial.passed && (brings_test || !tests.fixed.is_empty()) {
            proof::set_unlucky_apart(ground.run, &mut tests, &patch, &attempt.trial).await?;
        }
        let has_fixed_all = !tests.fixed.is_empty() && tests.still_failing.is_empty();
        if attempt.trial.passed || (tests.broken.is_empty() && (has_fixed_all || brings_test)) {
            return self.prove(index, &patch).await;
        }
        // The user's work is undone only by a patch that is confirmed to need that.
        let own = attempt.without_reverts(&patch);
        if own.is_empty() {
            return Ok(None);
        } else if own != patch {
            return Box::pin(self.judge(index, own)).await;
        }
        let to_beat = self
            .lead
            .as_ref()
            .map_or(&self.start, |(_, footing)| footing);
        if !self
            .progress
            .is_beaten_by(&tests, &to_beat.trial, &attempt.trial)
        {
            self.consider(index, &patch, &tests);
            return Ok(None);
        }
        // Nothing is built on a patch that has come by its progress at the tests' cost.
        let trees = Trees::of(ground.run, &ground.roles, &patch, Age::Old);
        if trees.touches_tests() || !tests.weakened.is_empty() {
            let comparison = trees
                .compare(&ground.baseline, attempt.trial.clone())
                .await?;
            if comparison.weakens() || comparison.rewrites_tests() {
                attempt.refute(ground.run, comparison.proof.objections().join("; "));
                return Ok(None);
            }
        }
        self.best = Best(Some(Candidate::patch(&patch, Some(&attempt.feedback))));
        self.best_gain = Some(isize::MAX);
        self.progress.advance(&tests);
        self.lead = Some((
            index,
            Footing {
                patch,
                trial: attempt.trial.clone(),
            },
        ));
        Ok(None)
    }

    /// For a patch that may be the best that the run comes to.
    pub(super) fn consider(&mut self, index: usize, patch: &Patch, tests: &TestLists) {
        let gain = Some(tests.fixed.len() as isize - tests.broken.len() as isize);
        if gain >= self.best_gain {
            let attempt = &self.result.record.attempts[index];
            let best = Candidate::patch(&attempt.without_reverts(patch), Some(&attempt.feedback));
            (self.best, self.best_gain) = (Best(Some(best)), gain);
        }
    }

    /// When no attempt has got past the lead. Gives a status if that is the end.
    pub(super) async fn settle_for_lead(&mut self) -> Flow<Option<Status>> {
        let may_be_enough = self.lead_may_be_enough() && self.reserve.is_none();
        let Some((index, footing)) = self.lead.take().filter(|_| may_be_enough) else {
            return Ok(Some(Status::Unsettled));
        };
        self.progress.fixed = 0;
        let must_end = self.result.record.objection.is_some() || self.ground.lacks_room();
        let status = self.prove(index, &footing.patch).await?;
        Ok(status.or((must_end || self.reserve.is_some()).then_some(Status::Unsettled)))
    }

    async fn prove(&mut self, index: usize, patch: &Patch) -> Flow<Option<Status>> {
        let ground = self.ground;
        self.tries += 1;
        let attempt = &mut self.result.record.attempts[index];
        let Some((patch, mut comparison)) = ground.confirm(attempt, patch).await? else {
            return Ok(None);
        };
        let odds = Odds {
            tries: self.tries,
            passes: 2,
        };
        let status = comparison.conclude(odds).await?;
        let tests = &comparison.proof.tests;
        let is_proven = comparison.has_firm_witness();
        let alters_allowed_test = !(tests.changed.is_empty() && tests.weakened.is_empty());
        let proof = comparison.proof;
        if status != Status::Unsettled && (is_proven || alters_allowed_test) {
            return Ok(self.accept_unless_in_doubt(Solution {
                index,
                patch,
                status,
                proof,
            }));
        }
        let is_flaky = !proof.tests.flaky.is_empty();
        let fault = match is_flaky {
            true => format!(
                "It proves nothing, since the check is flaky: {}.",
                proof.objections().join("; ")
            ),
            false => "It proves nothing: no test fails without it and passes with it.".into(),
        };
        attempt.refute(ground.run, fault);
        self.consider(index, &patch, &proof.tests);
        let leaves_nothing_to_fix = is_flaky && proof.tests.still_failing.is_empty();
        self.result.proof = Some(proof).filter(|_| leaves_nothing_to_fix);
        Ok(leaves_nothing_to_fix.then_some(Status::Unsettled))
    }

    /// The author gets one more attempt to do without lines that are in doubt, or to fix the tests that it has left failing.
    fn accept_unless_in_doubt(&mut self, solution: Solution) -> Option<Status> {
        let Proof { tests, doubts, .. } = &solution.proof;
        let request = if doubts.iter().any(|doubt| doubt.file.is_some()) {
            let doubts = solution.proof.objections().join("; ");
            Some(format!(
                "It passes, but {doubts}. Mend the cause itself, or stop if that line is right."
            ))
        } else {
            let has_only_own_test = tests.fixed.is_empty() && !tests.still_failing.is_empty();
            has_only_own_test.then(|| {
                "Its own test passes, but those that failed before still do. If they have nothing to do with the problem, stop.".into()
            })
        };
        let Some(request) = request.filter(|_| self.reserve.is_none() && self.attempts_left > 0)
        else {
            return Some(self.accept(solution));
        };
        let attempt = &mut self.result.record.attempts[solution.index];
        attempt.refute(self.ground.run, request);
        self.best = Best(Some(Candidate::patch(
            &solution.patch,
            Some(&attempt.feedback),
        )));
        self.best_gain = Some(isize::MAX);
        self.reserve = Some(solution);
        None
    }

    pub(super) fn accept(&mut self, solution: Solution) -> Status {
        let attempt = &mut self.result.record.attempts[solution.index];
        (attempt.is_chosen, attempt.passed) = (true, true);
        self.best = Best(Some(Candidate::patch(&solution.patch, None)));
        let tests = &solution.proof.tests;
        self.result.test_written_by = match (tests.fixed.is_empty(), tests.proving.is_empty()) {
            (true, true) => None,
            (true, false) => Some(self.author_of_new_tests()),
            (false, _) => Some(Author::User),
        };
        self.result.proof = Some(solution.proof);
        solution.status
    }
}
