//! The MCP server on stdio.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Act, Client, Endpoint, Home, Script, wait_until};
use crate::{count, signal};

fn assert_portable(schema: &Value) {
    for (keyword, value) in schema.as_object().unwrap() {
        assert!(
            [
                "type",
                "properties",
                "required",
                "items",
                "enum",
                "description",
                "default",
                "minimum",
                "maximum"
            ]
            .contains(&keyword.as_str())
                && !value.is_null()
        );
    }
    assert!(
        schema["type"].is_string() && (schema["type"] == "array") == schema["items"].is_object()
    );
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|properties| properties.values())
        .chain(schema.get("items"))
        .for_each(assert_portable);
}

#[test]
fn the_tools_are_listed_briefly_and_portably() {
    let home = Home::new().config("checks.tests = 'true'");
    let listing = Client::start(&home, &[]).request("tools/list", json!({}));
    assert!(
        listing.to_string().len() < 22_000,
        "{}",
        listing.to_string().len()
    );
    assert_eq!(count(&listing["result"]["tools"]), 26);
    for tool in listing["result"]["tools"].as_array().unwrap() {
        assert!(
            tool["inputSchema"]["properties"].is_object()
                && tool["annotations"]["readOnlyHint"].is_boolean()
        );
        assert_portable(&tool["inputSchema"]);
        for (name, parameter) in tool["inputSchema"]["properties"].as_object().unwrap() {
            assert!(
                parameter["description"].is_string(),
                "{}: {name}",
                tool["name"]
            );
        }
    }
    assert!(!home.path("state/reasoning-tools.db").exists());
    let usual = Client::start(&Home::new(), &[]).request("tools/list", json!({}));
    assert!(
        usual.to_string().len() < 20_000,
        "{}",
        usual.to_string().len()
    );
    for (sets, tools) in [
        ("think", 1),
        ("reason", 16),
        ("sequential", 1),
        ("forge,think", 11),
    ] {
        assert_eq!(
            count(
                &Client::start(&home, &["--toolsets", sets]).request("tools/list", json!({}))["result"]
                    ["tools"]
            ),
            tools
        );
    }
}

#[test]
fn an_unknown_tool_is_a_protocol_error_that_names_the_nearest() {
    let reply = Client::start(&Home::new(), &[]).request("tools/call", json!({"name": "reflexon"}));
    assert_eq!(
        reply["error"],
        json!({"code": -32602, "message": "there is no tool `reflexon`; did you mean `reflexion`?"})
    );
}

#[test]
fn old_and_loose_arguments_are_taken_and_mistakes_say_how_to_fix_them() {
    let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
    let mut client = Client::start(&home, &[]);
    let loose = json!({"problem": "Why?", "max_nodes": "7", "max_depth": 0, "enable_merging": "false", "provider": "", "model": null, "branching_factor": "null",
        "enabled_tools": "calculator, abacus", "mcp_progress": true, "stream_mode": "none", "max_node": 3});
    let outcome = client.call("graph_of_thoughts", loose);
    assert_eq!(
        (&outcome["total_nodes"], count(&outcome["warnings"])),
        (&json!(7), 2)
    );
    assert!(
        client
            .refusal(
                "graph_of_thoughts",
                json!({"problem": "Why?", "max_nodes": "many"})
            )
            .contains("`max_nodes` must be a whole number from 2")
    );
    assert!(
        client
            .refusal("reflexion", json!({"problm": "Why?"}))
            .contains("did you mean `problem`")
    );
    let streamed = client.call(
        "dialectic_reason",
        json!({"problem": "Why?", "stream": true, "max_tokens": 1024}),
    );
    assert_eq!(
        json!([
            streamed["result"]["status"],
            streamed["stream"][0]["type"],
            streamed["summary"]["solution_found"]
        ]),
        json!(["unsettled", "progress", false])
    );
    assert_eq!(
        client.call("think", json!({"thought": "a secret plan"})),
        "Noted."
    );
    assert_eq!(
        json!([
            client.call("list_providers", json!({}))[6]["score"],
            client.call("memory_stats", json!({}))["total_episodes"]
        ]),
        json!([100, 0])
    );
}

