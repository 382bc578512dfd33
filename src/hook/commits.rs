//! The commits that an agent has made, as the reflog tells of them. All of it blocks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use itertools::Itertools;

use crate::diff::Repository;
use crate::git;

pub(super) struct Commits {
    /// Where `HEAD` stood before the first of them, or where it stands if there is none.
    pub(super) base: String,
    /// The files that have changed since, and by none of them, as by a pull.
    pub(super) brought: BTreeSet<PathBuf>,
}

impl Commits {
    /// `first` is where `HEAD` stood when it `began`, if that is known.
    pub(super) fn since(root: &Path, head: &str, began: SystemTime, first: Option<&str>) -> Self {
        let moves = own_moves(root, began, first);
        let base = moves.last().map_or(head, |first| &first.before).to_owned();
        let mut brought = BTreeSet::new();
        if base != head {
            brought = differing(root, &[&base, head]);
        }
        for own in &moves {
            if !brought.is_empty() {
                brought = &brought - &own.files(root);
            }
        }
        Self { base, brought }
    }
}

/// Of `HEAD`, from one commit to another.
struct Move {
    before: String,
    after: String,
    ends_merge: bool,
}

impl Move {
    /// Of a merge that was ended by hand, only those that are as in neither parent.
    fn files(&self, root: &Path) -> BTreeSet<PathBuf> {
        let all = differing(root, &[&self.before, &self.after]);
        let other = format!("{}^2", self.after);
        match self.ends_merge && !brings_local_commit(root, &self.before, &self.after) {
            true => &all & &differing(root, &[&other, &self.after]),
            false => all,
        }
    }
}

/// The latest is first.
fn own_moves(root: &Path, began: SystemTime, first: Option<&str>) -> Vec<Move> {
    let arguments = ["reflog", "-n1000", "--date=unix", "--format=%H %gd %gs"];
    let log = git::text(root, &arguments).unwrap_or_default();
    let entries = (log.lines()).filter_map(|line| line.splitn(3, ' ').collect_tuple());
    // The log has whole seconds.
    let began = began
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs();
    let (mut entries, mut moves) = (entries.peekable(), Vec::new());
    while let Some((after, when, action)) = entries.next() {
        let when = when.trim_matches(|c: char| !c.is_ascii_digit());
        let when = when.parse().unwrap_or(0);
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
        let is_own = match action.split([' ', ':']).next() {
            Some("commit" | "revert" | "cherry-pick" | "am") => true,
            Some("merge") => brings_local_commit(root, &before, after),
            // It has only taken commits away. A stash resets too, to where it is.
            Some("reset") => before != after && !has_commit(root, &[after, "--not", &before]),
            _ => false,
        };
        if is_own {
            moves.push(Move {
                before,
                after: after.into(),
                ends_merge: action.starts_with("commit (merge)"),
            });
        }
    }
    moves
}

/// One that no remote has, and so one that was made here.
fn brings_local_commit(root: &Path, before: &str, after: &str) -> bool {
    has_commit(root, &["--no-merges", after, "--not", before, "--remotes"])
}

fn has_commit(root: &Path, range: &[&str]) -> bool {
    let first = git::text(root, &[&["rev-list", "-1"], range].concat());
    first.is_some_and(|commit| !commit.trim().is_empty())
}

/// The paths that differ between two commits, or between one and the working tree.
pub(super) fn differing(root: &Path, commits: &[&str]) -> BTreeSet<PathBuf> {
    let arguments = [
        &["diff", "--name-only", "-z", "--no-renames"],
        commits,
        &["--"],
    ]
    .concat();
    let listed = git::output(root, &arguments).unwrap_or_default();
    git::names_in(&listed).map(git::path_of).collect()
}
