//! What can be told about the words around a verdict without understanding them. These tests only ever keep a gate shut.

use crate::pattern::{Pattern, pattern};

const GRAVE_WORDS: [&str; 12] = [
    "blocker",
    "critical",
    "exploit",
    "fatal",
    "high",
    "injection",
    "insecure",
    "major",
    "severe",
    "unsafe",
    "vulnerability",
    "vulnerable",
];
const HARMLESS_PHRASES: [&str; 4] = ["high-level", "high level", "high-quality", "high quality"];
const FAILING_WORDS: [&str; 6] = ["fail", "fails", "failed", "failing", "reject", "rejected"];
const REFUSALS: [&str; 4] = ["not merge", "n't merge", "not be merged", "not approve"];
const NEGATIONS: [&str; 6] = ["no", "not", "none", "nothing", "without", "zero"];
const REACH_OF_NEGATION: usize = 4;
const MAX_TRIFLE_WORDS: usize = 6;

static GIVES_UP: Pattern =
    pattern!(r"(?i)\b(?:can ?not|can.t|could not|couldn.t|unable to) (?:review|read|analy[sz]e)\b");

pub(super) fn gives_up(text: &str) -> bool {
    GIVES_UP.is_match(text)
}

pub(super) fn sounds_grave(text: &str) -> bool {
    let mut text = text.to_lowercase();
    for phrase in HARMLESS_PHRASES {
        text = text.replace(phrase, " ");
    }
    affirms(&text, &GRAVE_WORDS)
}

pub(super) fn speaks_of_failing(text: &str) -> bool {
    let text = text.to_lowercase();
    affirms(&text, &FAILING_WORDS) || REFUSALS.iter().any(|refusal| text.contains(refusal))
}

/// Too short to describe a fault, and in the script of the words above: "Here is my verdict", say.
pub(super) fn is_trifle(text: &str) -> bool {
    words(text).count() <= MAX_TRIFLE_WORDS && words(text).all(str::is_ascii)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

/// Whether one of `alarms` stands in the text, other than shortly after a word such as "no" in the same clause.
fn affirms(text: &str, alarms: &[&str]) -> bool {
    for clause in text.split(['.', ',', ':', ';', '!', '?', '\n']) {
        let words: Vec<&str> = words(clause).collect();
        for (at, word) in words.iter().enumerate() {
            let before = &words[at.saturating_sub(REACH_OF_NEGATION)..at];
            if alarms.contains(word) && !before.iter().any(|word| NEGATIONS.contains(word)) {
                return true;
            }
        }
    }
    false
}
