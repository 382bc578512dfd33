//! An evaluation in the terminal.

use std::ops::Range;

use crate::cli::ui::{self, Table, Ui};
use crate::eval::{Arm, Evaluation, Grade, export};
use crate::text;

/// Of an arm's cells. Together they would not fit 80 columns.
const RESULTS: Range<usize> = 1..6;
const COSTS: Range<usize> = 6..10;
const MODEL_CHARS: usize = 22;
/// Of each arm.
const LISTED_ROWS: usize = 10;
const ANSWER_CHARS: usize = 60;

pub(super) fn print(evaluation: &Evaluation, ui: Ui) {
    ui.show(evaluation, || {
        for (template, number) in evaluation.templates.iter().zip(1..) {
            ui.print(&format!(
                "TEMPLATE {number}  {}",
                text::one_line(template, 66)
            ));
        }
        let by_setting = evaluation.arms.chunk_by(|a, b| a.setting() == b.setting());
        for (index, arms) in by_setting.enumerate() {
            let is_first = index == 0 && evaluation.templates.is_empty();
            let gap = if is_first { "" } else { "\n" };
            ui.print(&format!(
                "{gap}MODEL {}",
                text::one_line(&arms[0].setting(), 70)
            ));
            print_columns(arms, RESULTS);
            print_columns(arms, COSTS);
            arms.iter().for_each(|arm| print_misses(arm, ui));
        }
        evaluation.pair_tables().for_each(print_pairs);
    });
    let unsure: usize = evaluation.arms.iter().map(|arm| arm.unsure).sum();
    if unsure > 0 {
        let remedy = evaluation
            .judge_usage
            .map_or("; --judge MODEL would read them", |_| "");
        let answers = text::counted(unsure, "answer");
        ui.warn(&format!(
            "the accuracies leave out {answers} that could not be graded{remedy}"
        ));
    }
    if let Some(usage) = evaluation.judge_usage {
        let (calls, tokens) = (
            text::counted(usage.calls, "call"),
            text::counted(usage.tokens(), "token"),
        );
        ui.note(&format!("the judge took {calls} and {tokens}"));
    }
    if evaluation.reused > 0 {
        let reused = text::counted(evaluation.reused, "run");
        ui.note(&format!(
            "{reused} came from an earlier evaluation; --fresh asks again"
        ));
    }
}

fn print_columns(arms: &[Arm], columns: Range<usize>) {
    let mut table =
        Table::new(&[&export::HEADINGS[..1], &export::HEADINGS[columns.clone()]].concat());
    for arm in arms {
        let cells = arm.cells();
        table.row([&cells[..1], &cells[columns.clone()]].concat());
    }
    ui::write_out("");
    table.print_whole();
}

fn print_misses(arm: &Arm, ui: Ui) {
    for (grade, word, count) in [
        (Grade::Wrong, "WRONG", arm.wrong),
        (Grade::Unsure, "UNSURE", arm.unsure),
    ] {
        if count > 0 {
            ui.print(&format!("\n{word} in {}", arm.strategy));
        }
        let trials = arm.trials.iter().filter(|trial| trial.mark.grade == grade);
        for trial in trials.take(LISTED_ROWS) {
            let fault = text::one_line(&trial.fault(ANSWER_CHARS), 3 * ANSWER_CHARS);
            ui.print(&format!("  row {}: {fault}", trial.row));
        }
        if count > LISTED_ROWS {
            ui.print(&format!(
                "  and {} more, which --json and --html list",
                count - LISTED_ROWS
            ));
        }
    }
}

fn print_pairs((headings, rows): export::Pairs) {
    // Names of models differ at their ends.
    let shortened = |cell: String| match cell.char_indices().nth_back(MODEL_CHARS - 2) {
        Some((at, _)) if cell.chars().count() > MODEL_CHARS => format!("…{}", &cell[at..]),
        _ => cell,
    };
    let mut table = Table::new(&headings);
    for row in rows {
        table.row(row.map(shortened));
    }
    ui::write_out("");
    table.print_whole();
}
