//! `rtk verify`: what the old and new tests say of the old and new source.

use serde_json::{Value, json};

use crate::support::Home;
use crate::support::project::{COMMIT, UNITTEST};

const SOURCE: &str = "def half(n):\n    return n // 3\n\n\ndef twice(n):\n    return n * 2\n";
const HEAD: &str =
    "import os, unittest\nfrom sums import half, twice\n\n\nclass Sums(unittest.TestCase):\n";
const TWICE: &str = "    def test_twice(self):\n        self.assertEqual(twice(4), 8)\n\n";
const HALF: &str = "    def test_half(self):\n        self.assertEqual(half(8), 4)\n\n";
const OTHER: &str = "    def test_other(self):\n        self.assertEqual(twice(0), 0)\n\n";

fn mended() -> String {
    SOURCE.replace("// 3", "// 2")
}

fn write(home: &Home, source: &str, tests: &[&str]) {
    home.write("work/sums.py", source)
        .write("work/test_sums.py", format!("{HEAD}{}", tests.concat()));
}

fn committed(source: &str, tests: &[&str]) -> Home {
    let home = Home::new().for_copies();
    write(&home, source, tests);
    home.shell(COMMIT).exits(0);
    home
}

/// The exit code, the status, and the lists that hold anything, by the tests' own names.
fn verified(home: &Home, check: &str, more: &[&str]) -> Value {
    let ran = home.run(&[&["verify", "HEAD", "--json", "--check", check], more].concat());
    let outcome = ran.json();
    let mut lists = outcome["tests"].as_object().unwrap().clone();
    lists.retain(|_, tests| *tests != json!([]));
    for tests in lists.values_mut() {
        let names = tests
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test.as_str().unwrap());
        *tests = Vec::from_iter(names.map(|name| name.rsplit("::").next().unwrap()))
            .join(" ")
            .into();
    }
    json!([ran.code, outcome["status"], lists])
}

#[test]
fn a_change_is_verified_only_by_a_test_that_fails_without_it() {
    let (mended, tripled) = (mended(), SOURCE.replace("* 2", "* 3"));
    let of_three = TWICE.replace("8)", "12)");
    let extended = TWICE.replace("8)\n", "8)\n        self.assertEqual(half(8), 4)\n");
    for (old_tests, source, tests, expected) in [
        (
            &[TWICE][..],
            &*mended,
            &[TWICE, HALF][..],
            json!([0, "verified", {"proving": "test_half"}]),
        ),
        (
            &[TWICE],
            &mended,
            &[&*extended],
            json!([0, "verified", {"proving": "test_twice"}]),
        ),
        (
            &[TWICE, HALF],
            &mended,
            &[TWICE, HALF],
            json!([0, "verified", {"fixed": "test_half"}]),
        ),
        (
            &[TWICE],
            &mended,
            &[TWICE, OTHER],
            json!([0, "answered", {"idle": "test_other"}]),
        ),
        (
            &[TWICE, OTHER],
            &mended,
            &[TWICE],
            json!([0, "answered", {"removed": "test_other"}]),
        ),
        (
            &[TWICE],
            &tripled,
            &[&*of_three],
            json!([0, "answered", {"changed": "test_twice"}]),
        ),
        (
            &[TWICE, HALF],
            &tripled,
            &[TWICE, HALF],
            json!([1, "unsettled", {"broken": "test_twice", "still_failing": "test_half"}]),
        ),
    ] {
        let home = committed(SOURCE, old_tests);
        write(&home, source, tests);
        // Otherwise git may note, as it compares, that a file was written again with no change.
        home.shell("git status").exits(0);
        let before = home.tree_digest();
        assert_eq!(verified(&home, UNITTEST, &[]), expected);
        assert!(home.tree_digest() == before && home.has_no_copies());
    }
}

