//! Columns of text.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

use crate::text;

const GAP: &str = "  ";
const LEAST_LAST_WIDTH: usize = 20;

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
        let mut widths = vec![0; self.rows[0].len()];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = measure_text_width(cell).max(*width);
            }
        }
        let before_last: usize = widths
            .iter()
            .rev()
            .skip(1)
            .map(|width| width + GAP.len())
            .sum();
        for (index, row) in self.rows.iter().enumerate() {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&widths) {
                line += &pad_str(cell, *width, Alignment::Left, None);
                line += GAP;
            }
            line.truncate(line.trim_end().len());
            if let Some(limit) = limit {
                line = truncate_str(&line, limit.max(before_last + LEAST_LAST_WIDTH), "…")
                    .into_owned();
            }
            if index == 0 {
                line = style(line).bold().to_string();
            }
            super::write_out(&line);
        }
    }
}
