//! Which of a table's columns make up a row's problem, and which hold its right answers.

mod others;
mod sample;

use std::sync::Arc;

use serde_json::Value;

use self::others::Others;
use self::sample::Sample;
use super::choices::{self, Choices, SCORES_COLUMN};
use super::row::is_same_name;
use super::{Cell, Row, Style, Table, Template};
use crate::answer;
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result, text};

/// A later group counts only where the earlier ones hold nothing. Within a group, one name is as likely as another.
const PROBLEM: [&[&str]; 3] = [
    &["problem", "question", "input"],
    &[
        "prompt",
        "instruction",
        "query",
        "problem_statement",
        "question_text",
        "question_stem",
        "inputs",
    ],
    &["task", "text"],
];
#[rustfmt::skip]
const EXPECTED: [&str; 20] = [
    "expected", "answer", "target", "answers", "targets", "answer_key", "answer_index", "answer_idx", "correct_answer",
    "final_answer", "expected_answer", "expected_output", "ground_truth", "gold", "ideal", "label", "reference", "output",
    "solution", "cop",
];
/// What holds of a whole table is learned from so many of its rows.
const SAMPLE_ROWS: usize = 1000;

static DECIMAL_COMMA: Pattern = pattern!(
    r"^[-+]?[€$£]? ?(?:[0-9]{1,3}(?:[. \u{a0}\u{202f}][0-9]{3})+|[0-9]+),[0-9]+(?:E[-+][0-9]+)?(?:[ \u{a0}]?[€%])?$"
);
static THOUSANDS_POINT: Pattern = pattern!(r"^-?[1-9][0-9]{0,2}(?:\.[0-9]{3})+$");

#[derive(Clone, Default)]
pub(crate) struct Layout {
    template: Option<Template>,
    /// The column of right answers, if the user has named it.
    expected: Option<String>,
    judge: Judge,
    sheet: Option<String>,
    /// The other columns that go before the problem, sorted.
    shown: Vec<String>,
    /// A line break in a cell is the file's way of ending lines, and was not chosen as it is in JSON.
    has_own_line_ends: bool,
    /// Where an option is given by its number: that of the first.
    first_index: Option<usize>,
    commas: Commas,
    /// Some right answer has a decimal comma, so a point in another parts thousands.
    has_shown_decimal_comma: bool,
}

/// Who grades the answers, and so may have columns that are not for the model.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Judge {
    Nobody,
    /// The table's own right answers.
    #[default]
    Answers,
    /// A command, which is given the row.
    Check,
}

/// What a comma between digits is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Commas {
    /// JSON has a way of its own to write a fraction.
    #[default]
    NeverDecimal,
    DecimalUnlessThousands,
    /// The file is from a country where a comma is a decimal point, and so separates nothing else.
    Decimal,
}

impl Layout {
    pub(crate) fn new(template: Option<Template>, expected: Option<String>) -> Self {
        Self {
            template,
            expected,
            ..Self::default()
        }
    }

    pub(crate) fn judged_by(self, judge: Judge) -> Self {
        Self { judge, ..self }
    }

    /// Where the user has said which number the first option has.
    pub(crate) fn counting_from(self, first_index: Option<usize>) -> Self {
        Self {
            first_index,
            ..self
        }
    }

    /// For a workbook.
    pub(crate) fn in_sheet(self, sheet: Option<String>) -> Self {
        Self { sheet, ..self }
    }

    pub(super) fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    /// Whether a wrong cell in it would make for a wrong question or grade.
    pub(super) fn needs(&self, column: &str) -> bool {
        self.looks_for(column) || (self.judge != Judge::Nobody && self.may_expect_in(column))
    }

    pub(super) fn looks_for(&self, column: &str) -> bool {
        let is_meant = |name: &str| {
            is_same_name(name, column)
                || name
                    .split_once('.')
                    .is_some_and(|(outer, _)| outer == column)
        };
        let is_of_problem = match &self.template {
            Some(template) => template.columns().any(is_meant),
            None => is_usual_problem(column),
        };
        is_of_problem || self.expected.as_deref().is_some_and(is_meant)
    }

