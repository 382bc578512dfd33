//! Cargo and Go take no hooks. Their shims start rtk, which runs them, reads what they print and passes it on.

mod cargo;
mod go;
mod libtest;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitCode};

use super::events::{Event, Kind};
use super::hooks::{REQUEST, Request, TAKEN};
use crate::check::{TestResult, TestStatus};

/// The first argument, as the shim gives it.
const FLAG: &str = "--as-test-runner";
/// Follows the program's last line. What it has left running may hold the pipe for ever.
const END: &[u8] = b"\0the program has ended\0\n";
const MOST_LINE_BYTES: u64 = 1 << 20;
/// Of a text that is held back, at each end.
const HELD_BYTES: usize = 1 << 20;
const CANNOT_START: u8 = 127;

/// None unless a shim has started this process.
pub(crate) fn stand_in(arguments: &[OsString]) -> Option<ExitCode> {
    let [_, flag, program, arguments @ ..] = arguments else {
        return None;
    };
    (flag == FLAG).then(|| {
        let words = arguments.iter().map(|word| word.to_str().map(Into::into));
        let relayed = words.collect::<Option<Vec<String>>>().zip(Events::open());
        let relayed = relayed.and_then(|(words, events)| {
            let test = if program == "cargo" {
                cargo::test
            } else {
                go::test
            };
            Some(test(&words, &events)?.map(|code| events.exit_status(code)))
        });
        let ended = relayed.unwrap_or_else(|| Err(Command::new(program).args(arguments).exec()));
        ExitCode::from(ended.unwrap_or_else(|error| {
            let _ = writeln!(io::stderr(), "{}: {error}", program.display());
            CANNOT_START
        }))
    })
}

struct Events {
    request: Request,
    file: File,
    has_failure: Cell<bool>,
    stdout: RefCell<Box<dyn Write>>,
    stderr: RefCell<Box<dyn Write>>,
}

impl Events {
    fn open() -> Option<Self> {
        let request = fs::read(std::env::var_os(REQUEST)?).ok()?;
        let request = serde_json::from_slice(&request).ok()?;
        Self::new(request, io::stdout(), io::stderr())
    }

    fn new(
        request: Request,
        stdout: impl Write + 'static,
        stderr: impl Write + 'static,
    ) -> Option<Self> {
        let file = (File::options().create(true).append(true)).open(&request.events);
        file.ok().map(|file| Self {
            request,
            file,
            has_failure: Cell::new(false),
            stdout: RefCell::new(Box::new(stdout)),
            stderr: RefCell::new(Box::new(stderr)),
        })
    }

    /// The reader may have gone, as `head` does.
    fn print(&self, text: impl AsRef<[u8]>) {
        let mut stdout = self.stdout.borrow_mut();
        let _ = stdout.write_all(text.as_ref()).and(stdout.flush());
    }

    fn print_aside(&self, text: impl AsRef<[u8]>) {
        let _ = self.stderr.borrow_mut().write_all(text.as_ref());
    }

    /// A rerun goes on to the check's next command, though tests have failed.
    fn exit_status(&self, code: u8) -> u8 {
        if self.has_failure.get() && !self.request.only.is_empty() {
            0
        } else {
            code
        }
    }

    fn emit(&self, kind: Kind, name: &str, result: TestResult) {
        if matches!(kind, Kind::Ended | Kind::Unloaded) && result.status == TestStatus::Failed {
            self.has_failure.set(true);
        }
        let event = Event {
            kind,
            name: name.into(),
            process: std::process::id(),
            // Only their lines tell apart the doctests of one item.
            rank: format!("{:9}", result.line.unwrap_or_default()),
            result,
        };
        if let Ok(line) = serde_json::to_string(&event) {
            let _ = (&self.file).write_all((line + "\n").as_bytes());
        }
    }

    fn unloaded(&self, name: &str, message: &str) {
        let result = TestResult {
            status: TestStatus::Failed,
            message: message.into(),
            ..TestResult::default()
        };
        self.emit(Kind::Unloaded, name, result);
    }

    /// The names of the wanted tests, without their file or package.
    fn wanted(&self) -> impl Iterator<Item = &str> {
        (self.request.only.iter()).filter_map(|name| Some(name.split_once("::")?.1))
    }

    /// From the root, if it lies within.
    fn shown(&self, path: &Path) -> String {
        super::from_root(path, &self.request.root).unwrap_or_else(|| path.display().to_string())
    }
}

/// Gives the exit status. `connect` gives the command the pipe that is read.
fn read_lines(
    mut command: Command,
    connect: impl FnOnce(&mut Command, PipeWriter) -> io::Result<()>,
    mut on_line: impl FnMut(&[u8]),
) -> io::Result<u8> {
    let (reader, mut writer) = io::pipe()?;
    connect(&mut command, writer.try_clone()?)?;
    let mut child = command.env(TAKEN, "1").spawn()?;
    drop(command);
    let waiting = std::thread::spawn(move || {
        let status = child.wait();
        writer.write_all(END).and(status)
    });
    let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
    while (reader.by_ref().take(MOST_LINE_BYTES)).read_until(b'\n', &mut line)? > 0 {
        if let Some(last) = line.strip_suffix(END) {
            on_line(last);
            break;
        }
        on_line(&std::mem::take(&mut line));
    }
    let status = (waiting.join()).map_err(|_| io::Error::other("it was lost"))??;
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(code.unwrap_or(1) as u8)
}

/// Of a test that prints without end, the first and the last lines are kept.
fn hold(held: &mut String, more: &str) {
    held.push_str(more);
    if held.len() > 3 * HELD_BYTES {
        let line_at = |at| {
            let at = held.floor_char_boundary(at);
            held[..at].rfind('\n').map_or(at, |end| end + 1)
        };
        let (start, end) = (line_at(HELD_BYTES), line_at(held.len() - HELD_BYTES));
        let end = if end > start { end } else { held.len() };
        held.replace_range(start..end, "[… lines left out …]\n");
    }
}

/// Takes the option out, as `NAME VALUE` or `NAME=VALUE`, and gives its last value.
fn take_option(words: &mut Vec<String>, name: &str) -> Option<String> {
    let (mut value, joined) = (None, format!("{name}="));
    while let Some(at) = (words.iter()).position(|word| word == name || word.starts_with(&joined)) {
        value = match words.remove(at).strip_prefix(&joined) {
            Some(value) => Some(value.into()),
            None => (at < words.len()).then(|| words.remove(at)),
        };
    }
    value
}

/// Takes these switches out, and tells whether there was one.
fn take_switch(words: &mut Vec<String>, names: &[&str]) -> bool {
    let is_meant = |word: &mut String| names.contains(&word.as_str());
    words.extract_if(.., is_meant).count() > 0
}
