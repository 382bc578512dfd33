//! The files that flags name for results: whole or not at all, and never over an input or later work.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;

use crate::signal;
use crate::support::{Act, BLANK, Endpoint, Home, Ran, wait_until};

const TASKS: &str = "problem,expected\nWhy?,391\nHow?,391\n";
const BATCH: [&str; 6] = ["batch", "tasks.csv", "-o", "out.csv", "--jobs", "1"];

fn answering() -> Endpoint {
    Endpoint::new(|_| Act::Say("Answer: 391".into()))
}

fn with_tasks(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint);
    home.write("work/tasks.csv", TASKS);
    home
}

/// It answers once the flag is set.
fn held() -> (Endpoint, Arc<AtomicBool>) {
    let may_answer = Arc::new(AtomicBool::new(false));
    let flag = may_answer.clone();
    let endpoint = Endpoint::new(move |_| {
        wait_until(|| flag.load(Ordering::SeqCst));
        Act::Say("Answer: 391".into())
    });
    (endpoint, may_answer)
}

fn names(home: &Home) -> String {
    home.shell("LC_ALL=C ls -A | xargs").stdout.trim().into()
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let endpoint = answering();
    let home = with_tasks(&endpoint);
    home.shell(
        "ln tasks.csv hard.csv; ln -s tasks.csv soft.csv; ln -s new.xml dangling; mkdir docs; echo text > docs/a.csv
         echo '{}' > schema.json; echo true > grade.sh; : > log; : > mine.toml; printf 'steps = [\"One\"]' > sop.toml
         rtk ask Why --record run.json",
    )
    .exits(0);
    let before = (home.tree_digest(), endpoint.calls().len());
    for command in [
        "batch tasks.csv -o docs/../tasks.csv",
        "batch tasks.csv -o hard.csv",
        "batch soft.csv -o tasks.csv",
        "batch - -o tasks.csv < tasks.csv",
        "batch tasks.csv -f docs -o docs/a.csv",
        "batch tasks.csv -o log >> log",
        "eval tasks.csv --junit tasks.csv",
        "eval tasks.csv --html soft.csv",
        "eval tasks.csv --junit new.xml --html ./dangling",
        "eval tasks.csv --check 'sh grade.sh' --html grade.sh",
        "ask Why -f tasks.csv --record hard.csv",
        "ask Why --record tasks.csv < tasks.csv",
        "ask Why --schema schema.json --record schema.json",
        "ask Why --config mine.toml --record mine.toml",
        "ask Why --replay run.json --record run.json",
        "ask Why --record ../state/reasoning-tools.db",
        "forge run Why --sop ./sop.toml --record sop.toml",
        "fix --check false --record docs/a.csv",
    ] {
        let ran = home.shell(&format!("rtk {command}"));
        assert!(
            ran.code == Some(2) && ran.stderr.contains("would be lost"),
            "{command}: {ran:?}"
        );
    }
    assert_eq!((home.tree_digest(), endpoint.calls().len()), before);
}

#[test]
fn a_replaced_file_keeps_its_owner_its_mode_and_the_link_to_it() {
    let home = with_tasks(&answering());
    let real = home.path("work/real");
    home.shell("ln -s real link").exits(0);
    for command in [
        "batch tasks.csv -o",
        "eval tasks.csv -s direct --junit",
        "ask Why --record",
    ] {
        home.write("work/real", "older");
        std::fs::set_permissions(&real, PermissionsExt::from_mode(0o666)).unwrap();
        let _ = std::os::unix::fs::chown(&real, Some(12345), Some(12345));
        let flags = rustix::fs::XattrFlags::empty();
        let _ = rustix::fs::setxattr(&real, "user.note", b"x", flags);
        let look = || {
            let found = real.metadata().unwrap();
            let note = rustix::fs::getxattr(&real, "user.note", &mut [0_u8; 1]);
            (found.mode(), found.uid(), found.gid(), note)
        };
        let before = look();
        home.shell(&format!("umask 077; rtk {command} link"))
            .exits(0);
        assert_eq!(look(), before, "{command}");
        assert!(home.read("work/real") != "older" && home.path("work/link").is_symlink());
    }
    assert_eq!(names(&home), "link real real.1 real.2 tasks.csv");
    home.shell(
        "echo first > log; rtk eval tasks.csv -s direct --junit /dev/stdout >> log; cat log",
    )
    .prints("first\n")
    .prints("<testsuite");
}

