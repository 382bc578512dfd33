//! The files and the repository that an MCP client may have read.

use serde_json::{Value, json};

use crate::support::review::new_file;
use crate::support::{Client, Endpoint, Home, Script, Served};

fn project(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint);
    home.write("outside.txt", "SECRET")
        .write("work/.gitignore", "build/\n*.log\n")
        .write("work/src/a.py", "first")
        .write("work/src/b.py", "second")
        .write("work/.github/ci.yml", "third")
        .branch_off();
    for path in ["build/out.py", "src/run.log", ".env", "id_rsa"] {
        home.write(&format!("work/{path}"), "SECRET");
    }
    home.shell("ln -s ../../outside.txt src/link.py; ln -s .. up; ln -s .env notes.txt; ln -s src/a.py alias.py; mkfifo pipe").exits(0);
    home
}

fn sources(outcome: &Value) -> Vec<&str> {
    let context = outcome["context"]
        .as_array()
        .unwrap_or_else(|| panic!("{outcome}"));
    context
        .iter()
        .map(|source| source["source"].as_str().unwrap())
        .collect()
}

fn asking(files: Value) -> Value {
    json!({"problem": "Why?", "files": files})
}

#[test]
fn paths_folders_and_globs_are_sent_and_nothing_outside_or_ignored_is() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = project(&endpoint);
    let mut client = Client::start(&home, &[]);
    let both = ["src/a.py", "src/b.py"];
    for (files, expected) in [
        (json!(["src"]), &both[..]),
        (
            json!(["."]),
            &[".github/ci.yml", ".gitignore", "src/a.py", "src/b.py"],
        ),
        (json!(["**/*.py", "src/a.py"]), &both),
        (json!([home.path("work/src/*.py")]), &both),
        (
            json!("alias.py, .github/ci.yml"),
            &["src/a.py", ".github/ci.yml"],
        ),
    ] {
        assert_eq!(sources(&client.call("ask", asking(files))), expected);
    }
    assert!(endpoint.calls()[0].prompt().contains("second"));
    let mixed = client.call("ask", asking(json!(["src"])));
    assert!(mixed["warnings"][0].as_str().unwrap().contains("run.log"));
    client.refusal("ask", asking(json!(["src/a.py", "build/out.py"])));
    let gate = json!({"problem": "Why?", "files": ["src"], "verdict": true});
    assert!(client.refusal("ask", gate).contains("src/link.py"));

    let outside = home.path("outside.txt").display().to_string();
    for name in [
        &outside,
        "../outside.txt",
        "../*.txt",
        "src/link.py",
        "up",
        "up/*.txt",
        "missing.py",
        "pipe",
        "-",
    ] {
        assert!(
            client
                .refusal("ask", asking(json!([name])))
                .contains("inside the project"),
            "{name}"
        );
    }
    for name in [
        ".env",
        "notes.txt",
        "id_rsa",
        "build",
        "build/*.py",
        "src/run.log",
        ".git/config",
        ".git",
    ] {
        let refusal = client.refusal("ask", asking(json!([name])));
        let says_why = refusal.contains("secret") || refusal.contains("(ignored)");
        assert!(says_why, "{name}: {refusal}");
    }
    assert!(
        endpoint
            .calls()
            .iter()
            .all(|call| !call.prompt().contains("SECRET"))
    );
}

#[test]
fn in_a_home_folder_the_hidden_files_stay_private() {
    let home = Home::with(&Endpoint::scripted(Script::sure("42")));
    home.write(".aws/config", "SECRET")
        .write("notes.txt", "Plain");
    let mut client = Client::start(&home, &["--root", ".."]);
    client.call("ask", asking(json!(["notes.txt"])));
    client.refusal("ask", asking(json!([".aws/config"])));
}

