//! Where secrets are learned: the environment, the user's commands, and a project's secret files.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::values::Secrets;
use super::{files, hide, scrub};
use crate::text::encoding;

const MAX_FILE_BYTES: u64 = 1 << 20;

pub(crate) fn protect_variables<'a>(variables: impl Iterator<Item = (&'a str, &'a str)>) {
    let mut secrets = Secrets::default();
    variables.for_each(|(name, value)| secrets.in_variable(name, value));
    hide(secrets.0);
}

pub(crate) fn protect_command(command: &str) {
    let mut secrets = Secrets::default();
    secrets.in_command(command);
    hide(secrets.0);
}

/// Those that have a service's own mark and were made by a machine, in text that is about to be sent.
pub(crate) fn protect_tokens_in(text: &str) {
    let mut secrets = Secrets::default();
    secrets.in_text(text);
    hide(secrets.0);
}

pub(crate) fn scrub_command(command: &str) -> String {
    protect_command(command);
    scrub(command)
}

/// Those in the secret files of `folder` itself, but for the files that the user has `named`. This blocks.
pub(crate) fn protect_folder(folder: &Path, named: &[PathBuf]) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for path in entries.map(|entry| entry.path()) {
        let is_small =
            || (path.metadata()).is_ok_and(|file| file.is_file() && file.len() <= MAX_FILE_BYTES);
        if files::is_secret(&path, b"")
            && is_small()
            && !named.iter().any(|named| is_same_file(named, &path))
            && let Ok(bytes) = std::fs::read(&path)
            && files::is_secret(&path, &bytes)
        {
            let mut secrets = Secrets::default();
            secrets.in_file(&encoding::text_of(&bytes), files::holds_variables(&path));
            hide(secrets.0);
        }
    }
}

/// The same for every folder of a project that is not ignored. This blocks.
pub(crate) fn protect_tree(root: &Path) {
    let folders = WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| {
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && !matches!(
                    entry.file_name().to_str(),
                    Some(".git" | "node_modules" | ".venv")
                )
        })
        .build();
    for folder in folders.flatten() {
        protect_folder(folder.path(), &[]);
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.file_name() == other.file_name()
        && dunce::canonicalize(one).ok() == dunce::canonicalize(other).ok()
}
