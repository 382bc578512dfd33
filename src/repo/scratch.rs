//! The folder that holds a run's copies. It is locked while the run lives, so one that a kill has left can be told.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::disk;
use crate::{files, process};

const PREFIX: &str = "rtk-copies-";
const LOCK: &str = "lock";
/// Every program that is run gets this variable, by which those that leave their process group are found.
pub(super) const MARK: &str = "REASONING_COPY";

pub(crate) struct Scratch {
    pub(crate) folder: PathBuf,
    _lock: File,
}

impl super::Workspace {
    /// The folder that holds the copies, which a check may read. There is none in place.
    pub(crate) fn folder_of_copies(&self) -> Option<PathBuf> {
        let opened = self.opened().ok().filter(|_| !self.config.in_place)?;
        Some(opened.scratch.folder.clone())
    }
}

impl Scratch {
    /// A new one in the temporary folder. Those that killed runs have left there are removed first.
    pub(crate) fn temporary() -> io::Result<Self> {
        let parent = dunce::canonicalize(std::env::temp_dir())?;
        for entry in parent.read_dir()?.flatten() {
            let is_scratch = entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && entry.path().join(LOCK).is_file();
            if is_scratch && let Ok(Some(left)) = Self::claim(entry.path()) {
                let _ = left.remove();
            }
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?.keep();
        // The lock gets its name once it is held, or another run could take this folder for one that was left.
        let lock = files::open_private(&folder.join("new"))?;
        lock.lock()?;
        std::fs::rename(folder.join("new"), folder.join(LOCK))?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    /// None while a living run has it. Programs that a dead one has left are ended.
    pub(super) fn claim(folder: PathBuf) -> io::Result<Option<Self>> {
        let lock = files::open_private(&folder.join(LOCK))?;
        match lock.try_lock() {
            Ok(()) => {
                end_programs(&folder);
                Ok(Some(Self {
                    folder,
                    _lock: lock,
                }))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// The lock goes last, so that a removal which is broken off is taken up again.
    pub(crate) fn remove(&self) -> io::Result<()> {
        for entry in self
            .folder
            .read_dir()?
            .flatten()
            .filter(|entry| entry.file_name() != LOCK)
        {
            disk::remove(&entry.path())?;
        }
        disk::remove(&self.folder)
    }
}

/// Ends those whose mark is `folder`, or lies in it.
pub(super) fn end_programs(folder: &Path) {
    process::kill_marked(MARK, |mark| Path::new(mark).starts_with(folder));
}

/// An empty folder that is removed when it is dropped, or else by a later run.
pub(crate) struct TemporaryFolder {
    scratch: Scratch,
    pub(crate) path: PathBuf,
}

impl TemporaryFolder {
    pub(crate) fn new() -> io::Result<Self> {
        let scratch = Scratch::temporary()?;
        let path = scratch.folder.join("files");
        let folder = Self { scratch, path };
        std::fs::create_dir(&folder.path).map(|()| folder)
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = self.scratch.remove();
    }
}
