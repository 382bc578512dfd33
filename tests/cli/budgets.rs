//! Budgets, interruptions and resuming.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Act, Client, Endpoint, Home, Ran, Script, wait_until};
use crate::{STRATEGIES, signal};

/// Answers until the limit is reached, and then stalls.
fn stalling_after(replies: usize) -> (Endpoint, Arc<AtomicUsize>) {
    let limit = Arc::new(AtomicUsize::new(replies));
    let read = limit.clone();
    (
        Endpoint::new(move |seen| {
            if seen.number < read.load(Ordering::SeqCst) {
                Script::never_concluding().reply(seen)
            } else {
                Act::Stall
            }
        }),
        limit,
    )
}

fn essence(mut outcome: Value) -> Value {
    outcome
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !["run_id", "elapsed_ms"].contains(&name.as_str()));
    outcome
}

#[test]
fn max_calls_counts_retries_and_re_asks() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        1 => Act::status(429, "").with_header("retry-after-ms", "1"),
        2 => Act::Say("nonsense".into()),
        _ => Script::never_concluding().reply(seen),
    });
    let home = Home::with(&endpoint);
    let ran = home
        .run(&["got", "Why?", "--max-calls", "5", "--json"])
        .exits(4)
        .says("rtk runs resume");
    assert_eq!(
        (endpoint.calls().len(), &ran.json()["status"]),
        (5, &json!("stopped"))
    );
    assert!(ran.json()["final_answer"].is_string());
    assert_eq!(
        home.json(&["runs", "resume", "last", "--max-calls", "99"])["total_nodes"],
        30
    );
}

#[test]
fn tokens_cost_and_time_are_kept_to() {
    let endpoint = Endpoint::new(|seen| Script::sure(&seen.number.to_string()).reply(seen));
    let home = Home::with(&endpoint);
    home.run(&["vote", "Why?", "--max-total-tokens", "1000"])
        .exits(4);
    assert!((1..=1000 / 120).contains(&endpoint.calls().len()));
    let before = endpoint.calls().len();
    home.run(&["vote", "Why?", "--max-cost", "1"])
        .exits(2)
        .says("price is unknown")
        .says("a new run with --max-total-tokens");
    assert_eq!(endpoint.calls().len(), before);
    let home = home
        .config("budget.max_cost = 0.01\n[providers.openai]\ninput_price = 10\noutput_price = 10");
    let cost = home.run(&["vote", "Why?", "--json"]).exits(4).json()["usage"]["cost_usd"]
        .as_f64()
        .unwrap();
    assert!(cost > 0.0 && cost <= 0.01);
    Home::with(&stalling_after(1).0)
        .run(&["reflexion", "Why?", "--timeout", "2s"])
        .exits(4)
        .prints("a guess")
        .says("--timeout 2s");
}

#[test]
fn a_killed_run_resumes_to_the_same_outcome_and_repeats_only_what_was_in_flight() {
    for strategy in STRATEGIES {
        let unbroken = essence(
            Home::with(&Endpoint::scripted(Script::never_concluding())).json(&[strategy, "Why?"]),
        );
        let calls = unbroken["usage"]["calls"].as_u64().unwrap() as usize;
        for replies in [0, 1.min(calls - 1), calls / 2, calls - 1] {
            let (endpoint, limit) = stalling_after(replies);
            let home = Home::with(&endpoint);
            let mut child = home.command(&[strategy, "Why?"]).spawn().unwrap();
            wait_until(|| {
                endpoint.calls().len() > replies
                    && home.json(&["runs", "show"])["usage"]["calls"] == replies
            });
            assert_eq!(home.json(&["runs", "list"])[0]["status"], "running");
            home.run(&["runs", "resume", "last"])
                .exits(2)
                .says("already running");
            child.kill().and_then(|()| child.wait()).unwrap();
            assert_eq!(home.json(&["runs", "list"])[0]["status"], "stopped");

            limit.store(usize::MAX, Ordering::SeqCst);
            let before = endpoint.calls().len();
            assert_eq!(
                essence(
                    home.shell("cd .. && rtk runs resume last --json")
                        .exits(0)
                        .json()
                ),
                unbroken
            );
            assert_eq!(
                endpoint.calls().len() - before,
                calls - replies,
                "{strategy} after {replies}"
            );
        }
    }
}