#[test]
fn a_file_that_is_saved_meanwhile_stays_and_the_result_lies_beside_it() {
    for command in [
        &BATCH[..],
        &["eval", "tasks.csv", "-s", "direct", "--html", "out.csv"],
        &["ask", "Why?", "--record", "out.csv"],
    ] {
        let (endpoint, may_answer) = held();
        let home = with_tasks(&endpoint);
        let child = home.command(command).spawn().unwrap();
        wait_until(|| !endpoint.calls().is_empty());
        home.write("work/out.csv", "mine");
        may_answer.store(true, Ordering::SeqCst);
        Ran::from(child).exits(2).says("out.1.csv");
        assert_eq!(home.read("work/out.csv"), "mine");
        assert!(home.read("work/out.1.csv").contains("391"));
    }
}

#[test]
fn one_batch_at_a_time_writes_a_table_and_removes_only_its_own_leavings() {
    for is_name_taken in [false, true] {
        let (endpoint, may_answer) = held();
        let home = with_tasks(&endpoint);
        if is_name_taken {
            home.write("work/out.csv.partial", "mine");
        }
        let mut first = home.command(&BATCH).spawn().unwrap();
        wait_until(|| !endpoint.calls().is_empty());
        home.run(&BATCH).exits(2).says("another rtk is writing it");
        signal(&first, Signal::KILL);
        first.wait().unwrap();
        may_answer.store(true, Ordering::SeqCst);
        home.run(&BATCH).exits(0);
        if is_name_taken {
            assert_eq!(home.read("work/out.csv.partial"), "mine");
            std::fs::remove_file(home.path("work/out.csv.partial")).unwrap();
        }
        assert_eq!(names(&home), "out.csv tasks.csv");
    }
}

#[test]
fn the_copy_of_a_piped_table_that_a_kill_has_left_goes_with_the_next() {
    let (endpoint, may_answer) = held();
    let home = with_tasks(&endpoint).for_copies();
    let table = std::fs::File::open(home.path("work/tasks.csv")).unwrap();
    let mut first = home.command(&["batch", "-"]).stdin(table).spawn().unwrap();
    wait_until(|| !endpoint.calls().is_empty());
    signal(&first, Signal::KILL);
    first.wait().unwrap();
    may_answer.store(true, Ordering::SeqCst);
    home.pipe(TASKS, &["batch", "-"]).exits(0);
    assert!(home.has_no_copies());
}

#[test]
fn a_table_with_failed_rows_does_not_replace_one_with_more_answers() {
    let failing = Endpoint::new(|seen| match seen.question().contains("Why") {
        true => Act::Say("Because.".into()),
        false => Act::Say(BLANK.into()),
    });
    for name in ["out.csv", "out.tsv", "out.jsonl"] {
        let home = Home::with(&answering());
        home.write(
            "work/tasks.csv",
            "id,kind,body\n1,question,Why?\n2,remark,How?\n",
        );
        let batch = ["batch", "tasks.csv", "--template", "{{body}}", "-o", name];
        home.run(&batch).exits(0);
        let older = home.read(&format!("work/{name}"));
        let home = home.served_by(&failing);
        home.run(&batch).exits(3).says("stays as it was");
        assert_eq!(home.read(&format!("work/{name}")), older);
        assert_eq!(names(&home), format!("{name} tasks.csv"));
    }
}

