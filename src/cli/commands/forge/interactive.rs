//! Walks a person through a session.

use super::{editor, print, save_as_sop};
use crate::cli::ui::live::Live;
use crate::cli::ui::{self, Ui, aside};
use crate::cli::{Exit, prompts, signals};
use crate::engine::{Engine, Job, Outcome, Watch};
use crate::forge::library::Query;
use crate::forge::session::Session;
use crate::forge::sop::FoundSop;
use crate::forge::{Lens, Mode, Outline, Step};
use crate::run::{Listener, Update};
use crate::{Error, ErrorKind, Result, text};

const SHOWN_LINES: usize = 20;
/// A plan with more steps is not drawn as dots.
const MAX_DOTS: usize = 20;

const MODES: [(Mode, &str); 3] = [
    (
        Mode::Chain,
        "chain: follow a saved procedure, or your own steps",
    ),
    (
        Mode::Deliberate,
        "deliberate: draft, then rewrite through each lens",
    ),
    (Mode::Seq, "seq: one step after another, until you stop"),
];

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Type,
    Edit,
    Draft,
    History,
    Pause,
    Finish,
    Undo,
    Resubmit,
}

const MOVES: [(Move, &str); 7] = [
    (Move::Type, "Type or paste it"),
    (Move::Edit, "Open the current text in my editor"),
    (Move::Draft, "Have the model draft it"),
    (Move::History, "See the history"),
    (Move::Pause, "Pause"),
    (Move::Finish, "Finish here"),
    (Move::Undo, "Take back the last step"),
];

#[derive(Clone, Copy)]
enum DraftMove {
    Accept,
    Edit,
    Redo,
    Back,
}

const DRAFT_MOVES: [(DraftMove, &str); 4] = [
    (DraftMove::Accept, "Accept it"),
    (DraftMove::Edit, "Edit it"),
    (DraftMove::Redo, "Redo it"),
    (DraftMove::Back, "Go back"),
];

/// Asks for whatever the flags left open.
pub(super) fn complete(mut outline: Outline, engine: &Engine, ui: Ui) -> Result<Outline> {
    let mode = match outline.implied_mode() {
        Some(mode) => mode,
        None => prompts::choose("Mode", &MODES)?,
    };
    outline.mode.get_or_insert(mode);
    let has_steps =
        outline.sop.is_some() || !outline.steps.is_empty() || !outline.lenses.is_empty();
    if mode == Mode::Seq || has_steps {
        return Ok(outline);
    }
    match choose_sop(mode, engine, ui)? {
        Some(sop) => outline.sop = Some(sop),
        None if mode == Mode::Chain => outline.steps = prompts::several("Step")?,
        None => {
            for role in prompts::several("Role of lens")? {
                let instruction = prompts::line(&format!("What does {role} do to the text?"))?;
                outline.lenses.push(Lens { role, instruction });
            }
        }
    }
    Ok(outline)
}

/// None when the person would rather write their own.
fn choose_sop(mode: Mode, engine: &Engine, ui: Ui) -> Result<Option<FoundSop>> {
    let (mut found, warnings) = engine.library().list(&Query::default());
    ui.warn_all(&warnings);
    found.retain(|found| mode == Mode::Chain || !found.sop.lenses.is_empty());
    let label = |found: &FoundSop| format!("{}: {}", found.sop.name, found.sop.description);
    let mut labels: Vec<String> = found.iter().map(label).collect();
    let parts = if mode == Mode::Chain {
        "steps"
    } else {
        "lenses"
    };
    labels.push(format!("(write my own {parts})"));
    let index = prompts::search("SOP (type to search)", &labels)?;
    Ok(found.into_iter().nth(index))
}

pub(super) async fn walk(engine: &Engine, session: Session, ui: Ui) -> Exit {
    let id = session.id.clone();
    // With a handler in place, Ctrl-C at a prompt is an error that can be answered, not the end of the process.
    signals::outlive_ctrl_c();
    let ending = take_steps(engine, session, ui).await;
    let Ok(Some(session)) = ending else {
        ui::write_err(&format!(
            "\nEvery submitted step is kept. Go on with:\n  rtk forge resume {id}"
        ));
        return ending.map(|_| 0);
    };
    let farewell = format!("Session {id} is {}.", session.status);
    ui::write_err(&format!("\n{}", aside().green().bold().apply_to(farewell)));
    if let Some(text) = &session.current_text {
        ui.print_answer(text, true);
    }
    save_as_sop::offer(engine, &session, ui).await?;
    Ok(0)
}

