//! A follow-up, a resumed run and a lesson stay with their own model and in their own project.

use serde_json::json;

use crate::support::{Client, Endpoint, Home, Script};

/// The user's own server, the usual provider, and a home with a file to ask about.
fn with_lab() -> (Endpoint, Endpoint, Home) {
    let [lab, usual] = ["Lab.", "Usual."].map(|reply| Endpoint::saying(&[reply.into()]));
    let home = Home::with(&usual).config(&format!("providers.lab.base_url = '{}/v1'", lab.url));
    home.write("work/pay.txt", "the payroll");
    (lab, usual, home)
}

#[test]
fn a_follow_up_keeps_its_provider_model_and_system_prompt_until_others_are_named() {
    let (lab, usual, home) = with_lab();
    home.shell("rtk ask Sum -f pay.txt -p lab -m small --system Tersely && LLM_PROVIDER=openai rtk ask -c More && rtk ask -c Again -p lab")
        .exits(0);
    Client::start(&home, &[]).call("ask", json!({"problem": "And?", "continue": true}));
    assert_eq!((lab.calls().len(), usual.calls().len()), (4, 0));
    for call in lab.calls() {
        assert!(call.body["model"] == "small" && call.prompt().contains("Tersely"));
    }
    home.run(&["ask", "-c", "Why?", "-p", "openai", "--system", "Kindly"])
        .exits(0);
    let moved = &usual.calls()[0];
    assert!(moved.body["model"] == "test-model" && !moved.prompt().contains("Tersely"));
}

#[test]
fn a_follow_up_of_named_models_does_not_go_to_a_provider_that_saw_nothing() {
    let (lab, usual, home) = with_lab();
    home.shell("rtk ask Sum -f pay.txt --models lab:a,lab:b && rtk ask -c More")
        .exits(0);
    assert_eq!((lab.calls().len(), usual.calls().len()), (3, 0));
}

#[test]
fn a_session_stays_with_the_model_that_took_it_over() {
    let (lab, usual, home) = with_lab();
    let started = home.json(&[
        "forge", "start", "Sum", "-f", "pay.txt", "--step", "One", "--step", "Two",
    ]);
    let id = started["session_id"].as_str().unwrap();
    home.shell(&format!("rtk forge run {id} -p lab --max-calls 1; rtk forge run {id} && rtk ask --continue={id} More"))
        .exits(0);
    assert_eq!((lab.calls().len(), usual.calls().len()), (3, 0));
}

#[test]
fn a_run_does_not_follow_its_providers_name_to_another_address() {
    let (lab, usual, home) = with_lab();
    let at_lab = format!("OPENAI_BASE_URL={}/v1 rtk", lab.url);
    home.shell(&format!(
        "{at_lab} ask Sum -f pay.txt; {at_lab} vote Sum -f pay.txt --max-calls 1"
    ));
    for command in ["ask -c More", "runs resume last"] {
        home.shell(&format!("rtk {command}"))
            .exits(2)
            .says(&lab.url);
    }
    assert!(usual.calls().is_empty());
    home.run(&["ask", "-c", "More", "-p", "openai"])
        .exits(0)
        .prints("Usual.");
}

#[test]
fn the_last_run_is_sought_only_in_this_project() {
    let (_, usual, home) = with_lab();
    // The home folder's repository makes no project of what lies in it.
    home.shell(
        "git init -q ~ && mkdir -p ~/blog ~/notes src && git init -q && rtk ask Sum -f pay.txt",
    )
    .exits(0);
    home.shell("cd src && rtk ask -c More")
        .exits(0)
        .says("so this follows");
    home.shell(
        "cd ~/notes && rtk ask Other && rtk ask Unfinished -f ../work/pay.txt --max-total-tokens 1",
    );
    home.shell("cd ~/blog && rtk runs resume last --max-total-tokens 90000")
        .exits(0);
    let calls = usual.calls().len();
    home.shell("cd ~/blog && rtk ask -c More")
        .exits(2)
        .says("no run has finished in this project");

    let id = home.json(&["runs", "list"])[0]["run_id"].clone();
    let mut client = Client::start(&home, &["--root", "../blog"]);
    for (earlier, cause) in [
        (json!(true), "no run has finished"),
        (id, "another project"),
    ] {
        let refusal = client.refusal("ask", json!({"problem": "More", "continue": earlier}));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(usual.calls().len(), calls);
}

#[test]
fn a_lesson_over_mcp_belongs_to_the_callers_project() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint).config("checks.never = 'false'");
    home.shell("mkdir ../a ../b").exits(0);
    let first_prompt = |root: &str| {
        let first = endpoint.calls().len();
        let arguments = json!({"problem": "Sum the payroll", "context": "Pay", "check": "never"});
        Client::start(&home, &["--root", root]).call_raw("reflexion", arguments);
        endpoint.calls()[first].prompt()
    };
    let [fresh, elsewhere, again] = ["../a", "../b", "../a"].map(first_prompt);
    assert!(fresh == elsewhere && fresh != again);
}

