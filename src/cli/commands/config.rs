//! `rtk config`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::Exit;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples, prompts};
use crate::config::{self, Environment, Origin, Places, Syntax, sample, trust};
use crate::engine::settings;
use crate::forge::library::{Library, Query};
use crate::forge::sop::Scope;
use crate::model::headers;
use crate::{Error, Result, secrets};

/// Show and change the settings
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk config show"]))]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Print a sample file with every setting commented out
    #[command(after_help = examples(&["rtk config init > reasoning-tools.toml"]))]
    Init {
        /// YAML instead of TOML
        #[arg(long)]
        yaml: bool,
    },
    /// Change one setting in your own file, or in the one that --config names
    #[command(after_help = examples(&["rtk config set aliases.fast groq:openai/gpt-oss-20b"]))]
    Set {
        /// Such as providers.default
        key: String,
        /// A list has commas
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Open that file in your editor, and check it afterwards
    #[command(after_help = examples(&["rtk config edit"]))]
    Edit,
    /// Show each value and where it came from
    #[command(after_help = examples(&["rtk config show --json"]))]
    Show,
    /// Show where rtk looks for files and keeps its data
    #[command(after_help = examples(&["rtk config path"]))]
    Path,
    /// Accept the working folder's config file and the commands in the repository's SOPs, as they are now
    #[command(after_help = examples(&["rtk config trust"]))]
    Trust,
}

/// Only `show` reads the files, so the others work while one is broken.
pub(super) fn run(args: Args, context: &Context) -> Exit {
    match args.action {
        Action::Init { yaml } => {
            let syntax = if yaml { Syntax::Yaml } else { Syntax::Toml };
            context.ui.print(&sample::render(&settings::keys(), syntax));
        }
        Action::Set { key, value } => set(&key, &value, context)?,
        Action::Edit => edit(context)?,
        Action::Show => show(context)?,
        Action::Path => show_paths(context)?,
        Action::Trust => trust_project(context.ui)?,
    }
    Ok(0)
}

fn file_to_change(context: &Context) -> Result<PathBuf> {
    let env = Environment::of_process();
    Ok(config::file_to_change(
        &context.sources,
        &env,
        &Places::find(&env)?,
    ))
}

fn set(name: &str, value: &str, context: &Context) -> Result<()> {
    let path = file_to_change(context)?;
    config::edit::set(&settings::keys(), &path, name, value)?;
    let (name, file) = (name.to_lowercase(), path.display().to_string());
    let line = format!("{name} is set in {file}");
    context
        .ui
        .confirm(&json!({"key": name, "file": file}), &line);
    let config = context.engine()?.config;
    let is_stronger = |origin: &Origin| match origin {
        Origin::Default => false,
        Origin::File { path: other, .. } => *other != path,
        Origin::Variable(_) => true,
    };
    let overruling =
        (config.settings()).find(|(own, set)| *own == name && is_stronger(&set.origin));
    if let Some((_, setting)) = overruling {
        context
            .ui
            .warn(&format!("here, {} overrules it", setting.origin));
    }
    Ok(())
}

/// A faulty text is saved too, so that no edit is lost.
fn edit(context: &Context) -> Result<()> {
    let path = file_to_change(context)?;
    let mut source = config::edit::read(&path)?;
    let syntax = Syntax::of(&path, &source);
    if source.is_empty() {
        source = sample::render(&settings::keys(), syntax);
    }
    let ending = if syntax == Syntax::Toml {
        ".toml"
    } else {
        ".yaml"
    };
    match prompts::edit(&source, ending)? {
        Some(edited) if edited.trim_end() != source.trim_end() => {
            config::edit::write(&path, &format!("{}\n", edited.trim_end()))?;
            context.ui.note(&format!("saved {}", path.display()));
        }
        _ => context.ui.note("nothing was changed"),
    }
    if path.exists() {
        context.engine()?;
    }
    Ok(())
}

