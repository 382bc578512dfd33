//! What a heading says of its section. One that is only like a known name gets the page refused, if it stands over a step.

use crate::pattern::{Pattern, pattern};

/// A heading of just this name says where the steps are.
#[rustfmt::skip]
const STEPS: [&str; 8] = ["steps", "procedure", "schritte", "étapes", "pasos", "шаги", "步骤", "手順"];
/// So does one of these, which also name other things.
const WAYS: [&str; 4] = ["workflow", "instructions", "process", "phases"];
/// They may stand before such a name. `Rollback` or `Next` may not.
const QUALIFIERS: &str =
    "the core main basic required minimal high-level step-by-step three four five six";
/// One of these before a heading's number makes its section a step.
#[rustfmt::skip]
const STEP: [&str; 10] = ["step", "phase", "stage", "schritt", "étape", "paso", "шаг", "第", "步骤", "手順"];
/// A heading of just such a name has rules or facts. One that goes on, like `Always back up first`, may be a step.
const RULES: &str = "rules,ground rules,never,always,do not,don't,warning,warnings,caution,important,note,notes,tips,\
    guidelines,guardrails,constraints,best practices,symptoms,before you begin,before you start,prerequisites,\
    requirements,overview,purpose,example,examples,reference,references,see also,done when";
/// These name what is done only when something has gone wrong.
const REMEDIES: &str = "rollback,roll back,rolling back,backout,undo,revert,recovery,troubleshooting,known issues,escalation,on failure";
/// They may follow one of those names, as may another name.
const FILLERS: &str = "and,plan,procedure,steps";
/// A heading that begins so does not hold every time.
const CONDITIONS: &str = "if,in case,when";
/// All of a heading such as `If it fails` or `When the deploy goes wrong`. With a word more, it may say what to do.
static ON_FAILURE: Pattern = pattern!(
    r"^(?:if|when|in case) (?:of failure|(?:it|this|something|anything|things|(?:the|an?|any)(?: [\w-]+){1,3}) (?:fails?|breaks?|go(?:es)? wrong))$"
);
/// These tell of the procedure's use.
const OCCASIONS: &str = "when to,when not";

fn plain(heading: &str) -> String {
    heading
        .trim_matches(|c: char| !c.is_alphabetic())
        .to_lowercase()
}

pub(super) fn heads_steps(heading: &str) -> bool {
    let name = plain(heading);
    let mut words = name.split_whitespace().rev();
    words
        .next()
        .is_some_and(|last| STEPS.contains(&last) || WAYS.contains(&last))
        && words.all(|word| QUALIFIERS.split(' ').any(|known| known == word))
}

/// What follows the entry of `list` with which `name` begins. On a page whose `title` speaks of a rollback, that is none.
fn after_entry<'a>(list: &str, name: &'a str, title: &str) -> Option<&'a str> {
    let mut entries = list.split(',').filter(|entry| !title.contains(entry));
    let is_whole = |rest: &&str| !rest.starts_with(char::is_alphabetic);
    entries.find_map(|entry| name.strip_prefix(entry).filter(is_whole))
}

/// How much of a heading has to be a known name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Whole,
    Part,
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

fn adds_nothing(rest: &str) -> bool {
    let known = || {
        [RULES, REMEDIES, FILLERS]
            .into_iter()
            .flat_map(|all| all.split(','))
    };
    words(rest).all(|word| known().any(|entry| entry == word))
}

fn is_remedy(name: &str, title: &str) -> bool {
    let has_condition =
        |rest: &str| words(rest).any(|word| CONDITIONS.split(',').any(|entry| entry == word));
    after_entry(REMEDIES, name, title).is_some_and(|rest| adds_nothing(rest) || has_condition(rest))
}

/// For a step's first line, such as `Step 5: Rollback` or `Rollback: run it`.
pub(super) fn begins_remedy(line: &str, title: &str) -> bool {
    let counted = ordinal(line).and(line.split_once(|c: char| c.is_ascii_digit()));
    let name = plain(counted.map_or(line, |(_, name)| name));
    let name = plain(name.split(':').next().unwrap_or_default());
    is_remedy(&name, &plain(title)) || ON_FAILURE.is_match(&name)
}

/// A heading with a number is none.
pub(super) fn heads_aside(heading: &str, title: &str, fit: Fit) -> bool {
    let (name, title) = (&plain(heading), &plain(title));
    let (after_rule, after_condition) = (
        after_entry(RULES, name, title),
        after_entry(CONDITIONS, name, ""),
    );
    let is_whole = is_remedy(name, title)
        || after_rule.is_some_and(adds_nothing)
        || ON_FAILURE.is_match(name)
        || after_entry(OCCASIONS, name, "").is_some();
    let is_part = after_rule.or(after_condition).is_some()
        || (REMEDIES.split(',')).any(|entry| name.contains(entry) && !title.contains(entry));
    ordinal(heading).is_none() && (is_whole || (fit == Fit::Part && is_part))
}

/// For a paragraph before a list.
pub(super) fn labels_aside(paragraph: &str, title: &str, fit: Fit) -> bool {
    let line = paragraph.trim();
    !line.contains('\n') && line.ends_with([':', '*']) && heads_aside(line, title, fit)
}

/// As in `Final step` or `Further steps`.
pub(super) fn speaks_of_steps(heading: &str) -> bool {
    heads_steps(heading)
        || words(&plain(heading)).any(|word| STEP.contains(&word) || STEPS.contains(&word))
}

pub(super) fn says_step(heading: &str) -> bool {
    ordinal(heading).is_some_and(|(word, _)| STEP.contains(&&*word))
}

/// The first number, and the word before it if there is at most one, as in `2.`, `**Step 2:**` or `第2步`.
pub(super) fn ordinal(words: &str) -> Option<(String, u64)> {
    let (before, rest) = words.split_at(words.find(|c: char| c.is_ascii_digit())?);
    let word = before.trim_matches(|c: char| !c.is_alphabetic());
    let number: u32 = rest
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()?;
    (!word.contains(' ')).then(|| (word.to_lowercase(), number.into()))
}

pub(super) fn counts_on(one: &str, next: &str) -> bool {
    ordinal(one).is_some_and(|(word, number)| ordinal(next) == Some((word, number + 1)))
}
