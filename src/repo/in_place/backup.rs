//! A copy of the user's tree with every owner and mode: how it is taken, what differs from it, and how that is put back.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::index::Index;
use super::mending;
use crate::files::{self, Access, Attributes, Draft, IfBusy};
use crate::repo::disk;
use crate::repo::original::{Listing, Original, at, ensure_wanted};

const SOURCES: &str = "original";
const IGNORED_FILES: &str = "ignored-files";
/// The tree's ignored paths. It is written last, so a backup without it is of a tree that was never touched.
const IGNORED: &str = "ignored";
const INDEXES: &str = "indexes";
const RECORD: &str = "record.json";
/// Of all the ignored files that are copied.
const MAX_IGNORED_BYTES: u64 = 2 << 30;
const TOOL_FOLDERS: &str = "node_modules __pycache__ .tox";
const HISTORY_FOLDERS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

pub(super) struct Backup {
    pub(super) root: PathBuf,
    folder: PathBuf,
    /// Of all that it holds, the root included.
    attributes: BTreeMap<PathBuf, Attributes>,
    /// Those of them that are ignored.
    ignored: BTreeSet<PathBuf>,
    /// When each folder was made, where the file system says.
    births: BTreeMap<PathBuf, SystemTime>,
    pub(super) indexes: Vec<Index>,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    entries: Vec<Entry>,
    #[serde(default)]
    indexes: Vec<Index>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(with = "crate::stored::path")]
    path: PathBuf,
    attributes: Attributes,
    is_ignored: bool,
    birth: Option<SystemTime>,
}

impl Backup {
    /// `own` are whole paths of rtk's own. Also gives the ignored paths for which there is no room.
    pub(super) fn take(
        root: &Path,
        folder: &Path,
        listing: Listing,
        own: &[PathBuf],
        stop: &CancellationToken,
    ) -> io::Result<(Self, Original, Vec<String>)> {
        for left in [SOURCES, IGNORED_FILES, INDEXES] {
            disk::remove(&folder.join(left))?;
        }
        let original = Original::take(root, listing, folder.join(SOURCES), stop)?;
        let listing = &original.listing;
        let (ignored, too_large) = ignored_to_keep(root, listing, own);
        let mut entries = Vec::new();
        let mut note = |path: &Path, is_ignored| {
            Attributes::of(&root.join(path)).map(|attributes| {
                entries.push(Entry {
                    path: path.into(),
                    attributes,
                    is_ignored,
                    birth: birth_of(&root.join(path)),
                })
            })
        };
        for path in [&PathBuf::new()]
            .into_iter()
            .chain(&listing.folders)
            .chain(listing.files.keys())
        {
            note(path, false).map_err(|error| at(path, error))?;
        }
        for path in &ignored {
            ensure_wanted(stop)?;
            let copied = copy(&root.join(path), &folder.join(IGNORED_FILES).join(path));
            match copied.and_then(|()| note(path, true)) {
                // What cannot be read, or has gone, no command of this run can lose.
                Err(error)
                    if files::is_absence(&error)
                        || error.kind() == io::ErrorKind::PermissionDenied => {}
                done => done.map_err(|error| at(path, error))?,
            }
        }
        fs::create_dir(folder.join(INDEXES))?;
        let in_ignored = ignored
            .iter()
            .filter(|path| path.ends_with(".git"))
            .filter_map(|path| path.parent());
        let tops = BTreeSet::from_iter(repositories(root, listing).chain(in_ignored));
        let mut indexes = Vec::new();
        for (number, top) in tops.into_iter().enumerate() {
            let copy = std::path::absolute(folder.join(INDEXES).join(number.to_string()))?;
            indexes.extend(Index::take(root, top, copy).map_err(|error| at(top, error))?);
        }
        let record = Record { entries, indexes };
        files::write_json(&folder.join(RECORD), &record)?;
        let names = Vec::from_iter(listing.ignored.iter().map(|path| path.to_string_lossy()));
        // All must be on the disk before the mark that says so, and the mark before the tree is touched.
        disk::sync_all_in(folder)?;
        files::write(&folder.join(IGNORED), &names.join("\0")).map_err(io::Error::other)?;
        disk::sync_folder(folder)?;
        Ok((Self::of(root, folder, record), original, too_large))
    }

