//! Runs another program under a time limit, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

/// How much of each output stream to keep, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    Start(usize),
    End(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    /// Ended by a signal, whose number is given where the platform has them.
    Killed(Option<i32>),
    TimedOut,
}

#[derive(Debug, Default)]
pub(crate) struct Captured {
    kept: VecDeque<u8>,
    /// Some of the stream was left out.
    pub(crate) cut: bool,
}

impl Captured {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.kept.iter().copied().collect::<Vec<_>>()).into_owned()
    }

    async fn fill(&mut self, stream: Option<impl AsyncRead + Unpin>, keep: Keep) {
        let Some(mut stream) = stream else { return };
        let mut buffer = vec![0; 16 * 1024];
        while let Ok(count @ 1..) = stream.read(&mut buffer).await {
            self.kept.extend(&buffer[..count]);
            let (Keep::Start(limit) | Keep::End(limit)) = keep;
            let excess = self.kept.len().saturating_sub(limit);
            self.cut |= excess > 0;
            match keep {
                Keep::Start(_) => self.kept.truncate(limit),
                Keep::End(_) => drop(self.kept.drain(..excess)),
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) stdout: Captured,
    pub(crate) stderr: Captured,
}

/// The platform's shell, set to run a line that the user wrote. Never put other text into the line.
pub(crate) fn shell(line: &str) -> Command {
    let (program, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("/bin/sh", "-c")
    };
    let mut command = Command::new(program);
    command.arg(flag).arg(line);
    command
}

/// Runs `command` with `input` on its stdin. Dropping the future ends the program's whole process group.
pub(crate) async fn run(
    mut command: Command,
    input: &[u8],
    limit: Duration,
    keep: Keep,
) -> io::Result<Finished> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn()?;
    let group = Group(child.id());
    let (stdin, out_pipe, err_pipe) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Captured::default(), Captured::default());

    let status = {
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
                status = child.wait() => status,
                () = &mut pipes => child.wait().await,
            }
        };
        let status = tokio::time::timeout(limit, exit).await;
        // Background children would hold the pipes open; one that left the group still might.
        drop(group);
        let _ = tokio::time::timeout(Duration::from_millis(500), pipes).await;
        status
    };
    let ending = match status {
        Err(_) => Ending::TimedOut,
        Ok(status) => {
            let status = status?;
            status
                .code()
                .map_or_else(|| Ending::Killed(signal_of(status)), Ending::Exited)
        }
    };
    Ok(Finished {
        ending,
        stdout,
        stderr,
    })
}

#[cfg(unix)]
fn signal_of(status: std::process::ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal_of(_: std::process::ExitStatus) -> Option<i32> {
    None
}

/// Kills a process group when dropped.
struct Group(#[cfg_attr(not(unix), allow(dead_code))] Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(pid) = self
            .0
            .and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?))
        {
            let _ = rustix::process::kill_process_group(pid, rustix::process::Signal::KILL);
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    #[tokio::test]
    async fn keeps_the_asked_end_of_long_output() {
        let end = run(shell("cat; exit 3"), b"0123456789", AMPLE, Keep::End(4))
            .await
            .unwrap();
        assert_eq!(
            (end.ending, end.stdout.text().as_str(), end.stdout.cut),
            (Ending::Exited(3), "6789", true)
        );
        let start = run(shell("cat"), b"0123456789", AMPLE, Keep::Start(4))
            .await
            .unwrap();
        assert_eq!(start.stdout.text(), "0123");
    }

    #[tokio::test]
    async fn a_background_child_does_not_hold_up_the_result() {
        let done = run(
            shell("sleep 600 & echo hi"),
            &vec![b'x'; 1 << 20],
            AMPLE,
            Keep::End(99),
        )
        .await
        .unwrap();
        assert_eq!(
            (done.ending, done.stdout.text().as_str()),
            (Ending::Exited(0), "hi\n")
        );
    }

    #[tokio::test]
    async fn the_time_limit_ends_the_program() {
        let done = run(
            shell("sleep 600"),
            b"",
            Duration::from_millis(50),
            Keep::End(99),
        )
        .await
        .unwrap();
        assert_eq!(done.ending, Ending::TimedOut);
    }
}
