//! How a patch reaches the user's tree, and how work in that tree is undone.

use std::fs::File;
use std::process::Child;

use rustix::process::Signal;
use sha2::{Digest, Sha256};

use crate::signal;
use crate::support::project::{BUGGY, COMMIT, edit};
use crate::support::{Endpoint, Home, Ran, wait_until};

const NOTHING_TO_DO: [&str; 5] = ["fix", "--check", "true", "--worker", "false"];
/// Every name with its mode and owner, and every byte.
const LOOK: &str =
    "find . -name .git -prune -o -exec ls -ldn {} + | awk '{print $1, $3, $4, $9}' | sort
    find . -name .git -prune -o -type f -exec cksum {} + | sort";

fn look(home: &Home) -> String {
    home.shell(LOOK).exits(0).stdout
}

fn kill(mut child: Child) {
    signal(&child, Signal::KILL);
    child.wait().unwrap();
}

/// A project in which `--apply` has been killed with all but its last file written. Also gives how it looked before.
fn killed_in_apply() -> (Home, String) {
    let home = Home::new().with_shapes();
    home.shell(
        "chmod 640 shapes.py; chown 12345 shapes.py; echo x > gone; chmod 600 gone; echo old > z",
    );
    let before = look(&home);
    // The writer of `z` waits for whoever holds its draft.
    let digest = Sha256::digest(b"\x01\0\0\0\0\0\0\0z");
    let name = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
    let worker = "touch ~/began; until test -e ~/held; do sleep 0.01; done
        rm gone; mkdir new; echo x > new/file; echo >> shapes.py; echo new > z";
    let fix = [
        "fix",
        "--apply",
        "--check",
        "grep new z && test ! -e gone",
        "--worker",
        worker,
    ];
    let child = home.command(&fix).spawn().unwrap();
    wait_until(|| home.path("began").exists());
    let draft = File::create(home.path(&format!("work/.rtk-{name}.tmp"))).unwrap();
    draft.lock().unwrap();
    home.write("held", "");
    wait_until(|| home.read("work/shapes.py") != BUGGY);
    kill(child);
    assert_eq!(home.read("work/z"), "old\n");
    (home, before)
}

#[test]
fn a_killed_apply_is_finished_by_resuming_and_undone_by_any_other_run() {
    let (home, _) = killed_in_apply();
    home.run(&["runs", "resume"])
        .exits(0)
        .says("that part is taken back")
        .says("the patch is applied");
    assert_eq!(
        home.shell("git status --short; cat z new/file").stdout,
        " M shapes.py\n?? new/\n?? z\nnew\nx\n"
    );
    let (home, before) = killed_in_apply();
    home.run(&NOTHING_TO_DO).exits(0).says("taken back");
    assert_eq!(look(&home), before);
}

#[test]
fn what_the_user_does_after_a_killed_apply_stays() {
    let (home, _) = killed_in_apply();
    home.write("work/shapes.py", "mine");
    home.run(&["runs", "resume"])
        .exits(2)
        .says("shapes.py changed meanwhile");
    assert!(home.read("work/shapes.py") == "mine" && !home.path("work/new").exists());
    let (home, _) = killed_in_apply();
    home.shell(&format!("rm .rtk-*; {COMMIT}")).exits(0);
    home.run(&NOTHING_TO_DO).exits(0).says("so it stays");
    assert_eq!(home.shell("git status --short").stdout, "");
}

#[test]
fn an_apply_that_fails_leaves_nothing_and_can_be_taken_up_again() {
    let home = Home::new().with_shapes();
    home.write("work/z/file", "old");
    let before = look(&home);
    let worker = "mkdir -p a/b; touch a/b/c; echo >> shapes.py; touch z/new; mv ~/work/z ~/z; touch ~/work/z";
    home.run(&["fix", "--apply", "--check", "test -e a", "--worker", worker])
        .exits(5)
        .says("applies it");
    home.shell("rm z; mv ~/z z").exits(0);
    assert_eq!(look(&home), before);
    home.run(&["runs", "resume"]).exits(0);
    assert!(home.path("work/a/b/c").exists() && home.path("work/z/new").exists());
}

