//! Who is asked, and who stands in when they fail.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use chrono::Utc;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;

use super::catalog::{HOST, Wire};
use super::endpoint::Endpoint;
use super::failure::{Cause, Failure};
use super::providers::Providers;
use super::request::{Observer, Request, Signal};
use super::retry::{Errand, Setback};
use super::{Answer, Meter, Model, Unanswered};
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};

/// A run's choice of who does the thinking. It is stored with the run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Route {
    pub(crate) provider: String,
    /// The user chose the provider, rather than rtk.
    pub(crate) named: bool,
    pub(crate) model: Option<String>,
    pub(crate) fallbacks: Vec<String>,
    /// Nobody stands in, whatever the config says.
    pub(crate) alone: bool,
    pub(crate) tuning: Tuning,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tuning {
    pub(crate) effort: Option<String>,
    pub(crate) max_tokens: Option<u32>,
    /// Mixed into every seed, so that a repeat of a run draws other samples.
    pub(crate) salt: u64,
    /// Report the first failure instead of trying again.
    #[serde(skip)]
    pub(crate) once: bool,
}

struct Candidate {
    endpoint: Endpoint,
    model: OnceCell<String>,
    /// Held during the first call to a provider not known to work, so that a bad key costs one request, not a batch.
    first_call: tokio::sync::Mutex<bool>,
    /// Why it was given up on. It is not asked again in this sitting.
    lost: Mutex<Option<Error>>,
}

pub(crate) struct Router {
    providers: Arc<Providers>,
    tuning: Tuning,
    primary: Arc<Candidate>,
    voices: HashMap<String, Arc<Candidate>>,
    fallbacks: Vec<Arc<Candidate>>,
}

impl Router {
    pub(crate) fn new(providers: Arc<Providers>, route: &Route, voices: &[String]) -> Result<Self> {
        let candidate = |endpoint: Endpoint, model: Option<&str>| {
            endpoint.require_key()?;
            if endpoint.row.wire == Wire::Embedded && !cfg!(feature = "local") {
                let hint =
                    "set a provider's key, start Ollama, or build rtk with its default features";
                return Err(Error::setup(
                    "this build of rtk has no embedded model",
                    hint,
                ));
            }
            let fixed = model.or(endpoint.fixed_model());
            let health = providers.health(&endpoint.name);
            let first_call =
                tokio::sync::Mutex::new(health.successes > 0 && health.failures_in_a_row == 0);
            Ok(Arc::new(Candidate {
                model: OnceCell::new_with(fixed.map(Into::into)),
                endpoint,
                first_call,
                lost: Mutex::default(),
            }))
        };
        let other = |name: &str| match providers.canonical(name)? {
            name if name == HOST => Err(Error::usage(
                "`host` can only be a run's own provider",
                "name it with -p host",
            )),
            name if name == route.provider => providers.primary(&name),
            name => providers.endpoint(&name),
        };
        let primary = candidate(providers.primary(&route.provider)?, route.model.as_deref())?;
        let mut voiced = HashMap::new();
        for voice in voices {
            let (name, model) = split_voice(&providers, voice);
            voiced.insert(
                voice.clone(),
                candidate(other(name.as_deref().unwrap_or(&route.provider))?, model)?,
            );
        }

        let mut stand_ins = Vec::new();
        if !route.alone {
            stand_ins = route
                .fallbacks
                .iter()
                .map(|name| other(name))
                .collect::<Result<_>>()?;
            let is_private = route.named || primary.endpoint.is_on_this_machine();
            if providers
                .config
                .get("providers.auto_fallback")
                .unwrap_or(!is_private)
            {
                let mut keyed: Vec<_> = providers
                    .with_keys()?
                    .into_iter()
                    .map(|found| (providers.health(&found.name).merit(Utc::now()), found))
                    .collect();
                keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
                stand_ins.extend(keyed.into_iter().map(|(_, endpoint)| endpoint));
            }
        }
        let mut fallbacks: Vec<Arc<Candidate>> = Vec::new();
        for endpoint in stand_ins {
            if fallbacks
                .iter()
                .chain([&primary])
                .all(|known| known.endpoint.name != endpoint.name)
            {
                // A fall-back that cannot work must not stop a run that may never need it.
                let unusable = |error| {
                    Arc::new(Candidate {
                        endpoint: endpoint.clone(),
                        model: OnceCell::new(),
                        first_call: true.into(),
                        lost: Mutex::new(Some(error)),
                    })
                };
                fallbacks.push(candidate(endpoint.clone(), None).unwrap_or_else(unusable));
            }
        }
        Ok(Self {
            providers,
            tuning: route.tuning.clone(),
            primary,
            voices: voiced,
            fallbacks,
        })
    }

