//! What `rtk review` catches and what it invents, on a real model, beside one plain call.

use std::sync::Mutex;

use serde_json::Value;

use crate::heading;
use crate::quality::Trials;
use crate::repairs::Program;

/// The first half of the programs get their bug put in, and the second half get it taken out.
const PROGRAMS: usize = 20;
const PLAIN_QUESTION: &str =
    "Does this change put a bug into the program? Begin your reply with yes or no.";
const ROWS: [&str; 6] = [
    "`ask` says that there is a bug",
    "`review` has a finding",
    "`review` has a finding that stands",
    "and that is on a changed line",
    "`review` fails the change",
    "`review` has no verdict",
];

pub(crate) fn run() {
    let Some((trials, programs)) = Trials::with_tasks::<Program>("quixbugs.jsonl") else {
        return;
    };
    let counts = Mutex::new([[0; 2]; ROWS.len()]);
    trials.for_each(0..PROGRAMS, |home, row| {
        let Program { buggy, correct, .. } = &programs[row];
        let takes_bug_out = row >= PROGRAMS / 2;
        let [before, after] = if takes_bug_out {
            [buggy, correct]
        } else {
            [correct, buggy]
        };
        home.write("work/program.py", code_of(before)).branch_off();
        home.write("work/program.py", code_of(after));
        let diff = home.shell("git diff --unified=25").stdout;

        let task = format!("change-{row}");
        let plain = trials.outcome(
            home,
            &task,
            &["ask"],
            &format!("```diff\n{diff}```\n\n{PLAIN_QUESTION}"),
        );
        let review = trials.outcome(home, &task, &["review"], "main");
        let standing = review["findings"].as_array().unwrap();
        let is_on_changed_line = |finding: &Value| {
            let quote = finding["quote"].as_str().unwrap();
            finding["line"].is_u64()
                && diff
                    .lines()
                    .any(|line| line.strip_prefix(['+', '-']) == Some(quote))
        };
        let holds = [
            plain["final_answer"]
                .as_str()
                .is_some_and(|answer| answer.to_lowercase().starts_with("yes")),
            !standing.is_empty() || review["refuted"][0].is_object(),
            !standing.is_empty(),
            standing.iter().any(is_on_changed_line),
            review["verdict"] == "fail",
            review["verdict"].is_null(),
        ];
        for (count, holds) in counts.lock().unwrap().iter_mut().zip(holds) {
            count[usize::from(takes_bug_out)] += usize::from(holds);
        }
    });
    heading(&[
        "Diffs on which",
        "Of 10 that put a bug in",
        "Of 10 that take one out",
    ]);
    for (row, [put_in, taken_out]) in ROWS.iter().zip(counts.into_inner().unwrap()) {
        println!("| {row} | {put_in} | {taken_out} |");
    }
}

/// The two versions of a program end in different notes, which would bury the one line that the bug is in.
pub(crate) fn code_of(program: &str) -> String {
    let code = program.split("\n\"\"\"").next().unwrap_or_default();
    format!("{}\n", code.trim())
}
