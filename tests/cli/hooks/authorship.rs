//! Which changes are the agent's, and which the user's or a teammate's.

use serde_json::json;

use super::{assert_holds, larger_project, project, runs, start, stop};
use crate::support::Home;
use crate::support::project::{BUGGY, COMMIT};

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
        ("echo 'PASSWORD=Zq8vLm3x' > .env", "git stash -qu"),
        (
            "echo 'raise SystemExit(1)' > unittest.py; git add .; git commit -qm unusable; echo > new.py",
            "git stash -qu",
        ),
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
