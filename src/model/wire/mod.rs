//! One request in each provider's own protocol.

mod anthropic;
mod chat;
mod command;
mod http;
mod ollama;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::http::{Clients, list_models};
use super::catalog::{Format, Wire};
use super::endpoint::Endpoint;
use super::failure::{Cause, Extra, Failure};
use super::request::{Completion, Example, Observer, Request};
use super::shape::Keywords;

/// What a server turned out not to take.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Quirks {
    pub(super) format: Format,
    pub(super) refused: Vec<Extra>,
    /// The most tokens, prompt and output limit together, that one request may ask for.
    #[serde(skip)]
    pub(super) allowance: Option<u64>,
    /// Servers are upgraded, so what was learned is tried again after a while.
    pub(super) learned: Option<chrono::DateTime<chrono::Utc>>,
}

pub(super) struct Call<'a> {
    pub(super) endpoint: &'a Endpoint,
    pub(super) key: Option<&'a str>,
    pub(super) model: &'a str,
    pub(super) request: &'a Request,
    pub(super) max_tokens: u32,
    /// The effort that the user asked for.
    pub(super) effort: Option<&'a str>,
    pub(super) quirks: &'a Quirks,
    pub(super) observer: Observer<'a>,
}

impl Call<'_> {
    pub(super) fn format(&self) -> Format {
        self.endpoint.row.format.max(self.quirks.format)
    }

    fn schema(&self) -> Option<Value> {
        match self.format() {
            Format::Schema => Some(self.request.shape.schema(Keywords::All)),
            Format::PortableSchema => Some(self.request.shape.schema(Keywords::Portable)),
            Format::JsonMode | Format::PromptOnly => None,
        }
    }

    fn may_send(&self, extra: Extra) -> bool {
        !self.quirks.refused.contains(&extra)
    }

    /// The user's own choice is always sent, so that a refusal of it is reported.
    fn effort(&self) -> Option<&str> {
        self.effort.or(self
            .endpoint
            .row
            .default_effort
            .filter(|_| self.may_send(Extra::Effort)))
    }

    /// The system prompt, and the examples that go as turns. Some vendors refuse turns that their model did not write.
    fn opening(&self) -> (String, &[Example]) {
        let preamble = &self.request.preamble;
        if self.endpoint.is_vendor() {
            (preamble.system_with_examples(), &[])
        } else {
            (preamble.system.clone(), &preamble.examples)
        }
    }

    /// The chat's turns after the system prompt, ending with `last`.
    fn turns(&self, last: Value) -> Vec<Value> {
        let examples = self.opening().1.iter().flat_map(|example| {
            [
                turn("user", &*example.user),
                turn("assistant", &*example.assistant),
            ]
        });
        examples.chain([turn("user", last)]).collect()
    }

    fn messages(&self, last: Value) -> Vec<Value> {
        [vec![turn("system", self.opening().0)], self.turns(last)].concat()
    }

    /// The last turn in two parts, with `marker` on the part that other questions share.
    fn marked(&self, marker: &str, value: Value) -> Value {
        let shared = serde_json::json!({"type": "text", "text": self.request.preamble.shared, marker: value});
        serde_json::json!([shared, {"type": "text", "text": self.request.task}])
    }
}

fn turn(role: &str, content: impl Into<Value>) -> Value {
    serde_json::json!({"role": role, "content": content.into()})
}

pub(super) async fn send(clients: &Clients, call: &Call<'_>) -> Result<Completion, Failure> {
    match call.endpoint.row.wire {
        Wire::Chat => {
            http::exchange(
                clients,
                call,
                "/chat/completions",
                chat::body(call),
                chat::absorb,
            )
            .await
        }
        Wire::Anthropic => {
            http::exchange(
                clients,
                call,
                "/messages",
                anthropic::body(call),
                anthropic::absorb,
            )
            .await
        }
        Wire::Ollama => {
            http::exchange(
                clients,
                call,
                "/api/chat",
                ollama::body(call),
                ollama::absorb,
            )
            .await
        }
        Wire::Command => command::run(call).await,
        Wire::Embedded => Err(Failure::new(
            Cause::BadRequest,
            "the embedded model has no wire",
        )),
    }
}
