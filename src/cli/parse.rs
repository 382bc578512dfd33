//! From the words of a command line to its matches, or else to the help or a refusal.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, ColorChoice};

use super::ui::{self, Ui};
use super::{command, commands, help, outcome, with_global_flags};
use crate::engine::Outcome;
use crate::{Error, text};

/// The error is the exit code. Text that starts with a dash, such as a list, is no flag.
pub(super) fn matches(arguments: &[OsString]) -> Result<ArgMatches, u8> {
    let arguments = as_values(arguments, is_sentence);
    let first = arguments.get(1).and_then(|word| word.to_str());
    // To build every command takes longer than to parse one.
    let root = match first.and_then(commands::of_strategy) {
        Some(own) => with_global_flags(clap::Command::new("rtk").subcommand(own)),
        None => command(),
    };
    let parsed = root.try_get_matches_from(&arguments);
    let respelled =
        || help::laid_out(command()).try_get_matches_from(as_values(&arguments, cannot_be_flag));
    (parsed.or_else(|_| respelled())).map_err(|error| stop(&error, &arguments))
}

fn stop(error: &clap::Error, arguments: &[OsString]) -> u8 {
    let words = arguments.iter().skip(1).filter_map(|word| word.to_str());
    let words = Vec::from_iter(words.take_while(|word| *word != "--"));
    ui::set_colours(ColorChoice::Auto);
    if error.kind() == ErrorKind::DisplayHelp && words.contains(&"-h") {
        ui::write_out(&help::short(command(), &words));
        return 0;
    }
    let ui = Ui::default();
    let question = question_in(error);
    match &question {
        Some(refusal) => ui.error(refusal),
        None => drop(error.print()),
    }
    let refusal = Outcome::refusal(&question.unwrap_or_else(|| in_own_words(error)));
    if error.use_stderr() && words.contains(&"--jsonl") {
        outcome::print_last_line(&refusal);
    } else if error.use_stderr() && words.contains(&"--json") {
        ui.print_json(&refusal);
    }
    error.exit_code() as u8
}

/// A call costs money, so what may be a mistyped command is never taken for a question.
fn question_in(error: &clap::Error) -> Option<Error> {
    let word = error.get(ContextKind::InvalidSubcommand)?.to_string();
    let is_question = error.kind() == ErrorKind::InvalidSubcommand
        && !word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let quoted = text::shell_word(&text::one_line(&word, 200));
    is_question.then(|| {
        Error::usage(
            "that is no command, and nothing was asked",
            format!("to ask it, run `rtk ask {quoted}`"),
        )
    })
}

fn in_own_words(error: &clap::Error) -> Error {
    let said = error.to_string();
    let cause = said
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    Error::usage(
        text::one_line(cause, 500),
        "--help shows how the command is written",
    )
}

/// As in `-m is the slope`, which would pass for a short flag with its value.
fn is_sentence(after_dash: &str) -> bool {
    let rest = after_dash.strip_prefix(|c: char| c.is_ascii_alphabetic());
    rest.is_some_and(|rest| rest.starts_with(|c: char| c == '(' || c.is_whitespace()))
        && after_dash.split_whitespace().count() > 3
}

fn cannot_be_flag(after_dash: &str) -> bool {
    match after_dash.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
        Some(rest) => {
            rest.starts_with(['-', '+', '*', '/', '^']) || rest.contains(char::is_whitespace)
        }
        None => {
            let mut name = after_dash.chars().take_while(|c| *c != '=');
            after_dash.starts_with(|c: char| c.is_ascii_digit() || "(√".contains(c))
                || name.any(char::is_whitespace)
        }
    }
}

/// With a space before it, a word is a value. That space is trimmed off a problem again.
fn as_values(arguments: &[OsString], is_text: fn(&str) -> bool) -> Vec<OsString> {
    let as_value = |word: &OsString| match word.to_str() {
        Some(word)
            if word.strip_prefix('-').is_some_and(is_text) && word.parse::<f64>().is_err() =>
        {
            format!(" {word}").into()
        }
        _ => word.clone(),
    };
    arguments.iter().map(as_value).collect()
}
