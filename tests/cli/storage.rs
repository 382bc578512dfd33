//! A database that cannot be used is reported, and never overwritten.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Endpoint, Home, Script};

const DATABASE: &str = "state/reasoning-tools.db";

#[test]
fn a_damaged_newer_or_foreign_database_is_left_as_it_is() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    for (sql, cause) in [
        ("", "is damaged"),
        ("PRAGMA user_version = 99", "newer version"),
        ("PRAGMA application_id = 7", "another program"),
    ] {
        let home = Home::with(&endpoint);
        home.run(&["think", "first"]).exits(0);
        assert_eq!(
            home.path(DATABASE).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
        rusqlite::Connection::open(home.path(DATABASE))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
        if sql.is_empty() {
            home.write(DATABASE, "not a database, but somebody's notes".repeat(200));
        }
        let before = std::fs::read(home.path(DATABASE)).unwrap();
        for arguments in [
            &["think", "second"][..],
            &["seq", "Why?"],
            &["runs", "list"],
        ] {
            home.run(arguments).exits(5).says(cause);
        }
        home.run(&["reflexion", "Why?", "--no-save"])
            .exits(0)
            .prints("42");
        assert_eq!(std::fs::read(home.path(DATABASE)).unwrap(), before);
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let home = Home::new();
    let blocked = home
        .write("file", "")
        .path("file/state")
        .display()
        .to_string();
    home.env("REASONING_TOOLS_HOME", &blocked)
        .run(&["think", "a"])
        .exits(5)
        .says(&blocked);
}

#[test]
fn an_answer_is_still_printed_when_the_disk_fills() {
    let home = Home::with(&Endpoint::scripted(Script::sure(&"long ".repeat(100_000))));
    home.run(&["think", "before"]).exits(0);
    assert_eq!(
        home.shell("ulimit -f 400; rtk seq Why -q")
            .exits(5)
            .says("check that the disk has room")
            .stdout
            .len(),
        500_000
    );
    home.run(&["think", "--list"]).prints("before");
}

#[test]
fn a_long_run_takes_room_in_proportion_to_its_steps() {
    let stored_bytes = |steps: &str| {
        let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
        let outcome = home.json(&[
            "forge",
            "run",
            "Ponder",
            "--max-steps",
            steps,
            "--record",
            "run.json",
        ]);
        assert_eq!(outcome["usage"]["calls"].to_string(), steps);
        home.run(&["forge", "run", "--replay", "run.json", "Ponder"])
            .exits(0);
        [
            home.database_bytes().len(),
            home.read("work/run.json").len(),
        ]
    };
    let short = stored_bytes("100");
    let long = stored_bytes("400");
    assert!(
        long[0] < short[0] * 5 && long[1] < short[1] * 5,
        "{short:?} {long:?}"
    );
}

#[test]
fn a_folder_whose_name_is_not_utf8_is_like_any_other() {
    let home = Home::with(&Endpoint::scripted(Script::never_concluding()));
    let script = r#"set -e
    folder=$(printf 'caf\351') && mkdir -p "$folder/.git" && cd "$folder"
    export REASONING_TOOLS_HOME="$PWD/state"
    echo 'budget.max_calls = 9' > reasoning-tools.toml && touch here
    rtk sop save mine --step One --local
    for command in 'config show' 'sop list' 'sop get mine' 'forge run Task --sop mine' 'mcp-config zed' providers; do
        rtk $command --json > /dev/null
    done
    rtk reflexion Why -f "$PWD/reasoning-tools.toml" --check 'test -e here' --timeout 1ms || test $? = 4
    cd .. && rtk runs resume last --timeout 60s"#;
    home.shell(script).exits(0).says("verified by your check");
}
