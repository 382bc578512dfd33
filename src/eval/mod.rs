//! Compares strategies and models on the user's own tasks.

pub(crate) mod export;
mod grade;
mod judge;
mod results;
mod statistics;
pub(crate) mod tasks;

use futures_util::{StreamExt, stream};
use itertools::iproduct;

pub(crate) use self::grade::{Grade, Grading};
pub(crate) use self::results::{Arm, Evaluation, Pair, Trial};
use self::tasks::Task;
use crate::Result;
use crate::engine::{Engine, Job, Terms, Watch};
use crate::model::ModelChoice;
use crate::model::providers::Providers;
use crate::strategy::Values;
use crate::task::Algorithm;

pub(crate) struct Design {
    /// The same rows, as each template puts them.
    pub(crate) tasks: Vec<Vec<Task>>,
    /// Empty unless several are compared.
    pub(crate) templates: Vec<String>,
    pub(crate) strategies: Vec<Algorithm>,
    /// Each is `MODEL`, `PROVIDER` or `PROVIDER:MODEL`. With none, the usual model is used.
    pub(crate) models: Vec<ModelChoice>,
    /// For every run. A parameter goes only to the strategies that have it.
    pub(crate) arguments: Values,
    pub(crate) grading: Grading,
    pub(crate) repeat: usize,
    pub(crate) jobs: usize,
    /// Stored results are forgotten first.
    pub(crate) is_afresh: bool,
    pub(crate) has_parallel_checks: bool,
}

impl Design {
    pub(crate) fn trials(&self) -> usize {
        self.task_count() * self.repeat * self.arms().len()
    }

    fn task_count(&self) -> usize {
        self.tasks.first().map_or(0, Vec::len)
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
        if let Some(choice) = plan.model {
            name_model(&mut arguments, choice, providers);
        }
        Job {
            arguments,
            graded_as: Some(self.grading.form()),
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
        let only = self.templates.is_empty().then_some(None);
        let templates = (0..self.templates.len()).map(Some).chain(only);
        iproduct!(models, templates, self.strategies.iter().copied())
            .map(|(model, template, strategy)| ArmPlan {
                strategy,
                model,
                template,
            })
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
        let places = iproduct!(0..self.repeat, 0..self.task_count(), 0..plans.len()).map(
            |(repeat, row, arm)| {
                (
                    repeat,
                    &self.tasks[plans[arm].template.unwrap_or_default()][row],
                    arm,
                )
            },
        );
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
            let mark = self.grading.mark(task, &ran.outcome, engine, watch).await;
            let mark = mark.map_err(|error| error.at(format!("row {}", task.row)))?;
            let trial = Trial::of(task, repeat, ran.outcome, mark);
            Ok((arm, trial, ran.was_stored))
        });
        let mut results = stream::iter(work).buffer_unordered(self.jobs);
        let mut trials: Vec<Vec<Trial>> = plans.iter().map(|_| Vec::new()).collect();
        let mut reused = 0;
        while let Some((arm, trial, was_stored)) = results.next().await.transpose()? {
            on_trial(trial.mark.grade);
            trials[arm].push(trial);
            reused += usize::from(was_stored);
        }
        let arms = plans
            .iter()
            .zip(trials)
            .map(|(plan, trials)| Arm::of(*plan, trials));
        Ok(Evaluation::of(arms.collect(), self, reused))
    }
}

/// An arm, before it has run.
#[derive(Clone, Copy)]
struct ArmPlan<'a> {
    strategy: Algorithm,
    model: Option<&'a ModelChoice>,
    /// Its index, where there are several.
    template: Option<usize>,
}

fn name_model(arguments: &mut Values, choice: &ModelChoice, providers: &Providers) {
    let (provider, model) = providers.split(choice);
    if let Some(provider) = provider {
        arguments.insert("provider".into(), provider.as_str().into());
    }
    arguments.insert("model".into(), model.into());
}
