//! The turns of a conversation, in a form that no provider owns.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::request::BYTES_TO_A_TOKEN;
use crate::input::Attachment;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    User,
    #[default]
    Assistant,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    pub(crate) role: Role,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    /// A turn's texts are one text, with nothing put between them. It is shared, since context may be very large.
    Text(Arc<str>),
    /// It is sent ahead of its turn's text.
    Attachment(Attachment),
    ToolCall(ToolCall),
    /// The model tried to call a tool, and the provider could not read the call. It holds the provider's words.
    MalformedCall(String),
    /// A user's turn has one for each call of the turn before, ahead of any text.
    ToolResult(ToolResult),
    State(ProviderState),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    /// Empty if the provider gave none. A call has one by the time that it is sent back.
    pub(crate) id: String,
    pub(crate) name: String,
    /// As the model wrote them, which should be a JSON object.
    pub(crate) arguments: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolResult {
    pub(crate) call_id: String,
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// What a provider wants back with its own turn, such as signed thinking. Only that provider's model is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProviderState {
    pub(crate) provider: String,
    pub(crate) model: String,
    pub(crate) value: Value,
}

/// A tool as a model is told of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ToolSpec {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    /// Each is a text, and is required.
    pub(crate) parameters: &'static [Parameter],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
}

impl Part {
    pub(crate) fn text(text: impl Into<Arc<str>>) -> Self {
        Self::Text(text.into())
    }
}

impl ToolCall {
    pub(crate) fn answered(&self, text: impl Into<String>, is_error: bool) -> ToolResult {
        ToolResult {
            call_id: self.id.clone(),
            name: self.name.clone(),
            text: text.into(),
            is_error,
        }
    }
}

impl Message {
    pub(crate) fn user(text: impl Into<Arc<str>>) -> Self {
        Self {
            role: Role::User,
            parts: vec![Part::text(text)],
        }
    }

    pub(crate) fn assistant(text: impl Into<Arc<str>>) -> Self {
        Self {
            role: Role::Assistant,
            parts: vec![Part::text(text)],
        }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(&**text),
            _ => None,
        })
    }

    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.parts.iter().filter_map(|part| match part {
            Part::Attachment(attachment) => Some(attachment),
            _ => None,
        })
    }

    pub(crate) fn text(&self) -> String {
        self.texts().collect()
    }

    /// About as many as it takes in a request.
    pub(crate) fn bytes(&self) -> usize {
        let of_part = |part: &Part| match part {
            Part::Text(text) => text.len(),
            Part::Attachment(attachment) => attachment.estimated_tokens * BYTES_TO_A_TOKEN,
            Part::ToolCall(call) => call.name.len() + call.arguments.len(),
            Part::ToolResult(result) => result.text.len(),
            Part::State(state) => state.value.to_string().len(),
            Part::MalformedCall(_) => 0,
        };
        self.parts.iter().map(of_part).sum()
    }
}

impl ToolSpec {
    /// The JSON schema of its arguments.
    pub(crate) fn schema(&self) -> Value {
        let mut properties = Map::new();
        for Parameter { name, description } in self.parameters {
            let property = json!({"type": "string", "description": description});
            properties.insert((*name).into(), property);
        }
        let required = Vec::from_iter(properties.keys());
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }
}
