//! `rtk sop save`.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{save, trust_own_commands};
use crate::cli::ui::Ui;
use crate::cli::{input, prompts};
use crate::engine::Engine;
use crate::forge::sop::{FoundSop, Scope, Sop, SopStep};
use crate::forge::sop_file::SopFile;
use crate::forge::{Doubt, Lens, Lines, skill};
use crate::{Error, Result, text};

/// Of a page's outline in an error.
const MAX_ROWS: usize = 100;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Its name
    name: String,
    /// A step; repeat it for each
    #[arg(long = "step", value_name = "TEXT")]
    steps: Vec<String>,
    /// Instead of steps, a lens as "role: instruction"; repeat it for each
    #[arg(long = "lens", value_name = "TEXT", conflicts_with = "steps")]
    lenses: Vec<Lens>,
    /// Who writes the draft that the lenses rewrite
    #[arg(long, value_name = "ROLE")]
    baseline_role: Option<String>,
    /// When to use it
    #[arg(short, long, value_name = "TEXT")]
    description: Option<String>,
    /// Its category
    #[arg(long)]
    category: Option<String>,
    /// Its tags
    #[arg(
        long = "tag",
        visible_alias = "tags",
        value_name = "TAG",
        value_delimiter = ','
    )]
    tags: Vec<String>,
    /// The project that it belongs to
    #[arg(long)]
    project: Option<String>,
    /// Where it came from
    #[arg(long)]
    source: Option<String>,
    /// Start from this TOML, YAML, JSON or Markdown file, or a skill; `-` is stdin
    #[arg(short, long)]
    file: Option<PathBuf>,
    /// The lines of that page on which its steps begin, such as 3,8-12
    #[arg(long, value_delimiter = ',', requires = "file", conflicts_with_all = ["steps", "lenses"])]
    lines: Vec<Lines>,
    /// Save it in the repository's .reasoning-tools/sops/
    #[arg(long)]
    local: bool,
}

pub(super) fn run(args: Args, engine: &Engine, ui: Ui) -> Result<()> {
    let scope = if args.local {
        Scope::Project
    } else {
        Scope::User
    };
    let (sop, is_vouched_for) = described(args, engine, scope, ui)?;
    let (name, understood) = (sop.name.clone(), outline_of(&sop));
    save(&engine.library(), sop, scope, ui)?;
    if !ui.json {
        ui.note(&understood);
    }
    if is_vouched_for && scope == Scope::Project {
        trust_own_commands(engine, &name)?;
    }
    Ok(())
}

/// Where a page's steps are in doubt and no `lines` are given, the user picks them.
fn read(
    path: &Path,
    mut lines: Vec<Lines>,
    engine: &Engine,
    scope: Scope,
    ui: Ui,
) -> Result<FoundSop> {
    let source = input::file_or_stdin(path)?;
    if lines.is_empty()
        && let Some(doubt) = SopFile::doubt_about(path, &source)
    {
        lines = picked(path, doubt, ui)?;
    }
    let file = SopFile::parse_with(path, &source, &lines)?;
    let found = (engine.library()).found_in(path.into(), &source, file, Scope::File);
    // `config trust` could not show the commands of such a page.
    if scope == Scope::User && !lines.is_empty() {
        engine.ensure_trusted(&found).map_err(|error| Error {
            hint: "add --local, read the file that is saved, and run `rtk config trust`".into(),
            ..error
        })?;
    }
    Ok(found)
}

fn picked(path: &Path, Doubt { cause, outline }: Doubt, ui: Ui) -> Result<Vec<Lines>> {
    let cause = format!("{}: {cause}", path.display());
    if !ui.may_prompt() {
        let rows = outline.iter().take(MAX_ROWS);
        let rows = rows.map(|part| format!("{:>9}  {}", part.lines, part.label));
        let more = (outline.len() > MAX_ROWS).then(|| format!("{:>9}", "…"));
        let hint = "add --lines with those on which its steps begin, such as --lines 3,8-12; all else becomes the notes";
        return Err(Error::usage(
            cause,
            format!("{hint}\n{}", rows.chain(more).join("\n")),
        ));
    }
    ui.note(&format!(
        "{cause}\nA heading is one step, and so is each item of a list. All else becomes the notes."
    ));
    let labels = Vec::from_iter(outline.iter().map(|part| part.label.as_str()));
    let ticked = prompts::tick("Which are the steps? (space ticks, enter saves)", &labels)?;
    let lines = Vec::from_iter(ticked.into_iter().map(|index| outline[index].lines));
    if lines.is_empty() {
        return Err(Error::usage(
            "no step is ticked, so nothing is saved",
            "tick each with the space bar",
        ));
    }
    ui.note(&format!("that is --lines {}", lines.iter().join(",")));
    Ok(lines)
}

