//! `rtk completions`.

use clap_complete::Shell;

use super::Exit;
use crate::cli::{command, examples, ui};

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk completions bash > ~/.local/share/bash-completion/completions/rtk"]))]
pub(in crate::cli) struct Args {
    /// The shell
    shell: Shell,
}

pub(super) fn run(args: Args) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command(), "rtk", &mut script);
    ui::write_out(String::from_utf8_lossy(&script).trim_end_matches('\n'));
    Ok(0)
}
