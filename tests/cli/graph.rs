//! Graph of Thoughts.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Script, Seen};

/// The thoughts that a scoring question asks about.
fn to_rate(seen: &Seen) -> Vec<(String, String)> {
    let ids = seen
        .schema()
        .pointer("/properties/ratings/items/properties/id/enum")
        .and_then(Value::as_array)
        .cloned()
        .unwrap_or_default();
    let text = |id: &str| {
        seen.question()
            .lines()
            .find_map(|line| line.strip_prefix(&format!("[{id}] ")).map(Into::into))
            .unwrap()
    };
    ids.iter()
        .map(|id| (id.as_str().unwrap().to_owned(), text(id.as_str().unwrap())))
        .collect()
}

/// A problem of six dependent steps, in which the right thought is never the first offered.
pub(crate) fn six_steps(own_scores: [f64; 2]) -> Endpoint {
    Endpoint::new(move |seen| {
        std::thread::sleep(std::time::Duration::from_millis(60));
        let rating = |(id, text): (String, String)| json!({"id": id, "score": if text.starts_with("right") { 0.9 } else { 0.2 }});
        if seen.asks_for("ratings") {
            return Act::Say(
                json!({"ratings": to_rate(seen).into_iter().map(rating).collect::<Value>()})
                    .to_string(),
            );
        }
        if !seen.asks_for_json() {
            let is_solved = seen.question().contains("Answer: solved");
            return Act::Say(if is_solved { "solved" } else { "gave up" }.into());
        }
        let question = seen.question();
        let path = question.split("Already tried").next().unwrap();
        let done = path.matches("] right").count();
        let astray = path.contains("] wrong");
        let wrong = json!({"thought": "wrong turn", "score": own_scores[0]});
        let right = json!({"thought": format!("right step {}", done + 1), "score": own_scores[1], "answer": (done == 5).then_some("solved")});
        Act::Say(
            json!({"thoughts": [wrong, wrong, if astray { &wrong } else { &right }]}).to_string(),
        )
    })
}

#[test]
fn six_dependent_steps_are_solved_at_the_defaults_even_if_own_ratings_mislead() {
    for own_scores in [[0.2, 0.9], [0.5, 0.5], [0.9, 0.2]] {
        let endpoint = six_steps(own_scores);
        let outcome = Home::with(&endpoint).json(&["got", "Reach the end"]);
        assert_eq!(
            json!([
                outcome["final_answer"],
                outcome["status"],
                outcome["best_path"][6]["is_solution"]
            ]),
            json!(["solved", "answered", true]),
            "{own_scores:?}"
        );
        assert!(endpoint.round_trips() <= 16 && endpoint.calls().len() <= 25);
    }
}

#[test]
fn thirty_nodes_fit_in_fifty_thousand_prompt_characters() {
    let endpoint = Endpoint::scripted(Script::never_concluding());
    let outcome = Home::with(&endpoint).json(&["got", "Design a cache for a small web service."]);
    let characters: usize = endpoint
        .calls()
        .iter()
        .map(|call| call.prompt().chars().count())
        .sum();
    assert!(
        outcome["total_nodes"] == 30 && characters <= 50_000,
        "{characters}"
    );
    let candidates = "/properties/ratings/items/properties/duplicate/anyOf/0/properties/of/enum";
    assert_eq!(
        endpoint
            .calls()
            .iter()
            .filter_map(|call| Some(call.schema().pointer(candidates)?.as_array()?.len()))
            .max(),
        Some(12)
    );
}

#[test]
fn alike_thoughts_merge_and_still_count_towards_the_limit() {
    let endpoint = Endpoint::new(|seen| {
        let mut reply = Script::never_concluding().json(seen);
        let first = seen
            .schema()
            .pointer("/properties/ratings/items/properties/duplicate/anyOf/0/properties/of/enum/0");
        if let Some(last) = reply["ratings"]
            .as_array_mut()
            .and_then(|ratings| ratings.last_mut())
        {
            last["duplicate"] = json!({"of": first, "similarity": 0.7});
        }
        Act::Say(reply.to_string())
    });
    let home = Home::with(&endpoint);
    let ran = home
        .run(&["got", "Why?", "--json"])
        .exits(0)
        .says("merged into n");
    let nodes = ran.json()["total_nodes"].as_u64().unwrap();
    let merges = ran.json()["merge_count"].as_u64().unwrap();
    assert!(merges > 0 && nodes + merges == 30);
    assert!(
        ran.json()["graph"]
            .as_object()
            .unwrap()
            .values()
            .any(|node| node["parents"][1].is_string() && node["score"].as_f64() > Some(0.5))
    );
    home.run(&["runs", "show", "last"])
        .prints("also reached from")
        .prints("└─")
        .prints("★");
    for flags in [&["--no-merging"][..], &["--merge-threshold", "0.71"]] {
        assert_eq!(
            home.json(&[&["got", "Why?"], flags].concat())["merge_count"],
            0
        );
    }
}

#[test]
fn unreadable_scores_leave_nodes_unscored() {
    let endpoint = Endpoint::new(|seen| {
        if seen.asks_for("ratings") {
            Act::Say("good!".into())
        } else {
            Script::sure("42").reply(seen)
        }
    });
    let outcome = Home::with(&endpoint).json(&["got", "Why?", "--max-nodes", "7"]);
    assert!(
        outcome["graph"]
            .as_object()
            .unwrap()
            .values()
            .all(|node| node["score"].is_null())
    );
    assert_eq!(
        json!([
            outcome["status"],
            outcome["final_answer"],
            outcome["confidence"]
        ]),
        json!(["unsettled", "42", null])
    );
}
