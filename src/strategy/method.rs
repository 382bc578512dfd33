//! How a run is to reason, and what follows every strategy: a last look at its answer, and the gate.

use serde::{Deserialize, Serialize};

use super::verdict::Gate;
use super::{Algorithm, Report, Standing, Strategies, escalation, split};
use crate::diff::ChangeSet;
use crate::model::ModelChoice;
use crate::run::{Halt, Run};
use crate::stored::is_default;
use crate::task::improve::Goal;
use crate::task::patching::TreePlan;
use crate::task::procedure::Procedure;
use crate::task::review::ReviewPlan;

/// It is frozen when the run starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Method {
    pub(crate) algorithm: Algorithm,
    #[serde(rename = "params")]
    pub(crate) strategies: Strategies,
    pub(crate) procedure: Option<Procedure>,
    pub(crate) gate: Option<Gate>,
    /// Who takes over, in turn, while the run would end unsettled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) escalate: Vec<ModelChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tree: Option<TreePlan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Goal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) review: Option<ReviewPlan>,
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

impl Method {
    pub(crate) async fn reason(&self, run: &Run) -> Report {
        let context = &run.brief().context;
        let judged = context.iter().filter(|_| self.gate.is_some());
        let diffs = ChangeSet::among(judged.map(|source| source.text.as_str()));
        if self.splits && self.review.is_none() && run.brief().context_bytes() > 0 {
            return split::reason(self, run, &diffs).await;
        }
        self.reason_in_one(run, &diffs).await
    }

    /// With the context as it is. A gate holds its findings to `diffs`.
    pub(crate) async fn reason_in_one(&self, run: &Run, diffs: &ChangeSet) -> Report {
        let mut report = self.examined(self.algorithm, run).await;
        if !self.escalate.is_empty() {
            report = escalation::escalate(self, run, report).await;
        }
        // A review has come to its verdict by itself.
        if let (Some(gate), Some(best), Ok(_), None) =
            (&self.gate, &report.best, &report.ending, &report.judgement)
        {
            let escalation = report.escalation.clone().unwrap_or_default();
            match gate
                .judge(&escalation.judge_in(run), best, diffs, &|key| {
                    escalation.gave_answer(key)
                })
                .await
            {
                Ok(judgement) => report.judgement = Some(judgement),
                Err(halt) => report.ending = Err(halt),
            }
        }
        report
    }

    pub(crate) async fn examined(&self, algorithm: Algorithm, run: &Run) -> Report {
        let mut report = self.run_strategy(algorithm, run).await;
        examine_best(run, &mut report).await;
        report
    }

    /// The speed of the reply to the question of this name, if it was slow and the plan is for `auto` to size.
    pub(crate) fn slow_speed(&self, run: &Run, name: &str) -> Option<u32> {
        let is_sized_by_auto = self.algorithm == Algorithm::Auto && !run.is_handed_over();
        run.slow_speed(name).filter(|_| is_sized_by_auto)
    }

    /// The models that its questions may ask for by name.
    pub(crate) fn models(&self) -> Vec<ModelChoice> {
        [self.strategies.models(), self.escalate.clone()].concat()
    }

    pub(crate) fn reads_in_parts(&self) -> bool {
        self.splits || self.review.is_some()
    }

    /// Not for a review with no line to read, nor for a worker's run that no model can take over.
    pub(crate) fn needs_model(&self) -> bool {
        match &self.review {
            Some(plan) => plan.change.to_review().next().is_some(),
            None => !self.has_worker() || self.splits || !self.escalate.is_empty(),
        }
    }

    pub(crate) fn has_step_checks(&self) -> bool {
        self.procedure
            .as_ref()
            .is_some_and(|procedure| procedure.plan.has_checks())
    }

    pub(crate) fn has_worker(&self) -> bool {
        self.tree.as_ref().is_some_and(|plan| plan.has_worker)
    }

    pub(crate) fn uses_memory(&self) -> bool {
        self.algorithm
            .with_delegates()
            .any(|algorithm| algorithm.descriptor().uses_memory)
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
    if !can_examine || best.is_partial || best.evaluation.passed.is_some() {
        return;
    }
    let examined = run.examine("best", &best.text).await;
    if let Ok(evaluation) = &examined {
        best.evaluation = evaluation.clone().scored(best.evaluation.score);
    }
    if let Ok(standing) = report.ending {
        report.ending = examined.map(|evaluation| match evaluation.passed {
            Some(true) => Standing::Verified,
            Some(false) => Standing::Unsettled,
            None => standing,
        });
    }
}
