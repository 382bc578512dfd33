//! What must change when a tree moves, so that nothing in the copy leads back to the original.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::copy::Use;
use super::original::ensure_wanted;
use super::{disk, python};
use crate::files;

/// An ignored file or folder larger than this is not copied.
const MAX_IGNORED_BYTES: u64 = 2 << 30;

/// From the root of the user's tree to that of a copy.
#[derive(Clone)]
pub(super) struct Relocation {
    pub(super) from: PathBuf,
    pub(super) to: PathBuf,
    /// A whole path that is not copied, though it may lie in an ignored folder.
    left_out: Option<PathBuf>,
}

impl Relocation {
    pub(super) fn new(from: &Path, to: &Path) -> Self {
        let (from, to) = (from.into(), to.into());
        Self {
            from,
            to,
            left_out: None,
        }
    }

    pub(super) fn without(mut self, path: PathBuf) -> Self {
        self.left_out = Some(path);
        self
    }

    pub(super) fn path(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.from) {
            Ok(within) if within == Path::new("") => self.to.clone(),
            Ok(within) => self.to.join(within),
            Err(_) => path.into(),
        }
    }

    /// The target for the copy of the link at `path`. One that leaves the tree reaches what it reached before.
    pub(super) fn link(&self, path: &Path, target: PathBuf) -> PathBuf {
        if self.from == self.to || disk::link_within(path, &target).is_some() {
            return target;
        }
        if target.is_absolute() {
            return self.path(&target);
        }
        let reached = self.from.join(path).with_file_name(target);
        match dunce::canonicalize(&reached) {
            Ok(back_inside) if back_inside.starts_with(&self.from) => self.path(&back_inside),
            _ => reached,
        }
    }

    /// The variables that name a place in the tree, as an active Python environment's do, with their new values.
    pub(super) fn variables(&self) -> Vec<(OsString, OsString)> {
        let moved = |(name, value): (OsString, OsString)| {
            let paths: Vec<PathBuf> = std::env::split_paths(&value).collect();
            if name == "HOME" || !paths.iter().any(|path| path.starts_with(&self.from)) {
                return None;
            }
            Some((
                name,
                std::env::join_paths(paths.iter().map(|path| self.path(path))).ok()?,
            ))
        };
        std::env::vars_os().filter_map(moved).collect()
    }

    /// Copies an ignored file or folder, since a link would let a check write to the user's. One that is too large is
    /// linked for checks, which the sandbox lets only read it, and left out for workers. Gives a warning of either.
    pub(super) fn bring_ignored(
        &self,
        path: &Path,
        used_for: Use,
        stop: &CancellationToken,
    ) -> io::Result<Option<String>> {
        let (from, to) = (self.from.join(path), self.to.join(path));
        // Python trusts its caches by a time in whole seconds, and they name the original's files. The copy itself lies
        // in the tree if the temporary folder does.
        if path.ends_with("__pycache__") || self.to.starts_with(&from) {
            return Ok(None);
        }
        let mut room = MAX_IGNORED_BYTES;
        if !fits(&from, &mut room) {
            if files::is_cache(&from) {
                return Ok(None);
            }
            let then = if used_for == Use::Workers {
                "a worker's copy lacks it; --in-place gives a worker your own tree"
            } else {
                disk::link(&from, &to)?;
                "a check's copy links to it; in the sandbox, a check can only read it"
            };
            let (path, most) = (path.display(), MAX_IGNORED_BYTES >> 30);
            return Ok(Some(format!("{path} is over {most} GiB, so {then}")));
        }
        self.copy_whole(path, stop)?;
        if files::is_python_environment(&from) && !from.is_symlink() {
            python::move_environment(&to, &self.from, &self.to)?;
        }
        Ok(None)
    }

    /// What cannot be read, or has gone meanwhile, is left out: a check could not have used it either.
    pub(super) fn copy_whole(&self, path: &Path, stop: &CancellationToken) -> io::Result<()> {
        ensure_wanted(stop)?;
        let (from, to) = (self.from.join(path), self.to.join(path));
        let is_wanted = self.left_out.as_ref() != Some(&from);
        let Some(metadata) = from.symlink_metadata().ok().filter(|_| is_wanted) else {
            return Ok(());
        };
        if metadata.is_symlink() {
            disk::link(&self.link(path, from.read_link()?), &to)?;
        } else if metadata.is_dir() {
            fs::create_dir(&to)?;
            for entry in disk::entries(&from) {
                self.copy_whole(&path.join(entry.file_name()), stop)?;
            }
        } else if metadata.is_file() && fs::File::open(&from).is_ok() {
            fs::copy(&from, &to)?;
            let _ = metadata
                .modified()
                .and_then(|time| disk::set_modified(&to, time));
        }
        Ok(())
    }
}

/// Takes the size of all that is at `path` from `room`, and stops as soon as that is used up.
fn fits(path: &Path, room: &mut u64) -> bool {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => disk::entries(path).all(|entry| fits(&entry.path(), room)),
        Ok(found) if found.len() > *room => false,
        Ok(found) => {
            *room -= found.len();
            true
        }
        Err(_) => true,
    }
}
