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
    is_piped()
        && speaks_within(STDIN_PATIENCE)
        && std::io::stdin()
            .lock()
            .fill_buf()
            .is_ok_and(|text| !text.is_empty())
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
        let mut input = Input {
            context: self.read_files()?,
            problem: argument_or_stdin(problem, what)?,
            warnings: Vec::new(),
        };
        let is_stdin_taken = stdin_is_problem || stdin_is_named || self.no_stdin;
        if !is_stdin_taken && !input.problem.trim().is_empty() && is_piped() {
            input.add_piped_context(is_gate, ui)?;
        }
        Ok(input)
    }

    fn read_files(&self) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        let mut bytes = 0;
        for path in &self.files {
            let name = if path == Path::new("-") {
                "stdin".into()
            } else {
                path.display().to_string()
            };
            let text = file_or_stdin(path)?;
            bytes += text.len();
            text::check_size("the context", bytes)?;
            sources.push(Source::new(name, text));
        }
        Ok(sources)
    }
}

impl Input {
    /// Many programs leave a child's stdin open and never write to it, so only a person is kept waiting for it.
    fn add_piped_context(&mut self, is_gate: bool, ui: Ui) -> Result<()> {
        if !speaks_within(STDIN_PATIENCE) {
            let message = "stdin is open, but has been silent for 3 s";
            let hint = "use `-f -` to always wait for it, or --no-stdin to ignore it";
            if std::io::stderr().is_terminal() {
                ui.warn(&format!("{message}; still waiting ({hint})"));
            } else if is_gate {
                return Err(Error::usage(message, hint));
            } else {
                self.warnings
                    .push(format!("{message}; going on without it ({hint})"));
                return Ok(());
            }
        }
        let text = stdin_text()?;
        if !text.trim().is_empty() {
            self.context.push(Source::new("stdin", text));
        }
        Ok(())
    }
}

fn is_piped() -> bool {
    !std::io::stdin().is_terminal() && !is_partly_read()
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
