//! Finds the edits in a reply: SEARCH and REPLACE blocks, unified diffs and whole files.

use super::replace::Replacement;
use super::{Action, Edit, Edits, definitions};
use crate::pattern::{Pattern, pattern};

static SEARCH: Pattern = pattern!(r"^\s*<{5,9} ?SEARCH>?\s*$");
static DIVIDER: Pattern = pattern!(r"^\s*={7}\s*$");
static REPLACE: Pattern = pattern!(r"^\s*>{5,9} ?REPLACE\s*$");
static HUNK: Pattern = pattern!(r"^@@(?: -([0-9]+))?");
/// How a prompt shows a file, and so how some models give one back.
static FRAME: Pattern = pattern!(r#"^<context source=".*">\s*$"#);
/// A name with an ending, or with folders.
static FILE_NAME: Pattern =
    pattern!(r"^[^\s()\[\]{}<>=,;:'\x22]*(?:\.[A-Za-z][A-Za-z0-9]{0,9}|/[\w.-]+)$");
const MOST_WORDS_IN_NAME: usize = 3;

struct Reader<'a> {
    lines: Vec<&'a str>,
    next: usize,
    /// The last line that was neither an edit, a fence nor blank.
    heading: &'a str,
    found: Edits,
}

pub(super) fn edits_in(reply: &str) -> Result<Edits, String> {
    let mut reader = Reader {
        lines: reply.lines().collect(),
        next: 0,
        heading: "",
        found: Edits::default(),
    };
    // It holds edits, and so its closing fence opens nothing.
    let mut is_in_fence = false;
    while let Some(line) = reader.take() {
        if SEARCH.is_match(line) {
            reader.block()?;
        } else if reader.starts_diff(reader.next - 1) {
            reader.diff(line);
        } else if FRAME.is_match(line) {
            reader.frame();
        } else if fence_of(line).is_some() && is_in_fence {
            is_in_fence = false;
        } else if let Some(fence) = fence_of(line) {
            is_in_fence = !reader.whole_file(fence);
        } else if !line.trim().is_empty() {
            reader.heading = line;
        }
    }
    Ok(reader.found)
}

