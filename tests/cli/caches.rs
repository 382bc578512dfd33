//! A large file is written to a provider's cache once, and only if it will be read from there.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script, Seen};

/// It goes by the prompt for how many items to give, as a model must when the schema does not say.
fn model() -> Endpoint {
    Endpoint::new(|seen| {
        let question = seen.question();
        let count = question
            .rsplit_once("\": [")
            .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        match count {
            Some(count) if seen.asks_for("steps") => {
                let step = |number| json!({"step": format!("step {number} of call {}", seen.number), "score": 0.6});
                Act::Say(json!({"steps": (0..count).map(step).collect::<Value>()}).to_string())
            }
            Some(count) if seen.asks_for("ratings") => {
                let ids = question
                    .rsplit_once("{\"id\": ")
                    .unwrap()
                    .1
                    .split('"')
                    .skip(1)
                    .step_by(2);
                let ratings = ids.take(count).map(|id| json!({"id": id, "score": 0.6}));
                Act::Say(json!({"ratings": ratings.collect::<Value>()}).to_string())
            }
            _ => Script::never_concluding().reply(seen),
        }
    })
}

fn calls_of(arguments: &[&str]) -> Vec<Seen> {
    let endpoint = model();
    let home = Home::new()
        .env("ANTHROPIC_API_KEY", "key-0123456789")
        .env("ANTHROPIC_BASE_URL", &endpoint.url);
    home.write("work/big.txt", "a line of a long file\n".repeat(1000));
    let outcome = home.json(&[arguments, &["-f", "big.txt"]].concat());
    assert_eq!(
        outcome["warnings"]
            .to_string()
            .matches("could not be read")
            .count(),
        0,
        "{outcome}"
    );
    endpoint.calls()
}

fn is_marked(call: &Seen) -> bool {
    call.body["messages"][0]["content"][0]["cache_control"].is_object()
}

#[test]
fn a_runs_calls_share_their_start_and_each_kind_its_schema() {
    for strategy in crate::STRATEGIES {
        let calls = calls_of(&[strategy, "How many lines are there in 2 files?"]);
        let start = |call: &Seen| call.prompt().split_once("2 files?").unwrap().0.to_owned();
        assert_eq!(
            calls.iter().map(start).collect::<BTreeSet<_>>().len(),
            1,
            "{strategy}"
        );

        let mut schemas = BTreeMap::<String, BTreeSet<String>>::new();
        for call in &calls {
            let kind = call.schema()["required"].to_string();
            schemas
                .entry(kind)
                .or_default()
                .insert(call.schema().to_string());
        }
        assert!(
            schemas.values().all(|of_kind| of_kind.len() == 1),
            "{strategy}: {schemas:?}"
        );
    }
}

#[test]
fn only_a_question_that_will_be_repeated_buys_a_write() {
    for once in [
        &["ask", "Why?"][..],
        &["vote", "Why?", "--max-samples", "1"],
        &["seq", "Why?", "--max-thoughts", "1"],
    ] {
        assert!(!calls_of(once).iter().any(is_marked), "{once:?}");
    }
    assert!(calls_of(&["vote", "Why?"]).iter().all(is_marked));
    let graph = calls_of(&["got", "Why?"]);
    assert!(
        graph
            .iter()
            .all(|call| is_marked(call) == call.asks_for_json())
    );
}

#[test]
fn openrouter_and_azure_get_the_markers_that_the_model_behind_them_needs() {
    for (provider, name, marker) in [
        (
            "openrouter",
            "openai/gpt-6-luna",
            Some("prompt_cache_breakpoint"),
        ),
        (
            "openrouter",
            "anthropic/claude-haiku-5.5",
            Some("cache_control"),
        ),
        ("openrouter", "openai/gpt-oss-20b", None),
        ("azure", "demo", Some("prompt_cache_breakpoint")),
    ] {
        let endpoint = model();
        crate::wires::hosted("OPENROUTER", &endpoint)
            .env("AZURE_OPENAI_API_KEY", "key-0123456789")
            .env("AZURE_OPENAI_ENDPOINT", &endpoint.url)
            .json(&["vote", "Why?", "-p", provider, "-m", name]);
        let body = endpoint.calls().remove(0).body.to_string();
        let found = ["prompt_cache_breakpoint", "cache_control"]
            .into_iter()
            .find(|field| body.contains(field));
        assert_eq!(found, marker, "{body}");
    }
}
