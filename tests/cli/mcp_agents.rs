//! What agents need of the server: results that fit, words that they can act on, and an entry that works.

use serde_json::{Value, json};

use crate::count;
use crate::support::{Act, Client, Endpoint, Home, Script};

fn read_whole(client: &mut Client, tool: &str, id: &Value, field: &Value) -> String {
    let mut whole = String::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let page = client.call(
            tool,
            json!({"session_id": id, "field": field, "offset": offset}),
        );
        whole += page[field.as_str().unwrap()].as_str().unwrap();
        offset = page["next_offset"].clone();
    }
    whole
}

#[test]
fn the_agents_own_long_text_is_left_out_and_can_be_paged() {
    let long = "let value = \"text\";\n".repeat(3000) + "end";
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    let asked = client.call("ask", json!({"problem": "Say it again", "context": long}));
    let id = &asked["run_id"];
    assert!(
        asked["next_step"]["instruction"]
            .as_str()
            .unwrap()
            .ends_with("Say it again\n\n")
    );
    assert!(read_whole(&mut client, "run_result", id, &asked["omitted"][0]).contains(&long));
    let found = client.call("forge_review", json!({"session_id": id}));
    assert!(read_whole(&mut client, "forge_review", id, &found["omitted"][0]).contains(&long));
    let ended = client.call("forge_step", json!({"session_id": id, "output": long}));
    assert_eq!(
        json!([ended["status"], ended["omitted"]]),
        json!(["answered", ["final_answer"]])
    );
    assert_eq!(
        read_whole(&mut client, "run_result", id, &json!("final_answer")),
        long
    );

    let id = &client.call("forge_start", json!({"task": long}))["session_id"];
    for (tool, arguments) in [
        ("forge_step", json!({"session_id": id, "output": long})),
        ("forge_review", json!({"session_id": id})),
        ("forge_stop", json!({"session_id": id})),
    ] {
        let omitted = &client.call(tool, arguments)["omitted"];
        assert_eq!(
            read_whole(&mut client, "forge_review", id, &omitted[0]),
            long,
            "{tool}"
        );
    }
}

#[test]
fn a_waiting_graph_is_found_refuses_a_surplus_and_ends_with_its_answer() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    let mut asked = client.call(
        "graph_of_thoughts",
        json!({"problem": "Why?", "max_nodes": 3, "branching_factor": 2}),
    );
    let id = asked["run_id"].clone();
    assert_eq!(
        client.call("forge_list", json!({"status": "waiting"}))["sessions"][0]["session_id"],
        id
    );
    assert_eq!(count(&home.json(&["forge", "list"])), 1);
    let found = client.call("forge_review", json!({"session_id": id}));
    assert_eq!(
        json!([found["index"], found["next_step"]]),
        json!([0, asked["next_step"]])
    );

    let proposing = |thoughts: &[&str]| json!({"thoughts": thoughts}).to_string();
    let surplus = json!({"session_id": id, "output": proposing(&["a", "b", "c"])});
    assert!(client.refusal("forge_step", surplus).contains("not 3"));
    let ratings =
        json!({"ratings": [{"id": "n1", "score": 0.5}, {"id": "n2", "score": 0.5}]}).to_string();
    for output in [proposing(&["a", "b"]), ratings, "42".into()] {
        assert_eq!(asked["status"], "waiting");
        asked = client.call("forge_step", json!({"session_id": id, "output": output}));
    }
    assert_eq!(asked["final_answer"], "42");
}

#[test]
fn a_run_is_followed_up_and_a_model_finishes_a_session() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let mut client = Client::start(&home, &[]);
    let first = client.call(
        "ask",
        json!({"problem": "The first question", "wait_for_previous": true}),
    );
    assert_eq!(first["warnings"], json!([]));
    client.call(
        "ask",
        json!({"problem": "And then?", "continue": first["run_id"]}),
    );
    assert!(endpoint.calls()[1].prompt().contains("The first question"));

    let id = client.call(
        "forge_start",
        json!({"task": "Plan", "steps": ["One", "Two"]}),
    )["session_id"]
        .clone();
    assert_eq!(
        client.call("forge_run", json!({"session_id": id}))["final_answer"],
        "42"
    );
    assert_eq!(
        client.call("forge_review", json!({"session_id": id}))["status"],
        "done"
    );
    assert!(client.refusal("forge_run", json!({})).contains("`task`"));
}

