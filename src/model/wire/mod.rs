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

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) use self::draft::Draft;
use super::catalog::{Format, Hosting, WireKind};
use super::endpoint::Endpoint;
use super::failure::{Extra, Failure};
use super::message::Role;
use super::request::{Effort, Request};
use super::shape::Keywords;
use crate::config::Config;
use crate::signal::Observer;

pub(super) trait Wire: Send + Sync {
    /// Sends one request. The reply builds up in `draft`, so that what arrived before a failure can be counted.
    fn send<'a>(
        &'a self,
        request: &'a WireRequest<'a>,
        draft: &'a mut Draft,
    ) -> BoxFuture<'a, Result<(), Failure>>;

    /// The chat models on offer.
    fn models<'a>(
        &'a self,
        connections: &'a Connections,
        endpoint: &'a Endpoint,
        key: Option<&'a str>,
        patience: Duration,
    ) -> BoxFuture<'a, Result<Vec<ListedModel>, Failure>>;

    /// How many tokens `model` takes at once, if the server tells.
    fn window<'a>(
        &'a self,
        _connections: &'a Connections,
        _endpoint: &'a Endpoint,
        _key: Option<&'a str>,
        _model: &'a str,
    ) -> BoxFuture<'a, Option<u64>> {
        Box::pin(async { None })
    }
}

pub(super) fn of(endpoint: &Endpoint) -> &'static dyn Wire {
    match endpoint.row.wire {
        WireKind::ChatCompletions => &chat::ChatCompletions,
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
    clients: http::Clients,
    #[cfg(feature = "local")]
    embedded: crate::local::EmbeddedModels,
}

impl Connections {
    #[cfg_attr(not(feature = "local"), allow(unused_variables))]
    pub(super) fn new(config: &Config) -> Self {
        Self {
            clients: http::Clients::default(),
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
    /// Servers are upgraded, so what was learned is tried again after a while.
    pub(super) learned: Option<chrono::DateTime<chrono::Utc>>,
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
    pub(super) quirks: &'a Quirks,
    pub(super) observer: Observer<'a>,
}

impl WireRequest<'_> {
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

    fn messages(&self, first: Value) -> Vec<Value> {
        let system = self.system().map(|system| turn("system", system));
        system.into_iter().chain(self.turns(first)).collect()
    }

    fn turns(&self, first: Value) -> Vec<Value> {
        let later = self
            .request
            .messages
            .iter()
            .skip(1)
            .map(|message| match message.role {
                Role::User => turn("user", message.text()),
                Role::Assistant => turn("assistant", message.text()),
            });
        [turn("user", first)].into_iter().chain(later).collect()
    }

    /// What other questions share of the first turn, and the rest of it.
    fn opening(&self) -> (String, String) {
        let mut texts = self
            .request
            .messages
            .iter()
            .take(1)
            .flat_map(|first| first.texts());
        let shared = texts.next().unwrap_or_default();
        let shared = match (self.system(), &*self.request.system) {
            (Some(_), _) | (None, "") => shared.to_owned(),
            (None, system) => format!("{system}\n\n{shared}"),
        };
        (shared, texts.collect())
    }

    fn first_turn(&self) -> Value {
        let (shared, task) = self.opening();
        (shared + &task).into()
    }

    /// The first turn, with `marker` on the part that other questions share, if any will. Servers refuse an empty part.
    fn marked(&self, marker: &str, value: Value) -> Value {
        if !self.request.uses_cache {
            return self.first_turn();
        }
        let (shared, task) = self.opening();
        let shared = json!({"type": "text", "text": shared, marker: value});
        match task.as_str() {
            "" => json!([shared]),
            task => json!([shared, {"type": "text", "text": task}]),
        }
    }
}

fn turn(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}
