//! CSV and its kin.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use csv::StringRecord;

use super::source::Text;
use super::{Cell, Layout, MAX_ROW_BYTES, Row, Rows, too_large, unreadable};
use crate::{Error, Result};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// For a table of one column. UTF-8 never holds this byte.
const NO_DELIMITER: u8 = 0xff;
/// A spreadsheet may put a title or a `sep=` line above the header.
const MOST_RECORDS_ABOVE: usize = 20;
const SAMPLE_BYTES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Header {
    /// None where there is one column, in which any sign is text.
    pub(super) delimiter: Option<u8>,
    /// From 1.
    line: usize,
    names: Vec<Arc<str>>,
    /// Some line above it is as wide, and so may be more than a title.
    has_rows_above: bool,
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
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
    pub(super) fn find(text: Text, layout: &Layout) -> Result<Self> {
        let mut sample = Vec::new();
        text.take(SAMPLE_BYTES)
            .read_to_end(&mut sample)
            .map_err(unreadable)?;
        let mut best = (0, 0, Self::default());
        for delimiter in DELIMITERS {
            let mut widest_above = 0;
            for record in reader(&sample[..], delimiter)
                .into_records()
                .take(MOST_RECORDS_ABOVE + 1)
                .flatten()
            {
                let names = as_names(&record);
                let wanted = layout.likeness_to_header(&names);
                let has_rows_above = widest_above >= names.len().max(2);
                widest_above = widest_above.max(names.len());
                let width = if wanted == 0 { names.len() } else { 0 };
                if (wanted, width) > (best.0, best.1) {
                    let start = record.position().map_or(0, csv::Position::byte) as usize;
                    let blank_lines = sample[start..].iter().take_while(|byte| **byte == b'\n');
                    let above = &sample[..start + blank_lines.count()];
                    let header = Self {
                        delimiter: (record.len() > 1).then_some(delimiter),
                        line: memchr::memchr_iter(b'\n', above).count() + 1,
                        names,
                        has_rows_above,
                    };
                    best = (wanted, width, header);
                }
            }
        }
        Ok(best.2)
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.has_rows_above.then(|| {
            format!(
                "line {} is taken for the header, and the lines above it are left out",
                self.line
            )
        })
    }

    /// None for a record that holds no row.
    fn row(&self, record: &StringRecord, number: usize) -> Result<Option<Row>> {
        let is_filled = |cell: &str| !cell.trim().is_empty();
        if record.iter().skip(self.names.len()).any(is_filled) {
            return Err(Error::usage(
                format!(
                    "row {number} has {} cells under {} headings",
                    record.len(),
                    self.names.len()
                ),
                "put quotes around text that holds a separator",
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

pub(super) fn rows(text: Text, header: Header) -> Rows {
    let mut splitter = Splitter {
        text,
        delimiter: header.delimiter.unwrap_or(NO_DELIMITER),
        line: 0,
    };
    let mut parser = reader(io::Cursor::new(Vec::new()), splitter.delimiter);
    let mut next = move || loop {
        let Some((number, raw)) = splitter.record_below(header.line)? else {
            return Ok(None);
        };
        *parser.get_mut() = io::Cursor::new(raw);
        let mut record = StringRecord::new();
        parser
            .seek_raw(io::SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| parser.read_record(&mut record))
            .map_err(|error| unreadable(error.into()))?;
        if let Some(row) = header.row(&record, number)? {
            return Ok(Some(row));
        }
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

/// Finds where each record ends. The parser would take a stray quote, and swallow the rows after it or drop the quote.
struct Splitter {
    text: Text,
    delimiter: u8,
    /// The last that was read.
    line: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    CellStart,
    Bare,
    Quoted,
    /// It is either the cell's end or the first of two.
    AfterQuote,
}

impl Splitter {
    /// The next record below the line `top`, with its own first line.
    fn record_below(&mut self, top: usize) -> Result<Option<(usize, Vec<u8>)>> {
        while self.line < top {
            self.text.skip_until(b'\n').map_err(unreadable)?;
            self.line += 1;
        }
        let number = self.line + 1;
        let stray = |fault: &str| {
            Error::usage(
                format!("row {number} {fault}"),
                "put the whole cell in quotes, and write each quote inside it twice",
            )
        };
        let mut raw = Vec::new();
        let mut state = State::CellStart;
        loop {
            let start = raw.len();
            let room = (MAX_ROW_BYTES + 1 - start) as u64;
            let read = self
                .text
                .by_ref()
                .take(room)
                .read_until(b'\n', &mut raw)
                .map_err(unreadable)?;
            self.line += 1;
            if raw.len() > MAX_ROW_BYTES {
                return Err(too_large(number));
            }
            for byte in &raw[start..] {
                state = self
                    .after(state, *byte)
                    .ok_or_else(|| stray("has a stray quote"))?;
            }
            if state != State::Quoted {
                return Ok((!raw.is_empty()).then_some((number, raw)));
            }
            if read == 0 {
                return Err(stray("opens a quote that is never closed"));
            }
        }
    }

    /// None if `byte` may not come here. A quote inside a bare cell is text, as in `a 5" nail`.
    fn after(&self, state: State, byte: u8) -> Option<State> {
        match (state, byte) {
            (State::CellStart | State::AfterQuote, b'"') => Some(State::Quoted),
            (State::Quoted, b'"') => Some(State::AfterQuote),
            (State::Quoted, _) => Some(State::Quoted),
            _ if byte == self.delimiter || byte == b'\n' => Some(State::CellStart),
            (State::AfterQuote, b' ') => Some(State::AfterQuote),
            (State::AfterQuote, _) => None,
            (State::CellStart | State::Bare, _) => Some(State::Bare),
        }
    }
}
