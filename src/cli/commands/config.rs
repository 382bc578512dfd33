//! `rtk config`.

use serde_json::{Map, Value, json};

use super::Exit;
use crate::Error;
use crate::cli::ui::Table;
use crate::cli::{Context, examples};
use crate::config::{self, Environment, Places, Syntax, sample, trust};
use crate::engine::settings;
use crate::forge::library::Library;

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
    let (ui, env) = (context.ui, Environment::of_process());
    match args.action {
        Action::Init { yaml } => ui.print(&sample::render(
            &settings::keys(),
            if yaml { Syntax::Yaml } else { Syntax::Toml },
        )),
        Action::Show => {
            let engine = context.engine()?;
            let mut table = Table::new(&["KEY", "VALUE", "FROM"]);
            let mut listing = Map::new();
            for (name, setting) in engine.config.settings() {
                // A command that prints a key may well hold it.
                let shown = if name.ends_with("api_key_command") {
                    json!("(hidden)")
                } else {
                    setting.value.clone()
                };
                let shown = shown.as_str().map_or(shown.clone(), |text| {
                    crate::secrets::scrub_with_addresses(text).into()
                });
                table.row([name.into(), shown.to_string(), setting.origin.to_string()]);
                listing.insert(
                    name.into(),
                    json!({"value": shown, "origin": setting.origin.to_string()}),
                );
            }
            ui.show(&listing, || table.print_whole());
        }
        Action::Path => {
            let places = Places::find(&env)?;
            let usual = |folder: &std::path::Path| folder.join("reasoning-tools.toml");
            let library = Library::new(&places, true);
            let sops = library
                .folders()
                .zip(["project_sops", "user_sops"])
                .map(|((_, folder), name)| (name, folder.clone()));
            let named = config::named_file(&context.sources, &env, &places)
                .map(|path| ("named_config", path));
            let files = [
                (
                    "project_config",
                    config::file_in(&places.working).unwrap_or(usual(&places.working)),
                ),
                (
                    "user_config",
                    config::user_file(&places).unwrap_or(usual(&places.config)),
                ),
            ];
            let data = [
                ("database", places.database()),
                ("models", places.cache.join("models")),
            ];
            let (mut table, mut listing) = (Table::new(&["WHAT", "EXISTS", "PATH"]), Map::new());
            for (name, path) in named.into_iter().chain(files).chain(sops).chain(data) {
                table.row([
                    name.replace('_', " "),
                    if path.exists() { "yes" } else { "no" }.into(),
                    path.display().to_string(),
                ]);
                listing.insert(name.into(), Value::from(path.display().to_string()));
            }
            ui.show(&listing, || table.print_whole());
        }
        Action::Trust => {
            let places = Places::find(&env)?;
            let none = || {
                Error::usage(
                    "the working folder has no config file",
                    "`rtk config init > reasoning-tools.toml` makes one",
                )
            };
            let path = config::file_in(&places.working).ok_or_else(none)?;
            trust::accept(&places, &path)?;
            let path = path.display().to_string();
            ui.show(&json!({"trusted": path}), || {
                ui.note(&format!("trusting {path} until it changes"))
            });
        }
    }
    Ok(0)
}
