//! One function's new version, and what it may not lose of the old.

use std::ops::Range;

use crate::repo::excerpts::outline::words;
use crate::text;

const QUOTES: [&str; 2] = ["\"\"\"", "'''"];
/// After a `#`, these are C's and no comment.
const DIRECTIVES: [&str; 7] = [
    "include", "define", "if", "ifdef", "ifndef", "else", "endif",
];

/// The new version keeps the old one's docstring, and the comments and decorators above it.
pub(super) fn in_place_of(old: &[&str], mut new: Vec<String>) -> Result<Vec<String>, String> {
    let owned = |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| line.to_string()));
    if let (Some(old_doc), Some(new_doc)) = (
        docstring_in(old).filter(|doc| !doc.is_empty()),
        docstring_in(&new),
    ) {
        new.splice(new_doc, owned(&old[old_doc]));
    }
    let (mut above, header) = (owned(&old[..header_in(old)]), header_in(&new));
    if above.iter().all(|line| is_remark(line)) {
        above.extend(
            new[..header]
                .iter()
                .filter(|line| !is_remark(line))
                .cloned(),
        );
    }
    if let Some(whole) = new
        .get(header)
        .and_then(|line| with_modifiers(old[header_in(old)], line))
    {
        new[header] = whole;
    }
    new.splice(..header, above);

    let [before, after] =
        [old.to_vec(), Vec::from_iter(new.iter().map(String::as_str))].map(|lines| {
            Vec::from_iter(
                lines
                    .into_iter()
                    .map(str::trim)
                    .filter(|line| !line.is_empty()),
            )
        });
    for (removed, added) in text::changed_ranges(&before, &after) {
        let statements = |lines: &[&str]| {
            lines
                .iter()
                .filter(|line| !may_stand_for_code(line))
                .count()
        };
        let (removed, added) = (&before[removed], &after[added]);
        if statements(added) < added.len() && statements(removed) > statements(added) {
            return Err("a comment or a stub stands where code was. Give every line of the function, with no comments".into());
        }
    }
    Ok(new)
}

/// The new header with the words that it lacks at its start, such as `pub` or `export`.
fn with_modifiers(old: &str, new: &str) -> Option<String> {
    let opening = new.trim_start().split_inclusive('(').next()?;
    let modifiers = &old[..old.find(opening)?];
    modifiers
        .ends_with(' ')
        .then(|| modifiers.to_owned() + new.trim_start())
}

/// A comment, an ellipsis or nothing.
pub(super) fn is_remark(line: &str) -> bool {
    let line = line.trim();
    let is_hash_comment = line.strip_prefix('#').is_some_and(|rest| {
        !rest.starts_with('[') && !DIRECTIVES.contains(&rest.split(' ').next().unwrap_or_default())
    });
    let marks = ["//", "/*", "* ", "*/", "-- ", "...", "…"];
    is_hash_comment || ["*", ""].contains(&line) || marks.iter().any(|mark| line.starts_with(mark))
}

fn may_stand_for_code(line: &str) -> bool {
    let code = without_comment(line);
    is_remark(line) || code.ends_with("...") || code.rsplit(' ').next() == Some("pass")
}

fn without_comment(line: &str) -> &str {
    line.split(" #").next().unwrap_or_default().trim()
}

pub(super) fn header_in(function: &[impl AsRef<str>]) -> usize {
    let is_header = |line: &str| {
        line.trim_start()
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
    };
    let depth = |line: &str| line.len() - line.trim_start().len();
    let lines = || function.iter().map(AsRef::as_ref);
    let outermost = lines().next().map_or(0, depth);
    lines()
        .position(|line| is_header(line) && depth(line) <= outermost)
        .unwrap_or(0)
}

/// Where a Python function has its docstring, or would have it.
fn docstring_in(function: &[impl AsRef<str>]) -> Option<Range<usize>> {
    let line = |at: usize| function[at].as_ref().trim();
    let header = header_in(function);
    words(line(header)).take(2).find(|word| *word == "def")?;
    let start = (header..function.len()).find(|at| without_comment(line(*at)).ends_with(':'))? + 1;
    let first = (start..function.len()).find(|at| !line(*at).is_empty())?;
    let opening = line(first).trim_start_matches(['r', 'u']);
    let Some(quote) = QUOTES.into_iter().find(|quote| opening.starts_with(quote)) else {
        return Some(start..start);
    };
    let closes = |at: &usize| line(*at).matches(quote).count() > usize::from(*at == first);
    Some(start..(first..function.len()).find(closes)? + 1)
}
