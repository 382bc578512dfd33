//! Keeps keys and other secrets out of everything that rtk shows, stores or sends on.
//!
//! Text is scrubbed where it enters the process, before anything can cut a secret in half: a program's output in
//! [`crate::process`], a provider's reply in the wires, a fetched page, and a job's own input. Secrets come from the
//! environment, which the whole process shares, so the list of them is the process's too.

mod content;
mod encrypted;
mod files;
mod sources;
mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem;

pub(crate) use self::content::{is_distinctive, scrub_files_from};
pub(crate) use self::encrypted::{encrypted_among, is_encrypting};
pub(crate) use self::files::{is_secret, is_secret_file, secret_among};
pub(crate) use self::sources::{
    protect_command, protect_folders, protect_output_in, protect_output_later, protect_settings,
    protect_tokens_in, protect_tree, protect_variables, scrub_command, scrub_variable,
};
use self::values::Secret;
use crate::sync::lock;

pub(crate) const HIDDEN: &str = "[key hidden]";
const SHORTEST_KEY: usize = 8;
/// No key that a service hands out is one word or one number as short as this.
const LONGEST_WORD: usize = 15;
const PORT_DIGITS: usize = 5;
/// What the guides of local servers, and their readers, make stand-in keys from.
const PLACEHOLDER_WORDS: &str = "a abc abc123 api dummy empty example fake here host http ignored key lm local localhost my \
    needed no none not ollama placeholder required sk studio test token unused used v1 your";

/// The providers' keys. Unlike other secrets, they are also kept from the user's checks.
static KEYS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static KNOWN: Mutex<Known> = Mutex::new(Known {
    shown_as: BTreeMap::new(),
    scrubber: None,
});

/// Every secret, the keys too.
struct Known {
    shown_as: BTreeMap<String, String>,
    /// Built when it is first needed after a change.
    scrubber: Option<Arc<Scrubber>>,
}

struct Scrubber {
    automaton: AhoCorasick,
    /// In order, each with what takes its place.
    secrets: Vec<(String, String)>,
    longest: usize,
}

/// Hides a provider's `key` from now on, unless it is only a stand-in, which answers may well hold by chance.
pub(crate) fn protect(key: &str) {
    let mut keys = lock(&KEYS);
    if !is_placeholder(key) && !keys.iter().any(|known| known == key) {
        keys.push(key.to_owned());
        hide([Secret {
            text: key.into(),
            shown: HIDDEN.into(),
        }]);
    }
}

fn hide(secrets: impl IntoIterator<Item = Secret>) {
    let mut known = lock(&KNOWN);
    for Secret { text, shown } in secrets {
        if known.shown_as.insert(text, shown).is_none() {
            known.scrubber = None;
        }
    }
}

fn is_placeholder(key: &str) -> bool {
    key.len() < SHORTEST_KEY || is_word_or_number(key) || is_filler(key)
}

fn is_word_or_number(value: &str) -> bool {
    let is_word = value.chars().all(char::is_alphabetic)
        && (value == value.to_uppercase() || value.chars().skip(1).all(char::is_lowercase));
    value.len() <= LONGEST_WORD
        && (is_word || value.chars().all(|c| c.is_ascii_digit() || c == '.'))
}

fn is_filler(value: &str) -> bool {
    let is_filler = |word: &str| {
        PLACEHOLDER_WORDS
            .split_whitespace()
            .any(|known| known == word)
            || word.chars().all(|c| "x0*".contains(c))
            || (word.len() <= PORT_DIGITS && word.parse::<u16>().is_ok())
    };
    (value.to_lowercase().split(['-', '_', '.', ' ', ':', '/'])).all(is_filler)
}

/// Without any secret.
pub(crate) fn scrub(text: &str) -> String {
    // A secret is whole characters, so nothing is lost.
    String::from_utf8(Scrubber::current().scrub(text.as_bytes())).unwrap_or_default()
}

/// True if there was one. A text without any is not copied.
pub(crate) fn hide_in(text: &mut String) -> bool {
    let holds_secret = any_in(text.as_bytes());
    if holds_secret {
        *text = scrub(text);
    }
    holds_secret
}

/// The same for text that has not been searched for tokens yet.
pub(crate) fn find_and_hide_in(text: &mut String) -> bool {
    protect_tokens_in(text);
    hide_in(text)
}

/// Whether it holds a secret of any kind.
pub(crate) fn any_in(bytes: &[u8]) -> bool {
    Scrubber::current().automaton.is_match(bytes)
}

/// Whether it holds a provider's key.
pub(crate) fn is_in(bytes: &[u8]) -> bool {
    lock(&KEYS)
        .iter()
        .any(|key| memmem::find(bytes, key.as_bytes()).is_some())
}

impl Scrubber {
    fn current() -> Arc<Self> {
        let Known { shown_as, scrubber } = &mut *lock(&KNOWN);
        let build = || {
            // A secret that holds another is hidden whole.
            let automaton = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(shown_as.keys());
            Arc::new(Self {
                automaton: automaton.expect("the secrets are far below 2 GiB"),
                secrets: shown_as.clone().into_iter().collect(),
                longest: shown_as.keys().map(String::len).max().unwrap_or(0),
            })
        };
        scrubber.get_or_insert_with(build).clone()
    }