#[test]
fn no_argument_can_name_a_command_a_path_or_an_address() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint).config("checks.exact = 'grep -qx 42'");
    let mut client = Client::start(&home, &[]);
    assert_eq!(
        client.call("reflexion", json!({"problem": "Why?", "check": "exact"}))["status"],
        "verified"
    );
    let sop = home
        .write("work/own.toml", "steps = ['a']")
        .path("work/own.toml");
    for (tool, arguments, cause) in [
        (
            "reflexion",
            json!({"problem": "Why?", "check": "touch x"}),
            "choose from exact",
        ),
        (
            "reflexion",
            json!({"problem": "Why?", "provider": endpoint.url}),
            "there is no provider",
        ),
        (
            "reflexion",
            json!({"problem": "Why?", "provider": "local", "model": sop}),
            "cannot be chosen",
        ),
        (
            "vote",
            json!({"problem": "Why?", "models": "local:./own.toml"}),
            "cannot be chosen",
        ),
        (
            "forge_start",
            json!({"task": "t", "sop": sop}),
            "cannot be an SOP's name",
        ),
    ] {
        assert!(client.refusal(tool, arguments).contains(cause), "{cause}");
    }
    let stopped = client.call("reflexion", json!({"problem": "Why?", "max_calls": 1}));
    assert!(
        client
            .refusal(
                "run_result",
                json!({"run_id": stopped["run_id"], "provider": "local", "model": sop})
            )
            .contains("cannot be chosen")
    );
}

#[test]
fn forge_takes_its_fields_flat_or_inside_params_and_is_shared_with_the_shell() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    client.call("forge_sop_save", json!({"params": json!({"name": "my sop", "steps": ["One", "Two"], "description": "d", "tags": "a, b"}).to_string()}));
    assert_eq!(
        client.call("forge_sop_list", json!({"tag": "b"}))["sops"][0]["steps_count"],
        2
    );
    let id = client.call(
        "forge_start",
        json!({"params": {"task": "t", "mode": "chain", "sop": "my sop"}}),
    )["session_id"]
        .clone();
    assert_eq!(
        client.call(
            "forge_step",
            json!({"session_id": id, "output": "x".repeat(5000), "index": "0"})
        )["next_step"]["instruction"],
        "Two"
    );
    home.run(&["forge", "step", "last", &"y".repeat(5000)])
        .exits(0);
    assert!(
        client
            .refusal("forge_step", json!({"session_id": id, "output": "z"}))
            .contains("is done")
    );
    assert_eq!(
        client.call("forge_review", json!({"session_id": id}))["next_offset"],
        1
    );
    assert_eq!(
        client.call("forge_review", json!({"session_id": id, "offset": 1}))["trace"][0]["output"],
        "y".repeat(5000)
    );
    let lenses = json!([{"role": "r", "instruction": "i"}]).to_string();
    let id = client.call(
        "forge_start",
        json!({"task": "t", "mode": "deliberate", "lenses": lenses, "steps": ["unused"]}),
    )["session_id"]
        .clone();
    assert_eq!(
        json!([
            client.call("forge_stop", json!({"session_id": id}))["status"],
            count(&client.call("forge_list", json!({}))["sessions"])
        ]),
        json!(["stopped", 2])
    );

    assert_eq!(
        count(&client.request("prompts/list", json!({}))["result"]["prompts"]),
        6
    );
    assert!(
        client
            .request(
                "prompts/get",
                json!({"name": "my sop", "arguments": {"task": "Ship"}})
            )
            .to_string()
            .contains("Ship")
    );
    client.call("forge_sop_delete", json!({"name": "my sop"}));
    client.refusal("forge_sop_get", json!({"name": "my sop"}));
}

