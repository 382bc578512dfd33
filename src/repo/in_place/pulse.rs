//! Until when a run has lived. What changes in a tree after that is not its doing.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// What a command writes after the last beat passes for the user's, and is not undone. Another process could note the
/// very moment of a kill, but might do so late, and then the user's work would pass for the command's.
const BEAT: Duration = Duration::from_millis(1);

/// Keeps a file's time at the last moment when this process is known to have been alive.
pub(super) struct Pulse {
    _stop: mpsc::Sender<()>,
}

impl Pulse {
    /// Before each beat, the next of `followers` has its turn.
    pub(super) fn start(
        path: &Path,
        mut followers: Vec<impl FnMut() + Send + 'static>,
    ) -> io::Result<Self> {
        let mut file = File::create(path)?;
        // A write takes its time from the clock of all other files. Linux makes that exact for a file that is looked at.
        let mut beat = move || {
            file.rewind()?;
            file.write_all(b"\n")?;
            file.metadata()
        };
        beat()?;
        let (stop, stopped) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let mut turns = (0..followers.len()).cycle();
            while stopped.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                if let Some(turn) = turns.next() {
                    followers[turn]();
                }
                let _ = beat();
            }
        })?;
        Ok(Self { _stop: stop })
    }
}
