//! The embedded model beside Ollama, on the same file, threads and tokens.

use serde_json::{Value, json};

use crate::support::{Client, Home};
use crate::{heading, median, memory_of, needs};

const ROUNDS: usize = 3;
const STORY: &str = "Write a long story about a lighthouse.";
const PROBLEM: &str =
    "A baker makes 12 loaves an hour for 5 hours, and sells 41. How many are left?";

/// A server that keeps its model loaded.
struct Rig {
    home: Home,
    client: Client,
}

impl Rig {
    fn start(home: Home) -> Self {
        let home = home.config("checks.never = 'false'");
        let client = Client::start(&home, &[]);
        Self { home, client }
    }

    /// The stored run, once it has ended. The server answers sooner if a run takes long.
    fn run(&mut self, tool: &str, arguments: Value) -> Value {
        self.client.call_raw(tool, arguments);
        loop {
            let run = self.home.json(&["runs", "show"]);
            if run["status"] != "running" {
                return run;
            }
            std::thread::sleep(std::time::Duration::from_secs(3));
        }
    }

    /// The tokens read and those written, each for a second of the whole call.
    fn tokens_a_second(&mut self, problem: &str, max_tokens: u32) -> (f64, f64) {
        let run = self.run(
            "ask",
            json!({"problem": problem, "max_tokens": max_tokens, "max_calls": 1}),
        );
        let call = &run["calls"][0];
        let number = |field: &str| call[field].as_f64().unwrap();
        let (written, seconds) = (number("completion_tokens"), number("took_ms") / 1000.0);
        ((number("tokens") - written) / seconds, written / seconds)
    }

    /// Each round's prompt starts in its own way, so that none is cached.
    fn reading(&mut self, round: usize) -> f64 {
        let log: String = (0..25)
            .map(|line| format!("Ship {round}{line} passed the point at dusk.\n"))
            .collect();
        self.tokens_a_second(&format!("{log}Which came last?"), 1).0
    }

    fn writing(&mut self) -> f64 {
        self.tokens_a_second(STORY, 1);
        self.tokens_a_second(STORY, 48).1
    }

    /// Seconds, and tokens written. The check makes it draw every sample.
    fn vote(&mut self, at_once: usize) -> (f64, Value) {
        let arguments =
            json!({"problem": PROBLEM, "max_samples": 8, "batch_size": at_once, "check": "never"});
        let run = self.run("vote", arguments);
        (
            run["elapsed_ms"].as_f64().unwrap() / 1000.0,
            run["usage"]["completion_tokens"].clone(),
        )
    }
}

pub(crate) fn run() {
    let (Some(file), Some(url), Some(model)) = (
        needs("SPEED_GGUF", "a model's GGUF file"),
        needs(
            "SPEED_OLLAMA_URL",
            "an Ollama that serves that file on all cores",
        ),
        needs("SPEED_OLLAMA_MODEL", "its name there"),
    ) else {
        return;
    };
    let with_model = |provider, model| {
        Home::new()
            .env("LLM_PROVIDER", provider)
            .env("LLM_MODEL", model)
    };
    let mut rigs = [
        with_model("local", &file),
        with_model("ollama", &model).env("OLLAMA_HOST", &url),
    ]
    .map(Rig::start);
    let mut speeds = [const { [Vec::new(), Vec::new()] }; 2];
    let mut peak_mib = 0.0;
    for round in 0..ROUNDS {
        for (rig, [reading, writing]) in rigs.iter_mut().zip(&mut speeds) {
            writing.push(rig.writing());
            reading.push(rig.reading(round));
        }
        if round == 0 {
            peak_mib = memory_of(&rigs[0].client.child, "VmHWM");
        }
    }
    heading(&["Tokens a second", "Reading", "Writing"]);
    for (name, speeds) in ["rtk", "Ollama"].iter().zip(speeds) {
        let [reading, writing] = speeds.map(median);
        println!("| {name} | {reading:.1} | {writing:.1} |");
    }
    let file_mib = std::fs::metadata(&file).unwrap().len() as f64 / f64::from(1 << 20);
    println!(
        "\nAfter one round rtk has held {peak_mib:.0} MiB, cache included, for a file of {file_mib:.0} MiB.\n"
    );

    heading(&["8 samples", "Seconds", "Tokens written"]);
    for (name, at_once) in [("together", 8), ("in turn", 1)] {
        let (seconds, tokens) = rigs[0].vote(at_once);
        println!("| {name} | {seconds:.1} | {tokens} |");
    }
}
