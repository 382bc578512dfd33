//! A call of a tool as SmolLM3 and Qwen3 were trained to write it: a JSON object between two tags, each a token.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Call, Message};

pub(super) const TAGS: [&str; 2] = ["<tool_call>", "</tool_call>"];
pub(super) const RESULT_TAGS: [&str; 2] = ["<tool_response>", "</tool_response>"];

/// Of the JSON between the tags: a call of any one of `tools`.
pub(super) fn schema(tools: &[Value]) -> Value {
    let call_of = |tool: &Value| {
        let tool = &tool["function"];
        let properties = json!({"name": {"const": tool["name"]}, "arguments": tool["parameters"]});
        json!({"type": "object", "properties": properties, "required": ["name", "arguments"], "additionalProperties": false})
    };
    json!({"anyOf": Vec::from_iter(tools.iter().map(call_of))})
}

impl Call {
    /// The arguments stay as they were written, so that the next prompt starts with the same tokens.
    pub(super) fn read(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Written {
            name: String,
            arguments: Box<RawValue>,
        }
        let Written { name, arguments } = serde_json::from_str(json)?;
        let arguments = arguments.get().into();
        Ok(Self { name, arguments })
    }
}

impl Message {
    /// With its calls. SmolLM3's template shows none but those in a turn's text, and Qwen3's writes them just so.
    pub(super) fn content(&self) -> String {
        let [opening, closing] = TAGS;
        let mut content = self.text.clone();
        for Call { name, arguments } in &self.calls {
            if !content.is_empty() && !content.ends_with('\n') {
                content.push('\n');
            }
            let name = json!(name);
            content +=
                &format!("{opening}\n{{\"name\": {name}, \"arguments\": {arguments}}}\n{closing}");
        }
        content
    }
}
