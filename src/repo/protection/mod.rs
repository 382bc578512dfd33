//! Which files decide how a change is judged, and what a patch may do to them.

mod mixed;
pub(super) mod scripts;

use std::path::Path;

use ignore::gitignore::Gitignore;
use serde::{Deserialize, Serialize};

use super::patch::{Change, File, Mode, Patch};
use super::{WorkspaceConfig, disk, patterns};
use crate::stored::is_default;
use crate::{Result, text};

const TESTS: &str = "test/ tests/ __tests__/ e2e/ cypress/ *.cy.* *.e2e.* spec/ specs/ testdata/ fixtures/ __snapshots__/ __mocks__/ snapshots/ bench/ benches/ \
    benchmark/ benchmarks/ test.* tests.* test_* test-* *_test.* *_tests.* *-test.* *.test.* *.spec.* *_spec.* *Test.java *Tests.cs";
const EXPECTED_OUTPUTS: &str = "expected/ expected.* expected[-_]* *[-_.]expected *[-_.]expected.* golden/ goldens/ *.golden \
    *.golden.* *.approved.* *.snap *.ambr *.stdout *.stderr";
/// With the files by which Python runs code before any test, or takes another module for the test runner.
const RUNNER_SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py setup.cfg setup.py \
    pyproject.toml sitecustomize.py usercustomize.py *.pth pytest.py pytest/ _pytest/ unittest.py unittest/ \
    package.json jest.config.* jest.setup.* vitest.config.* vite.config.* karma.conf.* playwright.config.* \
    Cargo.toml .cargo/ rust-toolchain* nextest.toml Makefile makefile GNUmakefile justfile CMakeLists.txt pom.xml \
    build.gradle* phpunit.xml* .rspec Rakefile .gitattributes .gitmodules";
const CHECKER_SETTINGS: &str = ".*rc .*rc.* .*ignore .editorconfig ruff.toml .ruff.toml .flake8 pylintrc mypy.ini .mypy.ini ty.toml \
    pyrightconfig.json .isort.cfg .bandit eslint.config.* prettier.config.* stylelint.config.* biome.json* tsconfig*.json \
    jsconfig.json clippy.toml .clippy.toml rustfmt.toml .rustfmt.toml deny.toml typos.toml _typos.toml .golangci.* \
    staticcheck.conf .rubocop* .clang-tidy .clang-format .markdownlint* .yamllint* phpstan*.neon* .swiftlint.yml";
const CI: &str = ".github/ .gitlab-ci.yml .gitlab/ .circleci/ .ci/ .travis.yml Jenkinsfile azure-pipelines.yml \
    .pre-commit-config.yaml .reasoning-tools/ .reasoning-tools.* reasoning-tools.*";

/// Patterns are written as in a `.gitignore` at the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Protection {
    /// Besides those that are protected everywhere.
    pub(crate) protect: Vec<String>,
    /// These outrank all others.
    pub(crate) allow: Vec<String>,
    /// The paths of the scripts that the commands run, and of the files that those compare their output with.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) scripts: Vec<String>,
    /// The paths of the files that the commands name.
    #[serde(skip_serializing_if = "is_default")]
    named: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Source,
    /// Or what a test expects.
    Test,
    /// Or a script of the check's.
    Setting,
}

/// Making it takes far longer than asking it.
#[derive(Clone)]
pub(crate) struct Roles {
    protection: Protection,
    tests: Gitignore,
    settings: Gitignore,
    allowed: Gitignore,
}

/// Of the two parts of a tree: the source, and what judges it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Age {
    Old,
    New,
}

impl Protection {
    pub(crate) fn new(
        protect: Vec<String>,
        allow: Vec<String>,
        config: &WorkspaceConfig,
        commands: &[&str],
    ) -> Result<Self> {
        patterns::of(protect.iter().chain(&allow).map(String::as_str))?;
        let folder = config.root.join(&config.working);
        let from_root = |whole: std::path::PathBuf| {
            let within = whole.strip_prefix(&config.root).ok();
            disk::tree_path(within.filter(|_| !whole.is_dir())?).ok()
        };
        let scripts = (commands.iter()).flat_map(|command| scripts::reached_by(command, &folder));
        let words = (commands.iter()).flat_map(|command| command.split([' ', ':', ';', '"', '\'']));
        let named = words.filter_map(|word| dunce::canonicalize(folder.join(word)).ok());
        Ok(Self {
            protect,
            allow,
            scripts: scripts.filter_map(from_root).collect(),
            named: named.filter_map(from_root).collect(),
        })
    }

    pub(crate) fn roles(&self) -> Roles {
        let compiled = |lists: &[&str], more: &[String]| {
            let listed = lists.iter().flat_map(|list| list.split_whitespace());
            let all = listed.chain(more.iter().map(String::as_str));
            patterns::of(all).unwrap_or_else(|_| Gitignore::empty())
        };
        Roles {
            protection: self.clone(),
            tests: compiled(&[TESTS, EXPECTED_OUTPUTS], &[]),
            settings: compiled(&[RUNNER_SETTINGS, CHECKER_SETTINGS, CI], &self.protect),
            allowed: compiled(&[], &self.allow),
        }
    }
}

