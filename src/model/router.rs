//! Who is asked, and who stands in when they fail.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use chrono::Utc;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;

use super::call::ProviderCall;
use super::catalog::{Hosting, Price};
use super::endpoint::Endpoint;
use super::failure::{Cause, Failure};
use super::meter::Meter;
use super::providers::Providers;
use super::request::{Request, Tuning};
use super::wire::ListedModel;
use super::{
    Answer, Identity, Model, ModelChoice, ProviderError, ProviderName, Reason, Unanswered,
};
use crate::signal::{Observer, Signal};
use crate::sync::lock;
use crate::{Error, ErrorKind, Result, text};

/// How the error for a whole line of providers begins.
pub(crate) const ALL_FAILED: &str = "every provider failed:";
/// Spreads the bits of a small salt over a whole seed.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A run's choice of who does the thinking. It is stored with the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Route {
    pub(crate) provider: ProviderName,
    /// The user chose the provider, rather than rtk.
    pub(crate) named: bool,
    /// Where the provider was, if that was an address of the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) address: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) fallbacks: Vec<ProviderName>,
    /// Nobody stands in, whatever the config says.
    pub(crate) alone: bool,
    pub(crate) tuning: Tuning,
}

impl Route {
    /// A provider's name may stand for another server in another shell. What only the first has seen stays there.
    fn ensure_unmoved(&self, endpoint: &Endpoint) -> Result<()> {
        match &self.address {
            Some(address) if endpoint.own_origin().as_ref() != Some(address) => Err(Error::setup(
                format!(
                    "that run went to {address}, and {} is now at {}",
                    self.provider, endpoint.base_url
                ),
                "set that address again, or name the provider with -p to go on elsewhere",
            )),
            _ => Ok(()),
        }
    }
}

/// One model at one provider, and what this run has learned about it.
struct Target {
    endpoint: Endpoint,
    model: OnceCell<String>,
    /// It had not failed three times in a row when the run began.
    is_available: bool,
    /// Held during the first call to a provider not known to work, so that a bad key costs one request, not a batch.
    is_known_to_work: tokio::sync::Mutex<bool>,
    /// Why it was given up on. It is not asked again until the run is resumed.
    given_up: Mutex<Option<ProviderError>>,
    /// The estimated tokens of the shortest prompt that it found too long, and what it said.
    too_long: Mutex<Option<(u64, ProviderError)>>,
}

impl Target {
    async fn new(providers: &Providers, mut endpoint: Endpoint, model: Option<&str>) -> Self {
        endpoint.remote_models = providers.remote_models(&endpoint).await;
        let health = providers.health(&endpoint.name).await;
        // The embedded model has no key to get wrong, and is quickest with all its requests at once.
        let is_known_to_work = endpoint.row.hosting == Hosting::Embedded
            || (health.successes > 0 && health.failures_in_a_row == 0);
        Self {
            model: OnceCell::new_with(model.or(endpoint.fixed_model()).map(String::from)),
            is_available: health.is_available(Utc::now()),
            is_known_to_work: is_known_to_work.into(),
            given_up: Mutex::new(endpoint.ensure_usable().err().map(|error| ProviderError {
                reason: Reason::Setup,
                error,
            })),
            too_long: Mutex::default(),
            endpoint,
        }
    }

    /// What it would say to this request, where that is known without asking.
    fn certain_failure(&self, request: &Request) -> Option<ProviderError> {
        if let Some((shortest, error)) = &*lock(&self.too_long)
            && request.estimated_tokens() >= *shortest
        {
            return Some(error.clone());
        }
        lock(&self.given_up).clone()
    }

    /// Only a failure that is not about the one question rules the target out.
    fn remember(&self, request: &Request, error: &ProviderError) {
        match error.reason {
            Reason::Blocked => {}
            Reason::TooLong => {
                *lock(&self.too_long) = Some((request.estimated_tokens(), error.clone()))
            }
            Reason::Setup | Reason::Outage => *lock(&self.given_up) = Some(error.clone()),
        }
    }
}

