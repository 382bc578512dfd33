//! What has been done to a repository during a conversation. All of it blocks.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;

use crate::clients::hooks::Agent;
use crate::diff::Repository;
use crate::git;
use crate::{Error, Result, files, text};

/// How the reflog names what makes a commit here, as against what brings one in.
const OWN_COMMITS: [&str; 4] = ["commit", "revert", "cherry-pick", "am"];

pub(super) struct Work {
    /// The commit that it starts from.
    pub(super) base: String,
    /// It differs after any further change.
    pub(super) digest: String,
}

impl Work {
    /// None if there is none. Where it is not known when the conversation `began`, all of the branch counts.
    pub(super) fn in_repository(root: &Path, began: Option<SystemTime>) -> Result<Option<Self>> {
        let (head, mut paths) = status(root)?;
        paths.retain(|path| Agent::ALL.iter().all(|agent| !path.ends_with(agent.file())));
        let base = match began {
            Some(began) => before_own_commits(root, began).unwrap_or(head.clone()),
            // A branch may have no default branch to be compared with.
            None => {
                (Repository { root: root.into() }.base(None)).map_or(head.clone(), |base| base.fork)
            }
        };
        // A deleted file has left its time in its folder.
        let changed_at = |path: &PathBuf| {
            let found = root
                .join(path)
                .ancestors()
                .find_map(|own| own.symlink_metadata().ok());
            found.as_ref().map(files::changed_at)
        };
        let times = Vec::from_iter(paths.iter().map(changed_at));
        let is_touched = times.iter().any(|time| *time >= began);
        let digest = text::short_digest(&[&head, &format!("{paths:?} {times:?}")]);
        Ok((is_touched || base != head).then_some(Self { base, digest }))
    }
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
    Ok((head, paths))
}

/// Where `HEAD` stood before the first commit that has been made here since `began`.
fn before_own_commits(root: &Path, began: SystemTime) -> Option<String> {
    let log = git::text(
        root,
        &["reflog", "-n1000", "--date=unix", "--format=%H %gd %gs"],
    )?;
    let entries = log
        .lines()
        .filter_map(|line| line.splitn(3, ' ').collect_tuple());
    let mut base = None;
    for ((_, when, action), (before, _, _)) in entries.tuple_windows() {
        let seconds = when
            .trim_matches(|c: char| !c.is_ascii_digit())
            .parse()
            .ok()?;
        // The log has whole seconds.
        if SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?
            + Duration::from_secs(1)
            <= began
        {
            break;
        }
        if OWN_COMMITS.iter().any(|own| action.starts_with(own)) {
            base = Some(before.to_owned());
        }
    }
    base
}
