//! One file for each command.

mod batch;
mod chat;
mod completions;
mod config;
mod eval;
mod forge;
mod hook;
mod import;
mod mcp_config;
mod memory;
mod patch;
mod providers;
mod reason;
mod review;
mod review_fix;
mod runs;
mod serve;
mod setup;
mod sop;
mod think;
mod tool;
mod usage;
mod verify;

use clap::{ArgMatches, FromArgMatches, Subcommand};

use super::ui::Ui;
use super::{Context, Exit};
use crate::Error;
use crate::engine::Engine;
use crate::task::Algorithm;

/// For the help. A command that is in none is listed with the first, where a new strategy belongs.
pub(super) const GROUPS: [(&str, &[&str]); 6] = [
    ("Answer a question", &["ask", "chat", "auto"]),
    (
        "Work on a repository",
        &["fix", "improve", "review", "verify"],
    ),
    ("Work on a table", &["batch", "eval"]),
    ("Keep to a procedure", &["forge", "sop", "hook", "think"]),
    ("Look back", &["runs", "usage", "memory"]),
    (
        "Set up",
        &[
            "setup",
            "providers",
            "config",
            "mcp-config",
            "serve",
            "tool",
            "import",
            "completions",
        ],
    ),
];

/// The commands besides the tasks, whose flags are made from their tables.
#[derive(Debug, clap::Subcommand)]
enum Command {
    Chat(chat::Args),
    Think(think::Args),
    Forge(forge::Args),
    Sop(sop::Args),
    Hook(hook::Args),
    Runs(runs::Args),
    Usage(usage::Args),
    Setup(setup::Args),
    Providers(providers::Args),
    Memory(memory::Args),
    Eval(eval::Args),
    Batch(batch::Args),
    Tool(tool::Args),
    Config(config::Args),
    Import(import::Args),
    Serve(serve::Args),
    McpConfig(mcp_config::Args),
    Completions(completions::Args),
}

pub(super) fn added_to(root: clap::Command) -> clap::Command {
    Command::augment_subcommands(
        root.subcommands(Algorithm::offered().map(reason::command))
            .subcommands(patch::commands())
            .subcommands([review::command(), verify::command()]),
    )
}

pub(super) fn of_strategy(name: &str) -> Option<clap::Command> {
    let named = Algorithm::offered().find(|(algorithm, _)| algorithm.command() == name);
    named.map(reason::command)
}

/// `matches` are the root's, and `name` is that of its subcommand.
pub(super) async fn run(name: &str, matches: &ArgMatches, context: &Context) -> Exit {
    super::outputs::note_recording(&context.matches);
    match Algorithm::named(name) {
        Some(Algorithm::Review) => return review::run(context).await,
        Some(Algorithm::Verify) => return verify::run(context).await,
        Some(algorithm) if algorithm.gives_patch() => return patch::run(algorithm, context).await,
        Some(algorithm) => return reason::run(algorithm, context).await,
        None => {}
    }
    match Command::from_arg_matches(matches).map_err(Error::internal)? {
        Command::Chat(args) => chat::run(args, context).await,
        Command::Think(args) => think::run(args, context).await,
        Command::Forge(args) => forge::run(args, context).await,
        Command::Sop(args) => sop::run(args, context).await,
        Command::Hook(args) => hook::run(args, context).await,
        Command::Runs(args) => runs::run(args, context).await,
        Command::Usage(args) => usage::run(args, context).await,
        Command::Setup(args) => setup::run(args, context).await,
        Command::Providers(args) => providers::run(args, context).await,
        Command::Memory(args) => memory::run(args, context).await,
        Command::Eval(args) => eval::run(args, context).await,
        Command::Batch(args) => batch::run(args, context).await,
        Command::Tool(args) => tool::run(args, context).await,
        Command::Config(args) => config::run(args, context),
        Command::Import(args) => import::run(args, context).await,
        Command::Serve(args) => serve::run(args, context).await,
        Command::McpConfig(args) => mcp_config::run(args, context).await,
        Command::Completions(args) => completions::run(args),
    }
}

/// After a listing, which may lack what the older tools have stored.
async fn advise_import(engine: &Engine, ui: Ui) {
    if let Some(advice) = engine.import_advice().await {
        ui.note(advice);
    }
}