#[test]
fn a_large_graph_is_omitted_and_then_paged_whole() {
    let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
    let mut client = Client::start(&home, &[]);
    let call = json!({"name": "graph_of_thoughts", "arguments": {"problem": "Why?", "max_nodes": 100}, "_meta": {"progressToken": "t"}});
    let text = client.request("tools/call", call)["result"]["content"][0]["text"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        text.starts_with(r#"{"final_answer":"a guess","run_id":"#)
            && text.contains(r#""omitted":["graph"]"#)
            && text.len() < 8000
    );
    assert_eq!(client.notifications[0]["params"]["progressToken"], "t");
    let mut nodes = 0;
    let mut offset = json!(0);
    while !offset.is_null() {
        let page = client.call(
            "run_result",
            json!({"run_id": "last", "field": "graph", "offset": offset}),
        );
        nodes += page["graph"].as_object().unwrap().len();
        offset = page["next_offset"].clone();
    }
    assert_eq!(nodes, 100);
}

#[test]
fn a_slow_run_goes_on_after_the_call_returns() {
    let (release, gate) = std::sync::mpsc::channel::<()>();
    let gate = std::sync::Mutex::new(gate);
    let endpoint = Endpoint::new(move |seen| {
        let _ = gate.lock().unwrap().recv();
        Script::sure("42").reply(seen)
    });
    let home = Home::with(&endpoint);
    let mut client = Client::start(&home, &["--max-wait", "200ms", "--max-runs", "1"]);
    let running = client.call("reflexion", json!({"problem": "Why?"}));
    assert_eq!(running["status"], "running");
    assert!(
        client
            .refusal("reflexion", json!({"problem": "Why?"}))
            .contains("busy")
    );
    drop(release);
    wait_until(|| {
        client.call("run_result", json!({"run_id": running["run_id"]}))["status"] == "answered"
    });
    assert_eq!(endpoint.calls().len(), 2);
}

#[test]
fn cancelling_closing_stdin_and_sigterm_all_leave_a_run_resumable() {
    for ending in ["cancel", "stdin", "signal"] {
        let endpoint = Endpoint::new(|seen| {
            if seen.number == 1 {
                Act::Stall
            } else {
                Script::sure("42").reply(seen)
            }
        });
        let home = Home::with(&endpoint);
        let mut client = Client::start(&home, &[]);
        let id = client.send(
            "tools/call",
            json!({"name": "reflexion", "arguments": {"problem": "Why?"}}),
        );
        wait_until(|| endpoint.calls().len() == 2);
        match ending {
            "cancel" => client.notify("notifications/cancelled", json!({"requestId": id})),
            "stdin" => drop(client.child.stdin.take()),
            _ => signal(&client.child, Signal::TERM),
        }
        assert!(ending == "cancel" || client.child.wait().unwrap().success());
        wait_until(|| home.json(&["runs", "list"])[0]["status"] == "stopped");
        assert_eq!(
            Client::start(&home, &[]).call("run_result", json!({"run_id": "last"}))["status"],
            "answered"
        );
        assert_eq!(endpoint.calls().len(), 3);
    }
}

#[test]
fn with_no_key_the_agent_answers_within_eight_calls() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    for tool in [
        "auto_reason",
        "sequential_thinking",
        "graph_of_thoughts",
        "reflexion",
        "dialectic_reason",
    ] {
        let mut result = client.call(tool, json!({"problem": "The shared problem"}));
        let mut calls = 1;
        let id = result["session_id"].clone();
        assert!(
            client
                .refusal(
                    "forge_step",
                    json!({"session_id": id, "output": "<think>unfinished", "index": 0})
                )
                .contains("does not fit")
        );
        while result["status"] == "waiting" {
            let asked = result["next_step"]["instruction"].as_str().unwrap();
            let index = result["index"].clone();
            assert_eq!(
                (asked.contains("The shared problem"), &index),
                (calls == 1, &json!(calls - 1))
            );
            let thoughts = if asked.contains("Propose") {
                json!(["a", "b", "c"])
            } else {
                json!(["a"])
            };
            let ratings: Vec<_> = (0..3)
                .map(|_| json!({"id": asked.split("\"id\": \"").nth(1).map(|rest| &rest[..2]), "score": 0.5}))
                .collect();
            let answer = (!asked.ends_with("string or null}")).then_some("42");
            let output = if asked.contains("only this JSON") {
                json!({"thoughts": thoughts, "ratings": ratings, "evaluation": "e", "score": 0.5, "answer": answer})
            } else {
                json!("It follows.\nAnswer: 42")
            };
            assert!(
                client
                    .refusal(
                        "forge_step",
                        json!({"session_id": id, "output": output, "index": calls})
                    )
                    .contains("not the open step")
            );
            result = client.call(
                "forge_step",
                json!({"session_id": id, "output": output, "index": index}),
            );
            calls += 1;
        }
        assert!(
            calls <= 8
                && result["warnings"][0]
                    .as_str()
                    .unwrap()
                    .contains("not independent"),
            "{tool}: {calls}"
        );
        assert_eq!(
            json!([result["final_answer"], result["provider"]]),
            json!(["42", "host"])
        );
    }
    assert!(
        client
            .refusal("vote", json!({"problem": "Why?"}))
            .contains("independent samples")
    );
}

#[test]
fn a_malformed_line_does_not_end_the_server() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    for (line, code) in [
        ("{oops".into(), -32700),
        ("[1]".into(), -32600),
        ("x".repeat(9 << 20), -32600),
    ] {
        client.write(&line);
        assert_eq!(client.next()["error"]["code"], code);
    }
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
}