fn show(context: &Context) -> Result<()> {
    let engine = context.engine()?;
    let mut table = Table::new(&["KEY", "VALUE", "FROM"]);
    let mut listing = Map::new();
    for (name, setting) in engine.config.settings() {
        let shown: Value = match &setting.value {
            // A command that prints a key may well hold it.
            _ if name.ends_with("api_key_command") => "(hidden)".into(),
            Value::String(text) if name.contains(".headers.") && !headers::only_refers(text) => {
                "(hidden)".into()
            }
            Value::String(text) => secrets::scrub_with_addresses(text).into(),
            other => other.clone(),
        };
        let origin = setting.origin.to_string();
        table.row([name.into(), shown.to_string(), origin.clone()]);
        listing.insert(name.into(), json!({"value": shown, "origin": origin}));
    }
    context.ui.show(&listing, || table.print_whole());
    Ok(())
}

fn show_paths(context: &Context) -> Result<()> {
    let env = Environment::of_process();
    let places = Places::find(&env)?;
    let usual_file = |folder: &Path| folder.join("reasoning-tools.toml");
    let mut paths = Vec::new();
    if let Some(path) = config::named_file(&context.sources, &env, &places) {
        paths.push(("named_config", path));
    }
    let project = config::file_in(&places.working).unwrap_or(usual_file(&places.working));
    let user = config::user_file(&places).unwrap_or(usual_file(&places.config));
    paths.extend([("project_config", project), ("user_config", user)]);
    for (scope, folder) in Library::new(&places, true).folders() {
        let name = match scope {
            Scope::Project => "project_sops",
            _ => "user_sops",
        };
        paths.push((name, folder.clone()));
    }
    paths.push(("keys", places.credentials()));
    paths.push(("database", places.database()));
    paths.push(("models", places.models()));

    let mut table = Table::new(&["WHAT", "EXISTS", "PATH"]);
    let mut listing = Map::new();
    for (name, path) in paths {
        let exists = if path.exists() { "yes" } else { "no" };
        let path = path.display().to_string();
        table.row([name.replace('_', " "), exists.into(), path.clone()]);
        listing.insert(name.into(), path.into());
    }
    context.ui.show(&listing, || table.print_whole());
    Ok(())
}

fn trust_project(ui: Ui) -> Result<()> {
    let places = Places::find(&Environment::of_process())?;
    let config_file = config::file_in(&places.working);
    let library = Library::new(&places, true);
    let (mut sops, warnings) = library.list(&Query::default());
    ui.warn_all(&warnings);
    sops.retain(|found| found.scope == Scope::Project);
    sops.extend(
        library
            .all_skills()
            .iter()
            .filter_map(|path| library.get_or_read(path.to_str()?).ok()),
    );
    sops.retain(|found| found.sop.checks().next().is_some());
    let hooks = crate::hook::trust::checks_of_project(&places);
    if config_file.is_none() && sops.is_empty() && hooks.is_empty() {
        return Err(Error::usage(
            "the working folder has no config file, and the repository no SOP, skill or hook with a check",
            "`rtk config init > reasoning-tools.toml` makes one",
        ));
    }
    let mut lines = Vec::new();
    if let Some(path) = &config_file {
        trust::accept(&places, path)?;
        lines.push(format!("trusting {} until it changes", path.display()));
    }
    let mut listed = |path: &std::path::Path, checks: Vec<&str>| {
        lines.push(format!("trusting {} until it changes", path.display()));
        lines.extend(
            checks
                .iter()
                .map(|check| format!("  check: {}", check.replace('\n', "\n    "))),
        );
        json!({"path": path.display().to_string(), "checks": checks})
    };
    let (mut trusted_sops, mut trusted_hooks) = (Vec::new(), Vec::new());
    for found in &sops {
        let Some(path) = &found.path else { continue };
        trust::accept(&places, path)?;
        trusted_sops.push(listed(path, found.sop.checks().collect()));
    }
    for (path, checks) in &hooks {
        for check in checks {
            crate::hook::trust::accept(&places, check, false)?;
        }
        trusted_hooks.push(listed(path, checks.iter().map(String::as_str).collect()));
    }
    let trusted = config_file.map(|path| path.display().to_string());
    ui.confirm(
        &json!({"trusted": trusted, "trusted_sops": trusted_sops, "trusted_hooks": trusted_hooks}),
        &lines.join("\n"),
    );
    Ok(())
}
