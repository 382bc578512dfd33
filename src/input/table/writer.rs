//! Rows out. No cell becomes a formula in a spreadsheet.

use std::borrow::Cow;
use std::io;

use super::workbook::writer::SheetWriter;
use super::{Cell, Row};
use crate::pattern::{Pattern, pattern};

static NUMBER: Pattern = pattern!(r"^[-+]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?$");

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Delimited {
        delimiter: u8,
        /// With a byte order mark, without which Excel does not take a file for UTF-8.
        marks_encoding: bool,
    },
    JsonLines,
    Workbook,
}

/// How large a table is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub(super) rows: usize,
    /// In UTF-16's units, as a spreadsheet counts.
    pub(super) longest_cell: usize,
}

impl Extent {
    pub(crate) fn add(&mut self, row: &Row) {
        self.rows += 1;
        let lengths = (row.cells.iter()).map(|(_, cell)| cell.text().encode_utf16().count());
        self.longest_cell = lengths.fold(self.longest_cell, usize::max);
    }
}

/// Turns rows into the bytes of a file, as they come.
pub(crate) struct Writer {
    style: Style,
    columns: Vec<String>,
    sheet: Option<SheetWriter>,
}

impl Writer {
    /// A table that the style cannot hold is refused here, before any row is paid for.
    pub(crate) fn new(style: Style, columns: Vec<String>, extent: Extent) -> crate::Result<Self> {
        let sheet = (style == Style::Workbook).then(|| SheetWriter::new(&columns, extent));
        Ok(Self {
            sheet: sheet.transpose()?,
            style,
            columns,
        })
    }

    pub(crate) fn opening(&self) -> io::Result<String> {
        let Style::Delimited {
            delimiter,
            marks_encoding,
        } = self.style
        else {
            return Ok(String::new());
        };
        let mark = if marks_encoding { "\u{feff}" } else { "" };
        Ok(format!(
            "{mark}{}",
            record(delimiter, self.columns.iter().map(String::as_str))?
        ))
    }

    /// With its line feed. A workbook gives nothing before its closing.
    pub(crate) fn line(&mut self, row: &Row) -> io::Result<String> {
        let mut unwritten: Vec<_> = row.cells.iter().collect();
        let cells = self.columns.iter().map(|column| {
            let place = unwritten.iter().position(|(name, _)| **name == **column);
            place.map(|place| &unwritten.remove(place).1)
        });
        match (self.style, &mut self.sheet) {
            (_, Some(sheet)) => {
                (sheet.add(cells.map(|cell| cell.map_or("", Cell::text)))).map(|()| String::new())
            }
            (Style::Delimited { delimiter, .. }, _) => {
                record(delimiter, cells.map(|cell| text_of(cell, delimiter)))
            }
            // A value that is kept as it was written may have had several lines.
            _ => Ok(row.json().replace('\n', " ") + "\n"),
        }
    }

    pub(crate) fn closing(self) -> io::Result<Vec<u8>> {
        self.sheet.map_or(Ok(Vec::new()), SheetWriter::finish)
    }
}

fn text_of(cell: Option<&Cell>, delimiter: u8) -> Cow<'_, str> {
    match cell {
        // Where cells are parted by semicolons, a spreadsheet would read 0.002 as 2.
        Some(cell @ Cell::Json(_)) if delimiter == b';' && NUMBER.is_match(cell.text()) => {
            cell.text().replace('.', ",").into()
        }
        cell => cell.map_or("", Cell::text).into(),
    }
}

fn record(delimiter: u8, texts: impl Iterator<Item = impl AsRef<str>>) -> io::Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::new());
    for text in texts {
        writer.write_field(inert(text.as_ref()).as_bytes())?;
    }
    writer.write_record(None::<&[u8]>)?;
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// After an apostrophe, a spreadsheet takes anything for text.
fn inert(text: &str) -> Cow<'_, str> {
    let could_be_formula = text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if could_be_formula && !NUMBER.is_match(text.trim()) {
        return format!("'{text}").into();
    }
    text.into()
}
