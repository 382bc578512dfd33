//! `ask` into a pipe.

use std::io::Read;

use serde_json::json;

use crate::support::{Act, Endpoint, Home};

#[test]
fn a_reply_reaches_a_pipe_before_it_ends() {
    let home = Home::with(&Endpoint::new(|_| {
        Act::StallAfter("<think>hm</think>\nFirst".into())
    }));
    let mut child = home.command(&["ask", "How?", "-q"]).spawn().unwrap();
    let mut start = [0; 5];
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut start)
        .unwrap();
    assert_eq!(&start, b"First");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn one_that_breaks_off_there_is_an_error_and_is_not_repeated() {
    for (flags, code, printed, calls) in [
        (&[][..], 3, "Half\n", 1),
        (&["--check", "true"], 0, "Whole\n", 2),
    ] {
        let endpoint = Endpoint::new(|seen| match seen.number {
            0 => Act::events(&[json!({"choices": [{"delta": {"content": "Half"}}]})]),
            _ => Act::Say("Whole".into()),
        });
        let ran = Home::with(&endpoint)
            .run(&[&["ask", "How?"], flags].concat())
            .exits(code);
        assert_eq!((&*ran.stdout, endpoint.calls().len()), (printed, calls));
    }
}

#[test]
fn thinking_with_no_opening_tag_is_an_error_once_and_then_held_back() {
    let home = Home::with(&Endpoint::new(|_| {
        Act::Say("Let me see.</think>\nParis".into())
    }));
    home.run(&["ask", "Where?"])
        .exits(3)
        .says("runs show --answer");
    assert_eq!(home.run(&["ask", "Where?"]).exits(0).stdout, "Paris\n");
}
