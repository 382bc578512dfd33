//! Writing a patch into a tree. The user's gets all of it or none, even if rtk is killed meanwhile.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::{self, Tree};
use super::in_place;
use super::original::at;
use super::patch::{Change, File, Patch};
use super::staged::Staged;
use crate::files::{self, Attributes, Draft, IfBusy};
use crate::{Error, Result, text};

const NAMED_FILES: usize = 10;

/// All that is needed to take a patch back. It lies in rtk's data folder for as long as the patch is being written.
#[derive(Serialize, Deserialize)]
struct Undo {
    patch: Patch,
    /// Of the patch's files, and of the folders that they lie in, as far as they were there.
    attributes: BTreeMap<String, Attributes>,
    staged: Staged,
}

/// The place of a tree's [`Undo`]. Whoever has it is alone in applying a patch, or in taking one back.
struct Turn {
    undo: PathBuf,
    _lock: fs::File,
}

impl Turn {
    fn undo_file(data: &Path, root: &Path) -> PathBuf {
        let name = text::short_digest(&[&root.to_string_lossy()]);
        data.join("applying").join(name)
    }

    fn take(data: &Path, root: &Path) -> io::Result<Self> {
        let undo = Self::undo_file(data, root);
        files::create_private_folder(undo.parent().unwrap_or(data))?;
        let lock = files::open_private(&undo.with_file_name("lock"))?;
        lock.lock()?;
        Ok(Self { undo, _lock: lock })
    }

    /// Takes back what a killed run has written of its patch, and gives what to tell the user.
    fn recover(&self, root: &Path) -> io::Result<Option<String>> {
        let Some(undo) = files::read_json::<Undo>(&self.undo)? else {
            return Ok(None);
        };
        for (path, _) in undo.patch.changes() {
            Draft::remove_left(&root.join(path), IfBusy::Wait)?;
        }
        let written = undo.written(root);
        let staged = undo.staged.changed_since(root);
        let is_taken_up = written.iter().any(|path| staged.contains(Path::new(path)));
        let is_whole = written.len() == undo.patch.changes().count();
        if !is_whole && !is_taken_up {
            undo.take_back(root)?;
        }
        fs::remove_file(&self.undo)?;
        let result = match is_taken_up {
            true => "you have staged or committed that part since, so it stays",
            false => "that part is taken back",
        };
        Ok((!is_whole && !written.is_empty()).then(|| {
            let written = text::some_of(&written, NAMED_FILES);
            format!(
                "a run was killed after it had written a part of its patch ({written}); {result}"
            )
        }))
    }
}

/// For the start of a run. This blocks.
pub(super) fn recover(data: &Path, root: &Path) -> io::Result<Option<String>> {
    if !Turn::undo_file(data, root).exists() {
        return Ok(None);
    }
    Turn::take(data, root)?.recover(root)
}

/// Writes `patch` into the user's tree, unless one of its files has changed since it was made. `data` is rtk's own
/// folder. This blocks.
pub(crate) fn apply(
    data: &Path,
    root: &Path,
    patch: &Patch,
    run_id: &str,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let failed = |error: io::Error| {
        Error::storage(
            format!(
                "the patch cannot be written into {}: {error}",
                root.display()
            ),
            format!("mend that, and `rtk runs resume {run_id}` applies it"),
        )
    };
    let turn = Turn::take(data, root).map_err(failed)?;
    in_place::ensure_none_at_work(data, root).map_err(failed)?;
    warnings.extend(turn.recover(root).map_err(failed)?);
    let is_written = |(path, change): (&str, &Change)| holds(root, path, change.after.as_ref());
    if patch.changes().all(is_written) {
        return Ok(());
    }
    let changed = changed_since(root, patch);
    if !changed.is_empty() {
        return Err(Error::usage(
            format!(
                "the patch is not applied, because {} changed meanwhile",
                text::some_of(&changed, NAMED_FILES)
            ),
            format!("`rtk runs resume {run_id}` prints it"),
        ));
    }
    let undo = Undo::of(root, patch);
    files::write_json(&turn.undo, &undo).map_err(failed)?;
    let written = write_all(root, patch, Tree::Users);
    // What cannot be taken back now is left to the next run.
    if written.is_ok() || undo.take_back(root).is_ok() {
        fs::remove_file(&turn.undo).map_err(failed)?;
    }
    written.map_err(failed)
}

