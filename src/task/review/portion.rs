//! Cutting a change into parts: by file, then by hunk, and only then within a hunk.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use crate::diff::{ChangeSet, ChangedFile, Hunk, Line, Lines};
use crate::strategy::parts::Part;
use crate::text;

/// What a hunk's heading adds to a prompt at most, besides its own text.
const HEADING_BYTES: usize = 4;
const HEADING_CHARS: usize = 60;

/// Files of a change, or pieces of them.
#[derive(Clone)]
pub(super) struct Portion<'a>(Vec<Piece<'a>>);

/// It is small, since each reviewer has one for each of what may be a great many files.
#[derive(Clone)]
enum Piece<'a> {
    Whole(&'a ChangedFile),
    Cut(Arc<ChangedFile>),
}

impl Deref for Piece<'_> {
    type Target = ChangedFile;

    fn deref(&self) -> &ChangedFile {
        match self {
            Self::Whole(file) => file,
            Self::Cut(file) => file,
        }
    }
}

impl<'a> Portion<'a> {
    pub(super) fn of(files: impl IntoIterator<Item = &'a ChangedFile>) -> Self {
        Self(files.into_iter().map(Piece::Whole).collect())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &ChangedFile> {
        self.0.iter().map(Piece::deref)
    }

    pub(super) fn numbered(&self) -> String {
        Vec::from_iter(self.files().map(ChangedFile::numbered)).join("\n")
    }
}

impl Part for Portion<'_> {
    fn bytes(&self) -> usize {
        self.files().map(file_bytes).sum()
    }

    fn cut(&self, room: usize) -> Vec<Self> {
        let pieces = Vec::from_iter(self.0.iter().flat_map(|file| pieces_of(file, room)));
        let weighed = Vec::from_iter(pieces.iter().map(|piece| Weighed::of(piece)));
        let mut pieces = pieces.into_iter();
        let groups = groups(&weighed, room).into_iter();
        groups
            .map(|group| Self(pieces.by_ref().take(group.count).collect()))
            .collect()
    }
}

fn hunk_bytes(hunk: &Hunk) -> usize {
    HEADING_BYTES + hunk.heading.len() + hunk.lines.numbered_bytes()
}

fn title_bytes(file: &ChangedFile) -> usize {
    "File \n\n".len() + file.path.len() + file.remark().len()
}

fn file_bytes(file: &ChangedFile) -> usize {
    title_bytes(file) + file.hunks.iter().map(hunk_bytes).sum::<usize>()
}

fn pieces_of<'a>(file: &Piece<'a>, room: usize) -> Vec<Piece<'a>> {
    if file.hunks.is_empty() || file_bytes(file) <= room {
        return vec![file.clone()];
    }
    // A path that fills the room alone must not stop the work.
    let room = room.saturating_sub(title_bytes(file)).max(room / 2);
    let hunks = file.hunks.iter().flat_map(|hunk| hunks_of(hunk, room));
    packed(hunks, room)
        .into_iter()
        .map(|hunks| Piece::Cut(file.with_hunks(hunks).into()))
        .collect()
}

fn hunks_of(hunk: &Hunk, room: usize) -> Vec<Hunk> {
    if hunk_bytes(hunk) <= room {
        return vec![hunk.clone()];
    }
    let heading = text::clip(&hunk.heading, HEADING_CHARS).into_owned();
    let room = room - HEADING_BYTES - heading.len();
    let mut rest = hunk.lines.clone();
    let mut pieces = Vec::new();
    while rest.bytes() > 0 {
        let start = rest.split_off_start(room);
        if start.numbered_bytes() <= room {
            pieces.push(start);
        } else {
            pieces.extend(start.iter().flat_map(|line| lines_of(line, room)));
        }
    }
    let hunk_of = |lines| Hunk {
        heading: heading.clone(),
        lines,
    };
    pieces.into_iter().map(hunk_of).collect()
}

/// A line that is longer than the room becomes several of the same number.
fn lines_of(line: Line<&str>, room: usize) -> Vec<Lines> {
    let room = room - (line.numbered_bytes() - line.text.len());
    let mut pieces = Vec::new();
    let mut rest = line.text;
    while !rest.is_empty() {
        let (start, after) = rest.split_at(rest.floor_char_boundary(room));
        pieces.push(Lines::from_iter([line.with_text(start)]));
        rest = after;
    }
    pieces
}

fn packed(hunks: impl Iterator<Item = Hunk>, room: usize) -> Vec<Vec<Hunk>> {
    let mut packs: Vec<Vec<Hunk>> = Vec::new();
    let mut used = 0;
    for hunk in hunks {
        let bytes = hunk_bytes(&hunk);
        match packs.last_mut() {
            Some(pack) if used + bytes <= room => pack.push(hunk),
            _ => {
                packs.push(vec![hunk]);
                used = 0;
            }
        }
        used += bytes;
    }
    packs
}