#[test]
fn numbered_thoughts_are_logged_with_their_branches_and_other_tools_point_to_them() {
    let home = Home::new();
    let first = json!({"thought": "One", "thoughtNumber": 1, "totalThoughts": 1, "nextThoughtNeeded": true});
    let mut usual = Client::start(&home, &[]);
    let unlisted = usual.request(
        "tools/call",
        json!({"name": "sequentialthinking", "arguments": first}),
    );
    assert!(
        unlisted["error"]["message"]
            .as_str()
            .unwrap()
            .contains("adds `sequential`")
    );
    for tool in ["sequential_thinking", "forge_step"] {
        assert!(
            usual
                .refusal(tool, first.clone())
                .contains("adds `sequential`"),
            "{tool}"
        );
    }
    let mut client = Client::start(&home, &["--toolsets", "think,sequential"]);
    client.call("sequentialthinking", first.clone());
    let second = json!({"thought": "Two", "thoughtNumber": "2", "totalThoughts": 1, "nextThoughtNeeded": "false",
        "isRevision": true, "revisesThought": 1, "branchFromThought": 1, "branchId": "other"});
    assert_eq!(
        client.call("sequentialthinking", second),
        json!({"thoughtNumber": 2, "totalThoughts": 2, "nextThoughtNeeded": false, "branches": ["other"], "thoughtHistoryLength": 2})
    );
    home.run(&["think", "--list"])
        .prints("(2 of 2, revises 1, branch other, from 1) Two");
    assert!(
        client
            .call_raw("think", first)
            .0
            .contains("`sequentialthinking`")
    );
}

#[test]
fn the_instructions_open_with_the_choice_of_tool_and_a_list_is_also_an_object() {
    let home = Home::new();
    let mut client = Client::unopened(home.command(&["serve"]));
    let opened = client.request("initialize", crate::support::opening());
    let opening = &opened["result"]["instructions"].as_str().unwrap()[..250];
    for words in [
        "ask",
        "review",
        "auto_reason",
        "forge_start",
        "think",
        "sees only",
    ] {
        assert!(opening.contains(words), "{words}");
    }
    let result = &client.request("tools/call", json!({"name": "list_providers"}))["result"];
    let listed: Value =
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert!(listed.is_array() && result["structuredContent"] == json!({"providers": listed}));
}

#[test]
fn hints_name_no_flag_and_the_configs_warnings_reach_the_agent() {
    let endpoint = Endpoint::new(|seen| match seen.body["model"].as_str().unwrap() {
        "unknown" => Act::status(
            404,
            json!({"error": {"code": "model_not_found", "message": "no such model"}}),
        ),
        "filtered" => Act::filtered(),
        "small" => Act::too_long(),
        _ => Act::Say(String::new()),
    });
    let home = Home::with(&endpoint);
    home.write("work/reasoning-tools.toml", "providers.default = 'groq'")
        .write("work/big.txt", "x".repeat(5 << 20));
    let mut client = Client::start(&home, &[]);
    let waiting = client.call("ask", json!({"problem": "Why?", "provider": "host"}));
    assert!(
        waiting["warnings"][0]
            .as_str()
            .unwrap()
            .contains("ignoring providers.default")
    );
    let session = client.call("forge_start", json!({"task": "Plan"}))["session_id"].clone();

    let flag = regex::Regex::new(r" --?[a-z]|`rtk (sop|runs|forge|review)").unwrap();
    let asking = |name: &str, value: Value| {
        (
            "ask",
            json!({"problem": "Why?", "context": "Text", name: value}),
        )
    };
    for (tool, arguments) in [
        asking("model", "unknown".into()),
        asking("model", "filtered".into()),
        asking("model", "small".into()),
        asking("model", "silent".into()),
        asking("provider", "groq".into()),
        asking("files", "big.txt".into()),
        asking("continue", waiting["run_id"].clone()),
        asking("fallback_providers", "host".into()),
        ("ask", json!({"problem": "Why?", "verdict": true})),
        ("review", json!({})),
        ("run_result", json!({"run_id": "ffff"})),
        ("run_result", json!({"run_id": session})),
        ("forge_run", json!({"session_id": waiting["run_id"]})),
        (
            "forge_start",
            json!({"task": "Plan", "sop": "quite-unheard-of"}),
        ),
    ] {
        let refusal: Value = serde_json::from_str(&client.refusal(tool, arguments)).unwrap();
        assert!(
            !flag.is_match(refusal["error"]["hint"].as_str().unwrap()),
            "{}",
            refusal["error"]
        );
    }
}

