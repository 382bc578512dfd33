//! `rtk hook start` and `stop`, as an agent's client runs them.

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
fn its_commits_are_its_work_and_what_was_there_before_is_not() {
    let home = larger_project();
    let right = home.read("work/shapes.py");
    home.write("work/shapes.py", BUGGY);
    // Git's log has whole seconds.
    home.shell("sleep 1.1; echo '{}' > ../transcript").exits(0);
    let input = || json!({"session_id": "a", "transcript_path": home.path("transcript")});
    assert_eq!((stop(&home, input()), runs(&home)), (json!({}), 0));
    home.write("work/README", "More");
    assert_eq!(stop(&home, input()), json!({}));
    home.write("work/shapes.py", right.replace("n / 2", "n"))
        .shell(COMMIT)
        .exits(0);
    home.shell("git checkout -q --detach HEAD~ && git merge -q @{-1}")
        .exits(0);
    assert_eq!(stop(&home, input())["decision"], "block");
}

#[test]
fn what_the_user_had_broken_is_not_laid_to_the_agent() {
    for commit in ["true", COMMIT] {
        let home = larger_project();
        let right = home.read("work/shapes.py");
        home.write("work/shapes.py", BUGGY);
        start(&home);
        assert_eq!((stop(&home, json!({})), runs(&home)), (json!({}), 0));
        start(&home);
        home.write("work/shapes.py", format!("{BUGGY}# More\n"));
        home.shell(commit).exits(0);
        assert_eq!(stop(&home, json!({})), json!({}));

        // The user's repair between two prompts is not committed either.
        home.write("work/shapes.py", &right);
        start(&home);
        home.write("work/shapes.py", BUGGY);
        assert_holds(&stop(&home, json!({}))["reason"], "broken: test_shapes");
    }
}

#[test]
fn a_break_counts_until_the_agent_has_been_allowed_to_stop() {
    let home = project();
    let right = home.read("work/shapes.py");
    for _ in 0..2 {
        start(&home);
        home.write("work/shapes.py", BUGGY);
        for _ in 0..3 {
            start(&home);
            assert_eq!(stop(&home, json!({}))["decision"], "block");
        }
        assert_holds(&stop(&home, json!({}))["systemMessage"], "broke 1");
        home.write("work/shapes.py", &right);
    }
}

#[test]
fn the_users_work_is_told_apart_after_a_pull_and_missed_when_it_is_discarded() {
    let home = larger_project();
    let right = home.read("work/shapes.py");
    home.shell(&format!(
        "git checkout -qb other; echo > more; {COMMIT}; git checkout -q -"
    ))
    .exits(0);
    home.write("work/shapes.py", BUGGY);
    start(&home);
    home.shell(&format!(
        "git pull -q --rebase --autostash . other; {COMMIT}"
    ))
    .exits(0);
    assert_eq!(stop(&home, json!({})), json!({}));

    home.write("work/shapes.py", right);
    start(&home);
    home.shell("git checkout -q .").exits(0);
    assert_holds(&stop(&home, json!({}))["reason"], "broken: test_shapes");
}

#[test]
fn no_way_of_committing_moves_the_line_between_them() {
    let (harm, amend) = (
        "sed -i 's/w . h/w + h/' shapes.py",
        COMMIT.replace("commit", "commit --amend"),
    );
    let on_branch = format!("git checkout -qb side; {harm}; {COMMIT}; git checkout -q -");
    let pull = "git -c user.name=test -c user.email=test@example.com pull -q --rebase . side";
    for (by_user, by_agent, is_held) in [
        (
            format!("{harm}; {COMMIT}"),
            format!("echo > more; {amend}"),
            false,
        ),
        ("true".into(), format!("{harm}; {amend}"), true),
        (
            "rm -rf .git; git init -q".into(),
            format!("{harm}; {COMMIT}"),
            true,
        ),
        (
            on_branch.clone(),
            format!("echo > more; {COMMIT}; {pull}"),
            false,
        ),
        (
            "git branch side".into(),
            format!("{harm}; {COMMIT}; {pull}"),
            true,
        ),
        (
            format!("{harm}; {COMMIT}"),
            "git reset -q --soft HEAD~; echo > more".into(),
            false,
        ),
        (
            format!("{harm}; {COMMIT}; git checkout -q HEAD~ .; {COMMIT}"),
            "git reset -q --hard HEAD~".into(),
            true,
        ),
        (
            format!("{on_branch}; git update-ref refs/remotes/origin/side side"),
            format!(
                "echo > more; {COMMIT}; git -c user.name=test -c user.email=test@example.com merge -q --no-commit side; {COMMIT}"
            ),
            false,
        ),
        (on_branch, "git merge -q side".into(), true),
    ] {
        let home = larger_project();
        home.shell(&by_user).exits(0);
        start(&home);
        home.shell(&by_agent).exits(0);
        let reply = stop(&home, json!({}));
        let is_break_pulled = !is_held && by_agent.contains("side");
        assert_eq!(
            (
                reply["decision"] == "block",
                reply.get("systemMessage").is_some()
            ),
            (is_held, is_break_pulled),
            "{by_agent}: {reply}"
        );
    }
}

