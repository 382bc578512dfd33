//! The JUnit file, or the folder of them, that a check writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{MOST_BYTES, junit, too_large};
use crate::check::{TestResults, Tree};
use crate::config::Seconds;
use crate::files::{self, Stamp};
use crate::repo::{Patch, Sources};
use crate::text::encoding;

pub(in crate::check) struct Report {
    given: String,
    path: PathBuf,
    /// The copy's.
    root: PathBuf,
    /// The check's.
    working: PathBuf,
    /// The files that were there before the check.
    stale: BTreeMap<PathBuf, Stamp>,
    /// None in the user's own tree, where nothing is deleted.
    sources: Option<Arc<Sources>>,
    pub(super) patience: Option<Seconds>,
}

impl Report {
    pub(in crate::check) fn new(
        given: &str,
        tree: &Tree,
        root: &Path,
        patience: Option<Seconds>,
    ) -> Self {
        let config = &tree.workspace.config;
        let mut named = PathBuf::new();
        for part in config.root.join(&config.working).join(given).components() {
            match part {
                Component::ParentDir => drop(named.pop()),
                part => named.push(part),
            }
        }
        Self {
            given: given.into(),
            path: root.join(named.strip_prefix(&config.root).unwrap_or(&named)),
            root: root.into(),
            working: config.working.clone(),
            stale: BTreeMap::new(),
            sources: (!config.in_place).then(|| tree.sources.clone()),
            patience,
        }
    }

    /// For a worker, which may have run the check itself.
    pub(in crate::check) fn left_out_of(&self, patch: Patch) -> Patch {
        let mut reports = patch.paths();
        reports.retain(|path| self.holds(&self.root.join(path)));
        patch.without(&reports)
    }

    fn holds(&self, file: &Path) -> bool {
        let is_xml = file.extension().is_some_and(|ending| ending == "xml");
        file == self.path || (is_xml && file.parent() == Some(&self.path))
    }

    fn files(&self) -> BTreeMap<PathBuf, Stamp> {
        let within = self.path.read_dir().into_iter().flatten().flatten();
        let all = within.map(|entry| entry.path()).chain([self.path.clone()]);
        all.filter(|file| self.holds(file) && file.is_file())
            .filter_map(|file| Stamp::at(&file).map(|stamp| (file, stamp)))
            .collect()
    }

    /// A build tool that finds its report up to date runs no test.
    pub(super) fn clear(&mut self) {
        for file in self.files().keys().filter(|file| self.is_leftover(file)) {
            let _ = fs::remove_file(file);
        }
        self.stale = self.files();
    }

    /// A report in the copy itself, and not behind a link, that is none of the project's files.
    fn is_leftover(&self, file: &Path) -> bool {
        let within = super::from_root(&files::resolved(file), &files::resolved(&self.root));
        let is_report =
            |bytes: Vec<u8>| !matches!(junit::cases_in(&encoding::text_of(&bytes)), Ok(None));
        (self.sources.as_ref().zip(within)).is_some_and(|(sources, path)| !sources.holds(&path))
            && fs::metadata(file).is_ok_and(|found| found.len() <= MOST_BYTES)
            && fs::read(file).is_ok_and(is_report)
    }

    pub(super) fn read(&self) -> Result<TestResults, String> {
        let (given, mut files) = (&self.given, self.files());
        files.retain(|file, stamp| self.stale.get(file) != Some(stamp));
        if files.is_empty() {
            return Err(format!("the check has not written {given}"));
        }
        let sizes = files.keys().flat_map(fs::metadata).map(|found| found.len());
        if sizes.sum::<u64>() > MOST_BYTES {
            return Err(too_large(&format!("{given} is")));
        }
        let mut reports = Vec::new();
        for file in files.keys() {
            let bytes = fs::read(file).map_err(|error| format!("{given}: {error}"))?;
            let cases = junit::cases_in(&encoding::text_of(&bytes))
                .map_err(|cause| format!("{given} is no JUnit report: {cause}"))?;
            reports.extend(cases);
        }
        if reports.is_empty() {
            return Err(format!("{given} is no JUnit report: it has no <testsuite>"));
        }
        let mut cases = reports.concat();
        for (_, result) in &mut cases {
            result.file = result.file.take().and_then(|file| self.in_tree(&file));
        }
        Ok(TestResults::of(cases))
    }

    fn in_tree(&self, named: &str) -> Option<String> {
        let places = [self.root.join(&self.working), self.root.clone()];
        let mut files = places.iter().map(|folder| folder.join(named));
        let file = files.find(|file| file.is_file())?;
        super::from_root(&file, &self.root)
    }
}