/// The finished session, or none if it was paused.
async fn take_steps(engine: &Engine, mut session: Session, ui: Ui) -> Result<Option<Session>> {
    let id = session.id.clone();
    let task = text::one_line(&session.spec.task, 200);
    ui.note(&ui::prose(&format!("session {id}: {task}"), ""));
    let mut refused: Option<String> = None;
    while let Some(step) = session.next_step() {
        show_step(&session, step);
        let mut moves = MOVES.to_vec();
        if refused.is_some() {
            moves.push((Move::Resubmit, "Submit the refused text again"));
        }
        let output = match prompts::choose("This step", &moves)? {
            Move::Resubmit => refused.clone(),
            Move::Type => {
                ui::write_err(
                    &aside()
                        .dim()
                        .apply_to("End with an empty line.")
                        .to_string(),
                );
                Some(prompts::long_text()?)
            }
            Move::Edit => {
                let current = refused.as_ref().or(session.current_text.as_ref());
                let current = current.map_or("", String::as_str);
                back_to_menu_on_error(editor::edit(step, current, ui), ui)?
            }
            Move::Draft => back_to_menu_on_error(draft(engine, &id, step, ui).await, ui)?,
            Move::History => {
                let (_, trace) = engine.session(&id).await?;
                ui::write_err(&ui::prose(&print::trace_text(&trace), ""));
                None
            }
            Move::Undo => {
                match engine.undo(&id).await {
                    Ok(view) => ui::write_err(&format!(
                        "Taken back:\n{}",
                        ui::prose(&view.undone.output, "")
                    )),
                    Err(error) => ui.error(&error),
                }
                None
            }
            Move::Pause => return Ok(None),
            Move::Finish => {
                engine.stop_session(&id).await?;
                None
            }
        };
        if let Some(output) = output.filter(|output| !output.trim().is_empty()) {
            submit(engine, &session, &output, ui).await;
            refused = Some(output);
        }
        let index = session.index;
        (session, _) = engine.session(&id).await?;
        refused = refused.filter(|_| session.index == index);
    }
    Ok(Some(session))
}

/// A text that is refused is shown again, so that it is not lost.
async fn submit(engine: &Engine, session: &Session, output: &str, ui: Ui) {
    let index = Some(session.index as u64);
    if session.next_step().is_some_and(|step| step.check.is_some()) {
        ui.note("running the step's check");
    }
    let submitted = tokio::select! {
        submitted = engine.submit(&session.id, output, index) => submitted,
        _ = tokio::signal::ctrl_c() => Err(Error::interrupted()),
    };
    if let Err(error) = submitted {
        ui.error(&error);
        ui::write_err(&format!("Your text was:\n{}", text::printable(output)));
    }
}

/// Only Ctrl-C ends the walk.
fn back_to_menu_on_error(output: Result<Option<String>>, ui: Ui) -> Result<Option<String>> {
    match output {
        Err(error) if error.kind != ErrorKind::Interrupted => {
            ui.error(&error);
            Ok(None)
        }
        other => other,
    }
}

fn show_step(session: &Session, step: &Step) {
    let number = session.index + 1;
    let place = match session.spec.plan.total() {
        Some(total) if total <= MAX_DOTS => {
            let dots = "●".repeat(session.index) + &"○".repeat(total - session.index);
            format!("{dots} Step {number} of {total}")
        }
        Some(total) => format!("Step {number} of {total}"),
        None => format!("Step {number}"),
    };
    ui::write_err(&format!(
        "\n{} · {}\n{}",
        aside().cyan().bold().apply_to(place),
        text::printable(&step.role),
        aside().bold().apply_to(ui::prose(&step.instruction, ""))
    ));
    if let Some(check) = &step.shown().check {
        ui::write_err(&format!("Check: {}", text::printable(check)));
    }
    let notes = &session.spec.plan.notes;
    if !notes.is_empty() {
        ui::write_err(&ui::quoted_markdown(notes, "! "));
    }
    if let Some(current) = &session.current_text {
        let quoted = ui::quoted_markdown(current, "│ ");
        let mut lines: Vec<&str> = quoted.lines().collect();
        if lines.len() > SHOWN_LINES {
            lines.splice(SHOWN_LINES.., ["│ … (the history has it all)"]);
        }
        ui::write_err(&aside().dim().apply_to(lines.join("\n")).to_string());
    }
}

async fn draft(engine: &Engine, id: &str, step: &Step, ui: Ui) -> Result<Option<String>> {
    let mut job = engine.job_for_session(id, true).await?.unsaved();
    loop {
        let outcome = run_draft(engine, job.clone(), ui).await?;
        let Some(text) = outcome.final_answer else {
            return outcome.error.map_or(Ok(None), Err);
        };
        ui::write_err(&format!("\n{}\n", ui::quoted_markdown(&text, "")));
        loop {
            match prompts::choose("The draft", &DRAFT_MOVES)? {
                DraftMove::Accept => return Ok(Some(text)),
                DraftMove::Edit => match editor::edit(step, &text, ui)? {
                    None => continue,
                    edited => return Ok(edited),
                },
                DraftMove::Redo => break,
                DraftMove::Back => return Ok(None),
            }
        }
        let wish = prompts::optional_line("What should change? (empty for another try)")?;
        // A wish in the context would be data, which the model is told not to follow.
        if !wish.is_empty() {
            job.problem +=
                &format!("\n\nA draft of this step was turned down. Change this: {wish}");
        }
        job = job.with_context(
            "a draft of this step that was turned down; write a different one",
            text,
        );
    }
}

async fn run_draft(engine: &Engine, job: Job, ui: Ui) -> Result<Outcome> {
    let prepared = engine.start(job).await?;
    let live = Live::start(ui);
    let watch = Watch {
        listener: without_events(live.listener()),
        ..Watch::default()
    };
    let ended = tokio::select! {
        ended = engine.drive(prepared, watch) => ended,
        _ = tokio::signal::ctrl_c() => Err(prompts::failure(std::io::ErrorKind::Interrupted)),
    };
    live.finish().await;
    Ok(ended?.outcome)
}

/// The draft is shown whole when it is done, so its event would only repeat it.
fn without_events(listener: Listener) -> Listener {
    Listener::new(move |update| {
        if !matches!(update, Update::Event(_)) {
            listener.tell(update);
        }
    })
}
