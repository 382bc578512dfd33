//! What a table's first rows show.

use std::collections::BTreeSet;

use super::{DECIMAL_COMMA, Layout, problem_columns};
use crate::Result;
use crate::input::table::choices::Choices;
use crate::input::table::row::is_same_name;
use crate::input::table::{Columns, Row};

/// However short their cells, these are part of the problem.
const SETTING: [&str; 4] = ["context", "passage", "instruction", "input"];
/// A cell of fewer words is a name or a category, which no problem needs.
const TEXT_WORDS: usize = 4;

/// A spreadsheet shows a long number to six digits, as in `1.23457E+15`, and saves what it shows.
fn is_rounded(number: &str) -> bool {
    let digits = number.trim_start_matches('-').replace(',', ".");
    digits.find("E+") == Some(7) && digits.parse::<f64>().is_ok()
}

/// Scripts of wide characters have no spaces, and about two of them to a word.
fn is_text(cell: &str) -> bool {
    let wide = cell
        .chars()
        .filter(|c| unicode_width::UnicodeWidthChar::width(*c) == Some(2));
    cell.split_whitespace().nth(TEXT_WORDS - 1).is_some() || wide.count() >= 2 * TEXT_WORDS
}

#[derive(Default)]
pub(super) struct Sample {
    pub(super) columns: Columns,
    /// A column that is needed, and whose name another has too.
    pub(super) repeated: Option<String>,
    /// Those of the columns that the user has named.
    pub(super) found: BTreeSet<String>,
    pub(super) unused: BTreeSet<String>,
    pub(super) rounded: Option<(usize, String)>,
    pub(super) has_decimal_comma: bool,
    /// Of each row whose right option is a whole number.
    numbers: Vec<NumberedAnswer>,
}

struct NumberedAnswer {
    number: usize,
    options: usize,
    /// It could also be what an option says.
    may_be_words: bool,
}

impl Sample {
    pub(super) fn add(&mut self, layout: &Layout, row: &Row) -> Result<()> {
        let needed: Vec<&str> = row
            .names()
            .filter(|name| layout.looks_for(name) || layout.may_expect_in(name))
            .collect();
        for (index, name) in needed.iter().enumerate() {
            if needed[..index]
                .iter()
                .any(|earlier| is_same_name(name, earlier))
            {
                self.repeated = Some((*name).into());
            }
        }
        self.columns.add(row)?;
        self.found.extend(
            layout
                .named_columns()
                .filter(|name| row.get(name).is_some())
                .map(String::from),
        );

        let choices = Choices::of(row);
        let options = choices.as_ref().map_or(&[][..], |choices| &choices.columns);
        let mut used: Vec<&str> = layout.named_columns().collect();
        if layout.template.is_none() {
            used.extend(problem_columns(row));
            used.extend(options.iter().map(String::as_str));
        }
        if let Some((column, cell)) = layout.expected_column(row) {
            used.push(column);
            let written = cell.text().trim();
            self.has_decimal_comma |= DECIMAL_COMMA.is_match(written);
            if is_rounded(written) {
                self.rounded.get_or_insert((row.number, written.into()));
            }
            if let Some(choices) = &choices
                && choices.labelled(written).is_none()
                && let Ok(number) = written.parse()
            {
                self.numbers.push(NumberedAnswer {
                    number,
                    options: choices.count(),
                    may_be_words: choices.worded(written).is_some(),
                });
            }
        }
        for (name, cell) in &row.cells {
            let is_used = used
                .iter()
                .any(|own| is_same_name(own, name) || own.starts_with(&format!("{name}.")));
            let is_text = is_text(cell.text())
                || (cell.is_filled() && SETTING.iter().any(|usual| is_same_name(usual, name)));
            let is_options = options.iter().any(|own| is_same_name(own, name));
            if (is_text || is_options) && !is_used {
                self.unused.insert(name.to_string());
            }
        }
        Ok(())
    }

    /// None if the numbers are the options' own words.
    pub(super) fn first_index(&self, warnings: &mut Vec<String>) -> Option<usize> {
        let answers = || self.numbers.iter();
        if answers().all(|answer| answer.may_be_words) {
            if answers().next().is_some() && answers().all(|answer| answer.number <= answer.options)
            {
                warnings.push("the right answers are taken for what an option says, and not for its number; letters would leave no doubt".into());
            }
            return None;
        }
        if answers().any(|answer| answer.number == 0) {
            return Some(0);
        }
        if answers().any(|answer| answer.number == answer.options) {
            return Some(1);
        }
        warnings.push("the right options are given by number, and are taken to count from 0; letters would leave no doubt".into());
        Some(0)
    }
}