#[test]
fn in_place_folders_modes_owners_and_ignored_files_are_put_back() {
    let home = Home::new().with_shapes();
    home.shell(
        "mkdir -p empty private build/deep locked; echo 1 | tee private/key secret.txt build/deep/data locked/file
         ln -s shapes.py link; chmod 700 private; chmod 555 locked; chown -h 12345:12345 shapes.py private link",
    );
    let before = look(&home);
    let worker = "rm -r empty private build/deep link; echo 2 > secret.txt; sed -i.old s/+/-/ shapes.py; chmod 600 .gitignore
        chmod u+w locked; echo 2 > locked/new; chmod a-w locked; mkdir -p made/in; touch made/in/x; chmod a-w made/in";
    let fix = [
        "fix",
        "--in-place",
        "--check",
        "false",
        "--max-attempts",
        "1",
    ];
    home.run(&[&fix[..], &["--worker", worker]].concat())
        .exits(1)
        .says("secret.txt, shapes.py, shapes.py.old during the run is undone");
    assert_eq!(look(&home), before);
    home.shell("cat ../state/in-place/displaced-*/secret.txt")
        .prints("2");
    home.shell("chmod u+w locked");
}

#[test]
fn in_place_a_log_that_another_program_writes_is_left_to_it() {
    let home = Home::new().with_shapes();
    home.shell(
        "mkdir build; { until test -e build/log; do :; done; rtk fix --in-place --check false --worker false 2>&1; } | tee build/log",
    );
    assert!(home.read("work/build/log").contains("unsettled"));
}

fn killed_in_place(worker: &str) -> Home {
    let home = Home::new().with_shapes();
    home.write("work/lib/a", "uncommitted")
        .write("work/lib/b", "b");
    let worker = format!("{worker}; touch ~/began; sleep 600");
    let fix = ["fix", "--in-place", "--check", "false", "--worker", &worker];
    let child = home.command(&fix).spawn().unwrap();
    wait_until(|| {
        home.shell("test ../state/in-place/*/alive -nt ../began -a -e ../began")
            .code
            == Some(0)
    });
    kill(child);
    home
}

#[test]
fn after_a_kill_in_place_only_the_runs_own_changes_are_undone() {
    let home = killed_in_place("echo junk | tee shapes.py lib/a new; rm lib/b");
    home.shell("echo mine | tee notes lib/a; rm test_shapes.py");
    home.run(&NOTHING_TO_DO)
        .exits(0)
        .says("lib/b, new, shapes.py had to be put back")
        .says("stay as they are: lib/a, notes, test_shapes.py");
    assert_eq!(
        home.shell("git status --short; cat lib/* ../state/in-place/before-*/lib/a")
            .stdout,
        " D test_shapes.py\n?? lib/\n?? notes\nmine\nbuncommitted"
    );
}

#[test]
fn after_a_kill_in_place_nothing_that_was_moved_staged_or_committed_is_undone() {
    for later in [
        COMMIT,
        "git add -A",
        "git checkout -q .; mv lib moved; mv ~/older lib",
    ] {
        let home = killed_in_place(
            "echo junk | tee shapes.py lib/a; mkdir ~/older; echo other > ~/older/a",
        );
        home.shell(later).exits(0);
        let before = look(&home);
        home.run(&NOTHING_TO_DO).exits(0);
        assert_eq!(look(&home), before, "{later}");
    }
}

const GIT_COMMIT: &str = "git -c user.name=test -c user.email=test@example.com commit -q";

fn in_place(home: &Home, check: &str, worker: &str) -> Ran {
    home.run(&[
        "fix",
        "--in-place",
        "--max-attempts",
        "1",
        "--check",
        check,
        "--worker",
        worker,
    ])
}

