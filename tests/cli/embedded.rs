//! The embedded model's loading and downloads, on a tiny Qwen3 with random weights.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use candle_core::quantized::gguf_file::{self, Value as Meta};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use serde_json::json;

use crate::support::{Act, Endpoint, Home, Ran};

fn tiny_qwen3() -> Vec<u8> {
    tiny_qwen3_with(&[])
}

/// With some of its metadata replaced.
fn tiny_qwen3_with(changes: &[(&str, Meta)]) -> Vec<u8> {
    let mut stand_ins = '\u{100}'..;
    let bytes = (0..=u8::MAX).map(|byte| {
        if matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..) {
            byte.into()
        } else {
            stand_ins.next().unwrap()
        }
    });
    let tokens: Vec<_> = bytes
        .map(String::from)
        .chain(["<|im_start|>", "<|im_end|>"].map(Into::into))
        .collect();
    let sizes = [
        ("embedding_length", 32),
        ("block_count", 2),
        ("context_length", 2048),
        ("attention.key_length", 16),
        ("attention.head_count", 4),
        ("attention.head_count_kv", 2),
    ];
    let mut metadata =
        BTreeMap::from(sizes.map(|(name, size)| (format!("qwen3.{name}"), Meta::U32(size))));
    let others = [
        ("general.architecture", Meta::String("qwen3".into())),
        ("qwen3.attention.layer_norm_rms_epsilon", Meta::F32(1e-6)),
        ("qwen3.rope.freq_base", Meta::F32(1e6)),
        ("tokenizer.ggml.model", Meta::String("gpt2".into())),
        ("tokenizer.ggml.pre", Meta::String("qwen2".into())),
        ("tokenizer.ggml.merges", Meta::Array(Vec::new())),
        (
            "tokenizer.ggml.token_type",
            Meta::Array(
                (0..tokens.len())
                    .map(|id| Meta::I32(if id < 256 { 1 } else { 3 }))
                    .collect(),
            ),
        ),
        (
            "tokenizer.ggml.tokens",
            Meta::Array(tokens.into_iter().map(Meta::String).collect()),
        ),
    ];
    metadata.extend(
        others
            .iter()
            .chain(changes)
            .map(|(name, value)| (name.to_string(), value.clone())),
    );

    let layer: [(&str, &[usize]); 11] = [
        ("attn_norm", &[32]),
        ("attn_q", &[64, 32]),
        ("attn_k", &[32, 32]),
        ("attn_v", &[32, 32]),
        ("attn_q_norm", &[16]),
        ("attn_k_norm", &[16]),
        ("attn_output", &[32, 64]),
        ("ffn_norm", &[32]),
        ("ffn_gate", &[64, 32]),
        ("ffn_up", &[64, 32]),
        ("ffn_down", &[32, 64]),
    ];
    let layers =
        (0..2).flat_map(|index| layer.map(|(name, shape)| (format!("blk.{index}.{name}"), shape)));
    let mut random = fastrand::Rng::with_seed(1);
    let tensor = |(name, shape): (String, &[usize])| {
        let values = Tensor::from_iter(
            (0..shape.iter().product()).map(|_| random.f32() - 0.5),
            &Device::Cpu,
        )
        .unwrap()
        .reshape(shape)
        .unwrap();
        (
            format!("{name}.weight"),
            QTensor::quantize(
                &values,
                if shape.len() == 1 {
                    GgmlDType::F32
                } else {
                    GgmlDType::Q8_0
                },
            )
            .unwrap(),
        )
    };
    let tensors: Vec<_> = layers
        .chain([
            ("token_embd".into(), &[258, 32][..]),
            ("output_norm".into(), &[32]),
        ])
        .map(tensor)
        .collect();
    let mut file = std::io::Cursor::new(Vec::new());
    let metadata: Vec<_> = metadata
        .iter()
        .map(|(name, value)| (name.as_str(), value))
        .collect();
    gguf_file::write(
        &mut file,
        &metadata,
        &tensors
            .iter()
            .map(|(name, tensor)| (name.as_str(), tensor))
            .collect::<Vec<_>>(),
    )
    .unwrap();
    file.into_inner()
}

#[test]
fn even_random_weights_keep_to_the_schema() {
    let home = Home::new();
    home.write("work/model/tiny.gguf", tiny_qwen3());
    let outcome = home.json(&[
        "seq",
        "How many?",
        "-m",
        "model/tiny.gguf",
        "--max-thoughts",
        "1",
    ]);
    assert_eq!(
        json!([
            outcome["provider"],
            outcome["total_steps"],
            outcome["usage"]["cost_usd"]
        ]),
        json!(["local", 1, 0.0])
    );
    assert!(
        outcome["final_answer"].is_string()
            && outcome["warnings"][0]
                .as_str()
                .unwrap()
                .contains("demonstration")
    );
    home.pipe(
        "x".repeat(3000),
        &["seq", "Why?", "-p", "local", "-m", "model"],
    )
    .exits(2)
    .says("it takes 3")
    .says("limit is 2048");
}

