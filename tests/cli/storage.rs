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
        500_001
    );
    home.run(&["think", "--list"]).prints("before");
}
