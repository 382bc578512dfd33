//! A sheet's cells as text, row by row.

use calamine::{DataRef, Dimensions};
use csv::StringRecord;

use super::{MAX_BYTES, Workbook, broken, ensure_within};
use crate::input::table::MAX_COLUMNS;
use crate::input::table::number_format::{FIRST_WITH_EXPONENT, as_shown, date_or_time, number};
use crate::{Error, Result};

/// About what a row and a cell take in memory, beside their text.
const ROW_BYTES: usize = 128;
const CELL_BYTES: usize = 8;
/// From here on, a spreadsheet's numbers have gaps between them.
const FIRST_INEXACT: f64 = (1_u64 << 53) as f64;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

#[derive(Default)]
pub(super) struct Cells {
    pub(super) records: Vec<(usize, StringRecord)>,
    pub(super) errors: Vec<(Position, String)>,
    /// A warning about the first number that may have lost digits when it was typed in.
    pub(super) rounded: Option<String>,
    bytes: usize,
}

impl Cells {
    /// It stops at the first cell after `most_rows` that hold anything.
    pub(super) fn of(workbook: &mut Workbook<'_>, name: &str, most_rows: usize) -> Result<Self> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(broken)?;
        let mut cells = Self::default();
        while cells.records.len() <= most_rows
            && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)?
        {
            let format = reader
                .styles()
                .get(style)
                .and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            let text = cells.text(cell.get_value(), format, cell.get_position())?;
            if !text.is_empty() {
                cells.add(cell.get_position(), &text)?;
            }
        }
        Ok(cells)
    }

    fn text(&mut self, value: &DataRef<'_>, format: &str, position: Position) -> Result<String> {
        Ok(match value {
            DataRef::Empty => String::new(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
            DataRef::Bool(is_true) => is_true.to_string().to_uppercase(),
            DataRef::Int(whole) => whole.to_string(),
            DataRef::Float(value) => {
                self.mind_digits(*value, position)?;
                number(*value, format)
            }
            DataRef::DateTime(time) => date_or_time(time),
            DataRef::Error(error) => {
                self.errors.push((position, error.to_string()));
                self.bytes += ROW_BYTES;
                error.to_string()
            }
        })
    }

    /// Gives the value of each `merged` cell below the header to all of its rows, in its first column.
    pub(super) fn fill_down(&mut self, merged: &[Dimensions], header_number: usize) -> Result<()> {
        let place = |row: u32| {
            self.records
                .partition_point(|(number, _)| *number <= row as usize)
        };
        let mut copies = Vec::new();
        for area in merged
            .iter()
            .filter(|area| area.start.0 as usize >= header_number)
        {
            let (top, below) = (place(area.start.0), place(area.start.0.saturating_add(1)));
            let column = area.start.1 as usize;
            let first = self.records[top..below].first();
            let Some(text) = first.and_then(|(_, record)| record.get(column)) else {
                continue;
            };
            for index in below..place(area.end.0.saturating_add(1)) {
                let added = column.saturating_sub(self.records[index].1.len());
                self.bytes += size_of::<(usize, usize, String)>() + added * CELL_BYTES + text.len();
                ensure_within("the text of its sheet", self.bytes, MAX_BYTES)?;
                copies.push((index, column, text.to_owned()));
            }
        }
        copies.sort_unstable();
        for row in copies.chunk_by(|one, next| one.0 == next.0) {
            let record = &mut self.records[row[0].0].1;
            let mut texts = Vec::from_iter(record.iter());
            for (_, column, text) in row {
                texts.resize(texts.len().max(column + 1), "");
                texts[*column] = text;
            }
            *record = StringRecord::from(texts);
        }
        Ok(())
    }

    /// An id that is kept as a number must not come back as another.
    fn mind_digits(&mut self, value: f64, position: Position) -> Result<()> {
        if !(FIRST_INEXACT..FIRST_WITH_EXPONENT).contains(&value.abs()) {
            return Ok(());
        }
        let (cell, advice) = (address(position), "keep such numbers as text");
        if as_shown(value) != value {
            return Err(Error::usage(
                format!("cell {cell} holds a number with more digits than a spreadsheet keeps"),
                advice,
            ));
        }
        self.rounded.get_or_insert(format!(
            "cell {cell} holds {value}, which a spreadsheet may have rounded; {advice}"
        ));
        Ok(())
    }

    fn add(&mut self, position: Position, text: &str) -> Result<()> {
        let (number, column) = (position.0 as usize + 1, position.1 as usize);
        if self.records.last().is_none_or(|(last, _)| *last < number) {
            self.records.push((number, StringRecord::new()));
            self.bytes += ROW_BYTES;
        }
        let is_next = |(last, record): &&mut (usize, StringRecord)| {
            *last == number && (record.len()..MAX_COLUMNS).contains(&column)
        };
        let Some((_, record)) = self.records.last_mut().filter(is_next) else {
            return Err(broken(format!(
                "cell {} is out of place",
                address(position)
            )));
        };
        self.bytes += (column + 1 - record.len()) * CELL_BYTES + text.len();
        record.extend(std::iter::repeat_n("", column - record.len()));
        record.push_field(text);
        ensure_within("the text of its sheet", self.bytes, MAX_BYTES)
    }
}

/// As in `AB12`.
pub(super) fn address((row, column): Position) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|place| char::from(b'A' + (place % 26) as u8)));
    format!(
        "{}{}",
        String::from_iter(letters.iter().rev()),
        u64::from(row) + 1
    )
}
