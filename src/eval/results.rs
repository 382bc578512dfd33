//! What each arm has come to, and how it compares with the others.

use std::collections::BTreeMap;

use serde::Serialize;

use super::grade::Mark;
use super::tasks::Task;
use super::{ArmPlan, Grade, statistics};
use crate::engine::Outcome;
use crate::run::Usage;
use crate::store::Status;
use crate::task::Algorithm;
use crate::text;

#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    pub(crate) row: usize,
    pub(crate) repeat: usize,
    pub(crate) problem: String,
    pub(crate) expected: Option<String>,
    pub(crate) answer: Option<String>,
    #[serde(flatten)]
    pub(crate) mark: Mark,
    status: Status,
    usage: Usage,
    #[serde(skip)]
    pub(crate) outcome: Outcome,
}

impl Trial {
    pub(super) fn of(task: &Task, repeat: usize, outcome: Outcome, mark: Mark) -> Self {
        Self {
            mark,
            row: task.row,
            repeat: repeat + 1,
            problem: task.problem.clone(),
            expected: task.accepted.first().cloned(),
            answer: outcome.final_answer.clone(),
            status: outcome.status,
            usage: outcome.usage,
            outcome,
        }
    }
}

/// One strategy on one model, with one template.
#[derive(Debug, Serialize)]
pub(crate) struct Arm {
    pub(crate) strategy: &'static str,
    pub(crate) model: String,
    /// Its number, from 1, where several are compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) template: Option<usize>,
    pub(crate) correct: usize,
    pub(crate) wrong: usize,
    pub(crate) unsure: usize,
    pub(crate) provider_failures: usize,
    /// Over the trials that are correct or wrong.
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
    pub(crate) model_pairs: Vec<Pair>,
    /// Empty unless there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) templates: Vec<String>,
    /// Every two of them, on each strategy and model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) template_pairs: Vec<Pair>,
    /// It is no part of any arm's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) judge_usage: Option<Usage>,
}

/// How much more often an arm is right than one with another model or template, on the tasks for which both have a grade.
#[derive(Debug, Serialize)]
pub(crate) struct Pair {
    pub(crate) strategy: &'static str,
    pub(crate) model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) template: Option<usize>,
    /// The other model, or the other template's number.
    pub(crate) other: String,
    pub(crate) difference: Option<f64>,
    pub(crate) difference_interval: Option<[f64; 2]>,
}

impl Evaluation {
    /// The arms of one model and template follow each other.
    pub(super) fn of(mut arms: Vec<Arm>, design: &super::Design, reused: usize) -> Self {
        compare_with_direct(&mut arms, design.strategies.len());
        let trials = arms.iter().flat_map(|arm| &arm.trials);
        let judged = trials.filter(|trial| trial.mark.judge_said.is_some());
        Self {
            tasks: design.task_count(),
            repeat: design.repeat,
            reused,
            model_pairs: pairs(&arms, |arm, other| {
                (arm.template == other.template).then(|| other.model.clone())
            }),
            template_pairs: pairs(&arms, |arm, other| {
                let number = other
                    .template
                    .filter(|_| arm.model == other.model && arm.template != other.template);
                number.map(|number| number.to_string())
            }),
            templates: design.templates.clone(),
            judge_usage: judged
                .map(|trial| trial.mark.judge_usage)
                .reduce(Usage::plus),
            arms,
        }
    }

    /// A check that passes nothing may itself be at fault.
    pub(crate) fn doubt_of_check(&self) -> Option<String> {
        if self.arms.iter().any(|arm| arm.correct > 0) {
            return None;
        }
        let mut trials = self.arms.iter().flat_map(|arm| &arm.trials);
        trials.find_map(|Trial { row, mark, .. }| {
            let output = text::one_line(mark.check_output.as_ref()?, 300);
            Some(format!(
                "the check has passed no answer. On row {row}: {output}"
            ))
        })
    }
}

/// Each arm is compared with `direct` on the same model and template.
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

/// `name_of_other` is None for two arms that are not to be compared.
fn pairs(arms: &[Arm], name_of_other: impl Fn(&Arm, &Arm) -> Option<String>) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        for other in arms[..index]
            .iter()
            .filter(|other| other.strategy == arm.strategy)
        {
            let (difference, difference_interval) = difference(arm, other);
            pairs.extend(name_of_other(arm, other).map(|other| Pair {
                strategy: arm.strategy,
                model: arm.model.clone(),
                template: arm.template,
                other,
                difference,
                difference_interval,
            }));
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
        if trial.mark.grade.is_known() {
            let mark = f64::from(trial.mark.grade == Grade::Correct);
            marks.entry(trial.row).or_default().push(mark);
        }
    }
    marks
        .into_iter()
        .filter_map(|(row, marks)| Some((row, statistics::mean(&marks)?)))
        .collect()
}

impl Arm {
    pub(super) fn of(plan: ArmPlan<'_>, mut trials: Vec<Trial>) -> Self {
        trials.sort_by_key(|trial| (trial.row, trial.repeat));
        let count = |grade| {
            trials
                .iter()
                .filter(|trial| trial.mark.grade == grade)
                .count()
        };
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
            template: plan.template.map(|index| index + 1),
            unsure: count(Grade::Unsure),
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
