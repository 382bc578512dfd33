//! The state of the providers and of the memory.

use serde::Serialize;

use super::Engine;
use crate::model::catalog::{self, Hosting};
use crate::model::endpoint::{Endpoint, KeySource};
use crate::model::health::Health;
use crate::model::message::Message;
use crate::model::meter::Unmetered;
use crate::model::providers::Providers;
use crate::model::request::Request;

use crate::model::router::{Route, Router};
use crate::model::shape::Shape;
use crate::model::{Answer, Model, ProviderName, Unanswered, reply};
use crate::signal::Observer;
use crate::store::episodes::Counts;
use crate::task::Options;
use crate::{Error, Result};

#[derive(Debug, Serialize)]
pub(crate) struct ProviderState {
    pub(crate) name: ProviderName,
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

impl ProviderState {
    fn new(name: ProviderName, health: Health) -> Self {
        let now = chrono::Utc::now();
        Self {
            aliases: catalog::row(name.as_str())
                .map(|row| row.aliases)
                .unwrap_or_default(),
            name,
            env_key: String::new(),
            default_model: String::new(),
            base_url: String::new(),
            note: None,
            configured: false,
            available: health.is_available(now),
            score: health.score(now),
            health,
        }
    }

    fn describe(&mut self, endpoint: &Endpoint, is_ollama_running: bool) {
        if let KeySource::Variable { name, .. } = &endpoint.key {
            self.env_key = name.clone();
        }
        self.default_model = endpoint.fixed_model().unwrap_or_default().into();
        self.base_url = endpoint.base_url.clone();
        self.configured = endpoint.ensure_usable().is_ok();
        if endpoint.name.as_str() == catalog::OLLAMA {
            self.configured = is_ollama_running || endpoint.key.has_key();
        }
        let note = match endpoint.row.hosting {
            Hosting::Embedded => Some("the embedded model, fetched on first use"),
            Hosting::Ollama => Some("uses an installed model"),
            Hosting::OwnServer if self.configured && self.default_model.is_empty() => {
                Some("uses the first model that it lists")
            }
            Hosting::OwnServer | Hosting::Vendor | Hosting::Program => None,
        };
        self.note = note.map(String::from);
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct MemoryStats {
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) memory_path: String,
}

impl Engine {
    pub(crate) async fn provider_states(&self) -> Vec<ProviderState> {
        let providers = self.providers().await;
        let is_ollama_running = providers.is_ollama_running().await;
        let mut states = Vec::new();
        for name in providers.names() {
            let mut state = ProviderState::new(name.clone(), providers.health(&name).await);
            match providers.endpoint(&name) {
                Ok(endpoint) => state.describe(&endpoint, is_ollama_running),
                Err(error) => state.note = Some(error.message),
            }
            states.push(state);
        }
        states
    }

    /// The provider that a run would use, with its model, unless `provider` names another.
    pub(crate) async fn usual_route(
        &self,
        provider: Option<String>,
        model: Option<String>,
    ) -> Result<Route> {
        let options = Options {
            provider,
            model,
            ..Options::default()
        };
        self.route(Default::default(), &options).await
    }

    /// Makes one small call, with no retry and no fall-back.
    pub(crate) async fn test_provider(
        &self,
        mut route: Route,
        observer: Observer<'_>,
    ) -> Result<Answer> {
        route.alone = true;
        route.tuning.once = true;
        route.tuning.command = "providers";
        let shape = Shape::Object(vec![("answer".into(), Shape::Text(Some(20)))]);
        let request = Request {
            kind: "probe",
            system: "Reply with one JSON object only.".into(),
            messages: vec![Message::user(
                "This is a test. Set `answer` to ready.\nJSON: {\"answer\": string}",
            )],
            tools: Vec::new(),
            may_call_tools: false,
            shape: Some(shape.clone()),
            may_repeat_input: false,
            ends_with_block: false,
            is_passed_on: false,
            size: 64,
            needs_more_room: false,
            uses_cache: false,
            shape_for_cache: None,
            temperature: 0.2,
            seed: 0,
            model: None,
        };
        let router = Router::new(self.providers().await.clone(), &route, &[]).await?;
        let answer = match router.ask(&request, &Unmetered, observer).await {
            Ok(answer) => answer,
            Err(Unanswered::Failed(failed)) => return Err(failed.error),
            Err(Unanswered::NoRoom(_)) => {
                return Err(Error::internal("a call without a budget had no room"));
            }
        };
        match reply::read(&answer.text, &shape, "") {
            Ok(_) => Ok(answer),
            Err(cause) => Err(Error::provider(
                format!(
                    "{} answers, but its reply cannot be used: {cause}",
                    route.provider
                ),
                "try another model with -m",
            )),
        }
    }

    /// Forgets the record of one provider, or of all, and what their servers refused.
    pub(crate) async fn reset_provider(&self, name: Option<&ProviderName>) -> Result<()> {
        Providers::reset(self.store().await?, name).await
    }

    pub(crate) async fn memory_stats(&self) -> Result<MemoryStats> {
        let memory = self.memory().await?;
        Ok(MemoryStats {
            counts: memory.tidied(|db| db.episode_counts()).await?,
            memory_path: memory.store.path().display().to_string(),
        })
    }
}