impl Undo {
    fn of(root: &Path, patch: &Patch) -> Self {
        let mut attributes = BTreeMap::new();
        for (path, _) in patch.changes() {
            for part in [path].into_iter().chain(folders_of(path)) {
                if !attributes.contains_key(part)
                    && disk::found(root, Path::new(part)).is_some()
                    && let Ok(found) = Attributes::of(&root.join(part))
                {
                    attributes.insert(part.to_owned(), found);
                }
            }
        }
        Self {
            patch: patch.clone(),
            attributes,
            staged: Staged::in_tree(root),
        }
    }

    /// The files that are just as the patch makes them. Any other is not rtk's to change.
    fn written(&self, root: &Path) -> Vec<String> {
        let changes = self.patch.changes();
        let written = changes.filter(|(path, change)| holds(root, path, change.after.as_ref()));
        written.map(|(path, _)| path.into()).collect()
    }

    /// New files and folders go first, since they may stand in the place of old ones.
    fn take_back(&self, root: &Path) -> io::Result<()> {
        let written = self.written(root);
        let before = |path: &str| self.patch.get(path)?.before.as_ref();
        for path in written.iter().filter(|path| before(path).is_none()) {
            put(root, path, None, None, Tree::Users)?;
        }
        for (path, _) in self.patch.changes() {
            let is_new =
                |folder: &&str| !self.attributes.contains_key(*folder) || before(folder).is_some();
            for folder in folders_of(path).filter(is_new) {
                let _ = fs::remove_dir(root.join(folder));
            }
        }
        for path in &written {
            let is_folder_now =
                disk::found(root, Path::new(path)).is_some_and(|found| found.is_dir());
            if let Some(file) = before(path).filter(|_| !is_folder_now) {
                let gone =
                    Vec::from_iter(folders_of(path).filter(|folder| !root.join(folder).exists()));
                put(
                    root,
                    path,
                    Some(file),
                    self.attributes.get(path),
                    Tree::Users,
                )?;
                for (folder, kept) in gone
                    .iter()
                    .filter_map(|folder| self.attributes.get_key_value(*folder))
                {
                    kept.give_to(&root.join(folder))?;
                }
            }
        }
        Ok(())
    }
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

/// None stands for no file.
pub(super) fn holds(root: &Path, path: &str, file: Option<&File>) -> bool {
    match disk::found(root, Path::new(path)) {
        Some(_) => disk::read(&root.join(path)).is_ok_and(|now| now.as_ref() == file),
        None => file.is_none(),
    }
}

/// The paths at which the tree is not as the patch found it.
pub(super) fn changed_since(root: &Path, patch: &Patch) -> Vec<String> {
    let changes = patch.changes().filter(|(path, change)| {
        !holds(root, path, change.before.as_ref()) || is_folder_of_more(root, path, patch)
    });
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
pub(super) fn write_all(root: &Path, patch: &Patch, tree: Tree) -> io::Result<()> {
    let (removals, others): (Vec<_>, Vec<_>) = patch
        .changes()
        .partition(|(_, change)| change.after.is_none());
    for (path, change) in removals.into_iter().chain(others) {
        // A large patch takes long enough for an editor to save a file.
        if matches!(tree, Tree::Users) && !holds(root, path, change.before.as_ref()) {
            return Err(io::Error::other(format!("{path} changed meanwhile")));
        }
        put(root, path, change.after.as_ref(), None, tree)?;
    }
    Ok(())
}

fn put(
    root: &Path,
    path: &str,
    file: Option<&File>,
    attributes: Option<&Attributes>,
    tree: Tree,
) -> io::Result<()> {
    let attempt = || {
        // A recording can hold any path.
        let path = disk::tree_path(Path::new(path)).map_err(io::Error::other)?;
        let path = Path::new(&path);
        match file {
            Some(file) => disk::write(root, path, file, attributes, tree),
            None => disk::remove(&disk::with_parents(root, path)?),
        }
    };
    attempt().map_err(|error| at(Path::new(path), error))
}
