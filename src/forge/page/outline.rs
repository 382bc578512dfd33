//! The steps of a page as a user picks them, by the lines on which they begin.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;

use super::{Page, Shape, Step, names};
use crate::text;

/// One line of a file, or several in a row. They count from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines {
    first: usize,
    last: usize,
}

impl FromStr for Lines {
    type Err = &'static str;

    fn from_str(given: &str) -> Result<Self, Self::Err> {
        let (first, last) = given.split_once(['-', '–']).unwrap_or((given, given));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err("write a line's number such as 12, or a range such as 12-20"),
        }
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => f.pad(&self.first.to_string()),
            false => f.pad(&format!("{}-{}", self.first, self.last)),
        }
    }
}

/// A heading, a whole list or a paragraph, as it is offered to the user.
pub(crate) struct Part {
    pub(crate) lines: Lines,
    pub(crate) label: String,
}

/// What can be a step.
struct Block {
    shape: Shape,
    range: Range<usize>,
    line: usize,
    /// Where its list or table begins.
    group: Option<usize>,
}

impl Page<'_> {
    /// In order. `above` counts the lines of the file before the page's first.
    fn blocks(&self, above: usize) -> Vec<Block> {
        let feeds = Vec::from_iter(memchr::memchr_iter(b'\n', self.body.as_bytes()));
        let block = |shape: Shape, range: &Range<usize>, group: Option<usize>| {
            let start = range.end - self.body[range.clone()].trim_start().len();
            let line = above + 1 + feeds.partition_point(|feed| *feed < start);
            Block {
                shape,
                range: start..range.end,
                line,
                group,
            }
        };
        let mut all = Vec::new();
        for heading in &self.headings {
            all.push(block(Shape::Section(heading.level), &heading.section, None));
        }
        for item in &self.items {
            all.push(block(
                item.shape(),
                &item.range,
                Some(self.lists[item.list].start),
            ));
        }
        for paragraph in &self.paragraphs {
            all.extend(
                self.pieces(paragraph)
                    .map(|piece| block(Shape::Paragraph, &piece, None)),
            );
            all.extend(
                self.rows(paragraph)
                    .map(|row| block(Shape::Row, &row, Some(paragraph.start))),
            );
        }
        all.sort_by_key(|block| block.range.start);
        all
    }

    fn lines_of(&self, paragraph: &Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
        let lines = self.body[paragraph.clone()].split_inclusive('\n');
        lines.scan(paragraph.start, |end, line| {
            *end += line.len();
            Some((*end - line.len()..*end, line))
        })
    }

    /// Steps with bold labels often have no empty line between them.
    fn pieces(&self, paragraph: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let later = self.lines_of(paragraph).skip(1);
        let starts = later
            .filter(|(_, line)| opens_part(line))
            .map(|(own, _)| own.start);
        let bounds = [paragraph.start]
            .into_iter()
            .chain(starts)
            .chain([paragraph.end]);
        bounds.tuple_windows().map(|(start, end)| start..end)
    }

    /// Those below the head, if it is a table.
    fn rows(&self, paragraph: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let rows = self
            .lines_of(paragraph)
            .take_while(|(_, line)| line.starts_with('|'));
        rows.skip(2).map(|(row, _)| row)
    }

    fn first_line(&self, block: &Block) -> &str {
        self.body[block.range.clone()].lines().next().unwrap_or("")
    }

    /// A plain paragraph is left out, unless it follows a list or the page has hardly anything else.
    pub(in crate::forge) fn outline(&self, above: usize) -> Vec<Part> {
        let is_prose = self.sections().len() < 2 && self.lists.is_empty();
        let is_in_bullets = |block: &Block| {
            let start = block.group.unwrap_or_default();
            (self.lists_in(&(start..start + 1)).iter()).all(|list| list.first_number.is_none())
        };
        let mut follows_list = false;
        let is_offered = |block: &Block| {
            let is_item = matches!(block.shape, Shape::Item { .. });
            let follows_list = std::mem::replace(&mut follows_list, is_item);
            match block.shape {
                Shape::Section(_) | Shape::Row => true,
                Shape::Item {
                    depth,
                    is_inner_box,
                } => depth == 1 || (is_inner_box && is_in_bullets(block)),
                Shape::Paragraph => is_prose || follows_list || opens_part(self.first_line(block)),
            }
        };
        let offered = Vec::from_iter(self.blocks(above).into_iter().filter(is_offered));
        let part = |blocks: &[Block]| {
            let start = text::one_line(self.first_line(&blocks[0]), 60);
            Part {
                lines: Lines {
                    first: blocks[0].line,
                    last: blocks[blocks.len() - 1].line,
                },
                label: match (blocks[0].shape, blocks.len()) {
                    (Shape::Section(_), _) => start,
                    (_, 1) => format!("    {start}"),
                    (_, items) => format!("    {start} ({items} items)"),
                },
            }
        };
        let is_one_group = |one: &Block, next: &Block| {
            one.group.is_some() && (one.group, one.shape) == (next.group, next.shape)
        };
        offered.chunk_by(is_one_group).map(part).collect()
    }

    /// A range takes what begins on its first line, and all of that shape after it.
    pub(in crate::forge) fn steps_at(
        &self,
        picks: &[Lines],
        above: usize,
    ) -> Result<Vec<Step>, String> {
        let blocks = self.blocks(above);
        let mut is_picked = vec![false; blocks.len()];
        for Lines { first, last } in picks {
            let place = blocks.partition_point(|block| block.line < *first);
            let leader = blocks.get(place).filter(|block| block.line == *first);
            let leader = leader.ok_or_else(|| {
                format!("no heading, item, row or paragraph begins on line {first}")
            })?;
            let within = blocks[place..].iter().take_while(|own| own.line <= *last);
            for (block, is_picked) in within.zip(&mut is_picked[place..]) {
                *is_picked |= block.shape == leader.shape;
            }
        }
        let places = Vec::from_iter(is_picked.iter().positions(|is_picked| *is_picked));
        let nexts = places.iter().skip(1).copied().map(Some).chain([None]);
        let step = |(place, next): (&usize, Option<usize>)| {
            let between = &blocks[place + 1..next.unwrap_or(blocks.len())];
            self.step_at(&blocks[*place], between, next.map(|next| &blocks[next]))
        };
        let mut steps = Vec::from_iter(places.iter().zip(nexts).map(step));
        self.label(&mut steps);
        Ok(steps)
    }

    /// It takes along what stands `between` it and the `next` step, as far as that is about it.
    fn step_at(&self, block: &Block, between: &[Block], next: Option<&Block>) -> Step {
        let limit = next.map_or(self.body.len(), |next| next.range.start);
        let own_end = block.range.end.min(limit);
        let mut after = between.iter().filter(|other| other.range.start >= own_end);
        let is_heading = |other: &Block| matches!(other.shape, Shape::Section(_));
        let is_last_of_section = next.is_none_or(is_heading) || after.clone().any(is_heading);
        let beyond = after.find(|other| match (block.shape, other.shape) {
            (Shape::Section(_), _) | (_, Shape::Section(_)) => true,
            (_, Shape::Paragraph) if is_last_of_section && opens_part(self.first_line(other)) => {
                true
            }
            (Shape::Paragraph, _) => false,
            // Prose after the last step of all may well be about them all.
            (_, Shape::Paragraph) => next.is_none(),
            _ => true,
        });
        let end = beyond.map_or(limit, |other| other.range.start);
        let (middle, end) = match block.shape {
            Shape::Section(_) => (own_end, own_end),
            Shape::Paragraph => (end, end),
            Shape::Item { .. } | Shape::Row => (own_end, end),
        };
        Step::new(block.shape, block.range.start..middle, end)
    }
}

/// As `**Rollback**` or `Step 2:` does.
fn opens_part(line: &str) -> bool {
    line.starts_with("**") || (names::says_step(line) && !line.starts_with('|'))
}
