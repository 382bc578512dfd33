//! What stands before a number's digits, and is easily lost when the number is lifted out of a sentence.

use crate::pattern::{Pattern, pattern};

/// Joined to what comes before it, as in `10–20`, a dash is no sign.
static DASH: Pattern = pattern!(
    r#"(?<before>(?:^|[\s=≈:(\[{$"“是为])\**)[−–‑‒－](?<figure>\\?[$€£¥]?\.?[0-9]|\\[dt]?frac)"#
);
/// Elsewhere these may be a subtraction, or part of a phrase such as "tested negative 3 times".
static WORD: Pattern = pattern!(
    r"(?<before>(?:(?i:^|[=≈:]|(?:^| )(?:is|are|was|were|be|now|equals|get|gives|to|of|at)) ?\**(?i:negative|minus) ",
    r"|(?:[=≈] ?\**| \$|\\\()[-−–] |(?:^|[是为于得=])负)\**)(?<figure>\\?[$€£¥]?\.?[0-9]|\\[dt]?frac)",
);
static SIGN: Pattern = pattern!(r"(?i)negative |minus |[-−–] |负");
static BARE_POINT: Pattern = pattern!(r"(?<before>(?:^|[\s=≈~(\[{$€£¥])\**-?)\.(?<digit>[0-9])");
static DOUBT_BEFORE: Pattern = pattern!(r"(?i)(?:negative |minus | is [-–—] ?)\**$| [-−–]\*\*$");
static DOUBT_AFTER: Pattern = pattern!(r"^[^.,;0-9\n]{0,24} below zero");

/// `–25` and `is negative 25` get a plain minus sign, and `.75` gets its zero.
pub(super) fn written_out(text: &str) -> String {
    let text = DASH.replace_all(text, "$before-$figure");
    let text = WORD.replace_all(&text, |found: &regex::Captures<'_>| {
        let before = SIGN.replace(&found["before"], "");
        format!("{before}-{}", &found["figure"])
    });
    BARE_POINT
        .replace_all(&text, "${before}0.$digit")
        .into_owned()
}

/// Whether the words around the last mention of `number` may or may not make it negative.
pub(super) fn is_in_doubt(number: &str, text: &str) -> bool {
    text.rsplit_once(number).is_some_and(|(before, after)| {
        let may_be_a_count = number.starts_with('-') && after.starts_with(" times");
        may_be_a_count || DOUBT_BEFORE.is_match(before) || DOUBT_AFTER.is_match(after)
    })
}
