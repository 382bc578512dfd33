//! What a project has written down for the models that work on it.

use std::collections::BTreeSet;
use std::path::Path;

use super::Excerpt;
use crate::repo::patch::Mode;
use crate::repo::{Patch, Patched, Sources, disk};

pub(super) const NAME: &str = "AGENTS.md";
/// Of all such files together.
const MOST_BYTES: usize = 16_000;
const LEAST_BYTES: usize = 4000;

/// The files in `folders` and on the way to them, the outer before the inner. Where they do not fit, the longest lose
/// their ends. They are read as the user has them, since no patch may write a model's instructions.
pub(super) fn within<'a>(
    sources: &Sources,
    folders: impl Iterator<Item = &'a Path>,
    room: usize,
) -> Vec<Excerpt> {
    let unchanged = Patch::default();
    let sources = sources.with(&unchanged);
    let folders = BTreeSet::from_iter(folders.flat_map(Path::ancestors));
    let mut files = Vec::from_iter(
        folders
            .into_iter()
            .filter_map(|folder| read(sources, &folder.join(NAME))),
    );
    let mut by_size = Vec::from_iter(&mut files);
    by_size.sort_by_key(|file| file.text.len());
    let (mut room, count) = (room.clamp(LEAST_BYTES, MOST_BYTES), by_size.len());
    for (index, file) in by_size.into_iter().enumerate() {
        let share = room / (count - index);
        if file.text.len() > share {
            let most = file.text.floor_char_boundary(share);
            file.text
                .truncate(file.text[..most].rfind('\n').unwrap_or(most));
            file.lines = Some((1, file.text.lines().count()));
        }
        room -= file.text.len();
    }
    files
}

/// It is often a link to the file of another tool.
fn read(sources: Patched<'_>, path: &Path) -> Option<Excerpt> {
    let file = sources.sources.original.file(path).ok()??;
    let path = match file.mode {
        Mode::Link => disk::link_within(path, &file.link_target())?,
        _ => path.into(),
    };
    let path = disk::tree_path(&path).ok()?;
    let text = sources
        .text(&path)
        .ok()
        .filter(|text| !text.trim().is_empty())?;
    Some(Excerpt {
        path,
        lines: None,
        text,
    })
}
