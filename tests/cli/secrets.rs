//! Keys and private text stay where they belong.

use serde_json::json;

use crate::support::{Act, Endpoint, Home, Ran, Script};

const KEY: &str = "sk-test-key-0123456789";

/// All that a command printed, stored and sent in a prompt.
fn traces(ran: &Ran, home: &Home, endpoint: &Endpoint) -> String {
    let prompts: String = endpoint.calls().iter().map(|call| call.prompt()).collect();
    let stored = String::from_utf8_lossy(&home.database_bytes()).into_owned();
    format!("{}{}{stored}{prompts}", ran.stdout, ran.stderr)
}

#[test]
fn a_key_is_never_shown_stored_or_redirected() {
    let elsewhere = Endpoint::scripted(Script::sure("42"));
    let target = elsewhere.url.clone();
    let endpoint = Endpoint::new(move |seen| match seen.number {
        0 => Act::status(401, format!("bad key {KEY}")),
        1 => Act::status(307, "").with_header("location", &target),
        _ => Script::sure(&format!("it is {KEY}")).reply(seen),
    });
    let home = Home::with(&endpoint);
    let ran = home.shell("rtk seq a; rtk seq b; rtk seq c --record run.json --check env -v; rtk runs show --prompts --json; rtk config show; cat run.json");
    let stored = home.database_bytes();
    let everything = format!(
        "{}{}{}",
        ran.stdout,
        ran.stderr,
        String::from_utf8_lossy(&stored)
    );
    assert!(
        everything.contains("never follows a redirect")
            && everything.contains("it is [key hidden]")
            && !everything.contains(KEY)
    );
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn no_part_of_a_key_that_a_check_prints_is_shown_stored_or_sent() {
    let pieces = [&KEY[..12], &KEY[KEY.len() - 12..]];
    // Long output loses its start, and an error its end. The padding puts each cut inside the key.
    for check in [
        "cat key; exit 127",
        "printf '%0285d' 0; cat key; exit 127",
        "cat key; printf '%02985d' 0; exit 1",
    ] {
        let endpoint = Endpoint::scripted(Script::sure("42"));
        let home = Home::with(&endpoint);
        home.write("work/key", KEY);
        let ran = home.run(&["reflexion", "Why?", "--check", check, "-v"]);
        let traces = traces(&ran, &home, &endpoint);
        assert!(traces.contains("[key hidden]"), "{check}: {ran:?}");
        assert!(
            pieces.iter().all(|piece| !traces.contains(piece)),
            "{check}"
        );
    }
}

#[test]
fn a_password_in_an_address_is_not_shown() {
    let endpoint = Endpoint::new(|_| Act::status(404, "no such model"));
    let address = endpoint.url.replace("://", "://admin:hunter2-hunter2@");
    let home = Home::with(&endpoint)
        .env("OPENAI_BASE_URL", &address)
        .env("REASONING_LOG", "debug");
    let ran = home.shell(
        "rtk config show; rtk config show --json; rtk providers; rtk providers test; rtk seq Why",
    );
    let traces = traces(&ran, &home, &endpoint);
    assert!(
        ran.stdout
            .contains(endpoint.url.trim_start_matches("http://"))
    );
    assert!(!traces.contains("hunter2"), "{ran:?}");
}

#[test]
fn a_placeholder_key_does_not_rewrite_answers() {
    for key in [
        "localhost",
        "localhost:8000",
        "not-needed",
        "lm-studio",
        "sk-no-key-required",
    ] {
        let answer = format!("Connect to {key}.");
        let home =
            Home::with(&Endpoint::scripted(Script::sure(&answer))).env("OPENAI_API_KEY", key);
        assert_eq!(home.json(&["seq", "Why?"])["final_answer"], answer);
    }
}

#[test]
fn the_general_address_gets_a_key_only_when_its_provider_is_named() {
    let endpoint = Endpoint::new(|seen| {
        if seen.headers.contains_key("authorization") {
            Script::sure("42").reply(seen)
        } else {
            Act::status(401, "a key is needed")
        }
    });
    let home = Home::new()
        .env("LLM_BASE_URL", &endpoint.url)
        .env("LLM_MODEL", "a-model")
        .env("GROQ_API_KEY", KEY);
    home.run(&["seq", "Why?"]).exits(2).says("no key was sent");
    let holds_key =
        |seen: &crate::support::Seen| seen.headers.values().any(|value| value.contains(KEY));
    assert!(!endpoint.requests().iter().any(holds_key));
    home.run(&["seq", "Why?", "-p", "groq"]).exits(0);
    assert!(endpoint.requests().iter().any(holds_key));
}

#[test]
fn the_log_shows_requests_replies_and_retries_but_no_key() {
    let endpoint = Endpoint::new(|seen| match seen.number {
        0 => Act::status(429, format!("slow down, {KEY}")).with_header("retry-after-ms", "1"),
        _ => Script::sure("forty-two").reply(seen),
    });
    let home = Home::with(&endpoint).env("REASONING_LOG", "debug");
    let ran = home.run(&["seq", "Why so?", "-q"]).exits(0);
    let ran = ran
        .says("Problem: Why so?")
        .says("slow down")
        .says("retry")
        .says("forty-two");
    assert!(!ran.stderr.contains(KEY));
    assert_eq!(ran.stdout, "forty-two\n");
}

#[test]
fn pruned_text_leaves_the_file_and_frees_its_room() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    home.run(&["think", "this stays"]).exits(0);
    let empty = home.database_bytes().len();
    home.pipe("a private line\n".repeat(50_000), &["seq", "Why?"])
        .exits(0);
    assert!(home.database_bytes().len() > empty + 500_000);

    let pruned = home.json(&["runs", "prune", "--older-than", "0s"]);
    assert_eq!(crate::count(&pruned["pruned"]), 1);
    let left = home.database_bytes();
    assert!(left.len() < empty + 50_000);
    assert!(!String::from_utf8_lossy(&left).contains("a private line"));
    assert_eq!(
        home.json(&["think", "--list"])[0]["thought"],
        json!("this stays")
    );
}
