//! The embedded model through the binary, on tiny models of random weights.

use std::collections::BTreeMap;

use candle_core::quantized::gguf_file::Value as Meta;
use serde_json::Value;

use crate::support::Home;
use crate::support::tiny_model::Tiny;

fn tiny_qwen3() -> Vec<u8> {
    Tiny("qwen3").gguf()
}

fn tiny_qwen3_with(name: &str, value: Meta) -> Vec<u8> {
    Tiny("qwen3").gguf_with(&[(name, Some(value))])
}

/// The first call of a run.
fn first_call(home: &Home, arguments: &[&str]) -> Value {
    home.run(&[arguments, &["-p=local", "--max-calls=1"]].concat());
    home.json(&["runs", "show", "--prompts"])["calls"][0].take()
}

#[test]
fn even_random_weights_keep_to_the_schema() {
    let home = Home::new();
    home.write("work/tiny.gguf", tiny_qwen3());
    let call = first_call(&home, &["got", "Why?", "-m=tiny.gguf", "--max-tokens=30"]);
    assert!(
        call["reply"]
            .as_str()
            .unwrap()
            .starts_with(r#"{"steps": [{"step": ""#),
        "{call}"
    );
    assert_eq!(call["completion_tokens"], 30);
}

#[test]
fn a_prompt_that_does_not_fit_is_refused() {
    let home = Home::new();
    home.write("work/model/tiny.gguf", tiny_qwen3());
    home.pipe(
        "x".repeat(3000),
        &["seq", "Why?", "-p", "local", "-m", "model"],
    )
    .exits(2)
    .says("it takes 3")
    .says("limit is 2048");
}

#[test]
fn a_folder_of_safetensors_is_converted_once_and_left_as_it_is() {
    let home = Home::new();
    for (name, content) in Tiny("smollm3").repository() {
        home.write(&format!("work/folder/{name}"), content);
    }
    let ask = || {
        home.run(&[
            "ask",
            "Why?",
            "-p=local",
            "-m=folder",
            "--max-tokens=3",
            "--max-calls=1",
            "--json",
        ])
    };
    ask().says("converting 2.safetensors");
    let again = ask();
    assert!(
        !again.stderr.contains("converting") && again.json()["usage"]["completion_tokens"] == 3
    );
    assert_eq!(home.path("work/folder").read_dir().unwrap().count(), 7);
}

#[test]
fn thinking_is_off_unless_an_effort_asks_for_it() {
    let home = Home::new();
    home.write("work/tiny.gguf", Tiny("smollm3").gguf());
    let says_something = |effort: &[&str]| {
        let call = first_call(
            &home,
            &[&["ask", "Why?", "-m=tiny.gguf", "--max-tokens=4"], effort].concat(),
        );
        assert_eq!(call["completion_tokens"], 4);
        call["reply"] != ""
    };
    let efforts = [
        &[][..],
        &["--reasoning-effort=none"],
        &["--reasoning-effort=low"],
    ];
    assert_eq!(efforts.map(says_something), [true, true, false]);
}

#[test]
fn a_file_that_names_no_way_of_splitting_text_works() {
    let as_ollama_writes = tiny_qwen3_with("tokenizer.ggml.pre", Meta::String("default".into()));
    let home = Home::new();
    home.write("work/tiny.gguf", as_ollama_writes);
    let call = first_call(&home, &["ask", "Why?", "-m=tiny.gguf", "--max-tokens=3"]);
    assert_eq!(call["completion_tokens"], 3);
}

#[test]
fn a_file_that_cannot_be_right_is_refused() {
    let whole = tiny_qwen3();
    let with_too_few_layers = tiny_qwen3_with("qwen3.block_count", Meta::U32(1));
    let with_no_number = tiny_qwen3_with(
        "qwen3.attention.layer_norm_rms_epsilon",
        Meta::F32(f32::NAN),
    );
    let stretched = tiny_qwen3_with("qwen3.rope.scaling.type", Meta::String("yarn".into()));
    let of_another_family = tiny_qwen3_with("tokenizer.ggml.pre", Meta::String("tekken".into()));
    let home = Home::new();
    for (content, fault) in [
        (&b""[..], "it is not a GGUF file"),
        (&whole[..100], "cut short"),
        (&whole[..whole.len() / 2], "it ends too early"),
        (&with_too_few_layers, "it has blk.1."),
        (&whole[..whole.len() - 100], "it ends too early"),
        (&with_no_number, "damaged"),
        (&stretched, "it needs rope_scaling"),
        (&of_another_family, "splits text as `tekken`"),
    ] {
        home.write("work/own/bad.gguf", content);
        let ran = home.run(&["ask", "Why?", "-m", "own/bad.gguf"]).says(fault);
        assert_ne!(ran.code, Some(0));
    }
    for missing in ["own/mistyped.gguf", "nowhere/mine.gguf"] {
        home.run(&["ask", "Why?", "-p", "local", "-m", missing])
            .exits(2)
            .says("there is no model at");
    }
}

#[test]
fn two_models_take_turns() {
    let home = Home::new();
    home.write("work/a.gguf", tiny_qwen3())
        .write("work/b.gguf", tiny_qwen3());
    let models = "--models=local:a.gguf,local:b.gguf";
    home.run(&[
        "vote",
        "How many?",
        models,
        "--max-samples=4",
        "--max-tokens=5",
    ]);
    let outcome = home.json(&["runs", "show"]);
    assert_eq!(
        outcome["usage_by_model"]
            .to_string()
            .matches(".gguf")
            .count(),
        2,
        "{outcome}"
    );
}

#[test]
fn replies_that_are_written_together_are_those_written_in_turn() {
    let home = Home::new();
    home.write("work/tiny.gguf", tiny_qwen3());
    let [together, in_turn] = ["--batch-size=4", "--batch-size=1"].map(|at_once| {
        let vote = [
            "vote",
            "Why is that?",
            "-m",
            "tiny.gguf",
            "--max-samples=4",
            "--max-calls=4",
            "--max-tokens=20",
        ];
        home.run(&[&vote[..], &[at_once, "--check=false"]].concat());
        let run = home.json(&["runs", "show", "--prompts"]);
        let calls = run["calls"].as_array().unwrap().iter();
        BTreeMap::from_iter(calls.map(|call| (call["key"].to_string(), call["reply"].to_string())))
    });
    let in_both: Vec<_> = in_turn
        .keys()
        .filter(|key| together.contains_key(*key))
        .collect();
    assert!(
        in_both.len() > 1 && together[in_both[0]] != together[in_both[1]],
        "{together:?} {in_turn:?}"
    );
    assert!(
        in_both.iter().all(|key| together[*key] == in_turn[*key]),
        "{together:?} {in_turn:?}"
    );
}

/// Its tokens are bytes, so a prompt's length shows which words it has.
#[test]
fn tools_are_listed_by_the_template_or_else_in_text() {
    let home = Home::new();
    home.write("work/tools.gguf", tiny_qwen3());
    home.write(
        "work/plain.gguf",
        Tiny("qwen3").gguf_with(&[("tokenizer.chat_template", None)]),
    );
    let added_by_tools = |model| {
        let tokens = |tools: &[&str]| {
            let call = first_call(
                &home,
                &[&["ask", "Why?", "--max-tokens=1", "-m", model], tools].concat(),
            );
            call["tokens"].as_u64().unwrap()
        };
        tokens(&["--tools=calculator"]) - tokens(&[])
    };
    let [as_json, in_text] = ["tools.gguf", "plain.gguf"].map(added_by_tools);
    assert!(as_json > in_text && in_text > 200, "{as_json} {in_text}");
}
