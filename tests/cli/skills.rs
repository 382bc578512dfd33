//! SOPs as Agent Skills, and skills and runbooks as SOPs.

use serde_json::json;

#[cfg(target_os = "linux")]
use crate::support::terminal::Terminal;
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

const IN_DOUBT: &str = "---\ntags: [ops]\n---\n## Steps\n### Build\nx\n### Ship\ncheck: `true`\n### Backing out\n- Undo\n- Page\n";

#[track_caller]
fn assert_picked(home: &Home) {
    let sop = home.json(&["sop", "get", "a"]);
    assert_eq!(
        json!([sop["steps"], sop["notes"]]),
        json!([["Build\nx", {"instruction": "Ship", "check": "true"}], "### Backing out\n- Undo\n- Page"])
    );
}

#[test]
fn steps_that_are_in_doubt_are_named_by_their_lines() {
    let home = Home::new();
    home.write("work/a.md", IN_DOUBT.replace('\n', "\r\n"));
    for file in ["a.md", "- < a.md"] {
        home.shell(&format!("rtk sop save a -f {file}"))
            .exits(2)
            .says(" 7  ### Ship\n        9  ### Backing out\n    10-11      - Undo (2 items)");
    }
    home.shell("rtk sop save a -f a.md --lines 5,70")
        .exits(2)
        .says("begins on line 70");
    home.shell("rtk sop save a -f a.md --lines 5-7").exits(0);
    assert_picked(&home);
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_they_are_ticked() {
    let home = Home::new();
    home.write("work/a.md", IN_DOUBT);
    Terminal::run(&home, &["sop", "save", "a", "-f", "a.md"])
        .sees("### Backing out")
        .types("j j \r")
        .sees("--lines 5,7")
        .exits(0);
    assert_picked(&home);
}

#[test]
fn picking_a_repositorys_steps_trusts_none_of_its_commands() {
    let home = Home::new();
    home.write("work/.agents/skills/a/SKILL.md", IN_DOUBT);
    let save = "rtk sop save a -f .agents/skills/a --lines 5,7";
    home.shell(save).exits(2).says("add --local");
    home.shell(&format!("{save} --local")).exits(0);
    let start = "rtk forge start Go --sop a";
    home.shell(start).says("not trusted");
    home.shell(&format!("rtk config trust; {start}")).exits(0);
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
