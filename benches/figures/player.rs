//! A simulated Game of 24 player, with the error rates of GPT-4 in the Tree of Thoughts authors' search log.
//!
//! Its errors belong to the state: it always thinks of the same moves there, and always judges it the same,
//! so asking again is no cure. Only which of its moves it names first is left to chance.

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::game24::{GOAL, Move, State, is_solvable, legal_moves, solves, state_of};
use crate::support::{Seen, fill};

const SURE: f64 = 0.9;
const LIKELY: f64 = 0.5;
const IMPOSSIBLE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Player {
    pub(crate) seed: u64,
}

/// Both have the same error rates, and each its own errors.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Judge {
    Author,
    Scorer,
}

/// Where a list of steps ends.
pub(crate) fn state_after(puzzle: &str, steps: &[String]) -> State {
    steps
        .last()
        .and_then(|step| step.split_once("(left: ")?.1.split(')').next())
        .map_or(state_of(puzzle), state_of)
}

impl Player {
    fn fixed(self, about: impl Hash) -> Rng {
        let mut hasher = DefaultHasher::new();
        (self.seed, about).hash(&mut hasher);
        Rng::with_seed(hasher.finish())
    }

    fn moves(self, state: &State) -> Vec<String> {
        let (offered, legal, good) = match state.len() {
            4 => (9.5, 0.97, 0.24),
            3 => (6.4, 0.97, 0.17),
            2 => (4.0, 0.82, 0.23),
            _ => return Vec::new(),
        };
        let mut random = self.fixed(("moves", state));
        let (winning, losing): (Vec<_>, Vec<_>) = legal_moves(state)
            .into_iter()
            .partition(|step| is_solvable(&step.after()));
        let mut moves = Vec::new();
        for _ in 0..(offered + random.f64()) as usize {
            let draw = random.f64();
            let pool = if (draw < good && !winning.is_empty()) || losing.is_empty() {
                &winning
            } else {
                &losing
            };
            let step = pool[random.usize(..pool.len())].clone();
            // A slip in the last step is a false claim of 24.
            let slip = if state.len() == 2 {
                GOAL
            } else {
                step.result + 1
            };
            let step = if draw >= legal {
                Move {
                    result: slip,
                    ..step
                }
            } else {
                step
            }
            .to_string();
            moves.extend((!moves.contains(&step)).then_some(step));
        }
        moves
    }

    /// Up to `count` of its moves that are not among `tried`; once there are none, it repeats itself.
    pub(crate) fn propose(
        self,
        state: &State,
        tried: &[String],
        count: usize,
        chance: usize,
    ) -> Vec<String> {
        let mut moves = self.moves(state);
        self.fixed(("order", state, chance)).shuffle(&mut moves);
        moves.sort_by_key(|step| tried.contains(step));
        moves.iter().cycle().take(count).cloned().collect()
    }

    pub(crate) fn judge(self, judge: Judge, puzzle: &str, steps: &[String]) -> f64 {
        let state = state_after(puzzle, steps);
        let (sure, likely) = match (state.len(), is_solvable(&state)) {
            (3, true) => (0.41, 0.48),
            (3, false) => (0.002, 0.79),
            (2, true) => (0.93, 0.05),
            (2, false) => (0.0, 0.28),
            (_, false) => (0.0, 0.0),
            (_, true) => {
                return if self.fixed(("answer", judge, steps)).f64()
                    < if solves(puzzle, &steps.join(";")) {
                        0.74
                    } else {
                        0.18
                    } {
                    SURE
                } else {
                    IMPOSSIBLE
                };
            }
        };
        match self.fixed(("judge", judge, state)).f64() {
            draw if draw < sure => SURE,
            draw if draw < sure + likely => LIKELY,
            _ => IMPOSSIBLE,
        }
    }

