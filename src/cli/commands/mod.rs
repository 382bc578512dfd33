//! One file for each command.

mod batch;
mod completions;
mod config;
mod eval;
mod forge;
mod import;
mod mcp_config;
mod memory;
pub(super) mod patch;
mod providers;
pub(super) mod reason;
pub(super) mod review;
mod runs;
mod serve;
mod sop;
mod think;
mod tool;

use super::ui::Ui;
use super::{Context, Exit};
use crate::engine::Engine;

/// The commands besides the strategies, which are made from their tables.
#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Think(think::Args),
    Forge(forge::Args),
    Sop(sop::Args),
    Runs(runs::Args),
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

impl Command {
    pub(super) async fn run(self, context: &Context) -> Exit {
        match self {
            Self::Think(args) => think::run(args, context).await,
            Self::Forge(args) => forge::run(args, context).await,
            Self::Sop(args) => sop::run(args, context).await,
            Self::Runs(args) => runs::run(args, context).await,
            Self::Providers(args) => providers::run(args, context).await,
            Self::Memory(args) => memory::run(args, context).await,
            Self::Eval(args) => eval::run(args, context).await,
            Self::Batch(args) => batch::run(args, context).await,
            Self::Tool(args) => tool::run(args, context).await,
            Self::Config(args) => config::run(args, context),
            Self::Import(args) => import::run(args, context).await,
            Self::Serve(args) => serve::run(args, context).await,
            Self::McpConfig(args) => mcp_config::run(args, context).await,
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// After a listing, which may lack what the older tools have stored.
async fn advise_import(engine: &Engine, ui: Ui) {
    if let Some(advice) = engine.import_advice().await {
        ui.note(advice);
    }
}
