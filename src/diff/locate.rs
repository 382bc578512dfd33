//! Finding the line that a finding is about. Models miscount and add prefixes, but they quote well.

use serde::{Deserialize, Serialize};

use super::{ChangedFile, Line, Mark};
use crate::pattern::{Pattern, pattern};

/// A shorter part of a line could stand anywhere.
const LEAST_FRAGMENT_CHARS: usize = 4;

/// What a model may have copied along with a line: its number and its mark.
static MARGIN: Pattern = pattern!(r"^\s*(?:[0-9]+[:| ]\s*[-+]?|[-+])");

/// Where a model says that it is.
pub(crate) struct Claim<'a> {
    pub(crate) file: Option<&'a str>,
    pub(crate) line: Option<u64>,
    pub(crate) quote: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Placement {
    /// Its quote is in one line of the diff.
    Exact,
    /// Its quote is in several, or it has none. The line is the likeliest.
    Ambiguous,
    /// It is at no line of the diff.
    Unplaced,
}

pub(crate) struct Location<'a> {
    pub(crate) placement: Placement,
    /// None unless it is among those that changed.
    pub(crate) file: Option<&'a ChangedFile>,
    pub(crate) line: Option<Line<&'a str>>,
}

type Match<'a> = (&'a ChangedFile, Line<&'a str>);

pub(crate) fn locate<'a>(files: &'a [ChangedFile], claim: &Claim<'_>) -> Location<'a> {
    let named = files_named(files, claim.file.unwrap_or_default());
    let is_quoted = !claim.quote.trim().is_empty();
    let is_claimed = |(_, line): &Match<'_>| Some(line.number) == claim.line;
    let mut matches = match is_quoted {
        true => quoted_in(&named, claim.quote),
        false => lines_of(&named).filter(is_claimed).collect(),
    };
    // A fault in a file's name or mode has no line, and one that only mentions the file is not it.
    let quotes_name = named.iter().any(|file| claim.quote.contains(file.name()));
    let is_elsewhere = is_quoted && matches.is_empty() && !quotes_name;
    if is_elsewhere {
        matches = quoted_in(&Vec::from_iter(files), claim.quote);
    }
    // A line that was only moved is meant where it now is.
    if matches.iter().any(|(_, line)| line.mark != Mark::Removed) {
        matches.retain(|(_, line)| line.mark != Mark::Removed);
    }
    let rank = |(_, line): &&Match<'_>| {
        let distance = claim.line.map(|claimed| claimed.abs_diff(line.number));
        (distance != Some(0), line.mark != Mark::Added, distance)
    };
    // With a wrong file too, nothing speaks for one of several lines.
    let best = matches
        .iter()
        .min_by_key(rank)
        .filter(|_| matches.len() == 1 || !is_elsewhere || claim.file.is_none());
    let Some(&(file, line)) = best else {
        return Location {
            placement: Placement::Unplaced,
            file: named.first().copied(),
            line: None,
        };
    };
    let placement = if is_quoted && matches.len() == 1 {
        Placement::Exact
    } else {
        Placement::Ambiguous
    };
    Location {
        placement,
        file: Some(file),
        line: Some(line),
    }
}

pub(crate) fn file_named<'a>(
    files: &'a [ChangedFile],
    claim: &Claim<'_>,
) -> Option<&'a ChangedFile> {
    files_named(files, claim.file?).first().copied()
}

/// A file may be there in several pieces.
fn files_named<'a>(files: &'a [ChangedFile], name: &str) -> Vec<&'a ChangedFile> {
    let name = name.trim().trim_matches(['`', '"']).replace('\\', "/");
    let unprefixed = ["a/", "b/", "./"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(&name);
    let ends_with = |whole: &str, end: &str| {
        whole
            .strip_suffix(end)
            .is_some_and(|rest| rest.ends_with('/'))
    };
    let tests: [&dyn Fn(&ChangedFile) -> bool; 4] = [
        &|file| file.path == name,
        &|file| file.path == unprefixed,
        &|file| file.old_path.as_deref() == Some(unprefixed),
        &|file| ends_with(&file.path, unprefixed) || ends_with(&name, &file.path),
    ];
    first_found(
        tests
            .iter()
            .map(|test| files.iter().filter(move |file| test(file))),
    )
}

/// What the first search gives that gives anything.
fn first_found<T>(searches: impl Iterator<Item = impl Iterator<Item = T>>) -> Vec<T> {
    let mut results = searches.map(Vec::from_iter);
    results.find(|found| !found.is_empty()).unwrap_or_default()
}

fn lines_of<'a>(files: &[&'a ChangedFile]) -> impl Iterator<Item = Match<'a>> {
    let lines = files
        .iter()
        .flat_map(|file| file.lines().map(move |line| (*file, line)));
    lines.filter(|(_, line)| line.mark != Mark::Around)
}

/// Of a quote of several lines, one that is in one place alone counts first, and among those one that has changed.
fn quoted_in<'a>(files: &[&'a ChangedFile], quote: &str) -> Vec<Match<'a>> {
    let is_fenced = quote.trim().contains('\n');
    let quoted_lines = quote
        .lines()
        .filter(|line| !(line.trim().is_empty() || (is_fenced && line.starts_with("```"))));
    let found = quoted_lines
        .take(20)
        .map(|line| holding(files, line))
        .filter(|matches| !matches.is_empty());
    found
        .min_by_key(|matches| {
            (
                matches.len() > 1,
                matches.iter().all(|(_, line)| line.mark == Mark::Kept),
            )
        })
        .unwrap_or_default()
}

/// The lines that hold `quote`, by the strictest test that any passes.
fn holding<'a>(files: &[&'a ChangedFile], quote: &str) -> Vec<Match<'a>> {
    let bare = MARGIN.replace(quote.trim().trim_matches('`'), "");
    let fragment = bare.trim().trim_end_matches(['…', '.']).trim_end();
    let is_long = fragment.chars().count() >= LEAST_FRAGMENT_CHARS;
    let unspaced: String = bare.split_whitespace().collect();
    let is_same_unspaced = |text: &str| {
        text.chars()
            .filter(|c| !c.is_whitespace())
            .eq(unspaced.chars())
    };
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|text| text.trim() == quote.trim(),
        &|text| !fragment.is_empty() && is_same_unspaced(text),
        &|text| is_long && text.contains(fragment),
    ];
    first_found(
        tests
            .iter()
            .map(|test| lines_of(files).filter(move |(_, line)| test(line.text))),
    )
}
