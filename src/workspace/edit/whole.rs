//! Telling a whole file from a piece of one, which would delete the rest if it were taken for the whole.

use std::collections::BTreeSet;

use super::with_endings_of;
use crate::answer::{Pattern, pattern};

static DEFINITION: Pattern = pattern!(
    r"(?m)^(?:(?:pub(?:\([a-z]+\))?|export|default|async|public) )*",
    r"(?:def|class|fn|func|function|struct|enum|trait|interface) +([A-Za-z_][A-Za-z0-9_]*)",
);
static ELISION: Pattern = pattern!(
    r"(?im)^[ \t]*(?:#|//|/\*|<!--)[ \t]*(?:\.\.\.|…|\(?(?:the )?rest of |existing code|.*(?:remains?|stays?) (?:the same|unchanged))",
);

fn definitions(code: &str) -> BTreeSet<&str> {
    DEFINITION
        .captures_iter(code)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

/// For code that names no file: it defines all that `old` does.
pub(super) fn is_version_of(old: &str, new: &str) -> bool {
    let defined = definitions(old);
    !defined.is_empty() && defined.is_subset(&definitions(new))
}

pub(super) fn in_place_of(old: &str, new: &str) -> Result<String, String> {
    let defined = definitions(old);
    let kept = defined.intersection(&definitions(new)).count();
    if ELISION.find_iter(new).count() > ELISION.find_iter(old).count()
        || (defined.len() > 1 && kept * 2 <= defined.len())
    {
        return Err(
            "the code leaves out part of the file. Give all of it, or a SEARCH and REPLACE block"
                .into(),
        );
    }
    Ok(with_endings_of(old, new))
}
