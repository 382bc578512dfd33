//! The model is shown what a colleague would need.

use serde_json::json;

use crate::support::{Act, BLANK, Endpoint, Home, Script};

#[test]
fn reflexion_knows_its_check_and_sees_both_ends_of_what_it_said() {
    let endpoint = Endpoint::new(|seen| Script::sure(&format!("try {}", seen.number)).reply(seen));
    let home = Home::with(&endpoint);
    home.write(
        "work/check.sh",
        "echo the first error; seq 9000; echo the summary; exit 1",
    );
    let ran = home.run(&[
        "reflexion",
        "Why?",
        "--check",
        "sh check.sh",
        "--record",
        "run.json",
    ]);
    let ran = ran.exits(1).says("every attempt failed the check");
    assert!(!ran.stderr.contains("best") && !home.read("work/run.json").contains("check.sh"));
    assert!(endpoint.calls()[0].question().contains("sh check.sh"));
    let third = endpoint.calls()[4].question();
    for part in [
        "the first error",
        "characters left out",
        "the summary",
        "try 0",
        "try 2",
    ] {
        assert!(third.contains(part), "{part}");
    }
    assert_eq!(home.json(&["runs", "show"])["failed_check"], true);
}

#[test]
fn an_attempt_sees_the_best_one_as_well_as_the_last() {
    let endpoint = Endpoint::new(|seen| {
        let score = [0.7, 0.1, 0.2, 0.3][seen.number / 2];
        Script {
            score,
            ..Script::sure(&format!("try {}", seen.number / 2))
        }
        .reply(seen)
    });
    Home::with(&endpoint)
        .run(&["reflexion", "Why?", "--max-attempts", "4"])
        .exits(0)
        .prints("try 0");
    let fourth = endpoint.calls()[6].question();
    assert_eq!(
        ["try 0", "try 1", "try 2"].map(|answer| fourth.contains(answer)),
        [true, false, true]
    );
}

#[test]
fn a_follow_up_keeps_the_files_of_the_last_run_to_finish_here() {
    let endpoint = Endpoint::new(|seen| {
        Act::Say(
            if seen.question().starts_with("Doomed") {
                BLANK
            } else {
                "Fine."
            }
            .into(),
        )
    });
    let home = Home::with(&endpoint);
    home.write("work/here/a.txt", "apples")
        .write("work/here/b.txt", "old beans")
        .write("work/there/c.txt", "cheese");
    let script = "cd here && rtk ask First -f a.txt -f b.txt && ! rtk ask Doomed && echo new beans > b.txt \
        && (cd ../there && rtk ask Elsewhere -f c.txt) \
        && rtk ask Next -c -f b.txt --record run.json && rtk ask Next -c -f b.txt --replay run.json";
    assert!(
        !home
            .shell(script)
            .exits(0)
            .stderr
            .contains("record it afresh")
    );
    let prompt = endpoint.calls().pop().unwrap().prompt();
    assert_eq!(
        [
            "First",
            "apples",
            "new beans",
            "old beans",
            "Doomed",
            "cheese"
        ]
        .map(|part| prompt.contains(part)),
        [true, true, true, false, false, false]
    );
}

#[test]
fn a_long_input_does_not_push_a_tools_result_out() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::Say(format!(
            "<tool name=\"string_ops\">length:{}</tool>",
            "x".repeat(50_000)
        )),
        _ => Act::Say("Done.".into()),
    });
    let outcome = Home::with(&endpoint).json(&["seq", "How long?", "--tools=string_ops"]);
    assert_eq!(outcome["tools_used"], json!({"string_ops": 1}));
    assert!(endpoint.calls()[1].question().ends_with("50000"));
}
