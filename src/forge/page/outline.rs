//! The steps of a page as a user picks them, by the lines on which they begin.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use pulldown_cmark::HeadingLevel;

use super::{Page, Step, names};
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

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Section(HeadingLevel),
    Item { list: usize, is_nested: bool },
    Paragraph,
}

impl Shape {
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Item { is_nested: one, .. }, Self::Item { is_nested, .. }) => one == is_nested,
            _ => self == other,
        }
    }
}

/// What can be a step.
struct Block {
    shape: Shape,
    range: Range<usize>,
    line: usize,
}

impl Page<'_> {
    /// In order. `above` counts the lines of the file before the page's first.
    fn blocks(&self, above: usize) -> Vec<Block> {
        let feeds = Vec::from_iter(memchr::memchr_iter(b'\n', self.body.as_bytes()));
        let sections = (self.headings.iter()).map(|own| (Shape::Section(own.level), &own.section));
        let items = self.items.iter().map(|item| {
            let (list, is_nested) = (item.list, item.is_nested);
            (Shape::Item { list, is_nested }, &item.range)
        });
        let paragraphs = self.paragraphs.iter().map(|own| (Shape::Paragraph, own));
        let block = |(shape, range): (Shape, &Range<usize>)| {
            let start = range.end - self.body[range.clone()].trim_start().len();
            Block {
                shape,
                range: start..range.end,
                line: above + 1 + feeds.partition_point(|feed| *feed < start),
            }
        };
        let all = sections.chain(items).chain(paragraphs).map(block);
        all.sorted_by_key(|block| block.range.start).collect()
    }

    /// Plain paragraphs are left out, unless the page has hardly anything else.
    pub(in crate::forge) fn outline(&self, above: usize) -> Vec<Part> {
        let is_prose = self.sections().len() < 2 && self.lists.is_empty();
        let words = |block: &Block| self.body[block.range.clone()].lines().next().unwrap_or("");
        let is_offered = |block: &Block| match block.shape {
            Shape::Section(_) => true,
            Shape::Item { is_nested, .. } => !is_nested,
            Shape::Paragraph => {
                is_prose || words(block).starts_with("**") || names::ordinal(words(block)).is_some()
            }
        };
        let offered = Vec::from_iter(self.blocks(above).into_iter().filter(is_offered));
        let is_one_list = |one: &Block, next: &Block| {
            matches!(one.shape, Shape::Item { .. }) && one.shape == next.shape
        };
        let part = |blocks: &[Block]| {
            let start = text::one_line(words(&blocks[0]), 60);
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
        offered.chunk_by(is_one_list).map(part).collect()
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
                format!("no heading, list item or paragraph begins on line {first}")
            })?;
            let within = blocks[place..].iter().take_while(|own| own.line <= *last);
            for (block, is_picked) in within.zip(&mut is_picked[place..]) {
                *is_picked |= block.shape.is_like(leader.shape);
            }
        }
        let places = Vec::from_iter(is_picked.iter().positions(|is_picked| *is_picked));
        let nexts = places.iter().skip(1).copied().map(Some).chain([None]);
        let step = |(place, next): (&usize, Option<usize>)| {
            let between = &blocks[place + 1..next.unwrap_or(blocks.len())];
            self.step_at(&blocks[*place], between, next.map(|next| &blocks[next]))
        };
        Ok(places.iter().zip(nexts).map(step).collect())
    }

    /// It takes along what stands `between` it and the `next` step, as far as that is about it.
    fn step_at(&self, block: &Block, between: &[Block], next: Option<&Block>) -> Step {
        let limit = next.map_or(self.body.len(), |next| next.range.start);
        let own_end = block.range.end.min(limit);
        let after = || between.iter().filter(|other| other.range.start >= own_end);
        let is_prose = |other: &Block| other.shape == Shape::Paragraph;
        let beyond = match block.shape {
            Shape::Section(_) => Some(own_end),
            Shape::Paragraph => after()
                .find(|other| matches!(other.shape, Shape::Section(_)))
                .map(|other| other.range.start),
            // Prose after the last step of a list may well be about them all.
            Shape::Item { .. } if next.is_some() && after().all(is_prose) => None,
            Shape::Item { .. } => after().next().map(|other| other.range.start),
        };
        let end = beyond.unwrap_or(limit);
        let is_section = !matches!(block.shape, Shape::Item { .. });
        let middle = if is_section { end } else { own_end };
        Step {
            range: block.range.start..middle,
            tail: middle..end,
            is_section,
        }
    }
}
