//! The manual's transcripts are what their commands print. `UPDATE_GENERATED=1` writes them anew.

use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use crate::support::project::edit;
use crate::support::{Act, Endpoint, Home, Seen};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const GENERATED: [&str; 2] = ["commands.md", "settings.md"];
const MOST_WORDS: usize = 15_000;
const OLD_LINE: &str = "    return numbers[len(numbers) // 2]";
const MENDED: &str = "    ordered = sorted(numbers)\n    middle = len(ordered) // 2\n    return (ordered[middle] + ordered[~middle]) / 2";
/// The first whose words are in the question is the reply.
const REPLIES: [(&str, &str); 6] = [
    (
        "How would you mend it?",
        "Sort it first, and average the two middle items of an even count.",
    ),
    (
        "median.py\">",
        "It takes the middle item without sorting the list.",
    ),
    ("build.log\">", "The linker cannot find `libssl`."),
    ("came late", "complaint"),
    ("praise", "praise"),
    ("47 * 86", "47 * 80 = 3760, and 47 * 6 = 282.\nAnswer: 4042"),
];
/// What differs from run to run, and what stands for it.
const VARYING: [(&str, &str); 4] = [
    (r"\b[0-9a-f]{12}\b", "3f9a1c07be52"),
    (r"\b\d+\.\ds\b", "0.1s"),
    (r"\d{4}-\d\d-\d\d \d\d:\d\d", "2027-01-04 09:30"),
    (r"(?m) +$", ""),
];

fn pages() -> Vec<PathBuf> {
    let all = Path::new(ROOT)
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_written = |path: &PathBuf| {
        path.extension().unwrap() == "md" && !GENERATED.iter().any(|name| path.ends_with(name))
    };
    all.filter(is_written).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn reply(seen: &Seen) -> Act {
    let question = seen.question();
    if seen.is_refutation() {
        return Act::ruling("holds");
    }
    if let Some(line) = seen.added_lines().first() {
        return Act::findings([line.finding("high", "An even count needs the mean of two items")]);
    }
    if seen.prompt().contains("The check is this command") {
        return Act::Say(edit("median.py", OLD_LINE, MENDED).replace(
            "That line is wrong.",
            "Sort first, and average the two middle items.",
        ));
    }
    if question.contains("Python") {
        return Act::Say("```python\nprint(47 * 86)\n```".into());
    }
    let known = REPLIES.iter().find(|(words, _)| question.contains(words));
    Act::Say(known.map_or("Answer: 4", |(_, reply)| reply).into())
}

/// The project of `examples/fix`, with the other files that the pages use.
fn project() -> Home {
    let home = Home::with(&Endpoint::new(reply)).for_copies();
    for file in ["median.py", "test_median.py"] {
        home.write(
            &format!("work/{file}"),
            read(format!("examples/fix/{file}")),
        );
    }
    home.write("logs/old", "")
        .write("work/deploy.md", read("examples/deploy.md"))
        .write("work/build.log", "ld: cannot find -lssl\n")
        .write("work/.gitignore", "__pycache__\n.env\n")
        .write(
            "work/reviews.csv",
            "id,text\n1,The parcel came late\n2,It works well\n",
        )
        .write(
            "work/tasks.csv",
            "problem,expected\nWhat is 47 * 86?,4042\nWhat is 2 + 3?,5\n",
        )
        .branch_off();
    home
}

fn transcript(home: &Home, written: &str) -> String {
    let mut lines = String::new();
    for command in written.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let printed = home.shell(&format!("exec 2>&1; {command}")).stdout;
        let printed = (printed.replace(home.path("work").to_str().unwrap(), "/project"))
            .replace(
                home.path("state").to_str().unwrap(),
                "~/.config/reasoning-tools",
            )
            .replace(home.path("").to_str().unwrap(), "~/");
        let steady = |text: String, (pattern, fixed): &(&str, &str)| {
            Regex::new(pattern)
                .unwrap()
                .replace_all(&text, *fixed)
                .into()
        };
        lines += &format!("$ {command}\n{}", VARYING.iter().fold(printed, steady));
    }
    lines
}

#[test]
fn each_transcript_is_what_its_commands_print() {
    let block = Regex::new(r"(?s)```console\n(.*?)```\n").unwrap();
    for path in pages() {
        let (page, home) = (read(&path), project());
        let now = block.replace_all(&page, |found: &Captures<'_>| {
            format!("```console\n{}```\n", transcript(&home, &found[1]))
        });
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &*now).unwrap();
        }
        assert!(
            now == read(&path),
            "{} would now be:\n{now}",
            path.display()
        );
    }
}

#[test]
fn the_manual_is_short_and_its_links_lead_somewhere() {
    let words: usize = pages()
        .iter()
        .map(|path| read(path).split_whitespace().count())
        .sum();
    assert!(words <= MOST_WORDS, "{words} words");
    let link = Regex::new(r"\]\(([^:)#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace([',', '\'', '`', ':', '.'], "")
    };
    let others =
        ["README.md", "CHANGELOG.md", "examples/README.md"].map(|name| Path::new(ROOT).join(name));
    for path in pages().into_iter().chain(others) {
        for found in link.captures_iter(&read(&path)) {
            let target = if found[1].is_empty() {
                path.clone()
            } else {
                path.with_file_name(&found[1])
            };
            let has = |wanted: &str| {
                read(&target)
                    .lines()
                    .filter_map(|line| line.split_once("# "))
                    .any(|(_, heading)| anchor(heading) == wanted)
            };
            assert!(
                target.exists() && found.get(2).is_none_or(|wanted| has(wanted.as_str())),
                "{}: {}",
                path.display(),
                &found[0]
            );
        }
    }
}
