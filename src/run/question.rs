//! A kind of question, declared once. Its prompt follows from its inputs, and its schema and reader from its reply.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Brief, Opening};
use crate::answer::Form;
use crate::model::shape::Shape;
use crate::model::{ModelChoice, reply};

/// The implementing type holds the question's inputs.
pub(crate) trait Question: Sync {
    const KIND: &'static str;
    /// Raise it when a reply that was given to the last version must not be used, though the prompt is the same.
    const VERSION: u32;

    /// In JSON, its fields are asked for in their order.
    type Reply: DeserializeOwned + JsonSchema + Send;

    fn prompt(&self) -> Prompt;

    /// Narrows the reply's shape to these inputs, for instance to the number of items that they ask for.
    fn narrow(&self, shape: Shape) -> Shape {
        shape
    }

    /// Where `narrow` differs between a run's questions: a shape that covers them all, since a provider's cache holds the
    /// schema too. The reply is still held to the narrow one.
    fn shape_for_cache(&self, _shape: Shape) -> Option<Shape> {
        None
    }

    /// A question that is answered in plain text has a reader of its own.
    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        Ok(serde_json::from_value(received.json()?).map_err(|error| error.to_string())?)
    }
}

/// Why a reply is not taken.
#[derive(Clone, Debug, PartialEq, strum::Display)]
pub(crate) enum Fault {
    /// What is wrong with it, in words that the model is shown.
    #[strum(to_string = "{0}")]
    Unusable(String),
    /// It may be sound, but its result is not to be found in it.
    #[strum(to_string = "it gives no result on a line that starts with `Answer:`")]
    NoAnswer,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Unusable(cause)
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        Self::Unusable(cause.into())
    }
}

/// What a reply travels as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Medium {
    /// For data: ratings, choices and findings.
    Json,
    /// For prose and code.
    Text,
}

/// How far the replies to a question should differ from each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    Steady,
    /// For samples that are to agree: they take different ways, and each should still be right.
    Moderate,
    /// For new ideas, and for samples of which one is to pass.
    Wide,
}

impl Spread {
    fn temperature(self) -> f64 {
        match self {
            Self::Steady => 0.2,
            Self::Moderate => 0.5,
            Self::Wide => 0.8,
        }
    }
}

/// What a question says, and how it is to be put.
#[derive(Clone, Debug)]
pub(crate) struct Prompt {
    /// Who the model is to be, in a word or two.
    pub(crate) role: String,
    /// What is known so far.
    pub(crate) notes: String,
    pub(crate) instruction: String,
    pub(crate) medium: Medium,
    pub(crate) opening: Opening,
    /// The room that the reply needs, in tokens.
    pub(crate) size: u32,
    /// The reply may be as long again as the prompt.
    pub(crate) may_repeat_input: bool,
    /// The model is told which command checks its answer.
    pub(crate) names_check: bool,
    /// What it is told of a check that this question alone has.
    pub(crate) own_check: String,
    /// A model that has taken the run over is told what came before.
    pub(crate) takes_handover: bool,
    /// It is put to such a model.
    pub(crate) is_handed_over: bool,
    pub(crate) spread: Spread,
    /// It is one of many, so a content filter's refusal counts as a reply that cannot be used, and ends nothing.
    pub(crate) is_dispensable: bool,
    /// More with the same start and schema are likely to follow, so a write to the provider's cache pays.
    pub(crate) is_repeated: bool,
    /// Who is to answer, when not the run's own model.
    pub(crate) model: Option<ModelChoice>,
}

impl Default for Prompt {
    fn default() -> Self {
        Self {
            role: String::new(),
            notes: String::new(),
            instruction: String::new(),
            medium: Medium::Json,
            opening: Opening::Usual,
            may_repeat_input: false,
            names_check: false,
            own_check: String::new(),
            takes_handover: false,
            is_handed_over: false,
            size: 2048,
            spread: Spread::Steady,
            is_dispensable: false,
            is_repeated: false,
            model: None,
        }
    }
}

impl Prompt {
    /// Whether it is what `ask` sends.
    pub(super) fn is_plain_call(&self) -> bool {
        self.opening == Opening::Bare && self.spread == Spread::Steady
    }

    /// A sum has one right answer, so its plain call takes the likeliest way there. A strategy that starts from that call
    /// then differs from `ask` by what it adds, and not by chance.
    pub(super) fn temperature(&self, form: Form) -> f64 {
        if self.is_plain_call() && form == Form::Number {
            return 0.0;
        }
        self.spread.temperature()
    }

    /// With nothing after the user's own words.
    pub(crate) fn bare(self) -> Self {
        Self {
            opening: Opening::Bare,
            instruction: String::new(),
            ..self
        }
    }
}

/// A question without its types, as it is sent.
#[derive(Clone, Debug)]
pub(crate) struct Posed {
    pub(crate) kind: &'static str,
    pub(crate) version: u32,
    pub(crate) prompt: Prompt,
    pub(crate) shape: Shape,
    pub(crate) shape_for_cache: Option<Shape>,
}

impl Posed {
    pub(crate) fn of<Q: Question>(question: &Q) -> Self {
        Self {
            kind: Q::KIND,
            version: Q::VERSION,
            prompt: question.prompt(),
            shape: question.narrow(Shape::of::<Q::Reply>()),
            shape_for_cache: question.shape_for_cache(Shape::of::<Q::Reply>()),
        }
    }

    /// The end of the prompt, which follows what all questions share.
    pub(crate) fn task(&self) -> String {
        let Prompt {
            notes, instruction, ..
        } = &self.prompt;
        let task = format!("{}\n\n{}", notes.trim(), instruction.trim());
        let task = task.trim().to_owned();
        match (self.prompt.medium, self.prompt.opening) {
            (Medium::Json, _) => task + &self.shape.prompt_line(),
            (Medium::Text, Opening::Bare) if !task.is_empty() => format!("\n\n{task}"),
            (Medium::Text, _) => task,
        }
    }
}

/// A reply as it arrived.
pub(crate) struct Received<'a> {
    pub(crate) text: &'a str,
    pub(crate) cut_off: bool,
    pub(crate) shape: &'a Shape,
    pub(crate) brief: &'a Brief,
    /// The problem and its context, from which the reply may quote.
    pub(crate) shared: &'a str,
}

impl Received<'_> {
    /// The reply as JSON of exactly the shape that was asked for.
    pub(crate) fn json(&self) -> Result<Value, String> {
        self.ensure_whole()?;
        reply::read(self.text, self.shape, self.shared)
    }

    /// The reply without any thinking before it. Its first line keeps its indentation.
    pub(crate) fn prose(&self) -> Result<&str, String> {
        self.ensure_whole()?;
        let said = reply::after_thinking(self.text, self.shared)?.trim();
        if said.is_empty() {
            return Err("it is empty".into());
        }
        let before = &self.text[..self.text.trim_end().len() - said.len()];
        let indent = before.len() - before.trim_end_matches([' ', '\t']).len();
        // A single space is how some servers begin every reply.
        let start = before.len()
            - if before.ends_with("  ") || before.ends_with('\t') {
                indent
            } else {
                0
            };
        Ok(self.text[start..].trim_end())
    }

    fn ensure_whole(&self) -> Result<(), String> {
        if self.cut_off {
            return Err("it was cut off at the token limit".into());
        }
        Ok(())
    }
}
