//! A server that cuts a prompt to its window and says nothing, and those that only look as if they did.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::review::new_file;
use crate::support::{Act, Endpoint, Home, Seen};

fn log() -> String {
    (0..900)
        .map(|line| format!("worker {line} is idle now\n"))
        .collect()
}

/// On whichever wire the request came, with so many tokens as its prompt's.
fn counting(seen: &Seen, text: &str, tokens: usize) -> Act {
    if seen.path.ends_with("/messages") {
        let content = json!([{"type": "text", "text": text}]);
        let usage =
            json!({"input_tokens": tokens - 9, "cache_read_input_tokens": 9, "output_tokens": 5});
        Act::status(
            200,
            json!({"type": "message", "content": content, "stop_reason": "end_turn", "usage": usage}),
        )
    } else if seen.path.ends_with("/api/chat") {
        let reply = json!({"message": {"content": text}, "done": true, "done_reason": "stop", "prompt_eval_count": tokens});
        Act::status(200, format!("{reply}\n"))
    } else {
        Act::with_usage(
            text,
            &json!({"prompt_tokens": tokens, "completion_tokens": 5}),
        )
    }
}

fn cutting_to(window: usize, text: &'static str) -> Endpoint {
    Endpoint::new(move |seen| counting(seen, text, window.min(10 + seen.prompt().len() / 3)))
}

#[test]
fn an_answer_to_a_prompt_that_was_cut_is_never_given() {
    for (provider, window) in [
        ("openai", 1777),
        ("openai", 6144),
        ("anthropic", 2048),
        ("ollama", 2050),
    ] {
        let endpoint = cutting_to(window, "All is well.");
        let home = Home::with(&endpoint)
            .env("ANTHROPIC_BASE_URL", &endpoint.url)
            .env("ANTHROPIC_API_KEY", "sk-test-key-0123456789")
            .env("OLLAMA_HOST", &endpoint.url);
        let ran = home
            .pipe(
                log(),
                &["ask", "What failed?", "-p", provider, "-m", "m", "--json"],
            )
            .exits(2)
            .says(&format!("window of {window} tokens"))
            .says("--split");
        let outcome = ran.json();
        assert_eq!(
            json!([
                outcome["final_answer"],
                outcome["stop_reason"],
                outcome["usage"]["failed_requests"]
            ]),
            json!([null, "too_long", 3])
        );
        assert!(outcome["usage"]["prompt_tokens"].as_u64() > Some(2 * window as u64));
    }
}

#[test]
fn a_cut_is_noticed_in_text_that_takes_a_token_for_each_character() {
    for (window, config) in [
        (16_384, ""),
        (15_555, "providers.openai.context_tokens = 15555"),
    ] {
        let endpoint = Endpoint::new(move |seen| {
            counting(seen, "All is well.", window.min(seen.prompt().len()))
        });
        let home = Home::with(&endpoint).config(config);
        home.pipe(log(), &["ask", "What failed?"])
            .exits(2)
            .says("cut it");
    }
}

#[test]
fn a_review_goes_on_in_parts_that_the_server_takes_whole() {
    let endpoint = cutting_to(2048, r#"{"findings": []}"#);
    let lines = Vec::from_iter(log().lines().map(String::from));
    Home::with(&endpoint)
        .pipe(new_file("a.py", &lines), &["review", "-"])
        .exits(0)
        .says("takes less at once");
    let whole = endpoint
        .calls()
        .into_iter()
        .filter(|call| call.prompt().len() < 6000);
    let read = whole
        .flat_map(|call| call.added_lines())
        .map(|shown| shown.line);
    assert_eq!(BTreeSet::from_iter(read).len(), lines.len());
}

#[test]
fn caches_odd_tokenizers_and_made_up_counts_are_no_alarm() {
    type Usage = fn(&Seen) -> Value;
    let servers: [(Usage, usize); 7] = [
        (|seen| json!({"prompt_tokens": seen.prompt().len() / 4}), 1),
        (|_| Value::Null, 1),
        (|_| json!({"prompt_tokens": 0}), 1),
        (
            |seen| json!({"prompt_tokens": 300, "prompt_tokens_details": {"cached_tokens": seen.prompt().len() / 4}}),
            1,
        ),
        (
            |seen| json!({"prompt_tokens": if seen.number == 0 { 300 } else { 6001 }}),
            2,
        ),
        (|seen| json!({"prompt_tokens": seen.prompt().len() / 20}), 2),
        (|_| json!({"prompt_tokens": 1000}), 3),
    ];
    for (index, (usage, requests)) in servers.into_iter().enumerate() {
        let endpoint = Endpoint::new(move |seen| {
            Act::with_usage(&format!("Reply {}.", seen.number), &usage(seen))
        });
        Home::with(&endpoint)
            .pipe(log(), &["ask", "What failed?"])
            .exits(0)
            .prints("Reply 0.");
        assert_eq!(endpoint.calls().len(), requests, "server {index}");
    }
}

#[test]
fn a_server_that_drops_whole_blocks_is_noticed() {
    let endpoint = Endpoint::new(|seen| {
        let tokens = seen.prompt().len() / 3;
        counting(seen, "All is well.", tokens.min(1024 + tokens % 1024))
    });
    Home::with(&endpoint)
        .pipe(log(), &["ask", "What failed?"])
        .exits(2)
        .says("cut it");
}

#[test]
fn a_count_that_is_round_by_chance_costs_no_answer() {
    let endpoint = cutting_to(6000, "All is well.");
    Home::with(&endpoint)
        .pipe(log(), &["ask", "What failed?", "--max-calls", "1"])
        .exits(0)
        .prints("All is well.");
}
