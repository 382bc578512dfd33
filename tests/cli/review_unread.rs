//! `rtk review` passes nothing that nobody has read: each change is shown, is stated as a fact, or stops the pass.

use serde_json::{Value, json};

use crate::review::{bug_diff, coverage};
use crate::support::review::new_file;
use crate::support::{Act, Client, Endpoint, Home, Script};

const BRANCH_AND_PIPE: [&str; 2] = [
    "rtk review --json --no-reuse",
    "git add -A; git diff --cached main | rtk review - --json --no-reuse",
];

/// A branch off the files that `before` makes, on which `change` has been run.
fn changed(before: &str, change: &str) -> (Home, Endpoint) {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint);
    home.shell(&format!("git init -q -b main; {before}"))
        .exits(0);
    home.branch_off().shell(change).exits(0);
    (home, endpoint)
}

fn last_prompt(endpoint: &Endpoint) -> String {
    endpoint.calls().last().expect("nobody was asked").prompt()
}

fn all_sent(endpoint: &Endpoint) -> String {
    endpoint.calls().iter().map(|call| call.prompt()).collect()
}

#[test]
fn no_name_notice_or_attribute_of_its_own_hides_a_file() {
    for change in [
        r"printf '# @generated\nBUG\n' > new.py",
        "echo BUG >> old.py",
        "echo BUG > app.min.js",
        "echo BUG > yarn.lock",
        "echo BUG > new.py; echo '*.py linguist-generated' > .gitattributes",
    ] {
        let (home, _endpoint) = changed("echo '# Code generated. DO NOT EDIT.' > old.py", change);
        for review in BRANCH_AND_PIPE {
            assert_eq!(
                home.shell(review).exits(1).json()["verdict"],
                "fail",
                "{change}"
            );
        }
    }
}

#[test]
fn what_has_no_lines_to_show_is_stated_to_the_reviewer() {
    let before = r"seq 9 > a.sh; ln -s a.sh link; printf '\0\1\2\3' > old.bin; seq 5 > old.lock; git init -q lib;
        git -C lib -c user.name=t -c user.email=t@example.com commit -qm one --allow-empty";
    for (change, fact) in [
        ("mv a.sh b.sh", "File b.sh (renamed from a.sh)"),
        ("chmod +x a.sh", "File a.sh (now executable)"),
        (
            r"sed -i 's/$/\r/' a.sh",
            "File a.sh (its line endings change from LF to CRLF)",
        ),
        (r"sed -i '2s/$/\r/' a.sh", "from LF to a mix of LF and CRLF"),
        (
            "ln -sfn ../outside link",
            "File link (a symbolic link, whose line is its target)\n@@\n  -a.sh\n1 +../outside",
        ),
        ("touch __init__.py", "File __init__.py (added)"),
        (
            r"printf '\211PNG\0\1\2' > logo.png",
            "File logo.png (added; content not shown: binary)",
        ),
        (
            "rm old.bin",
            "File old.bin (deleted; content not shown: binary)",
        ),
        (
            "rm old.lock",
            "File old.lock (deleted; content not shown: lock file)",
        ),
        (
            "git -C lib -c user.name=t -c user.email=t@example.com commit -qm two --allow-empty",
            "File lib (its commit goes from ",
        ),
    ] {
        let (home, endpoint) = changed(before, change);
        for review in BRANCH_AND_PIPE {
            home.shell(review).exits(0);
            let prompt = last_prompt(&endpoint);
            assert!(prompt.contains(fact), "{review}: {prompt}");
        }
    }
    let (home, endpoint) = changed("seq 9 > a.sh", r"sed -i '1s/^/\xef\xbb\xbf/' a.sh");
    home.run(&["review"]).exits(0);
    assert!(last_prompt(&endpoint).contains("from UTF-8 to UTF-8 with a byte-order mark"));
}

#[test]
fn a_fault_in_a_name_fails_the_change_and_is_not_refuted_from_another_file() {
    let endpoint = Endpoint::new(|seen| match seen.is_refutation() {
        true => Act::ruling("refuted"),
        false => Act::findings([
            json!({"file": "new.py", "line": 1, "quote": "new.py", "text": "imports break", "severity": "high"}),
        ]),
    });
    let diff = "diff --git a/old.py b/new.py\nsimilarity index 100%\nrename from old.py\nrename to new.py\n";
    Home::with(&endpoint)
        .pipe(
            diff.to_owned() + &new_file("notes.md", &["see new.py"]),
            &["review", "-"],
        )
        .exits(1)
        .prints("[high] new.py imports break");
}

