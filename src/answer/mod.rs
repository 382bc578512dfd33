//! Finding the answer in what a model wrote, and telling whether two answers are the same.

mod choice;
mod code;
mod compare;
mod contradiction;
mod fences;
mod form;
mod implied;
mod notation;
mod quantity;
mod refusal;
mod signs;
mod stated;
mod tags;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use self::compare::Gist;
pub(crate) use self::contradiction::contradicts;
pub(crate) use self::form::{Form, asks_for_quantity};
pub(crate) use self::implied::only_names;
pub(crate) use self::refusal::{declines, is_refusal};
pub(crate) use self::tags::{holds_tag, is_empty_frame, speaks_of_markup};

/// A reply of no more words than this is an answer as it stands.
const BARE_WORDS: usize = 6;
const BARE_CHARS: usize = 200;
/// More lines than this after `Answer:` are not a result but a part of a longer text.
const RESULT_LINES: usize = 12;

/// A reply, taken apart.
#[derive(Debug, PartialEq)]
pub(crate) struct Parts {
    /// What the reply says besides. It may be empty.
    pub(crate) explanation: String,
    pub(crate) answer: String,
}

/// What is being looked for in a reply.
#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    pub(crate) form: Form,
    pub(crate) problem: &'a str,
    /// A program reads the answer, so it must come without words around it.
    pub(crate) is_for_program: bool,
    /// Tags around the result may be what the user asked for.
    pub(crate) keeps_tags: bool,
}

/// An answer, and the part of the reply that it takes the place of.
struct Found {
    answer: String,
    span: Range<usize>,
}

impl Finder<'_> {
    /// None only where the result is short and the reply does not give it. A longer answer is the whole reply, unless
    /// the reply clearly sets it apart.
    pub(crate) fn find(&self, reply: &str) -> Option<Parts> {
        let reply = &*self.without_tags(reply);
        let says_something = |found: &Found| match self.keeps_tags {
            true => !found.answer.trim().is_empty(),
            false => !is_empty_frame(&found.answer),
        };
        let found = match self.form {
            Form::Number | Form::Short => Some(self.short(reply).filter(says_something)?),
            Form::Code => self.code(reply).or_else(|| self.unfenced_code(reply)),
            Form::Json => code::json(reply),
            Form::Document => document(reply),
            Form::Open => self.any(reply),
        };
        Some(match found.filter(says_something) {
            Some(Found { answer, span }) => Parts {
                explanation: format!("{}{}", &reply[..span.start], &reply[span.end..])
                    .trim()
                    .into(),
                answer,
            },
            None => Parts {
                explanation: String::new(),
                answer: reply.into(),
            },
        })
    }

    fn without_tags<'a>(&self, reply: &'a str) -> Cow<'a, str> {
        match self.form {
            _ if self.keeps_tags => reply.into(),
            Form::Number | Form::Short => tags::taken_off(reply, true),
            Form::Open => tags::taken_off(reply, false),
            Form::Code | Form::Json | Form::Document => reply.into(),
        }
    }

    fn short(&self, reply: &str) -> Option<Found> {
        let is_numeric = self.form == Form::Number;
        let found = match stated::last(reply) {
            stated::Result::One(found) => found,
            stated::Result::Hedge => return None,
            stated::Result::None if is_bare(reply) => Found::whole(reply),
            stated::Result::None if is_numeric => {
                if let Some(block) = fences::alone(reply).filter(Found::is_figure_or_option) {
                    return Some(block);
                }
                let number = implied::sure_number(reply, self.problem)?;
                return Some(Found::within_explanation(stated::without_escapes(&number)));
            }
            stated::Result::None if is_one_line(reply) => Found::whole(reply),
            stated::Result::None => return fences::alone(reply),
        };
        let number = implied::number(&found.answer, self.problem)
            .filter(|_| is_numeric && !found.is_figure_or_option());
        // An equation that comes to a number which the problem gave is itself what was asked for.
        let is_worked_sum =
            |number: &str| found.answer.contains('=') && !self.problem.contains(number);
        Some(match number {
            Some(number) if notation::word_count(&found.answer) > 1 || is_worked_sum(&number) => {
                Found::within_explanation(stated::without_escapes(&number))
            }
            _ => found,
        })
    }

    fn code(&self, reply: &str) -> Option<Found> {
        code::main_block(reply, self.problem, self.is_for_program)
    }

    /// A pattern or a command may come on an `Answer:` line, and a problem may only have looked like code.
    fn unfenced_code(&self, reply: &str) -> Option<Found> {
        if fences::has_block(reply) {
            return None;
        }
        stated::labelled_end(reply).or_else(|| stated::closing_box(reply))
    }

    /// The reply itself has to show what kind of answer it holds.
    fn any(&self, reply: &str) -> Option<Found> {
        if let Some(found) = stated::labelled_end(reply) {
            if self.is_for_program && fences::has_block(&found.answer) {
                return self.code(reply);
            }
            let is_result = found.answer.lines().count() <= RESULT_LINES;
            if is_one_line(&found.answer)
                || (self.is_for_program && is_result && !found.heads_a_text(reply))
            {
                return self.short(reply);
            }
            if found.heads_a_text(reply) && (is_result || found.is_most_of(reply)) {
                return Some(found.unfenced());
            }
        }
        if self.is_for_program && fences::has_block(reply) {
            return self.code(reply);
        }
        let stated = || match stated::last(reply) {
            stated::Result::One(found) => Some(found),
            stated::Result::Hedge | stated::Result::None => None,
        };
        fences::alone(reply)
            .or_else(|| stated::closing_box(reply))
            .or_else(|| stated().filter(|found| self.is_for_program || found.closes(reply)))
    }
}

