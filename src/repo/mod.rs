//! Working on a user's tree without touching it: private copies, edits and patches.

mod apply;
mod arrival;
mod config;
mod copy;
pub(crate) mod diff;
pub(crate) mod disk;
mod edit;
mod excerpts;
pub(crate) mod history;
pub(crate) mod ignored;
mod in_place;
mod lease;
mod merge;
mod neighbours;
mod original;
pub(crate) mod patch;
pub(crate) mod patterns;
mod protection;
mod python;
mod relocate;
mod scratch;
mod sources;
mod staged;
mod stripped;
mod subfolder;
mod uncommitted;
mod undo;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use tokio_util::sync::CancellationToken;

pub(crate) use self::apply::apply;
pub(crate) use self::arrival::{Arrival, Span};
pub(crate) use self::config::WorkspaceConfig;
use self::copy::{Use, WorkingCopy};
pub(crate) use self::diff::PatchText;
pub(crate) use self::edit::{Basis, Edits};
pub(crate) use self::excerpts::outline::{names_defined_in, words};
pub(crate) use self::excerpts::{Clues, Excerpt, Excerpts};
use self::in_place::InPlace;
pub(crate) use self::lease::{Lease, Purpose};
pub(crate) use self::neighbours::{Inquiry, Neighbourhood};
use self::original::{Listing, Original};
pub(crate) use self::patch::Patch;
pub(crate) use self::protection::scripts::reached_by as scripts_run_by;
pub(crate) use self::protection::{Age, Protection, Role, Roles};
use self::relocate::Relocation;
pub(crate) use self::scratch::{Scratch, TemporaryFolder};
pub(crate) use self::sources::{Lookup, Patched, Sources};
pub(crate) use self::uncommitted::Uncommitted;
pub(crate) use self::undo::Undo;
use crate::sync::{blocking, lock};
use crate::{Error, Result, files};

/// Of a file that is read or changed, and of all the files that one patch changes.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_PATCH_BYTES: u64 = 32 << 20;

/// It makes nothing until it is first used, and must be closed.
pub(crate) struct Workspace {
    pub(crate) config: WorkspaceConfig,
    /// rtk's own data folder.
    data: PathBuf,
    opened: Mutex<Option<Arc<Opened>>>,
    warnings: Mutex<Vec<String>>,
    stop: CancellationToken,
    /// Work on the disk holds it for reading. That work outlives a run that is stopped, and closing waits for it.
    busy: RwLock<()>,
    only_tree: tokio::sync::Mutex<()>,
}

struct Opened {
    scratch: Scratch,
    sources: Arc<Sources>,
    in_place: Option<Arc<InPlace>>,
    /// The folders of the user's tree that Python imports from.
    editable: Vec<PathBuf>,
    poetry_environment: Option<PathBuf>,
    idle: Mutex<Vec<WorkingCopy>>,
    copies_made: AtomicUsize,
}

