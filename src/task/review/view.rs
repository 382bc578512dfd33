//! What is shown with one part of a change: to its reviewer, and to whoever looks into a finding of theirs.

use std::sync::Arc;

use super::ReviewPlan;
use super::portion::{self, Portion};
use crate::diff::{ChangedFile, Commit};
use crate::run::{Brief, Run, Source};
use crate::strategy::parts::Room;
use crate::task::verdict::Finding;
use crate::text;

const MESSAGES: &str = "commit messages, which tell what is meant and prove nothing";
const CLAIM_CHARS: usize = 2000;

pub(super) struct View<'a> {
    pub(super) plan: &'a ReviewPlan,
    pub(super) part: Portion<'a>,
    pub(super) room: Room,
}

impl View<'_> {
    /// A scope that opens with it and then `more`, and the digest by which an earlier run's work on the same is known.
    pub(super) fn scope(&self, run: &Run, name: &str, more: Vec<Source>) -> (Run, String) {
        let (code, messages) = (self.part.numbered(), self.messages());
        let room_for_list = self.room.spare_bytes().saturating_sub(messages.len());
        let mut brief = Brief::clone(run.brief());
        (brief.context).extend((!messages.is_empty()).then(|| Source::new(MESSAGES, messages)));
        let (shared, system) = (brief.shared_text(), brief.system.as_deref());
        // The list of files is left out, or one more file would make every part new.
        let known_by = [&*shared, system.unwrap_or_default(), &code].into_iter();
        let known_by = known_by.chain(more.iter().map(|source| source.text.as_str()));
        let subject = text::digest(&Vec::from_iter(known_by));
        let listed = portion::list_of_files(&self.plan.change, room_for_list);
        brief.context.extend([
            Source::new("all changed files", listed),
            Source::new("the lines to review", code),
        ]);
        brief.context.extend(more);
        (run.scope(name, &Arc::new(brief)), subject)
    }

    /// Only of the commits that touch its own files, so that any other leaves it as it was.
    fn messages(&self) -> String {
        let touches = |commit: &&Commit| {
            let mut files = self.part.files();
            files.any(|file| commit.files.contains(&file.path))
        };
        let commits = self.plan.commits.iter().filter(touches);
        let all = itertools::join(commits.map(|commit| &commit.message), "\n\n---\n");
        let shown = all.floor_char_boundary(self.room.spare_bytes() / 2);
        match all.len() - shown {
            0 => all,
            left_out => all[..shown].to_owned() + &text::cut_mark(left_out, "byte"),
        }
    }

    /// The pieces that it shows of the finding's file.
    pub(super) fn pieces_of<'b>(
        &'b self,
        finding: &'b Finding,
    ) -> impl Iterator<Item = &'b ChangedFile> {
        (self.part.files()).filter(|file| Some(&file.path) == finding.file.as_ref())
    }
}

/// A finding in each of its wordings, as it is put to a model.
pub(super) fn claims_of(finding: &Finding) -> String {
    let place = finding.place().unwrap_or("the change".into());
    let quote = (finding.quoted()).map_or(String::new(), |quote| format!(", `{}`", quote.trim()));
    let claim = |claim: &String| {
        let claim = text::clip_middle(claim, CLAIM_CHARS);
        format!("Claim about {place}{quote}: {claim}\n")
    };
    let claims = [&finding.text].into_iter().chain(&finding.grounds.also);
    claims.map(claim).collect()
}
