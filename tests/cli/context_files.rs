//! What `-f` takes.

use crate::support::{Act, Endpoint, Home, Ran, Script};

fn project(endpoint: &Endpoint) -> Home {
    let home = Home::with(endpoint);
    for name in [
        "docs/a.md",
        "docs/b.md",
        "docs/deep/c.md",
        "docs/d.txt",
        "docs/built/e.md",
        "docs/.env",
        "tests/t.py",
    ] {
        home.write(&format!("work/{name}"), format!("text of {name}\n"));
    }
    home.write("work/docs/logo.png", b"\x89PNG\r\n\x1a\n\0")
        .write("work/.gitignore", "built/\n");
    home
}

/// The problem, and then each source.
fn taken(ran: Ran) -> String {
    let outcome = ran.exits(0).json();
    let sources = outcome["context"]
        .as_array()
        .unwrap()
        .iter()
        .map(|source| &source["source"]);
    [&outcome["problem"]]
        .into_iter()
        .chain(sources)
        .map(|word| word.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_folder_gives_its_sources_and_names_what_it_skips() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = project(&endpoint);
    let ran = home
        .run(&["ask", "Why?", "-f", "docs", "--json"])
        .says("ignored: docs/.env, docs/built")
        .says("mark: docs/logo.png");
    assert_eq!(
        taken(ran),
        "Why? docs/a.md docs/b.md docs/d.txt docs/deep/c.md"
    );
    assert!(
        endpoint.calls()[0]
            .prompt()
            .contains("not shown: \"docs/logo.png\"")
    );
    home.run(&["ask", "Why?", "-f", "docs/*.rs"])
        .exits(2)
        .says("no file matches docs/*.rs");
    home.run(&["ask", "Why?", "-f", "docs/*.png"])
        .exits(2)
        .says("binary");
}

fn repository(endpoint: &Endpoint, ignored: &str, tracked: &str, untracked: &str) -> Home {
    let home = Home::with(endpoint);
    for name in tracked
        .split_whitespace()
        .chain(untracked.split_whitespace())
    {
        home.write(&format!("work/{name}"), format!("text of {name}\n"));
    }
    home.write("work/.gitignore", ignored.replace(' ', "\n"))
        .shell(&format!("git init -q && git add -f {tracked}"))
        .exits(0);
    home
}

#[test]
fn a_folder_that_is_named_is_read_but_what_is_singled_out_is_not() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = repository(
        &endpoint,
        "*.log *.local.json *.secret own.txt cache/ out/ runs/* !runs/README",
        "logs/app.log.1 src/a.py runs/README",
        "logs/app.log logs/old/b.log src/a.local.json src/a.secret src/own.txt src/cache/c.txt out/own.txt \
        out/id_rsa runs/1/result",
    );
    for (named, expected) in [
        ("logs/", "logs/app.log logs/app.log.1 logs/old/b.log"),
        ("logs/*.log", "logs/app.log"),
        ("src", "src/a.py"),
        ("out", "out/own.txt"),
        ("runs", "runs/1/result runs/README"),
        (".", "logs/app.log.1 runs/README src/a.py"),
    ] {
        let ran = home.run(&["ask", "Why", "-f", named, "--json"]);
        assert_eq!(taken(ran), format!("Why {expected}"));
    }
    home.shell("gzip logs/app.log.1 && rtk ask Why -f logs")
        .exits(0);
    let prompt = endpoint.calls().last().unwrap().prompt();
    assert!(prompt.contains("text of logs/app.log.1"), "{prompt}");
    home.run(&["ask", "Why", "-f", "src", "-f", "**/*.secret"])
        .exits(2)
        .says("nothing in **/*.secret was read");
}

#[test]
fn a_folder_holds_what_git_tracks_but_no_secret_file() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = repository(
        &endpoint,
        "*.sh",
        ".github/ci.yml a.py deploy.key private.txt run.sh",
        ".history credentials.json other.sh",
    );
    home.write("work/.ignore", "private.txt");
    for glob in [".", "**/*"] {
        let ran = home
            .run(&["ask", "Why", "-f", glob, "--json"])
            .says("as hidden: .history\n")
            .says("as secret: credentials.json, deploy.key\n");
        assert_eq!(taken(ran), "Why .github/ci.yml a.py run.sh");
    }
}

