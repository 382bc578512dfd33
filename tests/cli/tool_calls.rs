//! The tool loop: a model's calls are made and answered in turns of their own, and are never the answer.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script};

const PRODUCT: &str = "What is 47 * 86?";
const IN_TEXT: &str = "<tool name=\"calculator\">47 * 86</tool>";
const IN_JSON: &str = r#"{"name": "calculator", "arguments": {"expression": "47 * 86"}}"#;

fn sum(expression: &str) -> (&'static str, Value) {
    ("calculator", json!({"expression": expression}))
}

/// The last reply is given from then on. An empty one stands for a native call of the problem's sum.
fn in_turn(replies: &[&str]) -> Endpoint {
    let replies: Vec<String> = replies.iter().map(|&reply| reply.into()).collect();
    Endpoint::new(
        move |seen| match replies[seen.number.min(replies.len() - 1)].as_str() {
            "" => Act::calls("I will multiply.", &[sum("47 * 86")]),
            reply => Act::Say(reply.into()),
        },
    )
}

#[test]
fn every_strategy_uses_tools_and_keeps_exactly_to_the_allowance() {
    for strategy in [
        &["ask"][..],
        &["seq"],
        &["got"],
        &["reflexion", "--max-attempts", "1"],
        &["dialectic"],
        &["vote", "--max-samples", "1"],
    ] {
        let endpoint = Endpoint::new(|seen| match seen.may_call_tools() {
            true => Act::calls(
                "",
                &[0, 1, 2, 3].map(|index| sum(&format!("{}000 + {index}", seen.number + 1))),
            ),
            false => Script::never_concluding().reply(seen),
        });
        let flags = ["Why?", "--tools=calculator", "--max-tool-calls", "5"];
        let outcome = Home::with(&endpoint).json(&[strategy, &flags].concat());
        assert_eq!(
            json!([
                outcome["total_tool_calls"],
                outcome["tools_used"],
                outcome["warnings"][0]
            ]),
            json!([5, {"calculator": 5}, "a tool call was not made, since max_tool_calls allows no more"]),
            "{strategy:?}"
        );
    }
}

#[test]
fn a_call_in_any_form_goes_back_as_a_call_with_its_result() {
    let guessing = format!("I will multiply.\n{IN_TEXT}\nThat gives 4192.\nAnswer: 4192");
    for first in [
        "",
        &guessing,
        IN_JSON,
        &format!("<tool_call>{IN_JSON}</tool_call>"),
    ] {
        let endpoint = in_turn(&[first, "It gave 4042.\nAnswer: 4042"]);
        let outcome = Home::with(&endpoint).json(&["auto", PRODUCT]);
        assert_eq!(outcome["final_answer"], "4042");
        assert!(!outcome.to_string().contains("4192"));

        let [before, after] = [0, 1].map(|number| endpoint.calls()[number].clone());
        assert_eq!(after.body["tools"], before.body["tools"]);
        assert!(after.turns().starts_with(&before.turns()) && !after.prompt().contains("4192"));
        let [.., call, result] = &after.body["messages"].as_array().unwrap()[..] else {
            panic!("{}", after.body);
        };
        assert_eq!(call["tool_calls"][0]["function"]["name"], "calculator");
        assert_eq!(result["tool_call_id"], call["tool_calls"][0]["id"]);
        assert_eq!(after.turns().pop(), Some(("tool".into(), "4042".into())));
    }
}

#[test]
fn the_words_before_a_call_are_a_thought() {
    let endpoint = in_turn(&["", "It gave 4042.\nAnswer: 4042"]);
    let outcome = Home::with(&endpoint).json(&["auto", PRODUCT]);
    let steps = outcome["steps"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(steps.map(|step| &step["thought"])),
        ["I will multiply.", "It gave 4042."]
    );
}

