//! What a table's first rows show.

use std::collections::BTreeSet;

use super::{DECIMAL_COMMA, Layout};
use crate::input::table::choices::Choices;
use crate::input::table::row::is_same_name;
use crate::input::table::{Columns, Row};
use crate::{Error, Result};

/// A spreadsheet shows a long number to six digits, as in `1.23457E+15`, and saves what it shows.
fn is_rounded(number: &str) -> bool {
    let digits = number.trim_start_matches('-').replace(',', ".");
    digits.find("E+") == Some(7) && digits.parse::<f64>().is_ok()
}

#[derive(Default)]
pub(super) struct Sample {
    pub(super) columns: Columns,
    /// A column that is needed, and whose name another has too.
    pub(super) repeated: Option<String>,
    /// Those of the columns that the user has named.
    pub(super) found: BTreeSet<String>,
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
        if let Some((_, cell)) = layout.expected_column(row) {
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
        Ok(())
    }

    /// None if the numbers are the options' own words.
    pub(super) fn first_index(&self, warnings: &mut Vec<String>) -> Result<Option<usize>> {
        let answers = || self.numbers.iter();
        if answers().all(|answer| answer.may_be_words) {
            if answers().next().is_some() && answers().all(|answer| answer.number <= answer.options)
            {
                warnings.push("the right answers are taken for what an option says, and not for its number; letters would leave no doubt".into());
            }
            return Ok(None);
        }
        if answers().any(|answer| answer.number == 0) {
            return Ok(Some(0));
        }
        if answers().any(|answer| answer.number == answer.options) {
            return Ok(Some(1));
        }
        Err(Error::usage(
            "the right options are given by number, and no row shows whether that counts from 0 or from 1",
            "say which with --first-option, or give them by letter",
        ))
    }
}
