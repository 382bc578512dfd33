//! `rtk import`.

use std::path::PathBuf;

use super::Exit;
use crate::cli::{Context, examples};
use crate::text::counted;

/// Bring in sessions, SOPs and lessons from the tools that rtk replaces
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
    let (report, ui) = (
        context.engine()?.import(args.forge, args.memory).await?,
        context.ui,
    );
    report
        .unreadable
        .iter()
        .for_each(|fault| ui.warn(&format!("not imported: {fault}")));
    let new = [
        counted(report.sessions, "session"),
        counted(report.sops, "SOP"),
        counted(report.episodes, "episode"),
    ]
    .join(", ");
    ui.show(&report, || {
        ui.print(&format!(
            "imported {new}; {} already here, {} unreadable",
            report.already_here,
            report.unreadable.len()
        ))
    });
    Ok(0)
}
