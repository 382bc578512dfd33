//! The different answers, each with its votes.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use super::{Room, View, dim, mark, prose, words};
use crate::answer::Gist;
use crate::cli::ui::aside;
use crate::run::{Event, EventKind, Particulars};

const LONGEST_BAR: usize = 12;

pub(super) struct Tally {
    problem: String,
    answers: Vec<Answer>,
    /// The index of each sample's answer.
    votes: HashMap<String, usize>,
}

struct Answer {
    text: String,
    gists: Vec<Gist>,
    by_program: usize,
    /// Whether the check has passed it, and what it said.
    checked: Option<(bool, String)>,
}

impl Tally {
    pub(super) fn new(problem: &str) -> Self {
        Self {
            problem: problem.into(),
            answers: Vec::new(),
            votes: HashMap::new(),
        }
    }

    fn cast(&mut self, sample: String, event: &Event) {
        let gist = Gist::of(&event.content, &self.problem);
        let is_same = |answer: &Answer| answer.gists.iter().all(|other| other.is_same(&gist));
        let index = self.answers.iter().position(is_same).unwrap_or_else(|| {
            self.answers.push(Answer {
                text: prose(&event.content),
                gists: Vec::new(),
                by_program: 0,
                checked: None,
            });
            self.answers.len() - 1
        });
        self.answers[index].gists.push(gist);
        self.answers[index].by_program += usize::from(event.particulars == Particulars::ByProgram);
        self.votes.insert(sample, index);
    }
}

impl View for Tally {
    fn take(&mut self, event: &Event) -> bool {
        let sample = event.node_id.clone().unwrap_or_default();
        match (event.kind, self.votes.get(&sample)) {
            (EventKind::Solution, _) => self.cast(sample, event),
            (EventKind::Check, Some(index)) => {
                self.answers[*index].checked =
                    event.passed.map(|passed| (passed, words(&event.content)));
                // One answer alone has no tally to show this in.
                return self.votes.len() > 1;
            }
            _ => return false,
        }
        true
    }

    fn lines(&self, room: Room) -> Vec<String> {
        let Some(lead) = self
            .answers
            .iter()
            .map(|answer| answer.gists.len())
            .max()
            .filter(|_| self.votes.len() > 1)
        else {
            return Vec::new();
        };
        let rank = |answer: &&Answer| {
            Reverse((
                matches!(answer.checked, Some((true, _))),
                answer.gists.len(),
            ))
        };
        let mut lines = Vec::new();
        for (answer, place) in self.answers.iter().sorted_by_key(rank).zip(0..) {
            if lines.len() + 3 > room.height && place > 0 {
                lines.push(dim(&format!("… and {} more", self.answers.len() - place)));
                break;
            }
            let (votes, longest) = (answer.gists.len(), lead.min(LONGEST_BAR));
            let bar = format!("{:<longest$}", "█".repeat((votes * longest).div_ceil(lead)));
            let count = format!("{} {votes:>2} ", aside().cyan().apply_to(bar));
            let programs = (answer.by_program > 0)
                .then(|| dim(&format!("  ({} by a program)", answer.by_program)));
            let checked = answer
                .checked
                .as_ref()
                .map_or(String::new(), |(passed, _)| mark(Some(*passed)) + " ");
            lines.push(format!(
                "{count} {checked}{}{}",
                answer.text,
                programs.unwrap_or_default()
            ));
            if let Some((false, said)) = &answer.checked {
                lines.push(format!("{:longest$}       {}", "", dim(said)));
            }
        }
        lines
    }
}