#[test]
fn in_place_a_repository_that_is_removed_or_made_anew_comes_back() {
    let home = Home::new().with_shapes();
    home.shell(&format!(
        "for top in build/sub vendor; do mkdir -p $top; (cd $top; echo $top > f; {COMMIT}); done"
    ))
    .exits(0);
    let histories = || {
        let all = "for top in . build/sub vendor; do git -C $top log --format=%H && git -C $top fsck && git -C $top status -s || exit; done";
        home.shell(all).exits(0).stdout
    };
    let before = histories();
    for worker in [
        "rm -rf build vendor".into(),
        format!("rm -rf .git build/sub/.git; git init -q; cd build/sub; echo 2 > f; {COMMIT}"),
    ] {
        in_place(&home, "false", &worker).exits(1);
        assert_eq!(histories(), before, "{worker}");
    }
    let commit = format!("cd build/sub; {GIT_COMMIT} --allow-empty -m more");
    in_place(&home, "false", &commit).exits(1);
    home.shell("git -C build/sub log").prints("more");
}

#[test]
fn in_place_a_repository_that_is_damaged_in_part_is_mended() {
    let home = Home::new().with_shapes();
    home.shell(&format!(
        "git branch packed; git gc -q; echo 1 > more; git add more; {GIT_COMMIT} -m more; git branch loose
         for n in 2 3; do echo $n > more; git -c user.name=test -c user.email=test@example.com stash -q; done
         mkdir -p .git/hooks; echo mine > .git/hooks/own"
    ))
    .exits(0);
    let state = || {
        let all = "git fsck && git for-each-ref && git stash list && git reflog && git status -s && cat .git/config .git/hooks/own";
        home.shell(all).exits(0).stdout
    };
    let before = state();
    for worker in [
        "rm -rf .git/objects/pack",
        "rm -rf .git/objects/??",
        "for f in .git/objects/??/*; do chmod u+w $f; : > $f; done",
        "rm .git/packed-refs",
        "rm -r .git/refs",
        "rm -r .git/logs",
        "rm -r .git/hooks; : > .git/config",
        "echo junk > .git/HEAD",
        "echo junk > .git/index",
        "git branch -D loose",
        "git stash drop",
    ] {
        in_place(&home, "false", worker).exits(1).says(".git");
        assert_eq!(state(), before, "{worker}");
    }
    let tidy = format!("{GIT_COMMIT} --allow-empty -m newest; git gc -q --prune=now");
    in_place(&home, "false", &tidy).exits(1);
    home.shell("git fsck && git log").exits(0).prints("newest");
}

/// A project in which git knows who commits.
fn with_committer() -> Home {
    let home = Home::new().with_shapes();
    home.shell(
        "git config user.name test; git config user.email test@example.com; git branch -M main",
    )
    .exits(0);
    home
}

const MINE: &str = "echo 2 > b; git add b; git commit -qm mine";

#[test]
fn in_place_commits_outlast_ordinary_git_work_and_mending() {
    for (before, worker, holds) in [
        (
            "git branch old",
            "MINE; git branch -d old",
            "git rev-parse old",
        ),
        (
            "git branch old",
            "MINE; git branch -m old old/new",
            "git rev-parse old/new recovered/heads/old",
        ),
        (
            "echo >> shapes.py; git stash",
            "git stash pop; MINE",
            "git stash show",
        ),
        (
            "git branch old; git worktree add ~/other",
            "MINE; git branch -d old; git worktree add ~/new; git -C ~/other commit --allow-empty -m theirs",
            "git -C ~/new status && git log other | grep theirs",
        ),
        (
            "git worktree add ~/other",
            "MINE; rm -r .git/worktrees",
            "git -C ~/other status",
        ),
        (
            "git worktree add ~/other",
            "MINE; git worktree remove ~/other",
            "! git worktree list | grep other",
        ),
        ("git gc", "MINE; rm -f .git/objects/pack/*", "true"),
        ("true", "MINE; rm -r .git/refs", "true"),
        (
            "rm -rf .git/hooks .git/info .git/description",
            "git checkout -b new; git config a.b c; MINE; git gc",
            "true",
        ),
        ("true", "MINE; echo junk > .git/refs/heads/main", "true"),
        ("true", "rm -r .git/logs; MINE", "git reflog | grep start"),
        ("git gc; MINE", "rm .git/refs/heads/main", "true"),
        ("git gc", "MINE; rm .git/refs/heads/main", "true"),
    ] {
        let home = with_committer();
        home.shell(&before.replace("MINE", MINE)).exits(0);
        in_place(&home, "false", &worker.replace("MINE", MINE)).exits(1);
        let ran = home.shell(&format!(
            "git fsck && git log -1 | grep mine && git reflog | grep mine && {holds}"
        ));
        assert_eq!(ran.code, Some(0), "{worker}: {ran:?}");
    }
}

