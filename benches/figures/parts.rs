//! What it costs to read input that is too large for one call, and where findings land. The model is scripted.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::Value;

use crate::support::review::large_diff;
use crate::support::{Act, Endpoint, Home, Seen};
use crate::{heading, memory_of, needs};

const WINDOW: u64 = 16_000;
const LOG_BYTES: usize = 20_000_000;
const FACT: &str = "the vault code is 7431";

pub(crate) fn run() {
    large_change();
    println!();
    long_log();
    println!();
    if let Some(folder) = needs("DIFFS_DIR", "a folder of real diffs") {
        placement(&folder);
    }
}

fn large_change() {
    heading(&[
        "The window is",
        "Added lines read",
        "Calls",
        "Round trips",
        "Sent, in diffs",
        "After one file has changed: mean, most",
    ]);
    for (name, config) in [
        ("set", format!("providers.openai.context_tokens = {WINDOW}")),
        ("unknown", String::new()),
    ] {
        let endpoint = Endpoint::new(|seen| {
            std::thread::sleep(Duration::from_millis(300));
            Act::beyond_window(seen, WINDOW).unwrap_or_else(|| Act::review(seen))
        });
        let home = Home::with(&endpoint)
            .env("LLM_MAX_CONCURRENT", "0")
            .config(&config);
        let diff = large_diff(3);
        home.pipe(&diff, &["review", "-"]).exits(1);
        let (calls, round_trips, sent) = (
            endpoint.calls().len(),
            endpoint.round_trips(),
            endpoint.characters_sent(0) as f64,
        );
        let read: BTreeSet<_> = endpoint
            .calls()
            .iter()
            .flat_map(Seen::added_lines)
            .map(|shown| (shown.file, shown.line))
            .collect();

        let push = |file: usize| {
            let before = endpoint.calls().len();
            let longer_line = format!("item_{file}_5, {}", "more, ".repeat(100));
            home.pipe(
                diff.replace(&format!("item_{file}_5,"), &longer_line),
                &["review", "-"],
            )
            .exits(1);
            100.0 * endpoint.characters_sent(before) as f64 / sent
        };
        let shares: Vec<f64> = (0..130).step_by(10).map(push).collect();
        let mean = shares.iter().sum::<f64>() / shares.len() as f64;
        let most = shares.into_iter().fold(0.0, f64::max);
        println!(
            "| {name} | {} | {calls} | {round_trips} | {:.2} | {mean:.0}%, {most:.0}% |",
            read.len(),
            sent / diff.len() as f64
        );
    }
}

fn long_log() {
    heading(&[
        "Window",
        "Fact found, of 3 places",
        "Parts",
        "Peak memory, in inputs",
    ]);
    for window in [WINDOW, 128_000] {
        let runs = [0.0, 0.5, 1.0].map(|depth| find_fact(window, depth));
        let is_found = |outcome: &Value| {
            outcome["final_answer"]
                .as_str()
                .is_some_and(|answer| answer.contains(FACT))
        };
        let found = runs.iter().filter(|(outcome, _)| is_found(outcome)).count();
        let peak = runs
            .iter()
            .map(|(_, mib)| mib * f64::from(1 << 20) / LOG_BYTES as f64)
            .fold(0.0, f64::max);
        println!(
            "| {window} | {found} | {} | {peak:.1} |",
            runs[0].0["split"]["parts"]
        );
    }
}

/// The outcome, and the peak of memory in MiB.
fn find_fact(window: u64, depth: f64) -> (Value, f64) {
    let endpoint = Endpoint::new(move |seen| {
        let prompt = seen.prompt();
        let found = prompt.lines().find(|line| line.contains(FACT));
        Act::beyond_window(seen, window).unwrap_or(Act::Say(
            found.unwrap_or("The workers are idle here.").into(),
        ))
    });
    let line = |number: usize| {
        format!("2026-01-01T12:00:00 INFO worker {number:09} is idle, with nothing to do\n")
    };
    let mut lines: Vec<String> = (0..LOG_BYTES / line(0).len()).map(line).collect();
    lines.insert((lines.len() as f64 * depth) as usize, format!("{FACT}\n"));
    let home = Home::with(&endpoint);
    home.write("work/app.log", lines.concat());
    let mut child = home
        .command(&[
            "ask",
            "What is the code?",
            "-f",
            "app.log",
            "--split",
            "--json",
            "-q",
        ])
        .spawn()
        .unwrap();
    let mut peak: f64 = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(memory_of(&child, "VmHWM"));
        std::thread::sleep(Duration::from_millis(2));
    }
    (
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap(),
        peak,
    )
}

/// Each finding's text is the place that it is meant for.
fn placement(folder: &str) {
    let endpoint = Endpoint::new(|seen| {
        let lines = seen
            .added_lines()
            .into_iter()
            .filter(|shown| !shown.text.trim().is_empty());
        Act::findings(
            lines.map(|shown| shown.finding("low", &format!("{}:{}", shown.file, shown.line))),
        )
    });
    let home = Home::with(&endpoint);
    let (mut diffs, mut exact, mut ambiguous, mut misplaced, mut unplaced) = (0, 0, 0, 0, 0);
    for path in std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.extension().is_none_or(|ending| ending != "diff") {
            continue;
        }
        diffs += 1;
        let outcome = home
            .pipe(
                std::fs::read(path).unwrap(),
                &["review", "-", "--no-refute", "--json"],
            )
            .exits(0)
            .json();
        for finding in outcome["findings"].as_array().unwrap() {
            let place = format!(
                "{}:{}",
                finding["file"].as_str().unwrap_or_default(),
                finding["line"]
            );
            match finding["placement"].as_str().unwrap() {
                "exact" if finding["text"] == place && finding["also"].is_null() => exact += 1,
                "exact" => misplaced += 1,
                "ambiguous" => ambiguous += 1,
                _ => unplaced += 1,
            }
        }
    }
    heading(&[
        "Diffs",
        "On their line",
        "Marked as ambiguous",
        "Unplaced",
        "On another line, unmarked",
    ]);
    println!("| {diffs} | {exact} | {ambiguous} | {unplaced} | {misplaced} |");
}