/// The SOP that the flags describe, and whether the user stands behind its commands. With no steps given, it starts from
/// the one of that name.
fn described(args: Args, engine: &Engine, scope: Scope, ui: Ui) -> Result<(Sop, bool)> {
    let has_body = !args.steps.is_empty() || !args.lenses.is_empty();
    let mut is_vouched_for = true;
    let mut sop = Sop::default();
    let found = match &args.file.as_deref().map(skill::file_at) {
        Some(path) => Some(read(path, args.lines, engine, scope, ui)?),
        None if has_body => {
            // There is no flag for a check, so a step that is given again must keep its own.
            let earlier = engine.library().get(&args.name).ok();
            let earlier =
                earlier.filter(|found| found.scope == scope && found.sop.checks().next().is_some());
            earlier.map(|found| FoundSop {
                sop: Sop {
                    steps: found.sop.steps,
                    ..Sop::default()
                },
                ..found
            })
        }
        None => engine.library().get(&args.name).ok(),
    };
    if let Some(found) = found {
        ui.warn_all(&found.warnings);
        // The user's own library is trusted, so a repository's commands must not reach it unread.
        if scope == Scope::User {
            engine.ensure_trusted(&found)?;
        }
        is_vouched_for = engine.ensure_trusted(&found).is_ok();
        sop = found.sop;
    }
    let name = Path::new(&args.name);
    if !has_body && sop.steps_count() == 0 && name.is_file() {
        return Err(Error::usage(
            format!(
                "{} is a file, and stands where the SOP's name belongs",
                name.display()
            ),
            format!(
                "to save what it holds, write `rtk sop save {} --file {}`",
                name.file_stem().unwrap_or_default().display(),
                name.display()
            ),
        ));
    }
    if has_body {
        sop.steps = with_checks_kept(args.steps, &sop.steps, ui);
        sop.lenses = args.lenses;
    } else if sop.steps_count() == 0 && ui.may_prompt() {
        sop.steps = prompts::several("Step")?
            .into_iter()
            .map(SopStep::from)
            .collect();
    }
    if let Some(description) = args.description {
        sop.description = description;
    } else if sop.description.is_empty() && !has_body && ui.may_prompt() {
        sop.description = prompts::optional_line("When is it used?")?;
    }
    if !args.tags.is_empty() {
        sop.tags = args.tags.iter().map(|tag| tag.trim().into()).collect();
    }
    let sop = Sop {
        name: args.name,
        category: args.category.or(sop.category),
        project: args.project.or(sop.project),
        source: args.source.or(sop.source),
        baseline_role: args.baseline_role.or(sop.baseline_role),
        ..sop
    };
    Ok((sop, is_vouched_for))
}

/// What has been understood, a line for each step.
fn outline_of(sop: &Sop) -> String {
    let start = |text: &str| text::one_line(text.lines().next().unwrap_or_default(), 72);
    let step = |step: &SopStep| match &step.check {
        Some(check) => format!(
            "{}\n      check: {}",
            start(&step.instruction),
            text::one_line(check, 200)
        ),
        None => start(&step.instruction),
    };
    let lenses = sop
        .lenses
        .iter()
        .map(|lens| start(&format!("{}: {}", lens.role, lens.instruction)));
    let steps = sop.steps.iter().map(step).chain(lenses).zip(1..);
    let mut lines = Vec::from_iter(steps.map(|(step, number)| format!("{number:>4}. {step}")));
    if !sop.notes.is_empty() {
        let length = text::counted(sop.notes.lines().count(), "line");
        lines.push(format!(
            "every step has {length} of notes, from: {}",
            text::one_line(&sop.notes, 40)
        ));
    }
    if let needed @ [_, ..] = &sop.missing_variables(&Default::default())[..] {
        lines.push(format!("it needs --var for {}", text::some_of(needed, 10)));
    }
    lines.join("\n")
}

fn with_checks_kept(instructions: Vec<String>, earlier: &[SopStep], ui: Ui) -> Vec<SopStep> {
    let step = |instruction: String| {
        let same = earlier
            .iter()
            .find(|step| step.instruction.trim() == instruction.trim());
        same.cloned().unwrap_or_else(|| instruction.into())
    };
    let steps: Vec<SopStep> = instructions.into_iter().map(step).collect();
    for gone in earlier.iter().filter(|step| !steps.contains(step)) {
        if let Some(check) = &gone.check {
            ui.warn(&format!(
                "the check `{check}` is gone with its step; `rtk sop edit` can put it on another"
            ));
        }
    }
    steps
}