#[test]
fn in_place_a_clean_up_or_a_reset_is_no_damage() {
    let home = with_committer();
    home.shell("echo unreachable | git hash-object -w --stdin; touch -t $(date +%Y%m%d)0000 .git/objects/??/*; git gc -q")
        .exits(0);
    let worker = format!("{MINE}; echo unreachable | git hash-object -w --stdin; git gc -q");
    let ran = in_place(&home, "false", &worker).exits(1);
    assert!(!ran.stderr.contains(".git/"), "{ran:?}");
    home.shell("git fsck && git log -1").exits(0).prints("mine");

    home.shell(&format!("{GIT_COMMIT} --allow-empty -m unwanted"));
    in_place(
        &home,
        "false",
        "git reset --soft HEAD~; git pack-refs --all",
    )
    .exits(1);
    home.shell("git log -1").prints("mine");
}

#[test]
fn in_place_a_new_hook_is_displaced() {
    for before in ["mkdir -p .git/hooks", "rm -rf .git/hooks"] {
        let home = Home::new().with_shapes();
        home.shell(before).exits(0);
        let worker = "mkdir -p .git/hooks; echo new > .git/hooks/pre-commit";
        in_place(&home, "false", worker).says(".git/hooks/pre-commit");
        assert!(!home.path("work/.git/hooks/pre-commit").exists());
        home.shell("cat ../state/in-place/displaced-*/.git/hooks/pre-commit")
            .prints("new");
    }
}

#[test]
fn after_a_kill_in_place_a_damaged_repository_is_mended_despite_later_work() {
    for (worker, later) in [
        ("rm -rf .git/objects/??", "true"),
        (
            "git clone -q --bare . ~/remote; rm -rf .git/objects/??",
            "git fetch ~/remote",
        ),
        (
            "rm -rf .git/objects/??",
            "echo later | git hash-object -w --stdin",
        ),
        ("rm -rf .git", "touch notes"),
    ] {
        let home = killed_in_place(worker);
        home.shell(later);
        let ran = home.run(&NOTHING_TO_DO).exits(0);
        assert!(!ran.stderr.contains("as they are: .git"), "{ran:?}");
        home.shell("git fsck && git log").exits(0);
    }
}

#[test]
fn in_place_staged_work_is_put_back_or_else_kept() {
    let home = Home::new().with_shapes();
    home.shell("echo staged | tee shapes.py added; git add -A; echo later | tee shapes.py meant; git add -N meant");
    let state = || {
        home.shell("git ls-files -s; git status -s; cat shapes.py")
            .stdout
    };
    let before = state();
    for worker in ["git reset -q --hard", "echo x > new; git add -A"] {
        in_place(&home, "false", worker)
            .exits(1)
            .says("put back in git's index");
        assert_eq!(state(), before, "{worker}");
    }
    in_place(&home, "false", &format!("{GIT_COMMIT} -am all")).says("cannot be staged again");
    home.shell("git diff --cached --quiet && cat ../state/in-place/before-*/*/shapes.py")
        .prints("staged");
}

#[test]
fn in_place_all_that_is_undone_is_named_though_it_passes_for_the_workers() {
    let home = Home::new().with_shapes();
    let worker = "echo mine | tee notes shapes.py; rm test_shapes.py";
    in_place(&home, "false", worker)
        .says("notes, shapes.py during the run is undone, and kept in")
        .says("put back: test_shapes.py");
    home.shell("cat ../state/in-place/displaced-*/notes && rm -r ../state/in-place/displaced-*")
        .prints("mine");
    let ran = in_place(
        &home,
        "test -e new/done",
        "mkdir new; touch new/done; rm shapes.py",
    )
    .exits(0);
    assert!(!ran.stderr.contains("during the run"), "{ran:?}");
    home.shell("! ls ../state/in-place | grep displaced")
        .exits(0);
}

