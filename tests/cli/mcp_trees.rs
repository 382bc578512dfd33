//! `verify`, `fix` and `improve` over MCP.

use serde_json::{Value, json};

use crate::support::project::{BUGGY, UNITTEST, edit, right_edit};
use crate::support::{Client, Endpoint, Home};

const CHECKS: &str =
    "[checks]\ntests = 'python3 -m unittest -q'\nany = 'true'\ncost = 'cat cost.txt'";

fn project(replies: &[String]) -> (Home, Endpoint) {
    let endpoint = Endpoint::saying(replies);
    (Home::with(&endpoint).with_shapes().config(CHECKS), endpoint)
}

fn patch_of(outcome: &Value) -> &str {
    (outcome["final_answer"].as_str()).unwrap_or_else(|| panic!("{outcome}"))
}

#[test]
fn without_a_named_check_they_are_not_listed_and_a_call_says_why() {
    let mut client = Client::start(&Home::new(), &[]);
    let listing = client.request("tools/list", json!({})).to_string();
    assert!(!listing.contains(r#""name":"verify""#));
    let reply = client.request("tools/call", json!({"name": "verify"}));
    assert!(
        reply["error"]["message"]
            .as_str()
            .unwrap()
            .contains("`checks`")
    );
}

#[test]
fn a_patch_is_returned_with_its_evidence_and_never_applied() {
    let (home, _endpoint) = project(&[right_edit()]);
    let before = home.tree_digest();
    let mut client = Client::start(&home, &[]);
    let call = json!({"check": "tests", "apply": true, "in_place": true, "worker": "touch ran", "allow": "*", "no_sandbox": true});
    let outcome = client.call("fix", call);
    assert!(patch_of(&outcome).contains("+    return w * h"));
    assert_eq!(
        json!([
            outcome["status"],
            outcome["test_written_by"],
            outcome["omitted"]
        ]),
        json!(["verified", "user", ["attempts"]])
    );
    assert!(outcome["tests"]["fixed"][0].is_string() && outcome["tests"]["broken"].is_null());
    assert_eq!(outcome["warnings"].as_array().unwrap().len(), 5);
    assert_eq!(home.tree_digest(), before);
}

#[test]
fn a_long_patch_does_not_crowd_out_its_evidence() {
    let long = format!("    return w * h\n{}", "    # a remark\n".repeat(700));
    let (home, _endpoint) = project(&[edit("shapes.py", "    return w + h", long.trim_end())]);
    let (text, _) = Client::start(&home, &[]).call_raw("fix", json!({"check": "tests"}));
    let outcome: Value = serde_json::from_str(&text).unwrap();
    assert!(patch_of(&outcome).len() > 8000 && outcome["tests"]["fixed"][0].is_string());
}

#[test]
fn only_named_checks_run_and_give_scores() {
    let (home, _endpoint) = project(&[edit("cost.txt", "2 s", "900 ms")]);
    home.write("work/cost.txt", "2 s\n");
    let mut client = Client::start(&home, &[]);
    for (tool, call) in [
        ("verify", json!({"check": "true"})),
        ("fix", json!({"check": "true"})),
        ("improve", json!({"check": "any", "faster": "true"})),
        ("improve", json!({"check": "any", "minimize": "echo 1"})),
    ] {
        assert!(
            client
                .refusal(tool, call)
                .contains("choose from any, cost, tests")
        );
    }
    let outcome = client.call("improve", json!({"check": "any", "minimize": "cost"}));
    assert_eq!(
        json!([outcome["status"], outcome["score"], outcome["unit"]]),
        json!(["verified", 0.9, "s"])
    );
}

#[test]
fn the_tree_is_the_clients_project_and_lies_within_the_roots() {
    let (home, _endpoint) = project(&[right_edit()]);
    home.write("work/shapes.py", BUGGY.replace("w + h", "w * h"))
        .write("work/part/notes.txt", "")
        .write("elsewhere/go.mod", "");
    let rooted = |root: &str| {
        let mut command = home.command(&["serve", "--root", home.path(root).to_str().unwrap()]);
        command.current_dir(home.path("elsewhere"));
        Client::of(command)
    };
    let call = json!({"check": "tests", "base": "HEAD"});
    assert_eq!(
        rooted("work").call("verify", call.clone())["status"],
        "verified"
    );
    let refusal = rooted("work/part").refusal("verify", call);
    assert!(refusal.contains("beyond the server's roots"), "{refusal}");
}

#[test]
fn the_caller_can_write_the_patch_and_ask_for_more_attempts() {
    let (home, endpoint) = project(&[]);
    let mut client = Client::start(&home, &[]);
    let waiting = client.call("fix", json!({"check": "tests", "provider": "host"}));
    let id = &waiting["run_id"];
    let stopped = client.call(
        "forge_step",
        json!({"session_id": id, "output": "STOP: the test is wrong."}),
    );
    assert_eq!(stopped["objection"]["text"], "STOP: the test is wrong.");
    assert_eq!(
        client.call("run_result", json!({"run_id": id, "max_attempts": 1}))["status"],
        "waiting"
    );
    let outcome = client.call(
        "forge_step",
        json!({"session_id": id, "output": right_edit()}),
    );
    assert_eq!(outcome["status"], "verified");
    assert!(endpoint.calls().is_empty());
}

#[test]
fn a_long_fix_goes_on_in_the_background() {
    let (home, _endpoint) = project(&[right_edit()]);
    let home = home.config(&format!(
        "checks.held = 'until [ -e ~/.cache/go ]; do sleep 0.05; done; {UNITTEST}'"
    ));
    let mut client = Client::start(&home, &["--max-wait", "100ms"]);
    let mut outcome = client.call("fix", json!({"check": "held"}));
    assert_eq!(outcome["status"], "running");
    home.write(".cache/go", "");
    while outcome["status"] == "running" {
        outcome = client.call("run_result", json!({"run_id": outcome["run_id"]}));
    }
    assert_eq!(outcome["status"], "verified");
}

#[test]
fn a_shells_run_is_driven_only_if_the_client_could_have_begun_it() {
    let (home, _endpoint) = project(&[edit("shapes.py", "    return w + h", "    return 0")]);
    home.write("elsewhere/go.mod", "");
    let mut client = Client::start(&home, &[]);
    let more_of = |flags: &[&str]| {
        let fix = ["fix", "--check", "tests", "--max-attempts", "1", "--json"];
        json!({"run_id": home.run(&[&fix, flags].concat()).json()["run_id"], "max_attempts": 1})
    };
    for flags in [
        &["--apply"][..],
        &["--in-place"],
        &["--worker", "true"],
        &["--no-sandbox"],
    ] {
        let refusal = client.refusal("run_result", more_of(flags));
        assert!(refusal.contains("cannot be driven from here"), "{refusal}");
    }
    let waiting = more_of(&["--apply", "-p", "host"]);
    let step = json!({"session_id": waiting["run_id"], "output": right_edit()});
    assert!(
        client
            .refusal("forge_step", step)
            .contains("cannot be driven from here")
    );

    let plain = more_of(&[]);
    let mut stranger = Client::start(&home, &["--root", home.path("elsewhere").to_str().unwrap()]);
    assert!(
        stranger
            .refusal("run_result", plain.clone())
            .contains("another project")
    );
    assert_eq!(client.call("run_result", plain)["total_attempts"], 2);
    assert_eq!(home.read("work/shapes.py"), BUGGY);
}

#[test]
fn a_clients_fix_offers_the_model_no_commands() {
    let command = "<tool name=\"run_command\">echo ran$((6 * 7))</tool>";
    let (home, endpoint) = project(&[command.into(), right_edit()]);
    let outcome = Client::start(&home, &[]).call("fix", json!({"check": "tests"}));
    assert_eq!(outcome["status"], "verified");
    let calls = endpoint.calls();
    assert!(!calls[0].body.to_string().contains("run_command"));
    assert!(!calls[1].body.to_string().contains("ran42"));
}
