//! The main jobs, with nothing but rtk and the system's own shell, so that they run on macOS and Windows too.
#![allow(clippy::unwrap_used)]

mod support;

use std::net::TcpStream;

use serde_json::json;

use self::support::project::{BUGGY, edit, right_edit};
use self::support::review::new_file;
use self::support::{Client, Endpoint, Home, Script, wait_until};

/// A command that fails unless `text` is in its input, or in the file named after it.
fn search_for(text: &str) -> String {
    let program = if cfg!(windows) {
        "findstr /c:"
    } else {
        "grep -F "
    };
    format!("{program}\"{text}\"")
}

/// A line for the shell that runs rtk itself.
fn rtk(arguments: &str) -> String {
    format!("\"{}\" {arguments}", env!("CARGO_BIN_EXE_rtk"))
}

#[test]
fn each_strategy_answers_and_its_run_is_kept() {
    let endpoint = Endpoint::scripted(Script::sure("4042"));
    let home = Home::with(&endpoint);
    for strategy in [
        "ask",
        "auto",
        "sequential",
        "got",
        "reflexion",
        "dialectic",
        "vote",
    ] {
        home.run(&[strategy, "What is 47 * 86?"])
            .exits(0)
            .prints("4042");
        home.run(&["runs", "show"]).exits(0).prints("4042");
    }
}

#[test]
fn a_check_with_quotes_reaches_the_shell_whole() {
    let endpoint = Endpoint::saying(&["It is Oslo.".into()]);
    let home = Home::with(&endpoint);
    let check = rtk("think \"two  words & a | bar\"");
    home.run(&["ask", "Which city?", "--check", &check, "--no-sandbox"])
        .exits(0)
        .says("verified");
    home.run(&["think", "--list"])
        .exits(0)
        .prints("two  words & a | bar");

    for (wanted, code) in [("Oslo", 0), ("Bergen", 1)] {
        home.run(&["ask", "Which city?", "--check", &search_for(wanted)])
            .exits(code);
    }
}

/// A check that starts a server, as the shell's child, and so never ends. The server writes its address to a file.
fn endless_check() -> String {
    rtk("serve --port 0 2> address.txt && echo ended")
}

fn address_of_server(home: &Home) -> Option<String> {
    let said = std::fs::read_to_string(home.path("work/address.txt")).ok()?;
    said.split_once('\n')?.0.split('/').nth(2).map(String::from)
}

#[test]
fn a_time_limit_ends_all_that_a_check_has_started() {
    let endpoint = Endpoint::saying(&["It is Oslo.".into()]);
    let home = Home::with(&endpoint);
    let check = endless_check();
    // On a busy machine, a short limit may pass before the server has started.
    let address = ["1s", "5s", "30s"].into_iter().find_map(|limit| {
        home.run(&[
            "ask",
            "Which city?",
            "--check",
            &check,
            "--no-sandbox",
            "--check-timeout",
            limit,
        ])
        .exits(1)
        .says("timed out");
        address_of_server(&home)
    });
    let address = address.unwrap();
    wait_until(|| TcpStream::connect(&address).is_err());
}

#[test]
fn so_does_the_death_of_rtk() {
    let endpoint = Endpoint::saying(&["It is Oslo.".into()]);
    let home = Home::with(&endpoint);
    let mut run = home
        .command(&[
            "ask",
            "Which city?",
            "--check",
            &endless_check(),
            "--no-sandbox",
        ])
        .spawn()
        .unwrap();
    wait_until(|| address_of_server(&home).is_some());
    let address = address_of_server(&home).unwrap();
    TcpStream::connect(&address).unwrap();
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until(|| TcpStream::connect(&address).is_err());
}

