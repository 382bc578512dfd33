//! The columns of text beside a row's problem. Without a template, each is shown, is known to be for grading, or stops the run.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{EXPECTED, Judge, Layout, listed, problem_columns};
use crate::input::table::choices::Choices;
use crate::input::table::row::is_same_name;
use crate::input::table::{Cell, Row};
use crate::{Error, Result};

/// However short their cells, these are part of the problem.
#[rustfmt::skip]
const SETTING: [&str; 10] = [
    "context", "passage", "instruction", "input", "article", "document", "paragraph", "story", "premise", "background",
];
/// Like the right answer itself, these would give it away.
#[rustfmt::skip]
const WORKING: [&str; 7] = [
    "canonical_solution", "explanation", "rationale", "reasoning", "cot_content", "exp", "equation",
];
/// A cell of fewer words is a name or a category, which no problem needs.
const TEXT_WORDS: usize = 4;

fn is_among(names: &[&str], column: &str) -> bool {
    names.iter().any(|name| is_same_name(name, column))
}

/// Scripts of wide characters have no spaces, and about two of them to a word.
fn is_text(text: &str) -> bool {
    let wide = text
        .chars()
        .filter(|c| unicode_width::UnicodeWidthChar::width(*c) == Some(2));
    text.split_whitespace().nth(TEXT_WORDS - 1).is_some() || wide.count() >= 2 * TEXT_WORDS
}

fn holds_text(value: &Value) -> bool {
    match value {
        Value::String(text) => is_text(text),
        Value::Array(items) => items.iter().any(holds_text),
        Value::Object(fields) => fields.values().any(holds_text),
        _ => false,
    }
}

fn is_text_cell(column: &str, cell: &Cell) -> bool {
    let is_setting = cell.is_filled() && is_among(&SETTING, column);
    is_setting
        || match cell {
            Cell::Text(text) => is_text(text),
            Cell::Json(raw) => {
                serde_json::from_str(raw.get()).is_ok_and(|value| holds_text(&value))
            }
        }
}

impl Layout {
    /// The cells of `row` that are neither its problem nor its options, nor named by the user.
    fn other_cells<'a>(
        &self,
        row: &'a Row,
        keep: impl Fn(&str, &Cell) -> bool,
    ) -> Vec<(&'a str, &'a Cell)> {
        let mut used: Vec<&str> = self.named_columns().collect();
        if self.template.is_none() {
            used.extend(problem_columns(row));
        }
        let is_in = |own: &str, column: &str| {
            is_same_name(own, column)
                || own
                    .split_once('.')
                    .is_some_and(|(outer, _)| outer == column)
        };
        let cells = row.cells.iter().map(|(name, cell)| (&**name, cell));
        let mut others = Vec::from_iter(cells.filter(|(column, cell)| {
            keep(column, cell) && !used.iter().any(|own| is_in(own, column))
        }));
        if self.template.is_none()
            && !others.is_empty()
            && let Some(choices) = Choices::of(row)
        {
            others.retain(|(column, _)| !choices.columns.iter().any(|own| is_in(own, column)));
        }
        others
    }

    /// Adds those of the row's columns that hold text, and that the problem goes without.
    pub(super) fn find_other_text(&self, row: &Row, found: &mut BTreeSet<String>) {
        let options = self.template.as_ref().and_then(|_| Choices::of(row));
        let is_option = |column: &str| {
            options
                .iter()
                .flat_map(|own| &own.columns)
                .any(|own| is_same_name(own, column))
        };
        let is_new = |column: &str, cell: &Cell| {
            !found.contains(column) && (is_text_cell(column, cell) || is_option(column))
        };
        let others = self.other_cells(row, is_new);
        found.extend(others.into_iter().map(|(column, _)| column.into()));
    }

    /// Decides what becomes of the `others`, and gives what the user should know of that.
    pub(super) fn settle(&mut self, others: BTreeSet<String>) -> Result<Option<String>> {
        let judge = self.judge;
        let is_for_grading = |column: &str| {
            let is_test = judge == Judge::Check && column.to_lowercase().starts_with("test");
            is_test || is_among(&EXPECTED, column) || is_among(&WORKING, column)
        };
        let mut others = Vec::from_iter(others);
        others.retain(|column| judge == Judge::Nobody || !is_for_grading(column));
        if self.template.is_some() {
            let warning = format!(
                "the template does not show the text in {}",
                listed(&others, 8)
            );
            return Ok((judge == Judge::Answers && !others.is_empty()).then_some(warning));
        }
        // Where answers are graded, a column of an unknown name may give them away.
        let (shown, doubtful): (Vec<_>, Vec<_>) = others.into_iter().partition(|column| {
            is_among(&SETTING, column) || (judge == Judge::Nobody && !is_among(&EXPECTED, column))
        });
        if !doubtful.is_empty() {
            return Err(Error::usage(
                format!(
                    "the text in {} may be part of the problem, or give its answer away",
                    listed(&doubtful, 8)
                ),
                "say what the model is shown with --template, in which {{column}} stands for a cell",
            ));
        }
        self.shown = shown;
        Ok((!self.shown.is_empty()).then(|| {
            format!(
                "the model is also shown the text in {}; --template chooses what it sees",
                listed(&self.shown, 8)
            )
        }))
    }

    /// What goes before the row's problem.
    pub(super) fn other_text(&self, row: &Row) -> String {
        if self.shown.is_empty() {
            return String::new();
        }
        let is_shown = |column: &str, cell: &Cell| {
            cell.is_filled()
                && self
                    .shown
                    .binary_search_by(|own| own.as_str().cmp(column))
                    .is_ok()
        };
        let labelled =
            |(column, cell): (&str, &Cell)| format!("{column}: {}\n\n", cell.text().trim());
        self.other_cells(row, is_shown)
            .into_iter()
            .map(labelled)
            .collect()
    }
}
