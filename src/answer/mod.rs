//! Taking the answer that a reply marks, and telling whether two answers are the same.

mod choice;
mod compare;
mod fences;
mod marks;
mod notation;
mod quantity;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub(crate) use self::compare::{Gist, Likeness};
pub(crate) use self::fences::{contents as code_blocks, spans as code_spans};

const BARE_CHARS: usize = 60;
const WORD_BYTES: usize = 24;
/// A problem with no more letters than this beside a sum has room for little but "calculate".
const BYTES_AROUND_SUM: usize = 9;
/// A problem is about its figures if a digit comes within so many characters on average, and a result is a figure within so many.
const CHARS_TO_A_DIGIT_IN_PROBLEM: usize = 10;
const CHARS_TO_A_DIGIT_IN_RESULT: usize = 6;

/// What is wanted of a reply. It follows from who reads the answer, and never from the problem's words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Form {
    /// A person reads it: the result that the reply ends by marking, or else all of it.
    #[default]
    Open,
    /// It is compared with others, in a vote or for a grade.
    Short,
    /// A check or a score's command reads it, so it must come without words around it.
    Exact,
    /// It must fit the user's schema.
    Json,
    /// A gate reads it, so nothing may be left out.
    Whole,
}

/// A reply, taken apart.
#[derive(Debug, PartialEq)]
pub(crate) struct Parts {
    /// What the reply says besides. It may be empty.
    pub(crate) explanation: String,
    pub(crate) answer: String,
}

/// An answer, and the part of the reply that it takes the place of.
struct Found {
    answer: String,
    span: Range<usize>,
}

impl Form {
    /// None if a result is needed, and the reply marks none or several.
    pub(crate) fn take(self, reply: &str) -> Option<Parts> {
        let reply = match self {
            Self::Open | Self::Short => marks::without_empty_label(reply),
            _ => reply,
        };
        let blocks = fences::blocks(reply);
        let found = match self {
            Self::Whole => None,
            Self::Open if blocks.is_empty() => marks::closing(reply),
            Self::Open => None,
            Self::Json => json_in(reply, blocks),
            Self::Short => match marks::all(reply) {
                marks if !marks.is_empty() => Some(the_one(marks)?),
                _ if is_bare(reply) || !blocks.is_empty() => None,
                _ => return None,
            },
            Self::Exact => {
                let mut offered = marks::all(reply);
                // Only a short result is to be marked. A sentence so marked beside a block says what the block does.
                offered.retain(|mark| {
                    blocks.is_empty() || is_bare(&mark.answer) || !mark.answer.contains(' ')
                });
                offered.extend(blocks);
                match offered.is_empty() && is_bare(reply) {
                    true => None,
                    false => Some(the_one(offered)?),
                }
            }
        };
        let Some(Found { answer, span }) = found.filter(|found| !found.answer.is_empty()) else {
            return Some(Parts::new("", reply.into()));
        };
        let rest = format!("{}{}", &reply[..span.start], &reply[span.end..]);
        Some(Parts::new(rest.trim(), answer))
    }

    /// For a reply whose result had to be asked for. If that brings none either, the reply stands whole, unless it gives
    /// several results and is to be compared.
    pub(crate) fn take_after(self, reply: &str, follow_up: &str) -> Option<Parts> {
        let taken = self.take(follow_up).map(|parts| parts.answer);
        let answer = taken.unwrap_or_else(|| follow_up.into());
        // Unmarked words may be an excuse, unless they are the reply's own.
        let is_own = answer != reply && reply.contains(answer.trim_end_matches('.'));
        if answer == follow_up && !is_own {
            let is_in_doubt = self == Self::Short && !marks::all(reply).is_empty();
            return (!is_in_doubt).then(|| Parts::new("", reply.into()));
        }
        Some(Parts::new(reply, answer))
    }
}

impl Parts {
    fn new(explanation: &str, answer: String) -> Self {
        Self {
            explanation: explanation.into(),
            answer,
        }
    }
}

/// The last, if they all say the same.
fn the_one(mut offered: Vec<Found>) -> Option<Found> {
    let last = offered.pop()?;
    let gist = Gist::of_whole(&last.answer);
    let agrees = |other: &Found| Gist::of_whole(&other.answer).is_same(&gist);
    offered.iter().all(agrees).then_some(last)
}

