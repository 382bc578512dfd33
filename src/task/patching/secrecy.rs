//! A patch is shown and sent on exactly as it is, so it can be scrubbed of nothing.

use std::cell::LazyCell;
use std::path::Path;

use memchr::memmem;

use crate::repo::Patch;
use crate::repo::patch::{Content, File};
use crate::secrets::{self, HIDDEN};

/// Refuses a patch that would show a secret, or write the mark of a hidden one into a file.
pub(super) fn vetted(patch: Patch) -> Result<Patch, String> {
    let marks = |file: &Option<File>| {
        (file.as_ref()).map_or(0, |file| {
            memmem::find_iter(&file.content.searchable(), HIDDEN).count()
        })
    };
    let shows_secret = LazyCell::new(|| secrets::any_in(patch.text().as_bytes()));
    for (path, change) in patch.changes() {
        let mut contents = change
            .before
            .iter()
            .chain(&change.after)
            .map(|file| &file.content);
        if (contents.clone())
            .any(|content| secrets::is_secret(Path::new(path), &content.searchable()))
        {
            return Err(format!(
                "{path} is a secret file, and no patch may hold one"
            ));
        }
        if marks(&change.after) > marks(&change.before) {
            return Err(format!(
                "{path}: {HIDDEN} stands for a secret that you are not shown. Edit only the lines around it"
            ));
        }
        let is_shown = |content: &Content| match content {
            Content::Text(text) => secrets::any_in(text.as_bytes()) && *shows_secret,
            Content::Bytes(_) => secrets::any_in(&content.searchable()),
        };
        if contents.any(is_shown) {
            return Err(format!(
                "{path}: the diff would show a secret, which stands in or near the changed lines"
            ));
        }
    }
    Ok(patch.clone())
}
