//! How alike two problems are by their words.

use std::collections::BTreeSet;

use crate::store::episodes::INDEXED_CHARS;
use crate::text;

/// Words that say nothing about a problem's subject.
const COMMON: &str = "a an and any are as at be by can do does for from get give has have how i if in into is it its many \
    me much my need no not of on one or our should so than that the their then there these they this to use was we what when \
    where which who why will with would write you your 什么 怎么 如何 多少 一个 为什 可以 是多 请问";

pub(super) fn telling(problem: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::from_iter(text::terms(&text::clip(problem, INDEXED_CHARS)));
    let all = terms.clone();
    terms.retain(|term| !COMMON.split(' ').any(|common| common == term));
    if terms.is_empty() { all } else { terms }
}

/// The share of terms that the two have in common, from 0 to 1. A plural counts as its singular.
pub(super) fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> f32 {
    let [a, b] = [a, b]
        .map(|terms| BTreeSet::from_iter(terms.iter().map(|term| term.trim_end_matches('s'))));
    a.intersection(&b).count() as f32 / ((a.len() * b.len()) as f32).sqrt().max(1.0)
}
