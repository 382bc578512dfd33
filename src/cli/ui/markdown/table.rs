//! A table in the columns that there are. Its cells are wrapped, and none is cut.

use console::{measure_text_width, pad_str, style};
use pulldown_cmark::Alignment;

use crate::cli::ui::wrap::wrap;

const GAP: usize = 3;
/// Where columns would have to be narrower, each row is set as a list.
const NARROWEST: usize = 8;

/// The first of `rows` has the headings.
pub(super) fn lines(rows: &[Vec<String>], alignments: &[Alignment], width: usize) -> Vec<String> {
    let Some(widths) = widths(rows, alignments.len(), width) else {
        return as_lists(rows, width);
    };
    let set = Vec::from_iter(rows.iter().map(|row| row_lines(row, &widths, alignments)));
    let is_tall = set.iter().skip(1).any(|lines| lines.len() > 1);
    let rule = itertools::join(widths.iter().map(|width| "─".repeat(*width)), "─┼─");
    let mut lines = Vec::new();
    for (index, row) in set.into_iter().enumerate() {
        if index == 1 || (index > 1 && is_tall) {
            lines.push(style(&rule).dim().to_string());
        }
        lines.extend(row);
    }
    lines
}

/// The widest columns give way first.
fn widths(rows: &[Vec<String>], count: usize, width: usize) -> Option<Vec<usize>> {
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| measure_text_width(cell))
            .max()
    };
    let natural = Vec::from_iter((0..count).map(|column| widest(column).unwrap_or(0).max(1)));
    let room = width.checked_sub(GAP * count.saturating_sub(1))?;
    let capped = |most: usize| natural.iter().map(move |own| most.min(*own));
    let most = (NARROWEST..=width)
        .rev()
        .find(|most| capped(*most).sum::<usize>() <= room)?;
    Some(capped(most).collect())
}

fn row_lines(row: &[String], widths: &[usize], alignments: &[Alignment]) -> Vec<String> {
    let cells = Vec::from_iter(
        row.iter()
            .zip(widths)
            .map(|(cell, width)| wrap(cell, *width)),
    );
    let bar = style(" │ ").dim().to_string();
    let line = |index: usize| {
        let padded = cells
            .iter()
            .zip(widths)
            .zip(alignments)
            .map(|((cell, width), alignment)| {
                let alignment = match alignment {
                    Alignment::Right => console::Alignment::Right,
                    Alignment::Center => console::Alignment::Center,
                    Alignment::Left | Alignment::None => console::Alignment::Left,
                };
                pad_str(
                    cell.get(index).map_or("", String::as_str),
                    *width,
                    alignment,
                    None,
                )
            });
        itertools::join(padded, &bar).trim_end().to_owned()
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0))
        .map(line)
        .collect()
}

fn as_lists(rows: &[Vec<String>], width: usize) -> Vec<String> {
    let [headings, rows @ ..] = rows else {
        return Vec::new();
    };
    if rows.is_empty() {
        return wrap(&headings.join(", "), width);
    }
    let list = |row: &Vec<String>| {
        let labelled = headings
            .iter()
            .zip(row)
            .map(|(heading, cell)| format!("{heading}: {cell}"));
        Vec::from_iter(labelled.flat_map(|line| wrap(&line, width)))
    };
    Vec::from_iter(rows.iter().map(list)).join(&String::new())
}
