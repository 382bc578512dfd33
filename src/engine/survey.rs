//! The state of the providers and of the memory.

use std::sync::Arc;

use serde::Serialize;

use super::Engine;
use crate::Result;
use crate::model::catalog::{self, Wire};
use crate::model::endpoint::{Endpoint, KeySource};
use crate::model::health::Health;
use crate::model::request::{Observer, Preamble, Request};
use crate::model::router::{Route, Router, Tuning};
use crate::model::shape::Shape;
use crate::model::{Answer, Model, Unanswered, Unmetered, reply};
use crate::store::episodes::Counts;

#[derive(Debug, Serialize)]
pub(crate) struct ProviderState {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    aliases: &'static [&'static str],
    pub(crate) env_key: String,
    pub(crate) default_model: String,
    base_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
    pub(crate) configured: bool,
    pub(crate) available: bool,
    pub(crate) score: u8,
    #[serde(flatten)]
    pub(crate) health: Health,
}

#[derive(Debug, Serialize)]
pub(crate) struct MemoryStats {
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) memory_path: String,
}

impl Engine {
    pub(crate) async fn provider_states(&self) -> Vec<ProviderState> {
        let (providers, now) = (self.providers(), chrono::Utc::now());
        let ollama_runs = providers.running_ollama().await.is_some();
        let state = |name: &str| {
            let (endpoint, health) = (providers.endpoint(name), providers.health(name));
            let text = |field: fn(&Endpoint) -> Option<String>| {
                endpoint.as_ref().ok().and_then(field).unwrap_or_default()
            };
            let (configured, note) = match &endpoint {
                Err(error) => (false, Some(error.message.as_str())),
                Ok(endpoint) if endpoint.row.wire == Wire::Embedded => {
                    (cfg!(feature = "local"), Some("the embedded model"))
                }
                Ok(endpoint) if endpoint.name == catalog::OLLAMA => (
                    ollama_runs || endpoint.has_key(),
                    Some("uses an installed model"),
                ),
                Ok(endpoint)
                    if !endpoint.is_vendor()
                        && endpoint.command.is_none()
                        && endpoint.require_key().is_ok() =>
                {
                    (true, Some("uses the first model that it lists"))
                }
                Ok(endpoint) => (endpoint.require_key().is_ok(), None),
            };
            ProviderState {
                name: name.into(),
                aliases: catalog::row(name)
                    .map(|row| row.aliases)
                    .unwrap_or_default(),
                env_key: text(|endpoint| {
                    if let KeySource::Variable { name, .. } = &endpoint.key {
                        Some(name.clone())
                    } else {
                        None
                    }
                }),
                default_model: text(|endpoint| endpoint.fixed_model().map(Into::into)),
                base_url: text(|endpoint| Some(endpoint.base_url.clone())),
                note: note.map(Into::into),
                configured,
                available: health.is_available(now),
                score: health.score(now),
                health,
            }
        };
        providers.names().into_iter().map(state).collect()
    }

    /// The provider that a run would use, with its model, unless `provider` names another.
    pub(crate) async fn usual_route(
        &self,
        provider: Option<String>,
        model: Option<String>,
    ) -> Result<Route> {
        self.route(
            Default::default(),
            &super::job::Options {
                provider,
                model,
                ..Default::default()
            },
        )
        .await
    }

    /// Makes one small call, with no retry and no fall-back.
    pub(crate) async fn test_provider(
        &self,
        route: Route,
        observer: Observer<'_>,
    ) -> Result<Answer> {
        let route = Route {
            alone: true,
            tuning: Tuning {
                once: true,
                ..route.tuning
            },
            ..route
        };
        let request = Request {
            preamble: Arc::new(Preamble {
                system: "Reply with one JSON object only.".into(),
                shared: "This is a test. ".into(),
                ..Preamble::default()
            }),
            task: "Set `answer` to ready.\nJSON: {\"answer\": string}".into(),
            shape: Shape::object([("answer", Shape::Text(Some(20)))]),
            size: 64,
            needs_more_room: false,
            temperature: 0.2,
            seed: 0,
            voice: None,
        };
        let answer = Router::new(self.providers(), &route, &[])?
            .ask(&request, &Unmetered, observer)
            .await
            .map_err(|unanswered| match unanswered {
                Unanswered::Failed(error) => error,
                Unanswered::Spent(limit) => crate::Error::internal(limit),
            })?;
        match reply::read(&answer.text, &request.shape) {
            Ok(_) => Ok(answer),
            Err(cause) => Err(crate::Error::provider(
                format!(
                    "{} answers, but its reply cannot be used: {cause}",
                    route.provider
                ),
                "try another model with -m",
            )),
        }
    }

    pub(crate) fn memory_stats(&self) -> Result<MemoryStats> {
        let memory = self.memory()?;
        memory.tidy()?;
        Ok(MemoryStats {
            counts: memory.store.episode_counts()?,
            memory_path: memory.store.path().display().to_string(),
        })
    }
}
