//! A folder in which checks and workers run, and which can be set to the original with any patch.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::in_place::InPlace;
use super::original::{Original, at, ensure_wanted};
use super::patch::{Change, Mode, Patch};
use super::relocate::Relocation;
use super::{MAX_FILE_BYTES, MAX_PATCH_BYTES, disk, history, stripped};
use crate::files;
use crate::files::Stamp;
use tokio_util::sync::CancellationToken;

const LEAST_FOLDERS_FOR_A_THREAD: usize = 32;

pub(super) struct WorkingCopy {
    /// From the user's tree to this one. In place, they are the same.
    pub(super) roots: Relocation,
    /// Of files that are as in the original.
    stamps: HashMap<OsString, Stamp>,
    /// The digest of the patch with which the check has just run in it.
    pub(super) checked: Option<String>,
    pub(super) used_for: Use,
    /// As found after the last program in it has ended. It saves the next walk.
    pub(super) known_differences: Option<Differences>,
    /// What puts it back, if it is the user's tree itself.
    pub(super) in_place: Option<Arc<InPlace>>,
}

/// What runs in a copy. Workers have their own, so that what they leave in ignored files sways no check.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Checks,
    Workers,
    /// One check, before which nothing has run.
    Confirmation,
    /// One command of a model's. It has no history, and of what is ignored only what tools have made.
    ModelsCommand,
}

/// File times move in ticks, and a write within the same tick would leave a stamp as it is.
pub(super) fn await_next_tick() {
    std::thread::sleep(std::time::Duration::from_millis(20));
}

/// How a copy differs from the original, by paths from the root.
#[derive(Default)]
pub(super) struct Differences {
    /// Changed, new or gone.
    pub(super) files: BTreeSet<PathBuf>,
    /// Each comes before those within it.
    pub(super) new_folders: Vec<PathBuf>,
    pub(super) new_ignored: Vec<PathBuf>,
}

/// What the entries of some folders have shown.
#[derive(Default)]
struct Visit {
    found: Differences,
    sources_seen: Vec<PathBuf>,
    /// The folders within them.
    to_visit: Vec<PathBuf>,
}

impl WorkingCopy {
    /// Sources get a new time, and ignored files keep theirs. So a build tool builds the project again, and not what
    /// it depends on. Gives a warning for each ignored folder that could not be copied.
    pub(super) fn make(
        original: &Original,
        roots: Relocation,
        used_for: Use,
        stop: &CancellationToken,
    ) -> io::Result<(Self, Vec<String>)> {
        fs::create_dir_all(&roots.to)?;
        for folder in &original.listing.folders {
            fs::create_dir(roots.to.join(folder))?;
        }
        let mut copy = Self::at(roots);
        for path in original.listing.files.keys() {
            ensure_wanted(stop)?;
            copy.restore(original, path)?;
        }
        copy.stamp_all(original)?;
        let folders = original.listing.folders.iter().map(PathBuf::as_path);
        for folder in folders.chain([Path::new("")]) {
            if used_for != Use::ModelsCommand
                && crate::files::is_repository(&copy.roots.from.join(folder))
            {
                history::lend(&copy.roots, folder)?;
            }
        }
        let mut warnings = Vec::new();
        for path in &original.listing.ignored {
            if used_for == Use::ModelsCommand {
                stripped::bring_if_made_by_tool(&copy.roots, path, stop)?;
                continue;
            }
            let warning = copy.roots.bring_ignored(path, used_for, stop);
            warnings.extend(warning.map_err(|error| at(path, error))?);
        }
        Ok((copy, warnings))
    }

    pub(super) fn at(roots: Relocation) -> Self {
        Self {
            roots,
            stamps: HashMap::new(),
            checked: None,
            used_for: Use::Checks,
            known_differences: None,
            in_place: None,
        }
    }

    /// Takes every source to be as in the original.
    pub(super) fn stamp_all(&mut self, original: &Original) -> io::Result<()> {
        for path in original.listing.files.keys() {
            let metadata = self.roots.to.join(path).symlink_metadata()?;
            self.stamps.insert(path.into(), Stamp::of(&metadata));
        }
        await_next_tick();
        Ok(())
    }

