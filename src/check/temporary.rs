//! A command's own temporary folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::process;
use crate::repo::Scratch;

/// Dropping it blocks. That removes it, and ends the servers that the command has left running: one that is confined
/// to this command's folders would fail for the next.
pub(super) struct Temporary {
    scratch: Scratch,
    pub(super) folder: PathBuf,
}

impl Temporary {
    pub(super) fn new() -> io::Result<Self> {
        let scratch = Scratch::temporary()?;
        // The name is short, since a socket's whole path may have only about 100 bytes.
        let folder = scratch.folder.join("t");
        let temporary = Self { scratch, folder };
        fs::create_dir(&temporary.folder).map(|()| temporary)
    }

    /// Where the files are that the command may read and not change.
    pub(super) fn provided(&self) -> &Path {
        &self.scratch.folder
    }

    /// A file that the command may read and not change.
    pub(super) fn provide(&self, name: &str, content: &str) -> io::Result<PathBuf> {
        let path = self.scratch.folder.join(name);
        fs::write(&path, content).map(|()| path)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        process::kill_marked("TMPDIR", |mark| Path::new(mark).starts_with(&self.folder));
        // The next run removes what is left.
        let _ = self.scratch.remove();
    }
}
