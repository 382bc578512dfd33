//! Others' commits, merged into a tree that is kept as a commit and copies. All of it blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::merge::merged;
use super::patch::File;
use super::undo::check_out;
use super::{Uncommitted, disk};
use crate::git;

/// What has been done from one commit to another.
#[derive(Clone)]
pub(crate) struct Span {
    pub(crate) from: String,
    pub(crate) to: String,
}

/// Others' work, as a pull brings it.
pub(crate) struct Arrival {
    pub(crate) span: Span,
    /// Work that the tree is to lack, the earliest first. It may have been pushed, and so is taken out of theirs.
    pub(crate) own: Vec<Span>,
}

/// Some files of each commit.
type Trees<'a> = BTreeMap<&'a str, BTreeMap<PathBuf, File>>;

/// The paths of one changed file, which differ if it is renamed.
struct Changed {
    old: PathBuf,
    new: PathBuf,
}

impl Span {
    fn changes(&self, root: &Path) -> io::Result<Vec<Changed>> {
        let arguments = [
            "diff",
            "--name-status",
            "-z",
            "-M",
            &self.from,
            &self.to,
            "--",
        ];
        let listed = git::output(root, &arguments).map_err(io::Error::other)?;
        let mut fields = git::names_in(&listed);
        let next = || {
            let is_renamed = fields.next()?.starts_with(b"R");
            let old = git::path_of(fields.next()?);
            let new = match is_renamed {
                true => git::path_of(fields.next()?),
                false => old.clone(),
            };
            Some(Changed { old, new })
        };
        Ok(std::iter::from_fn(next).collect())
    }
}

impl Uncommitted {
    /// Only into `paths`, which gain the other names that their files have had. One without a copy is as in `commit`.
    pub(crate) fn take_in(
        &mut self,
        root: &Path,
        commit: &str,
        arrivals: &[Arrival],
        paths: &mut BTreeSet<PathBuf>,
    ) -> io::Result<()> {
        let changes = arrivals.iter().map(|arrival| arrival.span.changes(root));
        let mut changes: Vec<_> = changes.collect::<io::Result<_>>()?;
        let all = changes.iter().flatten();
        for Changed { old, new } in all.clone().rev().chain(all) {
            if paths.contains(old) || paths.contains(new) {
                paths.extend([old.clone(), new.clone()]);
            }
        }
        let mut concerned = BTreeSet::new();
        for changes in &mut changes {
            changes.retain(|changed| paths.contains(&changed.old));
            concerned.extend(changes.iter().flat_map(|own| [&own.old, &own.new]).cloned());
        }
        let arrivals = (arrivals.iter().zip(&changes)).filter(|(_, changes)| !changes.is_empty());
        let mut trees = Trees::new();
        for (arrival, changes) in arrivals {
            let spans = arrival.own.iter().chain([&arrival.span]);
            for commit in spans
                .flat_map(|span| [&*span.from, &span.to])
                .chain([commit])
            {
                if !trees.contains_key(commit) {
                    trees.insert(commit, files_at(root, commit, &concerned)?);
                }
            }
            for changed in changes {
                self.merge(root, &trees, commit, arrival, changed)?;
            }
        }
        Ok(())
    }

    fn merge(
        &mut self,
        root: &Path,
        trees: &Trees<'_>,
        commit: &str,
        arrival: &Arrival,
        Changed { old, new }: &Changed,
    ) -> io::Result<()> {
        let (Ok(old_name), Ok(new_name)) = (disk::tree_path(old), disk::tree_path(new)) else {
            return Ok(());
        };
        let at = |commit: &str, path: &Path| trees.get(commit)?.get(path);
        let without_own = |file: Option<&File>| {
            (arrival.own.iter().rev()).fold(file.cloned(), |file, own| {
                merged(
                    file.as_ref(),
                    at(&own.to, old),
                    at(&own.from, old),
                    |file, _| file,
                )
            })
        };
        let ancestor = without_own(at(&arrival.span.from, old));
        let theirs = without_own(at(&arrival.span.to, new));
        let ours = (self.copies.get(&old_name)).map_or(at(commit, old), Option::as_ref);
        let present = disk::read(&root.join(new))?;
        let present = present
            .as_ref()
            .map_or(&[][..], |file| file.content.bytes());
        let resolve = |ours, theirs| dropped_side(present, ours, theirs);
        let merged = merged(ours, ancestor.as_ref(), theirs.as_ref(), resolve);
        if old != new || merged.as_ref() != ours {
            self.copies.insert(old_name, None);
            self.copies.insert(new_name, merged);
        }
        Ok(())
    }
}

/// Of a conflict, the side that the `present` file has dropped, so that the tests tell what that has cost. Both, if it
/// has kept both.
fn dropped_side(present: &[u8], ours: Vec<u8>, theirs: Vec<u8>) -> Vec<u8> {
    let holds = |whole: &[u8], part: &[u8]| memmem::find(whole, part.trim_ascii()).is_some();
    match (holds(present, &ours), holds(present, &theirs)) {
        (true, false) => theirs,
        (true, true) if holds(&ours, &theirs) => theirs,
        (true, true) if !holds(&theirs, &ours) => [ours, theirs].concat(),
        _ => ours,
    }
}

/// Those of `paths` that `commit` has.
fn files_at(
    root: &Path,
    commit: &str,
    paths: &BTreeSet<PathBuf>,
) -> io::Result<BTreeMap<PathBuf, File>> {
    let listed = git::output(root, &["ls-tree", "-r", "-z", "--name-only", commit]);
    let listed = listed.map_err(io::Error::other)?;
    let all = BTreeSet::from_iter(git::names_in(&listed).map(git::path_of));
    let paths = Vec::from_iter(paths.intersection(&all));
    let folder = check_out(root, commit, paths.iter().copied())?;
    let mut files = BTreeMap::new();
    for path in paths {
        let file = disk::read(&folder.path.join("tree").join(path))?;
        files.extend(file.map(|file| (path.clone(), file)));
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_conflict_the_side_is_taken_that_is_missed() {
        for (present, ours, theirs, expected) in [
            ("a", "a", "b", "b"),
            ("b", "a", "b", "a"),
            ("c", "a", "b", "a"),
            ("a", "a", "", ""),
            ("", "a", "", "a"),
            ("", "", "b", "b"),
            ("b a", "a\n", "b\n", "a\nb\n"),
        ] {
            let taken = dropped_side(present.as_bytes(), ours.into(), theirs.into());
            assert_eq!(
                taken,
                expected.as_bytes(),
                "{present:?} of {ours:?} and {theirs:?}"
            );
        }
    }
}
