//! A tool's call and its result, as each provider sends them and wants them back.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};
use crate::wires::{at_openai, hosted, output_message, response};

const ASK: [&str; 3] = ["ask", "Why?", "--tools=calculator"];
const ARGUMENTS: &str = r#"{"expression": "47 * 86"}"#;
const IN_TEXT: &str = r#"<tool name="calculator">47 * 86</tool>"#;

/// It gives `first`, and then an answer.
fn model(first: impl Fn() -> Act + Send + Sync + 'static) -> Endpoint {
    Endpoint::new(move |seen| match seen.number {
        0 => first(),
        _ if seen.path.ends_with("/responses") => response(&[output_message("Done.")]),
        _ => Act::Say("Done.".into()),
    })
}

/// The two requests of a run.
fn requests(home: &Home, endpoint: &Endpoint, flags: &[&str]) -> [Value; 2] {
    assert_eq!(home.json(&[&ASK, flags].concat())["final_answer"], "Done.");
    let bodies = Vec::from_iter(endpoint.calls().into_iter().map(|call| call.body));
    bodies.try_into().unwrap()
}

/// The last `N` of a list.
fn last<const N: usize>(list: &Value) -> [Value; N] {
    list.as_array().unwrap().last_chunk().unwrap().clone()
}

#[track_caller]
fn assert_holds(value: &Value, text: &str) {
    assert!(value.to_string().contains(text), "no {text:?} in {value}");
}

/// A stream on the chat wire, which ends as if it had no calls.
fn deltas(deltas: &[Value]) -> Act {
    let chunks = deltas
        .iter()
        .map(|delta| json!({"choices": [{"delta": delta}]}));
    let end = [
        json!({"choices": [{"finish_reason": "stop"}]}),
        "[DONE]".into(),
    ];
    Act::events(&Vec::from_iter(chunks.chain(end)))
}

fn chat_call(id: &str, arguments: &str) -> Value {
    json!({"id": id, "type": "function", "function": {"name": "calculator", "arguments": arguments}})
}

fn on_ollama(endpoint: &Endpoint) -> Home {
    Home::new().env("OLLAMA_HOST", &endpoint.url)
}