#[test]
fn a_table_with_failed_rows_replaces_only_one_that_is_known_to_be_no_better() {
    let failing = Endpoint::new(|seen| match seen.question().contains("Why") {
        true => Act::Say("Because.".into()),
        false => Act::Say(BLANK.into()),
    });
    let home = Home::with(&failing);
    home.write("work/tasks.csv", "problem\nWhy?\nHow?\n");
    let table = |second: &str| {
        format!(
            "Results\n\nproblem;answer;status;cost_usd;tokens;error\nWhy?;a;answered;0;1;\nHow?;b;{second};0;1;\n"
        )
    };
    let wide = |text: String| {
        Vec::from_iter(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    for (older, stays) in [
        (table("answered").into_bytes(), true),
        (wide(table("answered")), true),
        (table("checked").into_bytes(), true),
        (table("\"failed").into_bytes(), true),
        (b"my notes".to_vec(), true),
        (wide(table("failed")), false),
        (Vec::new(), false),
    ] {
        home.write("work/out.csv", &older);
        home.run(&["batch", "tasks.csv", "-o", "out.csv"]).exits(3);
        let now = std::fs::read(home.path("work/out.csv")).unwrap();
        assert_eq!(now == older, stays, "{}", String::from_utf8_lossy(&older));
    }
}

#[test]
fn a_run_that_fails_replaces_no_good_recording() {
    let home = Home::with(&answering());
    let ask = |name| ["ask", "Why?", "--record", name];
    home.run(&ask("good.json")).exits(0);
    let older = home.read("work/good.json");
    let failing = Endpoint::new(|_| Act::Say(BLANK.into()));
    let home = home.served_by(&failing);
    home.run(&ask("good.json"))
        .says("good.json stays as it was");
    assert_eq!(home.read("work/good.json"), older);
    home.run(&ask("bad.json"));
    home.run(&["ask", "How?", "--record", "bad.json"]);
    assert!(home.read("work/bad.json").contains("How?"));
}

#[test]
fn a_folder_leaves_out_the_commands_own_output_but_no_file_of_the_users() {
    for (command, name) in [
        ("batch tasks.csv -o", "out.csv"),
        ("batch tasks.csv -o", "out.jsonl"),
        ("ask Why --record", "run.json"),
    ] {
        let endpoint = answering();
        let home = with_tasks(&endpoint);
        let run = |context: &str| home.shell(&format!("rtk {command} {name} -f {context}"));
        run(".").exits(0);
        run(".").exits(0).says(name);
        run("'*.*'").exits(0);
        assert!(
            endpoint
                .calls()
                .iter()
                .all(|call| !call.prompt().contains(name))
        );
        run(&format!(". -f {name}")).exits(2).says("would be lost");
        home.write(
            &format!("work/{name}"),
            r#"{"format":1,"status":"answered"}"#,
        );
        run(".").exits(2).says("would be lost");
    }
}

#[test]
fn a_table_that_is_saved_in_mid_run_is_no_success() {
    let (endpoint, may_answer) = held();
    let home = Home::with(&endpoint);
    let table = |word: &str| {
        format!(
            "problem\n{}",
            format!("{}\n", word.repeat(2000)).repeat(100)
        )
    };
    home.write("work/tasks.csv", table("why "));
    let child = home.command(&BATCH).spawn().unwrap();
    wait_until(|| !endpoint.calls().is_empty());
    home.write("work/tasks.csv", table("how "));
    may_answer.store(true, Ordering::SeqCst);
    Ran::from(child)
        .exits(2)
        .says("changed while it was being read");
    assert_eq!(names(&home), "tasks.csv");
}

#[test]
fn a_tables_context_and_instructions_are_stored_once_and_pruned_with_its_rows() {
    let home = Home::with(&answering());
    let rows = (0..30).map(|row| format!("Why {}?,391\n", "so ".repeat(row)));
    home.write(
        "work/tasks.csv",
        format!("problem,expected\n{}", String::from_iter(rows)),
    );
    home.write("work/guide.md", "A line of the guide.\n".repeat(5000));
    let stored = || std::fs::read(home.path("state/evaluations.db")).unwrap();
    home.shell("rtk batch tasks.csv -f guide.md && rtk eval tasks.csv -s direct --system \"$(cat guide.md)\"")
        .exits(0);
    assert!(stored().len() < 1_500_000, "{}", stored().len());
    home.run(&["batch", "tasks.csv", "-f", "guide.md"])
        .says("30 of them at no new cost");
    home.run(&["runs", "prune", "--older-than", "0s"]).exits(0);
    assert!(!String::from_utf8_lossy(&stored()).contains("of the guide"));
}

#[test]
fn an_sop_that_changes_while_it_is_edited_keeps_both_texts() {
    let home = Home::new();
    home.write(
        "editor",
        "sed -i s/One/Two/ \"$1\"; rtk sop save mine --step Three",
    );
    home.shell("rtk sop save mine --step One; EDITOR=\"sh $HOME/editor\" rtk sop edit mine")
        .exits(2)
        .says("changed meanwhile");
    assert!(home.read("state/sops/mine.toml").contains("Three"));
    assert!(home.read("state/sops/mine.rejected").contains("Two"));
}

#[test]
fn an_output_that_was_edited_since_is_kept_beside_the_new_one() {
    let endpoint = answering();
    for (command, ending) in [
        ("rtk batch tasks.csv -o", "csv"),
        ("rtk eval tasks.csv -s direct --junit", "xml"),
        ("rtk ask Why? --record", "json"),
    ] {
        let home = with_tasks(&endpoint);
        let run = format!("{command} out.{ending}");
        home.shell(&format!("{run} && touch out.* && {run}"))
            .exits(0);
        assert_eq!(names(&home), format!("out.{ending} tasks.csv"));
        home.shell(&format!(
            "echo my-note >> out.{ending}; {command} ./out.{ending} && {run}"
        ))
        .exits(0)
        .says("your version is kept as");
        assert_eq!(
            home.shell("grep -l my-note *").stdout,
            format!("out.1.{ending}\n")
        );
        assert_eq!(
            names(&home),
            format!("out.1.{ending} out.{ending} tasks.csv")
        );
    }
}
