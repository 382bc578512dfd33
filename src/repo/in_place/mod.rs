//! Working in the user's own tree: undoing what a run has done there, even after a kill, and nothing else.

mod aside;
mod backup;
mod index;
mod mending;
mod pulse;

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tokio_util::sync::CancellationToken;

use self::aside::Aside;
use self::backup::Backup;
use self::index::{Index, Restaging};
use self::pulse::Pulse;
use super::copy::WorkingCopy;
use super::original::{Listing, Original};
use super::relocate::Relocation;
use super::scratch::Scratch;
use super::{Patch, apply, disk};
use crate::sync::lock;
use crate::{files, text};

const PULSE: &str = "alive";
const NAMED_FILES: usize = 10;

/// Where the backup of the tree at `root` is kept, under rtk's data folder.
fn backup_folder(data: &Path, root: &Path) -> PathBuf {
    data.join("in-place")
        .join(text::short_digest(&[&root.to_string_lossy()]))
}

/// The place for the tree's backup. It fails while a living run has it.
pub(super) fn claim(data: &Path, root: &Path) -> io::Result<Scratch> {
    let folder = backup_folder(data, root);
    files::create_private_folder(&folder)?;
    Scratch::claim(folder)?
        .ok_or_else(|| io::Error::other("another run is working in it, in place"))
}

pub(super) fn has_backup(data: &Path, root: &Path) -> bool {
    backup_folder(data, root).exists()
}

/// Such a run would undo what is written there now.
pub(super) fn ensure_none_at_work(data: &Path, root: &Path) -> io::Result<()> {
    if has_backup(data, root) {
        claim(data, root)?;
    }
    Ok(())
}

/// A run's hold on the user's tree.
pub(super) struct InPlace {
    backup: Backup,
    /// The last that was written into the tree.
    patch: Mutex<Patch>,
    /// The user may write there too, and nothing tells that from a command's doing.
    displaced: Mutex<Aside>,
    /// What was only removed or given another mode, and is put back.
    restored: Mutex<BTreeSet<PathBuf>>,
    earlier: Mutex<Aside>,
    _pulse: Pulse,
}

impl InPlace {
    /// `own` are whole paths of rtk's own. Also gives a warning if not all can be put back.
    pub(super) fn begin(
        root: &Path,
        listing: Listing,
        scratch: &Scratch,
        own: &[PathBuf],
        stop: &CancellationToken,
    ) -> io::Result<(Arc<Self>, Original, Option<String>)> {
        let (backup, original, too_large) =
            Backup::take(root, &scratch.folder, listing, own, stop)?;
        let followers = backup.indexes.iter().map(Index::follower).collect();
        let pulse = Pulse::start(&scratch.folder.join(PULSE), followers)?;
        let warning = (!too_large.is_empty()).then(|| {
            let paths = text::some_of(&too_large, NAMED_FILES);
            format!("ignored and too large to keep a copy of, so a change there cannot be undone: {paths}")
        });
        let in_place = Self {
            backup,
            patch: Mutex::default(),
            displaced: Mutex::new(Aside::displaced(scratch)),
            restored: Mutex::default(),
            earlier: Mutex::new(Aside::earlier(scratch)),
            _pulse: pulse,
        };
        Ok((Arc::new(in_place), original, warning))
    }

    pub(super) fn tree(self: &Arc<Self>) -> WorkingCopy {
        let mut tree = tree_at(&self.backup.root);
        tree.in_place = Some(self.clone());
        tree
    }

    /// Puts the sources back, to make way for `next`. Ignored files stay, so that builds stay warm.
    pub(super) fn reset(
        &self,
        tree: &WorkingCopy,
        original: &Original,
        next: &Patch,
    ) -> io::Result<()> {
        self.put_back(tree, original, false)?;
        *lock(&self.patch) = next.clone();
        Ok(())
    }

    /// Puts the ignored files back too, and removes the new ones.
    pub(super) fn sweep(&self, tree: &WorkingCopy, original: &Original) -> io::Result<()> {
        self.put_back(tree, original, true)?;
        for path in tree.differences(original)?.new_ignored {
            let whole = self.backup.root.join(&path);
            if !backup::is_made_by_tool(&whole) {
                lock(&self.displaced).keep(&whole, &path)?;
            }
            disk::remove(&whole)?;
        }
        Ok(())
    }