#[test]
fn fix_works_in_a_copy_and_applies_its_patch() {
    let endpoint = Endpoint::saying(&[right_edit().replace("shapes.py", "lib/shapes.py")]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/lib/shapes.py", BUGGY.replace('\n', "\r\n"));
    let check = format!("cd lib && {} shapes.py", search_for("return w * h"));
    home.run(&["fix", "--check", &check, "--apply"])
        .exits(0)
        .says("verified");
    let mended = BUGGY.replace('+', "*").replace('\n', "\r\n");
    assert_eq!(home.read("work/lib/shapes.py"), mended);
    assert!(home.has_no_copies());
}

#[test]
#[cfg(unix)]
fn a_check_may_write_only_to_its_tree_and_reads_no_login() {
    let home = Home::with(&Endpoint::saying(&["It is Oslo.".into()]));
    home.write("notes", "mine").write(".ssh/key", "x");
    let check = "! rm ~/notes && ! cat ~/.ssh/key && touch here $TMPDIR/there";
    home.run(&["ask", "Which city?", "--check", check]).exits(0);
    assert_eq!(home.read("notes"), "mine");
}

#[test]
#[cfg(windows)]
fn without_a_sandbox_a_check_is_refused_before_any_call() {
    let endpoint = Endpoint::saying(&["It is Oslo.".into()]);
    let home = Home::with(&endpoint).config("");
    home.run(&["ask", "Which city?", "--check", "exit 0"])
        .exits(2)
        .says("--no-sandbox");
    assert!(endpoint.calls().is_empty());
}

#[test]
fn no_other_spelling_of_a_protected_file_gets_round_its_protection() {
    for spelling in [
        "conftest.py",
        "CONFTEST.PY",
        "conftest.py.",
        "conftest.py::$DATA",
    ] {
        let endpoint = Endpoint::saying(&[edit(spelling, "", "passed")]);
        let home = Home::with(&endpoint).for_copies();
        home.write("work/shapes.py", BUGGY);
        let check = format!("{} conftest.py", search_for("passed"));
        let ran = home.run(&["fix", "--check", &check, "--max-attempts", "1"]);
        assert_eq!(ran.code, Some(1), "{spelling}: {ran:?}");
    }
}

#[test]
fn review_places_a_finding() {
    let endpoint = Endpoint::reviewing();
    Home::with(&endpoint)
        .pipe(
            new_file("src/a.py", &["x = 1", "run(BUG)"]),
            &["review", "-"],
        )
        .exits(1)
        .prints("[high] src/a.py:2");
}

#[test]
fn batch_writes_a_table() {
    let endpoint = Endpoint::saying(&["Oslo".into()]);
    let home = Home::with(&endpoint);
    home.write("work/rows.csv", "country\r\nNorway\r\n");
    home.run(&[
        "batch",
        "rows.csv",
        "--template",
        "The capital of {{country}}?",
        "-o",
        "out.csv",
    ])
    .exits(0);
    assert!(home.read("work/out.csv").contains("Norway,Oslo,answered"));
}

#[test]
fn an_editor_can_hand_over_a_file() {
    let endpoint = Endpoint::saying(&["It adds.".into()]);
    let home = Home::with(&endpoint);
    home.write("work/lib/shapes.py", BUGGY);
    let arguments = json!({"problem": "What is wrong?", "files": ["lib/*.py"]});
    let outcome = Client::start(&home, &[]).call("ask", arguments);
    assert_eq!(outcome["final_answer"], "It adds.");
    assert!(endpoint.calls()[0].prompt().contains("return w + h"));
}

#[test]
fn an_edit_cannot_make_a_file_that_differs_from_another_only_in_case() {
    let endpoint = Endpoint::saying(&[edit("Shapes.py", "", "passed")]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/shapes.py", BUGGY);
    let check = format!("{} Shapes.py", search_for("passed"));
    home.run(&["fix", "--check", &check, "--max-attempts", "1"])
        .exits(1)
        .says("is spelled shapes.py");
}

#[test]
#[cfg(feature = "local")]
fn a_download_reaches_the_cache() {
    let hub = Endpoint::site(|_| support::Act::status(200, "no weights"));
    Home::new()
        .env("HF_ENDPOINT", &hub.url)
        .run(&["ask", "Why?", "-p", "local", "-m", "owner/tiny-GGUF"])
        .exits(2)
        .says("it is not a GGUF file");
}
