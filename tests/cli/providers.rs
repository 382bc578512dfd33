//! Failing providers: errors, retries, fall-backs and keys.

use std::io::Write;
use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

const KEY: &str = "sk-test-key-0123456789";

fn failing(status: u16, body: Value) -> Endpoint {
    Endpoint::new(move |_| Act::status(status, &body))
}

fn with_hosted(home: Home, name: &str, endpoint: &Endpoint) -> Home {
    home.env(
        &format!("{name}_API_KEY"),
        &format!("{name}-key-0123456789"),
    )
    .env(&format!("{name}_BASE_URL"), &endpoint.url)
}

#[test]
fn what_cannot_work_is_tried_once() {
    for (status, error, code, advice) in [
        (401, json!({"message": "bad key"}), 2, "OPENAI_API_KEY"),
        (
            404,
            json!({"message": "no such model"}),
            2,
            "rtk providers models",
        ),
        (
            429,
            json!({"type": "insufficient_quota", "message": "no money"}),
            3,
            "add credit",
        ),
        (
            400,
            json!({"code": "context_length_exceeded", "message": "the limit is 1024 tokens"}),
            2,
            "characters is too long: HTTP 400: the limit is 1024",
        ),
    ] {
        let endpoint = failing(status, json!({"error": error}));
        Home::with(&endpoint)
            .run(&["vote", &"Why? ".repeat(1000)])
            .exits(code)
            .says(advice);
        assert_eq!(endpoint.calls().len(), 1);
    }
}

#[test]
fn an_address_that_is_nearly_right_gets_the_hint_that_mends_it() {
    let endpoint = Endpoint::new(|_| Act::status(404, "404 page not found"));
    Home::with(&endpoint)
        .env("OPENAI_BASE_URL", &endpoint.url)
        .run(&["ask", "Why?"])
        .exits(2)
        .says(&format!("{}/v1", endpoint.url));

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}/v1", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n");
            let _ = std::io::copy(&mut stream, &mut std::io::sink());
        }
    });
    Home::with(&endpoint)
        .env("OPENAI_BASE_URL", &address)
        .run(&["ask", "Why?"])
        .exits(3)
        .says("begin its address with http://");
}

#[test]
fn a_rate_limit_is_waited_out_as_told() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 0 {
            Act::status(429, "slow down").with_header("retry-after", "0.8")
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    home.run(&["seq", "Why?"])
        .exits(0)
        .says("waiting")
        .prints("42");
    assert!(endpoint.calls()[1].start - endpoint.calls()[0].start >= Duration::from_millis(800));
    let states = home.json(&["providers"]);
    let state = states
        .as_array()
        .unwrap()
        .iter()
        .find(|state| state["name"] == "openai")
        .unwrap();
    assert_eq!(
        json!([
            state["requests"],
            state["successes"],
            state["rate_limit_hits"],
            state["configured"]
        ]),
        json!([2, 1, 1, true])
    );
}

#[test]
fn failures_that_come_with_http_200_are_retried() {
    let text = || json!({"choices": [{"delta": {"content": "{\"thoughts\": [\"a\"], \"answer\": \"wrong\"}"}}]});
    let faults: [Box<dyn Fn() -> Act + Send + Sync>; 6] = [
        Box::new(|| Act::Stall),
        Box::new(move || Act::events(&[text()])),
        Box::new(move || {
            Act::events(&[
                text(),
                json!({"error": {"code": 502, "message": "upstream"}}),
            ])
        }),
        Box::new(move || {
            Act::events(&[
                text(),
                json!({"choices": [{"finish_reason": "network_error"}]}),
            ])
        }),
        Box::new(|| Act::status(200, json!({"error": {"message": "busy"}}))),
        Box::new(|| Act::status(200, "<html>")),
    ];
    std::thread::scope(|scope| {
        for fault in faults {
            scope.spawn(|| {
                let endpoint = Endpoint::new(move |seen| {
                    if seen.number == 0 {
                        fault()
                    } else {
                        Script::sure("42").reply(seen)
                    }
                });
                assert_eq!(
                    Home::with(&endpoint)
                        .env("OPENAI_TIMEOUT", "2")
                        .run(&["seq", "Why?"])
                        .exits(0)
                        .stdout,
                    "42\n"
                );
            });
        }
    });
}

