//! Which lines of which files fit into a prompt.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use itertools::Itertools;

use super::Excerpt;
use super::ranking::Entry;

/// A file of so few bytes is shown whole or not at all.
const SMALL_FILE_BYTES: usize = 2500;
/// Of the lines before a file's first definition, which say what it imports.
const HEAD_BYTES: usize = 1500;
/// Lines between two excerpts are shown too if they are hardly more than a second heading.
const BRIDGED_BYTES: usize = 80;
/// That of an excerpt, besides its path.
const HEADING_BYTES: usize = 60;

pub(super) struct File<'a> {
    pub(super) path: &'a str,
    /// With their endings.
    pub(super) lines: Vec<&'a str>,
    pub(super) bytes: usize,
}

pub(super) struct Selection<'a> {
    files: &'a [File<'a>],
    entries: &'a [Entry<'a>],
    /// The lines that are shown, by file.
    shown: BTreeMap<usize, BTreeSet<usize>>,
    /// The files, as they were first shown.
    order: Vec<usize>,
    pub(super) room: usize,
}

impl<'a> Selection<'a> {
    pub(super) fn new(files: &'a [File<'a>], entries: &'a [Entry<'a>], room: usize) -> Self {
        Self {
            files,
            entries,
            shown: BTreeMap::new(),
            order: Vec::new(),
            room,
        }
    }

    /// False if it does not fit.
    pub(super) fn add_whole(&mut self, file: usize) -> bool {
        self.add(file, 0..self.files[file].lines.len())
    }

    pub(super) fn add_entry(&mut self, index: usize) -> bool {
        let Entry { file, piece, .. } = &self.entries[index];
        let is_small = self.files[*file].bytes <= SMALL_FILE_BYTES;
        (is_small && self.add_whole(*file)) || self.add(*file, piece.lines.clone())
    }

    /// The file's imports, from their end, since a licence may come first.
    pub(super) fn add_head(&mut self, file: usize) {
        let mut own = self.entries.iter().filter(|entry| entry.file == file);
        let Some(first) = own.find(|entry| entry.lines.len() > 1 && !entry.piece.name.is_empty())
        else {
            return;
        };
        let end = first.piece.lines.start;
        let fits = |start: &usize| self.bytes_of(file, *start..end) <= HEAD_BYTES;
        if let Some(start) = (0..end).rev().take_while(fits).last() {
            self.add(file, start..end);
        }
    }

    fn add(&mut self, file: usize, lines: Range<usize>) -> bool {
        let is_new = |line: &usize| {
            !self
                .shown
                .get(&file)
                .is_some_and(|shown| shown.contains(line))
        };
        let new = lines.clone().filter(is_new).collect_vec();
        if new.is_empty() && !lines.is_empty() {
            return true;
        }
        let bytes =
            self.bytes_of(file, new.iter().copied()) + HEADING_BYTES + self.files[file].path.len();
        let Some(room) = self.room.checked_sub(bytes) else {
            return false;
        };
        self.room = room;
        if !self.shown.contains_key(&file) {
            self.order.push(file);
        }
        self.shown.entry(file).or_default().extend(new);
        true
    }

    fn bytes_of(&self, file: usize, lines: impl Iterator<Item = usize>) -> usize {
        lines.map(|line| self.files[file].lines[line].len()).sum()
    }

    pub(super) fn into_excerpts(self) -> Vec<Excerpt> {
        let mut excerpts = Vec::new();
        for &file in &self.order {
            let File { path, lines, .. } = &self.files[file];
            let is_slight = |gap: Range<usize>| self.bytes_of(file, gap) <= BRIDGED_BYTES;
            let single = self.shown[&file].iter().map(|line| *line..line + 1);
            let mut stretches = single
                .coalesce(|a, b| {
                    if is_slight(a.end..b.start) {
                        Ok(a.start..b.end)
                    } else {
                        Err((a, b))
                    }
                })
                .collect_vec();
            if stretches
                .iter()
                .all(|only| is_slight(0..only.start) && is_slight(only.end..lines.len()))
            {
                stretches = Vec::from_iter(Some(0..lines.len()));
            }
            excerpts.extend(stretches.into_iter().map(|stretch| Excerpt {
                path: (*path).into(),
                lines: (stretch.len() < lines.len()).then_some((stretch.start + 1, stretch.end)),
                text: lines[stretch].concat(),
            }));
        }
        excerpts
    }
}
