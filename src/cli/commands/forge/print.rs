//! What forge's commands print.

use std::fmt::Write;

use crate::cli::ui::{self, Table, Ui};
use crate::engine::views::{Listed, Review, StepView, Stopped, Undone};
use crate::forge::{Done, Step};
use crate::text;

pub(super) fn step(view: &StepView, ui: Ui) {
    ui.show(view, || match &view.next_step {
        Some(step) => {
            print_open_step(view, step, ui);
            ui.print(&format!("\n{}", view.guidance));
        }
        None => {
            ui.print_answer(&view.current_text, true);
            note_ending(&view.session_id, view.status, view.index, ui);
        }
    });
}

pub(super) fn undone(view: &Undone, ui: Ui) {
    ui.show(view, || {
        ui.print(&format!(
            "Taken back:\n{}\n\n",
            view.undone.output.trim_end()
        ));
        step(&view.open, ui);
    });
}

/// Context and a check may be code, so their lines stay as they are.
fn print_open_step(view: &StepView, step: &Step, ui: Ui) {
    let mut title = format!("Session {} · step {}", view.session_id, view.index + 1);
    if let Some(total) = view.total {
        let _ = write!(title, " of {total}");
    }
    if let Some(task) = &view.task {
        let _ = write!(title, "\nTask: {task}");
    }
    ui.print_prose(&title);
    for source in &view.context {
        ui.print(&format!(
            "Context from {}:\n{}",
            source.name,
            source.text.trim_end()
        ));
        ui.print("");
    }
    ui.print_prose(&format!(
        "Role: {}\nInstruction: {}",
        step.role, step.instruction
    ));
    if let Some(check) = &step.check {
        ui.print(&format!("Check: {check}"));
    }
    if !view.notes.is_empty() {
        ui.print("Notes for every step:");
        ui.print_markdown(&view.notes);
    }
    if !view.current_text.is_empty() {
        ui.print("Current text:");
        ui.print_markdown(&view.current_text);
    }
}

pub(super) fn stopped(stopped: &Stopped, ui: Ui) {
    ui.show(stopped, || {
        if let Some(text) = &stopped.final_output {
            ui.print_answer(text, true);
        }
        note_ending(&stopped.session_id, stopped.status, stopped.steps_done, ui);
    });
}

fn note_ending(id: &str, status: impl std::fmt::Display, steps: usize, ui: Ui) {
    ui.note(&format!(
        "{id} is {status}, after {}",
        text::counted(steps, "step")
    ));
}

pub(super) fn review(review: &Review, ui: Ui) {
    let (id, trace) = (&review.session_id, trace_text(&review.trace));
    let title = format!("{id} · {} · {}", review.mode, review.status);
    let text = format!("{title}\nTask: {}\n{trace}", review.task);
    ui.show(review, || ui.print_prose(&text));
}

pub(super) fn trace_text(trace: &[Done]) -> String {
    let mut out = String::new();
    for (done, number) in trace.iter().zip(1..) {
        let (role, instruction, output) = (&done.role, &done.instruction, done.output.trim_end());
        let passed = if done.checked {
            " (its check passed)"
        } else {
            ""
        };
        let _ = write!(out, "\n{number}. {role}: {instruction}{passed}\n{output}\n");
    }
    out
}

pub(super) fn sessions(sessions: &[Listed], limit: usize, ui: Ui) {
    let mut table = Table::new(&["ID", "UPDATED", "MODE", "STATUS", "STEPS", "TASK"])
        .with_spare(&["MODE", "UPDATED"]);
    for session in sessions {
        let total = session.total.map_or("?".into(), |total| total.to_string());
        table.row([
            session.session_id.clone(),
            ui::local_time(&session.updated),
            session.mode.into(),
            session.status.to_string(),
            format!("{}/{total}", session.index),
            session.task.clone(),
        ]);
    }
    ui.show(&sessions, || table.print());
    ui.note_count(sessions.len(), limit, "sessions");
}
