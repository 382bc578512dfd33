//! The words under which a page groups its steps. A step is given alone, so it takes them along.

use std::ops::Range;

use itertools::Itertools;

use super::{Page, Shape, Step, names, without_marks};

/// Longer words stay where they are.
const MAX_BYTES: usize = 200;

#[derive(PartialEq)]
struct Label {
    words: Range<usize>,
    /// It holds up to there, or up to the next label.
    end: usize,
}

impl Page<'_> {
    pub(in crate::forge) fn label(&self, steps: &mut [Step]) {
        let labels = self.labels(steps);
        let first_from = |at: usize| labels.partition_point(|own| own.words.start < at);
        let over = |step: &Step| {
            let last = labels[..first_from(step.range.start)].last();
            last.filter(|own| step.range.start < own.end)
        };
        if steps.iter().map(over).all_equal() {
            return;
        }
        let title = self.title().map(|title| title.end);
        let says_something = |words: &Range<usize>| {
            words.len() <= MAX_BYTES
                && Some(words.end) != title
                && !names::heads_steps(&self.body[words.clone()])
        };
        for step in steps
            .iter_mut()
            .filter(|step| !matches!(step.shape, Shape::Section(_)))
        {
            step.label = over(step)
                .map(|own| own.words.clone())
                .filter(says_something);
            if let Some(next) = labels.get(first_from(step.tail.start)) {
                step.tail.end = step.tail.end.min(next.words.start);
            }
        }
    }

    /// In order: the headings, the items with steps in them, and the lines that end in a colon and lead into a step.
    fn labels(&self, steps: &[Step]) -> Vec<Label> {
        let step_after = |at: usize| {
            let next = steps.get(steps.partition_point(|step| step.range.end <= at));
            next.map(|step| step.range.start)
        };
        let headings = self.headings.iter().map(|own| Label {
            words: own.section.start..own.end,
            end: own.section.end,
        });
        let items = self.items.iter().filter_map(|item| {
            let inner = step_after(item.range.start).filter(|step| item.range.contains(step))?;
            let line = self.body[item.range.start..inner].lines().next()?;
            Some(Label {
                words: item.range.start..item.range.start + line.len(),
                end: item.range.end,
            })
        });
        let leads_in = |own: &&Range<usize>| {
            let words = self.body[(*own).clone()].trim_end_matches(['*', '\n', ' ']);
            words.ends_with(':')
                && step_after(own.start).is_some_and(|step| self.is_blank(&(own.end..step)))
        };
        let lines = self.paragraphs.iter().filter(leads_in).map(|own| Label {
            words: own.clone(),
            end: self.body.len(),
        });
        let is_over_step = |own: &Label| {
            !self.words_of_label(&own.words).is_empty()
                && step_after(own.words.start).is_some_and(|step| own.words.end <= step)
        };
        let all = headings.chain(items).chain(lines).filter(is_over_step);
        all.sorted_by_key(|own| own.words.start).collect()
    }

    pub(in crate::forge) fn words_of_label(&self, label: &Range<usize>) -> String {
        let mut words = without_marks(&self.body[label.clone()])
            .split_whitespace()
            .peekable();
        words.next_if(|first| ["-", "*", "+"].contains(first));
        words
            .join(" ")
            .replace("**", "")
            .trim_end_matches(':')
            .into()
    }
}
