//! On Windows, a program and all that it starts form a job. The system ends a job when its handle is closed, and so also
//! when rtk is killed.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::Command;

use super::Pipes;

pub(crate) const PYTHON: &str = "python";
/// `cmd` gives this from a batch file. For a line of its own it gives 1, like a check that has failed.
pub(super) const MISSING_PROGRAM: [i32; 1] = [9009];

/// The shell, set to run a line that the user wrote. Never put other text into the line.
pub(crate) fn shell(line: &str) -> Command {
    // `cmd` does not know the usual escapes for quotes. With `/s` it takes off the outer pair and leaves the rest as it is.
    let mut command = Command::new("cmd.exe");
    command
        .args(["/d", "/s", "/c"])
        .raw_arg(format!("\"{line}\""));
    command
}

/// Ends this process at once, and every program that it is running.
pub(crate) fn exit_now(code: u8) -> ! {
    std::process::exit(code.into())
}

/// A program and all that it started. Dropping it kills them.
pub(super) struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
    }

    pub(super) fn take_pipes(&mut self) -> Pipes {
        let job = &mut self.0;
        (job.stdin().take(), job.stdout().take(), job.stderr().take())
    }

    /// For the program itself, and not for what it started.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = self.0.start_kill();
    }
}
