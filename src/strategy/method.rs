//! How a run is to reason, and what follows every strategy: a last look at its answer, and the gate.

use serde::{Deserialize, Serialize};

use super::improve::Goal;
use super::patching::TreePlan;
use super::verdict::Gate;
use super::{Algorithm, Procedure, Report, Standing, Strategies, escalation};
use crate::model::ModelChoice;
use crate::run::{Halt, Run};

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
}

impl Method {
    pub(crate) async fn reason(&self, run: &Run) -> Report {
        let mut report = self.examined(self.algorithm, run).await;
        if !self.escalate.is_empty() {
            report = escalation::escalate(self, run, report).await;
        }
        if let (Some(gate), Some(best), Ok(_)) = (&self.gate, &report.best, &report.ending) {
            let escalation = report.escalation.clone().unwrap_or_default();
            match gate
                .judge(&escalation.judge_in(run), best, &|key| {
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

    pub(super) async fn examined(&self, algorithm: Algorithm, run: &Run) -> Report {
        let mut report = self.run_strategy(algorithm, run).await;
        examine_best(run, &mut report).await;
        report
    }

    /// The models that its questions may ask for by name.
    pub(crate) fn models(&self) -> Vec<ModelChoice> {
        [self.strategies.models(), self.escalate.clone()].concat()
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