    /// The one that a killed run has left in `folder`, if that run had begun to work.
    pub(super) fn left_in(root: &Path, folder: &Path) -> io::Result<Option<(Self, Original)>> {
        let Ok(ignored) = fs::read_to_string(folder.join(IGNORED)) else {
            return Ok(None);
        };
        let mut listing = Listing::of_backup(&folder.join(SOURCES), root)?;
        listing.ignored = ignored.split_terminator('\0').map(PathBuf::from).collect();
        let record = files::read_json(&folder.join(RECORD))?.unwrap_or_default();
        let original = Original::at(folder.join(SOURCES), listing);
        Ok(Some((Self::of(root, folder, record), original)))
    }

    fn of(root: &Path, folder: &Path, Record { entries, indexes }: Record) -> Self {
        let ignored = entries.iter().filter(|entry| entry.is_ignored);
        Self {
            root: root.into(),
            births: BTreeMap::from_iter(
                entries
                    .iter()
                    .filter_map(|entry| Some((entry.path.clone(), entry.birth?))),
            ),
            folder: folder.into(),
            ignored: ignored.map(|entry| entry.path.clone()).collect(),
            attributes: (entries
                .into_iter()
                .map(|entry| (entry.path, entry.attributes)))
            .collect(),
            indexes,
        }
    }

    /// When it was whole, and the work began.
    pub(super) fn taken_at(&self) -> io::Result<SystemTime> {
        self.folder.join(IGNORED).metadata()?.modified()
    }

    /// From now on, no later run looks at it.
    pub(super) fn discard(&self) -> io::Result<()> {
        fs::remove_file(self.folder.join(IGNORED))
    }

    /// Whether the folder at `path` is another than the one that was copied.
    pub(super) fn is_replaced(&self, path: &Path) -> bool {
        let then = self.births.get(path).copied();
        then.is_some() && then != birth_of(&self.root.join(path))
    }

    /// Where the copy of `path` would be.
    pub(super) fn place_of(&self, path: &Path) -> PathBuf {
        self.folder.join(self.part_for(path)).join(path)
    }

    /// None if there was nothing at `path`.
    pub(super) fn kept(&self, path: &Path) -> Option<Metadata> {
        disk::found(&self.folder.join(self.part_for(path)), path)
    }