#[test]
fn a_call_that_cannot_be_made_is_told_to_the_model_and_is_never_the_answer() {
    for (call, flag, why) in [
        (
            "<tool name=\"calculator\">47 * 86",
            "--tools",
            "is not written as <tool",
        ),
        (
            "<function=calculator>47 * 86",
            "--tools",
            "is not written as <tool",
        ),
        (
            IN_TEXT,
            "--tools=string_ops",
            "there is no tool `calculator`",
        ),
        (
            &IN_JSON.replace("\"47 * 86\"", "[47, 86]"),
            "--tools",
            "the arguments must fit",
        ),
        ("", "--no-tools", "there are no tools"),
        ("", "--max-tool-calls=0", "there are no tools"),
    ] {
        let endpoint = in_turn(&[call, "Answer: 4042"]);
        assert_eq!(
            Home::with(&endpoint).json(&["auto", PRODUCT, flag])["final_answer"],
            "4042"
        );
        assert!(
            endpoint.calls()[1].turns().pop().unwrap().1.contains(why),
            "{call} {flag}"
        );

        let ran = Home::with(&in_turn(&[call])).run(&["ask", PRODUCT, flag]);
        // The words before a call are streamed, as any others are.
        let printed = &ran.exits(3).stdout;
        assert!(
            ["", "I will multiply.\n"].contains(&printed.as_str()),
            "{printed}"
        );
    }
}

#[test]
fn a_model_that_only_repeats_its_call_is_stopped() {
    let endpoint = in_turn(&[""]);
    let outcome = Home::with(&endpoint)
        .run(&["ask", PRODUCT, "--tools", "--json"])
        .exits(3)
        .json();
    assert_eq!(outcome["total_tool_calls"], 1);
    let may_call = Vec::from_iter(endpoint.calls().iter().map(|call| call.may_call_tools()));
    assert_eq!(may_call, [true, true, true, false]);
}

#[test]
fn an_answer_against_the_calculator_is_asked_about_and_then_refused() {
    let mended = in_turn(&["", "Answer: 4032", "Answer: 4,042"]);
    assert_eq!(
        Home::with(&mended).json(&["auto", PRODUCT])["final_answer"],
        "4,042"
    );

    let stubborn = in_turn(&["", "Answer: 4032"]);
    let ran = Home::with(&stubborn).run(&["auto", PRODUCT]);
    assert!(ran.code != Some(0) && !ran.stdout.contains("4032"));

    for problem in [
        "What is half of 47 * 86?",
        "47 * 86 / 2",
        "47*86 的一半是多少？",
    ] {
        let endpoint = in_turn(&["", "Answer: 2021"]);
        assert_eq!(
            Home::with(&endpoint).json(&["auto", problem])["final_answer"],
            "2021"
        );
    }
}

#[test]
fn the_caller_calls_tools_in_text() {
    let home = Home::new();
    let asked = home.json(&["seq", PRODUCT, "-p", "host", "--tools=calculator"]);
    assert!(asked.to_string().contains("EXPRESSION</tool>"), "{asked}");
    assert!(
        home.json(&["forge", "step", "last", IN_TEXT])
            .to_string()
            .contains("4042")
    );
    let done = home.json(&["forge", "step", "last", "Answer: 4042"]);
    assert_eq!(
        json!([done["final_answer"], done["total_tool_calls"]]),
        json!(["4042", 1])
    );
}

#[test]
fn a_run_with_calls_replays_and_its_recording_holds_no_id() {
    let endpoint = in_turn(&["", "Answer: 4042"]);
    let home = Home::with(&endpoint);
    home.json(&["auto", PRODUCT, "--record", "run.json"]);
    let replayed = home.json(&["auto", PRODUCT, "--replay", "run.json"]);
    assert_eq!(
        json!([replayed["final_answer"], replayed["warnings"]]),
        json!(["4042", []])
    );
    assert!(endpoint.calls().len() == 2 && !home.read("work/run.json").contains("id0"));
}
