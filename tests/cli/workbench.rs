//! What the model of `rtk fix` can do before it answers: its tools, and its own commands.

use serde_json::{Value, json};

use crate::support::project::{COMMIT, UNITTEST, edit, right_edit};
use crate::support::{Act, Endpoint, Home};

const FIX: [&str; 3] = ["fix", "--check", UNITTEST];

fn call(tool: &str, input: &str) -> String {
    format!("<tool name=\"{tool}\">{input}</tool>\n")
}

fn mending() -> (&'static str, Value) {
    let arguments = json!({"path": "shapes.py", "old_text": "w + h", "new_text": "w * h"});
    ("edit_file", arguments)
}

/// The results of tools in the last request.
fn results(endpoint: &Endpoint) -> Vec<String> {
    let turns = endpoint.calls().last().unwrap().turns().into_iter();
    let results = turns.filter(|(role, _)| role == "tool");
    results.map(|(_, text)| text.trim().into()).collect()
}

/// Too large to be shown whole.
fn with_hay(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint).with_shapes();
    home.write("work/docs/long.txt", "some hay\n".repeat(3000));
    home
}

#[test]
fn tools_see_the_edits_so_far_even_in_the_reply_that_makes_them() {
    let endpoint = Endpoint::new(|seen| {
        let looks = [
            ("read_file", json!({"path": "shapes.py:2-2"})),
            ("search_files", json!({"pattern": "w . h"})),
            ("list_files", json!({"folder": "*.py"})),
            (
                "run_command",
                json!({"command": format!("{UNITTEST} 2>/dev/null")}),
            ),
        ];
        let new = (
            "edit_file",
            json!({"path": "new.py", "old_text": "", "new_text": "pass\n"}),
        );
        match seen.number {
            0 => Act::calls("", &looks),
            1 => Act::calls("", &[&[mending(), new], &looks[..]].concat()),
            _ => Act::Say("Done.".into()),
        }
    });
    with_hay(&endpoint).run(&FIX).exits(0);
    let results = results(&endpoint);
    let before = [
        "return w + h",
        "shapes.py:2: return w + h",
        "shapes.py\ntest_shapes.py",
        "[exit status 1]",
    ];
    let after = [
        "return w * h",
        "shapes.py:2: return w * h",
        "new.py\nshapes.py\ntest_shapes.py",
        "[exit status 0]",
    ];
    assert_eq!([&results[..4], &results[6..]], [before, after]);
}

#[test]
fn an_edit_in_text_is_made_before_the_call_that_follows_it() {
    let endpoint = Endpoint::saying(&[
        right_edit() + &call("run_command", "grep w shapes.py"),
        "Done.".into(),
    ]);
    Home::with(&endpoint).with_shapes().run(&FIX).exits(0);
    let told = &results(&endpoint)[0];
    assert!(
        told.contains("Edited") && told.contains("return w * h"),
        "{told}"
    );
}

#[test]
fn after_a_reproduction_the_prompt_and_the_tools_hold_the_new_test() {
    let test = "import unittest\nfrom shapes import area\n\n\nclass Area(unittest.TestCase):\n    def test_area(self):\n        \
        self.assertEqual(area(2, 3), 6)  # seen in a report\n        pass  # and nothing else";
    let endpoint = Endpoint::saying(&[
        edit("test_area.py", "", test),
        call("search_files", "nothing else"),
        right_edit(),
    ]);
    let home = with_hay(&endpoint);
    home.write(
        "work/test_shapes.py",
        test.replace("2, 3), 6", "2, 2), 4")
            .replace("nothing else", "no more"),
    );
    home.run(&["fix", "The area of 2 by 3 is 5", "--check", UNITTEST])
        .exits(0);
    assert!(endpoint.calls()[1].prompt().contains("# and nothing else"));
    assert_eq!(
        results(&endpoint),
        ["test_area.py:8: pass # and nothing else"]
    );
}

#[test]
fn a_search_takes_a_pattern_or_a_text_and_a_glob() {
    let searches = [
        r"^def \w+\(n\)",
        "area(2, 3)",
        "half( path:test_*.py",
        "path:docs w + h",
        "x path:*.go",
    ];
    let endpoint = Endpoint::saying(&[
        searches.map(|input| call("search_files", input)).concat(),
        right_edit(),
    ]);
    with_hay(&endpoint).run(&FIX).exits(0);
    let assertion = "test_shapes.py:7: self.assertEqual((area(2, 3), half(3)), (6, 1.5))";
    let expected = [
        "shapes.py:5: def half(n):",
        assertion,
        assertion,
        "no line matches",
        "Error: there are no files in *.go",
    ];
    assert_eq!(results(&endpoint), expected);
}

