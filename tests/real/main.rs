//! Tests against real models, servers and clients. They need a network or other programs, so they are ignored by default:
//! `cargo test --release --test real -- --ignored --test-threads 1`
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

#[cfg(all(feature = "local", target_arch = "x86_64", target_os = "linux"))]
mod machine_code;
mod packages;

use serde_json::json;

use self::support::review::new_file;
use self::support::{Act, Endpoint, Home, Script, Served};

/// A variable that names something the test needs. A test that was asked for and cannot run has not passed.
fn given(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| {
        panic!("set {name} as .ci/run does, or leave this test out with --skip")
    })
}

#[cfg(feature = "local")]
mod embedded {
    use serde_json::{Value, json};

    use super::given;
    use super::support::{Home, SMALL_MODEL, http, sums};

    fn small() -> Home {
        Home::with_hub().config(&format!("providers.local.model = '{SMALL_MODEL}'"))
    }

    #[test]
    #[ignore = "downloads a model"]
    fn the_readmes_first_command_works_with_no_key() {
        assert_eq!(
            Home::with_hub()
                .run(&["auto", "What is 47 * 86?"])
                .exits(0)
                .says("embedded model")
                .stdout,
            "4042\n"
        );
    }

    #[test]
    #[ignore = "downloads a model"]
    fn safetensors_are_converted_once() {
        let home = small();
        let ask = || {
            home.run(&["ask", "Say hello.", "--max-tokens=5"])
                .says("loading")
        };
        ask();
        assert!(!ask().stderr.contains("converting"));
    }

    /// Where `own` leaves llama-server's text, how far its token is behind the best there, as a log-probability.
    fn shortfall(mut own: &str, completion: &Value) -> f64 {
        let text_of = |choice: &Value| choice["token"].as_str().unwrap().to_owned();
        for best in completion["completion_probabilities"].as_array().unwrap() {
            if let Some(rest) = own.strip_prefix(&text_of(best)) {
                own = rest;
                continue;
            }
            let mut choices = best["top_logprobs"].as_array().unwrap().iter();
            let taken = choices.find(|choice| {
                let text = text_of(choice);
                own.starts_with(&text) && text.is_empty() == own.is_empty()
            });
            let chance = |choice: &Value| choice["logprob"].as_f64().unwrap();
            return taken.map_or(f64::INFINITY, |taken| chance(best) - chance(taken));
        }
        0.0
    }

    /// Two likely tokens may change places by rounding, and the texts part there.
    #[test]
    #[ignore = "needs llama-server, and the file that Ollama wrote for it"]
    fn greedy_text_agrees_with_llama_server() {
        let (url, file) = (given("RTK_TEST_LLAMA_URL"), given("RTK_TEST_GGUF"));
        let home = Home::new()
            .env("LLM_PROVIDER", "local")
            .env("LLM_MODEL", &file);
        let topics = [
            "rivers",
            "the year 1969",
            "Python's lists",
            "bread",
            "chess",
            "the Moon",
            "violins",
            "tides",
        ];
        let shortfalls = topics.map(|topic| {
            let problem = format!("Tell me about {topic}.");
            home.run(&["ask", &problem, "--max-tokens=16", "--max-calls=1"]);
            let own = &home.json(&["runs", "show", "--prompts"])["calls"][0]["reply"];
            let prompt = format!("<|im_start|>user\n{problem}<|im_end|>\n<|im_start|>assistant\n");
            let request =
                json!({"prompt": prompt, "n_predict": 16, "temperature": 0, "n_probs": 5})
                    .to_string();
            let (_, response) = http(
                url.trim_start_matches("http://"),
                "POST /completion",
                &[],
                &request,
            );
            let theirs: Value =
                serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
            shortfall(own.as_str().unwrap(), &theirs)
        });
        assert!(shortfalls.iter().all(|by| *by < 0.3), "{shortfalls:?}");
        home.run(&["auto", "What is 47 * 86?"])
            .exits(0)
            .prints("4042");
    }

    #[test]
    #[ignore = "downloads a model"]
    fn the_smallest_model_gets_sums_right_through_the_calculator() {
        let home = small();
        let is_right = |(problem, expected): &(String, String)| {
            let outcome = home.json(&["auto", problem]);
            outcome["final_answer"] == *expected && outcome["tools_used"]["calculator"].is_u64()
        };
        let wrong: Vec<_> = sums(20, 1)
            .into_iter()
            .filter(|sum| !is_right(sum))
            .collect();
        assert!(wrong.len() <= 2, "{wrong:?}");
    }

    #[test]
    #[ignore = "downloads a model"]
    fn every_strategy_ends_and_never_passes_a_failing_check() {
        let home = small();
        for strategy in [
            &["seq", "--max-thoughts", "3"][..],
            &["got", "--max-nodes", "7"],
            &["reflexion"],
            &["dialectic", "--max-rounds", "1"],
            &["vote", "--max-samples", "2"],
        ] {
            let outcome = home
                .run(
                    &[
                        strategy,
                        &["Name a prime above 100.", "--check", "false", "--json"],
                    ]
                    .concat(),
                )
                .exits(1)
                .json();
            assert!(
                outcome["status"] == "unsettled" && outcome["final_answer"].is_string(),
                "{outcome}"
            );
        }
    }

