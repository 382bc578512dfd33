//! The copy in which a model's own command runs. It lacks what no model may see, and serves once.

use std::io;
use std::path::Path;
use std::sync::Arc;

use ignore::WalkBuilder;
use tokio_util::sync::CancellationToken;

use super::copy::Use;
use super::relocate::Relocation;
use super::{Lease, Patch, Workspace, disk, scratch};
use crate::{Result, files, secrets};

impl Workspace {
    /// A new copy that is set to `patch`, and has no secret files.
    pub(crate) async fn lease_stripped(self: &Arc<Self>, patch: &Patch) -> Result<Lease> {
        let lease = self.lease_for(patch, Use::ModelsCommand).await?;
        let patched = patch.paths();
        self.on_disk(move |workspace| {
            let (sources, root) = (&workspace.opened()?.sources, lease.root());
            let listed = sources
                .original
                .listing
                .files
                .keys()
                .map(|path| root.join(path));
            let all = Vec::from_iter(listed.chain(patched.iter().map(|path| root.join(path))));
            for path in secrets::secret_among(all.iter().map(AsRef::as_ref)) {
                disk::remove(path)?;
            }
            for path in &sources.encrypted {
                disk::remove(&root.join(path))?;
            }
            Ok(lease)
        })
        .await
    }

    /// Ends what still runs in the copy, and removes it.
    pub(crate) async fn discard(self: &Arc<Self>, lease: Lease) -> Result<()> {
        self.on_disk(move |_| {
            scratch::end_programs(lease.root());
            // Closing the workspace removes what is left.
            let _ = disk::remove(lease.root());
            Ok(())
        })
        .await
    }

    /// Commands take turns, since a project's tests may need a port or a database to themselves.
    pub(crate) async fn commands_turn(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.only_tree.lock().await
    }
}

/// Installed packages and build caches are needed to run anything. Whatever else is ignored may be the user's own data.
pub(super) fn bring_if_made_by_tool(
    roots: &Relocation,
    path: &Path,
    stop: &CancellationToken,
) -> io::Result<()> {
    let from = roots.from.join(path);
    let is_installed =
        path.ends_with("node_modules") || path.extension().is_some_and(|end| end == "egg-info");
    if !is_installed && !files::is_generated(&from) {
        return Ok(());
    }
    roots.bring_ignored(path, Use::ModelsCommand, stop)?;
    let to = roots.to.join(path);
    // What lies behind a link is the user's.
    if to.is_symlink() {
        return Ok(());
    }
    for entry in WalkBuilder::new(to)
        .standard_filters(false)
        .build()
        .flatten()
    {
        let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
        let may_be_secret = is_file && secrets::is_secret(entry.path(), b"");
        if entry.file_name() == ".git" || (may_be_secret && secrets::is_secret_file(entry.path())) {
            disk::remove(entry.path())?;
        }
    }
    Ok(())
}
