//! What the authors of a change have said of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{ChangeSet, Repository};
use crate::git;
use crate::text::encoding;
use crate::{secrets, text};

const MOST_COMMITS: usize = 100;
const MESSAGE_CHARS: usize = 1500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commit {
    pub(crate) message: String,
    /// Those of its files that are reviewed.
    pub(crate) files: BTreeSet<String>,
}

impl Repository {
    /// The latest that have a share in `change`, the newest first. This blocks.
    pub(crate) fn commits_since(&self, base: &str, change: &ChangeSet) -> Vec<Commit> {
        let (most, range) = (format!("-{MOST_COMMITS}"), format!("{base}..HEAD"));
        let arguments = [
            "log",
            "-z",
            "--no-merges",
            "--no-renames",
            "--no-relative",
            "--no-show-signature",
            "--encoding=UTF-8",
            "--name-only",
            "--format=%x00%B",
            &most,
            &range,
            "--",
        ];
        // A repository without a commit has no log.
        let log = git::output(&self.root, &arguments).unwrap_or_default();
        let reviewed = BTreeSet::from_iter(change.to_review().map(|file| file.path.as_str()));
        let mut commits = Vec::new();
        // No name is empty, so an empty field announces a message.
        let mut fields = log.split(|byte| *byte == 0).peekable();
        while let Some(message) = fields.nth(1) {
            let mut message = encoding::text_of(message);
            let mut files = BTreeSet::new();
            while let Some(name) = fields.next_if(|name| !name.is_empty()) {
                let name = String::from_utf8_lossy(name.strip_prefix(b"\n").unwrap_or(name));
                files.extend(reviewed.get(&*name).map(|path| (*path).to_owned()));
            }
            secrets::find_and_hide_in(&mut message);
            let message = text::clip(message.trim(), MESSAGE_CHARS).into_owned();
            if !files.is_empty() && !message.is_empty() {
                commits.push(Commit { message, files });
            }
        }
        commits
    }
}
