//! `rtk improve`: a gain is claimed only when fresh measurements show it.

use serde_json::json;

use crate::support::project::edit;
use crate::support::{Endpoint, Home};

fn project(replies: &[String]) -> (Home, Endpoint) {
    let endpoint = Endpoint::saying(replies);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/cost.txt", "100\n")
        .write("work/score.sh", "echo it costs $(cat cost.txt) units");
    (home, endpoint)
}

#[test]
fn the_best_that_passes_is_refined_and_confirmed() {
    let (home, endpoint) = project(&[
        edit("cost.txt", "100", "90"),
        edit("cost.txt", "100", "13"),
        edit("score.sh", "$(cat cost.txt) units", "0 units"),
        edit("cost.txt", "90", "80"),
        edit("cost.txt", "80", "85"),
    ]);
    let improve = [
        "improve",
        "--check",
        "! grep 13 cost.txt",
        "--minimize",
        "sh score.sh",
        "--max-attempts",
        "5",
    ];
    let outcome = home.json(&improve);
    let figures =
        ["status", "baseline", "score", "gain", "gain_interval"].map(|field| &outcome[field]);
    assert_eq!(
        json!(figures),
        json!(["verified", 100.0, 80.0, 0.2, [0.2, 0.2]])
    );
    assert!(
        outcome["final_answer"]
            .as_str()
            .unwrap()
            .ends_with("-100\n+80\n")
    );
    let prompt = endpoint.calls()[3].prompt();
    for shown in [
        "It scored 90",
        "It failed the check: 13",
        "it touches score.sh",
        "+90",
        "sh score.sh",
    ] {
        assert!(prompt.contains(shown), "{prompt}");
    }
    home.run(&["runs", "show", "--format", "html"])
        .exits(0)
        .prints("attempt 4: 80")
        .prints("attempt 2 failed")
        .prints("a gain of 20.0%");
}

#[test]
fn a_lucky_reading_is_no_gain() {
    let (home, _endpoint) = project(&[edit("cost.txt", "100", "the same")]);
    home.write(
        "work/score.sh",
        "echo >> ~/.cache/count; n=$(wc -l < ~/.cache/count); test $n = 6 && echo 150 || echo $((100 + n % 3))",
    );
    let ran = home.run(&[
        "improve",
        "--check",
        "true",
        "--maximize",
        "sh score.sh",
        "--max-attempts",
        "1",
    ]);
    assert_eq!(
        ran.exits(1)
            .says("the best so far")
            .says("no gain was shown")
            .stdout,
        ""
    );
}

#[test]
fn what_the_check_has_built_is_there_to_be_measured() {
    for place in ["--apply", "--in-place"] {
        let (home, _endpoint) = project(&[edit("cost.txt", "100", "50")]);
        home.run(&[
            "improve",
            place,
            "--check",
            "cp cost.txt built",
            "--minimize",
            "cat built",
            "--max-attempts",
            "1",
        ])
        .exits(0)
        .says("from 100 to 50");
        assert!(home.read("work/cost.txt") == "50\n" && !home.path("work/built").exists());
    }
}

#[test]
fn faster_takes_the_time_and_not_what_is_printed() {
    let (home, _endpoint) = project(&[edit("cost.txt", "100", "50")]);
    let outcome = home
        .run(&[
            "improve",
            "--check",
            "true",
            "--faster",
            "sh score.sh",
            "--max-attempts",
            "1",
            "--json",
        ])
        .json();
    assert!(
        (0.0..50.0).contains(&outcome["attempts"][0]["score"].as_f64().unwrap()),
        "{outcome}"
    );
}

