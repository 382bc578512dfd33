//! A table as a workbook, in which every cell is a text or a number.

use std::io;

use rust_xlsxwriter::{Format, Workbook};

use crate::input::table::Extent;
use crate::{Error, Result};

const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const MOST_CHARS_IN_CELL: usize = 32_767;
/// A spreadsheet shows a longer number with an exponent, or rounds it.
const MOST_NUMBER_CHARS: usize = 11;
const OTHER_FORMAT: &str = "write the table as .csv or .jsonl";

/// Its rows lie in a temporary file until it is finished.
pub(in crate::input::table) struct SheetWriter {
    workbook: Workbook,
    next_row: u32,
}

impl SheetWriter {
    pub(in crate::input::table) fn new(columns: &[String], extent: Extent) -> Result<Self> {
        if extent.rows >= MOST_ROWS
            || columns.len() > MOST_COLUMNS
            || extent.longest_cell > MOST_CHARS_IN_CELL
        {
            let limit = format!(
                "a sheet holds at most {MOST_ROWS} rows of {MOST_COLUMNS} columns, with {MOST_CHARS_IN_CELL} characters in a cell"
            );
            return Err(Error::usage(limit, OTHER_FORMAT));
        }
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet_with_constant_memory();
        let bold = Format::new().set_bold();
        (sheet.and_then(|sheet| sheet.write_row_with_format(0, 0, columns, &bold)))
            .and_then(|sheet| sheet.set_freeze_panes(1, 0))
            .map_err(|error| Error::usage(error.to_string(), OTHER_FORMAT))?;
        Ok(Self {
            workbook,
            next_row: 1,
        })
    }

    pub(in crate::input::table) fn add<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str>,
    ) -> io::Result<()> {
        let (row, sheet) = (self.next_row, self.workbook.worksheet_from_index(0));
        let sheet = sheet.map_err(io::Error::other)?;
        for (text, column) in texts.zip(0..) {
            if text.encode_utf16().count() > MOST_CHARS_IN_CELL {
                return Err(io::Error::other(format!(
                    "row {} has a cell of over {MOST_CHARS_IN_CELL} characters, which no sheet holds; {OTHER_FORMAT}",
                    row + 1
                )));
            }
            match as_number(text) {
                Some(number) => sheet.write_number(row, column, number),
                None => sheet.write_string(row, column, text),
            }
            .map_err(io::Error::other)?;
        }
        self.next_row += 1;
        Ok(())
    }

    pub(in crate::input::table) fn finish(mut self) -> io::Result<Vec<u8>> {
        self.workbook.save_to_buffer().map_err(io::Error::other)
    }
}

/// Only one that is shown as it is written, so `007` and `1.10` stay text.
fn as_number(text: &str) -> Option<f64> {
    let number: f64 = text
        .parse()
        .ok()
        .filter(|_| text.len() <= MOST_NUMBER_CHARS)?;
    (number.is_finite() && number.to_string() == text && text != "-0").then_some(number)
}
