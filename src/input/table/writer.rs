//! Rows out. No cell becomes a formula in a spreadsheet.

use std::borrow::Cow;
use std::io;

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
}

/// Turns rows into lines, each with its line feed.
pub(crate) struct Writer {
    style: Style,
    columns: Vec<String>,
}

impl Writer {
    pub(crate) fn new(style: Style, columns: Vec<String>) -> Self {
        Self { style, columns }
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

    pub(crate) fn line(&self, row: &Row) -> io::Result<String> {
        let Style::Delimited { delimiter, .. } = self.style else {
            // A value that is kept as it was written may have had several lines.
            return Ok(row.json().replace('\n', " ") + "\n");
        };
        let mut unwritten: Vec<_> = row.cells.iter().collect();
        let texts = self.columns.iter().map(|column| {
            let place = unwritten.iter().position(|(name, _)| **name == **column);
            match place.map(|place| &unwritten.remove(place).1) {
                // Where cells are parted by semicolons, a spreadsheet would read 0.002 as 2.
                Some(cell @ Cell::Json(_)) if delimiter == b';' && NUMBER.is_match(cell.text()) => {
                    cell.text().replace('.', ",").into()
                }
                cell => Cow::from(cell.map_or("", Cell::text)),
            }
        });
        record(delimiter, texts)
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
