//! Every figure in docs/performance.md, each beside its baseline from the same run.
//!
//! `cargo bench` runs all the sections that have what they need; `cargo bench -- NAME` runs one.
//!
//! | Variable | For | Value |
//! |---|---|---|
//! | `GAME24_DIR` | `recorded`, `search` | a folder with `24.csv` and the GPT-4 chain-of-thought log from princeton-nlp/tree-of-thought-llm |
//! | `REPLIES_DIR` | `replies` | a folder with `math.jsonl`, from the outputs in QwenLM/Qwen2.5-Math, and `mmlu-pro.jsonl`, from those in TIGER-AI-Lab/MMLU-Pro; `benches/figures/replies.rs` has their fields |
//! | `TASKS_DIR` | `gain`, `strategies`, `proofs`, `verify`, `prompts` | a folder with `gsm8k.jsonl` and `humanevalfix.jsonl`, as published, and `quixbugs.jsonl` and `real-bugs.jsonl`, whose fields are in `proofs.rs` and `real_fixes.rs` of `benches/figures` |
//! | `BBH_DIR` | `gain` | the `bbh` folder of suzgunmirac/BIG-Bench-Hard |
//! | `GAIN_SETS`, `GAIN_TUNING`, `GAIN_CHART` | `gain` | optional: some of `gsm8k,bbh,humanevalfix,facts`; anything, for the rows on which policies are chosen; a file for the chart |
//! | `CLONES_DIR` | `verify`, `prompts` | a folder with a clone of each repository of `real-bugs.jsonl`, at `OWNER/NAME`. They need pytest |
//! | `BASELINE_RTK` | `prompts` | another build of rtk, to compare with; optional |
//! | `QUALITY_MODEL`, `QUALITY_URL` | `gain`, `strategies`, `proofs` | `default` or a GGUF file's full path, for the embedded model; or a model's name, and its OpenAI-compatible server's address with the `/v1`. These sections grade the model's code outside the sandbox, and take hours on a CPU; every reply is kept in a pool, which `LLM_POOL` may name, so one that is broken off goes on |
//! | `DIFFS_DIR` | `parts` | a folder of diffs from real projects |
//! | `BASELINE_AICHAT` | `peer` | the program aichat. It needs GNU `time` too |
//! | `BASELINE_SERVER` | `server` | the program of npm's `@modelcontextprotocol/server-sequential-thinking` |
//! | `SPEED_GGUF`, `SPEED_LLAMA_URL` | `speed` | a GGUF file of SmolLM3-3B, and the address of a llama-server that serves it on all cores |
#![allow(clippy::print_stdout, clippy::unwrap_used)]

#[path = "../../tests/support/mod.rs"]
mod support;

mod copies;
mod embedded;
mod first_prompts;
#[cfg(target_os = "linux")]
mod front;
mod gain;
mod game24;
mod memory;
mod orchestration;
mod parts;
mod player;
mod proofs;
mod quality;
mod real_fixes;
mod recorded;
mod replies;
mod sandbox;
mod search;
mod server;
mod speed;
#[cfg(unix)]
mod stopping;
mod tables;

use std::time::Instant;

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    if wanted == ["check24"] {
        std::process::exit(recorded::check());
    }
    // `cargo test --all-targets` starts this program too, without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let sections: &[(&str, fn())] = &[
        ("gain", gain::run),
        ("strategies", gain::strategies),
        ("proofs", proofs::run),
        ("verify", real_fixes::run),
        ("prompts", first_prompts::run),
        ("parts", parts::run),
        ("tables", tables::run),
        ("replies", replies::run),
        ("orchestration", orchestration::strategies),
        ("scale", orchestration::scale),
        ("length", orchestration::long_runs),
        #[cfg(unix)]
        ("stopping", stopping::run),
        ("copies", copies::run),
        ("hook", copies::hook),
        ("sandbox", sandbox::run),
        ("recorded", recorded::run),
        ("search", search::run),
        ("embedded", embedded::run),
        ("speed", speed::run),
        #[cfg(target_os = "linux")]
        ("peer", front::peer),
        #[cfg(target_os = "linux")]
        ("drawing", front::drawing),
        ("server", server::run),
        ("store", server::store),
        ("memory", memory::run),
    ];
    for (name, section) in sections
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("\n## {name}\n");
        section();
    }
}

/// A variable that a section needs. Says so when it is missing.
fn needs(name: &str, what: &str) -> Option<String> {
    std::env::var(name)
        .inspect_err(|_| println!("(skipped: set {name} to {what})"))
        .ok()
}

fn json_lines<T: serde::de::DeserializeOwned>(folder: &str, name: &str) -> Vec<T> {
    let source = std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    source
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn heading(columns: &[&str]) {
    println!(
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

fn millis<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A figure in MiB from a live process's status, such as `VmRSS` or `VmHWM`. It needs Linux.
fn memory_of(child: &std::process::Child, field: &str) -> f64 {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix(field)?
            .split_whitespace()
            .nth(1)?
            .parse::<f64>()
            .ok()
    });
    kib.map_or(f64::NAN, |kib| kib / 1024.0)
}
