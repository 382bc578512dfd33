//! Writing files so that a crash leaves the old content or the new, never a mix.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

pub(crate) fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::storage(
        format!("cannot write {}: {cause}", path.display()),
        "check that the folder exists, that you may write to it and that the disk has room",
    )
}

/// With its links followed, or as it is if nothing is there.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub(crate) fn write(path: &Path, content: &str) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A device or a pipe cannot be replaced, and a link must keep pointing where it does.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return fs::write(path, content);
        }
        let path = resolved(path);
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            fs::metadata(&path)
                .map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |old| {
                    old.permissions()
                }),
        );
        let mut file = builder.tempfile_in(folder_of(&path))?;
        file.write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| unwritable(path, error))
}

pub(crate) fn write_with_folders(path: &Path, content: &str) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|error| unwritable(path, error))?;
    write(path, content)
}

/// Fails now if [`write`] would fail later, so that no work is paid for first.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    let refused = |cause: String| Error {
        kind: crate::ErrorKind::Usage,
        ..unwritable(path, cause)
    };
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(refused("it is a folder".into())),
        Ok(found) if !found.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path))
            .map(drop)
            .map_err(|error| refused(error.to_string())),
    }
}

/// Opens a file that only its owner can read, making it and its folders if need be.
pub(crate) fn open_private(path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder_of(path))?;
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}
