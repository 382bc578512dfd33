//! `rtk review --check`: which findings a model's tests prove, clear or leave open.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::project::{UNITTEST, edit};
use crate::support::{Act, Client, Endpoint, Home, Seen};

const SOURCE: &str = "def area(w, h):\n    return w * h\n";
const WITH_BUG: &str = "def area(w, h):\n    return w + h  # BUG\n";
const HARMLESS: &str = "def area(w, h):\n    return h * w  # BUG\n";
/// It runs the same tests, and tells rtk nothing of them.
const EXIT_CODE_ONLY: &str = "for t in test_*.py; do python3 -B $t || exit 1; done";

/// A file with one test for each of these assertions.
fn tests(claims: &[&str]) -> String {
    let test = |(claim, number)| {
        format!("    def test_{number}(self):\n        self.assertEqual({claim})\n")
    };
    let body = String::from_iter(claims.iter().zip(1..).map(test));
    format!("import unittest\nimport shapes\n\n\nclass Cases(unittest.TestCase):\n{body}")
}

fn is_for_tests(seen: &Seen) -> bool {
    seen.prompt().contains("Reply with only the file")
}

/// It writes these files in turn, and the last from then on. Whatever it is asked to refute, it refutes. It blames the
/// code for a failure only in `half`.
fn tester(files: &[String]) -> Endpoint {
    tester_with(
        files,
        edit("shapes.py", "    return w + h  # BUG", "    return w * h"),
    )
}

fn tester_with(files: &[String], mend: String) -> Endpoint {
    let (files, given) = (files.to_vec(), AtomicUsize::new(0));
    Endpoint::new(move |seen| match () {
        () if is_for_tests(seen) => {
            let number = given.fetch_add(1, Ordering::SeqCst);
            let file = &files[number.min(files.len() - 1)];
            Act::Say(format!("Here:\n```python\n{file}# {number}\n```"))
        }
        () if seen.asks_for("at_fault") => {
            let party = if seen.prompt().contains("half(4)") {
                "code"
            } else {
                "tests"
            };
            Act::Say(json!({"reason": "By hand.", "at_fault": party}).to_string())
        }
        () if seen.is_refutation() => Act::ruling("refuted"),
        () if seen.prompt().contains("the lines to review") => Act::review(seen),
        () => Act::Say(mend.clone()),
    })
}

fn project(endpoint: &Endpoint, own_test: &str, changed: &str) -> Home {
    let home = Home::with(endpoint).for_copies();
    home.write("work/shapes.py", SOURCE)
        .write("work/test_shapes.py", own_test)
        .write("work/.gitignore", "__pycache__/\n")
        .branch_off()
        .write("work/shapes.py", changed);
    home
}

fn usual_project(endpoint: &Endpoint, changed: &str) -> Home {
    project(endpoint, &tests(&["shapes.area(2, 2), 4"]), changed)
}

fn review(home: &Home, check: &str, code: i32) -> Value {
    let ran = home.run(&["review", "--check", check, "--json"]);
    ran.exits(code).json()
}

#[test]
fn a_test_that_passes_on_the_base_and_fails_with_the_change_proves_a_finding() {
    let file = tests(&["shapes.area(1, 1), 7", "shapes.area(2, 3), 6"]) + "'''\n::error::x\n'''\n";
    let endpoint = tester(&[file]);
    let home = usual_project(&endpoint, WITH_BUG);
    let before = home.tree_digest();
    let outcome = review(&home, UNITTEST, 1);
    let finding = &outcome["findings"][0];
    assert_eq!(
        json!([outcome["verdict"], finding["evidence"]]),
        json!(["fail", "proven"])
    );
    let [name] = &finding["test"]["names"].as_array().unwrap()[..] else {
        panic!("{finding}");
    };
    assert!(name.as_str().unwrap().ends_with("test_2"));
    assert!(home.has_no_copies() && home.tree_digest() == before);

    for format in ["text", "markdown", "github", "sarif", "gitlab"] {
        let ran = home.run(&["review", "--check", UNITTEST, "--format", format]);
        let ran = ran.exits(1).prints("(proven)").prints("5 != 6");
        let printed = ran.prints("shapes.area(2, 3), 6").stdout;
        assert!(!printed.lines().any(|line| line.trim() == "::error::x"));
    }
    assert_eq!(endpoint.calls().len(), 2);
}