pub(crate) struct Router {
    providers: Arc<Providers>,
    tuning: Tuning,
    primary: Target,
    chosen: HashMap<ModelChoice, Target>,
    /// Those that the user has listed come first.
    fallbacks: Vec<Target>,
    /// How many of them may stand in for a provider that the user has named for a question.
    fallbacks_of_chosen: usize,
}

impl Router {
    /// `choices` are the models that the run's questions may ask for by name.
    pub(crate) async fn new(
        providers: Arc<Providers>,
        route: &Route,
        choices: &[ModelChoice],
    ) -> Result<Self> {
        let endpoint = providers.primary(&route.provider, route.named)?;
        route.ensure_unmoved(&endpoint)?;
        let primary = Target::new(&providers, endpoint, route.model.as_deref()).await;

        let mut chosen = HashMap::new();
        for choice in choices {
            let (provider, model) = providers.split(choice);
            let endpoint = match provider {
                Some(provider) => named_endpoint(&providers, route, &provider)?,
                None => primary.endpoint.clone(),
            };
            endpoint.ensure_usable()?;
            chosen.insert(
                choice.clone(),
                Target::new(&providers, endpoint, model).await,
            );
        }

        let mut fallbacks: Vec<Target> = Vec::new();
        for endpoint in stand_ins(&providers, route, &primary.endpoint).await? {
            let is_new = |known: &Target| known.endpoint.name != endpoint.name;
            if is_new(&primary) && fallbacks.iter().all(is_new) {
                fallbacks.push(Target::new(&providers, endpoint, None).await);
            }
        }
        // One that cannot work stops the run only if no other can.
        if fallbacks
            .iter()
            .all(|target| target.endpoint.ensure_usable().is_err())
        {
            primary.endpoint.ensure_usable()?;
        }
        let may_stand_in = |target: &&Target| {
            providers.settings.general.auto_fallback == Some(true)
                || route.fallbacks.contains(&target.endpoint.name)
        };
        Ok(Self {
            fallbacks_of_chosen: fallbacks.iter().take_while(may_stand_in).count(),
            providers,
            tuning: route.tuning.clone(),
            primary,
            chosen,
            fallbacks,
        })
    }

    /// The name of the user's own model that does the thinking. None for a hosted one.
    pub(crate) fn private_name(&self) -> Option<String> {
        self.primary.endpoint.private_name()
    }

    /// Whether a text that so far only the model `private_name` has seen may go into this run's prompts.
    pub(crate) fn keeps_private(&self, private_name: &str) -> bool {
        let others = self.chosen.values().chain(&self.fallbacks);
        others.chain([&self.primary]).all(|target| {
            let model = target.model.get().map_or("", String::as_str);
            let is_same_server = target.endpoint.private_name().as_deref() == Some(private_name)
                && !target.endpoint.passes_on(model);
            is_same_server || target.endpoint.runs_on_this_machine(model)
        })
    }

    /// The smallest window, in tokens, among those of its models that are known. Fall-backs do not count.
    pub(crate) async fn window(&self) -> Option<u64> {
        let mut windows = Vec::new();
        for target in self.chosen.values().chain([&self.primary]) {
            if let Ok(model) = self.model_of(target).await {
                windows.extend(self.providers.window(&target.endpoint, model).await);
            }
        }
        windows.into_iter().min()
    }

    /// Who would be asked first, as `provider:model`, and at what price.
    pub(crate) async fn quote(&self, request: &Request) -> (String, Option<Price>) {
        let target = self.first_for(request.model.as_ref());
        let model = self.model_of(target).await.map_or("", String::as_str);
        let price = target.endpoint.price(model, request.estimated_tokens());
        (
            super::full_name(target.endpoint.name.as_str(), model),
            price,
        )
    }

