//! Config files and their order.

use serde_json::json;

use crate::support::{Endpoint, Home, Script};

const NODES: &str = "algorithms.graph_of_thoughts.max_nodes";

#[test]
fn stronger_layers_win_and_say_where_they_are() {
    let home = Home::new().config(&format!("{NODES} = 11\nproviders.model = 'user'"));
    assert_eq!(home.json(&["config", "show"])[NODES]["value"], 11);
    home.write(
        "work/reasoning-tools.yaml",
        "algorithms:\n  graph_of_thoughts:\n    max_nodes: '10'\n",
    );
    assert!(
        home.json(&["config", "show"])[NODES]["origin"]
            .as_str()
            .unwrap()
            .ends_with("reasoning-tools.yaml:3")
    );
    home.write("work/named.toml", format!("{NODES} = 13"));
    let home = home
        .env("LLM_MODEL", "variable")
        .env("REASONING_TOOLS_CONFIG", "named.toml");
    let shown = home.json(&["config", "show"]);
    assert_eq!(
        json!([shown[NODES]["value"], shown["providers.model"]]),
        json!([13, {"value": "variable", "origin": "$LLM_MODEL"}])
    );

    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = home
        .served_by(&endpoint)
        .env("GRAPH_OF_THOUGHTS_MODEL", "for-graphs");
    assert_eq!(
        json!([
            home.json(&["got", "Why?"])["total_nodes"],
            home.json(&["got", "Why?", "--max-nodes", "4"])["total_nodes"]
        ]),
        json!([13, 4])
    );
    assert_eq!(endpoint.calls()[0].body["model"], "for-graphs");
}

#[test]
fn a_found_file_may_tune_but_not_redirect_until_it_is_trusted() {
    let home = Home::new().config("tools.web_fetch = false\nbudget.max_calls = 5");
    let file = format!(
        "{NODES} = 9\nproviders.base_url = 'http://x.test'\nchecks.a = 'rm x'\nbudget.max_calls = 50\n[tools]\nweb_fetch = true\ncode_exec = false"
    );
    home.write("work/reasoning-tools.toml", &file);
    let values = |home: &Home| {
        let shown = home.json(&["config", "show"]);
        json!(
            [
                NODES,
                "providers.base_url",
                "checks.a",
                "budget.max_calls",
                "tools.web_fetch",
                "tools.code_exec"
            ]
            .map(|key| shown[key]["value"].clone())
        )
    };
    home.run(&["config", "show"]).says("rtk config trust");
    assert_eq!(values(&home), json!([9, null, null, 5, false, false]));
    home.run(&["config", "trust"]).exits(0);
    assert_eq!(
        values(&home),
        json!([9, "http://x.test", "rm x", 50, true, false])
    );
    home.write("work/reasoning-tools.toml", file + "\n");
    assert_eq!(values(&home), json!([9, null, null, 5, false, false]));
    assert_eq!(
        home.json(&["config", "show", "--no-project-files"])[NODES]["value"],
        30
    );
}

#[test]
fn the_samples_are_quiet_as_they_are_and_valid_with_every_line_in_use() {
    for (name, flags) in [
        ("reasoning-tools.toml", &[][..]),
        ("reasoning-tools.yaml", &["--yaml"]),
    ] {
        let home = Home::new();
        let sample = home.run(&[&["config", "init"], flags].concat()).stdout;
        for content in ["", &sample] {
            assert_eq!(
                home.write(&format!("work/{name}"), content)
                    .run(&["config", "show"])
                    .exits(0)
                    .stderr,
                ""
            );
        }
        let in_use = |line: &str| {
            if line.trim_start().starts_with("##") || line.starts_with("# ") {
                String::new()
            } else {
                line.replacen('#', "", 1) + "\n"
            }
        };
        home.write(
            &format!("work/{name}"),
            sample.lines().map(in_use).collect::<String>(),
        );
        assert_eq!(
            home.run(&["config", "show", "--config", name])
                .exits(0)
                .prints("providers.mine.base_url")
                .stderr,
            ""
        );
    }
}

#[test]
fn every_key_of_the_old_server_is_read() {
    let old = "providers: {default: Groq, fallbacks: [zai]}\ntimeouts: {groq: 60}\nrate_limiting: {max_concurrent: 2, max_tokens_cap: 100}\n\
        memory: {path: '', max_episodes: 100, ttl_days: 30}\ntools: {calculator: true, code_exec: false, web_fetch: true, string_ops: true}\n\
        algorithms:\n  sequential: {max_thoughts: 10}\n  reflexion: {max_attempts: 3}\n  dialectic: {max_rounds: 5, confidence_target: 0.85, fast_mode: false}\n  \
        graph_of_thoughts: {branching_factor: 3, max_nodes: 30, max_depth: 8, enable_merging: true, merge_threshold: 0.7}\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", old.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let home = Home::new();
    assert_eq!(
        home.write("state/reasoning-tools.yml", utf16)
            .run(&["config", "show"])
            .exits(0)
            .stderr,
        ""
    );
    home.run(&["seq", "Why?"])
        .exits(2)
        .says("GROQ_API_KEY is not set");
}

#[test]
fn mistakes_are_named_with_their_place() {
    Home::new()
        .config("\n[memory]\nmax_episode = 1")
        .run(&["config", "show"])
        .exits(0)
        .says("toml:3: unknown key")
        .says("did you mean `memory.max_episodes`");
    Home::new()
        .config("\n[memory]\nttl_days = 'long'")
        .run(&["config", "show"])
        .exits(2)
        .says("toml:3: `memory.ttl_days` must be a whole number");
    Home::new()
        .env("GROQ_TIMEOUT", "never")
        .run(&["config", "show"])
        .exits(2)
        .says("GROQ_TIMEOUT must be a duration");
    Home::new()
        .config("= broken")
        .run(&["config", "path"])
        .exits(0)
        .prints("reasoning-tools.db");
}

#[test]
fn a_found_file_cannot_raise_what_bounds_spending() {
    let limits =
        |nodes: u32, cap: u32| format!("{NODES} = {nodes}\nrate_limiting.max_tokens_cap = {cap}");
    let shown = |home: &Home| {
        let shown = home.json(&["config", "show"]);
        json!([
            shown[NODES]["value"],
            shown["rate_limiting.max_tokens_cap"]["value"]
        ])
    };
    let home = Home::new();
    let defaults = shown(&home);
    home.write("work/reasoning-tools.toml", limits(3000, 2000));
    assert_eq!(shown(&home), json!([defaults[0], 2000]));
    let home = home.config(&limits(5, 1000));
    assert_eq!(shown(&home), json!([5, 1000]));
    home.run(&["config", "show"]).says("max_nodes");
}
