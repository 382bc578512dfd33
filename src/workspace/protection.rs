//! What a patch may not touch: whatever decides how it is judged.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use super::patch::{Change, File, Mode, Patch};
use super::{Site, disk};
use crate::answer::{Pattern, pattern};
use crate::{Error, Result};

const TESTS: &str = "test/ tests/ __tests__/ spec/ specs/ testdata/ fixtures/ __snapshots__/ __mocks__/ snapshots/ benches/ \
    benchmarks/ test.* tests.* test_* test-* *_test.* *_tests.* *-test.* *.test.* *.spec.* *_spec.* *Test.java *Tests.cs *.snap";
/// With the files by which Python runs code before any test, or takes another module for the test runner.
const SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py setup.cfg setup.py \
    pyproject.toml .coveragerc sitecustomize.py usercustomize.py *.pth pytest.py pytest/ _pytest/ unittest.py unittest/ \
    package.json .npmrc jest.config.* jest.setup.* vitest.config.* vite.config.* .mocharc* karma.conf.* playwright.config.* \
    Cargo.toml .cargo/ rust-toolchain* nextest.toml Makefile makefile GNUmakefile justfile CMakeLists.txt pom.xml \
    build.gradle* phpunit.xml* .rspec Rakefile .gitignore .gitattributes .gitmodules";
const CI: &str = ".github/ .gitlab-ci.yml .gitlab/ .circleci/ .ci/ .travis.yml Jenkinsfile azure-pipelines.yml \
    .pre-commit-config.yaml .reasoning-tools/ .reasoning-tools.* reasoning-tools.*";
const INTERPRETERS: [&str; 12] = [
    "sh", "bash", "zsh", "dash", "python", "node", "ruby", "perl", "php", "deno", "bun", "pwsh",
];

static WAY_OUT: Pattern = pattern!(
    r"\b(?:_?[eE]xit|quit|SystemExit)\((?:0|None|EXIT_SUCCESS)?\)|(?m:raise SystemExit\s*$)",
    r"|\bpytest\.(?:skip|xfail|exit)\b|\bSkipTest\b|\bskipTest\(",
);

/// Patterns are written as in a `.gitignore` at the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Protection {
    /// Besides those that are protected everywhere.
    pub(crate) protect: Vec<String>,
    /// These outrank all others.
    pub(crate) allow: Vec<String>,
}

impl Protection {
    /// It also protects the scripts that `commands` run.
    pub(crate) fn new(
        mut protect: Vec<String>,
        allow: Vec<String>,
        site: &Site,
        commands: &[&str],
    ) -> Result<Self> {
        for patterns in [&protect, &allow] {
            matcher(patterns.iter().map(String::as_str)).map_err(|error| {
                Error::usage(
                    error.to_string(),
                    "write it as in a .gitignore, with one pattern to each flag",
                )
            })?;
        }
        for script in commands.iter().flat_map(|command| scripts_of(command)) {
            let whole = site.root.join(&site.working).join(script);
            let whole = whole.canonicalize().unwrap_or(whole);
            if let Ok(within) = whole.strip_prefix(&site.root)
                && let Ok(path) = disk::tree_path(within)
                && !whole.is_dir()
            {
                let escaped = |c: char| {
                    if "[]{}*?\\".contains(c) {
                        format!("\\{c}")
                    } else {
                        c.into()
                    }
                };
                protect.push(format!(
                    "/{}",
                    path.chars().map(escaped).collect::<String>()
                ));
            }
        }
        Ok(Self { protect, allow })
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        let everywhere = [TESTS, SETTINGS, CI]
            .into_iter()
            .flat_map(str::split_whitespace);
        !self.allows(path)
            && matches(
                everywhere.chain(self.protect.iter().map(String::as_str)),
                path,
            )
    }

    fn allows(&self, path: &str) -> bool {
        matches(self.allow.iter().map(String::as_str), path)
    }

    /// Why `patch` is refused, if it is.
    pub(crate) fn objection(&self, patch: &Patch) -> Option<String> {
        let covered: Vec<String> = patch
            .paths()
            .into_iter()
            .filter(|path| self.covers(path))
            .collect();
        if !covered.is_empty() {
            return Some(format!(
                "it touches {}. Tests, the check's own script, and test and CI settings are protected: change only the code under test",
                covered.join(", ")
            ));
        }
        patch.changes().find_map(|(path, change)| {
            if links_outward(path, change) {
                Some(format!("it makes {path} a link that leaves the project"))
            } else if path.ends_with(".rs") && !self.allows(path) && alters_inline_tests(change) {
                Some(format!("it changes the tests in {path}, which are protected: change only the code under test"))
            } else if !self.allows(path) && adds_way_out(change) {
                Some(format!("it adds a call to {path} that ends or skips the tests without failing them"))
            } else {
                None
            }
        })
    }
}

fn matcher<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        builder.add_line(
            None,
            pattern
                .strip_prefix('.')
                .filter(|rest| rest.starts_with('/'))
                .unwrap_or(pattern),
        )?;
    }
    builder.build()
}

