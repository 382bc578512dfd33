//! The columns that a batch adds to its table.

use std::sync::Arc;

use serde_json::Value;

use super::RowResult;
use crate::engine::Outcome;
use crate::input::table::{Cell, Row};
use crate::text;

/// Goes before a name that the table has already.
const PREFIX: &str = "rtk_";

enum Fact {
    Answer,
    /// Of an answer that fits the schema.
    Field(String),
    Status,
    AnsweredBy,
    Cost,
    Tokens,
    Error,
}

pub(crate) struct Added {
    columns: Vec<(Arc<str>, Fact)>,
    /// Those that could not have their usual name.
    pub(crate) renamed: Vec<String>,
}

impl Added {
    pub(crate) fn new(taken: &[String], schema: Option<&Value>, may_escalate: bool) -> Self {
        let fields = schema.map(fields_of).unwrap_or_default();
        let mut facts = vec![
            ("answer".to_owned(), Fact::Answer),
            ("status".into(), Fact::Status),
        ];
        if may_escalate {
            facts.push(("answered_by".into(), Fact::AnsweredBy));
        }
        facts.extend([
            ("cost_usd".into(), Fact::Cost),
            ("tokens".into(), Fact::Tokens),
            ("error".into(), Fact::Error),
        ]);
        facts.extend(
            fields
                .into_iter()
                .map(|name| (name.clone(), Fact::Field(name))),
        );

        let mut added = Self {
            columns: Vec::new(),
            renamed: Vec::new(),
        };
        for (usual, fact) in facts {
            let mut name = usual.clone();
            while taken
                .iter()
                .map(String::as_str)
                .chain(added.names())
                .any(|other| other.eq_ignore_ascii_case(&name))
            {
                name = format!("{PREFIX}{name}");
            }
            if name != usual {
                added.renamed.push(name.clone());
            }
            added.columns.push((name.into(), fact));
        }
        added
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(name, _)| &**name)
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
        for (name, fact) in &self.columns {
            let cell = match fact {
                Fact::Answer => Cell::of(&answer),
                Fact::Field(field) => fields.get(field).unwrap_or(Cell::of(&())),
                Fact::Status => Cell::of(&ending.status()),
                Fact::AnsweredBy => {
                    Cell::of(&outcome.and_then(|outcome| outcome.answered_by.as_ref()))
                }
                Fact::Cost => cost_cell(outcome.and_then(|outcome| outcome.usage.known_cost())),
                Fact::Tokens => Cell::of(&outcome.map(|outcome| outcome.usage.tokens())),
                Fact::Error => Cell::of(&outcome.and_then(fault_of)),
            };
            row.cells.push((name.clone(), cell));
        }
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
    if let Some(error) = &outcome.error {
        return Some(error.message.clone());
    }
    let feedback = outcome
        .check_feedback
        .as_deref()
        .map(|feedback| text::one_line(feedback, 500));
    outcome
        .stopped_by
        .as_ref()
        .map(|cause| format!("stopped by {cause}"))
        .or(feedback)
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
    let mut fields = Vec::new();
    for part in [schema].into_iter().chain(referred).chain(branches) {
        for name in part["properties"]
            .as_object()
            .into_iter()
            .flat_map(|properties| properties.keys())
        {
            if !fields.contains(name) {
                fields.push(name.clone());
            }
        }
    }
    fields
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
            Self::Empty => "skipped",
            Self::NotBegun => "stopped",
        }
    }
}
