//! The tools with which a model looks around a project. They see its sources with the edits so far.

use std::fmt::Write;

use regex::Regex;

use super::{Body, Definition, Output, Parameter, ROOM};
use crate::pattern::{Pattern, pattern};
use crate::repo::{Patched, patterns};
use crate::text;

const MATCHED_LINE_CHARS: usize = 200;

static WITH_LINES: Pattern = pattern!(r"^(.+?):([0-9]{1,9})(?:-([0-9]{1,9}))?$");
static PATH_FILTER: Pattern = pattern!(r"(?:^|\s)path:(\S+)\s*$|^path:(\S+)\s");

pub(super) const LIST: Definition = Definition {
    name: "list_files",
    description: "Lists the files in a folder of the project.",
    input: Parameter {
        name: "folder",
        description: "Its path, or a glob such as src/**/*.py; . is the whole project",
    },
    body: Body::OnTree(list),
};

pub(super) const SEARCH: Definition = Definition {
    name: "search_files",
    description: "Gives the lines of the project that match a pattern.",
    input: Parameter {
        name: "pattern",
        description: "A regular expression or an exact text. To search only some files, end it with path:GLOB, as in `def \\w+_date path:src/*.py`",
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

pub(super) const RUN: Definition = Definition {
    name: "run_command",
    description: "Runs a shell command where the check would run, in a new copy of the project that holds your edits so far. \
        Whatever it changes is discarded, so it cannot edit. The copy has no git history, no secret files, and of the ignored \
        files only packages and build caches. Files outside it cannot be read.",
    input: Parameter {
        name: "command",
        description: "The command, which gets no input",
    },
    body: Body::Command,
};

/// The files in a folder, or those that a glob names as it would in a `.gitignore`.
fn paths_in(sources: Patched<'_>, place: &str) -> Result<Vec<String>, String> {
    let place = place.trim().trim_start_matches("./").trim_end_matches('/');
    let mut paths = sources.paths();
    let lies_within = |path: &String| place == "." || std::path::Path::new(path).starts_with(place);
    if paths.iter().any(lies_within) {
        paths.retain(lies_within);
    } else {
        let glob = patterns::of([place].into_iter()).map_err(|error| error.message)?;
        paths.retain(|path| patterns::cover(&glob, path));
    }
    match paths.is_empty() {
        true => Err(format!("there are no files in {place}")),
        false => Ok(paths),
    }
}

fn list(sources: Patched<'_>, place: &str) -> Output {
    let paths = paths_in(sources, place)?.into_iter();
    Ok(as_far_as_they_fit(paths, "name a folder within it").unwrap_or_default())
}

/// Code is full of brackets, so a line that holds `wanted` as it stands matches too.
pub(super) fn matcher(wanted: &str) -> impl Fn(&str) -> bool {
    let regex = Regex::new(wanted).ok();
    move |line| line.contains(wanted) || regex.as_ref().is_some_and(|regex| regex.is_match(line))
}

fn search(sources: Patched<'_>, input: &str) -> Output {
    let filter = PATH_FILTER.captures(input);
    let place = filter
        .as_ref()
        .and_then(|found| found.get(1).or(found.get(2)));
    let wanted = (filter.as_ref()).map_or(input.into(), |found| input.replacen(&found[0], "", 1));
    if wanted.trim().is_empty() {
        return Err("give a pattern to search for".into());
    }
    let (is_match, mut withheld) = (matcher(&wanted), 0);
    let paths = paths_in(sources, place.map_or(".", |place| place.as_str()))?;
    let matches = paths.into_iter().flat_map(|path| {
        let text = sources.text(&path).unwrap_or_else(|error| {
            withheld += usize::from(Patched::is_withheld(&error));
            String::new()
        });
        let mut found = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            if is_match(line) {
                let line = text::one_line(line, MATCHED_LINE_CHARS);
                found.push(format!("{path}:{number}: {line}"));
            }
        }
        found
    });
    let mut found =
        as_far_as_they_fit(matches, "narrow the pattern or the path").unwrap_or_else(|| {
            match Regex::new(&wanted) {
                Ok(_) => "no line matches".into(),
                Err(error) => {
                    format!("no line holds that text, and it is no regular expression: {error}")
                }
            }
        });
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
fn read(sources: Patched<'_>, input: &str) -> Output {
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
pub(super) fn as_far_as_they_fit(
    lines: impl Iterator<Item = String>,
    advice: &str,
) -> Option<String> {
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
