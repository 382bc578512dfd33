//! Where a problem and its context come from: arguments, files and stdin.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ui::Ui;
use crate::run::Source;
use crate::{Error, Result, text};

const STDIN_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Default, clap::Args)]
pub(super) struct ContextArgs {
    /// Add a file as context; `-` is stdin, however long it takes
    #[arg(short = 'f', long = "file", value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// Do not read piped input as context
    #[arg(long)]
    no_stdin: bool,
}

#[derive(Default)]
pub(super) struct Input {
    pub(super) problem: String,
    pub(super) context: Vec<Source>,
    pub(super) warnings: Vec<String>,
}

pub(super) fn stdin_text() -> Result<String> {
    text::read(std::io::stdin().lock(), "stdin", text::MAX_INPUT_BYTES)
}

pub(super) fn file_or_stdin(path: &Path) -> Result<String> {
    if path == Path::new("-") {
        stdin_text()
    } else {
        text::read_file(path)
    }
}

/// An argument's text, or stdin's when it is `-` or left out. `what` names it in the error.
pub(super) fn argument_or_stdin(given: Option<String>, what: &str) -> Result<String> {
    match given {
        Some(text) if text != "-" => Ok(text),
        None if std::io::stdin().is_terminal() => Err(missing(what)),
        _ => Ok(stdin_text()?.trim_end_matches(['\r', '\n']).into()),
    }
}

pub(super) fn has_piped_text() -> bool {
    use std::io::BufRead;
    let stdin = std::io::stdin();
    !stdin.is_terminal()
        && !is_partly_read()
        && speaks_within(STDIN_PATIENCE)
        && stdin.lock().fill_buf().is_ok_and(|text| !text.is_empty())
}

fn missing(what: &str) -> Error {
    Error::usage(
        format!("no {what} was given"),
        "give it as an argument in quotes, or pipe it in",
    )
}

impl ContextArgs {
    /// `is_gate` makes a silent stdin an error, since a gate that saw no input must not pass.
    pub(super) fn gather(
        &self,
        problem: Option<String>,
        what: &str,
        is_gate: bool,
        ui: Ui,
    ) -> Result<Input> {
        let stdin_is_problem = problem.as_deref().is_none_or(|problem| problem == "-");
        let stdin_is_named = self.files.iter().any(|path| path == Path::new("-"));
        if problem.is_none() && self.no_stdin {
            return Err(missing(what));
        }
        if stdin_is_problem && stdin_is_named {
            return Err(Error::usage(
                format!("stdin cannot be both the {what} and context"),
                format!("give the {what} as an argument"),
            ));
        }
        let mut input = Input::default();
        for path in &self.files {
            let name = if path == Path::new("-") {
                "stdin".into()
            } else {
                path.display().to_string()
            };
            input.context.push(Source {
                name,
                text: file_or_stdin(path)?,
            });
            text::check_size(
                "the context",
                input.context.iter().map(|source| source.text.len()).sum(),
            )?;
        }
        input.problem = argument_or_stdin(problem, what)?;
        if stdin_is_problem
            || stdin_is_named
            || self.no_stdin
            || input.problem.trim().is_empty()
            || std::io::stdin().is_terminal()
            || is_partly_read()
        {
            return Ok(input);
        }
        if !speaks_within(STDIN_PATIENCE) {
            let (message, hint) = (
                "stdin is open, but has been silent for 3 s",
                "use `-f -` to always wait for it, or --no-stdin to ignore it",
            );
            if std::io::stderr().is_terminal() {
                ui.warn(&format!("{message}; still waiting ({hint})"));
            } else if is_gate {
                return Err(Error::usage(message, hint));
            } else {
                input
                    .warnings
                    .push(format!("{message}; going on without it ({hint})"));
                return Ok(input);
            }
        }
        input.context.extend(
            Some(Source {
                name: "stdin".into(),
                text: stdin_text()?,
            })
            .filter(|source| !source.text.trim().is_empty()),
        );
        Ok(input)
    }
}

/// In `while read q; do rtk auto "$q"; done < list`, the rest of the file belongs to the loop.
#[cfg(unix)]
fn is_partly_read() -> bool {
    rustix::fs::tell(std::io::stdin()).is_ok_and(|position| position > 0)
}

#[cfg(unix)]
fn speaks_within(patience: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let limit = Timespec {
        tv_sec: patience.as_secs() as _,
        tv_nsec: 0,
    };
    poll(
        &mut [PollFd::new(&std::io::stdin(), PollFlags::IN)],
        Some(&limit),
    ) != Ok(0)
}

#[cfg(not(unix))]
fn is_partly_read() -> bool {
    false
}

#[cfg(not(unix))]
fn speaks_within(patience: Duration) -> bool {
    use std::io::BufRead;
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lock().fill_buf().is_ok()));
    receiver.recv_timeout(patience).is_ok()
}
