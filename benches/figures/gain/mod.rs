//! Whether rtk is right more often than one plain call, and at what cost. The model's code is graded unconfined.

mod chart;
mod grading;
mod repairs;
#[allow(dead_code, unused_imports)]
#[path = "../../../src/eval/statistics.rs"]
mod statistics;

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::quality::Trials;
use crate::{heading, json_lines, needs};

/// Ample for these tasks. Without it, a small model that goes round in circles fills its whole context.
const REPLY_LIMIT: [&str; 2] = ["--max-tokens", "768"];
const BBH_TASKS: [&str; 4] = [
    "date_understanding",
    "object_counting",
    "word_sorting",
    "multistep_arithmetic_two",
];
/// How much of the gain is owed to the line that `auto` adds to the problem.
const FIRST_CALL: &str = "auto --quick-select";
const STRATEGY_ROWS: usize = 30;

#[derive(Deserialize)]
struct Question {
    #[serde(alias = "question", alias = "input")]
    problem: String,
    #[serde(alias = "target")]
    answer: String,
}

/// One way of answering a set of rows.
struct Arm {
    name: String,
    right: Vec<bool>,
    tokens: u64,
}

/// The first arm is the plain call, and the last is rtk's default.
struct Set {
    name: &'static str,
    arms: Vec<Arm>,
}

/// With `GAIN_TUNING`, the rows on which prompts and policies are chosen. The others are only for publishing.
fn rows(tuning: Range<usize>, published: Range<usize>) -> Range<usize> {
    std::env::var_os("GAIN_TUNING").map_or(published, |_| tuning)
}

/// `GAIN_SETS=gsm8k,bbh` takes only those, and `GAIN_CHART` names a file for the chart.
pub(crate) fn run() {
    let Some(trials) = Trials::from_environment() else {
        return;
    };
    let is_wanted = |set: &str| std::env::var("GAIN_SETS").map_or(true, |sets| sets.contains(set));
    let arms = ["ask", "program", FIRST_CALL, "auto"];
    let mut sets = Vec::new();
    if is_wanted("gsm8k") {
        sets.push(Set::asked("GSM8K", &trials, &gsm8k(&trials), &arms));
    }
    if let Some(questions) = is_wanted("bbh").then(bbh).flatten() {
        sets.push(Set::asked("BIG-Bench Hard", &trials, &questions, &arms));
    }
    if is_wanted("humanevalfix") {
        sets.push(repairs::run(&trials));
    }
    sets.iter().for_each(Set::print);
    if is_wanted("facts") {
        let rows = include_str!("facts.txt")
            .lines()
            .map(|line| json!({"problem": line}));
        let rows = Vec::from_iter(rows);
        let [ask, auto] = ["ask", "auto"].map(|arm| tokens(&answers(&trials, &rows, arm)));
        let ratio = auto as f64 / ask as f64;
        println!(
            "On {} questions of fact or writing, `auto` takes {auto} tokens, {ratio:.2} times `ask`'s.",
            rows.len()
        );
    }
    if let Some(path) = std::env::var_os("GAIN_CHART") {
        std::fs::write(path, chart::of(&sets)).unwrap();
    }
}

/// The dearer strategies, on a few of the same rows.
pub(crate) fn strategies() {
    let Some(trials) = Trials::from_environment() else {
        return;
    };
    let arms = ["ask", "vote", "reflexion", "dialectic", "got", "auto"];
    Set::asked("GSM8K", &trials, &gsm8k(&trials)[..STRATEGY_ROWS], &arms).print();
}

fn gsm8k(trials: &Trials) -> Vec<Question> {
    let mut all: Vec<Question> = json_lines(&trials.tasks, "gsm8k.jsonl");
    let result_only = |question: Question| Question {
        answer: question.answer.rsplit("#### ").next().unwrap().into(),
        ..question
    };
    all.drain(rows(0..60, 200..300)).map(result_only).collect()
}

fn bbh() -> Option<Vec<Question>> {
    let folder = needs("BBH_DIR", "the `bbh` folder of BIG-Bench Hard")?;
    let of_task = |task| {
        let file = std::fs::read(format!("{folder}/{task}.json")).unwrap();
        let examples = serde_json::from_slice::<Value>(&file).unwrap()["examples"].take();
        let mut all: Vec<Question> = serde_json::from_value(examples).unwrap();
        Vec::from_iter(all.drain(rows(200..212, 0..25)))
    };
    Some(BBH_TASKS.into_iter().flat_map(of_task).collect())
}

fn answers(trials: &Trials, rows: &[Value], strategy: &str) -> Vec<Value> {
    let choice = match strategy {
        FIRST_CALL => &["--strategy", "auto", "--set=quick_select=true"][..],
        _ => &["--strategy", strategy],
    };
    trials.batch(&trials.home(), rows, &[choice, &REPLY_LIMIT].concat())
}

fn tokens(results: &[Value]) -> u64 {
    results
        .iter()
        .map(|result| result["tokens"].as_u64().unwrap())
        .sum()
}

impl Arm {
    fn accuracy(&self) -> f64 {
        self.right.iter().filter(|is| **is).count() as f64 / self.right.len() as f64
    }
}

impl Set {
    fn asked(
        name: &'static str,
        trials: &Trials,
        questions: &[Question],
        strategies: &[&str],
    ) -> Self {
        let rows = Vec::from_iter(
            questions
                .iter()
                .map(|question| json!({"problem": question.problem})),
        );
        let arm = |strategy: &&str| {
            let results = answers(trials, &rows, strategy);
            let is_right = |(result, question): (&Value, &Question)| {
                grading::is_right(result["answer"].as_str().unwrap_or_default(), question)
            };
            Arm {
                name: strategy.to_string(),
                right: results.iter().zip(questions).map(is_right).collect(),
                tokens: tokens(&results),
            }
        };
        let arms = strategies.iter().map(arm).collect();
        Self { name, arms }
    }

    fn print(&self) {
        let (plain, rows) = (&self.arms[0], self.arms[0].right.len());
        heading(&[
            self.name,
            &format!("Right, of {rows}"),
            "Points over `ask` (95%)",
            "Tokens a row",
            "Times `ask`'s",
        ]);
        for arm in &self.arms {
            let gap = |(own, other): (&bool, &bool)| f64::from(*own) - f64::from(*other);
            let gaps = Vec::from_iter(arm.right.iter().zip(&plain.right).map(gap));
            let [low, high] = statistics::paired(&gaps).unwrap().map(|end| 100.0 * end);
            let gain = match 100.0 * (arm.accuracy() - plain.accuracy()) {
                _ if arm.name == plain.name => String::new(),
                gain => format!("{gain:+.0} ({low:+.1} to {high:+.1})"),
            };
            println!(
                "| `{}` | {:.0} | {gain} | {} | {:.2} |",
                arm.name,
                arm.accuracy() * rows as f64,
                arm.tokens / rows as u64,
                arm.tokens as f64 / plain.tokens as f64
            );
        }
        println!();
    }
}
