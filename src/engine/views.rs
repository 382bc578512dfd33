//! What forge's verbs give back, through either front end.

use serde::{Serialize, Serializer};

use crate::forge::{Done, Step};
use crate::run::Source;
use crate::store::Status;
use crate::task::Algorithm;

/// Where a session stands, and what to do next.
#[derive(Debug, Serialize)]
pub(crate) struct StepView {
    pub(crate) session_id: String,
    pub(crate) status: Status,
    pub(crate) index: usize,
    #[serde(serialize_with = "number_or_open")]
    pub(crate) total: Option<usize>,
    pub(crate) done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_step: Option<Step>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) notes: String,
    pub(crate) guidance: String,
    pub(crate) current_text: String,
    /// The task and its context, for a caller who may not have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) task: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) context: Vec<Source>,
}

/// A waiting run, in the shape of a [`StepView`] and with the first fields of an outcome.
#[derive(Debug, Serialize)]
pub(crate) struct QuestionView {
    pub(super) session_id: String,
    pub(super) run_id: String,
    pub(super) status: Status,
    pub(crate) index: u64,
    #[serde(serialize_with = "number_or_open")]
    pub(super) total: Option<usize>,
    pub(super) done: bool,
    pub(crate) next_step: QuestionStep,
    pub(crate) guidance: String,
    pub(super) algorithm: Algorithm,
    pub(super) final_answer: Option<String>,
    pub(super) success: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Undone {
    #[serde(flatten)]
    pub(crate) open: StepView,
    pub(crate) undone: Done,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum OpenStep {
    OfSession(Step),
    OfRun(QuestionStep),
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "question")]
pub(crate) struct QuestionStep {
    pub(crate) role: String,
    pub(crate) instruction: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Review {
    pub(crate) session_id: String,
    pub(crate) status: Status,
    pub(crate) mode: &'static str,
    pub(crate) steps_done: usize,
    pub(crate) task: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) next_step: Option<OpenStep>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) notes: String,
    pub(crate) trace: Vec<Done>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Stopped {
    pub(crate) session_id: String,
    pub(crate) status: Status,
    pub(crate) steps_done: usize,
    pub(crate) final_output: Option<String>,
    pub(super) note: &'static str,
}

/// The statuses that a list of sessions can be narrowed to.
pub(crate) const LISTED_STATUSES: &[&str] = &["running", "done", "stopped", "waiting"];

#[derive(Debug, Serialize)]
pub(crate) struct Listed {
    pub(crate) session_id: String,
    pub(crate) status: Status,
    pub(crate) mode: &'static str,
    pub(crate) index: usize,
    #[serde(serialize_with = "number_or_open")]
    pub(crate) total: Option<usize>,
    pub(crate) task: String,
    pub(crate) updated: String,
}

fn number_or_open<S: Serializer>(total: &Option<usize>, serializer: S) -> Result<S::Ok, S::Error> {
    match total {
        Some(total) => total.serialize(serializer),
        None => "?".serialize(serializer),
    }
}
