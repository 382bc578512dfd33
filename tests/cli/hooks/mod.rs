//! `rtk hook start` and `stop`, as an agent's client runs them.

mod authorship;

use serde_json::{Value, json};

use crate::support::project::{BUGGY, COMMIT};
use crate::support::{Client, Home};

/// Each run leaves a line.
const CHECK: &str = "echo >> $HOME/.cache/runs; python3 -m unittest -q";

/// The shapes, with their test passing.
fn project() -> Home {
    let home = Home::new().with_shapes();
    home.write(".cache/runs", "")
        .write("work/shapes.py", BUGGY.replace("w + h", "w * h"));
    home.shell(COMMIT).exits(0);
    home
}

/// With one more test, which always passes.
fn larger_project() -> Home {
    let home = project();
    let test = "import unittest\nclass Other(unittest.TestCase):\n    def test_other(self): pass\n";
    home.write("work/test_other.py", test)
        .shell(COMMIT)
        .exits(0);
    home
}

fn stop(home: &Home, input: Value) -> Value {
    home.pipe(input.to_string(), &["hook", "stop", "--check", CHECK])
        .exits(0)
        .json()
}

fn start(home: &Home) {
    let reply = home.pipe("{}", &["hook", "start"]).exits(0);
    assert_eq!((reply.json(), &*reply.stderr), (json!({}), ""));
}

fn runs(home: &Home) -> usize {
    home.read(".cache/runs").len()
}

#[track_caller]
fn assert_holds(text: &Value, part: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(part)),
        "no {part:?} in {text}"
    );
}

#[test]
fn an_agent_is_sent_back_until_its_work_harms_no_test() {
    let home = project();
    home.write("work/docs/a.md", "").shell(COMMIT).exits(0);
    let input = || json!({"session_id": "a", "cwd": home.path("work/docs")});
    home.run(&["hook", "install", "codex", "--check", CHECK])
        .exits(0);
    assert_eq!((stop(&home, input()), runs(&home)), (json!({}), 0));

    let right = home.read("work/shapes.py");
    home.write("work/shapes.py", BUGGY);
    assert_holds(&stop(&home, input())["reason"], "broken: test_shapes");
    let test = home.read("work/test_shapes.py");
    home.write(
        "work/test_shapes.py",
        test.replace("self.assertEqual", "print"),
    );
    assert_holds(&stop(&home, input())["reason"], "weakened: test_shapes");

    home.write("work/shapes.py", right + "# More\n")
        .write("work/test_shapes.py", test);
    assert_eq!(stop(&home, input()), json!({}));
    let before = (runs(&home), home.json(&["runs", "list"]));
    assert_eq!(stop(&home, input()), json!({}));
    assert_eq!((runs(&home), home.json(&["runs", "list"])), before);
}

#[test]
fn it_gives_up_tells_the_user_and_does_not_begin_again_on_the_same_work() {
    let home = project();
    home.write("work/shapes.py", BUGGY);
    let replies = [(); 5].map(|()| stop(&home, json!({"session_id": "a"})));
    assert!(
        replies[..3]
            .iter()
            .all(|reply| reply["decision"] == "block")
    );
    assert_holds(&replies[3]["systemMessage"], "broke 1");
    assert_eq!(replies[4], json!({}));
    home.write("work/README", "More");
    assert_holds(
        &stop(&home, json!({"session_id": "a"}))["systemMessage"],
        "stops again",
    );

    let of_cursor = |status| {
        stop(
            &home,
            json!({"conversation_id": "b", "loop_count": 0, "status": status}),
        )
    };
    assert_holds(&of_cursor("completed")["followup_message"], "broken");
    assert_eq!(of_cursor("aborted"), json!({}));
}

#[test]
fn a_failing_test_may_be_moved_but_not_dropped() {
    let home = larger_project();
    home.write("work/shapes.py", BUGGY);
    home.shell(&format!("cp test_shapes.py test_twin.py; {COMMIT}"))
        .exits(0);
    start(&home);
    home.shell("git mv test_shapes.py test_moved.py").exits(0);
    assert_eq!(stop(&home, json!({}))["decision"], Value::Null);
    home.shell("git rm -q test_twin.py").exits(0);
    assert_holds(&stop(&home, json!({}))["reason"], "weakened: test_twin");

    home.shell("git checkout -q HEAD test_twin.py; sed -i 's/w + h/w * h/' shapes.py")
        .exits(0);
    assert_eq!(stop(&home, json!({})), json!({}));
}

#[test]
fn a_second_hook_neither_lets_the_agent_go_nor_holds_it_for_ever() {
    let home = project();
    start(&home);
    home.write("work/shapes.py", BUGGY);
    let blocks = [(); 4].map(|()| {
        let reply = stop(&home, json!({}));
        home.pipe("{}", &["hook", "stop", "--check", "true"])
            .exits(0);
        start(&home);
        reply["decision"] == "block"
    });
    assert_eq!(blocks, [true, true, true, false]);
}

#[test]
fn a_break_in_a_file_too_large_to_copy_is_found() {
    let home = project();
    let padding = "#\n".repeat(3 << 20);
    home.write("work/shapes.py", home.read("work/shapes.py") + &padding);
    start(&home);
    home.write("work/shapes.py", BUGGY);
    assert_holds(&stop(&home, json!({}))["reason"], "broken: test_shapes");
}

