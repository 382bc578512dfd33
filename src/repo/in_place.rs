//! Working in the user's own tree: what is kept so that it can be put back, even after a kill.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::copy::{Differences, WorkingCopy};
use super::original::{Listing, Original};
use super::relocate::Relocation;
use super::scratch::Scratch;
use super::{Patch, disk};
use crate::{files, text};

const SOURCES: &str = "original";
/// The tree's ignored paths. It is written last, so a backup without it is of a tree that was never touched.
const IGNORED: &str = "ignored";
const NAMED_CHARS: usize = 300;

/// Where the backup of the tree at `root` is kept, under rtk's data folder.
pub(super) fn backup_folder(data: &Path, root: &Path) -> PathBuf {
    data.join("in-place")
        .join(text::short_digest(&[&root.to_string_lossy()]))
}

pub(super) fn back_up(
    root: &Path,
    listing: Listing,
    backup: &Scratch,
    stop: &CancellationToken,
) -> io::Result<Original> {
    let sources = backup.folder.join(SOURCES);
    disk::remove(&sources)?;
    let original = Original::take(root, listing, sources, stop)?;
    let ignored = original.listing.ignored.iter();
    let ignored = Vec::from_iter(ignored.map(|path| path.to_string_lossy())).join("\0");
    files::write(&backup.folder.join(IGNORED), &ignored).map_err(io::Error::other)?;
    Ok(original)
}

pub(super) fn tree(root: &Path) -> WorkingCopy {
    WorkingCopy::at(Relocation::new(root, root))
}

pub(super) fn put_back(
    tree: &mut WorkingCopy,
    original: &Original,
    backup: &Scratch,
) -> io::Result<()> {
    tree.set_to(original, &Patch::default())?;
    fs::remove_file(backup.folder.join(IGNORED))
}

/// Puts back a tree that a killed run has left changed, and gives what to tell the user. The files may have been edited
/// since, so what is displaced is kept.
pub(super) fn recover(root: &Path, backup: &Scratch) -> io::Result<Option<String>> {
    let Ok(ignored) = fs::read_to_string(backup.folder.join(IGNORED)) else {
        return Ok(None);
    };
    let folder = backup.folder.join(SOURCES);
    let mut listing = Listing::of_backup(&folder, root)?;
    listing.ignored = ignored.split_terminator('\0').map(PathBuf::from).collect();
    let original = Original::at(folder, listing);
    let mut tree = tree(root);
    let found = tree.differences(&original)?;
    let mut notice = None;
    if !found.files.is_empty() || !found.new_folders.is_empty() {
        let beside = backup.folder.parent().unwrap_or(root);
        let displaced = tempfile::Builder::new()
            .prefix("displaced-")
            .tempdir_in(beside)?
            .keep();
        let paths = displace(root, &found, &displaced)?;
        notice = Some(format!(
            "a run that worked in this tree was killed, so {} had to be put back; what was there is in {}",
            text::clip(&paths.join(", "), NAMED_CHARS),
            displaced.display()
        ));
    }
    put_back(&mut tree, &original, backup)?;
    Ok(notice)
}

/// Copies what differs to `displaced`, and gives its paths. A new folder goes whole, with all that is ignored in it.
fn displace(root: &Path, found: &Differences, displaced: &Path) -> io::Result<Vec<String>> {
    let away = Relocation::new(root, displaced);
    let mut taken: Vec<String> = Vec::new();
    for path in found.new_folders.iter().chain(&found.files) {
        if !taken.iter().any(|outer| path.starts_with(outer)) {
            disk::with_parents(displaced, path)?;
            away.copy_whole(path, &CancellationToken::new())?;
            taken.push(path.display().to_string());
        }
    }
    Ok(taken)
}
