//! Walks a person through a session.

use super::prompts;
use crate::cli::commands::{Exit, sop};
use crate::cli::signals;
use crate::cli::ui::live::Live;
use crate::cli::ui::{self, Ui, aside, compose};
use crate::engine::{Engine, Watch};
use crate::forge::library::Query;
use crate::forge::session::Session;
use crate::forge::sop::{Scope, Sop};
use crate::forge::{Lens, Mode, Outline, Plan, Step, StepKind};
use crate::run::{Listener, Update};
use crate::{Error, Result, text};

const SHOWN_LINES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Type,
    Edit,
    Draft,
    History,
    Pause,
    Finish,
}

/// Asks for whatever the flags left open.
pub(super) fn complete(mut outline: Outline, engine: &Engine, ui: Ui) -> Result<Outline> {
    let modes = [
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
    let mode = outline
        .implied_mode()
        .map_or_else(|| prompts::choose("Mode", &modes), Ok)?;
    outline.mode = outline.mode.or(Some(mode));
    if mode == Mode::Seq
        || outline.sop.is_some()
        || !outline.steps.is_empty()
        || !outline.lenses.is_empty()
    {
        return Ok(outline);
    }
    let (mut found, warnings) = engine.library().list(&Query::default());
    warnings.iter().for_each(|warning| ui.warn(warning));
    found.retain(|found| mode == Mode::Chain || !found.sop.lenses.is_empty());
    let own = if mode == Mode::Chain {
        "(write my own steps)"
    } else {
        "(write my own lenses)"
    };
    let labels: Vec<_> = found
        .iter()
        .map(|found| format!("{}: {}", found.sop.name, found.sop.description))
        .chain([own.into()])
        .collect();
    outline.sop = found
        .into_iter()
        .nth(prompts::search("SOP (type to search)", &labels)?);
    if outline.sop.is_none() && mode == Mode::Chain {
        outline.steps = prompts::several("Step")?;
    } else if outline.sop.is_none() {
        for role in prompts::several("Role of lens")? {
            outline.lenses.push(Lens {
                instruction: prompts::line(&format!("What does {role} do to the text?"), false)?,
                role,
            });
        }
    }
    Ok(outline)
}

pub(super) async fn walk(engine: &Engine, session: Session, ui: Ui) -> Exit {
    let id = session.id.clone();
    // With a handler in place, Ctrl-C at a prompt is an error that can be answered, not the end of the process.
    signals::outlive_ctrl_c();
    let ending = steps(engine, session, ui).await;
    if !matches!(ending, Ok(Some(_))) {
        ui::write_err(&format!(
            "\nEvery submitted step is kept. Go on with: rtk forge resume {id}"
        ));
    }
    if let Some(session) = ending? {
        finish(engine, &session, ui).await?;
    }
    Ok(0)
}

/// The finished session, or none if it was paused.
async fn steps(engine: &Engine, mut session: Session, ui: Ui) -> Result<Option<Session>> {
    let moves = [
        (Move::Type, "Type or paste it"),
        (Move::Edit, "Open the current text in my editor"),
        (Move::Draft, "Have the model draft it"),
        (Move::History, "See the history"),
        (Move::Pause, "Pause"),
        (Move::Finish, "Finish here"),
    ];
    ui.note(&format!(
        "session {}: {}",
        session.id,
        text::one_line(&session.spec.task, 200)
    ));
    while let Some(step) = session.next_step().cloned() {
        show_step(&session, &step);
        let output = match prompts::choose("This step", &moves)? {
            Move::Type => {
                ui::write_err(
                    &aside()
                        .dim()
                        .apply_to("End with an empty line.")
                        .to_string(),
                );
                Some(compose::read().map_err(prompts::failure)?)
            }
            Move::Edit => prompts::edit(session.current_text.as_deref().unwrap_or_default(), ".md")
                .unwrap_or_else(|error| recover(&error, ui)),
            Move::Draft => match draft(engine, &session.id, ui).await {
                Err(error) if error.kind != crate::ErrorKind::Interrupted => recover(&error, ui),
                drafted => drafted?,
            },
            Move::History => {
                ui::write_err(&text::printable(&super::trace_text(
                    &engine.session(&session.id).await?.1,
                )));
                None
            }
            Move::Pause => return Ok(None),
            Move::Finish => {
                engine.stop_session(&session.id).await?;
                None
            }
        };
        if let Some(output) = output.filter(|output| !output.trim().is_empty())
            && let Err(error) = engine
                .submit(&session.id, &output, Some(session.index as u64))
                .await
        {
            ui.error(&error);
            ui::write_err(&format!("Your text was:\n{}", text::printable(&output)));
        }
        session = engine.session(&session.id).await?.0;
    }
    Ok(Some(session))
}

fn recover(error: &Error, ui: Ui) -> Option<String> {
    ui.error(error);
    None
}

fn show_step(session: &Session, step: &Step) {
    let place = match session.spec.plan.total() {
        Some(total) if total <= 20 => format!(
            "{}{} Step {} of {total}",
            "●".repeat(session.index),
            "○".repeat(total - session.index),
            session.index + 1
        ),
        Some(total) => format!("Step {} of {total}", session.index + 1),
        None => format!("Step {}", session.index + 1),
    };
    ui::write_err(&format!(
        "\n{} · {}\n{}",
        aside().cyan().bold().apply_to(place),
        text::printable(&step.role),
        aside().bold().apply_to(text::printable(&step.instruction))
    ));
    if let Some(current) = &session.current_text {
        let mut lines: Vec<_> = current
            .lines()
            .take(SHOWN_LINES)
            .map(|line| format!("│ {}", text::printable(line)))
            .collect();
        lines.extend(
            current
                .lines()
                .nth(SHOWN_LINES)
                .map(|_| "│ … (the history has it all)".into()),
        );
        ui::write_err(&aside().dim().apply_to(lines.join("\n")).to_string());
    }
}

async fn draft(engine: &Engine, id: &str, ui: Ui) -> Result<Option<String>> {
    #[derive(Clone, Copy)]
    enum Choice {
        Accept,
        Edit,
        Redo,
        Back,
    }
    let mut job = engine.job_for_session(id, true).await?.unsaved();
    loop {
        let prepared = engine.start(job.clone()).await?;
        let live = Live::start(ui, false);
        let (cancel, listener) = (tokio_util::sync::CancellationToken::new(), live.listener());
        let work = engine.drive(
            prepared,
            Watch {
                listener: without_events(listener),
                cancel,
            },
        );
        let ended = tokio::select! {
            ended = work => ended,
            _ = tokio::signal::ctrl_c() => Err(prompts::failure(std::io::ErrorKind::Interrupted)),
        };
        live.finish(&[]).await;
        let outcome = ended?.outcome;
        let Some(text) = outcome.final_answer else {
            return outcome.error.map_or(Ok(None), Err);
        };
        ui::write_err(&format!("\n{}\n", text::printable(&text)));
        let choices = [
            (Choice::Accept, "Accept it"),
            (Choice::Edit, "Edit it"),
            (Choice::Redo, "Redo it"),
            (Choice::Back, "Go back"),
        ];
        match prompts::choose("The draft", &choices)? {
            Choice::Accept => return Ok(Some(text)),
            Choice::Edit => return prompts::edit(&text, ".md"),
            Choice::Redo => {
                job = job.with_context(
                    "a draft of this step that was turned down; write a different one",
                    text,
                )
            }
            Choice::Back => return Ok(None),
        }
    }
}

/// The draft is shown whole when it is done, so its event would only repeat it.
fn without_events(listener: Listener) -> Listener {
    Listener::new(move |update| {
        if !matches!(update, Update::Event(_)) {
            listener.tell(update);
        }
    })
}

async fn finish(engine: &Engine, session: &Session, ui: Ui) -> Result<()> {
    ui::write_err(&format!(
        "\n{}",
        aside()
            .green()
            .bold()
            .apply_to(format!("Session {} is {}.", session.id, session.status))
    ));
    session
        .current_text
        .iter()
        .for_each(|text| ui.print_answer(text, true));
    let Plan {
        mode,
        steps,
        sop: from,
    } = &session.spec.plan;
    if from.is_some() || session.index == 0 || !prompts::confirm("Save these steps as an SOP?")? {
        return Ok(());
    }
    let mut sop = Sop {
        source: Some(format!("forge session {}", session.id)),
        ..Sop::default()
    };
    match mode {
        // An open-ended session had no plan: what was written is the procedure.
        Mode::Seq => {
            sop.steps = engine
                .session(&session.id)
                .await?
                .1
                .into_iter()
                .map(|done| done.output)
                .collect()
        }
        Mode::Chain => sop.steps = steps.iter().map(|step| step.instruction.clone()).collect(),
        Mode::Deliberate => {
            sop.baseline_role = steps.first().map(|step| step.role.clone());
            let lenses = steps.iter().filter(|step| step.kind == StepKind::Lens);
            sop.lenses = lenses
                .map(|step| Lens {
                    role: step.role.clone(),
                    instruction: step.instruction.clone(),
                })
                .collect();
        }
    }
    let library = engine.library();
    loop {
        sop.name = prompts::line("Name", false)?;
        match library.file_of(&sop.name) {
            Err(error) => ui.error(&error),
            Ok(_)
                if library.get(&sop.name).is_ok()
                    && !prompts::confirm("An SOP has that name. Replace it?")? => {}
            Ok(_) => break,
        }
    }
    sop.description = prompts::line("When is it used?", true)?;
    sop::report_saved(&library, library.save(sop, Scope::User)?, ui);
    Ok(())
}
