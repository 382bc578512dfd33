//! What `batch` adds to a table, and what it would cost.

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home};

#[test]
fn choices_give_a_clean_column_and_a_mention_is_not_taken_for_one() {
    let endpoint = Endpoint::new(|seen| {
        let reply = match (seen.question().lines().next().unwrap(), seen.is_follow_up()) {
            ("dressed", _) => "**Praise.**",
            ("marked", _) => "It is unhappy.\nAnswer: complaint",
            ("wordy", true) => "complaint",
            _ => "This is no praise.",
        };
        Act::Say(reply.into())
    });
    let home = Home::with(&endpoint);
    home.write("work/rows.csv", "text\ndressed\nmarked\nwordy\nstubborn\n");
    let ran = home
        .run(&[
            "batch",
            "rows.csv",
            "--choices",
            "praise, complaint",
            "--json",
        ])
        .exits(3);
    let answer = |line| serde_json::from_str::<Value>(line).unwrap()["answer"].take();
    assert_eq!(
        Value::from_iter(ran.stdout.lines().map(answer)),
        json!(["praise", "complaint", "complaint", null])
    );
}

#[test]
fn a_workbook_holds_only_texts_and_numbers_and_is_known_again() {
    let endpoint = Endpoint::new(|_| Act::Say(r#"{"name": "=1+1", "age": 41}"#.into()));
    let home = Home::with(&endpoint);
    home.write("work/rows.csv", "text,zip\nwho,007\n");
    let batch = [
        "batch",
        "rows.csv",
        "--schema",
        "name, age int",
        "-o",
        "out.xlsx",
    ];
    for _ in 0..2 {
        home.run(&batch).exits(0);
    }
    let mut book: Xlsx<_> = calamine::open_workbook(home.path("work/out.xlsx")).unwrap();
    assert!(book.worksheet_formula("Sheet1").unwrap().is_empty());
    let sheet = book.worksheet_range("Sheet1").unwrap();
    let cells = [1, 7, 8].map(|column| sheet[(1, column)].clone());
    assert_eq!(
        cells,
        [
            Data::String("007".into()),
            Data::String("=1+1".into()),
            Data::Float(41.0)
        ]
    );
}

#[test]
fn a_dry_run_shows_the_first_prompt_and_prices_the_rows_that_are_left() {
    let endpoint = Endpoint::new(|_| Act::Say("yes".into()));
    let home =
        Home::with(&endpoint).config("[providers.openai]\ninput_price = 0\noutput_price = 5000\n");
    home.write("work/rows.csv", "text\na\nb\nb\nc\n");
    let batch = |more: &[&'static str]| {
        [
            &[
                "batch",
                "rows.csv",
                "--template",
                "Is {{text}} so?",
                "--choices",
                "yes,no",
            ],
            more,
        ]
        .concat()
    };
    home.run(&batch(&["-n", "1"])).exits(0);
    let estimate = home.json(&batch(&["--dry-run", "-o", "out.csv"]));
    let sent = endpoint.calls()[0].question();
    assert_eq!(
        json!([
            estimate["first_prompt"],
            estimate["to_ask"],
            estimate["cost_usd"]
        ]),
        json!([sent, 2, 2.0])
    );
    assert!(endpoint.calls().len() == 1 && !home.path("work/out.csv").exists());
}

#[test]
fn a_cell_that_no_sheet_holds_is_refused_before_any_call() {
    let endpoint = Endpoint::new(|_| Act::Say("yes".into()));
    let home = Home::with(&endpoint);
    home.write(
        "work/rows.csv",
        format!("text\nshort\n{}\n", "x".repeat(33_000)),
    );
    home.run(&[
        "batch",
        "rows.csv",
        "--template",
        "{{text}}",
        "-o",
        "out.xlsx",
    ])
    .exits(2)
    .says(".csv or .jsonl");
    assert!(endpoint.calls().is_empty());
}
