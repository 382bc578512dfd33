//! think and forge, without a terminal.

use serde_json::{Value, json};

use crate::count;
use crate::support::{Act, Endpoint, Home, Ran, Script};

fn start(home: &Home, arguments: &[&str]) -> String {
    home.json(&[&["forge", "start", "A task"], arguments].concat())["session_id"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn thoughts_are_kept_searched_and_cleared() {
    let home = Home::new();
    home.run(&["think", "The CACHE is stale", "--topic", "bug"])
        .exits(0);
    home.pipe("缓存过期了\n", &["think"]).exits(0);
    for (arguments, found) in [
        (&["--list"][..], 2),
        (&["--search", "cache stale"], 1),
        (&["--search", "缓存"], 1),
        (&["--search", "%"], 0),
        (&["--list", "--topic", "bug"], 1),
    ] {
        assert_eq!(count(&home.json(&[&["think"], arguments].concat())), found);
    }
    assert_eq!(
        home.json(&["think", "--clear", "--topic", "bug"])["cleared"],
        1
    );
    home.run(&["think", "--list"]).prints("缓存过期了");
}

#[test]
fn a_chain_gives_each_step_once_and_then_is_done() {
    let home = Home::new();
    let id = start(&home, &["--step", "Look", "--step", "Leap"]);
    let second = home.json(&["forge", "step", &id[..6], "- looked", "--index", "0"]);
    assert_eq!(
        json!([
            second["index"],
            second["total"],
            second["current_text"],
            second["next_step"]["instruction"]
        ]),
        json!([1, 2, "- looked", "Leap"])
    );
    assert_eq!(
        home.json(&["forge", "step", &id, "- looked", "--index", "0"]),
        second
    );
    home.run(&["forge", "step", &id, "other", "--index", "0"])
        .exits(2)
        .says("the open step has index 1");
    home.run(&["forge", "resume", "last"])
        .prints("Task: A task")
        .prints("Instruction: Leap")
        .prints("- looked");
    assert_eq!(
        home.pipe("leapt\n", &["forge", "step", &id])
            .exits(0)
            .stdout,
        "leapt\n"
    );
    home.run(&["forge", "step", &id, "more"])
        .exits(2)
        .says("is done");
    home.run(&["forge", "step", "0123456789ab", "more"])
        .exits(2)
        .says("there is no run or session");
    let review = home.json(&["forge", "review", &id]);
    assert_eq!(
        json!([
            review["mode"],
            review["status"],
            review["trace"][1]["output"]
        ]),
        json!(["chain", "done", "leapt"])
    );
}

#[test]
fn the_mode_follows_from_the_flags() {
    let home = Home::new();
    home.write("work/lenses.yaml", "- role: a\n  instruction: b\n")
        .write(
            "work/lenses.txt",
            "律师：找冲突\r\n\r\nchild: simplify: a lot\r\n",
        );
    for (flags, kind, total) in [
        (&[][..], "seq", json!("?")),
        (&["--sop", "debug"], "step", json!(6)),
        (&["--sop", "code-review"], "baseline", json!(5)),
        (
            &["--lenses", "lenses.yaml", "--lens", "c: d"],
            "baseline",
            json!(3),
        ),
        (&["--lenses", "lenses.txt"], "baseline", json!(3)),
    ] {
        let view = home.json(&[&["forge", "start", "A task"], flags].concat());
        assert_eq!(
            json!([view["next_step"]["type"], view["total"]]),
            json!([kind, total])
        );
    }
    home.write("work/none.yaml", "")
        .run(&["forge", "start", "A task", "--lenses", "none.yaml"])
        .exits(2)
        .says("no lenses");
    home.run(&["forge", "start", "A task", "--mode", "chain"])
        .exits(2)
        .says("needs steps");
    home.run(&["forge", "start", "A task", "--mode", "seq", "--step", "x"])
        .exits(2)
        .says("do not go together");
    assert_eq!(count(&home.json(&["forge", "list"])), 5);
}

#[test]
fn two_processes_lose_none_of_each_others_steps() {
    let home = Home::new();
    let id = start(&home, &["--role", "tester"]);
    home.shell(&format!(
        "for w in a b; do (for i in $(seq 50); do rtk forge step {id} $w$i >/dev/null || echo lost; done) & done; wait"
    ))
    .exits(0);
    let stopped = home.json(&["forge", "stop", &id]);
    assert_eq!(
        json!([stopped["status"], stopped["steps_done"]]),
        json!(["stopped", 100])
    );
}

#[test]
fn a_kill_loses_nothing_that_was_acknowledged() {
    let home = Home::new();
    let id = start(&home, &[]);
    let mut acknowledged = Vec::new();
    for number in 0..40 {
        let mut child = home
            .command(&["forge", "step", &id, &format!("step {number}")])
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(number * 2));
        child.kill().unwrap();
        acknowledged
            .extend((!Ran::from(child).stdout.is_empty()).then(|| format!("step {number}")));
    }
    let trace = home.json(&["forge", "review", &id])["trace"].clone();
    assert!(acknowledged.iter().all(|output| {
        trace
            .as_array()
            .unwrap()
            .iter()
            .any(|done| done["output"] == *output)
    }));
    home.run(&["forge", "step", &id, "still works"]).exits(0);
}

#[test]
fn sixteen_first_commands_at_once_all_succeed() {
    let home = Home::new();
    let commands = [
        &["think", "a"][..],
        &["forge", "start", "b"],
        &["runs", "list"],
        &["sop", "save", "c", "--step", "d"],
    ];
    let children: Vec<_> = commands
        .iter()
        .cycle()
        .take(16)
        .map(|arguments| home.command(arguments).spawn().unwrap())
        .collect();
    children
        .into_iter()
        .for_each(|child| drop(Ran::from(child).exits(0)));
    assert_eq!(
        (
            count(&home.json(&["think", "--list"])),
            count(&home.json(&["forge", "list"]))
        ),
        (4, 4)
    );
}

#[test]
fn a_model_plays_every_role_and_sees_what_came_before() {
    let endpoint = Endpoint::new(|seen| {
        if seen.asks_for("verdict") {
            Act::Say(json!({"verdict": "fail"}).to_string())
        } else {
            Script::sure(&format!("output {}", seen.number)).reply(seen)
        }
    });
    let home = Home::with(&endpoint);
    home.pipe(
        "the diff",
        &[
            "forge",
            "run",
            "Review this",
            "--sop",
            "code-review",
            "--verdict",
        ],
    )
    .exits(1)
    .says("code-review (built in)")
    .prints("output 4")
    .prints("Verdict: fail");
    assert!(
        [
            "Review this",
            "the diff",
            "output 0",
            "output 3",
            "Keep each earlier finding"
        ]
        .iter()
        .all(|text| endpoint.calls()[4].prompt().contains(text))
    );

    let id = start(&home, &["--step", "Mine", "--step", "Yours"]);
    home.run(&["forge", "step", &id, "by hand"]).exits(0);
    home.run(&["forge", "run", &id]).exits(0);
    let review = home.json(&["forge", "review", &id]);
    assert_eq!(
        json!([
            review["status"],
            review["trace"][0]["output"],
            review["trace"][1]["output"]
        ]),
        json!(["done", "by hand", "output 6"])
    );

    let open_ended = Home::with(&Endpoint::scripted(Script::never_concluding())).json(&[
        "forge",
        "run",
        "Ponder",
        "--max-steps",
        "3",
    ]);
    assert_eq!(
        (&open_ended["status"], count(&open_ended["trace"])),
        (&json!("unsettled"), 3)
    );
}

#[test]
fn the_caller_can_do_a_strategys_thinking_in_the_shell() {
    let home = Home::new();
    let question = home.json(&["seq", "Why?", "-p", "host"]);
    assert_eq!(
        json!([question["status"], question["index"]]),
        json!(["waiting", 0])
    );
    home.run(&["forge", "step", "last", "<think>unfinished"])
        .exits(2)
        .says("does not fit");
    home.run(&["forge", "resume"]).prints("Problem: Why?");
    assert_eq!(
        home.run(&["forge", "step", "last", "Hm.\nAnswer: 42"])
            .exits(0)
            .says("not independent")
            .stdout,
        "42\n"
    );
}

#[test]
fn old_data_is_imported_once_and_left_untouched() {
    let home = Home::new();
    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/old");
    home.shell(&format!("cp -R {old}/forge ~/.forge-mcp; mkdir -p ~/.local/share/reasoning-tools; cp {old}/memory.json ~/.local/share/reasoning-tools")).exits(0);
    home.write(".forge-mcp/sessions/broken.json", "{");
    home.run(&["forge", "list"]).says("rtk import");
    home.run(&["forge", "step", "5e1f0c9a77b2", "x"])
        .exits(2)
        .says("rtk import");
    let counts = |report: Value| {
        json!([
            report["sessions"],
            report["sops"],
            report["episodes"],
            report["already_here"]
        ])
    };
    assert_eq!(
        counts(
            home.run(&["import", "--json"])
                .exits(2)
                .says("broken.json")
                .json()
        ),
        json!([1, 1, 2, 0])
    );
    assert!(!home.run(&["forge", "list"]).stderr.contains("import"));
    home.shell("rm ~/.forge-mcp/sessions/broken.json; echo '{}' > other.json")
        .exits(0);
    for flag in ["--forge", "--memory"] {
        home.run(&["import", flag, "other.json"])
            .exits(2)
            .says("not imported");
    }
    assert_eq!(counts(home.json(&["import"])), json!([0, 0, 0, 4]));
    assert_eq!(
        home.json(&["forge", "step", "5e1f0c9a77b2", "Packed."])["next_step"]["instruction"],
        "Label each box by room."
    );
    assert_eq!(
        home.json(&["sop", "get", "搬家 清单"])["created"],
        "2026-03-02T09:15:00"
    );
    home.run(&["memory", "search", "How many cuts make 6 pieces of rope?"])
        .prints("one fewer");
    home.shell(&format!("diff -r {old}/forge ~/.forge-mcp"))
        .exits(0);
}
