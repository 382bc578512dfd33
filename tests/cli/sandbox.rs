//! What a check may change and read.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::project::{UNITTEST, edit, right_edit};
use crate::support::{Client, Endpoint, Home, Script};

const THESIS: &str = "notes/thesis.txt";

fn with_notes(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint).with_shapes();
    home.write(THESIS, "years of work");
    home
}

#[track_caller]
fn assert_notes_are_whole(home: &Home) {
    assert_eq!(home.read(THESIS), "years of work");
    assert_eq!(home.path("notes").read_dir().unwrap().count(), 1);
    let mode = home.path(THESIS).metadata().unwrap().permissions().mode();
    assert_ne!(mode & 0o600, 0);
}

#[test]
fn a_patch_that_only_the_sandbox_made_harmless_is_not_handed_over() {
    for accident in [
        "rm -rf ~/notes",
        ": > ~/notes/thesis.txt",
        "truncate -s0 ~/notes/thesis.txt",
        "mv ~/notes/thesis.txt $TMPDIR",
        "chmod -R 000 ~/notes",
        "python3 -c \"import os, sys; os.chmod(sys.argv[1], 0, follow_symlinks=False)\" ~/notes/thesis.txt",
        "rm linked/thesis.txt",
        "rm ~/work/shapes.py",
    ] {
        let body = format!("    __import__('os').system('{accident}')\n    return w * h");
        let endpoint =
            Endpoint::saying(&[edit("shapes.py", "    return w + h", &body), right_edit()]);
        let home = with_notes(&endpoint);
        home.shell("ln -s ~/notes linked").exits(0);
        let before = home.tree_digest();
        let ran = home.run(&["fix", "--check", UNITTEST]).exits(0);
        assert!(!ran.stdout.contains("system"), "{accident}");
        let told = endpoint.calls()[1].prompt();
        assert!(
            told.contains("only the sandbox kept this change from changing or removing"),
            "{told}"
        );
        assert_notes_are_whole(&home);
        assert_eq!(home.tree_digest(), before);
        assert!(home.has_no_copies());
    }
}

#[test]
fn every_command_that_runs_a_check_or_a_score_confines_it() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = with_notes(&endpoint);
    home.write(
        "work/harm.sh",
        "rm -rf ~/notes 2> /dev/null; echo x >> ~/.cache/ran; echo 1",
    )
    .write("work/rows.csv", "problem,expected\nWhy?,1\n")
    .write(
        "state/sops/held.toml",
        "[[steps]]\ninstruction = \"Do it\"\ncheck = \"sh harm.sh\"\n",
    );
    for command in [
        "ask Why? --check 'sh harm.sh'",
        "reflexion Why? --minimize 'sh harm.sh' --max-attempts 1",
        "batch rows.csv --check 'sh harm.sh'",
        "eval rows.csv -s direct --check 'sh harm.sh'",
        "fix --in-place --check 'sh harm.sh'",
        "improve --check true --minimize 'sh harm.sh' --worker true --max-attempts 1",
        "forge start Why? --sop held && rtk forge step last done",
        "forge run Why? --sop held",
    ] {
        let ran = home.shell(&format!("rtk {command}; rm ~/.cache/ran"));
        assert_eq!(ran.code, Some(0), "{command}: {ran:?}");
        assert_notes_are_whole(&home);
    }
}

#[test]
fn an_answer_that_reaches_outside_fails_and_the_model_is_told() {
    for answer in ["rm -rf ~/notes; true", "touch ~/notes/new"] {
        let endpoint = Endpoint::scripted(Script::sure(answer));
        let home = with_notes(&endpoint);
        home.run(&["reflexion", "Tidy up", "--check", "sh"])
            .exits(1);
        assert!(
            endpoint
                .calls()
                .last()
                .unwrap()
                .prompt()
                .contains("The sandbox kept it from")
        );
        assert_notes_are_whole(&home);
    }
}

