//! `rtk sop`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Exit;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples, input, prompts};
use crate::config::trust;
use crate::engine::Engine;
use crate::forge::library::{Library, Query};
use crate::forge::sop::{FoundSop, Scope, Sop, SopStep};
use crate::forge::sop_file::SopFile;
use crate::forge::{Lens, skill};
use crate::{Error, Result, files, text};

/// Keep a library of standard operating procedures
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk sop list", "rtk forge start \"Why do backups fail?\" --sop debug"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Save an SOP, or update the one of that name
    #[command(after_help = examples(&["rtk sop save release --step \"Run the tests\" --step \"Tag it\" --description \"Before a release\""]))]
    Save(Box<SaveArgs>),
    /// List the SOPs
    #[command(after_help = examples(&["rtk sop list --tag review"]))]
    List(ListArgs),
    /// Print an SOP, as a file that `save -f` reads
    #[command(after_help = examples(&["rtk sop get code-review"]))]
    Get {
        /// Its name
        name: String,
    },
    /// Write an SOP as an Agent Skill, which has the agent go through forge
    #[command(after_help = examples(&["rtk sop export debug --skill .agents/skills"]))]
    Export {
        /// Its name
        name: String,
        /// The folder of skills; the file is DIR/NAME/SKILL.md
        #[arg(long, value_name = "DIR")]
        skill: PathBuf,
    },
    /// Open an SOP in your editor; a built-in one becomes your own
    #[command(after_help = examples(&["rtk sop edit debug"]))]
    Edit {
        /// Its name
        name: String,
    },
    /// Delete an SOP; a built-in one stays deleted through upgrades
    #[command(after_help = examples(&["rtk sop delete release"]))]
    Delete {
        /// Its name
        name: String,
    },
}

#[derive(Debug, clap::Args)]
struct ListArgs {
    /// Only those whose name or description holds these words
    words: Vec<String>,
    /// Only this category
    #[arg(long)]
    category: Option<String>,
    /// Only those with this tag
    #[arg(long)]
    tag: Option<String>,
}

#[derive(Debug, clap::Args)]
struct SaveArgs {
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
    /// The heading in that file under which the steps are
    #[arg(long, value_name = "HEADING", requires = "file")]
    under: Option<String>,
    /// Save it in the repository's .reasoning-tools/sops/
    #[arg(long)]
    local: bool,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let ui = context.ui;
    let library = engine.library();
    match args.action {
        Action::Save(args) => {
            let scope = if args.local {
                Scope::Project
            } else {
                Scope::User
            };
            let (sop, is_vouched_for) = described(*args, &engine, scope, ui)?;
            let (name, understood) = (sop.name.clone(), outline_of(&sop));
            save(&library, sop, scope, ui)?;
            if !ui.json {
                ui.note(&understood);
            }
            if is_vouched_for && scope == Scope::Project {
                trust_own_commands(&engine, &name)?;
            }
        }
        Action::List(args) => {
            list(&library, args, ui);
            super::advise_import(&engine, ui).await;
        }
        Action::Get { name } => {
            let found = engine.sop(&name).await?;
            ui.warn_all(&found.warnings);
            let source = found.sop.to_toml()?;
            ui.show(&found, || ui.print(&source));
        }
        Action::Export { name, skill } => export(&engine, &name, &skill, ui).await?,
        Action::Edit { name } => edit(&engine, &name, ui)?,
        Action::Delete { name } => delete(&library, &name, ui)?,
    }
    Ok(0)
}

