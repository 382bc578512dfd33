//! Finds the edits in a reply: SEARCH and REPLACE blocks, unified diffs and whole files.

use super::replace::Lines;
use super::{Action, Edit, MAX_EDITS, NAMES_NO_FILE, too_many_edits};
use crate::pattern::{Pattern, pattern};

const DIVIDER: &str = "=======";
/// A name with an ending, or with folders.
static PATH: Pattern =
    pattern!(r"^[^\s()\[\]{}<>=,;:'\x22]*(?:\.[A-Za-z][A-Za-z0-9]{0,9}|/[\w.-]+)$");

struct Reader<'a> {
    /// Those that are still to be read.
    lines: &'a [&'a str],
    /// The last line of text since the last edit, without Markdown's marks.
    heading: &'a str,
    /// The fence holds blocks or a diff.
    is_in_fence: bool,
    edits: Vec<Edit>,
}

pub(super) fn edits_in(reply: &str) -> Result<Vec<Edit>, String> {
    let lines: Vec<&str> = reply.lines().collect();
    let mut reader = Reader {
        lines: &lines,
        heading: "",
        is_in_fence: false,
        edits: Vec::new(),
    };
    while let [line, rest @ ..] = reader.lines {
        if starts_diff(reader.lines) {
            reader.diff()?;
            continue;
        }
        reader.lines = rest;
        if is_marker(line, '<', "SEARCH") {
            reader.block()?;
        } else if is_marker(line, '>', "REPLACE") {
            return Err("a block lacks its first line, `<<<<<<< SEARCH`".into());
        } else if line.starts_with("@@ -") || line.starts_with("rename from ") {
            return Err(
                "a diff needs a `---` and a `+++` line with the same path, and then its hunks"
                    .into(),
            );
        } else if let Some(fence) = Fence::of(line) {
            reader.is_in_fence = !reader.is_in_fence && !reader.fenced(fence)?;
        } else if !line.trim().is_empty() && !is_bare_tag(line) {
            reader.heading =
                line.trim_matches(|c: char| c.is_whitespace() || "#*`:\"'".contains(c));
        }
    }
    if reader.edits.is_empty() && lines.iter().any(|line| Fence::of(line).is_some()) {
        return Err(NAMES_NO_FILE.into());
    }
    Ok(reader.edits)
}