/// A text may well hold an `Answer:` line of its own, so it is cut at one only where it mostly follows that line.
fn document(reply: &str) -> Option<Found> {
    let labelled = stated::labelled_end(reply)
        .filter(|found| found.heads_a_text(reply) && found.is_most_of(reply));
    labelled
        .map(Found::unfenced)
        .or_else(|| fences::alone(reply))
}

/// Whether the reply puts an answer forward, rather than being a thought on the way to one.
pub(crate) fn is_conclusion(reply: &str) -> bool {
    is_bare(reply) || states_answer(reply) || fences::alone(reply).is_some()
}

/// Whether the reply marks something as its answer.
pub(crate) fn states_answer(reply: &str) -> bool {
    stated::labelled_end(reply).is_some() || stated::closing_box(reply).is_some()
}

pub(crate) fn is_in_code_block(reply: &str, position: usize) -> bool {
    fences::is_within(&fences::spans(reply), position)
}

pub(crate) fn lists_options(problem: &str) -> bool {
    choice::options_in(problem).len() > 1
}

fn is_one_line(text: &str) -> bool {
    !text.trim().contains('\n')
}

fn is_bare(reply: &str) -> bool {
    is_one_line(reply) && reply.len() <= BARE_CHARS && notation::word_count(reply) <= BARE_WORDS
}

impl Found {
    fn whole(reply: &str) -> Self {
        Self {
            answer: reply.trim().into(),
            span: 0..reply.len(),
        }
    }

    /// For an answer that is part of a sentence, which the explanation keeps.
    fn within_explanation(answer: impl Into<String>) -> Self {
        Self {
            answer: answer.into(),
            span: 0..0,
        }
    }

    fn is_most_of(&self, reply: &str) -> bool {
        self.answer.len() * 2 > reply.len()
    }

    /// Whether its label opens the reply or has a line to itself, as one inside a text does not.
    fn heads_a_text(&self, reply: &str) -> bool {
        let label_line = reply[self.span.clone()]
            .trim_start()
            .lines()
            .next()
            .unwrap_or_default();
        self.span.start == 0 || !label_line.contains(self.answer.lines().next().unwrap_or_default())
    }

    /// Whether the reply only leads up to it: it is a figure or an option in the last line, or the reply has no other.
    fn closes(&self, reply: &str) -> bool {
        let last_line = reply.trim_end().lines().next_back().unwrap_or_default();
        let is_short_reply = is_one_line(reply) && reply.len() <= BARE_CHARS;
        last_line.contains(&self.answer)
            && (self.is_figure_or_option() || (is_short_reply && is_bare(&self.answer)))
    }

    fn is_figure_or_option(&self) -> bool {
        quantity::Quantity::read(&notation::plain(&self.answer)).is_some()
            || choice::Choice::read(&self.answer).is_some()
    }

    fn unfenced(self) -> Self {
        match fences::alone(&self.answer) {
            Some(block) => Self {
                answer: block.answer,
                ..self
            },
            None => self,
        }
    }
}
