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
        json!([2, 2, 6, 4])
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
