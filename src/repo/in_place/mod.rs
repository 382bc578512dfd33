//! Working in the user's own tree: undoing what a run has done there, even after a kill, and nothing else.

mod backup;
mod pulse;
mod staged;

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tokio_util::sync::CancellationToken;

use self::backup::Backup;
use self::pulse::Pulse;
pub(super) use self::staged::Staged;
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
        let pulse = Pulse::start(&scratch.folder.join(PULSE))?;
        let (backup, original, too_large) =
            Backup::take(root, &scratch.folder, listing, own, stop)?;
        let warning = (!too_large.is_empty()).then(|| {
            let paths = text::some_of(&too_large, NAMED_FILES);
            format!("ignored and too large to keep a copy of, so a change there cannot be undone: {paths}")
        });
        let in_place = Self {
            backup,
            patch: Mutex::default(),
            displaced: Mutex::new(Aside::new(scratch, "displaced-")),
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
        self.put_back(tree, original, next, false)?;
        *lock(&self.patch) = next.clone();
        Ok(())
    }

    /// Puts the ignored files back too, and removes the new ones.
    pub(super) fn sweep(&self, tree: &WorkingCopy, original: &Original) -> io::Result<()> {
        self.put_back(tree, original, &Patch::default(), true)?;
        for path in tree.differences(original)?.new_ignored {
            let whole = self.backup.root.join(&path);
            if !backup::is_made_by_tool(&whole) {
                lock(&self.displaced).keep(&whole, &path)?;
            }
            disk::remove(&whole)?;
        }
        Ok(())
    }

    /// Leaves the tree as it was found, and gives what to tell the user.
    pub(super) fn end(
        &self,
        tree: &WorkingCopy,
        original: &Original,
    ) -> io::Result<Option<String>> {
        self.put_back(tree, original, &Patch::default(), true)?;
        self.backup.discard()?;
        Ok(lock(&self.displaced).told(|paths, folder| {
            format!("what was written to {paths} during the run is undone, and kept in {folder}")
        }))
    }

    fn put_back(
        &self,
        tree: &WorkingCopy,
        original: &Original,
        next: &Patch,
        with_ignored: bool,
    ) -> io::Result<()> {
        let (backup, last) = (&self.backup, lock(&self.patch).clone());
        backup.restore_folder_modes(&original.listing);
        let is_in = |patch: &Patch, path: &Path| {
            let Ok(path) = disk::tree_path(path) else {
                return false;
            };
            let after = patch.get(&path).and_then(|change| change.after.as_ref());
            after.is_some() && apply::holds(&backup.root, &path, after)
        };
        backup.put_back(&changes(backup, tree, original, with_ignored)?, |path| {
            if is_in(&last, path) || is_in(next, path) {
                return Ok(());
            }
            lock(&self.displaced).keep(&backup.root.join(path), path)
        })
    }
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
    let staged = backup.staged.changed_since(root);
    let staged: BTreeSet<&Path> = staged.iter().flat_map(|path| path.ancestors()).collect();

    let (mut of_run, mut earlier) = (BTreeSet::new(), Aside::new(scratch, "before-"));
    // A new folder counts as one with all that is in it, which follows it in order.
    let mut unit: Option<(PathBuf, bool)> = None;
    for path in changes(&backup, &tree_at(root), &original, true)? {
        let is_run_s = match &unit {
            Some((folder, is_run_s)) if path.starts_with(folder) => *is_run_s,
            _ => {
                let was_folder = backup.kept(&path).is_some_and(|kept| kept.is_dir());
                let is_folder = disk::found(root, &path).is_some_and(|now| now.is_dir());
                let is_run_s = !staged.contains(path.as_path())
                    && (path
                        .ancestors()
                        .skip(1)
                        .filter(|folder| backup.is_replaced(folder)))
                    .all(|folder| last_changed_in(&life, root, folder, false))
                    && last_changed_in(&life, root, &path, is_folder && !was_folder);
                unit = (is_folder != was_folder).then(|| (path.clone(), is_run_s));
                is_run_s
            }
        };
        if is_run_s {
            of_run.insert(path);
        } else if backup.kept(&path).is_some_and(|kept| !kept.is_dir()) {
            earlier.keep(&backup.place_of(&path), &path)?;
        } else if backup.kept(&path).is_none() {
            earlier.paths.insert(path.display().to_string());
        }
    }
    let mut displaced = Aside::new(scratch, "displaced-");
    backup.put_back(&of_run, |path| displaced.keep(&root.join(path), path))?;
    backup.discard()?;

    const KILLED: &str = "a run that worked in this tree was killed";
    let named =
        |paths: Vec<String>| (!paths.is_empty()).then(|| text::some_of(&paths, NAMED_FILES));
    let undone = named(
        of_run
            .iter()
            .map(|path| path.display().to_string())
            .collect(),
    );
    let undone = undone.map(|paths| {
        let kept = displaced.told(|_, folder| format!("; what was there is in {folder}"));
        format!(
            "{KILLED}, so {paths} had to be put back{}",
            kept.unwrap_or_default()
        )
    });
    let left = named(earlier.paths.iter().cloned().collect()).map(|paths| {
        let kept =
            earlier.told(|_, folder| format!("; the files from before that run are in {folder}"));
        format!(
            "{KILLED}. These may be your later work, and stay as they are: {paths}{}",
            kept.unwrap_or_default()
        )
    });
    Ok(undone.into_iter().chain(left).collect())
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

/// Files that are kept for the user, in a folder beside the backups that is made for the first of them.
struct Aside {
    parent: PathBuf,
    prefix: &'static str,
    folder: Option<PathBuf>,
    paths: BTreeSet<String>,
}

impl Aside {
    fn new(scratch: &Scratch, prefix: &'static str) -> Self {
        Self {
            parent: scratch.folder.parent().unwrap_or(&scratch.folder).into(),
            prefix,
            folder: None,
            paths: BTreeSet::new(),
        }
    }

    /// Copies all that is at `from`, as `path`. A later content of the same path gets a numbered name.
    fn keep(&mut self, from: &Path, path: &Path) -> io::Result<()> {
        if from.symlink_metadata()?.is_dir() {
            let mut names = disk::entries(from).map(|entry| entry.file_name());
            return names.try_for_each(|name| self.keep(&from.join(&name), &path.join(&name)));
        }
        let folder = match &self.folder {
            Some(folder) => folder,
            None => {
                let name = format!("{}{}", self.prefix, crate::store::runs::new_id());
                files::create_private_folder(&self.parent.join(&name))?;
                self.folder.insert(self.parent.join(name))
            }
        };
        // A file of an earlier attempt may have the name that a folder needs now.
        let mut place = folder.clone();
        for part in path.parent().into_iter().flatten() {
            place.push(part);
            if !place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                place = files::free_name(&place);
            }
        }
        place.extend(path.file_name());
        if !disk::are_alike(from, &place) {
            backup::copy(from, &files::free_name(&place))?;
        }
        self.paths.insert(path.display().to_string());
        Ok(())
    }

    /// None if nothing was kept.
    fn told(&self, words: impl FnOnce(&str, &str) -> String) -> Option<String> {
        let paths = text::some_of(&Vec::from_iter(self.paths.iter().cloned()), NAMED_FILES);
        Some(words(&paths, &self.folder.as_ref()?.to_string_lossy()))
    }
}