#[test]
fn a_verdict_on_a_folder_is_refused_while_some_of_it_is_unread() {
    let endpoint = Endpoint::new(|seen| match seen.asks_for("verdict") {
        true => Act::Say(r#"{"findings": [], "verdict": "pass"}"#.into()),
        false => Act::Say("All is well.".into()),
    });
    for (change, unread) in [
        ("mkdir .github && echo a > .github/new.yml", ".github"),
        ("echo a > deploy.key", "deploy.key"),
        (r"printf '\304\343\272\303\n' > short.txt", "short.txt"),
        (r"printf 'r\0m\0 \0/\0' > run.ps1", "run.ps1"),
        ("touch ../elsewhere && ln -s ../elsewhere run.sh", "run.sh"),
    ] {
        let home = repository(&endpoint, "*.tmp", "a.py", "a.tmp");
        home.write("work/logo.png", b"\x89PNG\r\n\x1a\n\0");
        let gate = "rtk ask Safe --verdict -f .";
        home.shell(&format!("ln -s a.py b.py && {gate}")).exits(0);
        home.shell(&format!("{change} && {gate}"))
            .exits(2)
            .says(&format!("not read: {unread} ("));
        home.shell(&format!("echo {unread} > .ignore && {gate}"))
            .exits(0);
    }
}

#[test]
fn several_paths_and_a_question_are_told_apart_in_any_order() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = project(&endpoint);
    for (line, expected) in [
        ("rtk ask Why -f docs/*.md", "Why docs/a.md docs/b.md"),
        ("rtk ask -f docs/*.md 'Why?'", "Why? docs/a.md docs/b.md"),
        ("echo Why | rtk ask -f docs/*.md", "Why docs/a.md docs/b.md"),
        (
            "rtk ask Why -f 'docs/**/*.md' -f docs/a.md",
            "Why docs/a.md docs/b.md docs/deep/c.md",
        ),
        (
            "rtk ask -f docs/a.md 'Is a.md right?'",
            "Is a.md right? docs/a.md",
        ),
        ("rtk ask -f docs/a.md tests", "tests docs/a.md"),
        ("rtk ask -f docs/a.md docs/b.md", "docs/b.md docs/a.md"),
        ("rtk ask docs/b.md -f docs/a.md", "docs/b.md docs/a.md"),
        (
            "rtk ask Why -f docs/*.md -f docs/.env",
            "Why docs/a.md docs/.env docs/b.md",
        ),
        (
            "rtk forge run -f docs/*.md Why --step Think",
            "Why docs/a.md docs/b.md",
        ),
    ] {
        assert_eq!(
            taken(home.shell(&format!("{line} --json"))),
            expected,
            "{line}"
        );
    }
    home.shell("rtk ask -f docs/a.md docs/typo.md")
        .says("docs/typo.md is taken as the problem");
    home.shell("rtk ask Why -f docs/a.md docs/logo.png")
        .exits(2)
        .says("binary");
    for line in [
        "rtk ask Why -f docs/.e* docs/*.md",
        "rtk ask -f docs/a.md docs/.e* Why",
    ] {
        home.shell(line).exits(2).says("docs/.env is a secret file");
    }
    home.shell("rtk ask Why is it").exits(2).says("in quotes");
    home.shell("rtk ask Why -f docs/a.md docs/missing.md")
        .exits(2)
        .says("docs/missing.md");
}

#[test]
fn odd_bytes_refuse_nothing_and_piped_context_is_announced() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write(
        "work/crash.log",
        [&[0; 20_000][..], b"after the crash \x93caf\xe9\x94\n"].concat(),
    );
    home.pipe(b"piped \xff\0 text", &["ask", "Why?", "-f", "crash.log"])
        .exits(0)
        .says("stdin is taken as context")
        .says("crash.log as windows-1252")
        .says("crash.log, stdin");
    let prompt = endpoint.calls()[0].prompt();
    assert!(
        prompt.contains("␀after the crash “café”") && prompt.contains("piped ÿ␀ text"),
        "{prompt}"
    );
}

#[test]
fn an_encoding_is_detected_unless_it_is_named() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let line = "错误：磁盘已满，无法写入文件";
    let table = format!("id,text\n{}1,{line}\n", ",\n".repeat(150_000));
    home.write("work/gbk.csv", encoding_rs::GBK.encode(&table).0)
        .write("work/bare.csv", b"t\0e\0x\0t\0\n\0\xe9\0")
        .write("work/short.csv", encoding_rs::GBK.encode("text\n你好\n").0)
        .write("work/plain.csv", "text\ncafé\n")
        .write("work/latin9.csv", b"text\n5 \xa4\n");
    let last_prompt = || endpoint.calls().last().unwrap().prompt();
    for command in ["rtk ask Why -f", "rtk batch --template {{text}}"] {
        home.shell(&format!("{command} bare.csv"))
            .exits(2)
            .says("UTF-16 with no byte-order mark");
        for (rest, text) in [
            ("bare.csv --encoding UTF-16LE", "é"),
            ("plain.csv --encoding gbk", "é"),
            ("plain.csv --encoding utf-16le -m other", "é"),
            ("latin9.csv --encoding iso-8859-15", "5 €"),
        ] {
            home.shell(&format!("{command} {rest}")).exits(0);
            assert!(last_prompt().contains(text), "{command} {rest}");
        }
        home.shell(&format!("{command} short.csv"))
            .exits(2)
            .says("too few other characters");
        home.shell(&format!("{command} gbk.csv --encoding klingon"))
            .exits(2)
            .says("no such encoding");
    }
    home.shell("rtk batch gbk.csv -o out.csv")
        .exits(0)
        .says("read as GBK");
    assert!(last_prompt().contains(line));
    home.shell("rtk batch gbk.csv --encoding utf-8")
        .exits(2)
        .says("is not UTF-8 text (line 150002)");
}