    async fn model_of<'a>(&self, candidate: &'a Candidate) -> Result<&'a String, Failure> {
        let endpoint = &candidate.endpoint;
        let find = || async {
            if endpoint.base_url.is_empty() {
                return Ok(String::new());
            }
            let (offered, usual) = (
                self.providers.offered(endpoint).await,
                endpoint.default_model(),
            );
            match (offered, usual) {
                (Ok(offered), Some(usual))
                    if offered.is_empty() || offered.iter().any(|name| name == usual) =>
                {
                    Ok(usual.to_owned())
                }
                (Err(_), Some(usual)) => Ok(usual.to_owned()),
                (offered, _) => {
                    let none = || {
                        Failure::new(
                            Cause::UnknownModel,
                            "no model is named, and the server lists none",
                        )
                    };
                    // Ollama's cloud models are listed like installed ones, but a prompt to them leaves the machine.
                    offered?
                        .into_iter()
                        .find(|name| !name.ends_with("cloud"))
                        .ok_or_else(none)
                }
            }
        };
        candidate.model.get_or_try_init(find).await
    }

    async fn ask_one(
        &self,
        candidate: &Candidate,
        request: &Request,
        meter: &dyn Meter,
        observer: Observer<'_>,
    ) -> Result<Result<Answer, Error>, Unanswered> {
        let mut first_call =
            Some(candidate.first_call.lock().await).filter(|known_to_work| !**known_to_work);
        if let Some(error) = lock(&candidate.lost).clone() {
            return Ok(Err(error));
        }
        let (providers, endpoint, tuning) = (&*self.providers, &candidate.endpoint, &self.tuning);
        let attempt = async {
            Errand {
                providers,
                endpoint,
                model: self.model_of(candidate).await?,
                tuning,
                request,
                meter,
                observer,
            }
            .run()
            .await
        };
        match attempt.await {
            Ok(answer) => {
                first_call
                    .iter_mut()
                    .for_each(|known_to_work| **known_to_work = true);
                Ok(Ok(answer))
            }
            Err(Setback::Final(unanswered)) => Err(unanswered),
            Err(Setback::Provider(failure)) => {
                let error = providers.explain(endpoint, &failure);
                *lock(&candidate.lost) = Some(error.clone());
                Ok(Err(error))
            }
        }
    }

    async fn route(
        &self,
        request: &Request,
        meter: &dyn Meter,
        observer: Observer<'_>,
    ) -> Result<Answer, Unanswered> {
        let request = &Request {
            seed: request.seed ^ self.tuning.salt.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            ..request.clone()
        };
        let first = request
            .voice
            .as_ref()
            .and_then(|voice| self.voices.get(voice))
            .unwrap_or(&self.primary);
        let mut line: Vec<_> = [first].into_iter().chain(&self.fallbacks).collect();
        if line.len() > 1 {
            // An unavailable provider goes to the back, where it is still tried if all others fail.
            line.sort_by_cached_key(|candidate| {
                !self
                    .providers
                    .health(&candidate.endpoint.name)
                    .is_available(Utc::now())
            });
        }
        let mut errors: Vec<Error> = Vec::new();
        for candidate in line {
            if !Arc::ptr_eq(candidate, first) && lock(&candidate.lost).is_none() {
                let reason = lock(&first.lost)
                    .as_ref()
                    .map(|error| error.message.clone());
                let reason = reason.unwrap_or_else(|| {
                    format!(
                        "{} is unavailable after three failures",
                        first.endpoint.name
                    )
                });
                observer(Signal::Warning(&format!(
                    "{reason}; falling back to {}",
                    candidate.endpoint.name
                )));
            }
            match self.ask_one(candidate, request, meter, observer).await? {
                Ok(answer) => return Ok(answer),
                Err(error) => errors.push(error),
            }
        }
        Err(Unanswered::Failed(match <[Error; 1]>::try_from(errors) {
            Ok([only]) => only,
            Err(errors) => {
                let kind = if errors.iter().all(|error| error.kind == ErrorKind::Setup) {
                    ErrorKind::Setup
                } else {
                    ErrorKind::Provider
                };
                let reasons: String = errors
                    .iter()
                    .map(|error| format!("\n  {} ({})", error.message, error.hint))
                    .collect();
                Error::new(
                    kind,
                    format!("every provider failed:{reasons}"),
                    "`rtk providers test` tries each one",
                )
            }
        }))
    }
}

impl Model for Router {
    fn ask<'a>(
        &'a self,
        request: &'a Request,
        meter: &'a dyn Meter,
        observer: Observer<'a>,
    ) -> BoxFuture<'a, Result<Answer, Unanswered>> {
        Box::pin(self.route(request, meter, observer))
    }
}

/// The provider and the model in `MODEL`, `PROVIDER` or `PROVIDER:MODEL`. Ollama's model names hold colons too.
pub(crate) fn split_voice<'a>(
    providers: &Providers,
    voice: &'a str,
) -> (Option<String>, Option<&'a str>) {
    let (head, model) = voice
        .split_once(':')
        .map_or((voice, None), |(head, model)| (head, Some(model)));
    providers
        .canonical(head)
        .map_or((None, Some(voice)), |provider| (Some(provider), model))
}
