//! What each provider is sent.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script, Seen};

/// The request for a judgement, which is in JSON.
fn request_of(provider: &str, flags: &[&str]) -> (Seen, Value) {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let upper = provider.to_uppercase();
    let home = Home::new().env(&format!("{upper}_API_KEY"), "key-0123456789");
    let home = home.env(
        &if provider == "ollama" {
            "OLLAMA_HOST".into()
        } else {
            format!("{upper}_BASE_URL")
        },
        &endpoint.url,
    );
    let outcome = home.json(&[&["reflexion", "Why?"], flags].concat());
    assert_eq!(
        json!([
            outcome["provider"],
            outcome["final_answer"],
            outcome["usage"]["prompt_tokens"]
        ]),
        json!([provider, "42", 200])
    );
    let [plain, in_json]: [Seen; 2] = endpoint.calls().try_into().unwrap();
    assert_eq!(plain.body["stream"], true, "{provider}");
    assert!(
        plain.schema().is_null() && plain.body.get("response_format").is_none(),
        "{provider}"
    );
    (in_json, outcome)
}

#[test]
fn each_provider_gets_what_it_takes_and_nothing_that_it_refuses() {
    let absent = Value::Null;
    for (provider, path, expected) in [
        (
            "zai",
            "/chat/completions",
            json!({"/model": "glm-5.3-flash", "/response_format": absent, "/reasoning_effort": "low", "/max_tokens": 2048, "/thinking": absent}),
        ),
        (
            "groq",
            "/openai/v1/chat/completions",
            json!({"/model": "openai/gpt-oss-20b", "/response_format/json_schema/strict": true, "/stream": absent, "/stream_options": absent, "/max_tokens": absent}),
        ),
        (
            "deepseek",
            "/chat/completions",
            json!({"/model": "deepseek-flash", "/response_format/type": "json_object", "/max_completion_tokens": absent}),
        ),
        (
            "openrouter",
            "/chat/completions",
            json!({"/reasoning/effort": "low", "/provider/require_parameters": true, "/reasoning_effort": absent}),
        ),
        (
            "together",
            "/v1/chat/completions",
            json!({"/model": "zai-org/GLM-5.3-Flash", "/reasoning_effort": "low", "/max_tokens": 2048}),
        ),
        (
            "gemini",
            "/chat/completions",
            json!({"/model": "gemini-3.5-flash-lite", "/reasoning_effort": "low", "/prompt_cache_key": absent, "/stream_options/include_usage": true}),
        ),
        (
            "anthropic",
            "/v1/messages",
            json!({"/model": "claude-haiku-5-5", "/temperature": absent, "/output_config/format/type": "json_schema", "/messages/0/content/0/cache_control/type": "ephemeral", "/messages/0/content/1/cache_control": absent}),
        ),
        (
            "ollama",
            "/api/chat",
            json!({"/model": "listed-model", "/truncate": false, "/options/num_ctx": 8192, "/think": false, "/format/type": "object"}),
        ),
        (
            "openai",
            "/chat/completions",
            json!({"/model": "listed-model", "/max_tokens": 2048, "/max_completion_tokens": absent, "/prompt_cache_key": absent, "/reasoning_effort": absent}),
        ),
    ] {
        let (seen, outcome) = request_of(provider, &[]);
        let key = match provider {
            "anthropic" => seen.headers["x-api-key"].as_str(),
            _ => seen.headers["authorization"]
                .strip_prefix("Bearer ")
                .unwrap(),
        };
        assert_eq!((seen.path.as_str(), key), (path, "key-0123456789"));
        for (place, value) in expected.as_object().unwrap() {
            assert_eq!(
                seen.body.pointer(place).unwrap_or(&Value::Null),
                value,
                "{provider} {place}"
            );
        }
        assert_eq!(
            seen.schema().to_string().contains("\"maxLength\":"),
            ["ollama", "openai"].contains(&provider),
            "{provider}"
        );
        assert_eq!(
            seen.headers.contains_key("anthropic-version"),
            provider == "anthropic"
        );
        assert_eq!(outcome["usage"]["cost_usd"].is_null(), provider == "openai");
    }
}

