//! Each usual test runner works in the sandbox, for a new user who has no rights of root's. The model is scripted.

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

/// The first of `files` holds the bug. `install` runs as the same user, outside the sandbox.
fn is_fixed(files: &[(&str, &str)], install: &str, check: &str) {
    let (path, source) = files[0];
    let endpoint = Endpoint::saying(&[edit(
        path,
        source.trim_end(),
        &source.trim_end().replace('+', "*"),
    )]);
    let mut home = with_toolchain(Home::with(&endpoint).for_copies());
    let is_for_network = |name: &str| {
        ["SSL_", "PIP_", "UV_", "REQUESTS_"]
            .iter()
            .any(|start| name.starts_with(start))
            || name.to_lowercase().ends_with("_proxy")
    };
    for (name, value) in std::env::vars().filter(|(name, _)| is_for_network(name)) {
        home = home.env(&name, &value);
    }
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
