//! Problems and context from arguments, files and stdin.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Endpoint, Home, Ran, Script};

#[test]
fn bad_input_is_refused_before_any_call() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write("work/binary", b"\x7fELF\0\0")
        .write("work/large", "x".repeat((4 << 20) + 1))
        .write("work/half", "x".repeat(3 << 20))
        .write("work/other half", "x".repeat(3 << 20));
    for (arguments, cause) in [
        (&["auto", " "][..], "the problem is empty"),
        (&["auto"], "the problem is empty"),
        (&["auto", "Why?", "-f", "missing"], "cannot read missing"),
        (&["auto", "Why?", "-f", "binary"], "binary is binary"),
        (&["auto", "Why?", "-f", "large"], "4 MiB"),
        (&["auto", "Why?", "-f", "half", "-f", "other half"], "4 MiB"),
        (
            &["got", "Why?", "--max-nodes", "0"],
            "--max-nodes must be a whole number from 2 to 10000",
        ),
        (
            &["dialectic", "Why?", "--confidence-target", "-1"],
            "--confidence-target must be a number from 0 to 1",
        ),
        (
            &["auto", "Why?", "--timeout", "soon"],
            "--timeout must be a duration",
        ),
        (&["auto", "Why?", "--tools=abacus"], "no tool `abacus`"),
        (
            &["auto", "Why?", "--tools", "calculator"],
            "write --tools=calculator",
        ),
        (&["auto", "Why?", "--check", ""], "the check is empty"),
        (&["auto", "Why?", "-p", "grok"], "did you mean `groq`"),
        (
            &["auto", "Why?", "--record", "no/such/folder"],
            "cannot write",
        ),
        (&["What is 2 + 2?"], "rtk ask 'What is 2 + 2?'"),
    ] {
        assert_eq!(home.run(arguments).exits(2).says(cause).stdout, "");
    }
    assert_eq!(
        home.run(&["auto", "", "--json"]).json()["error"]["kind"],
        "usage"
    );
    assert!(endpoint.calls().is_empty());
}

#[test]
fn stdin_is_the_problem_or_else_context() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    assert_eq!(
        home.pipe("Why?\n", &["seq", "--json"]).json()["problem"],
        "Why?"
    );
    assert_eq!(
        home.pipe("a diff", &["seq", "Safe?", "--json"]).json()["context"],
        json!([{"source": "stdin", "bytes": 6}])
    );
    assert!(endpoint.calls()[1].prompt().contains("a diff"));
    assert_eq!(
        home.pipe("a diff", &["seq", "Safe?", "--json", "--no-stdin"])
            .json()["context"],
        json!([])
    );
    home.write("work/list", "one\ntwo\nthree\n");
    assert_eq!(
        home.shell("while read q; do rtk seq \"$q\"; done < list")
            .stdout,
        "42\n42\n42\n"
    );
}

#[test]
fn a_pipe_is_waited_for_however_slow_it_is() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let children = [&["ask", "Why?", "-q"][..], &["ask"], &["batch", "-"]].map(|arguments| {
        home.command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap()
    });
    for mut child in children {
        let mut said = String::new();
        let stderr = child.stderr.as_mut().unwrap();
        BufReader::new(stderr).read_line(&mut said).unwrap();
        assert!(said.contains("waiting for the end of stdin"), "{said}");
        child
            .stdin
            .take()
            .unwrap()
            .write_all(b"text\nlate\n")
            .unwrap();
        Ran::from(child).exits(0);
        assert!(endpoint.calls().last().unwrap().prompt().contains("late"));
    }
}

#[test]
fn a_socket_is_input_only_if_it_speaks() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let start = || {
        let (ours, theirs) = UnixStream::pair().unwrap();
        let mut command = home.command(&["ask", "Why?", "--json", "--strict"]);
        command.stdin(OwnedFd::from(theirs));
        (ours, command)
    };
    let (_open, mut silent) = start();
    let ran = Ran::from(silent.spawn().unwrap()).exits(0).says("-f -");
    assert_eq!(ran.json()["context"], json!([]));

    let (mut ours, mut speaking) = start();
    ours.write_all(b"a log").unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    let ran = Ran::from(speaking.spawn().unwrap()).exits(0);
    assert_eq!(ran.json()["context"][0]["bytes"], 5);
}

#[test]
fn a_verdict_is_not_given_on_a_pipe_that_brought_nothing() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write("work/a.txt", "a");
    for rest in ["", "-f -", "-f a.txt -f -"] {
        home.shell(&format!("false | rtk ask Safe --verdict {rest}"))
            .exits(2)
            .says("context is empty");
    }
    home.shell("false > b.txt; rtk ask Safe --verdict -f b.txt")
        .exits(2)
        .says("b.txt as context is empty");
    assert!(endpoint.calls().is_empty());
    home.shell("false | rtk ask Why --strict")
        .exits(0)
        .says("the pipe on stdin was empty");
    assert!(!home.run(&["ask", "Why"]).stderr.contains("empty"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let home = Home::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);

    assert_eq!(
        Ran::from(
            home.command(&["config", "init"])
                .stdout(writer)
                .spawn()
                .unwrap()
        )
        .exits(0)
        .stderr,
        ""
    );
}

#[test]
fn a_problem_may_start_with_a_dash_and_a_mistyped_flag_is_still_refused() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    for problem in [
        "- rename the field\n- keep the old name",
        "--force does what?",
        "-5+3",
        "-x^2=4",
        "-x=3, what is x?",
        "-m is the slope; what is m?",
        "-f(x) = 2, what is f?",
    ] {
        assert_eq!(
            home.json(&["ask", problem, "--system=Be brief"])["problem"],
            problem
        );
    }
    home.run(&["ask", "--jsno"]).exits(2).says("--jsno");
}
