//! What each view leaves on a terminal. `UPDATE_GENERATED=1` writes the screens anew.

use rustix::process::Signal;
use serde_json::json;

use crate::support::project::{UNITTEST, edit, right_edit};
use crate::support::terminal::Terminal;
use crate::support::{Act, Endpoint, Home};

const PAGE: &str = "## Choosing\n\nA **token bucket** lets short bursts through, and keeps the rate over a longer time.\n\n\
    | Way | Good for | Bytes |\n|---|---|--:|\n| bucket | bursts of requests from clients that are mostly idle | 16 |\n| window | reports | 8 |\n\n\
    1. Refill by the time that has passed since the last request, up to the size.\n2. Take one:\n   ```python\n   tokens -= 1\n   ```\n";

/// `home` is made anew for each width.
#[track_caller]
fn assert_screens(name: &str, home: impl Fn() -> Home, arguments: &[&str], code: i32) {
    let differs = regex::Regex::new(r"[0-9.]+s · [0-9a-f]{12}").unwrap();
    let screen = |columns| {
        let left = Terminal::of_width(columns, &home(), arguments)
            .exits(code)
            .left();
        format!(
            "{}\n{}",
            "=".repeat(columns.into()),
            differs.replace_all(&left, "TIME · ID")
        )
    };
    let (screens, path) = (
        screen(60) + &screen(120),
        format!(
            "{}/tests/cli/screens/{name}.txt",
            env!("CARGO_MANIFEST_DIR")
        ),
    );
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&path, &screens).unwrap();
    }
    assert_eq!(screens, std::fs::read_to_string(path).unwrap(), "{screens}");
}

fn saying(replies: &[&str]) -> Home {
    Home::with(&Endpoint::saying(&Vec::from_iter(
        replies.iter().map(|reply| reply.to_string()),
    )))
}

#[test]
fn an_answer_is_rendered_once() {
    assert_screens(
        "ask",
        || saying(&[PAGE]),
        &["ask", "How do I limit a rate?"],
        0,
    );
}

#[test]
fn got_is_a_tree() {
    let home = || Home::with(&crate::graph::six_steps([0.2, 0.9]));
    assert_screens("got", home, &["got", "Reach the end"], 0);
}

#[test]
fn a_vote_is_a_tally() {
    let home = || saying(&["Answer: 41", "Answer: 42", "Answer: 42.0", "Answer: 42"]);
    assert_screens("vote", home, &["vote", "How many?", "--batch-size", "1"], 0);
}

#[test]
fn steps_are_rendered_beside_their_numbers() {
    let steps = "1. **Count the boxes.** There are `47` of them on the shelves of the store, and each holds 86 screws.\n\
        2. Multiply:\n   - 47*80 = 3760\n   - 47*6 = 282\n\nAnswer: 4042";
    let home = || saying(&[steps, "answer = 47 * 86"]);
    assert_screens(
        "auto",
        home,
        &["auto", "How many screws are 47 times 86?"],
        0,
    );
}

#[test]
fn a_debate_shows_its_sides_and_open_objections() {
    let endpoint = Endpoint::new(|seen| {
        let mut verdict = seen
            .asks_for_json()
            .then(|| crate::support::Script::sure("").json(seen));
        if let Some(verdict) = &mut verdict {
            (verdict["score"], verdict["issues"]) = (
                0.9.into(),
                json!(["Nobody has measured the load at month's end."]),
            );
        }
        Act::Say(verdict.map_or_else(
            || match seen.question().contains("case against the thesis") {
                true => "A second service doubles what a team of five has to deploy, watch and wake up for.".into(),
                false => "Split off **billing** alone, since it changes at another pace than all the rest does.".into(),
            },
            |verdict| verdict.to_string(),
        ))
    });
    assert_screens(
        "dialectic",
        || Home::with(&endpoint),
        &["dialectic", "Split it?"],
        0,
    );
}

