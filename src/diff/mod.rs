//! A change that is to be reviewed: its files, and their lines by number.

mod commits;
mod compare;
mod endings;
mod lines;
mod locate;
mod lock_file;
mod moved;
mod parse;
mod repository;
mod skip;
mod snapshot;
mod surround;
#[cfg(test)]
mod tests;
mod untracked;

use std::fmt::Write;

use serde::{Deserialize, Serialize};

pub(crate) use self::commits::Commit;
pub(crate) use self::lines::{Line, Lines, Mark};
pub(crate) use self::locate::{Claim, Placement, file_named, locate};
pub(crate) use self::repository::{Base, Comparison, Repository};
pub(crate) use self::skip::Skip;
pub(crate) use self::snapshot::snapshot_folder;
use crate::secrets;

pub(crate) const MAX_CHANGE_BYTES: usize = 64 << 20;
const MAX_FILE_BYTES: u64 = 16 << 20;
const USUAL_MODE: &str = "100644";
const EXECUTABLE_MODE: &str = "100755";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
/// How the output of git and of `diff` begins.
const DIFF_STARTS: [&str; 5] = ["diff ", "--- ", "Binary files ", "commit ", "From "];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ChangeSet {
    pub(crate) files: Vec<ChangedFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChangedFile {
    /// From the repository's root. For a deleted file, where it was.
    pub(crate) path: String,
    #[serde(rename = "fate")]
    pub(crate) kind: ChangeKind,
    /// Where it was renamed or copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) old_path: Option<String>,
    /// As git writes it, where it has changed, a new file's is not the usual one, or it is of a link or a submodule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) new_mode: Option<String>,
    /// What has changed, and does not show in its lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) facts: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped: Option<Skip>,
    /// Its content is that of a secret file, although its present name and attributes may not say so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) was_secret: bool,
    /// None for a file that is skipped.
    pub(crate) hunks: Vec<Hunk>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ChangeKind {
    Added,
    #[default]
    Modified,
    Renamed,
    Deleted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hunk {
    /// The function or section that it lies in, where the diff names one.
    pub(crate) heading: String,
    pub(crate) lines: Lines,
}

impl ChangeSet {
    /// The files of all those `texts` that hold diffs. One that only quotes a diff cannot stop a pass.
    pub(crate) fn among<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut files = Vec::new();
        for text in texts.filter(|text| text.len() <= MAX_CHANGE_BYTES) {
            let is_diff = DIFF_STARTS.iter().any(|start| text.starts_with(start));
            let found = Self::parse(text).unwrap_or_default().files.into_iter();
            files.extend(found.filter(|file| is_diff || !file.stops_pass()));
        }
        Self { files }
    }

    /// Those that are put before the reviewers, with their lines or only with what is known of them.
    pub(crate) fn to_review(&self) -> impl Iterator<Item = &ChangedFile> {
        self.files
            .iter()
            .filter(|file| file.skipped != Some(Skip::Excluded) && !file.stops_pass())
    }

    fn bytes(&self) -> usize {
        self.files.iter().map(ChangedFile::bytes).sum()
    }

    /// True if there was one.
    pub(crate) fn hide_keys(&mut self) -> bool {
        let mut held_key = false;
        for hunk in self.files.iter_mut().flat_map(|file| &mut file.hunks) {
            held_key |= secrets::hide_in(&mut hunk.heading);
            secrets::protect_tokens_in(hunk.lines.packed());
            if secrets::any_in(hunk.lines.packed().as_bytes()) {
                held_key = true;
                hunk.lines = hunk
                    .lines
                    .iter()
                    .map(|line| line.with_text(secrets::scrub(line.text)))
                    .collect();
            }
        }
        held_key
    }
}

impl ChangedFile {
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<&str>> {
        self.hunks.iter().flat_map(|hunk| hunk.lines.iter())
    }

    /// Where it is, and where it was.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        [self.path.as_str()]
            .into_iter()
            .chain(self.old_path.as_deref())
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn bytes(&self) -> usize {
        self.hunks.iter().map(|hunk| hunk.lines.bytes()).sum()
    }

    /// The same file with other hunks.
    pub(crate) fn with_hunks(&self, hunks: Vec<Hunk>) -> Self {
        Self {
            path: self.path.clone(),
            old_path: self.old_path.clone(),
            new_mode: self.new_mode.clone(),
            facts: self.facts.clone(),
            hunks,
            ..*self
        }
    }

    pub(crate) fn first_changed_line(&self) -> Option<u64> {
        self.lines().find(Line::is_changed).map(|line| line.number)
    }

    /// What has happened to it besides a change of its lines, in brackets after a space. Most files have nothing.
    pub(crate) fn remark(&self) -> String {
        let mut remarks = Vec::new();
        match (&self.old_path, self.kind) {
            (Some(old), kind) => remarks.push(format!("{kind} from {old}")),
            (None, ChangeKind::Modified) => {}
            (None, kind) => remarks.push(kind.to_string()),
        }
        remarks.extend(self.new_mode.as_deref().and_then(|mode| match mode {
            USUAL_MODE => Some("now a plain file, not executable".into()),
            EXECUTABLE_MODE => Some("now executable".into()),
            LINK_MODE => Some("a symbolic link, whose line is its target".into()),
            SUBMODULE_MODE if self.skipped.is_some() => None,
            other => Some(format!("mode {other}")),
        }));
        remarks.extend(self.facts.iter().cloned());
        remarks.extend(
            self.skipped
                .map(|reason| format!("content not shown: {reason}")),
        );
        if remarks.is_empty() {
            String::new()
        } else {
            format!(" ({})", remarks.join("; "))
        }
    }

    /// As a model is shown it.
    pub(crate) fn numbered(&self) -> String {
        let mut shown = format!("File {}{}\n", self.path, self.remark());
        for hunk in &self.hunks {
            let _ = writeln!(shown, "{}", format!("@@ {}", hunk.heading).trim_end());
            for line in hunk.lines.iter() {
                let _ = writeln!(shown, "{}", line.numbered());
            }
        }
        shown
    }

    /// Those within `reach` of the first that `is_meant`.
    pub(crate) fn lines_around(
        &self,
        is_meant: impl Fn(Line<&str>) -> bool,
        reach: usize,
    ) -> Option<Vec<Line<&str>>> {
        self.hunks.iter().find_map(|Hunk { lines, .. }| {
            let index = lines.iter().position(&is_meant)?;
            Some(
                lines
                    .iter()
                    .take(index + reach + 1)
                    .skip(index.saturating_sub(reach))
                    .collect(),
            )
        })
    }
}
