//! Which of a page's lists or sections are its steps. Where that is in doubt, none are.

use std::ops::Range;

use itertools::Itertools;

use super::names::{self, counts_on, ordinal};
use super::{Heading, Item, List, Page, Shape, Step, quoted};

impl Page<'_> {
    pub(in crate::forge) fn may_hold_steps(&self) -> bool {
        !self.items.is_empty() || !self.numbered_sections(&(0..self.body.len())).is_empty()
    }

    pub(super) fn evident_steps(&self) -> Result<Vec<Step>, String> {
        let named = self.steps_heading();
        let steps = match named {
            Some(named) => self.steps_in(&named.section, true),
            None => self.steps_in(&(0..self.body.len()), false),
        }?;
        let is_apart = |other: &Range<usize>| {
            let next = steps.partition_point(|step| step.tail.end <= other.start);
            (steps.get(next)).is_none_or(|step| other.end <= step.range.start)
        };
        let lists = self.lists.iter().filter(|list| list.is_marked());
        let headings = (self.headings.iter()).filter(|own| names::speaks_of_steps(&own.words));
        let first_step = steps.first().map_or(0, |step| step.range.start);
        let rest = first_step..named.map_or(0, |named| named.section.end);
        let commands = (self.code_blocks.iter()).filter(|code| rest.contains(&code.start));
        let mut others = (lists.map(|list| list.start..list.end))
            .chain(commands.cloned())
            .chain(headings.map(|heading| heading.section.clone()));
        match others.find(is_apart) {
            Some(other) => Err(format!(
                "{} may be more steps, or a note",
                self.quoted(other.start)
            )),
            None => Ok(steps),
        }
    }

    /// One within another section heads only the steps of that, such as a rollback.
    fn steps_heading(&self) -> Option<&Heading> {
        let mut taken_up_to = 0;
        let mut outermost = self.sections().iter().filter(|heading| {
            let is_outermost = heading.section.start >= taken_up_to;
            taken_up_to = taken_up_to.max(heading.section.end);
            is_outermost
        });
        let is_named = |heading: &&Heading| names::heads_steps(&heading.words);
        outermost.find(is_named).or(self
            .title()
            .filter(|title| is_named(title) && self.sections().is_empty()))
    }

    /// The highest headings that begin with a number, if there are several.
    fn numbered_sections(&self, scope: &Range<usize>) -> Vec<&Heading> {
        let is_numbered =
            |heading: &&Heading| ordinal(&heading.words).is_some() && heading.section != *scope;
        let mut numbered = Vec::from_iter(self.headings_in(scope).iter().filter(is_numbered));
        let level = numbered
            .iter()
            .map(|heading| heading.level)
            .duplicates()
            .min();
        numbered.retain(|heading| Some(heading.level) == level);
        numbered
    }

    /// `is_named` says that `scope` is the section of the steps.
    fn steps_in(&self, scope: &Range<usize>, is_named: bool) -> Result<Vec<Step>, String> {
        let lists = self.lists_in(scope);
        let marked = Vec::from_iter(lists.iter().filter(|list| list.is_marked()));
        let sections = self.numbered_sections(scope);
        if let Some(first) = sections.first() {
            let holds_boxes = |heading: &&Heading| {
                self.lists_in(&heading.section)
                    .iter()
                    .any(|list| list.has_box)
            };
            let end = sections.last().map_or(0, |last| last.section.end);
            let may_hold_lists = is_named || names::says_step(&first.words);
            match marked.iter().find(|list| list.start < end) {
                // The headings only group the boxes.
                Some(_) if sections.iter().all(holds_boxes) => {}
                Some(list) if !may_hold_lists => {
                    return Err(self.rivals(first.section.start, list.start));
                }
                _ => return self.sections_as_steps(&sections, scope, is_named),
            }
        }
        let Some(first) = marked.first().copied().or(lists.first()) else {
            return Err("no steps are numbered or listed".into());
        };
        let are_bullets = marked.is_empty();
        let candidates = if are_bullets {
            Vec::from_iter(lists)
        } else {
            marked
        };
        let is_grouped = |list: &List| {
            let after = sections.partition_point(|heading| heading.section.start <= list.start);
            let group = sections[..after].last();
            list.has_box && group.is_some_and(|own| own.section.contains(&list.start))
        };
        if let Some(pair) = candidates
            .windows(2)
            .find(|pair| !(pair[1].continues(pair[0]) || pair.iter().all(|list| is_grouped(list))))
        {
            return Err(self.rivals(pair[0].start, pair[1].start));
        }
        if let Some(number @ 2..) = first.first_number {
            return Err(format!(
                "its list begins with {number}, so a step is missing"
            ));
        }
        let mut taken_up_to = 0;
        let is_step = |item: &&Item| {
            let list = &self.lists[item.list];
            let is_outermost = item.depth == 1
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
        let items = Vec::from_iter(self.items.iter().filter(is_step));
        let taken = first.start..items.last().map_or(first.start, |last| last.range.end);
        self.ensure_alone(&taken, scope)?;
        if are_bullets {
            self.ensure_nothing_beside(&taken, scope, is_named)?;
        }
        if !is_named || are_bullets {
            self.ensure_no_prose(&taken, scope)?;
        }
        self.ensure_none_is_mistyped(&taken, scope)?;
        let next_heading = self
            .headings_in(&(taken.end.min(scope.end)..scope.end))
            .first();
        let end = next_heading.map_or(scope.end, |heading| heading.section.start);
        // Prose after the last step may well be about them all.
        let mut prose = self.paragraphs.iter().map(|own| own.start);
        let end = prose
            .find(|start| (taken.end..end).contains(start))
            .unwrap_or(end);
        let ends = items.iter().skip(1).map(|next| next.range.start);
        let step = |(item, end): (&&Item, usize)| Step::new(item.shape(), item.range.clone(), end);
        Ok(items.iter().zip(ends.chain([end])).map(step).collect())
    }

    /// The headings, without a title that stands over them all.
    fn sections_in(&self, scope: &Range<usize>) -> impl Iterator<Item = &Heading> {
        let headings = self.headings_in(scope);
        let has_title = headings
            .first()
            .is_some_and(|first| first.section.end >= scope.end);
        headings.iter().skip(has_title.into())
    }

    /// Numbered headings beside other text may count pitfalls or questions, or the steps of a rollback.
    fn sections_as_steps(
        &self,
        sections: &[&Heading],
        scope: &Range<usize>,
        is_named: bool,
    ) -> Result<Vec<Step>, String> {
        let (first, last) = (sections[0], sections[sections.len() - 1]);
        let taken = first.section.start..last.section.end;
        let is_parent =
            |own: &Heading| own.level < first.level && own.section.contains(&taken.start);
        let says_step = is_named || names::says_step(&first.words);
        if !says_step || (!is_named && self.sections_in(scope).any(is_parent)) {
            self.ensure_alone(&taken, scope)?;
        }
        // A bare number at the top counts nothing but the page's own parts.
        if !says_step && ordinal(&first.words).is_some_and(|(word, _)| !word.is_empty()) {
            self.ensure_no_prose(&taken, scope)?;
        }
        if let Some(pair) = sections
            .windows(2)
            .find(|pair| !counts_on(&pair[0].words, &pair[1].words))
        {
            return Err(format!(
                "the heading {} does not count on from {}",
                self.quoted(pair[1].section.start),
                self.quoted(pair[0].section.start)
            ));
        }
        Ok(as_steps(sections))
    }

    /// Text around what is `taken` may be the steps itself. One paragraph may lead in.
    fn ensure_no_prose(&self, taken: &Range<usize>, scope: &Range<usize>) -> Result<(), String> {
        let (before, after) = (scope.start..taken.start, taken.end..scope.end);
        let lead = (self.paragraphs.iter()).find(|own| before.contains(&own.start));
        let prose = self.paragraphs.iter().filter(|own| Some(*own) != lead);
        let is_rival = |at: &usize| before.contains(at) || after.contains(at);
        let code = self.other_blocks.iter().find(|at| before.contains(at));
        let rival = prose.map(|own| own.start).find(is_rival).or(code.copied());
        rival.map_or(Ok(()), |other| Err(self.rivals(other, taken.start)))
    }

    /// A step that Markdown takes for prose must not turn into a note.
    fn ensure_none_is_mistyped(
        &self,
        taken: &Range<usize>,
        scope: &Range<usize>,
    ) -> Result<(), String> {
        let mut beside = (self.paragraphs.iter())
            .filter(|own| scope.contains(&own.start) && !taken.contains(&own.start));
        let mistyped = beside.find(|own| resembles_list(&self.body[(*own).clone()]));
        mistyped.map_or(Ok(()), |other| Err(self.rivals(other.start, taken.start)))
    }

    /// Bullets list anything, and whatever stands beside them may say what.
    fn ensure_nothing_beside(
        &self,
        taken: &Range<usize>,
        scope: &Range<usize>,
        is_named: bool,
    ) -> Result<(), String> {
        let other = (self.paragraphs.iter().map(|own| own.start))
            .chain(self.other_blocks.iter().copied())
            .chain(self.sections_in(scope).map(|own| own.section.start))
            .chain(self.first_aside.filter(|_| !is_named))
            .find(|start| scope.contains(start) && !taken.contains(start));
        other.map_or(Ok(()), |other| {
            Err(format!(
                "the list at {} has no numbers and stands beside {}, so it may not be the steps",
                self.quoted(taken.start),
                self.quoted(other)
            ))
        })
    }

    /// What is `taken` may be about the steps, which then stand in another list or section.
    fn ensure_alone(&self, taken: &Range<usize>, scope: &Range<usize>) -> Result<(), String> {
        let above = self.headings_in(&(0..taken.start)).last();
        let above = above.filter(|own| own.section.contains(&taken.start));
        let is_beside =
            |own: &&Heading| own.has_content && above.is_none_or(|above| above.end != own.end);
        let sections = self.sections_in(scope).filter(is_beside);
        let lists = self.lists_in(scope).iter().filter(|list| !list.is_adjacent);
        (sections.map(|heading| heading.section.start))
            .chain(lists.map(|list| list.start))
            .find(|start| !taken.contains(start))
            .map_or(Ok(()), |other| Err(self.rivals(other, taken.start)))
    }

    fn rivals(&self, one: usize, other: usize) -> String {
        let [one, other] = [one.min(other), one.max(other)].map(|start| self.quoted(start));
        format!("the steps could begin at {one} or at {other}")
    }

    pub(super) fn quoted(&self, start: usize) -> String {
        let mut lines = self.body[start..].lines();
        quoted(
            lines
                .find(|line| !line.starts_with("```"))
                .unwrap_or_default(),
        )
    }
}

/// A section between two steps stays with the one before it.
fn as_steps(sections: &[&Heading]) -> Vec<Step> {
    let starts = sections.iter().skip(1).map(|next| next.section.start);
    let ends = starts.chain(sections.last().map(|last| last.section.end));
    let step = |(heading, end): (&&Heading, usize)| {
        Step::new(
            Shape::Section(heading.level),
            heading.section.start..end,
            end,
        )
    };
    sections.iter().zip(ends).map(step).collect()
}

impl List {
    /// As steps are, with numbers or boxes.
    fn is_marked(&self) -> bool {
        self.has_box || self.first_number.is_some()
    }

    fn continues(&self, earlier: &Self) -> bool {
        let next_number = earlier.first_number.map(|first| first + earlier.length);
        self.is_adjacent || (next_number.is_some() && self.first_number == next_number)
    }
}

/// For a paragraph, which is what Markdown makes of `-[ ] Sign it` or of the rows of a table.
fn resembles_list(text: &str) -> bool {
    let mut pairs = text.lines().tuple_windows();
    ["[ ]", "[x]", "[X]", "☐", "☑", "☒"]
        .iter()
        .any(|mark| text.contains(mark))
        || pairs.any(|(one, next)| counts_on(one, next))
}