    #[test]
    #[ignore = "downloads a model"]
    fn a_paraphrase_finds_its_lesson_and_a_stranger_finds_none() {
        let home = Home::with_hub();
        home.run(&[
            "import",
            "--memory",
            concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/tests/fixtures/old/memory.json"
            ),
        ])
        .exits(0);
        home.run(&[
            "memory",
            "search",
            "How often must I slice a cord to get nine lengths of rope?",
        ])
        .prints("one fewer");
        assert_eq!(
            home.run(&["memory", "search", "How many moons does Mars have?"])
                .exits(0)
                .stdout,
            ""
        );
    }
}

/// So small a model may say anything, and may not stop. What it says must arrive all the same.
fn gets_a_plain_reply(home: &Home, provider: &str) {
    home.run(&[
        "ask",
        "What is 47 * 86?",
        "-p",
        provider,
        "--max-tokens",
        "40",
    ]);
    let run = home.json(&["runs", "show", "--prompts"]);
    let reply = run["calls"][0]["reply"].as_str().unwrap_or_default();
    assert!(run["provider"] == provider && !reply.is_empty(), "{run}");
    assert!(
        run["usage"]["completion_tokens"].as_u64() > Some(0),
        "{run}"
    );
}

fn works_on(home: &Home, provider: &str) {
    gets_a_plain_reply(home, provider);
    home.run(&[
        "got",
        "What is 47 * 86?",
        "-p",
        provider,
        "--max-nodes",
        "2",
        "--max-calls",
        "1",
        "--max-tokens",
        "40",
    ]);
    let run = home.json(&["runs", "show", "--prompts"]);
    let reply = run["calls"][0]["reply"].as_str().unwrap_or_default();
    assert!(
        reply.starts_with('{') && reply.contains("\"steps\""),
        "the schema is kept to: {run}"
    );
    home.pipe(
        "many words ".repeat(6000),
        &["seq", "Sum this up.", "-p", provider],
    )
    .exits(2)
    .says("too long");
}

#[test]
#[ignore = "needs llama-server"]
fn the_chat_and_messages_wires_work_on_llama_server() {
    let url = given("RTK_TEST_LLAMA_URL");
    let home = Home::new().config(&format!(
        "providers.chat.base_url = '{url}/v1'\n[providers.messages]\nbase_url = '{url}'\nwire = 'anthropic'"
    ));
    works_on(&home, "chat");
    // This server ignores a schema on the messages wire.
    gets_a_plain_reply(&home, "messages");
}

#[test]
#[ignore = "needs Ollama"]
fn ollamas_own_wire_works_and_never_truncates() {
    let url = given("RTK_TEST_OLLAMA_URL");
    let home = Home::new().env("OLLAMA_HOST", &url);
    works_on(&home, "ollama");
    home.run(&["seq", "Why?", "-m", "not-pulled"])
        .exits(2)
        .says("rtk providers models");
}

#[test]
#[ignore = "needs the MCP Python SDK"]
fn the_python_sdk_works_over_every_transport() {
    let python = given("RTK_TEST_MCP_PYTHON");
    let home = Home::with(&Endpoint::scripted(Script::sure("42").slow(20)));
    let served = Served::start(&home, &[]);
    let arguments = [
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/real/client.py"),
        env!("CARGO_BIN_EXE_rtk"),
        &served.address,
    ];
    let passed = support::Ran::from(home.program(python).args(arguments).output().unwrap())
        .exits(0)
        .json();
    assert_eq!(
        passed,
        json!([
            "stdio auto",
            "stdio legacy",
            "http auto",
            "http legacy",
            "sse legacy"
        ])
    );
}

#[test]
#[ignore = "needs the MCP conformance suite"]
fn the_conformance_scenarios_pass() {
    let suite = given("RTK_TEST_MCP_CONFORMANCE");
    let home = Home::new();
    let served = Served::start(&home, &[]);
    for scenario in [
        "server-initialize",
        "ping",
        "tools-list",
        "prompts-list",
        "dns-rebinding-protection",
    ] {
        let arguments = [
            "server",
            "--url",
            &format!("http://{}/mcp", served.address),
            "--scenario",
            scenario,
        ];
        support::Ran::from(home.program(&suite).args(arguments).output().unwrap())
            .exits(0)
            .prints("0 failed");
    }
}

#[test]
#[ignore = "needs SARIF's schema"]
fn a_review_in_sarif_fits_the_schema() {
    // The schema's patterns for a language have a stray bracket, which makes them no valid expressions.
    let source = std::fs::read_to_string(given("RTK_TEST_SARIF_SCHEMA")).unwrap();
    let schema = serde_json::from_str(&source.replace("{2}]?$", "{2}$")).unwrap();
    let validator = jsonschema::options()
        .should_validate_formats(true)
        .build(&schema)
        .unwrap();
    let endpoint = Endpoint::new(|seen| match seen.added_lines().as_slice() {
        [shown] if shown.text == "BUG" => Act::findings([
            shown.finding("high", "a {fault}"),
            json!({"text": "a ghost", "severity": "low"}),
        ]),
        _ => Act::filtered(),
    });
    let home = Home::with(&endpoint).config("providers.openai.context_tokens = 1000");
    let change = new_file("my dir/思 #1.py", &["BUG"]) + &new_file("unread.py", &["x".repeat(970)]);
    for (diff, results) in [(change.as_str(), 2), ("", 0)] {
        let log = home
            .pipe(diff, &["review", "-", "--format", "sarif"])
            .json();
        assert_eq!(log["runs"][0]["results"].as_array().unwrap().len(), results);
        validator.validate(&log).unwrap();
    }
}
