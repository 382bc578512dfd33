//! Writing a patch into a tree.

use std::io;
use std::path::Path;

use super::disk;
use super::original::at;
use super::patch::{Change, Patch};
use crate::{Error, Result, files};

/// Writes `patch` into the user's tree, unless one of its files has changed since it was made. This blocks.
pub(crate) fn apply(root: &Path, patch: &Patch, run_id: &str) -> Result<()> {
    let changed = changed_since(root, patch);
    if !changed.is_empty() {
        return Err(Error::usage(
            format!(
                "the patch is not applied, because {} changed meanwhile",
                changed.join(", ")
            ),
            format!("`rtk runs resume {run_id}` prints it"),
        ));
    }
    write_all(root, patch).map_err(|error| {
        for (path, change) in patch.changes() {
            let _ = put(root, path, change.before.as_ref());
        }
        files::unwritable(root, error)
    })
}

/// The paths at which the tree is not as the patch found it.
pub(super) fn changed_since(root: &Path, patch: &Patch) -> Vec<String> {
    let is_unchanged = |path: &str, change: &Change| {
        disk::read(&root.join(path)).is_ok_and(|now| now == change.before)
            && !is_folder_of_more(root, path, patch)
    };
    let changes = patch
        .changes()
        .filter(|(path, change)| !is_unchanged(path, change));
    changes.map(|(path, _)| path.into()).collect()
}

/// Whether there is a folder at `path` that holds any file which the patch does not remove.
fn is_folder_of_more(root: &Path, path: &str, patch: &Patch) -> bool {
    let whole = root.join(path);
    if !whole.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return false;
    }
    let Ok(entries) = whole.read_dir() else {
        return true;
    };
    entries.flatten().any(|entry| {
        let inner = format!("{path}/{}", entry.file_name().to_string_lossy());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            is_folder_of_more(root, &inner, patch)
        } else {
            patch.get(&inner).is_none()
        }
    })
}

/// Removals come first, since a file may take the place of a folder.
pub(super) fn write_all(root: &Path, patch: &Patch) -> io::Result<()> {
    let (removals, others): (Vec<_>, Vec<_>) = patch
        .changes()
        .partition(|(_, change)| change.after.is_none());
    for (path, change) in removals.into_iter().chain(others) {
        put(root, path, change.after.as_ref()).map_err(|error| at(Path::new(path), error))?;
    }
    Ok(())
}

fn put(root: &Path, path: &str, file: Option<&super::File>) -> io::Result<()> {
    // A recording can hold any path.
    let path = disk::tree_path(Path::new(path)).map_err(io::Error::other)?;
    let path = Path::new(&path);
    match file {
        Some(file) => disk::write(root, path, file),
        None => disk::remove(&disk::with_parents(root, path)?),
    }
}