#[test]
fn fall_backs_answer_with_their_own_key_model_and_address() {
    let down = failing(402, json!({"error": "empty"}));
    let also_down = failing(402, json!({"error": "empty too"}));
    let up = Endpoint::scripted(Script::sure("42"));
    let home = with_hosted(with_hosted(Home::new(), "GROQ", &also_down), "GEMINI", &up)
        .env("OPENAI_API_KEY", KEY)
        .env("LLM_BASE_URL", &down.url);
    let ran = home
        .run(&[
            "reflexion",
            "Why?",
            "-p",
            "openai",
            "-m",
            "mine",
            "--fallback",
            "Groq,gemini",
            "--json",
        ])
        .exits(0)
        .says("falling back to gemini");
    assert_eq!(
        json!([ran.json()["provider"], ran.json()["model"]]),
        json!(["gemini", "gemini-3.5-flash-lite"])
    );
    assert_eq!(
        [&down, &also_down, &up].map(|endpoint| endpoint.calls().len()),
        [1, 1, 2]
    );
    assert_eq!(
        up.calls()[0].headers["authorization"],
        "Bearer GEMINI-key-0123456789"
    );
}

#[test]
fn a_private_prompt_never_leaves_unasked() {
    let down = failing(402, json!({"error": "empty"}));
    let up = Endpoint::new(|seen| match &*seen.headers["host"] {
        "api.z.ai" | "own.test" => Act::status(402, json!({"error": "empty"})),
        _ => Script::sure("42").reply(seen),
    });
    // Through a proxy, the first provider is at its vendor's address.
    let remote = || {
        Home::new()
            .without("OLLAMA_HOST")
            .env("ZAI_API_KEY", KEY)
            .env("ZAI_BASE_URL", "http://api.z.ai")
            .env("GEMINI_API_KEY", KEY)
            .env(
                "GEMINI_BASE_URL",
                "http://generativelanguage.googleapis.com",
            )
            .env("HTTP_PROXY", &up.url)
    };
    let local = || with_hosted(with_hosted(Home::new(), "GEMINI", &up), "ZAI", &down);
    remote().run(&["seq", "Why?", "-p", "zai"]).exits(3);
    remote()
        .env("LLM_PROVIDER", "glm")
        .run(&["seq", "Why?"])
        .exits(3);
    local().run(&["seq", "Why?"]).exits(3);
    remote()
        .env("ZAI_BASE_URL", "http://own.test")
        .run(&["seq", "Why?"])
        .exits(3);
    remote()
        .config("providers.lab.base_url = 'http://own.test'")
        .run(&["ask", "Why?", "--models", "lab:a,lab:b", "-p", "zai"])
        .exits(3);
    assert!(
        up.calls()
            .iter()
            .all(|call| !call.headers["host"].contains("google"))
    );
    remote()
        .run(&["seq", "Why?"])
        .exits(0)
        .says("falling back to gemini");
    local()
        .config("providers.auto_fallback = true")
        .run(&["seq", "Why?", "-p", "zai"])
        .exits(0);
}

#[test]
fn with_all_down_each_reason_is_given_and_the_record_is_kept() {
    let first = failing(503, json!({"error": "first is busy"}));
    let second = failing(402, json!({"error": "second is empty"}));
    let home = with_hosted(Home::with(&first), "GEMINI", &second).env("LLM_FALLBACKS", "gemini");
    home.run(&["seq", "Why?"])
        .exits(3)
        .says("openai: HTTP 503: first is busy")
        .says("gemini: HTTP 402: second is empty");
    home.run(&["providers"]).prints("unavailable");

    let up = Endpoint::scripted(Script::sure("42"));
    let home = with_hosted(home, "GEMINI", &up);
    let tried = first.calls().len();
    home.run(&["seq", "Why?"])
        .exits(0)
        .says("openai is unavailable");
    assert_eq!(first.calls().len(), tried);
    home.run(&["providers", "reset", "openai"]).exits(0);
    assert!(!home.run(&["providers"]).stdout.contains("unavailable"));
    home.run(&["providers", "test"])
        .exits(3)
        .says("first is busy");
    home.run(&["providers", "test", "gemini"])
        .exits(0)
        .prints("gemini works");
    assert_eq!(
        home.json(&["providers", "models", "gemini"]),
        json!(["listed-model"])
    );
}

