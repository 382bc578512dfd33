//! What a model may see of a tree: its sources, with any patch, and nothing that is ignored.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::original::Original;
use super::patch::{Content, File, Mode, Patch};
use super::{MAX_FILE_BYTES, disk};
use crate::{files, secrets};

const SECRET: &str = "is a secret file, so it is neither shown nor edited";
const LINK: &str = "is a symbolic link, or lies behind one";

/// What a name that a model has written stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lookup {
    Found {
        path: String,
        file: File,
    },
    /// A file can be made there.
    Free {
        path: String,
    },
    /// Why not, in words for the model.
    Refused(String),
}

pub(crate) struct Sources {
    pub(super) original: Original,
    /// Where commands run, from the root.
    pub(super) working: PathBuf,
    /// By the attributes as they were at the start, which an edit thus cannot lift.
    pub(super) encrypted: BTreeSet<PathBuf>,
}

/// The sources as they are with a patch.
#[derive(Clone, Copy)]
pub(crate) struct Patched<'a> {
    pub(super) sources: &'a Sources,
    pub(super) patch: &'a Patch,
}

impl Sources {
    /// `original` is of the tree at `root`. This blocks.
    pub(super) fn new(root: &Path, original: Original, working: PathBuf) -> Self {
        let root = files::resolved(root);
        let whole = original.listing.files.keys().map(|path| root.join(path));
        let encrypted = secrets::encrypted_among(whole);
        let encrypted = encrypted.iter().flat_map(|path| path.strip_prefix(&root));
        Self {
            encrypted: encrypted.map(PathBuf::from).collect(),
            original,
            working,
        }
    }

    /// These count as secret files too.
    pub(crate) fn withholding(mut self, paths: Vec<PathBuf>) -> Self {
        self.encrypted.extend(paths);
        self
    }

    /// The paths of all files, in order.
    fn paths(&self) -> impl Iterator<Item = String> {
        let all = self.original.listing.files.iter();
        let files = all.filter(|(_, mode)| **mode != Mode::Link);
        files.filter_map(|(path, _)| disk::tree_path(path).ok())
    }

    pub(crate) fn with<'a>(&'a self, patch: &'a Patch) -> Patched<'a> {
        Patched {
            sources: self,
            patch,
        }
    }

    /// For an edit. A file that holds a key is refused, since its patch would show that key.
    pub(crate) fn look_up(&self, name: &str) -> Lookup {
        match self.find(name) {
            Lookup::Found { path, file } if secrets::is_in(&file.content.searchable()) => {
                Lookup::Refused(format!(
                    "{path} holds a provider's key, so it cannot be edited"
                ))
            }
            // The patch of a file that is not UTF-8 holds all of it.
            Lookup::Found { path, file } if matches!(&file.content, Content::Bytes(bytes) if secrets::any_in(bytes)) => {
                Lookup::Refused(format!("{path} holds a secret, so it cannot be edited"))
            }
            lookup => lookup,
        }
    }

    /// A name is from the root. One from the working folder, as a check prints them, is understood too.
    fn find(&self, name: &str) -> Lookup {
        let files = &self.original.listing.files;
        let refused = |fault: &str| Lookup::Refused(format!("{name} {fault}"));
        let mut path = match disk::tree_path(Path::new(name)) {
            Ok(path) => path,
            Err(fault) => return refused(fault),
        };
        let from_working = self.working.join(&path);
        if !files.contains_key(Path::new(&path)) && files.contains_key(&from_working) {
            path = disk::tree_path(&from_working).unwrap_or(path);
        }
        let place = PathBuf::from(&path);
        if place
            .ancestors()
            .any(|part| files.get(part) == Some(&Mode::Link))
        {
            return refused(LINK);
        }
        if self.original.listing.folders.contains(&place) {
            return refused("is a folder");
        }
        if disk::folders_of(&place).any(|part| files.contains_key(part)) {
            return refused("lies in something that is not a folder");
        }
        if self.original.size_of(&place) > MAX_FILE_BYTES {
            return refused(&format!("is over {} MiB", MAX_FILE_BYTES >> 20));
        }
        match self.original.file(&place) {
            Ok(Some(_)) if self.encrypted.contains(&place) => refused(SECRET),
            Ok(Some(file)) if secrets::is_secret(&place, &file.content.searchable()) => {
                refused(SECRET)
            }
            Ok(Some(file)) => Lookup::Found { path, file },
            Ok(None) if self.original.ignores(&place) => {
                refused("is ignored, and so no part of the project")
            }
            // On macOS and Windows, the new file would replace the other unnoticed.
            Ok(None) => match self.namesake_of(&path) {
                Some(other) => refused(&format!("is spelled {other} in this project")),
                None => Lookup::Free { path },
            },
            Err(error) => refused(&format!("cannot be read: {error}")),
        }
    }

    /// A file whose path differs only in the case of its letters.
    fn namesake_of(&self, path: &str) -> Option<String> {
        let path = path.to_lowercase();
        self.paths().find(|other| other.to_lowercase() == path)
    }
}

impl Patched<'_> {
    /// The paths of all files, in order.
    pub(crate) fn paths(self) -> Vec<String> {
        let unchanged = self
            .sources
            .paths()
            .filter(|path| self.patch.get(path).is_none());
        let changed = self.patch.changes().filter(|(_, change)| {
            (change.after.as_ref()).is_some_and(|file| file.mode != Mode::Link)
        });
        let mut paths = Vec::from_iter(unchanged.chain(changed.map(|(path, _)| path.into())));
        paths.sort();
        paths
    }

    /// A file's text, without secrets. The error is for the model.
    pub(crate) fn text(self, name: &str) -> Result<String, String> {
        let (path, mut file) = match self.sources.find(name) {
            Lookup::Found { path, file } => (path, Some(file)),
            Lookup::Free { path } => {
                let from_working = disk::tree_path(&self.sources.working.join(&path)).ok();
                let is_meant = |other: &String| {
                    self.patch.get(&path).is_none() && self.patch.get(other).is_some()
                };
                (from_working.filter(is_meant).unwrap_or(path), None)
            }
            Lookup::Refused(cause) => return Err(cause),
        };
        if let Some(change) = self.patch.get(&path) {
            file = match &change.after {
                Some(new) if new.mode == Mode::Link => return Err(format!("{name} {LINK}")),
                Some(new) if secrets::is_secret(Path::new(&path), &new.content.searchable()) => {
                    return Err(format!("{name} {SECRET}"));
                }
                after => after.clone(),
            };
        }
        let file = file.ok_or_else(|| format!("there is no file {path}"))?;
        let text = (file.content.readable()).ok_or_else(|| format!("{path} is not text"))?;
        secrets::protect_tokens_in(&text);
        Ok(secrets::scrub(&text))
    }

    /// Whether [`Self::text`] gave this error because the file is a secret.
    pub(crate) fn is_withheld(error: &str) -> bool {
        error.ends_with(SECRET)
    }

    pub(super) fn size_of(self, path: &str) -> u64 {
        match self.patch.get(path) {
            Some(change) => {
                (change.after.as_ref()).map_or(0, |file| file.content.bytes().len() as u64)
            }
            None => self.sources.original.size_of(Path::new(path)),
        }
    }
}
