//! The embedded model beside llama-server, on the same file, threads and prompts.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Client, Home, http};
use crate::{heading, median, memory_of, needs};

const STORIES: [&str; 3] = ["a lighthouse", "a night train", "an orchard"];
const QUESTIONS: [&str; 3] = ["the sky is blue", "bread rises", "ice floats"];
const CHANGES: [&str; 3] = [
    "Shipping should be free from a subtotal of 5000, and the default terms should be 30 days.",
    "A quantity of zero or less should raise ValueError, and the result should also hold the weight.",
    "A coupon should no longer hold on the day when it expires. Rename `taxable` to `net`.",
];

/// One request for so many replies, each of at most so many tokens.
struct Work {
    problem: String,
    samples: usize,
    max_tokens: usize,
}

#[derive(Clone, Copy)]
struct Took {
    /// Of one prompt.
    read: f64,
    written: f64,
    seconds: f64,
}

/// rtk's MCP server, which keeps its model loaded.
struct Embedded {
    home: Home,
    client: Client,
}

impl Work {
    fn of(problem: String, samples: usize, max_tokens: usize) -> Self {
        Self {
            problem,
            samples,
            max_tokens,
        }
    }

    /// A line has 12 tokens. Each log starts in its own way, so that none is cached.
    fn reading(lines: usize, round: usize) -> Self {
        let line = |line| {
            format!(
                "Ship {} passed buoy {} at dusk.\n",
                100 + (lines + round * 37 + line) % 900,
                line % 97
            )
        };
        Self::of(
            (0..lines).map(line).collect::<String>() + "Describe the traffic.",
            1,
            1,
        )
    }

    /// The round's own words come first, for the same reason.
    fn repair(round: usize) -> Self {
        let (change, function) = (CHANGES[round], include_str!("repair_sample.py"));
        let problem = format!(
            "{change} Reply with the whole changed function, and nothing else.\n\n```python\n{function}```"
        );
        Self::of(problem, 1, 1000)
    }
}

impl Embedded {
    fn start(file: &str) -> Self {
        let home = Home::new()
            .env("LLM_PROVIDER", "local")
            .env("LLM_MODEL", file);
        let home = home.config("checks.never = 'false'");
        let client = Client::start(&home, &[]);
        Self { home, client }
    }

    fn perform(&mut self, work: &Work) -> Took {
        let Work {
            problem,
            samples,
            max_tokens,
        } = work;
        let mut arguments =
            json!({"problem": problem, "max_tokens": max_tokens, "max_calls": samples});
        if *samples > 1 {
            // The check makes it draw every sample.
            arguments["check"] = "never".into();
            (arguments["max_samples"], arguments["batch_size"]) = (json!(samples), json!(samples));
        }
        self.client
            .call_raw(if *samples > 1 { "vote" } else { "ask" }, arguments);
        // The server answers sooner if a run takes long.
        let run = loop {
            match self.home.json(&["runs", "show"]) {
                run if run["status"] == "running" => std::thread::sleep(Duration::from_secs(3)),
                run => break run,
            }
        };
        let number = |value: &Value| value.as_f64().unwrap();
        Took {
            read: number(&run["usage"]["prompt_tokens"]) / *samples as f64,
            written: number(&run["usage"]["completion_tokens"]),
            seconds: number(&run["elapsed_ms"]) / 1000.0,
        }
    }
}

/// With the sampling that SmolLM3's makers advise, as rtk has it.
fn on_llama_server(url: &str, work: &Work) -> Took {
    let request = json!({
        "messages": [{"role": "user", "content": work.problem}], "n": work.samples, "max_tokens": work.max_tokens,
        "temperature": if work.samples > 1 { 0.8 } else { 0.6 }, "top_p": 0.95, "seed": 1,
    });
    let start = Instant::now();
    let address = url.trim_start_matches("http://");
    let (_, response) = http(
        address,
        "POST /v1/chat/completions",
        &[],
        &request.to_string(),
    );
    let seconds = start.elapsed().as_secs_f64();
    let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    Took {
        read: reply["usage"]["prompt_tokens"].as_f64().unwrap(),
        written: reply["usage"]["completion_tokens"].as_f64().unwrap(),
        seconds,
    }
}

pub(crate) fn run() {
    let (Some(file), Some(url)) = (
        needs("SPEED_GGUF", "a model's GGUF file"),
        needs(
            "SPEED_LLAMA_URL",
            "a llama-server that serves that file on all cores",
        ),
    ) else {
        return;
    };
    let mut embedded = Embedded::start(&file);
    let warm_up = Work::of("Hello.".into(), 1, 1);
    let loading = embedded.perform(&warm_up);
    on_llama_server(&url, &warm_up);
    let loaded_mib = memory_of(&embedded.client.child, "VmHWM");

    type OfRound = fn(usize) -> Work;
    let rows: [(&str, usize, OfRound); 5] = [
        ("free text", 3, |round| {
            Work::of(
                format!("Write a long story about {}.", STORIES[round]),
                1,
                200,
            )
        }),
        ("reading 500 tokens", 3, |round| Work::reading(44, round)),
        ("reading 4,000 tokens", 1, |round| Work::reading(394, round)),
        ("a repair", 3, Work::repair),
        ("8 samples", 3, |round| {
            Work::of(
                format!("Explain in detail why {}.", QUESTIONS[round]),
                8,
                96,
            )
        }),
    ];
    heading(&[
        "Work",
        "Tokens read",
        "Tokens written",
        "Seconds",
        "Times as fast",
        "In each round",
    ]);
    for (name, rounds, work) in rows {
        let in_turn = |round| {
            [
                embedded.perform(&work(round)),
                on_llama_server(&url, &work(round)),
            ]
        };
        let rounds: Vec<[Took; 2]> = (0..rounds).map(in_turn).collect();
        let both = |figure: fn(&Took) -> f64| {
            [0, 1].map(|side| median(rounds.iter().map(|round| figure(&round[side]))))
        };
        let ratios = rounds
            .iter()
            .map(|[own, peer]| (own.written / own.seconds) / (peer.written / peer.seconds));
        let ([read, written, seconds], each) = (
            [
                both(|took| took.read),
                both(|took| took.written),
                both(|took| took.seconds),
            ],
            Vec::from_iter(ratios.clone().map(|ratio| format!("{ratio:.2}"))),
        );
        println!(
            "| {name} | {:.0} / {:.0} | {:.0} / {:.0} | {:.1} / {:.1} | {:.2} | {} |",
            read[0],
            read[1],
            written[0],
            written[1],
            seconds[0],
            seconds[1],
            median(ratios),
            each.join(", ")
        );
    }
    let file_mib = std::fs::metadata(&file).unwrap().len() as f64 / f64::from(1 << 20);
    println!(
        "\nThe first call, with the loading, took {:.1} s. For a file of {file_mib:.0} MiB rtk had then held {loaded_mib:.0} MiB, \
         and by the end {:.0} MiB.",
        loading.seconds,
        memory_of(&embedded.client.child, "VmHWM")
    );
}