/// Such as `<source>`, which stands for a fence. One with attributes may name a file.
fn is_bare_tag(line: &str) -> bool {
    line.starts_with('<') && !line.trim_end().contains(' ')
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [&'a str] {
        let (taken, rest) = self.lines.split_at(count.min(self.lines.len()));
        self.lines = rest;
        taken
    }

    fn add(&mut self, name: &str, must_exist: bool, action: Action) -> Result<(), String> {
        if self.edits.len() == MAX_EDITS {
            return Err(too_many_edits());
        }
        self.heading = "";
        self.edits.push(Edit {
            name: name.into(),
            must_exist,
            action,
        });
        Ok(())
    }

    /// A block that directly follows another edit is of the same file.
    fn block(&mut self) -> Result<(), String> {
        let is_last = |line: &str| is_marker(line, '>', "REPLACE");
        let length = (self.lines.iter())
            .position(|line| is_last(line) || is_marker(line, '<', "SEARCH"))
            .filter(|end| is_last(self.lines[*end]))
            .ok_or("a block lacks its last line, `>>>>>>> REPLACE`")?;
        let body = &self.take(length + 1)[..length];
        let parts: Vec<_> = body.split(|line| line.trim_end() == DIVIDER).collect();
        let [search, replacement] = parts[..] else {
            return Err(format!(
                "a block needs exactly one `{DIVIDER}` line, and one has {}. If the file's own text has that line, give a unified diff",
                parts.len() - 1
            ));
        };
        let name = match (self.heading, self.edits.last()) {
            ("", Some(last)) => last.name.clone(),
            ("", None) => return Err(NAMES_NO_FILE.into()),
            (heading, _) => heading.into(),
        };
        let lines = Lines {
            search: joined(search),
            replacement: joined(replacement),
            at: None,
        };
        let is_one_word = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        self.add(
            &name,
            !is_one_word && !PATH.is_match(&name),
            Action::Lines(lines),
        )
    }

    /// Models miscount, so a hunk ends where its lines do, and is placed by its text.
    fn diff(&mut self) -> Result<(), String> {
        let headers = self.take(2);
        let [old, new] = [(headers[0], "a/"), (headers[1], "b/")].map(|(header, side)| {
            let name = header[4..].split('\t').next().unwrap_or_default().trim();
            (name != "/dev/null").then(|| name.strip_prefix(side).unwrap_or(name))
        });
        // A header counts the lines as they were before the hunks above it.
        let mut shift = 0;
        while let Some(header) = self.lines.first().and_then(|line| line.strip_prefix("@@")) {
            self.take(1);
            let start = header
                .strip_prefix(" -")
                .and_then(|rest| rest.split([',', ' ']).next()?.parse::<usize>().ok());
            let hunk = self.hunk()?;
            let lines = Lines {
                search: side(hunk, '-'),
                replacement: side(hunk, '+'),
                at: start.map(|start| start.saturating_add_signed(shift)),
            };
            shift +=
                lines.replacement.lines().count() as isize - lines.search.lines().count() as isize;
            let action = match (old, new) {
                (_, None) => Action::Delete,
                (None, _) => Action::Lines(Lines { at: None, ..lines }),
                _ => Action::Lines(lines),
            };
            self.add(new.or(old).ok_or(NAMES_NO_FILE)?, false, action)?;
        }
        Ok(())
    }

    fn hunk(&mut self) -> Result<&'a [&'a str], String> {
        let belongs = |index: &usize| {
            let line = self.lines[*index];
            (line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
                && !starts_diff(&self.lines[*index..])
        };
        let length = (0..self.lines.len()).take_while(belongs).count();
        let lines = self.take(length);
        let used = lines
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1);
        let is_next_edit = |line: &&&str| line.starts_with("--- ") || line.starts_with("```");
        let mut rest = self.lines.iter().take_while(|line| !is_next_edit(line));
        let mut may_be_prose =
            || used < length && !self.is_in_fence && !rest.any(|line| line.starts_with('+'));
        let ends_hunk = |line: &str| {
            ["@@", "--- ", "diff ", "```"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        if self.lines.first().is_some_and(|line| !ends_hunk(line)) && !may_be_prose() {
            return Err("each line of a diff's hunk must begin with a space, `+` or `-`".into());
        }
        Ok(&lines[..used])
    }

    /// Under a path it is a whole file, and otherwise no edit. False if it holds edits, which are then still to be read.
    fn fenced(&mut self, opening: Fence) -> Result<bool, String> {
        let mut depth = 1;
        for (index, line) in self.lines.iter().enumerate() {
            if is_marker(line, '<', "SEARCH")
                || starts_diff(&self.lines[index..])
                || line.starts_with("@@ -")
            {
                let path = self.lines[..index]
                    .iter()
                    .rposition(|line| !line.trim().is_empty());
                self.take(path.unwrap_or(index));
                return Ok(false);
            }
            // Models put a Markdown file into a fence no longer than its own.
            match Fence::of(line).filter(|fence| opening.is_matched_by(fence)) {
                Some(fence) if fence.is_bare => depth -= 1,
                Some(_) => depth += 1,
                None => {}
            }
            if depth == 0 {
                let text = joined(&self.take(index + 1)[..index]);
                let name = std::mem::take(&mut self.heading);
                if PATH.is_match(name) {
                    let may_be_cut = self.has_stray_fence(&opening);
                    self.add(name, false, Action::Whole { text, may_be_cut })?;
                }
                return Ok(true);
            }
        }
        self.lines = &[];
        match PATH.is_match(self.heading) {
            true => Err(format!("the fence of {} is never closed", self.heading)),
            false => Ok(true),
        }
    }

    /// The next fence has neither a language nor a path, and so may close what was taken for the end.
    fn has_stray_fence(&self, opening: &Fence) -> bool {
        let next = self
            .lines
            .iter()
            .enumerate()
            .find_map(|(index, line)| Some((index, Fence::of(line)?)));
        next.is_some_and(|(index, fence)| {
            let is_under_path =
                matches!(self.lines[..index], [.., "", path] if PATH.is_match(path));
            fence.is_bare && opening.is_matched_by(&fence) && !is_under_path
        })
    }
}

struct Fence {
    indent: usize,
    length: usize,
    /// It names no language.
    is_bare: bool,
}

impl Fence {
    fn of(line: &str) -> Option<Self> {
        let marked = line.trim_start();
        let info = marked.trim_start_matches('`');
        let fence = Self {
            indent: line.len() - marked.len(),
            length: marked.len() - info.len(),
            is_bare: info.trim().is_empty(),
        };
        (fence.length >= 3 && !info.contains('`')).then_some(fence)
    }

    fn is_matched_by(&self, other: &Self) -> bool {
        other.length >= self.length && other.indent <= self.indent
    }
}

fn is_marker(line: &str, sign: char, word: &str) -> bool {
    let line = line.trim();
    let rest = line.trim_start_matches(sign);
    line.len() - rest.len() >= 5 && rest.trim_start().trim_end_matches('>') == word
}

fn starts_diff(lines: &[&str]) -> bool {
    matches!(lines, [old, new, hunk, ..] if old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@"))
}

fn joined(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// A hunk's lines before its change, for `-`, or after it, for `+`.
fn side(hunk: &[&str], sign: char) -> String {
    let mut text = String::new();
    let mut is_own = false;
    for line in hunk {
        if !line.starts_with('\\') {
            is_own = line.is_empty() || line.starts_with([' ', sign]);
            text.extend(is_own.then(|| format!("{}\n", line.get(1..).unwrap_or_default())));
        } else if std::mem::take(&mut is_own) {
            text.pop();
        }
    }
    text
}
