//! Hands a run that would end unsettled to the next model, under the same journal and budget.

use serde::{Deserialize, Serialize};

use super::{Detail, Plan, Report};
use crate::model::ModelChoice;
use crate::run::{Candidate, Event, EventKind, Particulars, Run};
use crate::store::Status;
use crate::strategy::{SHOWN_ANSWER_CHARS, failure_note};
use crate::text;

const SCOPE: &str = "escalation";
const SHOWN_VOTES: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Escalation {
    /// The models that took over, in turn.
    pub(crate) asked: Vec<ModelChoice>,
    /// How many had taken over when the answer was given.
    answered_after: usize,
}

impl Escalation {
    /// The run as it is for a gate, which asks the model that gave the answer.
    pub(super) fn judge_in(&self, run: &Run) -> Run {
        match self.asked[..self.answered_after].last() {
            Some(model) => run.handed_to("", model, ""),
            None => run.within(""),
        }
    }

    /// Whether the journal's `key` belongs to the stretch of work that gave the answer.
    pub(crate) fn gave_answer(&self, key: &str) -> bool {
        match self.answered_after {
            0 => !key.starts_with(SCOPE),
            number => key.starts_with(&format!("{SCOPE}/{number}/")),
        }
    }
}

/// `report` is that of the run's own model. The result fields are those of the model whose answer is given.
pub(super) async fn escalate(plan: &Plan, run: &Run, mut report: Report) -> Report {
    let mut escalation = Escalation::default();
    let mut handover = String::new();
    let mut last_account = account_of(&report);
    for (model, number) in plan.escalate.iter().zip(1..) {
        if !matches!(report.ending, Ok(Status::Unsettled)) {
            break;
        }
        handover += &last_account;

        let scope = run.handed_to(&format!("{SCOPE}/{number}"), model, &handover);
        let notice = format!("still unsettled, so {} takes over", model.0);
        scope.report(
            "",
            Event::of_node(EventKind::Progress, "escalate", &notice).with(Particulars::Handover),
        );
        escalation.asked.push(model.clone());

        let next = plan.examined(&scope).await;
        last_account = account_of(&next);
        if takes_the_lead(next.best.as_ref(), report.best.as_ref()) {
            escalation.answered_after = number;
            report = next;
        } else {
            report.ending = next.ending.map(|_| Status::Unsettled);
        }
    }
    Report {
        escalation: Some(escalation),
        ..report
    }
}

/// Scores from different models say nothing about each other, so on equal evidence the stronger model wins.
fn takes_the_lead(next: Option<&Candidate>, earlier: Option<&Candidate>) -> bool {
    next.is_some() && next.map(Candidate::evidence) >= earlier.map(Candidate::evidence)
}

/// Why a model's work settled nothing, for the next model.
fn account_of(report: &Report) -> String {
    let Some(best) = report
        .best
        .as_ref()
        .filter(|best| !best.is_partial && !best.text.is_empty())
    else {
        return String::new();
    };
    if let Some(feedback) = best.evaluation.failure() {
        return format!(
            "Another model has tried. {}",
            failure_note(&best.text, feedback)
        );
    }
    let shown = |answer: &str| text::clip_middle(answer, SHOWN_ANSWER_CHARS).into_owned();
    if let Detail::Vote(ballot) = &report.detail {
        let answers: Vec<String> = ballot.answers().take(SHOWN_VOTES).map(shown).collect();
        return format!(
            "Other models have not agreed, and may all be wrong. They gave: {}\n",
            answers.join(" | ")
        );
    }
    let criticism = match best.evaluation.feedback.as_str() {
        "" => String::new(),
        said => format!("Its judge said: {said}\n"),
    };
    format!(
        "Another model has tried, and could not settle on this answer:\n{}\n{criticism}",
        shown(&best.text)
    )
}