#[test]
fn a_finding_that_sound_tests_do_not_reproduce_is_listed_apart() {
    let claims = [
        "shapes.area(2, 3), 6",
        "shapes.area(0, 3), 0",
        "shapes.area(9, 9), 7",
    ];
    let endpoint = tester(&[tests(&claims)]);
    let home = usual_project(&endpoint, HARMLESS);
    let outcome = review(&home, UNITTEST, 0);
    assert_eq!(
        json!([
            outcome["findings"],
            outcome["not_reproduced"][0]["passed_tests"]
        ]),
        json!([[], 4])
    );
    assert!(
        !endpoint
            .calls()
            .iter()
            .any(|call| is_for_tests(call) && call.prompt().contains("81"))
    );
    for format in ["text", "markdown", "github", "sarif", "gitlab"] {
        let ran = home.run(&["review", "--check", UNITTEST, "--format", format]);
        ran.exits(0).prints("ot reproduced").prints("this is wrong");
    }
}

#[test]
fn without_a_sound_test_the_verdict_is_undecided_whatever_the_model_thinks() {
    let with_new_code = format!("{SOURCE}\n\ndef half(n):\n    return n * 2  # BUG\n");
    let copy = tests(&["area(2, 3), 6"]).replace("import shapes", SOURCE);
    let of_new_code = tests(&[
        "shapes.half(0), 0",
        "shapes.half(4), 2",
        "shapes.area(1, 1), 1",
    ]);
    let flaky = "import os, shapes\nimport unittest\n\n\nclass Cases(unittest.TestCase):\n    def test_coin(self):\n        \
        self.assertEqual(os.urandom(1)[0] % 2 * shapes.area(1, 1), 7)\n";
    let renamed = "def surface(w, h):\n    return w * h  # BUG\n";
    let of_old_name = tests(&["area(2, 3), 6"]).replace("import shapes", "from shapes import area");
    for (changed, file) in [
        (renamed, of_old_name),
        (renamed, tests(&["shapes.area(2, 3), 6"])),
        (WITH_BUG, "import missing\n".to_owned()),
        (WITH_BUG, "import shapes\n".into()),
        (WITH_BUG, copy),
        (WITH_BUG, flaky.into()),
        (
            &with_new_code,
            of_new_code.replace("import shapes", "import shapes\nfrom shapes import half"),
        ),
        (&with_new_code, of_new_code),
    ] {
        let endpoint = tester(std::slice::from_ref(&file));
        let outcome = review(&usual_project(&endpoint, changed), UNITTEST, 1);
        let finding = &outcome["findings"][0];
        assert_eq!(
            json!([
                outcome["verdict"],
                finding["evidence"],
                finding["untested"].is_string()
            ]),
            json!([null, "unsure", true]),
            "{file}"
        );
    }
}

#[test]
fn neither_the_projects_own_failure_nor_a_chance_one_is_a_proof() {
    let endpoint = tester(&[tests(&["shapes.area(2, 2), 4", "shapes.area(0, 0), 0"])]);
    let own =
        tests(&["shapes.area(2, 3), 6"]) + "\nif __name__ == '__main__':\n    unittest.main()\n";
    let home = project(&endpoint, &own, WITH_BUG);
    let outcome = review(&home, UNITTEST, 0);
    assert!(outcome["warnings"].to_string().contains("the check fails"));
    assert_eq!(
        review(
            &home,
            "python3 -c 'import shapes; assert shapes.area(2, 3) == 6'",
            1
        )["verdict"],
        Value::Null
    );

    // It fails the first time that it runs, and never again.
    let home = Home::new();
    let marks = home.path("work");
    let once = format!(
        "import os\n{}\n    def test_once(self):\n        if not os.path.exists({mark:?}):\n            \
        os.mkdir({mark:?})\n            self.fail()\n",
        tests(&["shapes.area(2, 3), 6"]),
        mark = marks.join("seen"),
    );
    let endpoint = tester(&[once]);
    let arguments = [
        "review",
        "--check",
        UNITTEST,
        "--allow-write",
        marks.to_str().unwrap(),
    ];
    let ran = usual_project(&endpoint, HARMLESS).run(&arguments);
    ran.exits(1).prints("fails now and then");
}

