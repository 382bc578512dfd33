//! The lists and headings of a Markdown page, and which of them are its steps. Where that is in doubt, none are.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::pattern::{Pattern, pattern};
use crate::text;

/// A heading of just this name says where the steps are.
#[rustfmt::skip]
const STEPS_HEADINGS: [&str; 11] = [
    "steps", "procedure", "instructions", "checklist", "workflow", "schritte", "étapes", "pasos", "шаги", "步骤", "手順",
];
const WAY_OUT: &str = "put the steps, as one list, under a heading `Steps`";

/// A number with at most one word before it, as in `2.`, `**Step 2:**` or `第2步`.
static ORDINAL: Pattern =
    pattern!(r"^[^\p{L}0-9]{0,12}(\p{L}{0,16}) ?#?([0-9]{1,4})(?:$|[^0-9.]|\.(?:$|[^0-9]))");

/// The start of an item that Markdown takes for prose, as in `-[ ] Sign it` or `☐ Sign it`.
static STRAY_BOX: Pattern = pattern!(r"^\W{0,4}(?:\[[ xX]\](?:$|[^(\[])|[☐☑☒])");

/// A stretch of the page that is one step.
pub(super) struct Step {
    pub(super) range: Range<usize>,
    pub(super) is_section: bool,
}

struct Item {
    range: Range<usize>,
    has_box: bool,
    is_nested: bool,
    /// Among the page's outermost lists.
    list: usize,
}

struct List {
    start: usize,
    first_number: Option<u64>,
    length: u64,
    /// No heading or paragraph stands between it and the list before.
    is_adjacent: bool,
    has_box: bool,
}

struct Heading {
    level: HeadingLevel,
    words: String,
    /// From the heading up to the next that is no deeper.
    section: Range<usize>,
    /// Something stands between it and the next heading.
    has_content: bool,
}

#[derive(Default)]
pub(super) struct Page<'a> {
    body: &'a str,
    items: Vec<Item>,
    lists: Vec<List>,
    headings: Vec<Heading>,
    /// Those outside lists.
    paragraphs: Vec<Range<usize>>,
    pub(super) code_blocks: Vec<Range<usize>>,
}

