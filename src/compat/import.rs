//! Brings in what the replaced programs stored. Their files are only read.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::{forge_files, memory_file};
use crate::forge::library::Library;
use crate::store::Store;
use crate::sync::blocking;
use crate::{Error, ErrorKind, Result};

/// The note of the files that have been dealt with. What was imported and then deleted does not come back.
const SEEN: &str = "imported/files";

#[derive(Debug, Default, Serialize)]
pub(crate) struct Imported {
    pub(crate) sessions: usize,
    pub(crate) sops: usize,
    pub(crate) episodes: usize,
    pub(crate) already_here: usize,
    pub(crate) unreadable: Vec<String>,
    #[serde(skip)]
    seen: BTreeSet<String>,
}

impl Imported {
    /// Counts a file that held `all` items, and gives how many of them were new. Only a failure to store ends the import.
    fn count(&mut self, path: &Path, new_and_all: Result<(usize, usize)>) -> Result<usize> {
        match new_and_all {
            Ok((new, all)) => {
                self.already_here += all - new;
                self.seen.insert(mark_of_read(path));
                Ok(new)
            }
            Err(error) if error.kind == ErrorKind::Storage => Err(error),
            Err(error) => {
                self.unreadable.push(error.message);
                self.seen.insert(mark_of_unreadable(path));
                Ok(0)
            }
        }
    }

    /// Imports each file in `folder` that holds one item. `import` says whether that was new.
    fn count_folder(
        &mut self,
        folder: &Path,
        import: impl Fn(&Path) -> Result<bool>,
    ) -> Result<usize> {
        let mut new = 0;
        let paths = match json_files(folder) {
            Ok(paths) => paths,
            Err(error) => {
                self.unreadable
                    .push(format!("{}: {error}", folder.display()));
                return Ok(0);
            }
        };
        for path in paths {
            let is_new = if self.seen.contains(&mark_of_read(&path)) {
                Ok(false)
            } else {
                import(&path)
            };
            new += self.count(&path, is_new.map(|is_new| (is_new.into(), 1)))?;
        }
        Ok(new)
    }
}

fn mark_of_read(path: &Path) -> String {
    path.display().to_string()
}

fn mark_of_unreadable(path: &Path) -> String {
    format!("unreadable {}", path.display())
}

fn json_files(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    if !folder.try_exists()? {
        return Ok(BTreeSet::new());
    }
    let paths = folder.read_dir()?.map_ok(|entry| entry.path());
    paths
        .filter_ok(|path| path.extension().is_some_and(|ending| ending == "json"))
        .collect()
}

pub(crate) struct OldFiles {
    /// forge-think's folder.
    forge: PathBuf,
    memory: PathBuf,
}

impl OldFiles {
    /// One that is not given is sought in its usual place under `home`.
    pub(crate) fn find(
        home: &Path,
        forge: Option<PathBuf>,
        memory: Option<PathBuf>,
    ) -> Result<Self> {
        if let Some(missing) = forge.iter().chain(&memory).find(|path| !path.exists()) {
            return Err(Error::usage(
                format!("{} does not exist", missing.display()),
                "check the path",
            ));
        }
        Ok(Self {
            forge: forge.unwrap_or_else(|| home.join(".forge-mcp")),
            memory: memory.unwrap_or_else(|| home.join(".local/share/reasoning-tools/memory.json")),
        })
    }

    /// `lessons` is opened only if there are some.
    pub(crate) async fn import(
        self,
        store: &Store,
        library: Library,
        lessons: impl Future<Output = Result<&Store>>,
    ) -> Result<Imported> {
        let Self { forge, memory } = self;
        let import_forge = store.with(move |db| {
            let mut report = Imported {
                seen: db.note(SEEN)?,
                ..Imported::default()
            };
            report.sessions = report.count_folder(&forge.join("sessions"), |path| {
                forge_files::import_session(db, path)
            })?;
            report.sops = report.count_folder(&forge.join("sops"), |path| {
                forge_files::import_sop(&library, path)
            })?;
            Ok(report)
        });
        let mut report = import_forge.await?;
        if memory.try_exists().unwrap_or(true) {
            let imported = memory_file::import(lessons.await?, memory.clone()).await;
            report.episodes = report.count(&memory, imported)?;
        }
        let seen = std::mem::take(&mut report.seen);
        let note = store
            .with(|db| db.update_note(SEEN, |known: &mut BTreeSet<String>| known.extend(seen)));
        note.await?;
        Ok(report)
    }
}

/// A pointer to `rtk import`, while there are old files that it has not looked at. `store` is opened only if there are any.
pub(crate) async fn advice(
    home: &Path,
    store: impl Future<Output = Result<&Store>>,
) -> Option<&'static str> {
    let OldFiles { forge, memory } = OldFiles::find(home, None, None).ok()?;
    let find_old = blocking(move || {
        let mut old = json_files(&forge.join("sessions")).unwrap_or_default();
        old.extend(json_files(&forge.join("sops")).unwrap_or_default());
        old.extend(memory.exists().then_some(memory));
        Ok(old)
    });
    let old = find_old.await.ok().filter(|old| !old.is_empty())?;
    let seen: BTreeSet<String> = store.await.ok()?.with(|db| db.note(SEEN)).await.ok()?;
    let is_waiting = |path: &PathBuf| {
        !seen.contains(&mark_of_read(path)) && !seen.contains(&mark_of_unreadable(path))
    };
    old.iter()
        .any(is_waiting)
        .then_some("data from the older tools is waiting: `rtk import` brings it in")
}
