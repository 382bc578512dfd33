//! Which changed files no reviewer needs to read.

use ignore::gitignore::Gitignore;
use serde::{Deserialize, Serialize};

use super::{ChangeKind, ChangeSet, ChangedFile, Mark};
use crate::pattern::{Pattern, pattern};
use crate::repo::patterns;
use crate::{Result, text};

const LOCK_FILES: &str = "*.lock *.lockb *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum \
    packages.lock.json Package.resolved .terraform.lock.hcl";
const GENERATED: &str = "*.min.js *.min.css *.js.map *.css.map *.pb.go *.pb.cc *.pb.h *_pb2.py *_pb2_grpc.py *.g.dart *.designer.cs";
/// A generator's notice stands within so many lines of the top.
pub(super) const HEAD_LINES: usize = 5;

static NOTICE: Pattern = pattern!(
    r"^\s*(?://|#|/?\*|<!--|--|;).*(?:@generated\b|(?i:generated.*do not edit|do not edit.*generated))"
);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Skip {
    #[strum(to_string = "lock file")]
    LockFile,
    #[strum(to_string = "generated")]
    Generated,
    #[strum(to_string = "binary")]
    Binary,
    #[strum(to_string = "excluded")]
    Excluded,
    #[strum(to_string = "submodule")]
    Submodule,
    /// It is not in git, and is of a kind that is seldom meant to be: an environment, a cache or a key.
    #[strum(to_string = "untracked, and no source")]
    Stray,
    #[strum(to_string = "too large")]
    TooLarge,
    /// Only its name, its mode or its line endings have changed, or it is empty.
    #[strum(to_string = "no line changed")]
    NoLines,
}

/// The files that are skipped by their names alone.
pub(super) struct ByName {
    excluded: Gitignore,
    lock_files: Gitignore,
    generated: Gitignore,
}

impl ByName {
    /// `excluded` are written as in a `.gitignore`.
    pub(super) fn with(excluded: &[String]) -> Result<Self> {
        Ok(Self {
            excluded: patterns::of(excluded.iter().map(String::as_str))?,
            lock_files: patterns::of(LOCK_FILES.split_whitespace())?,
            generated: patterns::of(GENERATED.split_whitespace())?,
        })
    }

    pub(super) fn reason(&self, path: &str) -> Option<Skip> {
        // Only the user's own patterns may name a folder.
        let name = path.rsplit('/').next().unwrap_or(path);
        let applies = |rules, to, reason| patterns::cover(rules, to).then_some(reason);
        applies(&self.excluded, path, Skip::Excluded)
            .or_else(|| applies(&self.lock_files, name, Skip::LockFile))
            .or_else(|| applies(&self.generated, name, Skip::Generated))
    }
}

impl ChangeSet {
    pub(crate) fn skip_the_needless(&mut self, excluded: &[String]) -> Result<()> {
        let by_name = ByName::with(excluded)?;
        for file in &mut self.files {
            if let Some(reason) = by_name.reason(&file.path) {
                file.skip(reason);
            } else if file.first_changed_line().is_none() {
                file.skip(Skip::NoLines);
            } else if file.shows_notice() {
                file.skip(Skip::Generated);
            }
        }
        Ok(())
    }
}

impl ChangedFile {
    /// A change cannot hide an older file by adding a notice to it.
    fn shows_notice(&self) -> bool {
        let head = self
            .lines()
            .take_while(|line| line.number <= HEAD_LINES as u64);
        let mut counted = head.filter(|line| match line.mark {
            Mark::Added => self.kind == ChangeKind::Added,
            Mark::Removed => self.kind == ChangeKind::Deleted,
            Mark::Kept | Mark::Around => true,
        });
        counted.any(|line| is_notice(&line.text))
    }
}

pub(super) fn is_notice(line: &str) -> bool {
    NOTICE.is_match(&text::clip(line, 500))
}
