//! A question's options, where they have columns of their own.

use serde_json::Value;

use super::row::is_same_name;
use super::{Cell, Row};
use crate::config::Syntax;

const LIST_COLUMNS: [&str; 6] = [
    "question.choices",
    "choices",
    "options",
    "endings",
    "answer_choices",
    "answer_options",
];
/// BIG-bench gives each option with its score.
pub(super) const SCORES_COLUMN: &str = "target_scores";
const BEFORE_LETTER: [&str; 5] = ["", "option", "choice", "answer", "op"];
const BEFORE_NUMBER: [&str; 4] = ["option", "choice", "ending", "sol"];
pub(super) const MOST: usize = 26;

pub(super) struct Choices {
    pub(super) columns: Vec<String>,
    options: Vec<Choice>,
}

struct Choice {
    /// What the file calls it, if it says.
    label: Option<String>,
    text: String,
}

pub(super) fn letter(index: usize) -> char {
    ('A'..='Z').nth(index).unwrap_or('?')
}

/// The items of a list, also as Python writes one into a CSV cell.
pub(super) fn list_in(cell: &Cell) -> Option<Vec<Value>> {
    let written = cell.text().trim();
    let as_python = || {
        let texts: Vec<String> = Syntax::Yaml.parse(written).ok()?;
        Some(texts.into_iter().map(Value::from).collect())
    };
    serde_json::from_str(written)
        .ok()
        .or_else(|| written.starts_with("['").then(as_python)?)
}

pub(super) fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| text.trim().into())
}

impl Choices {
    pub(super) fn of(row: &Row) -> Option<Self> {
        let mut names = LIST_COLUMNS.into_iter().chain([SCORES_COLUMN]);
        let in_one_column = names.find_map(|name| {
            let options = options_in(&row.filled(name)?, name == SCORES_COLUMN)?;
            let columns = vec![name.into()];
            Some(Self { columns, options })
        });
        let lettered = BEFORE_LETTER
            .iter()
            .map(|prefix| Self::in_columns(row, prefix, 'a'..='z'));
        let numbered = BEFORE_NUMBER
            .iter()
            .flat_map(|prefix| ['0', '1'].map(|first| Self::in_columns(row, prefix, first..='9')));
        // Two such columns are more likely a sum's operands.
        let mut in_several = lettered
            .chain(numbered)
            .filter(|found| found.columns != ["a", "b"] || row.names().any(|name| name == "A"));
        in_one_column
            .filter(Self::are_several)
            .or_else(|| in_several.find(Self::are_several))
    }

    pub(super) fn are_all_in(&self, column: &str) -> bool {
        matches!(&self.columns[..], [only] if is_same_name(only, column))
    }

    fn are_several(&self) -> bool {
        self.options.len() > 1
    }

    fn in_columns(row: &Row, prefix: &str, marks: std::ops::RangeInclusive<char>) -> Self {
        let filled = marks.map_while(|mark| {
            let name = format!("{prefix}{mark}");
            let text = row.filled(&name)?.text().trim().to_owned();
            Some((name, Choice { label: None, text }))
        });
        let (columns, options) = filled.unzip();
        Self { columns, options }
    }

    pub(super) fn count(&self) -> usize {
        self.options.len()
    }

    pub(super) fn text(&self, index: usize) -> &str {
        self.options.get(index).map_or("", |choice| &choice.text)
    }

    /// A line for each, after its letter.
    pub(super) fn listed(&self) -> String {
        let lines = self.options.iter().enumerate().map(|(index, choice)| {
            let letter = letter(index);
            let own_marks = [
                format!("{letter})"),
                format!("({letter})"),
                format!("{letter}. "),
            ];
            let bare = own_marks
                .iter()
                .find_map(|mark| choice.text.strip_prefix(mark));
            format!("{letter}) {}", bare.unwrap_or(&choice.text).trim())
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn labelled(&self, answer: &str) -> Option<usize> {
        let is_meant = |label: &String| is_same_name(label, answer);
        self.options
            .iter()
            .position(|choice| choice.label.as_ref().is_some_and(is_meant))
    }

    pub(super) fn worded(&self, answer: &str) -> Option<usize> {
        self.options.iter().position(|choice| choice.text == answer)
    }

    /// Letters beat words, since an option may itself read "A".
    pub(super) fn lettered(&self, answer: &str) -> Option<usize> {
        let bare = answer.trim_matches(['(', ')', '.']).to_uppercase();
        (0..self.count()).find(|index| bare == letter(*index).to_string())
    }
}

fn options_in(cell: &Cell, keys_are_texts: bool) -> Option<Vec<Choice>> {
    let choice = |label: Option<&Value>, text: &Value| Choice {
        label: label.map(as_text),
        text: as_text(text),
    };
    if let Some(items) = list_in(cell) {
        let option = |item: &Value| choice(item.get("label"), item.get("text").unwrap_or(item));
        return Some(items.iter().map(option).collect());
    }
    let fields: serde_json::Map<String, Value> = serde_json::from_str(cell.text()).ok()?;
    if let Some(Value::Array(texts)) = fields.get("text") {
        let label = |index: usize| fields.get("label")?.get(index);
        let option = |(index, text)| choice(label(index), text);
        return Some(texts.iter().enumerate().map(option).collect());
    }
    let options = fields.into_iter().map(|(key, value)| match keys_are_texts {
        true => (None, key),
        false => (Some(key), as_text(&value)),
    });
    let options = options.map(|(label, text)| Choice { label, text });
    Some(options.collect())
}
