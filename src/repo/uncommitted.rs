//! The files in which a working tree once differed from its commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::patch::File;
use super::{MAX_FILE_BYTES, disk};
use crate::{files, secrets};

/// Of all copies together.
const MAX_BYTES: u64 = 16 << 20;

/// By path from the root.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Uncommitted {
    /// None stands for no file.
    pub(super) copies: BTreeMap<String, Option<File>>,
    /// These are taken to have been as they are now, whatever copy there is.
    pub(super) uncopied: BTreeSet<String>,
}

impl Uncommitted {
    pub(crate) fn add_uncopied<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let names = paths.filter_map(|path| disk::tree_path(path).ok());
        self.uncopied.extend(names);
    }

    /// The smallest first. A file that is secret, unreadable or over a limit is not copied. This blocks.
    pub(crate) fn copy<'a>(root: &Path, paths: impl Iterator<Item = &'a Path>) -> Self {
        let (mut all, mut present) = (Self::default(), Vec::new());
        all.add_uncopied(paths);
        for name in &all.uncopied {
            match disk::found(root, name.as_ref()) {
                None => drop(all.copies.insert(name.clone(), None)),
                Some(found) => present.push((found.len(), root.join(name), name)),
            }
        }
        let mut bytes = 0;
        let fitting = present.into_iter().sorted().take_while(|(size, ..)| {
            bytes += size;
            *size <= MAX_FILE_BYTES && bytes <= MAX_BYTES
        });
        let fitting = fitting.filter(|(_, path, _)| path.is_file()).collect_vec();
        let secret = secrets::secret_among(fitting.iter().map(|(_, path, _)| path.as_path()));
        for (_, path, name) in &fitting {
            if !secret.contains(path.as_path())
                && let Ok(Some(file)) = disk::read(path)
                && !secrets::any_in(file.content.bytes())
            {
                all.copies.insert((*name).clone(), Some(file));
            }
        }
        all.uncopied.retain(|name| !all.copies.contains_key(name));
        all
    }

    /// What a file without a copy has held is not known once it is written to, so the commit has to stand for it.
    pub(crate) fn forget_changed(&mut self, root: &Path, since: SystemTime) {
        self.uncopied.retain(|name| {
            disk::found(root, name.as_ref()).is_some_and(|found| files::changed_at(&found) < since)
        });
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        disk::tree_path(path)
            .is_ok_and(|name| self.copies.contains_key(&name) || self.uncopied.contains(&name))
    }

    pub(crate) fn copied_paths(&self) -> BTreeSet<PathBuf> {
        self.copies.keys().map(PathBuf::from).collect()
    }

    pub(crate) fn keep_copies(&mut self, is_kept: impl Fn(&Path) -> bool) {
        let dropped = self
            .copies
            .extract_if(.., |name, _| !is_kept(name.as_ref()));
        self.uncopied.extend(dropped.map(|(name, _)| name));
    }
}