    /// Goes on to the end with the first move that comes to mind, as a chain of thought does.
    fn finish(self, puzzle: &str, mut steps: Vec<String>, chance: usize) -> Vec<String> {
        while let Some(step) = self
            .propose(&state_after(puzzle, &steps), &[], 1, chance)
            .pop()
        {
            steps.push(step);
        }
        steps
    }

    /// Answers any of rtk's questions about the puzzle.
    pub(crate) fn reply(self, puzzle: &str, seen: &Seen) -> String {
        let question = seen.question();
        if seen.asks_for("ratings") {
            return self.ratings(puzzle, &question, seen.schema()).to_string();
        }
        if let Some(count) = seen
            .schema()
            .pointer("/properties/steps/maxItems")
            .filter(|_| question.contains("Propose"))
        {
            let path = texts(listed(&question, "Steps so far:"));
            let tried = texts(listed(&question, "Already tried from here:"));
            let mut moves = self.propose(
                &state_after(puzzle, &path),
                &tried,
                count.as_u64().unwrap() as usize,
                tried.len(),
            );
            moves.extend(moves.is_empty().then(|| path[path.len() - 1].clone()));
            let thought = |step: String| {
                let steps = [path.as_slice(), std::slice::from_ref(&step)].concat();
                json!({"thought": step, "answer": (state_after(puzzle, &steps) == [GOAL]).then(|| steps.join("; ")), "score": self.judge(Judge::Author, puzzle, &steps)})
            };
            return json!({"thoughts": moves.into_iter().map(thought).collect::<Value>()})
                .to_string();
        }
        let answer = self
            .finish(
                puzzle,
                texts(listed(&question, "A promising path:")),
                seen.number,
            )
            .join("; ");
        if !seen.asks_for_json() {
            return format!("Answer: {answer}");
        }
        let claim = question
            .split_once("Answer:\n")
            .or(question.split_once("Its answer: "))
            .and_then(|(_, rest)| rest.lines().next());
        let score = claim.map_or(LIKELY, |claim| {
            self.judge(
                Judge::Scorer,
                puzzle,
                &claim.split("; ").map(Into::into).collect::<Vec<_>>(),
            )
        });
        fill(seen.schema(), "", &mut |name, _| {
            [("answer", json!(answer)), ("score", json!(score))]
                .into_iter()
                .find(|(own, _)| *own == name)
                .map(|(_, value)| value)
        })
        .to_string()
    }

    fn ratings(self, puzzle: &str, question: &str, schema: &Value) -> Value {
        let candidates = schema
            .pointer("/properties/ratings/items/properties/duplicate/anyOf/0/properties/of/enum")
            .and_then(Value::as_array);
        let mut known = listed(question, "Thoughts elsewhere:");
        let mut ratings = Vec::new();
        for group in question.split("\n\n") {
            for (id, step) in listed(group, "Next steps to rate:") {
                let steps = [texts(listed(group, "Steps so far:")), vec![step.clone()]].concat();
                let is_twin = |(other, text): &&(String, String)| {
                    state_after(puzzle, std::slice::from_ref(text)) == state_after(puzzle, &steps)
                        && candidates.is_some_and(|ids| ids.contains(&json!(other)))
                };
                let duplicate = known
                    .iter()
                    .find(is_twin)
                    .map(|(other, _)| json!({"of": other, "similarity": 1}));
                ratings.push(
                    json!({"id": id, "score": self.judge(Judge::Scorer, puzzle, &steps), "duplicate": duplicate}),
                );
                known.push((id, step));
            }
        }
        json!({"ratings": ratings})
    }
}

/// The `[id] thought` lines under a heading of the prompt.
fn listed(question: &str, heading: &str) -> Vec<(String, String)> {
    let lines = question
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .map_while(|line| line.strip_prefix('[')?.split_once("] "));
    lines
        .map(|(id, text)| (id.into(), text.split(" Answer: ").next().unwrap().into()))
        .collect()
}

fn texts(lines: Vec<(String, String)>) -> Vec<String> {
    lines.into_iter().map(|(_, text)| text).collect()
}
