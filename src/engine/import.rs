//! Brings in what the replaced programs stored. Their files are only read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Engine;
use crate::forge::legacy;
use crate::{Error, Result};

/// The files that have been dealt with. What was imported and then deleted does not come back.
const SEEN: &str = "imported/files";

#[derive(Debug, Default, Serialize)]
pub(crate) struct Imported {
    pub(crate) sessions: usize,
    pub(crate) sops: usize,
    pub(crate) episodes: usize,
    pub(crate) already_here: usize,
    pub(crate) unreadable: Vec<String>,
}

fn json_files(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
        .collect()
}

impl Engine {
    fn old_places(&self) -> (PathBuf, PathBuf) {
        let home = &self.config.places.home;
        (
            home.join(".forge-mcp"),
            home.join(".local/share/reasoning-tools/memory.json"),
        )
    }

    pub(crate) fn import(
        &self,
        forge: Option<PathBuf>,
        memory: Option<PathBuf>,
    ) -> Result<Imported> {
        if let Some(missing) = forge.iter().chain(&memory).find(|path| !path.exists()) {
            return Err(Error::usage(
                format!("{} does not exist", missing.display()),
                "check the path",
            ));
        }
        let (store, library, (usual_forge, usual_memory)) =
            (self.store()?, self.library(), self.old_places());
        let (forge, memory) = (forge.unwrap_or(usual_forge), memory.unwrap_or(usual_memory));
        let mut seen: BTreeSet<String> = store.note(SEEN)?;
        let mut report = Imported::default();
        let mut tally = |path: &Path,
                         result: Result<(usize, usize)>,
                         seen: &mut BTreeSet<String>| match result {
            Ok((new, all)) => {
                report.already_here += all - new;
                seen.insert(path.display().to_string());
                Ok(new)
            }
            Err(error) if error.kind == crate::ErrorKind::Storage => Err(error),
            Err(error) => {
                report.unreadable.push(error.message);
                seen.insert(format!("unreadable {}", path.display()));
                Ok(0)
            }
        };
        let mut counts = [0; 2];
        for (folder, count) in ["sessions", "sops"].into_iter().zip(&mut counts) {
            for path in json_files(&forge.join(folder)) {
                let is_new = match folder {
                    _ if seen.contains(&path.display().to_string()) => Ok(false),
                    "sessions" => legacy::import_session(&store, &path),
                    _ => legacy::import_sop(&library, &path),
                };
                *count += tally(&path, is_new.map(|is_new| (is_new.into(), 1)), &mut seen)?;
            }
        }
        let episodes = if memory.exists() {
            tally(&memory, self.memory()?.import(&memory), &mut seen)?
        } else {
            0
        };
        store.update_note(SEEN, |known: &mut BTreeSet<String>| known.extend(seen))?;
        Ok(Imported {
            sessions: counts[0],
            sops: counts[1],
            episodes,
            ..report
        })
    }

    pub(super) fn with_import_advice(&self, mut error: Error) -> Error {
        error
            .hint
            .extend(self.import_advice().map(|advice| format!("; {advice}")));
        error
    }

    /// A pointer to `rtk import`, while there are old files that it has not looked at.
    pub(crate) fn import_advice(&self) -> Option<&'static str> {
        let (forge, memory) = self.old_places();
        let mut old = json_files(&forge.join("sessions"));
        old.extend(
            json_files(&forge.join("sops"))
                .into_iter()
                .chain(memory.exists().then_some(memory)),
        );
        let seen: BTreeSet<String> = if old.is_empty() {
            return None;
        } else {
            self.store().ok()?.note(SEEN).ok()?
        };
        let is_waiting = |path: &PathBuf| {
            ["", "unreadable "]
                .iter()
                .all(|mark| !seen.contains(&format!("{mark}{}", path.display())))
        };
        old.iter()
            .any(is_waiting)
            .then_some("data from the older tools is waiting: `rtk import` brings it in")
    }
}
