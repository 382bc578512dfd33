//! The flags that say which steps a session has.

use std::path::PathBuf;

use crate::Result;
use crate::cli::ui::Ui;
use crate::cli::{flags, prompts};
use crate::engine::{Engine, Job};
use crate::forge::sop;
use crate::forge::{Lens, LensFile, Mode, Outline};
use crate::task::ProjectScope;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Plan")]
pub(in crate::cli) struct PlanArgs {
    /// Left out, it follows from the other flags
    #[arg(long, value_parser = flags::one_of::<Mode>())]
    mode: Option<Mode>,
    /// seq and chain: who is thinking
    #[arg(long)]
    role: Option<String>,
    /// chain: a step; repeat it for each
    #[arg(long = "step", value_name = "TEXT", conflicts_with = "sop")]
    steps: Vec<String>,
    /// A saved procedure's name, or the path of its file
    #[arg(long, value_name = "NAME")]
    sop: Option<String>,
    /// Fill {{NAME}} in the SOP; repeat it for each
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    variables: Vec<(String, String)>,
    /// deliberate: who writes the first draft
    #[arg(long, value_name = "ROLE")]
    baseline_role: Option<String>,
    /// deliberate: a lens as "role: instruction"; repeat it for each
    #[arg(long = "lens", value_name = "TEXT")]
    lenses: Vec<Lens>,
    /// deliberate: a file of lenses
    #[arg(long = "lenses", value_name = "FILE")]
    lens_file: Option<PathBuf>,
}

impl PlanArgs {
    pub(in crate::cli) fn of_sop(name: &str) -> Self {
        Self {
            sop: Some(name.into()),
            ..Self::default()
        }
    }

    /// One in which a model does the steps, for any problem.
    pub(in crate::cli) async fn job(self, engine: &Engine, ui: Ui) -> Result<Job> {
        let outline = self.outline(engine, ui).await?;
        engine.job_for_outline(outline, String::new(), &ProjectScope::default())
    }

    pub(super) async fn outline(self, engine: &Engine, ui: Ui) -> Result<Outline> {
        let from_file = match &self.lens_file {
            Some(path) => LensFile::read(path)?,
            None => LensFile::default(),
        };
        let sop = match &self.sop {
            Some(path) if sop::is_path(path) => Some(engine.library().get_or_read(path)?),
            Some(name) => Some(engine.sop(name).await?),
            None => None,
        };
        if let Some(found) = &sop {
            ui.warn_all(&found.warnings);
        }
        Ok(Outline {
            mode: self.mode,
            role: self.role,
            steps: self.steps,
            baseline_role: self.baseline_role.or(from_file.baseline_role),
            lenses: [from_file.lenses, self.lenses].concat(),
            sop,
            variables: self.variables.into_iter().collect(),
        })
    }
}

fn variable(written: &str) -> Result<(String, String), &'static str> {
    let (name, value) = written.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

/// A person is asked for those that are missing.
pub(super) fn with_variables(mut outline: Outline, ui: Ui) -> Result<Outline> {
    if let Some(found) = outline.sop.as_ref().filter(|_| ui.may_prompt()) {
        for name in found.sop.missing_variables(&outline.variables) {
            let value = prompts::line(&name)?;
            outline.variables.insert(name, value);
        }
    }
    Ok(outline)
}
