//! What a heading says of its section. A name that is not known here says nothing, so it can only get a page refused.

/// A heading of just this name says where the steps are.
#[rustfmt::skip]
pub(super) const STEPS: [&str; 8] = ["steps", "procedure", "schritte", "étapes", "pasos", "шаги", "步骤", "手順"];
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
const REMEDIES: &str =
    "rollback,roll back,undo,revert,recovery,troubleshooting,escalation,on failure";
/// They may follow one of those names, as may another name.
const FILLERS: &str = "and,plan,procedure,steps";
/// A heading that begins so does not hold every time.
const CONDITIONS: &str = "if,in case,when to,when not,when it fails";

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

fn is_named(list: &str, heading: &str, title: &str) -> bool {
    let adds_nothing = |word: &str| {
        let mut known = [RULES, REMEDIES, FILLERS]
            .into_iter()
            .flat_map(|all| all.split(','));
        word.is_empty() || known.any(|entry| entry == word)
    };
    after_entry(list, &plain(heading), &plain(title))
        .is_some_and(|rest| rest.split(|c: char| !c.is_alphabetic()).all(adds_nothing))
}

/// With a number or without.
pub(super) fn heads_remedy(heading: &str, title: &str) -> bool {
    is_named(REMEDIES, heading, title)
}

/// A heading with a number is none.
pub(super) fn heads_aside(heading: &str, title: &str) -> bool {
    let is_condition = after_entry(CONDITIONS, &plain(heading), "").is_some();
    ordinal(heading).is_none()
        && (is_condition || heads_remedy(heading, title) || is_named(RULES, heading, title))
}

/// For a paragraph before a list. An `If` there may also lead in to the steps themselves.
pub(super) fn labels_aside(paragraph: &str, title: &str) -> bool {
    let (line, name) = (paragraph.trim(), plain(paragraph));
    let is_of_failure = ["fail", "wrong", "error", "break"]
        .iter()
        .any(|word| name.contains(word));
    !line.contains('\n')
        && line.ends_with([':', '*'])
        && heads_aside(line, title)
        && (is_of_failure || !name.starts_with("if"))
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