#[test]
fn chat_joins_calls_by_their_index_and_sends_their_thinking_back() {
    let endpoint = model(|| {
        let begin = |index, id| json!({"tool_calls": [{"index": index, "id": id, "function": {"name": "calculator"}}]});
        let more = |index, text| json!({"tool_calls": [{"index": index, "function": {"arguments": text}}]});
        deltas(&[
            json!({"reasoning_content": "Two "}),
            json!({"reasoning_content": "sums."}),
            begin(0, "a"),
            more(0, r#"{"expression": "47"#),
            begin(1, "b"),
            more(1, r#"{"expression": "1 / 0"}"#),
            more(0, r#" * 86"}"#),
        ])
    });
    let [first, second] = requests(&hosted("DEEPSEEK", &endpoint), &endpoint, &[]);
    assert_eq!(
        first["tools"][0]["function"]["parameters"]["required"],
        json!(["expression"])
    );
    assert_eq!(first["tools"], second["tools"]);
    let [question, calls, product, error] = last(&second["messages"]);
    assert_eq!([question], last(&first["messages"]));
    let both = [
        chat_call("a", ARGUMENTS),
        chat_call("b", r#"{"expression": "1 / 0"}"#),
    ];
    assert_eq!(
        calls,
        json!({"role": "assistant", "content": null, "tool_calls": both, "reasoning_content": "Two sums."})
    );
    assert_eq!(
        json!([
            product["role"],
            product["tool_call_id"],
            error["tool_call_id"]
        ]),
        json!(["tool", "a", "b"])
    );
    assert_holds(&product["content"], "4042");
    assert_holds(&error["content"], "Error: ");
}

#[test]
fn geminis_calls_have_no_index_and_keep_their_signature() {
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let signed = json!({"tool_calls": [{"extra_content": signature}]});
    let call = |arguments| json!({"tool_calls": [chat_call("", arguments)]});
    let endpoint = model(move || {
        deltas(&[
            call(ARGUMENTS),
            signed.clone(),
            call(r#"{"expression": "2 + 2"}"#),
        ])
    });
    let [_, second] = requests(&hosted("GEMINI", &endpoint), &endpoint, &[]);
    let [turn, _, result] = last(&second["messages"]);
    let [one, two] = last(&turn["tool_calls"]);
    assert_eq!(
        json!([one["extra_content"], two["extra_content"]]),
        json!([signature, null])
    );
    assert!(two["id"] == result["tool_call_id"] && two["id"] != one["id"]);
}

#[test]
fn openrouters_details_go_back_whole_and_in_order() {
    let text = |text, signature: Value| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
    let sealed = |data| json!({"type": "reasoning.encrypted", "index": 0, "data": data});
    let endpoint = model(move || {
        deltas(&[
            json!({"reasoning_details": [text("One ", Value::Null)]}),
            json!({"reasoning_details": [text("sum.", "sig".into()), sealed("x"), sealed("y")]}),
            json!({"tool_calls": [chat_call("a", ARGUMENTS)]}),
        ])
    });
    let [first, second] = requests(&hosted("OPENROUTER", &endpoint), &endpoint, &[]);
    assert_eq!(first["provider"]["require_parameters"], true);
    let [turn, result] = last(&second["messages"]);
    assert_eq!(
        turn["reasoning_details"],
        json!([text("One sum.", "sig".into()), sealed("x"), sealed("y")])
    );
    assert_holds(&result["content"][0], "prompt_cache_breakpoint");
}

#[test]
fn a_call_that_the_provider_did_not_write_gets_what_it_insists_on() {
    for (provider, place, value) in [
        (
            "GEMINI",
            "/tool_calls/0/extra_content/google/thought_signature",
            "skip_thought_signature_validator",
        ),
        ("DEEPSEEK", "/reasoning_content", " "),
    ] {
        let endpoint = model(|| Act::Say(IN_TEXT.into()));
        let [_, second] = requests(&hosted(provider, &endpoint), &endpoint, &[]);
        let [turn, _] = last(&second["messages"]);
        assert_eq!(turn.pointer(place), Some(&json!(value)), "{turn}");
    }
}

#[test]
fn anthropic_gets_its_blocks_back_as_they_came() {
    let endpoint = model(|| {
        let open = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
        let more = |index, kind: &str, field: &str, text| json!({"type": "content_block_delta", "index": index, "delta": {"type": kind, field: text}});
        Act::events(&[
            open(
                0,
                json!({"type": "thinking", "thinking": "", "signature": ""}),
            ),
            more(0, "thinking_delta", "thinking", "One sum."),
            more(0, "signature_delta", "signature", "sig"),
            open(1, json!({"type": "text", "text": ""})),
            more(1, "text_delta", "text", "Let me see."),
            open(2, json!({"type": "redacted_thinking", "data": "sealed"})),
            open(
                3,
                json!({"type": "tool_use", "id": "toolu_1", "name": "calculator", "input": {}}),
            ),
            more(3, "input_json_delta", "partial_json", &ARGUMENTS[..9]),
            more(3, "input_json_delta", "partial_json", &ARGUMENTS[9..]),
            json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
            json!({"type": "message_stop"}),
        ])
    });
    let [first, second] = requests(
        &hosted("ANTHROPIC", &endpoint),
        &endpoint,
        &["--max-tool-calls=1"],
    );
    assert_eq!(
        first["tools"][0]["input_schema"]["required"],
        json!(["expression"])
    );
    assert_eq!(
        json!([second["tools"], first["tool_choice"], second["tool_choice"]]),
        json!([first["tools"], null, {"type": "none"}])
    );
    let [turn, results] = last(&second["messages"]);
    assert_eq!(
        turn["content"],
        json!([
            {"type": "thinking", "thinking": "One sum.", "signature": "sig"},
            {"type": "text", "text": "Let me see."},
            {"type": "redacted_thinking", "data": "sealed"},
            {"type": "tool_use", "id": "toolu_1", "name": "calculator", "input": {"expression": "47 * 86"}},
        ])
    );
    let result = &results["content"][0];
    assert_eq!(
        json!([result["type"], result["tool_use_id"], result["is_error"]]),
        json!(["tool_result", "toolu_1", false])
    );
    assert_holds(&result["content"], "4042");
}

#[test]
fn each_turn_is_marked_where_the_one_before_ended() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        number @ ..4 => Act::Say(IN_TEXT.replace("47", &number.to_string())),
        _ => Act::Say("Done.".into()),
    });
    hosted("ANTHROPIC", &endpoint).json(&ASK);
    let marked = endpoint.calls().into_iter().map(|call| {
        let turns = call.body["messages"].as_array().unwrap().iter().enumerate();
        let marked = turns.filter(|(_, turn)| turn.to_string().contains("cache_control"));
        Value::from_iter(marked.map(|(index, _)| index))
    });
    assert_eq!(
        Value::from_iter(marked),
        json!([[0], [0, 2], [2, 4], [4, 6], [6, 8]])
    );
}

#[test]
fn openai_is_asked_through_responses_when_it_thinks_with_tools() {
    let mut remark = output_message("Let me see.");
    remark["phase"] = "commentary".into();
    let items = [
        json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}),
        remark,
        json!({"type": "function_call", "id": "fc_1", "call_id": "a", "name": "calculator", "arguments": ARGUMENTS}),
    ];
    let output = items.clone();
    let proxy = model(move || response(&output));
    let home = at_openai(&proxy);
    let [first, second] = requests(&home, &proxy, &[]);
    assert_eq!(
        json!([first["tools"][0]["name"], first["include"], second["store"]]),
        json!(["calculator", ["reasoning.encrypted_content"], false])
    );
    let [question, turn @ .., result] = last::<5>(&second["input"]);
    assert_eq!((&question, turn), (&first["input"][0], items));
    assert_eq!(
        json!([result["type"], result["call_id"]]),
        json!(["function_call_output", "a"])
    );
    assert_holds(&result["output"][0]["text"], "4042");
    assert_holds(&result["output"][0], "prompt_cache_breakpoint");

    home.json(&[&ASK[..], &["--reasoning-effort=none"]].concat());
    assert!(proxy.calls()[2].path.ends_with("/chat/completions"));
}

