//! Changes a copy of the tree until a number is better, and claims no gain that fresh measurements do not show.

mod measuring;
mod readings;
mod result;

use self::measuring::Start;
use self::readings::{Readings, Scale};
use self::result::Improvement;
use super::patching::{Assignment, Attempt, Extensions, Ground, Proposal, Remit, TreePlan};
use super::setup::Score;
use super::tree::{self, TreeOptions};
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::check::telling_line;
use crate::config::Kind;
use crate::repo::{Patch, Purpose};
use crate::run::{Best, Candidate, Flow, Quantity, Run};
use crate::store::Status;
use crate::strategy::scoreboard::Goal;
use crate::strategy::{Descriptor, Param, Parameters, check_note, parameters};
use crate::{Error, Result, text};

parameters! {
    struct Improve {
        /// Most attempts
        max_attempts: usize = 8, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Described;
        /// Attempts that run side by side
        attempts_at_once: usize = 1, Kind::Whole(1, 32), untrusted: WithinUsersCap;
        /// Most tool calls in each attempt
        max_tool_calls: usize = 20, Kind::Whole(0, 1000), untrusted: Narrow;
        /// With --faster: take the processor time of the command and its children, which other load disturbs less
        cpu_time: bool = false, Kind::Switch, untrusted: Free, mcp: Unlisted;
    }
}

parameters! {
    struct Timing {
        /// A command that is to take less time
        faster: Option<String> = None, Kind::Text, value_name: Some("COMMAND");
    }
}

/// The problem of a run that was given none.
const ANY_GAIN: &str = "Improve the score.";
/// So many attempts start from the original, but never more than half of all.
const FRESH_IDEAS: usize = 3;

impl Task for Improve {
    const DESCRIPTOR: Descriptor = Descriptor::named("improve");
    const USUAL_PROBLEM: &str = ANY_GAIN;
    const WORKS_ON: WorksOn = WorksOn::Tree;
    const OPTIONS: &[&[Param]] = &[Score::PARAMS, Timing::PARAMS, TreeOptions::PARAMS];

    type Request = ();
    type Plan = TreePlan;
    type Detail = Improvement;

    async fn plan(
        &self,
        (): (),
        recorded: Option<TreePlan>,
        setup: &mut Setup<'_>,
    ) -> Result<TreePlan> {
        let measure = setup.take_goal(Timing::read(setup.values)?.faster)?;
        let own = tree::plan("improve", measure, recorded, setup)?;
        if setup.plan.goal.is_none() {
            let goals = ["minimize", "maximize", "faster"].map(setup.policy.wording.argument);
            let hint = format!("give exactly one of {}", goals.join(", "));
            return Err(Error::usage("improve needs a number to make better", hint));
        }
        if self.cpu_time
            && setup.values.contains_key("cpu_time")
            && setup.plan.goal != Some(Goal::Faster)
        {
            let [cpu_time, faster] = ["cpu_time", "faster"].map(setup.policy.wording.argument);
            return Err(Error::usage(
                format!("{cpu_time} goes only with {faster}"),
                "leave it out",
            ));
        }
        Ok(own)
    }

    async fn run(&self, own: &TreePlan, plan: &Plan, run: &Run) -> Report {
        let goal = plan.goal.unwrap_or_default();
        let quantity = match goal {
            Goal::Faster if self.cpu_time => Quantity::ProcessorSeconds,
            Goal::Faster => Quantity::Seconds,
            Goal::Minimize | Goal::Maximize => Quantity::LastPrinted,
        };
        let mut search = Search {
            run,
            result: Improvement::towards(goal),
            scale: Scale {
                goal,
                quantity,
                first: None,
            },
            best: Best::default(),
            leader: None,
        };
        let ending = search.improve(self, own).await;
        let unconfirmed = (search.best.0.as_ref())
            .filter(|_| !matches!(ending, Ok(status) if status.is_success()));
        if let Some(patch) = unconfirmed.and_then(|best| best.patch.as_ref()) {
            run.keep_patch(patch).await;
        }
        Report::new(ending, search.best, Detail::Improve(search.result))
    }

    fn evidence(status: Status, _: Option<&str>) -> Option<&'static str> {
        match status {
            Status::Verified => Some("verified by your check and by fresh measurements"),
            Status::Answered => Some("answered (the gain is measured, but see the warnings)"),
            Status::Unsettled => Some("unsettled (no gain was shown)"),
            _ => None,
        }
    }

    fn remarks(improvement: &Improvement) -> Vec<String> {
        improvement.record.remarks()
    }
}

