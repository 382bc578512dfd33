//! `rtk import`.

use std::path::PathBuf;

use super::Exit;
use crate::cli::{Context, examples};
use crate::compat::import::OldFiles;
use crate::text::counted;

/// Bring in the data of the tools that rtk replaces
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk import"]))]
pub(in crate::cli) struct Args {
    /// forge-think's folder [default: ~/.forge-mcp]
    #[arg(long, value_name = "FOLDER")]
    forge: Option<PathBuf>,
    /// The old lessons [default: ~/.local/share/reasoning-tools/memory.json]
    #[arg(long, value_name = "FILE")]
    memory: Option<PathBuf>,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let engine = context.engine()?;
    let files = OldFiles::find(&engine.config.places.home, args.forge, args.memory)?;
    let lessons = async { Ok(&engine.memory().await?.store) };
    let report = files
        .import(engine.store().await?, engine.library(), lessons)
        .await?;
    let ui = context.ui;
    for fault in &report.unreadable {
        ui.warn(&format!("not imported: {fault}"));
    }
    let line = format!(
        "imported {}, {}, {}; {} already here, {} unreadable",
        counted(report.sessions, "session"),
        counted(report.sops, "SOP"),
        counted(report.episodes, "episode"),
        report.already_here,
        report.unreadable.len()
    );
    ui.show(&report, || ui.print(&line));
    Ok(if report.unreadable.is_empty() { 0 } else { 2 })
}
