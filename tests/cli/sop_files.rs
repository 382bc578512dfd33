//! The forms in which an SOP may be written.

use serde_json::json;

use crate::count;
use crate::support::Home;

const FILES: [(&str, &str); 3] = [
    (
        "toml",
        "# Why we do this\ndescription = 'Old' # keep me\n\n[[steps]]\ninstruction = 'Test' # and me\ncheck = 'true'\n[[steps]]\ninstruction = 'Tag'\n",
    ),
    (
        "yaml",
        "# Why we do this\r\ndescription: Old # keep me\r\nsteps:\r\n- instruction: Test # and me\r\n  check: true\r\n- Tag\r\n",
    ),
    (
        "md",
        "# Why we do this\n\nOld\n\n<!-- # keep me # and me -->\n- [ ] Test\n  - check: `true`\n- [x] Tag\n",
    ),
];

#[test]
fn each_form_gives_the_same_steps_and_keeps_its_comments_when_a_field_changes() {
    for (ending, source) in FILES {
        let home = Home::new();
        let path = format!("state/sops/ship.{ending}");
        home.write(&path, source)
            .write("state/sops/README.md", "These are ours.");
        let steps = json!([{"instruction": "Test", "check": "true"}, "Tag"]);
        let read = home.json(&["sop", "get", "ship"]);
        assert_eq!(
            json!([read["description"], read["steps"]]),
            json!(["Old", steps]),
            "{ending}"
        );
        assert_eq!(home.run(&["sop", "list", "-q"]).exits(0).stderr, "");

        home.run(&[
            "sop",
            "save",
            "ship",
            "-d",
            "New: \"one\" # 2",
            "--tag",
            "a,b",
        ])
        .exits(0);
        let saved = home.json(&["sop", "get", "ship"]);
        assert_eq!(
            json!([saved["description"], saved["tags"], saved["steps"]]),
            json!(["New: \"one\" # 2", ["a", "b"], steps])
        );
        assert!(saved["path"].as_str().unwrap().ends_with(ending));
        for comment in ["# Why we do this", "# keep me", "# and me"] {
            assert!(home.read(&path).contains(comment), "{}", home.read(&path));
        }
        home.pipe(source, &["sop", "save", "piped", "-f", "-"])
            .exits(0);
        assert_eq!(home.json(&["sop", "get", "piped"])["steps"], steps);
    }
}

#[test]
fn an_unknown_key_is_a_warning_and_an_empty_check_an_error() {
    let home = Home::new();
    let start = |source: &str| {
        home.write("work/own.toml", source)
            .run(&["forge", "start", "Ship", "--sop", "own.toml"])
    };
    start("steps = ['a']\ncheck = 'false'")
        .exits(0)
        .says("only a step can have a check");
    start("[[steps]]\ninstruction = 'a'\nchek = 'false'")
        .exits(0)
        .says("did you mean `check`");
    start("[[steps]]\ninstruction = 'a'\ncheck = ''")
        .exits(2)
        .says("must be one command");
    start("format = 4\nsteps = ['a']")
        .exits(2)
        .says("upgrade rtk");
}

#[test]
fn an_empty_filter_is_no_filter_but_clears_nothing() {
    let home = Home::new();
    home.shell("rtk think one --topic a && rtk think two --topic '' && rtk forge start Plan")
        .exits(0);
    assert_eq!(count(&home.json(&["think", "--list", "--topic", ""])), 2);
    assert_eq!(count(&home.json(&["forge", "list", "--status", ""])), 1);
    assert_eq!(
        count(&home.json(&[
            "runs",
            "list",
            "--status",
            "",
            "--strategy",
            "",
            "--search",
            ""
        ])),
        1
    );
    assert_eq!(
        home.json(&["sop", "list", "--tag", "", "--category", ""])["count"],
        5
    );
    home.run(&["think", "--clear", "--topic", ""]).exits(2);
    assert_eq!(count(&home.json(&["think", "--list"])), 2);
}

#[test]
fn notes_hide_no_sop_and_a_file_that_is_hidden_is_named() {
    let home = Home::new();
    home.write("state/sops/debug.md", "Only some notes.\n")
        .write("state/sops/team.md", "- One\n");
    assert_eq!(home.json(&["sop", "get", "debug"])["scope"], "builtin");
    home.run(&["sop", "save", "team", "--step", "Two"])
        .exits(0)
        .says("team.md has the same name, and is no longer read");
}

#[test]
fn saving_a_page_names_the_flag_for_it_and_what_is_understood() {
    let home = Home::new();
    home.write(
        "work/deploy.md",
        "## Steps\n1. Ship\n## Rollback\n1. Undo\n",
    );
    home.shell("rtk sop save deploy.md")
        .exits(2)
        .says("rtk sop save deploy --file deploy.md");
    home.shell("rtk sop save deploy --file deploy.md")
        .exits(0)
        .says("notes, from: ## Rollback");
}
