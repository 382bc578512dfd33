//! `rtk batch`.

use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::signal;
use crate::support::{Act, BLANK, Endpoint, Home, Ran, Script, wait_until};

const PRICES: &str = "[providers.openai]\ninput_price = 10\noutput_price = 100";
const BATCH: [&str; 6] = [
    "batch",
    "in.csv",
    "--template",
    "Say {{text}}",
    "-o",
    "out.csv",
];

fn echo() -> Endpoint {
    Endpoint::new(|seen| Act::Say(seen.question().trim_start_matches("Say ").into()))
}

fn numbered(count: usize) -> String {
    (0..count).fold("text\n".into(), |table, number| {
        table + &format!("row {number}\n")
    })
}

fn column(table: &str, index: usize) -> Vec<String> {
    csv::Reader::from_reader(table.as_bytes())
        .records()
        .map(|record| record.unwrap()[index].to_owned())
        .collect()
}

#[test]
fn the_table_comes_back_in_its_order_and_its_dress_with_no_formula() {
    let endpoint = Endpoint::new(|seen| {
        let is_first = seen.question().contains("caf");
        Script::sure(seen.question().trim_start_matches("Say "))
            .slow(if is_first { 300 } else { 0 })
            .reply(seen)
    });
    let home = Home::with(&endpoint).config(PRICES);
    home.write(
        "work/in.csv",
        b"Orders\r\nid;Text;status\r\n007;caf\xe9;-1,5\r\n8;=1+1;@x\r\n9;;\r\n",
    );
    home.run(&BATCH)
        .exits(0)
        .says("3 rows: 2 answered, 1 skipped")
        .says("$0.006");
    assert_eq!(
        home.read("work/out.csv"),
        "\u{feff}id;Text;status;answer;rtk_status;cost_usd;tokens;error\n\
         007;café;-1,5;café;answered;0,003;120;\n\
         8;'=1+1;'@x;'=1+1;answered;0,003;120;\n\
         9;;;;skipped;;;\n"
    );
    assert!(!home.path("work/out.csv.partial").exists());
}

#[test]
fn a_schemas_fields_become_columns_and_json_keeps_its_types() {
    let endpoint = Endpoint::new(|seen| {
        Act::Say(
            if seen.question().contains("good") {
                r#"{"stars": 5, "tags": ["a"]}"#
            } else {
                "{}"
            }
            .into(),
        )
    });
    let home = Home::with(&endpoint);
    let schema =
        json!({"properties": {"stars": {"type": "integer"}, "tags": {}}, "required": ["stars"]});
    home.write(
        "work/schema.json",
        json!({"name": "rating", "schema": schema}).to_string(),
    );
    let rows = "{\"id\": 18446744073709551617, \"prompt\": \"good\"}\n{\"prompt\": \"bad\", \"more\": [1]}";
    let ran = home
        .pipe(rows, &["batch", "-", "--schema", "schema.json"])
        .prints("18446744073709551617");
    let rows: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        json!([
            rows[0]["stars"],
            rows[0]["tags"],
            rows[1]["more"],
            rows[1]["stars"]
        ]),
        json!([5, ["a"], [1], null])
    );
    assert!(
        ran.code != Some(0) && rows[1]["error"].is_string(),
        "{ran:?}"
    );
}

#[test]
fn only_rows_that_are_new_changed_or_failed_are_paid_for() {
    static IS_MENDED: AtomicBool = AtomicBool::new(false);
    let endpoint = Endpoint::new(|seen| match seen.question() {
        question if IS_MENDED.load(Ordering::SeqCst) => Act::Say(question),
        question if question.contains("down") => Act::status(402, "no funds"),
        question if question.contains("shy") => Act::Say(BLANK.into()),
        question => Act::Say(question),
    });
    let home = Home::with(&endpoint);
    home.write("work/in.csv", "text\na\na\ndown\nshy\nb")
        .run(&BATCH)
        .exits(3)
        .says("row 4: ");
    assert_eq!(
        column(&home.read("work/out.csv"), 2),
        ["answered", "answered", "failed", "failed", "answered"]
    );

    IS_MENDED.store(true, Ordering::SeqCst);
    let paid = endpoint.calls().len();
    home.write("work/in.csv", "id,text\n1,new\n2,a\n3,down\n4,shy\n5,b!")
        .run(&BATCH)
        .exits(0);
    let mut asked: Vec<String> = endpoint.calls()[paid..]
        .iter()
        .map(|call| call.question())
        .collect();
    asked.sort();
    assert_eq!(asked, ["Say b!", "Say down", "Say new", "Say shy"]);
}

#[test]
fn the_budget_is_for_the_whole_table_and_the_next_run_goes_on() {
    let endpoint = echo();
    let home = Home::with(&endpoint);
    home.write("work/in.csv", numbered(10));
    for (code, answered) in [(4, 4), (4, 8), (0, 10)] {
        home.run(&[&BATCH[..], &["--max-calls", "4"]].concat())
            .exits(code);
        let table = home.read("work/out.csv");
        assert_eq!(
            (
                table.matches("answered").count(),
                column(&table, 0).len(),
                endpoint.calls().len()
            ),
            (answered, 10, answered)
        );
    }

    let stalled = Endpoint::new(|_| Act::Stall);
    let home = home.served_by(&stalled);
    std::fs::remove_file(home.path("work/out.csv")).unwrap();
    home.run(&[&BATCH[..], &["--timeout", "1s"]].concat())
        .exits(4)
        .says("--timeout 1s");
    assert_eq!(column(&home.read("work/out.csv"), 2), ["stopped"; 10]);
}

