//! When two answers are the same answer.

use serde_json::Value;

use super::choice::{self, Choice};
use super::quantity::Quantity;
use super::{asks_for_quantity, fences, implied, notation, stated};
use crate::pattern::{Pattern, pattern};
use crate::text;

/// A result with its reason after it: "No, it is 7 × 13", or "391 (17 × 23)".
static LEADING_RESULT: Pattern = pattern!(
    r"^\**(?:(?<word>(?i:yes|no|true|false))\**(?:[,.:;!]| [-–—])\** |(?<figure>[-$]?[0-9][0-9.,]*%?)\** \([^()]*\)\.?$)",
);

/// What an answer comes to, whatever it is dressed in.
#[derive(Clone, Debug)]
pub(crate) struct Gist {
    /// The answer taken as it stands.
    whole: Meaning,
    /// The result that it states or ends on, where it says more than that.
    result: Option<Meaning>,
    /// The number in its words, where the problem does not ask for one. Two texts are not the same for sharing it.
    mentioned: Option<Meaning>,
}

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    Json(Value),
    Quantity(Quantity),
    /// With the meaning of the option's words, where they are known.
    Choice {
        letter: char,
        words: Option<Box<Meaning>>,
        may_be_initial: bool,
    },
    /// Several lines, in which case and indentation count.
    Lines(Vec<String>),
    Words(String),
}

impl Gist {
    /// `problem` may list options, and gives the numbers that are not the result.
    pub(crate) fn of(answer: &str, problem: &str) -> Self {
        let mut gist = Self::of_expected(answer, problem);
        let statement = match stated::last(answer) {
            stated::Result::One(found) => found.answer,
            stated::Result::None => answer.into(),
            stated::Result::Hedge => return gist,
        };
        if let Some(lead) = LEADING_RESULT
            .captures(&statement)
            .and_then(|found| found.name("word").or(found.name("figure")))
        {
            gist.result = Some(Meaning::of_words(lead.as_str()));
            return gist;
        }
        let is_prose = matches!(
            gist.result.as_ref().unwrap_or(&gist.whole),
            Meaning::Lines(_) | Meaning::Words(_)
        ) && notation::word_count(&statement) > 1
            && !fences::has_block(&statement)
            && !looks_like_code(&statement);
        if !is_prose {
            return gist;
        }
        match implied::number(&statement, problem).map(|number| Meaning::of_words(&number)) {
            Some(number) if asks_for_quantity(problem) => gist.result = Some(number),
            Some(number) => gist.mentioned = Some(number),
            None => {
                gist.result = implied::words(&statement)
                    .map(|words| Meaning::of(words, problem))
                    .or(gist.result)
            }
        }
        gist
    }

    /// Nothing is read into the answer that a task expects: it is what it states, or else the whole.
    pub(crate) fn of_expected(answer: &str, problem: &str) -> Self {
        let result = match stated::last(answer) {
            stated::Result::One(found) => Some(Meaning::of(&found.answer, problem)),
            stated::Result::Hedge | stated::Result::None => {
                fences::alone(answer).map(|block| Meaning::of(&block.answer, problem))
            }
        };
        Self {
            whole: Meaning::of(answer, problem),
            result,
            mentioned: None,
        }
    }

    /// For a text that is the answer as a whole, whatever it says in passing.
    pub(crate) fn of_whole(answer: &str) -> Self {
        Self {
            whole: Meaning::of(answer, ""),
            result: None,
            mentioned: None,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let agree = |one: &Self, other: &Self| {
            let mut meanings = one.meanings().chain(&one.mentioned);
            meanings.any(|own| other.meanings().any(|other| own.is_same(other)))
        };
        agree(self, other) || agree(other, self)
    }

    pub(super) fn quantities(&self) -> impl Iterator<Item = &Quantity> {
        let meanings = self.meanings().chain(&self.mentioned);
        meanings.filter_map(|meaning| match meaning {
            Meaning::Quantity(number) => Some(number),
            _ => None,
        })
    }

    fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        [&self.whole].into_iter().chain(&self.result)
    }
}

fn looks_like_code(answer: &str) -> bool {
    let mut lines = answer.lines();
    lines.any(|line| {
        line.starts_with("    return") || line.starts_with('\t') || line.ends_with([';', '{'])
    })
}

impl Meaning {
    fn of(answer: &str, problem: &str) -> Self {
        let answer = text::unfenced(answer).trim();
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(answer) {
            return Self::Json(json);
        }
        if notation::undressed(answer).contains('\n') {
            let lines = answer
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            return Self::Lines(lines.map(String::from).collect());
        }
        let options = choice::options_in(problem);
        let choice = Choice::read(answer).or_else(|| {
            Choice::read(&notation::plain(answer)).filter(|choice| choice.words.is_empty())
        });
        let Some(choice) = choice else {
            return Self::of_words(answer);
        };
        let listed = options.iter().find(|(letter, _)| *letter == choice.letter);
        let words = listed
            .map(|(_, words)| *words)
            .or(Some(&choice.words))
            .filter(|words| !words.is_empty());
        Self::Choice {
            letter: choice.letter,
            words: words.map(|words| Box::new(Self::of_words(words))),
            may_be_initial: choice.may_be_initial && listed.is_none(),
        }
    }

    fn of_words(answer: &str) -> Self {
        let plain = notation::plain(answer);
        match Quantity::read(&plain) {
            Some(quantity) => Self::Quantity(quantity),
            None => Self::Words(notation::without_idle_spaces(
                &without_subject(&plain).replace(" and ", ", "),
            )),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Quantity(own), Self::Quantity(other)) => own.is_same(other),
            (
                Self::Choice {
                    letter,
                    words,
                    may_be_initial,
                },
                Self::Choice {
                    letter: other_letter,
                    words: other_words,
                    may_be_initial: other_may_be,
                },
            ) => {
                letter == other_letter
                    && (!(*may_be_initial && *other_may_be) || words == other_words)
            }
            (Self::Choice { words, .. }, other) | (other, Self::Choice { words, .. }) => {
                words.as_ref().is_some_and(|words| words.is_same(other))
            }
            _ => self == other,
        }
    }
}

/// `x = 2π` is `2π`, and `the Nile` is `Nile`.
fn without_subject(plain: &str) -> &str {
    match plain.split_once('=') {
        Some((name, value)) if name.trim().len() == 1 && !value.contains('=') => value,
        _ => plain.strip_prefix("the ").unwrap_or(plain),
    }
}