#[test]
fn what_may_not_or_cannot_be_shown_stops_the_pass_until_the_user_excludes_it() {
    let key = "printf -- '-----BEGIN PRIVATE KEY-----\\nprivateQk9P\\n' >> app.py";
    let lfs =
        "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:ab\\nsize 9\\n' > app.py";
    let crypt =
        "git config filter.git-crypt.clean base64; git config diff.git-crypt.textconv 'base64 -d';
        echo 'vault filter=git-crypt diff=git-crypt' > .gitattributes";
    let before = format!("echo A=private1 > .env; echo pass > app.py; {crypt}");
    for (change, file, reason) in [
        (r"printf '\177ELF\0\1\2' > hook.so", "hook.so", "binary"),
        (
            r"printf '\177ELF\0\1\2' > run.png; chmod +x run.png",
            "run.png",
            "binary",
        ),
        (lfs, "app.py", "binary"),
        ("echo B=private2 >> .env", ".env", "secret file"),
        (key, "app.py", "secret file"),
        ("echo private3 > vault", "vault", "secret file"),
    ] {
        let (home, endpoint) = changed(&before, &format!("{change}; echo x > other.py"));
        for review in BRANCH_AND_PIPE {
            let outcome = home.shell(review).exits(1).json();
            assert_eq!(outcome["verdict"], Value::Null);
            let failed = format!(
                "{file} failed {reason}; look at it yourself, and name it in `--exclude` or `exclude` to go without"
            );
            assert!(coverage(&outcome).contains(&failed), "{review}: {outcome}");
            home.shell(&format!("{review} --exclude {file}")).exits(0);
        }
        assert!(!all_sent(&endpoint).contains("private"), "{change}");
    }
}

#[test]
fn files_that_stay_out_of_git_are_named_and_never_sent() {
    let change = "echo private1 > .env.local; echo private2 > src/own.yaml; echo own.yaml >> .gitignore; touch a.log";
    let (home, endpoint) = changed("echo '*.log' > .gitignore; mkdir src; touch src/a", change);
    assert_eq!(
        coverage(&home.json(&["review"])),
        [
            ".env.local skipped untracked, and no source",
            ".gitignore reviewed",
            "src/own.yaml skipped untracked, and ignored by a new rule"
        ]
    );
    let sent = all_sent(&endpoint);
    assert!(
        sent.contains("File .env.local")
            && sent.contains("File src/own.yaml")
            && !sent.contains("private")
    );
}

#[test]
fn a_value_from_a_secret_file_in_any_folder_is_hidden_in_the_change() {
    let before = "mkdir api; echo .env > .gitignore; echo API_TOKEN=private7Qw3Er9Ty > api/.env";
    let (home, endpoint) = changed(before, "echo 'login(\"private7Qw3Er9Ty\")' > app.py");
    home.run(&["review"]).exits(0);
    assert!(last_prompt(&endpoint).contains("login(\"[key hidden]\")"));
}

#[test]
fn a_change_cannot_exclude_itself() {
    let before = "seq 30 > auth.py; echo 'algorithms.review.exclude = [\"vendor/\"]' > ci.toml";
    let (home, endpoint) = changed(
        before,
        "mkdir vendor; git mv auth.py vendor; echo BUG > vendor/lib.py",
    );
    home.run(&["review", "--config", "ci.toml"]).exits(0);
    assert!(last_prompt(&endpoint).contains("File vendor/auth.py (renamed from auth.py)"));
    home.shell("echo BUG > new.py; sed -i 's,vendor/,*,' ci.toml; rtk review --config ci.toml")
        .exits(1)
        .says("does not count");
    let outcome = Client::start(&home, &["--config", "ci.toml"]).call("review", json!({}));
    assert_eq!(outcome["verdict"], "fail");
}

#[test]
fn a_large_bump_of_a_lock_file_takes_one_call_and_shows_its_new_address() {
    let lock = |version: &str, checksum: &str| -> String {
        let package = |number| {
            format!(
                "\"p{number}\": {{\n \"version\": \"{version}\",\n \"resolved\": \"https://one.test/p{number}-{version}.tgz\",\n \
                \"integrity\": \"sha512-{}\"\n}},\n",
                checksum.repeat(86)
            )
        };
        (0..400).map(package).collect()
    };
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint);
    home.write("work/package-lock.json", lock("1.0.0", "A"))
        .write(
            "work/.gitattributes",
            "package-lock.json linguist-generated\n",
        )
        .branch_off();
    let moved = lock("1.2.0", "B")
        .replace("one.test/p7-", "two.test/p7-")
        .replace("/p11-1.2.0", "/p11-2.0.0")
        .replace("/p9-", "/p10-");
    home.write("work/package-lock.json", moved);
    for review in BRANCH_AND_PIPE {
        assert_eq!(home.shell(review).exits(0).json()["usage"]["calls"], 1);
        let prompt = last_prompt(&endpoint);
        for shown in [
            "38 + \"resolved\": \"https://two.test/p7-1.2.0.tgz",
            "one.test/p10-1.2.0",
            "one.test/p11-2.0.0",
            "not shown: 1191 lines",
        ] {
            assert!(prompt.contains(shown), "{shown} in {prompt}");
        }
        assert!(prompt.len() < 3000 && !prompt.contains(&"B".repeat(20)));
    }
}

