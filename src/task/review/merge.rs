//! Making one finding of those that say the same.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::Placement;
use crate::task::verdict::Finding;
use crate::text;

/// Two reviewers may pin one fault to lines that are so far apart.
const NEARBY_LINES: u64 = 3;
/// The share of their words that two texts must have in common to be taken for one.
const ALIKE: f64 = 0.6;

struct Merged {
    finding: Finding,
    reviewers: BTreeSet<usize>,
}

/// Each finding comes with the index of its reviewer in `names`. No wording is lost: the gravest leads, and the others
/// stand in `also`.
pub(super) fn merged(all: Vec<(usize, Finding)>, names: &[String]) -> Vec<Finding> {
    let mut by_file: BTreeMap<Option<String>, BTreeMap<Option<u64>, Vec<Merged>>> = BTreeMap::new();
    for (reviewer, finding) in all {
        let by_line = by_file.entry(finding.file.clone()).or_default();
        let [first, last] = [u64::saturating_sub, u64::saturating_add]
            .map(|step| finding.line.map(|line| step(line, NEARBY_LINES)));
        let nearby = by_line.range_mut(first..=last).flat_map(|(_, all)| all);
        let same = nearby.filter(|known| known.is_same_as(&finding, reviewer));
        match same.min_by_key(|known| known.finding.line != finding.line) {
            Some(known) => known.absorb(finding, reviewer),
            None => by_line.entry(finding.line).or_default().push(Merged {
                finding,
                reviewers: [reviewer].into(),
            }),
        }
    }
    let groups = by_file
        .into_values()
        .flat_map(BTreeMap::into_values)
        .flatten();
    let mut findings: Vec<Finding> = groups.map(|group| group.credited(names)).collect();
    findings.sort_by_key(|finding| {
        (
            std::cmp::Reverse((finding.severity, finding.grounds.agreement)),
            finding.file.is_none(),
        )
    });
    findings
}

impl Merged {
    fn is_same_as(&self, other: &Finding, reviewer: usize) -> bool {
        let is_same_line = self.finding.line == other.line;
        let is_alike = || likeness(&self.finding.text, &other.text) >= ALIKE;
        if !self.reviewers.contains(&reviewer) {
            return (is_same_line && other.line.is_some()) || is_alike();
        }
        // One reviewer may well find the same fault in two lines, or two faults in one.
        let is_exact = other.grounds.placement == Some(Placement::Exact);
        is_same_line && (self.finding.text == other.text || (is_exact && is_alike()))
    }

    fn absorb(&mut self, mut other: Finding, reviewer: usize) {
        self.reviewers.insert(reviewer);
        let own = &mut self.finding;
        if other.severity > own.severity {
            own.severity = other.severity;
            std::mem::swap(&mut own.text, &mut other.text);
            own.grounds.also.retain(|text| *text != own.text);
        }
        if other.text != own.text && !own.grounds.also.contains(&other.text) {
            own.grounds.also.push(other.text);
        }
    }

    fn credited(mut self, names: &[String]) -> Finding {
        self.finding.grounds.agreement = Some(self.reviewers.len());
        self.finding.grounds.found_by = self
            .reviewers
            .iter()
            .map(|index| names[*index].clone())
            .collect();
        self.finding
    }
}

fn likeness(a: &str, b: &str) -> f64 {
    let [a, b] = [a, b].map(|text| BTreeSet::from_iter(text::terms(text)));
    a.intersection(&b).count() as f64 / a.union(&b).count().max(1) as f64
}
