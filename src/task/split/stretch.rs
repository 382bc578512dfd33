//! Context as stretches of its sources, which cost no copy until one is put into a prompt.

use std::fmt::Write;
use std::ops::Range;

use crate::run::Source;
use crate::strategy::parts::Part;

/// What a source's frame, and a line's number, add to a prompt at most.
const FRAME_BYTES: usize = 48;
const NUMBER_BYTES: usize = 10;
/// Where a line must be cut, so much is shown on both sides, so that no short fact is lost in the cut.
const OVERLAP_BYTES: usize = 200;
const LONGEST_NAME_BYTES: usize = 300;

#[derive(Clone)]
pub(super) struct Stretch {
    source: Source,
    range: Range<usize>,
    first_line: usize,
    lines: usize,
}

/// Stretches that are read together.
pub(super) struct Passage(pub(super) Vec<Stretch>);

impl Stretch {
    fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    fn frame_bytes(&self) -> usize {
        FRAME_BYTES + self.source.name.len().min(LONGEST_NAME_BYTES)
    }

    fn bytes(&self) -> usize {
        self.frame_bytes() + self.range.len() + self.lines * NUMBER_BYTES
    }

    /// As in `app.log:120-480`.
    pub(super) fn place(&self) -> String {
        let last_line = self.first_line + self.lines.saturating_sub(1);
        format!("{}:{}-{last_line}", self.source.name, self.first_line)
    }

    pub(super) fn numbered(&self) -> Source {
        let mut text = String::with_capacity(self.bytes());
        for (line, number) in self.text().lines().zip(self.first_line..) {
            let _ = writeln!(text, "{number}: {line}");
        }
        Source::new(&self.source.name, text)
    }

    pub(super) fn plain(&self) -> Source {
        Source::new(&self.source.name, self.text())
    }

    /// Takes off its start, as far as that fits into `room` bytes. Only a line that is longer than that is cut.
    fn take_start(&mut self, room: usize) -> Self {
        let room = room - self.frame_bytes();
        let (mut length, mut lines) = (0, 0);
        let within_reach = &self.text()[..self.text().ceil_char_boundary(room + 1)];
        for line in within_reach.split_inclusive('\n') {
            if length + line.len() + (lines + 1) * NUMBER_BYTES > room {
                break;
            }
            length += line.len();
            lines += 1;
        }
        let mut passed = length;
        if lines == 0 {
            length = self.text().floor_char_boundary(room - NUMBER_BYTES);
            passed = self.text().floor_char_boundary(length - OVERLAP_BYTES);
        }
        let start = Self {
            range: self.range.start..self.range.start + length,
            lines: lines.max(1),
            ..self.clone()
        };
        self.range.start += passed;
        self.first_line += lines;
        self.lines -= lines;
        start
    }
}

impl Passage {
    pub(super) fn of(sources: &[Source]) -> Self {
        let whole = |source: &Source| Stretch {
            source: source.clone(),
            range: 0..source.text.len(),
            first_line: 1,
            lines: source.text.lines().count(),
        };
        Self(
            sources
                .iter()
                .filter(|source| !source.text.is_empty())
                .map(whole)
                .collect(),
        )
    }
}

impl Part for Passage {
    fn bytes(&self) -> usize {
        self.0.iter().map(Stretch::bytes).sum()
    }

    /// A source is cut only if it does not fit into a part of its own.
    fn cut(&self, room: usize) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        let mut left = 0;
        for mut stretch in self.0.iter().cloned() {
            while stretch.bytes() > room {
                parts.push(Self(vec![stretch.take_start(room)]));
                left = 0;
            }
            let bytes = stretch.bytes();
            match parts.last_mut() {
                Some(last) if bytes <= left => last.0.push(stretch),
                _ => {
                    parts.push(Self(vec![stretch]));
                    left = room;
                }
            }
            left -= bytes;
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn parts_fit_and_show_every_byte_under_its_own_line_number(
            texts in prop::collection::vec("(a{40}|思{300}|b{700}|\n|\r\n|\n\n){0,40}", 1..4),
            room in 1000..3000_usize,
        ) {
            let sources: Vec<Source> = texts.iter().zip(0..).map(|(text, index)| Source::new(format!("{index}"), text)).collect();
            let mut covered = vec![0; texts.len()];
            for part in Passage::of(&sources).cut(room) {
                prop_assert!(part.bytes() <= room);
                for stretch in part.0 {
                    let index: usize = stretch.source.name.parse().unwrap();
                    prop_assert!(stretch.range.start <= covered[index]);
                    prop_assert!(stretch.numbered().text.len() <= stretch.bytes());
                    prop_assert_eq!(stretch.first_line, texts[index][..stretch.range.start].matches('\n').count() + 1);
                    covered[index] = stretch.range.end;
                }
            }
            prop_assert_eq!(covered, texts.iter().map(String::len).collect::<Vec<_>>());
        }
    }
}
