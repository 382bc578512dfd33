//! Telling a whole file from a piece of one, which would delete the rest if it were taken for the whole.

use super::{definitions, with_endings_of};
use crate::pattern::{Pattern, pattern};

static ELISION: Pattern = pattern!(
    r"(?im)^[ \t]*(?:#|//|/\*|<!--)[ \t]*(?:\.\.\.|…|\(?(?:the )?rest of |existing code|.*(?:remains?|stays?) (?:the same|unchanged))",
);

const LEAVES_OUT: &str =
    "the code leaves out part of the file. Give whole top-level definitions, or all of the file";

fn is_elided(old: &str, new: &str) -> bool {
    ELISION.find_iter(new).count() > ELISION.find_iter(old).count()
}

/// For code that names no file: it defines all that `old` does, or is some of those definitions.
pub(super) fn is_version_of(old: &str, new: &str) -> bool {
    let defined = definitions::names(old);
    (!defined.is_empty() && defined.is_subset(&definitions::names(new)))
        || definitions::merged(old, new).is_some()
}

/// Definitions alone are no whole file, and take the place of their namesakes.
pub(super) fn in_place_of(old: &str, new: &str) -> Result<String, String> {
    let defined = definitions::names(old);
    let kept = defined.intersection(&definitions::names(new)).count();
    let is_indented = |code: &str| {
        code.trim_start_matches(['\r', '\n'])
            .starts_with([' ', '\t'])
    };
    let is_piece =
        (defined.len() > 1 && kept * 2 <= defined.len()) || (is_indented(new) && !is_indented(old));
    let is_whole = kept == defined.len() && definitions::repeats_surroundings(old, new);
    match definitions::merged(old, new) {
        _ if is_elided(old, new) => Err(LEAVES_OUT.into()),
        Some(text) if !is_whole => Ok(text),
        _ if is_piece => Err(LEAVES_OUT.into()),
        _ => Ok(with_endings_of(old, new)),
    }
}
