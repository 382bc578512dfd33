//! Changes a copy of the tree until the check passes, and then makes sure that it was the patch that did it.

mod judging;
mod progress;
mod reproduce;
mod result;
mod retry;

use std::collections::BTreeMap;

use self::judging::Solution;
use self::progress::Progress;
use self::result::{Author, Repair};
use self::retry::Wave;
use super::patching::{Assignment, Extensions, Footing, Ground, Proposal, Remit, TreePlan};
use super::tree::{self, TreeOptions};
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::Result;
use crate::config::Kind;
use crate::model::ProviderName;
use crate::repo::{Patch, Purpose};
use crate::run::{Best, Candidate, Flow, Run};
use crate::store::Status;
use crate::strategy::{Descriptor, Param, Parameters, parameters};

/// The problem of a run that was given none.
const ANY_FAILURE: &str = "Make the check pass.";
/// However well they go.
const MOST_ATTEMPTS: usize = 100;

parameters! {
    struct Fix {
        /// Most attempts; unless it is set, those that leave fewer failures are not counted
        max_attempts: usize = 5, Kind::Whole(1, MOST_ATTEMPTS as i64), untrusted: Narrow, mcp: Described;
        /// Attempts that run side by side; unless it is set, only a model's fresh ones do, three at a time
        attempts_at_once: Option<usize> = None, Kind::Whole(1, 32), untrusted: WithinUsersCap;
        /// Ask for corrected functions, in one call with no tools; the embedded model is asked so by default
        whole_functions: bool = false, Kind::Switch, untrusted: Free;
        /// Most tool calls in each attempt
        max_tool_calls: usize = 20, Kind::Whole(0, 1000), untrusted: Narrow;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FixRequest {
    /// The tests by which a review has shown the problem.
    pub(crate) tests: Patch,
}

impl Task for Fix {
    const DESCRIPTOR: Descriptor = Descriptor::named("fix");
    const USUAL_PROBLEM: &str = ANY_FAILURE;
    const WORKS_ON: WorksOn = WorksOn::Tree;
    const OPTIONS: &[&[Param]] = &[TreeOptions::PARAMS];

    type Request = FixRequest;
    type Plan = TreePlan;
    type Detail = Repair;

    async fn plan(
        &self,
        request: FixRequest,
        recorded: Option<TreePlan>,
        setup: &mut Setup<'_>,
    ) -> Result<TreePlan> {
        let is_new = recorded.is_none();
        let mut plan = tree::plan("fix", None, recorded, setup)?;
        if is_new {
            let is_set = setup.values.contains_key("max_attempts")
                || self.max_attempts != Self::default().max_attempts;
            (plan.rewards_progress, plan.tests) = (!is_set, request.tests);
        }
        Ok(plan)
    }

    async fn run(&self, own: &TreePlan, _: &Plan, run: &Run) -> Report {
        let ground =
            match Ground::new(run, own, Remit::SourceAndNewTests, self.max_tool_calls).await {
                Ok(ground) => ground,
                Err(halt) => {
                    return Report::new(Err(halt), Best::default(), Detail::Fix(Repair::default()));
                }
            };
        let mut fixing = Fixing::new(self, &ground);
        let ending = fixing.until_proven().await;
        let unproven = fixing
            .best
            .0
            .as_ref()
            .filter(|best| !best.evaluation.has_passed());
        if let Some(patch) = unproven.and_then(|best| best.patch.as_ref()) {
            run.keep_patch(patch).await;
        }
        Report::new(ending, fixing.best, Detail::Fix(fixing.result))
    }

    fn defaults_for(provider: &ProviderName) -> Self {
        Self {
            whole_functions: *provider == ProviderName::Embedded,
            ..Self::default()
        }
    }

    fn evidence(status: Status, patch: Option<&str>) -> Option<&'static str> {
        match (status, patch) {
            (Status::Answered, Some("")) => Some("nothing to do (the check passes)"),
            (Status::Answered, _) => Some("answered (it passes, but is not verified)"),
            (Status::Unsettled, _) => Some("unsettled (no patch was verified)"),
            _ => None,
        }
    }

    fn remarks(repair: &Repair) -> Vec<String> {
        repair.remarks()
    }
}

struct Fixing<'a> {
    params: &'a Fix,
    ground: &'a Ground<'a>,
    result: Repair,
    /// The original, with the test that shows the problem if one had to be written.
    start: Footing,
    /// The patch that has come furthest, and the index of its attempt.
    lead: Option<(usize, Footing)>,
    progress: Progress,
    best: Best,
    /// Of the best: how many tests it fixes, less those that it breaks.
    best_gain: Option<isize>,
    /// A patch that has passed with a doubt. It is given if the next attempt is no better.
    reserve: Option<Solution>,
    /// For each attempt of this wave, by its number: the last of its patches that came before the check.
    checked: BTreeMap<usize, Patch>,
    attempts_left: usize,
    /// Until the user has said how many more there are to be.
    rewards_progress: bool,
    extensions: Extensions<'a>,
    last_number: usize,
    /// How many patches have had their chance to be verified.
    tries: usize,
}

