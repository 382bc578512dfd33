//! GPT-4's recorded Game of 24 samples, served to `rtk vote` in their own order.

use num_rational::Rational64;
use serde_json::Value;

use crate::game24::{self, DATA, GOAL, State, state_of};
use crate::support::{Act, Endpoint, Home};
use crate::{heading, needs};

const LOG: &str = "gpt-4_0.7_naive_cot_sample_100_start900_end1000.json";

/// The expression on a sample's last line, as its authors read it.
fn answer_of(sample: &str) -> String {
    let line = sample
        .trim()
        .lines()
        .last()
        .unwrap_or_default()
        .to_lowercase()
        .replace("answer: ", "");
    Some(line.split('=').next().unwrap_or_default().trim().to_owned())
        .filter(|answer| !answer.is_empty())
        .unwrap_or("none".into())
}

/// Evaluates from `level` up: sums, products, then numbers and brackets. The numbers go to `used`.
fn value(rest: &mut &str, level: usize, used: &mut State) -> Option<Rational64> {
    let Some(operators) = [['+', '-'], ['*', '/']].get(level) else {
        if let Some(inside) = rest.strip_prefix('(') {
            *rest = inside;
            let inner = value(rest, 0, used)?;
            *rest = rest.strip_prefix(')')?;
            return Some(inner);
        }
        let (digits, later) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(rest.len()),
        );
        *rest = later;
        return Some(*used.push_mut(digits.parse::<u8>().ok().map(i64::from)?.into()));
    };
    let mut left = value(rest, level + 1, used)?;
    while let Some(operator) = rest.chars().next().filter(|c| operators.contains(c)) {
        *rest = &rest[1..];
        left = match (operator, value(rest, level + 1, used)?) {
            ('+', right) => left + right,
            ('-', right) => left - right,
            ('*', right) => left * right,
            (_, right) => (right != 0.into()).then(|| left / right)?,
        };
    }
    Some(left)
}

/// This program as the `--check` command. It knows the rules, and nothing of the log's labels.
pub(crate) fn check() -> i32 {
    let puzzle = std::fs::read_to_string(std::env::var("REASONING_PROBLEM_FILE").unwrap()).unwrap();
    let answer: String = std::io::read_to_string(std::io::stdin())
        .unwrap()
        .split_whitespace()
        .collect();
    let mut rest = answer.as_str();
    let mut used = State::new();
    let result = value(&mut rest, 0, &mut used);
    used.sort();
    i32::from(!(result == Some(GOAL) && rest.is_empty() && used == state_of(&puzzle)))
}

pub(crate) fn run() {
    let Some(folder) = needs(DATA.0, DATA.1) else {
        return;
    };
    let puzzles = game24::puzzles(&folder);
    let log = std::fs::read(format!("{folder}/{LOG}")).unwrap();
    let check = format!("'{}' check24", std::env::current_exe().unwrap().display());
    // A sample's number travels as its model's name, so the order of arrival does not matter.
    let models = (0..100)
        .map(|number| number.to_string())
        .collect::<Vec<_>>()
        .join(",");
    heading(&[
        "`vote --max-samples 100`",
        "Right, by the authors' labels",
        "Verified",
        "Verified wrongly",
        "Mean samples",
        "Published",
    ]);
    for (name, flags, published) in [
        ("with `--check`", &["--check", &check][..], 49),
        ("without", &[], 9),
    ] {
        let mut right = 0;
        let mut verified = 0;
        let mut wrongly = 0;
        let mut samples = 0;
        for entry in serde_json::from_slice::<Vec<Value>>(&log).unwrap() {
            let answers: Vec<_> = entry["ys"]
                .as_array()
                .unwrap()
                .iter()
                .map(|sample| answer_of(sample.as_str().unwrap()))
                .collect();
            let served = answers.clone();
            let endpoint = Endpoint::new(move |seen| {
                let number: usize = seen.body["model"].as_str().unwrap().parse().unwrap();
                Act::Say(format!("Answer: {}", served[number]))
            });
            let puzzle = &puzzles[entry["idx"].as_u64().unwrap() as usize];
            let outcome = Home::with(&endpoint)
                .run(
                    &[
                        &[
                            "vote",
                            puzzle,
                            "--max-samples",
                            "100",
                            "--models",
                            &models,
                            "--json",
                            "-q",
                        ],
                        flags,
                    ]
                    .concat(),
                )
                .json();
            let is_right = answers
                .iter()
                .position(|answer| outcome["final_answer"] == *answer)
                .is_some_and(|sample| entry["infos"][sample]["r"] == 1);
            right += usize::from(is_right);
            verified += usize::from(outcome["status"] == "verified");
            wrongly += usize::from(outcome["status"] == "verified" && !is_right);
            samples += endpoint.calls().len();
        }
        println!(
            "| {name} | {right} | {verified} | {wrongly} | {:.1} | {published} |",
            samples as f64 / 100.0
        );
    }
}
