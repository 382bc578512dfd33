//! The little that is asked of git. A tree is worked on without it just as well.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Git sets these for a hook. They would lead a program in a copy back to the user's index and refs.
pub(super) const REPOSITORY_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];

/// What it printed, if it succeeded.
fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    command
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    let output = command
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(super) fn is_repository(root: &Path) -> bool {
    root.join(".git").exists()
}

/// Those of submodules too.
pub(super) fn tracked_files(root: &Path) -> Vec<PathBuf> {
    if !is_repository(root) {
        return Vec::new();
    }
    let listed = git(root, &["ls-files", "-z", "--recurse-submodules"]).unwrap_or_default();
    listed.split_terminator('\0').map(PathBuf::from).collect()
}

pub(super) fn head(root: &Path) -> Option<String> {
    is_repository(root).then(|| git(root, &["rev-parse", "HEAD"]))?
}

/// The repository's lists of what to ignore that are no part of its tree, in falling order of rank.
pub(super) fn exclude_files(root: &Path) -> Vec<PathBuf> {
    if !is_repository(root) {
        return Vec::new();
    }
    let own = git(root, &["rev-parse", "--git-path", "info/exclude"]);
    let configured = git(root, &["config", "--path", "core.excludesFile"]);
    own.iter()
        .chain(&configured)
        .map(|path| root.join(path.trim_end()))
        .collect()
}

/// Gives the empty folder `copy` a repository of its own at the same commit, for checks and workers that ask git. It
/// reads the original's objects where they lie, and has no remote to push to.
pub(super) fn lend_history(root: &Path, copy: &Path) -> Option<()> {
    if !is_repository(root) {
        return None;
    }
    git(
        copy,
        &[
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--origin=origin",
            root.to_str()?,
            ".",
        ],
    )?;
    git(copy, &["config", "--remove-section", "remote.origin"])?;
    git(copy, &["read-tree", "HEAD"]).map(drop)
}
