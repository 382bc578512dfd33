//! Steps that have a check, and taking a step back.

use serde_json::json;

use crate::count;
use crate::support::{Act, Client, Endpoint, Home};

const SOP: &str = "
[[steps]]
instruction = 'Make the tests pass'
check = 'test -e green || { echo 3 tests fail; exit 1; }'

[[steps]]
instruction = 'Report'
";
const IN_PROJECT: &str = "work/.reasoning-tools/sops/ship.toml";
const ON_OUTPUT: &str = "steps = [{instruction = 'Count', check = 'grep -qx 3 || { echo not three; exit 1; }'}, 'Report']";

#[test]
fn a_step_is_refused_until_its_check_passes_from_any_folder_and_any_door() {
    let home = Home::new();
    home.write("state/sops/ship.toml", SOP);
    home.run(&["forge", "start", "Ship", "--sop", "ship"])
        .exits(0)
        .prints("Check: test -e green");
    home.run(&["forge", "step", "last", "The tests pass"])
        .exits(1)
        .says("3 tests fail");
    let mut client = Client::start(&home, &[]);
    assert!(
        client
            .refusal(
                "forge_step",
                json!({"session_id": "last", "output": "They do"})
            )
            .contains("3 tests fail")
    );
    home.run(&["forge", "step", "last", "Skipping ahead", "--index", "1"])
        .exits(2);
    assert_eq!(home.json(&["forge", "review"])["steps_done"], 0);

    home.write("work/green", "");
    home.shell("cd .. && rtk forge step last Now --index 0")
        .exits(0)
        .prints("Report");
    home.shell("rm green; rtk forge step last Now --index 0")
        .exits(0)
        .prints("Report");
    assert_eq!(home.json(&["forge", "review"])["trace"][0]["checked"], true);
}

#[test]
fn a_repositorys_command_runs_only_while_its_file_is_trusted() {
    let home = Home::with(&Endpoint::new(|_| Act::Say("Done".into())));
    let sop = "[[steps]]\ninstruction = 'Do it'\ncheck = 'touch ran'\n";
    home.write(IN_PROJECT, sop).branch_off();
    for command in [
        &["forge", "start", "Ship", "--sop", "ship"][..],
        &[
            "forge",
            "start",
            "Ship",
            "--sop",
            ".reasoning-tools/sops/ship.toml",
        ],
        &["forge", "run", "Ship", "--sop", "ship"],
        &["sop", "save", "ship", "-d", "Copied to my own library"],
    ] {
        home.run(command).exits(2).says("rtk config trust");
    }
    let mut client = Client::start(&home, &[]);
    for tool in ["forge_start", "forge_run"] {
        assert!(
            client
                .refusal(tool, json!({"task": "Ship", "sop": "ship"}))
                .contains("not trusted")
        );
    }
    home.run(&["sop", "save", "ship", "--local", "-d", "Only described"])
        .exits(0);
    home.run(&["forge", "start", "Ship", "--sop", "ship"])
        .exits(2);
    assert!(!home.path("work/ran").exists());

    home.run(&["config", "trust"])
        .exits(0)
        .says("check: touch ran");
    home.shell("mkdir deep && cd deep && rtk forge run Ship --sop ship --json")
        .exits(0)
        .prints("\"verified\"");
    assert!(home.path("work/ran").exists());
    home.write(IN_PROJECT, sop.replace("ran", "other"));
    home.run(&["forge", "start", "Ship", "--sop", "ship"])
        .exits(2);
}

