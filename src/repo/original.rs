//! The user's tree as it was when the work began: a list of what it held, and a copy of its sources that nothing runs in.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;

use super::disk;
use super::ignored::Rules;
use super::patch::{File, Mode, Patch};
use crate::files;
use crate::git;
use crate::text;

const MAX_FILES: usize = 500_000;
const MAX_BYTES: u64 = 8 << 30;

pub(super) struct Original {
    /// Where the sources are kept.
    pub(super) folder: PathBuf,
    pub(super) listing: Listing,
    /// The sum of a digest of each source's name, mode and content.
    fingerprint: u128,
}

/// Paths are from the root.
pub(super) struct Listing {
    pub(super) files: BTreeMap<PathBuf, Mode>,
    pub(super) folders: BTreeSet<PathBuf>,
    /// Files and folders that are ignored, in folders that are not.
    pub(super) ignored: BTreeSet<PathBuf>,
    pub(super) rules: Rules,
}

impl Listing {
    /// `left_out` are whole paths of rtk's own, which count as ignored if they lie in the tree.
    pub(super) fn of(root: &Path, left_out: &[PathBuf]) -> io::Result<Self> {
        let tracked = git::tracked_files(root);
        let tracked: HashSet<&Path> = tracked.iter().flat_map(|path| path.ancestors()).collect();
        let mut listing = Self::empty(root);
        let mut bytes = 0;
        // An ignored folder is entered if git tracks something in it.
        let mut to_visit = vec![(PathBuf::new(), false)];
        while let Some((folder, is_within_ignored)) = to_visit.pop() {
            listing.rules.enter(root, &folder, &[".gitignore"]);
            for entry in root
                .join(&folder)
                .read_dir()
                .map_err(|error| at(&folder, error))?
            {
                let entry = entry?;
                if entry.file_name() == ".git" {
                    continue;
                }
                let path = folder.join(entry.file_name());
                let metadata = entry.metadata()?;
                let is_folder = metadata.is_dir();
                let is_ignored = is_within_ignored
                    || left_out.contains(&entry.path())
                    || listing.rules.name(&path, is_folder)
                    || (is_folder && files::is_generated(&entry.path()));
                let mode = disk::mode_of(&metadata);
                if (is_ignored && !tracked.contains(path.as_path()))
                    || (mode.is_none() && !is_folder)
                {
                    listing.ignored.insert(path);
                } else if let Some(mode) = mode {
                    bytes += metadata.len();
                    listing.files.insert(path, mode);
                } else {
                    listing.folders.insert(path.clone());
                    to_visit.push((path, is_ignored));
                }
            }
            if listing.files.len() > MAX_FILES || bytes > MAX_BYTES {
                let most = format!("{MAX_FILES} files or {} GiB", MAX_BYTES >> 30);
                return Err(io::Error::other(format!(
                    "it holds over {most} that are not ignored"
                )));
            }
        }
        Ok(listing)
    }

    pub(super) fn leave_out(&mut self, files: Vec<PathBuf>) {
        for path in files {
            self.files.remove(&path);
            self.ignored.insert(path);
        }
    }

    /// Of the sources in `backup`, which were taken from `root`.
    pub(super) fn of_backup(backup: &Path, root: &Path) -> io::Result<Self> {
        let mut listing = Self::empty(root);
        let mut to_visit = vec![PathBuf::new()];
        while let Some(folder) = to_visit.pop() {
            listing.rules.enter(backup, &folder, &[".gitignore"]);
            for entry in backup.join(&folder).read_dir()? {
                let entry = entry?;
                let path = folder.join(entry.file_name());
                if let Some(mode) = disk::mode_of(&entry.metadata()?) {
                    listing.files.insert(path, mode);
                } else {
                    listing.folders.insert(path.clone());
                    to_visit.push(path);
                }
            }
        }
        Ok(listing)
    }

    fn empty(root: &Path) -> Self {
        Self {
            files: BTreeMap::new(),
            folders: BTreeSet::new(),
            ignored: BTreeSet::new(),
            rules: Rules::for_tree(root),
        }
    }
}

impl Original {
    /// The sources that lie in `folder` already. They are not read, and so have no fingerprint.
    pub(super) fn at(folder: PathBuf, listing: Listing) -> Self {
        Self {
            folder,
            listing,
            fingerprint: 0,
        }
    }

    /// Copies the sources under `root` into `folder`.
    pub(super) fn take(
        root: &Path,
        listing: Listing,
        folder: PathBuf,
        stop: &CancellationToken,
    ) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        for path in &listing.folders {
            fs::create_dir(folder.join(path))?;
        }
        let mut fingerprint = 0_u128;
        for (path, mode) in &listing.files {
            ensure_wanted(stop)?;
            let (from, to) = (root.join(path), folder.join(path));
            let mut hasher = hasher_for(path, *mode);
            if *mode == Mode::Link {
                let target = from.read_link()?;
                hasher.update(target.as_os_str().as_encoded_bytes());
                disk::link(&target, &to)?;
            } else {
                fs::copy(&from, &to).map_err(|error| at(path, error))?;
                let file = fs::File::open(&to)?;
                text::hash_stream(io::BufReader::with_capacity(16 << 10, file), &mut hasher)?;
            }
            fingerprint = fingerprint.wrapping_add(number_from(hasher));
        }
        Ok(Self {
            folder,
            listing,
            fingerprint,
        })
    }

    pub(super) fn fingerprint_with(&self, patch: &Patch) -> u128 {
        patch
            .changes()
            .fold(self.fingerprint, |sum, (path, change)| {
                let digest = |file: &File| {
                    number_from(
                        hasher_for(Path::new(path), file.mode).chain_update(file.content.bytes()),
                    )
                };
                let [before, after] =
                    [&change.before, &change.after].map(|file| file.as_ref().map_or(0, digest));
                sum.wrapping_sub(before).wrapping_add(after)
            })
    }

    pub(super) fn file(&self, path: &Path) -> io::Result<Option<File>> {
        if !self.listing.files.contains_key(path) {
            return Ok(None);
        }
        disk::read(&self.folder.join(path))
    }

    pub(super) fn size_of(&self, path: &Path) -> u64 {
        self.folder
            .join(path)
            .symlink_metadata()
            .map_or(0, |found| found.len())
    }

    /// Whether a file at `path` that is not among the sources would be ignored.
    pub(super) fn ignores(&self, path: &Path) -> bool {
        let listing = &self.listing;
        listing.rules.ignore(path, false)
            || path.ancestors().any(|part| listing.ignored.contains(part))
    }
}

fn hasher_for(path: &Path, mode: Mode) -> Sha256 {
    Sha256::new_with_prefix(path.as_os_str().as_encoded_bytes()).chain_update([0, mode as u8])
}

fn number_from(hasher: Sha256) -> u128 {
    let digest = hasher.finalize();
    digest.first_chunk().copied().map_or(0, u128::from_le_bytes)
}

pub(super) fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

pub(super) fn ensure_wanted(stop: &CancellationToken) -> io::Result<()> {
    if stop.is_cancelled() {
        return Err(io::Error::other("the run has ended"));
    }
    Ok(())
}
