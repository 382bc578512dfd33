//! `rtk eval`.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Act, Endpoint, Home, Ran, Script, wait_until};
use crate::{count, signal};

const TASKS: &str =
    "question,answer\nTask one,\"1,000\"\nTask two,#### 2\nTask three,SECRET\nTask four,4\n";

fn student() -> Endpoint {
    Endpoint::new(|seen| match seen.question() {
        question if question.contains("four") => Act::status(402, "empty"),
        question if question.contains("two") && question.contains("Lesson") => {
            Script::sure("2").reply(seen)
        }
        question if question.contains("Answer:\n2") => Script::sure("").reply(seen),
        _ => Script {
            score: 0.1,
            ..Script::sure("1000")
        }
        .reply(seen),
    })
}

#[test]
fn arms_are_compared_on_the_same_tasks_with_outages_apart() {
    let endpoint = student();
    let spare = Endpoint::scripted(Script::sure("4"));
    let home = Home::with(&endpoint)
        .env("GEMINI_API_KEY", "key-0123456789")
        .env("GEMINI_BASE_URL", &spare.url)
        .env("LLM_FALLBACKS", "gemini");
    home.write("work/tasks.csv", TASKS);
    let flags = [
        "eval",
        "tasks.csv",
        "--strategies",
        "direct,reflexion",
        "--junit",
        "junit.xml",
        "--html",
        "page.html",
    ];
    let [direct, reflexion] = [0, 1].map({
        let arms = home.json(&flags)["arms"].clone();
        move |index| arms[index].clone()
    });
    assert_eq!(
        json!([
            direct["correct"],
            direct["wrong"],
            direct["provider_failures"],
            direct["usage"]["calls"]
        ]),
        json!([1, 2, 1, 3])
    );
    assert_eq!(
        json!([reflexion["accuracy"], reflexion["difference_from_direct"]]),
        json!([2.0 / 3.0, 1.0 / 3.0])
    );
    assert!(
        spare.calls().is_empty()
            && endpoint
                .calls()
                .iter()
                .all(|call| !call.prompt().contains("SECRET"))
    );
    assert_eq!(
        (
            count(&home.json(&["runs", "list"])),
            &home.json(&["memory", "stats"])["total_episodes"]
        ),
        (0, &json!(0))
    );
    assert_eq!(
        ["<testcase", "<failure", "<error"]
            .map(|tag| home.read("work/junit.xml").matches(tag).count()),
        [8, 3, 2]
    );
    assert!(
        home.read("work/page.html")
            .contains("expected SECRET, got 1000")
    );

    for (limit, bar, code) in [("1", "100%", 0), ("3", "0.5", 1), ("4", "0.3", 3)] {
        home.run(&[
            "eval",
            "tasks.csv",
            "-s",
            "direct",
            "--limit",
            limit,
            "--min-accuracy",
            bar,
        ])
        .exits(code)
        .prints("ACCURACY");
    }
}

#[test]
fn a_check_grades_only_the_answer_returned() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(seen.body["model"].as_str().unwrap()).reply(seen));
    let home = Home::with(&endpoint);
    home.write("work/tasks.jsonl", "{\"input\": \"Say yes\"}\n");
    home.run(&["eval", "tasks.jsonl"])
        .exits(2)
        .says("row 1 has no expected answer");
    let evaluation = home.json(&[
        "eval",
        "tasks.jsonl",
        "-s",
        "vote",
        "-m",
        "yes,no",
        "--check",
        "tee -a seen | grep yes",
        "--repeat",
        "2",
        "--max-calls",
        "3",
    ]);
    let arms = &evaluation["arms"];
    assert_eq!(
        json!([
            arms[0]["correct"],
            arms[1]["wrong"],
            arms[0]["usage"]["calls"],
            home.read("work/seen").lines().count()
        ]),
        json!([2, 2, 4, 4])
    );
}

#[test]
fn an_interrupted_evaluation_pays_for_nothing_twice() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 2 {
            Act::Stall
        } else {
            Script::sure("2").reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    let flags = ["eval", "tasks.csv", "-s", "direct", "--jobs", "1"];
    let child = home
        .write("work/tasks.csv", TASKS)
        .command(&flags)
        .spawn()
        .unwrap();
    wait_until(|| endpoint.calls().len() == 3);
    signal(&child, Signal::INT);
    Ran::from(child).exits(130);
    assert_eq!(
        (&home.json(&flags)["reused"], endpoint.calls().len()),
        (&json!(2), 5)
    );
    assert_eq!(
        (
            &home.json(&[&flags[..], &["--fresh"]].concat())["reused"],
            endpoint.calls().len()
        ),
        (&json!(0), 9)
    );
}