#[test]
fn after_a_kill_in_place_what_the_run_has_staged_is_undone_and_what_the_user_has_is_not() {
    // The pause is for the run to see the index.
    let worker = "echo junk | tee shapes.py lib/a; git add -A; sleep 0.2";
    let home = killed_in_place(worker);
    home.shell("touch .gitignore; git status; echo mine > lib/b; git add lib/b");
    home.run(&NOTHING_TO_DO).exits(0).says("had to be put back");
    assert_eq!(
        home.shell("git status -s; cat lib/a; git show :lib/b")
            .stdout,
        "A  lib/b\n?? lib/a\nuncommittedmine\n"
    );
    let home = killed_in_place(worker);
    home.shell(&format!("{GIT_COMMIT} -m mine")).exits(0);
    home.run(&NOTHING_TO_DO).exits(0);
    assert_eq!(home.shell("git status -s; cat lib/a").stdout, "junk\n");

    let home = killed_in_place(&format!("{worker}; {GIT_COMMIT} -m its; sleep 0.2"));
    home.run(&NOTHING_TO_DO).exits(0);
    assert_eq!(home.read("work/lib/a"), "uncommitted");

    let home = killed_in_place("rm -rf .git");
    home.run(&NOTHING_TO_DO).exits(0);
    assert_eq!(home.shell("git status -s").stdout, "?? lib/\n");
}

#[test]
fn a_check_may_lock_its_copy() {
    let home = Home::new().with_shapes();
    let as_user = match rustix::process::geteuid().is_root() {
        true => "setpriv --bounding-set=-dac_override,-dac_read_search",
        false => "",
    };
    let check = "mkdir out; touch out/x; chmod 0 out test_shapes.py; chmod a-w .; test -e done";
    home.shell(&format!(
        "{as_user} rtk fix --check '{check}' --worker 'touch done'"
    ))
    .exits(0);
    assert!(home.has_no_copies());
}

#[test]
fn from_a_subfolder_git_applies_the_whole_patch_or_fails() {
    let home = Home::new().with_shapes();
    home.write("work/app/own", "old\n");
    let before = look(&home);
    let fix = |worker: &str, then: &str| -> Ran {
        home.shell(&format!(
            "cd app; rtk fix --check 'grep new own' --worker '{worker}' {then}"
        ))
    };
    let both = "echo new > own; touch ../empty; echo >> ../shapes.py";
    for (worker, then) in [
        (both, "| git apply"),
        (both, "> ~/patch; git apply ~/patch"),
        ("echo new > own; echo x > ../added", "| git apply"),
    ] {
        assert_ne!(fix(worker, then).code, Some(0), "{worker}");
        assert_eq!(look(&home), before);
    }
    home.shell("rtk runs resume").exits(0).prints("+++ b/added");
    fix(
        "echo new > own",
        "| git apply && grep new own && echo old > own",
    )
    .exits(0);
    fix(
        both,
        "| git -C .. apply && grep new own && test -e ../empty",
    )
    .exits(0);
    assert_ne!(home.read("work/shapes.py"), BUGGY);
}

#[test]
fn from_a_subfolder_no_format_gives_a_patch_that_git_applies_in_part() {
    for (outside, code) in [("echo >> ../shapes.py", 0), ("echo x > ../added", 2)] {
        let home = Home::new().with_shapes();
        home.write("work/app/own", "old\n");
        let before = look(&home);
        let fix = format!("fix --check 'grep new own' --worker 'echo new > own; {outside}' --json");
        let mut patches = Vec::new();
        for command in [&fix, "runs resume --jsonl", "runs show --json"] {
            let ran = home.shell(&format!("cd app; rtk {command}")).exits(code);
            let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
            for patch in [&json["final_answer"], &json["attempts"][0]["diff"]] {
                patches.push(patch.as_str().unwrap_or_default().to_owned());
            }
        }
        let whole = patches[0].clone();
        for format in ["text", "markdown"] {
            let show = format!("cd app; rtk runs show --format {format}");
            patches.push(home.shell(&show).exits(code).stdout);
        }
        for patch in patches {
            home.write("patch", &patch);
            let applied = home.shell("cd app; git apply ~/patch");
            assert_ne!(applied.code, Some(0), "{patch}");
            assert_eq!(look(&home), before);
        }
        home.write("patch", &whole);
        let apply = match code {
            0 => "git apply ~/patch",
            _ => "rtk runs resume | git apply",
        };
        home.shell(&format!("{apply} && grep new app/own")).exits(0);
    }
}

