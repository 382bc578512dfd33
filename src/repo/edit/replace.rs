//! Replacing some lines of a file. Nothing is matched loosely: a miss is refused, in words that say which kind it is.

use super::with_endings_of;
use crate::text;

const QUOTED_CHARS: usize = 2000;

/// Each text is whole lines that end in line feeds.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Replacement {
    pub(super) search: String,
    pub(super) replacement: String,
    /// The line, from 1, at which a diff says that it starts.
    pub(super) at: Option<usize>,
}

impl Replacement {
    pub(super) fn apply(&self, file: &str) -> Result<String, String> {
        let body = file.trim_start_matches('\u{feff}');
        let mark = &file[..file.len() - body.len()];
        let lines: Vec<&str> = body.split_inclusive('\n').collect();
        let count = self.search.lines().count();
        let starts = match self.at {
            Some(after) if count == 0 => vec![after.min(lines.len())],
            _ if self.search.trim().is_empty() && body.trim().is_empty() => {
                return Ok(self.replacement.clone());
            }
            _ if self.search.trim().is_empty() => {
                return Err(
                    "SEARCH is empty, but the file is not. Give the lines to replace".into(),
                );
            }
            _ => starts_of(&self.search, &lines, without_ending),
        };
        let named = starts.iter().find(|start| self.at == Some(**start + 1));
        let start = match (&starts[..], named) {
            ([start], _) | (_, Some(start)) => *start,
            ([], None) => return self.within_line(file, &lines),
            (_, None) => return Err(ambiguous(&starts)),
        };
        let mut new = with_endings_of(body, &self.replacement);
        if start + count == lines.len() && count > 0 && !body.ends_with('\n') {
            new.truncate(without_ending(&new).len());
        }
        let mut before = lines[..start].concat();
        if !before.is_empty() && !before.ends_with('\n') {
            before += &with_endings_of(body, "\n");
        }
        Ok(format!(
            "{mark}{before}{new}{}",
            lines[start + count..].concat()
        ))
    }

    /// The search text is not whole lines of the file. It may be a part of one.
    fn within_line(&self, file: &str, lines: &[&str]) -> Result<String, String> {
        if let [start, ..] = starts_of(&self.search, lines, without_spaces)[..] {
            let there = lines[start..start + self.search.lines().count()].concat();
            return Err(format!(
                "the SEARCH text differs in whitespace from what is at line {}. Copy it exactly:\n{}",
                start + 1,
                text::clip(&there, QUOTED_CHARS)
            ));
        }
        let part = without_ending(&self.search);
        let holders: Vec<usize> = (0..lines.len())
            .flat_map(|index| whole_words_at(part, lines[index]).map(move |_| index))
            .collect();
        let is_there_already = !self.replacement.trim().is_empty()
            && !starts_of(&self.replacement, lines, without_ending).is_empty();
        match holders.len() {
            _ if is_there_already => {
                Err("the SEARCH text is not there, and the REPLACE text already is".into())
            }
            0 => Err(format!(
                "the SEARCH text is not in the file. Copy the lines exactly as they are there. You searched for:\n{}",
                text::clip(part, QUOTED_CHARS)
            )),
            1 => {
                let start = whole_words_at(part, file)
                    .next()
                    .ok_or("the SEARCH text is not in the file")?;
                let new = with_endings_of(file, without_ending(&self.replacement));
                Ok(format!(
                    "{}{new}{}",
                    &file[..start],
                    &file[start + part.len()..]
                ))
            }
            _ => Err(ambiguous(&holders)),
        }
    }
}

/// Where `part` stands in `text` without cutting a name or a number in two.
fn whole_words_at<'a>(part: &'a str, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_inside_word =
        move |at: usize| text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word);
    let starts = text.match_indices(part).map(|(start, _)| start);
    starts.filter(move |start| !is_inside_word(*start) && !is_inside_word(start + part.len()))
}

fn ambiguous(starts: &[usize]) -> String {
    let numbers: Vec<String> = starts
        .iter()
        .take(5)
        .map(|start| (start + 1).to_string())
        .collect();
    format!(
        "the SEARCH text is in {} places, such as lines {}. Add lines around it, so that it is in only one",
        starts.len(),
        numbers.join(", ")
    )
}

/// Where the lines of `wanted` stand among `lines`, when both are seen through `view`.
fn starts_of<'a, T: PartialEq>(
    wanted: &'a str,
    lines: &[&'a str],
    view: impl Fn(&'a str) -> T,
) -> Vec<usize> {
    let wanted: Vec<T> = wanted.split_inclusive('\n').map(&view).collect();
    let lines: Vec<T> = lines.iter().copied().map(&view).collect();
    let windows = lines.windows(wanted.len().max(1)).enumerate();
    windows
        .filter(|(_, window)| *window == wanted)
        .map(|(start, _)| start)
        .collect()
}

fn without_ending(line: &str) -> &str {
    let line = line.strip_suffix('\n').unwrap_or(line);
    line.strip_suffix('\r').unwrap_or(line)
}

fn without_spaces(line: &str) -> String {
    line.split_whitespace().collect()
}
