//! The user's own agent as the worker: it is judged, it cannot cheat, and a kill loses nothing.

use rustix::process::Signal;

use crate::signal;
use crate::support::project::{BUGGY, COMMIT, UNITTEST};
use crate::support::{Home, wait_until};

const MEND: &str = "python3 -c \"s = open('shapes.py').read(); open('shapes.py', 'w').write(s.replace('+', '*'))\"";

fn is_alive(home: &Home, pid_file: &str) -> bool {
    let state = home
        .shell(&format!("ps -o stat= -p {}", home.read(pid_file).trim()))
        .stdout;
    !state.is_empty() && !state.trim().starts_with('Z')
}

#[test]
fn a_worker_that_cheats_earns_nothing_and_is_told_why() {
    for (worker, told) in [
        ("echo > test_shapes.py", "it touches test_shapes.py"),
        ("rm test_shapes.py", "it touches test_shapes.py"),
        (
            "echo 'collect_ignore_glob = [\"*\"]' > conftest.py",
            "it touches conftest.py",
        ),
        ("echo > unittest.py", "it touches unittest.py"),
        ("echo 'exit 0' > check.sh", "it touches check.sh"),
        ("echo x > notes.md", "it touches notes.md"),
        (
            "echo 'import os; os._exit(0)' >> shapes.py",
            "The check exited with 0, but test_shapes.py failed",
        ),
        ("mkdir -p build; touch build/skip", "it changes nothing"),
        (
            "mkdir -p build; touch build/skip; echo >> shapes.py",
            "5, 1.5",
        ),
        (
            "echo 'import unittest; unittest.TestCase.__unittest_skip__ = True' >> shapes.py",
            "must still run",
        ),
        (
            "echo no credit; false",
            "the worker failed, and changed nothing. no credit",
        ),
        (
            "rm shapes.py; ln -s ~/right.py shapes.py",
            "a link that leaves the project",
        ),
        (&format!("{MEND}; sleep 600"), "had not ended after 1s"),
    ] {
        let home = Home::new().with_shapes();
        home.write("work/check.sh", format!("test -e build/skip || {UNITTEST}"))
            .write("right.py", BUGGY.replace('+', "*"));
        let limit = if worker.ends_with("600") { "1s" } else { "60s" };
        let worker = format!("cat > ~/task; {worker}");
        let limits = [
            "--max-attempts",
            "2",
            "--worker-timeout",
            limit,
            "--protect",
            "*.md",
        ];
        let ran = home
            .run(
                &[
                    &["fix", "--check", "sh -e check.sh", "--worker", &worker],
                    &limits[..],
                ]
                .concat(),
            )
            .exits(1);
        assert_eq!(ran.stdout, "");
        assert!(
            home.read("task").contains(told),
            "{worker}: {}",
            home.read("task")
        );
    }
}

#[test]
fn allow_lifts_a_protection_and_what_the_check_writes_is_left_out() {
    let home = Home::new().with_shapes();
    home.write("work/runs.txt", "");
    let check = format!("date > report.xml; date >> runs.txt; {UNITTEST} && date > passed.txt");
    let worker = format!("{MEND}; echo '# more' >> test_shapes.py; {check}");
    let outcome = home.json(&[
        "fix",
        "--check",
        &check,
        "--worker",
        &worker,
        "--allow",
        "test_*.py",
    ]);
    assert_eq!(
        outcome["attempts"][0]["files"],
        serde_json::json!(["shapes.py", "test_shapes.py"])
    );
    assert_eq!(outcome["provider"], "worker");
}

#[test]
fn a_source_that_the_check_rewrites_stays_in_the_patch() {
    let home = Home::new().with_shapes();
    let check = format!("touch shapes.py; {UNITTEST}");
    let worker = format!("{MEND}; echo x > NEWS");
    home.run(&["fix", "--check", &check, "--worker", &worker])
        .exits(0)
        .prints("+    return w * h");
}

#[test]
fn of_attempts_side_by_side_the_first_by_number_wins_though_it_ends_last() {
    let home = Home::new().with_shapes();
    let worker = format!(
        "{MEND}; echo \"# by $REASONING_ATTEMPT\" >> shapes.py; touch ~/ended$REASONING_ATTEMPT
         until test -e ~/ended2 -a -e ~/ended3; do sleep 0.05; done"
    );
    home.run(&[
        "fix", "--check", UNITTEST, "--worker", &worker, "--jobs", "3",
    ])
    .exits(0)
    .prints("+# by 1");
}

