//! The one way in which a file is written: beside its place, which it takes in one step once it is whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Attributes, is_at};
use crate::text;

/// The next content of a file. Its name follows from the file's, and it is locked while it is written. So two writers
/// meet there, and what a killed one has left is found and removed by the next.
pub(crate) struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
    /// Those of a file that is replaced.
    attributes: Option<Attributes>,
}

/// What to do about another process that is writing the same file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfBusy {
    Wait,
    Fail,
}

/// How a file comes by its owner and mode.
pub(crate) enum Access {
    Kept(Attributes),
    /// For its owner alone.
    Private,
    /// As the user's new files have them.
    Usual {
        is_executable: bool,
    },
}

impl Access {
    /// That of the file at `path`, if there is one.
    pub(super) fn like(path: &Path) -> Self {
        let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
        match Attributes::of(path) {
            Ok(attributes) if is_file => Self::Kept(attributes),
            _ => Self::Usual {
                is_executable: false,
            },
        }
    }
}

impl Draft {
    /// A link at `target` is not followed.
    pub(crate) fn begin(target: &Path, access: Access, if_busy: IfBusy) -> io::Result<Self> {
        #[cfg_attr(not(unix), expect(unused_variables))]
        let (attributes, mode): (_, u32) = match access {
            Access::Kept(attributes) => (Some(attributes), 0o600),
            Access::Private => (None, 0o600),
            Access::Usual { is_executable } => (None, if is_executable { 0o777 } else { 0o666 }),
        };
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let path = Self::path_for(target);
        loop {
            let file = match options.open(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    Self::remove_left(target, if_busy)?;
                    continue;
                }
                opened => opened?,
            };
            lock(&file, IfBusy::Wait)?;
            // Until it was locked, another writer could take it for one that was left.
            if is_at(&file, &path) {
                return Ok(Self {
                    file,
                    path,
                    target: target.into(),
                    attributes,
                });
            }
        }
    }

    pub(crate) fn path_for(target: &Path) -> PathBuf {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        target.with_file_name(format!(".rtk-{}.tmp", text::short_digest(&[&name])))
    }

    /// Removes the draft of `target` that a killed writer has left, if there is one.
    pub(crate) fn remove_left(target: &Path, if_busy: IfBusy) -> io::Result<()> {
        let path = Self::path_for(target);
        let remove = || {
            if !path.symlink_metadata()?.is_file() {
                return fs::remove_file(&path);
            }
            let left = File::open(&path)?;
            lock(&left, if_busy)?;
            remove_names(&left, &path, target)
        };
        match remove() {
            Err(error) if super::is_absence(&error) => Ok(()),
            removed => removed,
        }
    }

    /// Lets it be watched as `TARGET.partial` while it grows, unless the user has a file of that name. On Windows,
    /// the lock would keep every reader out.
    pub(super) fn show(&self) {
        if cfg!(unix) {
            let _ = fs::hard_link(&self.path, shown_path(&self.target));
        }
    }

    pub(crate) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Takes the target's place. That survives the death of the process, but not a loss of power.
    pub(crate) fn commit_unsynced(self) -> io::Result<()> {
        let target = self.target.clone();
        self.move_to(&target)
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.commit_unsynced()
    }

    /// Under a name beside the target that no file has, which it gives.
    pub(super) fn commit_aside(self) -> io::Result<PathBuf> {
        self.file.sync_all()?;
        let aside = super::free_name(&self.target);
        self.move_to(&aside).map(|()| aside)
    }

    fn move_to(self, place: &Path) -> io::Result<()> {
        if let Some(attributes) = &self.attributes {
            attributes.give_to(&self.path)?;
        }
        remove_if_at(&self.file, &shown_path(&self.target))?;
        fs::rename(&self.path, place)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = remove_names(&self.file, &self.path, &self.target);
    }
}

fn shown_path(target: &Path) -> PathBuf {
    target.with_added_extension("partial")
}

/// `draft` is locked. If it is no longer at `path`, it has been committed.
fn remove_names(draft: &File, path: &Path, target: &Path) -> io::Result<()> {
    if !is_at(draft, path) {
        return Ok(());
    }
    remove_if_at(draft, &shown_path(target))?;
    fs::remove_file(path)
}

fn remove_if_at(file: &File, path: &Path) -> io::Result<()> {
    if is_at(file, path) {
        fs::remove_file(path)?;
    }
    Ok(())
}

/// A file system without locks can still be written to.
fn lock(file: &File, if_busy: IfBusy) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) if if_busy == IfBusy::Wait => file.lock(),
        Err(TryLockError::WouldBlock) => Err(io::Error::new(
            io::ErrorKind::WouldBlock,
            "another rtk is writing it",
        )),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
