//! `rtk usage`, and what `runs list` says of a run.

use serde_json::json;

use crate::support::{Act, Endpoint, Home};

const PRICES: &str = "[providers.openai]\ninput_price = 10000\noutput_price = 50000\n";

#[test]
fn all_that_was_paid_for_counts_once_whatever_became_of_its_run() {
    let home = Home::with(&Endpoint::new(|_| Act::Say("Hi".into())))
        .config(PRICES)
        .env("LLM_POOL", "pool");
    home.write("work/rows.csv", "text\na\nb\n");
    for command in [
        &["ask", "one"][..],
        &["ask", "one"],
        &["runs", "delete", "last"],
        &["ask", "two", "--no-save"],
        &["batch", "rows.csv"],
        &["batch", "rows.csv"],
    ] {
        home.run(command).exits(0);
    }
    let usage = home.json(&["usage", "--by", "command", "--since", "2d"]);
    let row = |index: usize| {
        json!([
            usage["rows"][index]["command"],
            usage["rows"][index]["calls"]
        ])
    };
    assert_eq!(
        json!([row(0), row(1), usage["total"]["cost_usd"]]),
        json!([["ask", 2], ["batch", 2], 8.0])
    );
    home.run(&["usage", "--since", "2d"])
        .prints("openai:test-model  4")
        .prints("$8.0000");
    assert_eq!(
        home.json(&["usage", "--until", "2020-01-31"])["total"]["calls"],
        0
    );
}

#[test]
fn a_list_shows_the_model_the_cost_and_the_match() {
    let reply = "There is much to say before we come to the Zebra crossing.";
    let home = Home::with(&Endpoint::new(|_| Act::Say(reply.into()))).config(PRICES);
    home.run(&["ask", "Where?"]).exits(0);
    let listed = home.run(&["runs", "list", "-s", "zebra", "--since", "2020-01-31"]);
    listed
        .prints("test-model  $2.0000  …")
        .prints("to the Zebra crossing.");
    assert_eq!(
        home.json(&["runs", "list", "--since", "2999-01-01"]),
        json!([])
    );
}