    fn part_for(&self, path: &Path) -> &'static str {
        if self.ignored.contains(path) {
            IGNORED_FILES
        } else {
            SOURCES
        }
    }

    /// What has gone or has another owner or mode, and the ignored files that have changed if `with_ignored`. Apart from
    /// its settings, a history counts only if it is lost as a whole.
    pub(super) fn altered(&self, with_ignored: bool) -> BTreeSet<PathBuf> {
        let git_folders = self.git_folders();
        let is_setting = |path: &Path| {
            let mut within = git_folders
                .iter()
                .flat_map(|folder| path.strip_prefix(folder));
            within.any(mending::is_setting)
        };
        let counts = |path: &&PathBuf| {
            !self.ignored.contains(*path)
                || (with_ignored && (self.history_around(path).is_none() || is_setting(path)))
        };
        let altered = self.attributes.keys().filter(counts);
        let mut paths = BTreeSet::from_iter(altered.filter(|path| self.is_altered(path)).cloned());
        let histories = self
            .ignored
            .iter()
            .filter(|path| with_ignored && self.is_history(path));
        for history in histories.filter(|history| self.is_lost(history)) {
            paths.insert(history.clone());
            paths.extend(self.altered_in(history).cloned());
            paths.extend(self.new_in(history));
        }
        for folder in git_folders.iter().filter(|_| with_ignored) {
            paths.extend(self.new_in(&folder.join(mending::HOOKS)));
        }
        paths
    }

    /// What is at or under the ignored path `top`, and was not.
    fn new_in(&self, top: &Path) -> Vec<PathBuf> {
        let (mut paths, mut to_visit) = (Vec::new(), vec![top.to_owned()]);
        while let Some(path) = to_visit.pop() {
            let Some(now) = disk::found(&self.root, &path) else {
                continue;
            };
            if now.is_dir() {
                let entries = disk::entries(&self.root.join(&path));
                to_visit.extend(entries.map(|entry| path.join(entry.file_name())));
            }
            if !self.ignored.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    fn is_altered(&self, path: &Path) -> bool {
        let now = self.root.join(path).symlink_metadata().ok();
        !(self.attributes.get(path).zip(now)).is_some_and(|(attributes, now)| {
            attributes.are_those_of(&now)
                && (!self.ignored.contains(path) || self.is_unwritten(path, &now))
        })
    }

    pub(super) fn altered_in(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.all_kept_in(folder)
            .filter(|path| self.is_altered(path))
    }

    /// Those that it holds, with the ones of submodules within them.
    pub(super) fn git_folders(&self) -> Vec<&Path> {
        let heads = self.ignored.iter().filter(|path| path.ends_with("HEAD"));
        let folders = heads.filter_map(|head| head.parent());
        let is_git_s = |folder: &&Path| {
            folder.iter().any(|part| part == ".git")
                && self.ignored.contains(&folder.join("objects"))
        };
        folders.filter(is_git_s).collect()
    }

    /// Whether it is the folder in which a repository keeps its history.
    pub(super) fn is_history(&self, path: &Path) -> bool {
        self.history_around(path) == Some(path)
    }

    fn history_around<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let is_named = |part: &&Path| HISTORY_FOLDERS.iter().any(|name| part.ends_with(name));
        let outermost = path.ancestors().filter(is_named).last()?;
        (outermost != path || self.kept(path)?.is_dir()).then_some(outermost)
    }

    /// Whether it was removed, or made anew. One that is only worked in keeps some of its files, or its commits.
    fn is_lost(&self, history: &Path) -> bool {
        !self.all_kept_in(history).any(|path| {
            disk::found(&self.root, path)
                .is_some_and(|now| now.is_file() && self.is_unwritten(path, &now))
        }) && !mending::continues(&self.root.join(history), &self.place_of(history))
    }

    fn all_kept_in(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        let from_there = self.ignored.range(folder.to_owned()..);
        from_there.take_while(move |path| path.starts_with(folder))
    }

    fn is_unwritten(&self, path: &Path, now: &Metadata) -> bool {
        let time_and_size = |found: &Metadata| (found.modified().ok(), found.len());
        self.kept(path).is_some_and(|kept| match kept.is_file() {
            true => now.is_file() && time_and_size(&kept) == time_and_size(now),
            false => self.has_same_content(path, now),
        })
    }

    /// Two folders count as the same.
    pub(super) fn has_same_content(&self, path: &Path, now: &Metadata) -> bool {
        let kept = self.kept(path);
        kept.is_some_and(|kept| kept.file_type() == now.file_type())
            && (now.is_dir() || disk::are_alike(&self.place_of(path), &self.root.join(path)))
    }

    /// So that all of the tree can be looked at, whatever a command has done to their modes.
    pub(super) fn restore_folder_modes(&self, listing: &Listing) {
        for path in [&PathBuf::new()].into_iter().chain(&listing.folders) {
            let _ = self.restore_attributes(path);
        }
    }

    fn restore_attributes(&self, path: &Path) -> io::Result<()> {
        let whole = self.root.join(path);
        let (Some(kept), Ok(now)) = (self.attributes.get(path), whole.symlink_metadata()) else {
            return Ok(());
        };
        let is_same_kind = |was: Metadata| was.file_type() == now.file_type();
        if kept.are_those_of(&now)
            || disk::found(&self.root, path).is_none()
            || !self.kept(path).is_some_and(is_same_kind)
        {
            return Ok(());
        }
        kept.give_to(&whole)
    }

    /// Makes each of `paths` what it was. `displace` is first called for all that this overwrites or removes.
    pub(super) fn put_back(
        &self,
        paths: &BTreeSet<PathBuf>,
        mut displace: impl FnMut(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let folders = BTreeSet::from_iter(paths.iter().filter_map(|path| path.parent()));
        let mut locked = Vec::new();
        for folder in folders
            .into_iter()
            .filter(|folder| disk::found(&self.root, folder).is_some_and(|now| now.is_dir()))
        {
            locked.push((folder, Attributes::of(&self.root.join(folder))?));
            disk::open_up(&self.root.join(folder));
        }
        // What lies in a folder comes before it.
        let mut lacking = Vec::new();
        for path in paths.iter().rev() {
            let is_lacking = self.clear(path, &mut displace);
            lacking.extend(is_lacking.map_err(|error| at(path, error))?.then_some(path));
        }
        for path in lacking.into_iter().rev() {
            self.restore(path).map_err(|error| at(path, error))?;
        }
        for (folder, attributes) in locked.into_iter().rev() {
            let is_opened = |now: Metadata| now.is_dir() && !attributes.are_those_of(&now);
            if disk::found(&self.root, folder).is_some_and(is_opened) {
                attributes.give_to(&self.root.join(folder))?;
            }
        }
        let mut inner_first = paths.iter().rev();
        inner_first.try_for_each(|path| {
            self.restore_attributes(path)
                .map_err(|error| at(path, error))
        })
    }

    /// Takes away what stands in the way at `path`. True if something is to be put there.
    fn clear(
        &self,
        path: &Path,
        displace: &mut impl FnMut(&Path) -> io::Result<()>,
    ) -> io::Result<bool> {
        let (whole, kept) = (self.root.join(path), self.kept(path));
        let Some(now) = disk::found(&self.root, path) else {
            return Ok(kept.is_some());
        };
        if self.has_same_content(path, &now) {
            return Ok(false);
        }
        if !(now.is_dir() && fs::remove_dir(&whole).is_ok()) {
            displace(path)?;
            if now.is_dir() || kept.as_ref().is_none_or(Metadata::is_dir) {
                disk::remove(&whole)?;
            }
        }
        Ok(kept.is_some())
    }

    /// A source gets a new time, so that it is built again. An ignored file keeps its own, so that it passes for no new build.
    fn restore(&self, path: &Path) -> io::Result<()> {
        let (from, to) = (self.place_of(path), disk::with_parents(&self.root, path)?);
        let kept = from.symlink_metadata()?;
        if kept.is_dir() {
            return fs::create_dir(to);
        }
        let attributes = self.attributes.get(path);
        if kept.is_symlink() {
            return disk::replace_by_link(&from.read_link()?, &to, attributes);
        }
        let attributes = attributes
            .cloned()
            .map_or_else(|| Attributes::of(&from), Ok)?;
        let mut draft = Draft::begin(&to, Access::Kept(attributes), IfBusy::Wait)?;
        io::copy(&mut fs::File::open(from)?, draft.file())?;
        if self.ignored.contains(path) {
            draft.file().set_modified(kept.modified()?)?;
        }
        draft.commit()
    }
}

/// The ignored files and folders to keep a copy of, the smallest first, and those for which no room is left. A file that
/// some program is writing, as a log or a database, is that program's.
fn ignored_to_keep(root: &Path, listing: &Listing, own: &[PathBuf]) -> (Vec<PathBuf>, Vec<String>) {
    let mut others: HashSet<PathBuf> = crate::process::files_being_written().into_iter().collect();
    others.extend(own.iter().cloned());
    let own_output = disk::own_output_among(root, listing.ignored.iter());
    others.extend(own_output.iter().map(|path| root.join(path)));
    let with_all_in_it = |top: &PathBuf| {
        let (mut bytes, mut paths, mut to_visit) = (0, Vec::new(), vec![top.clone()]);
        while let Some(path) = to_visit.pop().filter(|_| bytes <= MAX_IGNORED_BYTES) {
            let whole = root.join(&path);
            let Ok(found) = whole.symlink_metadata() else {
                continue;
            };
            if others.contains(&whole) || (found.is_dir() && is_made_by_tool(&whole)) {
                continue;
            } else if found.is_dir() {
                to_visit.extend(disk::entries(&whole).map(|entry| path.join(entry.file_name())));
            } else if disk::mode_of(&found).is_none() {
                continue;
            }
            bytes += found.len();
            paths.push(path);
        }
        (bytes, paths)
    };
    let histories = Vec::from_iter(repositories(root, listing).map(|top| top.join(".git")));
    let mut trees = Vec::from_iter(listing.ignored.iter().chain(&histories).map(with_all_in_it));
    trees.sort();
    let (mut kept, mut too_large, mut total) = (Vec::new(), Vec::new(), 0);
    for (bytes, paths) in trees {
        total += bytes;
        match total <= MAX_IGNORED_BYTES {
            true => kept.extend(paths),
            false => too_large.extend(paths.first().map(|top| top.display().to_string())),
        }
    }
    (kept, too_large)
}

/// The tops of those that are not ignored.
fn repositories<'a>(root: &'a Path, listing: &'a Listing) -> impl Iterator<Item = &'a Path> {
    let folders = listing.folders.iter().map(PathBuf::as_path);
    folders
        .chain([Path::new("")])
        .filter(|folder| crate::files::is_repository(&root.join(folder)))
}

/// None for anything but a folder.
fn birth_of(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata()
        .ok()
        .filter(Metadata::is_dir)?
        .created()
        .ok()
}

/// Whether it is a folder that a tool makes again.
pub(super) fn is_made_by_tool(folder: &Path) -> bool {
    TOOL_FOLDERS.split(' ').any(|name| folder.ends_with(name)) || files::is_generated(folder)
}

/// Copies a link, a file with its time, or a folder without what is in it.
pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let found = from.symlink_metadata()?;
    if found.is_dir() {
        return fs::create_dir_all(to);
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if found.is_symlink() {
        disk::link(&from.read_link()?, to)?;
    } else if found.is_file() {
        fs::copy(from, to)?;
        disk::set_modified(to, found.modified()?)?;
    }
    Ok(())
}
