//! Prose and code travel as plain text, and the answer is what was asked for.

use serde_json::json;

use crate::STRATEGIES;
use crate::support::{Act, Endpoint, Home, REFUSAL, Script};

const SUM: &str = "Ann sells 9 eggs for $2 each. How much does she earn?";
const STORY: &str = "Ann picks 12 apples and 7 pears on Monday, and eats 3 of them. How many fruits does she have left?";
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
    for (problem, reply, expected) in [
        (
            SUM,
            "That is 9 * 2.\n\nSo she earns \\(\\boxed{18}\\) dollars.".to_owned(),
            "18",
        ),
        (
            "Write a function that splits a row",
            format!("Here:\n```python\n{FUNCTION}\n```\nCall it with a line."),
            FUNCTION,
        ),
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
fn a_reply_with_no_result_gets_one_follow_up_for_just_that() {
    let work = "She has 9 eggs.\nEach brings in 2 dollars, and that is all there is to it, with 18 in all and 126 a week.";
    let endpoint =
        Endpoint::new(move |seen| Act::Say(if seen.number == 0 { work } else { "18" }.into()));
    let outcome = Home::with(&endpoint).json(&["seq", SUM]);
    assert_eq!(
        json!([outcome["final_answer"], outcome["steps"][0]["thought"]]),
        json!(["18", work])
    );
    assert!(endpoint.calls().len() == 2 && endpoint.calls()[1].question().contains(work));

    let endpoint =
        Endpoint::new(move |seen| Act::Say(if seen.number == 0 { work } else { REFUSAL }.into()));
    Home::with(&endpoint).run(&["seq", SUM]).exits(3);
}

#[test]
fn json_that_the_user_asked_for_is_not_taken_for_a_wrapping() {
    let endpoint = Endpoint::new(|_| Act::Say(r#"{"answer": "1\tan"}"#.into()));
    let home = Home::with(&endpoint);
    home.write(
        "work/schema.json",
        r#"{"type": "object", "required": ["answer"]}"#,
    );
    let with_schema = home.json(&["seq", "Which cells?", "--schema", "schema.json"]);
    assert_eq!(with_schema["final_answer"], r#"{"answer": "1\tan"}"#);
    assert_eq!(home.json(&["seq", "Which cells?"])["final_answer"], "1\tan");
}

#[test]
fn a_reply_in_the_json_form_is_read_whatever_else_it_holds() {
    let reply = json!({"thoughts": ["I do not know the trick."], "answer": "4", "confidence": 0.9});
    let endpoint = Endpoint::new(move |_| Act::Say(reply.to_string()));
    assert_eq!(
        Home::with(&endpoint).json(&["vote", SUM])["final_answer"],
        "4"
    );
}

#[test]
fn ask_sends_the_users_words_alone_and_gives_the_whole_reply() {
    let reply = "That is 9 * 2.\n\nSo she earns **$18**.";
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
    assert_eq!(
        endpoint.calls()[3].body["messages"],
        endpoint.calls()[0].body["messages"]
    );
}

#[test]
fn one_option_in_any_dress_is_one_vote() {
    let endpoint =
        Endpoint::new(|seen| Act::Say(["B", "(B)", "B) Oslo", "C", "C"][seen.number].into()));
    let outcome =
        Home::with(&endpoint).json(&["vote", "Which?", "--max-samples", "5", "--batch-size", "1"]);
    assert_eq!(
        outcome["tally"],
        json!([{"answer": "B", "votes": 3}, {"answer": "C", "votes": 2}])
    );
}

#[test]
fn auto_asks_again_only_when_the_calculator_shows_a_slip() {
    for (first, calls) in [
        ("9 * 2 = 18 dollars.\nAnswer: 18", 1),
        ("9 * 2 = 16 dollars.\nAnswer: 16", 2),
    ] {
        let endpoint = Endpoint::new(move |seen| {
            let is_told = seen.question().contains("calculator(9 * 2) → 18");
            Act::Say(if is_told { "Answer: 18" } else { first }.into())
        });
        let outcome = Home::with(&endpoint).json(&["auto", SUM]);
        assert_eq!(
            json!([outcome["final_answer"], outcome["usage"]["calls"]]),
            json!(["18", calls])
        );
    }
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
fn auto_lists_no_tools_for_code_or_a_word_problem_unless_they_are_asked_for() {
    let story = |pears: &str| {
        format!(
            "Ann picks 12 apples and {pears} pears on Monday, and eats 3 of them. How many fruits does she have left?"
        )
    };
    let (small, large) = (story("7"), story("7,654,321,987"));
    for (arguments, are_listed) in [
        (&[small.as_str()][..], false),
        (&["Write a Python function that adds two numbers"], false),
        (&[&small, "--tools=calculator"], true),
        (&[&large], true),
        (&["What is 47 * 86?"], true),
    ] {
        let endpoint = Endpoint::scripted(Script::sure("16"));
        Home::with(&endpoint).json(&[&["auto"], arguments].concat());
        let prompt = endpoint.calls()[0].prompt();
        assert_eq!(prompt.contains("calculator"), are_listed, "{prompt}");
        assert_eq!(prompt.contains("<tool"), are_listed, "{prompt}");
    }
}

#[test]
fn a_sum_or_code_is_first_put_in_the_users_own_words_alone() {
    for problem in [STORY, "Write a Python function that adds two numbers"] {
        for strategy in ["ask", "auto", "sequential", "vote"] {
            let endpoint = Endpoint::scripted(Script::sure("16"));
            Home::with(&endpoint).json(&[strategy, problem]);
            assert_eq!(endpoint.calls()[0].prompt(), problem);
        }
    }
}

#[test]
fn on_a_sum_auto_and_vote_start_from_the_very_request_of_ask() {
    let endpoint = saying("Answer: 18".into(), "18");
    let home = Home::with(&endpoint);
    for strategy in ["ask", "auto", "vote"] {
        home.run(&[strategy, STORY]).exits(0);
    }
    let calls = endpoint.calls();
    let likeliest: Vec<_> = calls
        .iter()
        .filter(|call| call.body["temperature"] == 0.0)
        .collect();
    assert_eq!((likeliest.len(), calls.len()), (3, 6));
    assert!(
        likeliest
            .iter()
            .all(|call| call.body["messages"] == calls[0].body["messages"])
    );
}

#[test]
fn a_follow_up_settles_an_answer_that_was_in_doubt() {
    let endpoint = Endpoint::new(|seen| {
        Act::Say(["Answer: 17\nAnswer: 18", "Answer: 18"][seen.number].into())
    });
    assert_eq!(
        Home::with(&endpoint).json(&["seq", SUM])["final_answer"],
        "18"
    );
}

#[test]
fn an_object_inside_code_is_code() {
    for code in [
        "function quiet(f) { try { f(); } catch (e) { } }",
        "```python\ndef stub():\n    return {\"answer\": 42}\n```",
        "return {\"answer\": x}",
    ] {
        let home = Home::with(&saying(code.into(), ""));
        assert_eq!(
            home.json(&["ask", "Write a function"])["final_answer"],
            code
        );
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