#[test]
fn a_file_that_names_no_way_of_splitting_text_works() {
    let as_ollama_writes = [("tokenizer.ggml.pre", Meta::String("default".into()))];
    Home::new()
        .write("work/tiny.gguf", tiny_qwen3_with(&as_ollama_writes))
        .run(&["seq", "How many?", "-m", "tiny.gguf", "--max-thoughts=1"])
        .exits(0);
}

#[test]
fn a_file_that_cannot_be_right_is_refused() {
    let whole = tiny_qwen3();
    let with_too_few_layers = tiny_qwen3_with(&[("qwen3.block_count", Meta::U32(1))]);
    let with_no_number = tiny_qwen3_with(&[(
        "qwen3.attention.layer_norm_rms_epsilon",
        Meta::F32(f32::NAN),
    )]);
    let home = Home::new();
    for (content, fault) in [
        (&b""[..], "it is not a GGUF file"),
        (&whole[..100], "cut short"),
        (&whole[..whole.len() / 2], "it ends too early"),
        (&with_too_few_layers, "it has blk.1."),
        (&with_no_number, "damaged"),
    ] {
        home.write("work/own/bad.gguf", content);
        let ran = home.run(&["ask", "Why?", "-m", "own/bad.gguf"]).says(fault);
        assert_ne!(ran.code, Some(0));
    }
    home.run(&["ask", "Why?", "-p", "local", "-m", "own/mistyped.gguf"])
        .exits(2)
        .says("there is no model at");
}

#[test]
fn two_models_take_turns() {
    let home = Home::new();
    home.write("work/a.gguf", tiny_qwen3())
        .write("work/b.gguf", tiny_qwen3());
    let models = "--models=local:a.gguf,local:b.gguf";
    let outcome = home.json(&["vote", "How many?", models, "--max-samples=4"]);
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
fn a_download_resumes_and_two_processes_share_it() {
    let model = tiny_qwen3();
    let sent = std::sync::Arc::new(AtomicUsize::new(0));
    let length = model.len();
    let counter = sent.clone();
    let hub = Endpoint::site(move |seen| {
        let from: usize = seen.headers.get("range").map_or(0, |range| {
            range["bytes=".len()..range.len() - 1].parse().unwrap()
        });
        let body = model[from..if from == 0 { length / 2 } else { length }].to_vec();
        counter.fetch_add(body.len(), Ordering::SeqCst);
        if from == 0 {
            Act::Short { length, body }
        } else {
            Act::Raw {
                status: 206,
                headers: vec![(
                    "content-range",
                    format!("bytes {from}-{}/{length}", length - 1),
                )],
                body,
            }
        }
    });
    let home = Home::new().env("HF_ENDPOINT", &hub.url);
    let children = [(); 2].map(|()| {
        home.command(&["providers", "test", "local", "-m", "owner/tiny-GGUF"])
            .spawn()
            .unwrap()
    });
    children
        .into_iter()
        .for_each(|child| drop(Ran::from(child).exits(0)));
    assert_eq!(
        (sent.load(Ordering::SeqCst), hub.requests()[0].path.as_str()),
        (length, "/owner/tiny-GGUF/resolve/main/tiny-Q4_K_M.gguf")
    );
}

#[test]
fn a_refused_default_is_not_asked_for_again_that_day() {
    let hub = Endpoint::site(|_| Act::status(403, ""));
    let home = Home::new().env("HF_ENDPOINT", &hub.url);
    (0..2).for_each(|_| {
        drop(
            home.run(&["seq", "Why?"])
                .exits(2)
                .says("embedded model")
                .says("taking HuggingFaceTB/SmolLM2"),
        )
    });
    assert_eq!(
        hub.requests()
            .iter()
            .filter(|request| request.path.contains("Qwen3"))
            .count(),
        1
    );
}

#[test]
fn the_default_weights_are_pinned() {
    let hub = Endpoint::site(|_| Act::status(200, "other weights"));
    let home = Home::new().env("HF_ENDPOINT", &hub.url);
    for _ in 0..2 {
        home.run(&["vote", "Why?"]).exits(2).says("wrong checksum");
    }
    let requests = hub.requests();
    assert!(requests.len() == 2 && requests[1].path.contains("/resolve/d7f544ee"));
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

#[test]
fn a_file_that_ends_early_is_refused() {
    let model = tiny_qwen3();
    Home::new()
        .write("work/cut.gguf", &model[..model.len() - 1000])
        .run(&["ask", "Why?", "-m", "cut.gguf"])
        .exits(2)
        .says("it ends too early");
}
