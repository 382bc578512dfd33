//! `rtk sop`.

mod saving;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Exit;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples, prompts};
use crate::config::trust;
use crate::engine::Engine;
use crate::forge::library::{Library, Query};
use crate::forge::skill;
use crate::forge::sop::{FoundSop, Scope, Sop};
use crate::forge::sop_file::SopFile;
use crate::task::ProjectScope;
use crate::{Error, Result, files};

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
    Save(Box<saving::Args>),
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

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let ui = context.ui;
    let library = engine.library();
    match args.action {
        Action::Save(args) => saving::run(*args, &engine, ui)?,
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

async fn export(engine: &Engine, name: &str, folder: &Path, ui: Ui) -> Result<()> {
    let found = engine.sop_to_share(&ProjectScope::default(), name).await?;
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