#[test]
fn a_blank_or_unexpanded_key_is_no_key_and_leaves_ollama_on() {
    let ollama = Endpoint::site(|seen| match seen.path.as_str() {
        "/api/tags" => Act::status(200, json!({"models": [{"name": "small"}]})),
        "/api/chat" => Act::Say("42".into()),
        _ => Act::status(404, ""),
    });
    for value in [
        "",
        "${ZAI_API_KEY:-}",
        "${env:ZAI_API_KEY}",
        "$ZAI_API_KEY",
        "{env:ZAI_API_KEY}",
    ] {
        let home = Home::new()
            .env("OLLAMA_HOST", &ollama.url)
            .env("ZAI_API_KEY", value)
            .env("ZAI_BASE_URL", &ollama.url);
        assert_eq!(
            Client::start(&home, &[]).call("ask", json!({"problem": "Why?"}))["provider"],
            "ollama",
            "{value}"
        );
    }
}

#[test]
fn an_entry_comes_with_its_provider_and_the_setting_for_approval() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    let codex = home
        .run(&["mcp-config", "codex"])
        .says("default_tools_approval_mode")
        .says("use openai, and the key in OPENAI_API_KEY");
    for name in [
        "OPENAI_BASE_URL",
        "XDG_DATA_HOME",
        "HTTPS_PROXY",
        "no_proxy",
        "REASONING_CALLERS",
    ] {
        assert!(codex.stdout.contains(name), "{name}");
    }
    home.run(&["mcp-config", "gemini-cli"])
        .says("\"trust\": true")
        .says("GEMINI_API_KEY");
    assert_eq!(
        home.run(&["mcp-config", "zed"]).json()["context_servers"]["rtk"]["env"],
        json!({})
    );
    Home::new()
        .run(&["mcp-config", "cursor"])
        .says("the calling agent will do the thinking");
}

#[test]
fn a_program_that_calls_rtk_is_not_asked_again() {
    // As some agents do, it passes on only a few variables.
    let program = "echo once >>calls; env -u REASONING_CALLERS rtk ask Why 2>&1 </dev/null; true";
    let home = Home::new().config(&format!(
        "providers.default = 'agent'\nproviders.agent.command = '{program}'"
    ));
    home.shell("rtk ask Why --timeout 20s")
        .exits(0)
        .prints("would never end");
    assert_eq!(home.read("state/calls"), "once\n");
}

#[test]
fn a_default_provider_with_no_key_gives_way_to_its_fall_backs() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    home.write(
        "state/reasoning-tools.yaml",
        "providers:\n  default: groq\n  fallbacks: [deepseek, openai]\n",
    );
    let outcome = Client::start(&home, &[]).call("ask", json!({"problem": "Why?"}));
    assert_eq!(outcome["provider"], "openai");
    assert!(
        outcome["warnings"][0]
            .as_str()
            .unwrap()
            .contains("GROQ_API_KEY is not set")
    );
}
