//! The words under which a page groups its steps. A step is given alone, so it takes them along.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::{MARKER, Page, Step, names, without_marks};

/// Longer words stay where they are, as do those above so many others.
const MAX_BYTES: usize = 200;
const MAX_DEPTH: usize = 6;

/// A heading, an item's own words, or a line that leads into a list of steps.
struct Label {
    words: String,
    range: Range<usize>,
    /// Of what it stands over.
    end: usize,
}

impl Page<'_> {
    /// Gives each step the labels that stand over it and not over all. One that it directly follows leaves its place.
    pub(super) fn label(&self, steps: &mut [Step]) {
        let mut labels = self.labels(steps).into_iter().peekable();
        let mut open: Vec<Label> = Vec::new();
        for place in 0..steps.len() {
            let (earlier, [step, ..]) = steps.split_at_mut(place) else {
                continue;
            };
            let new = Vec::from_iter(labels.peeking_take_while(|own| own.range.start < step.start));
            for own in new.iter().rev() {
                if self.is_blank(&(own.range.end..step.start)) {
                    step.start = own.range.start;
                }
            }
            if let Some((last, label)) = earlier.last_mut().zip(new.first()) {
                last.end_by(label.range.start);
            }
            open.extend(new);
            open.retain(|own| step.range.start < own.end);
            open.drain(..open.len().saturating_sub(MAX_DEPTH));
            step.labels = Vec::from_iter(open.iter().map(|own| own.words.clone()));
        }
    }

    /// In order.
    fn labels(&self, steps: &[Step]) -> Vec<Label> {
        let first_after = |at: usize| steps.partition_point(|step| step.range.start < at);
        let label = |range: Range<usize>, end: usize, words_of: fn(&str) -> Cow<'_, str>| {
            let (first, count) = (
                first_after(range.start),
                first_after(end) - first_after(range.start),
            );
            let groups_steps =
                (1..steps.len()).contains(&count) && range.end <= steps[first].range.start;
            let text =
                (groups_steps && range.len() <= MAX_BYTES).then(|| &self.body[range.clone()])?;
            let words = words_of(text).split_whitespace().join(" ");
            let words = without_emphasis(words.trim_end_matches(':')).trim_end_matches(':');
            (!words.is_empty()).then(|| Label {
                words: words.into(),
                range,
                end,
            })
        };
        let headings = (self.sections().iter()).filter(|own| !names::heads_steps(&own.words));
        let headings = headings.filter_map(|own| {
            label(own.section.start..own.end, own.section.end, |text| {
                without_marks(text).into()
            })
        });
        let items = (self.groups().into_iter())
            .filter_map(|(own, end)| label(own, end, |text| MARKER.replace(text, "")));
        // Only up to the next paragraph, which may begin something else.
        let nexts = self.paragraphs.iter().skip(1).map(|next| next.start);
        let lines = (self.paragraphs.iter().zip(nexts.chain([self.body.len()]))).filter_map(
            |(own, next)| {
                let rest = own.end..next;
                let list = self.lists_in(&rest).first()?;
                let leads_in = may_lead_in(&self.body[own.clone()])
                    && self.is_blank(&(own.end..list.start))
                    && first_after(list.start) < first_after(list.end);
                let end = (self.headings_in(&rest).first()).map_or(next, |own| own.section.start);
                leads_in.then(|| label(own.clone(), end, |text| text.into()))?
            },
        );
        let all = headings.chain(items).chain(lines);
        all.sorted_by_key(|own| own.range.start).collect()
    }

    /// The words within lists that stand over other items, each with where those end.
    pub(super) fn groups(&self) -> Vec<(Range<usize>, usize)> {
        let mut leads = self.inner_leads.clone();
        leads.retain(|(own, _)| may_lead_in(&self.body[own.clone()]));
        let stops = self
            .code_blocks
            .iter()
            .chain(leads.iter().map(|(own, _)| own));
        let stops = Vec::from_iter(stops.map(|own| own.start).sorted());
        let parents = (self.items.iter().tuple_windows())
            .filter(|(item, next)| item.depth < next.depth)
            .map(|(item, next)| {
                let stop = stops.get(stops.partition_point(|stop| *stop < item.range.start));
                let end = next.range.start.min(*stop.unwrap_or(&usize::MAX));
                (item.range.start..end, item.range.end)
            });
        parents.chain(leads).collect()
    }

    /// The first words of each paragraph that is no label, though it stands between two `steps` and right above the second.
    pub(in crate::forge) fn loose_paragraphs(&self, steps: &[Step]) -> Vec<String> {
        let inner = self.inner_leads.iter().map(|(own, _)| own);
        let is_loose = |own: &&Range<usize>| {
            let (earlier, later) =
                steps.split_at(steps.partition_point(|step| step.range.start < own.start));
            (earlier.last().zip(later.first())).is_some_and(|(last, next)| {
                last.tail.contains(&own.start) && self.is_blank(&(own.end..next.range.start))
            })
        };
        let loose = self.paragraphs.iter().chain(inner).filter(is_loose);
        loose.map(|own| self.quoted(own.start)).collect()
    }
}

impl Step {
    fn end_by(&mut self, end: usize) {
        if end > self.range.start {
            self.range.end = self.range.end.min(end);
            self.tail = self.range.end..self.tail.end.min(end);
        }
    }
}

fn may_lead_in(paragraph: &str) -> bool {
    let line = paragraph.trim();
    without_emphasis(line).ends_with(':') || stands_for_heading(line)
}

/// It is emphasised as a whole, and is no sentence.
fn stands_for_heading(line: &str) -> bool {
    let words = without_emphasis(line);
    words != line && !words.ends_with(['.', '!', '?', '。', '！', '？'])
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