impl<'a> Fixing<'a> {
    fn new(params: &'a Fix, ground: &'a Ground<'a>) -> Self {
        let mut result = Repair::default();
        result.record.check_passed_before = Some(ground.baseline.passed);
        Self {
            params,
            ground,
            result,
            start: ground.original(),
            lead: None,
            progress: Progress::default(),
            best: Best::default(),
            best_gain: None,
            reserve: None,
            checked: BTreeMap::new(),
            attempts_left: params.max_attempts,
            rewards_progress: ground.plan.rewards_progress,
            extensions: Extensions::of(ground),
            last_number: 0,
            tries: 0,
        }
    }

    fn has_report(&self) -> bool {
        self.ground.run.brief().problem != ANY_FAILURE
    }

    async fn until_proven(&mut self) -> Flow<Status> {
        let Ground {
            run,
            plan,
            baseline,
            ..
        } = self.ground;
        if baseline.passed && !self.has_report() {
            self.best.offer(Candidate::patch(&Patch::default(), None));
            return Ok(Status::Answered);
        }
        let mut status = None;
        if !plan.tests.is_empty() {
            let trial = run
                .try_patch("attempt", &plan.tests, Purpose::Attempt)
                .await?;
            self.start = Footing {
                patch: plan.tests.clone(),
                trial,
            };
        } else if baseline.passed {
            status = self.begin_with_test().await?;
        }
        while status.is_none() || (status == Some(Status::Unsettled) && self.is_extended()) {
            status = self.attempt_from_lead().await?;
        }
        if let Some(reserve) = self
            .reserve
            .take()
            .filter(|_| status == Some(Status::Unsettled))
        {
            return Ok(self.accept(reserve));
        }
        if self.best.0.is_none() && !self.result.record.attempts.is_empty() {
            self.best.offer(Candidate::patch(
                &Patch::default(),
                Some("No attempt has held."),
            ));
        }
        Ok(status.unwrap_or(Status::Unsettled))
    }

    /// Gives a status if that is the end.
    async fn begin_with_test(&mut self) -> Flow<Option<Status>> {
        let Some(reproduction) = self.reproduce().await? else {
            (self.ground.run).warn("no test was found that shows the problem, so no patch can be proven; add one, or say how it is seen");
            return Ok(Some(Status::Unsettled));
        };
        self.start = reproduction.footing;
        self.best.offer(Candidate::patch(
            &self.start.patch,
            Some("It only shows the problem."),
        ));
        match reproduction.with_fix {
            Some(patch) => self.judge(reproduction.index, patch).await,
            None => Ok(None),
        }
    }

