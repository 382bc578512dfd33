//! One letter among a question's options.

use super::notation;
use crate::pattern::{Pattern, pattern};

static LETTER: Pattern = pattern!(
    r"(?is)^(?<named>(?:option|choice|answer) )?[*(\[]*(?<letter>[a-z])",
    r"(?:[*)\].]*$|\**(?<mark>[)\]]|[.:,]\** | [-–—] | \()[*.:, ]*(?<words>.*)$)",
);
/// A second option, named beside the first.
static ANOTHER: Pattern = pattern!(
    r"(?:^|[\s,;/])\(?[A-Za-z]\)(?:[ .,]|$)|(?:^|[ ,])(?:or|and|maybe|option) \(?[A-Z](?:[).,]|$)|^[A-Z](?:[.,] |$)",
);
static OPTION: Pattern = pattern!(r"(?m)(?:^[ \t]*(?:[-*] )?\(?([A-Z])[.):]|[ \t]\(?([A-Z])\)) +");

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Choice {
    /// In upper case.
    pub(super) letter: char,
    /// What it says that the option is, if anything.
    pub(super) words: String,
    /// It is written as "J. Smith" is, so it may be no choice at all.
    pub(super) may_be_initial: bool,
}

impl Choice {
    /// As in `Oslo (B)`, where that is what the problem lists.
    pub(super) fn after_its_words(answer: &str, options: &[(char, &str)]) -> Option<Self> {
        let (words, mark) = notation::undressed(answer).rsplit_once(" (")?;
        let choice = Self::read(mark.strip_suffix(')')?)?;
        options.contains(&(choice.letter, words)).then_some(choice)
    }

    /// None for a hedge, which names more than one.
    pub(super) fn read(answer: &str) -> Option<Self> {
        let found = LETTER.captures(notation::undressed(answer))?;
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
        let words = part("words").trim();
        if ANOTHER.is_match(words) {
            return None;
        }
        let is_bracketed = part("mark").starts_with([')', ']']);
        // `x, y` and `x - 1` are formulas.
        let is_formula = !is_bracketed
            && !words.is_empty()
            && part("letter").chars().all(char::is_lowercase)
            && !part("mark").starts_with(['.', ':']);
        if is_formula {
            return None;
        }
        Some(Self {
            letter: part("letter").chars().next()?.to_ascii_uppercase(),
            words: words
                .strip_suffix(')')
                .filter(|_| part("mark") == " (")
                .unwrap_or(words)
                .into(),
            may_be_initial: !is_bracketed && !words.is_empty() && part("named").is_empty(),
        })
    }
}

/// The options that a problem lists, from A on. With several such lists, the last is the question's own.
pub(super) fn options_in(problem: &str) -> Vec<(char, &str)> {
    let mut marks: Vec<(char, regex::Match<'_>)> = Vec::new();
    for found in OPTION.captures_iter(problem) {
        let letter = found
            .get(1)
            .or(found.get(2))
            .and_then(|letter| letter.as_str().chars().next());
        let expected = ('A'..='Z').nth(marks.len());
        if letter == Some('A') {
            marks.clear();
        } else if letter != expected {
            continue;
        }
        marks.extend(letter.zip(found.get(0)));
    }
    let mut options = Vec::new();
    for (index, (letter, mark)) in marks.iter().enumerate() {
        let end = marks
            .get(index + 1)
            .map_or(problem.len(), |(_, next)| next.start());
        let words = problem[mark.end()..end].lines().next().unwrap_or_default();
        options.push((*letter, words.trim().trim_end_matches([',', ';'])));
    }
    options
}
