//! Reading a unified diff, with or without git's headers. One that is broken is refused, since a line that is passed
//! over would never be reviewed.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::Lines;

use super::{ChangeKind, ChangeSet, ChangedFile, Hunk, Line, Mark, Skip};
use crate::pattern::{Pattern, pattern};
use crate::text::encoding;

static HUNK: Pattern =
    pattern!(r"^@@ -([0-9]{1,9})(?:,([0-9]{1,9}))? \+([0-9]{1,9})(?:,([0-9]{1,9}))? @@ ?(.*)$");
pub(super) const USUAL_MODE: &str = "100644";
/// The start of git's name for no content.
const EMPTY_FILE_ID: &str = "..e69de29";
const OTHER_HEADERS: [&str; 6] = [
    "index ",
    "old mode ",
    "similarity ",
    "dissimilarity ",
    "--- ",
    "+++ ",
];
const NO_FILE: &str = "/dev/null";
/// Shells and editors drop blank lines from the end of a text.
const MOST_DROPPED_LINES: u64 = 3;

struct Reader<'a> {
    /// Each with its number.
    lines: Peekable<Zip<RangeFrom<usize>, Lines<'a>>>,
}

impl ChangeSet {
    /// The error says what is wrong with it. Text between the files, such as a commit's message, is passed over.
    pub(crate) fn parse(diff: &str) -> Result<Self, String> {
        let plain = match diff.starts_with('\x1b') {
            true => console::strip_ansi_codes(diff),
            false => diff.into(),
        };
        let mut reader = Reader::of(&plain);
        let mut files = Vec::new();
        while let Some((number, line)) = reader.lines.next() {
            if let Some(names) = line.strip_prefix("diff --git ") {
                files.push(reader.git_file(names)?);
            } else if let Some(names) = reader.names_from(line) {
                files.push(reader.with_hunks(named(names))?);
            } else if let Some(names) = binary_names(line) {
                let mut file = named(names);
                file.skip(Skip::Binary);
                files.push(file);
            } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
                return Err(format!(
                    "line {number} begins the combined diff of a merge; `git diff HEAD` gives a plain one"
                ));
            } else if line.starts_with("Only in ") && line.contains(": ") {
                return Err(format!(
                    "line {number} names a file without its lines, which `diff -N` would give"
                ));
            } else if HUNK.is_match(line) {
                return Err(format!("the hunk at line {number} belongs to no file"));
            }
        }
        if files.is_empty() && !plain.trim().is_empty() {
            return Err("it names no changed file".into());
        }
        Ok(Self { files })
    }
}

/// Of a diff without headers.
pub(super) fn with_hunks_in(diff: &str, file: ChangedFile) -> Result<ChangedFile, String> {
    Reader::of(diff).with_hunks(file)
}

impl<'a> Reader<'a> {
    fn of(diff: &'a str) -> Self {
        Self {
            lines: (1..).zip(diff.lines()).peekable(),
        }
    }

