//! The files of a review, each with its findings.

use std::collections::{BTreeMap, BTreeSet};

use super::{Room, View, bold, dim, hanging, mark, prose, words};
use crate::run::{Event, Particulars};
use crate::strategy::cards::Cards;
use crate::text;

const CLEAN_FILES_SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Files {
    clean: BTreeSet<String>,
    /// By file: each finding, and what has become of it.
    findings: BTreeMap<String, Vec<(String, Option<&'static str>)>>,
    has_ended: bool,
}

impl View for Files {
    fn take(&mut self, event: &Event) -> bool {
        match &event.particulars {
            Particulars::Read { files, findings } => {
                self.clean.extend(
                    files
                        .iter()
                        .filter(|file| !self.findings.contains_key(*file))
                        .cloned(),
                );
                for (file, finding) in findings {
                    self.clean.remove(file);
                    let own = self.findings.entry(file.clone()).or_default();
                    if own.iter().all(|(other, _)| other != finding) {
                        own.push((finding.clone(), None));
                    }
                }
                true
            }
            Particulars::Ruling { finding, word } => {
                let found = self
                    .findings
                    .values_mut()
                    .flatten()
                    .find(|(own, _)| own == finding);
                found.map(|(_, ruling)| *ruling = Some(word)).is_some()
            }
            _ => false,
        }
    }

    fn lines(&self, room: Room) -> Vec<String> {
        let named = self.clean.iter().take(CLEAN_FILES_SHOWN);
        let mut lines =
            Vec::from_iter(named.map(|file| format!("{} {}", mark(Some(true)), words(file))));
        if self.clean.len() > CLEAN_FILES_SHOWN {
            lines.push(dim(&format!(
                "  and {} more with no finding",
                self.clean.len() - CLEAN_FILES_SHOWN
            )));
        }
        for (file, findings) in self.findings.iter().take(room.height) {
            let refuted = findings
                .iter()
                .filter(|(_, ruling)| *ruling == Some("refuted"))
                .count();
            let mut count = text::counted(findings.len(), "finding");
            if refuted > 0 {
                count += &format!(", {refuted} refuted");
            }
            let file = if file.is_empty() { "in no file" } else { file };
            lines.push(format!(
                "{} {}  {}",
                mark(Some(refuted == findings.len())),
                bold(&words(file)),
                dim(&count)
            ));
            for (finding, ruling) in findings.iter().filter(|_| !self.has_ended) {
                let lead = ruling.map_or("  ".into(), |word| dim(&format!("  {word}: ")));
                lines.extend(hanging(&lead, &prose(finding), room.width, 2));
            }
        }
        lines
    }

    fn conclude(&mut self, _: &Cards) {
        self.has_ended = true;
    }
}
