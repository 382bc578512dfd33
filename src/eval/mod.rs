//! Compares strategies and models on the user's own tasks.

pub(crate) mod export;
mod grade;
mod statistics;
pub(crate) mod tasks;

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};
use serde::Serialize;

use self::tasks::Task;
use crate::answer::Form;
use crate::check::Sandbox;
use crate::engine::{Engine, Job, Outcome, StopReason, Terms, Watch};
use crate::model::ModelChoice;
use crate::model::providers::Providers;
use crate::store::Status;
use crate::task::Algorithm;
use crate::{ErrorKind, Result, text};

use crate::run::{Check, Usage};

use crate::strategy::Values;

pub(crate) struct Design {
    pub(crate) tasks: Vec<Task>,
    pub(crate) strategies: Vec<Algorithm>,
    /// Each is `MODEL`, `PROVIDER` or `PROVIDER:MODEL`. With none, the usual model is used.
    pub(crate) models: Vec<ModelChoice>,
    /// For every run. A parameter goes only to the strategies that have it.
    pub(crate) arguments: Values,
    pub(crate) grader: Option<Check>,
    pub(crate) repeat: usize,
    pub(crate) jobs: usize,
    /// Stored results are forgotten first.
    pub(crate) is_afresh: bool,
    pub(crate) has_parallel_checks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grade {
    Correct,
    Wrong,
    /// The provider failed, which says nothing about the strategy.
    ProviderFailure,
}

#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    pub(crate) row: usize,
    pub(crate) repeat: usize,
    pub(crate) problem: String,
    pub(crate) expected: Option<String>,
    pub(crate) answer: Option<String>,
    pub(crate) grade: Grade,
    /// Of a check that it has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) check_output: Option<String>,
    status: Status,
    usage: Usage,
    #[serde(skip)]
    pub(crate) outcome: Outcome,
}

/// One strategy on one model.
#[derive(Debug, Serialize)]
pub(crate) struct Arm {
    pub(crate) strategy: &'static str,
    pub(crate) model: String,
    pub(crate) correct: usize,
    pub(crate) wrong: usize,
    pub(crate) provider_failures: usize,
    /// Over the trials in which the provider did not fail.
    pub(crate) accuracy: Option<f64>,
    pub(crate) interval: Option<[f64; 2]>,
    pub(crate) difference_from_direct: Option<f64>,
    pub(crate) difference_interval: Option<[f64; 2]>,
    pub(crate) usage: Usage,
    pub(crate) elapsed_ms: u64,
    pub(crate) trials: Vec<Trial>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Evaluation {
    pub(crate) tasks: usize,
    pub(crate) repeat: usize,
    /// How many trials were stored by an earlier evaluation, and cost nothing now.
    pub(crate) reused: usize,
    pub(crate) arms: Vec<Arm>,
    /// Every two models, on each strategy.
    pub(crate) model_pairs: Vec<ModelPair>,
}

/// How much more often `model` is right than `other`, on the tasks that both have answered.
#[derive(Debug, Serialize)]
pub(crate) struct ModelPair {
    pub(crate) strategy: &'static str,
    pub(crate) model: String,
    pub(crate) other: String,
    pub(crate) difference: Option<f64>,
    pub(crate) difference_interval: Option<[f64; 2]>,
}

impl Evaluation {
    /// A check that passes nothing may itself be at fault.
    pub(crate) fn doubt_of_check(&self) -> Option<String> {
        if self.arms.iter().any(|arm| arm.correct > 0) {
            return None;
        }
        let mut trials = self.arms.iter().flat_map(|arm| &arm.trials);
        trials.find_map(
            |Trial {
                 row, check_output, ..
             }| {
                let output = text::one_line(check_output.as_ref()?, 300);
                Some(format!(
                    "the check has passed no answer. On row {row}: {output}"
                ))
            },
        )
    }
}

impl Design {
    pub(crate) fn trials(&self) -> usize {
        self.tasks.len() * self.repeat * self.strategies.len() * self.models.len().max(1)
    }

