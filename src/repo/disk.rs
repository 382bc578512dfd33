//! Reading and writing single files of a tree, without ever following a link.

use std::fs::{self, Metadata};
use std::io::{self, BufRead};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::patch::{File, Mode};
use crate::files::{Access, Attributes, Draft, IfBusy, is_absence};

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
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

/// What is at `path` itself. Behind a link there is nothing.
pub(super) fn found(root: &Path, path: &Path) -> Option<Metadata> {
    let found = root.join(path).symlink_metadata().ok()?;
    (!folders_of(path).any(|folder| root.join(folder).is_symlink())).then_some(found)
}

/// Whether both are files with the same bytes, or links with the same target. Neither is held whole.
pub(super) fn are_alike(one: &Path, other: &Path) -> bool {
    let compare = || -> io::Result<bool> {
        let (first, second) = (one.symlink_metadata()?, other.symlink_metadata()?);
        if !first.is_file() || !second.is_file() {
            return Ok(one.read_link()? == other.read_link()?);
        }
        let [mut one, mut other] =
            [fs::File::open(one)?, fs::File::open(other)?].map(io::BufReader::new);
        while first.len() == second.len() {
            let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
            let length = ours.len().min(theirs.len());
            if length == 0 || ours[..length] != theirs[..length] {
                return Ok(ours == theirs);
            }
            one.consume(length);
            other.consume(length);
        }
        Ok(false)
    };
    compare().unwrap_or(false)
}

/// Waits until all in `folder` would outlast a loss of power. One call for the file system costs less than one a file.
#[cfg(target_os = "linux")]
pub(super) fn sync_all_in(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::syncfs(fs::File::open(folder)?)?)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn sync_all_in(folder: &Path) -> io::Result<()> {
    for entry in entries(folder) {
        let (path, found) = (entry.path(), entry.metadata()?);
        if found.is_dir() {
            sync_all_in(&path)?;
        } else if found.is_file() && !(cfg!(windows) && found.permissions().readonly()) {
            // Windows syncs only a file that is open for writing.
            let file = fs::File::options()
                .read(true)
                .write(cfg!(windows))
                .open(path)?;
            file.sync_all()?;
        }
    }
    sync_folder(folder)
}

/// The same for the names in it. Windows has no call for that.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    match cfg!(unix) {
        true => fs::File::open(folder)?.sync_all(),
        false => Ok(()),
    }
}

/// Whose tree is written to.
#[derive(Clone, Copy)]
pub(super) enum Tree {
    /// What is written there must outlast a loss of power.
    Users,
    Copy,
}

/// Puts `file` in the place of whatever is at `path`, in one step. Without `attributes`, a file that was there passes
/// its own on.
pub(super) fn write(
    root: &Path,
    path: &Path,
    file: &File,
    attributes: Option<&Attributes>,
    tree: Tree,
) -> io::Result<()> {
    let target = with_parents(root, path)?;
    let old = target.symlink_metadata().ok();
    if old.as_ref().is_some_and(Metadata::is_dir) {
        remove(&target)?;
    }
    if file.mode == Mode::Link {
        return replace_by_link(&file.link_target(), &target, attributes);
    }
    let is_executable = file.mode == Mode::Executable;
    let access = match (attributes, old.filter(Metadata::is_file)) {
        (Some(attributes), _) => Access::Kept(attributes.clone()),
        (None, None) => Access::Usual { is_executable },
        (None, Some(old)) => {
            let mut kept = Attributes::of(&target)?;
            kept.mode = match is_executable {
                _ if mode_of(&old) == Some(file.mode) => kept.mode,
                true => kept.mode | (kept.mode & 0o444) >> 2,
                false => kept.mode & 0o666,
            };
            Access::Kept(kept)
        }
    };
    let mut draft = Draft::begin(&target, access, IfBusy::Wait)?;
    io::Write::write_all(&mut draft, file.content.bytes())?;
    match tree {
        Tree::Users => draft.commit(),
        Tree::Copy => draft.commit_unsynced(),
    }
}

pub(super) fn replace_by_link(
    target: &Path,
    at: &Path,
    attributes: Option<&Attributes>,
) -> io::Result<()> {
    let draft = Draft::path_for(at);
    Draft::remove_left(at, IfBusy::Wait)?;
    link(target, &draft)?;
    let older = Attributes::of(at).ok();
    if let Some(attributes) = attributes.or(older.as_ref()) {
        attributes.give_to(&draft)?;
    }
    fs::rename(draft, at)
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
    open_up(folder);
    for entry in entries(folder) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            unlock(&entry.path());
        }
    }
}

/// Lets the owner of `folder` read it and write to it.
#[cfg(unix)]
pub(super) fn open_up(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;
    let found = folder.symlink_metadata().ok().filter(Metadata::is_dir);
    if let Some(mode) = found.map(|found| found.permissions().mode())
        && mode & 0o700 != 0o700
    {
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(mode | 0o700));
    }
}

#[cfg(not(unix))]
pub(super) fn open_up(_: &Path) {}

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
