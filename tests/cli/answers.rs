//! Prose and code travel as plain text, and the answer is what was asked for.

use serde_json::json;

use crate::STRATEGIES;
use crate::support::{Act, Endpoint, Home, Script};

const SUM: &str = "Ann sells 9 eggs for $2 each. How much does she earn?";
const FUNCTION: &str = "def cells(row):\n    return row.split(\"\\t\")  # D:\\new";

/// Gives `reply` to every plain question, and is sure of itself in JSON.
fn saying(reply: String, in_json: &str) -> Endpoint {
    let script = Script::sure(in_json);
    Endpoint::new(move |seen| {
        if seen.asks_for_json() {
            script.reply(seen)
        } else {
            Act::Say(reply.clone())
        }
    })
}

#[test]
fn every_strategy_gives_what_was_asked_for() {
    let design = "# Limiter\n\nUse a token bucket.\n\n```lua\nreturn 1\n```\n\nThe answer is to refill it each second, on every node.";
    let code = format!("Here:\n```python\n{FUNCTION}\n```\nIt loses empty cells.");
    for (problem, reply, expected) in [
        (
            SUM,
            "That is 9 * 2.\n\nSo she earns \\(\\boxed{18}\\) dollars.".to_owned(),
            "18",
        ),
        ("Write a function that splits a row", code.clone(), &code),
        ("Design a rate limiter", design.to_owned(), design),
    ] {
        for strategy in STRATEGIES.into_iter().chain(["auto"]) {
            let endpoint = saying(reply.clone(), "18");
            let outcome = Home::with(&endpoint).json(&[strategy, problem]);
            assert_eq!(
                json!([outcome["status"], outcome["final_answer"]]),
                json!(["answered", expected]),
                "{strategy}"
            );
        }
    }
}

#[test]
fn ask_sends_the_users_words_alone_and_gives_the_whole_reply() {
    let reply = "That is 9 * 2.\n\nAnswer: **$18**";
    let endpoint = saying(reply.into(), "");
    let home = Home::with(&endpoint);
    assert_eq!(
        home.run(&["ask", SUM]).exits(0).stdout,
        format!("{reply}\n")
    );
    assert_eq!(
        endpoint.calls()[0].body["messages"],
        json!([{"role": "user", "content": SUM}])
    );

    home.run(&["ask", SUM, "--check", "grep -qxF '$18'"])
        .exits(0)
        .says("verified");
    home.run(&["ask", SUM, "--check", "false"]).exits(1);
    assert_eq!(endpoint.calls().len(), 3);

    home.write(
        "work/tasks.jsonl",
        json!({"problem": SUM, "expected": "18"}).to_string(),
    );
    let arm = &home.json(&["eval", "tasks.jsonl", "-s", "ask"])["arms"][0];
    assert_eq!(
        json!([arm["strategy"], arm["correct"]]),
        json!(["direct", 1])
    );
    assert!(endpoint.calls()[3].question().starts_with(SUM));
}

#[test]
fn one_option_in_any_dress_is_one_vote() {
    let endpoint =
        Endpoint::new(|seen| Act::Say(["B", "C", "(B)", "C", "B) Oslo"][seen.number].into()));
    let outcome =
        Home::with(&endpoint).json(&["vote", "Which?", "--max-samples", "5", "--batch-size", "1"]);
    assert_eq!(
        outcome["tally"],
        json!([{"answer": "B", "votes": 3}, {"answer": "C", "votes": 2}])
    );
}

#[test]
fn a_graph_writes_from_every_strong_branch_and_its_critique() {
    let endpoint = Endpoint::new(|seen| {
        if seen.asks_for("ratings") {
            let rating = |id: &str| json!({"id": id, "critique": format!("{id} ignores failover"), "score": 0.9});
            return Act::Say(json!({"ratings": (["n1", "n2", "n3"].map(rating))}).to_string());
        }
        if !seen.asks_for_json() {
            return Act::Say("The whole design.".into());
        }
        let thought = |text: &str| json!({"thought": text, "answer": text, "score": 0.9});
        Act::Say(json!({"thoughts": (["buckets", "windows", "queues"].map(thought))}).to_string())
    });
    let outcome = Home::with(&endpoint).json(&["got", "Design a rate limiter"]);
    assert_eq!(
        json!([outcome["status"], outcome["final_answer"]]),
        json!(["answered", "The whole design."])
    );
    let last = endpoint.calls().pop().unwrap().question();
    for part in [
        "buckets",
        "windows",
        "queues",
        "n1 ignores failover",
        "n3 ignores failover",
    ] {
        assert!(last.contains(part), "{part} in {last}");
    }
}