#[test]
fn a_file_that_has_changed_since_is_named() {
    let home = Home::with(&Endpoint::saying(&["Fine.".into()]));
    home.write("work/a.txt", "one").write("work/b.txt", "two");
    home.shell("rtk ask Why -f a.txt -f b.txt; echo more >> b.txt; rtk ask -c Now")
        .exits(0)
        .says("sees b.txt as before your changes");
}

#[test]
fn a_deleted_run_is_left_in_no_follow_up() {
    let (_lab, usual, home) = with_lab();
    let ask = |arguments: &[&str]| {
        let id = home.json(&[&["ask"], arguments].concat())["run_id"].take();
        id.as_str().unwrap().to_owned()
    };
    let first = ask(&["Hello"]);
    let private = ask(&["-c", "Sum", "-f", "pay.txt"]);
    let later = [ask(&["-c", "More"]), ask(&["-c", "Again"])];
    home.run(&["runs", "delete", &private])
        .exits(2)
        .says("--follow-ups");
    assert_eq!(home.json(&["runs", "list"]).as_array().unwrap().len(), 4);

    let deleted = home.json(&["runs", "delete", &private, "--follow-ups"]);
    assert_eq!(deleted["follow_ups"], json!(later));
    let file = std::fs::read(home.path("state/reasoning-tools.db")).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("the payroll"));
    ask(&[&format!("--continue={first}"), "And?"]);
    assert!(!usual.calls().pop().unwrap().prompt().contains("payroll"));
}

#[test]
fn a_conversation_is_pruned_only_when_its_last_turn_is_old() {
    let (_lab, _usual, home) = with_lab();
    home.shell("rtk ask Alone && rtk ask First && rtk ask -c Second && rtk ask -c Third")
        .exits(0);
    let db = rusqlite::Connection::open(home.path("state/reasoning-tools.db")).unwrap();
    let pruned_but_for = |recent: &str| {
        let sql = "UPDATE runs SET updated = '2020-01-01' WHERE title <> ?1";
        db.execute(sql, [recent]).unwrap();
        let pruned = home.json(&["runs", "prune", "--older-than", "30d"]);
        pruned["pruned"].as_array().unwrap().len()
    };
    assert_eq!([pruned_but_for("Third"), pruned_but_for("")], [1, 3]);
}

#[test]
fn a_session_is_deleted_with_the_runs_that_worked_on_it() {
    let (_lab, _usual, home) = with_lab();
    let started = home.json(&["forge", "start", "Sum", "-f", "pay.txt", "--step", "One"]);
    let id = started["session_id"].as_str().unwrap();
    home.run(&["forge", "run", id]).exits(0);
    home.run(&["runs", "delete", id, "--follow-ups"]).exits(0);
    assert_eq!(home.json(&["runs", "list"]), json!([]));
}

#[test]
fn what_is_meant_for_a_mistyped_provider_reaches_no_vendor() {
    let (_lab, vendor, home) = with_lab();
    let home = home
        .env("LLM_PROVIDER", "groq")
        .env("GROQ_API_KEY", "gsk-for-tests");
    for flag in ["-m", "--models", "--escalate"] {
        let refused = home.run(&["ask", "Sum", "-f", "pay.txt", flag, "labb:small"]);
        refused.exits(2).says("`lab`");
    }
    assert!(vendor.calls().is_empty());
}
