//! What became of each file of a change.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::reviewers::Gap;
use crate::diff::{ChangeKind, ChangeSet};
use crate::strategy::cards::{Card, Cards, Layout, ToCards};
use crate::task::verdict::Finding;
use crate::text;

/// A review's own fields in an outcome. The findings that stand are with the verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub(crate) files: Vec<CoveredFile>,
    pub(crate) refuted: Vec<Finding>,
    /// Sound tests of these have passed.
    #[serde(default)]
    pub(crate) not_reproduced: Vec<Finding>,
    pub(crate) reviewers: Vec<String>,
    pub(crate) parts: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CoveredFile {
    pub(crate) file: String,
    pub(crate) change: ChangeKind,
    pub(crate) status: FileStatus,
    /// Why it was skipped, or has failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<Cow<'static, str>>,
    /// The first that has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first_line: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum FileStatus {
    Reviewed,
    Skipped,
    Failed,
}

impl Coverage {
    /// `failures` says by path why a file has not been read whole.
    pub(super) fn account_for(&mut self, change: &ChangeSet, failures: &BTreeMap<&str, Gap>) {
        self.files.reserve_exact(change.files.len());
        for file in &change.files {
            let (status, reason) = match (file.skipped, failures.get(file.path.as_str())) {
                (Some(skip), _) if file.stops_pass() => (
                    FileStatus::Failed,
                    Some(format!(
                        "{skip}; look at it yourself, and name it in `--exclude` or `exclude` to go without"
                    ).into()),
                ),
                (_, Some(failure)) => (FileStatus::Failed, Some(<&str>::from(failure).into())),
                (Some(skip), None) => (FileStatus::Skipped, Some(skip.to_string().into())),
                (None, None) => (FileStatus::Reviewed, None),
            };
            self.files.push(CoveredFile {
                file: file.path.clone(),
                change: file.kind,
                status,
                reason,
                first_line: file.first_changed_line(),
            });
        }
    }

    pub(crate) fn with_status(&self, status: FileStatus) -> impl Iterator<Item = &CoveredFile> {
        self.files.iter().filter(move |file| file.status == status)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.with_status(FileStatus::Failed).next().is_none()
    }

    /// As in `2 findings, 1 refuted; 5 files reviewed, 1 skipped`.
    pub(crate) fn summary(&self, findings: usize) -> String {
        if self.files.is_empty() {
            return "nothing has changed".into();
        }
        let count = |status| self.with_status(status).count();
        let also = |count: usize, word: &str| match count {
            0 => String::new(),
            _ => format!(", {count} {word}"),
        };
        format!(
            "{}{}{}; {} reviewed{}{}",
            text::counted(findings, "finding"),
            also(self.not_reproduced.len(), "not reproduced"),
            also(self.refuted.len(), "refuted"),
            text::counted(count(FileStatus::Reviewed), "file"),
            also(count(FileStatus::Skipped), "skipped"),
            also(count(FileStatus::Failed), "failed")
        )
    }
}

impl CoveredFile {
    /// Its path, and the line at which its change begins.
    pub(crate) fn start(&self) -> (&str, u64) {
        (&self.file, self.first_line.unwrap_or(1))
    }

    pub(crate) fn with_reason(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{} ({reason})", self.file),
            None => self.file.clone(),
        }
    }
}

impl ToCards for Coverage {
    fn cards(&self, _: Option<&str>) -> Cards {
        let mut cards = Vec::new();
        for status in [
            FileStatus::Reviewed,
            FileStatus::Skipped,
            FileStatus::Failed,
        ] {
            let files: Vec<String> = self
                .with_status(status)
                .map(CoveredFile::with_reason)
                .collect();
            if !files.is_empty() {
                cards.push(Card::new(
                    status.to_string(),
                    status.to_string(),
                    files.join("\n"),
                ));
            }
        }
        for (finding, number) in self.refuted.iter().zip(1..) {
            let card = Card::new(
                format!("refuted{number}"),
                "refuted",
                finding.line_of_text(),
            );
            cards.push(card.note("because", &finding.grounds.refutation));
        }
        for (finding, number) in self.not_reproduced.iter().zip(1..) {
            let card = Card::new(
                format!("not_reproduced{number}"),
                "not reproduced",
                finding.line_of_text(),
            );
            cards.push(card.note("because", finding.result_of_tests()));
        }
        Cards::new(Layout::List, cards)
    }
}
