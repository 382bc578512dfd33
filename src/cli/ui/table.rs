//! Columns of text. On a terminal no row runs over into the next line.

use console::{Alignment, Term, measure_text_width, pad_str, style, truncate_str};

use super::wrap::wrap;
use crate::text;

const GAP: &str = "  ";
const LEAST_LAST_WIDTH: usize = 16;

pub(in crate::cli) struct Table {
    rows: Vec<Vec<String>>,
    spare: &'static [&'static str],
}

#[derive(Clone, Copy)]
enum LastColumn {
    MayBeCut,
    Whole,
}

impl Table {
    pub(in crate::cli) fn new(headings: &[&str]) -> Self {
        Self {
            rows: vec![headings.iter().map(ToString::to_string).collect()],
            spare: &[],
        }
    }

    /// A narrow terminal does without the columns with these headings, the first one first.
    pub(in crate::cli) fn with_spare(self, spare: &'static [&'static str]) -> Self {
        Self { spare, ..self }
    }

    pub(in crate::cli) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let shown = |cell: String| text::printable(&text::one_line(&cell, 300)).into_owned();
        let mut row: Vec<String> = cells.into_iter().map(shown).collect();
        row.resize(self.rows[0].len(), String::new());
        self.rows.push(row);
    }

    /// On a terminal, the last column gives way so that a row stays on its line.
    pub(in crate::cli) fn print(&self) {
        self.print_with(LastColumn::MayBeCut);
    }

    /// For paths and figures, which are no use cut.
    pub(in crate::cli) fn print_whole(&self) {
        self.print_with(LastColumn::Whole);
    }

    fn print_with(&self, last: LastColumn) {
        if self.rows.len() > 1 {
            let limit = super::width_of(&Term::stdout()).unwrap_or(usize::MAX);
            super::write_out(&self.lines(limit, last).join("\n"));
        }
    }

    fn lines(&self, limit: usize, last: LastColumn) -> Vec<String> {
        let fitting = (0..=self.spare.len())
            .map(|left_out| self.columns_without(&self.spare[..left_out]))
            .find(|columns| least_width(columns, last) <= limit);
        match fitting {
            Some(columns) => self.in_columns(&columns, limit),
            None => self.in_blocks(limit),
        }
    }

    fn columns_without(&self, headings: &[&str]) -> Vec<Column> {
        let kept =
            (0..self.rows[0].len()).filter(|index| !headings.contains(&&*self.rows[0][*index]));
        let measured = |index: usize| {
            let widths = self.rows.iter().map(|row| measure_text_width(&row[index]));
            Column {
                index,
                width: widths.max().unwrap_or_default(),
            }
        };
        kept.map(measured).collect()
    }

    fn in_columns(&self, columns: &[Column], limit: usize) -> Vec<String> {
        let line_of = |row: &Vec<String>| {
            let padded =
                |column: &Column| pad_str(&row[column.index], column.width, Alignment::Left, None);
            let cells: Vec<_> = columns.iter().map(padded).collect();
            truncate_str(cells.join(GAP).trim_end(), limit, "…").into_owned()
        };
        let mut lines: Vec<String> = self.rows.iter().map(line_of).collect();
        lines[0] = style(&lines[0]).bold().to_string();
        lines
    }

    /// Each row as its first cell, with the others below it.
    fn in_blocks(&self, limit: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for row in &self.rows[1..] {
            lines.push(style(&row[0]).bold().to_string());
            for (heading, cell) in self.rows[0].iter().zip(row).skip(1) {
                let labelled = format!("{}: {cell}", heading.to_lowercase());
                let wrapped = wrap(&labelled, limit - GAP.len());
                lines.extend(wrapped.iter().map(|line| format!("{GAP}{line}")));
            }
        }
        lines
    }
}

struct Column {
    index: usize,
    width: usize,
}

fn least_width(columns: &[Column], last: LastColumn) -> usize {
    let Some((last_column, others)) = columns.split_last() else {
        return 0;
    };
    let before: usize = others.iter().map(|column| column.width + GAP.len()).sum();
    match last {
        LastColumn::MayBeCut => before + last_column.width.min(LEAST_LAST_WIDTH),
        LastColumn::Whole => before + last_column.width,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_terminal_loses_the_end_then_spare_columns_then_the_columns() {
        let mut table = Table::new(&["ID", "WHEN", "TASK"]).with_spare(&["WHEN"]);
        table.row(["a1b2", "2031-05-06", "Why does the backup fail?"].map(String::from));
        let rows = |limit, last| table.lines(limit, last)[1..].to_vec();
        assert_eq!(
            rows(43, LastColumn::Whole),
            ["a1b2  2031-05-06  Why does the backup fail?"]
        );
        assert_eq!(
            rows(34, LastColumn::MayBeCut),
            ["a1b2  2031-05-06  Why does the ba…"]
        );
        assert_eq!(
            rows(33, LastColumn::MayBeCut),
            ["a1b2  Why does the backup fail?"]
        );
        assert_eq!(
            rows(28, LastColumn::Whole),
            [
                "  when: 2031-05-06",
                "  task: Why does the backup",
                "  fail?"
            ]
        );
    }
}