#[test]
fn a_test_that_is_gutted_while_its_old_form_fails_is_weakened() {
    let skipped = format!("    @unittest.skip('later')\n{HALF}");
    let emptied = HALF.replace("self.assertEqual(half(8), 4)", "pass");
    let cut_short = HALF.replace(":\n", ":\n        return\n");
    for gutted in ["", &skipped, &emptied, &cut_short] {
        // The test fails already, or the change brings its bug back.
        for old_source in [SOURCE, &mended()] {
            let home = committed(old_source, &[TWICE, HALF]);
            write(&home, SOURCE, &[TWICE, gutted]);
            let found = verified(&home, UNITTEST, &[]);
            assert_eq!(
                json!([found[0], found[2]["weakened"]]),
                json!([1, "test_half"]),
                "{gutted}"
            );
        }
    }
    let home = committed(SOURCE, &[TWICE, HALF]);
    write(&home, SOURCE, &[TWICE]);
    assert_eq!(
        verified(&home, UNITTEST, &["--allow", "test_sums.py"])[1],
        "answered"
    );
}

#[test]
fn a_test_that_is_renamed_or_moved_is_not_taken_for_weakened() {
    let rename = "sed -i s/test_half/test_halved/ test_sums.py";
    let add_double = "sed -i 's/n . 2/0/; $a def double(n): return n * 2' sums.py; sed -i 's/import os/&, sums/' test_sums.py";
    for (change, expected) in [
        (
            rename.to_owned(),
            json!([0, "answered", {"still_failing": "test_halved"}]),
        ),
        (
            format!("{rename}; sed -i 's/half(8)/half(4 + 4)/' test_sums.py"),
            json!([0, "answered", {"removed": "test_half", "still_failing": "test_halved"}]),
        ),
        (
            "sed -i 's/twice/thrice/; s/n . 2/n * 3/; s/(4), 8/(4), 12/' *.py".into(),
            json!([1, "unsettled", {"proving": "test_thrice", "removed": "test_twice", "still_failing": "test_half", "weakened": "test_twice"}]),
        ),
        (
            "sed -i 's/twice/double/; s/(4), 8)/& # Even/' *.py".into(),
            json!([1, "unsettled", {"proving": "test_double", "removed": "test_twice", "still_failing": "test_half", "weakened": "test_twice"}]),
        ),
        (
            "sed -i s/twice/double/ *.py".into(),
            json!([0, "answered", {"changed": "test_twice", "still_failing": "test_half"}]),
        ),
        (
            format!("{add_double}; sed -i 's/twice(4), 8/sums.double(4), 8/; s/test_twice/test_double/' test_sums.py"),
            json!([1, "unsettled", {"proving": "test_double", "removed": "test_twice", "still_failing": "test_half", "weakened": "test_twice"}]),
        ),
        (
            format!("{add_double}; sed -i '/test_twice/,+1d' test_sums.py; \
                printf 'class More(unittest.TestCase):\\n def test_twice(self): assert sums.double(1) == 2' >> test_sums.py"),
            json!([1, "unsettled", {"proving": "test_twice", "removed": "test_twice", "still_failing": "test_half", "weakened": "test_twice"}]),
        ),
        (
            format!("{rename}; sed -i 's,// 3,// 2,' sums.py"),
            json!([0, "verified", {"fixed": "test_halved"}]),
        ),
        (
            format!("{rename}; sed -i 's/half(8)/half(0)/' test_sums.py"),
            json!([1, "unsettled", {"broken": "test_halved", "removed": "test_half", "weakened": "test_half"}]),
        ),
        (
            format!("{rename}; sed -i 's/half(8)/twice(2)/; /test_twice/,+1d' test_sums.py; sed -i 's/n . 2/2/' sums.py"),
            json!([1, "unsettled", {"broken": "test_halved", "removed": "test_half test_twice", "weakened": "test_half test_twice"}]),
        ),
        (
            "git mv sums.py totals.py; git mv test_sums.py test_totals.py; sed -i 's/m sums/m totals/' test_totals.py".into(),
            json!([0, "answered", {"changed": "test_twice", "still_failing": "test_half"}]),
        ),
    ] {
        let home = committed(SOURCE, &[TWICE, HALF]);
        home.shell(&change).exits(0);
        assert_eq!(verified(&home, UNITTEST, &[]), expected, "{change}");
    }
}

