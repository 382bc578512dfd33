//! Each attempt: its idea, and what spoke for or against it.

use std::collections::BTreeMap;

use super::{Room, View, bold, dim, hanging, mark, number_in, prose, score, words};
use crate::run::{Event, EventKind, Particulars};

#[derive(Default)]
pub(super) struct Attempts(BTreeMap<usize, Attempt>);

#[derive(Default)]
struct Attempt {
    idea: String,
    answer: String,
    passed: Option<bool>,
    score: Option<f64>,
    /// Each with its label.
    evidence: Vec<(&'static str, String)>,
}

impl View for Attempts {
    fn take(&mut self, event: &Event) -> bool {
        let number = match event.particulars {
            Particulars::Stage(number) => Some(number),
            _ => number_in(event, 'a'),
        };
        let Some(attempt) = number.map(|number| self.0.entry(number).or_default()) else {
            return false;
        };
        let said = match event.kind {
            EventKind::Check => words(&event.content),
            _ => prose(&event.content),
        };
        let label = match event.kind {
            EventKind::Thought if attempt.idea.is_empty() => {
                attempt.idea = said;
                return true;
            }
            EventKind::Solution => {
                attempt.answer = said;
                return true;
            }
            EventKind::Check if attempt.passed.is_some() => "then",
            EventKind::Check => "check",
            EventKind::Evaluation if event.score.is_some() => "judge",
            EventKind::Evaluation => "found",
            EventKind::Lesson => "lesson",
            _ => return true,
        };
        attempt.passed = event.passed.or(attempt.passed);
        attempt.score = event.score.or(attempt.score);
        if !said.is_empty() {
            attempt.evidence.push((label, said));
        }
        true
    }

    fn lines(&self, room: Room) -> Vec<String> {
        let mut lines = Vec::new();
        for (number, attempt) in &self.0 {
            let title = bold(&format!("attempt {number}"));
            let line = format!(
                "{} {title}  {}{}",
                mark(attempt.passed),
                score(attempt.score),
                attempt.answer
            );
            lines.push(line.trim_end().into());
            let has_idea = !attempt.idea.is_empty() && attempt.idea != attempt.answer;
            let idea = has_idea.then_some(("idea", &attempt.idea, 1));
            let evidence = attempt
                .evidence
                .iter()
                .map(|(label, said)| (*label, said, 2));
            for (label, said, most) in idea.into_iter().chain(evidence) {
                lines.extend(hanging(
                    &dim(&format!("  {label:<7}")),
                    said,
                    room.width,
                    most,
                ));
            }
        }
        lines
    }
}
