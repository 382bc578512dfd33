//! `rtk auto` with no key: on the default model, from an empty cache.

use std::io::Read;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Home;
use crate::{heading, memory_of};

/// The first is asked twice, since the model is fetched then.
const PROBLEMS: [&str; 5] = [
    "What is 47 * 86?",
    "What is 47 * 86?",
    "What is the next number in the sequence 2, 6, 12, 20, 30?",
    "Should companies adopt a 4-day work week?",
    "Design a cache invalidation strategy for a distributed system",
];

pub(crate) fn run() {
    if !cfg!(feature = "local") {
        return println!("(skipped: this build has no embedded model)");
    }
    let cache = tempfile::tempdir().unwrap();
    let home = Home::with_hub().env("XDG_CACHE_HOME", cache.path().to_str().unwrap());
    let mut answers = String::new();
    heading(&[
        "Problem",
        "Strategy",
        "Status",
        "Calls",
        "Tokens written",
        "Seconds",
        "Peak MiB",
    ]);
    for problem in PROBLEMS {
        let start = Instant::now();
        let mut child = home
            .command(&["auto", problem, "--json", "-q"])
            .spawn()
            .unwrap();
        let mut stdout = child.stdout.take().unwrap();
        let printed = std::thread::spawn(move || {
            let mut printed = String::new();
            stdout.read_to_string(&mut printed).map(|_| printed)
        });
        let mut peak_mib = 0.0;
        while child.try_wait().unwrap().is_none() {
            peak_mib = memory_of(&child, "VmHWM").max(peak_mib);
            std::thread::sleep(Duration::from_millis(100));
        }
        let seconds = start.elapsed().as_secs_f64();
        let outcome: Value = serde_json::from_str(&printed.join().unwrap().unwrap()).unwrap();
        let [strategy, status, answer] = ["algorithm", "status", "final_answer"]
            .map(|field| outcome[field].as_str().unwrap_or("none"));
        let usage = &outcome["usage"];
        println!(
            "| {problem} | {strategy} | {status} | {} | {} | {seconds:.0} | {peak_mib:.0} |",
            usage["calls"], usage["completion_tokens"]
        );
        answers += &format!("\n### {problem}\n\n{answer}\n");
    }
    println!("{answers}");
}