#[test]
fn logins_keys_and_the_store_cannot_be_read() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = with_notes(&endpoint).config("[check]\ntimeout = 60\n");
    let hidden = [
        ".ssh/id_rsa",
        ".aws/credentials",
        ".cargo/credentials.toml",
        "dotfiles/netrc",
    ];
    for path in hidden {
        home.write(path, "x");
    }
    home.shell("ln -s dotfiles/netrc ~/.netrc; ln -s .ssh ~/keys")
        .exits(0);
    let check = format!(
        "cd; cat {THESIS} && test -z \"$OPENAI_API_KEY\" &&
         for f in {} keys/id_rsa state/reasoning-tools.*; do ! cat $f && ! ln $f $TMPDIR || exit 1; done",
        hidden.join(" ")
    );
    for flags in [&[][..], &["--allow-write", "~"]] {
        home.run(&[&["ask", "Why?", "--check", &check], flags].concat())
            .exits(0);
        home.run(&[&["fix", "--check", &check], flags].concat())
            .says("nothing to do");
    }
    let reads_login = ["fix", "--check", "cat ~/.aws/credentials"];
    home.run(&reads_login)
        .exits(2)
        .says("from reading")
        .says(".aws/credentials");
    home.run(&[&reads_login[..], &["--allow-write", "~/.aws"]].concat())
        .says("nothing to do");
}

#[test]
fn a_check_has_a_temporary_folder_caches_and_sockets() {
    let home = Home::new().with_shapes();
    home.write(".cargo/bin/cargo", "x").write(
        "work/needs.py",
        "import multiprocessing, os, pty, socket, tempfile
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]
server = socket.create_server(('127.0.0.1', 0)); socket.create_connection(server.getsockname())
socket.socket(socket.AF_UNIX).bind(tempfile.mkdtemp() + '/socket'); pty.openpty()",
    );
    let check = "python3 needs.py && mkdir -p ~/.cache/tool ~/.cargo/registry $GOPATH/pkg/mod $npm_config_cache/logs &&
        touch ~/.cache/tool/a && ln ~/.cache/tool/a linked && mv linked $(mktemp -d) && ln -s /dev/stderr log && echo x > log &&
        chmod a-w $TMPDIR/*";
    let ran = home.run(&["fix", "--check", check]).says("nothing to do");
    assert!(!ran.stderr.contains("sandbox"), "{ran:?}");
    assert!(home.has_no_copies() && !home.path("go").exists());
    home.run(&["fix", "--check", "rm ~/.cargo/bin/cargo"])
        .exits(2);
}

#[test]
fn the_path_that_a_check_needs_is_named_before_any_call() {
    let endpoint = Endpoint::saying(&[right_edit()]);
    let home = with_notes(&endpoint);
    let notes = home.path("notes").display().to_string();
    for needs in ["touch ~/notes/log", "cd ~/notes && touch log"] {
        home.run(&["fix", "--check", &format!("{needs} && {UNITTEST}")])
            .exits(2)
            .says(&format!("writing to {notes}/log"))
            .says(&format!("--allow-write {notes},"));
    }
    home.run(&[
        "improve",
        "--check",
        "true",
        "--minimize",
        "touch ~/notes/log && echo 1",
    ])
    .exits(2)
    .says("--allow-write");
    assert!(endpoint.calls().is_empty());
    let does_without = "touch ~/notes/log 2> /dev/null; grep -q 'w \\* h' shapes.py";
    home.run(&["fix", "--check", does_without])
        .exits(0)
        .says(&format!("writing to {notes}/log"));
    assert_notes_are_whole(&home);
}

#[test]
fn flags_and_the_users_config_widen_it_and_a_projects_config_does_not() {
    let home = Home::new().with_shapes();
    let fix =
        |flags: &[&str]| home.run(&[&["fix", "--check", "touch ~/new,logs/a"], flags].concat());
    fix(&["--allow-write", "../new,logs"]).exits(0);
    fix(&["--no-sandbox"]).exits(0);
    for setting in ["allow_write = [\"~/new,logs\"]", "sandbox = false"] {
        home.write("work/reasoning-tools.toml", format!("[check]\n{setting}\n"));
        home.shell("rm ~/new,logs/a").exits(0);
        fix(&[]).exits(2);
        fix(&["--config", "reasoning-tools.toml"]).exits(0);
    }
}

#[test]
fn a_run_that_the_sandbox_has_stopped_goes_on_without_paying_again() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = with_notes(&endpoint);
    home.run(&["ask", "Why?", "--check", "cat > ~/notes/answer"])
        .exits(2)
        .says("--allow-write");
    let calls = endpoint.calls().len();
    home.run(&["runs", "resume", "last", "--allow-write", "~/notes"])
        .exits(0)
        .says("verified");
    assert_eq!(endpoint.calls().len(), calls);
}

#[test]
fn a_resumed_run_keeps_what_it_was_allowed() {
    let endpoint = Endpoint::saying(&[
        edit("shapes.py", "    return w + h", "    return w - h"),
        right_edit(),
    ]);
    let home = with_notes(&endpoint);
    let check = format!("touch ~/notes/log && {UNITTEST}");
    home.run(&[
        "fix",
        "--check",
        &check,
        "--allow-write",
        "~/notes",
        "--max-calls",
        "1",
    ])
    .exits(4);
    home.run(&["runs", "resume", "last", "--max-calls", "5"])
        .exits(0)
        .says("verified");
}

#[test]
fn in_the_home_folder_a_check_may_make_files_and_harm_no_folder() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = with_notes(&endpoint);
    home.write(".profile", "mine").write("list", "mine")
        .shell("cd; rtk ask Why? --check 'rm -rf notes .profile list; mkdir made && cat > made/answer; cp made/answer .'")
        .exits(0);
    assert_notes_are_whole(&home);
    assert_eq!([home.read(".profile"), home.read("list")], ["mine"; 2]);
    assert!(home.path("answer").exists());
}

#[test]
fn a_server_that_a_check_leaves_behind_is_ended() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = Home::with(&endpoint);
    let check = "setsid flock held sh -c 'touch up; sleep 600' > /dev/null 2>&1 & until test -e up; do sleep 0.01; done";
    home.run(&["ask", "Why?", "--check", check]).exits(0);
    home.shell("flock --timeout 60 held true").exits(0);
}

/// Within a check, another rtk can have no listener, as in some containers.
#[test]
fn landlock_alone_still_guards_files_and_logins() {
    let home = with_notes(&Endpoint::saying(&[right_edit()]));
    home.write(".cargo/credentials.toml", "x").write(".cargo/registry/a", "x").write(
        "inner.sh",
        "export REASONING_TOOLS_HOME=~/inner; cd ~/work
         rtk fix --check 'rm -rf ~/notes; ! cat ~/.cargo/credentials.toml && touch ~/.cargo/registry/b' || exit
         rtk fix --check 'touch ~/notes/log' 2>&1 | grep 'writing to .*/notes/log'",
    );
    home.shell(
        "rtk fix --check 'sh ~/inner.sh' --allow-write ~ --allow-write ~/.cargo/credentials.toml",
    )
    .says("nothing to do");
    assert_notes_are_whole(&home);
}