#[test]
fn the_newest_protocol_needs_no_handshake() {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}, "io.modelcontextprotocol/clientInfo": {"name": "t", "version": "1"}});
    let requests = ["server/discover", "tools/list"].map(|method| {
        json!({"jsonrpc": "2.0", "id": method, "method": method, "params": {"_meta": meta}})
            .to_string()
    });
    let ran = Home::new()
        .pipe(requests.join("\n"), &["serve"])
        .exits(0)
        .prints("2024-11-05");
    let result =
        serde_json::from_str::<Value>(ran.stdout.lines().nth(1).unwrap()).unwrap()["result"]
            .clone();
    assert_eq!(
        json!([result["resultType"], result["ttlMs"], result["cacheScope"]]),
        json!(["complete", 0, "private"])
    );
}

#[test]
fn the_old_name_serves_and_takes_the_old_flags() {
    let home = Home::new().env("MCP_TRANSPORT", "nonsense");
    let old = |flags: &[&str]| {
        let mut command = home.program(env!("CARGO_BIN_EXE_reasoning-tools"));
        command.args(flags);
        command
    };
    for flags in [
        &["-transport=stdio"][..],
        &["-transport", "stdio", "-port", "8080", "-http-path=/x"],
    ] {
        assert_eq!(
            Client::of(old(flags)).call("think", json!({"thought": ""})),
            "Noted."
        );
    }
    crate::support::Ran::from(old(&["-generate-config"]).output().unwrap())
        .exits(0)
        .prints("graph_of_thoughts:");
    crate::support::Ran::from(old(&["tool", "calculator", "1+1"]).output().unwrap()).prints("2");
    home.run(&[]).exits(0).prints("Usage");
}

#[test]
fn each_clients_entry_has_the_path_and_the_variables_but_no_key() {
    let home = Home::new().env("GROQ_API_KEY", "key-0123456789");
    for client in [
        "claude-code",
        "claude-desktop",
        "codex",
        "cursor",
        "gemini-cli",
        "opencode",
        "cline",
        "vscode",
    ] {
        let entry = home
            .run(&["mcp-config", client])
            .exits(0)
            .prints(env!("CARGO_BIN_EXE_rtk"))
            .prints("GROQ_API_KEY")
            .stdout;
        assert!(!entry.contains("key-0123456789"));
        assert!(if client == "codex" {
            entry.parse::<toml::Table>().is_ok()
        } else {
            serde_json::from_str::<Value>(&entry).is_ok()
        });
    }
}

#[test]
fn no_call_names_a_command_for_a_score_or_drives_a_run_that_changes_files() {
    let home = Home::with(&Endpoint::scripted(Script::sure("1"))).with_shapes();
    let stopped = home
        .run(&[
            "fix",
            "--check",
            "false",
            "--apply",
            "--max-calls",
            "1",
            "--json",
        ])
        .json();
    let mut client = Client::start(&home, &[]);
    client.call_raw("vote", json!({"problem": "Why?", "minimize": "touch ran"}));
    assert!(!home.path("work/ran").exists());
    let refusal = client.refusal(
        "run_result",
        json!({"run_id": stopped["run_id"], "max_calls": 5}),
    );
    assert!(refusal.contains("cannot be driven from here"), "{refusal}");
}
