//! Rows as JSON: one to a line, in a list, or in a list under a key.

use std::io::BufRead;

use super::source::{Source, Text};
use super::transcoder::LineCount;
use super::{Layout, MAX_ROW_BYTES, Row, Rows, too_large, unreadable};
use crate::json_extent::Extent;
use crate::{Error, Result, text};

const HINT: &str = "give one JSON object to a line, or a list of them";

/// How a file holds its rows.
pub(super) enum Shape {
    Lines,
    List,
    Under(String),
}

impl Shape {
    /// For a file that starts with an object, which is either its first row or all of it.
    pub(super) fn find(source: &Source, layout: &Layout) -> Result<Self> {
        let mut scanner = Scanner::new(source.text()?);
        let first = scanner.value(MAX_ROW_BYTES)?;
        let is_alone = first.is_some() && scanner.peek()?.is_none();
        if let Some(json) = first {
            let is_row = |row: Row| {
                row.cells.iter().any(|(name, cell)| {
                    layout.looks_for(name) && !cell.text().starts_with(['[', '{'])
                })
            };
            if !is_alone || serde_json::from_slice(&json).ok().is_none_or(is_row) {
                return Ok(Self::Lines);
            }
        }
        let mut scanner = Scanner::new(source.text()?);
        let mut first_list = None;
        scanner.take(b'{')?;
        while let Some(key) = scanner.next_list()? {
            if let Some(Ok(row)) = scanner.item(1)? {
                if row.names().any(|name| layout.looks_for(name)) {
                    return Ok(Self::Under(key));
                }
                first_list.get_or_insert(key);
            }
            scanner.skip_items()?;
        }
        Ok(first_list.map_or(Self::Lines, Self::Under))
    }
}

pub(super) fn rows(text: Text, shape: &Shape) -> Result<Rows> {
    let mut scanner = Scanner::new(text);
    match shape {
        Shape::Lines => {
            return Ok(Box::new(std::iter::from_fn(move || {
                scanner.line_row().transpose()
            })));
        }
        Shape::List => {}
        Shape::Under(wanted) => {
            scanner.take(b'{')?;
            while scanner.key()?.is_some_and(|key| key != *wanted) {
                scanner.value(0)?;
            }
        }
    }
    scanner.take(b'[')?;
    let mut names: Vec<String> = Vec::new();
    let mut next = move |number| match scanner.item(number)? {
        Some(row) => {
            let row = row?;
            if number == 1 {
                names = row.names().map(String::from).collect();
            }
            Ok(Some(row))
        }
        None => scanner.ensure_no_more(&names).map(|()| None),
    };
    Ok(Box::new(
        (1..).map_while(move |number| next(number).transpose()),
    ))
}

fn parse(number: usize, json: Option<Vec<u8>>) -> Result<Row> {
    let mut json = json.ok_or_else(|| too_large(number))?;
    // A value that is kept as it was written may have several lines.
    if json.contains(&b'\r') {
        json = text::with_line_feeds(&String::from_utf8_lossy(&json)).into_bytes();
    }
    let row: Row = serde_json::from_slice(&json).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 ", " at ");
        Error::usage(
            format!(
                "row {number} is not a JSON object: {}",
                text::one_line(&cause, 200)
            ),
            HINT,
        )
    })?;
    Ok(Row { number, ..row })
}

/// Steps through JSON without holding it. It only finds where values end; the parser judges those that are kept.
struct Scanner {
    text: Text,
    lines: LineCount,
}

impl Scanner {
    fn new(text: Text) -> Self {
        Self {
            text,
            lines: LineCount::default(),
        }
    }

    /// The next byte that is not white space, or the mark of a file that was joined on.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let buffer = self.text.fill_buf().map_err(unreadable)?;
            let skipped = match buffer.first() {
                _ if buffer.starts_with("\u{feff}".as_bytes()) => '\u{feff}'.len_utf8(),
                Some(byte) if byte.is_ascii_whitespace() => 1,
                byte => return Ok(byte.copied()),
            };
            self.lines.pass(&buffer[..skipped]);
            self.text.consume(skipped);
        }
    }

    /// True if `sign` came next.
    fn take(&mut self, sign: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(sign);
        if is_next {
            self.text.consume(1);
        }
        Ok(is_next)
    }

    /// The next value. One of over `limit` bytes is none, and is passed over only if the limit is zero.
    fn value(&mut self, limit: usize) -> Result<Option<Vec<u8>>> {
        self.peek()?;
        let mut json = Vec::new();
        let mut extent = Extent::default();
        loop {
            let buffer = self.text.fill_buf().map_err(unreadable)?;
            let end = extent.end_in(buffer);
            let part = &buffer[..end.unwrap_or(buffer.len())];
            if limit > 0 {
                json.extend(part);
            }
            self.lines.pass(part);
            let length = part.len();
            self.text.consume(length);
            if json.len() > limit {
                return Ok(None);
            }
            if end.is_some() || length == 0 {
                return Ok(Some(json));
            }
        }
    }

    /// The name of an object's next field, after which its value follows.
    fn key(&mut self) -> Result<Option<String>> {
        self.take(b',')?;
        if self.peek()? != Some(b'"') {
            return Ok(None);
        }
        let key = self
            .value(MAX_ROW_BYTES)?
            .and_then(|json| serde_json::from_slice(&json).ok());
        let has_value = self.take(b':')?;
        Ok(key.filter(|_| has_value))
    }

    /// Enters the next field that holds a list, and gives its name.
    fn next_list(&mut self) -> Result<Option<String>> {
        while let Some(key) = self.key()? {
            if self.take(b'[')? {
                return Ok(Some(key));
            }
            self.value(0)?;
        }
        Ok(None)
    }

    fn skip_items(&mut self) -> Result<()> {
        while self.has_item()? {
            self.value(0)?;
        }
        self.take(b']').map(drop)
    }

    fn has_item(&mut self) -> Result<bool> {
        self.take(b',')?;
        match self.peek()? {
            Some(next) => Ok(next != b']'),
            None => Err(Error::usage(
                "its list is never closed",
                "check that the file is whole",
            )),
        }
    }

    /// The next item of a list, which may be no row.
    fn item(&mut self, number: usize) -> Result<Option<Result<Row>>> {
        if !self.has_item()? {
            return Ok(None);
        }
        Ok(Some(parse(number, self.value(MAX_ROW_BYTES)?)))
    }

    fn line_row(&mut self) -> Result<Option<Row>> {
        self.take(b',')?;
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let number = self.lines.number();
        parse(number, self.value(MAX_ROW_BYTES)?).map(Some)
    }

    /// After the list of rows, which have these `names`, there must be no other like it.
    fn ensure_no_more(&mut self, names: &[String]) -> Result<()> {
        let refusal = |what: String| {
            Error::usage(
                format!("it holds more rows {what}"),
                "give a file with one list of rows",
            )
        };
        self.take(b']')?;
        if self.peek()?.is_some_and(|next| b"[{".contains(&next)) {
            return Err(refusal(format!("on line {}", self.lines.number())));
        }
        while let Some(key) = self.next_list()? {
            if let Some(Ok(row)) = self.item(1)?
                && row.names().eq(names.iter().map(String::as_str))
            {
                return Err(refusal(format!("under `{}`", text::one_line(&key, 40))));
            }
            self.skip_items()?;
        }
        Ok(())
    }
}