impl Roles {
    /// To allow a test or a setting does not make it a source. But a script may be the very program under test.
    pub(crate) fn of(&self, path: &str) -> Role {
        if patterns::cover(&self.settings, path) {
            Role::Setting
        } else if patterns::cover(&self.tests, path) {
            Role::Test
        } else if self.scripts().any(|script| script == path) && !self.allows(path) {
            Role::Setting
        } else {
            Role::Source
        }
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        self.protection.scripts.iter().map(String::as_str)
    }

    pub(crate) fn allows(&self, path: &str) -> bool {
        patterns::cover(&self.allowed, path)
    }

    pub(crate) fn protects(&self, path: &str) -> bool {
        self.of(path) != Role::Source && !self.allows(path)
    }

    /// The protected files that `patch` touches. Where it `may_add_tests`, a test's file may gain words, and lose none.
    pub(crate) fn violated_by(&self, patch: &Patch, may_add_tests: bool) -> Vec<String> {
        let is_violated = |(path, change): &(&str, &Change)| {
            let adds_test = || may_add_tests && self.of(path) == Role::Test && only_adds(change);
            self.protects(path) && !adds_test()
        };
        let violated = patch.changes().filter(is_violated);
        violated.map(|(path, _)| path.into()).collect()
    }

    /// What is left of `change` in a tree whose source and tests are of these ages.
    pub(crate) fn part_of(&self, change: &Patch, source: Age, tests: Age) -> Patch {
        let mut part = Patch::default();
        for (path, whole) in change.changes() {
            let role = self.of(path);
            let mixed = (source != tests && role != Role::Test)
                .then(|| mixed::file(path, whole, role, source))
                .flatten();
            let after = match (mixed, if role == Role::Source { source } else { tests }) {
                (Some(mixed), _) => Some(mixed),
                (None, Age::New) => whole.after.clone(),
                (None, Age::Old) => whole.before.clone().or_else(|| self.stand_in(path, whole)),
            };
            let before = whole.before.clone();
            part.set(path, Change { before, after });
        }
        part
    }

    /// A check that names a new test's file would run none of the old tests without it.
    fn stand_in(&self, path: &str, change: &Change) -> Option<File> {
        let is_named = self.protection.named.iter().any(|named| named == path);
        let new = (change.after.as_ref()).filter(|_| is_named && self.of(path) != Role::Source)?;
        Some(File {
            mode: new.mode,
            ..File::plain("")
        })
    }
}

impl Patch {
    /// A link that it makes to something outside the project.
    pub(crate) fn outward_link(&self) -> Option<&str> {
        let leads_out = |(path, change): &(&str, &Change)| {
            let link = change.after.as_ref().filter(|file| file.mode == Mode::Link);
            link.is_some_and(|link| {
                disk::link_within(Path::new(path), &link.link_target())
                    .is_none_or(|reached| disk::tree_path(&reached).is_err())
            })
        };
        self.changes().find(leads_out).map(|(path, _)| path)
    }
}

/// A line may grow, as one that imports names must.
fn only_adds(change: &Change) -> bool {
    let (Some(_), [before, after]) = (&change.before, change.texts()) else {
        return true;
    };
    let [old, new] = [&before, &after].map(|text| text.lines().collect::<Vec<_>>());
    let words = |lines: &[&str]| {
        let text = lines.join(" ");
        let words = text.split(|c: char| c.is_whitespace() || ",()[]{}".contains(c));
        Vec::from_iter(words.filter(|word| !word.is_empty()).map(String::from))
    };
    let keeps_all = |(removed, added): (std::ops::Range<usize>, std::ops::Range<usize>)| {
        let mut added = words(&new[added]).into_iter();
        (words(&old[removed]).iter()).all(|word| added.any(|other| other == *word))
    };
    change.after.is_some()
        && before != after
        && text::changed_ranges(&old, &new).into_iter().all(keeps_all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_may_be_added_and_none_taken_away() {
        let old = "from a import b\n\ndef test_b():\n    assert b(8) == 4\n";
        for (path, new, is_violation) in [
            (
                "test_a.py",
                format!("{old}\ndef test_c():\n    pass\n"),
                false,
            ),
            ("test_a.py", old.replace("import b", "import (a, b)"), false),
            ("test_a.py", old.replace("== 4", "== 2"), true),
            ("test_a.py", old.replace("== 4", "== 44"), true),
            ("expected.txt", "2\n".into(), true),
            ("ruff.toml", format!("{old}more\n"), true),
            ("a.py", String::new(), false),
        ] {
            let mut patch = Patch::default();
            let [before, after] = [old, &new].map(|text| Some(File::plain(text)));
            patch.set(path, Change { before, after });
            let violated = Protection::default().roles().violated_by(&patch, true);
            assert_eq!(!violated.is_empty(), is_violation, "{path}: {new}");
        }
    }
}