#[test]
fn a_signal_gives_the_best_so_far_and_another_provider_can_finish() {
    for sent in [Signal::INT, Signal::TERM] {
        let endpoint = stalling_after(2).0;
        let other = Endpoint::scripted(Script::sure("42"));
        let home = Home::with(&endpoint)
            .env("GEMINI_API_KEY", "key-0123456789")
            .env("GEMINI_BASE_URL", &other.url);
        let child = home.command(&["reflexion", "Why?", "-q"]).spawn().unwrap();
        wait_until(|| endpoint.calls().len() == 3);
        signal(&child, sent);
        Ran::from(child)
            .exits(130)
            .prints("a guess")
            .says("rtk runs resume");
        assert_eq!(
            home.json(&["runs", "resume", "last", "-p", "gemini"])["final_answer"],
            "42"
        );
        home.run(&["runs", "resume", "last"]).exits(0).prints("42");
        assert_eq!(other.calls().len(), 2);
    }
}

#[test]
fn an_outage_keeps_the_answer_and_can_be_resumed() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 1 {
            Act::status(402, "empty")
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    home.run(&["reflexion", "Why?"])
        .exits(3)
        .prints("42")
        .says("rtk runs resume");
    assert_eq!(
        json!([
            home.json(&["runs", "resume"])["status"],
            endpoint.calls().len()
        ]),
        json!(["answered", 3])
    );
}

const PRICES: &str = "[providers.openai]\ninput_price = 10\noutput_price = 100";

#[test]
fn requests_that_give_no_reply_count_against_the_budget() {
    let text = "a long reply ".repeat(100);
    let cut_stream = json!({"choices": [{"delta": {"content": text}}]});
    let billed_refusal = json!({
        "choices": [{"delta": {}, "finish_reason": "content_filter"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 400},
    });
    for event in [cut_stream, billed_refusal] {
        let sent = event.clone();
        let endpoint = Endpoint::new(move |_| Act::events(std::slice::from_ref(&sent)));
        let home = Home::with(&endpoint).config(PRICES);
        let arguments = [
            "vote",
            "Why?",
            "--max-tokens",
            "400",
            "--max-cost",
            "0.1",
            "--json",
        ];
        let usage = &home.run(&arguments).exits(4).json()["usage"];
        // Each may have been billed 400 tokens at $100 a million.
        assert_eq!(endpoint.calls().len(), 2, "{event}");
        assert_eq!(usage["failed_requests"], 2);
        assert!(usage["cost_usd"].as_f64() > Some(0.08), "{usage}");
    }
}

/// Votes on samples that never agree, each billed with `usage`. Gives the outcome and the number of requests.
fn vote_billed(usage: Value, max_total_tokens: &str) -> (Value, usize) {
    let endpoint = Endpoint::new(move |seen| {
        Act::with_usage(&Script::sure(&seen.number.to_string()).text(seen), &usage)
    });
    let arguments = [
        "vote",
        "Why?",
        "--max-total-tokens",
        max_total_tokens,
        "--json",
    ];
    let outcome = Home::with(&endpoint).run(&arguments).exits(4).json();
    (outcome, endpoint.calls().len())
}

#[test]
fn thinking_that_shows_only_in_the_total_counts() {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 3120});
    let (outcome, requests) = vote_billed(usage, "7000");
    assert_eq!(requests, 7000 / 3120);
    assert_eq!(outcome["usage"]["completion_tokens"], 3020 * requests);
}

#[test]
fn odd_usage_neither_lifts_a_budget_nor_spoils_a_reply() {
    for count in [
        json!(0),
        json!(-5),
        json!(120.0),
        json!("120"),
        json!(null),
        json!([]),
    ] {
        let (outcome, requests) = vote_billed(
            json!({"prompt_tokens": count, "completion_tokens": count}),
            "800",
        );
        assert!((1..15).contains(&requests), "{count}: {requests}");
        assert_eq!(outcome["usage"]["calls"], requests, "{count}");
        assert!(outcome["final_answer"].is_string());
    }
}

#[test]
fn over_mcp_only_a_new_budget_lets_a_spent_run_go_on() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = Home::with(&endpoint);
    let mut client = Client::start(&home, &[]);
    let id = client.call(
        "graph_of_thoughts",
        json!({"problem": "Why?", "max_calls": 4}),
    )["run_id"]
        .clone();
    for _ in 0..3 {
        assert_eq!(
            client.call("run_result", json!({"run_id": id}))["status"],
            "stopped"
        );
    }
    assert_eq!(endpoint.calls().len(), 4);
    client.call("run_result", json!({"run_id": id, "max_calls": 2}));
    assert_eq!(endpoint.calls().len(), 6);
}
