//! Grading: the answer that a strategy gave, against what the task expects, a check or a rubric.

use std::collections::HashSet;

use serde::Serialize;

use super::judge;
use super::tasks::Task;
use crate::answer::{Form, Likeness};
use crate::engine::{Engine, Outcome, StopReason, Watch};
use crate::model::ModelChoice;
use crate::run::{Check, Usage};
use crate::strategy::Values;
use crate::{ErrorKind, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grade {
    Correct,
    #[default]
    Wrong,
    /// It cannot be told whether it is what was expected.
    Unsure,
    /// The provider failed, which says nothing about the strategy.
    ProviderFailure,
}

#[derive(Default)]
pub(crate) struct Grading {
    pub(crate) check: Option<Check>,
    /// Who is asked where rtk cannot tell.
    pub(crate) judge: Option<ModelChoice>,
    /// What a judge holds every answer to.
    pub(crate) rubric: Option<String>,
    /// The arguments of the judge's runs, but for its model.
    pub(crate) arguments: Values,
    /// Where stored results do not count: the answers whose stored grade has been forgotten.
    pub(crate) forgotten: Option<tokio::sync::Mutex<HashSet<String>>>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Mark {
    pub(crate) grade: Grade,
    /// Of a check that it has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) check_output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) judge_said: Option<String>,
    #[serde(skip)]
    pub(super) judge_usage: Usage,
}

impl From<Grade> for Mark {
    fn from(grade: Grade) -> Self {
        Self {
            grade,
            ..Self::default()
        }
    }
}

impl Grade {
    /// Whether it counts in an accuracy.
    pub(super) fn is_known(self) -> bool {
        matches!(self, Self::Correct | Self::Wrong)
    }
}

impl Grading {
    /// What it needs of every arm's answer.
    pub(super) fn form(&self) -> Form {
        match (&self.check, &self.rubric) {
            (Some(_), _) => Form::Exact,
            (None, Some(_)) => Form::Whole,
            (None, None) => Form::Short,
        }
    }

    /// An error is what would fail every trial alike, such as a bad key or a broken check.
    pub(super) async fn mark(
        &self,
        task: &Task,
        outcome: &Outcome,
        engine: &Engine,
        watch: &Watch,
    ) -> Result<Mark> {
        if has_provider_failed(outcome)? {
            return Ok(Grade::ProviderFailure.into());
        }
        let Some(answer) = &outcome.final_answer else {
            return Ok(Grade::Wrong.into());
        };
        if let Some(check) = &self.check {
            let check = Check {
                row: task.cells.clone(),
                ..check.clone()
            };
            let result = check.run(&task.problem, answer, &engine.sandbox).await?;
            return Ok(match result.passed {
                true => Grade::Correct.into(),
                false => Mark {
                    check_output: Some(result.output),
                    ..Grade::Wrong.into()
                },
            });
        }
        let likeness = |expected: &String| Likeness::of(answer, expected, &task.problem);
        let nearest = task.accepted.iter().map(likeness).min();
        Ok(
            match (nearest.filter(|_| self.rubric.is_none()), &self.judge) {
                (Some(Likeness::Same), _) => Grade::Correct.into(),
                (Some(Likeness::Different), _) | (Some(Likeness::OtherWords), None) => {
                    Grade::Wrong.into()
                }
                (Some(Likeness::Unclear), None) => Grade::Unsure.into(),
                _ => judge::ask(self, task, answer, engine, watch).await?,
            },
        )
    }
}

pub(super) fn has_provider_failed(outcome: &Outcome) -> Result<bool> {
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
    Ok(was_never_answered || outcome.stop_reason == Some(StopReason::Outage))
}
