//! Replies that are kept by their request and seed.

use crate::support::{Act, Endpoint, Home};

fn counting() -> (Endpoint, Home) {
    let endpoint = Endpoint::new(|seen| Act::Say(format!("Answer: {}", seen.number)));
    let home = Home::with(&endpoint).env("LLM_POOL", "pool");
    (endpoint, home)
}

#[test]
fn another_policy_draws_only_the_samples_that_are_new_and_is_billed_for_all() {
    let (endpoint, home) = counting();
    let vote = |most: &str| home.json(&["vote", "How many?", "--max-samples", most]);
    let (few, more) = (vote("2"), vote("3"));
    assert_eq!(endpoint.calls().len(), 3);
    assert_eq!(more["usage"]["calls"], 3);
    assert_eq!(few["samples"][1], more["samples"][1]);
    assert_eq!(vote("3")["usage"], more["usage"]);

    let stopped = home.run(&["vote", "How many?", "--max-calls=1", "--json"]);
    assert_eq!(stopped.exits(4).json()["usage"]["calls"], 1);
}

#[test]
fn another_request_or_model_gets_another_reply() {
    let (endpoint, home) = counting();
    for flag in [
        "-q",
        "--model=other",
        "--system=Be brief",
        "--max-tokens=500",
        "-q",
    ] {
        home.run(&["ask", "How many?", flag]).exits(0);
    }
    assert_eq!(endpoint.calls().len(), 4);
}

#[test]
fn a_damaged_reply_is_drawn_again() {
    let (_endpoint, home) = counting();
    home.run(&["ask", "How many?"]).exits(0);
    home.shell("for file in pool/*.json; do echo '{' > $file; done")
        .exits(0);
    let again = home.run(&["ask", "How many?"]).says("cannot be read");
    assert_eq!(again.stdout, "Answer: 1\n");
}
