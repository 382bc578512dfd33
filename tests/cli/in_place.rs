//! How work in the user's own tree is undone.

use crate::applying::{NOTHING_TO_DO, kill, look};
use crate::support::project::COMMIT;
use crate::support::{Home, Ran, wait_until};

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