    /// Of the files of `patch`, as they are now.
    pub(super) fn stamps_of(&self, patch: &Patch) -> Vec<Option<Stamp>> {
        let found = |path: &str| self.roots.to.join(path).symlink_metadata().ok();
        let stamp = |(path, _)| found(path).as_ref().map(Stamp::of);
        patch.changes().map(stamp).collect()
    }

    /// Makes its sources those of the original with `patch`. Ignored files stay, so that builds stay warm.
    pub(super) fn set_to(&mut self, original: &Original, patch: &Patch) -> io::Result<()> {
        self.checked = None;
        let to_write = match &self.in_place {
            Some(in_place) => in_place
                .reset(self, original, patch)
                .map(|()| patch.clone())?,
            None => self.reset(original, patch)?,
        };
        super::apply::write_all(&self.roots.to, &to_write, disk::Tree::Copy)
    }

    /// A file that is already as `patch` wants it keeps its time, so that it is not built again. Gives the rest of `patch`.
    fn reset(&mut self, original: &Original, patch: &Patch) -> io::Result<Patch> {
        let mut found = match self.known_differences.take() {
            Some(known) => known,
            None => self.differences(original)?,
        };
        let is_in_place = |(path, change): &(&str, &Change)| {
            let path = Path::new(path);
            let is_unmoved = found.files.contains(path)
                && !original.listing.folders.contains(path)
                && !found.new_folders.iter().any(|new| path.starts_with(new));
            is_unmoved
                && change.after.is_some()
                && disk::found(&self.roots.to, path).is_some()
                && disk::read(&self.roots.to.join(path)).is_ok_and(|now| now == change.after)
        };
        let in_place = Vec::from_iter(
            patch
                .changes()
                .filter(is_in_place)
                .map(|(path, _)| path.to_owned()),
        );
        for path in &in_place {
            found.files.remove(Path::new(path));
        }
        let is_source = |path: &&PathBuf| original.listing.files.contains_key(*path);
        let new_files = found.files.iter().filter(|path| !is_source(path));
        for path in new_files.chain(&found.new_folders) {
            disk::remove(&self.roots.to.join(path))?;
        }
        for path in found.files.iter().filter(is_source) {
            disk::remove(&disk::with_parents(&self.roots.to, path)?)?;
            self.restore(original, path)?;
        }
        Ok(patch.clone().without(&in_place))
    }

    /// What has been done to it. The inner error says why that can be no patch.
    pub(super) fn patch(
        &self,
        original: &Original,
        found: &Differences,
    ) -> io::Result<Result<Patch, String>> {
        let mut patch = Patch::default();
        let mut bytes = 0;
        for path in &found.files {
            let name = match disk::tree_path(path) {
                Ok(name) => name,
                Err(fault) => return Ok(Err(format!("{} {fault}", path.display()))),
            };
            let whole = self.roots.to.join(path);
            let is_behind_link =
                disk::folders_of(path).any(|folder| self.roots.to.join(folder).is_symlink());
            let size = whole
                .symlink_metadata()
                .map_or(0, |found| found.len())
                .max(original.size_of(path));
            bytes += size;
            if size > MAX_FILE_BYTES || bytes > MAX_PATCH_BYTES {
                return Ok(Err(format!(
                    "with {name}, the changed files are too large for a patch"
                )));
            }
            let after = if is_behind_link {
                None
            } else {
                disk::read(&whole)?
            };
            let before = original.file(path)?;
            patch.set(&name, Change { before, after });
        }
        Ok(Ok(patch))
    }

    fn restore(&self, original: &Original, path: &Path) -> io::Result<()> {
        let (from, to) = (original.folder.join(path), self.roots.to.join(path));
        if original.listing.files.get(path) == Some(&Mode::Link) {
            return disk::link(&self.roots.link(path, from.read_link()?), &to);
        }
        fs::copy(from, &to)?;
        // Some systems copy the time too.
        if cfg!(not(target_os = "linux")) {
            let _ = disk::set_modified(&to, std::time::SystemTime::now());
        }
        Ok(())
    }

