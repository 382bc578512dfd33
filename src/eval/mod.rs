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
        self.arms
            .iter()
            .flat_map(|arm| &arm.trials)
            .find_map(|trial| {
                let output = text::one_line(trial.check_output.as_ref()?, 300);
                Some(format!(
                    "the check has passed no answer. On row {}: {output}",
                    trial.row
                ))
            })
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
            graded_as: Some(if self.grader.is_some() {
                Form::Exact
            } else {
                Form::Short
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
        let mut models: Vec<_> = self.models.iter().map(Some).collect();
        if models.is_empty() {
            models.push(None);
        }
        let mut arms = Vec::new();
        for model in models {
            arms.extend(self.strategies.iter().map(|strategy| ArmPlan {
                strategy: *strategy,
                model,
            }));
        }
        arms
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
        let rounds = (0..self.repeat)
            .flat_map(|repeat| (0..self.tasks.len()).map(move |task| (repeat, task)));
        let places =
            rounds.flat_map(|(repeat, task)| (0..plans.len()).map(move |arm| (repeat, task, arm)));
        if self.is_afresh {
            for (repeat, index, arm) in places.clone() {
                let task = &self.tasks[index];
                engine
                    .forget_trial(
                        self.job(providers, plans[arm], task),
                        &self.terms(task, repeat),
                    )
                    .await?;
            }
        }
        let work = places.map(async |(repeat, index, arm)| {
            let task = &self.tasks[index];
            let terms = self.terms(task, repeat);
            let ran = engine
                .trial(self.job(providers, plans[arm], task), &terms, watch.clone())
                .await?;
            Ok::<_, crate::Error>((
                arm,
                self.graded(task, repeat, ran.outcome).await?,
                ran.was_stored,
            ))
        });
        let mut results = stream::iter(work).buffer_unordered(self.jobs);
        let mut trials: Vec<Vec<Trial>> = plans.iter().map(|_| Vec::new()).collect();
        let mut reused = 0;
        while let Some((arm, trial, was_stored)) = results.next().await.transpose()? {
            on_trial(trial.grade);
            trials[arm].push(trial);
            reused += usize::from(was_stored);
        }
        let arms = summarise(&plans, trials);
        Ok(Evaluation {
            tasks: self.tasks.len(),
            repeat: self.repeat,
            reused,
            model_pairs: model_pairs(&arms),
            arms,
        })
    }

    async fn graded(&self, task: &Task, repeat: usize, outcome: Outcome) -> Result<Trial> {
        let (grade, check_output) = self
            .grade(task, &outcome)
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
    async fn grade(&self, task: &Task, outcome: &Outcome) -> Result<(Grade, Option<String>)> {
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
                let result = check.run(&task.problem, answer).await?;
                check_output = (!result.passed).then_some(result.output);
                result.passed
            }
            (Some(answer), None) => task
                .accepted
                .iter()
                .any(|expected| grade::is_correct(answer, expected, &task.problem)),
            (None, _) => false,
        };
        let grade = if is_correct {
            Grade::Correct
        } else {
            Grade::Wrong
        };
        Ok((grade, check_output))
    }
}

/// One strategy on one model, before it has run.
#[derive(Clone, Copy, PartialEq)]
struct ArmPlan<'a> {
    strategy: Algorithm,
    model: Option<&'a ModelChoice>,
}

/// Each arm is compared with `direct` on the same model.
fn summarise(plans: &[ArmPlan<'_>], trials: Vec<Vec<Trial>>) -> Vec<Arm> {
    let scores: Vec<_> = trials.iter().map(|trials| by_task(trials)).collect();
    let mut arms = Vec::new();
    for (index, trials) in trials.into_iter().enumerate() {
        let baseline = ArmPlan {
            strategy: Algorithm::Direct,
            ..plans[index]
        };
        let direct = plans
            .iter()
            .position(|plan| *plan == baseline)
            .filter(|direct| *direct != index);
        arms.push(Arm::of(
            plans[index],
            trials,
            &scores[index],
            direct.map(|direct| &scores[direct]),
        ));
    }
    arms
}

fn model_pairs(arms: &[Arm]) -> Vec<ModelPair> {
    let mut pairs = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        for other in arms[..index]
            .iter()
            .filter(|other| other.strategy == arm.strategy)
        {
            let differences = differences(&by_task(&arm.trials), &by_task(&other.trials));
            pairs.push(ModelPair {
                strategy: arm.strategy,
                model: arm.model.clone(),
                other: other.model.clone(),
                difference: statistics::mean(&differences),
                difference_interval: statistics::paired(&differences),
            });
        }
    }
    pairs
}

/// For each task that both have a score for.
fn differences(own: &BTreeMap<usize, f64>, other: &BTreeMap<usize, f64>) -> Vec<f64> {
    own.iter()
        .filter_map(|(row, score)| Some(score - other.get(row)?))
        .collect()
}

/// Each task's share of right answers, by row.
fn by_task(trials: &[Trial]) -> BTreeMap<usize, f64> {
    let mut marks = BTreeMap::<_, Vec<_>>::new();
    for trial in trials
        .iter()
        .filter(|trial| trial.grade != Grade::ProviderFailure)
    {
        marks
            .entry(trial.row)
            .or_default()
            .push(f64::from(trial.grade == Grade::Correct));
    }
    marks
        .into_iter()
        .filter_map(|(row, marks)| Some((row, statistics::mean(&marks)?)))
        .collect()
}

impl Arm {
    fn of(
        plan: ArmPlan<'_>,
        mut trials: Vec<Trial>,
        own: &BTreeMap<usize, f64>,
        direct: Option<&BTreeMap<usize, f64>>,
    ) -> Self {
        trials.sort_by_key(|trial| (trial.row, trial.repeat));
        let count = |grade| trials.iter().filter(|trial| trial.grade == grade).count();
        let accuracy = statistics::mean(&own.values().copied().collect::<Vec<_>>());
        let differences = direct
            .map(|direct| differences(own, direct))
            .unwrap_or_default();
        let answered_by = trials
            .iter()
            .find_map(|trial| trial.outcome.model.clone())
            .or_else(|| trials.first()?.outcome.provider.clone());
        Self {
            strategy: plan.strategy.label(),
            model: plan
                .model
                .map(|choice| choice.0.clone())
                .or(answered_by)
                .unwrap_or_default(),
            correct: count(Grade::Correct),
            wrong: count(Grade::Wrong),
            provider_failures: count(Grade::ProviderFailure),
            accuracy,
            interval: accuracy.map(|share| statistics::wilson(share, own.len())),
            difference_from_direct: statistics::mean(&differences),
            difference_interval: statistics::paired(&differences),
            usage: trials
                .iter()
                .map(|trial| trial.usage)
                .fold(Usage::default(), Usage::plus),
            elapsed_ms: trials.iter().map(|trial| trial.outcome.elapsed_ms).sum(),
            trials,
        }
    }
}
