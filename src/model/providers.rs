//! The providers that this process can use, and all that its runs share about them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use chrono::{Local, TimeDelta, Utc};

use super::catalog::{self, COMPATIBLE_PROVIDER, Hosting, OLLAMA, ROWS};
use super::endpoint::{Endpoint, KeySource};
use super::failure::{Cause, Failure};
use super::health::{Attempt, Health};
use super::limiter::Limiter;
use super::meter::{Charge, Settlement};
use super::pool::Pool;
use super::settings::Settings;
use super::wire::{self, Connections, ListedModel, Quirks};
use super::{ModelChoice, ProviderName};
use crate::config::Config;
use crate::process::{self, Ending, Keep};
use crate::store::Store;
use crate::store::spending::{Amount, Expense};
use crate::sync::lock;
use crate::{Error, Result, secrets, text};

const QUIRKS_LAST: TimeDelta = TimeDelta::days(7);
const OLLAMA_PATIENCE: Duration = Duration::from_millis(1500);
const LISTING_PATIENCE: Duration = Duration::from_secs(20);
const LISTING_LASTS: Duration = Duration::from_secs(10);
const WINDOW_PATIENCE: Duration = Duration::from_secs(5);
/// A password manager may ask its user something first.
const KEY_COMMAND_PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Providers {
    pub(super) settings: Arc<Settings>,
    pub(super) connections: Connections,
    pub(super) pool: Option<Pool>,
    /// Statistics are a convenience: without a store, or with a failing one, calls go on.
    store: Option<Store>,
    limiters: Mutex<HashMap<ProviderName, Arc<Limiter>>>,
    quirks: Mutex<HashMap<String, Quirks>>,
    command_keys: tokio::sync::Mutex<HashMap<String, String>>,
    /// By a server's address, with the time at which it was asked. A table's rows would otherwise each ask.
    listings: Mutex<HashMap<String, (Instant, Vec<ListedModel>)>>,
}

impl Providers {
    pub(crate) fn new(config: &Config, settings: Arc<Settings>, store: Option<Store>) -> Self {
        let pool = settings.general.pool.as_ref();
        Self {
            pool: pool.map(|folder| Pool::at(config.path("providers.pool", folder))),
            settings,
            connections: Connections::new(config),
            store,
            limiters: Mutex::default(),
            quirks: Mutex::default(),
            command_keys: tokio::sync::Mutex::default(),
            listings: Mutex::default(),
        }
    }

    /// The built-in providers, then the user's own.
    pub(crate) fn names(&self) -> Vec<ProviderName> {
        let built_in = ROWS.iter().map(|row| row.name);
        let configured = self.settings.by_name.keys().map(String::as_str);
        let own = configured.filter(|name| catalog::row(name).is_none());
        built_in
            .chain(own)
            .map(ProviderName::from)
            .filter(|name| *name != ProviderName::Host)
            .collect()
    }

    /// The provider's own name, given any spelling or alias of it.
    pub(crate) fn canonical(&self, written: &str) -> Result<ProviderName> {
        let written = written.trim().to_lowercase();
        let name =
            ProviderName::from(catalog::row(&written).map_or(written.as_str(), |row| row.name));
        let mut known = self.names();
        known.push(ProviderName::Host);
        if known.contains(&name) {
            return Ok(name);
        }
        let known: Vec<&str> = known.iter().map(ProviderName::as_str).collect();
        let hint = text::suggestion(&written, known.iter().copied())
            .unwrap_or_else(|| format!("choose from {}", known.join(", ")));
        Err(Error::usage(
            format!("there is no provider `{}`", text::clip(&written, 60)),
            hint,
        ))
    }

    /// What an alias in the config stands for. Any other name stands for itself.
    pub(crate) fn unaliased<'a>(&'a self, written: &'a str) -> &'a str {
        let meant = self.settings.aliases.get(&written.to_lowercase());
        meant.map_or(written, String::as_str)
    }