#[test]
fn an_azure_deployment_that_refuses_tools_on_chat_is_asked_at_its_resource() {
    let words = "Function tools with reasoning_effort are not supported for this model.";
    let endpoint = model(move || Act::status(400, json!({"error": {"message": words}})));
    let home = Home::new()
        .env("AZURE_OPENAI_API_KEY", "key-0123456789")
        .env(
            "AZURE_OPENAI_ENDPOINT",
            &format!("{}/openai/deployments/demo?api-version=1", endpoint.url),
        );
    let [_, second] = requests(&home, &endpoint, &[]);
    assert_eq!(
        json!([
            endpoint.calls()[1].path,
            second["model"],
            second["tools"][0]["name"]
        ]),
        json!(["/openai/v1/responses", "demo", "calculator"])
    );
}

fn ollama_call() -> Value {
    json!({"id": "a", "function": {"name": "calculator", "arguments": {"expression": "47 * 86"}}})
}

fn ollama_calling() -> Act {
    let lines = [
        json!({"message": {"thinking": "Use calculator."}}),
        json!({"message": {"content": "", "tool_calls": [ollama_call()]}}),
        json!({"done": true, "done_reason": "stop"}),
    ];
    Act::status(200, lines.map(|line| format!("{line}\n")).concat())
}

#[test]
fn ollama_takes_arguments_as_an_object_and_has_no_way_to_forbid_a_call() {
    let endpoint = model(ollama_calling);
    let [first, second] = requests(&on_ollama(&endpoint), &endpoint, &["--max-tool-calls=1"]);
    assert_eq!(
        json!([first["tools"][0]["function"]["name"], second["tools"]]),
        json!(["calculator", null])
    );
    let [turn, result] = last(&second["messages"]);
    assert_eq!(
        turn,
        json!({"role": "assistant", "content": "", "thinking": "Use calculator.", "tool_calls": [ollama_call()]})
    );
    assert_eq!(
        json!([result["role"], result["tool_name"], result["tool_call_id"]]),
        json!(["tool", "calculator", "a"])
    );
    assert_holds(&result["content"], "4042");
}

fn groq_failing(generation: &str) -> Act {
    let error = json!({"code": "tool_use_failed", "message": "Failed to call a function.", "failed_generation": generation});
    Act::status(400, json!({"error": error})).with_header("x-should-retry", "false")
}

fn groq_calling() -> Act {
    groq_failing(&format!(
        r#"{{"name": "calculator", "arguments": {ARGUMENTS}}}"#
    ))
}

#[test]
fn a_call_that_groq_turned_down_is_made_if_it_can_be_read() {
    let endpoint = model(groq_calling);
    let [_, second] = requests(&hosted("GROQ", &endpoint), &endpoint, &[]);
    let [result] = last(&second["messages"]);
    assert_eq!(result["role"], "tool");
    assert_holds(&result, "4042");
}

