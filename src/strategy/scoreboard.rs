//! Keeping the text answer with the best score, for the strategies that give several.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::check::Score;
use crate::run::{Best, Candidate, Evaluation, Flow, Run};
use crate::store::Status;
use crate::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Goal {
    #[default]
    Minimize,
    Maximize,
    Faster,
}

impl Goal {
    /// Turns a score into a cost, of which less is better, and back.
    pub(crate) fn flip(self, value: f64) -> f64 {
        if self == Self::Maximize {
            -value
        } else {
            value
        }
    }

    /// Refuses a score whose increase is surely not what is wanted.
    pub(crate) fn admit(self, score: &Score) -> Result<(), String> {
        match self == Self::Maximize && score.is_timing() {
            true => Err("it printed a timing, of which less is better; minimize that, or print the score alone on the last line".into()),
            false => Ok(()),
        }
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Minimize => "The score is to be as low as can be.",
            Self::Maximize => "The score is to be as high as can be.",
            Self::Faster => {
                "The score is the running time in seconds, and is to be as low as can be."
            }
        }
    }
}

pub(crate) struct Scoreboard {
    pub(crate) goal: Goal,
    /// No answer sets the form in which a score is printed, so the largest of these counts.
    groups: Vec<Group>,
}

/// Answers whose scores can be compared.
struct Group {
    size: usize,
    /// The others are given in its unit.
    first: Entry,
    /// The earliest of those with the best score, and that score.
    leader: (f64, Entry),
}

#[derive(Clone)]
struct Entry {
    score: Score,
    candidate: Candidate,
}

impl Entry {
    /// A command may quote the answer beside its score.
    fn in_unit_of(&self, other: &Self) -> Result<f64, String> {
        let is_quoted = |word: &str| {
            (self.candidate.text.contains(word)) || other.candidate.text.contains(word)
        };
        self.score.in_unit_of(&other.score, is_quoted)
    }
}

impl Group {
    fn number_of(&self, entry: &Entry) -> Result<f64, String> {
        entry.in_unit_of(&self.leader.1)?;
        entry.in_unit_of(&self.first)
    }
}

impl Scoreboard {
    pub(crate) fn new(goal: Goal) -> Self {
        Self {
            goal,
            groups: Vec::new(),
        }
    }

    /// Scores an answer, unless it has failed the check. The inner error says what spoke against it.
    pub(crate) async fn enter(
        &mut self,
        run: &Run,
        node: &str,
        answer: &str,
        evaluation: &Evaluation,
    ) -> Flow<Result<f64, String>> {
        if let Some(failure) = evaluation.failure() {
            return Ok(Err(failure.into()));
        }
        let score = run.score(answer).await?.and_then(|score| {
            self.goal.admit(&score)?;
            let candidate = Candidate::answer(answer, evaluation.clone());
            self.place(Entry { score, candidate })
        });
        if self.groups.len() > 1 {
            run.warn("not all scores can be compared; only those in the commonest form count, if there is one");
        }
        let unit = self.largest().map_or("", |group| group.first.score.unit());
        let comment = &score.clone().map_or_else(
            |fault| fault,
            |score| format!("scores {}", with_unit(score, unit)),
        );
        run.comment_on(&format!("score/{node}"), node, comment);
        Ok(score)
    }

    /// Gives its score among the largest group's.
    fn place(&mut self, entry: Entry) -> Result<f64, String> {
        let mut groups = self.groups.iter_mut();
        match groups.find_map(|group| Some((group.number_of(&entry).ok()?, group))) {
            Some((number, group)) => {
                group.size += 1;
                if self.goal.flip(number) < self.goal.flip(group.leader.0) {
                    group.leader = (number, entry.clone());
                }
            }
            None => self.groups.push(Group {
                size: 1,
                first: entry.clone(),
                leader: (entry.score.number, entry.clone()),
            }),
        }
        self.groups.sort_by_key(|group| Reverse(group.size));
        self.groups[0].number_of(&entry)
    }

    fn largest(&self) -> Option<&Group> {
        self.groups.first()
    }

    pub(crate) fn best_score(&self) -> Option<f64> {
        self.largest().map(|group| group.leader.0)
    }

    pub(crate) fn best_answer(&self) -> Option<&str> {
        (self.largest()).map(|group| group.leader.1.candidate.text.as_str())
    }

    /// Puts the leader in the place of `best`. Without one, or with two that cannot be compared, nothing is settled.
    pub(crate) fn settle(self, best: &mut Best) -> Status {
        let mut groups = self.groups.into_iter();
        let Some(Group { size, leader, .. }) = groups.next() else {
            return Status::Unsettled;
        };
        let is_clear = groups.all(|other| other.size < size);
        let status = Status::of(&leader.1.candidate.evaluation, true).filter(|_| is_clear);
        *best = Best(Some(leader.1.candidate));
        status.unwrap_or(Status::Unsettled)
    }
}

pub(crate) fn with_unit(score: f64, unit: &str) -> String {
    format!("{} {unit}", text::figure(score)).trim_end().into()
}