impl<'a> Reader<'a> {
    fn take(&mut self) -> Option<&'a str> {
        self.next += 1;
        self.lines.get(self.next - 1).copied()
    }

    fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        (self.next..self.lines.len()).find(|index| is_wanted(self.lines[*index]))
    }

    fn text(&self, from: usize, to: usize) -> String {
        self.lines[from..to]
            .iter()
            .map(|line| format!("{line}\n"))
            .collect()
    }

    /// A block that names no file is of the same one as the block before it.
    fn block(&mut self) -> Result<(), String> {
        let end = self.find(|line| REPLACE.is_match(line) || SEARCH.is_match(line));
        let end = end
            .filter(|end| REPLACE.is_match(self.lines[*end]))
            .ok_or("a block lacks its last line, `>>>>>>> REPLACE`")?;
        let divider = self
            .find(|line| DIVIDER.is_match(line))
            .filter(|divider| *divider < end)
            .ok_or("a block lacks its `=======` line")?;
        let mut names = names_in(std::mem::take(&mut self.heading));
        if let Some(last) = self.found.edits.last().filter(|_| names.is_empty()) {
            names = last.names.clone();
        }
        let replacement = Replacement {
            search: self.text(self.next, divider),
            replacement: self.text(divider + 1, end),
            at: None,
        };
        self.found.edits.push(Edit {
            names,
            action: Action::Replace(replacement),
        });
        self.next = end + 1;
        Ok(())
    }

    fn starts_diff(&self, index: usize) -> bool {
        matches!(self.lines.get(index..index + 3), Some([old, new, hunk])
            if old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@"))
    }

    /// Models miscount, so a hunk ends where its lines do, and is placed by its text.
    fn diff(&mut self, first: &str) {
        let name = |header: &str, side: &str| {
            let name = header[4..].split('\t').next().unwrap_or_default().trim();
            (name != "/dev/null").then(|| name.strip_prefix(side).unwrap_or(name).to_owned())
        };
        let old = name(first, "a/");
        let new = self.take().and_then(|second| name(second, "b/"));
        let names = Vec::from_iter(new.clone().or(old.clone()));
        // A header counts the lines as they were before the hunks above it.
        let mut shift = 0;
        while let Some(header) = self
            .lines
            .get(self.next)
            .and_then(|line| HUNK.captures(line))
        {
            self.next += 1;
            let start = header
                .get(1)
                .and_then(|start| start.as_str().parse::<usize>().ok());
            let hunk = Replacement {
                at: start.map(|start| start.saturating_add_signed(shift)),
                ..self.hunk()
            };
            shift +=
                hunk.replacement.lines().count() as isize - hunk.search.lines().count() as isize;
            let action = match (&old, &new) {
                (None, _) => Action::Write(hunk.replacement),
                (_, None) => Action::Delete,
                _ => Action::Replace(hunk),
            };
            self.found.edits.push(Edit {
                names: names.clone(),
                action,
            });
        }
    }

    fn hunk(&mut self) -> Replacement {
        let belongs = |index: &usize| {
            let line = self.lines[*index];
            (line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
                && !self.starts_diff(*index)
        };
        let count = (self.next..self.lines.len()).take_while(belongs).count();
        let lines = &self.lines[self.next..self.next + count];
        let used = lines
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1);
        let side = |other: char| {
            let own = lines[..used]
                .iter()
                .filter(|line| !line.starts_with([other, '\\']));
            own.map(|line| format!("{}\n", line.get(1..).unwrap_or_default()))
                .collect()
        };
        let hunk = Replacement {
            search: side('+'),
            replacement: side('-'),
            at: None,
        };
        self.next += count;
        hunk
    }

    /// False if the fence holds other edits, which are then still to be read.
    fn whole_file(&mut self, fence: &str) -> bool {
        let end = self
            .find(|line| line.trim().len() >= fence.len() && line.trim().chars().all(|c| c == '`'));
        let Some(end) = end.filter(|end| !self.has_edits_before(*end)) else {
            return false;
        };
        let first = self.find(|line| !line.trim().is_empty());
        if first.is_some_and(|first| FRAME.is_match(self.lines[first])) {
            return false;
        }
        let text = self.text(self.next, end);
        let heading = std::mem::take(&mut self.heading);
        // Several functions of one file may each have a fence, under one path.
        let goes_on = heading.is_empty() && !definitions::names(&text).is_empty();
        let earlier = self
            .found
            .edits
            .last()
            .filter(|_| goes_on)
            .map(|last| last.names.clone());
        match bare_name(heading).map(|name| vec![name.into()]).or(earlier) {
            Some(names) => self.found.edits.push(Edit {
                names,
                action: Action::Write(text),
            }),
            None => self.found.loose_blocks.push(text),
        }
        self.next = end + 1;
        true
    }

    /// A frame may only be quoted, so like code that names no file it counts where there is nothing else.
    fn frame(&mut self) {
        let is_end = |line: &str| line.trim_end() == "</context>";
        let end = self.find(|line| is_end(line) || FRAME.is_match(line));
        if let Some(end) =
            end.filter(|end| is_end(self.lines[*end]) && !self.has_edits_before(*end))
        {
            self.found.loose_blocks.push(self.text(self.next, end));
            self.next = end + 1;
        }
    }

    fn has_edits_before(&self, end: usize) -> bool {
        (self.next..end).any(|index| SEARCH.is_match(self.lines[index]) || self.starts_diff(index))
    }
}

fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let fence = &line[..line.len() - line.trim_start_matches('`').len()];
    (fence.len() >= 3).then_some(fence)
}

fn undecorated(text: &str) -> &str {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "#*`:\"'".contains(c));
    let labelled = ["File:", "file:", "Path:", "path:", "// "]
        .iter()
        .find_map(|label| text.strip_prefix(label));
    labelled.map_or(text, undecorated)
}

/// A line that is a file's name and nothing else.
fn bare_name(line: &str) -> Option<&str> {
    Some(undecorated(line)).filter(|name| FILE_NAME.is_match(name))
}

/// The whole line, where it may be a name, and then each name in it.
fn names_in(line: &str) -> Vec<String> {
    let whole = undecorated(line);
    let words: Vec<&str> = whole
        .split_whitespace()
        .map(|word| undecorated(word.trim_end_matches(['.', ','])))
        .collect();
    let mut names: Vec<&str> = words
        .iter()
        .copied()
        .filter(|word| FILE_NAME.is_match(word))
        .collect();
    let is_short = (2..=MOST_WORDS_IN_NAME).contains(&words.len())
        && words.last().is_some_and(|last| FILE_NAME.is_match(last));
    // As `Dockerfile` is, and `Fix:` is not.
    let is_one_word = words.len() == 1
        && names.is_empty()
        && line
            .trim()
            .chars()
            .all(|c| c.is_alphanumeric() || "_-`".contains(c));
    if is_short || is_one_word {
        names.insert(0, whole);
    }
    names.into_iter().map(String::from).collect()
}
