//! A change that is to be reviewed: its files, and their lines by number.

mod locate;
mod parse;
mod repository;
mod skip;
mod surround;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use serde::{Deserialize, Serialize};

pub(crate) use self::locate::{Claim, Placement, file_named, locate};
pub(crate) use self::repository::{Base, Repository};
pub(crate) use self::skip::Skip;
use crate::secrets;

pub(crate) const MAX_CHANGE_BYTES: usize = 64 << 20;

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
    /// As git writes it, where it has changed or a new file's is not the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) new_mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) skipped: Option<Skip>,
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
    pub(crate) lines: Vec<Line>,
}

/// It is stored as one text, so that a recording can be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Line {
    pub(crate) mark: Mark,
    /// In the new file. A removed line has that of its nearest neighbour there, or its own if the file is gone.
    pub(crate) number: u64,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
pub(crate) enum Mark {
    #[strum(serialize = "+")]
    Added,
    #[strum(serialize = "-")]
    Removed,
    #[strum(serialize = " ")]
    Kept,
    /// From the file itself, and no part of the diff.
    #[strum(serialize = "~")]
    Around,
}

impl ChangeSet {
    /// The files of all those `texts` that are diffs.
    pub(crate) fn among<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let diffs = texts
            .filter(|text| text.len() <= MAX_CHANGE_BYTES)
            .filter_map(|text| Self::parse(text).ok());
        Self {
            files: diffs.flat_map(|change| change.files).collect(),
        }
    }

    pub(crate) fn to_review(&self) -> impl Iterator<Item = &ChangedFile> {
        self.files.iter().filter(|file| file.skipped.is_none())
    }

    /// True if there was one.
    pub(crate) fn hide_keys(&mut self) -> bool {
        let mut held_key = false;
        for hunk in self.files.iter_mut().flat_map(|file| &mut file.hunks) {
            held_key |= secrets::hide_in(&mut hunk.heading);
            for line in &mut hunk.lines {
                held_key |= secrets::hide_in(&mut line.text);
            }
        }
        held_key
    }
}

impl ChangedFile {
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.hunks.iter().flat_map(|hunk| &hunk.lines)
    }

    pub(crate) fn first_changed_line(&self) -> Option<u64> {
        self.lines()
            .find(|line| matches!(line.mark, Mark::Added | Mark::Removed))
            .map(|line| line.number)
    }

    /// What has happened to it besides a change of its lines, in brackets after a space. Most files have nothing.
    pub(crate) fn remark(&self) -> String {
        let mut remarks = Vec::new();
        match (&self.old_path, self.kind) {
            (Some(old), kind) => remarks.push(format!("{kind} from {old}")),
            (None, ChangeKind::Modified) => {}
            (None, kind) => remarks.push(kind.to_string()),
        }
        remarks.extend(self.new_mode.iter().map(|mode| format!("mode {mode}")));
        if remarks.is_empty() {
            String::new()
        } else {
            format!(" ({})", remarks.join(", "))
        }
    }

    /// As a model is shown it.
    pub(crate) fn numbered(&self) -> String {
        let mut shown = format!("File {}{}\n", self.path, self.remark());
        for hunk in &self.hunks {
            let _ = writeln!(shown, "{}", format!("@@ {}", hunk.heading).trim_end());
            for line in &hunk.lines {
                let _ = writeln!(shown, "{}", line.numbered());
            }
        }
        shown
    }

    /// Those within `reach` of the first that `is_meant`.
    pub(crate) fn lines_around(
        &self,
        is_meant: impl Fn(&Line) -> bool,
        reach: usize,
    ) -> Option<&[Line]> {
        self.hunks.iter().find_map(|Hunk { lines, .. }| {
            let index = lines.iter().position(&is_meant)?;
            Some(&lines[index.saturating_sub(reach)..lines.len().min(index + reach + 1)])
        })
    }

    fn skip(&mut self, reason: Skip) {
        self.skipped.get_or_insert(reason);
        self.hunks.clear();
    }
}

impl Line {
    /// A removed line has no number of its own.
    pub(crate) fn numbered(&self) -> String {
        let number = self.number.to_string();
        match self.mark {
            Mark::Removed => format!("{} -{}", " ".repeat(number.len()), self.text),
            Mark::Added => format!("{number} +{}", self.text),
            Mark::Kept | Mark::Around => format!("{number}  {}", self.text),
        }
    }
}

impl From<Line> for String {
    fn from(Line { mark, number, text }: Line) -> Self {
        format!("{number} {mark}{text}")
    }
}

impl TryFrom<String> for Line {
    type Error = &'static str;

    fn try_from(stored: String) -> Result<Self, Self::Error> {
        let read = || {
            let (number, rest) = stored.split_once(' ')?;
            let (mark, text) = rest.split_at_checked(1)?;
            Some(Self {
                mark: mark.parse().ok()?,
                number: number.parse::<u32>().ok()?.into(),
                text: text.into(),
            })
        };
        read().ok_or("a line of a change has a number and a mark")
    }
}