    /// A usual name counts once, since a row of data may hold several such words.
    pub(super) fn likeness_to_header(&self, names: &[Arc<str>]) -> usize {
        let wanted = names.iter().filter(|name| self.looks_for(name)).count();
        let has_answers = wanted > 0 && names.iter().any(|name| self.may_expect_in(name));
        let most = if self.template.is_some() {
            wanted
        } else {
            1 + usize::from(self.expected.is_some())
        };
        wanted.min(most) + usize::from(has_answers)
    }

    /// Learns what it must from the first rows, and sees that they fit. Gives what the user should know of the other columns;
    /// `warnings` gets what bears on the right answers.
    pub(crate) fn fit(
        &mut self,
        table: &Table,
        most_rows: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Option<String>> {
        self.has_own_line_ends = table.style() != Style::JsonLines;
        self.commas = match table.style() {
            Style::Delimited {
                delimiter: b';', ..
            } => Commas::Decimal,
            Style::Delimited { .. } => Commas::DecimalUnlessThousands,
            Style::JsonLines | Style::Workbook => Commas::NeverDecimal,
        };
        let mut sample = Sample::default();
        let mut others = Others::new();
        let (mut has_problem, mut count) = (false, 0);
        // Any row may be the first with text in some column.
        let rows_to_see = match self.template {
            Some(_) => SAMPLE_ROWS,
            None => most_rows.max(SAMPLE_ROWS),
        };
        for (index, row) in table.rows()?.take(rows_to_see).enumerate() {
            match row {
                Ok(row) => {
                    self.find_others(&row, &mut others);
                    has_problem = has_problem || !matches!(self.problem(&row), Ok(None));
                    count += 1;
                    if index < SAMPLE_ROWS {
                        sample.add(self, &row)?;
                    }
                }
                Err(error) if index < most_rows => return Err(error),
                Err(_) => {}
            }
        }
        self.ensure_columns(&sample)
            .map_err(|error| error.at(table.name()))?;
        // `eval` names the first such row itself.
        if !has_problem && count < rows_to_see && self.judge != Judge::Answers {
            let hint = "name the columns to ask about with --template";
            return Err(
                Error::usage("the cells to ask about are empty in every row", hint)
                    .at(table.name()),
            );
        }
        self.has_shown_decimal_comma = sample.has_decimal_comma && self.commas == Commas::Decimal;
        if self.first_index.is_none() && self.judge == Judge::Answers {
            self.first_index =
                (sample.first_index(warnings)).map_err(|error| error.at(table.name()))?;
        }
        if let Some((row, number)) = sample.rounded {
            warnings.push(format!("row {row} expects {number}, which a spreadsheet may have rounded; save that column as text"));
        }
        self.settle(others).map_err(|error| error.at(table.name()))
    }

    fn may_expect_in(&self, column: &str) -> bool {
        self.expected.is_none() && EXPECTED.iter().any(|usual| is_same_name(usual, column))
    }

    fn template_columns(&self) -> impl Iterator<Item = &str> {
        self.template.iter().flat_map(Template::columns)
    }

    fn named_columns(&self) -> impl Iterator<Item = &str> {
        self.template_columns().chain(self.expected.as_deref())
    }

    fn ensure_columns(&self, sample: &Sample) -> Result<()> {
        let names = sample.columns.names();
        if names.is_empty() {
            return Err(Error::usage(
                "it holds no rows",
                "give CSV with a header and rows under it, or JSONL",
            ));
        }
        let listed = listed(names, 12);
        if let Some(missing) = self
            .named_columns()
            .find(|name| !sample.found.contains(*name))
        {
            let hint = text::suggestion(missing, names.iter().map(String::as_str))
                .unwrap_or_else(|| format!("its columns are {listed}"));
            return Err(Error::usage(format!("it has no column `{missing}`"), hint));
        }
        if self.template.is_none() && !names.iter().any(|name| is_usual_problem(name)) {
            return Err(Error::usage(
                format!(
                    "none of its columns is named problem, question, input or prompt: it has {listed}"
                ),
                "say what to ask with --template, in which {{column}} stands for a cell",
            ));
        }
        match &sample.repeated {
            Some(name) => Err(Error::usage(
                format!("it names the column `{name}` twice"),
                "rename one of them",
            )),
            None => Ok(()),
        }
    }

    /// None for a row that has nothing in its problem's columns.
    pub(crate) fn problem(&self, row: &Row) -> Result<Option<String>> {
        let problem = match &self.template {
            Some(template) => template.filled_from(row),
            None => usual_problem(row)?.map(|problem| self.other_text(row) + &problem),
        };
        let problem =
            problem.map(
                |problem| match self.has_own_line_ends && problem.contains('\r') {
                    true => text::with_line_feeds(&problem),
                    false => problem,
                },
            );
        text::check_size(
            &format!("row {}", row.number),
            problem.as_ref().map_or(0, String::len),
        )?;
        Ok(problem)
    }

    fn expected_column<'a>(&'a self, row: &Row) -> Option<(&'a str, Cell)> {
        let filled = |name| Some((name, row.filled(name)?));
        let is_asked = |name: &str| self.template_columns().any(|own| is_same_name(own, name));
        let mut usual = EXPECTED.into_iter().filter(|name| !is_asked(name));
        match self.expected.as_deref() {
            Some(name) => filled(name),
            None => usual.find_map(filled),
        }
    }

