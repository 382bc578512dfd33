//! Reading files within a limit, and writing them so that a crash leaves the old content or the new, never a mix.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::text::{self, encoding};
use crate::{Error, Result, notice};

/// Reads one of rtk's own files, such as an SOP.
pub(crate) fn read(path: &Path) -> Result<String> {
    read_up_to(path, text::MAX_INPUT_BYTES)
}

pub(crate) fn read_up_to(path: &Path, limit: usize) -> Result<String> {
    let name = path.display().to_string();
    read_text(open(path)?, &name, limit)
}

/// Reads a stream to its end, and refuses what is not all text. `name` stands for it in errors.
pub(crate) fn read_text(source: impl Read, name: &str, limit: usize) -> Result<String> {
    let decoded = encoding::decode_as(&read_bytes(source, name, limit)?, None);
    if decoded.text.contains('\0') {
        return Err(not_text(name));
    }
    if decoded.is_malformed {
        return Err(malformed(name, decoded.detected.encoding, 1, &decoded.text));
    }
    if let Some(guess) = decoded.guess() {
        notice::give(&encoding::warning_of_guess(name, &guess));
    }
    Ok(decoded.text)
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| unreadable(&path.display().to_string(), &error))
}

pub(crate) fn read_bytes(source: impl Read, name: &str, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_more(source, name, limit + 1, &mut bytes)?;
    text::check_size_within(name, bytes.len(), limit)?;
    Ok(bytes)
}

/// Adds at most `most` bytes of a stream to `bytes`.
pub(crate) fn read_more(
    source: impl Read,
    name: &str,
    most: usize,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    let read = source.take(most as u64).read_to_end(bytes);
    read.map(drop).map_err(|error| unreadable(name, &error))
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::usage(
        format!("cannot read {name}: {error}"),
        "give the path of a text file that you may read",
    )
}

pub(crate) fn not_text(name: &str) -> Error {
    Error::usage(
        format!("{name} is binary, or UTF-16 with no byte-order mark"),
        format!("give a text file; if it is one, {}", encoding::advice()),
    )
}

/// `text` has U+FFFD for the faulty bytes, and begins on `first_line`.
pub(crate) fn malformed(
    name: &str,
    encoding: &'static Encoding,
    first_line: usize,
    text: &str,
) -> Error {
    let before = text.split('\u{fffd}').next().unwrap_or_default();
    let line = first_line + before.matches('\n').count();
    Error::usage(
        format!("{name} is not {} text (line {line})", encoding.name()),
        encoding::advice(),
    )
}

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

pub(crate) fn write(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let content = content.as_ref();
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
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| unwritable(path, error))
}

pub(crate) fn write_with_folders(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|error| unwritable(path, error))?;
    write(path, content)
}

/// The bytes that `text` has in the encoding of the file at `path`, of which it is an edit.
pub(crate) fn encoded_like(path: &Path, text: &str) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let old = read_bytes(open(path)?, &name, text::MAX_INPUT_BYTES)?;
    encoding::encode_like(&old, text).ok_or_else(|| {
        Error::usage(
            format!("the encoding of {name} cannot hold the new text"),
            "save the file as UTF-8",
        )
    })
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
