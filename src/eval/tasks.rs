//! A table's rows as tasks.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::Grading;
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

/// The first `most` tasks as each layout puts them, and warnings. With a rubric, a row needs no expected answer.
pub(crate) fn read(
    path: &Path,
    layouts: Vec<Layout>,
    most: usize,
    grading: &Grading,
) -> Result<(Vec<Vec<Task>>, Vec<String>)> {
    let judge = match grading.check {
        Some(_) => Judge::Check,
        None => Judge::Answers,
    };
    let layouts = Vec::from_iter(layouts.into_iter().map(|layout| layout.judged_by(judge)));
    let table = Table::open(path, &layouts.first().cloned().unwrap_or_default())?;
    let (mut all, mut warnings) = (Vec::new(), table.warnings());
    for mut layout in layouts {
        let remark = layout.fit(&table, most, &mut warnings)?;
        warnings.extend(remark);
        all.push(tasks_in(&table, &layout, most, grading)?);
    }
    Ok((all, warnings.into_iter().unique().collect()))
}

fn tasks_in(table: &Table, layout: &Layout, most: usize, grading: &Grading) -> Result<Vec<Task>> {
    let has_check = grading.check.is_some();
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
        if accepted.is_empty() && !has_check && grading.rubric.is_none() {
            return Err(lacks(
                "expected answer",
                "name its column with --expected, or grade with --check or --rubric",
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
    Ok(tasks)
}
