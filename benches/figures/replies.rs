//! Finding and comparing answers, on replies that other projects have recorded and labelled.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Seen};
use crate::{heading, json_lines, needs};

#[derive(Deserialize)]
struct MathProblem {
    question: String,
    answer: String,
    replies: Vec<MathReply>,
}

#[derive(Deserialize)]
struct MathReply {
    text: String,
    right: bool,
}

#[derive(Deserialize)]
struct ChoiceQuestion {
    question: String,
    options: Vec<String>,
    answer: String,
    replies: BTreeMap<String, ChoiceReply>,
}

#[derive(Deserialize)]
struct ChoiceReply {
    text: String,
    choice: Option<String>,
}

pub(crate) fn run() {
    if let Some(folder) = needs("REPLIES_DIR", "a folder with math.jsonl and mmlu-pro.jsonl") {
        grading(&json_lines(&folder, "math.jsonl"));
        println!();
        escalating(Arc::new(json_lines(&folder, "mmlu-pro.jsonl")));
    }
}

/// Each problem ends with its number, by which the endpoint finds the recorded reply.
fn task(problem: &str, number: usize, expected: &str) -> String {
    format!(
        "{}\n",
        json!({"problem": format!("{problem}\n[task {number}]"), "expected": expected})
    )
}

fn number_of(seen: &Seen) -> usize {
    let question = seen.question();
    question
        .split("[task ")
        .nth(1)
        .unwrap()
        .split(']')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

fn evaluate(endpoint: &Endpoint, tasks: &str, flags: &[&str]) -> Value {
    let home = Home::with(endpoint);
    home.write("work/tasks.jsonl", tasks);
    home.json(&[&["eval", "tasks.jsonl"], flags].concat())["arms"][0].take()
}

fn grading(problems: &[MathProblem]) {
    let mut tasks = String::new();
    let mut texts = Vec::new();
    let mut labels = Vec::new();
    for problem in problems {
        for reply in &problem.replies {
            tasks += &task(&problem.question, texts.len(), &problem.answer);
            texts.push(reply.text.clone());
            labels.push(reply.right);
        }
    }
    let endpoint = Endpoint::new(move |seen| Act::Say(texts[number_of(seen)].clone()));
    heading(&[
        "MATH replies through",
        "Labelled right, and graded so",
        "Labelled wrong, and graded right",
    ]);
    for strategy in ["direct", "sequential"] {
        let arm = evaluate(&endpoint, &tasks, &["-s", strategy]);
        let graded = || arm["trials"].as_array().unwrap().iter().zip(&labels);
        let count = |label: bool| {
            let with_label = graded().filter(|(_, own)| **own == label);
            let passed = with_label
                .clone()
                .filter(|(trial, _)| trial["grade"] == "correct");
            format!("{} of {}", passed.count(), with_label.count())
        };
        println!("| `{strategy}` | {} | {} |", count(true), count(false));
        for (trial, _) in graded().filter(|(trial, label)| (trial["grade"] == "correct") != **label)
        {
            let answer = trial["answer"]
                .as_str()
                .unwrap_or_default()
                .lines()
                .last()
                .unwrap_or_default();
            println!(
                "- differs from its label: {answer} for {}",
                trial["expected"]
            );
        }
    }
}

fn escalating(questions: Arc<Vec<ChoiceQuestion>>) {
    let mut tasks = String::new();
    for (number, question) in questions.iter().enumerate() {
        let options = ('A'..)
            .zip(&question.options)
            .map(|(letter, option)| format!("\n{letter}) {option}"));
        tasks += &task(
            &(question.question.clone() + &options.collect::<String>()),
            number,
            &question.answer,
        );
    }
    heading(&[
        "MMLU-Pro",
        "Served",
        "Right, of 1,000",
        "Questions to `pro`",
    ]);
    let both = [
        "-s",
        "vote",
        "--set",
        "models=flash,llama",
        "--set",
        "max_samples=2",
        "--escalate",
        "pro",
    ];
    for (name, flags) in [
        ("`flash` alone", &["-s", "direct", "-m", "flash"][..]),
        ("`pro` alone", &["-s", "direct", "-m", "pro"]),
        ("`flash` and `llama`, then `pro`", &both),
    ] {
        for (served, is_whole) in [("the recorded choice", false), ("the whole reply", true)] {
            let questions = questions.clone();
            let endpoint = Endpoint::new(move |seen| {
                let reply =
                    &questions[number_of(seen)].replies[seen.body["model"].as_str().unwrap()];
                Act::Say(match &reply.choice {
                    Some(choice) if !is_whole => format!("The answer is ({choice})."),
                    _ => reply.text.clone(),
                })
            });
            let right = &evaluate(&endpoint, &tasks, flags)["correct"];
            let dear = endpoint
                .calls()
                .iter()
                .filter(|call| call.body["model"] == "pro" && !call.is_follow_up())
                .count();
            println!("| {name} | {served} | {right} | {dear} |");
        }
    }
}
