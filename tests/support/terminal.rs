//! A real pseudo-terminal, with a person at its keys.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use super::Home;

const ROWS: u16 = 40;
pub const DOWN: &str = "\x1b[B";

pub struct Terminal {
    pub child: Child,
    columns: u16,
    keyboard: File,
    pub screen: Arc<Mutex<Vec<u8>>>,
    /// How much of the screen has been waited for.
    seen: usize,
    reader: std::thread::JoinHandle<()>,
}

impl Terminal {
    pub fn run(home: &Home, arguments: &[&str]) -> Self {
        Self::of_width(80, home, arguments)
    }

    pub fn of_width(columns: u16, home: &Home, arguments: &[&str]) -> Self {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        tcsetwinsize(
            &master,
            Winsize {
                ws_row: ROWS,
                ws_col: columns,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )
        .unwrap();
        let path = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let end = || File::options().read(true).write(true).open(&path).unwrap();
        let child = home
            .command(arguments)
            .env("TERM", "xterm")
            .env("NO_COLOR", "1")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let keyboard = File::from(master);
        let screen = Arc::new(Mutex::new(Vec::new()));
        let mut output = keyboard.try_clone().unwrap();
        let shown = screen.clone();
        let mut buffer = [0; 4096];
        let reader = std::thread::spawn(move || {
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                shown.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self {
            child,
            columns,
            keyboard,
            screen,
            seen: 0,
            reader,
        }
    }

    /// On giving up, it shows what the program has written.
    #[track_caller]
    fn awaits<T>(&self, what: &str, found: impl Fn(&[u8]) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let screen = self.screen.lock().unwrap().clone();
            if let Some(found) = found(&screen[self.seen..]) {
                return found;
            }
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "no {what} in:\n{}",
                String::from_utf8_lossy(&screen)
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let at = self.awaits(&format!("{text:?}"), |screen| {
            screen
                .windows(text.len())
                .position(|window| window == text.as_bytes())
        });
        self.seen += at + text.len();
        self
    }

    /// Waits for the program to be reading keys, as a person would.
    #[track_caller]
    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.awaits("prompt for keys", |_| {
            let modes = tcgetattr(&self.keyboard).unwrap().local_modes;
            (!modes.contains(LocalModes::ICANON)).then_some(())
        });
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// For a prompt that reads a whole line, and echoes none of it.
    #[track_caller]
    pub fn types_unseen(&mut self, line: &str) -> &mut Self {
        super::wait_until(|| {
            !tcgetattr(&self.keyboard)
                .unwrap()
                .local_modes
                .contains(LocalModes::ECHO)
        });
        self.keyboard.write_all(line.as_bytes()).unwrap();
        self
    }

    /// Picks the move that is this far down the menu of a step.
    #[track_caller]
    pub fn picks(&mut self, place: usize) -> &mut Self {
        self.sees("Take back the last step")
            .types(&format!("{}\r", DOWN.repeat(place)))
            .sees("This step")
    }

    #[track_caller]
    pub fn exits(&mut self, code: i32) -> &mut Self {
        assert_eq!(
            self.child.wait().unwrap().code(),
            Some(code),
            "{}",
            self.shown()
        );
        self
    }

    /// What is left on the screen once all has been written.
    pub fn left(&self) -> String {
        super::wait_until(|| self.reader.is_finished());
        self.shown()
    }

    /// Waits until the screen shows `text`, and gives all that it shows then.
    #[track_caller]
    pub fn shows(&self, text: &str) -> String {
        self.awaits(text, |_| {
            Some(self.shown()).filter(|shown| shown.contains(text))
        })
    }

    /// As an emulator has it. It is taller than the program is told, so that what scrolls away stays.
    fn shown(&self) -> String {
        let [rows, columns] = [5 * ROWS, self.columns].map(|size| size.try_into().unwrap());
        let mut emulator = vt100::Parser::new(rows, columns, 0);
        emulator.process(&self.screen.lock().unwrap());
        let rows = emulator.screen().rows(0, self.columns);
        itertools::join(rows.map(|row| row.trim_end().to_owned()), "\n")
            .trim_end()
            .to_owned()
            + "\n"
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
