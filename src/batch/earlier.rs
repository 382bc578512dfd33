//! A table that an earlier batch has written, and that a spreadsheet may have saved since. All of it blocks.

use std::path::Path;

use super::added::SKIPPED;
use crate::input::table::results::{OWN_COLUMNS, usual_name};
use crate::input::table::{Layout, Row, Rows, Table};
use crate::store::Status;

/// Whether the file has all the columns that a batch adds.
pub(crate) fn is_result(path: &Path) -> bool {
    let first = rows(path).and_then(|mut rows| rows.next()?.ok());
    let has_own = |row: Row| OWN_COLUMNS.iter().all(|own| cells(&row, own).count() > 0);
    first.is_some_and(has_own)
}

/// How many of its rows have an answer. None unless it is empty, or each of its rows says how it has ended.
pub(crate) fn answers_in(path: &Path) -> Option<usize> {
    if path.metadata().ok()?.len() == 0 {
        return Some(0);
    }
    let is_answer = |status: &str| match status {
        SKIPPED => Some(false),
        status => status.parse().ok().map(Status::is_final),
    };
    let of_row = |row: Row| cells(&row, "status").filter_map(is_answer).max();
    let counts = rows(path)?.map(|row| of_row(row.ok()?).map(usize::from));
    counts.reduce(|sum, count| Some(sum? + count?))?
}

/// The input may have a column of the same name.
fn cells<'a>(row: &'a Row, own: &'a str) -> impl Iterator<Item = &'a str> {
    let named = (row.cells.iter()).filter(move |(name, _)| usual_name(name) == own);
    named.map(|(_, cell)| cell.text())
}

fn rows(path: &Path) -> Option<Rows> {
    let wanted = OWN_COLUMNS.map(|name| ["{{", name, "}}"].concat()).concat();
    let layout = Layout::new(wanted.parse().ok(), None);
    // A bare `-` would be stdin.
    let table = Table::open(&Path::new(".").join(path), &layout).ok()?;
    table.rows().ok()
}
