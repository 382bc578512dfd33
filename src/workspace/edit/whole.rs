//! Telling a whole file from a piece of one, which would delete the rest if it were taken for the whole.

use super::{definitions, with_endings_of};
use crate::pattern::{Pattern, pattern};

static ELISION: Pattern = pattern!(
    r"(?im)^[ \t]*(?:#|//|/\*|<!--)[ \t]*(?:\.\.\.|…|\(?(?:the )?rest of |existing code|.*(?:remains?|stays?) (?:the same|unchanged))",
);

fn is_elided(old: &str, new: &str) -> bool {
    ELISION.find_iter(new).count() > ELISION.find_iter(old).count()
}

pub(super) fn with_definitions(old: &str, new: &str) -> Option<String> {
    definitions::replaced(old, new).filter(|_| !is_elided(old, new))
}

/// For code that names no file: it defines all that `old` does, or is nothing but some of those definitions.
pub(super) fn is_version_of(old: &str, new: &str) -> bool {
    let defined = definitions::names(old);
    (!defined.is_empty() && defined.is_subset(&definitions::names(new)))
        || definitions::replaced(old, new).is_some()
}

/// A few definitions alone are no whole file, and take the place of their namesakes.
pub(super) fn in_place_of(old: &str, new: &str) -> Result<String, String> {
    let defined = definitions::names(old);
    let kept = defined.intersection(&definitions::names(new)).count();
    let is_piece = defined.len() > 1 && kept * 2 <= defined.len();
    if is_piece && let Some(text) = with_definitions(old, new) {
        return Ok(text);
    }
    if is_piece || is_elided(old, new) {
        return Err(
            "the code leaves out part of the file. Give all of it, or a SEARCH and REPLACE block"
                .into(),
        );
    }
    Ok(with_endings_of(old, new))
}
