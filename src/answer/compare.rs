//! When two answers are the same answer.

use serde_json::Value;

use super::choice::{self, Choice};
use super::quantity::Quantity;
use super::{marks, notation};
use crate::text;

/// What an answer comes to, whatever it is dressed in.
#[derive(Clone, Debug)]
pub(crate) struct Gist {
    /// The answer taken as it stands.
    whole: Meaning,
    /// The result that it marks, if it marks one.
    result: Option<Meaning>,
}

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    Json(Value),
    Quantity(Quantity),
    /// With the meaning of the option's words, where they are known.
    Choice(Choice, Option<Box<Meaning>>),
    /// Several lines, in which case and indentation count.
    Lines(Vec<String>),
    Words(String),
}

impl Gist {
    /// `problem` may list options.
    pub(crate) fn of(answer: &str, problem: &str) -> Self {
        let marked = super::the_one(marks::all(answer));
        Self {
            whole: Meaning::of(answer, problem),
            result: marked.map(|found| Meaning::of(&found.answer, problem)),
        }
    }

    pub(super) fn of_whole(answer: &str) -> Self {
        Self {
            whole: Meaning::of(answer, ""),
            result: None,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let mut meanings = self.meanings();
        meanings.any(|own| other.meanings().any(|other| own.is_same(other)))
    }

    pub(crate) fn is_quantity(&self) -> bool {
        self.meanings()
            .any(|meaning| matches!(meaning, Meaning::Quantity(_)))
    }

    fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        [&self.whole].into_iter().chain(&self.result)
    }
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
        let Some(mut choice) = choice else {
            return Self::of_words(answer);
        };
        let listed = options.iter().find(|(letter, _)| *letter == choice.letter);
        let words = listed
            .map(|(_, words)| *words)
            .or(Some(&choice.words))
            .filter(|words| !words.is_empty());
        let words = words.map(|words| Box::new(Self::of_words(words)));
        choice.may_be_initial &= listed.is_none();
        Self::Choice(choice, words)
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
            (Self::Choice(own, own_words), Self::Choice(other, other_words)) => {
                let may_be_names = own.may_be_initial && other.may_be_initial;
                own.letter == other.letter && (!may_be_names || own_words == other_words)
            }
            (Self::Choice(_, words), other) | (other, Self::Choice(_, words)) => {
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
