//! Replacing a part of a file. Nothing is matched loosely: a miss is refused, in words that say which kind it is.

use crate::text;

const QUOTED_CHARS: usize = 2000;
const NAMED_MATCHES: usize = 5;

/// Each text is whole lines. Only a diff's can lack its last line feed, where it says that the file does.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines {
    pub(super) search: String,
    pub(super) replacement: String,
    /// The line, from 1, at which a diff says that they start. If `search` is empty, the line that they follow.
    pub(super) at: Option<usize>,
}

impl Lines {
    pub(super) fn apply(&self, file: &str) -> Result<String, String> {
        if self.search.trim().is_empty() && (self.at.is_none() || file.is_empty()) {
            return substring(file, "", &self.replacement);
        }
        let (text, search) = (terminated(file), terminated(&self.search));
        let start = self.locate(&text, &search)?;
        let mut new = [
            &text[..start],
            &self.replacement,
            &text[start + search.len()..],
        ]
        .concat();
        if text != file && search == self.search && new.ends_with('\n') {
            new.pop();
        }
        Ok(new)
    }

    fn locate(&self, text: &str, search: &str) -> Result<usize, String> {
        let stated = self.at.map(|line| {
            let above = line.saturating_sub(usize::from(!search.is_empty()));
            text.split_inclusive('\n').take(above).map(str::len).sum()
        });
        if let Some(start) = stated.filter(|start: &usize| text[*start..].starts_with(search)) {
            return Ok(start);
        }
        if let Some(start) = only(text, line_matches(text, search))? {
            return Ok(start);
        }
        let [bare_text, bare_search] = [text, search].map(without_spaces);
        if let Some(start) = line_matches(&bare_text, &bare_search).next() {
            let line = line_at(&bare_text, start);
            let there = text.split_inclusive('\n').skip(line - 1);
            let there: String = there.take(search.lines().count()).collect();
            // Within one line, the file's own indentation can simply stay.
            if !(self.is_one_line() && there.trim_start() == search) {
                return Err(format!(
                    "the SEARCH text differs in whitespace from what is at line {line}. Copy it exactly:\n{}",
                    text::clip(&there, QUOTED_CHARS)
                ));
            }
        }
        let follows_space =
            |start: &usize| *start == 0 || text[..*start].ends_with(char::is_whitespace);
        if self.is_one_line()
            && !search.starts_with(char::is_whitespace)
            && let Some(start) = only(text, matches(text, search).filter(follows_space))?
        {
            return Ok(start);
        }
        let part = search.strip_suffix('\n').unwrap_or(search);
        let is_applied = !self.replacement.trim().is_empty()
            && line_matches(text, &self.replacement).next().is_some();
        let cut = |side: &str, at: usize| {
            format!(
                "the SEARCH text {side} in the middle of line {}. Give whole lines",
                line_at(text, at)
            )
        };
        Err(match text.find(part) {
            Some(start) if text[start..].starts_with(search) => cut("begins", start),
            Some(start) => cut("ends", start + part.len()),
            None if is_applied => {
                "the SEARCH text is not there, and the REPLACE text already is".into()
            }
            None => missing(part),
        })
    }

    fn is_one_line(&self) -> bool {
        self.at.is_none()
            && [&self.search, &self.replacement].map(|text| text.lines().count()) == [1, 1]
    }
}

/// `file` with `new` in place of `old`, which it holds once. An empty `old` stands for an empty file.
pub(super) fn substring(file: &str, old: &str, new: &str) -> Result<String, String> {
    match (old.is_empty(), file.trim().is_empty()) {
        (true, true) => Ok(new.into()),
        (true, false) => {
            Err("the old text is empty, but the file is not. Give the lines to replace".into())
        }
        (false, _) => {
            let start = only(file, matches(file, old))?.ok_or_else(|| missing(old))?;
            Ok([&file[..start], new, &file[start + old.len()..]].concat())
        }
    }
}

fn missing(old: &str) -> String {
    format!(
        "the old text is not in the file. Copy it exactly as it is there. You searched for:\n{}",
        text::clip(old, QUOTED_CHARS)
    )
}

/// Several are an error.
fn only(text: &str, starts: impl Iterator<Item = usize>) -> Result<Option<usize>, String> {
    let starts: Vec<usize> = starts.take(NAMED_MATCHES).collect();
    if starts.len() < 2 {
        return Ok(starts.first().copied());
    }
    let lines: Vec<String> = starts
        .iter()
        .map(|start| line_at(text, *start).to_string())
        .collect();
    Err(format!(
        "the old text is in several places, such as lines {}. Add lines around it, so that it is in only one",
        lines.join(", ")
    ))
}

/// Unlike `match_indices`, it also finds those that overlap.
fn matches<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    let from = move |start: usize| {
        Some(start + memchr::memmem::find(text.as_bytes().get(start..)?, part.as_bytes())?)
    };
    std::iter::successors(from(0), move |last| from(last + 1))
}

/// Those that start a line.
fn line_matches(text: &str, lines: &str) -> impl Iterator<Item = usize> + use<> {
    let (text, lines) = (format!("\n{text}"), format!("\n{lines}"));
    let starts: Vec<usize> = matches(&text, &lines).take(NAMED_MATCHES).collect();
    starts.into_iter()
}

fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

fn terminated(text: &str) -> String {
    let lacks_ending = !text.is_empty() && !text.ends_with('\n');
    [text, if lacks_ending { "\n" } else { "" }].concat()
}

fn without_spaces(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() && c != '\n', "")
}
