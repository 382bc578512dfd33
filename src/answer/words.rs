//! The words and figures of a text, whatever they mean.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use crate::pattern::{Pattern, pattern};

static FIGURE: Pattern = pattern!(r"[0-9]+(?:[.,][0-9]+)*");
static COMMA_IN_LIST: Pattern = pattern!(r#"["']?, *["']?([\p{L}&'.-]{2})"#);

/// In lower case.
pub(super) fn all_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The digits of each, without its point or its leading zeros.
pub(super) fn figures_in(text: &str) -> BTreeSet<String> {
    let digits = |figure: regex::Match<'_>| {
        figure
            .as_str()
            .replace(['.', ','], "")
            .trim_start_matches('0')
            .to_owned()
    };
    FIGURE.find_iter(text).map(digits).collect()
}

/// Words in a list are the same with commas between them as with spaces. Figures and single letters are not.
pub(super) fn without_commas(plain: &str) -> String {
    COMMA_IN_LIST.replace_all(plain, " $1").into_owned()
}

pub(super) fn are_mostly_in(text: &str, source: &str) -> bool {
    let (words, known) = (all_in(text), HashSet::<_>::from_iter(all_in(source)));
    4 * words.iter().filter(|word| known.contains(*word)).count() >= 3 * words.len()
}

/// Whether `text` is made of the words of `source`, and most of them have other neighbours there.
pub(super) fn is_rearranged(text: &str, source: &str) -> bool {
    let (words, source_words) = (all_in(text), all_in(source));
    let neighbours = HashSet::<(_, _)>::from_iter(source_words.iter().tuple_windows());
    let kept = words
        .iter()
        .tuple_windows()
        .filter(|pair| neighbours.contains(pair));
    words.len() >= 3 && are_mostly_in(text, source) && 2 * kept.count() < words.len()
}
