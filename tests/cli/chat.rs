//! `rtk chat`.

use rustix::process::Signal;

use crate::support::terminal::Terminal;
use crate::support::{Act, Endpoint, Home};

fn say(terminal: &mut Terminal, keys: &str, shown: &str) {
    terminal
        .sees("›")
        .types(&format!("{keys}\r"))
        .sees(shown)
        .sees("\n\r\n");
}

#[test]
fn each_turn_sees_the_conversation_and_it_resumes_by_id() {
    let endpoint = Endpoint::new(
        |seen| match seen.question().contains("starts with `Answer:`") {
            true => Act::Say("Answer: voted".into()),
            false => Act::Say(format!("reply {}", seen.number)),
        },
    );
    let home = Home::with(&endpoint);
    home.write("work/my notes.txt", "the notes");
    let mut terminal = Terminal::run(&home, &["chat"]);
    say(
        &mut terminal,
        "\x1b[200~first\nquestion\x1b[201~",
        "reply 0",
    );
    say(&mut terminal, "/file my notes.txt", "next turn has");
    say(&mut terminal, "second", "reply 1");
    say(&mut terminal, "/model other", "openai:other");
    say(&mut terminal, "/retry", "reply 2");
    say(&mut terminal, "/vote third", "samples agree");
    terminal
        .sees("›")
        .types("\x04")
        .sees("go on with: rtk chat")
        .exits(0);

    let retried = &endpoint.calls()[2];
    assert_eq!(
        (retried.turns(), &retried.body["model"]),
        (endpoint.calls()[1].turns(), &"other".into())
    );
    let id = home.json(&["runs", "list"])[0]["run_id"]
        .as_str()
        .unwrap()
        .to_owned();
    let mut terminal = Terminal::run(&home, &["chat", &id]);
    say(terminal.sees("voted"), "fourth", "self-assessed");
    let last = endpoint.calls().pop().unwrap().question();
    assert!(
        last.contains("the notes")
            && last.ends_with(
                "first\nquestion\n\nreply 0\n\nsecond\n\nreply 2\n\nthird\n\nvoted\n\nfourth"
            ),
        "{last}"
    );
    home.run(&["runs", "show"])
        .prints("reply 0")
        .prints("third")
        .prints("fourth");
}

#[test]
fn ctrl_c_stops_a_reply_and_the_chat_goes_on() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 | 1 => Act::StallAfter(format!("begun {}", seen.number)),
        _ => Act::Say("whole".into()),
    });
    let home = Home::with(&endpoint);
    let mut terminal = Terminal::run(&home, &["chat"]);
    for number in 0..2 {
        terminal
            .sees("›")
            .types("why\r")
            .sees(&format!("begun {number}"));
        crate::signal(&terminal.child, Signal::INT);
        terminal.sees("interruption");
    }
    say(&mut terminal, "/retry", "whole");
    terminal.sees("›").types("/exit\r").exits(0);
    home.run(&["chat"]).exits(2).says("rtk ask -c");
}

#[test]
fn a_resumed_chat_asks_its_last_question_again_in_its_place() {
    let endpoint = Endpoint::new(|seen| Act::Say(format!("reply {}", seen.number)));
    let home = Home::with(&endpoint);
    home.run(&["ask", "first"]).exits(0);
    home.run(&["ask", "second", "-c"]).exits(0);
    let mut terminal = Terminal::run(&home, &["chat", "last"]);
    say(terminal.sees("reply 1"), "/model groq:x", "GROQ_API_KEY");
    say(&mut terminal, "/retry", "reply 2");
    assert_eq!(endpoint.calls()[2].turns(), endpoint.calls()[1].turns());
}

#[test]
fn lines_that_are_typed_during_a_reply_wait_their_turn() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::StallAfter("begun".into()),
        number => Act::Say(format!("reply {number}")),
    });
    let home = Home::with(&endpoint);
    let mut terminal = Terminal::run(&home, &["chat"]);
    terminal
        .sees("›")
        .types("why\r")
        .sees("begun")
        .types_unseen("one\rtwo\r");
    crate::signal(&terminal.child, Signal::INT);
    terminal.sees("reply 2");
    assert!(
        endpoint.calls()[2]
            .question()
            .ends_with("one\n\nreply 1\n\ntwo")
    );
}