    /// Leaves the tree as it was found, and names all that this undoes and `to_apply` does not bring back.
    pub(super) fn end(
        &self,
        tree: &WorkingCopy,
        original: &Original,
        to_apply: &Patch,
    ) -> io::Result<Vec<String>> {
        self.put_back(tree, original, true)?;
        let (mut displaced, mut earlier) = (lock(&self.displaced), lock(&self.earlier));
        let restagings = restagings(&self.backup, None);
        let unstaged = undo_staging(&restagings, &mut displaced, &mut earlier)?;
        self.backup.discard()?;
        displaced.leave_to(to_apply);
        let (restored, back) = (lock(&self.restored), with_folders(to_apply));
        let restored = restored
            .iter()
            .filter(|path| !back.contains(path.as_path()));
        let warnings = [
            displaced.told(|paths, folder| {
                format!("what was written to {paths} during the run is undone, and kept in {folder}")
            }),
            named(restored).map(|paths| format!("removed or given another mode during the run, and put back: {paths}")),
            unstaged,
            earlier.told(|paths, folder| {
                format!("what was staged before the run cannot be staged again, and is kept in {folder}: {paths}")
            }),
        ];
        Ok(warnings.into_iter().flatten().collect())
    }

    /// What a worker has written is kept too, since the user's own edits may be among it.
    fn put_back(
        &self,
        tree: &WorkingCopy,
        original: &Original,
        with_ignored: bool,
    ) -> io::Result<()> {
        let (backup, last) = (&self.backup, lock(&self.patch).clone());
        backup.restore_folder_modes(&original.listing);
        let (changes, of_patch) = (
            changes(backup, tree, original, with_ignored)?,
            with_folders(&last),
        );
        let is_unwritten = |path: &&PathBuf| {
            let now = disk::found(&backup.root, path);
            let is_of_folder = || {
                now.is_none()
                    && path
                        .parent()
                        .is_some_and(|folder| disk::found(&backup.root, folder).is_none())
            };
            !of_patch.contains(path.as_path())
                && !is_of_folder()
                && now.is_none_or(|now| backup.has_same_content(path, &now))
        };
        lock(&self.restored).extend(changes.iter().filter(is_unwritten).cloned());
        let is_own = |path: &Path| {
            let Ok(path) = disk::tree_path(path) else {
                return false;
            };
            let after = last.get(&path).and_then(|change| change.after.as_ref());
            after.is_some() && apply::holds(&backup.root, &path, after)
        };
        backup.put_back(&changes, |path| match is_own(path) {
            true => Ok(()),
            false => lock(&self.displaced).keep(&backup.root.join(path), path),
        })?;
        if with_ignored {
            let mended = mending::mend(backup, &mut lock(&self.displaced))?;
            lock(&self.restored).extend(mended);
        }
        Ok(())
    }
}

fn with_folders(patch: &Patch) -> BTreeSet<&Path> {
    let paths = patch.changes().map(|(path, _)| Path::new(path));
    paths.flat_map(Path::ancestors).collect()
}

/// None if there are none.
fn named<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Option<String> {
    let paths = Vec::from_iter(paths.into_iter().map(|path| path.display().to_string()));
    (!paths.is_empty()).then(|| text::some_of(&paths, NAMED_FILES))
}

fn restagings<'a>(backup: &'a Backup, life: Option<&Range<SystemTime>>) -> Vec<Restaging<'a>> {
    let indexes = backup.indexes.iter();
    indexes
        .filter_map(|index| index.restaging(&backup.root, life))
        .collect()
}

/// Gives what to tell the user.
fn undo_staging(
    restagings: &[Restaging],
    displaced: &mut Aside,
    earlier: &mut Aside,
) -> io::Result<Option<String>> {
    let mut undone = Vec::new();
    for restaging in restagings {
        undone.extend(restaging.undo(displaced, earlier)?);
    }
    Ok(named(&undone).map(|paths| {
        format!("staged or unstaged during the run, and put back in git's index: {paths}")
    }))
}

fn tree_at(root: &Path) -> WorkingCopy {
    WorkingCopy::at(Relocation::new(root, root))
}

/// Every file and folder that is not as in the backup.
fn changes(
    backup: &Backup,
    tree: &WorkingCopy,
    original: &Original,
    with_ignored: bool,
) -> io::Result<BTreeSet<PathBuf>> {
    let found = tree.differences(original)?;
    let mut paths = backup.altered(with_ignored);
    paths.extend(found.files.into_iter().chain(found.new_folders));
    Ok(paths)
}