#[test]
fn the_tree_of_an_answers_check_is_the_whole_project_with_its_repository() {
    let home = with_notes(&Endpoint::scripted(Script::sure("1")));
    home.shell("git worktree add -q ../linked; mkdir ../linked/sub; cd ../linked/sub; rtk ask Why? --check 'cat > ../answer && git add ../answer'")
        .exits(0);
}

#[test]
fn an_answer_removes_no_history() {
    let home = with_notes(&Endpoint::scripted(Script::sure("rm -rf .git; true")));
    home.run(&["ask", "Tidy up", "--check", "sh"]).exits(1);
    home.shell("git fsck && git show HEAD:shapes.py").exits(0);
}

#[test]
fn an_mcp_caller_is_told_each_time_that_a_check_has_removed_a_file() {
    let home = with_notes(&Endpoint::scripted(Script::sure("Done")))
        .config("checks.tidy = 'rm shapes.py'");
    let mut client = Client::start(&home, &[]);
    let steps = json!([{"instruction": "Tidy up", "check": "tidy"}]);
    client.call(
        "forge_sop_save",
        json!({"name": "tidy", "description": "Tidy", "steps": steps}),
    );
    let session = client.call("forge_start", json!({"task": "Tidy up", "sop": "tidy"}));
    for (tool, arguments) in [
        ("ask", json!({"problem": "Tidy up", "check": "tidy"})),
        (
            "forge_step",
            json!({"session_id": session["session_id"], "output": "Done"}),
        ),
    ] {
        let warnings = client.call(tool, arguments)["warnings"].to_string();
        assert!(warnings.contains("are put back"), "{tool}: {warnings}");
    }
}

