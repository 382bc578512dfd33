//! `{{variables}}` in an SOP.

use serde_json::json;

use crate::support::terminal::Terminal;
use crate::support::{Client, Endpoint, Home};

const HOSTILE: &str = "1'; touch a \"$(touch b)\" {{place}}";

fn with_release() -> Home {
    let home = Home::new();
    let sop = "defaults.place = 'staging'\n[[steps]]\ninstruction = 'Put {{version}} on {{ place }}'\n\
        check = 'test \"$(cat)\" = \"$REASONING_VAR_VERSION\"'";
    home.write("state/sops/release.toml", sop);
    home
}

#[test]
fn a_value_is_text_in_a_step_and_a_variable_of_its_check() {
    let home = with_release();
    let start =
        |flags: &[&str]| home.run(&[&["forge", "start", "Go", "--sop", "release"], flags].concat());
    start(&[]).exits(2).says("needs a value for version");
    start(&["--var", "verison=1"])
        .exits(2)
        .says("no variable `verison`");
    start(&["--var", &format!("version={HOSTILE}")]).prints(&format!("Put {HOSTILE} on staging"));
    home.run(&["forge", "step", "last", "2"]).exits(1);
    home.run(&["forge", "step", "last", HOSTILE]).exits(0);
    assert_eq!(home.path("work").read_dir().unwrap().count(), 0);

    home.write(
        "state/sops/release.toml",
        "[[steps]]\ninstruction = 'Tag'\ncheck = 'git show {{version}}'",
    );
    start(&["--var", "version=1"])
        .exits(2)
        .says("\"$REASONING_VAR_VERSION\"");
}

#[test]
fn a_secret_reaches_the_check_and_no_model_or_agent() {
    let token = concat!("ghp_", "x7Kq2Lm9Zr4Tb8Wn1Vc6Hd3Js5Fy0PgAeU2o");
    let password = "Zx81hunter22qq";
    for (name, secret, known) in [
        ("value", token, ""),
        ("password", password, ""),
        ("value", password, password),
    ] {
        let endpoint = Endpoint::saying(&["Done".to_owned()]);
        let home = Home::with(&endpoint);
        home.write("work/.env", format!("DB_PASSWORD={known}"));
        let check = format!(
            "test ${{#REASONING_VAR_{}}} = {}",
            name.to_uppercase(),
            secret.len()
        );
        let page = format!("Keep {{{{{name}}}}}.\n\n1. Use {{{{{name}}}}}\n   check: `{check}`");
        home.write("state/sops/login.md", page);
        let (task, value) = (format!("Try {secret}"), format!("{name}={secret}"));
        for command in ["start", "run"] {
            let shown = home.json(&["forge", command, &task, "--sop", "login", "--var", &value]);
            assert!(!shown.to_string().contains(secret), "{shown}");
        }
        let sent = endpoint.calls()[0].body.to_string();
        assert!(
            sent.contains("Use [key hidden]") && !sent.contains(secret),
            "{sent}"
        );
    }
}

#[test]
fn a_password_is_hidden_from_a_later_check_and_is_not_exported() {
    let home = Home::new();
    let sop = "defaults.password = 'Zx81hunter22qq'\n[[steps]]\ninstruction = 'Log in'\n\
        check = 'echo \"Bad $REASONING_VAR_PASSWORD\"; false'";
    home.write("state/sops/login.toml", sop);
    home.run(&["forge", "start", "Go", "--sop", "login"])
        .exits(0);
    home.run(&["forge", "step", "last", "Done"])
        .exits(1)
        .says("Bad [key hidden]");
    home.run(&["sop", "export", "login", "--skill", "skills"])
        .exits(2)
        .says("holds a secret");
}