#[test]
fn a_kill_loses_no_finished_row_and_no_earlier_table() {
    let endpoint = Endpoint::new(|seen| {
        if seen.number == 3 {
            Act::Stall
        } else {
            Act::Say("ok".into())
        }
    });
    let home = Home::with(&endpoint);
    home.write("work/in.csv", numbered(6))
        .write("work/out.csv", "earlier");
    let child = home
        .command(&[&BATCH[..], &["--jobs", "1"]].concat())
        .spawn()
        .unwrap();
    let rows_so_far = || {
        std::fs::read_to_string(home.path("work/out.csv.partial"))
            .unwrap_or_default()
            .matches("answered")
            .count()
    };
    wait_until(|| endpoint.calls().len() == 4 && rows_so_far() == 3);
    signal(&child, Signal::KILL);
    drop(Ran::from(child));
    assert_eq!(home.read("work/out.csv"), "earlier");
    home.run(&BATCH).exits(0);
    assert_eq!(
        (
            column(&home.read("work/out.csv"), 1),
            endpoint.calls().len()
        ),
        (vec!["ok".to_owned(); 6], 7)
    );
}

#[test]
fn a_fault_that_every_row_would_meet_ends_it_early() {
    for (status, code, most_calls) in [(401, 2, 7), (402, 3, 24)] {
        let endpoint = Endpoint::new(move |_| Act::status(status, "no"));
        let home = Home::with(&endpoint);
        home.write("work/in.csv", numbered(60))
            .run(&BATCH)
            .exits(code);
        assert!(
            endpoint.calls().len() <= most_calls && home.read("work/out.csv").lines().count() == 61
        );
    }
}

#[test]
fn a_fault_in_the_table_is_found_before_any_call() {
    let endpoint = echo();
    let home = Home::with(&endpoint);
    home.write("work/in.csv", numbered(2000) + "\"open")
        .run(&BATCH)
        .exits(2)
        .says("in.csv: row 2002 opens a quote");
    home.write("work/in.csv", "txet\na")
        .run(&BATCH)
        .exits(2)
        .says("no column `text`");
    home.write("work/in.csv", "text\na")
        .run(&[&BATCH[..5], &["./in.csv"]].concat())
        .exits(2)
        .says("read by this command");
    assert!(endpoint.calls().is_empty() && !home.path("work/out.csv").exists());
}

#[test]
fn a_row_may_have_a_strategy_an_sop_a_check_and_a_stronger_model() {
    let endpoint =
        Endpoint::new(|seen| Script::sure(seen.body["model"].as_str().unwrap()).reply(seen));
    let home = Home::with(&endpoint);
    home.write(
        "work/in.csv",
        "text,by\nWho?,weak\nWho else?,strong\nAnd?,nobody",
    );
    let checked = [
        "--check",
        r#"grep -q ":\"$(cat)" "$REASONING_ROW_FILE""#,
        "-m",
        "weak",
        "--escalate",
        "strong",
    ];
    for way in [
        &["-s", "reflexion", "--set", "max_attempts=1"][..],
        &["--sop", "debug"],
    ] {
        home.run(&[&BATCH[..], &checked, way].concat()).exits(1);
        let table = home.read("work/out.csv");
        assert_eq!(
            column(&table, 3),
            ["verified", "verified", "unsettled"],
            "{table}"
        );
        assert_eq!(column(&table, 4)[..2], ["openai:weak", "openai:strong"]);
    }
}

#[test]
fn one_refused_row_does_not_hold_up_the_rest() {
    let endpoint = Endpoint::new(|seen| match seen.question().as_str() {
        "Say row 1" | "Say row 2" | "Say row 3" => Act::status(403, "not for you"),
        _ => Act::Say("ok".into()),
    });
    let home = Home::with(&endpoint);
    home.write("work/in.csv", numbered(6));
    for (code, answered) in [(2, 1), (3, 3)] {
        home.run(&[&BATCH[..], &["--jobs=1"]].concat()).exits(code);
        assert_eq!(
            home.read("work/out.csv").matches("answered").count(),
            answered
        );
    }
}

#[test]
fn a_stored_verdict_stands_only_while_the_check_agrees() {
    let endpoint = echo();
    let home = Home::with(&endpoint);
    home.write("work/in.csv", "text\nfoo\nbar\nbaz");
    let checked = [&BATCH[..], &["--check", "sh check.sh"]].concat();
    for (word, statuses) in [
        ("foo", ["verified", "unsettled", "unsettled"]),
        ("bar", ["unsettled", "verified", "unsettled"]),
    ] {
        home.write(
            "work/check.sh",
            format!("grep -q {word} || {{ echo wanted {word}; false; }}"),
        );
        home.run(&checked).exits(1);
        assert_eq!(column(&home.read("work/out.csv"), 2), statuses);
    }
    let table = home.read("work/out.csv");
    assert_eq!(
        (column(&table, 5)[0].as_str(), endpoint.calls().len()),
        ("wanted bar", 5)
    );

    home.run(&[&BATCH[..], &["--check", "./missing.sh"]].concat())
        .exits(2);
    assert_eq!(home.read("work/out.csv"), table);
}

#[test]
fn a_fresh_start_that_is_broken_off_leaves_no_old_answer() {
    let endpoint = echo();
    let home = Home::with(&endpoint);
    home.write("work/in.csv", "text\na\na\nb\nc")
        .run(&BATCH)
        .exits(0);
    home.run(&[&BATCH[..], &["--fresh", "--max-calls=1"]].concat())
        .exits(4);
    home.run(&BATCH).exits(0);
    assert_eq!(endpoint.calls().len(), 6);
}
