//! The lists, headings and paragraphs of a Markdown page.

mod asides;
mod labels;
mod names;
mod outline;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub(crate) use self::outline::{Lines, Part};
use crate::pattern::{Pattern, pattern};
use crate::text;

const MAX_WORDS_CHARS: usize = 500;

/// What an item begins with.
pub(super) static MARKER: Pattern = pattern!(r"^\s*(?:[-*+]|\d+[.)])\s*(?:\[[ xX]\])?");

/// A stretch of the page that is one step.
pub(super) struct Step {
    pub(super) range: Range<usize>,
    /// What follows it, up to the next step.
    pub(super) tail: Range<usize>,
    pub(super) shape: Shape,
    /// What stands over it and not over all steps, such as `On the replica`. The outermost is first.
    pub(super) labels: Vec<String>,
    /// With those of them that it directly follows.
    start: usize,
}

impl Step {
    fn new(shape: Shape, range: Range<usize>, tail_end: usize) -> Self {
        Self {
            shape,
            labels: Vec::new(),
            start: range.start,
            tail: range.end..tail_end.max(range.end),
            range,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Section(HeadingLevel),
    Item {
        /// The outermost has 1.
        depth: usize,
        /// Bullets around it may only group such boxes.
        is_inner_box: bool,
    },
    /// Of a table.
    Row,
    Paragraph,
}

struct Item {
    range: Range<usize>,
    has_box: bool,
    depth: usize,
    /// Among the page's outermost lists.
    list: usize,
}

impl Item {
    fn shape(&self) -> Shape {
        Shape::Item {
            depth: self.depth,
            is_inner_box: self.has_box && self.depth > 1,
        }
    }
}

struct List {
    start: usize,
    end: usize,
    first_number: Option<u64>,
    length: u64,
    /// No heading, paragraph or rule stands between it and the list before.
    is_adjacent: bool,
    has_box: bool,
}

struct Heading {
    level: HeadingLevel,
    words: String,
    end: usize,
    /// From the heading up to the next that is no deeper.
    section: Range<usize>,
    /// Something stands between it and the next heading.
    has_content: bool,
}

#[derive(Default)]
pub(super) struct Page<'a> {
    body: &'a str,
    /// Where the first section begins that is set aside.
    first_aside: Option<usize>,
    items: Vec<Item>,
    lists: Vec<List>,
    headings: Vec<Heading>,
    /// The places of those whose sections have not ended, the deepest last.
    open: Vec<usize>,
    /// Those outside lists.
    paragraphs: Vec<Range<usize>>,
    /// Each later paragraph of an item that a list follows, and where that ends.
    inner_leads: Vec<(Range<usize>, usize)>,
    /// Where code and HTML begin, outside lists.
    other_blocks: Vec<usize>,
    /// Comments and rules outside lists, which say nothing.
    blanks: Vec<Range<usize>>,
    pub(super) code_blocks: Vec<Range<usize>>,
}

impl<'a> Page<'a> {
    pub(super) fn of(body: &'a str) -> Self {
        Self::without(body, &[])
    }

