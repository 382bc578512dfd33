//! Compares strategies and models on the user's own tasks.

pub(crate) mod export;
mod grade;
mod statistics;
pub(crate) mod tasks;

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};
use serde::Serialize;

use self::tasks::Task;
use crate::Result;
use crate::engine::{Engine, Job, Outcome, Status, Watch};

use crate::run::{Check, Usage};
use crate::store::Store;
use crate::strategy::{Algorithm, Values};

pub(crate) struct Design {
    pub(crate) tasks: Vec<Task>,
    pub(crate) strategies: Vec<Algorithm>,
    /// Each is `MODEL`, `PROVIDER` or `PROVIDER:MODEL`. With none, the usual model is used.
    pub(crate) models: Vec<String>,
    /// For every run. A parameter goes only to the strategies that have it.
    pub(crate) arguments: Values,
    pub(crate) grader: Option<Check>,
    pub(crate) repeat: usize,
    pub(crate) jobs: usize,
    pub(crate) afresh: bool,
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
}

impl Design {
    pub(crate) fn trials(&self) -> usize {
        self.tasks.len() * self.repeat * self.strategies.len() * self.models.len().max(1)
    }

    fn job(
        &self,
        engine: &Engine,
        strategy: Algorithm,
        model: Option<&String>,
        task: &Task,
    ) -> Job {
        let is_for = |algorithm: Algorithm, name: &str| {
            algorithm
                .with_delegates()
                .into_iter()
                .flat_map(Algorithm::params)
                .any(|param| param.name == name)
        };
        let mut arguments = self.arguments.clone();
        arguments.retain(|name, _| {
            is_for(strategy, name) || !self.strategies.iter().any(|other| is_for(*other, name))
        });
        // `auto` would otherwise have tools that the others lack.
        arguments.entry("enable_tools").or_insert(false.into());
        if let Some(choice) = model.cloned().map(crate::model::ModelChoice) {
            let (provider, model) = engine.providers().split(&choice);
            arguments
                .extend(provider.map(|provider| ("provider".into(), provider.as_str().into())));
            arguments.insert("model".into(), model.into());
        }
        Job {
            arguments,
            ..Job::new(strategy, &task.problem)
        }
    }

    /// None when the evaluation was interrupted. `on_trial` is told of each trial as it ends.
    pub(crate) async fn run(
        &self,
        engine: &Engine,
        watch: &Watch,
        on_trial: &dyn Fn(Grade),
    ) -> Result<Option<Evaluation>> {
        let engine = &engine.with_store(Store::open(&engine.config.places.evaluations())?);
        let models: Vec<_> = if self.models.is_empty() {
            vec![None]
        } else {
            self.models.iter().map(Some).collect()
        };
        let arms: Vec<_> = models
            .iter()
            .flat_map(|model| {
                self.strategies
                    .iter()
                    .map(move |strategy| (*strategy, *model))
            })
            .collect();
        let places = (0..self.repeat)
            .flat_map(|repeat| (0..self.tasks.len()).map(move |task| (repeat, task)));
        let work = places
            .flat_map(|place| (0..arms.len()).map(move |arm| (arm, place)))
            .map(async |(arm, (repeat, index))| {
                let (task, (strategy, model)) = (&self.tasks[index], arms[arm]);
                let nonce = (repeat as u64) << 32 | index as u64;
                let (outcome, was_stored) = engine
                    .trial(
                        self.job(engine, strategy, model, task),
                        nonce,
                        self.afresh,
                        watch.clone(),
                    )
                    .await?;
                Ok::<_, crate::Error>((arm, self.graded(task, repeat, outcome).await?, was_stored))
            });
        let mut results = std::pin::pin!(
            stream::iter(work)
                .buffer_unordered(self.jobs)
                .take_until(watch.cancel.cancelled())
        );
        let (mut trials, mut reused): (Vec<Vec<Trial>>, _) =
            (arms.iter().map(|_| Vec::new()).collect(), 0);
        while let Some((arm, trial, was_stored)) = results.next().await.transpose()? {
            on_trial(trial.grade);
            trials[arm].push(trial);
            reused += usize::from(was_stored);
        }
        if watch.cancel.is_cancelled() {
            return Ok(None);
        }
        let scores: Vec<_> = trials.iter().map(|trials| by_task(trials)).collect();
        let summaries =
            trials
                .into_iter()
                .zip(&arms)
                .zip(&scores)
                .map(|((trials, (strategy, model)), own)| {
                    let direct = arms
                        .iter()
                        .position(|arm| *arm == (Algorithm::Direct, *model))
                        .filter(|_| *strategy != Algorithm::Direct);
                    Arm::of(
                        *strategy,
                        *model,
                        trials,
                        own,
                        direct.map(|direct| &scores[direct]),
                    )
                });
        Ok(Some(Evaluation {
            tasks: self.tasks.len(),
            repeat: self.repeat,
            reused,
            arms: summaries.collect(),
        }))
    }