impl Workspace {
    pub(crate) fn new(config: WorkspaceConfig, data: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            config,
            data,
            opened: Mutex::default(),
            warnings: Mutex::default(),
            stop: CancellationToken::new(),
            busy: RwLock::default(),
            only_tree: tokio::sync::Mutex::default(),
        })
    }

    /// The first call takes the sources as they are then. `check` may name a Python environment.
    pub(crate) async fn open(self: &Arc<Self>, check: &str) -> Result<Arc<Sources>> {
        let commands = format!(
            "{check} {}",
            self.config.measure.as_deref().unwrap_or_default()
        );
        self.on_disk(move |workspace| {
            let mut opened = lock(&workspace.opened);
            let opened = match &*opened {
                Some(opened) => opened,
                None => opened.insert(Arc::new(workspace.take_sources(&commands)?)),
            };
            Ok(opened.sources.clone())
        })
        .await
    }

    /// It differs once an ignored file does that is no cache, as when a package is installed. It must be open.
    pub(crate) async fn state_of_ignored(self: &Arc<Self>) -> Result<String> {
        self.on_disk(|workspace| {
            let (opened, own) = (workspace.opened()?, files::resolved(&workspace.data));
            let paths = opened.sources.original.listing.ignored.iter();
            Ok(ignored::state_of(
                paths.map(|path| workspace.config.root.join(path)),
                &own,
            ))
        })
        .await
    }

    pub(crate) fn warn(&self, warning: &str) {
        lock(&self.warnings).push(warning.into());
    }

    /// Those that have not been taken yet.
    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// Ends every program, removes the copies, and puts back a tree that was worked on in place. What `to_apply`
    /// brings back there is not reported as undone.
    pub(crate) async fn close(self: Arc<Self>, to_apply: Patch) -> Result<()> {
        self.stop.cancel();
        blocking(move || {
            let _quiet = self.busy.write().unwrap_or_else(PoisonError::into_inner);
            let Some(opened) = lock(&self.opened).take() else {
                return Ok(());
            };
            scratch::end_programs(&opened.scratch.folder);
            let (scratch, sources) = (&opened.scratch, &opened.sources);
            if let Some(in_place) = &opened.in_place {
                let tree = lock(&opened.idle).pop().unwrap_or_else(|| in_place.tree());
                let warnings =
                    in_place
                        .end(&tree, &sources.original, &to_apply)
                        .map_err(|error| {
                            Error::storage(
                                format!(
                                    "{} cannot be put back: {error}",
                                    self.config.root.display()
                                ),
                                "mend that, and the next run here puts it back",
                            )
                        })?;
                lock(&self.warnings).extend(warnings);
            }
            (scratch.remove()).map_err(|error| files::unwritable(&scratch.folder, error))
        })
        .await
    }

    async fn on_disk<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let workspace = self.clone();
        blocking(move || {
            let _busy = workspace.busy.read().unwrap_or_else(PoisonError::into_inner);
            original::ensure_wanted(&workspace.stop).and_then(|()| work(&workspace)).map_err(|error| {
                Error::storage(
                    format!("cannot work on {}: {error}", workspace.config.root.display()),
                    "see that its files can be read, that .gitignore names what is no source, and that TMPDIR has room",
                )
            })
        })
        .await
    }

    fn take_sources(&self, commands: &str) -> io::Result<Opened> {
        let root = &self.config.root;
        let backup = self.claim_backup()?;
        let own = [self.data.clone(), std::env::temp_dir()].map(|path| files::resolved(&path));
        let mut listing = Listing::of(root, &own)?;
        listing.leave_out(disk::own_output_among(root, listing.files.keys()));
        let poetry_environment =
            python::poetry_environment(commands, &root.join(&self.config.working))
                .filter(|environment| !self.config.in_place && !environment.starts_with(root));
        let editable = python::editable_folders(
            root,
            listing.files.keys(),
            commands,
            poetry_environment.as_deref(),
        );
        let scratch = backup.map_or_else(Scratch::temporary, Ok)?;
        let taken = if self.config.in_place {
            InPlace::begin(root, listing, &scratch, &own, &self.stop).map(
                |(held, original, warning)| {
                    lock(&self.warnings).extend(warning);
                    (Some(held), original)
                },
            )
        } else {
            let folder = scratch.folder.join("original");
            Original::take(root, listing, folder, &self.stop).map(|original| (None, original))
        };
        let (in_place, original) = taken.inspect_err(|_| drop(scratch.remove()))?;
        let mut idle = Vec::from_iter(in_place.as_ref().map(InPlace::tree));
        for tree in &mut idle {
            tree.stamp_all(&original)?;
        }
        Ok(Opened {
            scratch,
            sources: Arc::new(Sources::new(root, original, self.config.working.clone())),
            in_place,
            editable,
            poetry_environment,
            idle: Mutex::new(idle),
            copies_made: AtomicUsize::new(0),
        })
    }

    /// Puts back what a killed run has left in the tree. Gives the place for a backup, if this run works in place too.
    fn claim_backup(&self) -> io::Result<Option<Scratch>> {
        let (data, root) = (&self.data, &self.config.root);
        lock(&self.warnings).extend(apply::recover(data, root)?);
        if !self.config.in_place && !in_place::has_backup(data, root) {
            return Ok(None);
        }
        let backup = in_place::claim(data, root)?;
        lock(&self.warnings).extend(in_place::recover(root, &backup)?);
        if self.config.in_place {
            return Ok(Some(backup));
        }
        backup.remove().map(|()| None)
    }

    fn opened(&self) -> io::Result<Arc<Opened>> {
        lock(&self.opened)
            .clone()
            .ok_or_else(|| io::Error::other("it is not open"))
    }

    /// An idle copy, or else a new one. This blocks.
    fn take_copy(&self, opened: &Opened, used_for: Use) -> io::Result<WorkingCopy> {
        let original = &opened.sources.original;
        if let Some(in_place) = &opened.in_place {
            let tree = lock(&opened.idle).pop().unwrap_or_else(|| in_place.tree());
            if used_for == Use::Confirmation {
                in_place.sweep(&tree, original)?;
            }
            return Ok(tree);
        }
        if used_for == Use::Confirmation {
            let used: Vec<WorkingCopy> = lock(&opened.idle)
                .extract_if(.., |copy| copy.used_for != Use::Confirmation)
                .collect();
            for copy in used {
                disk::remove(&copy.roots.to)?;
            }
        } else if used_for != Use::ModelsCommand {
            let is_for_workers = |used_for: Use| used_for == Use::Workers;
            let suits =
                |copy: &mut WorkingCopy| is_for_workers(copy.used_for) == is_for_workers(used_for);
            let mut idle = lock(&opened.idle);
            if let Some(newest) = idle.iter_mut().rposition(suits) {
                return Ok(idle.remove(newest));
            }
        }
        // Some projects go by the name of their folder.
        let number = opened.copies_made.fetch_add(1, Ordering::Relaxed);
        let name = self.config.root.file_name().unwrap_or("tree".as_ref());
        let folder = opened.scratch.folder.join(number.to_string()).join(name);
        let roots =
            Relocation::new(&self.config.root, &folder).without(files::resolved(&self.data));
        let (copy, warnings) = WorkingCopy::make(original, roots, used_for, &self.stop)?;
        lock(&self.warnings).extend(warnings);
        Ok(copy)
    }
}

