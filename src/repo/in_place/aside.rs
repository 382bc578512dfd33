//! Files that are kept for the user, in a folder beside the backups that is made for the first of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{backup, named};
use crate::files;
use crate::repo::scratch::Scratch;
use crate::repo::{Patch, disk};

pub(super) struct Aside {
    /// A file in the backup that holds the folder's name, for whoever comes after a kill.
    note: PathBuf,
    parent: PathBuf,
    kind: &'static str,
    folder: Option<PathBuf>,
    /// Where the contents of each path lie.
    places: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Aside {
    /// For what is undone.
    pub(super) fn displaced(scratch: &Scratch) -> Self {
        Self::new(scratch, "displaced")
    }

    /// For what was there before the run, and is not put back.
    pub(super) fn earlier(scratch: &Scratch) -> Self {
        Self::new(scratch, "before")
    }

    fn new(scratch: &Scratch, kind: &'static str) -> Self {
        Self {
            note: scratch.folder.join(kind),
            parent: scratch.folder.parent().unwrap_or(&scratch.folder).into(),
            kind,
            folder: None,
            places: BTreeMap::new(),
        }
    }

    /// The folder that a killed run has made for the same purpose.
    pub(super) fn of_killed_run(&self) -> Option<PathBuf> {
        let folder = self.parent.join(fs::read_to_string(&self.note).ok()?);
        folder.exists().then_some(folder)
    }

    /// Once the user is told, no later run need do so.
    pub(super) fn remove_note(&self) -> io::Result<()> {
        disk::remove(&self.note)
    }

    /// Copies all that is at `from`, as `path`. A later content of the same path gets a numbered name.
    pub(super) fn keep(&mut self, from: &Path, path: &Path) -> io::Result<()> {
        if from.symlink_metadata()?.is_dir() {
            let mut names = disk::entries(from).map(|entry| entry.file_name());
            return names.try_for_each(|name| self.keep(&from.join(&name), &path.join(&name)));
        }
        let folder = match &self.folder {
            Some(folder) => folder,
            None => {
                let name = format!("{}-{}", self.kind, crate::store::runs::new_id());
                files::create_private_folder(&self.parent.join(&name))?;
                files::write(&self.note, &name).map_err(io::Error::other)?;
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
        let places = self.places.entry(path.into()).or_default();
        if !places.iter().any(|kept| disk::are_alike(from, kept)) {
            let place = files::free_name(&place);
            backup::copy(from, &place)?;
            places.insert(place);
        }
        Ok(())
    }

    /// Drops the files that `patch` brings back.
    pub(super) fn leave_to(&mut self, patch: &Patch) {
        for (path, change) in patch.changes() {
            let Some(places) = self.places.get_mut(Path::new(path)) else {
                continue;
            };
            let is_same =
                |place: &PathBuf| disk::read(place).is_ok_and(|kept| kept == change.after);
            for place in places.extract_if(.., is_same) {
                let _ = fs::remove_file(&place);
                let folders = place.ancestors().skip(1);
                for folder in folders.take_while(|folder| *folder != self.parent) {
                    let _ = fs::remove_dir(folder);
                }
            }
        }
        self.places.retain(|_, places| !places.is_empty());
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.places.keys()
    }

    /// None if nothing was kept.
    pub(super) fn told(&self, words: impl FnOnce(&str, &str) -> String) -> Option<String> {
        Some(words(
            &named(self.paths())?,
            &self.folder.as_ref()?.to_string_lossy(),
        ))
    }
}