    fn first_for(&self, choice: Option<&ModelChoice>) -> &Target {
        let chosen = choice.and_then(|choice| self.chosen.get(choice));
        chosen.unwrap_or(&self.primary)
    }

    async fn model_of<'a>(&self, target: &'a Target) -> Result<&'a String, Failure> {
        target
            .model
            .get_or_try_init(|| self.find_model(&target.endpoint))
            .await
    }

    async fn ask_one(
        &self,
        target: &Target,
        request: &Request,
        meter: &dyn Meter,
        observer: Observer<'_>,
        has_spoken: &AtomicBool,
    ) -> Result<Answer, Unanswered> {
        let mut first_call = Some(target.is_known_to_work.lock().await).filter(|works| !**works);
        if let Some(error) = target.certain_failure(request) {
            return Err(Unanswered::Failed(error));
        }
        let result = match self.model_of(target).await {
            Ok(model) => {
                let call = ProviderCall {
                    providers: &self.providers,
                    endpoint: &target.endpoint,
                    model,
                    tuning: &self.tuning,
                    request,
                    meter,
                    observer,
                    has_spoken,
                };
                // A test of the provider is of the provider as it is now.
                match self.providers.pool.as_ref().filter(|_| !self.tuning.once) {
                    Some(pool) => pool.answer(&call).await,
                    None => call.run().await,
                }
            }
            Err(failure) => Err(Unanswered::Failed(target.endpoint.explain(&failure))),
        };
        let mut has_worked = result.is_ok();
        if let Err(Unanswered::Failed(error)) = &result {
            target.remember(request, error);
            // Whoever has measured the prompt has taken the key and the model's name.
            has_worked = error.reason == Reason::TooLong;
        }
        if let Some(is_known_to_work) = &mut first_call {
            **is_known_to_work = has_worked;
        }
        result
    }

    /// With no model named: the provider's usual one unless the server lists only others, and else the first listed.
    async fn find_model(&self, endpoint: &Endpoint) -> Result<String, Failure> {
        if !endpoint.row.hosting.has_address() {
            return Ok(String::new());
        }
        // Its list is of the models that could be deployed.
        if endpoint.is_azure() {
            return Err(Failure::new(Cause::UnknownModel, "no deployment is named"));
        }
        let offered = self.providers.offered(endpoint).await;
        if let Some(usual) = endpoint.default_model() {
            let is_missing = |offered: &Vec<ListedModel>| {
                !offered.is_empty() && offered.iter().all(|model| model.name != usual)
            };
            if !offered.as_ref().is_ok_and(is_missing) {
                return Ok(usual.to_owned());
            }
        }
        let first = offered?
            .into_iter()
            .find(|model| !model.is_remote && !endpoint.passes_on(&model.name));
        first.map(|model| model.name).ok_or_else(|| {
            Failure::new(
                Cause::UnknownModel,
                "no model is named, and the server lists none",
            )
        })
    }
}

#[async_trait]
impl Model for Router {
    async fn ask(
        &self,
        request: &Request,
        meter: &dyn Meter,
        observer: Observer<'_>,
    ) -> Result<Answer, Unanswered> {
        let request = &Request {
            seed: request.seed ^ self.tuning.salt.wrapping_mul(GOLDEN_RATIO),
            temperature: self.tuning.temperature.unwrap_or(request.temperature),
            ..request.clone()
        };
        let first = self.first_for(request.model.as_ref());
        let fallbacks = match first.endpoint.name == self.primary.endpoint.name {
            true => &self.fallbacks,
            false => &self.fallbacks[..self.fallbacks_of_chosen],
        };
        let mut line: Vec<&Target> = [first].into_iter().chain(fallbacks).collect();
        // An unavailable provider goes to the back, where it is still tried if all others fail.
        line.sort_by_key(|target| !target.is_available);

        let mut errors = Vec::new();
        let mut why_not_first = format!(
            "{} is unavailable after three failures",
            first.endpoint.name
        );
        for target in line {
            let is_first = std::ptr::eq(target, first);
            if !is_first && target.certain_failure(request).is_none() {
                let warning = format!("{why_not_first}; falling back to {}", target.endpoint.name);
                observer(Signal::Warning(&warning));
            }
            let has_spoken = &AtomicBool::new(false);
            match self
                .ask_one(target, request, meter, observer, has_spoken)
                .await
            {
                Err(Unanswered::Failed(failed)) if !has_spoken.load(Ordering::Relaxed) => {
                    if is_first {
                        why_not_first = failed.error.message.clone();
                    }
                    errors.push(failed);
                }
                answered_or_no_room => return answered_or_no_room,
            }
        }
        Err(Unanswered::Failed(combined(errors)))
    }