    /// The provider and the model that a choice names. Ollama's model names hold colons too.
    pub(crate) fn split<'a>(
        &'a self,
        choice: &'a ModelChoice,
    ) -> (Option<ProviderName>, Option<&'a str>) {
        if let Ok(provider) = self.canonical(self.unaliased(&choice.0)) {
            return (Some(provider), None);
        }
        let (provider, model) = self.split_model(&choice.0, None);
        (provider, Some(model).filter(|model| !model.is_empty()))
    }

    /// The same for what must be a model. Beside a `named` provider it can name no other, so that Ollama can still be asked
    /// for `deepseek:7b`.
    pub(crate) fn split_model<'a>(
        &'a self,
        written: &'a str,
        named: Option<&ProviderName>,
    ) -> (Option<ProviderName>, &'a str) {
        let meant = self.unaliased(written);
        let is_meant =
            |own: &ProviderName| meant != written || named.is_none_or(|named| named == own);
        let split = meant.split_once(':').and_then(|(head, model)| {
            Some((Some(self.canonical(head).ok().filter(is_meant)?), model))
        });
        split.unwrap_or((None, meant))
    }

    /// What was meant for a mistyped provider must not reach a vendor. Of vendors' own names, only that of a fine-tuned
    /// model begins with a plain word and a colon.
    pub(crate) fn ensure_is_not_misaddressed(
        &self,
        model: &str,
        usual: &ProviderName,
    ) -> Result<()> {
        match self.unaliased(model).split_once(':') {
            Some((head, _))
                if head != "ft"
                    && !head.contains(['/', '.', '@'])
                    && self
                        .primary(usual, true)
                        .is_ok_and(|endpoint| endpoint.is_vendor()) =>
            {
                self.canonical(head).map(drop).map_err(|error| {
                    let hint = format!(
                        "{}; if {usual} has such a model, name that provider too",
                        error.hint.trim_end_matches('?')
                    );
                    Error::usage(error.message, hint)
                })
            }
            _ => Ok(()),
        }
    }

    /// A provider at its own address.
    pub(crate) fn endpoint(&self, name: &ProviderName) -> Result<Endpoint> {
        Endpoint::resolve(name, &self.settings, None)
    }

    /// A provider as a run's first choice, which is the only one that the general address applies to. That address
    /// gets a key only if the user named the provider, or if it is the vendor's own.
    pub(crate) fn primary(&self, name: &ProviderName, is_named: bool) -> Result<Endpoint> {
        let general_address = self.settings.general.base_url.as_deref();
        let mut endpoint = Endpoint::resolve(name, &self.settings, general_address)?;
        if endpoint.is_at_general_address && endpoint.redirected && !is_named {
            endpoint.key = KeySource::Withheld;
        }
        Ok(endpoint)
    }

    /// Those that bear on what the provider answers, for telling whether a stored result is still its own.
    pub(crate) fn settings_of(&self, endpoint: &Endpoint) -> String {
        let command = endpoint
            .program
            .as_ref()
            .map(|program| (&program.command, program.folder.to_string_lossy()));
        let settings = (
            crate::secrets::scrub(&endpoint.url("")),
            endpoint.default_model(),
            command,
            endpoint.context_tokens,
            self.settings.limits.max_tokens_cap,
        );
        serde_json::json!(settings).to_string()
    }

    fn names_with_keys(&self) -> impl Iterator<Item = ProviderName> {
        // A key for Azure says nothing of where to send it.
        let lacks_address = |name: &ProviderName| {
            name.as_str() == super::azure::PROVIDER && self.endpoint(name).is_err()
        };
        self.names().into_iter().filter(move |name| {
            KeySource::of(name, &self.settings).has_key() && !lacks_address(name)
        })
    }

    pub(super) fn with_keys(&self) -> Result<Vec<Endpoint>> {
        self.names_with_keys()
            .map(|name| self.endpoint(&name))
            .collect()
    }

    /// The provider to use when none is named. An address says where the user wants prompts to go, while a key may be
    /// there for another program. So a key decides only if no address is set.
    pub(crate) async fn first_available(
        &self,
        may_use_ollama: bool,
    ) -> Result<Option<ProviderName>> {
        let keyed = Vec::from_iter(self.names_with_keys());
        if self.settings.general.base_url.is_some() {
            for name in &keyed {
                let endpoint = self.primary(name, false)?;
                if endpoint.is_at_general_address && endpoint.key.has_key() {
                    return Ok(Some(endpoint.name));
                }
            }
            return Ok(Some(COMPATIBLE_PROVIDER.into()));
        }
        let ollama = ProviderName::from(OLLAMA);
        let addressed = self.names_with_addresses();
        for name in &addressed {
            if *name != ollama || (may_use_ollama && self.is_ollama_running().await) {
                return Ok(Some(name.clone()));
            }
        }
        Ok(match keyed.first() {
            // It is down, and the run is to say so.
            Some(_) if addressed.contains(&ollama) => may_use_ollama.then_some(ollama),
            Some(name) => Some(name.clone()),
            None if self.has_own_server() => Some(COMPATIBLE_PROVIDER.into()),
            None => (may_use_ollama && addressed.is_empty() && self.is_ollama_running().await)
                .then_some(ollama),
        })
    }

    /// Those that the user has pointed at a server, in the order of choice. An address with a fault counts, so that
    /// the run stops at it.
    fn names_with_addresses(&self) -> Vec<ProviderName> {
        let is_own = |endpoint: Endpoint| {
            endpoint.is_at_own_address() || endpoint.row.hosting == Hosting::Ollama
        };
        let mut names = self.names();
        names.retain(|name| {
            self.settings.of(name).base_url.is_some() && self.endpoint(name).map_or(true, is_own)
        });
        names.sort_by_key(|name| {
            let rank = match name.as_str() {
                COMPATIBLE_PROVIDER => 0,
                own if catalog::row(own).is_none() => 1,
                // Servers and gateways of all kinds are reached through these too.
                "anthropic" | super::azure::PROVIDER | OLLAMA => 2,
                _ => 3,
            };
            (rank, !KeySource::of(name, &self.settings).has_key())
        });
        names
    }

    pub(crate) fn has_own_server(&self) -> bool {
        let own = self.settings.of(&COMPATIBLE_PROVIDER.into());
        self.settings.general.base_url.is_some() || own.base_url.is_some()
    }

    pub(crate) async fn is_ollama_running(&self) -> bool {
        match self.endpoint(&OLLAMA.into()) {
            Ok(endpoint) => !self.in_ollama(&endpoint).await.is_empty(),
            Err(_) => false,
        }
    }

    /// None if it does not answer at once.
    async fn in_ollama(&self, endpoint: &Endpoint) -> Vec<ListedModel> {
        let listed = self.listing(endpoint, None, OLLAMA_PATIENCE).await;
        listed.unwrap_or_default()
    }

    pub(crate) fn blank_key_variable(&self) -> Option<&'static str> {
        let vendors = ROWS.iter().filter(|row| row.hosting == Hosting::Vendor);
        vendors
            .flat_map(|row| row.key_variables)
            .copied()
            .find(|name| self.settings.env.is_blank(name))
    }

    pub(super) async fn key(&self, endpoint: &Endpoint) -> Result<Option<String>, Failure> {
        let line = match &endpoint.key {
            KeySource::None | KeySource::Withheld => return Ok(None),
            KeySource::Variable { value, .. } => return Ok(value.clone()),
            KeySource::Command(line) => line,
        };
        let mut keys = self.command_keys.lock().await;
        if !keys.contains_key(line) {
            keys.insert(line.clone(), key_from_command(line).await?);
        }
        Ok(keys.get(line).cloned())
    }

    pub(super) async fn offered(&self, endpoint: &Endpoint) -> Result<Vec<ListedModel>, Failure> {
        let key = self.key(endpoint).await?;
        let patience = endpoint.timeout.min(LISTING_PATIENCE);
        self.listing(endpoint, key.as_deref(), patience).await
    }

    async fn listing(
        &self,
        endpoint: &Endpoint,
        key: Option<&str>,
        patience: Duration,
    ) -> Result<Vec<ListedModel>, Failure> {
        let place = format!("{} {}", endpoint.name, endpoint.base_url);
        if let Some((asked, models)) = lock(&self.listings).get(&place)
            && asked.elapsed() < LISTING_LASTS
            && !models.is_empty()
        {
            return Ok(models.clone());
        }
        let models = wire::of(endpoint)
            .models(&self.connections, endpoint, key, patience)
            .await?;
        lock(&self.listings).insert(place, (Instant::now(), models.clone()));
        Ok(models)
    }

    /// The models that a provider offers. For a vendor that has no list, those in the catalog.
    pub(crate) async fn models(&self, endpoint: &Endpoint) -> Result<Vec<String>> {
        match self.offered(endpoint).await {
            Err(failure) if failure.cause == Cause::UnknownModel && endpoint.is_vendor() => {
                let known = endpoint.row.models.iter();
                Ok(known.map(|(name, _)| name.to_string()).collect())
            }
            Err(failure) => Err(endpoint.explain(&failure).error),
            Ok(listed) => Ok(listed.into_iter().map(|model| model.name).collect()),
        }
    }

    /// Those that an Ollama only passes on. They are neither free nor private.
    pub(super) async fn remote_models(&self, endpoint: &Endpoint) -> Vec<String> {
        if endpoint.row.hosting != Hosting::Ollama {
            return Vec::new();
        }
        let listed = self.in_ollama(endpoint).await.into_iter();
        let remote = listed.filter(|model| model.is_remote);
        remote.map(|model| model.name).collect()
    }

    /// In tokens: by the config, or else the lesser of what the server tells and what it has said in a refusal.
    pub(super) async fn window(&self, endpoint: &Endpoint, model: &str) -> Option<u64> {
        if endpoint.context_tokens.is_some() {
            return endpoint.context_tokens;
        }
        let key = self.key(endpoint).await.ok()?;
        let told = wire::of(endpoint).window(&self.connections, endpoint, key.as_deref(), model);
        let told = tokio::time::timeout(WINDOW_PATIENCE, told)
            .await
            .ok()
            .flatten();
        told.into_iter()
            .chain(self.quirks(endpoint, model).await.window)
            .min()
    }

    pub(super) fn limiter(&self, endpoint: &Endpoint) -> Arc<Limiter> {
        let mut limiters = lock(&self.limiters);
        let limiter = limiters.entry(endpoint.name.clone());
        limiter
            .or_insert_with(|| Arc::new(Limiter::new(endpoint.max_concurrent)))
            .clone()
    }

    async fn note<T: serde::de::DeserializeOwned + Default + Send + 'static>(
        &self,
        key: String,
    ) -> T {
        match &self.store {
            Some(store) => store
                .with(move |db| db.note(&key))
                .await
                .unwrap_or_default(),
            None => T::default(),
        }
    }

    pub(crate) async fn health(&self, name: &ProviderName) -> Health {
        self.note(health_key(name)).await
    }

    pub(super) fn record(&self, name: &ProviderName, attempt: Attempt) {
        if let Some(store) = &self.store {
            let key = health_key(name);
            store.queue_optional(move |db| {
                db.update_note(&key, |health: &mut Health| {
                    health.record(attempt, Utc::now())
                })
            });
        }
    }

    pub(super) fn record_expense(&self, command: &str, model: String, settlement: Settlement) {
        let (calls, Charge { tokens, cost_usd }) = match settlement {
            Settlement::Answered(charge) => (1, charge),
            Settlement::Lost(lost) => (0, lost.charge),
        };
        let Some(store) = (self.store.as_ref()).filter(|_| calls > 0 || tokens.total() > 0) else {
            return;
        };
        let expense = Expense {
            day: Local::now().date_naive().to_string(),
            command: command.into(),
            model,
            amount: Amount {
                calls,
                prompt_tokens: tokens.prompt,
                completion_tokens: tokens.completion,
                cost_usd: cost_usd.unwrap_or_default(),
                unpriced_requests: cost_usd.is_none().into(),
            },
        };
        store.queue_optional(move |db| db.add_expense(&expense));
    }

    /// Forgets the record of one provider, or of all, and what their servers refused.
    pub(crate) async fn reset(store: &Store, name: Option<&ProviderName>) -> Result<()> {
        let prefix = name.map_or("provider/".into(), |name| format!("provider/{name}/"));
        store.with(move |db| db.remove_notes(&prefix)).await
    }

    pub(super) async fn quirks(&self, endpoint: &Endpoint, model: &str) -> Quirks {
        let key = quirks_key(endpoint, model);
        if let Some(known) = lock(&self.quirks).get(&key) {
            return known.clone();
        }
        let mut stored: Quirks = self.note(key.clone()).await;
        if stored
            .learned
            .is_none_or(|time| Utc::now() - time >= QUIRKS_LAST)
        {
            stored = Quirks::default();
        }
        lock(&self.quirks).entry(key).or_insert(stored).clone()
    }

    pub(super) fn learn(&self, endpoint: &Endpoint, model: &str, lesson: impl FnOnce(&mut Quirks)) {
        let key = quirks_key(endpoint, model);
        let mut all = lock(&self.quirks);
        let quirks = all.entry(key.clone()).or_default();
        lesson(quirks);
        quirks.learned = Some(Utc::now());
        if let Some(store) = &self.store {
            let quirks = quirks.clone();
            store.queue_optional(move |db| db.update_note(&key, |stored| *stored = quirks));
        }
    }
}

async fn key_from_command(line: &str) -> Result<String, Failure> {
    let failed =
        |cause: String| Failure::new(Cause::BadKey, format!("the key command failed: {cause}"));
    let keep = Keep::Unscrubbed(1 << 16);
    let done = process::run(process::shell(line), b"", KEY_COMMAND_PATIENCE, keep).await;
    let done = done.map_err(|error| failed(error.to_string()))?;
    let printed = done.stdout.text();
    let key = printed.lines().next().unwrap_or_default().trim().to_owned();
    secrets::protect(&key);
    if done.ending != Ending::Exited(0) || key.is_empty() {
        return Err(failed(format!("it gave no key. {}", done.stderr.text())));
    }
    Ok(key)
}

fn health_key(name: &ProviderName) -> String {
    format!("provider/{name}/health")
}

fn quirks_key(endpoint: &Endpoint, model: &str) -> String {
    format!(
        "provider/{}/quirks/{}/{model}",
        endpoint.name, endpoint.base_url
    )
}
