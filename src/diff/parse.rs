//! Reading a unified diff, with or without git's headers. One that is broken is refused, since a line that is passed
//! over would never be reviewed.

use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::SplitInclusive;

use super::endings::Endings;
use super::lines::LinesBuilder;
use super::{
    ChangeKind, ChangeSet, ChangedFile, Hunk, LINK_MODE, Line, Mark, SUBMODULE_MODE, Skip,
    USUAL_MODE,
};
use crate::pattern::{Pattern, pattern};
use crate::text::encoding;

static HUNK: Pattern =
    pattern!(r"^@@ -([0-9]{1,9})(?:,([0-9]{1,9}))? \+([0-9]{1,9})(?:,([0-9]{1,9}))? @@ ?(.*)$");
/// What git prints in place of a submodule's diff, under `diff.submodule`.
static SUBMODULE: Pattern =
    pattern!(r"^Submodule (.+) ([0-9a-f]{4,})\.{2,3}([0-9a-f]{4,})(?: \(.*\))?:?$");
/// What `diff`, git and Mercurial print of a file whose lines they do not give.
static WITHOUT_LINES: Pattern = pattern!(
    r"^(?:Only in .+: .+|(?:Files|Symbolic links) .+ and .+ differ|File .+ is a .+ while file .+ is a .+",
    r"|\* Unmerged path .+|Binary file .+ has changed)$",
);
/// The start of git's names for no content, under SHA-1 and SHA-256.
const EMPTY_FILE_IDS: [&str; 2] = ["..e69de29", "..473a0f4"];
const OTHER_HEADERS: [&str; 5] = ["index ", "old mode ", "dissimilarity ", "--- ", "+++ "];
const NO_FILE: &str = "/dev/null";
/// Shells and editors drop blank lines from the end of a text, which are among so many that follow the last change.
const CONTEXT_LINES: u64 = 3;

