//! A kind of question, declared once. Its prompt follows from its inputs, and its schema and reader from its reply.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::request::Example;
use crate::model::shape::Shape;
use crate::model::{ModelChoice, reply};

/// The implementing type holds the question's inputs.
pub(crate) trait Question: Sync {
    const KIND: &'static str;
    /// Raise it when a reply that was given to the last version must not be used, though the prompt is the same.
    const VERSION: u32;

    /// Its fields are asked for in their order.
    type Reply: DeserializeOwned + JsonSchema + Send;

    fn prompt(&self) -> Prompt;

    /// Narrows the reply's shape to these inputs, for instance to the number of items that they ask for.
    fn narrow(&self, shape: Shape) -> Shape {
        shape
    }

    /// The error says what is wrong with the reply, in words that the model is shown.
    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, String> {
        serde_json::from_value(received.json()?).map_err(|error| error.to_string())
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
    pub(crate) examples: Vec<Example>,
    /// The room that the reply needs, in tokens.
    pub(crate) size: u32,
    /// Replies to it should differ from each other.
    pub(crate) is_varied: bool,
    /// It is one of many, so a content filter's refusal counts as a reply that cannot be used, and ends nothing.
    pub(crate) is_dispensable: bool,
    /// Who is to answer, when not the run's own model.
    pub(crate) model: Option<ModelChoice>,
}

impl Default for Prompt {
    fn default() -> Self {
        Self {
            role: String::new(),
            notes: String::new(),
            instruction: String::new(),
            examples: Vec::new(),
            size: 2048,
            is_varied: false,
            is_dispensable: false,
            model: None,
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
}

impl Posed {
    pub(crate) fn of<Q: Question>(question: &Q) -> Self {
        Self {
            kind: Q::KIND,
            version: Q::VERSION,
            prompt: question.prompt(),
            shape: question.narrow(Shape::of::<Q::Reply>()),
        }
    }

    /// The end of the prompt, which follows what all questions share.
    pub(crate) fn task(&self) -> String {
        let notes = self.prompt.notes.trim();
        let gap = if notes.is_empty() { "" } else { "\n\n" };
        format!(
            "{notes}{gap}{}{}",
            self.prompt.instruction,
            self.shape.prompt_line()
        )
    }
}

/// A reply as it arrived.
pub(crate) struct Received<'a> {
    pub(crate) text: &'a str,
    pub(crate) cut_off: bool,
    pub(crate) shape: &'a Shape,
    /// The problem and its context, from which the reply may quote.
    pub(crate) shared: &'a str,
}

impl Received<'_> {
    /// The reply as JSON of exactly the shape that was asked for.
    pub(crate) fn json(&self) -> Result<Value, String> {
        if self.cut_off {
            return Err("it was cut off at the token limit".into());
        }
        reply::read(self.text, self.shape, self.shared)
    }
}
