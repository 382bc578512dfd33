//! Reading and writing single files of a tree, without ever following a link.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

use super::patch::{File, Mode};

/// `name` as a path from the root with `/` between its parts, or why no edit may have it.
pub(crate) fn tree_path(name: &Path) -> Result<String, &'static str> {
    let mut parts = Vec::new();
    for component in name.components() {
        match component {
            Component::CurDir => {}
            Component::Normal(part) => parts.push(part.to_str().ok_or("is not a UTF-8 name")?),
            _ => return Err("lies outside the project"),
        }
    }
    // Some file systems take each of these spellings for `.git`.
    let is_git = |part: &&str| {
        let part = part.trim_end_matches(['.', ' ']).to_lowercase();
        part == ".git" || part == "git~1"
    };
    if parts.iter().any(is_git) {
        return Err("belongs to git");
    }
    // Windows takes `a.py.` and `a.py::$DATA` for `a.py`, and `CONFTE~1.PY` for a longer name, which would get round a protection.
    let is_alias = |part: &str| {
        cfg!(windows) && (part.contains(':') || part.contains("~1") || part.ends_with(['.', ' ']))
    };
    let is_no_name = |part: &&str| part.contains('\0') || part.len() > 255 || is_alias(part);
    if parts.is_empty() || parts.iter().any(is_no_name) {
        return Err("is not a file's name");
    }
    Ok(parts.join("/"))
}

/// Where the link at `path` points, from the same root. None if it leaves that root.
pub(super) fn link_within(path: &Path, target: &Path) -> Option<PathBuf> {
    let mut reached = path.parent()?.to_owned();
    for component in target.components() {
        match component {
            Component::CurDir => {}
            Component::Normal(part) => reached.push(part),
            Component::ParentDir if reached.pop() => {}
            _ => return None,
        }
    }
    Some(reached)
}

/// Those that `path` lies in, from the nearest outwards and without the root.
pub(super) fn folders_of(path: &Path) -> impl Iterator<Item = &Path> {
    (path.ancestors().skip(1)).filter(|folder| *folder != Path::new(""))
}

/// None for anything but a file or a link.
pub(crate) fn mode_of(metadata: &Metadata) -> Option<Mode> {
    if metadata.is_symlink() {
        return Some(Mode::Link);
    }
    #[cfg(unix)]
    if metadata.is_file() && std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0 {
        return Some(Mode::Executable);
    }
    metadata.is_file().then_some(Mode::Plain)
}

pub(crate) fn read(path: &Path) -> io::Result<Option<File>> {
    let metadata = match path.symlink_metadata() {
        Err(error) if is_absence(&error) => return Ok(None),
        found => found?,
    };
    let Some(mode) = mode_of(&metadata) else {
        return Ok(None);
    };
    let bytes = match mode {
        Mode::Link => path.read_link()?.into_os_string().into_encoded_bytes(),
        Mode::Plain | Mode::Executable => fs::read(path)?,
    };
    Ok(Some(File {
        mode,
        content: bytes.into(),
    }))
}

/// Those of `files` to which rtk's own stdout or stderr is being written, as after `> fix.patch`.
#[cfg(unix)]
pub(crate) fn own_output_among<'a>(
    root: &Path,
    files: impl Iterator<Item = &'a PathBuf>,
) -> Vec<PathBuf> {
    use rustix::fs::{FileType, fstat, lstat};
    let streams = [fstat(io::stdout()), fstat(io::stderr())]
        .into_iter()
        .flatten();
    let own: Vec<_> = streams
        .filter(|stream| FileType::from_raw_mode(stream.st_mode).is_file())
        .map(|stream| (stream.st_dev, stream.st_ino))
        .collect();
    let is_own = |path: &&PathBuf| {
        !own.is_empty()
            && lstat(root.join(path)).is_ok_and(|file| own.contains(&(file.st_dev, file.st_ino)))
    };
    files.filter(is_own).cloned().collect()
}

#[cfg(not(unix))]
pub(crate) fn own_output_among<'a>(_: &Path, _: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    Vec::new()
}

/// Those that can be read.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Puts `file` in the place of whatever is at `path`, in one step. A file that was there passes its permissions on.
pub(super) fn write(root: &Path, path: &Path, file: &File) -> io::Result<()> {
    let target = with_parents(root, path)?;
    let old = target.symlink_metadata().ok().filter(Metadata::is_file);
    if old.is_none() || file.mode == Mode::Link {
        remove(&target)?;
    }
    if file.mode == Mode::Link {
        return link(&file.link_target(), &target);
    }
    let mut new = file_like(old.as_ref(), file.mode, target.parent().unwrap_or(root))?;
    io::Write::write_all(&mut new, file.content.bytes())?;
    new.persist(&target).map(drop).map_err(|error| error.error)
}

/// A new file in `folder` with the permissions of `old` as far as `mode` allows, or else with the user's usual ones.
#[cfg(unix)]
fn file_like(old: Option<&Metadata>, mode: Mode, folder: &Path) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    let usual = match mode {
        Mode::Executable => 0o777,
        Mode::Plain | Mode::Link => 0o666,
    };
    let new = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(usual))
        .tempfile_in(folder)?;
    if let Some(old) = old {
        let bits = old.permissions().mode() & 0o777;
        let bits = match mode {
            _ if mode_of(old) == Some(mode) => bits,
            Mode::Executable => bits | (bits & 0o444) >> 2,
            Mode::Plain | Mode::Link => bits & 0o666,
        };
        new.as_file()
            .set_permissions(fs::Permissions::from_mode(bits))?;
    }
    Ok(new)
}

#[cfg(not(unix))]
fn file_like(_: Option<&Metadata>, _: Mode, folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// Makes the folders that `path` lies in, and gives the whole path. It fails where a link stands in for one.
pub(super) fn with_parents(root: &Path, path: &Path) -> io::Result<PathBuf> {
    let mut folder = root.to_owned();
    for part in path.parent().into_iter().flatten() {
        folder.push(part);
        match folder.symlink_metadata() {
            Ok(found) if found.is_dir() => {}
            Ok(_) => {
                return Err(io::Error::other(format!(
                    "{} is not a folder",
                    folder.display()
                )));
            }
            Err(_) => fs::create_dir(&folder)?,
        }
    }
    Ok(root.join(path))
}

/// Removes whatever is there, read-only folders too.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if is_absence(&error) => Ok(()),
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            unlock(path);
            fs::remove_dir_all(path)
        }),
        _ => fs::remove_file(path),
    }
}

fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    for entry in entries(folder) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}

#[cfg(unix)]
pub(super) fn link(target: &Path, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

#[cfg(windows)]
pub(super) fn link(target: &Path, at: &Path) -> io::Result<()> {
    if at.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, at)
    } else {
        std::os::windows::fs::symlink_file(target, at)
    }
}

pub(super) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    let mut options = fs::File::options();
    // Windows wants this right, which even a read-only file gives.
    #[cfg(windows)]
    {
        const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
        std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, FILE_WRITE_ATTRIBUTES);
    }
    options.read(true).open(path)?.set_modified(time)
}
