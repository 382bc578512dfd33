//! Others' commits, merged into a tree that is kept as a commit and copies. All of it blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::patch::File;
use super::undo::check_out;
use super::{TemporaryFolder, Uncommitted, disk};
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
        for (arrival, changes) in arrivals.iter().zip(&mut changes) {
            changes.retain(|changed| paths.contains(&changed.old));
            if !changes.is_empty() {
                self.merge(root, commit, arrival, changes)?;
            }
        }
        Ok(())
    }

    fn merge(
        &mut self,
        root: &Path,
        commit: &str,
        arrival: &Arrival,
        changes: &[Changed],
    ) -> io::Result<()> {
        let olds = || changes.iter().map(|changed| &changed.old);
        let news = changes.iter().map(|changed| &changed.new);
        let committed = files_at(root, commit, olds())?;
        let mut ancestors = files_at(root, &arrival.span.from, olds())?;
        let mut arrived = files_at(root, &arrival.span.to, news)?;
        for own in arrival.own.iter().rev() {
            let [before, after] = [&own.from, &own.to].map(|commit| files_at(root, commit, olds()));
            let (before, after) = (before?, after?);
            for Changed { old, new } in changes {
                for (files, path) in [(&mut ancestors, old), (&mut arrived, new)] {
                    let file = files.remove(path);
                    let without = merged(root, before.get(old), after.get(old), file.as_ref())?;
                    files.extend(without.map(|file| (path.clone(), file)));
                }
            }
        }
        for Changed { old, new } in changes {
            let (Ok(old_name), Ok(new_name)) = (disk::tree_path(old), disk::tree_path(new)) else {
                continue;
            };
            let ours = (self.copies.get(&old_name)).map_or(committed.get(old), Option::as_ref);
            let merged = merged(root, ours, ancestors.get(old), arrived.get(new))?;
            if old != new || merged.as_ref() != ours {
                self.copies.insert(old_name, None);
                self.copies.insert(new_name, merged);
            }
        }
        Ok(())
    }
}

/// Those of `paths` that `commit` has.
fn files_at<'a>(
    root: &Path,
    commit: &str,
    paths: impl Iterator<Item = &'a PathBuf>,
) -> io::Result<BTreeMap<PathBuf, File>> {
    let listed = git::output(root, &["ls-tree", "-r", "-z", "--name-only", commit]);
    let listed = listed.map_err(io::Error::other)?;
    let all = BTreeSet::from_iter(git::names_in(&listed).map(git::path_of));
    let paths = Vec::from_iter(paths.filter(|path| all.contains(*path)));
    let folder = check_out(root, commit, paths.iter().copied())?;
    let mut files = BTreeMap::new();
    for path in paths {
        let file = disk::read(&folder.path.join("tree").join(path))?;
        files.extend(file.map(|file| (path.clone(), file)));
    }
    Ok(files)
}

/// Where both have changed the same lines, or a binary file, ours stand.
fn merged(
    root: &Path,
    ours: Option<&File>,
    ancestor: Option<&File>,
    theirs: Option<&File>,
) -> io::Result<Option<File>> {
    if ours == ancestor {
        return Ok(theirs.cloned());
    }
    let (Some(ours), Some(ancestor), Some(theirs)) = (ours, ancestor, theirs) else {
        return Ok(ours.cloned());
    };
    let is_binary = |file: &&File| file.content.bytes().contains(&0);
    if theirs == ancestor || [ours, ancestor, theirs].iter().any(is_binary) {
        return Ok(Some(ours.clone()));
    }
    let folder = TemporaryFolder::new()?;
    let mut command = git::command(root, &["merge-file", "--stdout", "--ours"]);
    for (name, file) in [("ours", ours), ("ancestor", ancestor), ("theirs", theirs)] {
        fs::write(folder.path.join(name), file.content.bytes())?;
        command.arg(folder.path.join(name));
    }
    let mode = if ours.mode == ancestor.mode {
        theirs.mode
    } else {
        ours.mode
    };
    Ok(Some(File {
        mode,
        content: git::output_of(&mut command)
            .map_err(io::Error::other)?
            .into(),
    }))
}