struct Reader<'a> {
    /// Each with its number and its ending.
    lines: Peekable<Zip<RangeFrom<usize>, SplitInclusive<'a, char>>>,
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
        while let Some((number, line)) = reader.next() {
            if let Some(names) = line.strip_prefix("diff --git ") {
                files.push(reader.git_file(names)?);
            } else if let Some(names) = reader.names_from(line) {
                files.push(reader.with_promised_hunks(named(names))?);
            } else if let Some(names) = binary_names(line) {
                let mut file = named(names);
                file.skip(Skip::Binary);
                files.push(file);
            } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
                return Err(format!(
                    "line {number} begins the combined diff of a merge; `git diff HEAD` gives a plain one"
                ));
            } else if let Some(found) = SUBMODULE.captures(line) {
                files.push(ChangedFile {
                    path: found[1].into(),
                    facts: vec![format!(
                        "its commit goes from {} to {}",
                        &found[2], &found[3]
                    )],
                    skipped: Some(Skip::Submodule),
                    ..ChangedFile::default()
                });
            } else if WITHOUT_LINES.is_match(line) {
                return Err(format!(
                    "line {number} names a file without its lines, which `git diff` or `diff -ruN` would give"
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
            lines: (1..).zip(diff.split_inclusive('\n')).peekable(),
        }
    }

    fn peek(&mut self) -> Option<&'a str> {
        self.lines.peek().map(|(_, line)| bare(line))
    }

    fn next(&mut self) -> Option<(usize, &'a str)> {
        self.lines.next().map(|(number, line)| (number, bare(line)))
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
            if let Some(ids) = after("index ") {
                let is_new_and_empty = file.kind == ChangeKind::Added
                    && EMPTY_FILE_IDS.iter().any(|id| ids.contains(id));
                has_other_content = !is_new_and_empty;
            }
            let special_mode = [LINK_MODE, SUBMODULE_MODE].into_iter().find(|mode| {
                (line.starts_with("index ") || line.starts_with("deleted file mode "))
                    && line.rsplit(' ').next() == Some(mode)
            });
            file.new_mode = special_mode.map(String::from).or(file.new_mode);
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
            } else if let Some(share) = after("similarity index ") {
                has_other_content = share != "100%";
            } else if !OTHER_HEADERS.iter().any(|start| line.starts_with(start)) {
                break;
            } else if line.starts_with("+++ ") && !self.is_followed_by_hunk() {
                return Err(format!("it breaks off in {}", file.path));
            }
            self.lines.next();
        }
        if !has_other_content || file.kind == ChangeKind::Deleted {
            return self.with_hunks(file);
        }
        if self.peek().is_none() {
            return Err(format!("it breaks off in {}", file.path));
        }
        self.with_promised_hunks(file)
    }

    fn is_followed_by_hunk(&self) -> bool {
        self.lines
            .clone()
            .nth(1)
            .is_some_and(|(_, line)| HUNK.is_match(bare(line)))
    }

    /// For a file whose header says that its content has changed.
    fn with_promised_hunks(&mut self, file: ChangedFile) -> Result<ChangedFile, String> {
        let mut file = self.with_hunks(file)?;
        if file.skipped.is_none() && file.first_changed_line().is_none() {
            file.skip(Skip::Missing);
        }
        Ok(file)
    }

    fn with_hunks(&mut self, mut file: ChangedFile) -> Result<ChangedFile, String> {
        let mut endings = [Endings::default(); 2];
        while let Some((number, header)) = self.lines.next_if(|(_, line)| line.starts_with("@@")) {
            let hunk = self.hunk(header, file.kind, &mut endings).ok_or_else(|| {
                format!(
                    "the hunk of {} at line {number} does not have the lines that it counts",
                    file.path
                )
            })?;
            file.hunks.push(hunk);
        }
        file.hunks.shrink_to_fit();
        file.facts.extend(endings[0].change_to(endings[1]));
        let added = file
            .lines()
            .filter(|line| line.mark == Mark::Added || file.kind == ChangeKind::Deleted);
        let sample = Vec::from_iter(added.take(100).map(|line| line.text)).join("\n");
        let is_start_of_file = matches!(file.kind, ChangeKind::Added | ChangeKind::Deleted);
        if encoding::has_binary_bytes(&sample) || (is_start_of_file && encoding::is_binary(&sample))
        {
            file.skip(Skip::Binary);
        }
        file.skip_if_lines_say_nothing();
        Ok(file)
    }

    /// `endings` are those of the old and of the new side.
    fn hunk(&mut self, header: &str, kind: ChangeKind, endings: &mut [Endings; 2]) -> Option<Hunk> {
        // The diff itself may have been saved with CRLF.
        let crlf = if header.ends_with("\r\n") {
            "\r\r\n"
        } else {
            "\r\n"
        };
        let header = HUNK.captures(bare(header))?;
        let figure = |group| {
            header
                .get(group)
                .map_or(Some(1), |digits| digits.as_str().parse::<u64>().ok())
        };
        let (mut old_number, mut old_left) = (figure(1)?, figure(2)?);
        let (mut number, mut new_left) = (figure(3)?, figure(4)?);
        let last_number = (number + new_left).saturating_sub(1).max(number).max(1);
        let mut lines = LinesBuilder::default();
        let mut context_to_come = 0;
        while old_left + new_left > 0 {
            let Some((_, line)) = self.lines.next() else {
                if old_left == new_left && new_left <= context_to_come {
                    break;
                }
                return None;
            };
            let (mark, text) = match bare(line).split_at_checked(1) {
                Some(("\\", _)) => continue,
                Some(("+", text)) => (Mark::Added, text),
                Some(("-", text)) => (Mark::Removed, text),
                Some((" ", text)) => (Mark::Kept, text),
                _ if bare(line).is_empty() => (Mark::Kept, ""),
                _ => return None,
            };
            let shown_number = if kind == ChangeKind::Deleted {
                old_number
            } else {
                number.clamp(1, last_number)
            };
            lines.push(&Line {
                mark,
                number: shown_number,
                text,
            });
            context_to_come = match mark {
                Mark::Kept => context_to_come.saturating_sub(1),
                _ => CONTEXT_LINES,
            };
            let lacks_ending =
                bare(line).is_empty() || self.peek().is_some_and(|next| next.starts_with('\\'));
            let line = if lacks_ending { "" } else { line };
            if mark != Mark::Added {
                old_left = old_left.checked_sub(1)?;
                old_number += 1;
                endings[0].note(line, crlf);
            }
            if mark != Mark::Removed {
                new_left = new_left.checked_sub(1)?;
                number += 1;
                endings[1].note(line, crlf);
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
            lines: lines.finish(),
        })
    }
}

fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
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