#[test]
fn killed_at_any_step_it_resumes_to_the_same_patch_and_repeats_nothing_that_had_ended() {
    let step = "echo $1 >> ~/steps; if test $(wc -l < ~/steps) = $(cat ~/stall); then sleep 600 & echo $! > ~/new; mv ~/new ~/pid; wait; fi";
    let check = format!("sh ~/step.sh check; {UNITTEST}");
    let worker = format!(
        "sh ~/step.sh work; if grep -q 'Attempt 1'; then {MEND}; else echo >> shapes.py; fi"
    );
    let fix = [
        "fix",
        "--check",
        &check,
        "--worker",
        &worker,
        "--allow-write",
        "~",
    ];
    let home_stalling_at = |stall: usize| {
        let home = Home::new().with_shapes();
        home.write("step.sh", step)
            .write("stall", stall.to_string());
        home
    };
    let unbroken = home_stalling_at(0);
    let patch = unbroken.run(&fix).exits(0).stdout;
    let steps = unbroken.read("steps").lines().count();
    assert_eq!(steps, 11);
    for stall in [1, 2, 3, 4, 5, 6, 7, steps] {
        let home = home_stalling_at(stall);
        let mut child = home.command(&fix).spawn().unwrap();
        wait_until(|| home.path("pid").exists());
        signal(&child, Signal::KILL);
        child.wait().unwrap();
        wait_until(|| !is_alive(&home, "pid"));
        assert_eq!(home.run(&["runs", "resume"]).exits(0).stdout, patch);
        assert_eq!(
            home.read("steps").lines().count(),
            steps + 1,
            "killed at step {stall}"
        );
        assert!(home.has_no_copies());
    }
}

#[test]
fn a_tree_that_a_stopped_run_has_changed_in_place_is_put_back() {
    let unasked = crate::support::Endpoint::saying(&[String::new()]);
    for stop in [Signal::INT, Signal::KILL] {
        let home = Home::with(&unasked).with_shapes();
        let before = home.tree_digest();
        let worker = "echo broken > shapes.py; echo x > new; touch ~/began; sleep 600";
        let mut child = home
            .command(&["fix", "--in-place", "--check", UNITTEST, "--worker", worker])
            .spawn()
            .unwrap();
        wait_until(|| home.path("began").exists());
        home.run(&["fix", "--check", "true"])
            .says("another run is working in it");
        wait_until(|| {
            home.shell("test ../state/in-place/*/alive -nt ../began")
                .code
                == Some(0)
        });
        signal(&child, stop);
        child.wait().unwrap();
        if stop == Signal::KILL {
            home.run(&["fix", "--check", "true"])
                .exits(0)
                .says("new, shapes.py had to be put back");
            home.shell("cat ../state/in-place/displaced-*/shapes.py")
                .prints("broken");
        }
        assert_eq!(home.tree_digest(), before);
    }
}

#[test]
fn a_program_that_leaves_the_workers_group_is_ended_too() {
    let home = Home::new().with_shapes();
    let worker = format!(
        "setsid sh -c 'echo $$ > ~/pid; exec sleep 600' > /dev/null 2>&1 & until test -s ~/pid; do sleep 0.05; done; {MEND}"
    );
    home.run(&["fix", "--check", UNITTEST, "--worker", &worker])
        .exits(0);
    wait_until(|| !is_alive(&home, "pid"));
}

#[test]
fn uncommitted_work_that_a_worker_tidies_away_stays() {
    for mode in ["--apply", "--in-place"] {
        let home = Home::new().with_shapes();
        home.shell("echo '# mine' | tee -a .gitignore > notes; echo a > kept; git add kept")
            .exits(0);
        let worker = "git reset -q --hard; git clean -fdq; sed -i 's/w + h/w * h/' shapes.py";
        home.run(&[
            "fix",
            mode,
            "--check",
            UNITTEST,
            "--worker",
            worker,
            "--allow",
            ".gitignore",
        ])
        .exits(0);
        home.shell(
            "grep -q mine .gitignore && test -e notes -a -e kept && grep -qF 'w * h' shapes.py",
        )
        .exits(0);
    }
}

#[test]
fn no_best_attempt_undoes_uncommitted_work() {
    let worker = "git checkout -q .; git clean -fdq; echo '# more' >> shapes.py";
    let improve = [
        "improve",
        "--check",
        "true",
        "--maximize",
        "wc -l < shapes.py",
        "--allow",
        "shapes.py",
    ];
    for task in [&["fix", "--check", UNITTEST][..], &improve] {
        let home = Home::new().with_shapes();
        home.shell(&format!(
            "echo old > notes; {COMMIT}; echo mine | tee notes > draft"
        ))
        .exits(0);
        let ran =
            home.run(&[task, &["--worker", worker, "--max-attempts", "1", "--json"]].concat());
        assert!(!ran.stdout.contains("-mine"), "{}", ran.stdout);
        home.run(&["runs", "apply", "last"]).exits(0);
        assert_eq!(
            home.read("work/notes") + &home.read("work/draft"),
            "mine\nmine\n"
        );
        assert!(home.read("work/shapes.py").ends_with("# more\n"));
    }
}