/// The SOP that the flags describe, and whether the user stands behind its commands. With no steps given, it starts from
/// the one of that name.
fn described(args: SaveArgs, engine: &Engine, scope: Scope, ui: Ui) -> Result<(Sop, bool)> {
    let has_body = !args.steps.is_empty() || !args.lenses.is_empty();
    let mut is_vouched_for = true;
    let mut sop = Sop::default();
    let found = match &args.file.as_deref().map(skill::file_at) {
        Some(path) if args.under.is_none() && engine.library().has_come_with_project(path) => {
            Some(engine.library().get_or_read(&path.to_string_lossy())?)
        }
        Some(path) => {
            let file =
                SopFile::parse_under(path, &input::file_or_stdin(path)?, args.under.as_deref())?;
            ui.warn_all(&file.warnings);
            sop = file.sop;
            None
        }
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

async fn export(engine: &Engine, name: &str, folder: &Path, ui: Ui) -> Result<()> {
    let found = engine.sop(name).await?;
    ui.warn_all(&found.warnings);
    let path = skill::write(folder, &found.sop.skill_name()?, &found.sop.to_skill()?)?;
    if engine.ensure_trusted(&found).is_ok() {
        trust::accept(&engine.config.places, &path)?;
    }
    let path = path.display().to_string();
    ui.confirm(
        &json!({"action": "exported", "name": name, "path": path}),
        &format!("wrote {path}"),
    );
    Ok(())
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

/// A repository's file that the user has just written needs no accepting.
fn trust_own_commands(engine: &Engine, name: &str) -> Result<()> {
    match engine.library().get(name) {
        Ok(FoundSop {
            is_untrusted: true,
            path: Some(path),
            ..
        }) => trust::accept(&engine.config.places, &path),
        _ => Ok(()),
    }
}

pub(super) fn save(library: &Library, sop: Sop, scope: Scope, ui: Ui) -> Result<()> {
    let (found, is_new) = library.save(sop, scope)?;
    let action = if is_new { "saved" } else { "updated" };
    ui.confirm(
        &found.saved(is_new),
        &format!("{action} {}", found.describe()),
    );
    if let Some(warning) = library.shadow_of(&found) {
        ui.warn(&warning);
    }
    Ok(())
}

fn list(library: &Library, args: ListArgs, ui: Ui) {
    let query = Query {
        category: args.category,
        tag: args.tag,
        words: Some(args.words.join(" ")),
    };
    let (found, warnings) = library.list(&query);
    ui.warn_all(&warnings);
    let mut table = Table::new(&["NAME", "STEPS", "CATEGORY", "FROM", "DESCRIPTION"])
        .with_spare(&["CATEGORY", "FROM"]);
    for FoundSop { sop, scope, .. } in found.clone() {
        table.row([
            sop.name.clone(),
            sop.steps_count().to_string(),
            sop.category.unwrap_or("-".into()),
            scope.to_string(),
            sop.description,
        ]);
    }
    ui.show(&FoundSop::listing(&found), || table.print());
    ui.note_count(found.len(), usize::MAX, "SOPs match");
}

fn delete(library: &Library, name: &str, ui: Ui) -> Result<()> {
    library.delete(name)?;
    ui.confirm(
        &json!({"action": "deleted", "name": name}),
        &format!("deleted {name}"),
    );
    if let Ok(uncovered) = library.get(name) {
        ui.note(&format!("that name now means {}", uncovered.describe()));
    }
    Ok(())
}

/// The file is edited as text, so that its comments and layout stay.
fn edit(engine: &Engine, name: &str, ui: Ui) -> Result<()> {
    let library = engine.library();
    let was_vouched_for = library
        .get(name)
        .is_ok_and(|found| engine.ensure_trusted(&found).is_ok());
    let (path, source) = match library.file_of(name)? {
        Some(path) => (path.clone(), files::read(&path)?),
        None => (library.user_file(name)?, library.get(name)?.sop.to_toml()?),
    };
    let has_editor = std::env::var_os("VISUAL").is_some() || std::env::var_os("EDITOR").is_some();
    if !ui.may_prompt() && !has_editor {
        return Err(Error::usage(
            "there is no terminal to edit in",
            "set EDITOR, or use `rtk sop get` and `rtk sop save -f`",
        ));
    }
    let ending = format!(".{}", path.extension().unwrap_or_default().display());
    let stamp = files::Stamp::at(&path);
    let edited = prompts::edit(&source, &ending)?;
    let Some(edited) = edited.filter(|edited| edited.trim() != source.trim()) else {
        ui.note("nothing was changed");
        return Ok(());
    };
    let parsed = match files::Stamp::at(&path) == stamp {
        true => SopFile::parse(Path::new(path.file_name().unwrap_or_default()), &edited),
        false => Err(Error::usage(
            format!("{} was changed meanwhile", path.display()),
            "",
        )),
    };
    match parsed {
        Ok(file) => ui.warn_all(&file.warnings),
        Err(error) => {
            let draft = files::free_name(&path.with_extension("rejected"));
            library.write_file(&draft, &edited)?;
            return Err(Error {
                hint: format!("the SOP is unchanged; your text is in {}", draft.display()),
                ..error
            });
        }
    }
    let edited = format!("{}\n", edited.trim_end());
    // What the user has typed is not lost to an encoding that cannot hold it.
    library.write_file(
        &path,
        &files::encoded_like(&path, &edited).unwrap_or(edited.into()),
    )?;
    if was_vouched_for {
        trust_own_commands(engine, name)?;
    }
    ui.note(&format!("updated {}", path.display()));
    Ok(())
}
