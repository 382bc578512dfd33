//! The providers that this process can use, and all that its runs share about them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::{TimeDelta, Utc};

use super::catalog::{self, HOST, OLLAMA, ROWS, Wire};
use super::endpoint::{Endpoint, KeySource};
use super::failure::{Cause, Class, Failure};
use super::health::{Attempt, Health};
use super::limiter::Limiter;

use super::wire::{self, Clients, Quirks};
use crate::config::Config;
use crate::process::{self, Ending, Keep};
use crate::store::Store;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result, text};

const QUIRKS_LAST: TimeDelta = TimeDelta::days(7);

pub(crate) struct Providers {
    pub(super) config: Arc<Config>,
    pub(super) clients: Clients,

    #[cfg(feature = "local")]
    pub(super) embedded: super::local::EmbeddedModels,
    /// Statistics are a convenience: without a store, or with a failing one, calls go on.
    store: Option<Store>,
    limiters: Mutex<HashMap<String, Arc<Limiter>>>,
    quirks: Mutex<HashMap<String, Quirks>>,
    command_keys: tokio::sync::Mutex<HashMap<String, String>>,
}

impl Providers {
    pub(crate) fn new(config: Arc<Config>, store: Option<Store>) -> Self {
        Self {
            #[cfg(feature = "local")]
            embedded: super::local::EmbeddedModels::new(crate::hub::Hub::new(&config)),
            config,
            clients: Clients::default(),

            store,
            limiters: Mutex::default(),
            quirks: Mutex::default(),
            command_keys: tokio::sync::Mutex::default(),
        }
    }

    /// The built-in providers, then the user's own.
    pub(crate) fn names(&self) -> Vec<&str> {
        let is_own = |name: &&str| {
            catalog::row(name).is_none()
                && *name != HOST
                && self.config.setting(&format!("providers.{name}")).is_none()
        };
        ROWS.iter()
            .map(|row| row.name)
            .chain(
                self.config
                    .names_under("providers")
                    .into_iter()
                    .filter(is_own),
            )
            .collect()
    }

    /// The provider's own name, given any spelling or alias of it.
    pub(crate) fn canonical(&self, name: &str) -> Result<String> {
        let name = name.trim().to_lowercase();
        let name = catalog::row(&name).map_or(name, |row| row.name.to_owned());
        let mut names = self.names();
        names.push(HOST);
        if names.contains(&name.as_str()) {
            return Ok(name);
        }
        let hint = match text::nearest(&name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("choose from {}", names.join(", ")),
        };
        Err(Error::usage(
            format!("there is no provider `{}`", text::clip(&name, 60)),
            hint,
        ))
    }

    /// A provider at its own address.
    pub(crate) fn endpoint(&self, name: &str) -> Result<Endpoint> {
        Endpoint::resolve(name, &self.config, None)
    }

    /// A provider as a run's first choice, which is the only one that the general address applies to.
    pub(crate) fn primary(&self, name: &str) -> Result<Endpoint> {
        Endpoint::resolve(
            name,
            &self.config,
            self.config.get::<String>("providers.base_url").as_deref(),
        )
    }

    pub(crate) fn with_keys(&self) -> Result<Vec<Endpoint>> {
        let mut found = Vec::new();
        for name in self.names() {
            let variables = catalog::row(name)
                .map(|row| row.key_variables)
                .unwrap_or_default();
            let may_have_key = variables
                .iter()
                .any(|variable| self.config.env.get(variable).is_some())
                || ["api_key_env", "api_key_command"].iter().any(|field| {
                    self.config
                        .setting(&format!("providers.{name}.{field}"))
                        .is_some()
                });
            if may_have_key {
                found.extend(Some(self.endpoint(name)?).filter(Endpoint::has_key));
            }
        }
        Ok(found)
    }

    /// The provider to use when none is named: the first with a key, a server that the user pointed to, or Ollama.
    pub(crate) async fn first_available(&self) -> Result<Option<String>> {
        if let Some(endpoint) = self.with_keys()?.into_iter().next() {
            return Ok(Some(endpoint.name));
        }
        if self.has_own_server() {
            return Ok(Some("openai".into()));
        }
        Ok(if self.blank_key_variable().is_some() {
            None
        } else {
            self.running_ollama().await
        })
    }

    pub(crate) fn has_own_server(&self) -> bool {
        ["providers.openai.base_url", "providers.base_url"]
            .iter()
            .any(|name| self.config.setting(name).is_some())
    }

    pub(crate) async fn running_ollama(&self) -> Option<String> {
        let models = wire::list_models(
            &self.clients,
            &self.endpoint(OLLAMA).ok()?,
            None,
            Duration::from_millis(1500),
        )
        .await;
        (!models.ok()?.is_empty()).then(|| OLLAMA.into())
    }

