//! Working in the user's own tree: what is kept so that it can be put back, even after a kill.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::copy::Copy;
use super::original::{Listing, Original};
use super::relocate::Move;
use super::scratch::Scratch;
use super::{Patch, disk};
use crate::text;

const SOURCES: &str = "original";
/// The tree's ignored paths. It is written last, so a backup without it is of a tree that was never touched.
const IGNORED: &str = "ignored";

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
    let ignored = original
        .listing
        .ignored
        .iter()
        .map(|path| path.to_string_lossy());
    crate::files::write(
        &backup.folder.join(IGNORED),
        &ignored.collect::<Vec<_>>().join("\0"),
    )
    .map_err(|error| io::Error::other(error.message))?;
    Ok(original)
}

pub(super) fn tree(root: &Path) -> Copy {
    Copy::at(Move {
        from: root.into(),
        to: root.into(),
    })
}

pub(super) fn put_back(tree: &mut Copy, original: &Original, backup: &Scratch) -> io::Result<()> {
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
    let original = Original {
        folder,
        listing,
        fingerprint: String::new(),
    };
    let mut tree = tree(root);
    let differing = tree.differing_files(&original)?;
    let mut notice = None;
    if !differing.is_empty() {
        let beside = backup.folder.parent().unwrap_or(root);
        let displaced = tempfile::Builder::new()
            .prefix("displaced-")
            .tempdir_in(beside)?
            .keep();
        for path in &differing {
            if let Some(file) = disk::read(&root.join(path))? {
                disk::write(&displaced, path, &file)?;
            }
        }
        notice = Some(format!(
            "a run that worked in this tree was killed, so {} had to be put back; what was there is in {}",
            text::counted(differing.len(), "file"),
            displaced.display()
        ));
    }
    put_back(&mut tree, &original, backup)?;
    Ok(notice)
}