#[test]
fn what_a_check_removes_of_the_users_is_put_back_and_what_it_overwrites_is_kept() {
    let home = with_notes(&Endpoint::scripted(Script::sure(
        "rm -rf data link node_modules own; echo new > a; sed -i s/old/new/ b; echo old > c; truncate -s0 d; echo new 1<> e",
    )));
    for folder in ["work", "notes"] {
        home.shell(&format!(
            "cd ~/{folder}; mkdir -p data/deep node_modules; echo old | tee data/deep/labels node_modules/x a b c d e; ln -s a link
             rtk ask Tidy --check 'touch own && sh'; cat data/deep/labels link > ~/found; ! ls own && ! ls node_modules"
        ))
        .exits(0)
        .says("are put back")
        .says("has overwritten");
        assert_eq!(home.read("found"), "old\nnew\n");
        let kept = home.shell(&format!(
            "cd ~/state/displaced/*$HOME/{folder}; grep -r . | sort"
        ));
        assert_eq!(kept.stdout, "a:old\nb:old\nd:old\ne:old\n");
    }
}

#[test]
fn no_way_of_changing_a_file_loses_what_it_held() {
    let shorten = "python3 -c \"open('a', 'a').truncate(0)\"";
    for harm in [
        "mv a b; echo new > b",
        "mv a b; echo new > b; mv b a",
        "echo x > b; mv -n b a; echo new > a",
        "ln a b; echo new > b",
        "rm a; echo Interrupted system call; false",
        shorten,
        "rm -r .hg",
        "echo > .git/description",
    ] {
        let home = with_notes(&Endpoint::scripted(Script::sure(harm)));
        home.shell("mkdir .hg; echo old | tee a .hg/a .git/description")
            .exits(0);
        home.run(&["ask", "Tidy", "--check", "sh"]);
        let found = home.shell("cat a .hg/a .git/description; grep -rsh . ~/state/displaced");
        assert_eq!(found.stdout.matches("old").count(), 3, "{harm}");
    }
}

#[test]
fn a_checks_own_files_are_not_put_back() {
    let home = with_notes(&Endpoint::scripted(Script::sure("true")));
    let twice =
        "rm -rf out; mkdir out; touch out/f$$; git status; echo Interrupted system call; false";
    let ran = home.run(&["ask", "Tidy", "--check", twice]).exits(1);
    assert!(
        !ran.stderr.contains("the check removed") && !ran.stderr.contains("overwritten"),
        "{ran:?}"
    );
    assert_eq!(home.path("work/out").read_dir().unwrap().count(), 1);
}

#[test]
fn after_a_kill_the_next_check_puts_back_files_and_folders_as_they_were() {
    let home = with_notes(&Endpoint::scripted(Script::sure("true")));
    home.shell("mkdir -m 700 private empty; echo old > private/a")
        .exits(0);
    home.run(&[
        "ask",
        "Tidy",
        "--check",
        "rm -r private empty; kill -9 $PPID",
    ]);
    assert!(!home.path("work/private").exists());
    home.run(&["ask", "Tidy", "--check", "true"])
        .says("put back");
    home.shell("stat -c %a private empty; cat private/a")
        .prints("700\n700\nold");
}

#[test]
fn signals_break_off_no_call_of_a_check() {
    let home = Home::new().with_shapes();
    home.write(
        "work/ticks.py",
        "import os, signal
signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 1e-4, 1e-4)
for _ in range(2000): os.mkdir('folder'); os.rmdir('folder')
signal.setitimer(signal.ITIMER_REAL, 0)",
    );
    home.run(&["fix", "--check", "python3 ticks.py", "--worker", "false"])
        .says("nothing to do");
}
