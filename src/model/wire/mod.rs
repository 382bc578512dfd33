//! One request in each provider's own protocol. A new protocol implements [`Wire`], or [`http::Protocol`] if it is
//! JSON over HTTP, and gets a [`WireKind`] for the catalog's rows to name.

mod anthropic;
mod chat;
mod command;
mod draft;
mod embedded;
mod framing;
mod http;
mod ollama;
mod openai;
mod patience;
mod responses;
mod turns;
mod usage;

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::draft::Draft;
use super::catalog::{Dialect, Format, Hosting, WireKind};
use super::endpoint::Endpoint;
use super::failure::{Extra, Failure};
use super::message::ToolSpec;
use super::request::{Effort, Request};
use super::shape::Keywords;
use crate::config::Config;
use crate::signal::Observer;

#[async_trait]
pub(super) trait Wire: Send + Sync {
    /// Sends one request. The reply builds up in `draft`, so that what arrived before a failure can be counted.
    async fn send(&self, request: &WireRequest<'_>, draft: &mut Draft) -> Result<(), Failure>;

    /// The chat models on offer.
    async fn models(
        &self,
        connections: &Connections,
        endpoint: &Endpoint,
        key: Option<&str>,
        patience: Duration,
    ) -> Result<Vec<ListedModel>, Failure>;

    /// How many tokens `model` takes at once, if the server tells.
    async fn window(
        &self,
        _connections: &Connections,
        _endpoint: &Endpoint,
        _key: Option<&str>,
        _model: &str,
    ) -> Option<u64> {
        None
    }

    /// Whether `model` takes pictures, if the server tells.
    async fn sees(
        &self,
        _connections: &Connections,
        _endpoint: &Endpoint,
        _key: Option<&str>,
        _model: &str,
    ) -> Option<bool> {
        None
    }
}

pub(super) fn of(endpoint: &Endpoint) -> &'static dyn Wire {
    match endpoint.row.wire {
        WireKind::ChatCompletions => &chat::ChatCompletions,
        WireKind::Responses => &responses::Responses,
        WireKind::Messages => &anthropic::Messages,
        WireKind::Ollama => &ollama::Ollama,
        WireKind::Command => &command::Command,
        WireKind::Embedded => &embedded::Embedded,
    }
}

#[derive(Clone)]
pub(super) struct ListedModel {
    pub(super) name: String,
    /// The server passes its prompts on to another.
    pub(super) is_remote: bool,
}

/// What the wires keep between requests.
pub(super) struct Connections {
    /// Each is built on first use: loading the system's TLS roots is slow, and most commands need none.
    remote: OnceLock<reqwest::Client>,
    loopback: OnceLock<reqwest::Client>,
    #[cfg(feature = "local")]
    embedded: crate::local::EmbeddedModels,
}

impl Connections {
    #[cfg_attr(not(feature = "local"), allow(unused_variables))]
    pub(super) fn new(config: &Config) -> Self {
        Self {
            remote: OnceLock::new(),
            loopback: OnceLock::new(),
            #[cfg(feature = "local")]
            embedded: crate::local::EmbeddedModels::new(crate::hub::Hub::new(config)),
        }
    }
}

/// What a server turned out not to take.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Quirks {
    pub(super) format: Format,
    pub(super) refused: BTreeSet<Extra>,
    /// The most tokens, prompt and output limit together, that one request may ask for.
    #[serde(skip)]
    pub(super) allowance: Option<u64>,
    /// An output limit that was taken after a larger one was refused, by a server that did not say what would fit.
    #[serde(skip)]
    pub(super) guessed_room: Option<u32>,
    /// The most tokens that the model writes in one reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) output_limit: Option<u32>,
    /// The most tokens that the model takes at once, as a refusal has stated it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) window: Option<u64>,
    /// The size of the longest prompt that was suspected of being cut, and was not.
    #[serde(skip)]
    pub(super) taken_whole: u64,
    /// It passes the model's thinking on as text, with no tag before it.
    #[serde(skip_serializing_if = "crate::stored::is_default")]
    pub(super) thinks_untagged: bool,
    /// Servers are upgraded, so what was learned is tried again after a while.
    pub(super) learned: Option<chrono::DateTime<chrono::Utc>>,
}

/// How a provider takes tools.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ToolSupport {
    InText,
    /// A schema for the reply would be refused beside them, or would leave no way to call one.
    WithoutSchema,
    WithSchema,
}

