//! Telling files apart, and one state of a file from the next.

use std::fs::{File, Metadata};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

/// What changes whenever a file is written.
#[derive(PartialEq)]
pub(crate) struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    changed: SystemTime,
    #[cfg(unix)]
    inode: u64,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed: changed_at(metadata),
            #[cfg(unix)]
            inode: metadata.ino(),
        }
    }

    /// None if there is no file.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }
}

/// When it was last written, moved or given other attributes. Unlike the time of modification, no program can set this.
#[cfg(unix)]
pub(crate) fn changed_at(metadata: &Metadata) -> SystemTime {
    let seconds = metadata.ctime().max(0) as u64;
    SystemTime::UNIX_EPOCH + std::time::Duration::new(seconds, metadata.ctime_nsec() as u32)
}

#[cfg(not(unix))]
pub(crate) fn changed_at(metadata: &Metadata) -> SystemTime {
    metadata.modified().unwrap_or_else(|_| SystemTime::now())
}

/// The same for every name of one file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity(
    #[cfg(unix)] (u64, u64),
    #[cfg(not(unix))] std::path::PathBuf,
);

#[cfg(unix)]
impl Identity {
    pub(super) fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    pub(super) fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
        file.metadata().ok().as_ref().map(Self::of)
    }

    fn of(metadata: &Metadata) -> Self {
        Self((metadata.dev(), metadata.ino()))
    }
}

#[cfg(not(unix))]
impl Identity {
    pub(super) fn at(path: &Path) -> Option<Self> {
        dunce::canonicalize(path).ok().map(Self)
    }

    pub(super) fn of_stream<T>(_: T) -> Option<Self> {
        None
    }
}

/// Whether `path` still names the open `file`.
#[cfg(unix)]
pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    let found = file.metadata().ok().zip(path.symlink_metadata().ok());
    found.is_some_and(|(held, named)| Identity::of(&held) == Identity::of(&named))
}

#[cfg(not(unix))]
pub(crate) fn is_at(file: &File, path: &Path) -> bool {
    let times = |found: Metadata| (found.created().ok(), found.modified().ok());
    file.metadata().ok().map(times) == path.symlink_metadata().ok().map(times)
}
