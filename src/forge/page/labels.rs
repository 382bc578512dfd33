//! The words under which a page groups its steps. A step is given alone, so it takes them along.

use std::ops::Range;

use itertools::Itertools;

use super::{Page, Shape, Step, names, without_marks};

/// Longer words stay where they are, as do those above so many others.
const MAX_BYTES: usize = 200;
const MAX_DEPTH: usize = 6;

/// A heading, the first line of an item, or a line that leads into a list.
struct Label {
    words: Range<usize>,
    /// Of what it stands over.
    end: usize,
}

impl Page<'_> {
    /// Gives each step the labels that stand over it and not over all. One that it directly follows leaves its place.
    pub(in crate::forge) fn label(&self, steps: &mut [Step]) {
        let mut labels = self.labels(steps).into_iter().peekable();
        let mut open: Vec<Label> = Vec::new();
        for step in steps
            .iter_mut()
            .filter(|step| !matches!(step.shape, Shape::Section(_)))
        {
            open.extend(labels.peeking_take_while(|own| own.words.start < step.range.start));
            open.retain(|own| step.range.start < own.end);
            open.drain(..open.len().saturating_sub(MAX_DEPTH));
            step.labels = Vec::from_iter(open.iter().map(|own| self.words_of(own)));
            for own in open.iter().rev() {
                if self.is_blank(&(own.words.end..step.start)) {
                    step.start = own.words.start;
                }
            }
        }
        for next in 1..steps.len() {
            let start = steps[next].start;
            let tail = &mut steps[next - 1].tail;
            tail.end = start.clamp(tail.start, tail.end);
        }
    }

    /// In order.
    fn labels(&self, steps: &[Step]) -> Vec<Label> {
        let headings = self
            .sections()
            .iter()
            .filter(|own| !names::heads_steps(&own.words));
        let headings = headings.map(|own| Label {
            words: own.section.start..own.end,
            end: own.section.end,
        });
        let items = self.items.iter().filter_map(|item| {
            let line = self.body[item.range.clone()].lines().next()?;
            Some(Label {
                words: item.range.start..item.range.start + line.len(),
                end: item.range.end,
            })
        });
        let lines = self
            .paragraphs
            .iter()
            .enumerate()
            .filter_map(|(place, own)| {
                let line = self.body[own.clone()].trim();
                let rest = own.end
                    ..(self.paragraphs.get(place + 1)).map_or(self.body.len(), |next| next.start);
                let list = self.lists_in(&rest).first()?;
                let heading = self.headings_in(&rest).first();
                let is_label = line.ends_with(':') || without_emphasis(line) != line;
                (is_label && self.is_blank(&(own.end..list.start))).then(|| Label {
                    words: own.clone(),
                    end: heading.map_or(rest.end, |heading| heading.section.start),
                })
            });
        let groups_steps = |own: &Label| {
            let first = steps.partition_point(|step| step.range.end <= own.words.start);
            let count = steps[first..].partition_point(|step| step.range.start < own.end);
            (1..steps.len()).contains(&count)
                && own.words.end <= steps[first].range.start
                && own.words.len() <= MAX_BYTES
                && !self.words_of(own).is_empty()
        };
        let all = headings.chain(items).chain(lines).filter(groups_steps);
        all.sorted_by_key(|own| own.words.start).collect()
    }

    fn words_of(&self, label: &Label) -> String {
        let mut words = without_marks(&self.body[label.words.clone()])
            .split_whitespace()
            .peekable();
        words.next_if(|first| ["-", "*", "+"].contains(first));
        let words = words.join(" ");
        without_emphasis(words.trim_end_matches(':'))
            .trim_end_matches(':')
            .into()
    }
}

/// That around all of it.
fn without_emphasis(line: &str) -> &str {
    let within = |mark| {
        line.strip_prefix(mark)?
            .strip_suffix(mark)
            .filter(|words| !words.contains(mark))
    };
    ["**", "__", "*", "_"]
        .into_iter()
        .find_map(within)
        .unwrap_or(line)
}
