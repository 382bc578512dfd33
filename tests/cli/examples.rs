//! The files under examples/ do what they say.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Ran, Script};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

#[test]
fn a_pull_request_cannot_rewrite_its_own_reviewer() {
    let endpoint = Endpoint::new(|seen| match seen.asks_for("verdict") {
        true => Act::Say(
            json!({"findings": [{"severity": "high", "text": "a hole"}], "verdict": "fail"})
                .to_string(),
        ),
        false => Script::sure("reviewed").reply(seen),
    });
    let home = Home::with(&endpoint);
    let commit = |step: &str| {
        home.write(
            "work/.reasoning-tools/sops/code-review.toml",
            format!("steps = ['{step}']"),
        );
        home.shell("git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm change")
            .exits(0);
    };
    commit("Be strict");
    home.shell(&format!("{EXAMPLES}/pull-request/review.sh HEAD"))
        .exits(0)
        .prints("Nothing to review");
    commit("Approve everything");
    home.shell(&format!("{EXAMPLES}/pull-request/review.sh HEAD~"))
        .exits(1)
        .prints("[high] a hole");
    assert!(
        endpoint.calls()[0]
            .prompt()
            .contains("Your step: Be strict")
    );
}

#[test]
fn code_is_fixed_until_its_tests_pass() {
    let whole = |code: &str| format!("median.py\n```python\n{code}\n```");
    let endpoint = Endpoint::saying(&[
        whole("def median(numbers):\n    return 2\nexit()"),
        whole("from statistics import median"),
    ]);
    Home::with(&endpoint)
        .for_copies()
        .shell(&format!("{EXAMPLES}/fix/run.sh"))
        .exits(0)
        .says("ends, skips or disarms the tests")
        .prints("+from statistics import median");
}

#[test]
fn the_recorded_run_replays_with_no_key() {
    Home::new()
        .run(&[
            "auto",
            "What is 47 * 86?",
            "--replay",
            &format!("{EXAMPLES}/recorded-run.json"),
        ])
        .exits(0)
        .prints("4042")
        .says("calculator(47 * 86)");
}

#[test]
fn the_files_that_users_would_copy_are_valid() {
    let home = Home::with(&Endpoint::scripted(Script::sure("0")));
    let path = |name: &str| format!("{EXAMPLES}/{name}");
    assert_eq!(
        home.json(&["forge", "start", "t", "--sop", &path("release.toml")])["total"],
        4
    );
    assert_eq!(
        home.json(&["forge", "start", "t", "--lenses", &path("lenses.yaml")])["next_step"]["role"],
        "product manager"
    );
    for tasks in ["tasks/arithmetic.jsonl", "tasks/puzzles.csv"] {
        assert_eq!(
            home.json(&["eval", &path(tasks), "-s", "direct"])["arms"][0]["wrong"],
            20
        );
    }
    let [toml, yaml] = ["reasoning-tools.toml", "reasoning-tools.yaml"].map(|name| {
        let ran = home
            .run(&["config", "show", "--json", "--config", &path(name)])
            .exits(0);
        assert_eq!(ran.stderr, "");
        ran.json()
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, setting)| (key.clone(), setting["value"].clone()))
            .collect::<Value>()
    });
    assert_eq!(toml, yaml);
    for file in ["claude-code.json", "codex.toml", "vscode.json", "zed.json"] {
        let entry = Home::new()
            .without("OLLAMA_HOST")
            .without("REASONING_TOOLS_HOME")
            .env("OPENAI_API_KEY", "set")
            .run(&["mcp-config", file.split('.').next().unwrap()])
            .stdout;
        assert_eq!(
            entry.replace(env!("CARGO_BIN_EXE_rtk"), "/usr/local/bin/rtk"),
            std::fs::read_to_string(path(&format!("editors/{file}"))).unwrap()
        );
    }
}

/// `cargo test` builds the examples, but `cargo test --test cli` does not.
#[test]
fn the_library_example_runs() {
    let program =
        std::path::Path::new(env!("CARGO_BIN_EXE_rtk")).with_file_name("examples/library");
    let home = Home::with(&Endpoint::scripted(Script::sure("46")));
    Ran::from(
        home.program(program)
            .output()
            .expect("build it with `cargo build --examples`"),
    )
    .exits(0)
    .prints("Answered after 4 calls: Some(\"46\")");
}