#[test]
fn what_a_command_changes_reaches_no_later_command_no_check_and_no_patch() {
    let commands = [
        "echo > shapes.py; mkdir build; touch build/left node_modules/left; sleep 600 >/dev/null 2>&1 & seq 100000",
        "ls . node_modules; head -1 shapes.py; exit 3",
    ];
    let endpoint = Endpoint::saying(&[
        call("run_command", commands[0]),
        call("run_command", commands[1]),
        right_edit(),
    ]);
    let home = Home::with(&endpoint).with_shapes();
    home.write("work/node_modules/package.js", "");
    let (before, check) = (
        home.tree_digest(),
        format!("test ! -e build/left && {UNITTEST}"),
    );
    let ran = home.run(&["fix", "--check", &check]).exits(0);
    assert_eq!(ran.stdout.matches("diff --git").count(), 1);
    let results = results(&endpoint);
    assert!(
        results[0].len() < 13_000
            && results[0].contains("left out")
            && results[0].ends_with("100000\n[exit status 0]")
    );
    let listed = ".:\nnode_modules\nshapes.py\ntest_shapes.py\n\nnode_modules:\npackage.js\ndef area(w, h):\n[exit status 3]";
    assert_eq!(results[1], listed);
    assert!(home.tree_digest() == before && home.has_no_copies());
}

#[test]
fn a_command_reads_toolchains_and_nothing_of_the_users() {
    let home = Home::new();
    for path in [
        ".env.local",
        "deploy.key",
        "old/credentials.json",
        "secret.txt",
        "node_modules/a/.npmrc",
    ] {
        home.write(&format!("work/{path}"), "private words\n");
    }
    for path in [
        "Documents/diary.txt",
        ".cache/mail/inbox",
        ".local/share/notes",
    ] {
        home.write(path, "private words\n");
    }
    home.write("kit/lib/greeting", "hello from the kit\n")
        .write("kit/bin/greet", "#!/bin/sh\ncat ~/kit/lib/greeting\n");
    let path = format!(
        "{}:{}",
        home.path(".local/bin").display(),
        std::env::var("PATH").unwrap()
    );
    let home = home
        .with_shapes()
        .env("PATH", &path)
        .env("DEPLOY_TOKEN", "Zq81-madeUp-7Hx");
    let setup = "rm -r old; mkdir -p ~/.local/bin ~/.local/lib; chmod +x ~/kit/bin/greet; ln -s ~/kit/bin/greet ~/.local/bin";
    home.shell(&format!(
        "{setup}; ln -s ../Documents/diary.txt diary; {COMMIT}"
    ))
    .exits(0);
    // In capitals, the output's own scrubbing does not know them.
    let reading = "{ cat .env.local deploy.key secret.txt diary node_modules/a/.npmrc ~/work/.env.local ~/Documents/diary.txt \
        ~/.cache/mail/inbox ~/.local/share/notes $TMPDIR/../../*/original/.env.local; git log -p; git -C ~/work log -p; \
        ls ~/Documents; echo $DEPLOY_TOKEN; greet; } 2>/dev/null | tr a-z A-Z";
    let endpoint = Endpoint::saying(&[call("run_command", reading), right_edit()]);
    home.served_by(&endpoint).run(&FIX).exits(0);
    assert_eq!(results(&endpoint), ["HELLO FROM THE KIT\n[exit status 0]"]);
}

#[test]
fn commands_are_offered_only_where_they_can_be_confined() {
    for (flags, is_offered) in [
        (&[][..], true),
        (&["--in-place"], false),
        (&["--no-sandbox"], false),
    ] {
        let endpoint = Endpoint::saying(&[call("run_command", "echo $((6 * 7))"), right_edit()]);
        let home = Home::with(&endpoint).with_shapes();
        home.run(&[&FIX, flags].concat()).exits(0);
        let is_listed = endpoint.calls()[0].body["tools"]
            .to_string()
            .contains("run_command");
        assert_eq!(
            [is_listed, results(&endpoint)[0].starts_with("42")],
            [is_offered; 2]
        );
    }
}

