//! Runs another program under a time limit, and leaves none of its processes behind.

mod captured;
mod others;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod usage;

use std::io;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

pub(crate) use self::captured::{Captured, Keep};
pub(crate) use self::others::{files_being_written, inherited_variable, kill_marked};
use self::system::Tree;
pub(crate) use self::system::{PYTHON, exit_now, shell};
use crate::sync::lock;

/// How long output is still read once the program has ended. A child that left its group may hold the pipes for ever.
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_millis(500);

/// The variables that rtk has set for its own libraries.
static OWN_VARIABLES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    Killed,
    TimedOut,
}

impl Ending {
    /// Whether this is how a shell says that it could not find or start a program.
    pub(crate) fn is_missing_program(self) -> bool {
        matches!(self, Self::Exited(code) if system::MISSING_PROGRAM.contains(&code))
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) took: Duration,
    /// With that of the children that it has waited for. None where the system does not tell it.
    pub(crate) processor_time: Option<Duration>,
    pub(crate) stdout: Captured,
    pub(crate) stderr: Captured,
}

impl Finished {
    /// Both streams, without colours.
    pub(crate) fn printed(&self) -> String {
        joined(self.streams())
    }

    /// Stdout and stderr, without colours.
    pub(crate) fn streams(&self) -> [String; 2] {
        // Colour codes inside a key, as grep leaves them, would have hidden it from the first scrubbing.
        [&self.stdout, &self.stderr]
            .map(|stream| crate::secrets::scrub(&console::strip_ansi_codes(&stream.text())))
    }
}

pub(crate) fn joined([stdout, stderr]: [impl AsRef<str>; 2]) -> String {
    let (stdout, stderr) = (stdout.as_ref().trim_end(), stderr.as_ref());
    format!("{stdout}\n{stderr}").trim().into()
}

/// Sets a variable that the programs which rtk runs do not inherit.
///
/// # Safety
/// No other thread may be running.
#[cfg(feature = "local")]
#[allow(unsafe_code)]
pub(crate) unsafe fn set_own_variable(name: &'static str, value: &str) {
    lock(&OWN_VARIABLES).push(name);
    // SAFETY: with no other thread, nothing reads the environment meanwhile.
    unsafe { std::env::set_var(name, value) };
}

/// Runs `command` with `input` on its stdin. Dropping the future ends the program and all that it started.
pub(crate) async fn run(
    command: Command,
    input: &[u8],
    limit: Duration,
    keep: Keep,
) -> io::Result<Finished> {
    start(command)?.finish(input, limit, keep).await
}

/// Dropping it ends the program and all that it started.
pub(crate) struct Started {
    tree: Tree,
    began: Instant,
}

pub(crate) fn start(mut command: Command) -> io::Result<Started> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    for name in lock(&OWN_VARIABLES).iter() {
        command.env_remove(name);
    }
    let began = Instant::now();
    Tree::spawn(command).map(|tree| Started { tree, began })
}

impl Started {
    pub(crate) async fn finish(
        self,
        input: &[u8],
        limit: Duration,
        keep: Keep,
    ) -> io::Result<Finished> {
        let never = std::future::pending();
        self.finish_unless(never, input, limit, keep).await
    }

    /// When `stall` comes, that is as if the time were up.
    pub(crate) async fn finish_unless(
        self,
        stall: impl Future<Output = ()>,
        input: &[u8],
        limit: Duration,
        keep: Keep,
    ) -> io::Result<Finished> {
        let Self { mut tree, began } = self;
        let (stdin, out_pipe, err_pipe) = tree.take_pipes();
        let mut stdout = Captured::default();
        let mut stderr = Captured::default();

        let (status, processor_time) = {
            let feed = async {
                if let Some(mut stdin) = stdin {
                    // A program is free to exit without reading its input.
                    let _ = stdin.write_all(input).await;
                }
            };
            let mut pipes = Box::pin(futures_util::future::maybe_done(async {
                tokio::join!(
                    feed,
                    stdout.fill(out_pipe, keep),
                    stderr.fill(err_pipe, keep)
                );
            }));
            let exit = async {
                tokio::select! {
                    status = tree.wait() => status,
                    () = &mut pipes => tree.wait().await,
                }
            };
            let ended = tokio::select! {
                biased;
                (status, used) = usage::of_reaped(tokio::time::timeout(limit, exit)) => (status.ok(), used),
                () = stall => (None, None),
            };
            // Background children would hold the pipes open.
            drop(tree);
            let _ = tokio::time::timeout(LAST_OUTPUT_PATIENCE, pipes).await;
            ended
        };
        let ending = match status {
            None => Ending::TimedOut,
            Some(status) => status?.code().map_or(Ending::Killed, Ending::Exited),
        };
        Ok(Finished {
            ending,
            took: began.elapsed(),
            processor_time,
            stdout,
            stderr,
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    #[tokio::test]
    async fn keeps_the_asked_ends_of_long_output() {
        let end = run(shell("cat; exit 3"), b"0123456789", AMPLE, Keep::Ends(2, 4))
            .await
            .unwrap();
        assert_eq!(end.ending, Ending::Exited(3));
        assert_eq!(end.stdout.text(), "01\n[… 4 bytes left out …]\n6789");
        assert!(end.stdout.is_cut());
        let start = run(shell("cat"), b"0123456789", AMPLE, Keep::Start(4))
            .await
            .unwrap();
        assert_eq!(start.stdout.text(), "0123");
    }

    #[tokio::test]
    async fn a_cut_leaves_no_part_of_a_key() {
        crate::secrets::protect("Qx7-process-Zv9");
        for (keep, kept) in [
            (Keep::Start(8), "[key hid"),
            (Keep::Ends(0, 8), "\n[… 4 bytes left out …]\n hidden]"),
        ] {
            let done = run(shell("cat"), b"Qx7-process-Zv9", AMPLE, keep)
                .await
                .unwrap();
            assert_eq!(done.stdout.text(), kept);
        }
    }

    #[tokio::test]
    async fn a_background_child_does_not_hold_up_the_result() {
        let input = vec![b'x'; 1 << 20];
        let done = run(shell("sleep 600 & echo hi"), &input, AMPLE, Keep::Start(99))
            .await
            .unwrap();
        assert_eq!(done.ending, Ending::Exited(0));
        assert_eq!(done.stdout.text(), "hi\n");
    }

    #[tokio::test]
    async fn the_time_limit_ends_the_program() {
        let done = run(
            shell("sleep 600"),
            b"",
            Duration::from_millis(50),
            Keep::Start(99),
        )
        .await
        .unwrap();
        assert_eq!(done.ending, Ending::TimedOut);
    }
}
