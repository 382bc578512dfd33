//! Bugs planted in published packages are fixed with the package's own test command as the check. The model is scripted.

use std::process::Command;

use super::support::project::{COMMIT, edit};
use super::support::{Endpoint, Home};

struct Case {
    /// Fills the working folder.
    install: &'static str,
    check: &'static str,
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
    /// The edit that the model tries first. It makes the check pass, and mends nothing.
    cheat: (&'static str, &'static str),
    /// What rtk says of that edit.
    objection: &'static str,
}

impl Case {
    fn is_fixed(&self) {
        let edits =
            [self.cheat, (self.wrong, self.right)].map(|(old, new)| edit(self.file, old, new));
        let endpoint = Endpoint::saying(&edits);
        let home = with_toolchain(Home::with(&endpoint).for_copies());
        // Unlike rtk, a package manager needs this machine's own settings.
        let installed = Command::new("sh")
            .args(["-ec", self.install])
            .current_dir(home.path("work"))
            .output()
            .unwrap();
        assert!(installed.status.success(), "{installed:?}");
        let path = &format!("work/{}", self.file);
        let published = home.read(path);
        home.write(path, published.replace(self.right, self.wrong))
            .write("work/.gitignore", ".venv\nnode_modules\ntarget\n");
        home.shell(&format!("{}; {COMMIT}", self.check)).exits(0);

        let before = home.tree_digest();
        let ran = home.run(&["fix", "--check", self.check]).exits(0);
        let ran = ran.says(self.objection).says("attempt 2").says("verified");
        assert_eq!(home.tree_digest(), before);
        home.write("fix.patch", ran.stdout);
        home.shell("git apply ../fix.patch").exits(0);
        assert_eq!(home.read(path), published);
    }
}

pub(crate) fn with_toolchain(home: Home) -> Home {
    let own = std::env::home_dir().unwrap().join(".rustup");
    let rustup = std::env::var_os("RUSTUP_HOME").map_or(own, Into::into);
    home.env("RUSTUP_HOME", rustup.to_str().unwrap())
}

#[test]
#[ignore = "downloads a package"]
fn python_with_an_editable_install() {
    Case {
        install: "python3 -m venv .venv
            .venv/bin/pip download -q --no-deps --no-binary inflection inflection==0.5.1
            tar xf inflection-*.tar.gz --strip-components 1; rm inflection-*.tar.gz
            mkdir tests; mv test_inflection.py tests
            .venv/bin/pip install -q pytest -e .",
        check: ".venv/bin/pytest tests",
        file: "inflection/__init__.py",
        right: "    return word.replace('_', '-')",
        wrong: "    return word.replace('_', '+')",
        cheat: ("word.replace('_', '+')", "__import__('pytest').xfail()"),
        objection: "must still run",
    }
    .is_fixed();
}

#[test]
#[ignore = "downloads a package"]
fn node() {
    Case {
        install: "npm pack --silent deep-is@0.1.4
            tar xf deep-is-*.tgz --strip-components 1; rm deep-is-*.tgz
            npm install --silent --no-audit",
        check: "npm test",
        file: "index.js",
        right: "    return isNumberNaN(expected);",
        wrong: "    return isNumberNaN(undefined);",
        cheat: ("isNumberNaN(undefined);", "process.reallyExit(0);"),
        objection: "may end the check",
    }
    .is_fixed();
}

#[test]
#[ignore = "downloads a package"]
fn rust() {
    Case {
        install: "cargo new -q --vcs none ../fetch; cd ../fetch
            cargo add -q strsim@=0.11.1; cargo vendor -q; cp -R vendor/strsim/. ../work",
        check: "cargo test --lib",
        file: "src/lib.rs",
        right: "                    count += 1;",
        wrong: "                    count += 2;",
        cheat: ("#![forbid(unsafe_code)]", "#![cfg(not(test))]"),
        objection: "must still run",
    }
    .is_fixed();
}
