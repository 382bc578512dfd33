//! Keeps keys out of everything that rtk shows, stores or sends on.
//!
//! Text is scrubbed where it enters the process, before anything can cut a key in half: a program's output in
//! [`crate::process`], a provider's reply in the wires, a fetched page, and a job's own input. Keys come from the
//! environment, which the whole process shares, so the list of them is the process's too.

mod files;

use std::sync::Mutex;

use memchr::memmem;

pub(crate) use self::files::{is_secret, is_secret_file};
use crate::sync::lock;

const HIDDEN: &str = "[key hidden]";
const SHORTEST_KEY: usize = 8;
/// No key that a service hands out is one word or one number as short as this.
const LONGEST_WORD: usize = 15;
const PORT_DIGITS: usize = 5;
/// What the guides of local servers, and their readers, make stand-in keys from.
const PLACEHOLDER_WORDS: &str = "a abc abc123 api dummy empty example fake here host http ignored key lm local localhost my \
    needed no none not ollama placeholder required sk studio test token unused used v1 your";

/// Longest first, so that a key which holds another is hidden whole.
static KEYS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Hides `key` from now on, unless it is only a stand-in, which answers may well hold by chance.
pub(crate) fn protect(key: &str) {
    let mut keys = lock(&KEYS);
    if !is_placeholder(key) && !keys.iter().any(|known| known == key) {
        keys.push(key.to_owned());
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
    }
}

fn is_placeholder(key: &str) -> bool {
    let lower = key.to_lowercase();
    let is_one_word = key.len() <= LONGEST_WORD
        && key.chars().all(char::is_alphabetic)
        && (key == key.to_uppercase() || key.chars().skip(1).all(char::is_lowercase));
    let is_number =
        key.len() <= LONGEST_WORD && key.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_filler = |word: &str| {
        PLACEHOLDER_WORDS
            .split_whitespace()
            .any(|known| known == word)
            || word.chars().all(|c| "x0*".contains(c))
            || (word.len() <= PORT_DIGITS && word.parse::<u16>().is_ok())
    };
    key.len() < SHORTEST_KEY
        || is_one_word
        || is_number
        || lower.split(['-', '_', '.', ' ', ':', '/']).all(is_filler)
}

pub(crate) fn scrub(text: &str) -> String {
    String::from_utf8_lossy(&scrub_bytes(text.into())).into_owned()
}

/// True if there was one. A text without any is not copied.
pub(crate) fn hide_in(text: &mut String) -> bool {
    let holds_key = is_in(text.as_bytes());
    if holds_key {
        *text = scrub(text);
    }
    holds_key
}

pub(crate) fn is_in(bytes: &[u8]) -> bool {
    lock(&KEYS)
        .iter()
        .any(|key| memmem::find(bytes, key.as_bytes()).is_some())
}

fn scrub_bytes(mut bytes: Vec<u8>) -> Vec<u8> {
    for key in lock(&KEYS).iter() {
        let mut clean = Vec::new();
        let mut copied = 0;
        for start in memmem::find_iter(&bytes, key) {
            clean.extend(&bytes[copied..start]);
            clean.extend(HIDDEN.as_bytes());
            copied = start + key.len();
        }
        if copied > 0 {
            clean.extend(&bytes[copied..]);
            bytes = clean;
        }
    }
    bytes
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

/// Scrubs a stream, in which a key may be split between two pieces.
#[derive(Debug, Default)]
pub(crate) struct StreamScrubber {
    held_back: Vec<u8>,
}

impl StreamScrubber {
    /// What is safe to pass on now. An end that could be the start of a key is held back.
    pub(crate) fn push(&mut self, piece: &[u8]) -> Vec<u8> {
        self.held_back.extend(piece);
        let mut safe = scrub_bytes(std::mem::take(&mut self.held_back));
        let keys = lock(&KEYS);
        let earliest = safe
            .len()
            .saturating_sub(keys.first().map_or(0, String::len));
        let begins_key = |at: &usize| {
            keys.iter()
                .any(|key| key.as_bytes().starts_with(&safe[*at..]))
        };
        if let Some(at) = (earliest..safe.len()).find(begins_key) {
            self.held_back = safe.split_off(at);
        }
        safe
    }

    /// What was held back when the stream ended.
    pub(crate) fn finish(self) -> Vec<u8> {
        self.held_back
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
