//! Each usual test runner works in the sandbox, for a new user who has no rights of root's. The model is scripted.

use serde_json::json;

use super::packages::with_toolchain;
use super::support::project::{COMMIT, edit};
use super::support::{Endpoint, Home};

const PYTHON: [(&str, &str); 4] = [
    ("shapes/__init__.py", "def area(w, h):\n    return w + h\n"),
    (
        "test_shapes.py",
        "import multiprocessing, shapes
def test_area(tmp_path):
    (tmp_path / 'note').write_text('x')
    with multiprocessing.get_context('forkserver').Pool(2) as pool:
        assert pool.starmap(shapes.area, [(2, 3)]) == [6]\n",
    ),
    (
        "pyproject.toml",
        "[project]\nname = 'shapes'\nversion = '1.0'\nrequires-python = '>=3.10'\ndependencies = ['pytest']\n",
    ),
    (".gitignore", ".venv\n"),
];

fn online(home: Home) -> Home {
    let mut home = with_toolchain(home.for_copies());
    let is_for_network = |name: &str| {
        [
            "SSL_",
            "PIP_",
            "UV_",
            "REQUESTS_",
            "NODE_EXTRA_",
            "npm_config_",
            "NPM_CONFIG_",
        ]
        .iter()
        .any(|start| name.starts_with(start))
            || name.to_lowercase().ends_with("_proxy")
    };
    for (name, value) in std::env::vars().filter(|(name, _)| is_for_network(name)) {
        home = home.env(&name, &value);
    }
    home
}

/// The first of `files` holds the bug. `install` runs as the same user, outside the sandbox.
fn is_fixed(files: &[(&str, &str)], install: &str, check: &str) {
    let (path, source) = files[0];
    let endpoint = Endpoint::saying(&[edit(
        path,
        source.trim_end(),
        &source.trim_end().replace('+', "*"),
    )]);
    let home = online(Home::with(&endpoint));
    for (path, content) in files {
        home.write(&format!("work/{path}"), content);
    }
    home.write(
        "all.sh",
        format!("set -e; {install}; {COMMIT}; rtk fix --check '{check}'"),
    );
    let without_rights =
        "if test $(id -u) = 0; then set -- setpriv --bounding-set=-all --inh-caps=-all; fi";
    let ran = home
        .shell(&format!("{without_rights}; \"$@\" sh ~/all.sh"))
        .exits(0);
    assert!(!ran.stderr.contains("sandbox"), "{}", ran.stderr);
    assert!(ran.says("verified").stdout.contains("w * h") && home.has_no_copies());
}

#[test]
#[ignore = "needs uv, and downloads a package"]
fn pytest_under_uv() {
    is_fixed(&PYTHON, "true", "uv run pytest -q");
}

#[test]
#[ignore = "needs Poetry, and downloads a package"]
fn pytest_under_poetry() {
    is_fixed(&PYTHON, "poetry install -q", "poetry run pytest -q");
}

#[test]
#[ignore = "compiles a crate"]
fn cargo() {
    let files = [
        (
            "src/lib.rs",
            "pub fn area(w: u32, h: u32) -> u32 { w + h }\n",
        ),
        (
            "tests/area.rs",
            "#[test]\nfn area() { assert_eq!(shapes::area(2, 3), 6); }\n",
        ),
        (
            "Cargo.toml",
            "[package]\nname = 'shapes'\nedition = '2024'\n",
        ),
    ];
    is_fixed(&files, "cargo generate-lockfile -q", "cargo test");
}

#[test]
#[ignore = "needs Node"]
fn node_with_a_server_on_loopback() {
    let test = "require('node:test')('area', async () => {
        const server = require('node:http').createServer((_, reply) => reply.end(`${require('./shapes').area(2, 3)}`));
        await new Promise(listening => server.listen(0, '127.0.0.1', listening).unref());
        const reply = await fetch(`http://127.0.0.1:${server.address().port}`);
        require('node:assert').equal(await reply.text(), '6');
    });";
    let files = [
        ("shapes.js", "exports.area = (w, h) => w + h;\n"),
        ("shapes.test.js", test),
        ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
    ];
    is_fixed(&files, "true", "npm test");
}

#[test]
#[ignore = "needs Go"]
fn go() {
    let test = "package shapes\nimport \"testing\"\nfunc TestArea(t *testing.T) { t.TempDir(); if Area(2, 3) != 6 { t.Fail() } }\n";
    let files = [
        (
            "shapes.go",
            "package shapes\nfunc Area(w, h int) int { return w + h }\n",
        ),
        ("shapes_test.go", test),
        ("go.mod", "module shapes\n"),
    ];
    is_fixed(&files, "go version", "go test ./...");
}

/// The first of `files` holds the bug, which is mended after the commit. The others have a test of it, one that always
/// fails and comes first, and a file that cannot be loaded.
fn is_heard(
    files: &[(&str, &str)],
    install: &str,
    checks: &[&str],
    fixed: &[&str],
    failing: [&str; 2],
) {
    let home = online(Home::new());
    for (path, content) in files {
        home.write(&format!("work/{path}"), content);
    }
    home.write("work/.gitignore", ".venv\nnode_modules\n");
    home.shell(&format!("{install} && {COMMIT}")).exits(0);
    home.write(
        &format!("work/{}", files[0].0),
        files[0].1.replace('+', "*"),
    );
    for check in checks {
        let outcome = home
            .run(&["verify", "HEAD", "--json", "--check", check])
            .exits(0)
            .json();
        let tests = &outcome["tests"];
        assert_eq!(
            json!([outcome["status"], tests["fixed"], tests["still_failing"]]),
            json!(["verified", fixed, failing]),
            "{check}"
        );
    }
}

