//! Whether `rtk fix` mends more than one plain call does, on a real model. It executes the model's code, unconfined.

use serde::Deserialize;
use serde_json::Value;

use crate::quality::{Trials, print_table};
use crate::support::Home;

const TEST: &str = "python3 test_program.py";
const AS_CHECK: &str = "cat > program.py && python3 test_program.py";
/// Some of the programs never end, and some return generators.
const TEST_PROGRAM: &str = r#"import json, signal, sys, types
from program import NAME

def too_slow(*_):
    raise TimeoutError

signal.signal(signal.SIGALRM, too_slow)
for arguments, expected in json.load(open("tests/cases.json")):
    call = f"NAME({repr(arguments)[1:-1]})"
    signal.alarm(SECONDS)
    try:
        result = NAME(*arguments)
        result = json.loads(json.dumps(list(result) if isinstance(result, types.GeneratorType) else result))
    except Exception as error:
        sys.exit(f"Error: {call} in program.py raised {error!r}")
    if result != expected:
        sys.exit(f"Error: {call} in program.py gave {result!r}, expected {expected!r}")
"#;

#[derive(Deserialize)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) buggy: String,
    pub(crate) correct: String,
    pub(crate) cases: Vec<Value>,
}

impl Program {
    /// Leaves out the cases that the correct program does not pass in a second.
    fn lay_out(&self, home: &Home) {
        let write_test = |seconds: &str, cases: &[&Value]| {
            home.write(
                "work/test_program.py",
                TEST_PROGRAM
                    .replace("NAME", &self.name)
                    .replace("SECONDS", seconds),
            )
            .write(
                "work/tests/cases.json",
                serde_json::to_string(cases).unwrap(),
            );
        };
        home.write("work/program.py", &self.correct);
        let is_quick = |case: &&Value| {
            write_test("1", &[case]);
            home.shell(TEST).code == Some(0)
        };
        write_test("5", &self.cases.iter().filter(is_quick).collect::<Vec<_>>());
        home.write("work/program.py", &self.buggy);
    }
}

pub(crate) fn run() {
    let Some((trials, programs)) = Trials::with_tasks::<Program>("quixbugs.jsonl") else {
        return;
    };
    let arms = [&["ask"][..], &["fix"], &["vote"]];
    let tallies = trials.tally(0..programs.len(), &arms, |home, row, arm| {
        let program = &programs[row];
        let task = &format!("quixbugs-{row}");
        home.shell("rm -rf ./*").exits(0);
        program.lay_out(home);
        let failure = home.shell(TEST).exits(1).stderr;
        let fix = || trials.outcome(home, task, &["fix", "--check", TEST], "Make the check pass.");
        if arm == ["fix"] {
            let outcome = fix();
            let is_verified = outcome["status"] == "verified";
            if is_verified {
                home.write("fix.patch", outcome["final_answer"].as_str().unwrap());
                home.shell(&format!("git apply ../fix.patch && {TEST}")).exits(0);
            }
            return (outcome, is_verified);
        }
        // The plain tries see the same program and the same failure. There are as many as `fix` made calls.
        let mut arguments = vec![arm[0].to_owned(), "--check".into(), AS_CHECK.into()];
        if arm == ["vote"] {
            arguments.extend(["--batch-size=1".into(), format!("--max-samples={}", fix()["usage"]["calls"])]);
        }
        let problem = format!("```python\n{}\n```\n\n{failure}\nFix the bug in this Python code, and give the whole function.", program.buggy.trim());
        let outcome = trials.outcome(home, task, &arguments.iter().map(String::as_str).collect::<Vec<_>>(), &problem);
        let is_verified = outcome["status"] == "verified";
        (outcome, is_verified)
    });
    print_table("QuixBugs", &arms, &tallies);
}
