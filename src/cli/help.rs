//! The layout of the help: commands in groups, and under `-h` only the flags that most people need.

use std::fmt::Write;

use clap::{Arg, Command};

use super::commands::GROUPS;
use super::ui;

/// The commands that ask a model have dozens of flags, and show under `-h` only these and those of their examples.
const COMMON_FLAGS: [&str; 30] = [
    "apply",
    "check",
    "continue",
    "expected",
    "faster",
    "file",
    "format",
    "json",
    "lens",
    "limit",
    "max-attempts",
    "max-calls",
    "max-cost",
    "max-nodes",
    "max-rounds",
    "max-samples",
    "max-thoughts",
    "maximize",
    "minimize",
    "model",
    "models",
    "output",
    "provider",
    "sop",
    "strategies",
    "strategy",
    "template",
    "timeout",
    "tools",
    "worker",
];

/// Every command takes these, and none shows them under `-h`.
const RARE_GLOBAL_FLAGS: [&str; 4] = ["color", "config", "encoding", "no-project-files"];

pub(super) fn laid_out(root: Command) -> Command {
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}{}\n{{options}}{{after-help}}",
        grouped_commands(&root),
        heading(&root, "Options"),
    );
    root.help_template(template)
        .mut_args(|argument| {
            let name = argument.get_long().unwrap_or_default();
            let is_rare = RARE_GLOBAL_FLAGS.contains(&name);
            argument.hide_short_help(is_rare)
        })
        .mut_subcommands(shortened)
}

fn heading(command: &Command, text: &str) -> String {
    let style = command.get_styles().get_header();
    format!("{style}{text}:{style:#}")
}

fn grouped_commands(root: &Command) -> String {
    let names = || root.get_subcommands().map(Command::get_name);
    let width = names().map(str::len).max().unwrap_or_default();
    let literal = root.get_styles().get_literal();
    let mut ungrouped =
        names().filter(|name| GROUPS.iter().all(|(_, names)| !names.contains(name)));
    let mut listing = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(listing, "{}", heading(root, title));
        for name in names.iter().copied().chain(&mut ungrouped) {
            let Some(about) = root.find_subcommand(name).and_then(Command::get_about) else {
                continue;
            };
            let label = format!("  {literal}{name:width$}{literal:#}  ");
            let _ = writeln!(listing, "{}", ui::labelled_row(&label, &about.to_string()));
        }
        listing.push('\n');
    }
    listing
}

fn shortened(command: Command) -> Command {
    let command = command.mut_subcommands(shortened);
    let asks_model = command
        .get_arguments()
        .any(|flag| flag.get_id() == "max_cost");
    if !asks_model {
        return command;
    }
    let examples = command.get_after_help().map(ToString::to_string);
    command.mut_args(|argument| {
        let is_rare = is_rare(&argument, examples.as_deref().unwrap_or_default());
        argument.hide_short_help(is_rare)
    })
}

fn is_rare(argument: &Arg, examples: &str) -> bool {
    let mut shown = examples
        .split_whitespace()
        .filter_map(|word| word.strip_prefix("--"))
        .chain(COMMON_FLAGS);
    argument
        .get_long()
        .is_some_and(|name| !shown.any(|common| common == name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command;

    fn printed(arguments: &[&str]) -> String {
        let stopped = laid_out(command()).try_get_matches_from([&["rtk"], arguments].concat());
        stopped.unwrap_err().to_string()
    }

    #[test]
    fn each_command_is_listed_once_on_a_line_that_fits_a_terminal() {
        let help = printed(&["--help"]);
        for command in command().get_subcommands() {
            let start = format!("  {}  ", command.get_name());
            let lines: Vec<&str> = help
                .lines()
                .filter(|line| line.starts_with(&start))
                .collect();
            assert!(
                matches!(lines[..], [line] if line.len() <= 80),
                "{start}: {lines:?}"
            );
        }
    }

    #[test]
    fn the_short_help_has_few_flags_and_the_long_one_all() {
        let (short, long) = (printed(&["got", "-h"]), printed(&["got", "--help"]));
        assert!(
            short.contains("--check") && short.contains("--help"),
            "{short}"
        );
        assert!(!short.contains("--no-merging") && long.contains("--no-merging"));
        assert!(printed(&["fix", "-h"]).contains("--jobs <"));
        for name in ["got", "improve", "review", "eval", "batch"] {
            let short = printed(&[name, "-h"]);
            let flags = short
                .lines()
                .filter(|line| line.trim_start().starts_with('-'));
            assert!(flags.count() < 20, "{short}");
        }
    }

    #[test]
    fn each_named_flag_exists() {
        let root = command();
        for name in COMMON_FLAGS.into_iter().chain(RARE_GLOBAL_FLAGS) {
            let commands = root.get_subcommands().chain([&root]);
            let mut flags = commands.flat_map(Command::get_arguments);
            assert!(flags.any(|flag| flag.get_long() == Some(name)), "{name}");
        }
    }
}