#[test]
fn a_call_with_no_tools_on_offer_is_never_the_answer() {
    for (provider, first) in [
        ("groq", groq_calling as fn() -> Act),
        ("ollama", ollama_calling),
    ] {
        let endpoint = Endpoint::new(move |_| first());
        let home = hosted("GROQ", &endpoint).env("OLLAMA_HOST", &endpoint.url);
        let ran = home.run(&["ask", "Why?", "-p", provider]);
        assert_eq!(ran.exits(3).says("calculator").stdout, "");
    }
}

#[test]
fn a_call_that_the_provider_could_not_read_is_told_to_the_model() {
    let cases: [(_, fn() -> Act, _); 3] = [
        (
            "groq",
            || groq_failing("<function=calculator{"),
            "Failed to call a function.",
        ),
        (
            "ollama",
            || Act::status(200, json!({"error": "error parsing tool call: raw='47 *'"})),
            "raw='47 *'",
        ),
        (
            "gemini",
            || {
                Act::events(&[
                    json!({"choices": [{"finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}]}),
                ])
            },
            "MALFORMED_FUNCTION_CALL",
        ),
    ];
    for (provider, first, words) in cases {
        let endpoint = model(first);
        let home = hosted(&provider.to_uppercase(), &endpoint).env("OLLAMA_HOST", &endpoint.url);
        let [_, second] = requests(&home, &endpoint, &["-p", provider]);
        let [told] = last(&second["messages"]);
        assert_holds(&told, words);
    }
}

#[test]
fn a_server_that_refuses_tools_gets_the_text_form_from_then_on() {
    let endpoint = Endpoint::new(|seen| match seen.prompt() {
        _ if seen.body["tools"].is_array() => {
            Act::status(400, json!({"error": "this model does not support tools"}))
        }
        prompt if prompt.contains("4042") => Act::Say("Done.".into()),
        prompt if prompt.contains("<tool name=") => Act::Say(IN_TEXT.into()),
        _ => Act::Say("I have no tools.".into()),
    });
    let told = Home::with(&endpoint).config("providers.openai.native_tools = false");
    let learning = Home::with(&endpoint);
    for (home, calls) in [(&told, 2), (&learning, 5), (&learning, 7)] {
        assert_eq!(
            json!([home.json(&ASK)["final_answer"], endpoint.calls().len()]),
            json!(["Done.", calls])
        );
    }
}

#[test]
fn a_command_calls_in_text_even_within_its_schema() {
    let home =
        Home::new().config("providers.agent.command = 'grep -q 4042 && echo Done. || cat call'");
    home.write("state/call", json!({"answer": IN_TEXT}).to_string());
    assert_eq!(
        home.json(&[&ASK[..], &["-p=agent"]].concat())["final_answer"],
        "Done."
    );
}

#[test]
fn a_schema_never_stands_in_the_way_of_a_call() {
    for (provider, takes_both) in [("ANTHROPIC", true), ("GROQ", false)] {
        let endpoint =
            Endpoint::new(
                |seen| match seen.asks_for_json() && seen.schema().is_null() {
                    true => Act::Say("No JSON.".into()),
                    false => Script::sure("42").reply(seen),
                },
            );
        hosted(provider, &endpoint).json(&["got", "Why?", "--tools=calculator"]);
        let calls = endpoint.calls();
        let has_both = calls
            .iter()
            .any(|call| call.body["tools"].is_array() && call.schema().is_object());
        assert_eq!(has_both, takes_both, "{provider}");
        assert!(
            calls[0].body["tools"].is_array() && calls.iter().any(|call| call.schema().is_object())
        );
    }
}

#[test]
fn state_goes_to_no_other_model_and_a_key_to_nobody() {
    let key = "key-0123456789";
    for (thinking, resumed_with, is_sent) in [
        ("Hm.", "one", true),
        ("Hm.", "two", false),
        (key, "one", false),
    ] {
        let endpoint = model(move || {
            let call = chat_call("a", &ARGUMENTS.replace("86", key));
            deltas(&[json!({"reasoning_content": thinking, "tool_calls": [call]})])
        });
        let home = hosted("TOGETHER", &endpoint);
        home.run(&[&ASK[..], &["-m=one", "--max-calls=1"]].concat());
        home.run(&[
            "runs",
            "resume",
            "last",
            "-m",
            resumed_with,
            "--max-calls=5",
        ])
        .exits(0);
        let second = endpoint.calls().remove(1).body;
        let [turn, _] = last(&second["messages"]);
        assert_eq!(turn["reasoning_content"].is_string(), is_sent, "{turn}");
        assert_holds(&turn["tool_calls"], "[key hidden]");
        assert!(!String::from_utf8_lossy(&home.database_bytes()).contains(key));
    }
}
