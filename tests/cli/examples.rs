//! The files under examples/ do what they say.

use serde_json::{Value, json};

use crate::support::{Act, Endpoint, Home, Ran, Script};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

#[test]
fn the_pull_request_jobs_fail_on_a_bug_and_give_its_line() {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint)
        .env("BASE", "main")
        .config("[providers.openai]\ninput_price = 1\noutput_price = 1");
    home.branch_off().write("work/app.py", "BUG\n");
    let run_job_of = |file: &str| {
        let job = std::fs::read_to_string(format!("{EXAMPLES}/pull-request/{file}")).unwrap();
        let line = job
            .lines()
            .find_map(|line| line.split_once("rtk review"))
            .unwrap()
            .1;
        home.shell(&format!("rtk review {line}")).exits(1)
    };
    run_job_of("github.yml").prints("::error file=app.py,line=1,");
    run_job_of("gitlab.yml");
    let report: Value = serde_json::from_str(&home.read("work/review.json")).unwrap();
    assert_eq!(
        report[0]["location"],
        json!({"path": "app.py", "lines": {"begin": 1}})
    );
}

#[test]
fn the_gitlab_example_leaves_an_empty_report_on_the_default_branch() {
    let file = std::fs::read_to_string(format!("{EXAMPLES}/pull-request/gitlab.yml")).unwrap();
    let jobs: Value = serde_saphyr::from_str(&file).unwrap();
    let job = &jobs["review-baseline"];
    assert_eq!(
        job["rules"][0]["if"],
        "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"
    );
    assert_eq!(job["artifacts"]["expire_in"], "never");
    let home = Home::new();
    home.shell(job["script"][0].as_str().unwrap()).exits(0);
    let report = job["artifacts"]["reports"]["codequality"].as_str().unwrap();
    assert_eq!(home.read(&format!("work/{report}")), "[]\n");
}

#[test]
fn code_is_fixed_until_its_tests_pass() {
    let whole = |code: &str| format!("median.py\n```python\n{code}\n```");
    let endpoint = Endpoint::saying(&[
        whole("def median(numbers):\n    return 2\nexit()"),
        whole("import statistics\n\ndef median(numbers):\n    return statistics.median(numbers)"),
    ]);
    Home::with(&endpoint)
        .for_copies()
        .shell(&format!("{EXAMPLES}/fix/run.sh"))
        .exits(0)
        .says("[a1] fixed 0, broke 1")
        .prints("+    return statistics.median(numbers)");
}

#[test]
fn the_recorded_run_replays_with_no_key() {
    let replayed = Home::new()
        .run(&[
            "auto",
            "What is 47 * 86?",
            "--replay",
            &format!("{EXAMPLES}/recorded-run.json"),
        ])
        .exits(0)
        .prints("4042")
        .says("code_exec");
    assert!(!replayed.stderr.contains("afresh"), "{replayed:?}");
}

#[test]
fn the_files_that_users_would_copy_are_valid() {
    let home = Home::with(&Endpoint::scripted(Script::sure("0")));
    let path = |name: &str| format!("{EXAMPLES}/{name}");
    assert_eq!(
        home.json(&["forge", "start", "t", "--sop", &path("release.toml")])["total"],
        4
    );
    let checklist = home.json(&["sop", "save", "merge", "-f", &path("before-merge.md")]);
    assert_eq!(checklist["action"], "created");
    assert_eq!(
        home.json(&["sop", "get", "merge"])["steps"][2]["check"],
        "cargo test"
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
            .without("HF_ENDPOINT")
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
    .prints("Answered after 2 calls: Some(\"46\")");
}

#[test]
fn the_row_check_grades_by_the_rows_own_tests() {
    let endpoint = Endpoint::new(|seen| {
        let code = match seen.question() {
            question if question.contains("twice") => "def twice(x):\n    return 2 * x",
            question if question.contains("thrice") => "def thrice(x):\n    return 2 * x",
            _ => "raise SystemExit(0)",
        };
        Act::Say(format!("```python\n{code}\n```"))
    });
    let home = Home::with(&endpoint);
    let rows = [("twice", 2), ("thrice", 3), ("once", 1)].map(|(name, result)| {
        let prompt = format!("def {name}(x):\n    'Multiplies.'\n");
        let test = format!("def check(f):\n    assert f(1) == {result}");
        json!({"prompt": prompt, "entry_point": name, "test": test})
    });
    home.write("work/tasks.json", json!(rows).to_string());
    let check = format!(
        "python3 {}/examples/checks/humaneval.py",
        env!("CARGO_MANIFEST_DIR")
    );
    let result = home.json(&["eval", "tasks.json", "-s", "direct", "--check", &check]);
    let trials = result["arms"][0]["trials"].as_array().unwrap();
    let grades: Vec<_> = trials.iter().map(|trial| &trial["grade"]).collect();
    assert_eq!(grades, ["correct", "wrong", "wrong"]);
}