    async fn identity(&self, choice: Option<&ModelChoice>) -> Option<Identity> {
        let target = self.first_for(choice);
        let (name, base_url) = (&target.endpoint.name, &target.endpoint.base_url);
        let command = (target.endpoint.program)
            .as_ref()
            .map_or("", |program| &program.command);
        let model = self.model_of(target).await.ok()?;
        let mut effort = format!("{:?}", self.tuning.effort);
        effort.extend(self.tuning.temperature.map(|own| format!(" {own}")));
        Some(Identity {
            provider: name.to_string(),
            digest: text::digest(&[name.as_str(), base_url, command, model, &effort]),
        })
    }
}

/// A provider that the user has named beside the run's own.
fn named_endpoint(providers: &Providers, route: &Route, name: &ProviderName) -> Result<Endpoint> {
    if *name == ProviderName::Host {
        return Err(Error::usage(
            "`host` can only be a run's own provider",
            "name it with -p host",
        ));
    }
    if *name == route.provider {
        providers.primary(name, true)
    } else {
        providers.endpoint(name)
    }
}

/// The named fall-backs, and then those with a key, best first.
async fn stand_ins(
    providers: &Providers,
    route: &Route,
    primary: &Endpoint,
) -> Result<Vec<Endpoint>> {
    let mut endpoints = Vec::new();
    if route.alone {
        return Ok(endpoints);
    }
    for name in &route.fallbacks {
        endpoints.push(named_endpoint(providers, route, name)?);
    }
    // A user who has said where the prompt goes does not expect it anywhere else.
    let is_private = route.named
        || primary.is_on_this_machine()
        || primary.is_at_general_address
        || primary.is_at_own_address();
    if providers
        .settings
        .general
        .auto_fallback
        .unwrap_or(!is_private)
    {
        let mut ranked = Vec::new();
        for endpoint in providers.with_keys()? {
            ranked.push((
                providers.health(&endpoint.name).await.merit(Utc::now()),
                endpoint,
            ));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        endpoints.extend(ranked.into_iter().map(|(_, endpoint)| endpoint));
    }
    Ok(endpoints)
}

/// One error for a line of providers that all failed. Unless they agree, it is an outage: one may yet come back.
fn combined(errors: Vec<ProviderError>) -> ProviderError {
    if let [only] = errors.as_slice() {
        return only.clone();
    }
    let all_are = |reason: &Reason| errors.iter().all(|failed| failed.reason == *reason);
    let reason = [Reason::TooLong, Reason::Blocked, Reason::Setup]
        .into_iter()
        .find(all_are)
        .unwrap_or(Reason::Outage);
    let is_setup = errors
        .iter()
        .all(|failed| failed.error.kind == ErrorKind::Setup);
    let kind = if is_setup {
        ErrorKind::Setup
    } else {
        ErrorKind::Provider
    };
    let mut message = ALL_FAILED.to_owned();
    for ProviderError { error, .. } in &errors {
        message += &format!("\n  {} ({})", error.message, error.hint);
    }
    ProviderError {
        reason,
        error: Error::new(kind, message, "`rtk providers test` tries each one"),
    }
}