/// None if the reply is to be taken whole.
fn json_in(reply: &str, mut blocks: Vec<Found>) -> Option<Found> {
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    if is_json(reply) {
        return None;
    }
    if let Some(index) = blocks.iter().rposition(|block| is_json(&block.answer)) {
        return Some(blocks.swap_remove(index));
    }
    let bracketed = |(open, close): (char, char)| {
        let span = reply.find(open)?..reply.rfind(close)? + 1;
        let answer = reply.get(span.clone()).filter(|text| is_json(text))?.into();
        Some(Found { answer, span })
    };
    let outermost = [('{', '}'), ('[', ']')].into_iter().filter_map(bracketed);
    let marked = marks::closing(reply).filter(|found| is_json(&found.answer));
    // JSON that is broken is still what the model meant, and the schema's complaint should be about it.
    marked
        .or_else(|| outermost.max_by_key(|found| found.answer.len()))
        .or(blocks.pop())
}

/// Whether the reply is nothing but a result: one short line that is not a sentence.
pub(crate) fn is_bare(reply: &str) -> bool {
    let reply = reply.trim();
    let is_word = !reply.contains(' ') && reply.len() <= WORD_BYTES;
    !reply.contains('\n')
        && reply.chars().count() <= BARE_CHARS
        && (is_word || !reply.ends_with(['.', '。']))
}

/// The one of `choices` that `said` is, but for its case, emphasis, quotes and a full stop.
pub(crate) fn choice_among<'a>(said: &str, choices: &'a [String]) -> Option<&'a String> {
    let bare = |text: &str| {
        let is_dress = |c: char| c.is_whitespace() || "*_`\"'“”".contains(c);
        let text = text.trim_end_matches(|c| is_dress(c) || ".。".contains(c));
        text.trim_start_matches(is_dress).to_lowercase()
    };
    let alike = choices.iter().filter(|choice| bare(choice) == bare(said));
    let exact = choices.iter().find(|choice| *choice == said.trim());
    exact.or_else(|| itertools::Itertools::exactly_one(alike).ok())
}

pub(crate) fn marks_result(reply: &str) -> bool {
    !marks::set_apart(reply).is_empty()
}

pub(crate) fn lists_options(problem: &str) -> bool {
    choice::options_in(problem).len() > 1
}

/// The option that a value is, as in `(B) Oslo`.
pub(crate) fn as_option(value: &str, problem: &str) -> Option<String> {
    let gist = Gist::of(value, problem);
    let mut options = choice::options_in(problem)
        .into_iter()
        .map(|(letter, words)| format!("({letter}) {words}"));
    options.find(|option| lists_options(problem) && Gist::of(option, problem).is_same(&gist))
}

/// Whether a program might come to this answer too. It goes by the answer's shape, and decides only whether one is asked for.
pub(crate) fn may_be_computed(answer: &str, problem: &str) -> bool {
    let marked = the_one(marks::all(answer)).filter(|_| fences::blocks(answer).is_empty());
    let result = marked.map_or(answer.to_owned(), |found| found.answer);
    let option = as_option(&result, problem);
    let has_digits = |text: &str, chars_to_a_digit: usize| {
        text.matches(char::is_numeric).count() * chars_to_a_digit >= text.chars().count()
    };
    let is_dense = has_digits(problem, CHARS_TO_A_DIGIT_IN_PROBLEM);
    let gist = Gist::of(&result, problem);
    // One figure alone is more often a year or a name's, unless something is asked of it.
    let asks_of_figures = is_dense && (words::figures_in(problem).len() > 1 || gist.is_truth());
    let has_figure = has_digits(
        option.as_ref().unwrap_or(&result),
        CHARS_TO_A_DIGIT_IN_RESULT,
    );
    let is_of_figures = has_figure || gist.is_quantity() || asks_of_figures;
    let is_list = !result.contains('\n') && words::is_rearranged(&result, problem);
    is_list || (is_of_figures && (is_bare(&result) || option.is_some()))
}

/// Whether the problem is a sum, with no story that a program could misread.
pub(crate) fn is_bare_sum(problem: &str) -> bool {
    let letters: usize = problem.matches(char::is_alphabetic).map(str::len).sum();
    problem.contains(char::is_numeric) && letters <= BYTES_AROUND_SUM
}
