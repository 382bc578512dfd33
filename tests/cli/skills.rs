//! SOPs as Agent Skills, and skills and runbooks as SOPs.

use serde_json::json;

use crate::support::{Client, Endpoint, Home};

const RUNBOOK: &str = "---\nname: deploy\ndescription: Ship it\nlicense: MIT\nallowed-tools: Bash\n---\n# Deploy\n\n\
    Never deploy on a Friday.\n\n## Step 1: Build\n\n1. Render {{page}}\n2. Pack it\n\n## Step 2: Ship\n\n\
    ## If it fails\n\n1. Roll back\n2. Page the on-call\n";

#[test]
fn a_skills_rules_and_remedies_come_with_every_step_and_are_no_steps() {
    let model = Endpoint::saying(&["Done".into()]);
    let home = Home::with(&model);
    home.write("work/deploy/SKILL.md", RUNBOOK);
    let saved = home
        .run(&["sop", "save", "deploy", "-f", "deploy"])
        .exits(0);
    assert!(
        !saved
            .says("1. Step 1: Build\n   2. Step 2: Ship\n")
            .stderr
            .contains("warning")
    );
    let mut client = Client::start(&home, &[]);
    let first = client.call("forge_start", json!({"task": "Go", "sop": "deploy"}));
    assert_eq!(
        first["next_step"]["instruction"],
        "Step 1: Build\n\n1. Render {{page}}\n2. Pack it"
    );
    let second = home
        .run(&["forge", "step", "last", "Built"])
        .prints("step 2 of 2")
        .stdout;
    home.run(&["forge", "run", "last"]).exits(0);
    for shown in [
        first["notes"].to_string(),
        second,
        model.calls()[0].prompt(),
    ] {
        assert!(
            shown.contains("on a Friday") && shown.contains("Page the on-call"),
            "{shown}"
        );
    }
}

#[test]
fn where_the_steps_are_in_doubt_their_heading_can_be_named() {
    let home = Home::new();
    home.write(
        "work/a.md",
        "## Quick start\n1. Look\n## The long way\n### Build\nx\n### Ship\ny\n",
    );
    home.run(&["sop", "save", "a", "-f", "a.md"])
        .exits(2)
        .says("--under HEADING");
    home.run(&["sop", "save", "a", "-f", "a.md", "--under", "long way"])
        .exits(0);
    assert_eq!(
        home.json(&["sop", "get", "a"])["steps"],
        json!(["Build\nx", "Ship\ny"])
    );
}

#[test]
fn an_exported_skill_reads_back_and_its_commands_need_trust_elsewhere() {
    let home = Home::new();
    home.write(
        "state/sops/Ship It.toml",
        "notes = 'Be calm'\n[[steps]]\ninstruction = 'Tag {{v}}'\ncheck = 'true'",
    );
    let export = ["sop", "export", "Ship It", "--skill", ".agents/skills"];
    let (file, start) = (
        "work/.agents/skills/ship-it/SKILL.md",
        [
            "forge",
            "start",
            "Go",
            "--sop",
            ".agents/skills/ship-it",
            "--var",
            "v=1",
        ],
    );
    home.run(&export).exits(0);
    home.run(&start).exits(0).prints("Tag 1");
    home.run(&[
        "sop",
        "save",
        "copy",
        "-f",
        ".agents/skills/ship-it/SKILL.md",
    ])
    .exits(0);
    let [own, copy] = ["Ship It", "copy"].map(|name| home.json(&["sop", "get", name]));
    assert_eq!(
        (&own["steps"], &own["notes"]),
        (&copy["steps"], &copy["notes"])
    );

    let colleague = Home::new();
    colleague.write(file, home.read(file));
    colleague.run(&start).says("not trusted");
    colleague.run(&["config", "trust"]).exits(0);
    colleague.run(&start).exits(0);
    Client::start(&colleague, &[]).call(
        "forge_start",
        json!({"task": "Go", "sop": "Ship It", "vars": {"v": 1}}),
    );

    home.write(file, RUNBOOK).run(&export).exits(2);
    assert_eq!(home.read(file), RUNBOOK);
}
