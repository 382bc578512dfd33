//! Setting up, and the ways in which a model is named.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::terminal::Terminal;
use crate::support::{Act, Endpoint, Home};

const KEY: &str = "gsk-0123456789abcdef";

fn guarded() -> Endpoint {
    Endpoint::new(|seen| {
        match seen
            .headers
            .get("authorization")
            .is_some_and(|given| given.ends_with(KEY))
        {
            true => Act::Say(r#"{"answer": "ready"}"#.into()),
            false => Act::status(401, "bad key"),
        }
    })
}

#[test]
fn a_key_is_taken_unseen_tested_and_kept_from_others() {
    let endpoint = guarded();
    let home = Home::new().config("# mine\n");
    let mut terminal = Terminal::run(&home, &["setup"]);
    terminal
        .sees("another server")
        .types("another\r")
        .sees("Address")
        .types(&format!("{}/v1\r", endpoint.url));
    terminal
        .sees("needs none")
        .types_unseen(&format!("{KEY}\n"))
        .sees("custom works with listed-model");
    assert!(!terminal.exits(0).left().contains(KEY));

    let mode = home
        .path("state/credentials.toml")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    let config = home.read("state/reasoning-tools.toml");
    assert!(
        mode & 0o077 == 0 && config.starts_with("# mine\n") && !config.contains(KEY),
        "{config}"
    );
    let check = format!("! cat {}", home.path("state/credentials.toml").display());
    home.run(&["ask", "Hi", "--check", &check]).exits(0);
}

#[test]
fn a_key_that_fails_its_test_is_not_saved() {
    let endpoint = guarded();
    let home = Home::new().env("GROQ_BASE_URL", &endpoint.url);
    home.pipe("gsk-mistyped-key", &["setup", "groq"])
        .exits(2)
        .says("nothing was saved");
    assert!(
        !home.path("state/credentials.toml").exists()
            && !home.path("state/reasoning-tools.toml").exists()
    );
    home.pipe(format!("{KEY}\r\n"), &["setup", "groq", "-m", "big"])
        .exits(0);
    assert_eq!(home.json(&["ask", "Hi"])["model"], "big");
}

#[test]
fn a_model_names_its_provider_unless_one_is_named_beside_it() {
    let [usual, other] = [(); 2].map(|()| Endpoint::new(|_| Act::Say("Hi".into())));
    let home = Home::with(&usual).config(&format!(
        "[providers.far]\nbase_url = '{}/v1'  # mine\n",
        other.url
    ));
    home.run(&["config", "set", "aliases.fast", "far:quick:7b"])
        .exits(0);
    home.run(&["config", "set", "providers.temperature", "warm"])
        .exits(2);
    assert!(
        home.read("state/reasoning-tools.toml")
            .contains("  # mine\n")
    );
    for (flags, who) in [
        (&["-m", "far:big"][..], ["far", "big"]),
        (&["-c"], ["far", "big"]),
        (&["-c", "-m", "openai:small"], ["openai", "small"]),
        (&["-m", "Fast"], ["far", "quick:7b"]),
        (&["--models", "fast"], ["far", "quick:7b"]),
        (&["-p", "openai", "-m", "far:7b"], ["openai", "far:7b"]),
        (&["-m", "llama:7b"], ["openai", "llama:7b"]),
    ] {
        let outcome = home.json(&[&["ask", "Hi"], flags].concat());
        assert_eq!(
            json!([outcome["provider"], outcome["model"]]),
            json!(who),
            "{flags:?}"
        );
    }
    home.run(&["ask", "Hi", "-p", "openai", "-m", "fast"])
        .exits(2);
}

#[test]
fn a_temperature_and_a_files_instructions_are_sent() {
    let endpoint = Endpoint::new(|_| Act::Say("Hi".into()));
    let home = Home::new().env("ANTHROPIC_BASE_URL", &endpoint.url);
    home.write("work/rules.txt", "\u{feff}Be brief.\r\n");
    for (system, sent) in [("@rules.txt", "Be brief."), ("@@rules.txt", "@rules.txt")] {
        home.run(&["ask", "Hi", "--system", system, "--temperature", "0.7"])
            .exits(0);
        let body = endpoint.calls().pop().unwrap().body;
        assert_eq!(
            json!([body["system"], body["temperature"]]),
            json!([sent, 0.7])
        );
    }
    home.run(&["ask", "Hi", "--system", "@none.txt"])
        .exits(2)
        .says("none.txt");
}

#[test]
fn an_edit_is_saved_and_then_checked() {
    let home = Home::new().env("EDITOR", "sh edit.sh").config("# mine\n");
    home.write(
        "work/edit.sh",
        "echo 'budget.max_calls = \"many\"' >> \"$1\"",
    );
    home.run(&["config", "edit"])
        .exits(2)
        .says("reasoning-tools.toml:2");
    home.run(&["config", "set", "budget.max_calls", "9"])
        .exits(0);
    assert_eq!(
        home.read("state/reasoning-tools.toml"),
        "# mine\nbudget.max_calls = 9\n"
    );
}

#[test]
fn a_refused_command_line_asks_nothing_and_is_json_if_that_is_wanted() {
    let endpoint = guarded();
    let home = Home::with(&endpoint);
    home.run(&["why is it blue?"])
        .exits(2)
        .says("rtk ask 'why is it blue?'");
    let refusal = home
        .run(&["ask", "Hi", "--modle", "x", "--json"])
        .exits(2)
        .json();
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains("--modle")
            && endpoint.calls().is_empty()
    );
}

#[test]
fn a_new_server_is_sent_the_key_that_was_given_for_it() {
    let endpoint = guarded();
    let home = Home::new().env("CUSTOM_API_KEY", "the-key-of-another");
    let address = format!("{}/v1", endpoint.url);
    home.pipe(KEY, &["setup", &address, "-m", "m"]).exits(0);
    home.run(&["ask", "Hi"]).exits(0);
}

#[test]
fn ctrl_c_in_a_menu_gives_the_cursor_back() {
    let home = Home::new();
    Terminal::run(&home, &["setup"])
        .sees("another server")
        .types("\x03")
        .sees("\x1b[?25h");
}