    async fn graded(&self, task: &Task, repeat: usize, outcome: Outcome) -> Result<Trial> {
        // A bad key or a broken check would fail every trial alike.
        if let Some(error) = outcome
            .error
            .clone()
            .filter(|error| error.kind != crate::ErrorKind::Provider)
        {
            return Err(crate::Error {
                message: format!("row {}: {error}", task.row),
                ..error
            });
        }
        let is_correct = match (
            outcome.final_answer.as_ref().filter(|_| !outcome.is_outage),
            &self.grader,
            &task.expected,
        ) {
            (Some(answer), Some(check), _) => {
                check
                    .run(&task.problem, crate::text::unfenced(answer))
                    .await?
                    .0
            }
            (Some(answer), None, Some(expected)) => grade::is_correct(answer, expected),
            _ => false,
        };
        let grade = if outcome.is_outage {
            Grade::ProviderFailure
        } else if is_correct {
            Grade::Correct
        } else {
            Grade::Wrong
        };
        let (
            Task {
                row,
                problem,
                expected,
            },
            answer,
        ) = (task.clone(), outcome.final_answer.clone());
        Ok(Trial {
            row,
            repeat: repeat + 1,
            problem,
            expected,
            answer,
            grade,
            status: outcome.status,
            usage: outcome.usage,
            outcome,
        })
    }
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
        strategy: Algorithm,
        model: Option<&String>,
        mut trials: Vec<Trial>,
        own: &BTreeMap<usize, f64>,
        direct: Option<&BTreeMap<usize, f64>>,
    ) -> Self {
        trials.sort_by_key(|trial| (trial.row, trial.repeat));
        let count = |grade| trials.iter().filter(|trial| trial.grade == grade).count();
        let accuracy = statistics::mean(&own.values().copied().collect::<Vec<_>>());
        let differences: Vec<_> = own
            .iter()
            .filter_map(|(row, score)| Some(score - direct?.get(row)?))
            .collect();
        let answered_by = trials
            .iter()
            .find_map(|trial| trial.outcome.model.clone())
            .or_else(|| trials.first()?.outcome.provider.clone());
        Self {
            strategy: strategy.command(),
            model: model.cloned().or(answered_by).unwrap_or_default(),
            correct: count(Grade::Correct),
            wrong: count(Grade::Wrong),
            provider_failures: count(Grade::ProviderFailure),
            accuracy,
            interval: accuracy.map(|share| statistics::wilson(share, own.len())),
            difference_from_direct: statistics::mean(&differences),
            difference_interval: (!differences.is_empty())
                .then(|| statistics::paired(&differences)),
            usage: trials
                .iter()
                .map(|trial| trial.usage)
                .fold(Usage::default(), Usage::plus),
            elapsed_ms: trials.iter().map(|trial| trial.outcome.elapsed_ms).sum(),
            trials,
        }
    }
}
