//! Signals, the time limit and the server are heard, whatever else is stuck. No test here is timed: each obstacle stays
//! for good, so whatever waited for it would never end.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::signal;
use crate::support::{Act, Client, Endpoint, Home, Script, Served, wait_until};

/// The ways to stop a run: a signal, or else the time limit, each with its exit code.
const STOPS: [(Option<Signal>, i32); 3] = [
    (Some(Signal::INT), 130),
    (Some(Signal::TERM), 130),
    (None, 4),
];

fn start(home: &Home, arguments: &[&str], stop: Option<Signal>) -> Child {
    let limit: &[&str] = if stop.is_none() {
        &["--timeout", "2s"]
    } else {
        &[]
    };
    home.command(&[arguments, limit].concat()).spawn().unwrap()
}

/// Reads none of its output.
fn exit_code(mut child: Child, stop: Option<Signal>) -> Option<i32> {
    if let Some(sent) = stop {
        signal(&child, sent);
    }
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

fn hold_database(home: &Home) -> rusqlite::Connection {
    let holder = rusqlite::Connection::open(home.path("state/reasoning-tools.db")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    holder
}

/// Each level names the next one twice.
fn nested_any_of(levels: usize) -> Value {
    let mut definitions = serde_json::Map::new();
    for level in 0..levels {
        let next = json!({"$ref": format!("#/$defs/d{}", level + 1)});
        definitions.insert(format!("d{level}"), json!({"anyOf": [next, next]}));
    }
    definitions.insert(format!("d{levels}"), json!({"type": "string"}));
    json!({"$ref": "#/$defs/d0", "$defs": definitions})
}

#[test]
fn a_run_stops_while_its_output_is_not_read() {
    for (stop, code) in STOPS {
        let endpoint = Endpoint::new(|seen| match seen.number {
            0 => Script::sure(&"long ".repeat(100_000)).reply(seen),
            _ => Act::Stall,
        });
        let home = Home::with(&endpoint);
        let child = start(&home, &["reflexion", "Why?", "--jsonl"], stop);
        wait_until(|| endpoint.calls().len() == 2);
        assert_eq!(exit_code(child, stop), Some(code));
        let stored = home.json(&["runs", "show"]);
        assert_eq!(
            json!([stored["status"], stored["usage"]["calls"]]),
            json!(["stopped", 1])
        );
    }
}

#[test]
fn a_run_stops_while_another_process_holds_the_database() {
    for (stop, code) in STOPS {
        let endpoint = Endpoint::scripted(Script::never_concluding().slow(300));
        let home = Home::with(&endpoint);
        let child = start(&home, &["reflexion", "Why?", "-q"], stop);
        wait_until(|| !endpoint.calls().is_empty());
        let _holder = hold_database(&home);
        wait_until(|| endpoint.calls().iter().all(|call| call.end.is_some()));
        // Giving up on the database instead would be exit code 5.
        assert_eq!(exit_code(child, stop), Some(code));
        assert_eq!(
            exit_code(start(&home, &["seq", "Why?"], None), None),
            Some(4)
        );
    }
}

#[test]
fn the_server_answers_a_ping_while_a_call_waits_for_the_database() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    client.call("think", json!({"thought": "first"}));
    let holder = hold_database(&home);
    let waiting = client.send(
        "tools/call",
        json!({"name": "think", "arguments": {"thought": "second"}}),
    );
    let ping = client.send("ping", json!({}));
    assert_eq!(client.next()["id"], ping);
    drop(holder);
    let reply = client.next();
    assert_eq!(reply["id"], waiting);
    assert_ne!(reply["result"]["isError"], true);
}

#[test]
fn a_schema_that_asks_for_endless_work_is_refused_before_any_call() {
    let endpoint = Endpoint::scripted(Script::sure("1"));
    let home = Home::with(&endpoint);
    home.write("work/deep.json", nested_any_of(40).to_string());
    home.run(&["seq", "Why?", "--schema", "deep.json"])
        .exits(2)
        .says("less deeply");
    assert!(endpoint.calls().is_empty());
    home.write("work/shallow.json", nested_any_of(5).to_string());
    home.run(&["vote", "Why?", "--schema", "shallow.json"])
        .exits(1)
        .says("does not fit");
}

#[test]
fn a_hang_up_ends_a_running_check() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    let check = "sleep 600 & echo $! > pid.new; mv pid.new pid; wait";
    // If the tests run under `nohup`, rtk inherits its deafness to hang-ups.
    let hearing = "import os, signal, sys; signal.signal(signal.SIGHUP, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])";
    let child = home
        .program("python3")
        .args(["-c", hearing, env!("CARGO_BIN_EXE_rtk")])
        .args(["seq", "Why?", "--check", check])
        .spawn()
        .unwrap();
    wait_until(|| home.path("work/pid").exists());
    assert_eq!(exit_code(child, Some(Signal::HUP)), Some(130));
    let state = format!("/proc/{}/stat", home.read("work/pid").trim());
    wait_until(|| std::fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
}

#[test]
fn connections_that_send_nothing_do_not_lock_the_server() {
    let served = Served::start(&Home::new(), &["--max-connections", "4"]);
    let mut silent: Vec<TcpStream> = (0..4)
        .map(|_| TcpStream::connect(&served.address).unwrap())
        .collect();
    silent[0]
        .write_all(b"POST /mcp HTTP/1.1\r\nhost: loc")
        .unwrap();
    assert_eq!(served.session()("think", json!({"thought": "a"})), "Noted.");
    for mut connection in silent {
        connection.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[test]
fn a_session_still_works_after_hundreds_of_others_were_abandoned() {
    let home = Home::new();
    let served = Served::start(&home, &[]);
    let first = served.session();
    for _ in 0..300 {
        let _abandoned = served.session();
    }
    assert_eq!(first("think", json!({"thought": "a"})), "Noted.");
}

#[test]
fn no_more_is_taken_from_a_client_that_does_not_read() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    let mut stdin = client.child.stdin.take().unwrap();
    rustix::fs::fcntl_setfl(&stdin, rustix::fs::OFlags::NONBLOCK).unwrap();
    let mut sent = 0;
    let mut refusals = 0;
    // Each reply is some 12 KB, so a server that took them all would hold 240 MB.
    while sent < 20_000 && refusals < 50 {
        let request = json!({"jsonrpc": "2.0", "id": sent + 10, "method": "tools/list"});
        if stdin.write(format!("{request}\n").as_bytes()).is_ok() {
            sent += 1;
            refusals = 0;
        } else {
            refusals += 1;
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    }
    assert!(sent < 5000, "{sent}");
}