/// `sums.py` has two tested functions and a comment, far enough apart to be merged.
fn project_with_teammate() -> Home {
    let home = Home::new();
    let gap = "\n#\n#\n#\n\n";
    let source = format!("def one(): return 1{gap}def two(): return 2{gap}# The end\n");
    let tests = "import unittest\nfrom sums import *\nclass Sums(unittest.TestCase):\n    \
        def test_one(self): self.assertEqual(one(), 1)\n    def test_two(self): self.assertEqual(two(), 2)\n";
    home.write(".cache/runs", "")
        .write(
            ".gitconfig",
            "[user]\nname = test\nemail = test@example.com\n",
        )
        .write("work/.gitignore", "__pycache__\n")
        .write("work/sums.py", source)
        .write("work/test_sums.py", tests);
    home.shell(&format!(
        "git init -qb main; {COMMIT}; git clone -q --bare . ../origin; git remote add origin ../origin; \
         git push -qu origin main; git clone -q ../origin ../mate"
    ))
    .exits(0);
    home
}

/// The reflog has whole seconds, so an agent that returns to where it began waits for one.
#[test]
fn within_one_file_each_break_is_laid_to_who_made_it() {
    let functions = "set -e; file() { ls sums.py totals.py 2>/dev/null; }; \
        one() { sed -i 's/return 1/return 0/' $(file); }; two() { sed -i 's/return 2/return 0/' $(file); }; \
        note() { sed -i \"s/The end/& $1/\" $(file); }; save() { git commit -qam work; }; \
        rename() { git mv sums.py totals.py; sed -i 's/from sums/from totals/' test_sums.py; }; \
        pull() { git pull -q --no-edit --autostash ${1:---rebase}; }; \
        mate() { (cd ../mate; pull; for edit; do $edit; done; save; git push -q); }";
    for (before, by_agent, broken) in [
        ("mate one", "note; save; pull", None),
        ("mate one", "note; save; pull --no-rebase", None),
        ("mate one", "two; save; pull", Some("test_two")),
        (
            "mate one",
            "note; save; git fetch -q; git merge -q --no-commit",
            None,
        ),
        ("mate one", "echo > a; git add a; save; pull; note", None),
        (
            "true",
            "sleep 1; git checkout -qb side; two; save; git push -qu origin side; git checkout -q main; \
             (cd ../mate; git fetch -q; git merge -q --squash origin/side; note; save; git push -q); pull",
            Some("test_two"),
        ),
        (
            "mate note; note mine; save",
            "pull || git checkout -q origin/main sums.py; two; git add -u; GIT_EDITOR=true git rebase --continue",
            Some("test_two"),
        ),
        (
            "mate note; one; note mine; save",
            "pull || sed -i '/^[<=>]/d' sums.py; git add -u; GIT_EDITOR=true git rebase --continue",
            None,
        ),
        (
            "true",
            "two; save; git push -q; mate note; pull --ff-only",
            Some("test_two"),
        ),
        ("mate one; note", "pull", None),
        (
            "two; save; git push -q; mate note; sed -i 's/return 0/return 2/' sums.py",
            "git stash -q; pull",
            None,
        ),
        ("mate one; note", "pull; two", Some("test_two")),
        ("mate note; one", "pull", None),
        ("mate rename; one", "pull", None),
        (
            "mate one",
            "note; save; git reset -q --hard HEAD~; note 2; save; pull",
            None,
        ),
        ("true", "note; save; git push -q; mate one; pull", None),
        (
            "true",
            "two; save; git push -q; mate rename; pull",
            Some("test_two"),
        ),
        ("mate rename; one", "note; save; pull", None),
        ("mate one", "rename; save; pull", None),
        (
            "true",
            "sed -i '1i # One' sums.py; save; git push -q; mate one; pull",
            None,
        ),
        (
            "true",
            "sed -i '1i # One' sums.py; save; git push -q; mate note; pull; one",
            Some("test_one"),
        ),
        ("mate rename", "two; save; pull", Some("test_two")),
        (
            "mate one note",
            "note mine; save; pull --no-rebase || git checkout -q origin/main sums.py; note both; save",
            None,
        ),
        (
            "mate note",
            "note mine; save; pull || git checkout -q origin/main sums.py; two; git add -u; GIT_EDITOR=true git rebase --continue",
            Some("test_two"),
        ),
        (
            "mate one",
            "sleep 1; git checkout -qb side; two; save; git checkout -q main; pull; git checkout -q side; git rebase -q main; \
             git checkout -q main; git checkout -q side",
            Some("test_two"),
        ),
    ] {
        let home = project_with_teammate();
        home.shell(&format!("{functions}; {before}")).exits(0);
        start(&home);
        home.shell(&format!("{functions}; {by_agent}")).exits(0);
        let reply = stop(&home, json!({}));
        let reason = reply["reason"].as_str().unwrap_or_default();
        let named = ["test_one", "test_two"].into_iter();
        let named =
            named.filter(|test| reason.contains(&format!("broken: test_sums.py::Sums::{test}")));
        assert_eq!(
            (Vec::from_iter(named), reply["decision"] == "block"),
            (Vec::from_iter(broken), broken.is_some()),
            "{before} / {by_agent}: {reply}"
        );
    }
}

