//! Patterns of paths, written as in a `.gitignore` at the root.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Error, Result};

pub(crate) fn of<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Gitignore> {
    let refused = |error: ignore::Error| {
        Error::usage(
            error.to_string(),
            "write it as in a .gitignore, with one pattern to each flag",
        )
    };
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        // There, `Conftest.py` is the same file as `conftest.py`. Yet `*Test.java` is not meant for `Latest.java`.
        let marks_word_by_case = pattern
            .strip_prefix('*')
            .is_some_and(|rest| rest.starts_with(char::is_uppercase));
        builder
            .case_insensitive(cfg!(any(windows, target_os = "macos")) && !marks_word_by_case)
            .map_err(refused)?;
        let from_root = pattern
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'));
        builder
            .add_line(None, from_root.unwrap_or(pattern))
            .map_err(refused)?;
    }
    builder.build().map_err(refused)
}

/// Whether they name the file at `path`, or a folder that it lies in.
pub(crate) fn cover(patterns: &Gitignore, path: &str) -> bool {
    patterns
        .matched_path_or_any_parents(path.trim_start_matches('/'), false)
        .is_ignore()
}
