//! A kind of question, declared once. It keeps a prompt together with the reader of its reply.

use serde::de::DeserializeOwned;

use crate::model::message::{ToolCall, ToolSpec};
use crate::model::reply;
use crate::model::shape::Shape;
use crate::run::{Brief, Prompt, Query};
use crate::tool::ToolResult;

/// The implementing type holds the question's inputs.
pub(crate) trait Question: Sync {
    const KIND: &'static str;
    /// Raise it when a reply that was given to the last version must not be used, though the prompt is the same.
    const VERSION: u32 = 1;
    /// A tool whose calls are a part of the reply. Whoever asks says what came of them.
    const TOOL: Option<ToolSpec> = None;

    type Reply: Send;

    fn prompt(&self) -> Prompt;

    /// The JSON that is asked for. None for a reply in plain text.
    fn shape(&self) -> Option<Shape> {
        None
    }

    /// Where `shape` differs between a run's questions: one that covers them all, since a provider's cache holds the
    /// schema too. The reply is still held to the narrow one.
    fn shape_for_cache(&self) -> Option<Shape> {
        None
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault>;

    fn query(&self) -> Query {
        Query {
            kind: Self::KIND,
            version: Self::VERSION,
            prompt: self.prompt(),
            shape: self.shape(),
            shape_for_cache: self.shape_for_cache(),
        }
    }
}

/// Why a reply is not taken.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    /// What is wrong with it, in words that the model is shown.
    Unusable(String),
    /// It may be sound, but marks no one result. These words ask for that.
    NoResult(&'static str),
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

/// A reply as it arrived.
#[derive(Clone, Copy)]
pub(crate) struct Received<'a> {
    pub(crate) text: &'a str,
    /// What came when the result of `text` was asked for.
    pub(crate) follow_up: Option<&'a str>,
    /// Those of the question's own tool.
    pub(crate) calls: &'a [ToolCall],
    pub(crate) cut_off: bool,
    pub(crate) shape: Option<&'a Shape>,
    pub(crate) brief: &'a Brief,
    /// The problem and its context, from which the reply may quote.
    pub(crate) shared: &'a str,
    /// What the model has been told by tools.
    pub(crate) tool_results: &'a [ToolResult],
}

impl<'a> Received<'a> {
    /// The reply as JSON of exactly the shape that was asked for.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        self.ensure_whole()?;
        let shape = self.shape.ok_or("no JSON was asked for")?;
        let json = reply::read(self.text, shape, self.shared)?;
        Ok(serde_json::from_value(json).map_err(|error| error.to_string())?)
    }

    /// The reply without any thinking before it. Its first line keeps its indentation.
    pub(crate) fn prose(&self) -> Result<&'a str, String> {
        self.ensure_whole()?;
        let said = reply::after_thinking(self.text, self.shared)?.trim();
        if said.is_empty() {
            return Err("it is empty".into());
        }
        let before = &self.text[..self.text.trim_end().len() - said.len()];
        let start = before.len() - reply::indentation_in(before).len();
        Ok(self.text[start..].trim_end())
    }

    fn ensure_whole(&self) -> Result<(), String> {
        if self.cut_off {
            return Err("it was cut off at the token limit".into());
        }
        Ok(())
    }
}
