//! Tools on real servers. Their model is too small to call one of its own accord, so a relay narrows the first request until
//! the server's grammar leaves no other reply. The tools that rtk sends, and all that the server answers, pass through it.

use std::process::Command;

use serde_json::{Value, json};

use super::given;
use super::support::{Act, Endpoint, Home, Seen};

const SUM: &str = "48271 * 91733";
const PRODUCT: &str = "4428043643";

/// The status and the body.
fn forward(url: &str, body: &Value) -> Act {
    let mut curl = Command::new("curl");
    curl.args([
        "--silent",
        "--noproxy",
        "*",
        "--write-out",
        "%{http_code}",
        url,
    ]);
    if !body.is_null() {
        curl.args([
            "--header",
            "content-type: application/json",
            "--data-raw",
            &body.to_string(),
        ]);
    }
    let reply = String::from_utf8(curl.output().unwrap().stdout).unwrap();
    let (body, status) = reply.split_at(reply.len() - 3);
    Act::status(status.parse().unwrap(), body)
}

/// `force` gets the first request, and the parameters of its tool with only one value left.
fn relay(url: String, parameters: &'static str, force: fn(&mut Value, Value)) -> Endpoint {
    Endpoint::site(move |seen| {
        let mut body = seen.body.clone();
        if seen.number == 0
            && let Some(schema) = body.pointer_mut(parameters)
        {
            schema["properties"]["expression"]["enum"] = json!([SUM]);
            let schema = schema.clone();
            body["temperature"] = 0.into();
            force(&mut body, schema);
        }
        forward(&format!("{url}{}", seen.path), &body)
    })
}

/// The request that holds the result, which the server has taken.
fn round_trip(relay: &Endpoint, wire: &str, model: &str) -> Seen {
    let home = Home::new().config(&format!(
        "[providers.real]\nbase_url = '{}/v1'\nwire = '{wire}'\nmodel = '{model}'",
        relay.url
    ));
    home.run(&[
        "ask",
        &format!("What is {SUM}?"),
        "-p=real",
        "--tools=calculator",
        "--max-calls=2",
        "--max-tokens=120",
    ]);
    let run = home.json(&["runs", "show", "--prompts"]);
    let mut requests = relay.calls();
    let second = requests.remove(1);
    let calls = run["calls"].as_array().unwrap();
    // Its count of the second prompt shows that the call and the result have reached the model.
    let prompt_tokens = |call: &Value| {
        call["tokens"].as_u64().unwrap() - call["completion_tokens"].as_u64().unwrap()
    };
    assert!(
        prompt_tokens(&calls[1]) > prompt_tokens(&calls[0]) + 30,
        "{wire}: {run}"
    );
    assert!(second.body["tools"].is_array(), "{wire}: {}", second.body);
    second
}

#[test]
#[ignore = "needs llama-server"]
fn a_tool_is_called_on_each_wire_of_llama_server() {
    // Once the reply is begun with a call's tag, the server holds the rest to the tool's parameters.
    let force: fn(&mut Value, Value) = |body, _| {
        body["tool_choice"] = match body["tools"][0].get("input_schema") {
            Some(_) => json!({"type": "any"}),
            None => "required".into(),
        };
        let turns = if body["input"].is_array() {
            "input"
        } else {
            "messages"
        };
        let begun = json!({"type": "message", "role": "assistant", "content": "<tool_call>\n"});
        body[turns].as_array_mut().unwrap().push(begun);
    };
    for (wire, parameters, turns, [id, result]) in [
        (
            "chat",
            "/tools/0/function/parameters",
            "messages",
            ["/tool_call_id", "/content"],
        ),
        (
            "responses",
            "/tools/0/parameters",
            "input",
            ["/call_id", "/output"],
        ),
        (
            "anthropic",
            "/tools/0/input_schema",
            "messages",
            ["/content/0/tool_use_id", "/content/0/content"],
        ),
    ] {
        let relay = relay(given("RTK_TEST_LLAMA_TOOLS_URL"), parameters, force);
        let body = round_trip(&relay, wire, "any").body;
        let last = body[turns].as_array().unwrap().last().unwrap();
        let [id, result] = [id, result].map(|place| {
            last.pointer(place)
                .and_then(Value::as_str)
                .unwrap_or_default()
        });
        // The server's own ids are long, and those that rtk gives to a call in a reply's text are not.
        assert!(id.len() >= 32 && result.contains(PRODUCT), "{body}");
    }
}

#[test]
#[ignore = "needs Ollama"]
fn a_tool_is_called_on_ollama() {
    let relay = relay(
        given("RTK_TEST_OLLAMA_URL"),
        "/tools/0/function/parameters",
        |body, arguments| {
            let properties = json!({"name": {"enum": [body["tools"][0]["function"]["name"]]}, "arguments": arguments});
            body["format"] = json!({"type": "object", "properties": properties, "required": ["name", "arguments"]});
        },
    );
    let body = round_trip(&relay, "ollama", "with-tools").body;
    let result = body["messages"].as_array().unwrap().last().unwrap();
    assert!(
        result["role"] == "tool" && result["content"].to_string().contains(PRODUCT),
        "{body}"
    );
    // Ollama's own id: a call that rtk had read from the reply's text would have one of rtk's.
    assert!(
        result["tool_call_id"]
            .as_str()
            .unwrap()
            .starts_with("call_"),
        "{body}"
    );
}

#[test]
#[ignore = "needs Ollama"]
fn a_model_that_ollama_gives_no_tools_gets_the_text_form() {
    let relay = relay(given("RTK_TEST_OLLAMA_URL"), "/nowhere", |_, _| {});
    let home = Home::new().env("OLLAMA_HOST", &relay.url);
    home.run(&[
        "ask",
        "Why?",
        "-m=smallest",
        "--tools=calculator",
        "--max-calls=2",
        "--max-tokens=20",
    ]);
    let [refused, taken]: [Seen; 2] = relay.calls().try_into().unwrap();
    assert!(refused.body["tools"].is_array() && taken.body["tools"].is_null());
    assert!(taken.prompt().contains("<tool name=\"calculator\">"));
    assert!(home.json(&["runs", "show"])["usage"]["completion_tokens"].as_u64() > Some(0));
}

/// Told so plainly, SmolLM3 has no other first token within its top-p.
#[cfg(feature = "local")]
#[test]
#[ignore = "downloads the default model"]
fn the_embedded_model_calls_a_tool_through_its_template() {
    let problem = format!("What is {SUM}? Use the calculator.");
    let ran = Home::with_hub().env("REASONING_LOG", "debug").run(&[
        "ask",
        &problem,
        "-p=local",
        "--tools=calculator",
        "--json",
    ]);
    // Only the log tells a call that the wire gave from one that was read in a reply's text.
    let outcome = ran.exits(0).says("parts=[ToolCall(").json();
    let answer = outcome["final_answer"].to_string().replace(',', "");
    assert!(
        outcome["tools_used"]["calculator"].is_number() && answer.contains(PRODUCT),
        "{outcome}"
    );
}
