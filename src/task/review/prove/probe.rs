//! Testing the changed files in which no reviewer has seen a grave fault. Their silence is only an opinion too.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

use super::{Prover, Settled};
use crate::diff::{ChangeKind, ChangedFile, Mark, Placement};
use crate::repo::{Neighbourhood, Role};
use crate::run::Flow;
use crate::task::review::view::View;
use crate::task::verdict::{Evidence, Finding, Grounds, Severity};

const SUSPICION: &str = "The change makes this file go wrong on an input that worked before.";

impl Prover<'_> {
    /// Only what is proven is added to `proven`. The files with the most changed lines come first, and those of `tested` are left out.
    pub(in crate::task::review) async fn probe(
        &mut self,
        views: &[View<'_>],
        tested: &[Finding],
        proven: &mut Vec<Finding>,
    ) -> Flow<()> {
        let roles = self.plan.protection.roles();
        let is_open = |file: &ChangedFile| {
            let is_tested = |finding: &Finding| finding.file.as_ref() == Some(&file.path);
            file.kind == ChangeKind::Modified
                && roles.of(&file.path) == Role::Source
                && !tested.iter().any(is_tested)
        };
        let changed_lines = |file: &ChangedFile| {
            let is_change = |mark| matches!(mark, Mark::Added | Mark::Removed);
            file.lines().filter(|line| is_change(line.mark)).count()
        };
        let pieces = (views.iter())
            .flat_map(|view| view.part.files().map(move |file| (view, file)))
            .filter(|(_, file)| is_open(file))
            .sorted_by_key(|(_, file)| Reverse(changed_lines(file)))
            .unique_by(|(_, file)| &file.path);
        let mut probes_left = self.review.max_probes;
        for ((view, file), number) in Vec::from_iter(pieces).into_iter().zip(1..) {
            if probes_left == 0 {
                break;
            }
            let Some(mut finding) = suspicion_of(file, view) else {
                continue;
            };
            let name = format!("probe/{number}");
            let near = self.neighbourhood(&name, &finding, view).await?;
            if !self.has_tests_in_language_of(&file.path, &near) {
                continue;
            }
            probes_left -= 1;
            let settled = match self.case_of(&name, near, &finding, view).await? {
                Ok(case) => self.try_tests(&case).await?,
                Err(obstacle) => Settled::Untested(obstacle),
            };
            let comment = match settled {
                Settled::Proven(test) => {
                    finding.grounds.evidence = Some(Evidence::Proven);
                    finding.grounds.test = Some(test);
                    let comment = format!("proven: {}", finding.line_of_text());
                    proven.push(finding);
                    comment
                }
                Settled::Unproven(passed, _) => {
                    format!("{}: no fault is proven, and {passed} tests pass", file.path)
                }
                Settled::Untested(obstacle) => {
                    let path = &file.path;
                    (self.run).warn(&format!("{path} is only read, and not tested: {obstacle}"));
                    continue;
                }
            };
            (self.run).comment_on(&format!("{name}/settled"), "tester", &comment);
        }
        Ok(())
    }

    fn has_tests_in_language_of(&self, path: &str, near: &Neighbourhood) -> bool {
        let sample = near.sample.iter().map(|(path, _)| path.as_str());
        let mut tests = sample.chain(self.sides.test_files());
        tests.any(|test| Path::new(test).extension() == Path::new(path).extension())
    }
}

/// At the first added line, or else the first removed one. None if no line has changed.
fn suspicion_of(file: &ChangedFile, view: &View<'_>) -> Option<Finding> {
    let first = |mark| file.lines().find(|line| line.mark == mark);
    let line = first(Mark::Added).or_else(|| first(Mark::Removed))?;
    let finding = Finding {
        text: SUSPICION.into(),
        file: Some(file.path.clone()),
        line: Some(line.number),
        quote: Some(line.text.into()),
        severity: Severity::High,
        grounds: Grounds::default(),
    };
    let mut finding = finding.placed(std::slice::from_ref(file), &view.plan.change.files);
    let whole = (view.plan.change.files.iter()).find(|whole| whole.path == file.path)?;
    let added = whole.lines().filter(|line| line.mark == Mark::Added);
    if whole.hunks.len() > 1 || added.count() > 1 {
        finding.grounds.placement = Some(Placement::Ambiguous);
    }
    Some(finding)
}
