//! A reply has the room that it needs, and what was written is not paid for twice.

use serde_json::json;

use crate::support::{Act, Endpoint, Home, Script};

/// About 46 KB.
fn module() -> String {
    let functions: Vec<String> = (0..1400)
        .map(|n| format!("def f{n}(x):\n    return x + {n}\n"))
        .collect();
    functions.join("\n").trim_end().into()
}

/// Writes `reply` at four bytes a token, and goes on from the last line that it is shown.
fn writer(reply: String) -> Endpoint {
    Endpoint::new(move |seen| {
        let so_far = seen
            .turns()
            .into_iter()
            .find(|(role, _)| role == "assistant");
        let start = so_far.map_or(0, |(_, text)| text.rfind('\n').unwrap() + 1);
        match reply.get(start..start + 4 * seen.max_tokens() as usize) {
            Some(part) => Act::CutOff(part.into()),
            None => Act::Say(reply[start..].into()),
        }
    })
}

fn limits(endpoint: &Endpoint) -> Vec<u64> {
    endpoint
        .calls()
        .iter()
        .map(|call| call.max_tokens())
        .collect()
}

#[test]
fn a_large_file_is_rewritten_whole() {
    let rewrite = [
        "reflexion",
        "Rewrite this",
        "-f",
        "big.py",
        "--check",
        "cmp - big.py",
    ];
    for (flags, calls) in [(&[][..], 1), (&["--max-tokens", "8000"], 2)] {
        let endpoint = writer(format!("```python\n{}\n```", module()));
        let home = Home::with(&endpoint);
        home.write("work/big.py", module() + "\n");
        assert_eq!(home.json(&[&rewrite, flags].concat())["status"], "verified");
        assert_eq!(endpoint.calls().len(), calls);
    }
}

#[test]
fn a_reply_that_cannot_fit_is_not_tried_again_and_again() {
    let endpoint = writer(module());
    let home = Home::with(&endpoint);
    let ran = home
        .run(&["reflexion", "Write a module", "--max-tokens", "1000"])
        .exits(3);
    assert_eq!(
        (ran.says("--max-tokens").stdout.as_str(), limits(&endpoint)),
        ("", vec![1000, 1000])
    );
    let resumed = home.run(&[
        "runs",
        "resume",
        "last",
        "--max-tokens",
        "30000",
        "--max-calls",
        "1",
    ]);
    assert_eq!(
        (resumed.stdout.trim_end(), limits(&endpoint)[2]),
        (module().as_str(), 30_000)
    );
}

#[test]
fn a_run_remembers_that_it_needed_more_room() {
    let endpoint = writer(format!("```\n{}\n```", module()));
    Home::with(&endpoint)
        .run(&[
            "vote",
            "Write a module",
            "--max-samples",
            "2",
            "--batch-size",
            "1",
        ])
        .exits(0);
    let [first, continued, second] = limits(&endpoint)[..] else {
        panic!("{:?}", limits(&endpoint));
    };
    assert!(continued >= 4 * first && second == 4 * first);
}

#[test]
fn the_flag_holds_or_a_warning_says_why_not() {
    let endpoint = Endpoint::new(|seen| match seen.max_tokens() {
        40_001.. => Act::status(
            400,
            json!({"error": {"message": "max_tokens: 50000 > 40000, which is the maximum"}}),
        ),
        _ => Script::sure("42").reply(seen),
    });
    let home = Home::with(&endpoint);
    assert_eq!(
        home.json(&["ask", "Why?", "--max-tokens", "30000"])["warnings"],
        json!([])
    );
    for _ in 0..2 {
        home.run(&["ask", "Why?", "--max-tokens", "50000"])
            .exits(0)
            .says("lowered to 40000 by the model's own limit");
    }
    let capped = home.env("LLM_MAX_TOKENS_CAP", "2000");
    capped
        .run(&["ask", "Why?", "--max-tokens", "30000"])
        .exits(0)
        .says("max_tokens_cap");
    assert_eq!(limits(&endpoint), [30_000, 50_000, 40_000, 40_000, 2000]);
}

#[test]
fn room_for_a_long_reply_does_not_make_a_prompt_too_long() {
    let endpoint = Endpoint::new(|seen| match seen.max_tokens() {
        6000.. => Act::too_long(),
        _ => Script::sure("A summary.").reply(seen),
    });
    Home::with(&endpoint)
        .pipe(module(), &["ask", "Summarise this"])
        .exits(0)
        .prints("A summary.");
}

#[test]
fn an_output_limit_that_overfills_a_small_window_is_lowered() {
    let endpoint =
        Endpoint::new(|seen| Act::beyond_window(seen, 2000).unwrap_or(Act::Say("Because.".into())));
    Home::with(&endpoint)
        .run(&["ask", "Why?"])
        .exits(0)
        .prints("Because.");
    assert_eq!(endpoint.calls().len(), 2);
}
