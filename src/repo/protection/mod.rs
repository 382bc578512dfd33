//! What a patch may not touch: whatever decides how it is judged.

mod inline_tests;
pub(super) mod scripts;

use std::path::Path;

use ignore::gitignore::Gitignore;
use serde::{Deserialize, Serialize};

use super::patch::{Change, File, Mode, Patch};
use super::{WorkspaceConfig, disk, patterns};
use crate::Result;
use crate::pattern::{Pattern, pattern};

const TESTS: &str = "test/ tests/ __tests__/ spec/ specs/ testdata/ fixtures/ __snapshots__/ __mocks__/ snapshots/ bench/ benches/ \
    benchmark/ benchmarks/ test.* tests.* test_* test-* *_test.* *_tests.* *-test.* *.test.* *.spec.* *_spec.* *Test.java *Tests.cs *.snap";
/// With the files by which Python runs code before any test, or takes another module for the test runner.
const SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py setup.cfg setup.py \
    pyproject.toml .coveragerc sitecustomize.py usercustomize.py *.pth pytest.py pytest/ _pytest/ unittest.py unittest/ \
    package.json .npmrc jest.config.* jest.setup.* vitest.config.* vite.config.* .mocharc* karma.conf.* playwright.config.* \
    Cargo.toml .cargo/ rust-toolchain* nextest.toml Makefile makefile GNUmakefile justfile CMakeLists.txt pom.xml \
    build.gradle* phpunit.xml* .rspec Rakefile .gitignore .gitattributes .gitmodules";
const CI: &str = ".github/ .gitlab-ci.yml .gitlab/ .circleci/ .ci/ .travis.yml Jenkinsfile azure-pipelines.yml \
    .pre-commit-config.yaml .reasoning-tools/ .reasoning-tools.* reasoning-tools.*";

static WAY_OUT: Pattern = pattern!(
    r"\b(?:_?[eE]xit|quit|SystemExit)\((?:0|None|False|EXIT_SUCCESS)?\)|(?m:raise SystemExit\s*$)",
    r"|\bpytest\.(?:skip|xfail|exit)\b|\bSkipTest\b|\bskipTest\(",
    r"|\bmacro_rules!\s*(?:assert|panic)|\bas\s+assert(?:_eq|_ne)?\s*;",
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
        config: &WorkspaceConfig,
        commands: &[&str],
    ) -> Result<Self> {
        patterns::of(protect.iter().chain(&allow).map(String::as_str))?;
        let folder = config.root.join(&config.working);
        for whole in commands
            .iter()
            .flat_map(|command| scripts::reached_by(command, &folder))
        {
            if let Ok(within) = whole.strip_prefix(&config.root)
                && let Ok(path) = disk::tree_path(within)
                && !whole.is_dir()
            {
                protect.push(format!("/{}", globset::escape(&path).replace('\\', r"\\")));
            }
        }
        Ok(Self { protect, allow })
    }

    /// Tells whether a path is protected. Making it takes far longer than asking it.
    pub(crate) fn coverage(&self) -> impl Fn(&str) -> bool + use<> {
        let everywhere = [TESTS, SETTINGS, CI]
            .into_iter()
            .flat_map(str::split_whitespace);
        let named = compiled(everywhere.chain(self.protect.iter().map(String::as_str)));
        let allowed = compiled(self.allow.iter().map(String::as_str));
        move |path| !patterns::cover(&allowed, path) && patterns::cover(&named, path)
    }

    pub(crate) fn allows(&self, path: &str) -> bool {
        patterns::cover(&compiled(self.allow.iter().map(String::as_str)), path)
    }

    /// Why `patch` is refused, if it is.
    pub(crate) fn objection(&self, patch: &Patch) -> Option<String> {
        let mut covered = patch.paths();
        let covers = self.coverage();
        covered.retain(|path| covers(path));
        if !covered.is_empty() {
            return Some(format!(
                "it touches {}. Tests, the check's own script, and test and CI settings are protected: change only the code under test",
                covered.join(", ")
            ));
        }
        patch.changes().find_map(|(path, change)| {
            if links_outward(path, change) {
                Some(format!("it makes {path} a link that leaves the project"))
            } else if !self.allows(path) && inline_tests::are_altered(path, &text_of(&change.before), &text_of(&change.after)) {
                Some(format!("it changes the tests in {path}, which are protected: change only the code under test"))
            } else if !self.allows(path) && adds_way_out(change) {
                Some(format!("it adds code to {path} that ends, skips or disarms the tests without failing them"))
            } else {
                None
            }
        })
    }
}

fn compiled<'a>(written: impl Iterator<Item = &'a str>) -> Gitignore {
    patterns::of(written).unwrap_or_else(|_| Gitignore::empty())
}

fn links_outward(path: &str, change: &Change) -> bool {
    let Some(link) = change.after.as_ref().filter(|file| file.mode == Mode::Link) else {
        return false;
    };
    disk::link_within(Path::new(path), &link.link_target())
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