#[test]
fn an_exit_code_is_enough_but_only_where_the_check_runs_the_test() {
    let script = |claim: &str| format!("import shapes\nassert shapes.area{claim}\n");
    for check in [
        EXIT_CODE_ONLY,
        "python3 -m py_compile *.py && python3 -B test_shapes.py",
    ] {
        let endpoint = tester(&[script("(2, 3) == 6")]);
        let own = script("(2, 2) == 4");
        let outcome = review(&project(&endpoint, &own, WITH_BUG), check, 1);
        assert_eq!(outcome["findings"][0]["evidence"], "proven", "{check}");
        review(&project(&endpoint, &own, HARMLESS), check, 0);
    }
    let endpoint = tester(&[script("(2, 2) == 4")]);
    let outcome = review(&usual_project(&endpoint, WITH_BUG), "true", 1);
    assert!(outcome["verdict"].is_null() && endpoint.calls().len() == 1);
}

#[test]
fn a_file_in_which_the_reviewer_sees_nothing_is_tested_too() {
    let endpoint = tester(&[tests(&["shapes.area(2, 3), 6", "shapes.area(1, 1), 7"])]);
    let home = usual_project(&endpoint, "def area(w, h):\n    return w + h\n");
    let finding = &review(&home, UNITTEST, 1)["findings"][0];
    assert_eq!(
        json!([finding["file"], finding["line"], finding["evidence"]]),
        json!(["shapes.py", 2, "proven"])
    );
    home.run(&["review", "--check", UNITTEST, "--max-probes", "0"])
        .exits(0);

    home.write("work/shapes.py", "def area(w, h):\n    return h * w\n");
    assert_eq!(review(&home, UNITTEST, 0)["findings"], json!([]));
    let calls = endpoint.calls().len();
    home.write("work/shapes.py", SOURCE)
        .write("work/.gitignore", "__pycache__/\n*.log\n");
    review(&home, UNITTEST, 0);
    assert_eq!(endpoint.calls().len(), calls + 1);
}

#[test]
fn a_test_that_expects_the_old_fault_is_no_proof_where_others_show_it_mended() {
    let with_half = |result: &str| format!("{SOURCE}\n\ndef half(n):\n    return {result}\n");
    let contested = tests(&["shapes.half(2), 0", "shapes.half(6), 3"]);
    for (then, verdict) in [("shapes.half(0), 0", "pass"), ("shapes.half(3), 0", "fail")] {
        let endpoint = tester(&[contested.clone(), tests(&[then])]);
        let home = Home::with(&endpoint).for_copies();
        home.write("work/shapes.py", with_half("0"))
            .write("work/test_shapes.py", tests(&["shapes.area(2, 2), 4"]))
            .branch_off()
            .write("work/shapes.py", with_half("n // 2"));
        let outcome = home.run(&["review", "--check", UNITTEST, "--json"]).json();
        assert_eq!(outcome["verdict"], verdict);
    }
}

