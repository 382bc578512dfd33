//! The row that names a table's columns, in CSV or in a sheet.

use std::sync::Arc;

use csv::StringRecord;

use super::{Cell, Layout, Row};
use crate::{Error, Result, text};

/// A spreadsheet may put a title or a `sep=` line above the header.
pub(super) const MOST_RECORDS_ABOVE: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Header {
    /// Its line or row, from 1.
    pub(super) number: usize,
    names: Vec<Arc<str>>,
    /// With those that have no name.
    pub(super) cells: usize,
    likeness: usize,
    /// Some record above it is as wide, and so may be more than a title.
    has_rows_above: bool,
    /// No empty line parts it from that record.
    is_among_rows: bool,
}

fn as_name(cell: &str) -> &str {
    cell.trim().trim_matches(['"', '\u{feff}'])
}

fn as_names(record: &StringRecord) -> Vec<Arc<str>> {
    let mut names: Vec<Arc<str>> = record.iter().map(|cell| as_name(cell).into()).collect();
    while names.last().is_some_and(|name| name.is_empty()) {
        names.pop();
    }
    names
}

impl Header {
    /// The first record that is most like the header that is looked for. Where none is, the first of the widest.
    pub(super) fn among(
        records: impl Iterator<Item = (usize, StringRecord)>,
        layout: &Layout,
    ) -> Self {
        let mut best = Self::default();
        let (mut widest, mut widest_since_gap, mut next_number) = (0, 0, 0);
        for (number, record) in records.take(MOST_RECORDS_ABOVE + 1) {
            let names = as_names(&record);
            let width = names.len();
            if number > next_number || width == 0 {
                widest_since_gap = 0;
            }
            let header = Self {
                number,
                cells: record.len(),
                likeness: layout.likeness_to_header(&names),
                has_rows_above: widest >= width.max(2),
                is_among_rows: widest_since_gap >= width.max(2),
                names,
            };
            if header.rank() > best.rank() {
                best = header;
            }
            widest = widest.max(width);
            widest_since_gap = widest_since_gap.max(width);
            next_number = number + 1 + record.as_slice().matches('\n').count();
        }
        best
    }

    /// Whether it has a column that is looked for.
    pub(super) fn is_wanted(&self) -> bool {
        self.likeness > 0
    }

    pub(super) fn rank(&self) -> (usize, usize) {
        let width = if self.likeness == 0 {
            self.names.len()
        } else {
            0
        };
        (self.likeness, width)
    }

    /// One word such as `question` may as well be a cell, in a table whose columns have other names.
    pub(super) fn ensure_no_row(&self) -> Result<()> {
        if !self.is_among_rows || self.likeness != 1 {
            return Ok(());
        }
        let names = Vec::from_iter(self.names.iter().map(|name| text::one_line(name, 40)));
        Err(Error::usage(
            format!(
                "row {} ({}) could be the header, or a row like those above it",
                self.number,
                text::some_of(&names, 6)
            ),
            "if it is the header, remove the rows above it; if not, name the columns to ask about with --template",
        ))
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.has_rows_above.then(|| {
            format!(
                "line {} is taken for the header, and the lines above it are left out",
                self.number
            )
        })
    }

    pub(super) fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", |name| name)
    }

    /// None for a record that holds no row.
    pub(super) fn row(&self, record: &StringRecord, number: usize) -> Result<Option<Row>> {
        let is_filled = |cell: &str| !cell.trim().is_empty();
        if record.iter().skip(self.names.len()).any(is_filled) {
            return Err(Error::usage(
                format!(
                    "row {number} has {} cells under {} headings",
                    record.len(),
                    self.names.len()
                ),
                "put quotes around text that holds a separator, or give every column a heading",
            ));
        }
        // Files that were joined repeat their header.
        let mut pairs = record.iter().zip(&self.names);
        let is_header = self.names.len() > 1
            && record.len() >= self.names.len()
            && pairs.all(|(cell, name)| as_name(cell) == &**name);
        if is_header || !record.iter().any(is_filled) {
            return Ok(None);
        }
        let texts = record.iter().chain(std::iter::repeat(""));
        let cells = self
            .names
            .iter()
            .cloned()
            .zip(texts.map(|text| Cell::Text(text.into())));
        Ok(Some(Row {
            number,
            cells: cells.collect(),
        }))
    }
}