    /// It reads no file whose stamp is unchanged, and enters no ignored folder.
    pub(super) fn differences(&self, original: &Original) -> io::Result<Differences> {
        let mut all = Visit {
            to_visit: vec![PathBuf::new()],
            ..Visit::default()
        };
        while !all.to_visit.is_empty() {
            let level = std::mem::take(&mut all.to_visit);
            for visit in self.visit_side_by_side(original, &level)? {
                all.found.files.extend(visit.found.files);
                all.found.new_folders.extend(visit.found.new_folders);
                all.found.new_ignored.extend(visit.found.new_ignored);
                all.sources_seen.extend(visit.sources_seen);
                all.to_visit.extend(visit.to_visit);
            }
        }
        let (mut found, sources_seen) = (all.found, all.sources_seen);
        let sources = &original.listing.files;
        if sources_seen.len() < sources.len() {
            let seen: BTreeSet<PathBuf> = sources_seen.into_iter().collect();
            found
                .files
                .extend(sources.keys().filter(|path| !seen.contains(*path)).cloned());
        }
        Ok(found)
    }

    fn visit_side_by_side(
        &self,
        original: &Original,
        folders: &[PathBuf],
    ) -> io::Result<Vec<Visit>> {
        if folders.len() <= LEAST_FOLDERS_FOR_A_THREAD {
            return Ok(vec![self.visit(original, folders)?]);
        }
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let share = folders.len().div_ceil(threads);
        let shares = folders.chunks(share.max(LEAST_FOLDERS_FOR_A_THREAD));
        std::thread::scope(|scope| {
            let started = shares.map(|share| {
                std::thread::Builder::new().spawn_scoped(scope, || self.visit(original, share))
            });
            let started = started.collect::<io::Result<Vec<_>>>()?;
            let failed = |_| io::Error::other("a walk has failed");
            let ended = started.into_iter().map(|thread| thread.join());
            ended.map(|visit| visit.map_err(failed)?).collect()
        })
    }

    fn visit(&self, original: &Original, folders: &[PathBuf]) -> io::Result<Visit> {
        let listing = &original.listing;
        let mut found = Differences::default();
        let (mut sources_seen, mut to_visit) = (Vec::new(), Vec::new());
        for folder in folders {
            // A command may have locked it. The modes in the user's own tree are not rtk's to change.
            if self.roots.from != self.roots.to {
                disk::open_up(&self.roots.to.join(folder));
            }
            for entry in self.roots.to.join(folder).read_dir()? {
                let entry = entry?;
                let path = folder.join(entry.file_name());
                let metadata = entry.metadata()?;
                let is_folder = metadata.is_dir();
                if self.stamps.get(path.as_os_str()) == Some(&Stamp::of(&metadata)) {
                    sources_seen.push(path);
                } else if is_folder && listing.folders.contains(&path) {
                    to_visit.push(path);
                } else if !is_folder && listing.files.contains_key(&path) {
                    if !self.is_as_in(original, &path, &metadata)? {
                        found.files.insert(path.clone());
                    }
                    sources_seen.push(path);
                } else if entry.file_name() == ".git" || listing.ignored.contains(&path) {
                    continue;
                } else if !listing.folders.contains(&path)
                    && (listing.rules.ignore(&path, is_folder)
                        || (is_folder && files::is_generated(&entry.path())))
                {
                    found.new_ignored.push(path);
                } else if is_folder {
                    found.new_folders.push(path.clone());
                    to_visit.push(path);
                } else {
                    found.files.insert(path);
                }
            }
        }
        Ok(Visit {
            found,
            sources_seen,
            to_visit,
        })
    }

    fn is_as_in(&self, original: &Original, path: &Path, metadata: &Metadata) -> io::Result<bool> {
        let (kept, here) = (original.folder.join(path), self.roots.to.join(path));
        Ok(match disk::mode_of(metadata) {
            mode if mode.as_ref() != original.listing.files.get(path) => false,
            Some(Mode::Link) => here.read_link()? == self.roots.link(path, kept.read_link()?),
            _ => metadata.len() == original.size_of(path) && disk::are_alike(&here, &kept),
        })
    }
}
