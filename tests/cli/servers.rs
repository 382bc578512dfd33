//! Servers as they really are: odd streams, and refusals that a changed request gets past.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

fn chunk(text: &str) -> Value {
    json!({"choices": [{"delta": {"content": text}}]})
}

fn refusal(status: u16, message: impl Into<String>) -> Act {
    Act::status(status, json!({"error": {"message": message.into()}}))
}

fn on_messages_wire(endpoint: &Endpoint) -> Home {
    crate::wires::hosted("ANTHROPIC", endpoint)
}

#[test]
fn a_whole_reply_is_taken_at_once_however_it_is_framed() {
    fn whole() -> Value {
        json!({"choices": [{"message": {"content": "391"}}]})
    }
    let replies: [fn() -> Act; 5] = [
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

fn only_thinking() -> Act {
    Act::status(
        200,
        json!({"choices": [{"message": {"content": "", "reasoning_content": "We need 391."}}]}),
    )
}

#[test]
fn thinking_is_never_the_reply() {
    let ran = Home::with(&Endpoint::new(|_| only_thinking())).run(&["ask", "Why?"]);
    assert_eq!(ran.exits(3).says("nothing but thinking").stdout, "");
}

#[test]
fn a_server_that_files_json_as_thinking_is_asked_without_a_schema() {
    let endpoint = Endpoint::new(|seen| match seen.schema() {
        Value::Null => Script::sure("42").reply(seen),
        _ => only_thinking(),
    });
    let outcome = Home::with(&endpoint).json(&["reflexion", "Why?"]);
    assert_eq!(
        json!([outcome["status"], endpoint.calls().len()]),
        json!(["answered", 3])
    );
}

#[test]
fn an_unknown_reason_for_an_empty_reply_is_shown() {
    let ending = |text: &'static str| {
        let choice = json!({"delta": {"content": text}, "finish_reason": "odd_weather"});
        let endpoint = Endpoint::new(move |_| Act::events(&[json!({"choices": [choice]})]));
        Home::with(&endpoint).run(&["ask", "Why?"])
    };
    ending("").exits(3).says("ended with `odd_weather`");
    assert!(!ending("391").exits(0).stderr.contains("odd_weather"));
}

#[test]
fn an_upstreams_own_words_are_shown_and_heeded() {
    let endpoint = Endpoint::new(|seen| {
        if seen.max_tokens() < 700 {
            return Act::Say("391".into());
        }
        let said = if seen.prompt().contains("How?") {
            "No such region."
        } else {
            "The maximum context length is 700 tokens."
        };
        let raw = json!({"error": {"message": said}}).to_string();
        Act::status(
            400,
            json!({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}}),
        )
    });
    let home = Home::with(&endpoint);
    home.run(&["ask", "How?"])
        .exits(2)
        .says("Provider returned error: No such region.");
    home.run(&["ask", "Why?"]).exits(0);
    let limit = endpoint.calls().pop().unwrap().max_tokens();
    assert!(limit > 600, "the stated limit was not learned: {limit}");
}

#[test]
fn a_model_that_was_asked_to_think_may_be_silent_for_longer() {
    let endpoint = Endpoint::new(|_| {
        sleep(Duration::from_millis(1500));
        Act::Say("391".into())
    });
    let home = Home::with(&endpoint).env("OPENAI_TIMEOUT", "1");
    home.run(&["ask", "Why?", "--reasoning-effort=high"])
        .exits(0)
        .prints("391");
    assert_eq!(endpoint.calls().len(), 1);
    home.run(&["ask", "Why?"])
        .exits(3)
        .says("no progress for 1s");
    assert_eq!(endpoint.calls().len(), 3);
}

#[test]
fn thinking_that_outlasts_its_time_is_paid_for_once_and_its_cost_is_unknown() {
    let endpoint = Endpoint::new(|_| Act::Stall);
    let ran = on_messages_wire(&endpoint)
        .env("ANTHROPIC_TIMEOUT", "1")
        .run(&["ask", "Why?", "--reasoning-effort=medium", "--json"])
        .exits(3)
        .says("no reply after 5s of thinking")
        .says("timeouts.anthropic");
    assert_eq!(
        json!([ran.json()["usage"]["cost_usd"], endpoint.calls().len()]),
        json!([null, 1])
    );
}

#[test]
fn a_block_of_thinking_that_the_server_has_opened_is_waited_for_at_any_effort() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let home = Home::new()
        .env("ANTHROPIC_API_KEY", "key-0123456789")
        .env(
            "ANTHROPIC_BASE_URL",
            &format!("http://{}", listener.local_addr().unwrap()),
        )
        .env("ANTHROPIC_TIMEOUT", "1");
    // It answers one request only.
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0]).unwrap();
        let opening = |block| json!({"type": "content_block_start", "content_block": block});
        let thinking = opening(json!({"type": "thinking", "thinking": ""}));
        write!(stream, "HTTP/1.1 200 OK\r\n\r\ndata: {thinking}\n\n").unwrap();
        sleep(Duration::from_millis(2500));
        for event in [
            opening(json!({"type": "text", "text": "391"})),
            json!({"type": "message_stop"}),
        ] {
            write!(stream, "data: {event}\n\n").unwrap();
        }
        let _ = stream.read_to_end(&mut Vec::new());
    });
    home.run(&["ask", "Why?"]).exits(0).prints("391");
}
