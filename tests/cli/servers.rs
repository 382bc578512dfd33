//! Servers as they really are: odd streams, and refusals that a changed request gets past.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

fn chunk(text: &str) -> Value {
    json!({"choices": [{"delta": {"content": text}}]})
}

fn refusal(status: u16, message: impl Into<String>) -> Act {
    Act::status(status, json!({"error": {"message": message.into()}}))
}

fn on_messages_wire(endpoint: &Endpoint) -> Home {
    Home::new()
        .env("ANTHROPIC_API_KEY", "key-0123456789")
        .env("ANTHROPIC_BASE_URL", &endpoint.url)
}

#[test]
fn a_whole_reply_is_taken_at_once_however_it_is_framed() {
    fn whole() -> Value {
        json!({"choices": [{"message": {"content": "391"}}]})
    }
    let replies: [fn() -> Act; 6] = [
        || Act::events(&[chunk("39"), chunk("1"), "[DONE]".into()]),
        || {
            Act::events(&[
                ": wait".into(),
                chunk("39"),
                "ping".into(),
                json!({"code": 200}),
                chunk("1"),
                "[DONE]".into(),
            ])
        },
        || {
            Act::status(200, format!("data: {}\n\ndata: [DONE]", chunk("391")))
                .with_header("content-type", "application/json")
        },
        || {
            Act::status(200, format!(": wait\n\n{:#}", whole()))
                .with_header("content-type", "text/event-stream")
        },
        || {
            Act::status(
                200,
                json!({"choices": [{"message": {"content": "", "reasoning_content": "391"}}]}),
            )
        },
        || {
            let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            write!(zipped, "{}", whole()).unwrap();
            Act::Raw {
                status: 200,
                headers: vec![("content-encoding", "gzip".into())],
                body: zipped.finish().unwrap(),
            }
        },
    ];
    for (number, reply) in replies.into_iter().enumerate() {
        let endpoint = Endpoint::new(move |_| reply());
        let outcome = Home::with(&endpoint).json(&["ask", "Why?"]);
        assert_eq!(
            json!([outcome["final_answer"], endpoint.calls().len()]),
            json!(["391", 1]),
            "{number}"
        );
    }
}

#[test]
fn an_error_in_plain_words_is_no_keep_alive() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::events(&[chunk("39"), "upstream error".into(), "[DONE]".into()]),
        _ => Act::Say("391".into()),
    });
    assert_eq!(
        Home::with(&endpoint).json(&["ask", "Why?"])["final_answer"],
        "391"
    );
}

#[test]
fn an_unknown_block_is_skipped_with_all_that_it_holds() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let endpoint = Endpoint::new(move |seen| {
        if seen.number == 0 {
            let blocks = json!([{"type": "lookup", "content": {"a": 1}}, {"type": "result", "content": [text("no")]}, text("391")]);
            return Act::status(
                200,
                json!({"type": "message", "content": blocks, "stop_reason": "end_turn"}),
            );
        }
        let delta = |text: &str| json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}});
        Act::events(&[
            json!({"type": "notice", "message": "hello"}),
            json!({"type": "content_block_start", "content_block": {"type": "aside"}}),
            delta("no"),
            json!({"type": "content_block_start", "content_block": text("3")}),
            delta("91"),
            json!({"type": "message_stop"}),
        ])
    });
    for _ in 0..2 {
        assert_eq!(
            on_messages_wire(&endpoint).json(&["ask", "Why?"])["final_answer"],
            "391"
        );
    }
    assert_eq!(endpoint.calls().len(), 2);
}

#[test]
fn a_model_with_no_system_turn_still_gets_its_words() {
    let endpoint = Endpoint::new(|seen| match seen.body["messages"][0]["role"].as_str() {
        Some("system") => refusal(400, "System role not supported"),
        _ => Act::Say("391".into()),
    });
    let home = Home::with(&endpoint);
    for calls in [2, 3] {
        home.run(&["ask", "Why?", "--system", "Be brief."]).exits(0);
        assert_eq!(endpoint.calls().len(), calls);
    }
    assert_eq!(endpoint.calls()[2].question(), "Be brief.\n\nWhy?");
}

#[test]
fn an_output_limit_that_overfills_the_context_is_lowered_in_any_words() {
    for (status, words) in [
        (
            422,
            "`inputs` tokens + `max_new_tokens` must be <= 2048. Given: 9 `inputs` tokens and ASKED `max_new_tokens`",
        ),
        (
            400,
            "This model's maximum context length is 2048 tokens. However, you requested ASKED tokens",
        ),
        (400, "the request exceeds the available context size"),
        (400, "n_predict (ASKED) does not fit"),
        (400, "Zu viel verlangt: ASKED"),
    ] {
        let endpoint = Endpoint::new(move |seen| match seen.max_tokens() {
            asked @ 1950.. => refusal(status, words.replace("ASKED", &asked.to_string())),
            _ => Act::Say("391".into()),
        });
        Home::with(&endpoint)
            .run(&["ask", "Why?"])
            .exits(0)
            .prints("391");
    }
    let full = Endpoint::new(|_| refusal(400, "the request exceeds the available context size"));
    Home::with(&full)
        .run(&["ask", "Why?"])
        .exits(2)
        .says("no room for a reply");
}

