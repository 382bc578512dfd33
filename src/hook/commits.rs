//! The commits that an agent has made or brought in, as the reflog tells of them. All of it blocks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use itertools::Itertools;

use crate::diff::Repository;
use crate::git;
use crate::repo::{Arrival, Span};

#[derive(Default)]
pub(super) struct Commits {
    /// Where `HEAD` stood before the first of them, or where it stands if there is none.
    pub(super) base: String,
    /// Those that differ between the base and `HEAD`, by their doing or by that of others.
    pub(super) changed_files: BTreeSet<PathBuf>,
    /// Those that it has written or merged.
    pub(super) own_files: BTreeSet<PathBuf>,
    /// What has come since the base, as by a pull, and is still there. The earliest is first.
    pub(super) arrivals: Vec<Arrival>,
}

impl Commits {
    /// `first` is where `HEAD` stood when it `began`, if that is known.
    pub(super) fn since(root: &Path, head: &str, began: SystemTime, first: Option<&str>) -> Self {
        let mut entries = reflog(root, began, first);
        entries.reverse();
        let entries = from_first_own(&entries);
        let mut commits = Self {
            base: entries
                .first()
                .map_or(head, |first| &first.before)
                .to_owned(),
            ..Self::default()
        };
        if commits.base == head {
            return commits;
        }
        commits.changed_files = differing(root, &[&commits.base, head]);
        let (mut visited, mut own) = (BTreeSet::new(), Vec::new());
        for entry in entries {
            let tip = entry.tip(root).filter(|tip| !visited.contains(tip));
            let tip = tip.filter(|tip| !has_commit(root, &[tip, "--not", head]));
            let span = tip.and_then(|tip| others_part(root, &entry.before, tip));
            if let Some(span) = span {
                if entry.cause != Cause::Switch {
                    (commits.own_files).extend(contested(root, &entry.before, &span));
                }
                let own = own.clone();
                commits.arrivals.push(Arrival { span, own });
            }
            visited.insert(&entry.after);
            if entry.is_own() {
                commits.own_files.extend(entry.files(root));
            }
            if entry.cause == Cause::Own {
                own.push(Span {
                    from: entry.before.clone(),
                    to: entry.after.clone(),
                });
            }
        }
        commits
    }
}

/// Work within a rebase counts from its start, since the user's commits are only put back during it.
fn from_first_own(entries: &[Entry]) -> &[Entry] {
    let Some(own) = entries.iter().position(Entry::is_own) else {
        return &[];
    };
    let start = (entries[..own].iter()).rposition(|entry| entry.cause != Cause::Replay);
    let start = start.filter(|start| entries[*start].cause == Cause::Rebase);
    &entries[start.unwrap_or(own)..]
}

/// That of a merge that has not been committed.
pub(super) fn pending_arrival(root: &Path, head: &str) -> Option<Arrival> {
    let tip = commit_named(root, "MERGE_HEAD")?;
    let span = (!brings_local_commit(root, head, &tip)).then(|| others_part(root, head, tip))??;
    Some(Arrival {
        span,
        own: Vec::new(),
    })
}

/// The files that both sides of a merge have changed. Whoever has merged them may have dropped a side.
pub(super) fn contested(root: &Path, ours: &str, theirs: &Span) -> BTreeSet<PathBuf> {
    &differing(root, &[&theirs.from, ours]) & &differing(root, &[&theirs.from, &theirs.to])
}

fn others_part(root: &Path, before: &str, to: String) -> Option<Span> {
    let from = git::text(root, &["merge-base", before, &to])?.trim().into();
    Some(Span { from, to })
}

fn commit_named(root: &Path, name: &str) -> Option<String> {
    Repository { root: root.into() }.commit(name)
}

/// A move of `HEAD` from one commit to another.
struct Entry {
    before: String,
    after: String,
    cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// The agent has made commits, or taken some away.
    Own,
    /// It has committed a merge of others' commits, and may have resolved conflicts.
    Resolution,
    /// To a commit that was there before.
    Switch,
    /// The start of one, at the commit that it builds on.
    Rebase,
    /// Git has made the commit, in a merge or a rebase.
    Replay,
}

impl Entry {
    fn is_own(&self) -> bool {
        matches!(self.cause, Cause::Own | Cause::Resolution)
    }

    /// Of a merge, only those that are as in neither parent.
    fn files(&self, root: &Path) -> BTreeSet<PathBuf> {
        let all = differing(root, &[&self.before, &self.after]);
        match self.tip(root) {
            Some(other) => &all & &differing(root, &[&other, &self.after]),
            None => all,
        }
    }

    /// The last of others' commits that it brings.
    fn tip(&self, root: &Path) -> Option<String> {
        match self.cause {
            Cause::Own => None,
            Cause::Switch | Cause::Rebase => Some(self.after.clone()),
            Cause::Resolution | Cause::Replay => commit_named(root, &format!("{}^2", self.after)),
        }
    }
}

impl Cause {
    /// `entry` is the reflog's, such as `pull --rebase (start): checkout 1a2b3c`.
    fn of(entry: &str, root: &Path, before: &str, after: &str) -> Self {
        let (action, outcome) = entry.split_once(": ").unwrap_or((entry, ""));
        let is_local = || brings_local_commit(root, before, after);
        match action.split(' ').next().unwrap_or_default() {
            "commit" if action.ends_with("(merge)") && !is_local() => Self::Resolution,
            "commit" | "revert" | "cherry-pick" | "am" => Self::Own,
            "merge" if is_local() => Self::Own,
            // It has only taken commits away. A stash resets too, to where it is.
            "reset" if before != after && !has_commit(root, &[after, "--not", before]) => Self::Own,
            "reset" | "checkout" => Self::Switch,
            _ if action.ends_with("(start)") => Self::Rebase,
            _ if action.ends_with("(continue)") => Self::Own,
            _ if action.ends_with("(finish)") || outcome == "Fast-forward" => Self::Switch,
            _ => Self::Replay,
        }
    }
}

/// The files whose changes `git stash` has taken since it `began`, and still has.
pub(super) fn stashed(root: &Path, began: SystemTime) -> BTreeSet<PathBuf> {
    let listed = git::text(root, &["stash", "list", "--format=%H %ct %gs"]).unwrap_or_default();
    (listed
        .lines()
        .filter_map(|line| line.splitn(3, ' ').collect_tuple()))
    .filter(|(_, when, words)| {
        *words != "autostash" && when.parse().unwrap_or(0) >= seconds_of(began)
    })
    .flat_map(|(entry, ..)| {
        // Its third parent has the untracked files.
        let new = git::output(
            root,
            &["ls-tree", "-rz", "--name-only", &format!("{entry}^3")],
        );
        let mut paths = differing(root, &[&format!("{entry}^"), entry]);
        paths.extend(git::names_in(&new.unwrap_or_default()).map(git::path_of));
        paths
    })
    .collect()
}

/// As git's logs have it.
fn seconds_of(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs()
}

/// The latest is first.
fn reflog(root: &Path, began: SystemTime, first: Option<&str>) -> Vec<Entry> {
    let arguments = ["reflog", "-n1000", "--date=unix", "--format=%H %gd %gs"];
    let log = git::text(root, &arguments).unwrap_or_default();
    let entries = (log.lines()).filter_map(|line| line.splitn(3, ' ').collect_tuple());
    let began = seconds_of(began);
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
        moves.push(Entry {
            cause: Cause::of(action, root, &before, after),
            before,
            after: after.into(),
        });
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
