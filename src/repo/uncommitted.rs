//! The files in which a working tree once differed from its commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::patch::File;
use super::{MAX_FILE_BYTES, disk};
use crate::secrets;

/// Of all copies together.
const MAX_BYTES: u64 = 16 << 20;

/// By path from the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Uncommitted {
    /// None stands for no file.
    pub(super) copies: BTreeMap<String, Option<File>>,
    /// These are taken to have been as they are now.
    pub(super) unchanged: BTreeSet<String>,
}

impl Uncommitted {
    /// A file that is secret, unreadable or over a limit is not copied. This blocks.
    pub(crate) fn copy<'a>(root: &Path, paths: impl Iterator<Item = &'a Path>) -> Self {
        let (mut all, mut room, mut small) = (Self::default(), MAX_BYTES, Vec::new());
        for name in paths.filter_map(|path| disk::tree_path(path).ok()) {
            match disk::found(root, name.as_ref()) {
                None => drop(all.copies.insert(name, None)),
                Some(found)
                    if disk::mode_of(&found).is_some()
                        && found.len() <= room.min(MAX_FILE_BYTES) =>
                {
                    room -= found.len();
                    small.push((root.join(&name), name));
                }
                Some(_) => drop(all.unchanged.insert(name)),
            }
        }
        let secret = secrets::secret_among(small.iter().map(|(path, _)| path.as_path()));
        for (path, name) in &small {
            let file = (!secret.contains(path.as_path())).then(|| disk::read(path));
            match file {
                Some(Ok(Some(file))) if !secrets::any_in(file.content.bytes()) => {
                    drop(all.copies.insert(name.clone(), Some(file)))
                }
                _ => drop(all.unchanged.insert(name.clone())),
            }
        }
        all
    }

    pub(crate) fn as_they_are<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self {
            copies: BTreeMap::new(),
            unchanged: paths
                .filter_map(|path| disk::tree_path(path).ok())
                .collect(),
        }
    }

    /// Without the copies of the files that are still the same. This blocks.
    pub(crate) fn against(mut self, root: &Path) -> Self {
        let is_same =
            |name: &String, copy: &mut Option<File>| match disk::found(root, name.as_ref()) {
                None => copy.is_none(),
                Some(found) => {
                    found.len() <= MAX_FILE_BYTES
                        && disk::read(&root.join(name)).is_ok_and(|now| now == *copy)
                }
            };
        let same = self.copies.extract_if(.., is_same);
        self.unchanged.extend(same.map(|(name, _)| name));
        self
    }
}