#[test]
#[ignore = "downloads packages"]
fn each_result_of_pytest() {
    let tests = "import pytest, shapes, subprocess, sys
def test_old():
    subprocess.run([sys.executable, '-m', 'pytest', 'inner.py'])
    assert False
@pytest.mark.parametrize('side', [2, 3])
def test_area(side): assert shapes.area(side, side) == side * side\n";
    let files = [
        ("src/shapes.py", PYTHON[0].1),
        ("test_a.py", tests),
        ("test_b.py", "import absent\n"),
        ("inner.py", "def test_inner(): assert False\n"),
    ];
    let checks = [
        "PYTHONPATH=src .venv/bin/pytest -xq",
        "PYTHONPATH=src .venv/bin/python -m pytest -x -n 2",
        "PATH=$PATH:.venv/bin; PYTHONPATH=src pytest --maxfail 1 | tail -1",
    ];
    let install = "python3 -m venv .venv && .venv/bin/pip install -q pytest pytest-xdist";
    let failing = ["test_a.py::test_old", "test_b.py"];
    is_heard(
        &files,
        install,
        &checks,
        &["test_a.py::test_area[3]"],
        failing,
    );
}

fn javascript_is_heard(imports: &str, install: &str, runner: &str) {
    let tests = format!(
        "{imports}
        import assert from 'node:assert'; import {{ area }} from './shapes.mjs';
        test('old', () => {{ console.log('not ok 9 - ghost'); assert.fail() }});
        describe('area', () => {{ test('of (2, 3)', () => assert.equal(area(2, 3), 6)) }});"
    );
    let package = json!({"scripts": {"test": format!("NODE_OPTIONS=--experimental-vm-modules {runner}")},
        "jest": {"testMatch": ["**/*.test.mjs"]}});
    let files = [
        ("shapes.mjs", "export const area = (w, h) => w + h;\n"),
        ("a.test.mjs", &tests),
        ("b.test.mjs", "import 'absent';\n"),
        ("package.json", &package.to_string()),
    ];
    let (fixed, failing) = (
        "a.test.mjs::area > of (2, 3)",
        ["a.test.mjs::old", "b.test.mjs"],
    );
    is_heard(&files, install, &["npm test"], &[fixed], failing);
}

#[test]
#[ignore = "needs Node"]
fn each_result_of_node() {
    javascript_is_heard(
        "import { describe, test } from 'node:test';",
        "true",
        "node --test",
    );
}

#[test]
#[ignore = "needs Node, and downloads packages"]
fn each_result_of_jest() {
    javascript_is_heard("", "npm install --silent jest@30", "jest --bail");
}

#[test]
#[ignore = "needs Node, and downloads packages"]
fn each_result_of_vitest() {
    let imports = "import { describe, test } from 'vitest';";
    javascript_is_heard(
        imports,
        "npm install --silent vitest@3",
        "vitest run --bail 1",
    );
}

#[test]
#[ignore = "needs Go"]
fn go_gives_each_result() {
    let tests = r#"package shapes
import ("fmt"; "testing")
func TestOld(t *testing.T) { fmt.Println("--- FAIL: TestGhost (0.00s)"); t.Fail() }
func TestArea(t *testing.T) { t.Run("of 2", func(t *testing.T) { t.Parallel(); if Area(2, 3) != 6 { t.Fail() } }) }
"#;
    let files = [
        (
            "shapes.go",
            "package shapes\nfunc Area(w, h int) int { return w + h }\n",
        ),
        ("shapes_test.go", tests),
        ("b/b_test.go", "package b\nvar _ = absent\n"),
        ("go.mod", "module shapes\n"),
    ];
    let checks = ["go test -failfast ./...", "go test ./... -v -run Test"];
    let fixed = ["shapes::TestArea", "shapes::TestArea[of_2]"];
    is_heard(
        &files,
        "go version",
        &checks,
        &fixed,
        ["shapes/b", "shapes::TestOld"],
    );
}

/// The outcome, where `change` is run after the commit.
fn verified_after(
    files: &[(&str, &str)],
    install: &str,
    change: &str,
    check: &str,
) -> serde_json::Value {
    let home = online(Home::new());
    for (path, content) in files {
        home.write(&format!("work/{path}"), content);
    }
    home.write("work/.gitignore", "node_modules\n");
    home.shell(&format!("{install} && {COMMIT} && {change}"))
        .exits(0);
    home.run(&["verify", "HEAD", "--json", "--check", check])
        .json()
}

#[test]
#[ignore = "needs Go"]
fn go_package_that_fails_after_its_tests_is_broken() {
    let tests = "package shapes\nimport (\"os\"; \"testing\")\nfunc TestMain(m *testing.M) { os.Exit(m.Run() + Leaks) }\nfunc TestIt(t *testing.T) {}\n";
    let files = [
        ("shapes.go", "package shapes\nvar Leaks = 0\n"),
        ("shapes_test.go", tests),
        ("go.mod", "module shapes\n"),
    ];
    let change = "echo 'package shapes; var Leaks = 1' >shapes.go";
    let outcome = verified_after(&files, "go version", change, "go test ./...");
    assert_eq!(outcome["tests"]["broken"], json!(["shapes"]));
}

#[test]
#[ignore = "needs Node, and downloads packages"]
fn jest_test_that_is_expected_to_fail_has_not_passed() {
    let files = [
        ("a.test.js", "test('a', () => expect(1).toBe(2))"),
        ("package.json", "{}"),
    ];
    let change = "echo \"test.failing('a', () => expect(1).toBe(2))\" >a.test.js";
    let outcome = verified_after(&files, "npm install --silent jest@30", change, "npx jest");
    assert_eq!(outcome["tests"]["removed"], json!(["a.test.js::a"]));
}