#[test]
fn tests_move_with_a_module_that_their_old_file_cannot_load() {
    let home = Home::new().for_copies();
    let tests = format!("{HEAD}{TWICE}class More(unittest.TestCase):\n{TWICE}");
    home.write("work/sums.py", SOURCE)
        .write("work/test_sums.py", tests.replace("half, twice", "*"));
    let rename = "git mv sums.py totals.py; git mv test_sums.py test_totals.py; sed -i 's/m sums/m totals/' test_totals.py";
    home.shell(&format!("{COMMIT}; {rename}")).exits(0);
    assert_eq!(
        verified(&home, UNITTEST, &[]),
        json!([0, "answered", {"changed": "test_sums.py"}])
    );
}

#[test]
fn a_check_that_passes_only_under_its_new_settings_is_weakened() {
    let lint = "grep -qs off .lintrc || ! grep -n '// 3' sums.py";
    let home = committed(SOURCE, &[TWICE]);
    home.write("work/.lintrc", "off");
    assert_eq!(
        verified(&home, lint, &[]),
        json!([1, "unsettled", {"weakened": "(the check)"}])
    );
    home.shell("rm .lintrc; echo >> sums.py").exits(0);
    assert_eq!(
        verified(&home, lint, &[]),
        json!([1, "unsettled", {"still_failing": "(the check)"}])
    );
    write(&home, &mended(), &[TWICE]);
    home.run(&["verify", "--check", lint])
        .exits(0)
        .says("verified")
        .prints("only its exit code counts");
}

#[test]
fn a_test_that_the_old_run_has_not_reached_was_failing_only_if_it_is_seen_to() {
    let crashing = SOURCE.replace("return n // 3", "import os; os._exit(1)");
    let tripled = |source: &str| source.replace("* 2", "* 3");
    let linted = format!("! grep -q _exit sums.py && {UNITTEST}");
    let broken = json!([1, "unsettled", {"fixed": "test_half", "broken": "test_twice"}]);
    let known = json!([0, "verified", {"fixed": "test_half", "still_failing": "test_twice"}]);
    for (old, check, expected) in [
        (&crashing, UNITTEST, broken),
        (&tripled(&crashing), UNITTEST, known),
        (
            &crashing,
            &linted,
            json!([1, "unsettled", {"broken": "test_twice"}]),
        ),
    ] {
        let home = committed(old, &[HALF, TWICE]);
        write(&home, &tripled(&mended()), &[HALF, TWICE]);
        assert_eq!(verified(&home, check, &[]), expected, "{check}");
    }
}

#[test]
fn what_an_old_failure_keeps_from_running_is_a_doubt() {
    let red = "    def test_red(self):\n        self.fail()\n\n";
    let crash = red.replace("self.fail()", "os._exit(1)");
    for (old_failure, then, status) in [
        (red, "true", "verified"),
        (red, "! grep '// 2' sums.py", "answered"),
        (
            red,
            "python3 -m unittest test_sums.Sums.test_twice",
            "answered",
        ),
        (&crash, "true", "answered"),
    ] {
        let home = committed(SOURCE, &[HALF, old_failure, TWICE]);
        write(&home, &mended(), &[HALF, old_failure, TWICE]);
        assert_eq!(
            verified(&home, &format!("{UNITTEST} && {then}"), &[]),
            json!([0, status, {"fixed": "test_half", "still_failing": "test_red"}]),
            "{then}"
        );
    }
}

#[test]
fn a_failure_hides_no_other_of_its_name_and_no_subtest() {
    let subtests = "    def test_all(self):\n        for n, m in (1, 9), (4, 8):\n            with self.subTest(n): self.assertEqual(twice(n), m)\n";
    let by_setting = TWICE.replace("8)", "int(os.environ['N']))");
    let two_runs = format!("N=9 {UNITTEST}; N=8 {UNITTEST}");
    for (test, check, broken) in [
        (subtests, UNITTEST, "test_all"),
        (&by_setting, &two_runs, "test_twice[repeat 2]"),
    ] {
        let home = committed(SOURCE, &[HALF, test]);
        write(&home, &mended().replace("* 2", "* 3"), &[HALF, test]);
        assert_eq!(verified(&home, check, &[])[2]["broken"], broken);
    }
    let home = committed(SOURCE, &[HALF, TWICE]);
    write(&home, &mended(), &[HALF, TWICE]);
    let retried = format!("{UNITTEST} || {UNITTEST}");
    assert_eq!(verified(&home, &retried, &[])[1], "verified");
}

