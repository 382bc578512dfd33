//! Changes a copy of the tree until the check passes, and then makes sure that it was the patch that did it.

mod retry;

use std::collections::BTreeMap;

use self::retry::Retries;
use super::patching::{self, Assignment, Attempts, Proposal, Proposer, TreePlan};
use super::tree::{self, TreeOptions};
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::Result;
use crate::config::Kind;
use crate::repo::{Patch, Purpose};
use crate::run::{Best, Candidate, Flow, Run};
use crate::store::Status;
use crate::strategy::cards::{Cards, ToCards};
use crate::strategy::{Descriptor, Param, Parameters, parameters};

/// The problem of a run that was given none.
pub(crate) const ANY_FAILURE: &str = "Make the check pass.";
const GOAL: &str = "Find the cause, and fix it.";

parameters! {
    struct Fix {
        /// Most attempts
        max_attempts: usize = 5, Kind::Whole(1, 100), untrusted: Narrow;
        /// Attempts that run side by side
        attempts_at_once: usize = 1, Kind::Whole(1, 32), untrusted: WithinUsersCap;
        /// Most tool calls in each attempt
        max_tool_calls: usize = 20, Kind::Whole(0, 1000), untrusted: Narrow;
    }
}

impl Task for Fix {
    const DESCRIPTOR: Descriptor = Descriptor::named("fix");
    const WORKS_ON: WorksOn = WorksOn::Tree;
    const OPTIONS: &[&[Param]] = &[TreeOptions::PARAMS];

    type Request = ();
    type Plan = TreePlan;
    type Detail = Attempts;

    async fn plan(
        &self,
        (): (),
        recorded: Option<TreePlan>,
        setup: &mut Setup<'_>,
    ) -> Result<TreePlan> {
        tree::plan("fix", None, recorded, setup)
    }

    async fn run(&self, own: &TreePlan, _: &Plan, run: &Run) -> Report {
        let mut fixing = Fixing {
            run,
            record: Attempts::default(),
            best: Best::default(),
            checked: BTreeMap::new(),
        };
        let ending = fixing.until_green(self, own).await;
        Report::new(ending, fixing.best, Detail::Fix(fixing.record))
    }

    fn evidence(status: Status, patch: Option<&str>) -> Option<&'static str> {
        match (status, patch) {
            (Status::Answered, Some("")) => Some("nothing to do (the check passes)"),
            (Status::Answered, _) => Some("answered (the check passed before too)"),
            (Status::Unsettled, _) => Some("unsettled (no patch was verified)"),
            _ => None,
        }
    }
}

struct Fixing<'a> {
    run: &'a Run,
    record: Attempts,
    best: Best,
    /// For each attempt of this wave, by its number: the last of its patches that came before the check.
    checked: BTreeMap<usize, Patch>,
}

impl Fixing<'_> {
    async fn until_green(&mut self, params: &Fix, plan: &TreePlan) -> Flow<Status> {
        let run = self.run;
        let baseline = patching::baseline(run).await?;
        self.record.check_passed_before = Some(baseline.passed);
        if baseline.passed && run.brief().problem == ANY_FAILURE {
            self.best.offer(Candidate::patch(&Patch::default(), None));
            return Ok(Status::Answered);
        }
        let proposer = Proposer::new(run, plan, &baseline, params.max_tool_calls).await?;
        let mut retries = Retries::new(&baseline.output, proposer.uses_worker());
        let numbers: Vec<usize> = (1..=params.max_attempts).collect();
        for wave in numbers.chunks(params.attempts_at_once.max(1)) {
            let earlier_count = self.record.attempts.len();
            let (notes, parent) = (&retries.notes(&self.record.attempts), retries.parent());
            let tasks = wave.iter().map(|&number| Assignment {
                number,
                goal: GOAL,
                notes,
                parent,
                shows_parent: retries.shows_parent(),
                refines: false,
            });
            for proposal in proposer.propose_all(tasks, params.max_attempts).await {
                if let Some(status) = self.judge(&proposer, proposal?, baseline.passed).await? {
                    return Ok(status);
                }
            }
            if proposer.lacks_room() {
                break;
            }
            let (earlier, latest) = self.record.attempts.split_at(earlier_count);
            retries.follow(earlier, latest, std::mem::take(&mut self.checked));
        }
        if self.best.0.is_none() && !self.record.attempts.is_empty() {
            self.best.offer(Candidate::patch(
                &Patch::default(),
                Some("Every attempt was refused."),
            ));
        }
        self.record.advise(run);
        Ok(Status::Unsettled)
    }

    /// None when it settles nothing. A check costs no call, so edits that fit both the original and the last attempt
    /// are tried on both.
    async fn judge(
        &mut self,
        proposer: &Proposer<'_>,
        proposal: Proposal,
        has_passed_before: bool,
    ) -> Flow<Option<Status>> {
        let run = self.run;
        let attempt = self.record.add(proposal.attempt);
        attempt.announce(run);
        for patch in proposal.patches {
            attempt.try_patch(run, &patch).await?;
            if attempt.passed
                && let Some(patch) = proposer.confirm(attempt, &patch).await?
            {
                attempt.is_chosen = true;
                self.best.offer(Candidate::patch(&patch, None));
                let status = status_of(run, &patch, has_passed_before).await?;
                // A quiet success looks just like a program that ended before its tests.
                let is_unproven = status == Status::Verified && attempt.is_uncounted;
                return Ok(Some(if is_unproven {
                    Status::Answered
                } else {
                    status
                }));
            }
            self.best
                .offer(Candidate::patch(&patch, Some(&attempt.feedback)));
            self.checked.insert(attempt.number, patch);
        }
        Ok(None)
    }
}

/// For a patch that has passed twice. It is verified only if the check still fails when it is taken away again.
async fn status_of(run: &Run, patch: &Patch, has_passed_before: bool) -> Flow<Status> {
    if has_passed_before {
        run.warn(
            "the check passed before the patch too, so it does not show that the problem is solved",
        );
        return Ok(Status::Answered);
    }
    let without = run
        .try_patch(
            &format!("without/{}", patch.digest()),
            &Patch::default(),
            Purpose::Attempt,
        )
        .await?;
    if without.passed {
        run.warn("the check now passes without the patch too, so it is flaky and verifies nothing");
        return Ok(Status::Unsettled);
    }
    Ok(Status::Verified)
}

impl ToCards for Attempts {
    fn cards(&self, _: Option<&str>) -> Cards {
        self.to_cards()
    }
}
