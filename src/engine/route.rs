//! Settles who does a run's thinking.

use super::Engine;
use crate::model::providers::Providers;
use crate::model::request::Tuning;
use crate::model::router::Route;
use crate::model::{ModelChoice, ProviderName};
use crate::task::{Algorithm, LastResort, Options, Plan};
use crate::{Error, Result};

impl Engine {
    pub(super) async fn route(&self, algorithm: Algorithm, options: &Options) -> Result<Route> {
        let providers = self.providers().await;
        let configured = &self.settings.strategies[&algorithm];
        let (given, own_model) = self.chosen_by(options).await?;
        let usual = (configured.provider.as_ref()).map(|name| providers.canonical(name));
        let (tied, usual_model) = (configured.model.as_ref())
            .map(|model| providers.split_model(model, usual.iter().flatten().next()))
            .unzip();
        let tied = tied.flatten();
        // A server of the user's own may well call its model by the file's name.
        let names_model_file =
            own_model.is_some_and(|model| model.ends_with(".gguf")) && !providers.has_own_server();
        let named = match given.or(tied.clone()) {
            Some(provider) => Some(provider),
            None => (usual.transpose()?).or(names_model_file.then_some(ProviderName::Embedded)),
        };
        let is_named = named.is_some();
        let provider = match named {
            Some(provider) => provider,
            None => self.unnamed_provider(providers).await?,
        };
        // A model that was configured with some provider in mind means nothing to another, or to the last resort.
        let applies = tied.is_none_or(|tied| tied == provider)
            && (is_named || provider != ProviderName::Embedded);
        let model =
            (own_model.or(usual_model.filter(|_| applies))).filter(|model| !model.is_empty());
        let fallbacks = options
            .fallback_providers
            .as_ref()
            .unwrap_or(&configured.fallbacks);
        let general = &self.settings.providers.general;
        Ok(Route {
            model: model.map(|model| self.anchored(&provider, model)),
            address: providers
                .primary(&provider, is_named)
                .ok()
                .and_then(|endpoint| endpoint.own_origin()),
            provider,
            named: is_named,
            fallbacks: self.canonical(fallbacks).await?,
            alone: false,
            tuning: Tuning {
                effort: options.reasoning_effort.or(general.reasoning_effort),
                temperature: options.temperature.or(general.temperature),
                max_tokens: options.max_tokens,
                ..Tuning::default()
            },
        })
    }

    /// A run's route with what `options` change in it. Another provider starts from its own settings.
    pub(super) async fn changed_route(
        &self,
        old: &Route,
        algorithm: Algorithm,
        options: &Options,
    ) -> Result<Route> {
        let (provider, model) = self.chosen_by(options).await?;
        if provider.is_some() {
            return Ok(Route {
                alone: old.alone,
                ..self.route(algorithm, options).await?
            });
        }
        let mut route = old.clone();
        if let Some(model) = model {
            route.model = Some(self.anchored(&route.provider, model));
        }
        if let Some(names) = &options.fallback_providers {
            route.fallbacks = self.canonical(names).await?;
        }
        route.tuning.effort = options.reasoning_effort.or(route.tuning.effort);
        route.tuning.temperature = options.temperature.or(route.tuning.temperature);
        route.tuning.max_tokens = options.max_tokens.or(route.tuning.max_tokens);
        Ok(route)
    }

    /// The provider and the model that `options` name between them.
    async fn chosen_by<'a>(
        &'a self,
        options: &'a Options,
    ) -> Result<(Option<ProviderName>, Option<&'a str>)> {
        let providers = self.providers().await;
        let named = (options
            .provider
            .as_ref()
            .map(|name| providers.canonical(name)))
        .transpose()?;
        let Some(written) = &options.model else {
            return Ok((named, None));
        };
        match (providers.split_model(written, named.as_ref()), named) {
            ((Some(own), _), Some(named)) if own != named => Err(Error::usage(
                format!("`{written}` stands for a model of {own}, and not of {named}"),
                "leave the provider out",
            )),
            ((own, model), named) => Ok((own.or(named), Some(model))),
        }
    }

    async fn canonical(&self, names: &[String]) -> Result<Vec<ProviderName>> {
        let providers = self.providers().await;
        names.iter().map(|name| providers.canonical(name)).collect()
    }

    async fn unnamed_provider(&self, providers: &Providers) -> Result<ProviderName> {
        // An editor passes on every variable that its entry names, set or not, so there a blank one says nothing.
        let blank = providers
            .blank_key_variable()
            .filter(|_| self.policy.last_resort != LastResort::Caller);
        if let Some(found) = providers.first_available(blank.is_none()).await? {
            return Ok(found);
        }
        match (self.policy.last_resort, blank) {
            (LastResort::Caller, _) => Ok(ProviderName::Host),
            (LastResort::EmbeddedModel, None) => Ok(ProviderName::Embedded),
            // That is how a missing CI secret looks, and the embedded model's word must not take the real one's place.
            (LastResort::EmbeddedModel, Some(blank)) => Err(Error::setup(
                format!("{blank} is set, but empty"),
                "give it the key, unset it, or name a provider with -p",
            )),
        }
    }

    /// A run is resumed from any folder, so a model on disk is kept by its whole path, where that can be written.
    fn anchored(&self, provider: &ProviderName, model: &str) -> String {
        let places = &self.config.places;
        let path = places.expand(model, &places.working);
        match path.to_str() {
            Some(whole) if *provider == ProviderName::Embedded && path.exists() => whole.into(),
            _ => model.into(),
        }
    }

    /// Refuses the combinations that could only mislead, and the choices that the caller may not make. `chosen` are the
    /// models that its own arguments name for single questions.
    pub(super) async fn vet(
        &self,
        route: &Route,
        plan: &Plan,
        options: &Options,
        chosen: &[ModelChoice],
    ) -> Result<()> {
        let is_embedded = route.provider == ProviderName::Embedded;
        if is_embedded && !route.named && plan.gate.is_some() && plan.needs_model() {
            return Err(Error::setup(
                "no provider is set up, and a verdict is not left to the embedded model unasked",
                "set a provider's key, or name it with -p local",
            ));
        }
        if route.provider == ProviderName::Host && !plan.escalate.is_empty() {
            return Err(Error::usage(
                "a run that you answer yourself cannot be handed to another model",
                "name a provider, or do not escalate",
            ));
        }
        let providers = self.providers().await;
        let names_embedded_model = |choice: &ModelChoice| match providers.split(choice) {
            (_, None) => false,
            (None, Some(_)) => is_embedded,
            (Some(provider), Some(_)) => provider == ProviderName::Embedded,
        };
        if options.provider.is_none() && route.provider != ProviderName::Host {
            let written = chosen
                .iter()
                .chain(&options.escalate)
                .map(|choice| &choice.0);
            for model in written.chain(&options.model) {
                providers.ensure_is_not_misaddressed(model, &route.provider)?;
            }
        }
        let names_path = chosen
            .iter()
            .chain(&options.escalate)
            .any(names_embedded_model)
            || (is_embedded && options.model.is_some());
        if names_path && !self.policy.may_name_paths {
            return Err(Error::usage(
                "the embedded model cannot be chosen here",
                "leave the model out; the user can set `providers.local.model`",
            ));
        }
        Ok(())
    }
}
