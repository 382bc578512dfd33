//! Lets a person type or paste a text of several lines.

use std::io;

/// Reads until an empty line is typed, or Ctrl-D. An empty line inside a paste does not end the text.
/// Ctrl-C is an error of kind `Interrupted`.
#[cfg(unix)]
pub(in crate::cli) fn read() -> io::Result<String> {
    use std::io::Write;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

    // The terminal's own line editing drops whatever is pasted past 4,096 bytes in a line, so it is turned off.
    let stdin = io::stdin();
    let usual = tcgetattr(&stdin)?;
    let mut raw = usual.clone();
    raw.local_modes
        .remove(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG);
    tcsetattr(&stdin, OptionalActions::Now, &raw)?;

    let more_follows = || {
        poll(
            &mut [PollFd::new(&stdin, PollFlags::IN)],
            Some(&Timespec {
                tv_sec: 0,
                tv_nsec: 80_000_000,
            }),
        )
        .is_ok_and(|ready| ready > 0)
    };
    let (mut draft, mut bytes, mut buffer) = (Draft::default(), Vec::new(), [0; 4096]);
    let result = loop {
        match rustix::io::read(&stdin, &mut buffer) {
            Ok(0) => break Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(count) => bytes.extend(&buffer[..count]),
            Err(error) => break Err(error.into()),
        }
        if is_unfinished(&bytes, &more_follows) {
            continue;
        }
        let keys = String::from_utf8_lossy(&std::mem::take(&mut bytes)).into_owned();
        let _ = io::stderr().write_all(draft.press(&keys).as_bytes());
        if keys.contains('\x03') {
            break Err(io::ErrorKind::Interrupted.into());
        }
        if keys.contains('\x04') || draft.0 == "\n" || draft.0.ends_with("\n\n") {
            break Ok(draft.0.trim_end().to_owned());
        }
    };
    tcsetattr(&stdin, OptionalActions::Now, &usual)?;
    result
}

/// A single key is shown at once. Anything longer, or a line break, may be the start of a paste.
#[cfg(unix)]
fn is_unfinished(bytes: &[u8], more_follows: &dyn Fn() -> bool) -> bool {
    !matches!(bytes, [b' '..=0x7f]) && more_follows()
}

#[cfg(not(unix))]
pub(in crate::cli) fn read() -> io::Result<String> {
    let lines = io::stdin()
        .lines()
        .take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    Ok(lines.collect::<io::Result<Vec<_>>>()?.join("\n"))
}

#[cfg(unix)]
#[derive(Default)]
struct Draft(String);

#[cfg(unix)]
impl Draft {
    /// Applies keys, and gives what the terminal must show for them.
    fn press(&mut self, keys: &str) -> String {
        let mut echo = String::new();
        let (mut keys, erase) = (keys.chars(), |c: char| {
            "\x08 \x08".repeat(unicode_width::UnicodeWidthChar::width(c).unwrap_or(1))
        });
        while let Some(key) = keys.next() {
            match key {
                // Backspace, and Ctrl-U for the whole line.
                '\x7f' | '\x08' | '\x15' => {
                    let on_line = self
                        .0
                        .chars()
                        .rev()
                        .take_while(|c| *c != '\n')
                        .take(if key == '\x15' { usize::MAX } else { 1 })
                        .count();
                    echo.extend((0..on_line).filter_map(|_| self.0.pop()).map(erase));
                }
                // Arrow keys and paste markers.
                '\x1b' => drop(keys.by_ref().skip(1).find(|c| ('@'..='~').contains(c))),
                key if crate::text::is_control(key) => {}
                key => {
                    self.0.push(key);
                    echo.push(key);
                }
            }
        }
        echo
    }
}
