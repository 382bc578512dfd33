//! `--split`: context that is too long for the model.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Act, Endpoint, Home, Script, Seen};

const FACT: &str = "the vault code is 7431";

fn log(lines: usize, planted_at: usize) -> String {
    let line = |number| {
        format!(
            "12:00:00 worker {number} {}\n",
            if number == planted_at {
                FACT
            } else {
                "is idle and has nothing to do"
            }
        )
    };
    (1..=lines).map(line).collect()
}

/// It repeats the line with the fact wherever it sees one, and otherwise says `filler`.
fn reader(seen: &Seen, filler: &str) -> Act {
    let prompt = seen.prompt();
    let found = prompt.lines().find(|line| line.contains(FACT));
    Act::Say(
        found
            .map_or(filler, |line| &line[line.len().saturating_sub(200)..])
            .into(),
    )
}

fn within(window: u64, filler: &'static str) -> Endpoint {
    Endpoint::new(move |seen| {
        Act::beyond_window(seen, window).unwrap_or_else(|| reader(seen, filler))
    })
}

#[test]
fn every_line_is_read_and_a_fact_anywhere_reaches_the_answer_with_its_line() {
    for planted_at in [1, 1700, 12_000] {
        let endpoint = within(
            8000,
            "The workers are idle all through this part, as they were before. None of them does anything that has to do with the question, and no line says more than that.",
        );
        let home = Home::with(&endpoint);
        let ran = home.write("work/app.log", log(12_000, planted_at)).run(&[
            "ask",
            "What is the code?",
            "-f",
            "app.log",
            "--split",
            "--json",
        ]);
        let outcome = ran.exits(0).says("reading the context in").json();
        assert_eq!(
            outcome["final_answer"],
            format!("{planted_at}: 12:00:00 worker {planted_at} {FACT}")
        );
        assert!(outcome["split"]["rounds"].as_u64() >= Some(1), "{outcome}");
        assert_eq!(
            (
                &outcome["split"]["unread"],
                &outcome["usage"]["failed_requests"]
            ),
            (&json!([]), &json!(1))
        );
        let prompts: Vec<String> = endpoint.calls().iter().skip(1).map(Seen::prompt).collect();
        let numbers = prompts
            .iter()
            .flat_map(|prompt| prompt.lines())
            .filter_map(|line| line.split_once(": 12:00")?.0.parse().ok());
        assert_eq!(numbers.collect::<BTreeSet<usize>>(), (1..=12_000).collect());
    }
}

#[test]
fn a_context_that_fits_is_not_split() {
    let endpoint = within(4000, "NOTHING");
    let outcome = Home::with(&endpoint)
        .pipe(
            log(5, 2),
            &["ask", "What is the code?", "--split", "--json"],
        )
        .exits(0)
        .json();
    assert_eq!(
        (outcome.get("split"), &outcome["usage"]["calls"]),
        (None, &json!(1))
    );
}

#[test]
fn the_window_is_taken_from_the_config_or_from_the_server() {
    for (config, listed) in [
        ("providers.openai.context_tokens = 8000", json!(null)),
        ("", json!(8000)),
    ] {
        let endpoint = Endpoint::site(move |seen| match seen.body.is_null() {
            true => Act::status(
                200,
                json!({"data": [{"id": "test-model", "max_model_len": listed}]}),
            ),
            false => Act::beyond_window(seen, 8000).unwrap_or_else(|| reader(seen, "Nothing.")),
        });
        let ran = Home::with(&endpoint).config(config).pipe(
            log(900, 5),
            &["ask", "What is the code?", "--split", "--json"],
        );
        let parts = endpoint.calls().len() - 1;
        let outcome = ran
            .exits(0)
            .says(&format!("in {parts} parts: {parts} calls"))
            .json();
        assert_eq!(outcome["usage"].get("failed_requests"), None);
    }
}

#[test]
fn too_long_names_the_flag_and_the_run_can_go_on_with_it() {
    let endpoint = within(8000, "NOTHING");
    let home = Home::with(&endpoint);
    home.write("work/app.log", log(2000, 900))
        .write("work/huge.log", log(100_000, 1));
    home.run(&["ask", "What is the code?", "-f", "huge.log"])
        .exits(2)
        .says("4 MiB")
        .says("--split");
    home.run(&["ask", "What is the code?", "-f", "app.log"])
        .exits(2)
        .says("--split");
    home.run(&["runs", "resume", "--split"])
        .exits(0)
        .prints(FACT);
}

