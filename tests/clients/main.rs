//! `rtk serve` inside Codex, Gemini CLI and opencode. They need those on the PATH and a machine with nothing but loopback,
//! so they are ignored by default; `.ci/clients.sh` provides both.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod agent;
mod hooks;
mod wires;

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde_json::{Value, json};

use self::agent::{Agent, Client};
use self::support::{Act, Endpoint, Home, Script};
use self::wires::Turn;

const AWKWARD: &str = "a \"quoted\" line\n\twith \\ <tags> & 思考";

macro_rules! in_each_client {
    ($($module:ident: $client:ident),*) => {$(
        mod $module {
            #[test]
            #[ignore = "needs the client, and no network"]
            fn every_tool_works() {
                super::every_tool_works(super::Client::$client);
            }

            #[test]
            #[ignore = "needs the client, and no network"]
            fn a_long_context_survives_host_mode() {
                super::a_long_context_survives_host_mode(super::Client::$client);
            }

            #[test]
            #[ignore = "needs the client, and no network"]
            fn a_run_that_outlasts_the_wait_is_paid_for_once() {
                super::a_run_that_outlasts_the_wait_is_paid_for_once(super::Client::$client);
            }

            #[test]
            #[ignore = "needs the client, and no network"]
            fn it_serves_as_a_provider_and_is_not_called_by_its_own_rtk() {
                super::it_serves_as_a_provider_and_is_not_called_by_its_own_rtk(super::Client::$client);
            }
        }
    )*};
}

in_each_client!(codex: Codex, gemini: Gemini, opencode: Opencode);

/// A client that finds a network may call home.
fn offline_home() -> Home {
    let devices = std::fs::read_to_string("/proc/net/dev").unwrap();
    let names: Vec<&str> = devices
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.0.trim()))
        .collect();
    let routes = std::fs::read_to_string("/proc/net/route").unwrap();
    assert!(
        routes.lines().count() <= 1,
        "run these through .ci/clients.sh; there is a network on {names:?}"
    );
    let home = Home::new().env("LANG", "C.UTF-8");
    home.write("work/a.py", "x = 'only in the file'\n")
        .branch_off();
    home
}