    fn scrub(&self, bytes: &[u8]) -> Vec<u8> {
        let mut clean = Vec::with_capacity(bytes.len());
        self.automaton
            .replace_all_with_bytes(bytes, &mut clean, |found, _, clean| {
                clean.extend(self.secrets[found.pattern().as_usize()].1.as_bytes());
                true
            });
        clean
    }

    /// How much of `bytes` is scrubbed in the same way, whatever follows.
    fn settled(&self, bytes: &[u8]) -> usize {
        let begins_secret = |at: &usize| {
            let end = &bytes[*at..];
            let next = self
                .secrets
                .partition_point(|(text, _)| text.as_bytes() <= end);
            (self.secrets.get(next)).is_some_and(|(text, _)| text.as_bytes().starts_with(end))
        };
        let earliest = bytes.len().saturating_sub(self.longest);
        let Some(open) = (earliest..bytes.len()).find(begins_secret) else {
            return bytes.len();
        };
        let across = self
            .automaton
            .find_iter(bytes)
            .find(|found| found.end() > open);
        across.map_or(open, |found| found.start().min(open))
    }
}

/// For rtk's own messages and settings. Besides keys it hides what an address may carry: a login, and the values of
/// its query. An answer keeps those, since there they are usually an example.
pub(crate) fn scrub_with_addresses(text: &str) -> String {
    let mut clean = String::new();
    for word in scrub(text).split_inclusive(char::is_whitespace) {
        let Some((scheme, rest)) = word.split_once("://") else {
            clean += word;
            continue;
        };
        clean += scheme;
        clean += "://";
        let rest = match rest.rsplit_once('@').filter(|(login, _)| is_login(login)) {
            Some((_, host)) => format!("[hidden]@{host}"),
            None => rest.to_owned(),
        };
        match rest
            .split_once('?')
            .filter(|(_, query)| query.contains('='))
        {
            Some((address, query)) => {
                let space = &query[query.trim_end().len()..];
                clean += &format!("{address}?[hidden]{space}");
            }
            None => clean += &rest,
        }
    }
    clean
}

/// Whether what stands before an `@` is a login rather than a path. People leave slashes in passwords unescaped.
fn is_login(before: &str) -> bool {
    match before.split_once('/') {
        None => true,
        Some((start, _)) => start
            .split_once(':')
            .is_some_and(|(_, port)| port.parse::<u16>().is_err()),
    }
}

/// Scrubs a stream, in which a secret may be split between two pieces.
#[derive(Debug, Default)]
pub(crate) struct StreamScrubber {
    held_back: Vec<u8>,
}

impl StreamScrubber {
    /// What is safe to pass on now. An end that could be the start of a secret is held back.
    pub(crate) fn push(&mut self, piece: &[u8]) -> Vec<u8> {
        self.held_back.extend(piece);
        let scrubber = Scrubber::current();
        let settled = scrubber.settled(&self.held_back);
        scrubber.scrub(self.held_back.drain(..settled).as_slice())
    }

    /// What was held back when the stream ended.
    pub(crate) fn finish(self) -> Vec<u8> {
        Scrubber::current().scrub(&self.held_back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_split_between_pieces_is_not_shown() {
        protect("sk-12345678");
        let mut scrubber = StreamScrubber::default();
        let shown = ["use sk-12", "345678 or s", "o."].map(|piece| scrubber.push(piece.as_bytes()));
        assert_eq!(
            shown,
            ["use ", "[key hidden] or ", "so."].map(str::as_bytes)
        );
    }

    #[test]
    fn a_secret_that_begins_with_another_is_hidden_whole_wherever_it_is_split() {
        protect_command("A_TOKEN=Qw3rty-one B_TOKEN=Qw3rty-one-Zx9 make");
        let text = b"Qw3rty-one-Zx9, Qw3rty-one";
        for at in 0..text.len() {
            let mut scrubber = StreamScrubber::default();
            let shown = [
                scrubber.push(&text[..at]),
                scrubber.push(&text[at..]),
                scrubber.finish(),
            ];
            assert_eq!(shown.concat(), b"[key hidden], [key hidden]");
        }
        assert!(any_in(text) && !is_in(text));
    }

    #[test]
    fn stand_ins_are_told_from_keys() {
        let stand_ins = "localhost placeholder Anything NOTNEEDED lm-studio not-needed sk-no-key-required 12345678 \
            127.0.0.1 your_api_key_here token-abc123 sk-xxxxxxxxxxxxxxxxxxxx none";
        for stand_in in stand_ins.split(' ') {
            assert!(is_placeholder(stand_in), "{stand_in}");
        }
        for key in [
            "sk-team-secret",
            "hunter2hunter2",
            "qZrTxwBnKl",
            "correcthorsebatterystaple",
            "key-0123456789",
        ] {
            assert!(!is_placeholder(key), "{key}");
        }
    }

    #[test]
    fn an_address_loses_its_login_and_its_query() {
        for (text, shown) in [
            (
                "see https://me:p@ss@a.test/v1 now",
                "see https://[hidden]@a.test/v1 now",
            ),
            ("https://me:p/w@a.test", "https://[hidden]@a.test"),
            ("http://a.test/v1?key=1 b", "http://a.test/v1?[hidden] b"),
            (
                "http://a.test:80/@me, is it?",
                "http://a.test:80/@me, is it?",
            ),
        ] {
            assert_eq!(scrub_with_addresses(text), shown);
        }
    }
}
