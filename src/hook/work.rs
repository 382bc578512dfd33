//! What an agent has done to a repository. All of it blocks.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::commits::{Commits, contested, differing, pending_arrival, stashed};
use super::start::Start;
use crate::clients::hooks::Agent;
use crate::diff::Repository;
use crate::repo::{Arrival, Span, Uncommitted};
use crate::{Error, Result, files, git, text};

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
    /// With others' later work, which may not run without the agent's.
    pub(super) is_merged: bool,
    /// Changes of the user's have been left in git's stash.
    pub(super) is_stashed: bool,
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
    pub(super) fn base_at(&self, root: &Path, start: Start) -> Result<Option<Base>> {
        if self.digest() == start.digest {
            return Ok(None);
        }
        let commits = Commits::since(root, &self.head, start.at, Some(&start.head));
        let (base, mut uncommitted) = (&commits.base, start.uncommitted);
        let mut put_away = stashed(root, start.at);
        put_away.retain(|path| uncommitted.holds(path));
        if *base != start.head {
            let span = Span {
                from: start.head.clone(),
                to: base.clone(),
            };
            let arrival = Arrival {
                span,
                own: Vec::new(),
            };
            let mut copied = uncommitted.copied_paths();
            (uncommitted.take_in(root, &start.head, &[arrival], &mut copied)).map_err(unmerged)?;
            // After a pull or a checkout, a copy holds unless the user's change has been put away.
            let mut altered = differing(root, &[base]);
            altered.extend(self.paths.iter().map(|(path, _)| path.clone()));
            // A change that a pull has run into may have been lost in the conflict.
            altered.extend(&differing(root, &[&start.head, base]) - &put_away);
            uncommitted.keep_copies(|path| altered.contains(path));
        }
        uncommitted.forget_changed(root, start.at);
        let base = self.base(root, commits, uncommitted)?;
        Ok(Some(Base {
            is_stashed: !put_away.is_empty(),
            ..base
        }))
    }

    /// The same where no start was seen. If it is not known when the conversation `began`, all of the branch counts.
    pub(super) fn base_by_time(
        &self,
        root: &Path,
        began: Option<SystemTime>,
    ) -> Result<Option<Base>> {
        let commits = match began {
            Some(began) => Commits::since(root, &self.head, began, None),
            None => Commits {
                // A branch may have no default branch to be compared with.
                base: (Repository { root: root.into() }.base(None))
                    .map_or(self.head.clone(), |base| base.fork),
                ..Commits::default()
            },
        };
        let older = || self.paths.iter().filter(|(_, time)| *time < began);
        let mut uncommitted = Uncommitted::default();
        uncommitted.add_uncopied(older().map(|(path, _)| path.as_path()));
        (older().count() < self.paths.len() || commits.base != self.head)
            .then(|| self.base(root, commits, uncommitted))
            .transpose()
    }

    /// What has been brought in is no work of the agent's. A file that has no other change is taken as it is.
    fn base(&self, root: &Path, commits: Commits, mut uncommitted: Uncommitted) -> Result<Base> {
        let (mut written, mut arrivals) = (commits.own_files, commits.arrivals);
        written.extend(self.paths.iter().map(|(path, _)| path.clone()));
        if let Some(pending) = pending_arrival(root, &self.head) {
            written.extend(contested(root, &self.head, &pending.span));
            arrivals.push(pending);
        }
        (uncommitted.take_in(root, &commits.base, &arrivals, &mut written)).map_err(unmerged)?;
        uncommitted.add_uncopied(
            commits
                .changed_files
                .difference(&written)
                .map(PathBuf::as_path),
        );
        Ok(Base {
            is_merged: !arrivals.is_empty(),
            is_stashed: false,
            commit: commits.base,
            uncommitted,
        })
    }
}

fn unmerged(error: std::io::Error) -> Error {
    Error::setup(
        format!("it cannot be told from what was pulled: {error}"),
        "run `rtk verify` yourself",
    )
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