impl<'a> Page<'a> {
    pub(super) fn of(body: &'a str) -> Self {
        let mut page = Self {
            body,
            ..Self::default()
        };
        let mut depth = 0;
        let mut follows_list = false;
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TASKLISTS).into_offset_iter() {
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
                    if depth == 1 {
                        page.lists.push(List {
                            start: range.start,
                            first_number,
                            length: 0,
                            is_adjacent: std::mem::replace(&mut follows_list, true),
                            has_box: false,
                        });
                    }
                }
                Event::End(TagEnd::List(_)) => depth -= 1,
                Event::Start(Tag::Item) => page.add_item(range, depth > 1),
                Event::TaskListMarker(_) => {
                    if let (Some(item), Some(list)) = (page.items.last_mut(), page.lists.last_mut())
                    {
                        (item.has_box, list.has_box) = (true, true);
                    }
                }
                Event::Start(Tag::CodeBlock(_)) => page.code_blocks.push(range),
                Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                    follows_list = false;
                    page.add_heading(level, range);
                }
                Event::Start(Tag::Paragraph) if depth == 0 => {
                    follows_list = false;
                    page.paragraphs.push(range);
                }
                _ => {}
            }
        }
        page
    }

    fn add_item(&mut self, range: Range<usize>, is_nested: bool) {
        if let Some(list) = self.lists.last_mut() {
            list.length += u64::from(!is_nested);
            let list = self.lists.len() - 1;
            self.items.push(Item {
                range,
                has_box: false,
                is_nested,
                list,
            });
        }
    }

    fn add_heading(&mut self, level: HeadingLevel, range: Range<usize>) {
        let (end, earlier) = (self.body.len(), self.headings.iter_mut().rev());
        // Those that are still open get deeper towards the end, so none before one of this level is closed here.
        for heading in earlier.filter(|heading| heading.section.end == end) {
            if heading.level >= level {
                heading.section.end = range.start;
            }
            if heading.level <= level {
                break;
            }
        }
        self.headings.push(Heading {
            level,
            words: self.words(&range),
            section: range.start..end,
            has_content: false,
        });
    }

    fn words(&self, range: &Range<usize>) -> String {
        let written = self.body[range.clone()].trim_end_matches(['#', '=', '-', ' ', '\n', '\r']);
        text::one_line(written.trim_start_matches(['#', ' ']), 500)
    }

    /// The first paragraph, if it stands before the steps, or else the title.
    pub(super) fn description(&self, first_step: &Step) -> String {
        let start = self.lists.first().map_or(usize::MAX, |list| list.start);
        let is_before =
            |paragraph: &&Range<usize>| paragraph.start < start.min(first_step.range.start);
        match self.paragraphs.first().filter(is_before) {
            Some(paragraph) => self.words(paragraph),
            None => self
                .headings
                .first()
                .map_or(String::new(), |title| title.words.clone()),
        }
    }

    pub(super) fn may_hold_steps(&self) -> bool {
        !self.items.is_empty() || !self.numbered_sections(&(0..self.body.len())).is_empty()
    }

    /// The error says why they cannot be told.
    pub(super) fn steps(&self) -> Result<Vec<Step>, String> {
        let whole = 0..self.body.len();
        let is_named = |heading: &&Heading| {
            let name = heading
                .words
                .trim_matches(|c: char| !c.is_alphabetic())
                .to_lowercase();
            STEPS_HEADINGS.contains(&name.as_str())
                && self.numbered_sections(&heading.section).len()
                    + self.lists_in(&heading.section).len()
                    > 0
        };
        let named = Vec::from_iter(self.headings.iter().filter(is_named).take(3));
        // A title such as `Checklist` singles nothing out.
        let named = named.into_iter().filter(|heading| {
            heading.section.start > self.title_start()
                || heading.section.end < whole.end
                || self.headings.len() == 1
        });
        match Vec::from_iter(named).as_slice() {
            [only] if !self.is_all_boxes(&only.section) => self.steps_in(&only.section),
            _ => self.steps_in(&whole),
        }
    }

    fn title_start(&self) -> usize {
        self.headings.first().map_or(0, |title| title.section.start)
    }

    /// A checklist's boxes are steps in whichever section they stand.
    fn is_all_boxes(&self, named: &Range<usize>) -> bool {
        let is_numbered = |list: &List| list.first_number.is_some() && !list.has_box;
        self.lists_in(named).iter().any(|list| list.has_box)
            && !self.lists.iter().any(is_numbered)
            && self.numbered_sections(&(0..self.body.len())).is_empty()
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

    /// The highest headings that begin with a number, if there are several.
    fn numbered_sections(&self, scope: &Range<usize>) -> Vec<&Heading> {
        let is_numbered =
            |heading: &&Heading| ORDINAL.is_match(&heading.words) && heading.section != *scope;
        let mut numbered = Vec::from_iter(self.headings_in(scope).iter().filter(is_numbered));
        let count = |level| {
            numbered
                .iter()
                .filter(|heading| heading.level == level)
                .count()
        };
        let level = (1..=6)
            .filter_map(|level| HeadingLevel::try_from(level).ok())
            .find(|level| count(*level) > 1);
        numbered.retain(|heading| Some(heading.level) == level);
        numbered
    }

    fn steps_in(&self, scope: &Range<usize>) -> Result<Vec<Step>, String> {
        let lists = self.lists_in(scope);
        let marked = Vec::from_iter(
            lists
                .iter()
                .filter(|list| list.has_box || list.first_number.is_some()),
        );
        let sections = self.numbered_sections(scope);
        if let Some(first) = sections.first() {
            let holds_boxes = |heading: &&Heading| {
                self.lists_in(&heading.section)
                    .iter()
                    .any(|list| list.has_box)
            };
            match marked.first() {
                None => {
                    self.ensure_no_aside(first, scope)?;
                    return self.sections_as_steps(&sections);
                }
                // The headings only group the boxes.
                Some(_) if sections.iter().all(holds_boxes) => {}
                Some(list) => return Err(self.rivals(first.section.start, list.start)),
            }
        }
        let Some(first) = marked.first().copied().or(lists.first()) else {
            return Err("it has no list; write each step as `- [ ] the step`".into());
        };
        if let Some(line) = self.stray_step(scope) {
            return Err(self.rivals(line, first.start));
        }
        let candidates = if marked.is_empty() {
            Vec::from_iter(lists)
        } else {
            marked
        };
        if let Some(pair) = candidates
            .windows(2)
            .find(|pair| !pair[1].continues(pair[0]))
        {
            return Err(self.rivals(pair[0].start, pair[1].start));
        }
        if let Some(number @ 2..) = first.first_number {
            return Err(format!(
                "its list begins with {number}, so a step is missing; {WAY_OUT}"
            ));
        }
        if !first.has_box {
            self.ensure_alone(first, candidates.len(), scope)?;
        }
        let mut taken_up_to = 0;
        let is_step = |item: &&Item| {
            let list = &self.lists[item.list];
            let is_outermost = !item.is_nested
                && (list.first_number.is_some()
                    || !(first.has_box || first.first_number.is_some()));
            let is_step = scope.contains(&item.range.start)
                && item.range.start >= taken_up_to
                && (item.has_box || is_outermost);
            if is_step {
                taken_up_to = item.range.end;
            }
            is_step
        };
        let step = |item: &Item| Step {
            range: item.range.clone(),
            is_section: false,
        };
        Ok(self.items.iter().filter(is_step).map(step).collect())
    }

    /// Numbered headings within one section of several may count pitfalls, or questions.
    fn ensure_no_aside(&self, first: &Heading, scope: &Range<usize>) -> Result<(), String> {
        let start = first.section.start;
        let Some(parent) = self
            .sections_in(scope)
            .find(|own| own.level < first.level && own.section.contains(&start))
        else {
            return Ok(());
        };
        let is_outside = |at: &usize| !parent.section.contains(at);
        let sections = self
            .sections_in(scope)
            .filter(|own| own.has_content)
            .map(|own| own.section.start);
        let mut others = self
            .lists_in(scope)
            .iter()
            .map(|list| list.start)
            .chain(sections);
        others
            .find(is_outside)
            .map_or(Ok(()), |other| Err(self.rivals(other, start)))
    }

    /// The headings, without a title that stands over them all.
    fn sections_in(&self, scope: &Range<usize>) -> impl Iterator<Item = &Heading> {
        let headings = self.headings_in(scope);
        let has_title = headings
            .first()
            .is_some_and(|first| first.section.end >= scope.end);
        headings.iter().skip(has_title.into())
    }

    fn sections_as_steps(&self, sections: &[&Heading]) -> Result<Vec<Step>, String> {
        if let Some(pair) = sections
            .windows(2)
            .find(|pair| !counts_on(&pair[0].words, &pair[1].words))
        {
            return Err(format!(
                "the heading {} does not count on from {}; {WAY_OUT}",
                self.quoted(pair[1].section.start),
                self.quoted(pair[0].section.start)
            ));
        }
        // A section between two steps stays with the one before it.
        let ends = sections[1..]
            .iter()
            .map(|next| next.section.start)
            .chain(sections.last().map(|last| last.section.end));
        let step = |(heading, end): (&&Heading, usize)| Step {
            range: heading.section.start..end,
            is_section: true,
        };
        Ok(sections.iter().zip(ends).map(step).collect())
    }

    /// The start of a line of prose, or of a table, that has a box, or from whose number another counts on.
    fn stray_step(&self, scope: &Range<usize>) -> Option<usize> {
        let mut numbered: Option<(usize, &str)> = None;
        for paragraph in self
            .paragraphs
            .iter()
            .filter(|paragraph| scope.contains(&paragraph.start))
        {
            let mut start = paragraph.start;
            for line in self.body[paragraph.clone()].split_inclusive('\n') {
                if STRAY_BOX.is_match(line) {
                    return Some(start);
                }
                if ORDINAL.is_match(line)
                    && let Some((at, earlier)) = numbered.replace((start, line))
                    && counts_on(earlier, line)
                {
                    return Some(at);
                }
                start += line.len();
            }
        }
        None
    }

    /// A list with no boxes may be about the steps, which then stand in the page's other lists or sections.
    fn ensure_alone(&self, first: &List, parts: usize, scope: &Range<usize>) -> Result<(), String> {
        if let Some(earlier) = self
            .lists_in(scope)
            .first()
            .filter(|list| list.start < first.start)
        {
            return Err(self.rivals(earlier.start, first.start));
        }
        let mut sections = self
            .sections_in(scope)
            .filter(|heading| heading.has_content);
        let is_numbered = first.first_number.is_some();
        let other = match sections.next() {
            // Numbers that open the page, or that run through it, are its order.
            Some(section) if is_numbered && (first.start < section.section.start || parts > 1) => {
                None
            }
            Some(section) if section.section.contains(&first.start) => sections.next(),
            other => other,
        };
        other.map_or(Ok(()), |section| {
            Err(self.rivals(section.section.start, first.start))
        })
    }

    fn rivals(&self, one: usize, other: usize) -> String {
        let [one, other] = [one.min(other), one.max(other)].map(|start| self.quoted(start));
        format!("the steps could begin at {one} or at {other}; {WAY_OUT}")
    }

    fn quoted(&self, start: usize) -> String {
        let line = self.body[start..].lines().next().unwrap_or_default();
        format!("{:?}", text::one_line(line, 40))
    }
}