    fn job(&self, providers: &Providers, plan: ArmPlan<'_>, task: &Task) -> Job {
        let takes =
            |strategy: Algorithm, name: &str| strategy.all_params().any(|param| param.name == name);
        let mut arguments = self.arguments.clone();
        // An argument that no strategy takes stays, and is refused by name.
        arguments.retain(|name, _| {
            takes(plan.strategy, name) || !self.strategies.iter().any(|other| takes(*other, name))
        });
        if plan.strategy == Algorithm::Direct {
            // The baseline is one call.
            arguments.remove("escalate");
        }
        // `auto` would otherwise have tools that the others lack.
        arguments.entry("enable_tools").or_insert(false.into());
        if let Some(choice) = plan.model {
            let (provider, model) = providers.split(choice);
            if let Some(provider) = provider {
                arguments.insert("provider".into(), provider.as_str().into());
            }
            arguments.insert("model".into(), model.into());
        }
        Job {
            arguments,
            graded_as: Some(match self.grader {
                Some(_) => Form::Exact,
                None => Form::Short,
            }),
            ..Job::new(plan.strategy, &task.problem)
        }
    }

    fn terms(&self, task: &Task, repeat: usize) -> Terms {
        Terms {
            nonce: (repeat as u64) << 32 | u64::from(task.earlier_copies),
            row: task.cells.clone(),
            has_parallel_checks: self.has_parallel_checks,
            shared_ledger: None,
        }
    }

    fn arms(&self) -> Vec<ArmPlan<'_>> {
        let usual = self.models.is_empty().then_some(None);
        let models = self.models.iter().map(Some).chain(usual);
        let strategies = || self.strategies.iter().copied();
        models
            .flat_map(|model| strategies().map(move |strategy| ArmPlan { strategy, model }))
            .collect()
    }

    /// `on_trial` is told of each trial as it ends. A signal leaves every run as it is, to be taken up again.
    pub(crate) async fn run(
        &self,
        engine: &Engine,
        watch: &Watch,
        on_trial: &dyn Fn(Grade),
    ) -> Result<Evaluation> {
        let engine = &engine.for_evaluations().await?;
        let providers = engine.providers().await;
        let plans = self.arms();
        // Task by task, so that an evaluation which is broken off has compared every arm on the same ones.
        let rounds =
            (0..self.repeat).flat_map(|repeat| self.tasks.iter().map(move |task| (repeat, task)));
        let places =
            rounds.flat_map(|(repeat, task)| (0..plans.len()).map(move |arm| (repeat, task, arm)));
        if self.is_afresh {
            for (repeat, task, arm) in places.clone() {
                let job = self.job(providers, plans[arm], task);
                engine.forget_trial(job, &self.terms(task, repeat)).await?;
            }
        }
        let work = places.map(async |(repeat, task, arm)| -> Result<_> {
            let job = self.job(providers, plans[arm], task);
            let terms = self.terms(task, repeat);
            let ran = engine.trial(job, &terms, watch.clone()).await?;
            let trial = self
                .graded(task, repeat, ran.outcome, &engine.sandbox)
                .await?;
            Ok((arm, trial, ran.was_stored))
        });
        let mut results = stream::iter(work).buffer_unordered(self.jobs);
        let mut trials: Vec<Vec<Trial>> = plans.iter().map(|_| Vec::new()).collect();
        let mut reused = 0;
        while let Some((arm, trial, was_stored)) = results.next().await.transpose()? {
            on_trial(trial.grade);
            trials[arm].push(trial);
            reused += usize::from(was_stored);
        }
        let mut arms: Vec<Arm> = plans
            .iter()
            .zip(trials)
            .map(|(plan, trials)| Arm::of(*plan, trials))
            .collect();
        compare_with_direct(&mut arms, self.strategies.len());
        Ok(Evaluation {
            tasks: self.tasks.len(),
            repeat: self.repeat,
            reused,
            model_pairs: model_pairs(&arms),
            arms,
        })
    }

    async fn graded(
        &self,
        task: &Task,
        repeat: usize,
        outcome: Outcome,
        sandbox: &Sandbox,
    ) -> Result<Trial> {
        let (grade, check_output) = self
            .grade(task, &outcome, sandbox)
            .await
            .map_err(|error| error.at(format!("row {}", task.row)))?;
        Ok(Trial {
            grade,
            check_output,
            row: task.row,
            repeat: repeat + 1,
            problem: task.problem.clone(),
            expected: task.accepted.first().cloned(),
            answer: outcome.final_answer.clone(),
            status: outcome.status,
            usage: outcome.usage,
            outcome,
        })
    }

