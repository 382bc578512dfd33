//! Telling a whole file from a piece of one, which would delete the rest if it were taken for the whole.

use super::definitions::{self, IMPORT};
use super::merge::merged;
use super::with_endings_of;
use crate::pattern::{Pattern, pattern};

static ELISION: Pattern = pattern!(
    r"(?im)^[ \t]*(?:#|//|/\*|<!--)[ \t]*(?:\.\.\.|…|\(?(?:the )?rest of |existing code|.*(?:remains?|stays?) (?:the same|unchanged))",
);

const LEAVES_OUT: &str = "the code leaves out part of the file. Give whole top-level definitions, all of the file, or a unified diff";
const BYTE_ORDER_MARK: char = '\u{feff}';

fn is_elided(old: &str, new: &str) -> bool {
    ELISION.find_iter(new).count() > ELISION.find_iter(old).count()
}

/// For code that names no file: it defines all that `old` does, or is some of those definitions.
pub(super) fn is_version_of(old: &str, new: &str) -> bool {
    let old = old.trim_start_matches(BYTE_ORDER_MARK);
    let defined = definitions::names(old);
    let given = definitions::names(new);
    !defined.is_disjoint(&given) && (defined.is_subset(&given) || merged(old, new).is_some())
}

/// Definitions alone are no whole file, and take the place of their namesakes. Either way, what was only left out is not
/// taken to be deleted.
pub(super) fn in_place_of(file: &str, new: &str) -> Result<String, String> {
    let old = file.trim_start_matches(BYTE_ORDER_MARK);
    let mark = &file[..file.len() - old.len()];
    let new = new.trim_start_matches(BYTE_ORDER_MARK);
    let text = match merged(old, new) {
        Some(text) if !is_plainly_whole(old, new) => text,
        None if is_piece(old, new) => return Err(LEAVES_OUT.into()),
        _ => with_endings_of(old, new),
    };
    if is_elided(old, new) || !definitions::are_all_kept(old, &text) {
        return Err(LEAVES_OUT.into());
    }
    Ok(format!("{mark}{text}"))
}

/// What stands around the definitions: the imports, and all else.
fn imports_and_rest(code: &str) -> (Vec<&str>, Vec<&str>) {
    definitions::surroundings(code)
        .into_iter()
        .partition(|line| IMPORT.is_match(line))
}

/// It has all the definitions, and repeats most of what stands around them. A piece may well repeat the imports, so those
/// count only where there is nothing else.
fn is_plainly_whole(old: &str, new: &str) -> bool {
    let (imports, rest) = imports_and_rest(old);
    let telling = if rest.is_empty() { imports } else { rest };
    let given = definitions::surroundings(new);
    let repeated = telling.iter().filter(|line| given.contains(line)).count();
    definitions::are_all_kept(old, new) && repeated * 2 > telling.len()
}

fn is_piece(old: &str, new: &str) -> bool {
    let is_indented = |code: &str| {
        code.trim_start_matches(['\r', '\n'])
            .starts_with([' ', '\t'])
    };
    let rest = |code: &str| imports_and_rest(code).1.len();
    let has_definitions = !definitions::names(old).is_empty();
    (is_indented(new) && !is_indented(old)) || (has_definitions && rest(new) * 2 < rest(old))
}
