//! Adding the code around each hunk, from the file itself.

use itertools::Itertools;

use super::{ChangeKind, ChangeSet, ChangedFile, Hunk, Line, Mark, Skip};

const MOST_LINES_EACH_WAY: u64 = 25;
/// In a change that is larger than this, what is added to a file may be only so large a share of its diff.
const SMALL_CHANGE_BYTES: usize = 12_000;
const SHARE_OF_DIFF: usize = 4;

/// The numbers of a hunk's first and last line.
#[derive(Clone, Copy)]
struct Span {
    first: u64,
    last: u64,
}

impl ChangeSet {
    /// `read` gives a file as it is after the change. One that does not agree with the diff adds nothing.
    pub(super) fn surround(&mut self, mut read: impl FnMut(&str) -> Option<String>) {
        let is_small = self.bytes() <= SMALL_CHANGE_BYTES;
        for file in &mut self.files {
            if file.hunks.is_empty() || file.kind == ChangeKind::Deleted || file.is_lock_file() {
                continue;
            }
            let is_shown_whole = file.kind == ChangeKind::Added && file.old_path.is_none();
            let Some(text) = (!is_shown_whole).then(|| read(&file.path)).flatten() else {
                continue;
            };
            let lines: Vec<&str> = text.lines().collect();
            if !file.agrees_with(&lines) {
                continue;
            }
            if file.is_secret(&text) {
                file.skip(Skip::Secret);
            } else if is_small {
                file.widen(&lines, SMALL_CHANGE_BYTES);
            } else {
                file.widen(&lines, file.bytes() / SHARE_OF_DIFF);
            }
        }
    }
}

impl ChangedFile {
    fn agrees_with(&self, whole: &[&str]) -> bool {
        let mut new_side = self
            .lines()
            .filter(|line| line.mark != Mark::Removed)
            .peekable();
        new_side.peek().is_some()
            && new_side.all(|line| line_of(whole, line.number) == Some(line.text))
    }

    /// Hunks that come to touch are joined.
    fn widen(&mut self, whole: &[&str], room: usize) {
        let span_of = |hunk: &Hunk| {
            Some(Span {
                first: hunk.lines.iter().next()?.number,
                last: hunk.lines.iter().last()?.number,
            })
        };
        let Some(spans) = self.hunks.iter().map(span_of).collect::<Option<Vec<_>>>() else {
            return;
        };
        let wide = widened(spans.clone(), whole, room);
        let lines_of = |index: usize| {
            let around = |numbers: std::ops::Range<u64>| {
                numbers.filter_map(|number| line_around(whole, number))
            };
            around(wide[index].first..spans[index].first)
                .chain(self.hunks[index].lines.iter())
                .chain(around(spans[index].last + 1..wide[index].last + 1))
        };
        let indices = (0..spans.len()).collect_vec();
        let touching = indices.chunk_by(|above, below| wide[*above].last + 1 == wide[*below].first);
        let joined = touching.map(|group| Hunk {
            heading: self.hunks[group[0]].heading.clone(),
            lines: group.iter().flat_map(|index| lines_of(*index)).collect(),
        });
        self.hunks = joined.collect();
    }
}

/// Every span grows by a line each way in turn, until it meets the next or `room` bytes are used.
fn widened(mut spans: Vec<Span>, whole: &[&str], mut room: usize) -> Vec<Span> {
    let mut take = |number: u64| {
        let left =
            line_around(whole, number).and_then(|line| room.checked_sub(line.numbered_bytes()));
        room = left.unwrap_or(room);
        left.is_some()
    };
    for _ in 0..MOST_LINES_EACH_WAY {
        for index in 0..spans.len() {
            let above = spans[..index].last().map_or(0, |span| span.last);
            let below = spans.get(index + 1).map_or(u64::MAX, |span| span.first);
            let span = &mut spans[index];
            if span.first > above + 1 && take(span.first - 1) {
                span.first -= 1;
            }
            if span.last + 1 < below && take(span.last + 1) {
                span.last += 1;
            }
        }
    }
    spans
}

fn line_around<'a>(whole: &[&'a str], number: u64) -> Option<Line<&'a str>> {
    Some(Line {
        mark: Mark::Around,
        number,
        text: line_of(whole, number)?,
    })
}

fn line_of<'a>(whole: &[&'a str], number: u64) -> Option<&'a str> {
    Some(
        whole
            .get(usize::try_from(number).ok()?.checked_sub(1)?)?
            .trim_end_matches('\r'),
    )
}
