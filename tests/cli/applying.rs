//! How a patch reaches the user's tree.

use std::fs::File;
use std::process::Child;

use rustix::process::Signal;
use sha2::{Digest, Sha256};

use crate::signal;
use crate::support::project::{BUGGY, COMMIT, edit};
use crate::support::{Endpoint, Home, Ran, wait_until};

pub(crate) const NOTHING_TO_DO: [&str; 5] = ["fix", "--check", "true", "--worker", "false"];
/// Every name with its mode and owner, and every byte.
const LOOK: &str =
    "find . -name .git -prune -o -exec ls -ldn {} + | awk '{print $1, $3, $4, $9}' | sort
    find . -name .git -prune -o -type f -exec cksum {} + | sort";

pub(crate) fn look(home: &Home) -> String {
    home.shell(LOOK).exits(0).stdout
}

pub(crate) fn kill(mut child: Child) {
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