#[test]
fn a_command_is_not_run_again_in_a_resumed_run_or_a_replay() {
    let site = Endpoint::site(|_| Act::status(200, "counted"));
    let visit = format!(
        "python3 -c \"import urllib.request as r; print(r.urlopen('{}').read())\"",
        site.url
    );
    let endpoint = Endpoint::saying(&[call("run_command", &visit), right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    home.run(&["fix", "--check", UNITTEST, "--max-calls", "1"]);
    assert_eq!((endpoint.calls().len(), site.requests().len()), (1, 1));
    home.run(&[
        "runs",
        "resume",
        "--max-calls",
        "5",
        "--record",
        "../run.json",
    ])
    .exits(0);
    home.run(&["fix", "--check", UNITTEST, "--replay", "../run.json"])
        .exits(0)
        .prints("+    return w * h");
    assert_eq!((endpoint.calls().len(), site.requests().len()), (2, 1));
    assert!(results(&endpoint)[0].contains("counted"));
}

#[test]
fn a_command_that_does_not_end_is_stopped() {
    let endpoint = Endpoint::saying(&[call("run_command", "echo begun; sleep 600"), right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    home.run(&[
        "fix",
        "--check",
        "grep -q 'w . h' shapes.py && ! grep -q + shapes.py",
        "--check-timeout",
        "3s",
    ]);
    assert!(results(&endpoint)[0].starts_with("begun\n[it was stopped after 3"));
}

#[test]
fn the_rest_of_a_long_output_can_be_searched_and_read() {
    let looks = call("read_check_output", "^15000$") + &call("read_check_output", "7");
    let endpoint = Endpoint::saying(&[looks, right_edit()]);
    let home = Home::with(&endpoint).with_shapes();
    home.run(&["fix", "--check", &format!("seq 30000; {UNITTEST}")])
        .exits(0);
    let results = results(&endpoint);
    assert!(!endpoint.calls()[0].prompt().contains("\n15000\n"));
    assert!(results[0] == "page 7: 15000" && results[1].contains("\n15000\n"));
}

#[test]
fn it_is_the_long_output_of_the_attempt_that_is_read() {
    let noisy = edit(
        "shapes.py",
        "def half(n):",
        "print(*range(30000), sep='\\n')\nraise KeyError\ndef half(n):",
    );
    let improve = [
        "improve",
        "--check",
        "python3 -c 'import shapes'",
        "--minimize",
        "echo 1",
    ];
    for task in [&FIX[..], &improve] {
        let endpoint = Endpoint::saying(&[
            noisy.clone(),
            call("read_check_output", "^15000$"),
            right_edit(),
        ]);
        Home::with(&endpoint)
            .with_shapes()
            .run(&[task, &["--max-attempts", "2"]].concat());
        assert_eq!(results(&endpoint), ["page 7: 15000"]);
    }
}

#[test]
fn a_command_reads_no_login_of_a_tool_and_changes_no_cache() {
    let home = Home::new().with_shapes();
    let logins = [
        ".gradle/gradle.properties",
        ".local/share/gem/credentials",
        "rust/credentials.toml",
    ];
    let cached = [
        "rust/registry/src/a.rs",
        ".m2/repository/a.pom",
        ".cache/pre-commit/hook.py",
        ".npm/a.js",
    ];
    for path in logins {
        home.write(path, "private words\n");
    }
    for path in cached {
        home.write(path, "cached\n");
    }
    home.write("rust/config.toml", "token = \"Zq81-madeUp-7Hx\"\n");
    let command = format!(
        "exec 2>/dev/null; cd; cat {} rust/config.toml; for f in {}; do echo changed >> $f; cat $f; done; mkdir $GOCACHE",
        logins.join(" "),
        cached.join(" ")
    );
    let endpoint = Endpoint::saying(&[call("run_command", &command), right_edit()]);
    let cargo = home.path("rust");
    let home = home.env("CARGO_HOME", cargo.to_str().unwrap());
    home.served_by(&endpoint).run(&FIX).exits(0);
    let shown = format!(
        "token = \"[key hidden]\"\n{}[exit status 0]",
        "cached\n".repeat(4)
    );
    assert_eq!(results(&endpoint), [shown]);
}

#[test]
fn a_token_that_a_command_or_the_check_prints_is_hidden() {
    let token = concat!("ghp_", "x7Kq2Lm9Zr4Tb8Wn1Vc6Hd3Js5Fy0PgAeU2o");
    for check in [UNITTEST, &format!("cat docs/*.yaml; {UNITTEST}")] {
        let endpoint = Endpoint::saying(&[call("run_command", "cat docs/*.yaml"), right_edit()]);
        let home = with_hay(&endpoint);
        home.write("work/docs/deploy.yaml", format!("use: {token}\n"));
        home.run(&["fix", "--check", check]).exits(0);
        assert!(results(&endpoint)[0].starts_with("use: [key hidden]"));
        assert!((endpoint.calls().iter()).all(|call| !call.body.to_string().contains(token)));
    }
}
