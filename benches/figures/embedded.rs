//! The embedded model, on the smallest weights that it runs.

use serde_json::{Value, json};

use crate::support::{Home, SMALL_MODEL, sums};
use crate::{heading, median, millis, needs};

/// Output tokens a second, in the calls whose whole prompt is cached already.
fn decoding(home: &Home, flags: &[&str]) -> f64 {
    let vote = [
        "vote",
        "Tell a long story about a lighthouse.",
        "--max-samples",
        "9",
        "--batch-size",
        "1",
        "--confidence-target",
        "1",
        "--max-tokens",
        "200",
    ];
    home.run(&[&vote, flags].concat());
    let calls = home.json(&["runs", "show"])["calls"]
        .as_array()
        .unwrap()
        .clone();
    let total = |field: &str| {
        calls
            .iter()
            .filter(|call| !call["key"].as_str().unwrap().ends_with("again"))
            .skip(1)
            .map(|call| call[field].as_f64().unwrap())
            .sum::<f64>()
    };
    total("completion_tokens") * 1000.0 / total("took_ms")
}

pub(crate) fn run() {
    if !cfg!(feature = "local") {
        return println!("(skipped: this build has no embedded model)");
    }
    let home = Home::with_hub()
        .env("LLM_PROVIDER", "local")
        .env("LLM_MODEL", SMALL_MODEL);
    home.run(&["providers", "test"]).exits(0);
    let (mut right, problems) = (0, sums(20, 7));
    let times = problems.iter().map(|(problem, expected)| {
        millis(|| right += usize::from(home.run(&["auto", problem]).stdout.trim() == expected))
    });
    let seconds = median(times) / 1000.0;
    println!("`rtk auto` on 20 sums and products: {right} right, in a median {seconds:.1} s.\n");

    let tasks: String = sums(20, 8)
        .into_iter()
        .map(|(problem, expected)| {
            format!("{}\n", json!({"problem": problem, "expected": expected}))
        })
        .collect();
    home.write("work/tasks.jsonl", tasks);
    heading(&["`rtk eval`, 20 others", "Right", "Calls"]);
    for tools in ["--no-tools", "--tools=calculator"] {
        let evaluation: Value = home.json(&[
            "eval",
            "tasks.jsonl",
            "--strategies",
            "direct,sequential",
            "--jobs",
            "1",
            tools,
        ]);
        for arm in evaluation["arms"].as_array().unwrap() {
            println!(
                "| {} `{tools}` | {} | {} |",
                arm["strategy"].as_str().unwrap(),
                arm["correct"],
                arm["usage"]["calls"]
            );
        }
    }
    println!();
    heading(&["Decoding", "Tokens a second"]);
    println!("| rtk, all cores | {:.1} |", decoding(&home, &[]));
    let home = home
        .env("RAYON_NUM_THREADS", "1")
        .env("CANDLE_NUM_THREADS", "1");
    println!("| rtk, one thread | {:.1} |", decoding(&home, &[]));
    if let Some(url) = needs(
        "RTK_TEST_OLLAMA_URL",
        "an Ollama that serves the same weights at Q8_0 on one thread",
    ) {
        println!(
            "| Ollama, one thread | {:.1} |",
            decoding(
                &home.without("LLM_MODEL").env("OLLAMA_HOST", &url),
                &["-p", "ollama"]
            )
        );
    }
}