    pub(crate) fn blank_key_variable(&self) -> Option<&'static str> {
        let hosted = ROWS.iter().filter(|row| row.wire != Wire::Ollama);
        hosted
            .flat_map(|row| row.key_variables)
            .copied()
            .find(|name| self.config.env.is_blank(name))
    }

    pub(super) async fn key(&self, endpoint: &Endpoint) -> Result<Option<String>, Failure> {
        let line = match &endpoint.key {
            KeySource::None => return Ok(None),
            KeySource::Variable { value, .. } => return Ok(value.clone()),
            KeySource::Command(line) => line,
        };
        let mut keys = self.command_keys.lock().await;
        if !keys.contains_key(line) {
            let failed = |cause: String| {
                Failure::new(Cause::BadKey, format!("the key command failed: {cause}"))
            };
            let done = process::run(
                process::shell(line),
                b"",
                Duration::from_secs(60),
                Keep::Unscrubbed(1 << 16),
            )
            .await;
            let done = done.map_err(|error| failed(error.to_string()))?;
            let key = done
                .stdout
                .text()
                .lines()
                .next()
                .unwrap_or_default()
                .trim()
                .to_owned();
            crate::secrets::protect(&key);
            if done.ending != Ending::Exited(0) || key.is_empty() {
                return Err(failed(format!("it gave no key. {}", done.stderr.text())));
            }
            keys.insert(line.clone(), key);
        }
        Ok(keys.get(line).cloned())
    }

    pub(super) async fn offered(&self, endpoint: &Endpoint) -> Result<Vec<String>, Failure> {
        let key = self.key(endpoint).await?;
        wire::list_models(
            &self.clients,
            endpoint,
            key.as_deref(),
            endpoint.timeout.min(Duration::from_secs(20)),
        )
        .await
    }

    /// The models that a provider offers.
    pub(crate) async fn models(&self, endpoint: &Endpoint) -> Result<Vec<String>> {
        let known = || {
            endpoint
                .row
                .models
                .iter()
                .map(|(name, _)| (*name).to_owned())
                .collect()
        };
        match endpoint.row.wire {
            #[cfg(feature = "local")]
            Wire::Embedded => Ok(super::local::KNOWN_MODELS.map(Into::into).into()),
            _ if endpoint.base_url.is_empty() => Ok(endpoint.model.iter().cloned().collect()),
            _ => match self.offered(endpoint).await {
                Err(Failure {
                    cause: Cause::UnknownModel,
                    ..
                }) if endpoint.is_vendor() => Ok(known()),
                listed => listed.map_err(|failure| self.explain(endpoint, &failure)),
            },
        }
    }

    /// A failure in the user's terms, with what to do about it.
    pub(super) fn explain(&self, endpoint: &Endpoint, failure: &Failure) -> Error {
        let name = &endpoint.name;
        let hint = match &failure.cause {
            Cause::BadKey => format!("check the key in {}", endpoint.key_name()),
            Cause::UnknownModel => {
                format!(
                    "`rtk providers models {name}` lists its models; choose one with -m, and check the address"
                )
            }
            Cause::ContextTooLong | Cause::OverAllowance(_) => {
                "give less context, or choose a model or plan with more room".into()
            }
            Cause::NoFunds => {
                format!("add credit or quota at {name}, or choose another provider with -p")
            }
            Cause::Blocked => "reword the problem, or choose another provider with -p".into(),
            Cause::Unreachable => format!(
                "check that {} is running and can be reached",
                endpoint.base_url
            ),
            _ if failure.class() == Class::Transient => {
                "try again later, or name a fall-back with --fallback".into()
            }
            _ => format!(
                "check the settings of {name}; `rtk providers test {name}` makes one small call"
            ),
        };
        let kind = if failure.class() == Class::Configuration {
            ErrorKind::Setup
        } else {
            ErrorKind::Provider
        };
        Error::new(
            kind,
            format!("{name}: {}", self.plain(&failure.message)),
            hint,
        )
    }

    /// A server's words, fit to show: scrubbed first, so that no cut leaves half a key.
    pub(super) fn plain(&self, message: &str) -> String {
        text::one_line(&crate::secrets::scrub(message), 500)
    }

    pub(super) fn limiter(&self, endpoint: &Endpoint) -> Arc<Limiter> {
        lock(&self.limiters)
            .entry(endpoint.name.clone())
            .or_insert_with(|| Arc::new(Limiter::new(endpoint.max_concurrent)))
            .clone()
    }

    pub(crate) fn health(&self, name: &str) -> Health {
        self.store
            .as_ref()
            .and_then(|store| store.note(&format!("provider/{name}/health")).ok())
            .unwrap_or_default()
    }

    pub(super) fn record(&self, name: &str, attempt: Attempt) {
        if let Some(store) = &self.store {
            let _ = store.update_note(&format!("provider/{name}/health"), |health: &mut Health| {
                health.record(attempt, Utc::now())
            });
        }
    }

    /// Forgets the record of one provider, or of all, and what their servers refused.
    pub(crate) fn reset(&self, name: Option<&str>) -> Result<()> {
        let prefix = name.map_or("provider/".into(), |name| format!("provider/{name}/"));
        self.store
            .iter()
            .try_for_each(|store| store.remove_notes(&prefix).map(drop))
    }

    pub(super) fn quirks(&self, endpoint: &Endpoint, model: &str) -> Quirks {
        let stored = |key: &String| {
            let quirks = self
                .store
                .as_ref()
                .and_then(|store| store.note::<Quirks>(key).ok());
            quirks
                .filter(|quirks| {
                    quirks
                        .learned
                        .is_some_and(|time| Utc::now() - time < QUIRKS_LAST)
                })
                .unwrap_or_default()
        };
        lock(&self.quirks)
            .entry(quirks_key(endpoint, model))
            .or_insert_with_key(stored)
            .clone()
    }

    pub(super) fn learn(&self, endpoint: &Endpoint, model: &str, lesson: impl FnOnce(&mut Quirks)) {
        let key = quirks_key(endpoint, model);
        let mut all = lock(&self.quirks);
        let quirks = all.entry(key.clone()).or_default();
        lesson(quirks);
        quirks.learned = Some(Utc::now());
        if let Some(store) = &self.store {
            let _ = store.update_note(&key, |stored| *stored = quirks.clone());
        }
    }
}

fn quirks_key(endpoint: &Endpoint, model: &str) -> String {
    format!(
        "provider/{}/quirks/{}/{model}",
        endpoint.name, endpoint.base_url
    )
}
