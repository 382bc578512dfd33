//! Running the check on trees that are not written down, since they may hold secrets. Only the results are, so a replay
//! without a check needs none of these trees, and gets empty ones.

use crate::check::{CheckResult, Focus, Job};
use crate::repo::patch::File;
use crate::repo::{Patch, Purpose, Uncommitted};
use crate::run::{Flow, Run};

impl Run {
    /// From the working tree to `commit`.
    pub(crate) async fn way_back_to(&self, commit: &str) -> Flow<Patch> {
        Ok(match self.tree().await? {
            Some(_) => self.undo(commit, &Uncommitted::default()).await?.patch,
            None => Patch::default(),
        })
    }

    pub(crate) async fn file_in_tree(&self, path: &str) -> Flow<Option<File>> {
        let sources = self.tree().await?.map(|tree| tree.sources);
        let path = path.to_owned();
        self.aside(move || sources?.file(&path)).await
    }

    /// `name` must tell one `patch` and `focus` from another.
    pub(crate) async fn try_unrecorded(
        &self,
        name: &str,
        patch: &Patch,
        focus: &Focus,
    ) -> Flow<CheckResult> {
        let tree = self.tree().await?;
        let job = tree.map(|tree| Job::CheckPatch(tree, patch, Purpose::Attempt, focus));
        (self.result_of(format!("unrecorded/{name}"), name.into(), job)).await
    }
}
