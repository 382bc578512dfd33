//! What each strategy costs in calls and waiting, against a model that never concludes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Child;
use std::time::Duration;

use serde_json::json;

use crate::support::{Act, Client, Endpoint, Home, Script, fill};
use crate::{heading, median, memory_of, millis};

const PROBLEM: &str = "Design a cache for a small web service.";
const CALL_MS: u64 = 100;

struct Cost {
    calls: usize,
    round_trips: usize,
    characters: usize,
    wall_ms: f64,
}

fn measure(arguments: &[&str], token_ms: u64, at_once: &str) -> Cost {
    let endpoint = Endpoint::new(move |seen| {
        // Every sample of a vote differs, so that it too runs to its limit.
        let reply = Script {
            answer: seen.number.to_string(),
            ..Script::never_concluding()
        }
        .text(seen);
        std::thread::sleep(Duration::from_millis(
            CALL_MS + token_ms * reply.len() as u64 / 4,
        ));
        Act::Say(reply)
    });
    // The first command makes the database, and the first call shows that the provider works.
    let home = Home::with(&Endpoint::scripted(Script::sure("ready")));
    home.run(&["providers", "test"]).exits(0);
    let home = home.served_by(&endpoint).env("LLM_MAX_CONCURRENT", at_once);
    let wall_ms = millis(|| home.run(&[arguments, &[PROBLEM, "-q"]].concat()).exits(0));
    let characters = endpoint
        .calls()
        .iter()
        .map(|call| call.prompt().chars().count())
        .sum();
    Cost {
        calls: endpoint.calls().len(),
        round_trips: endpoint.round_trips(),
        characters,
        wall_ms,
    }
}

pub(crate) fn strategies() {
    heading(&[
        "Strategy",
        "Calls",
        "Round trips",
        "Prompt characters",
        "Seconds, 8 at once / 1",
        "With 2 ms a token, 8 / 1",
    ]);
    for arguments in [
        &["got"][..],
        &["reflexion"],
        &["dialectic", "--max-rounds", "3"],
        &["vote"],
    ] {
        let costs = [(0, "8"), (0, "1"), (2, "8"), (2, "1")]
            .map(|(token_ms, at_once)| measure(arguments, token_ms, at_once));
        let [a, b, c, d] = costs.each_ref().map(|cost| cost.wall_ms / 1000.0);
        let Cost {
            calls,
            round_trips,
            characters,
            ..
        } = &costs[0];
        println!(
            "| `{}` | {calls} | {round_trips} | {characters} | {a:.2} / {b:.2} | {c:.2} / {d:.2} |",
            arguments.join(" ")
        );
    }
    let over = median(
        (0..7)
            .map(|_| measure(&["got"], 0, "8"))
            .map(|cost| cost.wall_ms / (cost.round_trips as u64 * CALL_MS) as f64 - 1.0),
    );
    println!(
        "\nThe graph's whole process takes {:.1}% longer than its round trips × {CALL_MS} ms (median of 7).",
        over * 100.0
    );
    let mut trips: Vec<usize> = (0..40).map(round_trips_with_independent_scores).collect();
    trips.sort_unstable();
    println!(
        "With independent scores it takes {} to {} round trips (median {}, of {} seeds).",
        trips[0],
        trips[trips.len() - 1],
        trips[trips.len() / 2],
        trips.len()
    );
}

/// Every score is drawn afresh, so the scorer overturns a thought's own rating as often as not.
fn round_trips_with_independent_scores(seed: u64) -> usize {
    let endpoint = Endpoint::new(move |seen| {
        let mut hasher = DefaultHasher::new();
        (seed, seen.question()).hash(&mut hasher);
        let mut random = fastrand::Rng::with_seed(hasher.finish());
        let reply = fill(seen.schema(), "", &mut |name, _| match name {
            "score" => Some((f64::from(random.u8(30..=80)) / 100.0).into()),
            "step" => Some(format!("thought {:x}", random.u64(..)).into()),
            _ => None,
        });
        std::thread::sleep(Duration::from_millis(CALL_MS));
        Act::Say(if seen.asks_for_json() {
            reply.to_string()
        } else {
            "a design".into()
        })
    });
    Home::with(&endpoint).run(&["got", PROBLEM, "-q"]).exits(0);
    endpoint.round_trips()
}

/// Of all its threads. It needs Linux.
fn processor_ms(child: &Child) -> f64 {
    let mut nanos = 0.0;
    for thread in std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap() {
        let counters = std::fs::read_to_string(thread.unwrap().path().join("schedstat")).unwrap();
        nanos += counters.split(' ').next().unwrap().parse::<f64>().unwrap();
    }
    nanos / 1e6
}

/// Measured in a server, which is still there to be asked for its processor time and peak memory.
pub(crate) fn scale() {
    heading(&[
        "Nodes",
        "Own processor time a node",
        "Peak memory a node, above idle",
    ]);
    for nodes in [300, 3000] {
        let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
        let mut client = Client::start(&home, &[]);
        client.call(
            "graph_of_thoughts",
            json!({"problem": PROBLEM, "max_nodes": 4}),
        );
        let idle_ms = processor_ms(&client.child);
        let idle_mib = memory_of(&client.child, "VmHWM");
        assert_eq!(
            client.call(
                "graph_of_thoughts",
                json!({"problem": PROBLEM, "max_nodes": nodes})
            )["total_nodes"],
            nodes
        );
        let time = processor_ms(&client.child) - idle_ms;
        let memory = (memory_of(&client.child, "VmHWM") - idle_mib) * 1024.0;
        println!(
            "| {nodes} | {:.2} ms | {:.1} KiB |",
            time / f64::from(nodes),
            memory / f64::from(nodes)
        );
    }
}

pub(crate) fn long_runs() {
    heading(&["Steps", "Database", "Recording"]);
    for steps in ["100", "1000"] {
        let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
        home.run(&[
            "forge",
            "run",
            PROBLEM,
            "--max-steps",
            steps,
            "--record",
            "run.json",
            "-q",
        ])
        .exits(0);
        let mib = |bytes: usize| bytes as f64 / f64::from(1 << 20);
        println!(
            "| {steps} | {:.2} MiB | {:.2} MiB |",
            mib(home.database_bytes().len()),
            mib(home.read("work/run.json").len())
        );
    }
}
