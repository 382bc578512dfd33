//! What a command prints from a secret file, whether or not it looks like a secret.
//!
//! Sources may share lines with such a file, as `.env.example` does, so they are not scrubbed in this way.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, MatchKind};

use super::values::{names_something_here, values_in};
use super::{HIDDEN, SHORTEST_KEY, is_filler, is_word_or_number, scrub};
use crate::sync::lock;
use crate::text::encoding;

const SHORTEST_PASSAGE: usize = 6;
const LONGEST_PASSAGE: usize = 256;
/// Of a line that is too long to be printed whole.
const PIECE_CHARS: usize = 64;

static FILES: Mutex<BTreeSet<Arc<str>>> = Mutex::new(BTreeSet::new());

pub(super) fn protect(text: &str) {
    if !encoding::is_binary(text) {
        lock(&FILES).insert(text.into());
    }
}

/// For a command's output, which has been through [`scrub`]. This blocks.
pub(crate) fn scrub_files_from(output: &str) -> String {
    let files = lock(&FILES).clone();
    without(
        &Vec::from_iter(files.iter().map(|text| scrub(text))),
        output,
    )
}

fn without(files: &[String], output: &str) -> String {
    if files.is_empty() {
        return output.into();
    }
    // The files may be far larger than the output, so only what it could hold is searched for.
    let present: HashSet<&[u8]> = output.as_bytes().windows(SHORTEST_PASSAGE).collect();
    let may_occur =
        |part: &&str| (part.as_bytes().windows(SHORTEST_PASSAGE)).all(|run| present.contains(run));
    let parts = files
        .iter()
        .flat_map(|text| parts_of(text))
        .filter(may_occur);
    let parts = BTreeSet::from_iter(parts.filter(|part| !names_something_here(part)));
    let automaton = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(&parts);
    automaton.map_or(HIDDEN.into(), |found| {
        found.replace_all(output, &vec![HIDDEN; parts.len()])
    })
}

/// Whether other text is unlikely to hold it by chance, as it may `});` or `"database": {`.
pub(crate) fn is_distinctive(line: &str) -> bool {
    let core = line.trim_matches(|c: char| !c.is_alphanumeric());
    line.len() >= SHORTEST_KEY
        && !(core.chars().all(char::is_alphabetic) && is_word_or_number(core))
}

/// Its distinctive lines and values, and passages in which the other lines go with their neighbours.
fn parts_of(text: &str) -> Vec<&str> {
    let (mut parts, mut passages) = (Vec::new(), Vec::new());
    let (mut start, mut end, mut has_distinctive) = (0, 0, false);
    for whole in text.split_inclusive('\n') {
        let line = whole.trim();
        if (has_distinctive && is_distinctive(line)) || end - start > LONGEST_PASSAGE {
            passages.push(text[start..end].trim());
            (start, has_distinctive) = (end, false);
        }
        end += whole.len();
        has_distinctive |= is_distinctive(line);
        parts.extend(values_in(line).filter(|value| !is_filler(value)));
        parts.push(line);
        let cuts = Vec::from_iter(line.char_indices().step_by(PIECE_CHARS).map(|(at, _)| at));
        parts.extend(cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]));
    }
    passages.push(text[start..].trim());
    parts.retain(|part| is_distinctive(part));
    parts.extend(passages.into_iter().filter(|passage| {
        passage.len() >= SHORTEST_PASSAGE
            && passage.contains(char::is_alphanumeric)
            && (passage.contains('\n') || *passage == text.trim())
    }));
    parts
}
