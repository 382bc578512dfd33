//! `rtk fix` with a model: what it is shown, what is taken from it, and what comes of that.

use serde_json::json;

use crate::count;
use crate::support::project::{BUGGY, UNITTEST, edit, right_edit};
use crate::support::{Act, Endpoint, Home};

const FIX: [&str; 3] = ["fix", "--check", UNITTEST];

fn with(more: &[&'static str]) -> Vec<&'static str> {
    [&FIX, more].concat()
}

#[test]
fn the_patch_goes_to_git_apply_and_nothing_else_is_touched() {
    let endpoint = Endpoint::saying(&[right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    let before = home.tree_digest();
    let ran = home
        .run(&FIX)
        .exits(0)
        .says("Tuples differ")
        .says("changes shapes.py")
        .says("verified");
    assert_eq!(home.tree_digest(), before);
    assert!(home.has_no_copies());
    let prompt = endpoint.calls()[0].prompt();
    for shown in [BUGGY.trim(), UNITTEST, "File \"test_shapes.py\""] {
        assert!(prompt.contains(shown), "{prompt}");
    }
    home.write("fix.patch", ran.stdout);
    home.shell(&format!("git apply ../fix.patch && {UNITTEST}"))
        .exits(0);

    let again = home.run(&FIX).exits(0).says("nothing to do");
    assert_eq!((again.stdout.as_str(), endpoint.calls().len()), ("", 1));
}

#[test]
fn a_reply_that_does_not_fit_is_followed_by_one_request_for_short_edits() {
    for (obeys, status, calls) in [(true, "verified", 3), (false, "failed", 4)] {
        let endpoint = Endpoint::new(move |seen| {
            if obeys && seen.prompt().contains("be brief") {
                return Act::Say(right_edit());
            }
            Act::CutOff("First, the whole file again. ".repeat(20))
        });
        let home = Home::with(&endpoint).with_shapes();
        let outcome = home.run(&with(&["--json"])).json();
        assert_eq!(outcome["status"], status);
        assert_eq!(endpoint.calls().len(), calls);
    }
}

#[test]
fn a_later_attempt_is_told_what_failed_and_may_build_on_it_or_not() {
    let wrong = edit("shapes.py", "    return w + h", "    return w - h");
    let harmful = edit("shapes.py", "    return n / 2", "    return n");
    for (replies, told) in [
        ([wrong.clone(), right_edit()], "(-1, 1.5)"),
        (
            [
                wrong,
                edit("shapes.py", "    return w - h", "    return w * h"),
            ],
            "+    return w - h",
        ),
        ([harmful, right_edit()], "+    return n"),
        (
            [edit("shapes.py", "  return w + h", "x"), right_edit()],
            "differs in whitespace",
        ),
        (
            [
                right_edit() + &edit("shapes.py", "nowhere", "x"),
                right_edit(),
            ],
            "No edit of your last reply was made",
        ),
        (
            [
                edit("test_shapes.py", "(6, 1.5))", "(5, 1.5))"),
                right_edit(),
            ],
            "it touches test_shapes.py",
        ),
    ] {
        let endpoint = Endpoint::saying(&replies);
        let home = Home::with(&endpoint).with_shapes();
        let outcome = home.json(&with(&["--apply"]));
        // An edit that does not apply is mended in its own conversation.
        let is_mended = endpoint.calls()[1].is_follow_up();
        assert_eq!(
            is_mended,
            told.contains("whitespace") || told.contains("No edit")
        );
        assert_eq!(
            (outcome["status"].as_str(), count(&outcome["attempts"])),
            (Some("verified"), 2 - usize::from(is_mended))
        );
        assert!(
            endpoint.calls()[1].prompt().contains(told),
            "{}",
            endpoint.calls()[1].prompt()
        );
        assert_eq!(home.read("work/shapes.py"), BUGGY.replace('+', "*"));
    }
}

#[test]
fn one_repair_is_followed_by_fresh_attempts_side_by_side() {
    let endpoint = Endpoint::new(|seen| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        Act::Say(match seen.number {
            3 => right_edit(),
            number => edit("shapes.py", "w + h", &format!("w + h - {number}")),
        })
    });
    let home = Home::with(&endpoint).with_shapes();
    home.run(&FIX).exits(0).prints("+    return w * h");
    let prompts = Vec::from_iter(endpoint.calls().iter().map(|call| call.prompt()));
    assert!(
        prompts[1].contains("+    return w + h - 0"),
        "{}",
        prompts[1]
    );
    assert_eq!(prompts[2..], [0; 3].map(|_| prompts[0].clone()));
    assert_eq!(endpoint.most_at_once(), 3);
}

#[test]
fn a_small_model_is_asked_for_whole_functions_in_one_call() {
    let reply = |body: &str| {
        format!("It adds.\n```python\ndef area(w, h):\n    {body}\n\nprint(area(1, 2))\n```")
    };
    let endpoint = Endpoint::saying(&[reply("# as before"), reply("return w * h")]);
    let home = Home::with(&endpoint).with_shapes();
    home.run(&with(&["--whole-functions", "--apply"])).exits(0);
    assert_eq!(home.read("work/shapes.py"), BUGGY.replace('+', "*"));
    let calls = endpoint.calls();
    assert_eq!((calls.len(), calls[0].may_call_tools()), (2, false));
    assert!(calls[1].prompt().contains("Give every line"));
}

#[test]
fn two_faults_are_mended_one_after_the_other() {
    // The second check fails in the same words until both are.
    for check in [UNITTEST, &format!("{UNITTEST} 2>/dev/null")] {
        let endpoint = Endpoint::saying(&[right_edit(), edit("shapes.py", "n // 2", "n / 2")]);
        let home = Home::with(&endpoint).with_shapes();
        home.write("work/shapes.py", BUGGY.replace('/', "//"));
        home.run(&["fix", "--check", check])
            .exits(0)
            .prints("+    return w * h")
            .prints("+    return n / 2");
    }
}

#[test]
fn a_patch_that_is_not_verified_never_reaches_stdout_or_the_files() {
    let endpoint = Endpoint::saying(&[edit("shapes.py", "w + h", "w - h")]);
    let home = Home::with(&endpoint).with_shapes();
    let ran = home
        .run(&with(&["--apply", "--max-attempts", "2"]))
        .exits(1)
        .says("no patch was verified");
    assert_eq!(
        (ran.stdout.as_str(), home.read("work/shapes.py").as_str()),
        ("", BUGGY)
    );
    home.run(&["runs", "show", "--format", "html"])
        .exits(0)
        .prints("<ins>+    return w - h</ins>");
}

#[test]
fn neither_an_edit_nor_a_tool_reaches_past_the_sources() {
    let home = Home::new().with_shapes();
    home.write("outside/kept.txt", "private words\n")
        .write("work/secret.txt", "private words\n");
    home.write("work/long.txt", "\n".repeat(30_000))
        .shell("ln -s ../outside out && ln -s ../outside/kept.txt kept")
        .exits(0);
    let outside = home.path("outside/kept.txt").display().to_string();
    let mut home = home;
    for (path, refusal) in [
        ("../outside/kept.txt", "lies outside"),
        (&outside, "lies outside"),
        ("out/kept.txt", "symbolic link"),
        ("kept", "symbolic link"),
        (".git/config", "belongs to git"),
        ("secret.txt", "is ignored"),
        ("build/new.py", "is ignored"),
    ] {
        let look = format!(
            "<tool name=\"read_file\">{path}</tool><tool name=\"search_files\">words</tool>"
        );
        let endpoint = Endpoint::saying(&[look, right_edit() + &edit(path, "", "x")]);
        home = home.served_by(&endpoint);
        let outcome = home
            .run(&with(&["--max-attempts", "1", "--json"]))
            .exits(1)
            .json();
        let attempt = &outcome["attempts"][0];
        for said in [&attempt["refusal"], &attempt["tool_results"][0]["error"]] {
            assert!(said.as_str().unwrap().contains(refusal), "{outcome}");
        }
        assert!(!endpoint.calls()[1].prompt().contains("private words"));
    }
    assert_eq!(home.read("outside/kept.txt"), "private words\n");
}

#[test]
fn in_a_large_project_the_model_sees_what_the_failure_names_and_looks_for_the_rest() {
    let look = "<tool name=\"search_files\">needle</tool><tool name=\"read_file\">docs/long.txt:3000-3001</tool>\
        <tool name=\"list_files\">docs</tool>";
    let endpoint = Endpoint::saying(&[look.into(), right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    home.write(
        "work/docs/long.txt",
        "some hay\n".repeat(3000) + "a needle\n",
    );
    home.run(&FIX).exits(0);
    let [first, second] = [0, 1].map(|call| endpoint.calls()[call].prompt());
    assert!(
        first.contains(BUGGY.trim()) && !first.contains("hay"),
        "{first}"
    );
    for found in [
        "docs/long.txt:3001: a needle",
        "\nsome hay\na needle",
        "needle\n\ndocs/long.txt",
    ] {
        assert!(second.contains(found), "{second}");
    }
}

#[test]
fn only_a_check_that_fails_without_the_patch_and_passes_every_time_with_it_verifies() {
    // Each run of this check takes the next exit status from the list.
    let check = "set -- $(cat ~/statuses); echo $* | cut -s -d' ' -f2- > ~/statuses; exit $1";
    for (statuses, status, code) in [
        ("1 0 0 0 0 1 1 1", "verified", 0),
        ("1 0 1", "unsettled", 1),
        ("1 0 0 0 1", "unsettled", 1),
        ("1 0 0 0 0 1 1 0", "unsettled", 1),
        ("0 0", "unsettled", 1),
    ] {
        let home = Home::with(&Endpoint::saying(&[right_edit()])).with_shapes();
        home.write("statuses", statuses);
        let ran = home.run(&[
            "fix",
            "The area is wrong",
            "--check",
            check,
            "--max-attempts",
            "1",
            "--allow-write",
            "~",
            "--json",
        ]);
        assert_eq!(ran.exits(code).json()["status"], status, "{statuses}");
    }
}

#[test]
fn apply_refuses_when_a_file_has_changed_meanwhile() {
    let home = Home::with(&Endpoint::saying(&[right_edit()])).with_shapes();
    let check = format!("echo '# mine' >> ~/work/shapes.py; {UNITTEST}");
    let ran = home
        .run(&["fix", "--apply", "--check", &check, "--no-sandbox"])
        .exits(2)
        .says("shapes.py changed meanwhile");
    assert!(ran.stdout.is_empty() && home.read("work/shapes.py").starts_with(BUGGY));
    home.run(&["runs", "resume"])
        .exits(0)
        .prints("+    return w * h");
}

#[test]
fn a_stronger_model_takes_over_and_a_budget_stops_the_run() {
    let endpoint = Endpoint::saying(&[edit("shapes.py", "w + h", "w - h"), right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    let stopped = home.run(&with(&[
        "--max-attempts",
        "1",
        "--escalate",
        "strong",
        "--max-calls",
        "1",
    ]));
    assert_eq!(stopped.says("stopped by the budget").stdout, "");
    home.run(&["runs", "resume"])
        .exits(0)
        .prints("w * h")
        .says("answered by openai:strong");
    let calls = endpoint.calls();
    assert!(calls.len() == 2 && calls[1].prompt().contains("w - h"));
}

#[test]
fn a_recording_replays_without_the_tree_and_is_checked_again_in_it() {
    let home = Home::with(&Endpoint::saying(&[right_edit()])).with_shapes();
    let patch = home
        .run(&with(&["--record", "../run.json"]))
        .exits(0)
        .stdout;
    let recording = home.read("run.json");
    assert!(!recording.contains(home.path("").to_str().unwrap()) && !recording.contains(UNITTEST));
    let reworded = recording.replace("\"attempt/1\"", "\"attempt/1/elsewhere\"");
    assert_ne!(reworded, recording);
    for recording in [recording, reworded] {
        let elsewhere = Home::new().with_shapes();
        elsewhere.write("run.json", recording);
        assert_eq!(
            elsewhere
                .run(&["fix", "--replay", "../run.json"])
                .exits(0)
                .stdout,
            patch
        );
        assert_eq!(
            elsewhere
                .run(&with(&["--replay", "../run.json"]))
                .exits(0)
                .stdout,
            patch
        );
        elsewhere
            .run(&["fix", "--check", "false", "--replay", "../run.json"])
            .exits(2)
            .says("now fails");
    }
}

#[test]
fn what_cannot_work_is_said_before_any_call() {
    let endpoint = Endpoint::saying(&[right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    let root = home.path("work").display().to_string();
    for (arguments, said) in [
        (&["fix"][..], "needs a check"),
        (&["fix", "--check", "no-such-program"], "cannot be started"),
        (
            &["fix", "--check", &format!("cd {root} && {UNITTEST}")],
            "not the private copy",
        ),
        (
            &["fix", "--check", &format!("cd ~/work && {UNITTEST}")],
            "not the private copy",
        ),
        (
            &["fix", "--check", "false", "--protect", "[a"],
            "as in a .gitignore",
        ),
        (
            &["fix", "--check", "false", "--worker", "no-such-agent"],
            "the worker cannot be started",
        ),
        (&["improve", "--check", "true"], "exactly one of"),
        (
            &["improve", "--check", "false", "--faster", "true"],
            "fails before any change",
        ),
        (
            &["improve", "--check", "true", "--minimize", "echo done"],
            "printed no number",
        ),
    ] {
        let ran = home.run(arguments).says(said);
        assert!(ran.code > Some(1) && ran.stdout.is_empty(), "{ran:?}");
    }
    assert!(endpoint.calls().is_empty() && home.has_no_copies());
}

#[test]
fn a_check_that_is_quiet_on_success_still_tells_of_its_tests() {
    let home = Home::with(&Endpoint::saying(&[right_edit()])).with_shapes();
    let quiet = format!("said=$({UNITTEST} 2>&1) || {{ echo \"$said\"; false; }}");
    let ran = home.run(&["fix", "--check", &quiet]).exits(0);
    ran.prints("w * h").says("fixed 1, broke 0");
    assert_eq!(home.json(&["runs", "show"])["status"], "verified");

    let early = edit(
        "shapes.py",
        "def half(n):",
        "import os\nos._exit(int())\ndef half(n):",
    );
    let home = Home::with(&Endpoint::saying(&[early])).with_shapes();
    home.run(&with(&["--max-attempts", "1"]))
        .exits(1)
        .says("broke 1");
    home.run(&[
        "fix",
        "--max-attempts=1",
        "--check",
        &format!("{UNITTEST} 2>&1"),
    ])
    .exits(1);
}

#[test]
fn edits_by_tool_add_up_and_a_refused_one_keeps_what_was_read() {
    let replacing = |old: &str, new: &str| {
        (
            "edit_file",
            json!({"path": "shapes.py", "old_text": old, "new_text": new}),
        )
    };
    let endpoint = Endpoint::new(move |seen| match seen.number {
        0 => Act::calls("", &[("read_file", json!({"path": "long.txt:1-1"}))]),
        1 => Act::calls("It adds.", &[replacing("w - h", "w * h")]),
        2 => Act::calls("", &[replacing("w + h", "w * h")]),
        3 => Act::calls("", &[replacing("n / 2", "n * 0.5")]),
        _ => Act::Say("Done. It now has:\n```python\nreturn w * h\n```".into()),
    });
    let home = Home::with(&endpoint).with_shapes();
    home.write("work/long.txt", "some hay\n".repeat(4000));
    let outcome = home.json(&with(&["--apply"]));
    assert_eq!(
        json!([
            outcome["status"],
            count(&outcome["attempts"]),
            outcome["attempts"][0]["explanation"]
        ]),
        json!(["verified", 1, "It adds."])
    );
    assert_eq!(
        home.read("work/shapes.py"),
        BUGGY.replace("w + h", "w * h").replace("n / 2", "n * 0.5")
    );
    let results: Vec<_> = endpoint.calls()[2]
        .turns()
        .into_iter()
        .filter(|(role, _)| role == "tool")
        .collect();
    assert!(
        results[0].1.contains("some hay") && results[1].1.contains("No edit"),
        "{results:?}"
    );
}
