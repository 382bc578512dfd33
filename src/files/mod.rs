//! Reading files within a limit, and writing them so that a crash leaves the old content or the new, never a mix.

mod attributes;
mod draft;
mod generated;
mod output;
mod project;
mod stamp;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

pub(crate) use self::attributes::Attributes;
pub(crate) use self::draft::{Access, Draft, IfBusy};
pub(crate) use self::generated::{is_cache, is_generated, is_python_environment};
pub(crate) use self::output::{
    OpenOutput, Output, is_own_output, keep_digests_in, note_input, note_output,
};
pub(crate) use self::project::{is_repository, project_around, repository_around};
pub(crate) use self::stamp::{Stamp, changed_at, is_at};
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
    if decoded.detected.is_doubtful {
        return Err(doubtful(name));
    }
    if let Some(guess) = decoded.guess() {
        notice::give(&encoding::warning_of_guess(name, &guess));
    }
    Ok(decoded.text)
}

pub(crate) fn open(path: &Path) -> Result<File> {
    note_input(path);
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

pub(crate) fn doubtful(name: &str) -> Error {
    Error::usage(
        format!("{name} is not UTF-8, and has too few other characters to tell its encoding by"),
        encoding::advice(),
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

/// For the last `parts` of a path in a repository: a link among them could lead out of it.
pub(crate) fn ensure_no_link(path: &Path, parts: usize, hint: &str) -> Result<()> {
    match path.ancestors().take(parts).find(|part| part.is_symlink()) {
        Some(link) => Err(Error::usage(
            format!(
                "{} is a link, and rtk changes no file through a link that a repository may have brought",
                link.display()
            ),
            hint,
        )),
        None => Ok(()),
    }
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

pub(crate) fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Where a write to `path` arrives. A link leads there even if the file is still to be made.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match dunce::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match path.read_link() {
            Ok(target) => destination(&folder_of(path).join(target)),
            Err(_) => {
                Ok(dunce::canonicalize(folder_of(path))?.join(path.file_name().ok_or(error)?))
            }
        },
        found => found,
    }
}

/// `path`, or else the first of `NAME.1.EXT`, `NAME.2.EXT` and so on at which there is nothing.
pub(crate) fn free_name(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default();
    let numbered = |n: u64| {
        path.with_extension(n.to_string())
            .with_added_extension(ending)
    };
    let mut names = [path.to_owned()].into_iter().chain((1..).map(numbered));
    let free = names.find(|name| name.symlink_metadata().is_err());
    free.unwrap_or_default()
}

/// A link keeps pointing where it does.
pub(crate) fn write(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let place = destination(path).map_err(|error| unwritable(path, error))?;
    replace(&place, content)
}

/// As [`write`], but a link is replaced.
pub(crate) fn replace(path: &Path, content: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    let attempt = || {
        let mut draft = Draft::begin(path, Access::like(path), IfBusy::Wait)?;
        draft.write_all(content.as_ref())?;
        draft.commit()
    };
    attempt().map_err(|error| unwritable(path, error))
}

/// For rtk's own notes, which may be large.
pub(crate) fn write_json(path: &Path, value: &impl serde::Serialize) -> io::Result<()> {
    let mut draft = io::BufWriter::new(Draft::begin(path, Access::like(path), IfBusy::Wait)?);
    serde_json::to_writer(&mut draft, value)?;
    draft
        .into_inner()
        .map_err(|error| error.into_error())?
        .commit()
}

/// None if there is no such file.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    match File::open(path) {
        Err(error) if is_absence(&error) => Ok(None),
        file => Ok(serde_json::from_reader(io::BufReader::new(file?))?),
    }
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

/// Makes a folder that only its owner can enter, and those that it lies in.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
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