#[test]
fn one_doubtful_file_neither_blocks_a_folder_nor_has_the_rest_garbled_in_silence() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    let line = "Ошибка: диск заполнен";
    home.write("work/ru.log", encoding_rs::WINDOWS_1251.encode(line).0)
        .write("work/short.log", encoding_rs::GBK.encode("text\n你好\n").0);
    home.shell("rtk ask Why -f .")
        .exits(0)
        .says("--encoding): short.log\n");
    let prompt = endpoint.calls()[0].prompt();
    assert!(prompt.contains(line) && prompt.contains("not shown: \"short.log\""));
    for (rest, name) in [
        (". --encoding gbk", "GBK"),
        ("ru.log --encoding utf-16le", "UTF-16LE"),
    ] {
        home.shell(&format!("rtk ask Why -f {rest}")).says(&format!(
            "ru.log as {name} (though it looks like windows-1251)"
        ));
    }
    let agreeing = home.shell("rtk ask Why -f ru.log --encoding cp1251");
    assert!(!agreeing.exits(0).stderr.contains("ru.log"));
}

#[test]
fn each_file_of_a_piped_diff_has_its_own_encoding() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let added = |name: &str, line: &[u8]| {
        let header =
            format!("diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+");
        [header.as_bytes(), line, b"\n"].concat()
    };
    let diff = [
        added("a.txt", "磁盘".as_bytes()),
        added("b.txt", b"caf\xe9"),
    ]
    .concat();
    Home::with(&endpoint).pipe(&diff, &["review", "-"]);
    let prompt = endpoint.calls()[0].prompt();
    assert!(
        prompt.contains("磁盘") && prompt.contains("café"),
        "{prompt}"
    );
}

#[test]
fn a_diff_whose_lines_end_in_carriage_returns_is_read() {
    let endpoint = Endpoint::reviewing();
    let diff = crate::support::review::new_file("a.py", &["BUG"]).replace('\n', "\r");
    Home::with(&endpoint).pipe(diff, &["review", "-"]).exits(1);
}

#[test]
fn a_row_is_not_asked_about_without_its_other_text() {
    let endpoint = Endpoint::scripted(Script::sure("42"));
    let home = Home::with(&endpoint);
    home.write(
        "work/t.csv",
        "question,report,answer\nWho won?,Ann beat Bob in the final.,Ann\n",
    );
    for line in ["rtk eval t.csv", "rtk batch t.csv --check true"] {
        home.shell(line).exits(2).says("what is in `report`");
    }
    home.shell("rtk batch t.csv --sheet One")
        .exits(2)
        .says("no workbook");
    home.shell("rtk batch t.csv").exits(0).says("also shown");
    let prompt = endpoint.calls()[0].prompt();
    assert!(
        prompt.contains("report: Ann beat Bob in the final.\n\nWho won?"),
        "{prompt}"
    );
}

#[test]
fn an_sop_is_read_in_the_named_encoding_and_keeps_it_when_changed() {
    let home = Home::new();
    let path = "work/.reasoning-tools/sops/pay.toml";
    home.write(path, b"# \xa35 each\nsteps = [\"Pay \xa35\"]\n");
    home.shell("rtk sop get pay")
        .exits(2)
        .says("pay.toml is not UTF-8, and has too few");
    home.shell("rtk sop get pay --encoding latin-1")
        .exits(0)
        .prints("Pay £5");
    home.shell("rtk sop save pay --local --category money --encoding latin1")
        .exits(0);
    let saved = std::fs::read(home.path(path)).unwrap();
    assert!(saved.starts_with(b"# \xa35 each\n") && saved.ends_with(b"steps = [\"Pay \xa35\"]\n"));
    assert!(String::from_utf8_lossy(&saved).contains("money"));
}
