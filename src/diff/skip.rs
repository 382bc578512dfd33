//! Which changed files no reviewer is shown the content of, and whether a change can pass without it.
//!
//! Nothing that a file says of itself is such a reason, unless that reason also stops the pass.

use std::path::Path;

use ignore::gitignore::Gitignore;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ChangeKind, ChangeSet, ChangedFile, EXECUTABLE_MODE, Mark, SUBMODULE_MODE};
use crate::repo::patterns;
use crate::secrets;

/// Pictures, fonts, sound, film and documents. Any other binary file may be a program.
const MEDIA_ENDINGS: &str = "png apng jpg jpeg gif webp avif heic bmp tif tiff ico icns psd xcf ttf otf ttc woff woff2 eot \
    mp3 wav ogg oga opus flac aac m4a mp4 m4v mov webm mkv avi pdf docx xlsx pptx odt ods odp";
const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Skip {
    /// By the user's own word.
    #[strum(to_string = "excluded")]
    Excluded,
    /// By the base's attributes.
    #[strum(to_string = "generated")]
    Generated,
    #[strum(to_string = "binary")]
    Binary,
    #[strum(to_string = "submodule")]
    Submodule,
    /// It is not in git, and is of a kind that is seldom meant to be: an environment, a cache or a key.
    #[strum(to_string = "untracked, and no source")]
    Stray,
    /// That may be just why the rule was added.
    #[strum(to_string = "untracked, and ignored by a new rule")]
    Ignored,
    #[strum(to_string = "secret file")]
    Secret,
    #[strum(to_string = "too large")]
    TooLarge,
    /// The diff says that its content has changed, and not how.
    #[strum(to_string = "its lines are missing from the diff")]
    Missing,
    /// One that is deleted.
    #[strum(to_string = "lock file")]
    LockFile,
    /// Only stored runs have it.
    #[strum(to_string = "no line changed")]
    NoLines,
}

impl ChangeSet {
    /// For a diff from elsewhere, of whose files nothing else is known.
    pub(crate) fn withhold(&mut self, excluded: &Gitignore) {
        for file in &mut self.files {
            if file.is_covered_by(|path| patterns::cover(excluded, path)) {
                file.skip(Skip::Excluded);
            } else if !file.hunks.is_empty() && file.shows_secret() {
                file.skip(Skip::Secret);
            }
        }
    }
}

impl ChangedFile {
    /// Its content has changed, nobody is shown how, and that could matter. Only the user's exclusion gets past it.
    pub(crate) fn stops_pass(&self) -> bool {
        let is_unread = match self.skipped {
            Some(Skip::Secret | Skip::TooLarge | Skip::Missing) => true,
            Some(Skip::Binary) => !self.is_media(),
            _ => false,
        };
        is_unread && self.kind != ChangeKind::Deleted
    }

    pub(super) fn is_media(&self) -> bool {
        let ending = self.name().rsplit_once('.').unwrap_or_default().1;
        let mut endings = MEDIA_ENDINGS.split_whitespace();
        endings.any(|known| known.eq_ignore_ascii_case(ending))
            && self.new_mode.as_deref() != Some(EXECUTABLE_MODE)
    }

    /// Moving a file to where nobody looks is itself looked at.
    pub(super) fn is_covered_by(&self, rule: impl Fn(&str) -> bool) -> bool {
        self.paths().all(rule)
    }

    /// `content` is what one side of its change has.
    pub(super) fn is_secret(&self, content: &str) -> bool {
        self.paths()
            .any(|path| secrets::is_secret(Path::new(path), content.as_bytes()))
    }

    fn shows_secret(&self) -> bool {
        [Mark::Added, Mark::Removed]
            .into_iter()
            .any(|of_other_side| {
                let side = self.lines().filter(|line| line.mark != of_other_side);
                let content = side.map(|line| line.text).join("\n");
                !content.is_empty() && self.is_secret(&content)
            })
    }

    /// Those of a submodule and of a file in Git LFS only point to the content, and a lock file that is gone pins nothing.
    pub(super) fn skip_if_lines_say_nothing(&mut self) {
        if self.new_mode.as_deref() == Some(SUBMODULE_MODE) {
            let commit = |mark| {
                let line = self.lines().find(|line| line.mark == mark);
                line.map_or("none", |line| {
                    line.text.trim_start_matches("Subproject commit ")
                })
            };
            let fact = format!(
                "its commit goes from {} to {}",
                commit(Mark::Removed),
                commit(Mark::Added)
            );
            self.facts.push(fact);
            return self.skip(Skip::Submodule);
        }
        let first = self.lines().find(|line| line.mark != Mark::Removed);
        if first.is_some_and(|line| line.number == 1 && line.text.starts_with(LFS_POINTER)) {
            self.facts.push("in Git LFS".into());
            self.skip(Skip::Binary);
        } else if self.kind == ChangeKind::Deleted && self.is_lock_file() {
            self.skip(Skip::LockFile);
        }
    }

    pub(super) fn skip(&mut self, reason: Skip) {
        self.skipped = Some(reason);
        self.hunks.clear();
    }
}