    /// Every answer that counts as right, the one to show first.
    pub(crate) fn accepted(&self, row: &Row) -> Result<Vec<String>> {
        let Some((column, cell)) = self.expected_column(row) else {
            return Ok(best_scored(row, self.template.is_none()));
        };
        let cell = match cell {
            Cell::Text(text) if self.has_own_line_ends => Cell::Text(text::with_line_feeds(&text)),
            cell => cell,
        };
        let written = cell.text().trim();
        let Some(choices) = Choices::of(row) else {
            return Ok(self.spellings(column, &cell));
        };
        let by_index = || {
            written
                .parse::<usize>()
                .ok()?
                .checked_sub(self.first_index?)
                .filter(|index| *index < choices.count())
        };
        let index = choices
            .labelled(written)
            .or_else(|| choices.lettered(written))
            .or_else(by_index)
            .or_else(|| choices.worded(written));
        match index {
            Some(index) if self.template.is_none() => Ok(vec![choices::letter(index).into()]),
            // A template may show the options in any way, or not at all.
            Some(index) => Ok(vec![
                format!("{}) {}", choices::letter(index), choices.text(index)),
                written.into(),
            ]),
            None if written.parse::<i64>().is_ok() && self.first_index.is_some() => {
                Err(Error::usage(
                    format!(
                        "row {} expects option {written}, and has {}",
                        row.number,
                        choices.count()
                    ),
                    "give the right option by its letter",
                ))
            }
            // Several options are right together, and not each alone.
            None => Ok(match choices::list_in(&cell) {
                Some(items) => vec![Vec::from_iter(items.iter().map(choices::as_text)).join(", ")],
                None => self.spellings(column, &cell),
            }),
        }
    }