#[test]
fn a_follow_up_knows_a_file_by_any_spelling_and_an_id_from_a_question() {
    let endpoint = saying("It is open.".into(), "");
    let home = Home::with(&endpoint);
    let first = home
        .write("work/n.txt", "port=8080")
        .json(&["ask", "Which port?", "-f", "n.txt"]);
    home.write("work/n.txt", "port=9090")
        .json(&["ask", "-c", "And now?", "-f", "./n.txt"]);
    assert!(!endpoint.calls()[1].prompt().contains("8080"));
    home.run(&["ask", "-c", first["run_id"].as_str().unwrap(), "Why?"])
        .exits(2)
        .says("--continue=");
}

#[test]
fn a_person_gets_what_the_model_wrote() {
    for reply in [
        "云计算通常分为3种服务模式。",
        "I can't determine that from this log.",
        "Ich kann heute nicht kommen.",
        r#"{"thoughts": ["a"], "answer": "4"}"#,
        "Lernkarte\n\nFrage: Die Hauptstadt?\nAntwort: Oslo",
    ] {
        let endpoint = saying(reply.into(), "");
        for command in ["ask", "auto"] {
            let printed = Home::with(&endpoint).run(&[command, SUM]).exits(0).stdout;
            assert_eq!(printed, format!("{reply}\n"));
        }
        assert_eq!(endpoint.calls().len(), 2);
    }
}

#[test]
fn a_result_that_is_needed_and_not_marked_is_asked_for_in_a_turn_of_its_own() {
    for work in [
        "She has 9 eggs, so 18 in all and 126 a week.",
        "Answer: 17\nAnswer: 18",
    ] {
        for command in [
            &[
                "vote",
                SUM,
                "--max-samples",
                "1",
                "--confidence-target",
                "0.5",
            ][..],
            &["ask", SUM, "--check", "grep -qx 18"],
            &["eval", "tasks.jsonl", "-s", "ask"],
        ] {
            let endpoint =
                Endpoint::new(move |seen| Act::Say([work, "Answer: 18"][seen.number].into()));
            let home = Home::with(&endpoint);
            home.write(
                "work/tasks.jsonl",
                json!({"problem": SUM, "expected": "18"}).to_string(),
            );
            let outcome = home.json(command);
            assert!(
                outcome["final_answer"] == "18" || outcome["arms"][0]["correct"] == 1,
                "{outcome}"
            );
            let [first, second] = [0, 1].map(|number| endpoint.calls()[number].turns());
            assert_eq!(second[..first.len()], first);
            assert_eq!(second[first.len()], ("assistant".into(), work.into()));
            assert_eq!(second.len(), first.len() + 2);
        }
    }
}

#[test]
fn code_is_cut_from_its_prose_for_a_check() {
    let endpoint = saying(format!("Here:\n```python\n{FUNCTION}\n```\nEnjoy."), "");
    let outcome = Home::with(&endpoint).json(&["seq", "Split a row", "--check", "! grep -q Enjoy"]);
    assert_eq!(
        json!([outcome["status"], outcome["final_answer"]]),
        json!(["verified", FUNCTION])
    );
}

#[test]
fn a_follow_up_begins_with_the_very_turn_of_the_run_before_it() {
    let endpoint = saying("It is 8080.".into(), "");
    let home = Home::with(&endpoint);
    home.write("work/n.txt", "port=8080")
        .json(&["ask", "Which port?", "-f", "n.txt"]);
    home.json(&["ask", "-c", "Is it free?"]);
    let mut expected = endpoint.calls()[0].turns();
    expected.push(("assistant".into(), "It is 8080.".into()));
    expected.push(("user".into(), "Is it free?".into()));
    assert_eq!(endpoint.calls()[1].turns(), expected);
}