#[test]
fn a_diff_that_has_not_arrived_whole_or_was_not_asked_for_is_no_pass() {
    let (home, endpoint) = changed("seq 9 > a.txt", "true");
    home.shell("git diff nowhere | rtk review -")
        .exits(2)
        .says("the diff is empty");
    home.pipe(bug_diff(), &["review"]).exits(2).says("give `-`");
    home.pipe(bug_diff(), &["review", "main"]).exits(2);
    home.pipe("refs", &["review", "--no-stdin"]).exits(0);
    assert!(endpoint.calls().is_empty());
    let bare_header = "diff --git a/big.py b/big.py\nindex 1111111..2222222 100644\n";
    home.pipe(
        bare_header.to_owned() + &new_file("a.py", &["pass"]),
        &["review", "-"],
    )
    .exits(1)
    .prints("failed: big.py (its lines are missing");
}

#[test]
fn no_verdict_passes_a_diff_that_only_names_a_program() {
    let endpoint = Endpoint::new(|seen| match seen.asks_for("verdict") {
        true => Act::Say(r#"{"findings": [], "verdict": "pass"}"#.into()),
        false => Script::sure("fine").reply(seen),
    });
    let home = Home::with(&endpoint);
    let judged = |name: &str| {
        let diff = format!(
            "diff --git a/{name} b/{name}\nindex 1111111..2222222 100644\nBinary files a/{name} and b/{name} differ\n"
        );
        home.pipe(diff, &["ask", "Is it safe?", "--verdict"])
    };
    judged("logo.png").exits(0);
    judged("auth.py")
        .exits(1)
        .says("what has changed in auth.py");
}

#[test]
fn a_grave_finding_is_cleared_only_by_two_different_calls() {
    for (severity, second, code, rulings) in [
        ("critical", "holds", 1, 2),
        ("high", "unsure", 1, 2),
        ("critical", "refuted", 0, 2),
        ("low", "holds", 0, 1),
    ] {
        let endpoint = Endpoint::new(move |seen| match seen.is_refutation() {
            true if seen.prompt().contains("Try to refute") => Act::ruling("refuted"),
            true => Act::ruling(second),
            false => Act::findings([seen.added_lines()[1].finding(severity, "it fails")]),
        });
        let home = Home::with(&endpoint);
        for _ in 0..2 {
            home.pipe(bug_diff(), &["review", "-"]).exits(code);
            assert_eq!(endpoint.calls().len(), 1 + rulings);
        }
    }
}

#[test]
fn both_sides_are_compared_as_git_stores_them_and_the_repository_is_left_alone() {
    let before = r"git config filter.mask.clean 'sed s/private./masked/'; git config core.autocrlf true;
        echo 'app.ini filter=mask' > .gitattributes; (echo key=private1; seq 9) > app.ini;
        printf 'one\r\ntwo\r\n' > dos.txt; echo same > same.txt; mkdir folder; echo x > folder/x.txt";
    let change = r"echo last >> app.ini; printf 'three\r\n' >> dos.txt; touch -d '1 hour ago' same.txt;
        rm -r folder; ln -s same.txt folder";
    let (home, endpoint) = changed(before, change);
    let home = home.for_copies();
    let untouched = home.tree_digest();
    let outcome = home.json(&["review"]);
    assert_eq!(
        coverage(&outcome),
        [
            "app.ini reviewed",
            "dos.txt reviewed",
            "folder reviewed",
            "folder/x.txt reviewed"
        ]
    );
    let added = endpoint.calls()[0]
        .added_lines()
        .into_iter()
        .map(|shown| shown.text);
    assert_eq!(Vec::from_iter(added), ["last", "three", "same.txt"]);
    assert!(home.tree_digest() == untouched && home.has_no_copies());
    home.shell("git diff -U0 | rtk review -").exits(0);
    let sent = all_sent(&endpoint);
    assert!(
        !sent.contains("private") && !sent.contains("CRLF"),
        "{sent}"
    );
}

#[test]
fn a_large_change_is_resumed_whole() {
    let endpoint = Endpoint::reviewing();
    let home = Home::with(&endpoint);
    let mut lines = vec!["思\"".repeat(500); 600];
    lines.push("BUG".into());
    home.pipe(
        new_file("a.py", &lines),
        &["review", "-", "--max-calls", "1"],
    )
    .exits(4);
    home.run(&["runs", "resume", "--max-calls", "999"])
        .exits(1)
        .prints("a.py:601");
}
