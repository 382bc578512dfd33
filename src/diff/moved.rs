//! Files whose content comes from a secret file. Git sees no rename where one side is stored encrypted.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::{ChangeKind, ChangeSet, ChangedFile, Skip};
use crate::secrets;

impl ChangeSet {
    /// Those that no tool may read, beside the files that are secret by themselves.
    pub(crate) fn secret_paths(&self) -> impl Iterator<Item = &str> {
        let secret = |file: &&ChangedFile| file.was_secret || file.skipped == Some(Skip::Secret);
        self.files.iter().filter(secret).map(|file| &*file.path)
    }

    /// Marks what is renamed from a secret name, and withholds each file that gains half the lines of a secret file
    /// that is gone. `before` gives what such a file may have held, and `now` one whose lines the change lacks.
    pub(super) fn follow_secrets(
        &mut self,
        before: impl Fn(&str) -> Vec<String>,
        now: impl Fn(&str) -> Option<String>,
    ) {
        let mut gone = Vec::new();
        for file in &mut self.files {
            let is_secret = |path: &str| secrets::is_secret(Path::new(path), b"");
            file.was_secret |= file.old_path.as_deref().is_some_and(is_secret);
            if file.kind == ChangeKind::Deleted && file.was_secret {
                gone.extend(before(&file.path));
            }
        }
        let gone = gone.iter().map(|text| telling_lines(text)).collect_vec();
        let may_gain =
            |file: &&mut ChangedFile| !gone.is_empty() && file.kind != ChangeKind::Deleted;
        for file in self.files.iter_mut().filter(may_gain) {
            let text = match file.hunks.is_empty() {
                true => now(&file.path).unwrap_or_default(),
                false => file
                    .lines()
                    .filter(|line| line.is_changed())
                    .map(|line| line.text)
                    .join("\n"),
            };
            let own = BTreeSet::from_iter(text.lines().map(str::trim));
            let is_copy = |old: &BTreeSet<&str>| {
                !old.is_empty() && 2 * old.intersection(&own).count() >= old.len()
            };
            if gone.iter().any(is_copy) {
                file.was_secret = true;
                if file.skipped.is_none() {
                    file.skip(Skip::Secret);
                }
            }
        }
    }
}

/// The distinctive ones, if it has any.
fn telling_lines(text: &str) -> BTreeSet<&str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (distinctive, others): (BTreeSet<_>, _) =
        lines.partition(|line| secrets::is_distinctive(line));
    if distinctive.is_empty() {
        others
    } else {
        distinctive
    }
}
