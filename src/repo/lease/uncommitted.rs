//! The user's uncommitted work, which a worker may tidy away before it makes its own change.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use itertools::Itertools;

use crate::git;
use crate::repo::Patch;
use crate::repo::patch::Change;
use crate::text;

/// As it was when a worker began.
pub(super) struct Uncommitted {
    pub(super) head: String,
    paths: Vec<String>,
    stash: Option<String>,
    time: SystemTime,
}

/// Lines of the committed file, and what takes their place.
#[derive(PartialEq)]
struct Hunk<'a> {
    old: Range<usize>,
    new: Vec<&'a [u8]>,
}

impl Uncommitted {
    /// `copy` may have the stash of an earlier worker.
    pub(super) fn in_tree(root: &Path, copy: &Path) -> Option<Self> {
        let time = SystemTime::now();
        let head = git::head(root)?;
        let paths = git::changed_since(root, &head).unwrap_or_default();
        Some(Self {
            head,
            paths,
            stash: stash_in(copy),
            time,
        })
    }

    /// What a worker has made in `root`, merged with the work that it has dropped from the files that it changed, and
    /// the files in which it only undoes such work. A conflict is refused.
    pub(super) fn after(
        &self,
        mut patch: Patch,
        root: &Path,
    ) -> Result<(Patch, Vec<String>), String> {
        let reverted = git::as_in(root, &self.head, patch.paths());
        for path in self.paths.iter().filter(|path| !reverted.contains(path)) {
            let object = format!("{}:{path}", self.head);
            if let Some(Change {
                before: Some(users),
                after: Some(workers),
            }) = patch.get(path)
                && let Ok(committed) = git::output(root, &["cat-file", "--filters", &object])
                && let Some(content) = self.merge(
                    root,
                    path,
                    [&committed, users.content.bytes(), workers.content.bytes()],
                )?
            {
                let mut after = workers.clone();
                after.content = content.into();
                let (before, after) = (Some(users.clone()), Some(after));
                patch.set(path, Change { before, after });
            }
        }
        Ok((patch, reverted))
    }

    /// None if the worker has built on the user's version. `git merge-file` would take neighbouring lines for a conflict.
    fn merge(
        &self,
        root: &Path,
        path: &str,
        versions: [&[u8]; 3],
    ) -> Result<Option<Vec<u8>>, String> {
        let [committed, users, workers] =
            versions.map(|bytes| Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')));
        let (users, workers) = (hunks(&committed, &users), hunks(&committed, &workers));
        let added = added_by(workers.iter());
        let is_rewritten = |hunk: &Hunk| workers.iter().any(|other| hunk.touches(other));
        let has_tidied =
            || stash_in(root) != self.stash || git::has_restored(root, &self.head, path, self.time);
        let leaves_trace =
            |hunk: &Hunk| workers.contains(hunk) || !added_by([hunk]).is_disjoint(&added);
        let is_kept = |hunk: &Hunk| {
            let in_its_place = added_by(workers.iter().filter(|other| hunk.touches(other)));
            workers.contains(hunk) || hunk.is_mostly_in(&in_its_place)
        };
        // The fault may lie in the very lines that are not committed.
        let seems_built_on = users.iter().any(leaves_trace) || users.iter().all(is_rewritten);
        let dropped = Vec::from_iter(users.iter().filter(|hunk| !is_kept(hunk)));
        if dropped.is_empty() || (seems_built_on && !has_tidied()) {
            return Ok(None);
        }
        let conflict = || {
            format!(
                "it drops the uncommitted changes in {path}, and conflicts with them. Edit the file as it is, without stashing or restoring it"
            )
        };
        // What is found elsewhere may have been moved there, and would then stand twice.
        if dropped.iter().any(|hunk| {
            hunk.is_mostly_in(&added) || workers.iter().any(|other| hunk.overlaps(other))
        }) {
            return Err(conflict());
        }
        let (mut lines, mut end) = (Vec::<&[u8]>::new(), 0);
        for hunk in (dropped.into_iter().chain(&workers))
            .sorted_by_key(|hunk| (hunk.old.start, hunk.old.end))
        {
            lines.extend(&committed[end..hunk.old.start]);
            lines.extend(&hunk.new);
            end = hunk.old.end;
        }
        lines.extend(&committed[end..]);
        match lines.iter().rev().skip(1).all(|line| line.ends_with(b"\n")) {
            true => Ok(Some(lines.concat())),
            false => Err(conflict()),
        }
    }
}

impl Hunk<'_> {
    fn is_mostly_in(&self, lines: &HashSet<&[u8]>) -> bool {
        let own = added_by([self]);
        2 * own.iter().filter(|line| lines.contains(**line)).count() > own.len()
    }

    fn touches(&self, other: &Hunk) -> bool {
        self.old.start <= other.old.end && other.old.start <= self.old.end
    }

    /// Two insertions at one place do too.
    fn overlaps(&self, other: &Hunk) -> bool {
        self.old == other.old || (self.old.start < other.old.end && other.old.start < self.old.end)
    }
}

/// Without the lines of mere punctuation, which any code has.
fn added_by<'a>(hunks: impl IntoIterator<Item = &'a Hunk<'a>>) -> HashSet<&'a [u8]> {
    (hunks.into_iter().flat_map(|hunk| &hunk.new))
        .map(|line| line.trim_ascii())
        .filter(|line| line.iter().any(|byte| !byte.is_ascii_punctuation()))
        .collect()
}

fn hunks<'a>(old: &[&'a [u8]], new: &[&'a [u8]]) -> Vec<Hunk<'a>> {
    // A character for each byte, so that lines in any encoding can be compared.
    let as_text = |line: &&[u8]| String::from_iter(line.iter().copied().map(char::from));
    let texts = [old, new].map(|lines| Vec::from_iter(lines.iter().map(as_text)));
    let [before, after] = texts
        .each_ref()
        .map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    let ranges = text::changed_ranges(&before, &after).into_iter();
    ranges
        .map(|(old, added)| Hunk {
            old,
            new: new[added].to_vec(),
        })
        .collect()
}

fn stash_in(root: &Path) -> Option<String> {
    git::text(root, &["rev-parse", "--verify", "-q", "refs/stash"])
}