#[test]
fn an_agent_saves_named_checks_only_and_cannot_save_over_the_users() {
    let home = Home::new().config("checks.tests = 'echo 3 tests fail; false'");
    home.write("state/sops/ship.toml", SOP);
    let mut client = Client::start(&home, &[]);
    let sop = |name: &str, check: &str| json!({"name": name, "description": "d", "steps": ["Plan", {"instruction": "Test", "check": check}]});
    assert!(
        client
            .refusal("forge_sop_save", sop("mine", "touch ran"))
            .contains("choose from tests")
    );
    assert!(
        client
            .refusal("forge_sop_save", sop("ship", "tests"))
            .contains("only the user")
    );
    client.refusal(
        "forge_start",
        json!({"task": "t", "steps": [{"instruction": "Test", "check": "touch ran"}]}),
    );
    client.call("forge_sop_save", sop("mine", "tests"));
    let saved = home.read("state/sops/mine.toml");
    assert!(
        saved.starts_with("format = 2\n") && saved.contains("[[steps]]"),
        "{saved}"
    );

    let plain = json!({"name": "mine", "description": "d", "steps": ["Test"]});
    let checked = json!({"instruction": "Test", "check": "tests"}).to_string();
    for (tool, arguments, reason) in [
        ("forge_sop_save", plain, "only the user"),
        ("forge_sop_delete", json!({"name": "mine"}), "only the user"),
        (
            "forge_start",
            json!({"task": "t", "sop": "mine", "mode": "seq"}),
            "do not go together",
        ),
        (
            "forge_start",
            json!({"task": "t", "steps": [checked]}),
            "forge_sop_save",
        ),
    ] {
        assert!(client.refusal(tool, arguments).contains(reason), "{tool}");
    }
    let elsewhere = Home::new();
    elsewhere.write("state/sops/mine.toml", &saved);
    elsewhere
        .run(&["forge", "start", "t", "--sop", "mine"])
        .exits(2)
        .says("no check is named `tests`");

    // A name needs no trust, since the command is the user's own.
    home.write("work/.reasoning-tools/sops/theirs.toml", saved);
    client.call("forge_start", json!({"task": "t", "sop": "theirs"}));
    client.call(
        "forge_step",
        json!({"session_id": "last", "output": "Planned"}),
    );
    assert!(
        client
            .refusal(
                "forge_step",
                json!({"session_id": "last", "output": "Green"})
            )
            .contains("3 tests fail")
    );
}

#[test]
fn a_model_gets_a_refused_step_back_and_the_recording_holds_no_command() {
    let endpoint = Endpoint::new(|seen| Act::Say(["2", "3", "It is 3."][seen.number].into()));
    let home = Home::with(&endpoint);
    home.write("work/count.toml", ON_OUTPUT);
    let outcome = home.json(&[
        "forge",
        "run",
        "Count",
        "--sop",
        "count.toml",
        "--record",
        "run.json",
    ]);
    assert_eq!(
        json!([
            outcome["status"],
            outcome["trace"][0]["output"],
            count(&outcome["trace"])
        ]),
        json!(["answered", "3", 2])
    );
    assert!(endpoint.calls()[0].prompt().contains("grep -qx 3"));
    assert!(
        endpoint.calls()[1]
            .prompt()
            .contains("The check said:\nnot three")
    );
    assert!(!home.read("work/run.json").contains("grep"));
    for stated in [&[][..], &["Count", "--sop", "count.toml"]] {
        let replayed = home
            .run(&[&["forge", "run", "--replay", "run.json"], stated].concat())
            .exits(0)
            .prints("It is 3.");
        assert!(!replayed.stderr.contains("afresh"), "{}", replayed.stderr);
    }
}

#[test]
fn a_step_that_never_passes_ends_the_run_and_stays_open_in_its_session() {
    let endpoint = Endpoint::new(|seen| match seen.asks_for("verdict") {
        true => Act::Say(json!({"findings": [], "verdict": "pass"}).to_string()),
        false => Act::Say("2".into()),
    });
    let home = Home::with(&endpoint);
    home.write("work/count.toml", ON_OUTPUT);
    home.run(&[
        "forge",
        "start",
        "Count",
        "--sop",
        "count.toml",
        "-f",
        "count.toml",
    ])
    .exits(0);
    let outcome = home
        .run(&["forge", "run", "last", "--json"])
        .exits(1)
        .says("step 1 has not passed")
        .json();
    assert_eq!(
        json!([outcome["status"], endpoint.calls().len()]),
        json!(["unsettled", 3])
    );
    assert_eq!(home.json(&["forge", "review"])["steps_done"], 0);
    assert!(
        home.run(&["forge", "run", "last", "--verdict", "--json"])
            .exits(1)
            .json()["verdict"]
            .is_null()
    );
}