#[test]
fn an_agent_is_held_to_the_side_of_a_conflict_that_it_drops() {
    let commit = |number| {
        format!(
            "sed -i '1s/1/1 if first else {number}/; 1s/()/(first=True)/' sums.py; \
             printf 'from sums import *\\nfrom unittest import *\\nclass A(TestCase):\\n def test(self): assert one(0) == {number}' \
             > test_{number}.py; git add .; git commit -qm work"
        )
    };
    let own = "sed -i '1s/1/2 - 1/' sums.py; git commit -qam work";
    let merge = "git pull -q --no-rebase; git checkout --ours sums.py; git add -u";
    let rebase = "git pull -q --rebase; git checkout --theirs sums.py; git add -u; GIT_EDITOR=true git rebase --continue";
    for (by_user, by_agent, broken) in [
        ("true", format!("{own}; {merge}; git commit -qm m"), 5),
        ("true", format!("{own}; {rebase}"), 5),
        (own, format!("{merge}; git commit -qm m"), 5),
        (own, merge.into(), 5),
        (own, rebase.into(), 5),
        (
            &format!("{}; git reset -q HEAD~", commit(6)),
            "git pull -q --rebase --autostash; git checkout --ours sums.py; git reset -q; git checkout -qb fix".into(),
            6,
        ),
        (
            &commit(6),
            merge.replace("ours", "theirs") + "; git commit -qm m",
            6,
        ),
    ] {
        let home = project_with_teammate();
        home.shell(&format!(
            "(cd ../mate; {}; git push -q); {by_user}",
            commit(5)
        ))
        .exits(0);
        start(&home);
        home.shell(&by_agent).exits(0);
        assert_holds(
            &stop(&home, json!({}))["reason"],
            &format!("broken: test_{broken}.py"),
        );
    }
}

#[test]
fn the_user_is_told_of_a_change_that_is_left_in_the_stash() {
    let edit = "sed -i '1s/1/3 - 2/' sums.py";
    for (by_user, by_agent) in [
        (edit, "git stash -q"),
        (
            edit,
            "git stash -q; git pull -q; git stash pop; git checkout --ours sums.py; git reset -q",
        ),
        ("echo 'A = 1' > new.py", "git stash -qu; git pull -q"),
    ] {
        let home = project_with_teammate();
        home.shell(&format!(
            "(cd ../mate; sed -i '1s/1/2 - 1/' sums.py; git commit -qam work; git push -q); {by_user}"
        ))
        .exits(0);
        start(&home);
        home.shell(by_agent).exits(0);
        assert_holds(
            &stop(&home, json!({}))["systemMessage"],
            "yours in git's stash",
        );
    }
}

#[test]
fn the_user_is_told_of_failures_that_a_pull_has_made_hard_to_trace() {
    let home = project_with_teammate();
    start(&home);
    home.shell(
        "sed -i '1i def three(): return 3' sums.py; sed -i 's/return 2/return 0/' sums.py; git commit -qam work; git push -q; \
         (cd ../mate; git pull -q; echo 'THREE = three()' >> sums.py; git commit -qam work; git push -q); git pull -q",
    )
    .exits(0);
    assert_holds(
        &stop(&home, json!({}))["systemMessage"],
        "tests fail after its merge",
    );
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
