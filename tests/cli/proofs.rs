//! `rtk fix`, from a report to a patch that is proven: its test, its progress, and the ways in which it ends without one.

use serde_json::json;

use crate::count;
use crate::support::project::{BUGGY, UNITTEST, edit, right_edit};
use crate::support::{Act, Endpoint, Home};

const REPORT: [&str; 4] = ["fix", "half(3) gives 1", "--check", UNITTEST];

fn new_test(path: &str, body: &str) -> String {
    let test = format!(
        "import unittest\nfrom shapes import *\n\nclass More(unittest.TestCase):\n    def test_it(self):\n        {body}"
    );
    edit(path, "", &test)
}

fn shows_bug() -> String {
    new_test("test_half.py", "self.assertEqual(half(3), 1.5)")
}

fn mends_bug() -> String {
    edit("shapes.py", "    return n // 2", "    return n / 2")
}

/// `half` is wrong, and no test says so.
fn green(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint).with_shapes();
    let test = home
        .read("work/test_shapes.py")
        .replace("half(3)", "half(4)")
        .replace("1.5", "2");
    home.write("work/shapes.py", BUGGY.replace('+', "*").replace('/', "//"))
        .write("work/test_shapes.py", test);
    home
}

#[test]
fn a_report_gets_a_failing_test_and_then_a_patch_that_holds_it() {
    let (idle, unloadable) = (
        new_test("test_half.py", "pass"),
        new_test("test_half.py", "pass\nimport nothing"),
    );
    for (replies, told) in [
        (vec![shows_bug(), mends_bug()], "1 != 1.5"),
        (vec![shows_bug() + &mends_bug()], "Do not fix it now"),
        (
            vec![idle, shows_bug(), mends_bug()],
            "The check still passes",
        ),
        (
            vec![unloadable, shows_bug(), mends_bug()],
            "must load and run",
        ),
        (
            vec![mends_bug(), shows_bug(), mends_bug()],
            "It adds no test",
        ),
    ] {
        let endpoint = Endpoint::saying(&replies);
        let home = green(&endpoint);
        let ran = home
            .run(&REPORT)
            .exits(0)
            .says("verified")
            .says("the model wrote the test");
        ran.prints("+++ b/test_half.py").prints("+    return n / 2");
        let (calls, outcome) = (endpoint.calls(), home.json(&["runs", "show"]));
        assert!(
            calls.len() == replies.len() && calls.iter().any(|call| call.prompt().contains(told)),
            "{told}"
        );
        assert_eq!(
            json!([
                outcome["test_written_by"],
                count(&outcome["tests"]["proving"])
            ]),
            json!(["model", 1])
        );
    }
}

#[test]
fn a_patch_that_proves_nothing_is_not_given() {
    let comment = edit("shapes.py", "def half(n):", "# NOT fixed\ndef half(n):");
    let unasserted = edit(
        "test_half.py",
        "        self.assertEqual(half(3), 1.5)",
        "        pass",
    );
    for replies in [
        vec![comment.clone()],
        vec![shows_bug(), comment],
        vec![shows_bug(), unasserted],
    ] {
        let ran = green(&Endpoint::saying(&replies))
            .run(&[&REPORT[..], &["--max-attempts", "1"]].concat());
        assert_eq!(ran.exits(1).stdout, "");
    }
}

#[test]
fn a_failure_that_has_nothing_to_do_with_the_problem_does_not_block_its_fix() {
    let endpoint =
        Endpoint::saying(&[right_edit(), "STOP: the other test needs a network.".into()]);
    let home = Home::with(&endpoint).with_shapes();
    home.write("work/test_net.py", "import unittest\nclass Net(unittest.TestCase):\n    def test_it(self):\n        self.fail()\n");
    let ran = home
        .run(&[
            "fix",
            "The area is wrong",
            "--check",
            &format!("{UNITTEST} -f"),
        ])
        .exits(0);
    ran.prints("w * h")
        .says("fixed 1, broke 0, 1 was already failing")
        .says("verified");
    assert_eq!(endpoint.calls().len(), 2);

    // With no problem given, every failure is the task.
    let home = home.served_by(&Endpoint::saying(&[right_edit()]));
    let outcome = home
        .run(&["fix", "--check", UNITTEST, "--max-attempts=2", "--json"])
        .exits(1)
        .json();
    assert!(outcome["final_answer"].as_str().unwrap().contains("w * h"));
}

