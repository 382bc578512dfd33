//! On Unix, a program and all that it starts form a process group.

use std::collections::BTreeSet;
use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};

use super::Pipes;
use crate::sync::lock;

pub(crate) const PYTHON: &str = "python3";
pub(super) const MISSING_PROGRAM: [i32; 2] = [126, 127];

static RUNNING_GROUPS: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

/// The shell, set to run a line that the user wrote. Never put other text into the line.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line);
    command
}

/// Ends this process at once, and every program that it is running.
pub(crate) fn exit_now(code: u8) -> ! {
    // The lock is held to the end, so that no program joins the list after it has been gone through.
    let groups = lock(&RUNNING_GROUPS);
    groups.iter().copied().for_each(kill_group);
    std::process::exit(code.into())
}

/// A program and all that it started. Dropping it kills them.
pub(super) struct Tree {
    leader: Child,
    group: i32,
    _warden: Option<Child>,
}

impl Tree {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let leader = command.kill_on_drop(true).process_group(0).spawn()?;
        let group = leader.id().and_then(|id| id.try_into().ok());
        let group = group.ok_or_else(|| io::Error::other("it has no process id"))?;
        lock(&RUNNING_GROUPS).insert(group);
        Ok(Self {
            leader,
            group,
            _warden: warden_of(group),
        })
    }

    pub(super) fn take_pipes(&mut self) -> Pipes {
        let leader = &mut self.leader;
        (
            leader.stdin.take(),
            leader.stdout.take(),
            leader.stderr.take(),
        )
    }

    /// For the program itself, and not for what it started.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        kill_group(self.group);
        lock(&RUNNING_GROUPS).remove(&self.group);
    }
}

/// A member of the group that ends it if rtk is killed, which it sees by its stdin being closed.
fn warden_of(group: i32) -> Option<Child> {
    shell("trap '' HUP INT TERM; read _; kill -9 0")
        .env_clear()
        .current_dir("/")
        .process_group(group)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()
}

fn kill_group(group: i32) {
    if let Some(group) = Pid::from_raw(group) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}