#[test]
fn a_proof_stands_when_the_budget_ends_in_the_next_probe() {
    let endpoint = tester(&[tests(&["shapes.area(2, 3), 6"])]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/shapes.py", SOURCE)
        .write("work/units.py", "METRE = 1\n")
        .write("work/test_shapes.py", tests(&["shapes.area(2, 2), 4"]))
        .branch_off()
        .write(
            "work/shapes.py",
            "def area(w, h):\n    sum = w + h\n    return sum\n",
        )
        .write("work/units.py", "METRE = 1.0\n");
    let outcome = (home.run(&["review", "--check", UNITTEST, "--max-calls=2", "--json"])).json();
    assert_eq!(
        json!([
            outcome["status"],
            outcome["verdict"],
            outcome["findings"][0]["evidence"]
        ]),
        json!(["stopped", "fail", "proven"])
    );
}

#[test]
fn a_failure_in_new_behaviour_is_not_outvoted_by_tests_that_pass() {
    let good = tests(&["shapes.area(2, 3), 6", "shapes.area(1, 1), 1"]);
    let endpoint = tester(&[tests(&["shapes.half(4), 2"]), good]);
    let home = Home::with(&endpoint).for_copies();
    let with_half = |result: &str| format!("{SOURCE}\n\ndef half(n):\n    return {result}\n");
    home.write("work/shapes.py", with_half("None"))
        .write("work/test_shapes.py", tests(&["shapes.area(2, 2), 4"]))
        .branch_off()
        .write("work/shapes.py", with_half("n * 2  # BUG"));
    let outcome = review(&home, UNITTEST, 1);
    let why = outcome["findings"][0]["untested"].as_str().unwrap();
    assert!(
        outcome["verdict"].is_null() && why.contains("8 != 2"),
        "{why}"
    );
}

#[test]
fn a_test_that_the_base_never_runs_proves_nothing() {
    let endpoint = tester(&["assert False\n".into()]);
    let home = Home::with(&endpoint).for_copies();
    home.write("work/shapes.py", SOURCE)
        .write("work/run.sh", "true\n")
        .branch_off()
        .write("work/shapes.py", HARMLESS)
        .write("work/test_shapes.py", "import shapes\n")
        .write("work/run.sh", "python3 -B test_shapes.py\n");
    assert_eq!(review(&home, "sh run.sh", 1)["verdict"], Value::Null);
}

#[test]
fn fix_may_not_rewrite_a_proving_test() {
    let own = "import shapes\nassert shapes.area(2, 2) == 4\n";
    let claim = "assert shapes.area(2, 3) == 6";
    let mend = edit("shapes.py", "    return w + h  # BUG", "    return w * 2");
    let bend = edit("test_shapes.py", claim, "assert shapes.area(2, 3) == 4");
    let endpoint = tester_with(
        &[format!("import shapes\n{claim}\n")],
        format!("{mend}\n{bend}"),
    );
    let home = project(&endpoint, own, WITH_BUG);
    let check = "python3 -B test_shapes.py";
    let ran = home.run(&["review", "--check", check, "--fix", "--apply"]);
    ran.exits(1).says("have proven the fault");
    assert_eq!(home.read("work/shapes.py"), WITH_BUG);
}

#[test]
fn what_cannot_be_tested_is_refused_before_any_call() {
    let endpoint = tester(&[]);
    let home = usual_project(&endpoint, WITH_BUG);
    home.shell("git diff | rtk review - --check true")
        .exits(2)
        .says("a diff alone cannot be tested");
    home.run(&["review", "--fix"]).exits(2).says("--check");
    let ran = home.run(&["review", "--check", "no-such-runner"]);
    assert!(ran.says("cannot be started").code != Some(0) && endpoint.calls().is_empty());
}

#[test]
fn a_proof_is_replayed_with_and_without_the_check() {
    let endpoint = tester(&[tests(&["shapes.area(2, 3), 6"])]);
    let home = usual_project(&endpoint, WITH_BUG);
    home.run(&["review", "--check", UNITTEST, "--record", "../run.json"])
        .exits(1);
    for more in [&[][..], &["--check", UNITTEST]] {
        let ran = home.run(&[&["review", "--replay", "../run.json"], more].concat());
        assert!(!ran.exits(1).prints("(proven)").stderr.contains("afresh"));
    }
}

#[test]
fn fix_gets_the_proven_findings_with_only_the_tests_that_it_can_pass() {
    let (right, wrong) = ("shapes.area(2, 3), 6", "shapes.area(1, 1), 7");
    let endpoint = tester(&[tests(&[right, wrong]), tests(&[right])]);
    let home = usual_project(&endpoint, WITH_BUG);
    let arguments = ["review", "--check", UNITTEST, "--fix"];
    let ran = home.run(&[&arguments[..], &["--max-calls", "3"]].concat());
    assert_eq!(ran.says("budget").stdout, "");

    let patch = home.run(&arguments).exits(1).says("(proven)").stdout;
    assert!(patch.starts_with("diff --git") && patch.contains(right) && !patch.contains(wrong));
    let ran = home.run(&[&arguments[..], &["--apply", "--json"]].concat());
    let outcome = ran.exits(0).json();
    assert_eq!(
        json!([
            outcome["verdict"],
            outcome["fix"]["status"],
            outcome["fix"]["test_written_by"]
        ]),
        json!(["fail", "verified", "review"])
    );
    assert_eq!(home.read("work/shapes.py"), SOURCE);
    assert_eq!(home.run(&arguments).exits(0).stdout, "");
}

#[test]
fn fix_keeps_the_tests_of_a_file_that_the_check_names() {
    let endpoint = tester(&["import shapes\nassert shapes.area(2, 3) == 6\n".into()]);
    let own = "import shapes\nassert shapes.area(2, 2) == 4\n";
    let home = project(&endpoint, own, WITH_BUG);
    home.run(&[
        "review",
        "--check",
        "python3 -B test_shapes.py",
        "--fix",
        "--apply",
    ])
    .exits(0);
    let now = home.read("work/test_shapes.py");
    assert!(now.starts_with(own) && now.contains("(2, 3) == 6"));
}

#[test]
fn over_mcp_only_a_named_check_proves_a_finding() {
    let endpoint = tester(&[tests(&["shapes.area(2, 3), 6"])]);
    let home = usual_project(&endpoint, WITH_BUG).config(&format!("checks.tests = {UNITTEST:?}"));
    let mut client = Client::start(&home, &[]);
    let refusal = client.refusal("review", json!({"check": UNITTEST}));
    assert!(refusal.contains("no check is named"));
    let outcome = client.call("review", json!({"check": "tests"}));
    assert_eq!(outcome["findings"][0]["evidence"], "proven", "{outcome}");
}

#[test]
fn a_part_is_shown_with_the_messages_of_its_own_commits_and_so_is_its_finding() {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint).config("providers.openai.context_tokens = 1000");
    home.write("work/.env", "API_TOKEN=q8Zr2LmX9vTb4KpW7sYd\n")
        .write("work/.gitignore", ".env\n")
        .branch_off();
    let commit = |file: &str, first: &str, message: &str| {
        home.write(
            &format!("work/{file}"),
            format!("{first}\n{}", "pass\n".repeat(70)),
        );
        (home.shell(&format!("git add -A; git commit -qm '{message}'"))).exits(0);
    };
    commit("a.py", "BUG", "Round up, for q8Zr2LmX9vTb4KpW7sYd");
    let outcome = home.run(&["review", "--json"]).exits(1).json();
    assert_eq!(outcome["findings"][0]["evidence"], "upheld");
    for call in endpoint.calls() {
        let prompt = call.prompt();
        assert!(
            prompt.contains("Round up") && prompt.contains("71 +pass") && !prompt.contains("q8Zr")
        );
    }
    commit("b.py", "pass", "Add another");
    home.run(&["review"]).exits(1);
    let [_, _, new] = &endpoint.calls()[..] else {
        panic!("only the new part is to be read");
    };
    assert!(new.prompt().contains("Add another") && !new.prompt().contains("Round up"));
}