#[test]
fn a_start_copies_no_secret_and_holds_up_no_prompt() {
    let home = project();
    home.write("work/.env", "TOKEN=kept-to-itself")
        .write("work/notes", "worth-a-copy");
    start(&home);
    home.shell("grep -rq worth-a-copy ../state && ! grep -rq kept-to-itself ../state")
        .exits(0);
    home.write("work/notes", "");
    assert_eq!(stop(&home, json!({})), json!({}));
    home.run(&["hook", "uninstall", "codex"]).exits(0);
    home.shell("grep -rq worth-a-copy ../state").exits(1);
    let of_cursor = json!({"conversation_id": "a", "cwd": "/nowhere/at/all"}).to_string();
    let reply = home.pipe(of_cursor, &["hook", "start"]).exits(0);
    assert_eq!(reply.json(), json!({"continue": true}));
    home.run(&["hook", "start", "--newer-flag"]).exits(1);
}

#[test]
fn the_user_is_told_of_a_check_that_runs_no_test() {
    let home = project();
    home.write("work/shapes.py", BUGGY);
    let check = "python3 -m unittest discover -p 'check_*.py' || true";
    let reply = home.pipe("{}", &["hook", "stop", "--check", check]).json();
    assert_holds(&reply["systemMessage"], "the check has run no test");
}

#[test]
fn only_the_agent_that_began_a_session_is_held_to_it() {
    let home = project();
    let mut client = Client::start(&home, &[]);
    let started = client.call(
        "forge_start",
        json!({"task": "Ship", "steps": ["Build it", "Sign it"]}),
    );
    let id = started["session_id"].as_str().unwrap();
    home.write("own", started.to_string())
        .write("other", client.call("forge_list", json!({})).to_string());
    let of = |name: &str| {
        stop(
            &home,
            json!({"session_id": name, "transcript_path": home.path(name)}),
        )
    };
    assert_eq!(of("other"), json!({}));
    home.write("elsewhere/go.mod", "");
    let elsewhere = json!({"cwd": home.path("elsewhere")}).to_string();
    assert_eq!(home.pipe(elsewhere, &["hook", "stop"]).json(), json!({}));
    for step in ["step 1 of 2:\nBuild it", "step 2 of 2:\nSign it"] {
        assert_holds(&of("own")["reason"], step);
        assert_eq!(of("one with no transcript"), json!({}));
        home.run(&["forge", "step", id, "Done"]).exits(0);
    }
    assert_eq!(of("own"), json!({}));
    home.run(&["forge", "start", "Again", "--step", "Test it"])
        .exits(0);
    assert_holds(&of("one with no transcript")["reason"], "Test it");
}

#[test]
fn a_check_that_came_with_the_repository_waits_to_be_trusted() {
    let home = project();
    let hook = json!({"type": "command", "command": format!("rtk hook stop --check='{CHECK}'")});
    home.write(
        "work/.claude/settings.json",
        json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string(),
    )
    .write("work/shapes.py", BUGGY);
    assert_holds(&stop(&home, json!({}))["systemMessage"], "rtk config trust");
    let expanded = home.pipe(
        "{}",
        &["hook", "stop", "--check", "as a shell has expanded it"],
    );
    assert_holds(&expanded.json()["systemMessage"], "rtk config trust");
    assert_eq!(runs(&home), 0);
    let trusted = home.json(&["config", "trust"]);
    assert_eq!(trusted["trusted_hooks"][0]["checks"], json!([CHECK]));
    assert_eq!(stop(&home, json!({}))["decision"], "block");
}

#[test]
fn no_fault_of_its_own_holds_the_agent() {
    let home = project();
    home.write("work/shapes.py", BUGGY);
    let told = |input: &str, check| {
        home.pipe(input, &["hook", "stop", "--check", check])
            .exits(0)
            .json()
    };
    for (input, check) in [
        ("", CHECK),
        ("[]", CHECK),
        (r#"{"cwd": "/nowhere/at/all"}"#, CHECK),
        ("\u{feff}{}", "no-such-program"),
    ] {
        assert!(told(input, check)["systemMessage"].is_string(), "{input}");
    }
    home.run(&["hook", "stop", "--newer-flag"]).exits(1);
    home.shell("rm ../state/*.db*; echo damaged > ../state/reasoning-tools.db");
    assert_holds(&told("{}", CHECK)["systemMessage"], "damaged");
}

#[test]
fn a_new_turn_gets_all_its_blocks_and_a_changed_test_is_told() {
    let home = project();
    home.write("work/shapes.py", BUGGY);
    for is_prolonged in [false, true, true, false] {
        assert_eq!(
            stop(&home, json!({"stop_hook_active": is_prolonged}))["decision"],
            "block"
        );
    }
    home.write(
        "work/test_shapes.py",
        home.read("work/test_shapes.py").replace("(6,", "(5,"),
    );
    assert_holds(
        &stop(&home, json!({}))["systemMessage"],
        "failing in the old form, passing in the new: test_shapes",
    );
}

#[test]
fn the_check_runs_where_it_was_installed_in_any_work_tree() {
    let home = project();
    let install = format!(
        "mkdir api; git mv *.py api; cd api; rtk hook install codex --check '{CHECK}'; cd .."
    );
    home.shell(&format!(
        "{install}; {COMMIT}; git worktree add -q ../other"
    ))
    .exits(0);
    for tree in ["work", "other"] {
        home.write(&format!("{tree}/api/shapes.py"), BUGGY);
        assert_holds(
            &stop(&home, json!({"cwd": home.path(tree).join("api")}))["reason"],
            "broken",
        );
    }
}

#[test]
fn the_user_is_told_once_of_a_session_that_was_stopped_early() {
    let home = project();
    home.shell("rtk forge start Ship --step Build --step Sign && rtk forge stop")
        .exits(0);
    assert_holds(
        &stop(&home, json!({}))["systemMessage"],
        "after 0 of its 2 steps",
    );
    assert_eq!(stop(&home, json!({})), json!({}));
}
