//! A table that an earlier batch has written. Its header is its first line, so nothing is guessed. All of it blocks.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use super::added::{OWN_COLUMNS, usual_name};
use crate::input::table::{Row, Style};
use crate::store::Status;
use crate::text::MAX_INPUT_BYTES;

/// Whether the file has all the columns that a batch adds.
pub(crate) fn is_result(path: &Path) -> bool {
    let has_own = |names: &[String]| {
        let has = |own: &&str| names.iter().any(|name| usual_name(name) == *own);
        OWN_COLUMNS.iter().all(has)
    };
    match json_rows(path).next() {
        Some(row) => has_own(&Vec::from_iter(
            row.cells.iter().map(|(name, _)| name.to_string()),
        )),
        None => headers(path).any(|(_, names)| has_own(&names)),
    }
}

/// How many of its rows have an answer. Any other file has none.
pub(crate) fn answers_in(path: &Path) -> usize {
    let is_answer = |name: &str, cell: &str| {
        usual_name(name) == "status" && cell.parse().is_ok_and(Status::is_final)
    };
    let has_answer = |row: &Row| {
        row.cells
            .iter()
            .any(|(name, cell)| is_answer(name, cell.text()))
    };
    let in_delimited = |(delimiter, names): (u8, Vec<String>)| {
        let has_answer = |cells: &Vec<String>| {
            let mut named = names.iter().zip(cells);
            named.any(|(name, cell)| is_answer(name, cell))
        };
        records(path, delimiter, u64::MAX)
            .skip(1)
            .filter(has_answer)
            .count()
    };
    let in_json = json_rows(path).filter(has_answer).count();
    let has_status =
        |(_, names): &(u8, Vec<String>)| names.iter().any(|name| usual_name(name) == "status");
    headers(path)
        .filter(has_status)
        .map(in_delimited)
        .fold(in_json, usize::max)
}

fn json_rows(path: &Path) -> impl Iterator<Item = Row> {
    let rows = |file| serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter();
    File::open(path)
        .into_iter()
        .flat_map(rows)
        .map_while(Result::ok)
}

/// The first line, as each delimiter parts it.
fn headers(path: &Path) -> impl Iterator<Item = (u8, Vec<String>)> {
    let first = |delimiter| {
        Some((
            delimiter,
            records(path, delimiter, MAX_INPUT_BYTES as u64).next()?,
        ))
    };
    Style::DELIMITERS.into_iter().filter_map(first)
}

fn records(path: &Path, delimiter: u8, most_bytes: u64) -> impl Iterator<Item = Vec<String>> {
    let read = move |file: File| {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter);
        reader
            .from_reader(file.take(most_bytes))
            .into_byte_records()
    };
    let records = File::open(path)
        .into_iter()
        .flat_map(read)
        .map_while(Result::ok);
    records.map(|record| {
        record
            .iter()
            .map(|cell| String::from_utf8_lossy(cell).into())
            .collect()
    })
}