impl ToolSupport {
    pub(super) fn of(endpoint: &Endpoint, quirks: &Quirks) -> Self {
        let row = &endpoint.row;
        if !endpoint.has_native_tools || quirks.refused.contains(&Extra::Tools) {
            return Self::InText;
        }
        match (row.hosting, row.wire, row.dialect) {
            (Hosting::Program, ..) => Self::InText,
            (Hosting::Embedded, ..)
            | (Hosting::Vendor, WireKind::Messages, _)
            | (.., Dialect::OpenAi) => Self::WithSchema,
            _ => Self::WithoutSchema,
        }
    }

    /// The request as it is sent. Where tools and a schema exclude each other, the tools win while they may be called.
    pub(super) fn fit(self, request: &Request) -> Request {
        let may_call = !request.tools.is_empty() && request.may_call_tools;
        let shape = request
            .shape
            .clone()
            .filter(|_| !may_call || self == Self::WithSchema);
        let is_native = match self {
            // Servers refuse calls and their results in a request that has no `tools`.
            _ if request.tools.is_empty() => false,
            Self::InText => false,
            Self::WithoutSchema => shape.is_none(),
            Self::WithSchema => true,
        };
        let request = if is_native {
            request.clone()
        } else {
            request.in_text_form()
        };
        Request { shape, ..request }
    }
}

/// A question, with all that is needed to send it to one provider.
pub(super) struct WireRequest<'a> {
    pub(super) connections: &'a Connections,
    pub(super) endpoint: &'a Endpoint,
    pub(super) key: Option<&'a str>,
    pub(super) model: &'a str,
    pub(super) request: &'a Request,
    pub(super) max_tokens: u32,
    /// The effort that the user asked for.
    pub(super) effort: Option<Effort>,
    /// The user has chosen the request's temperature.
    pub(super) has_own_temperature: bool,
    pub(super) quirks: &'a Quirks,
    pub(super) observer: Observer<'a>,
}

impl WireRequest<'_> {
    pub(super) async fn send(&self, draft: &mut Draft) -> Result<(), Failure> {
        let wire = match self.endpoint.row.wire {
            WireKind::ChatCompletions if openai::needs_responses(self) => &responses::Responses,
            _ => of(self.endpoint),
        };
        let sent = wire.send(self, draft).await;
        sent.or_else(|failure| draft.salvage(failure))
    }

    /// `no_call` is the `tool_choice` that forbids a call. Where there is none, the tools are left out instead, although
    /// that changes the start of the prompt.
    fn add_tools(
        &self,
        body: &mut Value,
        no_call: Option<Value>,
        describe: impl Fn(&ToolSpec) -> Value,
    ) {
        let Request {
            tools,
            may_call_tools,
            ..
        } = self.request;
        match no_call {
            _ if tools.is_empty() => return,
            _ if *may_call_tools => {}
            Some(choice) => body["tool_choice"] = choice,
            None => return,
        }
        body["tools"] = tools.iter().map(describe).collect();
    }

    fn temperature(&self) -> Option<f64> {
        let is_taken = self.endpoint.row.takes_temperature && self.may_send(Extra::Temperature);
        (is_taken || self.has_own_temperature).then_some(self.request.temperature)
    }

    fn format(&self) -> Format {
        match self.request.shape {
            Some(_) => self.endpoint.row.format.max(self.quirks.format),
            None => Format::PromptOnly,
        }
    }

    fn schema(&self) -> Option<Value> {
        // A provider's cache holds the schema too. Ollama's does not, and its small models need the narrow one.
        let for_cache = self
            .request
            .shape_for_cache
            .as_ref()
            .filter(|_| self.endpoint.row.hosting != Hosting::Ollama);
        let shape = for_cache.or(self.request.shape.as_ref())?;
        match self.format() {
            Format::Schema => Some(shape.schema(Keywords::All)),
            Format::PortableSchema => Some(shape.schema(Keywords::Portable)),
            Format::JsonMode | Format::PromptOnly => None,
        }
    }

    fn may_send(&self, extra: Extra) -> bool {
        !self.quirks.refused.contains(&extra)
    }

    /// The user's own choice is always sent, so that a refusal of it is reported.
    fn effort(&self) -> Option<Effort> {
        let usual = if self.may_send(Extra::Effort) {
            self.endpoint.row.default_effort
        } else {
            None
        };
        let effort = self.effort.or(usual)?;
        // It has these three levels only. Told not to think at all, it gives no reply.
        if self.model.contains("gpt-oss") {
            return Some(effort.clamp(Effort::Low, Effort::High));
        }
        Some(effort)
    }

    /// A plain call has none, and neither has a model whose template lacks that turn.
    fn system(&self) -> Option<&str> {
        let system = &*self.request.system;
        (!system.is_empty() && self.may_send(Extra::SystemTurn)).then_some(system)
    }
}