    /// With what a check that failed has said. An error is what would fail every trial alike, such as a bad key or a broken check.
    async fn grade(
        &self,
        task: &Task,
        outcome: &Outcome,
        sandbox: &Sandbox,
    ) -> Result<(Grade, Option<String>)> {
        let is_of_this_row = matches!(
            outcome.stop_reason,
            Some(StopReason::TooLong | StopReason::Blocked)
        );
        if let Some(error) = &outcome.error
            && error.kind != ErrorKind::Provider
            && !is_of_this_row
        {
            return Err(error.clone());
        }
        // A strategy that outgrew the model's room is graded on what it had by then.
        let was_never_answered = is_of_this_row && outcome.final_answer.is_none();
        if was_never_answered || outcome.stop_reason == Some(StopReason::Outage) {
            return Ok((Grade::ProviderFailure, None));
        }
        let mut check_output = None;
        let is_correct = match (&outcome.final_answer, &self.grader) {
            (Some(answer), Some(check)) => {
                let check = Check {
                    row: task.cells.clone(),
                    is_parallel: self.has_parallel_checks,
                    ..check.clone()
                };
                let result = check.run(&task.problem, answer, sandbox).await?;
                check_output = (!result.passed).then_some(result.output);
                result.passed
            }
            (Some(answer), None) => task
                .accepted
                .iter()
                .any(|expected| grade::is_correct(answer, expected, &task.problem)),
            (None, _) => false,
        };
        match is_correct {
            true => Ok((Grade::Correct, None)),
            false => Ok((Grade::Wrong, check_output)),
        }
    }
}

/// One strategy on one model, before it has run.
#[derive(Clone, Copy)]
struct ArmPlan<'a> {
    strategy: Algorithm,
    model: Option<&'a ModelChoice>,
}

/// Each arm is compared with `direct` on the same model.
fn compare_with_direct(arms: &mut [Arm], strategies: usize) {
    let is_direct = |arm: &Arm| arm.strategy == Algorithm::Direct.label();
    for of_model in arms.chunks_mut(strategies) {
        let (direct, others): (Vec<_>, Vec<_>) =
            of_model.iter_mut().partition(|arm| is_direct(arm));
        if let Some(direct) = direct.first() {
            for arm in others {
                (arm.difference_from_direct, arm.difference_interval) = difference(arm, direct);
            }
        }
    }
}

fn model_pairs(arms: &[Arm]) -> Vec<ModelPair> {
    let mut pairs = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        for other in arms[..index]
            .iter()
            .filter(|other| other.strategy == arm.strategy)
        {
            let (difference, difference_interval) = difference(arm, other);
            pairs.push(ModelPair {
                strategy: arm.strategy,
                model: arm.model.clone(),
                other: other.model.clone(),
                difference,
                difference_interval,
            });
        }
    }
    pairs
}

/// The mean and its interval, over the tasks that both have a score for.
fn difference(arm: &Arm, other: &Arm) -> (Option<f64>, Option<[f64; 2]>) {
    let (own, other) = (by_task(&arm.trials), by_task(&other.trials));
    let by = |(row, score): (usize, f64)| Some(score - other.get(&row)?);
    let gaps: Vec<f64> = own.into_iter().filter_map(by).collect();
    (statistics::mean(&gaps), statistics::paired(&gaps))
}

/// Each task's share of right answers, by row.
fn by_task(trials: &[Trial]) -> BTreeMap<usize, f64> {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for trial in trials {
        if trial.grade != Grade::ProviderFailure {
            let mark = f64::from(trial.grade == Grade::Correct);
            marks.entry(trial.row).or_default().push(mark);
        }
    }
    marks
        .into_iter()
        .filter_map(|(row, marks)| Some((row, statistics::mean(&marks)?)))
        .collect()
}

impl Arm {
    fn of(plan: ArmPlan<'_>, mut trials: Vec<Trial>) -> Self {
        trials.sort_by_key(|trial| (trial.row, trial.repeat));
        let count = |grade| trials.iter().filter(|trial| trial.grade == grade).count();
        let scores: Vec<f64> = by_task(&trials).into_values().collect();
        let accuracy = statistics::mean(&scores);
        let named = plan.model.map(|choice| choice.0.clone());
        let answered_by = trials
            .iter()
            .find_map(|trial| trial.outcome.model.clone())
            .or_else(|| trials.first()?.outcome.provider.clone());
        Self {
            strategy: plan.strategy.label(),
            model: named.or(answered_by).unwrap_or_default(),
            correct: count(Grade::Correct),
            wrong: count(Grade::Wrong),
            provider_failures: count(Grade::ProviderFailure),
            accuracy,
            interval: accuracy.map(|share| statistics::wilson(share, scores.len())),
            difference_from_direct: None,
            difference_interval: None,
            usage: trials
                .iter()
                .map(|trial| trial.usage)
                .fold(Usage::default(), Usage::plus),
            elapsed_ms: trials.iter().map(|trial| trial.outcome.elapsed_ms).sum(),
            trials,
        }
    }
}
