//! CSV and its kin.

use std::io::{self, BufRead, Read};

use csv::StringRecord;

use super::header::Header;
use super::source::Text;
use super::{Layout, MAX_ROW_BYTES, Rows, too_large, unreadable};
use crate::{Error, Result, text};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// For a table of one column. UTF-8 never holds this byte.
const NO_DELIMITER: u8 = 0xff;
const SAMPLE_BYTES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Dialect {
    /// None where there is one column, in which any sign is text.
    pub(super) delimiter: Option<u8>,
    pub(super) header: Header,
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
}

impl Dialect {
    /// The one that gives the best header.
    pub(super) fn find(text: Text, layout: &Layout) -> Result<Self> {
        let mut sample = Vec::new();
        text.take(SAMPLE_BYTES)
            .read_to_end(&mut sample)
            .map_err(unreadable)?;
        let sample = text::with_line_feeds(&String::from_utf8_lossy(&sample)).into_bytes();
        let numbered = |record: StringRecord| {
            let start = record.position().map_or(0, csv::Position::byte) as usize;
            let blank_lines = sample[start..].iter().take_while(|byte| **byte == b'\n');
            let above = &sample[..start + blank_lines.count()];
            (memchr::memchr_iter(b'\n', above).count() + 1, record)
        };
        let mut best = Self::default();
        for delimiter in DELIMITERS {
            let records = reader(&sample[..], delimiter).into_records().flatten();
            let header = Header::among(records.map(numbered), layout);
            if header.rank() > best.header.rank() {
                let delimiter = (header.cells > 1).then_some(delimiter);
                best = Self { delimiter, header };
            }
        }
        best.header.ensure_no_row()?;
        Ok(best)
    }
}

pub(super) fn rows(text: Text, Dialect { delimiter, header }: Dialect) -> Rows {
    let mut splitter = Splitter {
        text,
        delimiter: delimiter.unwrap_or(NO_DELIMITER),
        line: 0,
    };
    let mut parser = reader(io::Cursor::new(Vec::new()), splitter.delimiter);
    let mut next = move || loop {
        let Some((number, raw)) = splitter.record_below(header.number)? else {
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
            self.add_line(&mut Vec::new())?;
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
            self.add_line(&mut raw)?;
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
            if raw.len() == start {
                return Err(stray("opens a quote that is never closed"));
            }
        }
    }

    /// With its end as it is written, which within quotes is part of a cell. It stops once `raw` is over the limit.
    fn add_line(&mut self, raw: &mut Vec<u8>) -> Result<()> {
        self.line += 1;
        while raw.len() <= MAX_ROW_BYTES {
            let ready = self.text.fill_buf().map_err(unreadable)?;
            let end = memchr::memchr2(b'\r', b'\n', ready);
            let length = end.map_or(ready.len(), |end| end + 1);
            raw.extend(&ready[..length]);
            self.text.consume(length);
            if end.is_some()
                && raw.ends_with(b"\r")
                && self.text.fill_buf().map_err(unreadable)?.starts_with(b"\n")
            {
                raw.push(b'\n');
                self.text.consume(1);
            }
            if end.is_some() || length == 0 {
                break;
            }
        }
        Ok(())
    }

    /// None if `byte` may not come here. A quote inside a bare cell is text, as in `a 5" nail`.
    fn after(&self, state: State, byte: u8) -> Option<State> {
        match (state, byte) {
            (State::CellStart | State::AfterQuote, b'"') => Some(State::Quoted),
            (State::Quoted, b'"') => Some(State::AfterQuote),
            (State::Quoted, _) => Some(State::Quoted),
            _ if byte == self.delimiter || b"\r\n".contains(&byte) => Some(State::CellStart),
            (State::AfterQuote, b' ') => Some(State::AfterQuote),
            (State::AfterQuote, _) => None,
            (State::CellStart | State::Bare, _) => Some(State::Bare),
        }
    }
}
