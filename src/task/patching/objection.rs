//! A model or a worker may stop and say why. Given that way out, it bends far less code to a wrong test.

use serde::{Deserialize, Serialize};

use crate::check;
use crate::repo::{Lookup, Roles};
use crate::run::{Flow, Run};

const MARK: &str = "STOP:";
pub(super) const WAY_OUT: &str = "If a test is wrong, or you need a protected file, make no edit: begin a line with STOP: and \
    say why, naming the file.";
pub(super) const EDIT_OR_STOP: &str =
    "That reply holds no edit. Give your edits, or begin a line with STOP: and say why you cannot.";
const MOST_FILES: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Objection {
    pub(crate) text: String,
    /// The protected files that it names.
    pub(crate) files: Vec<String>,
}

impl Objection {
    pub(super) async fn in_words(text: String, scope: &Run, roles: &Roles) -> Flow<Self> {
        let words = check::words(&text).map(|word| {
            word.trim_matches('*')
                .trim_end_matches(['.', ';', '?', '!'])
        });
        let names = words.filter(|word| !word.is_empty() && roles.protects(word));
        let lookups = scope.look_up(
            "objection",
            names.take(MOST_FILES).map(String::from).collect(),
        );
        let found = |lookup| match lookup {
            Lookup::Found { path, .. } => Some(path),
            Lookup::Free { .. } | Lookup::Refused(_) => None,
        };
        let files = lookups.await?.into_values().filter_map(found).collect();
        Ok(Self { text, files })
    }
}

/// All of `said`, if a line of its prose begins with the mark. An indented line is code, or a diff's context.
pub(super) fn marked_in<'a>(said: &'a str) -> Option<&'a str> {
    let mut awaited_end = None;
    let is_marked = |line: &'a str| {
        let bare = line.trim_start();
        if let Some(end) = awaited_end {
            awaited_end = (!bare.starts_with(end)).then_some(end);
            return false;
        }
        let fence = &bare[..bare.len() - bare.trim_start_matches(['`', '~']).len()];
        awaited_end = match bare.starts_with("<<<<<") {
            true => Some(">>>>>"),
            false => (fence.len() >= 3 && !bare[fence.len()..].contains('`')).then_some(fence),
        };
        line == bare && line.trim_start_matches(['*', '#', ' ']).starts_with(MARK)
    };
    said.lines().any(is_marked).then_some(said)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_counts_in_prose_and_not_in_code() {
        for (said, is_objection) in [
            ("STOP: the test is wrong.", true),
            ("```\nx\n```\n**STOP:** the test is wrong.", true),
            (
                "a.c\n<<<<<<< SEARCH\nSTOP:\n=======\n# STOP: here\n>>>>>>> REPLACE",
                false,
            ),
            ("a.md\n````\n```\nSTOP: here\n```\n````", false),
            ("@@ -1,2 +1,2 @@\n STOP: \"stop\",\n-a\n+b", false),
        ] {
            assert_eq!(marked_in(said).is_some(), is_objection, "{said}");
        }
    }
}