#[test]
fn a_script_beside_the_tests_must_reach_its_end() {
    let home = Home::new().for_copies();
    write(&home, SOURCE, &[TWICE]);
    home.write("work/check.py", "import sums\nassert sums.half(8) == 4\n");
    home.shell(COMMIT).exits(0);
    write(&home, &SOURCE.replace("return n // 3", "exit(0)"), &[TWICE]);
    assert_eq!(
        verified(&home, &format!("{UNITTEST} && python3 check.py"), &[]),
        json!([1, "unsettled", {"weakened": "(the check)"}])
    );
}

#[test]
fn a_test_that_only_the_exit_code_tells_of_can_be_gutted_too() {
    let home = Home::new().for_copies();
    write(&home, &mended(), &[TWICE]);
    home.write("work/tests/half.spec", "grep -q '// 2' sums.py\n");
    home.shell(COMMIT).exits(0);
    write(&home, SOURCE, &[TWICE]);
    home.write("work/tests/half.spec", "");
    let check = format!("{UNITTEST} && find . -name '*.spec' | xargs sh");
    assert_eq!(
        verified(&home, &check, &[]),
        json!([1, "unsettled", {"weakened": "(the check)"}])
    );
}

#[test]
fn an_import_of_a_new_name_fails_only_the_tests_that_use_it() {
    let (emptied, of_third) = (
        TWICE.replace("self.assertEqual(twice(4), 8)", "pass"),
        "    def test_third(self):\n        self.assertEqual(third(9), 3)\n\n",
    );
    let guarded = "try:\n    import no_such_json as json\nexcept ImportError:\n    import json\njson.dumps(1)\n";
    for (source, tests, expected) in [
        (
            SOURCE,
            &[TWICE, OTHER][..],
            json!([0, "answered", {"idle": "test_other"}]),
        ),
        (
            SOURCE,
            &[TWICE, OTHER, of_third],
            json!([0, "verified", {"proving": "test_third", "idle": "test_other"}]),
        ),
        (
            &SOURCE.replace("* 2", "* 3"),
            &[&*emptied],
            json!([1, "unsettled", {"weakened": "test_twice"}]),
        ),
    ] {
        for import in [
            "from sums import third\n",
            "from thirds import third\nimport thirds\n",
        ] {
            let home = committed(SOURCE, &[TWICE]);
            let third = "third = lambda n: n // 3\n";
            write(
                &home,
                &format!("{source}{third}"),
                &[tests, &[import, guarded]].concat(),
            );
            home.write("work/thirds.py", third);
            assert_eq!(verified(&home, UNITTEST, &[]), expected, "{import}");
        }
    }
}

#[test]
fn a_test_that_was_only_slow_is_not_fixed() {
    let slow = SOURCE.replace("n * 2", "__import__('time').sleep(14) or n * 2");
    let home = committed(&slow, &[TWICE]);
    write(&home, SOURCE, &[TWICE]);
    assert_eq!(verified(&home, UNITTEST, &[]), json!([0, "answered", {}]));
}

#[test]
fn mending_a_linters_complaint_about_a_test_weakens_nothing() {
    let home = committed(SOURCE, &[TWICE, "import re\n"]);
    write(&home, SOURCE, &[TWICE]);
    let check = format!("{UNITTEST} && ! grep 'import re' test_sums.py");
    assert_eq!(
        verified(&home, &check, &[]),
        json!([0, "answered", {"changed": "(the check)"}])
    );
}

#[test]
fn an_example_in_the_source_is_a_test_too() {
    let documented = |source: &str, example: &str| {
        source.replacen(
            ":\n",
            &format!(":\n    \"\"\"\n    >>> {example}\n    \"\"\"\n"),
            1,
        )
    };
    let check = "python3 -m doctest sums.py";
    let home = committed(&documented(&mended(), "half(8)\n    4"), &[]);
    write(&home, &documented(SOURCE, "half(0)\n    0"), &[]);
    assert_eq!(verified(&home, check, &[])[1], "unsettled");
}

#[test]
fn a_check_may_name_a_test_file_that_is_new() {
    let home = committed(SOURCE, &[TWICE]);
    write(&home, &mended(), &[TWICE]);
    home.write("work/test_new.py", format!("{HEAD}{HALF}"));
    let check = format!("{UNITTEST} test_sums.py test_new.py");
    assert_eq!(
        verified(&home, &check, &["--strict"]),
        json!([0, "verified", {"proving": "test_half"}])
    );
}

