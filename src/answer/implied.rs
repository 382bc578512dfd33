//! An answer that a reply only ends on: "So she earns $18 a day." It is taken only where nothing else could be meant.

use super::quantity::Quantity;
use super::{notation, signs};
use crate::pattern::{Pattern, pattern};

static NUMBER: Pattern = pattern!(
    r"-?(?:[0-9]+ ?)?\\[dt]?frac\{[0-9]+\}\{[0-9]+\}",
    r"|(?:-\\\$|[-−]?[$€£¥]?)[0-9]+(?:(?:,|\{,\}|\\,|[ \u{a0}\u{202f}])[0-9]{3}(?-u:\b))*",
    r"(?:\.[0-9]+|,[0-9]{1,2}(?-u:\b)|[½¼¾]|:[0-9]{2}|(?: [0-9]+)?/[0-9]+)?",
    r"(?: ?(?:×|\*|\\times) ?10\^(?:-?[0-9]+|\{-?[0-9]+\})| ?%| (?:thousand|million|billion))?",
);
static SENTENCE_BREAK: Pattern = pattern!(r"[.!?] +[A-Z]|\n|。");
/// The sentence is a doubt, a denial or a plan.
static NO_CONCLUSION: Pattern = pattern!(
    r"(?i)(?:^|[^a-z])(?:or|maybe|perhaps|between|either|cannot|can't|isn't|is not|is no|are no|not possible|impossible|undefined|let's|let me|we need|i need|at least|at most|(?:more|less|fewer) than|first,|next,|check|verify|note)(?:[^a-z]|$)",
    r"|[?:]$",
);
/// The sentence follows the result, and is about something else.
static ASIDE: Pattern =
    pattern!(r"(?i)^[-*_>( ]*(?:check|verif|note|for (?:comparison|reference))");
/// As in `x = 6, y = 4`, where no one number is the result.
static SEVERAL_UNKNOWNS: Pattern = pattern!(
    r"(?:^|[^a-zA-Z])[a-zA-Z]\w? ?=[^=]*(?:[,;]| and| or)[ $]*(?:\\q?quad )?[a-zA-Z]\w? ?="
);
static DENIAL: Pattern = pattern!(r"(?i) not |n't | never | unlike | rather than | instead of ");
/// The number is a part of a formula.
static FORMULA: Pattern = pattern!(
    r"\\(?:sqrt|pi)|[√π^]|[0-9] ?[+*×/] ?[0-9a-z(]|[0-9] - [0-9]|[0-9][a-zA-Z](?:[^a-z]|$)"
);
static BOLD: Pattern = pattern!(r"\*\*([^*\n]*[^*\n:])\*\*");
static LINKING_VERB: Pattern = pattern!(r" (?:is|are|was|were) ");

static CONCLUDES: Pattern = pattern!(
    r"(?i)^[-*# ]*(?:so|therefore|thus|hence|finally|in total|altogether|this means|that means|所以|因此)|="
);
/// A closing sentence with more than this is a list.
const MOST_NUMBERS: usize = 8;

/// The number that a reply most likely gives as its result.
pub(super) fn number(reply: &str, problem: &str) -> Option<String> {
    with_its_sign(reply, |reply| {
        shown_result(reply, problem).or_else(|| closing_number(reply, problem))
    })
}

/// The same, where the reply shows that it is the result.
pub(super) fn sure_number(reply: &str, problem: &str) -> Option<String> {
    with_its_sign(reply, |reply| shown_result(reply, problem))
}

fn with_its_sign(reply: &str, find: impl Fn(&str) -> Option<&str>) -> Option<String> {
    let reply = signs::written_out(reply);
    let number = find(&reply).filter(|number| !signs::is_in_doubt(number, &reply))?;
    Some(number.into())
}

/// A reply shows its result by drawing a conclusion, by putting it in bold, or by ending on what it has just worked out.
fn shown_result<'a>(reply: &'a str, problem: &str) -> Option<&'a str> {
    let closing = closing_number(reply, problem);
    let concludes = closing_sentence(reply, has_digit)
        .is_some_and(|sentence| CONCLUDES.is_match(sentence) && !ASIDE.is_match(sentence));
    if concludes {
        return closing;
    }
    if let Some(bold) = only_bold(reply).filter(|bold| value(bold).is_some()) {
        return Some(numbers_in(bold).pop().unwrap_or(bold));
    }
    let is_brief = SENTENCE_BREAK.find_iter(reply.trim()).count() <= 1;
    closing.filter(|number| is_brief || reply.contains(&format!("= {number}")))
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn only_bold(reply: &str) -> Option<&str> {
    let mut bold = BOLD.captures_iter(reply).filter_map(|found| found.get(1));
    bold.next()
        .filter(|_| bold.next().is_none())
        .map(|only| only.as_str())
}