#[test]
fn a_small_token_allowance_is_learned() {
    let endpoint = Endpoint::new(|seen| {
        match seen.prompt().len() as u64 / 4 + seen.body["max_completion_tokens"].as_u64().unwrap()
        {
            asked @ 2501.. => Act::status(
                413,
                json!({"error": {"code": "rate_limit_exceeded", "message": format!("Limit 2500, Requested {asked}")}}),
            ),
            _ if seen.number % 9 == 8 => Act::status(429, "{}").with_header("retry-after-ms", "20"),
            _ => Script::never_concluding().reply(seen),
        }
    });
    let home = with_hosted(Home::new(), "GROQ", &endpoint);
    for strategy in ["got", "dialectic"] {
        assert_eq!(home.json(&[strategy, "Why?"])["final_answer"], "a guess");
    }
}

#[test]
fn no_more_requests_are_open_than_allowed() {
    for (setting, most) in [("", 2), ("3", 3)] {
        let endpoint = Endpoint::scripted(Script::sure("42").slow(200));
        Home::with(&endpoint)
            .env("LLM_MAX_CONCURRENT", setting)
            .run(&[
                "vote",
                "Why?",
                "--check",
                "false",
                "--batch-size",
                "7",
                "--max-samples",
                "7",
            ])
            .exits(1);
        assert_eq!(endpoint.most_at_once(), most);
    }
}

#[test]
fn with_no_key_a_running_ollama_is_used_but_an_empty_key_is_an_error() {
    let ollama = Endpoint::scripted(Script::sure("42"));
    let home = Home::new().env("OLLAMA_HOST", &ollama.url);
    assert_eq!(home.json(&["seq", "Why?"])["provider"], "ollama");
    home.env("GROQ_API_KEY", "")
        .run(&["seq", "Why?"])
        .exits(2)
        .says("GROQ_API_KEY is set, but empty");
    Home::new()
        .run(&["seq", "Why?", "-p", "groq"])
        .exits(2)
        .says("GROQ_API_KEY is not set");
}

#[test]
fn the_list_says_which_model_and_address_a_run_would_use() {
    Home::new()
        .env("LLM_BASE_URL", "http://127.0.0.1:9/v1")
        .env("LLM_MODEL", "my-model")
        .run(&["providers"])
        .says("a run would use openai, with my-model, at http://127.0.0.1:9/v1");
}

#[test]
fn any_address_of_the_users_beats_a_key_and_its_failure_goes_no_further() {
    for variable in [
        "OPENAI_BASE_URL",
        "LLM_BASE_URL",
        "ANTHROPIC_BASE_URL",
        "AZURE_OPENAI_ENDPOINT",
        "DEEPSEEK_BASE_URL",
        "OLLAMA_HOST",
        "",
    ] {
        let proxy = Endpoint::site(|_| Act::status(401, "no"));
        let home = Home::new()
            .env("HTTP_PROXY", &proxy.url)
            .env("LLM_MODEL", "mine")
            .env("GOOGLE_API_KEY", "stray-key-0123456789")
            .env(
                "GEMINI_BASE_URL",
                "http://generativelanguage.googleapis.com",
            );
        let home = match variable {
            "" => home.config("providers.lab.base_url = 'http://own.test'"),
            _ => home.env(variable, "http://own.test"),
        };
        home.run(&["ask", "Why?"]).exits(2);
        assert!(
            proxy
                .requests()
                .iter()
                .all(|seen| seen.headers["host"] == "own.test"),
            "{variable}"
        );
        assert!(!proxy.requests().is_empty());
    }
}
