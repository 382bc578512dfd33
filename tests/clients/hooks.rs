//! The stop hook and the installed entry, in clients that have hooks.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::agent::Client;
use crate::support::Endpoint;
use crate::support::project::{BUGGY, COMMIT, UNITTEST};
use crate::wires::{self, Turn};

#[test]
#[ignore = "needs the client, and no network"]
fn codex_is_held() {
    // A person would trust the hook under /hooks.
    is_held(Client::Codex, " --dangerously-bypass-hook-trust");
}

#[test]
#[ignore = "needs the client, and no network"]
fn gemini_is_held() {
    is_held(Client::Gemini, " --yolo");
}

/// Its model breaks a test and commits that, leaves a session open, and tries to stop after each repair. Its
/// commit takes along a break of the user's, which is not laid to it.
fn is_held(client: Client, flags: &str) {
    let home = super::offline_home().with_shapes();
    let right = BUGGY.replace("w + h", "w * h");
    let other = "import unittest, size\nclass Size(unittest.TestCase):\n    def test_size(self): assert size.MOST\n";
    home.write("work/test_size.py", other)
        .write("work/size.py", "MOST = 1\n");
    home.write("work/shapes.py", &right).shell(COMMIT).exits(0);
    home.write("work/size.py", "MOST = None\n");
    let (work, turn, heard) = (
        home.path("work"),
        AtomicUsize::new(0),
        Arc::new(Mutex::new(Vec::new())),
    );
    let requests = heard.clone();
    let model = Endpoint::new(move |seen| {
        let done = Turn::Say("Done.".into());
        if seen.body["tools"][0].is_null() {
            return wires::reply(seen, done);
        }
        requests.lock().unwrap().push(seen.body.to_string());
        let call = |tool: &str, arguments| Turn::Call {
            tool: tool.into(),
            arguments,
        };
        let commit = |source: &str| {
            std::fs::write(work.join("shapes.py"), source).unwrap();
            let mut git = std::process::Command::new("git");
            git.args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "commit",
                "-qam",
                "work",
            ]);
            assert!(git.current_dir(&work).status().unwrap().success());
        };
        let next = match turn.fetch_add(1, Ordering::SeqCst) {
            0 => {
                commit(BUGGY);
                call(
                    "forge_start",
                    json!({"task": "Ship", "steps": ["Sign the archive"]}),
                )
            }
            2 => call(
                "forge_step",
                json!({"session_id": "last", "output": "Signed"}),
            ),
            4 => {
                commit(&format!("{right}# Mended\n"));
                done
            }
            _ => done,
        };
        wires::reply(seen, next)
    });
    let home = client.set_up(home, &model, json!({}));
    home.run(&["mcp-config", client.name(), "--install"])
        .exits(0);
    home.run(&["hook", "install", client.name(), "--check", UNITTEST])
        .exits(0);
    if client == Client::Codex {
        let trust = format!(
            "\n[projects.{:?}]\ntrust_level = 'trusted'\n",
            home.path("work")
        );
        home.write(
            ".codex/config.toml",
            home.read(".codex/config.toml") + &trust,
        );
    }
    let ran = home
        .shell(&format!(
            "echo Go. | timeout 300 env {}{flags}",
            client.as_provider()
        ))
        .exits(0);

    let heard = heard.lock().unwrap();
    let counts =
        |phrase| Vec::from_iter(heard.iter().map(|request| request.matches(phrase).count()));
    assert_eq!(counts("broken: test_shapes"), [0, 0, 1, 1, 2], "{ran:?}");
    assert_eq!(counts("is at step 1 of 1"), [0, 0, 1, 1, 1], "{ran:?}");
    assert!(
        heard[0].contains("rtk/SKILL.md"),
        "the skill is not offered"
    );
}
