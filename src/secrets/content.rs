//! What a command prints from a secret file, whether or not it looks like a secret.
//!
//! Sources may share lines with such a file, as `.env.example` does, so they are not scrubbed in this way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::values::{Secrets, names_something_here};
use super::{HIDDEN, SHORTEST_KEY, Scrubber, is_word_or_number, scrub, sources};
use crate::sync::lock;
use crate::text::encoding;

const SHORTEST_PASSAGE: usize = 6;
const LONGEST_PASSAGE: usize = 256;
/// Of a line that is too long to be printed whole.
const PIECE_CHARS: usize = 64;

static CONTENT: Mutex<Content> = Mutex::new(Content {
    files: BTreeMap::new(),
    words: BTreeSet::new(),
    prepared: None,
});

struct Content {
    /// Each text, and whether it is made of `NAME=value` lines.
    files: BTreeMap<String, bool>,
    words: BTreeSet<String>,
    /// Made when it is first needed after a change. The parts are scrubbed as an output is, so they go with one scrubber.
    prepared: Option<(Arc<Scrubber>, Arc<Parts>)>,
}

/// In order. An automaton for a file of megabytes would take seconds to build.
struct Parts(Vec<String>);

pub(super) fn protect(text: &str, has_variables: bool) {
    let mut content = lock(&CONTENT);
    if !encoding::is_binary(text) && content.files.insert(text.into(), has_variables).is_none() {
        content.prepared = None;
    }
}

pub(super) fn protect_words(words: Vec<String>) {
    let mut content = lock(&CONTENT);
    for word in words {
        if content.words.insert(word) {
            content.prepared = None;
        }
    }
}

/// For a command's output. This blocks.
pub(crate) fn scrub_files_from(output: &str) -> String {
    if output.trim().is_empty() {
        return output.into();
    }
    sources::learn_for(output);
    sources::protect_tokens_in(output);
    let parts = lock(&CONTENT).parts();
    parts.taken_from(&scrub(output))
}

impl Content {
    fn parts(&mut self) -> Arc<Parts> {
        let scrubber = Scrubber::current();
        if let Some((then, parts)) = &self.prepared
            && Arc::ptr_eq(then, &scrubber)
        {
            return parts.clone();
        }
        let mut parts = Vec::from_iter(self.words.iter().cloned());
        for (text, has_variables) in &self.files {
            let mut secrets = Secrets::default();
            secrets.in_file(text, *has_variables);
            parts.extend(secrets.found.into_iter().map(|secret| secret.text));
            parts.extend(secrets.words);
            parts.extend(parts_of(&scrub(text)).into_iter().map(String::from));
        }
        parts.sort_unstable();
        parts.dedup();
        let parts = Arc::new(Parts(parts));
        self.prepared = Some((scrubber, parts.clone()));
        parts
    }
}

impl Parts {
    fn taken_from(&self, output: &str) -> String {
        let (mut clean, mut end) = (String::new(), 0);
        for (at, c) in output.char_indices() {
            if at < end {
                continue;
            }
            // A piece of a long line begins and ends anywhere.
            let stands_apart = |part: &&str| {
                part.len() >= PIECE_CHARS
                    || !(is_within_word(output, at) || is_within_word(output, at + part.len()))
            };
            let mut found = self.starting(&output[at..]).filter(stands_apart);
            match found.find(|part| !names_something_here(part)) {
                Some(part) => {
                    clean += HIDDEN;
                    end = at + part.len();
                }
                None => clean.push(c),
            }
        }
        clean
    }

    /// Those that `text` begins with, the longest first.
    fn starting<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let (mut parts, mut text) = (&self.0[..], text.as_bytes());
        std::iter::from_fn(move || {
            while !text.is_empty() {
                let up_to_text = parts.partition_point(|part| part.as_bytes() <= text);
                let (nearest, earlier) = parts[..up_to_text].split_last()?;
                let shared = nearest.bytes().zip(text).take_while(|(a, b)| a == *b);
                (parts, text) = (earlier, &text[..shared.count()]);
                if text.len() == nearest.len() {
                    return Some(nearest.as_str());
                }
            }
            None
        })
    }
}

/// In a quoted string, the letter of an escape such as `\n` is no part of the next word.
fn is_within_word(text: &str, at: usize) -> bool {
    let is_of_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (before, after) = text.split_at(at);
    before.ends_with(is_of_word)
        && after.starts_with(is_of_word)
        && !["\\n", "\\r", "\\t"].iter().any(|it| before.ends_with(it))
}

/// Whether other text is unlikely to hold it by chance, as it may `});` or `"database": {`.
pub(crate) fn is_distinctive(line: &str) -> bool {
    let core = line.trim_matches(|c: char| !c.is_alphanumeric());
    line.len() >= SHORTEST_KEY
        && !(core.chars().all(char::is_alphabetic) && is_word_or_number(core))
}

/// Its distinctive lines, and passages in which the other lines go with their neighbours.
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
