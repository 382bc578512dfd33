//! Offers to keep a finished session's steps as an SOP.

use crate::Result;
use crate::cli::commands::sop;
use crate::cli::prompts;
use crate::cli::ui::Ui;
use crate::engine::Engine;
use crate::forge::library::Library;
use crate::forge::session::Session;
use crate::forge::sop::{Scope, Sop};
use crate::forge::{Lens, Mode, StepKind};

pub(super) async fn offer(engine: &Engine, session: &Session, ui: Ui) -> Result<()> {
    let has_own_steps = session.spec.plan.sop.is_none() && session.index > 0;
    if !has_own_steps || !prompts::confirm("Save these steps as an SOP?")? {
        return Ok(());
    }
    let library = engine.library();
    let mut sop = steps_of(engine, session).await?;
    sop.name = ask_name(&library, ui)?;
    sop.description = prompts::optional_line("When is it used?")?;
    sop::save(&library, sop, Scope::User, ui)
}

async fn steps_of(engine: &Engine, session: &Session) -> Result<Sop> {
    let plan = &session.spec.plan;
    let mut sop = Sop {
        source: Some(format!("forge session {}", session.id)),
        ..Sop::default()
    };
    match plan.mode {
        // An open-ended session had no plan: what was written is the procedure.
        Mode::Seq => {
            let (_, trace) = engine.session(&session.id).await?;
            sop.steps = trace.into_iter().map(|done| done.output.into()).collect();
        }
        Mode::Chain => {
            sop.steps = plan
                .steps
                .iter()
                .map(|step| step.instruction.clone().into())
                .collect()
        }
        Mode::Deliberate => {
            sop.baseline_role = plan.steps.first().map(|step| step.role.clone());
            for step in plan.steps.iter().filter(|step| step.kind == StepKind::Lens) {
                sop.lenses.push(Lens {
                    role: step.role.clone(),
                    instruction: step.instruction.clone(),
                });
            }
        }
    }
    Ok(sop)
}

fn ask_name(library: &Library, ui: Ui) -> Result<String> {
    loop {
        let name = prompts::line("Name")?;
        if let Err(error) = library.file_of(&name) {
            ui.error(&error);
            continue;
        }
        let is_free = library.get(&name).is_err();
        if is_free || prompts::confirm("An SOP has that name. Replace it?")? {
            return Ok(name);
        }
    }
}