impl Sources {
    /// The files where they lie, for work that changes nothing. This blocks.
    pub(crate) fn to_read(root: &Path) -> io::Result<Self> {
        let original = Original::at(root.into(), Listing::of(root, &[])?);
        Ok(Self::new(root, original, PathBuf::new()))
    }

    /// It differs once any source does.
    pub(crate) fn fingerprint(&self) -> String {
        self.fingerprint_with(&Patch::default())
    }

    /// The same for any two sources that are alike once they are patched.
    pub(crate) fn fingerprint_with(&self, patch: &Patch) -> String {
        format!("{:032x}", self.original.fingerprint_with(patch))
    }

    /// The paths at which they are not as `patch` found them. This blocks.
    pub(crate) fn changed_since(&self, patch: &Patch) -> Vec<String> {
        apply::changed_since(&self.original.folder, patch)
    }

    pub(crate) fn holds(&self, path: &str) -> bool {
        self.original.listing.files.contains_key(Path::new(path))
    }
}

/// Replaces `from` where it is a whole path or the start of one, and not the start of a neighbour's name.
fn with_root_replaced(text: &str, from: &str, to: &str) -> String {
    let mut pieces = text.split(from);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let goes_on = piece.starts_with(|c: char| c.is_alphanumeric() || "-_.".contains(c));
        replaced += if goes_on { from } else { to };
        replaced += piece;
    }
    replaced
}
