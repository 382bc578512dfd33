//! Which of the entries under a named folder belong to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::git;
use crate::repo::ignored::Rules;

/// Repositories ignore these kinds of file for their bulk, as in `*.log`. Whoever names their folder means them.
const RECORDS: [&str; 12] = [
    "log", "out", "err", "trace", "txt", "md", "csv", "tsv", "json", "jsonl", "ndjson", "xml",
];
/// A name that only a rule for everything in a folder matches.
const ANY_NAME: &str = "rtk-any-name";

/// What keeps an untracked entry, and all below it, from being read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cover {
    None,
    Hidden,
    Ignored,
}

/// Paths are given from the named folder.
pub(super) struct Scope {
    /// Of the repository, or else of the disk.
    top: PathBuf,
    /// The named folder, from the top.
    folder: PathBuf,
    git_rules: Rules,
    /// Those of `.ignore` files, which are written for tools such as rtk, and so hold for tracked files too.
    own_rules: Rules,
    /// Files, and the folders that hold them.
    tracked: BTreeSet<PathBuf>,
}

impl Scope {
    /// `real` has its links resolved.
    pub(super) fn of(real: &Path) -> Self {
        let repository = crate::files::repository_around(real);
        let top = repository.or(real.ancestors().last()).unwrap_or(real);
        let folder = real.strip_prefix(top).unwrap_or(real);
        let mut tracked = BTreeSet::new();
        for file in git::tracked_files(top) {
            if let Ok(within) = file.strip_prefix(folder) {
                tracked.extend(within.ancestors().map(Path::to_owned));
            }
        }
        let mut scope = Self {
            top: top.into(),
            folder: folder.into(),
            git_rules: Rules::for_tree(top),
            own_rules: Rules::default(),
            tracked,
        };
        for above in folder.ancestors() {
            scope.read_rules(above);
        }
        // Rules that ignore the whole folder say nothing of what matters in it.
        let any_file = folder.join(ANY_NAME);
        if repository != Some(real) && scope.git_rules.ignore(&any_file, false) {
            scope.git_rules = Rules::only_usual();
        }
        if repository != Some(real) && scope.own_rules.ignore(&any_file, false) {
            scope.own_rules = Rules::default();
        }
        scope
    }

    /// Takes in the rules of a folder below the named one.
    pub(super) fn enter(&mut self, folder: &Path) {
        self.read_rules(&self.folder.join(folder));
    }

    fn read_rules(&mut self, from_top: &Path) {
        self.git_rules.enter(&self.top, from_top, &[".gitignore"]);
        self.own_rules.enter(&self.top, from_top, &[".ignore"]);
    }

    /// What covers the entry, given what covers its folder; and whether git's tracking has it read all the same.
    pub(super) fn cover(&self, path: &Path, is_folder: bool, above: Cover) -> (Cover, bool) {
        let from_top = self.folder.join(path);
        let own_rule = self.own_rules.rule_for(&from_top, is_folder);
        if own_rule.is_some_and(|rule| !rule.is_whitelist()) {
            return (Cover::Ignored, false);
        }
        let name = path.file_name().unwrap_or_default();
        let is_ignored = self.git_ignores(&from_top, is_folder)
            || (is_folder && files::is_generated(&self.top.join(&from_top)))
            || name == ".gitignore"
            || name == ".ignore";
        let own = match own_rule {
            Some(_) => Cover::None,
            None if is_ignored => Cover::Ignored,
            None if name.as_encoded_bytes().starts_with(b".") => Cover::Hidden,
            None => Cover::None,
        };
        (own.max(above), self.tracked.contains(path))
    }

    fn git_ignores(&self, from_top: &Path, is_folder: bool) -> bool {
        let Some(rule) = self.git_rules.rule_for(from_top, is_folder) else {
            return false;
        };
        let named = self.top.join(&self.folder);
        let is_from_above =
            named != self.top && rule.from().is_some_and(|file| !file.starts_with(&named));
        let last_part = rule.original().rsplit('/').next().unwrap_or_default();
        let kind = last_part
            .strip_prefix("*.")
            .and_then(|ending| ending.split(['.', '*']).next());
        let is_meant =
            !is_folder && is_from_above && kind.is_some_and(|kind| RECORDS.contains(&kind));
        !rule.is_whitelist() && !is_meant
    }
}
