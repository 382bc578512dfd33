//! What a person sees and types, in a real pseudo-terminal.

use rustix::process::Signal;
use serde_json::json;

use crate::support::terminal::{DOWN, Terminal};
use crate::support::{Act, Endpoint, Home, Script};

#[test]
fn a_session_is_typed_edited_drafted_and_saved() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(&format!("draft {}", seen.number)).reply(seen));
    let home = Home::with(&endpoint).env("EDITOR", "sh edit.sh");
    home.write(
        "work/edit.sh",
        "cp \"$1\" shown; if [ -e opened ]; then echo ' edited' >> \"$1\"; fi; touch opened",
    );
    let pasted = format!("first line\n\n{} 末尾", "long ".repeat(2000));
    let mut terminal = Terminal::run(
        &home,
        &[
            "forge", "start", "Plan", "--step", "One", "--step", "Two", "--step", "Three",
        ],
    );
    terminal
        .sees("Step 1 of 3")
        .picks(0)
        .sees("empty line")
        .types(&pasted)
        .sees("末尾")
        .types("x\x7f\n\n");
    terminal
        .sees("Step 2 of 3")
        .picks(1)
        .sees("nothing was changed")
        .sees("Step 2 of 3")
        .picks(1)
        .sees("Step 3 of 3")
        .picks(2);
    terminal
        .sees("draft 0")
        .sees("Go back")
        .types(&format!("{DOWN}{DOWN}\r"))
        .sees("What should change")
        .types("Make it shorter\r")
        .sees("draft 1")
        .sees("Go back")
        .types("\r");
    terminal
        .sees("is done")
        .sees("Save these steps")
        .types("y")
        .sees("Name")
        .types("mine\r")
        .sees("When is it used")
        .types("Planning\r")
        .exits(0);

    let trace = home.json(&["forge", "review"])["trace"].clone();
    assert_eq!(
        json!([trace[0]["output"], trace[1]["output"], trace[2]["output"]]),
        json!([pasted, format!("{pasted} edited"), "draft 1"])
    );
    assert!(home.read("work/shown").contains("senior expert:\nTwo\n"));
    assert!(endpoint.calls()[1].prompt().contains("Make it shorter"));
    assert_eq!(
        home.json(&["sop", "get", "mine"])["steps"],
        json!(["One", "Two", "Three"])
    );
}

#[test]
fn what_is_missing_is_asked_for_and_ctrl_c_loses_nothing() {
    let home = Home::new();
    let mut terminal = Terminal::run(&home, &["forge", "start"]);
    terminal
        .sees("Task")
        .types("Find it\r")
        .sees("until you stop")
        .types("\r")
        .sees("own steps")
        .types("debug: F\r");
    terminal
        .sees("Step 1 of 6")
        .picks(0)
        .sees("empty line")
        .types("seen it\n\n")
        .sees("Step 2 of 6")
        .sees("Finish here")
        .types("\x03");
    terminal.sees("rtk forge resume").exits(130);

    let mut terminal = Terminal::run(&home, &["forge", "resume"]);
    terminal
        .sees("Step 2 of 6")
        .picks(3)
        .sees("1. senior expert")
        .sees("Step 2 of 6")
        .picks(4)
        .sees("rtk forge resume")
        .exits(0);
    assert_eq!(home.json(&["forge", "list"])[0]["index"], 1);
}

#[test]
fn the_live_view_shows_a_models_escapes_as_text() {
    let home = Home::with(&Endpoint::scripted(Script::sure("\x1b]0;title\x07 42")));
    let mut terminal = Terminal::run(&home, &["got", "Why?"]);
    terminal
        .sees("★ n1 1.00 step")
        .sees("\\u{1b}]0;title")
        .sees("self-assessed")
        .sees("3 calls · 360 tokens")
        .exits(0);
    assert!(!terminal.screen.lock().unwrap().contains(&0x07));
    Terminal::run(&home, &["think", "What is 2 + 2?"])
        .sees("rtk auto")
        .exits(0);
}

#[test]
fn a_text_that_a_check_refused_can_be_submitted_again() {
    let home = Home::new();
    home.write(
        "state/sops/ship.toml",
        "steps = [{instruction = 'Test', check = 'test -e green'}, 'Report']",
    );
    let mut terminal = Terminal::run(&home, &["forge", "start", "Ship", "--sop", "ship"]);
    terminal
        .sees("Step 1 of 2")
        .picks(0)
        .sees("empty line")
        .types("All pass\n\n")
        .sees("check has failed");
    home.write("work/green", "");
    terminal.sees("Submit the refused text").types("");
    // What is left of the check may end while the menu waits.
    crate::signal(&terminal.child, Signal::CHILD);
    terminal
        .types(&format!("{}\r", DOWN.repeat(7)))
        .sees("Step 2 of 2")
        .picks(4)
        .sees("rtk forge resume")
        .exits(0);
    assert_eq!(
        home.json(&["forge", "review"])["trace"][0]["output"],
        "All pass"
    );
}

#[test]
fn a_long_finding_is_broken_between_words() {
    let endpoint = Endpoint::new(|seen| {
        let text = format!("{}::error::forged", "many words ".repeat(5));
        let lines = seen.added_lines();
        Act::findings(lines.iter().map(|line| line.finding("high", &text)))
    });
    let home = Home::with(&endpoint);
    home.write("work/a.py", "").branch_off();
    home.write("work/a.py", "run()\n");
    Terminal::run(&home, &["review", "main", "--no-refute"])
        .sees("many words\r\n  │ ::error::forged")
        .exits(1);
}

#[test]
fn a_narrow_terminal_breaks_a_stored_run_and_the_help_between_words() {
    let endpoint = Endpoint::new(|seen| Script::sure("yes").reply(seen));
    let home = Home::with(&endpoint);
    home.run(&["ask", "Is this problem so long that it must be wrapped?"])
        .exits(0);
    Terminal::of_width(40, &home, &["runs", "show"])
        .sees("  Is this problem so long that it must\r\n  be wrapped?")
        .exits(0);
    Terminal::of_width(60, &home, &["--help"])
        .sees("\r\n               thoughts")
        .exits(0);
}

#[test]
fn stored_code_is_never_broken() {
    let line = "total = first_amount - second_amount - third_amount";
    let endpoint = Endpoint::new(move |_| Act::Say(format!("```python\n{line}\n```")));
    let home = Home::with(&endpoint);
    for arguments in [&["ask", "Why?"][..], &["ask", "Why?", "--check", "true"]] {
        home.run(arguments).exits(0);
        Terminal::of_width(40, &home, &["runs", "show"])
            .sees("Answer")
            .sees(line)
            .exits(0);
    }
}