/// Undoes what a killed run has left in the tree, and gives what to tell the user. Whatever has been written, moved or
/// staged since the kill stays.
pub(super) fn recover(root: &Path, scratch: &Scratch) -> io::Result<Vec<String>> {
    let Some((backup, original)) = Backup::left_in(root, &scratch.folder)? else {
        return Ok(Vec::new());
    };
    let began = backup.taken_at()?;
    let pulse = scratch.folder.join(PULSE).metadata();
    let life = began..pulse.and_then(|found| found.modified()).unwrap_or(began);
    let staged = restagings(&backup, Some(&life));
    let staged = Vec::from_iter(staged.iter().flat_map(Restaging::later_paths));
    let staged: BTreeSet<&Path> = staged.iter().flat_map(|path| path.ancestors()).collect();

    let (mut displaced, mut earlier) = (Aside::displaced(scratch), Aside::earlier(scratch));
    let displaced_before = displaced.of_killed_run();
    let (mut of_run, mut left) = (BTreeSet::new(), BTreeSet::new());
    // A new folder or a history counts as one with all that is in it, which follows it in order.
    let mut unit: Option<(PathBuf, bool)> = None;
    for path in changes(&backup, &tree_at(root), &original, true)? {
        let is_run_s = match &unit {
            Some((folder, is_run_s)) if path.starts_with(folder) => *is_run_s,
            _ => {
                let was_folder = backup.kept(&path).is_some_and(|kept| kept.is_dir());
                let is_folder = disk::found(root, &path).is_some_and(|now| now.is_dir());
                let is_unit = is_folder != was_folder || backup.is_history(&path);
                // To bring one back overwrites nothing, whoever has removed it.
                let is_missing_history = backup.is_history(&path)
                    && disk::found(root, &path).is_none()
                    && root.join(&path).parent().is_some_and(Path::is_dir);
                let is_run_s = !staged.contains(path.as_path())
                    && (path
                        .ancestors()
                        .skip(1)
                        .filter(|folder| backup.is_replaced(folder)))
                    .all(|folder| last_changed_in(&life, root, folder, false))
                    && (is_missing_history
                        || last_changed_in(&life, root, &path, is_folder && is_unit));
                unit = is_unit.then(|| (path.clone(), is_run_s));
                is_run_s
            }
        };
        if is_run_s {
            of_run.insert(path);
        } else if backup.kept(&path).is_some_and(|kept| !kept.is_dir()) {
            earlier.keep(&backup.place_of(&path), &path)?;
        } else if backup.kept(&path).is_none() {
            left.insert(path);
        }
    }
    backup.put_back(&of_run, |path| displaced.keep(&root.join(path), path))?;
    of_run.extend(mending::mend(&backup, &mut displaced)?);
    // A repository that had gone is there again now.
    let restagings = restagings(&backup, Some(&life));
    let unstaged = undo_staging(&restagings, &mut displaced, &mut earlier)?;
    backup.discard()?;
    displaced.remove_note()?;

    const KILLED: &str = "a run that worked in this tree was killed";
    let undone_before = displaced_before.map(|folder| {
        format!(
            "{KILLED}; what it had undone until then is in {}",
            folder.display()
        )
    });
    of_run.extend(displaced.paths().cloned());
    left.extend(earlier.paths().cloned());
    let undone = named(&of_run).map(|paths| {
        let kept = displaced.told(|_, folder| format!("; what was there is in {folder}"));
        format!(
            "{KILLED}, so {paths} had to be put back{}",
            kept.unwrap_or_default()
        )
    });
    let left = named(&left).map(|paths| {
        let kept =
            earlier.told(|_, folder| format!("; the files from before that run are in {folder}"));
        format!(
            "{KILLED}. These may be your later work, and stay as they are: {paths}{}",
            kept.unwrap_or_default()
        )
    });
    Ok([undone_before, undone, unstaged, left]
        .into_iter()
        .flatten()
        .collect())
}

/// If `path` has gone, the nearest folder shows when. With `is_deep`, it must hold for all in that folder too.
fn last_changed_in(time: &Range<SystemTime>, root: &Path, path: &Path, is_deep: bool) -> bool {
    let nearest = path.ancestors().find_map(|part| disk::found(root, part));
    let Some(found) = nearest.filter(|found| time.contains(&files::changed_at(found))) else {
        return false;
    };
    !(is_deep && found.is_dir())
        || disk::entries(&root.join(path))
            .all(|entry| last_changed_in(time, root, &path.join(entry.file_name()), true))
}
