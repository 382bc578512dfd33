//! Rows in and out: data sets as they are published, and tables as spreadsheets save them. Only a workbook is held whole.

mod choices;
mod delimited;
mod header;
mod json;
mod layout;
mod number_format;
pub(crate) mod results;
mod row;
mod source;
mod template;
#[cfg(test)]
mod tests;
mod transcoder;
mod workbook;
mod writer;

use std::io::BufRead;
use std::path::Path;

pub(crate) use self::layout::{Judge, Layout};
pub(crate) use self::row::{Cell, Row};
use self::source::Source;
pub(crate) use self::template::Template;
pub(crate) use self::writer::{Extent, Style, Writer};
use crate::text::encoding;
use crate::{Error, Result};

const MAX_ROW_BYTES: usize = 16 << 20;
const MAX_COLUMNS: usize = 20_000;

/// It ends after its first error.
pub(crate) type Rows = Box<dyn Iterator<Item = Result<Row>> + Send>;

/// A file that can be read through as often as is needed.
pub(crate) struct Table {
    source: Source,
    format: Format,
}

enum Format {
    Delimited(delimited::Dialect),
    Sheet(workbook::Sheet),
    Json(json::Shape),
}

impl Table {
    /// `-` is stdin. The header, or the list of rows, is found by the columns that `layout` looks for.
    pub(crate) fn open(path: &Path, layout: &Layout) -> Result<Self> {
        let source = Source::open(path)?;
        if source.detected.is_some_and(|detected| detected.is_doubtful) {
            return Err(crate::files::doubtful(&source.name));
        }
        let format = Format::of(&source, layout).map_err(|error| error.at(&source.name))?;
        Ok(Self { source, format })
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let guess = self
            .guess()
            .map(|guess| encoding::warning_of_guess(self.name(), &guess));
        let own = match &self.format {
            Format::Delimited(dialect) => Vec::from_iter(dialect.header.warning()),
            Format::Sheet(sheet) => sheet.warnings.clone(),
            Format::Json(_) => Vec::new(),
        };
        guess.into_iter().chain(own).collect()
    }

    fn guess(&self) -> Option<String> {
        let detected = self.source.detected?;
        let mut text = self.source.text().ok()?;
        let opening = text.fill_buf().unwrap_or_default();
        detected.guess(&String::from_utf8_lossy(opening))
    }

    pub(crate) fn rows(&self) -> Result<Rows> {
        let name = self.source.name.clone();
        let rows = self.source.text().and_then(|text| match &self.format {
            Format::Delimited(dialect) => Ok(delimited::rows(text, dialect.clone())),
            Format::Sheet(sheet) => Ok(sheet.rows()),
            Format::Json(shape) => json::rows(text, shape),
        });
        let rows = rows.map_err(|error| error.at(&name))?;
        Ok(Box::new(rows.scan(false, move |has_failed, row| {
            if std::mem::replace(has_failed, row.is_err()) {
                return None;
            }
            Some(row.map_err(|error| error.at(&name)))
        })))
    }

    /// How to write a table that opens wherever this one does.
    pub(crate) fn style(&self) -> Style {
        let delimiter = match &self.format {
            Format::Json(_) => return Style::JsonLines,
            Format::Delimited(dialect) => dialect.delimiter,
            Format::Sheet(_) => None,
        };
        let detected = self.source.detected;
        Style::Delimited {
            delimiter: delimiter.unwrap_or(b','),
            // The program that saved such a file would misread plain UTF-8.
            marks_encoding: detected
                .is_none_or(|found| found.has_bom || found.encoding != encoding_rs::UTF_8),
        }
    }
}

impl Format {
    fn of(source: &Source, layout: &Layout) -> Result<Self> {
        if source.detected.is_none() {
            return workbook::Sheet::read(source.bytes()?, layout).map(Self::Sheet);
        }
        if layout.sheet().is_some() {
            return Err(Error::usage(
                "it is no workbook, and so has no sheets",
                "leave --sheet out",
            ));
        }
        let mut text = source.text()?;
        let opening = text.fill_buf().map_err(unreadable)?.trim_ascii_start();
        // A title may stand in brackets too.
        let is_list = opening
            .strip_prefix(b"[")
            .is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric));
        if is_list {
            Ok(Self::Json(json::Shape::List))
        } else if opening.starts_with(b"{") {
            json::Shape::find(source, layout).map(Self::Json)
        } else if is_named_json(&source.name) {
            Ok(Self::Json(json::Shape::Lines))
        } else {
            delimited::Dialect::find(text, layout).map(Self::Delimited)
        }
    }
}

fn is_named_json(name: &str) -> bool {
    let name = name.to_lowercase();
    let unpacked = name.trim_end_matches(".gz");
    [".json", ".jsonl", ".ndjson"]
        .iter()
        .any(|ending| unpacked.ends_with(ending))
}

/// The names in all of a table's rows, in the order in which they first come. In JSON, each row may have its own.
#[derive(Default)]
pub(crate) struct Columns(Vec<String>);

impl Columns {
    pub(crate) fn add(&mut self, row: &Row) -> Result<()> {
        if row.names().eq(self.0.iter().map(String::as_str)) {
            return Ok(());
        }
        // A spreadsheet may have several columns of one name, or of none.
        let is_first = self.0.is_empty();
        for name in row.names() {
            if is_first || !self.0.iter().any(|known| known == name) {
                self.0.push(name.into());
            }
        }
        if self.0.len() > MAX_COLUMNS {
            return Err(Error::usage(
                format!("the table has over {MAX_COLUMNS} columns"),
                "leave some out",
            ));
        }
        Ok(())
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.0
    }
}

fn unreadable(error: std::io::Error) -> Error {
    match error.downcast::<Error>() {
        Ok(error) => error,
        Err(error) => Error::usage(
            format!("it cannot be read: {error}"),
            "check that the file is whole",
        ),
    }
}

fn too_large(row: usize) -> Error {
    Error::usage(
        format!("row {row} is over {} MiB", MAX_ROW_BYTES >> 20),
        "look for a quote or a bracket in it that is never closed",
    )
}