#[test]
fn nothing_is_learned_from_a_change_that_did_not_help() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 | 1 => refusal(400, "see the guide on temperature"),
        _ => Act::Say("391".into()),
    });
    let home = Home::with(&endpoint);
    home.run(&["ask", "Why?"]).exits(2);
    home.run(&["ask", "Why?"]).exits(0);
    let has_temperature: Vec<bool> = endpoint
        .calls()
        .iter()
        .map(|call| call.body["temperature"].is_number())
        .collect();
    assert_eq!(has_temperature, [true, false, true]);
}

#[test]
fn blocked_content_ends_with_the_providers_reason() {
    let results = json!({"hate": {"filtered": false}, "violence": {"filtered": true}});
    let error = json!({"code": "content_filter", "message": "Filtered.", "innererror": {"content_filter_result": results}});
    let azure = Endpoint::new(move |_| Act::status(400, json!({"error": error})));
    Home::with(&azure)
        .run(&["ask", "Why?"])
        .exits(3)
        .says("filtered for violence.");

    let details = json!({"category": "cyber", "explanation": "Not this."});
    let anthropic = Endpoint::new(move |_| {
        Act::status(
            200,
            json!({"content": [], "stop_reason": "refusal", "stop_details": details}),
        )
    });
    on_messages_wire(&anthropic)
        .run(&["ask", "Why?"])
        .exits(3)
        .says("cyber: Not this.");
}

#[test]
fn no_question_asks_for_a_models_own_reasoning() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = on_messages_wire(&endpoint);
    for strategy in crate::STRATEGIES {
        home.json(&[strategy, "Why?", "--tools=calculator"]);
    }
    for call in endpoint.calls() {
        let instruction = call.question().lines().last().unwrap().to_owned();
        let asked = format!("{instruction} {}", call.schema());
        assert!(
            !asked.contains("thought") && !asked.contains("reasoning"),
            "{asked}"
        );
    }
}

#[test]
fn gpt_oss_gets_only_the_levels_that_it_has() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::new()
        .env("OLLAMA_HOST", &endpoint.url)
        .env("GROQ_API_KEY", "key-0123456789")
        .env("GROQ_BASE_URL", &endpoint.url);
    home.json(&["ask", "Why?", "-p", "ollama", "-m", "gpt-oss:20b"]);
    home.json(&["ask", "Why?", "-p", "groq", "--reasoning-effort", "max"]);
    let calls = endpoint.calls();
    assert_eq!(
        json!([calls[0].body["think"], calls[1].body["reasoning_effort"]]),
        json!(["low", "high"])
    );
}

#[test]
fn a_model_that_ollama_only_passes_on_is_neither_chosen_nor_free() {
    let endpoint = Endpoint::site(|seen| match seen.body {
        Value::Null => Act::status(
            200,
            json!({"models": [{"name": "far:latest", "remote_host": "https://far.test"}, {"name": "near"}]}),
        ),
        _ => Act::Say("391".into()),
    });
    let home = Home::new().env("OLLAMA_HOST", &endpoint.url);
    let chosen = home.json(&["ask", "Why?"]);
    let named = home.json(&["ask", "Why?", "-m", "far"]);
    assert_eq!(
        json!([
            chosen["model"],
            chosen["usage"]["cost_usd"],
            named["usage"]["cost_usd"]
        ]),
        json!(["near", 0.0, null])
    );
}

#[test]
fn a_guess_at_one_prompts_room_does_not_starve_the_next() {
    let endpoint = Endpoint::new(
        |seen| match seen.prompt().len() as u64 / 4 + seen.max_tokens() {
            4097.. => refusal(400, "the request exceeds the available context size"),
            _ => Act::Say("391".into()),
        },
    );
    let home = Home::with(&endpoint);
    home.write(
        "work/in.csv",
        format!("text\nhello\n{}\nbye", "word ".repeat(1400)),
    );
    home.run(&["batch", "in.csv", "--jobs=1"]).exits(0);
    let limits: Vec<u64> = endpoint
        .calls()
        .iter()
        .map(|call| call.max_tokens())
        .collect();
    assert!(
        limits.iter().all(|limit| *limit > 1000) && limits[limits.len() - 1] > 2000,
        "{limits:?}"
    );
}
