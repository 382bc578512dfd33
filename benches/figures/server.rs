//! The MCP server and the store.

use std::io::Write;
use std::process::Command;

use serde_json::json;

use crate::support::{Client, Home, Served};
use crate::{heading, median, memory_of, millis, needs};

/// Milliseconds from spawn to the tool list, memory then, and the list's size.
fn start_up(command: &dyn Fn() -> Command) -> (f64, f64, usize) {
    let mut memory = 0.0;
    let mut bytes = 0;
    let times = (0..15).map(|_| {
        let mut started = None;
        let time = millis(|| {
            bytes = started
                .insert(Client::of(command()))
                .request("tools/list", json!({}))
                .to_string()
                .len()
        });
        memory = memory_of(&started.unwrap().child, "VmRSS");
        time
    });
    (median(times), memory, bytes)
}

fn with_sessions(count: usize) -> Home {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    for number in 0..count {
        let id =
            client.call("forge_start", json!({"task": format!("Task {number}")}))["session_id"]
                .clone();
        client.call(
            "forge_step",
            json!({"session_id": id, "output": "A step of ordinary length. ".repeat(10)}),
        );
    }
    drop(client);
    home.run(&["forge", "list"]).exits(0);
    home
}

pub(crate) fn run() {
    let empty = Home::new();
    let full = with_sessions(10_000);
    let row = |name: &str, (time, memory, bytes)| {
        println!("| {name} | {time:.1} ms | {memory:.1} MiB | {bytes} bytes |")
    };
    heading(&["Server", "Spawn to `tools/list`", "Memory", "The list"]);
    row("rtk", start_up(&|| empty.command(&["serve"])));
    row(
        "rtk, 10,000 stored runs",
        start_up(&|| full.command(&["serve"])),
    );
    if let Some(program) = needs(
        "BASELINE_SERVER",
        "the program of npm's @modelcontextprotocol/server-sequential-thinking",
    ) {
        row(
            "server-sequential-thinking",
            start_up(&|| empty.program(&program)),
        );
    }

    let mut client = Client::start(&full, &[]);
    let mut file = std::fs::File::create(full.path("state/probe")).unwrap();
    let id = client.call("forge_start", json!({"task": "Timing"}))["session_id"].clone();
    let step = median((0..300).map(|_| {
        millis(|| client.call("forge_step", json!({"session_id": id, "output": "A step."})))
    }));
    let sync = median(
        (0..300).map(|_| millis(|| file.write_all(&[0; 4096]).and_then(|()| file.sync_all()))),
    );
    println!("\nA durable `forge_step` takes {step:.2} ms; one disk sync takes {sync:.2} ms.");

    let served = Served::start(&empty, &[]);
    let clients: Vec<_> = (0..100).map(|_| served.session()).collect();
    let after_calls = |each: usize| {
        std::thread::scope(|scope| {
            for call in &clients {
                scope.spawn(move || {
                    (0..each).for_each(|_| {
                        assert_eq!(call("think", json!({"thought": "A thought."})), "Noted.")
                    })
                });
            }
        });
        memory_of(&served.child, "VmRSS")
    };
    let [first, second, third] = [10, 40, 50].map(after_calls);
    let stored = empty
        .json(&["think", "--list", "-n", "99999"])
        .as_array()
        .unwrap()
        .len();
    println!(
        "With 100 HTTP clients at once, memory is {first:.1}, {second:.1} and {third:.1} MiB after 1,000, 5,000 and 10,000 calls; {stored} are stored."
    );
    abandoned_sessions(&empty);
}

fn abandoned_sessions(home: &Home) {
    let served = Served::start(home, &[]);
    let after_more = |count: usize| {
        for _ in 0..count {
            let _abandoned = served.session();
        }
        memory_of(&served.child, "VmRSS")
    };
    let [one, some, many] = [1, 499, 4500].map(after_more);
    println!(
        "After 1, 500 and 5,000 abandoned sessions, memory is {one:.1}, {some:.1} and {many:.1} MiB."
    );
}

pub(crate) fn store() {
    let homes = [10, 10_000].map(with_sessions);
    heading(&["Command", "10 sessions", "10,000 sessions", "Ratio"]);
    for command in [
        &["forge", "step", "last", "A step."][..],
        &["forge", "list"],
        &["--version"],
    ] {
        let times: Vec<_> = (0..101)
            .map(|_| {
                homes
                    .each_ref()
                    .map(|home| millis(|| home.run(command).exits(0)))
            })
            .collect();
        let [few, many] = [0, 1].map(|home| median(times.iter().map(|pair| pair[home])));
        println!(
            "| `rtk {}` | {few:.1} ms | {many:.1} ms | {:.2} |",
            command[..command.len().min(2)].join(" "),
            many / few
        );
    }
}