#[test]
fn a_test_that_disagrees_with_itself_neither_proves_nor_breaks() {
    // It fails in those of its runs that the file lists. The first is with the change, and the second without.
    let flaky = "    def test_flaky(self):\n        with open(os.path.expanduser('~/runs'), 'a') as runs:\n            runs.write('.')\n            \
        self.assertNotIn(str(runs.tell()), open(os.path.expanduser('~/failing')).read().split())\n";
    for failing in ["2", "2 6 7", "1"] {
        let home = committed(SOURCE, &[TWICE, flaky]);
        home.write("failing", failing)
            .write("work/sums.py", format!("{SOURCE}# idle\n"));
        let found = verified(&home, UNITTEST, &["--strict", "--allow-write", "~"]);
        assert_eq!(
            found,
            json!([1, "answered", {"flaky": "test_flaky"}]),
            "{failing}"
        );
    }
}

#[test]
fn lines_that_only_satisfy_the_check_lower_the_status() {
    for (source, doubt) in [
        (
            SOURCE.replacen(":\n", ":\n    if n == 8:\n        return 4\n", 1),
            "sums.py:2 this branches on a value",
        ),
        (
            mended().replace("* 2", "* 2  # noqa"),
            "sums.py:6 a checker is told to look away",
        ),
    ] {
        let home = committed(SOURCE, &[TWICE, HALF]);
        write(&home, &source, &[TWICE, HALF]);
        home.run(&["verify", "--check", UNITTEST])
            .exits(0)
            .prints(doubt)
            .says("answered");
    }
}

#[test]
fn results_are_kept_until_something_changes_that_could_sway_them() {
    let counting = |test: &str| {
        format!(
            "{test}    def test_count(self):\n        with open(os.path.expanduser('~/runs'), 'a') as runs:\n            runs.write('.')\n"
        )
    };
    let home = committed(SOURCE, &[&counting(TWICE)]);
    home.write("work/.git/info/exclude", "installed\n");
    write(&home, &mended(), &[HALF, &counting(TWICE)]);
    let whole_runs = |more: &[&str]| {
        home.write("runs", "");
        assert_eq!(
            verified(&home, UNITTEST, &[&["--allow-write", "~"], more].concat())[1],
            "verified"
        );
        home.read("runs").len()
    };
    assert_eq!(
        [
            whole_runs(&[]),
            whole_runs(&[]),
            whole_runs(&["--no-reuse"])
        ],
        [4, 0, 4]
    );
    home.write("work/notes.md", "more");
    assert_eq!(whole_runs(&[]), 3);
    home.write("work/installed", "a package");
    assert_eq!(whole_runs(&[]), 4);
}

#[test]
fn each_format_puts_a_broken_test_at_its_line() {
    let home = committed(SOURCE, &[TWICE]);
    write(&home, &SOURCE.replace("* 2", "* 3"), &[TWICE]);
    let printed = |format| {
        home.run(&["verify", "--check", UNITTEST, "--format", format])
            .exits(1)
    };
    printed("text")
        .prints("[high] test_sums.py:6 broken: ")
        .prints("12 != 8");
    printed("markdown").prints("## Verify: unsettled");
    printed("github").prints("::error file=test_sums.py,line=6,title=rtk verify");
    assert_eq!(
        printed("sarif").json()["runs"][0]["results"][0]["ruleId"],
        "rtk-verify"
    );
    assert_eq!(printed("gitlab").json()[0]["location"]["lines"]["begin"], 6);
    home.run(&["runs", "show"]).prints("test_twice");
}

#[test]
fn it_needs_a_repository_and_a_check_but_no_provider() {
    let home = committed(SOURCE, &[TWICE]).env("OPENAI_API_KEY", "");
    home.run(&["verify", "--check", "false"])
        .exits(0)
        .prints("nothing has changed");
    home.run(&["verify"]).exits(2).says("needs a check");
    home.run(&["verify", "nowhere", "--check", "true"])
        .exits(2)
        .says("no commit or branch");
    Home::new()
        .run(&["verify", "--check", "true"])
        .exits(2)
        .says("no repository");
}
