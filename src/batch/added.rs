//! The columns that a batch adds to its table.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::RowResult;
use crate::engine::Outcome;
use crate::input::table::results::{MODEL_COLUMN, OWN_COLUMNS, PREFIX};
use crate::input::table::{Cell, Row};
use crate::text;

/// The status of a row with nothing to ask about.
pub(super) const SKIPPED: &str = "skipped";

pub(crate) struct Added {
    /// In the order in which `add_to` fills them.
    names: Vec<Arc<str>>,
    may_escalate: bool,
    /// Of an answer that fits the schema.
    fields: Vec<String>,
    /// Those that could not have their usual name.
    pub(crate) renamed: Vec<String>,
}

impl Added {
    pub(crate) fn new(taken: &[String], schema: Option<&Value>, may_escalate: bool) -> Self {
        let fields = schema.map(fields_of).unwrap_or_default();
        let (first, last) = OWN_COLUMNS.split_at(2);
        let own = (first.iter().copied())
            .chain(may_escalate.then_some(MODEL_COLUMN))
            .chain(last.iter().copied());
        let mut names = taken.to_vec();
        let mut renamed = Vec::new();
        for usual in own.chain(fields.iter().map(String::as_str)) {
            let mut name = usual.to_owned();
            while names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                name = format!("{PREFIX}{name}");
            }
            if name != usual {
                renamed.push(name.clone());
            }
            names.push(name);
        }
        Self {
            names: names.drain(taken.len()..).map(Arc::from).collect(),
            may_escalate,
            fields,
            renamed,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    pub(crate) fn add_to(&self, row: &mut Row, ending: &RowResult) {
        let outcome = ending.outcome();
        // A row that was broken off may have a draft, which would pass for an answer in a spreadsheet.
        let answer = outcome
            .filter(|outcome| outcome.status.is_final())
            .and_then(|outcome| outcome.final_answer.as_deref());
        let fields: Row = answer
            .and_then(|answer| serde_json::from_str(answer).ok())
            .unwrap_or_default();
        let mut cells = vec![Cell::of(&answer), Cell::of(&ending.status())];
        if self.may_escalate {
            let model = outcome.and_then(|outcome| outcome.answered_by.as_ref());
            cells.push(Cell::of(&model));
        }
        cells.extend([
            cost_cell(outcome.and_then(|outcome| outcome.usage.known_cost())),
            Cell::of(&outcome.map(|outcome| outcome.usage.tokens())),
            Cell::of(&outcome.and_then(fault_of)),
        ]);
        for field in &self.fields {
            cells.push(fields.get(field).unwrap_or(Cell::of(&())));
        }
        row.cells.extend(self.names.iter().cloned().zip(cells));
    }
}

/// With no exponent, and none of a float's noise.
fn cost_cell(cost: Option<f64>) -> Cell {
    let written = cost.map(|cost| ((cost * 1e9).round() / 1e9).to_string());
    written
        .and_then(|number| serde_json::value::RawValue::from_string(number).ok())
        .map_or(Cell::of(&()), Cell::Json)
}

/// Why it has no answer, or one that is not to be trusted.
pub(super) fn fault_of(outcome: &Outcome) -> Option<String> {
    match (&outcome.error, &outcome.stopped_by) {
        (Some(error), _) => Some(error.message.clone()),
        (None, Some(cause)) => Some(format!("stopped by {cause}")),
        (None, None) => Some(text::one_line(outcome.check_feedback.as_ref()?, 500)),
    }
}

/// Those of the object that the schema describes, in its own place or in the one that it refers to.
fn fields_of(schema: &Value) -> Vec<String> {
    let referred = schema["$ref"]
        .as_str()
        .and_then(|reference| schema.pointer(reference.strip_prefix('#')?));
    let branches = ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .filter_map(|keyword| schema[keyword].as_array())
        .flatten();
    let parts = [schema].into_iter().chain(referred).chain(branches);
    let properties = parts.filter_map(|part| part["properties"].as_object().cloned());
    let merged: Map<String, Value> = properties.flatten().collect();
    merged.keys().cloned().collect()
}

impl RowResult {
    pub(super) fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Ran(trial) => Some(&trial.outcome),
            Self::Empty | Self::NotBegun => None,
        }
    }

    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Ran(trial) => trial.outcome.status.name(),
            Self::Empty => SKIPPED,
            Self::NotBegun => "stopped",
        }
    }
}
