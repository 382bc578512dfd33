//! A reply as it builds up.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::usage::StatedUsage;
use crate::model::failure::{Cause, Failure};
use crate::model::message::{Part, ProviderState, ToolCall};
use crate::model::request::{Tokens, estimate_tokens};
use crate::secrets;

pub(super) type Object = Map<String, Value>;

#[derive(Debug, Default)]
pub(in crate::model) struct Draft {
    pub(in crate::model) text: String,
    pub(super) calls: Vec<DraftCall>,
    /// What the provider said of a call that it could not read.
    malformed_call: Option<String>,
    pub(super) state: State,
    /// It reached the output limit before its end.
    pub(in crate::model) cut_off: bool,
    pub(in crate::model) usage: StatedUsage,
    /// The request has left, and was not turned away before a model could work on it.
    pub(in crate::model) may_be_billed: bool,
    /// It was given up while the model may have been thinking, so what has arrived says nothing of its cost.
    pub(in crate::model) has_hidden_cost: bool,
    /// How much thinking has arrived. It is paid for, and it shows that the server is alive.
    pub(super) thinking_bytes: usize,
    pub(super) open: Open,
    /// What the model said in the field for refusals.
    pub(super) refusal: String,
    /// Why the reply ended, once the server has said that it has.
    pub(super) finish_reason: Option<String>,
    /// The failure that this reason stands for. It is held back, because the usage may come after it.
    pub(super) failure: Option<Failure>,
    /// Nothing more will come, not even usage.
    pub(super) closed: bool,
}

#[derive(Debug)]
pub(super) struct DraftCall {
    /// By which a stream names it in its later pieces.
    pub(super) index: Option<u64>,
    pub(super) call: ToolCall,
    pub(super) extra_content: Value,
}

/// The kind of block that the server has begun and not ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Open {
    #[default]
    Nothing,
    Text,
    Thinking,
    Call,
    Unknown,
}

/// What a provider wants back with a turn that called a tool. It is stored, and each wire reads only its own fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    /// The chat wire's `reasoning_content`, or Ollama's `thinking`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) thinking: String,
    /// OpenRouter's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) reasoning_details: Vec<Object>,
    /// Gemini's, with its thought signatures: one for each call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) extra_content: Vec<Value>,
    /// Anthropic's, as a layout for [`super::turns::AssistantTurn::laid_out`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) blocks: Vec<Object>,
    /// The output of OpenAI's responses, likewise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) items: Vec<Object>,
}

/// Empty for anything but a string.
pub(super) fn text_in(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Arguments come as JSON in a string, or as the value itself.
pub(super) fn json_text(value: &Value) -> String {
    match value {
        Value::Null | Value::String(_) => text_in(value).into(),
        other => other.to_string(),
    }
}

pub(super) fn append(object: &mut Object, field: &str, more: &str) {
    match object.entry(field).or_insert(Value::Null) {
        Value::String(text) => *text += more,
        other => *other = more.into(),
    }
}

impl Draft {
    pub(super) fn add_call(
        &mut self,
        index: Option<u64>,
        id: &Value,
        name: &Value,
        arguments: &Value,
    ) -> &mut DraftCall {
        let call = ToolCall {
            id: text_in(id).into(),
            name: text_in(name).into(),
            arguments: json_text(arguments),
        };
        self.calls.push_mut(DraftCall {
            index,
            call,
            extra_content: Value::Null,
        })
    }

    /// `details` are the provider's own words, for a reason that stands for a failure.
    pub(super) fn finish(&mut self, reason: &str, details: &str) {
        self.finish_reason = Some(reason.into());
        self.cut_off = matches!(reason, "length" | "max_tokens" | "max_output_tokens");
        self.failure = match self.refusal.trim() {
            "" => Failure::of_finish(reason, details),
            said => Some(Failure::new(
                Cause::Blocked,
                format!("the model refused: {said}"),
            )),
        };
    }

    /// The server has marked the end of its stream. A reply that has given no reason by then is whole.
    pub(super) fn close(&mut self) {
        if !self.is_finished() {
            self.finish("", "");
        }
        self.closed = true;
    }

    pub(super) fn is_finished(&self) -> bool {
        self.finish_reason.is_some()
    }

    /// Of all that has arrived.
    pub(super) fn bytes(&self) -> usize {
        let calls = self.calls.iter().map(|known| known.call.arguments.len());
        self.text.len() + self.thinking_bytes + calls.sum::<usize>()
    }

    /// Makes a reply of a failure that follows from what the model wrote. It is paid for, and the same request may well
    /// fail in the same way.
    pub(super) fn salvage(&mut self, failure: Failure) -> Result<(), Failure> {
        match &failure.cause {
            Cause::InvalidJson(output) => {
                self.cut_off = !output.contains('}')
                    || output.matches('{').count() > output.matches('}').count();
                self.text = output.clone();
            }
            Cause::MalformedCall(output) => {
                self.calls.clear();
                let call: Value = serde_json::from_str(output).unwrap_or_default();
                match call.get("arguments").filter(|_| call["name"].is_string()) {
                    Some(arguments) => {
                        self.add_call(None, &Value::Null, &call["name"], arguments);
                    }
                    None => self.malformed_call = Some(failure.in_one_line()),
                }
            }
            _ => return Err(failure),
        }
        Ok(())
    }

    /// The rest of the model's turn, beside its text.
    pub(in crate::model) fn parts(&self, provider: &str, model: &str) -> Vec<Part> {
        let mut parts = Vec::from_iter(self.malformed_call.clone().map(Part::MalformedCall));
        let mut state = self.state.clone();
        for known in &self.calls {
            let call = &known.call;
            if !call.name.is_empty() {
                let arguments =
                    Some(call.arguments.as_str()).filter(|text| !text.trim().is_empty());
                parts.push(Part::ToolCall(ToolCall {
                    id: secrets::scrub(&call.id),
                    name: secrets::scrub(&call.name),
                    arguments: secrets::scrub(arguments.unwrap_or("{}")),
                }));
                state.extra_content.push(known.extra_content.clone());
            } else if !call.arguments.is_empty() {
                parts.push(Part::MalformedCall("the call names no tool".into()));
            }
        }
        if state.extra_content.is_empty() {
            return parts;
        }
        if state.extra_content.iter().all(Value::is_null) {
            state.extra_content.clear();
        }
        let value = json!(state);
        // Hiding a key would break the signature around it.
        if value != json!({}) && !secrets::is_in(value.to_string().as_bytes()) {
            parts.push(Part::State(ProviderState {
                provider: provider.into(),
                model: model.into(),
                value,
            }));
        }
        parts
    }

    pub(in crate::model) fn has_final_usage(&self) -> bool {
        self.is_finished() && self.usage.prompt.or(self.usage.total).is_some()
    }

    /// What the server stated, with an estimate for each count that it did not.
    pub(in crate::model) fn tokens(&self, estimated_prompt: u64) -> Tokens {
        let stated = self.usage;
        let arrived = estimate_tokens(self.bytes());
        let prompt = stated.prompt.unwrap_or(estimated_prompt);
        let written = match stated.completion {
            Some(count) if self.is_finished() => count,
            // A count from the start of a stream that was cut is out of date.
            count => arrived.max(count.unwrap_or(0)),
        };
        let cache_read = stated.cache_read.unwrap_or(0).min(prompt);
        Tokens {
            prompt,
            // Some servers count thinking in the total alone.
            completion: written.max(stated.total.unwrap_or(0).saturating_sub(prompt)),
            cache_read,
            cache_write: stated.cache_write.unwrap_or(0).min(prompt - cache_read),
        }
    }
}