    /// Makes attempts until another patch takes the lead. Gives a status if that is the end.
    async fn attempt_from_lead(&mut self) -> Flow<Option<Status>> {
        let (ground, lead) = (self.ground, self.lead.as_ref().map(|(index, _)| *index));
        let footing = self
            .lead
            .as_ref()
            .map_or(&self.start, |(_, footing)| footing)
            .clone();
        let mut wave = Wave::first();
        let (goal, first) = (self.goal(), self.result.record.attempts.len());
        let whole_functions = self.params.whole_functions && !ground.run.is_handed_over();
        let proposer = ground.proposer_of(footing, whole_functions).await?;
        while self.has_attempts_left() || self.is_extended_from_lead() {
            let size =
                (self.params.attempts_at_once.unwrap_or(wave.size)).clamp(1, self.attempts_left);
            let (numbers, final_number) = (
                self.last_number + 1..=self.last_number + size,
                self.last_number + self.attempts_left,
            );
            (self.last_number, self.attempts_left) =
                (self.last_number + size, self.attempts_left - size);
            let (earlier_count, had_reserve) = (
                self.result.record.attempts.len() - first,
                self.reserve.is_some(),
            );
            let assignments = numbers.map(|number| Assignment {
                number,
                goal: &goal,
                notes: &wave.notes,
                long_output: wave.long_output.as_deref(),
                parent: &wave.parent,
                shows_parent: !wave.parent.is_empty(),
                refines: false,
            });
            for proposal in proposer.propose_all(assignments, final_number).await {
                if let Some(status) = self.judge_all(proposal?).await? {
                    return Ok(Some(status));
                }
            }
            let checked = std::mem::take(&mut self.checked);
            let has_stopped =
                self.result.record.objection.is_some() && !self.is_extended_from_lead();
            if self.lead.as_ref().map(|(index, _)| *index) != lead && !has_stopped {
                self.attempts_left += usize::from(self.rewards_progress);
                return Ok(None);
            }
            if has_stopped
                || had_reserve
                || self.lead_may_be_enough()
                || (ground.lacks_room() && !self.is_extended_from_lead())
            {
                break;
            }
            let attempts = &self.result.record.attempts[first..];
            wave = match &self.reserve {
                _ if ground.uses_worker() => Wave::for_worker(attempts),
                Some(Solution { index, .. }) => {
                    Wave::repair(&self.result.record.attempts[*index..=*index], checked)
                }
                None if earlier_count == 0 => Wave::repair(attempts, checked),
                None => Wave::fresh(ground.run),
            };
        }
        self.settle_for_lead().await
    }

    fn has_attempts_left(&mut self) -> bool {
        self.is_extended_midway();
        self.attempts_left > 0 && (self.last_number < MOST_ATTEMPTS || !self.rewards_progress)
    }

    /// Takes the attempts that were granted when the run had been broken off here.
    fn is_extended_midway(&mut self) -> bool {
        let left = self.extensions.due_after(self.last_number);
        self.is_given(left)
    }

    /// Takes those that were granted when it had ended here. With a patch in reserve, it has not ended unsettled.
    fn is_extended(&mut self) -> bool {
        if self.reserve.is_some() {
            return false;
        }
        let more = self.extensions.after_ending(&mut self.result.record);
        self.is_given(more)
    }

    /// The same, unless the lead was still put to the proof before the end.
    fn is_extended_from_lead(&mut self) -> bool {
        !self.lead_may_be_enough() && self.is_extended()
    }

    fn is_given(&mut self, attempts: Option<usize>) -> bool {
        if let Some(attempts) = attempts {
            (self.attempts_left, self.rewards_progress) = (attempts, false);
        }
        attempts.is_some()
    }

    /// Tests that have always failed may have nothing to do with a problem that the user has described.
    fn lead_may_be_enough(&self) -> bool {
        self.has_report()
            && self.start.patch.is_empty()
            && self.lead.is_some()
            && self.progress.fixed > 0
    }

    fn goal(&self) -> String {
        let situation = match &self.lead {
            Some(_) if self.lead_may_be_enough() => {
                "The files hold a change that has fixed some tests. If those that still fail have nothing to do with the problem, stop. If they have: "
            }
            Some(_) => {
                "The files hold a change that has mended some of the failures. Go on with the rest. "
            }
            None if !self.ground.plan.tests.is_empty() => {
                "The files hold new tests that show the problem. Leave them as they are. "
            }
            None if !self.start.patch.is_empty() => {
                "The files hold a new test that is meant to show the problem. If it fails for another reason, mend it too. "
            }
            None if self.has_report() => {
                "If no failing test shows the problem, add one that does. "
            }
            None => "",
        };
        format!("{situation}Find the cause, and fix it.")
    }

    /// Gives the index of its attempt.
    fn take_in(&mut self, proposal: Proposal) -> usize {
        proposal.attempt.announce(self.ground.run);
        self.result.record.add(proposal.attempt, proposal.objection)
    }

    /// A check costs no call, so edits that fit both the footing and the last attempt are tried on both.
    async fn judge_all(&mut self, mut proposal: Proposal) -> Flow<Option<Status>> {
        let patches = std::mem::take(&mut proposal.patches);
        let index = self.take_in(proposal);
        for patch in patches {
            if let Some(status) = self.judge(index, patch).await? {
                return Ok(Some(status));
            }
        }
        Ok(None)
    }

    fn author_of_new_tests(&self) -> Author {
        match self.ground {
            ground if !ground.plan.tests.is_empty() => Author::Review,
            ground if ground.uses_worker() => Author::Worker,
            _ => Author::Model,
        }
    }
}