#[test]
fn reflexion_and_vote_keep_the_text_with_the_best_score_that_passes() {
    let replies = ["three", "a", "to", "seventeen"].map(|word| format!("Answer: {word}"));
    for strategy in [
        &["reflexion", "--max-attempts", "4"][..],
        &["vote", "--max-samples", "4", "--batch-size", "1"],
    ] {
        for (flags, status, answer, score) in [
            (
                &["--minimize", "wc -c", "--check", "grep t"][..],
                "verified",
                "to",
                3.0,
            ),
            (
                &["--maximize", "wc -c; echo 99 warnings >&2"],
                "answered",
                "seventeen",
                10.0,
            ),
        ] {
            let home = Home::with(&Endpoint::saying(&replies));
            let outcome =
                home.json(&[strategy, flags, &["Name a word", "--record", "run.json"]].concat());
            let figures = ["status", "final_answer", "score"].map(|field| &outcome[field]);
            assert_eq!(json!(figures), json!([status, answer, score]));
            assert_eq!(
                home.json(&[strategy[0], "--replay", "run.json"])["score"],
                score
            );
        }
        let home = Home::with(&Endpoint::saying(&replies));
        home.run(&[strategy, &["Name a word", "--minimize", "echo none"]].concat())
            .exits(1)
            .says("gave none");
    }
}

#[test]
fn a_score_keeps_its_unit_and_another_form_is_no_gain() {
    for (before, after, code, said) in [
        (
            "3.1 msec per loop",
            "477 usec per loop",
            0,
            "from 3.100 msec to 0.4770 msec",
        ),
        ("950 ms", "1.2 s", 1, "scores 1200 ms"),
        ("step 1 loss 2.5", "step 1 loss nan", 1, "no finite number"),
        ("step 1 loss 2.5", "step 1 diverged", 1, "another form"),
        ("2,1", "1,9", 2, "one number or two"),
    ] {
        let (home, _endpoint) = project(&[edit("cost.txt", before, after)]);
        home.write("work/cost.txt", format!("{before}\n"));
        home.run(&[
            "improve",
            "--check",
            "true",
            "--minimize",
            "cat cost.txt",
            "--max-attempts",
            "1",
        ])
        .exits(code)
        .says(said);
    }
}

#[test]
fn processor_time_counts_the_children_of_the_command() {
    let (home, _endpoint) = project(&["STOP: enough.".into()]);
    let busy =
        "sh -c 'python3 -c \"import time\nwhile time.process_time() < 0.05: pass\"; true'; true";
    let improve = [
        "improve",
        "--check",
        "true",
        "--cpu-time",
        "--faster",
        busy,
        "--json",
    ];
    let outcome = home.run(&improve).json();
    assert!(outcome["baseline"].as_f64().unwrap() >= 0.05, "{outcome}");
    home.run(&[
        "improve",
        "--check",
        "true",
        "--cpu-time",
        "--minimize",
        "echo 1",
    ])
    .exits(2)
    .says("only with --faster");
}

#[test]
fn answers_are_ranked_across_units_and_one_in_another_form_does_not_win() {
    let replies = ["odd", "slow", "quick", "lost"].map(|word| format!("Answer: {word}"));
    let score = "read word; case $word in odd) echo error 1;; slow) echo $word took 1.5 s;; \
        quick) echo $word took 900 ms;; lost) echo 0 took nan s;; esac";
    let home = Home::with(&Endpoint::saying(&replies));
    let vote = [
        "vote",
        "Name a word",
        "--batch-size",
        "1",
        "--minimize",
        score,
        "--max-samples",
    ];
    let outcome = home.json(&[&vote[..], &["4"]].concat());
    assert_eq!(
        json!([outcome["final_answer"], outcome["score"]]),
        json!(["quick", 0.9])
    );
    Home::with(&Endpoint::saying(&replies))
        .run(&[&vote[..], &["2"]].concat())
        .exits(1)
        .says("not all scores can be compared");
}

#[test]
fn a_timing_is_not_maximized() {
    let (home, endpoint) = project(&[edit("cost.txt", "100", "900")]);
    let bench = "echo BenchmarkSum 500 $(cat cost.txt) ns/op";
    home.run(&["improve", "--check", "true", "--maximize", bench])
        .says("less is better");
    assert!(endpoint.calls().is_empty());
}

#[test]
fn a_leader_that_is_refused_is_no_best_attempt() {
    let (home, _endpoint) = project(&[edit("cost.txt", "100", "90")]);
    let passes_once = "grep -q 100 cost.txt || mkdir ~/.cache/once";
    home.run(&[
        "improve",
        "--check",
        passes_once,
        "--minimize",
        "sh score.sh",
        "--allow",
        "cost.txt",
        "--max-attempts",
        "1",
    ])
    .exits(1);
    home.run(&["runs", "apply", "last"])
        .exits(2)
        .says("has no patch");
}
