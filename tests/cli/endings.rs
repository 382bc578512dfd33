//! However a run ends, what was paid for is kept.

use serde_json::json;

use crate::STRATEGIES;
use crate::support::{Act, BLANK, Client, Endpoint, Home, Script, wait_until};

#[test]
fn a_later_failure_keeps_the_best_answer_and_says_which_kind_it_was() {
    let failures = [
        (Act::too_long as fn() -> Act, "too_long", 2),
        (Act::filtered, "blocked", 3),
        (|| Act::status(401, "bad key"), "setup", 2),
        (|| Act::status(402, "no funds"), "outage", 3),
    ];
    for (failure, reason, code) in failures {
        let endpoint = Endpoint::new(move |seen| match seen.number {
            0 | 1 => Script::never_concluding().reply(seen),
            _ => failure(),
        });
        let outcome = Home::with(&endpoint)
            .run(&["reflexion", "Why?", "--json"])
            .exits(code)
            .json();
        assert_eq!(
            json!([
                outcome["status"],
                outcome["stop_reason"],
                outcome["final_answer"]
            ]),
            json!(["stopped", reason, "a guess"])
        );
    }
}

#[test]
fn every_strategy_has_something_to_show_when_its_last_prompt_is_too_long() {
    for strategy in STRATEGIES {
        let whole = Endpoint::scripted(Script::never_concluding());
        let asking = [strategy, "Why?", "--json", "--check", "false"];
        let asking = if strategy.starts_with("seq") {
            &asking
        } else {
            &asking[..3]
        };
        Home::with(&whole).run(asking);
        let last = whole.calls().len() - 1;
        let endpoint = Endpoint::new(move |seen| {
            if seen.number < last {
                Script::never_concluding().reply(seen)
            } else {
                Act::too_long()
            }
        });
        let outcome = Home::with(&endpoint).run(asking).exits(2).json();
        assert!(outcome["final_answer"].is_string(), "{outcome}");
    }
}

