//! The client's record of a conversation. Its format is each client's own, so it is only searched.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use aho_corasick::AhoCorasick;

pub(super) struct Transcript {
    path: PathBuf,
    /// None on a file system that does not tell.
    pub(super) began: Option<SystemTime>,
}

impl Transcript {
    pub(super) fn at(path: &Path) -> Option<Self> {
        let found = path
            .metadata()
            .ok()
            .filter(|found| found.is_file() && found.len() > 0)?;
        Some(Self {
            path: path.into(),
            began: found.created().ok(),
        })
    }

    /// The places in `phrases` of those that it holds.
    pub(super) fn which_of(&self, phrases: impl Iterator<Item = String>) -> BTreeSet<usize> {
        let (Ok(search), Ok(file)) = (AhoCorasick::new(phrases), File::open(&self.path)) else {
            return BTreeSet::new();
        };
        let found = search.stream_find_iter(file).map_while(Result::ok);
        found.map(|found| found.pattern().as_usize()).collect()
    }
}
