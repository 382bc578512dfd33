//! `rtk setup`. Nothing is saved until a call has worked.

use serde_json::json;

use super::{Exit, providers};
use crate::cli::ui::Ui;
use crate::cli::{Context, examples, input, prompts};
use crate::config::{self, Environment, Sources, credentials};
use crate::engine::survey::ProviderState;
use crate::engine::{Engine, settings};
use crate::model::ProviderName;
use crate::model::catalog::{self, Hosting};
use crate::task::{Policy, Wording};
use crate::{Error, Result};

/// What a server is called that is given by its address.
const OWN_SERVER: &str = "custom";

/// Connect a provider: its key, its model and a test
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["rtk setup", "pass show groq | rtk setup groq -m openai/gpt-oss-120b"]))]
pub(in crate::cli) struct Args {
    /// A provider's name, or the address of your own server; left out, it is asked for
    provider: Option<String>,
    /// Its model; left out, it is asked for
    #[arg(short, long, value_name = "NAME")]
    model: Option<String>,
}

pub(super) async fn run(args: Args, context: &Context) -> Exit {
    let ui = context.ui;
    let found = context.engine()?;
    let written = match args.provider {
        Some(written) => written,
        None if ui.may_prompt() => pick_provider(&found.provider_states().await)?,
        None => {
            return Err(Error::usage(
                "there is no terminal to ask at",
                "name the provider and pipe its key in, as in `rtk setup groq < key.txt`",
            ));
        }
    };
    let mut trial = Trial {
        sources: context.sources.clone(),
        ui,
        provider: match written.contains("://") {
            true => OWN_SERVER.into(),
            false => found.providers().await.canonical(&written)?,
        },
    };
    trial.take_address(&written, &found).await?;
    trial.take_key()?;
    trial.take_model(args.model).await?;
    let engine = trial.engine()?;
    let mut route = engine
        .usual_route(Some(trial.provider.to_string()), None)
        .await?;
    // The general model may be meant for another provider.
    route.model = None;
    let (answer, millis) = providers::tried(&engine, route, ui)
        .await
        .map_err(|error| Error {
            hint: format!("nothing was saved; {}", error.hint),
            ..error
        })?;
    let file = trial.save(&found)?;
    let (provider, model) = (&answer.provider, &answer.model);
    let result = json!({"provider": provider, "model": model, "file": file, "elapsed_ms": millis});
    ui.show(&result, || {
        ui.print_prose(&format!(
            "{provider} works with {model}, and is now the default in {file}"
        ));
        ui.print("Try: rtk auto \"What is 47 * 86?\"");
    });
    let usual = context.engine()?.usual_route(None, None).await?;
    if usual.provider != trial.provider || usual.model.is_some_and(|usual| usual != *model) {
        ui.warn("a variable or another setting overrules that here; `rtk config show` says which");
    }
    Ok(0)
}

/// Those that are ready come first, and the embedded model, which always is, after them.
fn pick_provider(states: &[ProviderState]) -> Result<String> {
    let mut states = Vec::from_iter(states);
    states.sort_by_key(|state| (!state.configured, state.name == ProviderName::Embedded));
    let label = |state: &&ProviderState| {
        let found = match (&state.note, state.configured) {
            (Some(note), true) => format!("ready: {note}"),
            (None, true) => "ready".into(),
            (Some(_), false) => "not found".into(),
            (None, false) => "needs a key".into(),
        };
        format!("{:<11} {found}", state.name.as_str())
    };
    let mut labels = Vec::from_iter(states.iter().map(label));
    labels.push("another server, by its address".into());
    match states.get(prompts::search("Provider", &labels)?) {
        Some(state) => Ok(state.name.to_string()),
        None => prompts::line("Address, such as http://localhost:8000/v1"),
    }
}

/// The settings so far, which lie over the user's own.
struct Trial {
    sources: Sources,
    ui: Ui,
    provider: ProviderName,
}

impl Trial {
    fn engine(&self) -> Result<Engine> {
        Engine::with_policy(Policy::for_user(Wording::default()), &self.sources)
    }

    fn set(&mut self, field: &str, value: &str) {
        let name = format!("providers.{}.{field}", self.provider);
        (self.sources.trial_settings).push((name, value.into()));
    }