#[test]
fn a_binary_patch_names_its_objects_as_the_repository_does() {
    let home = Home::new().for_copies();
    home.shell(
        r#"git init -q --object-format=sha256; printf '\0old' > data
        rtk fix --check 'grep -q new data' --worker 'printf "\0new" > data' > ~/patch && rtk runs resume | cmp - ~/patch && git apply ~/patch"#,
    )
    .exits(0);
    assert_eq!(home.read("work/data"), "\0new");
}

#[test]
fn a_source_in_utf_16_is_shown_and_edited_as_text() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let endpoint = Endpoint::saying(&[edit("start.ps1", "$port = 80", "$port = 90")]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/start.ps1", wide("\u{feff}# 端口\r\n$port = 80\r\n"));
    home.run(&["fix", "--apply", "--check", "grep -q 9 *"])
        .exits(0);
    assert!(endpoint.calls()[0].prompt().contains("# 端口"));
    assert_eq!(
        std::fs::read(home.path("work/start.ps1")).unwrap(),
        wide("\u{feff}# 端口\r\n$port = 90\r\n")
    );
}

#[test]
fn a_large_patch_is_held_under_five_times() {
    let peak_bytes = |worker: &str| {
        let home = Home::new().with_shapes();
        let measured = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << (0 if sys.platform == 'darwin' else 10))";
        home.write("peak.py", measured);
        let fix = format!("fix --check 'test -e done' --worker '{worker}; touch done'");
        let commands = [
            format!("{fix} --record ~/run.json"),
            "runs resume".into(),
            format!("{fix} --json --apply"),
        ];
        commands.map(|command| {
            let ran = home.shell(&format!("python3 ~/peak.py rtk {command}"));
            ran.exits(0).stdout.trim().parse::<usize>().unwrap()
        })
    };
    let large = peak_bytes("for n in $(seq 20); do seq -f %0999g 500 > f$n; done");
    for (large, idle) in large.into_iter().zip(peak_bytes("true")) {
        assert!(large - idle < 50_000_000, "{large} {idle}");
    }
}

#[test]
fn a_workers_change_is_merged_with_the_uncommitted_work_that_it_dropped() {
    let stashing = "git stash -q; sed -i s/bad/good/ a";
    let restoring = "git checkout -q a; sed -i s/bad/good/ a";
    let learning = "grep -q uncommitted || git stash -q; sed -i s/bad/good/ a";
    let cleaning = "git clean -fdq; mkdir -p lib; echo x > lib/new.py; sed -i s/bad/good/ a";
    let sharing = "git stash -q; printf 'good\\ntwo\\n' > a";
    let popping = "git stash -q; git stash pop; sed -i 's/bad/good/; /bug/d' a";
    for (mine, worker, expected) in [
        ("bad\nmine\n", stashing, Some("good\nmine\n")),
        ("bad\nmine\n", cleaning, Some("good\nmine\n")),
        ("bad\nmine\n", restoring, Some("good\nmine\n")),
        ("bad mine\n", stashing, None),
        ("bad\none\ntwo\n", sharing, Some("good\ntwo\none\ntwo\n")),
        ("bad\none\ntwo\nbug\n", popping, Some("good\none\ntwo\n")),
        ("bad mine\n", learning, Some("good mine\n")),
        ("bda\n", "sed -i s/bda/good/ a", Some("good\n")),
        ("bad\nbug\n", "echo good > a", Some("good\n")),
    ] {
        let home = Home::new();
        home.write("work/a", "bad\n").branch_off();
        home.write("work/a", mine).write("work/lib/draft.py", "x");
        let check = "grep -q good a && ! grep -q bug a";
        let ran = home.run(&["fix", "--apply", "--check", check, "--worker", worker]);
        assert_eq!(
            home.read("work/a"),
            expected.unwrap_or(mine),
            "{worker}: {}",
            ran.stderr
        );
        assert!(home.path("work/lib/draft.py").exists(), "{worker}");
        if expected.is_none() {
            ran.says("uncommitted");
        }
    }
}