/// OpenAI's own fields go only to OpenAI's own host, which is played here by a proxy.
#[test]
fn openai_itself_gets_its_own_fields_through_the_proxy_variables() {
    let proxy = Endpoint::scripted(Script::sure("42"));
    let home = Home::new()
        .env("OPENAI_API_KEY", "key-0123456789")
        .env("OPENAI_BASE_URL", "http://api.openai.com/v1")
        .env("LLM_PROVIDER", "openai")
        .env("HTTP_PROXY", &proxy.url);
    let cost = home.json(&["reflexion", "How many?", "--check", "true"])["usage"]["cost_usd"]
        .as_f64()
        .unwrap();
    assert!((cost - (100.0 * 0.10 + 20.0 * 0.50) / 1e6).abs() < 1e-12);
    let Seen { path, body, .. } = proxy.calls().remove(0);
    assert_eq!(path, "http://api.openai.com/v1/chat/completions");
    assert_eq!(
        json!([
            body["model"],
            body["max_completion_tokens"].is_number(),
            body["max_tokens"],
            body["temperature"]
        ]),
        json!(["gpt-6-luna", true, null, null])
    );
    assert_eq!(
        json!([
            body["prompt_cache_options"],
            body["messages"][1]["content"][0]["prompt_cache_breakpoint"]
        ]),
        json!([{"mode": "explicit"}, {"mode": "explicit"}])
    );
    for (strategy, is_worth_caching) in [("ask", false), ("vote", true)] {
        home.json(&[strategy, "How many?"]);
        let body = proxy.calls().pop().unwrap().body.to_string();
        assert_eq!(
            body.contains("prompt_cache_breakpoint"),
            is_worth_caching,
            "{body}"
        );
    }
}

#[test]
fn effort_and_limit_pass_through_in_each_dialect() {
    for (provider, effort, place, value) in [
        ("zai", "medium", "/reasoning_effort", "high"),
        ("deepseek", "none", "/thinking/type", "disabled"),
        ("zai", "xhigh", "/reasoning_effort", "max"),
        ("deepseek", "xhigh", "/reasoning_effort", "high"),
        ("anthropic", "high", "/output_config/effort", "high"),
        ("anthropic", "high", "/thinking/type", "adaptive"),
        ("anthropic", "low", "/thinking/display", "summarized"),
        ("openai", "xhigh", "/reasoning_effort", "xhigh"),
    ] {
        let body = request_of(
            provider,
            &["--reasoning-effort", effort, "--max-tokens", "777"],
        )
        .0
        .body;
        assert_eq!(
            json!([body.pointer(place), body["max_tokens"]]),
            json!([value, 777])
        );
    }
}

#[test]
fn a_refused_format_is_stepped_down_from_and_remembered() {
    let endpoint = Endpoint::new(|seen| match seen.body.get("response_format") {
        Some(_) => Act::status(
            400,
            json!({"error": {"message": "This response_format type is unavailable now"}}),
        ),
        None => Script::sure("42").reply(seen),
    });
    let home = Home::with(&endpoint);
    (0..2).for_each(|_| drop(home.run(&["reflexion", "Why?"]).exits(0).prints("42")));
    let formats: Value = endpoint
        .calls()
        .iter()
        .filter(|call| call.asks_for_json())
        .map(|call| call.body["response_format"]["type"].clone())
        .collect();
    assert_eq!(formats, json!(["json_schema", "json_object", null, null]));
}

