//! Runs another program under a time limit, and leaves none of its processes behind.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::secrets::StreamScrubber;
use crate::sync::lock;
use crate::text;

/// How long output is still read once the program has ended. A child that left its group may hold the pipes for ever.
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_millis(500);

static RUNNING_GROUPS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// The variables that rtk has set for its own libraries.
static OWN_VARIABLES: Mutex<Vec<&str>> = Mutex::new(Vec::new());

/// What to keep of each output stream. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    Start(usize),
    /// So much of its start and so much of its end, with a mark between them.
    Ends(usize, usize),
    /// The start, with keys left in: for the program that is asked for one.
    Unscrubbed(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    Killed,
    TimedOut,
}

impl Ending {
    /// Whether this is how a shell says that it could not find or start a program.
    pub(crate) fn is_missing_program(self) -> bool {
        matches!(self, Self::Exited(126 | 127))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Captured {
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: usize,
}

impl Captured {
    pub(crate) fn text(&self) -> String {
        let mut bytes = self.start.clone();
        if self.is_cut() && !self.end.is_empty() {
            bytes.extend(text::cut_mark(self.left_out, "byte").bytes());
        }
        bytes.extend(&self.end);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    async fn fill(&mut self, stream: Option<impl AsyncRead + Unpin>, keep: Keep) {
        let Some(mut stream) = stream else { return };
        let mut buffer = vec![0; 16 * 1024];
        let mut scrubber = StreamScrubber::default();
        while let Ok(count @ 1..) = stream.read(&mut buffer).await {
            match keep {
                Keep::Unscrubbed(_) => self.add(&buffer[..count], keep),
                Keep::Start(_) | Keep::Ends(..) => self.add(&scrubber.push(&buffer[..count]), keep),
            }
        }
        self.add(&scrubber.finish(), keep);
    }

    fn add(&mut self, bytes: &[u8], keep: Keep) {
        let (at_start, at_end) = match keep {
            Keep::Start(limit) | Keep::Unscrubbed(limit) => (limit, 0),
            Keep::Ends(at_start, at_end) => (at_start, at_end),
        };
        let (first, rest) = bytes.split_at(bytes.len().min(at_start - self.start.len()));
        self.start.extend(first);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(at_end);
        self.end.drain(..excess);
        self.left_out += excess;
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) ending: Ending,
    pub(crate) stdout: Captured,
    pub(crate) stderr: Captured,
}

impl Finished {
    /// Both streams, without colours.
    pub(crate) fn printed(&self) -> String {
        self.printed_within(usize::MAX)
    }

    /// The same with at most so many characters of each stream, from its start and its end.
    pub(crate) fn printed_within(&self, limit: usize) -> String {
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|stream| {
            // Colour codes inside a key, as grep leaves them, would have hidden it from the first scrubbing.
            let plain = crate::secrets::scrub(&console::strip_ansi_codes(&stream.text()));
            text::clip_middle(&plain, limit).into_owned()
        });
        format!("{}\n{stderr}", stdout.trim_end()).trim().into()
    }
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
    for name in lock(&OWN_VARIABLES).iter() {
        command.env_remove(name);
    }
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn()?;
    let group = child.id().map(ProcessGroup::led_by);
    let stdin = child.stdin.take();
    let out_pipe = child.stdout.take();
    let err_pipe = child.stderr.take();
    let mut stdout = Captured::default();
    let mut stderr = Captured::default();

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
        // Background children would hold the pipes open.
        drop(group);
        let _ = tokio::time::timeout(LAST_OUTPUT_PATIENCE, pipes).await;
        status
    };
    let ending = match status {
        Err(_) => Ending::TimedOut,
        Ok(status) => status?.code().map_or(Ending::Killed, Ending::Exited),
    };
    Ok(Finished {
        ending,
        stdout,
        stderr,
    })
}

/// Ends this process at once, and every program that it is running.
pub(crate) fn exit_now(code: u8) -> ! {
    // The lock is held to the end, so that no program joins the list after it has been gone through.
    let groups = lock(&RUNNING_GROUPS);
    for leader in groups.iter() {
        kill_group(*leader);
    }
    std::process::exit(code.into())
}

/// A program and all that it started. Dropping it kills them.
struct ProcessGroup {
    leader: u32,
    _warden: Option<Child>,
}

impl ProcessGroup {
    fn led_by(leader: u32) -> Self {
        lock(&RUNNING_GROUPS).insert(leader);
        Self {
            leader,
            _warden: warden_of(leader),
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        kill_group(self.leader);
        lock(&RUNNING_GROUPS).remove(&self.leader);
    }
}

/// A member of the group that ends it if rtk is killed, which it sees by its stdin being closed.
#[cfg(unix)]
fn warden_of(leader: u32) -> Option<Child> {
    let mut warden = shell("trap '' HUP INT TERM; read _; kill -9 0");
    warden
        .env_clear()
        .current_dir("/")
        .process_group(leader.try_into().ok()?);
    warden
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()
}

#[cfg(not(unix))]
fn warden_of(_leader: u32) -> Option<Child> {
    None
}

/// A variable of this process, or else of the nearest ancestor that has it: some programs pass only a few on. Only
/// Linux shows another process's variables.
pub(crate) fn inherited_variable(name: &str) -> Option<String> {
    const MAX_ANCESTORS: usize = 64;
    let parent = |pid: &String| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        Some(
            status
                .lines()
                .find_map(|line| line.strip_prefix("PPid:"))?
                .trim()
                .to_owned(),
        )
    };
    let of_ancestor = |pid: String| {
        let environment = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
        let environment = String::from_utf8_lossy(&environment);
        let value = environment
            .split('\0')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.map(String::from)
    };
    let ancestors = std::iter::successors(parent(&"self".into()), parent);
    std::env::var(name)
        .ok()
        .or_else(|| ancestors.take(MAX_ANCESTORS).find_map(of_ancestor))
}

/// Kills each process that has the variable `name` with a value that `is_meant`, in whatever group. This blocks.
#[cfg(target_os = "linux")]
pub(crate) fn kill_marked(name: &str, is_meant: impl Fn(&str) -> bool) {
    use rustix::process::{Pid, Signal, kill_process};
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = entry
            .file_name()
            .to_str()
            .and_then(|pid| Pid::from_raw(pid.parse().ok()?))
        else {
            continue;
        };
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let environment = String::from_utf8_lossy(&environment);
        let mut values = environment
            .split('\0')
            .filter_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        if values.any(&is_meant) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Only Linux shows another process's variables.
#[cfg(not(target_os = "linux"))]
pub(crate) fn kill_marked(_name: &str, _is_meant: impl Fn(&str) -> bool) {}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(pid) = leader.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(pid, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_leader: u32) {}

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