    async fn take_address(&mut self, written: &str, found: &Engine) -> Result<()> {
        if self.provider == ProviderName::Host {
            return Err(providers::host_is_no_provider());
        }
        if written.contains("://") {
            // Another address must not be sent the key of the last one.
            let names = found.providers().await.names();
            let numbered = (2..).map(|number| format!("{OWN_SERVER}{number}").into());
            let mut free = [OWN_SERVER.into()].into_iter().chain(numbered);
            self.provider = free.find(|name| !names.contains(name)).unwrap_or_default();
            self.set("base_url", written);
        } else if let Err(error) = found.providers().await.endpoint(&self.provider) {
            if !self.ui.may_prompt() {
                return Err(error);
            }
            self.set("base_url", &prompts::line("Address")?);
        }
        let default = ("providers.default".into(), self.provider.to_string());
        self.sources.trial_settings.push(default);
        Ok(())
    }

    fn take_key(&mut self) -> Result<()> {
        let (ui, config) = (self.ui, self.engine()?.config);
        let row = catalog::row(self.provider.as_str());
        if row.is_some_and(|row| row.hosting != Hosting::Vendor) {
            return Ok(());
        }
        let setting = format!("providers.{}.api_key_env", self.provider);
        let named = config.strongest::<String>(&[setting]);
        let usual = row.map(|row| row.key_variables[0].to_owned());
        let is_new = named.is_none() && usual.is_none();
        // A variable that is set already holds the key of something else.
        let own = format!("{}_API_KEY", self.provider).to_uppercase();
        let numbered = (2..).map(|number| format!("{own}_{number}"));
        let mut names = [own.clone()].into_iter().chain(numbered);
        let free = names.find(|name| config.env.get(name).is_none());
        let variable = named.or(usual).or(free).unwrap_or_default();
        if Environment::of_process().get(&variable).is_some() && !is_new {
            ui.note(&format!("the key in {variable} is used"));
            return Ok(());
        }
        let key = match config.env.get(&variable) {
            _ if !ui.may_prompt() && !input::has_piped_text() => String::new(),
            _ if !ui.may_prompt() => input::argument_or_stdin(None, "key")?,
            Some(_) if !is_new => prompts::secret("Key (empty keeps the saved one)")?,
            _ if row.is_none() => prompts::secret("Key (empty if it needs none)")?,
            _ => prompts::secret("Key")?,
        };
        if let Some(key) = key.lines().map(str::trim).find(|line| !line.is_empty()) {
            if is_new {
                self.set("api_key_env", &variable);
            }
            (self.sources.trial_variables).push((variable, key.into()));
        }
        Ok(())
    }

    async fn take_model(&mut self, mut model: Option<String>) -> Result<()> {
        let engine = self.engine()?;
        let providers = engine.providers().await;
        let endpoint = providers.endpoint(&self.provider)?;
        endpoint.ensure_usable()?;
        if model.is_none() && self.ui.may_prompt() {
            // The test says what is wrong, if it is more than that the server has no list.
            let mut offered = providers.models(&endpoint).await.unwrap_or_default();
            offered.sort_by_key(|name| Some(name.as_str()) != endpoint.default_model());
            model = match offered.len() {
                0 if endpoint.fixed_model().is_some() => None,
                0 => Some(prompts::line("Model")?),
                1 => offered.pop(),
                _ => Some(offered.swap_remove(prompts::search("Model", &offered)?)),
            };
        }
        if let Some(model) = model {
            self.set("model", &model);
        }
        Ok(())
    }

    /// Gives the name of the config file.
    fn save(&self, found: &Engine) -> Result<String> {
        let (sources, places) = (&self.sources, &found.config.places);
        for (variable, key) in &sources.trial_variables {
            credentials::keep(places, variable, key)?;
            let file = places.credentials().display().to_string();
            self.ui
                .note(&format!("the key is in {file}, which only you can read"));
        }
        let file = config::file_to_change(sources, &found.config.env, places);
        for (name, value) in &sources.trial_settings {
            config::edit::set(&settings::keys(), &file, name, value)?;
        }
        Ok(file.display().to_string())
    }
}
