//! The layout of the help. `-h` fits one screen, and `--help` has all.

use std::fmt::Write;

use clap::{Arg, Command};
use itertools::Itertools;

use super::commands::GROUPS;
use super::ui;

/// The commands that start a run have dozens of flags, and show under `-h` only these and those of their examples.
const COMMON_FLAGS: &str = "apply check choices continue dry-run expected fail-on faster file format json limit max-attempts \
    max-cost max-nodes max-rounds max-samples max-thoughts maximize minimize model models output provider sop strategies \
    strategy strict template worker";

pub(super) fn laid_out(root: Command) -> Command {
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}{}\n{{options}}{{after-help}}",
        grouped_commands(&root),
        heading(&root, "Options"),
    );
    root.help_template(template)
}

/// Of the command that `words` name.
pub(super) fn short(mut root: Command, words: &[&str]) -> String {
    root.build();
    let command = words.iter().fold(&root, |command, word| {
        command.find_subcommand(word).unwrap_or(command)
    });
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let is_root = std::ptr::eq(command, &root);
    let rows = if is_root {
        rows_of_groups(&root)
    } else {
        rows_of(command, &examples)
    };
    let width = rows
        .iter()
        .map(|(label, _)| label.len())
        .max()
        .unwrap_or_default();
    let row = |(label, text): &(String, String)| {
        ui::labelled_row(
            &format!("  {}  ", console::style(format!("{label:width$}")).bold()),
            text,
        )
    };
    let (name, about) = (
        command.get_bin_name().unwrap_or("rtk"),
        command.get_about().cloned().unwrap_or_default(),
    );
    let (shown, more) = match is_root {
        true => (
            usize::MAX,
            "`rtk COMMAND -h` tells of one, and `rtk --help` of all.".into(),
        ),
        false => (2, format!("`{name} --help` has the rest.")),
    };
    let parts = [
        format!(
            "{}\n{}",
            ui::labelled_row("", &about.to_string()),
            command.clone().render_usage()
        ),
        rows.iter().map(row).join("\n"),
        examples.lines().take(shown).chain([&*more]).join("\n"),
    ];
    parts.join("\n\n")
}

fn rows_of_groups(root: &Command) -> Vec<(String, String)> {
    let row = |(title, names): (&str, Vec<&str>)| (title.to_owned(), names.join(", "));
    groups(root).into_iter().map(row).collect()
}

fn rows_of(command: &Command, examples: &str) -> Vec<(String, String)> {
    let starts_run = command
        .get_arguments()
        .any(|flag| flag.get_id() == "timeout");
    let is_shown = |argument: &&Arg| match argument.get_long() {
        _ if argument.is_hide_set() => false,
        None => true,
        Some(name) if starts_run || argument.is_global_set() || name == "help" => {
            let named = examples
                .split_whitespace()
                .filter_map(|word| word.strip_prefix("--"));
            named.chain(COMMON_FLAGS.split_whitespace()).contains(&name)
        }
        Some(_) => true,
    };
    let first_clause = |help: Option<&clap::builder::StyledStr>| {
        let help = help.map(ToString::to_string).unwrap_or_default();
        help.split("; ").next().unwrap_or_default().to_owned()
    };
    let actions = command
        .get_subcommands()
        .filter(|action| action.get_name() != "help" && !action.is_hide_set());
    let actions =
        actions.map(|action| (action.get_name().into(), first_clause(action.get_about())));
    let arguments = command
        .get_arguments()
        .filter(is_shown)
        .sorted_by_key(|argument| !argument.is_positional());
    let argument_row = |argument: &Arg| {
        let short = argument.get_short().map(|letter| format!("-{letter}, "));
        let label = short.unwrap_or_default() + &argument.to_string().replace(['<', '>'], "");
        (label, first_clause(argument.get_help()))
    };
    actions.chain(arguments.map(argument_row)).collect()
}

/// A command that is in none joins the first.
fn groups(root: &Command) -> Vec<(&'static str, Vec<&str>)> {
    let names = root.get_subcommands().map(Command::get_name);
    let mut ungrouped = names
        .filter(|name| *name != "help" && GROUPS.iter().all(|(_, names)| !names.contains(name)));
    let group = |(title, names): (&'static str, &[&'static str])| {
        (title, names.iter().copied().chain(&mut ungrouped).collect())
    };
    GROUPS.into_iter().map(group).collect()
}

fn heading(command: &Command, text: &str) -> String {
    let style = command.get_styles().get_header();
    format!("{style}{text}:{style:#}")
}

fn grouped_commands(root: &Command) -> String {
    let names = || root.get_subcommands().map(Command::get_name);
    let width = names().map(str::len).max().unwrap_or_default();
    let literal = root.get_styles().get_literal();
    let mut listing = String::new();
    for (title, names) in groups(root) {
        let _ = writeln!(listing, "{}", heading(root, title));
        for name in names {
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
    fn each_short_help_fits_a_screen_and_the_long_one_has_all() {
        let root = command();
        let of_command = |own: &Command| {
            let name = own.get_name().to_owned();
            let actions = own
                .get_subcommands()
                .map(|action| vec![name.clone(), action.get_name().to_owned()]);
            Vec::from_iter(actions.chain([vec![name.clone()]]))
        };
        for words in root
            .get_subcommands()
            .flat_map(of_command)
            .chain([Vec::new()])
        {
            let help = short(
                root.clone(),
                &Vec::from_iter(words.iter().map(String::as_str)),
            );
            // A row that is too long goes on in its own column.
            let lines: usize = help
                .lines()
                .map(|line| 1 + line.chars().count().saturating_sub(80).div_ceil(45))
                .sum();
            assert!(lines <= 24, "{lines} lines:\n{help}");
        }
        let (short, long) = (short(command(), &["got"]), printed(&["got", "--help"]));
        assert!(
            short.contains("--check") && short.contains("anthropic, openai"),
            "{short}"
        );
        assert!(!short.contains("--no-merging") && long.contains("--no-merging"));
    }

    #[test]
    fn each_named_flag_exists() {
        let root = command();
        for name in COMMON_FLAGS.split_whitespace() {
            let commands = root.get_subcommands().chain([&root]);
            let mut flags = commands.flat_map(Command::get_arguments);
            assert!(flags.any(|flag| flag.get_long() == Some(name)), "{name}");
        }
    }
}
