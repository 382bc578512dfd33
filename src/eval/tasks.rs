//! Task files, as programs and spreadsheets save them.

use std::collections::BTreeMap;
use std::path::Path;

use csv::StringRecord;
use serde_json::value::RawValue;

use crate::{Error, Result, text};

const MAX_FILE_BYTES: usize = 256 << 20;
const PROBLEM: [&str; 3] = ["problem", "question", "input"];
const EXPECTED: [&str; 3] = ["expected", "answer", "target"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    /// Its line in the file.
    pub(crate) row: usize,
    pub(crate) problem: String,
    pub(crate) expected: Option<String>,
}

struct Row {
    line: usize,
    /// By their columns' names, in lower case.
    cells: BTreeMap<String, String>,
}

pub(crate) fn read(path: &Path, needs_expected: bool) -> Result<Vec<Task>> {
    let source = text::read_file_up_to(path, MAX_FILE_BYTES)?;
    parse(&source, needs_expected).map_err(|cause| {
        Error::usage(
            format!("{}: {cause}", path.display()),
            "give JSONL or CSV with `problem` and `expected`, or grade with --check",
        )
    })
}

fn parse(source: &str, needs_expected: bool) -> Result<Vec<Task>, String> {
    let source = text::with_line_feeds(source);
    let rows = match source.trim_start().chars().next() {
        Some('{') => json_lines(&source)?,
        Some('[') => json_array(&source)?,
        _ => table(&source)?,
    };
    if rows.is_empty() {
        return Err("it holds no tasks".into());
    }
    rows.iter().map(|row| row.task(needs_expected)).collect()
}

impl Row {
    /// A number stays as it was written, however long it is.
    fn of_json(line: usize, json: &str) -> Result<Self, String> {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 ", " at ");
            format!("row {line} is not a JSON object: {cause}")
        })?;
        let mut cells = BTreeMap::new();
        for (name, raw) in fields {
            let cell = match serde_json::from_str::<Option<String>>(raw.get()) {
                Ok(text_or_null) => text_or_null.unwrap_or_default(),
                Err(_) => raw.get().to_owned(),
            };
            cells.insert(name.trim().to_lowercase(), cell);
        }
        Ok(Self { line, cells })
    }

    /// The first of these columns that holds anything.
    fn cell(&self, names: [&str; 3]) -> Option<String> {
        let cells = names.iter().filter_map(|name| self.cells.get(*name));
        cells
            .map(|cell| cell.trim())
            .find(|cell| !cell.is_empty())
            .map(String::from)
    }

    fn task(&self, needs_expected: bool) -> Result<Task, String> {
        let row = self.line;
        let problem = self
            .cell(PROBLEM)
            .ok_or(format!("row {row} has no problem"))?;
        text::check_size(&format!("row {row}"), problem.len()).map_err(|error| error.message)?;
        let expected = self.cell(EXPECTED);
        if needs_expected && expected.is_none() {
            return Err(format!("row {row} has no expected answer"));
        }
        Ok(Task {
            row,
            problem,
            expected,
        })
    }
}

fn json_lines(source: &str) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    for (json, line) in source.lines().zip(1..) {
        if !json.trim().is_empty() {
            rows.push(Row::of_json(line, json.trim_start_matches('\u{feff}'))?);
        }
    }
    Ok(rows)
}

fn json_array(source: &str) -> Result<Vec<Row>, String> {
    let items: Vec<&RawValue> =
        serde_json::from_str(source).map_err(|error| format!("it is not a JSON list: {error}"))?;
    items
        .into_iter()
        .zip(1..)
        .map(|(item, number)| Row::of_json(number, item.get()))
        .collect()
}

struct Header {
    delimiter: u8,
    /// How many records stand above it.
    index: usize,
    names: Vec<String>,
}

fn records(source: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(source.as_bytes())
        .into_records()
}

fn as_names(record: &StringRecord) -> Vec<String> {
    record
        .iter()
        .map(|name| name.trim().trim_matches('"').to_lowercase())
        .collect()
}

/// A spreadsheet may put a title or a `sep=` line above it.
fn find_header(source: &str) -> Option<Header> {
    for delimiter in *b",;\t|" {
        for (index, record) in records(source, delimiter).take(10).flatten().enumerate() {
            let names = as_names(&record);
            if names.iter().any(|name| PROBLEM.contains(&name.as_str())) {
                return Some(Header {
                    delimiter,
                    index,
                    names,
                });
            }
        }
    }
    None
}

fn table(source: &str) -> Result<Vec<Row>, String> {
    let header = find_header(source).ok_or("row 1 names no column problem, question or input")?;
    for name in PROBLEM.iter().chain(&EXPECTED) {
        if header.names.iter().filter(|own| own == name).count() > 1 {
            return Err(format!(
                "row {} names the column {name} twice",
                header.index + 1
            ));
        }
    }
    let is_filled = |cell: &str| !cell.trim().is_empty();
    let mut rows = Vec::new();
    for record in records(source, header.delimiter).skip(header.index + 1) {
        let record = record.map_err(|error| error.to_string())?;
        let line = record
            .position()
            .map_or(0, |position| position.line() as usize);
        if has_unclosed_quote(&record, source) {
            return Err(format!("row {line} opens a quote that is never closed"));
        }
        if record.iter().skip(header.names.len()).any(is_filled) {
            return Err(format!(
                "row {line} has {} cells under {} headings; put quotes around text that holds a separator",
                record.len(),
                header.names.len()
            ));
        }
        // Files that were joined repeat their header.
        if record.iter().any(is_filled) && as_names(&record) != header.names {
            let cells = header
                .names
                .iter()
                .cloned()
                .zip(record.iter().map(String::from));
            rows.push(Row {
                line,
                cells: cells.collect(),
            });
        }
    }
    Ok(rows)
}

/// Such a quote swallows the rest of the file as one cell.
fn has_unclosed_quote(record: &StringRecord, source: &str) -> bool {
    let last = record.iter().next_back().unwrap_or_default();
    last.contains('\n') && source.ends_with(&last.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_form_gives_the_same_task() {
        for source in [
            "problem,expected\n\"a, b\",18446744073709551617\n,\n",
            "sep=;\r\n Question ;Answer;\r\na, b;18446744073709551617;\r\n",
            "id\tinput\ttarget\r7\ta, b\t18446744073709551617",
            "\n{\"Question\": \"a, b\", \"answer\": 18446744073709551617}\n\n",
            "[{\"problem\": \"a, b\", \"expected\": \"18446744073709551617\"}]",
        ] {
            let tasks = parse(source, true).unwrap();
            assert_eq!(
                (
                    tasks.len(),
                    tasks[0].problem.as_str(),
                    tasks[0].expected.as_deref()
                ),
                (1, "a, b", Some("18446744073709551617")),
                "{source}"
            );
        }
    }

    #[test]
    fn a_fault_names_its_row() {
        for (source, cause) in [
            ("problem,expected\na,1\nb,1,000\n", "row 3 has 3 cells"),
            ("problem,expected\na,\n", "row 2 has no expected"),
            ("problem,expected\na,\"1\nb,2\n", "row 2 opens a quote"),
            ("a,1\n", "row 1 names no column"),
            (
                "{\"problem\": \"a\", \"expected\": 1}\n{oops\n",
                "row 2 is not a JSON object",
            ),
        ] {
            assert!(
                parse(source, true).unwrap_err().starts_with(cause),
                "{source}"
            );
        }
    }
}
