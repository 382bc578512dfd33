//! Task files, as programs and spreadsheets save them.

use std::collections::BTreeMap;
use std::path::Path;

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

/// A row's line, and its cells by lower-case name.
type Row = (usize, BTreeMap<String, String>);

pub(crate) fn read(path: &Path, needs_expected: bool) -> Result<Vec<Task>> {
    parse(
        &text::read_file_up_to(path, MAX_FILE_BYTES)?,
        needs_expected,
    )
    .map_err(|cause| {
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
    let task = |(row, mut cells): Row| {
        let mut cell = |names: [&str; 3]| {
            names
                .iter()
                .find_map(|name| cells.remove(*name).filter(|cell| !cell.trim().is_empty()))
                .map(|cell| cell.trim().to_owned())
        };
        let (problem, expected) = (
            cell(PROBLEM).ok_or(format!("row {row} has no problem"))?,
            cell(EXPECTED),
        );
        text::check_size(&format!("row {row}"), problem.len()).map_err(|error| error.message)?;
        if needs_expected && expected.is_none() {
            Err(format!("row {row} has no expected answer"))
        } else {
            Ok(Task {
                row,
                problem,
                expected,
            })
        }
    };
    Some(rows.into_iter().map(task).collect::<Result<Vec<_>, _>>()?)
        .filter(|tasks| !tasks.is_empty())
        .ok_or("it holds no tasks".into())
}

/// A number stays as it was written, however long it is.
fn cells(row: usize, json: &str) -> Result<Row, String> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(|error| {
        format!(
            "row {row} is not a JSON object: {}",
            error.to_string().replace(" at line 1 ", " at ")
        )
    })?;
    let text = |raw: &RawValue| {
        serde_json::from_str::<Option<String>>(raw.get())
            .map_or(raw.get().into(), Option::unwrap_or_default)
    };
    Ok((
        row,
        fields
            .into_iter()
            .map(|(name, raw)| (name.trim().to_lowercase(), text(raw)))
            .collect(),
    ))
}

fn json_lines(source: &str) -> Result<Vec<Row>, String> {
    source
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, row)| cells(row, line.trim_start_matches('\u{feff}')))
        .collect()
}

fn json_array(source: &str) -> Result<Vec<Row>, String> {
    let items: Vec<&RawValue> =
        serde_json::from_str(source).map_err(|error| format!("it is not a JSON list: {error}"))?;
    items
        .into_iter()
        .zip(1..)
        .map(|(item, row)| cells(row, item.get()))
        .collect()
}

fn table(source: &str) -> Result<Vec<Row>, String> {
    let records = |delimiter: u8| {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(source.as_bytes())
            .into_records()
    };
    let names = |record: &csv::StringRecord| {
        record
            .iter()
            .map(|name| name.trim().trim_matches('"').to_lowercase())
            .collect::<Vec<_>>()
    };
    // A spreadsheet may put a title or a `sep=` line above the header.
    let header = b",;\t|".iter().find_map(|delimiter| {
        let mut first = records(*delimiter)
            .take(10)
            .flatten()
            .map(|record| names(&record))
            .enumerate();
        first
            .find(|(_, names)| names.iter().any(|name| PROBLEM.contains(&name.as_str())))
            .map(|(index, names)| (*delimiter, index, names))
    });
    let (delimiter, above, header) =
        header.ok_or("row 1 names no column problem, question or input")?;
    if let Some(twice) = PROBLEM
        .iter()
        .chain(&EXPECTED)
        .find(|name| header.iter().filter(|own| own == *name).count() > 1)
    {
        return Err(format!("row {} names the column {twice} twice", above + 1));
    }
    let mut rows = Vec::new();
    for record in records(delimiter).skip(above + 1) {
        let record = record.map_err(|error| error.to_string())?;
        let (row, start) = record.position().map_or((0, 0), |position| {
            (position.line() as usize, position.byte() as usize)
        });
        // An unclosed quote swallows the rest of the file as one cell.
        let rest = source.get(start..).unwrap_or_default();
        if record
            .iter()
            .next_back()
            .is_some_and(|last| last.contains('\n') && rest.ends_with(&last.replace('"', "\"\"")))
        {
            return Err(format!("row {row} opens a quote that is never closed"));
        }
        if record
            .iter()
            .skip(header.len())
            .any(|cell| !cell.trim().is_empty())
        {
            return Err(format!(
                "row {row} has {} cells under {} headings; put quotes around text that holds a separator",
                record.len(),
                header.len()
            ));
        }
        if record.iter().any(|cell| !cell.trim().is_empty()) && names(&record) != header {
            rows.push((
                row,
                header
                    .iter()
                    .cloned()
                    .zip(record.iter().map(Into::into))
                    .collect(),
            ));
        }
    }
    Ok(rows)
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
