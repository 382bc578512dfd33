//! Changes a copy of the tree until a number is better, and claims no gain that fresh measurements do not show.

mod measuring;

use serde::{Deserialize, Serialize};

use self::measuring::{Comparison, Gauge, Start};
use super::patching::{
    Assignment, Attempt, Attempts, Ground, Proposal, Remit, TreePlan, telling_line,
};
use super::setup::Score;
use super::tree::{self, TreeOptions};
use super::{Detail, Plan, Report, Setup, Task, WorksOn};
use crate::config::Kind;
use crate::repo::{Patch, Purpose};
use crate::run::{Best, Candidate, Flow, Quantity, Run};
use crate::store::Status;
use crate::strategy::cards::{Cards, Chart, ToCards};
use crate::strategy::scoreboard::Goal;
use crate::strategy::{Descriptor, Param, Parameters, check_note, parameters};
use crate::{Error, Result, text};

parameters! {
    struct Improve {
        /// Most attempts
        max_attempts: usize = 8, Kind::Whole(1, 1000), untrusted: Narrow;
        /// Attempts that run side by side
        attempts_at_once: usize = 1, Kind::Whole(1, 32), untrusted: WithinUsersCap;
        /// Most tool calls in each attempt
        max_tool_calls: usize = 20, Kind::Whole(0, 1000), untrusted: Narrow;
    }
}

parameters! {
    struct Timing {
        /// A command that is to take less time
        faster: Option<String> = None, Kind::Text, value_name: Some("COMMAND");
    }
}

/// So many attempts start from the original, but never more than half of all.
const FRESH_IDEAS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Improvement {
    goal: Goal,
    /// With a `score`, both are from the fresh measurements.
    baseline: Option<f64>,
    score: Option<f64>,
    /// As a share of the baseline, and above zero for a better score. None if the baseline is zero.
    gain: Option<f64>,
    /// At 95%.
    gain_interval: Option<[f64; 2]>,
    /// The standard deviation of the first measurements.
    noise: Option<f64>,
    #[serde(flatten)]
    pub(super) record: Attempts,
}

impl Task for Improve {
    const DESCRIPTOR: Descriptor = Descriptor::named("improve");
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
        Ok(own)
    }

    async fn run(&self, own: &TreePlan, plan: &Plan, run: &Run) -> Report {
        let result = Improvement {
            goal: plan.goal.unwrap_or_default(),
            ..Improvement::default()
        };
        let mut search = Search {
            run,
            result,
            best: Best::default(),
            leader: None,
        };
        let ending = search.improve(self, own).await;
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

/// Readings of one patch, in one stage of the work.
struct Readings<'a> {
    run: &'a Run,
    goal: Goal,
    patch: &'a Patch,
    stage: &'a str,
    purpose: Purpose,
}

impl Gauge for Readings<'_> {
    async fn cost(&self, number: usize) -> Flow<Result<f64, String>> {
        let (run, stage) = (self.run, self.stage);
        let quantity = match self.goal {
            Goal::Faster => Quantity::Seconds,
            _ => Quantity::LastPrinted,
        };
        let read = |key: String| async move {
            run.measure(&key, self.patch, quantity, self.purpose).await
        };
        // A first run may have to build the program, or fill a cache.
        if self.goal == Goal::Faster && number == 0 {
            let _ = read(format!("{stage}/warm-up")).await?;
        }
        let reading = read(format!("{stage}/{number}")).await?;
        Ok(reading.map(|value| self.goal.flip(value)))
    }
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
        let numbers: Vec<usize> = (1..=params.max_attempts).collect();
        for wave in numbers.chunks(params.attempts_at_once.max(1)) {
            let wants_fresh_ideas = wave[0] <= FRESH_IDEAS.min(params.max_attempts / 2);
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
            let tasks = wave.iter().map(|&number| Assignment {
                number,
                goal,
                notes,
                parent,
                shows_parent: refines,
                refines,
            });
            // Nothing is measured until all have ended, and then one at a time.
            for proposal in proposer.propose_all(tasks, params.max_attempts).await {
                self.judge(ground, proposal?, &start).await?;
            }
            if ground.lacks_room() || self.result.record.objection.is_some() {
                break;
            }
        }
        self.conclude(ground, &start).await
    }

    fn readings<'a>(&'a self, patch: &'a Patch, stage: &'a str, purpose: Purpose) -> Readings<'a> {
        Readings {
            run: self.run,
            goal: self.result.goal,
            patch,
            stage,
            purpose,
        }
    }

    async fn measure_start(&mut self) -> Flow<Start> {
        let (original, goal) = (Patch::default(), self.result.goal);
        let start = Start::measure(&self.readings(&original, "score", Purpose::Attempt)).await?;
        let start = start.map_err(|fault| {
            let fault = text::one_line(&fault, 300);
            Error::setup(
                format!("there is no score before any change: {fault}"),
                "see that the command runs here and exits 0, and that it prints a number",
            )
        })?;
        let score = goal.flip(start.cost);
        self.result.baseline = Some(score);
        self.result.noise = Some(start.noise);
        let [score, noise] = [score, start.noise].map(|value| goal.figure(value));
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
        let mut comment = format!("scores {}", self.result.goal.figure(score));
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
            self.best = Best(Some(Candidate::patch(patch, Some(&attempt.feedback))));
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
        self.report("afresh", &self.result.in_words().unwrap_or_default());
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

impl Improvement {
    fn take(&mut self, comparison: &Comparison) {
        self.baseline = Some(self.goal.flip(comparison.before));
        self.score = Some(self.goal.flip(comparison.after));
        let size = comparison.before.abs();
        if size > 0.0 {
            self.gain = Some((comparison.before - comparison.after) / size);
            self.gain_interval = Some(comparison.saving.map(|saving| saving / size));
        }
    }

    /// What the fresh measurements gave.
    pub(crate) fn in_words(&self) -> Option<String> {
        let mut words = format!(
            "from {} to {}",
            self.goal.figure(self.baseline?),
            self.goal.figure(self.score?)
        );
        if let (Some(gain), Some([low, high])) = (self.gain, self.gain_interval) {
            let [gain, low, high] = [gain, low, high].map(|share| share * 100.0);
            words += &format!(", a gain of {gain:.1}%");
            if low < high {
                words += &format!(" (95% interval {low:.1}% to {high:.1}%)");
            }
        }
        Some(words)
    }
}

impl ToCards for Improvement {
    fn cards(&self, _: Option<&str>) -> Cards {
        let scored = self
            .record
            .attempts
            .iter()
            .map(|attempt| (attempt.number, attempt.score));
        Cards {
            facts: Vec::from_iter(self.in_words().map(|words| ("measured afresh", words))),
            chart: self.baseline.map(|baseline| Chart {
                baseline,
                is_higher_better: self.goal == Goal::Maximize,
                scores: scored.collect(),
            }),
            ..self.record.to_cards()
        }
    }
}