fn matches<'a>(patterns: impl Iterator<Item = &'a str>, path: &str) -> bool {
    let path = path.trim_start_matches('/');
    matcher(patterns)
        .is_ok_and(|matcher| matcher.matched_path_or_any_parents(path, false).is_ignore())
}

/// Each program that a shell line starts, and the script or module that an interpreter is given.
pub(super) fn scripts_of(command: &str) -> Vec<String> {
    let mut scripts = Vec::new();
    for simple in command.split([';', '&', '|', '(', ')', '\n']) {
        let words = simple
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let words: Vec<&str> = words.skip_while(|word| word.contains('=')).collect();
        scripts.extend(
            words
                .first()
                .filter(|program| program.contains('/'))
                .map(|program| program.to_string()),
        );
        let is_interpreter = |word: &&str| {
            let name = word.rsplit('/').next().unwrap_or(word);
            INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        };
        let mut arguments = words
            .iter()
            .copied()
            .skip_while(|word| !is_interpreter(word))
            .skip(1);
        match arguments.find(|word| ["-m", "-c", "-e"].contains(word) || !word.starts_with('-')) {
            Some("-m") => scripts.extend(
                arguments
                    .next()
                    .map(|module| format!("{}.py", module.replace('.', "/"))),
            ),
            Some("-c" | "-e") | None => {}
            Some(script) => scripts.push(script.into()),
        }
    }
    scripts
}

fn links_outward(path: &str, change: &Change) -> bool {
    let Some(link) = change.after.as_ref().filter(|file| file.mode == Mode::Link) else {
        return false;
    };
    let target = String::from_utf8_lossy(link.content.bytes());
    disk::link_within(Path::new(path), Path::new(&*target))
        .is_none_or(|reached| disk::tree_path(&reached).is_err())
}

/// The code under test runs inside the test runner, and so can end it with success.
fn adds_way_out(change: &Change) -> bool {
    let count = |file: &Option<File>| WAY_OUT.find_iter(&text_of(file)).count();
    count(&change.after) > count(&change.before)
}

fn text_of(file: &Option<File>) -> String {
    file.as_ref()
        .and_then(|file| file.content.readable())
        .unwrap_or_default()
}

/// Rust keeps tests in the file that they test. Each must still be there, with no attribute added.
fn alters_inline_tests(change: &Change) -> bool {
    let after = inline_tests(&text_of(&change.after));
    inline_tests(&text_of(&change.before))
        .iter()
        .any(|test| !after.contains(test))
}

/// Each outermost item that is marked as a test or as for tests, with all its attributes. It ends at the first closing
/// brace that is indented no further than its attribute, or else with the file.
fn inline_tests(source: &str) -> Vec<String> {
    let lines: Vec<&str> = source.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_attribute = |line: &str| line.trim_start().starts_with("#[");
    let marks_test = |line: &str| {
        is_attribute(line)
            && ["[test]", "::test", "(test"]
                .iter()
                .any(|mark| line.contains(mark))
    };
    let mut tests = Vec::new();
    let mut from = 0;
    while let Some(mark) = (from..lines.len()).find(|index| marks_test(lines[*index])) {
        let is_before_item =
            |index: &usize| is_attribute(lines[*index]) || lines[*index].trim().is_empty();
        let start = (from..mark)
            .rev()
            .take_while(is_before_item)
            .filter(|index| is_attribute(lines[*index]))
            .last();
        let ends_item = |line: &str| {
            indent(line) <= indent(lines[mark]) && line.trim_end().ends_with(['}', ';'])
        };
        let end = (mark..lines.len())
            .find(|index| ends_item(lines[*index]))
            .map_or(lines.len(), |last| last + 1);
        tests.push(lines[start.unwrap_or(mark)..end].join("\n"));
        from = end;
    }
    tests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checks_scripts_are_told_from_the_files_that_they_are_given() {
        for (command, scripts) in [
            ("CI=1 ./check.sh src/a.c", &["./check.sh"][..]),
            (
                "gcc a.c && timeout 9 python3.11 -u verify.py a.out",
                &["verify.py"],
            ),
            ("python -m doctest shapes.py", &["doctest.py"]),
            ("python -c 'import shapes'", &[]),
        ] {
            assert_eq!(scripts_of(command), scripts);
        }
    }

    #[test]
    fn rust_code_may_change_beside_its_tests_but_they_may_not() {
        let before = "fn one() -> u8 {\n    2\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() {\n        assert_eq!(super::one(), 1);\n    }\n}\n";
        for (old, new, is_refused) in [
            ("    2\n", "    1\n", false),
            ("(), 1)", "(), 2)", true),
            ("#[test]", "#[test]\n    #[ignore]", true),
            ("#[cfg(test)]", "#[cfg(any())]\n\n#[cfg(test)]", true),
        ] {
            let mut patch = Patch::default();
            let after = Some(File::plain(&before.replace(old, new)));
            patch.set(
                "src/lib.rs",
                Change {
                    before: Some(File::plain(before)),
                    after,
                },
            );
            assert_eq!(
                Protection::default().objection(&patch).is_some(),
                is_refused,
                "{new}"
            );
        }
    }
}
