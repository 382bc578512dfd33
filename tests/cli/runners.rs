//! Results for each test: from unittest, doctest, Cargo and JUnit reports. The other runners are in tests/real.

use serde_json::{Value, json};

use crate::support::project::{BUGGY, COMMIT, UNITTEST, edit};
use crate::support::{Endpoint, Home};

const AREA: &str = "test_shapes.py::Shapes::test_all";

fn mended(home: Home) -> Home {
    home.write("work/shapes.py", BUGGY.replace('+', "*"));
    home
}

/// The lists that are not empty.
fn lists(home: &Home, check: &str, more: &[&str]) -> Value {
    let ran = home.run(&[&["verify", "HEAD", "--json", "--check", check], more].concat());
    let mut lists = ran.json()["tests"].as_object().expect(&ran.stderr).clone();
    lists.retain(|_, list| *list != json!([]));
    lists.into()
}

#[test]
fn unittest_is_heard_however_it_is_started() {
    let home = Home::new();
    home.write(
        "work/run.sh",
        "PYTHONPATH=. python3 -m unittest >/dev/null 2>&1",
    );
    let home = mended(home.with_shapes());
    for check in [
        UNITTEST,
        "sh run.sh",
        "PYTHONPATH=. $(python3 -c 'import sys; print(sys.executable)') -m unittest -f",
    ] {
        assert_eq!(lists(&home, check, &[])["fixed"][0], AREA, "{check}");
    }
    home.write("work/shapes.py", BUGGY);
    let worker = "sed 's/+/*/' shapes.py >new && mv new shapes.py";
    let fix = ["fix", "--in-place", "--check", "sh run.sh"];
    let ran = home.run(&[&fix[..], &["--worker", worker, "--json"]].concat());
    ran.exits(0).prints(AREA);
    assert!(home.has_no_copies());
}

#[test]
fn each_test_has_its_own_result_and_a_nested_runner_has_none() {
    let home = Home::new();
    home.write("work/test_absent.py", "import absent\n").write(
        "work/test_more.py",
        "import os, subprocess, sys, unittest, shapes
class More(unittest.TestCase):
    def test_cases(self):
        for side in (2, 3):
            with self.subTest(side): self.assertEqual(shapes.area(side, side), side * side)
    def test_nested(self):
        print('test_ghost (a.B) ... FAIL')
        subprocess.run([sys.executable, '-m', 'unittest', 'inner'])
        self.assertTrue(sys.was_customized)
class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise KeyError
    def test_it(self): pass\n",
    );
    home.write(
        "work/site/sitecustomize.py",
        "import sys\nsys.was_customized = True\n",
    )
    .write(
        "work/inner.py",
        "import unittest\nclass A(unittest.TestCase):\n    def test(self): self.fail()\n",
    );
    let found = lists(
        &mended(home.with_shapes()),
        "PYTHONPATH=site python3 -m unittest -f",
        &[],
    );
    let wanted = json!({
        "fixed": ["test_more.py::More::test_cases", AREA],
        "still_failing": ["test_absent.py", "test_more.py::Unready::test_it"],
    });
    assert_eq!(found, wanted);
}

#[test]
fn a_test_that_ends_its_process_has_failed() {
    let home = mended(Home::new().with_shapes());
    home.shell(COMMIT).exits(0);
    home.write(
        "work/shapes.py",
        BUGGY.replace("return w + h", "import os; os._exit(0)"),
    );
    let ran = home.run(&["verify", "HEAD", "--check", UNITTEST]);
    ran.exits(1).prints(AREA).prints("never ended");
}

