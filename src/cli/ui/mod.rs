//! The terminal: results go to stdout and everything else to stderr. Each stream decides for itself whether it is one.

#[cfg(unix)]
pub(super) mod compose;
#[cfg(not(unix))]
pub(super) mod compose {
    use std::io;

    pub(in crate::cli) fn read() -> io::Result<String> {
        let lines = io::stdin()
            .lines()
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        Ok(lines.collect::<io::Result<Vec<_>>>()?.join("\n"))
    }
}
pub(super) mod echo;
pub(super) mod live;
mod markdown;
pub(super) mod printer;
mod reply;
mod status_line;
mod table;
mod view;
mod wrap;

use std::io::{IsTerminal, Write};

use clap::ColorChoice;
use console::{Style, Term};
use serde::Serialize;

pub(super) use self::table::Table;
use crate::report::DiffPart;
use crate::report::plain::Passage;
use crate::{Error, ErrorKind, process, report, text};

const USUAL_WIDTH: usize = 80;
/// Longer lines of prose are hard to read.
const WIDEST_TEXT: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ui {
    pub(super) json: bool,
    pub(super) quiet: bool,
    pub(super) verbose: bool,
}

pub(super) fn set_colours(choice: ColorChoice) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wanted = |is_terminal: bool| match choice {
        ColorChoice::Auto => is_terminal && !is_set("NO_COLOR") && !is_dumb(),
        choice => choice == ColorChoice::Always,
    };
    console::set_colors_enabled(wanted(std::io::stdout().is_terminal()));
    console::set_colors_enabled_stderr(wanted(std::io::stderr().is_terminal()));
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// A style for stderr.
pub(super) fn aside() -> Style {
    Style::new().for_stderr()
}

/// The stream's width, if it is a terminal.
fn width_of(term: &Term) -> Option<usize> {
    term.is_term().then(|| usize::from(term.size().1).max(20))
}

/// Writes a line to stdout as it is. Nothing more can be done for a reader who has gone.
pub(super) fn write_out(line: &str) {
    write_out_ending(line, "\n");
}

/// Writes JSON to stdout as it is made, so that a large value is not held twice.
pub(super) fn write_json(serialize: impl FnOnce(&mut JsonOut) -> serde_json::Result<()>) {
    let mut out = JsonOut(String::new());
    let _ = serialize(&mut out);
    write_out(&out.0);
}

/// What has not been written yet. The serialiser hands a text over whole, but for its escapes.
pub(super) struct JsonOut(String);

