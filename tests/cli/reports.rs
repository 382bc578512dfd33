//! Looking back at runs.

use serde_json::json;

use crate::support::{Act, Endpoint, Home, Script, fill};
use crate::{STRATEGIES, count};

const HOSTILE: &str = "</script><img src=x> \"q\" ] } --> [a](b) \u{1b}[31m \u{9b}";

#[test]
fn hostile_text_stays_text_in_every_format() {
    let endpoint = Endpoint::new(|seen| {
        if !seen.asks_for_json() {
            return Act::Say(HOSTILE.into());
        }
        let mut choose = |name: &str, _| {
            ["thought", "thoughts", "argument", "answer", "evaluation"]
                .contains(&name)
                .then(|| HOSTILE.into())
        };
        Act::Say(fill(seen.schema(), "", &mut choose).to_string())
    });
    let home = Home::with(&endpoint);
    let check_last = || {
        for format in ["text", "json", "markdown", "mermaid", "dot", "html"] {
            let shown = home
                .run(&["runs", "show", "last", "--format", format])
                .exits(0)
                .prints("img src")
                .stdout;
            assert!(!shown.contains(['\u{1b}', '\u{9b}']), "{format}");
            assert!(
                ["text", "json"].contains(&format)
                    || !(shown.contains("<img") || shown.contains("</script")),
                "{shown}"
            );
            assert!(
                format != "mermaid"
                    || shown.lines().all(
                        |line| line.matches('"').count() <= 2 && line.matches(']').count() <= 1
                    )
            );
            assert!(format != "markdown" || !shown.contains("[a](b)"));
        }
    };
    for strategy in STRATEGIES {
        home.run(&[strategy, HOSTILE, "--max-calls", "9"]);
        check_last();
    }
    home.run(&["forge", "start", HOSTILE, "--role", HOSTILE])
        .exits(0);
    home.run(&["forge", "step", "last", HOSTILE]).exits(0);
    check_last();
}

#[test]
fn a_page_shows_prompts_on_request_and_a_texts_changes() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    home.run(&["got", "Why?"]).exits(0);
    let page = |flags: &[&str]| {
        home.run(&[&["runs", "show", "--format", "html"], flags].concat())
            .stdout
    };
    assert!(
        page(&[]).contains("<svg")
            && page(&[]).contains("wave/1/expand/root")
            && !page(&[]).contains("http:")
    );
    assert!(!page(&[]).contains("Propose 3") && page(&["--prompts"]).contains("Propose 3"));
    home.shell("rtk forge start t --lens a:b && rtk forge step last 'water it every day' && rtk forge step last 'water it every week'").exits(0);
    assert!(page(&[]).contains("water it every <del>day</del><ins>week</ins>"));
}

#[test]
fn a_tool_call_is_shown_between_the_thought_that_made_it_and_the_one_that_used_it() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::calls(
            "I need a product",
            &[("calculator", json!({"expression": "6*7"}))],
        ),
        _ => Act::Say("That settles it\nAnswer: 42".into()),
    });
    let home = Home::with(&endpoint);
    home.run(&["seq", "Why?", "--tools=calculator"]).exits(0);
    for format in ["text", "markdown", "html"] {
        let shown = home.run(&["runs", "show", "--format", format]).stdout;
        let places = ["I need a product", "→ 42", "That settles it"].map(|text| shown.find(text));
        assert!(places[0].is_some() && places.is_sorted(), "{shown}");
    }
}

#[test]
fn runs_are_listed_filtered_and_pruned() {
    let home = Home::with(&Endpoint::scripted(Script::sure("forty-two")));
    home.shell("rtk seq Apples && rtk got Pears --max-calls 1; rtk forge start Plums && rtk forge start Figs && rtk forge stop last").exits(0);
    let titles = |flags: &[&str]| {
        home.json(&[&["runs", "list"], flags].concat())
            .as_array()
            .unwrap()
            .iter()
            .map(|run| run["title"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        json!(titles(&[])),
        json!(["Figs", "Plums", "Pears", "Apples"])
    );
    for (flags, expected) in [
        (&["--algorithm", "got"][..], "Pears"),
        (&["--status", "answered"], "Apples"),
        (&["--search", "APPLE forty"], "Apples"),
        (&["-n", "1"], "Figs"),
    ] {
        assert_eq!(titles(flags), [expected]);
    }
    assert_eq!(
        count(&home.json(&["runs", "prune", "--older-than", "1d"])["pruned"]),
        0
    );
    home.run(&["runs", "prune", "--older-than", "0s"]).exits(0);
    assert_eq!(titles(&[]), ["Plums"]);
}
