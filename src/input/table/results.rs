//! The names of the columns that a batch adds, by which they are known when its table is read again.

use itertools::Itertools;

use super::Row;

/// Goes before a name that the table has already.
pub(crate) const PREFIX: &str = "rtk_";
/// Every batch adds them.
pub(crate) const OWN_COLUMNS: [&str; 5] = ["answer", "status", "cost_usd", "tokens", "error"];
/// With `--escalate`.
pub(crate) const MODEL_COLUMN: &str = "answered_by";

pub(crate) fn usual_name(name: &str) -> &str {
    name.trim_start_matches(PREFIX)
}

/// Those of the row's columns that earlier batches have added, the fields of their answers among them.
pub(super) fn added_to(row: &Row) -> Vec<&str> {
    let count = |usual: &str| row.names().filter(|name| usual_name(name) == usual).count();
    let batches = OWN_COLUMNS.into_iter().map(count).min().unwrap_or(0);
    let answers = row
        .cells
        .iter()
        .rev()
        .filter(|(name, _)| usual_name(name) == "answer");
    let answers: Vec<Row> = answers
        .take(batches)
        .flat_map(|(_, cell)| serde_json::from_str(cell.text()))
        .collect();
    let own = OWN_COLUMNS.into_iter().chain([MODEL_COLUMN]);
    let added = std::iter::repeat_n(own, batches).flatten();
    let added = added.chain(answers.iter().flat_map(Row::names)).counts();
    // Where there are more of a name than were added, the one without the prefix is the user's.
    let is_added = |name: &&str| {
        name.starts_with(PREFIX) || added.get(name).is_some_and(|times| count(name) <= *times)
    };
    row.names().filter(is_added).collect()
}
