//! The tools with which a model looks around a project. They see its sources as they were at the start.

use std::fmt::Write;

use super::{Body, Definition, Output, Parameter, SHOWN_OUTPUT_CHARS};
use crate::pattern::{Pattern, pattern};
use crate::repo::Sources;
use crate::text;

/// It leaves room to say what was cut.
const ROOM: usize = SHOWN_OUTPUT_CHARS - 200;
const MATCHED_LINE_CHARS: usize = 200;

static WITH_LINES: Pattern = pattern!(r"^(.+?):([0-9]{1,9})(?:-([0-9]{1,9}))?$");

pub(super) const LIST: Definition = Definition {
    name: "list_files",
    description: "Lists the files in a folder of the project.",
    input: Parameter {
        name: "folder",
        description: "Its path; . is the whole project",
    },
    body: Body::OnTree(list),
};

pub(super) const SEARCH: Definition = Definition {
    name: "search_files",
    description: "Gives the lines of the project that hold a text.",
    input: Parameter {
        name: "text",
        description: "The exact text",
    },
    body: Body::OnTree(search),
};

pub(super) const READ: Definition = Definition {
    name: "read_file",
    description: "Reads a file of the project.",
    input: Parameter {
        name: "path",
        description: "PATH, or PATH:FIRST-LAST for some of its lines",
    },
    body: Body::OnTree(read),
};

fn list(sources: &Sources, folder: &str) -> Output {
    let folder = folder.trim().trim_start_matches("./").trim_end_matches('/');
    let is_within = |path: &String| folder == "." || std::path::Path::new(path).starts_with(folder);
    let listed = as_far_as_they_fit(sources.paths().filter(is_within), "name a folder within it");
    listed.ok_or_else(|| format!("there are no files in {folder}"))
}

fn search(sources: &Sources, wanted: &str) -> Output {
    if wanted.trim().is_empty() {
        return Err("give a text to search for".into());
    }
    let mut withheld = 0;
    let matches = sources.paths().flat_map(|path| {
        let text = sources.text(&path).unwrap_or_else(|error| {
            withheld += usize::from(Sources::is_withheld(&error));
            String::new()
        });
        let mut found = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            if line.contains(wanted) {
                let line = text::one_line(line, MATCHED_LINE_CHARS);
                found.push(format!("{path}:{number}: {line}"));
            }
        }
        found
    });
    let mut found = as_far_as_they_fit(matches, "search for more of it")
        .unwrap_or("no file holds that text".into());
    if withheld > 0 {
        let _ = write!(
            found,
            "\n[not searched: {}]",
            text::counted(withheld, "secret file")
        );
    }
    Ok(found)
}

/// The lines have no numbers, so that they can be copied into an edit.
fn read(sources: &Sources, input: &str) -> Output {
    let input = input.trim();
    let found = WITH_LINES.captures(input);
    let number = |group| found.as_ref()?.get(group)?.as_str().parse::<usize>().ok();
    let path = found.as_ref().map_or(input, |found| &found[1]);
    let text = sources.text(path)?;
    let first = number(2).unwrap_or(1).max(1);
    let last = number(3).unwrap_or(usize::MAX);
    let count = text.lines().count();
    if first > count.max(1) {
        return Err(format!("{path} has {}", text::counted(count, "line")));
    }
    let mut shown = "\n".to_owned();
    for (line, number) in text.lines().zip(1..=last).skip(first - 1) {
        if shown.len() + line.len() > ROOM && number > first {
            shown += &format!("[… it has {count} lines; to go on, read {path}:{number}]");
            break;
        }
        let _ = writeln!(shown, "{line}");
    }
    Ok(shown)
}

/// None if there are no lines.
fn as_far_as_they_fit(lines: impl Iterator<Item = String>, advice: &str) -> Option<String> {
    let mut shown = String::new();
    for line in lines {
        if shown.len() + line.len() > ROOM {
            let _ = write!(shown, "\n[… there is more; {advice}]");
            break;
        }
        let _ = write!(shown, "\n{line}");
    }
    (!shown.is_empty()).then_some(shown)
}
