//! Lets a person type or paste a text of several lines.

use std::io::{self, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

const CTRL_C: char = '\x03';
const CTRL_D: char = '\x04';
const BACKSPACE: char = '\x08';
const CTRL_U: char = '\x15';
const ESCAPE: char = '\x1b';
const DELETE: char = '\x7f';

/// Reads until an empty line is typed, or Ctrl-D. An empty line inside a paste does not end the text.
/// Ctrl-C is an error of kind `Interrupted`.
pub(in crate::cli) fn read() -> io::Result<String> {
    // The terminal's own line editing drops whatever is pasted past 4,096 bytes in a line, so it is turned off.
    let stdin = io::stdin();
    let usual = tcgetattr(&stdin)?;
    let mut raw = usual.clone();
    raw.local_modes
        .remove(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG);
    tcsetattr(&stdin, OptionalActions::Now, &raw)?;
    let result = read_raw(&stdin);
    tcsetattr(&stdin, OptionalActions::Now, &usual)?;
    result
}

fn read_raw(stdin: &io::Stdin) -> io::Result<String> {
    let mut draft = Draft::default();
    loop {
        let keys = read_keys(stdin)?;
        let _ = io::stderr().write_all(draft.press(&keys).as_bytes());
        if keys.contains(CTRL_C) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if keys.contains(CTRL_D) || draft.0 == "\n" || draft.0.ends_with("\n\n") {
            return Ok(draft.0.trim_end().to_owned());
        }
    }
}

/// One key, or a whole paste.
fn read_keys(stdin: &io::Stdin) -> io::Result<String> {
    const PAUSE_IN_A_PASTE: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 80_000_000,
    };
    let mut bytes = Vec::new();
    let mut buffer = [0; 4096];
    loop {
        match rustix::io::read(stdin, &mut buffer)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => bytes.extend(&buffer[..count]),
        }
        // A single key is shown at once. Anything longer, or a line break, may be the start of a paste.
        let is_plain_key = matches!(bytes[..], [b' '..=0x7f]);
        let mut waited_for = [PollFd::new(stdin, PollFlags::IN)];
        if is_plain_key || poll(&mut waited_for, Some(&PAUSE_IN_A_PASTE)) != Ok(1) {
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
}

#[derive(Default)]
struct Draft(String);

impl Draft {
    /// Applies keys, and gives what the terminal must show for them.
    fn press(&mut self, keys: &str) -> String {
        let mut echo = String::new();
        let mut keys = keys.chars();
        while let Some(key) = keys.next() {
            match key {
                DELETE | BACKSPACE => echo += &self.erase(1),
                CTRL_U => echo += &self.erase(usize::MAX),
                // Arrow keys and paste markers are skipped to their last character.
                ESCAPE => drop(keys.by_ref().skip(1).find(|c| ('@'..='~').contains(c))),
                key if crate::text::is_control(key) => {}
                key => {
                    self.0.push(key);
                    echo.push(key);
                }
            }
        }
        echo
    }

    /// Takes up to `most` characters off the current line, and gives what wipes them from the terminal.
    fn erase(&mut self, most: usize) -> String {
        let on_line = self.0.chars().rev().take_while(|c| *c != '\n').count();
        let mut columns = 0;
        for _ in 0..on_line.min(most) {
            columns += self
                .0
                .pop()
                .and_then(unicode_width::UnicodeWidthChar::width)
                .unwrap_or(1);
        }
        "\x08 \x08".repeat(columns)
    }
}