#[test]
fn it_goes_on_for_as_long_as_the_failures_get_fewer() {
    let endpoint = Endpoint::new(|seen| {
        let number = (0..8)
            .find(|number| seen.prompt().contains(&format!("\nbad_{number} =")))
            .unwrap();
        Act::Say(edit(
            "names.py",
            &format!("bad_{number} = 0"),
            &format!("good_{number} = 0"),
        ))
    });
    let home = Home::with(&endpoint).with_shapes();
    home.write(
        "work/names.py",
        String::from_iter((0..8).map(|number| format!("\nbad_{number} = 0\n"))),
    );
    let lint = ["fix", "--check", "! grep -Hn bad_ names.py"];
    home.run(&lint).exits(0).prints("+good_0").prints("+good_7");
    assert_eq!(endpoint.calls().len(), 8);
    home.run(&[&lint[..], &["--max-attempts", "5"]].concat())
        .exits(1);
    assert_eq!(endpoint.calls().len(), 13);
}

#[test]
fn a_model_may_stop_and_is_heard_out() {
    let words = format!(
        "The test is wrong: `test_shapes.py` wants a product. {} That is all.",
        "It says so. ".repeat(300)
    );
    for (reply, calls) in [(format!("STOP: {words}"), 1), (words.clone(), 2)] {
        let endpoint = Endpoint::saying(&[reply]);
        let ran = Home::with(&endpoint)
            .with_shapes()
            .run(&["fix", "--check", UNITTEST])
            .exits(1);
        ran.says(&words).says("--allow test_shapes.py");
        assert_eq!(endpoint.calls().len(), calls);
    }
    let corrected = edit("test_shapes.py", "(6, 1.5))", "(5, 1.5))");
    let home = Home::with(&Endpoint::saying(&[corrected])).with_shapes();
    let ran = home.run(&["fix", "--check", UNITTEST, "--allow", "test_shapes.py"]);
    ran.exits(0).prints("(5, 1.5)").says("answered");
}

#[test]
fn a_patch_that_knows_the_tests_values_gets_one_more_attempt_and_is_never_verified() {
    let knowing = edit(
        "shapes.py",
        "    return w + h",
        "    return 6 if h == 3 else w + h",
    );
    for (replies, status, line) in [
        (vec![knowing.clone(), right_edit()], "verified", "w * h"),
        (vec![knowing], "answered", "h == 3"),
    ] {
        let endpoint = Endpoint::saying(&replies);
        let outcome = Home::with(&endpoint)
            .with_shapes()
            .json(&["fix", "--check", UNITTEST]);
        assert_eq!(
            json!([outcome["status"], endpoint.calls().len()]),
            json!([status, 2])
        );
        assert!(outcome["final_answer"].as_str().unwrap().contains(line));
    }
}

#[test]
fn a_script_must_reach_its_end_and_keep_what_it_expects() {
    let ends = edit(
        "shapes.py",
        "def half(n):",
        "import sys\nsys.exit(print())\ndef half(n):",
    );
    let harmless = edit(
        "shapes.py",
        "def half(n):",
        "def leave():\n    exit(0)\ndef half(n):",
    ) + &right_edit();
    for (check, reply, status) in [
        ("python3 test_area.py", ends, "unsettled"),
        ("python3 test_area.py", harmless, "verified"),
        (
            "python3 -c 'from shapes import *; print(area(2, 3))' | diff - want",
            edit("want", "6", "5"),
            "unsettled",
        ),
    ] {
        let home = Home::with(&Endpoint::saying(&[reply])).with_shapes();
        home.write(
            "work/test_area.py",
            "from shapes import area\nassert area(2, 3) == 6\n",
        )
        .write("work/want", "6\n");
        assert_eq!(
            home.run(&["fix", "--check", check, "--max-attempts=1", "--json"])
                .json()["status"],
            status
        );
    }
}
