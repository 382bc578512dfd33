//! Which parts of a page are rules or remedies, and so are set aside before its steps are sought.

use std::ops::Range;

use itertools::Itertools;

use super::names::{self, Fit};
use super::{MARKER, Page, Step};

impl Page<'_> {
    /// The error says why they cannot be told.
    pub(in crate::forge) fn steps(&self) -> Result<Vec<Step>, String> {
        let [sure, possible] = [Fit::Whole, Fit::Part].map(|fit| self.asides(fit));
        let mut steps = self.steps_beside(&sure)?;
        let holds_step = |own: &&Range<usize>| {
            let first = steps.partition_point(|step| step.range.start < own.start);
            steps
                .get(first)
                .is_some_and(|step| own.contains(&step.range.start))
        };
        let title = self.title().map_or("", |title| &title.words);
        if let Some(remedy) = steps.iter().find(|step| self.is_remedy(&step.range)) {
            return Err(format!(
                "{} stands among the steps, but may be meant for when one fails",
                self.quoted(remedy.range.start)
            ));
        }
        let group = |(words, end): (Range<usize>, usize)| {
            (holds_step(&&(words.end..end))
                && names::heads_aside(&self.body[words.clone()], title, Fit::Part))
            .then_some(words)
        };
        let doubtful = possible.iter().find(holds_step).cloned();
        if let Some(doubtful) = doubtful.or_else(|| self.groups().into_iter().find_map(group)) {
            return Err(format!(
                "{} may head steps or a note",
                self.quoted(doubtful.start)
            ));
        }
        self.label(&mut steps);
        match self.loose_paragraphs(&steps).first() {
            Some(loose) => Err(format!(
                "{loose} may belong to the step above it (indent it) or to those below (end it with a colon)"
            )),
            None => Ok(steps),
        }
    }

    /// For an item or a section.
    fn is_remedy(&self, part: &Range<usize>) -> bool {
        let line = self.body[part.clone()].lines().next().unwrap_or_default();
        let title = self.title().map_or("", |title| &title.words);
        names::begins_remedy(&MARKER.replace(line, ""), title)
    }

    /// The items and sections within a `step` that say what to do if it fails.
    pub(in crate::forge) fn remedies_in(&self, step: &Step) -> impl Iterator<Item = &Range<usize>> {
        let within = step.range.start + 1..step.range.end;
        let place = |at: usize| self.items.partition_point(|item| item.range.start < at);
        let items = self.items[place(within.start)..place(within.end)].iter();
        (items.map(|item| &item.range))
            .chain(self.headings_in(&within).iter().map(|own| &own.section))
            .filter(|part| self.is_remedy(part))
    }

    fn steps_beside(&self, aside: &[Range<usize>]) -> Result<Vec<Step>, String> {
        let goes_on = |section: &&Range<usize>| {
            self.lists_in(section)
                .iter()
                .find_map(|list| list.first_number)
                > Some(1)
        };
        if let Some(section) = aside.iter().find(goes_on) {
            return Err(format!(
                "the numbers go on under {}, which seems to head a note",
                self.quoted(section.start)
            ));
        }
        let mut steps = Page::without(self.body, aside).evident_steps()?;
        for step in &mut steps {
            let next = aside.partition_point(|section| section.start < step.tail.start);
            step.tail.end = aside
                .get(next)
                .map_or(step.tail.end, |next| next.start.min(step.tail.end));
        }
        Ok(steps)
    }

    /// The sections, and the lists after a label, that hold rules or remedies. They are in order, and none is in another.
    fn asides(&self, fit: Fit) -> Vec<Range<usize>> {
        let title = self.title().map_or("", |title| &title.words);
        let sections =
            (self.sections().iter()).filter(|own| names::heads_aside(&own.words, title, fit));
        // A list between two steps is about the one before it.
        let last_sequel = self.lists.iter().rfind(|list| list.first_number > Some(1));
        let labelled = |label: &Range<usize>| {
            let list = self.lists_in(&(label.end..self.body.len())).first()?;
            let is_next = self.body[label.end..list.start].trim_start().is_empty();
            let is_late = last_sequel.is_none_or(|sequel| sequel.start < label.start);
            let goes_on = list.first_number > Some(1);
            (is_next
                && (is_late || (goes_on && fit == Fit::Whole))
                && names::labels_aside(&self.body[label.clone()], title, fit))
            .then_some(label.start..list.end)
        };
        let all = (sections.map(|own| own.section.clone()))
            .chain(self.paragraphs.iter().filter_map(labelled));
        let mut aside = Vec::from_iter(all.sorted_by_key(|range| range.start));
        aside.dedup_by(|inner, outer| inner.start < outer.end);
        aside
    }
}
