//! What a run is frozen with, and what goes around every task: reading in parts, escalation and the gate.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Algorithm, Detail, Params, Report, TaskPlan, escalation, split};
use crate::diff::ChangeSet;
use crate::model::ModelChoice;
use crate::run::{Halt, Run};
use crate::store::{Database, Status};
use crate::stored::is_default;
use crate::strategy::Method;
use crate::strategy::scoreboard::Goal;
use crate::task::verdict::Gate;

/// It goes into recordings, so it holds no path and no command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    #[serde(flatten)]
    pub(crate) task: TaskPlan,
    pub(crate) params: Params,
    pub(crate) gate: Option<Gate>,
    /// Who takes over, in turn, while the run would end unsettled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) escalate: Vec<ModelChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Goal>,
    /// Context that is too long for the model is read in parts.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) splits: bool,
    /// The model's window in tokens, where parts are made to fit it and it was known at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) window: Option<u64>,
    /// The caller answers, so questions that are put together still come one after another.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_answered_in_turn: bool,
}

/// What the engine asks of a task's own plan.
pub(crate) trait OwnPlan: Send + Sync {
    /// False if there is nothing to ask anyone.
    fn has_questions(&self) -> bool {
        true
    }

    /// A command of the user's stands in for the model.
    fn has_worker(&self) -> bool {
        false
    }

    /// It holds its answer to checks of its own, so an unsettled one has failed.
    fn has_checks(&self) -> bool {
        false
    }

    /// Where those run.
    fn check_folder(&self) -> Option<&Path> {
        None
    }

    /// It brings its own material in place of the context, and cuts that to fit the model.
    fn has_own_material(&self) -> bool {
        false
    }

    /// The session that it works on. If the latest run on that has not finished, the next takes its journal over.
    fn session(&self) -> Option<&str> {
        None
    }

    /// None unless it can be given more attempts when it is resumed.
    fn extensions_mut(&mut self) -> Option<&mut Vec<Extension>> {
        None
    }

    /// Stores whatever else follows from the run's end. The error is a warning.
    fn after_run(&self, _db: &Database, _ending: &Ending<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Takes out of it, and out of its result, what a recording must not hold.
    fn redact(&mut self, _detail: &mut Detail) {}
}

impl OwnPlan for () {}

/// More attempts, granted when the run was resumed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extension {
    pub(crate) attempts: usize,
    /// The number of the last attempt that it had made. None if it had come to its own end.
    pub(crate) broken_off_after: Option<usize>,
    /// They are for the model that was last at work, if the run had been handed over.
    pub(crate) successor: Option<ModelChoice>,
}

pub(crate) struct Ending<'a> {
    pub(crate) status: Status,
    pub(crate) exit_code: u8,
    pub(crate) answer: Option<&'a str>,
    pub(crate) detail: &'a Detail,
}

impl Plan {
    pub(crate) fn algorithm(&self) -> Algorithm {
        self.task.algorithm()
    }

    pub(crate) async fn run(&self, run: &Run) -> Report {
        let context = &run.brief().context;
        let judged = context.iter().filter(|_| self.gate.is_some());
        let diffs = ChangeSet::among(judged.map(|source| source.text.as_str()));
        if self.splits && !self.task.own().has_own_material() && run.brief().context_bytes() > 0 {
            return split::run(self, run, &diffs).await;
        }
        self.run_in_one(run, &diffs).await
    }

    /// With the context as it is. A gate holds its findings to `diffs`.
    pub(super) async fn run_in_one(&self, run: &Run, diffs: &ChangeSet) -> Report {
        let mut report = self.examined(run).await;
        if !self.escalate.is_empty() {
            report = escalation::escalate(self, run, report).await;
        }
        // A task may have come to its verdict by itself.
        if let (Some(gate), Some(best), Ok(_), None) =
            (&self.gate, &report.best, &report.ending, &report.judgement)
        {
            let escalation = report.escalation.clone().unwrap_or_default();
            let judge = escalation.judge_in(run);
            let gave_answer = |key: &str| escalation.gave_answer(key);
            match gate.judge(&judge, best, diffs, &gave_answer).await {
                Ok(judgement) => report.judgement = Some(judgement),
                Err(halt) => report.ending = Err(halt),
            }
        }
        report
    }

    pub(super) async fn examined(&self, run: &Run) -> Report {
        let mut report = self.task.run(self, run).await;
        examine_best(run, &mut report).await;
        report
    }

    pub(super) fn method(&self) -> Method {
        Method {
            goal: self.goal,
            escalates: !self.escalate.is_empty(),
            is_answered_in_turn: self.is_answered_in_turn,
        }
    }

    /// The models that its questions may ask for by name.
    pub(crate) fn models(&self) -> Vec<ModelChoice> {
        [self.params.models(), self.escalate.clone()].concat()
    }

    pub(crate) fn reads_in_parts(&self) -> bool {
        self.splits || self.task.own().has_own_material()
    }

    /// A worker's run needs none, unless a model is to read its context or may take over.
    pub(crate) fn needs_model(&self) -> bool {
        let own = self.task.own();
        own.has_questions() && (!own.has_worker() || self.splits || !self.escalate.is_empty())
    }

    /// What the user has given otherwise than for `recorded`.
    pub(crate) fn changed_input(&self, recorded: &Self) -> Option<String> {
        for algorithm in self.algorithm().with_delegates() {
            let before = recorded.params.values(algorithm);
            let now = self.params.values(algorithm);
            let mut names = algorithm.params().iter().map(|param| param.name);
            if let Some(name) =
                names.find(|name| now.get(*name) != before.get(*name) && !before.is_empty())
            {
                return Some(format!("`{name}`"));
            }
        }
        let what = match self {
            _ if self.escalate != recorded.escalate => "the list to escalate to",
            _ if self.gate != recorded.gate => "the gate",
            _ if self.goal != recorded.goal => "the goal",
            _ if self.splits != recorded.splits => "`split`",
            _ => recorded.task.changed_input(&self.task)?,
        };
        Some(what.into())
    }

    pub(crate) fn uses_memory(&self) -> bool {
        self.algorithm().uses_memory()
    }
}

/// A strategy that ends early may be left with an answer that it never put forward. The check costs no call, so it sees
/// that one too, whenever it still can be run.
async fn examine_best(run: &Run, report: &mut Report) {
    let Some(best) = &mut report.best else { return };
    let can_examine = matches!(
        report.ending,
        Ok(_) | Err(Halt::NoRoom(_) | Halt::Provider(_))
    );
    if !can_examine || run.has_workspace() || best.is_partial || best.evaluation.passed.is_some() {
        return;
    }
    let examined = run.examine("best", &best.text).await;
    if let Ok(evaluation) = &examined {
        best.evaluation = evaluation.clone().scored(best.evaluation.score);
    }
    if let Ok(status) = report.ending {
        report.ending = examined.map(|evaluation| match evaluation.passed {
            Some(true) => Status::Verified,
            Some(false) => Status::Unsettled,
            None => status,
        });
    }
}
