//! What `-f` takes.

use crate::support::{Endpoint, Home, Ran, Script};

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
        .says("docs/.env, docs/built")
        .says("binary: docs/logo.png");
    assert_eq!(
        taken(ran),
        "Why? docs/a.md docs/b.md docs/d.txt docs/deep/c.md"
    );
    home.run(&["ask", "Why?", "-f", "docs/*.rs"])
        .exits(2)
        .says("no file matches docs/*.rs");
    home.run(&["ask", "Why?", "-f", "docs/*.png"])
        .exits(2)
        .says("binary");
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
        ("rtk ask Why -f docs/.env docs/*.png", "Why docs/.env"),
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
    home.shell("rtk ask Why --verdict -f docs/a.md docs/logo.png")
        .exits(2)
        .says("binary");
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
        .says("crash.log, stdin");
    let prompt = endpoint.calls()[0].prompt();
    assert!(
        prompt.contains("␀after the crash “café”") && prompt.contains("piped ÿ␀ text"),
        "{prompt}"
    );
}
