//! Lessons. No embedding model can be had here, so recall is by words.

use serde_json::json;

use crate::count;
use crate::support::{Endpoint, Home, Ran, Script};

fn old_memory(episodes: &[(&str, &str, &str)]) -> String {
    let episode = |(problem, lesson, time): &(&str, &str, &str)| json!({"id": lesson, "problem": problem, "attempt": 1, "was_successful": false, "reflection": lesson, "timestamp": time});
    json!({"episodes": episodes.iter().map(episode).collect::<Vec<_>>()}).to_string()
}

#[test]
fn a_similar_problem_gets_the_lesson_and_an_unrelated_one_does_not() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = Home::with(&endpoint);
    for (first, similar) in [
        (
            "How many posts does a 30 m fence need?",
            "How many fence posts for 45 m?",
        ),
        ("一根木头锯成五段要几分钟", "一根木头锯成八段要几分钟？"),
    ] {
        let lesson =
            home.json(&["reflexion", first, "--max-attempts", "1"])["attempts"][0]["reflection"]
                .as_str()
                .unwrap()
                .to_owned();
        for (arguments, is_recalled) in [
            (&[similar][..], true),
            (&["How many moons does Mars have?"], false),
            (&[similar, "--no-memory"], false),
        ] {
            let before = endpoint.calls().len();
            home.run(
                &[
                    &["reflexion", "--max-attempts", "1", "--no-save"],
                    arguments,
                ]
                .concat(),
            )
            .exits(0);
            assert_eq!(
                endpoint.calls()[before].prompt().contains(&lesson),
                is_recalled,
                "{arguments:?}"
            );
        }
    }
    let found = home.json(&["memory", "search", "fence \"posts\" OR *"]);
    home.run(&["memory", "forget", found[0]["id"].as_str().unwrap()])
        .exits(0);
    assert_eq!(
        (
            count(&home.json(&["memory", "search", "fence"])),
            count(&home.json(&["memory", "list"]))
        ),
        (0, 1)
    );
}

#[test]
fn a_lesson_that_led_to_a_verified_answer_ranks_first() {
    let endpoint = Endpoint::new(|seen| {
        Script::sure(if seen.prompt().contains("check said") {
            "right"
        } else {
            "wrong"
        })
        .reply(seen)
    });
    let home = Home::with(&endpoint);
    home.run(&[
        "reflexion",
        "Count the fence posts",
        "--check",
        "grep right",
    ])
    .exits(0);
    home.run(&[
        "reflexion",
        "Count the fence posts",
        "--check",
        "echo no; false",
        "--no-memory",
        "--max-attempts",
        "1",
    ])
    .exits(1);
    let found = home.json(&["memory", "search", "Count the fence posts"]);
    assert_eq!(
        json!([found[0]["proven"], found[1]["proven"]]),
        json!([true, false])
    );
}

#[test]
fn eight_processes_at_once_lose_no_episode() {
    let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
    let children: Vec<_> = (0..8)
        .map(|number| {
            home.command(&["reflexion", &format!("Problem {number}")])
                .spawn()
                .unwrap()
        })
        .collect();
    children
        .into_iter()
        .for_each(|child| drop(Ran::from(child).exits(0)));
    assert_eq!(home.json(&["memory", "stats"])["total_episodes"], 24);
}

#[test]
fn an_old_file_is_imported_and_the_limits_hold() {
    let now = chrono::Utc::now().to_rfc3339();
    let old = old_memory(&[
        ("one", "ancient", "2001-01-01T00:00:00.123456789+08:00"),
        ("two", "older", &now),
        ("three", "newest", &now),
    ]);
    for (setting, left) in [("", 3), ("ttl_days = 30", 2), ("max_episodes = 1", 1)] {
        let home = Home::new().config(&format!("[memory]\npath = '~/memory.json'\n{setting}"));
        let listed = home.write("memory.json", &old).json(&["memory", "list"]);
        assert_eq!(
            (
                count(&listed),
                &listed[0]["lesson"],
                &home.read("memory.json")
            ),
            (left, &json!("newest"), &old)
        );
        home.run(&["memory", "forget", "--all"]).exits(0);
        assert_eq!(home.json(&["memory", "stats"])["total_episodes"], 0);
    }
    let home = Home::new().config("memory.path = 'own.db'");
    assert!(
        home.json(&["memory", "stats"])["memory_path"]
            .as_str()
            .unwrap()
            .ends_with("state/own.db")
    );
}

/// Leaves a lesson from a run with these arguments, and gives it.
fn learn(home: &Home, folder: &str, flags: &str) -> String {
    let script =
        format!("cd {folder} && rtk reflexion 'Fix the tests' --max-attempts 1 --json {flags}");
    home.shell(&script).exits(0).json()["attempts"][0]["reflection"]
        .as_str()
        .unwrap()
        .into()
}

/// The first prompt of a run on the same problem.
fn next_prompt(home: &Home, endpoint: &Endpoint, folder: &str, flags: &str) -> String {
    let before = endpoint.calls().len();
    home.shell(&format!(
        "cd {folder} && rtk reflexion 'Fix the tests' --max-attempts 1 --no-save {flags}"
    ))
    .exits(0);
    endpoint.calls()[before].prompt()
}

#[test]
fn a_lesson_learned_with_context_stays_in_its_project() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = Home::with(&endpoint);
    for file in ["one/.git/HEAD", "one/src/code.py", "other/.git/HEAD"] {
        home.write(&format!("work/{file}"), "private");
    }
    for context in ["-f src/code.py", "--system 'Our billing code is private'"] {
        let lesson = learn(&home, "one", context);
        assert!(next_prompt(&home, &endpoint, "one/src", "").contains(&lesson));
        assert!(!next_prompt(&home, &endpoint, "other", "").contains(&lesson));
    }
}

#[test]
fn a_lesson_from_a_local_model_reaches_a_hosted_one_only_when_asked() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let home = Home::new()
        .env("OLLAMA_HOST", &endpoint.url)
        .env("GROQ_API_KEY", "key-0123456789")
        .env("GROQ_BASE_URL", &endpoint.url);
    let lesson = learn(&home, ".", "-p ollama");
    assert!(next_prompt(&home, &endpoint, ".", "-p ollama").contains(&lesson));
    for hosted in ["-p groq", "-p ollama -m gpt-oss:120b-cloud"] {
        assert!(!next_prompt(&home, &endpoint, ".", hosted).contains(&lesson));
    }
    assert!(
        !home
            .run(&["reflexion", "Fix the tests", "-p", "host"])
            .exits(0)
            .stdout
            .contains(&lesson)
    );
    let home = home.config("memory.share_private = true");
    assert!(next_prompt(&home, &endpoint, ".", "-p groq").contains(&lesson));
}