#[test]
fn a_sessions_files_lose_their_secrets_for_every_later_process() {
    let endpoint = Endpoint::saying(&["Done".to_owned()]);
    let home = Home::with(&endpoint);
    home.write("work/.env", "DB_PASSWORD=Env-Zq8vLm3x")
        .write("work/app.log", "login Env-Zq8vLm3x Var-Hn5cXs2b")
        .write("state/sops/login.md", "1. Use {{password}}");
    let value = "--var=password=Var-Hn5cXs2b";
    home.run(&[
        "forge",
        "start",
        "Go",
        "--sop=login",
        value,
        "-f",
        "app.log",
    ])
    .exits(0);
    let hidden = "login [key hidden] [key hidden]";
    home.run(&["forge", "resume", "last"]).prints(hidden);
    home.run(&["forge", "run", "last"]).exits(0);
    assert!(endpoint.calls()[0].body.to_string().contains(hidden));
}

#[test]
fn an_sop_is_shared_without_its_secrets_and_not_saved_back_so() {
    for (secret, sop) in [
        ("Env-Zq8vLm3x", "steps = ['Use Env-Zq8vLm3x']"),
        (
            "swordfish",
            "defaults.password = 'swordfish'\nsteps = ['Use {{password}}']",
        ),
    ] {
        let home = Home::new();
        home.write("work/.env", "DB_PASSWORD=Env-Zq8vLm3x")
            .write("state/sops/login.toml", sop);
        home.run(&["sop", "export", "login", "--skill", "skills"])
            .exits(2)
            .says("holds a secret");
        let client = || Client::start(&home, &[]);
        for shown in [
            client().request("prompts/get", json!({"name": "login"})),
            client().call("forge_sop_get", json!({"name": "login"})),
            client().call("forge_start", json!({"task": "Go", "sop": "login"})),
        ] {
            let shown = shown.to_string();
            assert!(
                shown.contains("[key hidden]") && !shown.contains(secret),
                "{shown}"
            );
        }
        let again = json!({"name": "login", "description": "In", "steps": ["Use [key hidden]"]});
        assert!(
            client()
                .refusal("forge_sop_save", again)
                .contains("would lose")
        );
        assert_eq!(home.read("state/sops/login.toml"), sop);
    }
}

#[test]
fn an_editor_and_a_terminal_ask_for_them() {
    let home = with_release();
    let mut client = Client::start(&home, &[]);
    let prompts = client.request("prompts/list", json!({}))["result"]["prompts"].take();
    let own = prompts
        .as_array()
        .unwrap()
        .iter()
        .find(|prompt| prompt["name"] == "release")
        .unwrap();
    let argument = |at: usize| {
        json!([
            own["arguments"][at]["name"],
            own["arguments"][at]["required"]
        ])
    };
    assert_eq!(
        [argument(1), argument(2)],
        [json!(["version", true]), json!(["place", false])]
    );
    let prompt = client.request(
        "prompts/get",
        json!({"name": "release", "arguments": {"version": "1.10", "place": ""}}),
    );
    let text = prompt["result"]["messages"][0]["content"]["text"]
        .as_str()
        .unwrap();
    let call = text
        .split_once("forge_start with ")
        .unwrap()
        .1
        .split_once(", then")
        .unwrap()
        .0;
    let started = client.call("forge_start", serde_json::from_str(call).unwrap());
    assert_eq!(started["next_step"]["instruction"], "Put 1.10 on staging");
    assert!(
        client
            .refusal("forge_start", json!({"task": "Go", "sop": "release"}))
            .contains("`vars`")
    );

    let mut terminal = Terminal::run(&home, &["forge", "start", "Go", "--sop", "release"]);
    terminal
        .sees("version")
        .types("2\r")
        .sees("Put 2 on staging");
}

#[test]
fn braces_in_an_sop_that_was_saved_without_variables_stay_text() {
    let home = Home::new();
    home.write(
        "state/sops/old.toml",
        "format = 1\nupdated = '2026-01-01'\nsteps = ['Write {{ title }}']",
    );
    home.run(&["forge", "start", "Go", "--sop", "old"])
        .prints("Write {{ title }}");
    home.run(&["sop", "save", "new", "--step", "Write {{ title }}"])
        .says("--var for title");
    home.run(&["forge", "start", "Go", "--sop", "new"]).exits(2);
}