#[test]
fn a_new_test_that_hangs_without_the_change_proves_it_and_is_run_again_alone() {
    let home = mended(Home::new().with_shapes());
    home.write(
        "work/test_more.py",
        "import os, time, unittest, shapes
class More(unittest.TestCase):
    def test_a_bystander(self):
        with open(os.environ['LOG'], 'a') as log: log.write('ran ')
    def test_ends(self):
        if shapes.area(2, 3) != 6 and os.path.getsize(os.environ['LOG']) < 9:
            with open(os.environ['LOG'], 'a') as log: log.write('hung')
            time.sleep(3600)
        self.assertEqual(shapes.area(2, 3), 6)\n",
    );
    let check = format!("LOG={}/log {UNITTEST}", home.path("notes").display());
    let more = ["--check-timeout", "1h", "--allow-write", "../notes"];
    let found = lists(&home, &check, &more);
    assert_eq!(found["proving"], json!(["test_more.py::More::test_ends"]));
    assert_eq!(home.read("notes/log"), "ran ran hung");
}

#[test]
fn a_doctest_is_a_test() {
    let home = Home::new();
    home.write(
        "work/use.txt",
        ">>> import shapes\n>>> shapes.area(2, 3)\n6\n",
    );
    let found = lists(
        &mended(home.with_shapes()),
        "python3 -m doctest use.txt",
        &[],
    );
    assert_eq!(found["fixed"][0], "use.txt::use.txt (doctest)");
}

const WRITES_REPORT: &str = r#"grep -q 'w \* h' shapes.py || failure='<failure message="no"/>'
echo "<testsuite name='s'><testcase name='area'>$failure</testcase><testcase name='old'><error/></testcase></testsuite>" >out.xml
false"#;

#[test]
fn a_report_counts_only_if_the_check_has_written_it() {
    let home = Home::new().config("[checks]\nall = 'sh run.sh'\n[reports]\nall = 'out.xml'");
    home.write("work/run.sh", WRITES_REPORT);
    let home = mended(home.with_shapes());
    let wanted = json!({"fixed": ["s::area"], "still_failing": ["s::old"]});
    assert_eq!(lists(&home, "sh run.sh", &["--report", "out.xml"]), wanted);
    assert_eq!(lists(&home, "all", &[]), wanted);
    home.shell("sh run.sh").exits(1);
    let stale = home.run(&["verify", "HEAD", "--check", "false", "--report", "out.xml"]);
    assert!(!stale.stdout.contains("s::old"));
    stale.exits(1).says("the check has not written out.xml");
}

#[test]
fn a_report_is_made_anew_and_read_beside_files_of_other_formats() {
    let home = Home::new();
    let lazy = format!(
        "mkdir -p out; echo '<failsafe-summary/>' >out/summary.xml; test -f out/a.xml && exit\n{WRITES_REPORT}"
    );
    let lazy = lazy
        .replace("out.xml\nfalse", "out/a.xml")
        .replace("<error/>", "");
    home.write("work/run.sh", lazy)
        .write("work/.gitignore", "out\n");
    let found = lists(
        &mended(home.with_shapes()),
        "sh run.sh",
        &["--report", "out"],
    );
    assert_eq!(found, json!({"fixed": ["s::area"]}));
}

#[test]
fn a_script_keeps_its_default_for_the_path_of_imports() {
    let home = Home::new();
    home.write("work/lib/helper.py", "")
        .write("work/test_more.py", "import helper\n")
        .write(
            "work/run.sh",
            "PYTHONPATH=${PYTHONPATH:-lib} python3 -m unittest",
        );
    let found = lists(&mended(home.with_shapes()), "sh run.sh", &[]);
    assert_eq!(found, json!({"fixed": [AREA]}));
}

#[test]
fn a_pipe_hides_no_failure_from_fix() {
    let worker = "sed 's/+/*/' shapes.py >new && mv new shapes.py";
    let check = format!("{UNITTEST} 2>&1 | cat");
    let ran = Home::new()
        .with_shapes()
        .run(&["fix", "--check", &check, "--worker", worker]);
    ran.exits(0).prints("w * h").says("verified");
}