#[test]
fn attempts_show_their_evidence() {
    let home = || {
        saying(&[
            "Add them.\nAnswer: 5",
            "Multiply, and do not add.",
            "Answer: 6",
        ])
    };
    let check = "grep -qx 6 || { echo that is not the area; exit 1; }";
    assert_screens(
        "reflexion",
        home,
        &["reflexion", "2 by 3?", "--no-memory", "--check", check],
        0,
    );
    let home = || {
        saying(&[
            &edit("shapes.py", "    return w + h", "    return w - h"),
            &right_edit(),
        ])
        .with_shapes()
    };
    assert_screens("fix", home, &["fix", "--check", UNITTEST], 0);
}

#[test]
fn a_review_shows_its_files() {
    let home = || {
        let home = Home::with(&Endpoint::reviewing());
        home.branch_off()
            .write("work/a.py", "run(BUG)\n")
            .write("work/b.py", "fine()\n");
        home
    };
    assert_screens("review", home, &["review", "main"], 1);
}

#[test]
fn opinions_show_where_they_differ() {
    let endpoint = Endpoint::new(|seen| {
        let advice = if seen.body["model"] == "a" {
            "Take SQLite, since one file is easier to keep."
        } else {
            "Take Postgres, for its many writers."
        };
        Act::Say(format!("Both would work. {advice}"))
    });
    assert_screens(
        "opinions",
        || Home::with(&endpoint),
        &["ask", "Which store?", "--models", "a,b"],
        0,
    );
}

#[test]
fn ctrl_c_keeps_what_was_written_on_the_screen_and_in_the_store() {
    for command in ["ask", "vote"] {
        let home = Home::with(&Endpoint::new(|_| {
            Act::StallAfter("## Plan\n\nFirst **warm** the".into())
        }));
        let mut terminal = Terminal::run(&home, &[command, "How?"]);
        terminal.shows("First warm the");
        crate::signal(&terminal.child, Signal::INT);
        let left = terminal.exits(130).left();
        assert_eq!(left.matches("First warm the").count(), 1, "{left}");
        home.run(&["runs", "show"])
            .exits(0)
            .prints("First **warm** the");
    }
}

#[test]
fn a_model_is_seen_to_think_and_its_thinking_is_not_shown() {
    let home = Home::with(&Endpoint::new(|_| {
        Act::StallAfter("<think>in private".into())
    }));
    let terminal = Terminal::run(&home, &["ask", "How?"]);
    assert!(!terminal.shows("openai is thinking").contains("private"));
}

#[test]
fn a_stored_answer_is_rendered_on_a_terminal_and_a_page() {
    let home = saying(&[PAGE]);
    home.run(&["ask", "How?"]).exits(0);
    Terminal::run(&home, &["runs", "show"]).shows("window │ reports");
    home.run(&["runs", "show", "--format", "html"])
        .prints("<td>window</td>");
    assert_eq!(
        home.run(&["runs", "show", "--answer"]).exits(0).stdout,
        PAGE
    );
}

#[test]
fn a_page_has_a_program_as_code_and_a_reply_once() {
    let home = saying(&["Answer: 4042", "# the product\nanswer = 47 * 86"]);
    home.run(&["auto", "How many screws are 47 times 86?"])
        .exits(0);
    home.run(&["runs", "show", "--format", "html"])
        .prints("<pre># the product\nanswer = 47 * 86</pre>");
    let home = Home::with(&Endpoint::new(|seen| match seen.asks_for_json() {
        true => crate::support::Script::sure("").reply(seen),
        false => Act::Say(PAGE.into()),
    }));
    home.run(&["reflexion", "How?", "--no-memory"]).exits(0);
    let page = home.run(&["runs", "show", "--format", "html"]).stdout;
    // As the answer, and as the attempt.
    assert_eq!(page.matches("lets short bursts").count(), 2, "{page}");
}