#[test]
fn a_large_context_is_resumed_and_followed_up_from_the_store() {
    let endpoint = Endpoint::new(|seen| reader(seen, "NOTHING"));
    let home = Home::with(&endpoint);
    // With no line break at all.
    home.write(
        "work/huge.log",
        log(100_000, 99_000)
            .replace('\n', " ")
            .replace(&format!("{FACT} "), &format!("{FACT}\n")),
    );
    home.run(&[
        "ask",
        "What is the code?",
        "-f",
        "huge.log",
        "--split",
        "--max-calls",
        "7",
    ])
    .exits(4);
    std::fs::remove_file(home.path("work/huge.log")).unwrap();
    let outcome = home.json(&["runs", "resume", "--max-calls", "99"]);
    assert!(outcome["final_answer"].as_str().unwrap().ends_with(FACT));
    assert_eq!(
        endpoint.calls().len() as u64,
        outcome["split"]["parts"].as_u64().unwrap() + 1
    );

    home.run(&["ask", "And again?", "-c"]).exits(0).prints(FACT);
}

#[test]
fn a_part_that_was_not_read_is_reported_and_settles_nothing() {
    let endpoint = Endpoint::new(|seen| match seen.prompt() {
        prompt if prompt.contains("worker 500 ") => Act::filtered(),
        prompt if prompt.contains("worker 20 ") => Act::Say(" ".into()),
        _ => Act::Say("I cannot determine that from this part.".into()),
    });
    let home = Home::with(&endpoint).config("providers.openai.context_tokens = 4000");
    let outcome = home
        .pipe(log(900, 0), &["ask", "Write a report", "--split", "--json"])
        .exits(1)
        .json();
    let unread = outcome["split"]["unread"].as_array().unwrap();
    assert!(
        unread.len() == 2 && unread[0].as_str().unwrap().starts_with("stdin:1-"),
        "{outcome}"
    );

    home.pipe(
        log(900, 0),
        &["ask", "Write a report", "--split", "--check", "true"],
    )
    .exits(1);

    let answering = Endpoint::new(|seen| match seen.prompt() {
        prompt if prompt.contains("worker 500 ") => Act::filtered(),
        _ if seen.asks_for("verdict") => Act::Say(r#"{"findings": [], "verdict": "pass"}"#.into()),
        _ => Act::Say("All is well.".into()),
    });
    let home = Home::with(&answering).config("providers.openai.context_tokens = 4000");
    let outcome = home
        .pipe(
            log(900, 0),
            &["ask", "Is all well?", "--split", "--verdict", "--json"],
        )
        .exits(1)
        .says("were not read")
        .json();
    assert_eq!(
        json!([outcome["status"], outcome["verdict"]]),
        json!(["unsettled", null])
    );
    assert!(
        answering
            .calls()
            .last()
            .unwrap()
            .prompt()
            .contains("could not be read: stdin:")
    );
}

#[test]
fn every_strategy_works_from_the_notes_and_replays() {
    let endpoint = Endpoint::new(|seen| {
        Act::beyond_window(seen, 12_000).unwrap_or_else(|| Script::sure("7431").reply(seen))
    });
    let home = Home::with(&endpoint);
    home.write("work/app.log", log(2000, 9));
    for strategy in ["auto", "seq", "got", "reflexion", "dialectic", "vote"] {
        let arguments = [strategy, "What is the code?", "-f", "app.log", "--split"];
        home.run(&[&arguments[..], &["--record", "run.json"]].concat())
            .exits(0)
            .prints("7431");
        let replayed = home.json(&[&arguments[..], &["--replay", "run.json"]].concat());
        assert_eq!(replayed["warnings"], json!([]), "{strategy}");
        assert!(replayed["split"]["parts"].as_u64() > Some(3));
    }
}

#[test]
fn a_model_that_takes_nothing_or_never_shortens_its_notes_ends_the_run() {
    let refusing = Endpoint::new(|_| Act::too_long());
    let outcome = Home::with(&refusing)
        .pipe(log(900, 0), &["ask", "Why?", "--split", "--json"])
        .exits(2)
        .json();
    assert_eq!(outcome["stop_reason"], "too_long");
    assert!(refusing.calls().len() < 20);

    let wordy = Endpoint::new(|seen| {
        Act::beyond_window(seen, 4000).unwrap_or_else(|| Act::Say(seen.question()))
    });
    Home::with(&wordy)
        .pipe(log(300, 0), &["ask", "Why?", "--split"])
        .exits(2)
        .says("too long");
    assert!(wordy.calls().len() < 40);
}
