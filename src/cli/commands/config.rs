//! `rtk config`.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Exit;
use crate::cli::ui::{Table, Ui};
use crate::cli::{Context, examples};
use crate::config::{self, Environment, Places, Syntax, sample, trust};
use crate::engine::settings;
use crate::forge::library::Library;
use crate::forge::sop::Scope;
use crate::{Error, Result, secrets};

/// Make, inspect and trust config files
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
    /// Show each value and where it came from
    #[command(after_help = examples(&["rtk config show --json"]))]
    Show,
    /// Show where rtk looks for files and keeps its data
    #[command(after_help = examples(&["rtk config path"]))]
    Path,
    /// Accept the working folder's config file, as it is now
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
        Action::Show => show(context)?,
        Action::Path => show_paths(context)?,
        Action::Trust => trust_project(context.ui)?,
    }
    Ok(0)
}

fn show(context: &Context) -> Result<()> {
    let engine = context.engine()?;
    let mut table = Table::new(&["KEY", "VALUE", "FROM"]);
    let mut listing = Map::new();
    for (name, setting) in engine.config.settings() {
        let shown: Value = match &setting.value {
            // A command that prints a key may well hold it.
            _ if name.ends_with("api_key_command") => "(hidden)".into(),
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
    paths.push((
        "project_config",
        config::file_in(&places.working).unwrap_or(usual_file(&places.working)),
    ));
    paths.push((
        "user_config",
        config::user_file(&places).unwrap_or(usual_file(&places.config)),
    ));
    for (scope, folder) in Library::new(&places, true).folders() {
        let name = if scope == Scope::Project {
            "project_sops"
        } else {
            "user_sops"
        };
        paths.push((name, folder.clone()));
    }
    paths.push(("database", places.database()));
    paths.push(("models", places.cache.join("models")));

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
    let Some(path) = config::file_in(&places.working) else {
        return Err(Error::usage(
            "the working folder has no config file",
            "`rtk config init > reasoning-tools.toml` makes one",
        ));
    };
    trust::accept(&places, &path)?;
    let path = path.display().to_string();
    ui.show(&json!({"trusted": path}), || {
        ui.note(&format!("trusting {path} until it changes"))
    });
    Ok(())
}
