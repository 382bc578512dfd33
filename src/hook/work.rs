//! What an agent has done to a repository. All of it blocks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use itertools::Itertools;

use super::start::Start;
use crate::clients::hooks::Agent;
use crate::diff::Repository;
use crate::repo::Uncommitted;
use crate::{Error, Result, files, git, text};

/// How the reflog names what makes a commit here, as against what brings one in.
const OWN_COMMITS: [&str; 4] = ["commit", "revert", "cherry-pick", "am"];

/// A repository as it is now.
pub(super) struct State {
    pub(super) head: String,
    /// The paths that differ from that commit, each with the time of its last change.
    pub(super) paths: Vec<(PathBuf, Option<SystemTime>)>,
}

/// The tree that the agent has found.
pub(super) struct Base {
    pub(super) commit: String,
    pub(super) uncommitted: Uncommitted,
}

impl State {
    pub(super) fn of(root: &Path) -> Result<Self> {
        let (head, mut paths) = status(root)?;
        paths.retain(|path| Agent::ALL.iter().all(|agent| !path.ends_with(agent.file())));
        // A deleted file has left its time in its folder.
        let with_time = |path: PathBuf| {
            let found = (root.join(&path).ancestors()).find_map(|own| own.symlink_metadata().ok());
            (path, found.as_ref().map(files::changed_at))
        };
        Ok(Self {
            head,
            paths: paths.into_iter().map(with_time).collect(),
        })
    }

    /// It differs after any further change.
    pub(super) fn digest(&self) -> String {
        text::short_digest(&[&self.head, &format!("{:?}", self.paths)])
    }

    /// None if nothing has been done since `start`.
    pub(super) fn base_at(&self, root: &Path, start: Start) -> Option<Base> {
        if self.digest() == start.digest {
            return None;
        }
        let commit = self.before_own_commits(root, start.at, Some(&start.head));
        let mut uncommitted = start.uncommitted;
        if commit != start.head {
            // After a pull or a checkout, a copy holds if its file was not touched by that, and has not been put away.
            let (brought, mut altered) = (
                differing(root, &[&start.head, &commit]),
                differing(root, &[&commit]),
            );
            altered.extend(self.paths.iter().map(|(path, _)| path.clone()));
            uncommitted.keep_copies(|path| altered.contains(path) && !brought.contains(path));
        }
        uncommitted.forget_changed(root, start.at);
        Some(Base {
            commit,
            uncommitted,
        })
    }

    /// The same where no start was seen. If it is not known when the conversation `began`, all of the branch counts.
    pub(super) fn base_by_time(&self, root: &Path, began: Option<SystemTime>) -> Option<Base> {
        let commit = match began {
            Some(began) => self.before_own_commits(root, began, None),
            // A branch may have no default branch to be compared with.
            None => (Repository { root: root.into() }.base(None))
                .map_or(self.head.clone(), |base| base.fork),
        };
        let older = || self.paths.iter().filter(|(_, time)| *time < began);
        (older().count() < self.paths.len() || commit != self.head).then(|| Base {
            commit,
            uncommitted: Uncommitted::without_copies(older().map(|(path, _)| path.as_path())),
        })
    }

    /// Where `HEAD` stood before the first commit that has been made here since `began`, when it was at `first`.
    fn before_own_commits(&self, root: &Path, began: SystemTime, first: Option<&str>) -> String {
        let arguments = ["reflog", "-n1000", "--date=unix", "--format=%H %gd %gs"];
        let log = git::text(root, &arguments).unwrap_or_default();
        let entries = (log.lines()).filter_map(|line| line.splitn(3, ' ').collect_tuple());
        let began = began.duration_since(UNIX_EPOCH).unwrap_or(Duration::ZERO);
        let mut base = self.head.clone();
        let mut entries = entries.peekable();
        while let Some((after, when, action)) = entries.next() {
            // The log has whole seconds.
            let when = when.trim_matches(|c: char| !c.is_ascii_digit());
            let (when, began) = (when.parse().unwrap_or(0), began.as_secs());
            if when < began || (when == began && Some(after) == first) {
                break;
            }
            let before = match entries.peek() {
                Some((before, ..)) => before.to_string(),
                None if action.starts_with("commit (initial)") => {
                    Repository { root: root.into() }.empty_tree()
                }
                None => break,
            };
            if OWN_COMMITS.iter().any(|own| action.starts_with(own))
                || (action.starts_with("merge") && has_local_commit(root, &before, after))
            {
                base = before;
            }
        }
        base
    }
}

/// Whether a merge has brought a commit that no remote has, and so one that was made here.
fn has_local_commit(root: &Path, before: &str, after: &str) -> bool {
    let arguments = [
        "rev-list",
        "-1",
        "--no-merges",
        after,
        "--not",
        before,
        "--remotes",
    ];
    git::text(root, &arguments).is_some_and(|commit| !commit.trim().is_empty())
}

/// The paths that differ between two commits, or between one and the working tree.
fn differing(root: &Path, commits: &[&str]) -> BTreeSet<PathBuf> {
    let arguments = [
        &["diff", "--name-only", "-z", "--no-renames"],
        commits,
        &["--"],
    ]
    .concat();
    let listed = git::output(root, &arguments).unwrap_or_default();
    git::names_in(&listed).map(git::path_of).collect()
}

/// The last commit, and the paths that differ from it.
fn status(root: &Path) -> Result<(String, Vec<PathBuf>)> {
    let arguments = [
        "status",
        "--porcelain=2",
        "--branch",
        "--no-ahead-behind",
        "--no-renames",
        "-uall",
        "-z",
    ];
    let printed = git::output(root, &arguments).map_err(|said| {
        Error::usage(
            format!("git cannot tell what has changed: {said}"),
            "work in a git repository",
        )
    })?;
    let (mut head, mut paths) = (String::new(), Vec::new());
    for line in git::names_in(&printed) {
        let fields_before_path = match line.first() {
            Some(b'1') => 8,
            Some(b'u') => 10,
            Some(b'?') => 1,
            _ => {
                head.extend(
                    line.strip_prefix(b"# branch.oid ")
                        .map(String::from_utf8_lossy),
                );
                continue;
            }
        };
        paths.extend(
            line.splitn(fields_before_path + 1, |byte| *byte == b' ')
                .last()
                .map(git::path_of),
        );
    }
    if head == "(initial)" {
        head = Repository { root: root.into() }.empty_tree();
    }
    Ok((head, paths))
}
