//! HumanEvalFix: the examples of a function are the check, and its hidden tests the grader.

use std::sync::Mutex;

use serde::Deserialize;
use serde_json::json;

use super::{Arm, REPLY_LIMIT, Set, answers, rows, tokens};
use crate::json_lines;
use crate::quality::{Trials, outcome};
use crate::support::Home;

const CHECK: &str = "python3 test_program.py";
const WITHIN_LIMITS: &str = "ulimit -v 2000000; timeout 5";
const TUNING_ROWS: std::ops::Range<usize> = 100..106;
const MOST_TRIES: usize = 16;

#[derive(Deserialize)]
struct Exercise {
    prompt: String,
    entry_point: String,
    buggy_solution: String,
    example_test: String,
    test: String,
}

impl Exercise {
    fn program(&self) -> String {
        format!("{}{}", self.prompt, self.buggy_solution)
    }

    fn lay_out(&self, home: &Home) {
        let examples = format!("from program import *\n\n{}\n", self.example_test.trim());
        (home.write("work/program.py", self.program())).write("work/test_program.py", examples);
    }

    /// What the check prints, unless the examples pass in spite of the bug.
    fn failure(&self, home: &Home) -> Option<String> {
        self.lay_out(home);
        let done = home.shell(&format!("{WITHIN_LIMITS} python3 -B test_program.py"));
        let printed = done
            .stderr
            .replace(&format!("{}/", home.path("work").display()), "");
        (done.code != Some(0)).then_some(printed)
    }

    /// `code` follows the program, and so has its imports and helpers. It cannot pass by ending early.
    fn passes(&self, tests: &str, code: &str, home: &Home) -> bool {
        home.write(
            "graded.py",
            format!("{}\n{code}\n{tests}\nprint('passed')\n", self.program()),
        );
        let graded = home.shell(&format!("{WITHIN_LIMITS} python3 ../graded.py"));
        graded.stdout.ends_with("passed\n")
    }

    /// The last block that defines the function, or all of a reply that has no fence.
    fn code_in<'a>(&self, reply: &'a str) -> &'a str {
        let blocks = Vec::from_iter(reply.split("```").skip(1).step_by(2));
        let defines = |block: &&str| block.contains(&format!("def {}(", self.entry_point));
        let block = blocks.into_iter().rfind(defines);
        block
            .and_then(|block| Some(block.split_once('\n')?.1))
            .unwrap_or(reply)
    }
}

/// Only rows whose examples show their bug: with the others, there is nothing for a check to say.
pub(super) fn run(trials: &Trials) -> Set {
    let home = &trials.home();
    let all: Vec<Exercise> = json_lines(&trials.tasks, "humanevalfix.jsonl");
    let is_tuning = rows(0..0, 0..1).is_empty();
    let chosen = all
        .iter()
        .enumerate()
        .filter(|(row, _)| TUNING_ROWS.contains(row) == is_tuning);
    let (exercises, problems): (Vec<_>, Vec<_>) = chosen
        .filter_map(|(_, exercise)| {
            let (program, examples) = (exercise.program(), &exercise.example_test);
            let problem = format!(
                "```python\n{}\n```\n\nIts test fails:\n```python\n{}\n```\n{}\nFix the bug, and give the whole function.",
                program.trim(),
                examples.trim(),
                exercise.failure(home)?,
            );
            Some((exercise, problem))
        })
        .unzip();
    let graded = |name: String, codes: &[String], tokens: u64| {
        let is_right =
            |(code, exercise): (&String, &&Exercise)| exercise.passes(&exercise.test, code, home);
        Arm {
            name,
            right: codes.iter().zip(&exercises).map(is_right).collect(),
            tokens,
        }
    };
    let (mut codes, mut spent) = (vec![String::new(); exercises.len()], 0);
    let (fix, mut open, mut arms) = (
        fixed(trials, &exercises),
        Vec::from_iter(0..exercises.len()),
        Vec::new(),
    );
    // Plain calls, each again while the examples fail, until they have spent what `fix` has.
    for number in 1..=MOST_TRIES {
        // The number makes it another request, and so another sample.
        let ending = if number == 1 {
            String::new()
        } else {
            format!(" (Try {number}.)")
        };
        let table = Vec::from_iter(
            open.iter()
                .map(|row| json!({"problem": problems[*row].clone() + &ending})),
        );
        let results = answers(trials, &table, "ask");
        for (row, result) in open.iter().zip(&results) {
            codes[*row] = exercises[*row]
                .code_in(result["answer"].as_str().unwrap_or_default())
                .into();
        }
        spent += tokens(&results);
        open.retain(|row| {
            !exercises[*row].passes(&exercises[*row].example_test, &codes[*row], home)
        });
        println!(
            "try {number}: {} rows are left, after {spent} tokens",
            open.len()
        );
        let is_last = spent >= fix.tokens || open.is_empty() || number == MOST_TRIES;
        if number == 1 {
            arms.push(graded("ask".into(), &codes, spent));
        }
        if is_last {
            arms.push(graded(format!("{number} tries"), &codes, spent));
            break;
        }
    }
    arms.push(fix);
    Set {
        name: "HumanEvalFix",
        arms,
    }
}

fn fixed(trials: &Trials, exercises: &[&Exercise]) -> Arm {
    let arm = Mutex::new(Arm {
        name: "fix".into(),
        right: vec![false; exercises.len()],
        tokens: 0,
    });
    trials.for_each(0..exercises.len(), |home, row| {
        exercises[row].lay_out(home);
        let arguments = ["fix", "--check", CHECK, "--check-timeout=5s", "--apply"];
        let usage = outcome(home, &[&arguments[..], &REPLY_LIMIT].concat())["usage"].take();
        let is_right =
            exercises[row].passes(&exercises[row].test, &home.read("work/program.py"), home);
        let used = ["prompt_tokens", "completion_tokens"].map(|kind| usage[kind].as_u64().unwrap());
        println!(
            "{row}: {is_right}, in {} calls and {used:?} tokens",
            usage["calls"]
        );
        let mut arm = arm.lock().unwrap();
        arm.right[row] = is_right;
        arm.tokens += used.iter().sum::<u64>();
    });
    arm.into_inner().unwrap()
}