    /// As if the sections `aside`, which are in order, were not there.
    fn without(body: &'a str, aside: &[Range<usize>]) -> Self {
        let mut page = Self {
            body,
            first_aside: aside.first().map(|section| section.start),
            ..Self::default()
        };
        let mut depth = 0;
        let mut follows_list = false;
        let mut inner_lead = None;
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TASKLISTS).into_offset_iter() {
            let before = aside.partition_point(|section| section.start <= range.start);
            if aside[..before]
                .last()
                .is_some_and(|section| section.contains(&range.start))
            {
                if let (Event::Start(Tag::Heading { level, .. }), 0) = (event, depth) {
                    page.end_sections(level, range.start);
                }
                follows_list = false;
                continue;
            }
            if let (
                Event::Start(Tag::List(_) | Tag::Paragraph | Tag::CodeBlock(_)),
                Some(heading),
            ) = (&event, page.headings.last_mut())
            {
                heading.has_content = true;
            }
            match event {
                Event::Start(Tag::List(first_number)) => {
                    depth += 1;
                    (page.inner_leads).extend(inner_lead.take().map(|own| (own, range.end)));
                    if depth == 1 {
                        page.lists.push(List {
                            start: range.start,
                            end: range.end,
                            first_number,
                            length: 0,
                            is_adjacent: std::mem::replace(&mut follows_list, true),
                            has_box: false,
                        });
                    }
                }
                Event::End(TagEnd::List(_)) => depth -= 1,
                Event::Start(Tag::Item) => page.add_item(range, depth),
                Event::TaskListMarker(_) => {
                    if let (Some(item), Some(list)) = (page.items.last_mut(), page.lists.last_mut())
                    {
                        (item.has_box, list.has_box) = (true, true);
                    }
                }
                Event::Start(Tag::CodeBlock(_)) => {
                    page.other_blocks
                        .extend((depth == 0).then_some(range.start));
                    page.code_blocks.push(range);
                    inner_lead = None;
                }
                Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                    follows_list = false;
                    page.add_heading(level, range);
                }
                Event::Start(Tag::Paragraph) if depth == 0 => {
                    follows_list = false;
                    page.paragraphs.push(range);
                }
                Event::Start(Tag::Paragraph) => {
                    let marker = page.items.last().map_or(0, |last| last.range.start);
                    let is_later = body
                        .get(marker..range.start)
                        .is_some_and(|gap| gap.contains('\n'));
                    inner_lead = is_later.then_some(range);
                }
                Event::End(TagEnd::Item) => inner_lead = None,
                Event::Rule if depth == 0 => {
                    follows_list = false;
                    page.blanks.push(range);
                }
                Event::Start(Tag::HtmlBlock) if depth == 0 && is_comment(&body[range.clone()]) => {
                    page.blanks.push(range)
                }
                Event::Start(Tag::HtmlBlock) if depth == 0 => page.other_blocks.push(range.start),
                _ => {}
            }
        }
        page
    }

    fn add_item(&mut self, mut range: Range<usize>, depth: usize) {
        // The parser steps back a byte for each column of indentation, which for a tab leads into the line before.
        range.start = range.end - self.body[range.clone()].trim_start().len();
        if let Some(list) = self.lists.last_mut() {
            list.length += u64::from(depth == 1);
            let list = self.lists.len() - 1;
            self.items.push(Item {
                range,
                has_box: false,
                depth,
                list,
            });
        }
    }

    /// For a heading of this `level` that begins `at`.
    fn end_sections(&mut self, level: HeadingLevel, at: usize) {
        while let Some(index) = self
            .open
            .pop_if(|index| self.headings[*index].level >= level)
        {
            self.headings[index].section.end = at;
        }
    }

    fn add_heading(&mut self, level: HeadingLevel, range: Range<usize>) {
        self.end_sections(level, range.start);
        self.open.push(self.headings.len());
        self.headings.push(Heading {
            level,
            words: self.words(&range),
            end: range.end,
            section: range.start..self.body.len(),
            has_content: false,
        });
    }

    fn words(&self, range: &Range<usize>) -> String {
        text::one_line(without_marks(&self.body[range.clone()]), MAX_WORDS_CHARS)
    }

    /// The first paragraph, if it stands before the steps and is no table.
    fn opening(&self, steps: &[Step]) -> Option<&Range<usize>> {
        let start = self
            .lists
            .first()
            .map_or(usize::MAX, |list| list.start)
            .min(steps.first()?.start);
        self.paragraphs
            .first()
            .filter(|own| own.start < start && !self.body[own.start..].starts_with('|'))
    }

    /// The opening paragraph, or else the first heading.
    pub(super) fn description(&self, steps: &[Step]) -> String {
        match self.opening(steps) {
            Some(paragraph) => self.words(paragraph),
            None => self
                .headings
                .first()
                .map_or(String::new(), |title| title.words.clone()),
        }
    }

    /// Without comments and rules.
    pub(super) fn text(&self, range: &Range<usize>) -> String {
        let first = self
            .blanks
            .partition_point(|blank| blank.start < range.start);
        let (mut text, mut start) = (String::new(), range.start);
        for blank in self.blanks[first..]
            .iter()
            .take_while(|blank| blank.end <= range.end)
        {
            text += &self.body[start..blank.start];
            start = blank.end;
        }
        text + &self.body[start..range.end]
    }

    fn is_blank(&self, range: &Range<usize>) -> bool {
        self.body
            .get(range.clone())
            .is_some_and(|gap| gap.trim_start().is_empty())
    }

    /// All that is in no step, but for a title that is the `description` and a heading that only says where the steps are.
    pub(super) fn notes(&self, steps: &[Step], description: &str) -> String {
        let names_steps = |heading: &&Heading| names::heads_steps(&heading.words);
        let title = self.title().filter(|title| title.words == description);
        let silent = title
            .into_iter()
            .chain(self.headings.iter().filter(names_steps));
        let mut taken = Vec::from_iter(steps.iter().map(|step| step.start..step.tail.end));
        taken.extend(silent.map(|heading| heading.section.start..heading.end));
        taken.push(self.body.len()..self.body.len());
        taken.sort_by_key(|range| range.start);
        let (mut notes, mut start) = (Vec::new(), 0);
        for range in taken {
            let gap = self.text(&(start..range.start.max(start)));
            notes.extend(Some(gap.trim().to_owned()).filter(|gap| !gap.is_empty()));
            start = start.max(range.end);
        }
        notes.join("\n\n")
    }

    /// A heading that opens the page and stands over all of it.
    fn title(&self) -> Option<&Heading> {
        self.headings.first().filter(|first| {
            first.section.end == self.body.len()
                && self.lists_in(&(0..first.section.start)).is_empty()
        })
    }

    /// The headings but the title.
    fn sections(&self) -> &[Heading] {
        &self.headings[self.title().iter().len()..]
    }

    fn lists_in(&self, scope: &Range<usize>) -> &[List] {
        let place = |at: usize| self.lists.partition_point(|list| list.start < at);
        &self.lists[place(scope.start)..place(scope.end)]
    }

    fn headings_in(&self, scope: &Range<usize>) -> &[Heading] {
        let place = |at: usize| {
            self.headings
                .partition_point(|heading| heading.section.start < at)
        };
        &self.headings[place(scope.start)..place(scope.end)]
    }
}

/// The words of a heading, in either style. Those of `## C#` keep their sign.
pub(super) fn without_marks(heading: &str) -> &str {
    let is_rule = |line: &str| line.trim().chars().all(|c| c == '=' || c == '-');
    let heading = heading.trim();
    let heading = (heading.rsplit_once('\n').filter(|(_, last)| is_rule(last)))
        .map_or(heading, |(words, _)| words);
    let words = heading.trim_start_matches('#');
    let open = words.trim_end_matches('#');
    if open.ends_with(' ') { open } else { words }.trim()
}

fn quoted(line: &str) -> String {
    format!("{:?}", text::one_line(line, 40))
}

fn is_comment(html: &str) -> bool {
    let inner = html
        .trim()
        .strip_prefix("<!--")
        .and_then(|rest| rest.split_once("-->"));
    inner.is_some_and(|(_, after)| after.is_empty())
}
