//! Which config files and SOPs in working folders the user has accepted, and with which content.

use std::path::{Path, PathBuf};

use super::Places;
use crate::{Result, files, text};

/// One small file for each accepted path, so that two processes never rewrite a shared list.
fn mark(places: &Places, path: &Path) -> PathBuf {
    let path = files::resolved(path);
    places
        .data
        .join("trusted")
        .join(text::digest(&[&path.to_string_lossy()]))
}

pub(crate) fn is_trusted(places: &Places, path: &Path, source: &str) -> bool {
    std::fs::read_to_string(mark(places, path))
        .is_ok_and(|digest| digest == text::digest(&[source]))
}

/// Accepts the file as it is now. Any later change withdraws that.
pub(crate) fn accept(places: &Places, path: &Path) -> Result<()> {
    accept_as(places, path, &files::read(path)?)
}

/// For a file of which only `source` matters.
pub(crate) fn accept_as(places: &Places, path: &Path, source: &str) -> Result<()> {
    files::write_with_folders(&mark(places, path), &text::digest(&[source]))
}
