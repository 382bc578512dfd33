//! The lines and the facts in which two stored versions of a file differ. They are compared as text, whatever their
//! encoding, and whatever the change's own attributes say.

use std::io;

use super::endings::Endings;
use super::snapshot::Entry;
use super::{ChangeKind, ChangedFile, MAX_FILE_BYTES, SUBMODULE_MODE, Skip, parse};
use crate::git::Blobs;
use crate::repo::diff;
use crate::text::encoding::{self, Decoded, Detected};

pub(super) fn compared(entry: Entry, blobs: &mut Blobs) -> io::Result<ChangedFile> {
    let mut file = entry.file;
    if file.skipped.is_some() || entry.old_id == entry.new_id {
        return Ok(file);
    }
    let is_submodule = file.new_mode.as_deref() == Some(SUBMODULE_MODE);
    let mut read = |id: &Option<String>| match id {
        None => Ok(Some(Vec::new())),
        Some(commit) if is_submodule => Ok(Some(format!("{commit}\n").into())),
        Some(id) => blobs.read(id, MAX_FILE_BYTES),
    };
    let (Some(old), Some(new)) = (read(&entry.old_id)?, read(&entry.new_id)?) else {
        file.skip_for_size();
        return Ok(file);
    };
    let [mut old, new] = [old, new].map(encoding::decode);
    let holds_secret = |side: &Decoded| !side.text.is_empty() && file.is_secret(&side.text);
    if holds_secret(&old) || holds_secret(&new) {
        file.skip(Skip::Secret);
        return Ok(file);
    }
    let latest = if file.kind == ChangeKind::Deleted {
        &old
    } else {
        &new
    };
    if encoding::is_binary(&latest.text) {
        file.skip(Skip::Binary);
        return Ok(file);
    }
    if encoding::is_binary(&old.text) {
        file.facts.push("it was binary".into());
        old.text.clear();
    }
    file.facts.extend(change_of_encoding(&old, &new));
    let [before, after] = [&old, &new].map(|side| Endings::of(&side.text));
    file.facts.extend(before.change_to(after));

    let [old, new] = [old, new].map(|side| side.text.replace("\r\n", "\n"));
    if old == new && !new.is_empty() && file.facts.is_empty() {
        file.facts
            .push("only line endings, or bytes that are not text, have changed".into());
    }
    parse::with_hunks_in(&diff::hunks(&old, &new), file).map_err(io::Error::other)
}

fn change_of_encoding(old: &Decoded, new: &Decoded) -> Option<String> {
    let [before, after] = [old, new].map(|side| {
        let Detected {
            encoding, has_bom, ..
        } = side.detected;
        let mark = if has_bom {
            " with a byte-order mark"
        } else {
            ""
        };
        format!("{}{mark}", encoding.name())
    });
    let are_guesses = old.detected.is_guess && new.detected.is_guess;
    if before == after || are_guesses || new.text.is_empty() {
        return None;
    }
    Some(match old.text.is_empty() {
        true => format!("in {after}"),
        false => format!("its encoding changes from {before} to {after}"),
    })
}

impl ChangedFile {
    pub(super) fn skip_for_size(&mut self) {
        self.skip(if self.is_media() {
            Skip::Binary
        } else {
            Skip::TooLarge
        });
    }
}