impl List {
    fn continues(&self, earlier: &Self) -> bool {
        let next_number = earlier.first_number.map(|first| first + earlier.length);
        self.is_adjacent
            || (self.has_box && earlier.has_box)
            || (next_number.is_some() && self.first_number == next_number)
    }
}

fn counts_on(one: &str, next: &str) -> bool {
    let ordinal = |words| {
        let (_, [word, number]) = ORDINAL.captures(words)?.extract();
        Some((word.to_lowercase(), number.parse::<u32>().ok()?))
    };
    ordinal(one).is_some_and(|(word, number)| ordinal(next) == Some((word, number + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The letters that are written as `<a>` in each step.
    fn steps(page: &str) -> Result<String, String> {
        let marks = |step: &Step| {
            String::from_iter(
                page[step.range.clone()]
                    .split('<')
                    .skip(1)
                    .map(|rest| &rest[..1]),
            )
        };
        Ok(Vec::from_iter(Page::of(page).steps()?.iter().map(marks)).join(" "))
    }

    #[test]
    fn the_steps_are_found_where_the_page_leaves_no_doubt() {
        for (page, expected) in [
            (
                "# T\n## Step 1: <a\nx <b\n## Step 2: <c\n- <d\n## Never\n- <n",
                "ab cd",
            ),
            (
                "## Needed\n- <n\n## Workflow\n### 1. <a\n### 2. <b\n## Never\n- <n",
                "a b",
            ),
            ("## 第1步 <a\n## 第2步 <b\n## 注意\n- <n", "a b"),
            (
                "## 1. Scope\nx\n## 2. Procedure\n1. <a\n2. <b\n## 3. Sources\n1. <n",
                "a b",
            ),
            (
                "## Needed\n- [ ] <n\n## Steps\n- <a\n- <b\n## Never\n1. <n",
                "a b",
            ),
            (
                "## Before\n- [ ] <a\n## Steps\n- [ ] <b\n## Notes\n- <n",
                "a b",
            ),
            (
                "## 1. Build\n- [ ] <a\n- [ ] <b\n## 2. Ship\n- [ ] <c",
                "a b c",
            ),
            ("# T\nx\n## Build\n1. <a\n## Ship\n2. <b", "a b"),
            ("# T\nx\n1. <a\n```\nx\n```\n1. <b\n## Notes\n- <n", "a b"),
            ("# Checklist\nx\n## How\n- <a\n- <b", "a b"),
        ] {
            assert_eq!(steps(page).as_deref(), Ok(expected), "{page}");
        }
    }

    #[test]
    fn no_list_is_taken_that_may_be_the_wrong_one() {
        for page in [
            "# T\n## Stop the writers\nx\n## Load the dump\nx\n## Never\n- n",
            "# T\n## Stop the writers\nx\n## Never\n1. n",
            "# Checklist\nYou need:\n- n\n## Stop the writers\nx",
            "## Step 1\nx\n## Step 2\nx\n## Never\n1. n",
            "## Step 1\nx\n## Step 2\nx\n## Done when\n- [ ] n",
            "## Step 1\nx\n## Step 3\nx",
            "**Step 1:** x\n\n**Step 2:** x\n\nNever:\n- n",
            "| 1 | x |\n| 2 | x |\n\n- n",
            "# T\n## How\n- a\n## Pitfalls\n### 1. n\n### 2. n",
            "-[ ] a\n- [ ] b",
            "1.a\n\n2. b",
            "## Do\n- a\n## Never\n- n",
            "Do:\n- a\n\nSources:\n1. n",
            "1. a\n2. b\n## Undoing it\n1. n",
            "## Needed\n- [ ] n\n## Work\n1. a",
        ] {
            let cause = steps(page).unwrap_err();
            assert!(cause.ends_with(WAY_OUT), "{page}: {cause}");
        }
    }
}
