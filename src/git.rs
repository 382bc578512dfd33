//! What is asked of git.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::files::is_repository;

/// Git sets these for a hook. They would lead a program in a copy back to the user's index and refs.
pub(crate) const REPOSITORY_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];

pub(crate) fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// What it printed, or its complaint.
pub(crate) fn output(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    output_of(&mut command(folder, arguments))
}

/// The same for a command that takes `-z --stdin`, and is given these names.
pub(crate) fn output_for(
    mut command: Command,
    names: &[impl AsRef<[u8]>],
) -> Result<Vec<u8>, String> {
    let list = || -> io::Result<std::fs::File> {
        let mut list = tempfile::tempfile()?;
        for name in names {
            list.write_all(&[name.as_ref(), b"\0"].concat())?;
        }
        list.rewind()?;
        Ok(list)
    };
    output_of(command.stdin(list().map_err(|error| error.to_string())?))
}

/// Those that a command has printed under `-z`.
pub(crate) fn names_in(printed: &[u8]) -> impl Iterator<Item = &[u8]> {
    printed
        .split(|byte| *byte == 0)
        .filter(|name| !name.is_empty())
}

pub(crate) fn output_of(command: &mut Command) -> Result<Vec<u8>, String> {
    let done = command
        .output()
        .map_err(|error| format!("git cannot be run: {error}"))?;
    if !done.status.success() {
        return Err(crate::text::one_line(
            &String::from_utf8_lossy(&done.stderr),
            300,
        ));
    }
    Ok(done.stdout)
}

/// What it printed, if it succeeded.
pub(crate) fn text(folder: &Path, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&output(folder, arguments).ok()?).into_owned())
}

#[cfg(unix)]
pub(crate) fn path_of(printed: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(printed).into()
}

#[cfg(not(unix))]
pub(crate) fn path_of(printed: &[u8]) -> PathBuf {
    String::from_utf8_lossy(printed).into_owned().into()
}

/// One git that gives any number of stored files.
pub(crate) struct Blobs {
    git: Child,
    replies: BufReader<ChildStdout>,
}

impl Blobs {
    /// `git` has no subcommand yet.
    pub(crate) fn of(mut git: Command) -> io::Result<Self> {
        let mut git = git
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(git.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { git, replies })
    }

    /// None if it has more bytes than `limit`.
    pub(crate) fn read(&mut self, id: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let requests = self.git.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(requests, "{id}")?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other(format!("git does not have {id}")))?;
        let mut bytes = vec![0; if size > limit { 0 } else { size as usize }];
        self.replies.read_exact(&mut bytes)?;
        // A line feed follows it.
        let mut rest = self.replies.by_ref().take(size + 1 - bytes.len() as u64);
        io::copy(&mut rest, &mut io::sink())?;
        Ok((size <= limit).then_some(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}

/// Those of submodules too.
pub(crate) fn tracked_files(root: &Path) -> Vec<PathBuf> {
    if !is_repository(root) {
        return Vec::new();
    }
    let listed = text(root, &["ls-files", "-z", "--recurse-submodules"]).unwrap_or_default();
    listed.split_terminator('\0').map(PathBuf::from).collect()
}

pub(crate) fn head(root: &Path) -> Option<String> {
    let printed = is_repository(root).then(|| text(root, &["rev-parse", "HEAD"]))??;
    Some(printed.trim_end().into())
}

/// The repository's lists of what to ignore that are no part of its tree, in falling order of rank.
pub(crate) fn exclude_files(root: &Path) -> Vec<PathBuf> {
    if !is_repository(root) {
        return Vec::new();
    }
    let own = text(root, &["rev-parse", "--git-path", "info/exclude"]);
    let configured = text(root, &["config", "--path", "core.excludesFile"]);
    own.iter()
        .chain(&configured)
        .map(|path| root.join(path.trim_end()))
        .collect()
}

/// The tracked files and submodules that are not as `commit` has them.
pub(crate) fn changed_since(root: &Path, commit: &str) -> Option<Vec<String>> {
    let arguments = ["diff", "--name-only", "-z", "--no-renames", commit, "--"];
    let names = text(root, &arguments)?;
    Some(names.split_terminator('\0').map(String::from).collect())
}

/// Whether git has set `path` back to `commit` since `time`. The index keeps the time at which git wrote a file.
pub(crate) fn has_restored(root: &Path, commit: &str, path: &str, time: SystemTime) -> bool {
    let path = format!(":(literal){path}");
    let written = || {
        let entry = text(root, &["ls-files", "--debug", "--", &path])?;
        let stamp = entry.split_once("mtime: ")?.1.lines().next()?;
        let (seconds, nanos) = stamp.split_once(':')?;
        Some(UNIX_EPOCH + Duration::new(seconds.parse().ok()?, nanos.parse().ok()?))
    };
    written().is_some_and(|written| written >= time)
        && output(root, &["diff", "--cached", "--quiet", commit, "--", &path]).is_ok()
}

/// Those of `paths` that are as `commit` has them, or are missing as they are there.
pub(crate) fn as_in(root: &Path, commit: &str, mut paths: Vec<String>) -> Vec<String> {
    let tracked = text(root, &["ls-files", "-z", "--recurse-submodules"]);
    let Some((changed, tracked)) = changed_since(root, commit).zip(tracked) else {
        return Vec::new();
    };
    let changed = BTreeSet::from_iter(changed.iter().map(Path::new));
    let tracked = BTreeSet::from_iter(tracked.split_terminator('\0'));
    paths.retain(|path| {
        let is_untracked =
            !tracked.contains(path.as_str()) && root.join(path).symlink_metadata().is_ok();
        !is_untracked && !(Path::new(path).ancestors()).any(|part| changed.contains(part))
    });
    paths
}