struct Weighed {
    bytes: usize,
    /// How readily a part ends before it. It follows from the piece's name alone.
    rank: [u64; 2],
}

impl Weighed {
    fn of(piece: &ChangedFile) -> Self {
        let first_line = piece.lines().next().map_or("", |line| line.text);
        let number = |text| u64::from_str_radix(&text::short_digest(&[text]), 16).unwrap_or(0);
        Self {
            bytes: file_bytes(piece),
            rank: [&piece.path, first_line].map(number),
        }
    }
}

struct Group {
    count: usize,
    bytes: usize,
}

/// Filling parts in order would let one file's growth shift all later ones, and none of those could be reused. So the list
/// is divided where a hash says, and only the two groups that meet at a division are joined again.
fn groups(pieces: &[Weighed], room: usize) -> Vec<Group> {
    let bytes = pieces.iter().map(|piece| piece.bytes).sum();
    // Among equals the middle one, so that pieces which are all alike do not make the recursion deep.
    let readiness = |index: &usize| (&pieces[*index].rank, (*index).min(pieces.len() - index));
    let Some(division) = (1..pieces.len())
        .max_by_key(readiness)
        .filter(|_| bytes > room)
    else {
        return Vec::from_iter((!pieces.is_empty()).then_some(Group {
            count: pieces.len(),
            bytes,
        }));
    };
    let mut before = groups(&pieces[..division], room);
    let mut after = groups(&pieces[division..], room).into_iter().peekable();
    if let Some(last) = before.last_mut()
        && let Some(first) = after.next_if(|first| last.bytes + first.bytes <= room)
    {
        last.count += first.count;
        last.bytes += first.bytes;
    }
    before.extend(after);
    before
}

/// The names of all changed files by folder, as far as they fit into `room` bytes.
pub(super) fn list_of_files(change: &ChangeSet, room: usize) -> String {
    let mut by_folder: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let (mut used, mut listed) = (0, 0);
    for file in &change.files {
        let (folder, name) = file.path.rsplit_once('/').unwrap_or((".", &file.path));
        let entry = format!("{name}{}", file.remark());
        used += entry.len() + 2;
        if !by_folder.contains_key(folder) {
            used += folder.len() + 3;
        }
        if used > room {
            break;
        }
        by_folder.entry(folder).or_default().push(entry);
        listed += 1;
    }
    let mut lines: Vec<String> = by_folder
        .iter()
        .map(|(folder, names)| format!("{folder}/: {}", names.join(", ")))
        .collect();
    if listed < change.files.len() {
        lines.push(format!("and {} more", change.files.len() - listed));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::Mark;

    fn file(path: String, texts: &[String]) -> ChangedFile {
        let lines: Vec<Line> = texts
            .iter()
            .zip(1..)
            .map(|(text, number)| Line {
                mark: Mark::Added,
                number,
                text: text.clone(),
            })
            .collect();
        let hunks = lines.chunks(7).map(|lines| Hunk {
            heading: "fn main".into(),
            lines: lines.iter().cloned().collect(),
        });
        ChangedFile {
            path,
            hunks: hunks.collect(),
            ..ChangedFile::default()
        }
    }

    fn all_text(portion: &Portion<'_>) -> String {
        portion
            .files()
            .flat_map(ChangedFile::lines)
            .map(|line| line.text)
            .collect()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn parts_fit_and_hold_every_line_once(
            texts in prop::collection::vec(prop::collection::vec("(a{9}|b|思{200}){0,4}", 1..30), 1..8),
            room in 1000..4000_usize,
        ) {
            let files = Vec::from_iter(texts.iter().zip(1..).map(|(texts, number)| file(format!("src/{number}.rs"), texts)));
            let whole = Portion::of(&files);
            let parts = whole.cut(room);
            for part in &parts {
                prop_assert!(part.numbered().len() <= part.bytes() && part.bytes() <= room);
            }
            prop_assert_eq!(parts.iter().map(all_text).collect::<String>(), all_text(&whole));
        }
    }

    #[test]
    fn a_file_that_grows_leaves_most_parts_as_they_were() {
        let parts_with = |grown: Option<usize>| {
            let lines = |index| vec!["x".repeat(36); if Some(index) == grown { 160 } else { 100 }];
            let files = Vec::from_iter(
                (0..130).map(|index| file(format!("src/{index:03}.rs"), &lines(index))),
            );
            Portion::of(&files)
                .cut(22_000)
                .iter()
                .map(Portion::numbered)
                .collect::<Vec<_>>()
        };
        let before = parts_with(None);
        for grown in 0..130 {
            let new = parts_with(Some(grown))
                .into_iter()
                .filter(|part| !before.contains(part))
                .count();
            assert!(
                (1..=before.len() / 5).contains(&new),
                "{new} of {} for file {grown}",
                before.len()
            );
        }
    }
}