#[test]
fn a_row_that_is_too_long_does_not_end_an_evaluation() {
    let endpoint = Endpoint::new(|seen| {
        if seen.question().contains("a long one") {
            Act::too_long()
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    home.write(
        "work/tasks.csv",
        "problem,expected\nthe first,42\na long one,42\nthe last,42\n",
    );
    let evaluation = home
        .run(&["eval", "tasks.csv", "-s", "direct", "--jobs", "1", "--json"])
        .json();
    let arm = &evaluation["arms"][0];
    assert_eq!(
        json!([arm["correct"], arm["wrong"], arm["provider_failures"]]),
        json!([2, 0, 1])
    );
}

#[test]
fn a_filtered_sample_does_not_end_a_vote() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 1 {
            Act::filtered()
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let outcome = Home::with(&endpoint).json(&["vote", "Why?"]);
    assert_eq!(
        json!([
            outcome["status"],
            outcome["final_answer"],
            outcome["usage"]["failed_requests"]
        ]),
        json!(["answered", "42", 1])
    );
}

#[test]
fn the_check_has_seen_whatever_a_dialectic_returns() {
    for good_replies in 1..6 {
        for (check, status) in [
            ("tee -a seen", "verified"),
            ("cat >> seen; false", "unsettled"),
        ] {
            let endpoint = Endpoint::new(move |seen| {
                if seen.number < good_replies {
                    Script::sure(&format!("answer {}", seen.number)).reply(seen)
                } else {
                    Act::Say(BLANK.into())
                }
            });
            let home = Home::with(&endpoint);
            let outcome = home
                .run(&["dialectic", "Why?", "--check", check, "--json"])
                .json();
            assert_eq!(outcome["status"], status, "{outcome}");
            assert!(
                home.read("work/seen")
                    .contains(outcome["final_answer"].as_str().unwrap())
            );
        }
    }
}

fn session_of_three_steps(home: &Home) -> String {
    let started = home.json(&[
        "forge", "start", "A task", "--step", "One", "--step", "Two", "--step", "Three",
    ]);
    started["session_id"].as_str().unwrap().into()
}

#[test]
fn a_session_keeps_the_text_that_passed_the_check() {
    let endpoint = Endpoint::new(|seen| {
        Script::sure(if seen.prompt().contains("failed the check") {
            "repaired"
        } else {
            "broken"
        })
        .reply(seen)
    });
    let home = Home::with(&endpoint);
    let id = session_of_three_steps(&home);
    home.run(&["forge", "run", &id, "--check", "grep -q never"])
        .exits(1);
    assert_eq!(home.json(&["forge", "review", &id])["steps_done"], 2);

    home.run(&["forge", "run", &id, "--check", "grep -q repaired"])
        .exits(0)
        .prints("repaired");
    let session = home.json(&["runs", "show", &id]);
    assert_eq!(
        json!([session["status"], session["final_output"]]),
        json!(["done", "repaired"])
    );
}

#[test]
fn a_killed_forge_run_pays_for_no_step_again() {
    let endpoint = Endpoint::new(move |seen| {
        if seen.number == 2 {
            Act::Stall
        } else {
            Script::sure("done").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    let id = session_of_three_steps(&home);
    let mut child = home.command(&["forge", "run", &id]).spawn().unwrap();
    wait_until(|| endpoint.calls().len() == 3);
    child.kill().unwrap();
    child.wait().unwrap();

    home.run(&["forge", "run", &id]).exits(0);
    assert_eq!(endpoint.calls().len(), 4);
    assert_eq!(home.json(&["forge", "review", &id])["steps_done"], 3);
}

#[test]
fn an_answer_that_names_a_missing_program_is_a_wrong_answer() {
    let endpoint = Endpoint::new(|seen| {
        Script::sure(if seen.prompt().contains("not found") {
            "true"
        } else {
            "no-such-program"
        })
        .reply(seen)
    });
    Home::with(&endpoint)
        .run(&["reflexion", "Why?", "--check", "sh"])
        .exits(0)
        .prints("true");
}

#[test]
fn a_broken_check_can_be_replaced_without_paying_again() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.run(&["reflexion", "Why?", "--check", "./missing.sh"])
        .exits(2)
        .says("--check COMMAND");
    home.run(&["runs", "resume", "last", "--check", "grep -qx 42"])
        .exits(0)
        .prints("42");
    assert_eq!(endpoint.calls().len(), 1);
}

#[test]
fn a_reply_that_the_budget_cut_short_is_asked_for_again_with_more() {
    let endpoint = Endpoint::new(|seen| {
        if seen.max_tokens() < 1000 {
            Act::CutOff("{\"thoughts\": [".into())
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    let stopped = home
        .run(&["seq", "Why?", "--max-total-tokens", "1000", "--json"])
        .exits(4)
        .json();
    assert_eq!(stopped["stop_reason"], "budget");
    let resumed = home.json(&["runs", "resume", "last", "--max-total-tokens", "100000"]);
    assert_eq!(
        json!([resumed["final_answer"], resumed["usage"]["calls"]]),
        json!(["42", 2])
    );
}

#[test]
fn a_better_model_is_asked_what_a_worse_one_could_not_answer() {
    for strategy in STRATEGIES {
        let endpoint = Endpoint::new(|seen| {
            if seen.body["model"] == "better" {
                Script::sure("42").reply(seen)
            } else {
                Act::Say(BLANK.into())
            }
        });
        let home = Home::with(&endpoint);
        let failed = home.run(&[strategy, "Why?", "--json"]).exits(3).json();
        assert_eq!(failed["stop_reason"], "no_usable_reply");
        let resumed = home.json(&["runs", "resume", "last", "-m", "better"]);
        assert_eq!(resumed["final_answer"], "42");
        assert_eq!(
            resumed["usage"]["calls"],
            endpoint.calls().len(),
            "superseded replies stay on the bill"
        );
    }
}

#[test]
fn a_finished_run_is_held_to_a_check_that_is_given_anew() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.run(&["reflexion", "Why?", "--check", "true"]).exits(0);
    let resumed = home.run(&["runs", "resume", "last", "--check", "false", "--json"]);
    assert_eq!(resumed.exits(1).json()["status"], "unsettled");
}

#[test]
fn a_resume_that_fails_keeps_the_answer_that_the_run_had() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        _ if seen.body["model"] == "misspelt" => Act::status(404, "no such model"),
        0 | 1 => Act::Say(BLANK.into()),
        _ => Script::never_concluding().reply(seen),
    });
    let home = Home::with(&endpoint);
    assert_eq!(home.json(&["reflexion", "Why?"])["final_answer"], "a guess");
    home.run(&["runs", "resume", "last", "-m", "misspelt"]);
    assert_eq!(home.json(&["runs", "show"])["final_answer"], "a guess");
}

#[test]
fn polling_a_failed_run_over_mcp_pays_for_nothing() {
    let endpoint = Endpoint::new(|_| Act::Say(BLANK.into()));
    let home = Home::with(&endpoint);
    home.run(&["seq", "Why?"]).exits(3);
    let id = home.json(&["runs", "show"])["run_id"].clone();
    let paid = endpoint.calls().len();
    let mut client = Client::start(&home, &[]);
    for _ in 0..3 {
        client.request(
            "tools/call",
            json!({"name": "run_result", "arguments": {"run_id": id}}),
        );
    }
    assert_eq!(endpoint.calls().len(), paid);
}

#[test]
fn an_open_ended_session_keeps_no_text_that_failed_the_check() {
    let home = Home::with(&Endpoint::scripted(Script::sure("broken")));
    let started = home.json(&["forge", "start", "A task"]);
    let id = started["session_id"].as_str().unwrap();
    home.run(&["forge", "run", id, "--check", "false"]).exits(1);
    assert_eq!(home.json(&["forge", "review", id])["steps_done"], 0);
}
