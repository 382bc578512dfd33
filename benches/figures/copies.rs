//! rtk's own work for one attempt at a fix in a large repository, beside one `git status`.

use crate::support::project::COMMIT;
use crate::support::{Act, Endpoint, Home};
use crate::{heading, median, millis};

const SOURCES: usize = 50_000;
const IGNORED: usize = 50_000;
const ATTEMPTS: usize = 12;

/// A committed tree, and the milliseconds of `git status` in it.
fn large_repository() -> (Home, f64) {
    let endpoint = Endpoint::new(|seen| Act::Say(format!("new.txt\n```\n{}\n```", seen.number)));
    let home = Home::with(&endpoint).for_copies();
    for (folder, count) in [("src", SOURCES), ("node_modules", IGNORED)] {
        for number in 0..count {
            home.write(
                &format!("work/{folder}/{}/{number}.js", number / 25),
                format!("export const n = {number};\n").repeat(40),
            );
        }
    }
    home.write("work/.gitignore", "node_modules\n");
    home.shell(&format!(
        "git config --global gc.auto 0; {COMMIT}; sleep 2; git status"
    ))
    .exits(0);
    let status = median(
        (0..9).map(|_| millis(|| drop(home.program("git").arg("status").output().unwrap()))),
    );
    (home, status)
}

pub(crate) fn hook() {
    let (home, _) = large_repository();
    home.run(&["hook", "install", "codex", "--check", "false"])
        .exits(0);
    home.write("transcript", "{}\n".repeat(3 << 20));
    let mut starts = Vec::new();
    heading(&[
        "With nothing changed",
        "The hook",
        "`git status`",
        "Beyond it",
    ]);
    for (name, input) in [
        ("after a start", r#"{"session_id": "begun"}"#),
        (
            "with a transcript",
            r#"{"transcript_path": "../transcript"}"#,
        ),
        ("with none", "{}"),
    ] {
        let round = |_| {
            if input.contains("begun") {
                starts.push(millis(|| home.pipe(input, &["hook", "start"]).prints("{}")));
            }
            let hook = millis(|| {
                home.pipe(input, &["hook", "stop", "--check", "false"])
                    .prints("{}")
            });
            (
                hook,
                millis(|| home.program("git").arg("status").output().unwrap()),
            )
        };
        let (hooks, statuses): (Vec<_>, Vec<_>) = (0..21).map(round).unzip();
        let [hook, status] = [hooks, statuses].map(median);
        println!(
            "| {name} | {hook:.0} ms | {status:.0} ms | {:.0} ms |",
            hook - status
        );
    }
    println!("\nA start takes {:.0} ms.", median(starts));
}

pub(crate) fn run() {
    let (home, status) = large_repository();
    heading(&[
        "An attempt by",
        "Own work",
        "`git status`",
        "Ratio",
        "All else, with the first copy",
    ]);
    for (name, more) in [
        ("a model", &[][..]),
        (
            "a worker",
            &["--worker", "echo $REASONING_ATTEMPT > new.txt"],
        ),
    ] {
        let attempts = ATTEMPTS.to_string();
        let arguments = [
            &[
                "fix",
                "--check",
                "false",
                "--json",
                "--max-attempts",
                &attempts,
            ],
            more,
        ]
        .concat();
        let whole = millis(|| drop(home.run(&arguments).exits(1)));
        let run = home.json(&["runs", "show"]);
        let checks = run["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["type"] == "check");
        let ends: Vec<f64> = checks
            .map(|event| event["elapsed_ms"].as_f64().unwrap())
            .collect();
        let attempt = median(ends.windows(2).map(|pair| pair[1] - pair[0]));
        let rest = (whole - attempt * ATTEMPTS as f64) / 1000.0;
        println!(
            "| {name} | {attempt:.0} ms | {status:.0} ms | {:.1} | {rest:.1} s |",
            attempt / status
        );
    }
}