/// The one number of the closing sentence, leaving aside those that the problem gave and those before an equals sign.
fn closing_number<'a>(reply: &'a str, problem: &str) -> Option<&'a str> {
    let sentence = closing_sentence(reply, has_digit)?;
    let result = sentence.rsplit(['=', '≈']).next()?;
    let is_plain_fraction = |formula: regex::Match<'_>| {
        formula.as_str().contains('/') && !formula.as_str().contains(' ')
    };
    if [&NO_CONCLUSION, &ASIDE, &SEVERAL_UNKNOWNS]
        .iter()
        .any(|pattern| pattern.is_match(sentence))
        || !FORMULA.find_iter(result).all(is_plain_fraction)
    {
        return None;
    }
    let mut numbers = numbers_in(result);
    if result.len() < sentence.len() {
        numbers.truncate(1);
    }
    if (2..=MOST_NUMBERS).contains(&numbers.len()) {
        let problem = signs::written_out(problem);
        let given: Vec<_> = numbers_in(&problem).into_iter().filter_map(value).collect();
        numbers.retain(|number| {
            value(number).is_none_or(|own| !given.iter().any(|given| given.is_same(&own)))
        });
    }
    numbers.dedup();
    match numbers[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The reply's only words in bold, or else what its closing sentence says that something is.
pub(super) fn words(reply: &str) -> Option<&str> {
    let sentence = closing_sentence(reply, |_| true)?;
    if NO_CONCLUSION.is_match(sentence) {
        return None;
    }
    only_bold(reply).or_else(|| Some(&sentence[LINKING_VERB.find_iter(sentence).last()?.end()..]))
}

/// Whether the reply is one plain sentence with `name` in it, as "Jane Austen wrote Emma" is for Jane Austen.
pub(crate) fn only_names(reply: &str, name: &str, problem: &str) -> bool {
    let spaced = |text: &str| {
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let is_name = name.chars().count() > 3
        && name
            .chars()
            .all(|c| c.is_alphabetic() || " .'-".contains(c));
    let name = spaced(name);
    let reply = reply.trim();
    let is_plain = !SENTENCE_BREAK.is_match(reply)
        && !NO_CONCLUSION.is_match(reply)
        && !DENIAL.is_match(reply)
        && !reply.contains([',', ';', '/']);
    let is_listed = ["and", "or"]
        .iter()
        .any(|link| spaced(reply).contains(&format!(" {link}{name}")));
    is_name
        && is_plain
        && !is_listed
        && notation::word_count(reply) >= notation::word_count(&name) + 2
        && spaced(reply).contains(&name)
        && !spaced(problem).contains(&name)
}

pub(super) fn value(number: &str) -> Option<Quantity> {
    Quantity::read(&notation::plain(number))
}

/// Digits in a word are no number, and a hyphen after a word or a bracket is no sign.
pub(super) fn numbers_in(text: &str) -> Vec<&str> {
    let mut numbers = Vec::new();
    for found in NUMBER.find_iter(text) {
        let before = &text[..found.start()];
        let follows_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match found.as_str().strip_prefix('-') {
            Some(unsigned) if follows_word || before.ends_with([')', '}']) => {
                numbers.push(unsigned)
            }
            _ if follows_word => {}
            _ => numbers.push(found.as_str()),
        }
    }
    numbers
}

/// The last sentence with anything in it, or the one before if the last is only a courtesy that `is_telling` rejects.
fn closing_sentence(reply: &str, is_telling: impl Fn(&str) -> bool) -> Option<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for gap in SENTENCE_BREAK.find_iter(reply) {
        // A break that was found by the next sentence's capital leaves that letter to it.
        let next =
            gap.end() - usize::from(gap.as_str().ends_with(|c: char| c.is_ascii_uppercase()));
        sentences.push(reply[start..next].trim());
        start = next;
    }
    sentences.push(reply[start..].trim());
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    match sentences[..] {
        [.., last] if is_telling(last) => Some(last),
        [.., before, last] if is_telling(before) && is_courtesy(last) => Some(before),
        _ => None,
    }
}

fn is_courtesy(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    ["hope this", "hope that", "let me know", "feel free"]
        .iter()
        .any(|phrase| lower.contains(phrase))
}