#[test]
fn the_clients_roots_are_the_project_in_both_forms_of_the_protocol() {
    let home = project(&Endpoint::scripted(Script::sure("42")));
    home.write("other [1]/c.py", "fourth");
    let roots = json!({"roots": [{"uri": url::Url::from_file_path(home.path("other [1]")).unwrap().as_str()}]});
    let outcome = |reply: Value| {
        serde_json::from_str::<Value>(reply["result"]["content"][0]["text"].as_str().unwrap())
            .unwrap()
    };

    let mut client = Client::able_to(home.command(&["serve"]), json!({"roots": {}}));
    let mut ask = |name: &str| {
        client.send(
            "tools/call",
            json!({"name": "ask", "arguments": asking(json!([name]))}),
        );
        let question = client.next();
        assert_eq!(question["method"], "roots/list");
        client.write(&json!({"jsonrpc": "2.0", "id": question["id"], "result": roots}).to_string());
        outcome(client.next())
    };
    assert_eq!(sources(&ask("*.py")), ["c.py"]);
    assert_eq!(ask("src/a.py")["success"], false);

    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {"roots": {}}});
    let mut client = Client::unopened(home.command(&["serve"]));
    let mut call = json!({"name": "ask", "arguments": asking(json!(["c.py"])), "_meta": meta});
    assert_eq!(
        client.request("tools/call", call.clone())["result"]["inputRequests"]["roots"]["method"],
        "roots/list"
    );
    call["inputResponses"] = json!({"roots": roots});
    assert_eq!(
        sources(&outcome(client.request("tools/call", call))),
        ["c.py"]
    );
}

#[test]
fn over_a_network_only_a_given_root_is_read() {
    let home = project(&Endpoint::reviewing());
    home.write("work/src/c.py", "BUG\n");
    let closed = Served::start(&home, &[]);
    let call = closed.session();
    assert!(
        call("ask", asking(json!(["src/a.py"])))
            .to_string()
            .contains("`files` is off")
    );
    assert!(
        call("review", json!({}))
            .to_string()
            .contains("send the change as `diff`")
    );
    assert_eq!(
        call("review", json!({"diff": new_file("x.py", &["BUG"])}))["verdict"],
        "fail"
    );

    let narrow = Served::start(&home, &["--root", "src"]);
    let call = narrow.session();
    assert_eq!(sources(&call("ask", asking(json!(["a.py"])))), ["a.py"]);
    assert_eq!(
        call("ask", asking(json!(["../.github/ci.yml"])))["success"],
        false
    );
    assert_eq!(call("review", json!({}))["success"], false);
}

#[test]
fn review_reads_the_projects_change_and_takes_no_path_for_an_sop() {
    let home = project(&Endpoint::reviewing());
    home.write("work/src/c.py", "BUG\n")
        .write("own.toml", "steps = ['Look']");
    let mut client = Client::start(&home, &[]);
    let outcome = client.call("review", json!({"base": "main", "sop": "code-review"}));
    assert_eq!(
        json!([outcome["verdict"], outcome["findings"][0]["file"]]),
        json!(["fail", "src/c.py"])
    );
    assert!(
        client
            .refusal("review", json!({"sop": "../own.toml"}))
            .contains("give its name")
    );
    assert!(
        client
            .refusal("review", json!({"diff": ""}))
            .contains("the diff is empty")
    );
    assert_eq!(
        client.call("review", json!({"diff": "", "base": "main"}))["verdict"],
        "fail"
    );
}

#[test]
fn every_kind_of_ignore_file_holds_for_a_file_that_is_named() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write("work/.ignore", "listed.txt")
        .write("work/listed.txt", "private")
        .write("work/inner/excluded.txt", "private");
    home.shell("git init -q && git init -q inner && echo excluded.txt > inner/.git/info/exclude")
        .exits(0);
    let mut client = Client::start(&home, &[]);
    for file in ["listed.txt", "inner/excluded.txt"] {
        let refusal = client.refusal("ask", json!({"problem": "Why?", "files": [file]}));
        assert!(refusal.contains("ignored"), "{refusal}");
    }
    assert!(endpoint.calls().is_empty());
}