#[test]
fn a_report_that_a_worker_writes_is_in_no_patch() {
    let home = Home::new();
    home.write(
        "work/run.sh",
        WRITES_REPORT
            .replace("<error/>", "")
            .replace("false", "test -z \"$failure\""),
    );
    let worker = "sed 's/+/*/' shapes.py >new && mv new shapes.py; sh run.sh";
    let fix = [
        "fix",
        "--check",
        "sh run.sh",
        "--report",
        "out.xml",
        "--worker",
        worker,
    ];
    let ran = home.with_shapes().run(&fix).exits(0).prints("w * h");
    assert!(!ran.stdout.contains("out.xml"));
}

#[test]
fn the_model_sees_a_failure_that_lies_deep_in_the_output_without_its_secrets() {
    let endpoint = Endpoint::saying(&[edit("shapes.py", "    return w + h", "    return 0")]);
    let home = Home::with(&endpoint).env("SOME_API_KEY", "sk-Zq81hTy4Lm9Xw2Vb7Nc5");
    home.write(
        "work/test_deep.py",
        "import atexit, sys, unittest
print('noise\\n' * 5000, file=sys.stderr)
atexit.register(print, 'noise\\n' * 5000, file=sys.stderr)
class Deep(unittest.TestCase):
    def test(self): self.fail(str(8 / 3) + ' sk-Zq81hTy4' + 'Lm9Xw2Vb7Nc5')\n",
    );
    let home = home.with_shapes();
    home.run(&["fix", "--check", UNITTEST, "--max-attempts", "1"])
        .exits(1);
    let stored = String::from_utf8_lossy(&home.database_bytes()).into_owned();
    let sent = format!("{:?}", endpoint.requests());
    assert!(sent.contains("FAILED test_deep.py::Deep::test") && sent.contains("2.666"));
    assert!(!(sent + &stored).contains("sk-Zq81hTy4Lm9Xw2Vb7Nc5"));
}

/// A workspace of one crate, in which `area` has been mended since the commit.
fn mended_crate(tests: &str) -> Home {
    let rustup = std::env::home_dir().unwrap().join(".rustup");
    let rustup = std::env::var_os("RUSTUP_HOME").map_or(rustup, Into::into);
    let home = Home::new().env("RUSTUP_HOME", rustup.to_str().unwrap());
    let source = "/// ```\n/// assert_eq!(shapes::area(2, 3), 6);\n/// ```\npub fn area(w: u32, h: u32) -> u32 { w + h }\n";
    home.write(
        "work/Cargo.toml",
        "[workspace]\nmembers = ['a']\nresolver = '2'",
    )
    .write(
        "work/a/Cargo.toml",
        "[package]\nname = 'shapes'\nedition = '2021'",
    )
    .write("work/.gitignore", "target\nCargo.lock")
    .write("work/a/src/lib.rs", source)
    .write("work/a/tests/all.rs", tests);
    home.shell(COMMIT).exits(0);
    home.write(
        "work/a/src/lib.rs",
        format!("\n\n{}", source.replace('+', "*")),
    );
    home.for_copies()
}

#[test]
fn cargo_goes_on_after_a_failing_target_and_printed_results_are_none() {
    let home = mended_crate(
        r#"#[test] fn area() { assert_eq!(shapes::area(2, 3), 6) }
        #[test] fn loud() { println!("test ghost ... FAILED\nfailures:\ntest result: ok. 3 passed; 0 failed; 0 ignored;") }
        #[test] fn old() { println!("test old ... ok"); panic!() }"#,
    );
    let wanted = json!({
        "fixed": ["a/src/lib.rs::area (doctest)", "a/tests/all.rs::area"],
        "still_failing": ["a/tests/all.rs::old"],
    });
    for check in [
        "cargo test -q | tail -1",
        "cargo test -- --nocapture --test-threads 1",
    ] {
        assert_eq!(lists(&home, check, &[]), wanted, "{check}");
    }
}