fn every_tool_works(client: Client) {
    let provider =
        Endpoint::new(
            |seen| match seen.added_lines().is_empty() && !seen.is_refutation() {
                true => Script::sure("42").reply(seen),
                false => Act::review(seen),
            },
        );
    let home = offline_home()
        .served_by(&provider)
        .config("checks.done = 'grep -q done'\nchecks.any = 'true'");
    home.write("work/b.py", "y = BUG\n");
    let flags = ["--toolsets", "reason,think,forge,sequential"];
    let listing = support::Client::start(&home, &flags).request("tools/list", json!({}));
    let mut agent = Agent::start(client, home, &flags);

    for tool in [
        "ask",
        "auto_reason",
        "sequential_thinking",
        "graph_of_thoughts",
        "reflexion",
        "dialectic_reason",
        "vote",
    ] {
        let before = provider.calls().len();
        let outcome = agent.call(
            tool,
            json!({"problem": format!("What is x, for {tool}?"), "files": ["a.py"]}),
        );
        assert_eq!(outcome["final_answer"], "42", "{outcome}");
        assert!(
            provider.calls()[before..]
                .iter()
                .any(|call| call.prompt().contains("only in the file"))
        );
    }
    assert!(
        agent.call("run_result", json!({"run_id": "last", "field": "events"}))["events"][0]
            .is_object()
    );
    assert_eq!(
        agent.call("review", json!({"base": "main"}))["findings"][0]["file"],
        "b.py"
    );
    assert_eq!(
        agent.call(
            "forge_run",
            json!({"task": "Why?", "steps": ["Look", "Say"]})
        )["status"],
        "answered"
    );
    assert!(
        agent
            .text("list_providers", json!({}))
            .contains("OPENAI_API_KEY")
    );
    assert!(agent.call("memory_stats", json!({}))["total_episodes"].is_u64());
    let checked = json!({"check": "any", "base": "main"});
    assert_eq!(agent.call("verify", checked)["status"], "answered");
    assert_eq!(
        agent.call("fix", json!({"check": "any"}))["status"],
        "answered"
    );
    let unscored = json!({"check": "any", "minimize": "any"});
    assert!(
        agent
            .text("improve", unscored)
            .contains("printed no number")
    );
    use_forge(&mut agent);
    assert!(
        agent
            .text("think", json!({"thought": AWKWARD}))
            .contains("Noted.")
    );
    let thought = json!({"thought": "One", "thoughtNumber": 1, "totalThoughts": 2, "nextThoughtNeeded": true});
    assert_eq!(
        agent.call("sequentialthinking", thought)["thoughtHistoryLength"],
        1
    );

    assert_eq!(agent.home.json(&["think", "--list"])[0]["thought"], AWKWARD);
    let offered = listing["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap());
    assert_eq!(
        BTreeSet::from_iter(offered),
        agent.used.iter().map(String::as_str).collect()
    );
    assert!(
        provider
            .calls()
            .iter()
            .all(|call| call.headers["authorization"].contains("sk-test-key"))
    );
    agent.finish();
}

fn use_forge(agent: &mut Agent) {
    assert!(
        agent
            .text("forge_help", json!({}))
            .contains("Choose a mode")
    );
    let checked = json!({"instruction": "Finish", "check": "done"}).to_string();
    let sop = json!({"name": "mine", "description": "For a test", "steps": [checked, "Report"]});
    assert_eq!(agent.call("forge_sop_save", sop)["action"], "created");
    assert_eq!(
        agent.call("forge_sop_list", json!({"q": "mine"}))["count"],
        1
    );
    assert_eq!(
        agent.call("forge_sop_get", json!({"name": "mine"}))["steps"][0]["check"],
        "done"
    );
    let id =
        agent.call("forge_start", json!({"task": "Ship", "sop": "mine"}))["session_id"].clone();
    assert!(
        agent
            .text("forge_step", json!({"session_id": id, "output": "Not yet"}))
            .contains("check has failed")
    );
    assert_eq!(
        agent.call(
            "forge_step",
            json!({"session_id": id, "output": "It is done"})
        )["index"],
        1
    );
    assert_eq!(
        agent.call("forge_list", json!({}))["sessions"][0]["session_id"],
        id
    );
    assert_eq!(
        agent.call("forge_review", json!({"session_id": id}))["trace"][0]["checked"],
        true
    );
    assert_eq!(
        agent.call("forge_stop", json!({"session_id": id}))["status"],
        "stopped"
    );
    assert_eq!(
        agent.call("forge_sop_delete", json!({"name": "debug"}))["action"],
        "deleted"
    );
}

fn a_long_context_survives_host_mode(client: Client) {
    let long = "let value = \"text\";\n".repeat(3000);
    let mut agent = Agent::start(client, offline_home(), &[]);
    let asked = agent.call(
        "reflexion",
        json!({"problem": "Find the bug", "context": long, "provider": "host"}),
    );
    assert!(
        asked["next_step"]["instruction"]
            .as_str()
            .unwrap()
            .contains("Find the bug")
    );
    let id = &asked["session_id"];

    let mut briefing = String::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let page = agent.call(
            "run_result",
            json!({"run_id": id, "field": "question.briefing", "offset": offset}),
        );
        briefing += page["question.briefing"].as_str().unwrap();
        offset = page["next_offset"].clone();
    }
    assert!(briefing.contains(long.trim_end()));

    let judging = agent.call(
        "forge_step",
        json!({"session_id": id, "index": 0, "output": "Answer: none"}),
    );
    assert!(
        judging["guidance"].as_str().unwrap().contains("one string"),
        "{judging}"
    );
    let judgement = json!({"evaluation": "It holds.", "score": 1}).to_string();
    assert_eq!(
        agent.call(
            "forge_step",
            json!({"session_id": id, "index": 1, "output": judgement})
        )["status"],
        "answered"
    );

    let id = agent.call(
        "forge_start",
        json!({"task": "Write", "steps": ["Draft", "Polish"]}),
    )["session_id"]
        .clone();
    let next = agent.call("forge_step", json!({"session_id": id, "output": long}));
    assert_eq!(
        json!([next["next_step"]["instruction"], next["omitted"]]),
        json!(["Polish", ["current_text"]])
    );
    agent.finish();
}

fn a_run_that_outlasts_the_wait_is_paid_for_once(client: Client) {
    let (release, gate) = std::sync::mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let provider = Endpoint::new(move |seen| {
        let _ = gate.lock().unwrap().recv();
        Script::sure("42").reply(seen)
    });
    let mut agent = Agent::start(
        client,
        offline_home().served_by(&provider),
        &["--max-wait", "1s"],
    );
    let running = agent.call("ask", json!({"problem": "Why?"}));
    let again = json!({"run_id": running["run_id"]});
    assert_eq!(agent.call("run_result", again.clone())["status"], "running");
    drop(release);
    support::wait_until(|| agent.home.json(&["runs", "list"])[0]["status"] == "answered");
    assert_eq!(agent.call("run_result", again)["final_answer"], "42");
    assert_eq!(provider.calls().len(), 1);
    agent.finish();
}

/// The agent tries to hand the question back to rtk, and answers with what came of that.
fn it_serves_as_a_provider_and_is_not_called_by_its_own_rtk(client: Client) {
    let model = Endpoint::new(|seen| {
        let turn = match wires::tool_result(seen) {
            None if !seen.body["tools"][0].is_null() => Turn::Call {
                tool: "ask".into(),
                arguments: json!({"problem": "Why?"}),
            },
            result => Turn::Say(format!("I was told: {}", result.unwrap_or_default())),
        };
        wires::reply(seen, turn)
    });
    let home = offline_home().config(&format!(
        "providers.default = 'agent'\nproviders.agent.command = '{}'",
        client.as_provider()
    ));
    let entry: Value = client.entry(&home, &[]);
    let home = client.set_up(home, &model, entry);
    home.run(&["ask", "Why?", "--timeout", "3m"])
        .exits(0)
        .prints("I was told")
        .prints("would never end");
}