#[test]
fn a_model_that_takes_no_effort_is_asked_without_it() {
    let endpoint = Endpoint::new(|seen| match seen.body.get("reasoning_effort") {
        Some(_) => Act::status(
            400,
            json!({"error": {"message": "`reasoning_effort` is not supported with this model"}}),
        ),
        None => Script::sure("42").reply(seen),
    });
    let home = Home::new()
        .env("GROQ_API_KEY", "key-0123456789")
        .env("GROQ_BASE_URL", &endpoint.url);
    home.run(&["seq", "Why?"]).exits(0);
    home.run(&["seq", "Why?", "--reasoning-effort", "high"])
        .exits(2)
        .says("not supported");
}

#[test]
fn a_command_can_do_the_thinking_and_a_command_can_give_the_key() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::new().config(&format!(
        "[providers.agent]\ncommand = 'cat > prompt; cat reply'\n[providers.gone]\ncommand = 'no-such-program'\n\
         [providers.mine]\nbase_url = '{}'\napi_key_command = 'echo key-from-command'\ninput_price = 1\noutput_price = 5",
        endpoint.url
    ));
    home.write("state/reply", r#"{"answer": "by command"}"#);
    home.run(&["seq", "$(touch x) Why?", "-p", "agent"])
        .exits(0)
        .prints("by command");
    assert!(
        home.read("state/prompt").contains("$(touch x) Why?") && !home.path("state/x").exists()
    );
    let answer = || home.json(&["ask", "Why?", "-p", "agent"])["final_answer"].take();
    assert_eq!(answer(), "by command");
    home.write("state/reply", r#"["only an object is unwrapped"]"#);
    assert_eq!(answer(), r#"["only an object is unwrapped"]"#);
    home.run(&["seq", "Why?", "-p", "gone"])
        .exits(2)
        .says("cannot be started");
    assert_eq!(home.json(&["seq", "Why?"])["usage"]["cost_usd"], 0.0002);
    assert_eq!(
        endpoint.calls()[0].headers["authorization"],
        "Bearer key-from-command"
    );
}

#[test]
fn a_model_that_cannot_think_adaptively_still_gets_its_effort() {
    let endpoint = Endpoint::new(|seen| match seen.body.get("thinking") {
        Some(_) => Act::status(
            400,
            json!({"error": {"message": "adaptive thinking is not supported on this model"}}),
        ),
        None => Act::Say("42".into()),
    });
    hosted("ANTHROPIC", &endpoint)
        .run(&["ask", "Why?", "--reasoning-effort=high"])
        .exits(0);
    assert_eq!(endpoint.calls()[1].body["output_config"]["effort"], "high");
}

pub(crate) fn hosted(provider: &str, endpoint: &Endpoint) -> Home {
    Home::new()
        .env(&format!("{provider}_API_KEY"), "key-0123456789")
        .env(&format!("{provider}_BASE_URL"), &endpoint.url)
}

/// With `proxy` in the place of OpenAI's own host.
pub(crate) fn at_openai(proxy: &Endpoint) -> Home {
    hosted("OPENAI", proxy)
        .env("OPENAI_BASE_URL", "http://api.openai.com/v1")
        .env("LLM_PROVIDER", "openai")
        .env("HTTP_PROXY", &proxy.url)
}

/// A stream on the responses wire.
pub(crate) fn response(items: &[Value]) -> Act {
    let mut events = Vec::new();
    for item in items {
        let begun = json!({"type": item["type"], "encrypted_content": "a part"});
        events.push(json!({"type": "response.output_item.added", "item": begun}));
        if let Some(text) = item.pointer("/content/0/text") {
            events.push(json!({"type": "response.output_text.delta", "delta": text}));
        }
    }
    // As llama-server has it, no item is done until all have been written.
    events.extend(
        items
            .iter()
            .map(|item| json!({"type": "response.output_item.done", "item": item})),
    );
    let usage = json!({"input_tokens": 100, "output_tokens": 20, "input_tokens_details": {"cached_tokens": 60}});
    events.push(json!({"type": "response.completed", "response": {"status": "completed", "output": items, "usage": usage}}));
    Act::events(&events)
}

pub(crate) fn output_message(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text, "annotations": []}]})
}