    fn peek(&mut self) -> Option<&'a str> {
        self.lines.peek().map(|(_, line)| *line)
    }

    /// The old and the new name, if `line` and the next give them.
    fn names_from(&mut self, line: &str) -> Option<(String, String)> {
        let old = line.strip_prefix("--- ")?;
        let new = self.peek()?.strip_prefix("+++ ")?;
        self.lines.next();
        Some((path_in(old), path_in(new)))
    }

    fn git_file(&mut self, names: &str) -> Result<ChangedFile, String> {
        let mut file = named(names_in_git_line(names));
        let mut has_other_content = false;
        while let Some(line) = self.peek() {
            let after = |start: &str| line.strip_prefix(start);
            has_other_content |= after("index ").is_some_and(|ids| !ids.contains(EMPTY_FILE_ID));
            if let Some(mode) = after("new file mode ") {
                file.kind = ChangeKind::Added;
                file.new_mode = (mode != USUAL_MODE).then(|| mode.into());
            } else if let Some(mode) = after("new mode ") {
                file.new_mode = Some(mode.into());
            } else if line.starts_with("deleted file mode ") {
                file.kind = ChangeKind::Deleted;
            } else if let Some(old) = after("rename from ") {
                file.kind = ChangeKind::Renamed;
                file.old_path = Some(path_in(old));
            } else if let Some(old) = after("copy from ") {
                file.kind = ChangeKind::Added;
                file.old_path = Some(path_in(old));
            } else if let Some(new) = after("rename to ").or(after("copy to ")) {
                file.path = path_in(new);
            } else if line == "GIT binary patch" || binary_names(line).is_some() {
                file.skip(Skip::Binary);
                self.lines.next();
                return Ok(file);
            } else if !OTHER_HEADERS.iter().any(|start| line.starts_with(start)) {
                break;
            } else if line.starts_with("+++ ") && !self.is_followed_by_hunk() {
                return Err(format!("it breaks off in {}", file.path));
            }
            self.lines.next();
        }
        if has_other_content && file.kind != ChangeKind::Deleted && self.peek().is_none() {
            return Err(format!("it breaks off in {}", file.path));
        }
        self.with_hunks(file)
    }

    fn is_followed_by_hunk(&self) -> bool {
        self.lines
            .clone()
            .nth(1)
            .is_some_and(|(_, line)| HUNK.is_match(line))
    }

    fn with_hunks(&mut self, mut file: ChangedFile) -> Result<ChangedFile, String> {
        while let Some((number, header)) = self.lines.next_if(|(_, line)| line.starts_with("@@")) {
            let hunk = self.hunk(header, file.kind).ok_or_else(|| {
                format!(
                    "the hunk of {} at line {number} does not have the lines that it counts",
                    file.path
                )
            })?;
            file.hunks.push(hunk);
        }
        let added = file
            .lines()
            .filter(|line| line.mark == Mark::Added || file.kind == ChangeKind::Deleted);
        let sample = Vec::from_iter(added.take(100).map(|line| line.text.as_str())).join("\n");
        let is_start_of_file = matches!(file.kind, ChangeKind::Added | ChangeKind::Deleted);
        if encoding::has_binary_bytes(&sample) || (is_start_of_file && encoding::is_binary(&sample))
        {
            file.skip(Skip::Binary);
        }
        Ok(file)
    }

    fn hunk(&mut self, header: &str, kind: ChangeKind) -> Option<Hunk> {
        let header = HUNK.captures(header)?;
        let figure = |group| {
            header
                .get(group)
                .map_or(Some(1), |digits| digits.as_str().parse::<u64>().ok())
        };
        let (mut old_number, mut old_left) = (figure(1)?, figure(2)?);
        let (mut number, mut new_left) = (figure(3)?, figure(4)?);
        let last_number = (number + new_left).saturating_sub(1).max(number).max(1);
        let mut lines = Vec::new();
        while old_left + new_left > 0 {
            let Some((_, line)) = self.lines.next() else {
                if old_left == new_left && new_left <= MOST_DROPPED_LINES {
                    break;
                }
                return None;
            };
            let (mark, text) = match line.split_at_checked(1) {
                Some(("\\", _)) => continue,
                Some(("+", text)) => (Mark::Added, text),
                Some(("-", text)) => (Mark::Removed, text),
                Some((" ", text)) => (Mark::Kept, text),
                _ if line.is_empty() => (Mark::Kept, ""),
                _ => return None,
            };
            let shown_number = if kind == ChangeKind::Deleted {
                old_number
            } else {
                number.clamp(1, last_number)
            };
            lines.push(Line {
                mark,
                number: shown_number,
                text: text.trim_end_matches('\r').into(),
            });
            if mark != Mark::Added {
                old_left = old_left.checked_sub(1)?;
                old_number += 1;
            }
            if mark != Mark::Removed {
                new_left = new_left.checked_sub(1)?;
                number += 1;
            }
        }
        self.lines.next_if(|(_, line)| line.starts_with('\\'));
        // A mail's signature and the next file's name begin with dashes too.
        let goes_on = |line: &str| {
            line.starts_with('+') || (line.starts_with('-') && !line.starts_with("--"))
        };
        let mut after = self.lines.clone().map(|(_, line)| line);
        (!after
            .find(|line| !line.starts_with(' '))
            .is_some_and(goes_on))
        .then(|| Hunk {
            heading: header[5].trim().into(),
            lines,
        })
    }
}

fn named((old, new): (String, String)) -> ChangedFile {
    let (kind, path) = match (old.as_str(), new.as_str()) {
        (NO_FILE, _) => (ChangeKind::Added, without_prefix(&new, "b/")),
        (_, NO_FILE) => (ChangeKind::Deleted, without_prefix(&old, "a/")),
        _ if old == new => (ChangeKind::Modified, new.as_str()),
        // Git can be set to other prefixes than `a/` and `b/`, and `diff -r` has the two folders' names.
        _ => match (old.split_once('/'), new.split_once('/')) {
            (Some((_, before)), Some((_, after))) if before == after => {
                (ChangeKind::Modified, after)
            }
            _ => (ChangeKind::Modified, without_prefix(&new, "b/")),
        },
    };
    ChangedFile {
        path: path.into(),
        kind,
        ..ChangedFile::default()
    }
}

fn binary_names(line: &str) -> Option<(String, String)> {
    let names = line
        .strip_prefix("Binary files ")?
        .strip_suffix(" differ")?;
    let (old, new) = names.rsplit_once(" and ")?;
    Some((path_in(old), path_in(new)))
}

fn without_prefix<'a>(path: &'a str, prefix: &str) -> &'a str {
    path.strip_prefix(prefix).unwrap_or(path)
}

/// Names may hold spaces. But the two are equally long unless the file was renamed, and then later lines give them.
fn names_in_git_line(names: &str) -> (String, String) {
    let (old, new) = names
        .split_at_checked(names.len() / 2)
        .unwrap_or((names, names));
    (path_in(old), path_in(new.trim_start()))
}

/// A name as a header has it: before any tab, and in C's quotes if it has odd characters.
fn path_in(written: &str) -> String {
    let written = written.split('\t').next().unwrap_or_default();
    let Some(quoted) = written
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    else {
        return written.into();
    };
    let mut bytes = Vec::new();
    let mut rest = quoted.bytes();
    while let Some(byte) = rest.next() {
        let escaped = if byte == b'\\' { rest.next() } else { None };
        bytes.push(match escaped {
            None => byte,
            Some(b'n') => b'\n',
            Some(b't') => b'\t',
            Some(b'r') => b'\r',
            Some(first @ b'0'..=b'3') => rest
                .by_ref()
                .take(2)
                .fold(first - b'0', |value, digit| value * 8 + (digit & 7)),
            Some(other) => other,
        });
    }
    encoding::text_of(&bytes)
}