impl Write for JsonOut {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += &text::terminal_safe(String::from_utf8_lossy(bytes).into_owned());
        if self.0.len() > 64 << 10 {
            write_out_ending(&std::mem::take(&mut self.0), "");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn write_out_ending(text: &str, ending: &str) {
    let written = printer::watched(|| {
        let mut stdout = std::io::stdout().lock();
        write!(stdout, "{text}{ending}")?;
        stdout.flush()
    });
    if let Err(error) = written
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        write_err(&format!("error: cannot write the result: {error}"));
        process::exit_now(ErrorKind::Storage.exit_code());
    }
}

/// The same, but on a terminal a long line goes on behind a mark, so that none begins with a model's words.
pub(super) fn write_out_folded(lines: &str) {
    const MARK: &str = "  │ ";
    let Some(width) = width_of(&Term::stdout()) else {
        return write_out(lines);
    };
    let room = width - console::measure_text_width(MARK);
    for line in lines.lines() {
        write_out(&wrap::wrap(line, room).join(&format!("\n{MARK}")));
    }
}

/// A stored run on a terminal. A long line keeps its indent.
pub(super) fn write_passages(passages: Vec<Passage<'_>>) {
    let width = width_of(&Term::stdout()).unwrap_or(USUAL_WIDTH);
    for passage in passages {
        match passage {
            Passage::Plain(lines) => (text::printable(&lines).lines())
                .for_each(|line| write_out(&wrap::wrap_hanging(line, width))),
            Passage::Written("") => {}
            Passage::Written(text) => write_out(&textwrap::indent(
                &markdown::render(text, width.min(WIDEST_TEXT) - 2),
                "  ",
            )),
        }
    }
}

/// A row for stdout, whose `text` keeps to its column on a terminal.
pub(super) fn labelled_row(label: &str, text: &str) -> String {
    match width_of(&Term::stdout()) {
        Some(width) => wrap::wrap_after(label, text, width),
        None => format!("{label}{text}"),
    }
}

pub(super) fn write_err(line: &str) {
    let _ = printer::watched(|| writeln!(std::io::stderr(), "{line}"));
}

/// Text that is broken between words, if `term` is a terminal, with `margin` before each line.
fn flowed(text: &str, margin: &str, term: &Term) -> String {
    let text = text::printable(text);
    let lines = match width_of(term) {
        Some(width) => wrap::wrap(&text, width - console::measure_text_width(margin)),
        None => text.split('\n').map(String::from).collect(),
    };
    format!("{margin}{}", lines.join(&format!("\n{margin}")))
}

/// Prose for stderr. A command is not prose: with line breaks in it, it could not be copied.
pub(super) fn prose(text: &str, margin: &str) -> String {
    flowed(text, margin, &Term::stderr())
}

/// Prose for stderr that may have commands in backticks.
fn advice(text: &str) -> String {
    let text = text::printable(text);
    match width_of(&Term::stderr()) {
        Some(width) => wrap::wrap_around_commands(&text, width).join("\n"),
        None => text.into(),
    }
}

/// A draft for stderr, with `margin` before each line.
pub(super) fn quoted_markdown(text: &str, margin: &str) -> String {
    let width = width_of(&Term::stderr())
        .unwrap_or(USUAL_WIDTH)
        .min(WIDEST_TEXT);
    textwrap::indent(
        &markdown::render(text, width - console::measure_text_width(margin)),
        margin,
    )
}

pub(super) fn both_streams_are_terminals() -> bool {
    std::io::stdout().is_terminal() && std::io::stderr().is_terminal()
}

fn labelled_prose(label: &str, style: Style, message: &str) -> String {
    let line = prose(&format!("{label} {message}"), "");
    line.replacen(label, &style.bold().apply_to(label).to_string(), 1)
}

pub(super) fn warning_line(message: &str) -> String {
    labelled_prose("warning:", aside().yellow(), message)
}

impl Ui {
    /// Whether a person is there to be asked.
    pub(super) fn may_prompt(self) -> bool {
        !self.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    /// A result that rtk has laid out.
    pub(super) fn print(self, text: &str) {
        write_out(text::printable(text).trim_end_matches('\n'));
    }

    /// The same, broken between words on a terminal.
    pub(super) fn print_prose(self, text: &str) {
        write_out(flowed(text, "", &Term::stdout()).trim_end_matches('\n'));
    }

    /// A model's or a person's text: rendered on a terminal, and untouched in a pipe.
    pub(super) fn print_answer(self, answer: &str, is_prose: bool) {
        match width_of(&Term::stdout()) {
            Some(width) if is_prose => write_out(&markdown::render(answer, width.min(WIDEST_TEXT))),
            Some(_) => self.print(answer),
            None => write_out(answer.strip_suffix('\n').unwrap_or(answer)),
        }
    }

    /// Inside a result that rtk has laid out.
    pub(super) fn print_markdown(self, text: &str) {
        self.print_answer(text::printable(text).trim_end(), true);
    }

    /// Coloured on a terminal, and untouched in a pipe.
    pub(super) fn print_patch(self, patch: &str) {
        if !Term::stdout().is_term() {
            return self.print_answer(patch, false);
        }
        for (part, line) in report::diff_lines(patch) {
            let style = match part {
                DiffPart::Heading => Style::new().bold(),
                DiffPart::Added => Style::new().green(),
                DiffPart::Removed => Style::new().red(),
                DiffPart::Kept => Style::new(),
            };
            write_out(&style.apply_to(text::printable(line)).to_string());
        }
    }

    pub(super) fn print_json(self, value: &impl Serialize) {
        write_json(|out| serde_json::to_writer_pretty(out, value));
    }

    /// Prints `value` under `--json`, and otherwise whatever `for_people` does.
    pub(super) fn show(self, value: &impl Serialize, for_people: impl FnOnce()) {
        if self.json {
            self.print_json(value)
        } else {
            for_people()
        }
    }

    /// For a command that gives people no result, and only says what it has done.
    pub(super) fn confirm(self, value: &impl Serialize, note: &str) {
        self.show(value, || self.note(note));
    }

    pub(super) fn note(self, message: &str) {
        if !self.quiet {
            write_err(&aside().dim().apply_to(text::printable(message)).to_string());
        }
    }

    /// Says when a listing is empty, or may have been cut.
    pub(super) fn note_count(self, shown: usize, limit: usize, things: &str) {
        if self.json {
            return;
        }
        if shown == 0 {
            self.note(&format!("no {things}"));
        } else if shown == limit {
            self.note(&format!("these are the latest {limit}; --limit shows more"));
        }
    }

    pub(super) fn warn(self, message: &str) {
        write_err(&warning_line(message));
    }

    pub(super) fn warn_all(self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    pub(super) fn error(self, error: &Error) {
        write_err(&labelled_prose("error:", aside().red(), &error.message));
        let hint = advice(&format!("hint: {}", error.hint));
        let label = aside().cyan().bold().apply_to("hint:");
        write_err(&hint.replacen("hint:", &label.to_string(), 1));
    }
}

/// A stored time, in the user's zone.
pub(super) fn local_time(stamp: &str) -> String {
    chrono::DateTime::parse_from_rfc3339(stamp).map_or(stamp.into(), |time| {
        time.with_timezone(&chrono::Local)
            .format("%Y-%m-%d %H:%M")
            .to_string()
    })
}
