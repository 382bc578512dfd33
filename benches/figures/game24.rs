//! The Game of 24: make 24 from four numbers, using each once.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use num_rational::Rational64;

pub(crate) const DATA: (&str, &str) = (
    "GAME24_DIR",
    "a folder with the Tree of Thoughts authors' 24.csv and chain-of-thought log",
);
pub(crate) const GOAL: Rational64 = Rational64::new_raw(24, 1);

/// The numbers that are left, in order.
pub(crate) type State = Vec<Rational64>;

pub(crate) fn puzzles(folder: &str) -> Vec<String> {
    let table = std::fs::read_to_string(format!("{folder}/24.csv")).unwrap();
    table
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(1).unwrap().to_owned())
        .collect()
}

pub(crate) fn state_of(numbers: &str) -> State {
    let mut state: State = numbers
        .split_whitespace()
        .filter_map(|number| number.parse().ok())
        .collect();
    state.sort();
    state
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Move {
    pub(crate) operands: [Rational64; 2],
    pub(crate) operator: char,
    pub(crate) result: Rational64,
    pub(crate) others: State,
}

impl Move {
    pub(crate) fn after(&self) -> State {
        let mut state = [self.others.as_slice(), &[self.result]].concat();
        state.sort();
        state
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let left: Vec<_> = self.after().iter().map(ToString::to_string).collect();
        write!(
            f,
            "{} {} {} = {} (left: {})",
            self.operands[0],
            self.operator,
            self.operands[1],
            self.result,
            left.join(" ")
        )
    }
}

pub(crate) fn legal_moves(state: &State) -> Vec<Move> {
    let mut moves = Vec::new();
    for (first, second) in (0..state.len())
        .flat_map(|first| (0..state.len()).map(move |second| (first, second)))
        .filter(|(first, second)| first != second)
    {
        let a = state[first];
        let b = state[second];
        let others: State = (0..state.len())
            .filter(|index| ![first, second].contains(index))
            .map(|index| state[index])
            .collect();
        let results = [
            ('+', (a <= b).then(|| a + b)),
            ('*', (a <= b).then(|| a * b)),
            ('-', Some(a - b)),
            ('/', (b != 0.into()).then(|| a / b)),
        ];
        for (operator, result) in results {
            let found = result.map(|result| Move {
                operands: [a, b],
                operator,
                result,
                others: others.clone(),
            });
            moves.extend(found.filter(|found| !moves.contains(found)));
        }
    }
    moves
}

pub(crate) fn is_solvable(state: &State) -> bool {
    static KNOWN: Mutex<BTreeMap<State, bool>> = Mutex::new(BTreeMap::new());
    let known = KNOWN.lock().unwrap().get(state).copied();
    known.unwrap_or_else(|| {
        let found = *state == [GOAL]
            || legal_moves(state)
                .iter()
                .any(|step| is_solvable(&step.after()));
        KNOWN.lock().unwrap().insert(state.clone(), found);
        found
    })
}

/// Whether `steps`, separated by semicolons, lead legally from the puzzle to 24.
pub(crate) fn solves(puzzle: &str, steps: &str) -> bool {
    let follow = |state: State, step: &str| {
        legal_moves(&state)
            .into_iter()
            .find(|legal| legal.to_string() == step.trim())
            .map(|legal| legal.after())
    };
    steps.split(';').try_fold(state_of(puzzle), follow) == Some(vec![GOAL])
}
