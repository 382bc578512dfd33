//! The columns beside a row's problem. Without a template, each is shown, is left out for what its name says,
//! or stops the run.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{EXPECTED, Judge, Layout, listed, problem_columns};
use crate::input::table::choices::Choices;
use crate::input::table::row::is_same_name;
use crate::input::table::{Cell, Row, results};
use crate::{Error, Result};

/// However short their cells, these are part of the problem.
#[rustfmt::skip]
const SETTING: [&str; 10] = [
    "context", "passage", "instruction", "input", "article", "document", "paragraph", "story", "premise", "background",
];
/// Like the right answer itself, these would give it away.
#[rustfmt::skip]
const WORKING: [&str; 8] = [
    "canonical_solution", "explanation", "rationale", "reasoning", "cot_content", "exp", "equation", "entry_point",
];
/// These only sort the tasks of a benchmark.
#[rustfmt::skip]
const LABELS: [&str; 12] = [
    "category", "subject", "topic", "domain", "type", "level", "difficulty", "source", "src", "tags", "split", "subset",
];
/// These only tell the rows apart. A data frame's index is saved under no name, and read back as `Unnamed: 0`.
#[rustfmt::skip]
const IDS: [&str; 9] = ["qid", "uid", "uuid", "index", "idx", "row", "#", "", "Unnamed: 0"];

/// What a column holds. The greatest of its cells counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    /// Of an earlier batch.
    Results,
    Codes,
    Text,
}

pub(super) type Others = BTreeMap<String, Content>;

fn is_id(column: &str) -> bool {
    let endings = ["_id", "-id", " id", "_ID", " ID", "Id"];
    is_among(&IDS, column) || endings.iter().any(|ending| column.ends_with(ending))
}

fn is_among(names: &[&str], column: &str) -> bool {
    names.iter().any(|name| is_same_name(name, column))
}

/// All but a number or a code, such as `4.5` or `train/17`.
fn is_text(text: &str) -> bool {
    !text.trim().bytes().all(|byte| byte.is_ascii_graphic())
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

    /// Adds those of the row's columns that hold anything, and that the problem goes without.
    pub(super) fn find_others(&self, row: &Row, found: &mut Others) {
        let options = self.template.as_ref().and_then(|_| Choices::of(row));
        let is_option = |column: &str| {
            options
                .iter()
                .flat_map(|own| &own.columns)
                .any(|own| is_same_name(own, column))
        };
        let results = results::added_to(row);
        let content = |column: &str, cell: &Cell| {
            if results.contains(&column) {
                Content::Results
            } else if is_text_cell(column, cell) || is_option(column) {
                Content::Text
            } else {
                Content::Codes
            }
        };
        let is_news = |column: &str, cell: &Cell| {
            let known = found.get(column);
            cell.is_filled()
                && !is_same_name("id", column)
                && known
                    .is_none_or(|known| *known != Content::Text && *known < content(column, cell))
        };
        for (column, cell) in self.other_cells(row, is_news) {
            found.insert(column.into(), content(column, cell));
        }
    }

    /// Decides what becomes of the `others`, and gives what the user should know of that.
    pub(super) fn settle(&mut self, mut others: Others) -> Result<Option<String>> {
        let judge = self.judge;
        let is_for_grading = |column: &str| {
            let is_test = judge == Judge::Check && column.to_lowercase().starts_with("test");
            is_test || is_among(&EXPECTED, column) || is_among(&WORKING, column)
        };
        others.retain(|column, _| judge == Judge::Nobody || !is_for_grading(column));
        if self.template.is_some() {
            others.retain(|_, content| *content == Content::Text);
            let others = Vec::from_iter(others.into_keys());
            let warning = format!(
                "the template does not show the text in {}",
                listed(&others, 8)
            );
            return Ok((judge == Judge::Answers && !others.is_empty()).then_some(warning));
        }
        // Where answers are graded, a column of an unknown name may give them away.
        let (shown, unshown): (Vec<_>, Vec<_>) = others.keys().cloned().partition(|column| {
            others[column] != Content::Results
                && (is_among(&SETTING, column)
                    || (judge == Judge::Nobody && !is_among(&EXPECTED, column)))
        });
        let (left_out, doubtful): (Vec<_>, Vec<_>) = unshown.into_iter().partition(|column| {
            let content = others[column];
            content == Content::Results
                || is_id(column)
                || is_among(&LABELS, column)
                || (content == Content::Codes && is_among(&EXPECTED, column))
        });
        if !doubtful.is_empty() {
            return Err(Error::usage(
                format!(
                    "what is in {} may be part of the problem, or give its answer away",
                    listed(&doubtful, 8)
                ),
                "say what the model is shown with --template, in which {{column}} stands for a cell",
            ));
        }
        let remarks = [("also shown", &shown), ("not shown", &left_out)];
        let said = remarks.iter().filter(|(_, columns)| !columns.is_empty());
        let said = Vec::from_iter(
            said.map(|(remark, columns)| format!("{remark} {}", listed(columns, 8))),
        );
        self.shown = shown;
        Ok((!said.is_empty()).then(|| {
            format!(
                "the model is {}; --template chooses what it sees",
                said.join(", and is ")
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
