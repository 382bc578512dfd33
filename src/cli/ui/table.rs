//! Columns of text.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

use crate::text;

pub(in crate::cli) struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(in crate::cli) fn new(headings: &[&str]) -> Self {
        Self {
            rows: vec![
                headings
                    .iter()
                    .map(|heading| (*heading).to_owned())
                    .collect(),
            ],
        }
    }

    pub(in crate::cli) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(
            cells
                .into_iter()
                .map(|cell| text::printable(&text::one_line(&cell, 300)).into_owned())
                .collect(),
        );
    }

    /// On a terminal, the last column gives way so that a row stays on its line.
    pub(in crate::cli) fn print(&self) {
        self.print_within(super::width_of(&Term::stdout()));
    }

    /// For paths and figures, which are no use cut.
    pub(in crate::cli) fn print_whole(&self) {
        self.print_within(None);
    }

    fn print_within(&self, limit: Option<usize>) {
        if self.rows.len() == 1 {
            return;
        }
        let width_of = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| measure_text_width(cell))
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.rows[0].len()).map(width_of).collect();
        let before_last: usize = widths.iter().rev().skip(1).map(|width| width + 2).sum();
        let limit = limit.map(|width| width.max(before_last + 20));
        for (index, row) in self.rows.iter().enumerate() {
            let line = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None))
                .collect::<Vec<_>>()
                .join("  ");
            let line = limit.map_or(line.trim_end().into(), |limit| {
                truncate_str(line.trim_end(), limit, "…")
            });
            super::write_out(&if index == 0 {
                style(line).bold().to_string()
            } else {
                line.into_owned()
            });
        }
    }
}
