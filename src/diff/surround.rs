//! Adding the code around each hunk, from the file itself.

use super::skip::{HEAD_LINES, is_notice};
use super::{ChangeKind, ChangeSet, ChangedFile, Line, Mark, Skip};

const MOST_LINES_EACH_WAY: u64 = 25;
/// In a change that is larger than this, what is added to a file may be only so large a share of its diff.
const SMALL_CHANGE_BYTES: usize = 12_000;
const SHARE_OF_DIFF: usize = 4;

impl ChangeSet {
    /// `read` gives a file as it is after the change. One that does not agree with the diff adds nothing.
    pub(super) fn surround(&mut self, read: impl Fn(&str) -> Option<String>) {
        let is_small =
            self.files.iter().map(ChangedFile::bytes).sum::<usize>() <= SMALL_CHANGE_BYTES;
        for file in &mut self.files {
            if file.skipped.is_some() || file.kind == ChangeKind::Deleted {
                continue;
            }
            let text = read(&file.path).unwrap_or_default();
            let lines: Vec<&str> = text.lines().collect();
            if !file.agrees_with(&lines) {
                continue;
            }
            if file.has_old_notice(&lines) {
                file.skip(Skip::Generated);
            } else {
                let room = if is_small {
                    SMALL_CHANGE_BYTES
                } else {
                    file.bytes() / SHARE_OF_DIFF
                };
                file.widen(&lines, room);
            }
        }
    }
}

impl ChangedFile {
    fn bytes(&self) -> usize {
        self.lines().map(|line| line.text.len() + 2).sum()
    }

    fn agrees_with(&self, whole: &[&str]) -> bool {
        let mut new_side = self
            .lines()
            .filter(|line| line.mark != Mark::Removed)
            .peekable();
        new_side.peek().is_some()
            && new_side.all(|line| line_of(whole, line.number) == Some(&line.text))
    }

    fn has_old_notice(&self, whole: &[&str]) -> bool {
        let is_added = |number| {
            self.lines()
                .any(|line| line.mark == Mark::Added && line.number == number)
        };
        whole
            .iter()
            .take(HEAD_LINES)
            .zip(1..)
            .any(|(line, number)| is_notice(line) && !is_added(number))
    }

    /// Every hunk grows by a line each way in turn, until it meets the next or `room` bytes are used.
    fn widen(&mut self, whole: &[&str], mut room: usize) {
        let mut around = |number: u64| {
            let text = line_of(whole, number)?;
            let line = Line {
                mark: Mark::Around,
                number,
                text: text.into(),
            };
            room = room.checked_sub(line.numbered().len() + 1)?;
            Some(line)
        };
        let ends = |file: &Self, index: usize| {
            let lines = &file.hunks.get(index)?.lines;
            Some((lines.first()?.number, lines.last()?.number))
        };
        for _ in 0..MOST_LINES_EACH_WAY {
            for index in 0..self.hunks.len() {
                let Some((first, last)) = ends(self, index) else {
                    continue;
                };
                let previous = index.checked_sub(1).and_then(|before| ends(self, before));
                let next = ends(self, index + 1);
                let lines = &mut self.hunks[index].lines;
                if first > previous.map_or(0, |(_, end)| end) + 1 {
                    lines.splice(..0, around(first - 1));
                }
                if next.is_none_or(|(start, _)| last + 1 < start) {
                    lines.extend(around(last + 1));
                }
            }
        }
        self.join_touching_hunks();
    }

    fn join_touching_hunks(&mut self) {
        self.hunks.dedup_by(|next, hunk| {
            let ends = hunk.lines.last().zip(next.lines.first());
            let touches = ends.is_some_and(|(last, first)| last.number + 1 == first.number);
            if touches {
                hunk.lines.append(&mut next.lines);
            }
            touches
        });
    }
}

fn line_of<'a>(whole: &[&'a str], number: u64) -> Option<&'a str> {
    Some(
        whole
            .get(usize::try_from(number).ok()?.checked_sub(1)?)?
            .trim_end_matches('\r'),
    )
}
