//! A table's rows as tasks.

use std::collections::HashMap;
use std::path::Path;

use crate::input::table::{Judge, Layout, Table};
use crate::{Error, Result, text};

/// An evaluation holds its tasks and their results all at once.
const MAX_BYTES_IN_ALL: usize = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Task {
    /// Its line in the file, or its place in a JSON list.
    pub(crate) row: usize,
    pub(crate) problem: String,
    /// Any one of these is right.
    pub(crate) accepted: Vec<String>,
    /// How many earlier tasks have the same problem.
    pub(super) earlier_copies: u32,
    /// The whole row as JSON, if a check is to be given it.
    pub(super) cells: Option<String>,
}

/// The first `most` tasks, and warnings.
pub(crate) fn read(
    path: &Path,
    layout: Layout,
    most: usize,
    has_check: bool,
) -> Result<(Vec<Task>, Vec<String>)> {
    let mut layout = layout.judged_by(if has_check {
        Judge::Check
    } else {
        Judge::Answers
    });
    let table = Table::open(path, &layout)?;
    let mut warnings = table.warnings();
    let remark = layout.fit(&table, most, &mut warnings)?;
    warnings.extend(remark);

    let mut tasks = Vec::new();
    let mut copies = HashMap::<String, u32>::new();
    let mut bytes = 0;
    for row in table.rows()?.take(most) {
        let row = row?;
        let in_file = |error: Error| error.at(table.name());
        let lacks = |what: &str, hint: &str| {
            in_file(Error::usage(
                format!("row {} has no {what}", row.number),
                hint,
            ))
        };
        let problem = layout
            .problem(&row)
            .map_err(in_file)?
            .ok_or_else(|| lacks("problem", "fill it in, or remove the row"))?;
        let accepted = layout.accepted(&row).map_err(in_file)?;
        if accepted.is_empty() && !has_check {
            return Err(lacks(
                "expected answer",
                "name its column with --expected, or grade with --check",
            ));
        }
        let cells = has_check.then(|| row.json());
        bytes += problem.len() + accepted.concat().len() + cells.as_ref().map_or(0, String::len);
        if bytes > MAX_BYTES_IN_ALL {
            let message = format!("its tasks come to over {} MiB", MAX_BYTES_IN_ALL >> 20);
            return Err(in_file(Error::usage(
                message,
                format!("take the first {} with -n", tasks.len()),
            )));
        }
        let count = copies.entry(text::digest(&[&problem])).or_default();
        tasks.push(Task {
            row: row.number,
            problem,
            accepted,
            earlier_copies: *count,
            cells,
        });
        *count += 1;
    }
    Ok((tasks, warnings))
}