    fn spellings(&self, column: &str, cell: &Cell) -> Vec<String> {
        let written = cell.text().trim();
        if self.has_shown_decimal_comma && THOUSANDS_POINT.is_match(written) {
            return vec![written.replace('.', "")];
        }
        let mut accepted = alternatives(column, cell);
        match written.to_lowercase().as_str() {
            "true" => return vec![written.into(), "yes".into()],
            "false" => return vec![written.into(), "no".into()],
            _ => {}
        }
        let may_be_decimal = match self.commas {
            Commas::NeverDecimal => false,
            Commas::DecimalUnlessThousands => !has_thousands_comma(written),
            Commas::Decimal => true,
        };
        if may_be_decimal && DECIMAL_COMMA.is_match(written) {
            accepted.push(
                written
                    .replace(['.', ' ', '\u{a0}', '\u{202f}'], "")
                    .replace(',', "."),
            );
        }
        accepted.push(written.into());
        accepted
    }
}

pub(super) fn listed(columns: &[String], most: usize) -> String {
    let quoted = |name: &String| format!("`{}`", text::one_line(name, 40));
    text::some_of(&Vec::from_iter(columns.iter().map(quoted)), most)
}

/// As in `$1,250`.
fn has_thousands_comma(written: &str) -> bool {
    let digits = written.trim_matches(|c: char| !c.is_ascii_digit());
    let (thousands, rest) = digits.split_once(',').unwrap_or_default();
    thousands.len() <= 3 && !thousands.starts_with('0') && rest.len() == 3
}

fn is_usual_problem(column: &str) -> bool {
    let mut usual = PROBLEM.into_iter().flatten();
    usual.any(|name| is_same_name(name, column))
}

fn problem_columns(row: &Row) -> Vec<&'static str> {
    let is_filled = |name: &&str| row.filled(name).is_some();
    let filled = |group: &[&'static str]| Vec::from_iter(group.iter().copied().filter(is_filled));
    let mut groups = PROBLEM.into_iter().map(filled);
    groups.find(|names| !names.is_empty()).unwrap_or_default()
}

fn usual_problem(row: &Row) -> Result<Option<String>> {
    let number = row.number;
    let cell = match problem_columns(row)[..] {
        [] => None,
        [only] => row.get(&format!("{only}.stem")).or_else(|| row.get(only)),
        [one, other, ..] => {
            return Err(Error::usage(
                format!(
                    "row {number} has both `{one}` and `{other}`, and either could be the problem"
                ),
                format!("say which with --template, as in --template '{{{{{other}}}}}'"),
            ));
        }
    };
    let Some(problem) = cell.map(|cell| cell.text().trim().to_owned()) else {
        return Ok(None);
    };
    match Choices::of(row).filter(|_| !answer::lists_options(&problem)) {
        Some(choices) if choices.count() > choices::MOST => Err(Error::usage(
            format!("row {number} has more options than there are letters"),
            "say how to ask with --template",
        )),
        Some(choices) => Ok(Some(format!("{problem}\n\n{}", choices.listed()))),
        None => Ok(Some(problem)),
    }
}

/// The items of a list of accepted answers. A list of numbers is itself the answer, unless its column is in the plural.
fn alternatives(column: &str, cell: &Cell) -> Vec<String> {
    let nested = || {
        let fields: Value = serde_json::from_str(cell.text()).ok()?;
        ["text", "aliases"]
            .iter()
            .find_map(|name| fields[name].as_array().cloned())
    };
    let items = choices::list_in(cell).or_else(nested).unwrap_or_default();
    if !items.iter().all(Value::is_string) && !column.ends_with('s') {
        return Vec::new();
    }
    items
        .iter()
        .map(|item| choices::as_text(item.get("text").unwrap_or(item)))
        .collect()
}

fn best_scored(row: &Row, are_lettered: bool) -> Vec<String> {
    let scores = row
        .get(SCORES_COLUMN)
        .and_then(|cell| serde_json::from_str::<serde_json::Map<String, Value>>(cell.text()).ok());
    let options = scores.into_iter().flatten().enumerate();
    let right = options.filter(|(_, (_, score))| score.as_f64().is_some_and(|score| score >= 1.0));
    right
        .map(|(index, (text, _))| {
            if are_lettered {
                choices::letter(index).into()
            } else {
                text
            }
        })
        .collect()
}
