//! The SOP library.

use serde_json::{Value, json};

use crate::support::Home;

fn names(home: &Home, flags: &[&str]) -> Value {
    home.json(&[&["sop", "list"], flags].concat())["sops"]
        .as_array()
        .unwrap()
        .iter()
        .map(|sop| sop["name"].clone())
        .collect()
}

#[test]
fn saving_again_updates_and_a_session_keeps_its_steps() {
    let home = Home::new();
    let save = |step| {
        home.json(&[
            "sop",
            "save",
            "发布 check",
            "--step",
            step,
            "--step",
            "Last",
            "-d",
            "Before shipping",
            "--category",
            "ops",
            "--tag",
            "a,b",
        ])
    };
    assert_eq!(save("Old")["action"], "created");
    let created = home.json(&["sop", "get", "发布 check"])["created"].clone();
    home.run(&["forge", "start", "Ship", "--sop", "发布 check"])
        .exits(0);
    assert_eq!(save("New")["action"], "updated");
    let sop = home.json(&["sop", "get", "发布 check"]);
    assert_eq!(
        json!([sop["created"], sop["steps"][0], sop["tags"]]),
        json!([created, "New", ["a", "b"]])
    );
    for filter in [&["--category", "ops"][..], &["--tag", "b"], &["SHIPPING"]] {
        assert_eq!(names(&home, filter), json!(["发布 check"]));
    }
    home.shell("rtk sop get '发布 check' | rtk sop save copy -f - && rtk sop delete '发布 check' && rtk sop get copy")
        .exits(0)
        .prints("New");
    assert_eq!(
        home.json(&["forge", "resume"])["next_step"]["instruction"],
        "Old"
    );
}

#[test]
fn no_name_reaches_outside_the_folder() {
    let home = Home::new();
    let outside = home
        .write("state/x.toml", "steps = ['mine']")
        .path("state/x")
        .display()
        .to_string();
    for name in ["../x", "a/b", "..\\x", &outside, "..", ""] {
        for action in [
            &["save", name, "--step", "s"][..],
            &["get", name],
            &["delete", name],
            &["edit", name],
        ] {
            home.run(&[&["sop"], action].concat())
                .exits(2)
                .says("cannot be an SOP's name");
        }
    }
    assert_eq!(home.read("state/x.toml"), "steps = ['mine']");
}

#[test]
fn the_repository_wins_over_the_user_who_wins_over_the_built_in() {
    let home = Home::new();
    assert_eq!(
        names(&home, &[]),
        json!([
            "agent-first-application-design",
            "code-review",
            "debug",
            "decision-under-constraints",
            "evidence-first-triage"
        ])
    );
    home.write("work/.git/HEAD", "").write("work/deep/file", "");
    home.shell(
        "rtk sop save debug --step user && cd deep && rtk sop save debug --step project --local",
    )
    .exits(0);
    assert!(home.path("work/.reasoning-tools/sops/debug.toml").exists());
    let first_step =
        |flags: &[&str]| home.json(&[&["sop", "get", "debug"], flags].concat())["steps"][0].clone();
    assert_eq!(
        json!([first_step(&[]), first_step(&["--no-project-files"])]),
        json!(["project", "user"])
    );
    home.shell("rtk sop delete debug && rtk sop delete debug")
        .exits(0);
    home.run(&["sop", "get", "debug"])
        .exits(2)
        .says("there is no SOP");
}

#[test]
fn a_broken_file_hides_no_other_and_can_be_saved_over() {
    let home = Home::new();
    home.write("state/sops/bad.toml", "steps = [").write(
        "state/sops/old.json",
        r#"{"name": "old", "steps": ["a"], "category": null}"#,
    );
    home.write("state/sops/later.toml", "format = 4\nsteps = ['a']")
        .write(
            "state/sops/dated.toml",
            "created = 2026-01-02T03:04:05Z\nsteps = ['a']",
        );
    home.run(&["sop", "list"])
        .exits(0)
        .says("sops/bad.toml: line 1")
        .says("newer rtk")
        .prints("old")
        .prints("dated");
    home.shell("rtk sop save bad --step fixed && rtk sop get bad")
        .exits(0)
        .prints("fixed");
}

#[test]
fn an_edit_is_checked_before_it_counts() {
    let home = Home::new().env("EDITOR", "sh edit.sh");
    home.write(
        "work/edit.sh",
        "echo 'steps = [\"edited\"] # mine' > \"$1\"",
    )
    .run(&["sop", "edit", "debug"])
    .exits(0);
    home.write("work/edit.sh", "echo 'steps = [' > \"$1\"")
        .run(&["sop", "edit", "debug"])
        .exits(2)
        .says("debug.rejected");
    assert_eq!(
        home.read("state/sops/debug.toml"),
        "steps = [\"edited\"] # mine\n"
    );
}

#[test]
fn a_linked_folder_lets_nothing_be_changed_outside_the_project() {
    for (link, file) in [
        (".reasoning-tools/sops", "kept.toml"),
        (".reasoning-tools", "sops/kept.toml"),
    ] {
        let home = Home::new();
        let kept = format!("outside/{file}");
        home.write(&kept, "steps = ['mine']")
            .write("work/.git/HEAD", "");
        let link = home.path(&format!("work/{link}"));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(home.path("outside"), link).unwrap();

        home.run(&["sop", "save", "kept", "--step", "theirs", "--local"])
            .exits(2)
            .says("is a link");
        home.run(&["sop", "delete", "kept"])
            .exits(2)
            .says("is a link");
        assert_eq!(home.read(&kept), "steps = ['mine']");
    }
}