#[test]
fn an_outage_that_uses_up_the_budget_is_no_wrong_answer() {
    for [limit, value] in [["--max-calls", "1"], ["--timeout", "3s"]] {
        let endpoint = Endpoint::new(move |seen| match seen.number {
            0 if limit == "--max-calls" => Act::status(503, "busy"),
            0 => Act::status(429, "busy").with_header("retry-after", "60"),
            _ => Act::Say("2".into()),
        });
        let home = Home::with(&endpoint);
        home.write("work/tasks.csv", "question,answer\nHow many?,2");
        let flags = ["eval", "tasks.csv", "-s", "direct", "--json", limit, value];
        let arm = home.run(&flags).exits(3).json()["arms"][0].clone();
        assert_eq!(
            json!([arm["wrong"], arm["provider_failures"]]),
            json!([0, 1])
        );
        assert_eq!(home.run(&flags).exits(0).json()["arms"][0]["correct"], 1);
    }
}

#[test]
fn time_in_the_queue_is_not_a_tasks_own() {
    let endpoint = Endpoint::scripted(Script::sure("2").slow(200));
    let home = Home::with(&endpoint).env("LLM_MAX_CONCURRENT", "1");
    let rows: String = (0..30).map(|number| format!("Task {number},2\n")).collect();
    home.write("work/tasks.csv", format!("question,answer\n{rows}"));
    let evaluation = home.json(&[
        "eval",
        "tasks.csv",
        "-s",
        "direct",
        "--jobs",
        "30",
        "--timeout",
        "4s",
    ]);
    assert_eq!(evaluation["arms"][0]["correct"], 30);
}

#[test]
fn a_result_belongs_to_its_task_and_not_to_its_row() {
    let endpoint = Endpoint::scripted(Script::sure("2"));
    let home = Home::with(&endpoint);
    for (rows, calls) in [("a,2\nb,2\nb,2", 3), ("new,2\nb,2\na,3\nb,2", 4)] {
        home.write("work/tasks.csv", format!("question,answer\n{rows}"))
            .json(&["eval", "tasks.csv", "-s", "direct"]);
        assert_eq!(endpoint.calls().len(), calls);
    }
}

#[test]
fn checks_get_their_row_and_run_side_by_side_when_asked() {
    let home = Home::with(&Endpoint::scripted(Script::sure("2")));
    home.write("work/tasks.jsonl", "{\"prompt\": \"a\", \"test\": \"it must be 2\"}\n{\"prompt\": \"b\", \"test\": \"it must be 3\", \"story\": \"it was a cold day\"}");
    // Each waits for the other to begin.
    let check = r#"touch began.$$; until [ $(ls began.* | wc -l) = 2 ]; do sleep 0.01; done; grep "be $(cat)" "$REASONING_ROW_FILE""#;
    let ran = home
        .run(&[
            "eval",
            "tasks.jsonl",
            "-s",
            "direct",
            "--check",
            check,
            "--parallel-checks",
            "--json",
        ])
        .says("also shown `story`;");
    let trials = &ran.json()["arms"][0]["trials"];
    assert_eq!(
        json!([trials[0]["grade"], trials[1]["grade"]]),
        json!(["correct", "wrong"])
    );
}

#[test]
fn models_are_compared_in_pairs_within_80_columns() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(&seen.body["model"].as_str().unwrap()[99..]).reply(seen));
    let home = Home::with(&endpoint);
    home.write("work/tasks.csv", "mail;kind\nHello;yes\nBye;yes");
    let models = format!("{0}no,{0}yes", "m".repeat(99));
    let flags = [
        "eval",
        "tasks.csv",
        "-s",
        "direct,sequential",
        "-m",
        &models,
        "--template",
        "Kind? {{mail}}",
        "--expected",
        "kind",
    ];
    let pair = &home.json(&flags)["model_pairs"][0];
    assert_eq!(
        json!([pair["strategy"], pair["difference"]]),
        json!(["direct", 1.0])
    );
    let table = home.run(&flags).prints("myes").prints("+100").stdout;
    assert!(
        table.lines().all(|line| line.chars().count() <= 80),
        "{table}"
    );
}

#[test]
fn a_failed_request_is_given_back_and_a_stall_is_no_wrong_answer() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::status(503, "busy"),
        number => Act::Say(format!("Answer: {number}")),
    });
    let home = Home::with(&endpoint);
    home.write("work/tasks.csv", "question,answer\nHow many?,99");
    let arm = &home.json(&["eval", "tasks.csv", "-s", "vote", "--max-calls=4"])["arms"][0];
    assert_eq!(json!([arm["wrong"], arm["usage"]["calls"]]), json!([1, 4]));

    let home = home.served_by(&Endpoint::new(|_| Act::Stall));
    let ran = home
        .run(&[
            "eval",
            "tasks.csv",
            "-s",
            "direct",
            "--timeout=1s",
            "--json",
        ])
        .exits(3);
    assert_eq!(ran.json()["arms"][0]["provider_failures"], 1);
}

#[test]
fn a_check_that_passes_nothing_is_quoted() {
    let home = Home::with(&Endpoint::scripted(Script::sure("2")));
    home.write("work/tasks.csv", TASKS)
        .run(&[
            "eval",
            "tasks.csv",
            "-s",
            "direct",
            "--check",
            "python3 missing.py",
        ])
        .says("the check has passed no answer")
        .says("missing.py");
}