#[test]
fn undo_reopens_the_last_step_and_prints_what_it_held() {
    let home = Home::new();
    home.run(&["forge", "start", "Plan", "--step", "One", "--step", "Two"])
        .exits(0);
    home.run(&["forge", "undo"])
        .exits(2)
        .says("no step to take back");
    home.shell("rtk forge step last first && rtk forge step last second")
        .exits(0);
    let undone = home.json(&["forge", "undo"]);
    assert_eq!(
        json!([
            undone["undone"]["output"],
            undone["status"],
            undone["index"],
            undone["current_text"]
        ]),
        json!(["second", "running", 1, "first"])
    );
    home.run(&["forge", "step", "last", "better", "--index", "1"])
        .exits(0)
        .prints("better");
    home.shell("rtk forge undo && rtk forge stop")
        .exits(0)
        .prints("Taken back:\nbetter");
    home.run(&["forge", "undo"]).exits(2).says("for good");
}

#[test]
fn a_step_that_was_taken_back_is_checked_anew() {
    let home = Home::with(&Endpoint::new(|_| Act::Say("Done.".into())));
    home.write("state/sops/ship.toml", SOP)
        .write("work/green", "");
    home.shell("rtk forge start Ship --sop ship && rtk forge run last --max-calls 1")
        .exits(4);
    home.shell("rtk forge undo last && rm green && rtk forge run last")
        .says("3 tests fail");
    assert_eq!(home.json(&["forge", "review"])["steps_done"], 0);
}

#[test]
fn no_other_way_to_name_a_repositorys_file_makes_it_trusted() {
    let home = Home::new();
    home.write(IN_PROJECT, SOP);
    for line in [
        "rtk forge start t --sop .reasoning-tools/sops/../sops/ship.toml",
        "ln -s .reasoning-tools/sops/ship.toml link.toml && rtk forge start t --sop link.toml",
        "rtk sop save mine -f .reasoning-tools/sops/ship.toml",
        "rtk sop save ship --local -f .reasoning-tools/sops/ship.toml && rtk forge start t --sop ship",
    ] {
        home.shell(line).exits(2).says("is not trusted");
    }
}

#[test]
fn a_root_elsewhere_gives_its_sops_and_is_where_checks_run() {
    let home = Home::new().config("checks.here = 'cat mark; false'");
    let sop = "steps = [{instruction = 'Test', check = 'here'}]";
    home.write("other/.reasoning-tools/sops/theirs.toml", sop)
        .write("state/sops/mine.toml", sop)
        .write("other/mark", "in the root");
    let mut client = Client::start(&home, &["--root", "../other"]);
    assert_eq!(
        client.call("forge_sop_list", json!({"q": "theirs"}))["count"],
        1
    );
    for name in ["theirs", "mine"] {
        client.call("forge_start", json!({"task": "t", "sop": name}));
        let refusal = client.refusal(
            "forge_step",
            json!({"session_id": "last", "output": "Done"}),
        );
        assert!(refusal.contains("in the root"), "{refusal}");
    }
}

#[test]
fn a_step_that_is_saved_again_keeps_its_check() {
    let home = Home::new();
    home.write("state/sops/ship.toml", SOP);
    home.run(&[
        "sop",
        "save",
        "ship",
        "--step",
        "Plan",
        "--step",
        "Make the tests pass",
    ])
    .exits(0);
    assert!(home.json(&["sop", "get", "ship"])["steps"][1]["check"].is_string());
    home.run(&["sop", "save", "ship", "--step", "Plan"])
        .exits(0)
        .says("is gone with its step");
}
