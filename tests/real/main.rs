//! Tests against real models, servers and clients. They need a network or other programs, so they are ignored by default:
//! `cargo test --release --test real -- --ignored --test-threads 1`
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod packages;
mod suites;
mod tool_calls;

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
    use candle_core::quantized::gguf_file;
    use serde_json::{Value, json};

    use super::given;
    use super::support::{Home, http};

    #[test]
    #[ignore = "downloads the default model"]
    fn the_readmes_first_command_works_with_no_key() {
        let home = Home::with_hub();
        let ran = home.run(&["auto", "What is 47 * 86?"]).exits(0);
        assert_eq!(ran.says("embedded model").stdout, "4042\n");
        assert_eq!(
            home.json(&["runs", "show"])["model"],
            "HuggingFaceTB/SmolLM3-3B"
        );
    }

    #[test]
    #[ignore = "downloads a model"]
    fn a_model_that_is_named_runs_from_its_safetensors() {
        let model = "HuggingFaceTB/SmolLM2-135M-Instruct";
        Home::with_hub()
            .run(&[
                "ask",
                "How many legs does a dog have?",
                "-p=local",
                "-m",
                model,
            ])
            .exits(0)
            .prints("legs");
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

    /// The same model, with the advice to take only the likeliest token.
    fn greedy_copy(path: &str) -> Vec<u8> {
        let mut file = std::fs::File::open(path).unwrap();
        let mut content = gguf_file::Content::read(&mut file).unwrap();
        content
            .metadata
            .insert("general.sampling.top_k".into(), gguf_file::Value::I32(1));
        let mut read = |name| {
            content
                .tensor(&mut file, name, &candle_core::Device::Cpu)
                .unwrap()
        };
        let tensors = Vec::from_iter(
            content
                .tensor_infos
                .keys()
                .map(|name| (name.as_str(), read(name))),
        );
        let tensors = Vec::from_iter(tensors.iter().map(|(name, tensor)| (*name, tensor)));
        let metadata = Vec::from_iter(
            content
                .metadata
                .iter()
                .map(|(key, value)| (key.as_str(), value)),
        );
        let mut copy = std::io::Cursor::new(Vec::new());
        gguf_file::write(&mut copy, &metadata, &tensors).unwrap();
        copy.into_inner()
    }

    /// Two likely tokens may change places by rounding, and the texts part there.
    #[test]
    #[ignore = "needs llama-server, and the file that Ollama wrote for it"]
    fn greedy_text_agrees_with_llama_server() {
        let (url, file) = (given("RTK_TEST_LLAMA_URL"), given("RTK_TEST_GGUF"));
        let home = Home::new()
            .env("LLM_PROVIDER", "local")
            .env("LLM_MODEL", "greedy.gguf");
        home.write("work/greedy.gguf", greedy_copy(&file));
        let post = |path: &str, request: Value| -> Value {
            let address = url.trim_start_matches("http://");
            let (_, response) = http(address, &format!("POST {path}"), &[], &request.to_string());
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
        };
        let problems = [
            "How many rivers cross Spain?",
            "How many days were there in 1969?",
            "How many items has the list [1, 2, [3, 4]]?",
            "How much flour goes into a loaf?",
            "How many squares has a chessboard?",
            "How far is the Moon?",
            "How old is the oldest violin?",
            "What is 47 * 86?",
        ];
        let shortfalls = problems.map(|problem| {
            home.run(&["ask", problem, "--max-tokens=32", "--max-calls=1"]);
            let own = home.json(&["runs", "show", "--prompts"]);
            let messages = json!({"messages": [{"role": "user", "content": problem}]});
            let prompt = &post("/apply-template", messages)["prompt"];
            let theirs = post(
                "/completion",
                json!({"prompt": prompt, "n_predict": 32, "temperature": 0, "n_probs": 5}),
            );
            assert_eq!(
                own["usage"]["prompt_tokens"], theirs["tokens_evaluated"],
                "{prompt}"
            );
            shortfall(own["calls"][0]["reply"].as_str().unwrap(), &theirs)
        });
        println!("{shortfalls:?}");
        assert!(shortfalls.iter().all(|by| *by < 0.3), "{shortfalls:?}");
    }

    #[test]
    #[ignore = "downloads the default model"]
    fn every_strategy_ends_and_never_passes_a_failing_check() {
        let home = Home::with_hub();
        for strategy in [
            &["seq", "--max-thoughts", "2"][..],
            &["got", "--max-nodes", "4"],
            &["reflexion", "--max-attempts", "2"],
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
    let excluded = new_file("left-out.py", &["x"]);
    for (diff, results) in [(&change, 2), (&excluded, 0)] {
        let log = home
            .pipe(
                diff,
                &[
                    "review",
                    "-",
                    "--format",
                    "sarif",
                    "--exclude",
                    "left-out.py",
                ],
            )
            .json();
        assert_eq!(log["runs"][0]["results"].as_array().unwrap().len(), results);
        validator.validate(&log).unwrap();
    }
}