struct Search<'a> {
    run: &'a Run,
    result: Improvement,
    scale: Scale,
    best: Best,
    /// The best so far of those that seem better than the start.
    leader: Option<Leader>,
}

#[derive(Clone)]
struct Leader {
    /// Among the attempts.
    index: usize,
    patch: Patch,
    cost: f64,
}

impl Search<'_> {
    async fn improve(&mut self, params: &Improve, plan: &TreePlan) -> Flow<Status> {
        let run = self.run;
        let ground = &Ground::new(run, plan, Remit::Source, params.max_tool_calls).await?;
        let baseline = &ground.baseline;
        self.result.record.check_passed_before = Some(baseline.passed);
        if !baseline.passed {
            let message = format!(
                "the check fails before any change: {}",
                telling_line(&baseline.output)
            );
            return Err(
                Error::usage(message, "make it pass first, for instance with `rtk fix`").into(),
            );
        }
        let start = self.measure_start().await?;
        let proposer = ground.proposer(ground.original()).await?;
        let mut extensions = Extensions::of(ground);
        let (mut last_number, mut left) = (0, params.max_attempts);
        loop {
            if let Some(more) = extensions.due_after(last_number) {
                (left, self.result.record.objection) = (more, None);
            }
            if left == 0 {
                let status = self.conclude(ground, &start).await?;
                if status != Status::Unsettled {
                    return Ok(status);
                }
                let Some(more) = extensions.after_ending(&mut self.result.record) else {
                    return Ok(status);
                };
                left = more;
                self.give_up_leader(&start);
                continue;
            }
            let (first, size) = (last_number + 1, params.attempts_at_once.clamp(1, left));
            (last_number, left) = (last_number + size, left - size);
            let wants_fresh_ideas = first <= FRESH_IDEAS.min(params.max_attempts / 2);
            let leader = self.leader.clone().filter(|_| !wants_fresh_ideas);
            let notes = &self.notes(leader.as_ref());
            let refines = leader.is_some();
            let goal = match refines {
                true => "Make the best attempt better still, while the check goes on passing.",
                false => {
                    "Improve the score with one idea that has not been tried, while the check goes on passing."
                }
            };
            let parent = &leader.map(|leader| leader.patch).unwrap_or_default();
            let long_output = (self.result.record.attempts.last()).and_then(Attempt::long_failure);
            let tasks = (first..=last_number).map(|number| Assignment {
                number,
                goal,
                notes,
                long_output: long_output.as_deref(),
                parent,
                shows_parent: refines,
                refines,
            });
            // Nothing is measured until all have ended, and then one at a time.
            for proposal in proposer.propose_all(tasks, last_number + left).await {
                self.judge(ground, proposal?, &start).await?;
            }
            if ground.lacks_room() || self.result.record.objection.is_some() {
                left = 0;
            }
        }
    }

    /// Its gain has not held, so later attempts need neither build on it nor beat its lucky readings.
    fn give_up_leader(&mut self, start: &Start) {
        if let Some(leader) = self.leader.take() {
            let attempt = &mut self.result.record.attempts[leader.index];
            if attempt.passed {
                attempt.score = None;
                attempt.feedback = "Measured afresh, it showed no gain.".into();
            }
        }
        self.result.begin_with(start);
    }

    fn readings<'a>(&'a self, patch: &'a Patch, stage: &'a str, purpose: Purpose) -> Readings<'a> {
        Readings {
            run: self.run,
            scale: &self.scale,
            patch,
            stage,
            purpose,
        }
    }

    async fn measure_start(&mut self) -> Flow<Start> {
        let original = Patch::default();
        if self.scale.quantity == Quantity::LastPrinted {
            let readings = self.readings(&original, "score", Purpose::Attempt);
            self.scale.first = readings.read("0").await?.ok();
        }
        let start = Start::measure(&self.readings(&original, "score", Purpose::Attempt)).await?;
        let start = start.map_err(|fault| {
            let fault = text::one_line(&fault, 300);
            Error::setup(
                format!("there is no score before any change: {fault}"),
                "see that the command runs here and exits 0, and that it prints a number",
            )
        })?;
        self.result.unit = self.scale.unit().into();
        self.result.begin_with(&start);
        let [score, noise] =
            [self.result.goal.flip(start.cost), start.noise].map(|value| self.result.figure(value));
        self.report("before", &format!("scores {score}, give or take {noise}"));
        Ok(start)
    }

    async fn judge(
        &mut self,
        ground: &Ground<'_>,
        mut proposal: Proposal,
        start: &Start,
    ) -> Flow<()> {
        let mut attempt = proposal.attempt;
        attempt.announce(self.run);
        // The last reading of its edits is the one that builds on the leader.
        if let Some(patch) = proposal.patches.pop() {
            attempt
                .try_patch(self.run, &patch, &ground.baseline)
                .await?;
            if attempt.passed {
                self.score(&mut attempt, patch, start).await?;
            }
        }
        self.result.record.add(attempt, proposal.objection);
        Ok(())
    }

    async fn score(&mut self, attempt: &mut Attempt, patch: Patch, start: &Start) -> Flow<()> {
        let to_beat = self
            .leader
            .as_ref()
            .map_or(start.cost, |leader| leader.cost);
        let readings = self.readings(&patch, "score", Purpose::Attempt);
        let cost = match start.screen(&readings, to_beat).await? {
            Ok(cost) => cost,
            Err(fault) => {
                attempt.feedback = format!("The command that gives the score gave none: {fault}");
                self.report(&attempt.label(), &attempt.feedback);
                return Ok(());
            }
        };
        let score = self.result.goal.flip(cost);
        attempt.score = Some(score);
        let mut comment = format!("scores {}", self.result.figure(score));
        if cost < to_beat {
            comment += ", the best so far";
            self.best.offer(Candidate::patch(&patch, None));
            let index = self.result.record.attempts.len();
            self.leader = Some(Leader { index, patch, cost });
        }
        self.report(&attempt.label(), &comment);
        Ok(())
    }

    /// The leader was chosen for its readings, which are therefore too good. Only fresh ones count, and only once.
    async fn conclude(&mut self, ground: &Ground<'_>, start: &Start) -> Flow<Status> {
        let run = self.run;
        let original = &Patch::default();
        let Some(Leader { index, patch, .. }) = &self.leader.clone() else {
            if !self.result.record.attempts.is_empty() {
                self.best.offer(Candidate::patch(original, None));
            }
            return Ok(Status::Unsettled);
        };
        let attempt = &mut self.result.record.attempts[*index];
        let Some((patch, checked)) = &ground.confirm(attempt, patch).await? else {
            self.best = Best(Some(Candidate::patch(original, Some(&attempt.feedback))));
            return Ok(Status::Unsettled);
        };
        self.best = Best(Some(Candidate::patch(patch, None)));
        let stage = &format!("final/{}", patch.digest());
        let [before, after] =
            [original, patch].map(|patch| self.readings(patch, stage, Purpose::Confirmation));
        let comparison = match start.compare(&before, &after).await? {
            Ok(comparison) => comparison,
            Err(fault) => {
                run.warn(&format!(
                    "a fresh measurement gave no score: {}",
                    text::one_line(&fault, 300)
                ));
                return Ok(Status::Unsettled);
            }
        };
        self.result.take(&comparison);
        let words = self.result.in_words().unwrap_or_default();
        run.comment_on(&format!("score/afresh/{index}"), "afresh", &words);
        if !comparison.shows_gain() {
            return Ok(Status::Unsettled);
        }
        self.result.record.attempts[*index].is_chosen = true;
        let doubts = checked.proof.objections();
        doubts.iter().for_each(|doubt| run.warn(doubt));
        Ok(if doubts.is_empty() {
            Status::Verified
        } else {
            Status::Answered
        })
    }

    fn report(&self, node: &str, comment: &str) {
        self.run.comment_on(&format!("score/{node}"), node, comment);
    }

    fn notes(&self, leader: Option<&Leader>) -> String {
        let attempts = &self.result.record.attempts;
        let baseline = self.result.baseline.map(text::figure).unwrap_or_default();
        let mut notes = format!(
            "{} Before any change it is {baseline}.\n",
            self.result.goal.in_words()
        );
        if let Some(unit) = self.scale.explanation() {
            notes += &format!("{unit}\n");
        }
        for (attempt, from_end) in attempts.iter().zip((0..attempts.len()).rev()) {
            notes += &attempt.short_note(&match attempt.score {
                Some(score) => format!("It scored {}.", text::figure(score)),
                None if attempt.passed => text::one_line(&attempt.feedback, 300),
                None if from_end == 0 => check_note(&attempt.feedback),
                None => format!("It failed the check: {}", telling_line(&attempt.feedback)),
            });
        }
        if let Some(leader) = leader {
            notes += &attempts[leader.index].note("It is the best so far.");
        }
        notes
    }
}