#[test]
fn a_model_that_only_responses_serve_is_asked_there_and_nothing_is_stored() {
    let proxy = Endpoint::new(|seen| match seen.path.ends_with("/v1/responses") {
        true => response(&[output_message("42")]),
        false => Act::status(
            404,
            json!({"error": {"message": "This model is only supported in v1/responses and not in v1/chat/completions."}}),
        ),
    });
    let home = at_openai(&proxy);
    for (model, calls) in [
        ("gpt-5.5-pro", 1),
        ("gpt-5.3-codex", 2),
        ("unheard-of", 4),
        ("unheard-of", 5),
    ] {
        let outcome = home.json(&["ask", "Why?", "--system=Be brief.", "-m", model]);
        assert_eq!(
            json!([
                outcome["final_answer"],
                outcome["usage"]["prompt_tokens"],
                proxy.calls().len()
            ]),
            json!(["42", 100, calls])
        );
        let body = proxy.calls().pop().unwrap().body;
        assert_eq!(
            json!([
                body["store"],
                body["instructions"],
                body["input"],
                body["reasoning"]
            ]),
            json!([false, "Be brief.", [{"role": "user", "content": "Why?"}], {"effort": "low"}])
        );
    }
}

#[test]
fn a_response_that_is_not_whole_says_why() {
    let refusal =
        json!({"type": "message", "content": [{"type": "refusal", "refusal": "Not this."}]});
    for (ended, words) in [
        (
            json!({"status": "completed", "output": [refusal]}),
            "the model refused: Not this.",
        ),
        (
            json!({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}),
            "`content_filter`",
        ),
        (
            json!({"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}),
            "--max-tokens",
        ),
        (
            json!({"status": "failed", "error": {"code": "insufficient_quota", "message": "No money."}}),
            "No money.",
        ),
    ] {
        let kind = format!("response.{}", ended["status"].as_str().unwrap());
        let endpoint =
            Endpoint::new(move |_| Act::events(&[json!({"type": kind, "response": ended})]));
        Home::new()
            .config(&format!(
                "[providers.own]\nbase_url = '{}/v1'\nwire = 'responses'",
                endpoint.url
            ))
            .run(&["ask", "Why?", "-p=own"])
            .exits(3)
            .says(words);
    }
}

#[test]
fn googles_general_variable_holds_a_key_for_gemini() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::new()
        .env("GOOGLE_API_KEY", "key-0123456789")
        .env("GEMINI_BASE_URL", &endpoint.url);
    assert_eq!(home.json(&["ask", "Why?"])["provider"], "gemini");
    assert_eq!(
        endpoint.calls()[0].headers["authorization"],
        "Bearer key-0123456789"
    );
}

#[test]
fn a_cost_is_the_whole_cost() {
    let upstream = json!({"upstream_inference_cost": 0.1});
    let long = |tokens| json!({"prompt_tokens": tokens, "completion_tokens": 1000});
    for (usage, cost) in [
        (
            json!({"cost": 0.005, "is_byok": true, "cost_details": upstream}),
            0.105,
        ),
        (
            json!({"cost": 0, "is_byok": true, "cost_details": upstream}),
            0.1,
        ),
        (json!({"cost": 0.005, "cost_details": upstream}), 0.105),
        (
            json!({"cost": 0.1, "is_byok": false, "cost_details": upstream}),
            0.1,
        ),
        (
            json!({"cost": 0.0001, "is_byok": true, "prompt_tokens": 10_000, "completion_tokens": 2000}),
            0.002,
        ),
        (long(272_000), 0.0277),
        (long(400_000), 0.08075),
    ] {
        let endpoint = Endpoint::new(move |_| Act::with_usage("42", &usage));
        let counted =
            hosted("OPENROUTER", &endpoint).json(&["ask", "Why?"])["usage"]["cost_usd"].take();
        assert!(
            (counted.as_f64().unwrap() - cost).abs() < 1e-9,
            "{counted} for {cost}"
        );
    }
}
