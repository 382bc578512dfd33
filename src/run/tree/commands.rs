//! The user's commands on a tree: the check, the one that gives a score, and the worker.

use crate::check::{CheckResult, Focus, Job, Quantity, Score};
use crate::repo::{Patch, Purpose, Uncommitted, Undo};
use crate::run::journal::Found;
use crate::run::tree_entry::TreeEntry;
use crate::run::{Flow, JournalEntry, Run};
use crate::text;

/// The start of the keys of results that are kept by their patch, whichever scope asks.
const BY_PATCH: &str = "tree/";

impl Run {
    /// Runs the check with `patch`, once for each `name`.
    pub(crate) async fn try_patch(
        &self,
        name: &str,
        patch: &Patch,
        purpose: Purpose,
    ) -> Flow<CheckResult> {
        self.try_tests(name, patch, purpose, &Focus::default())
            .await
    }

    /// The same, where `name` must tell one `focus` from another.
    pub(crate) async fn try_tests(
        &self,
        name: &str,
        patch: &Patch,
        purpose: Purpose,
        focus: &Focus,
    ) -> Flow<CheckResult> {
        let tree = self.tree().await?;
        let job = tree.map(|tree| Job::CheckPatch(tree, patch, purpose, focus));
        self.result_for_patch(name, patch, job).await
    }

    /// Writes down a patch that has not been confirmed, so that it can still be applied.
    pub(crate) async fn keep_patch(&self, patch: &Patch) {
        let key = format!("{BY_PATCH}{}/kept", patch.digest());
        let kept = CheckResult {
            patch: patch.clone(),
            ..CheckResult::default()
        };
        if !patch.is_empty() && !self.is_replay() && self.recorded(&key, &patch.digest()).is_none()
        {
            self.write_down(&key, patch.digest(), Found::Tree(TreeEntry::Command(kept)))
                .await;
        }
    }

    /// It is not written down, since it may hold secret files, and the commit gives it again.
    pub(crate) async fn undo(&self, commit: &str, besides: &Uncommitted) -> Flow<Undo> {
        let tree = self.tree_at_hand().await?;
        Ok(self
            .unless_stopped(tree.workspace.undo(commit, besides))
            .await??)
    }

    /// One reading for each `name`, where the check has run with `patch` for `purpose`. The inner error says why there is none.
    pub(crate) async fn measure(
        &self,
        name: &str,
        patch: &Patch,
        quantity: Quantity,
        purpose: Purpose,
    ) -> Flow<Result<Score, String>> {
        let tree = self.tree_unless_replay().await?;
        let job = tree.map(|tree| Job::ScorePatch(tree, patch, purpose, quantity));
        let result = self.result_for_patch(name, patch, job).await?;
        Ok(result.scored())
    }

    async fn result_for_patch(
        &self,
        name: &str,
        patch: &Patch,
        job: Option<Job<'_>>,
    ) -> Flow<CheckResult> {
        let key = format!("{BY_PATCH}{}/{name}", patch.digest());
        self.result_of(key, patch.digest(), job).await
    }

    /// Has the user's worker do `task` on the tree with `parent`. A fault says why its patch is not taken.
    pub(crate) async fn work(
        &self,
        attempt: usize,
        task: &str,
        parent: &Patch,
    ) -> Flow<CheckResult> {
        let job = self.tree_unless_replay().await?.map(|tree| Job::Work {
            tree,
            parent,
            task,
            attempt,
        });
        let hash = text::digest(&[task, &parent.digest()]);
        self.result_of(self.key("work"), hash, job).await
    }

    /// For a replay that has left its recording: the confirmed patch with this text, once the check has seen it again.
    pub(crate) async fn confirm_recorded(&self, patch_text: &str) -> Flow<Option<Patch>> {
        let confirms = |(key, entry): (&String, &JournalEntry)| {
            let CheckResult { passed, patch, .. } = entry.found.clone().into_result()?;
            let is_meant = passed && !patch.is_empty() && patch.has_text(patch_text);
            (key.starts_with(BY_PATCH) && is_meant).then(|| (key.clone(), patch))
        };
        let confirmed = self.progress().journal.entries.iter().find_map(confirms);
        let Some((key, patch)) = confirmed else {
            return Ok(None);
        };
        if let Some(tree) = self.tree().await? {
            let all = Focus::default();
            let job = Job::CheckPatch(tree, &patch, Purpose::Confirmation, &all);
            self.recheck(key, &job, true).await?;
        }
        Ok(Some(patch))
    }
}
