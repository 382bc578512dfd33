//! Turns a job and the settings into what a run is frozen with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::job::{self, Job, Options};
use super::{Door, Engine, Outcome};
use crate::model::ProviderName;
use crate::model::router::{Route, Tuning};
use crate::run::{Brief, Budget, Check, Exchange, validator};
use crate::store::runs::Among;
use crate::strategy::verdict::Gate;
use crate::strategy::{Algorithm, Method, Param, Values};
use crate::tool::ToolId;
use crate::{Error, Result, text};

const REMEMBERED_EXCHANGES: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    #[serde(flatten)]
    pub(crate) brief: Brief,
    pub(crate) method: Method,
    pub(crate) route: Route,
    pub(crate) budget: Budget,
    pub(crate) check: Option<Check>,
    pub(crate) strict: bool,
    pub(crate) warnings: Vec<String>,
}

impl Options {
    pub(super) fn budget(&self) -> Budget {
        Budget {
            max_calls: self.max_calls,
            max_total_tokens: self.max_total_tokens,
            max_cost: self.max_cost,
            timeout: self.timeout,
        }
    }

    pub(super) fn gate(&self) -> Option<Gate> {
        (self.verdict || self.fail_on.is_some()).then_some(Gate {
            fail_on: self.fail_on,
        })
    }
}

impl Engine {
    /// Checks every argument, and sorts them into shared options and the strategy's parameters.
    pub(super) fn read_arguments(
        &self,
        algorithm: Algorithm,
        arguments: &Values,
    ) -> Result<(Options, Values)> {
        let params: Vec<&Param> = algorithm
            .with_delegates()
            .into_iter()
            .flat_map(Algorithm::params)
            .chain(job::shared())
            .collect();
        let mut values = Values::new();
        for (name, value) in arguments.iter().filter(|(_, value)| !value.is_null()) {
            let Some(param) = params.iter().find(|param| param.name == name) else {
                let near = text::nearest(name, params.iter().map(|param| param.name));
                let hint = near.map_or("leave it out".into(), |near| {
                    format!("did you mean `{near}`?")
                });
                return Err(Error::usage(
                    format!("{} takes no `{}`", algorithm.name(), text::clip(name, 60)),
                    hint,
                ));
            };
            let shown = if self.door == Door::Shell {
                format!("--{}", param.flag())
            } else {
                format!("`{name}`")
            };
            let value = param.kind.coerce(value).map_err(|cause| {
                Error::usage(
                    format!("{shown} {cause}"),
                    "correct it, or leave it out to use the default",
                )
            })?;
            values.insert(name.clone(), value);
        }
        // A check that has gone missing from a script must not turn into no check.
        if values
            .get("check")
            .and_then(|check| check.as_str())
            .is_some_and(|check| check.trim().is_empty())
        {
            return Err(Error::usage(
                "the check is empty",
                "give a command, or leave the check out",
            ));
        }
        values.retain(|_, value| value != "");
        Ok((
            Options::deserialize(&values).map_err(Error::internal)?,
            values,
        ))
    }

    pub(super) async fn freeze(&self, job: Job) -> Result<Spec> {
        let (options, given) = self.read_arguments(job.algorithm, &job.arguments)?;
        let check = self.check(&options)?;
        let mut brief = Brief {
            checked: check.is_some(),
            earlier: self.earlier(job.follows.as_deref())?,
            ..brief_of(&job, &options)?
        };
        let route = Route {
            alone: job.isolated,
            ..self.route(job.algorithm, &options).await?
        };
        let (is_host, mut warnings) = (route.provider == ProviderName::Host, job.warnings);
        brief.tools = self
            .tools(
                &options,
                job.algorithm == Algorithm::Auto && !is_host,
                &mut warnings,
            )
            .await?;

        let mut params = BTreeMap::new();
        for algorithm in job.algorithm.with_delegates() {
            let value = |param: &Param| {
                let set = self.config.setting(&algorithm.config_key(param.name));
                let smaller = algorithm
                    .host_default()
                    .filter(|(name, _)| is_host && *name == param.name)
                    .map(|(_, value)| value.into());
                let smaller =
                    smaller.filter(|_| set.is_none_or(|set| set.value == (param.default)()));
                let by_cues = (param.name == "quick_select"
                    && (is_host || route.provider == ProviderName::Embedded))
                    .then_some(true.into());
                Some((
                    param.name.to_owned(),
                    by_cues
                        .or(given.get(param.name).cloned())
                        .or(smaller)
                        .or(set.map(|set| set.value.clone()))?,
                ))
            };
            params.insert(
                algorithm,
                algorithm.params().iter().filter_map(value).collect(),
            );
        }
        let method = Method {
            algorithm: job.algorithm,
            params,
            procedure: job.procedure,
            gate: options.gate(),
        };
        self.vet(&route, &method, &given)?;
        if is_host {
            warnings.push(
                "one context answers every question, so its scores and critiques are not independent opinions".into(),
            );
        }
        let configured = |name: &str| format!("budget.{name}");
        let budget = options.budget().or(Budget {
            max_calls: self.config.get(&configured("max_calls")),
            max_total_tokens: self.config.get(&configured("max_total_tokens")),
            max_cost: self.config.get(&configured("max_cost")),
            timeout: self.config.get(&configured("timeout")),
        });
        Ok(Spec {
            brief,
            method,
            route,
            budget,
            check,
            strict: options.strict,
            warnings,
        })
    }

    pub(super) fn check(&self, options: &Options) -> Result<Option<Check>> {
        let Some(given) = &options.check else {
            return Ok(None);
        };
        let timeout = options
            .check_timeout
            .or(self.config.get("check.timeout"))
            .unwrap_or_default();
        let folder = self.config.places.working.clone();
        match self.config.get(&format!("checks.{}", given.to_lowercase())) {
            Some(command) => Ok(Some(Check {
                command,
                folder,
                timeout,
            })),
            None if self.door == Door::Mcp => {
                let names = self.check_names();
                let hint = if names.is_empty() {
                    "the user can name one under `checks` in the config".into()
                } else {
                    format!("choose from {}", names.join(", "))
                };
                Err(Error::usage(
                    format!("no check is named `{}`", text::clip(given, 60)),
                    hint,
                ))
            }
            None => Ok(Some(Check {
                command: given.clone(),
                folder,
                timeout,
            })),
        }
    }

    /// The check that these arguments name.
    pub(crate) fn check_in(&self, arguments: &Values) -> Result<Option<Check>> {
        self.check(&self.read_arguments(Algorithm::Direct, arguments)?.0)
    }

    pub(crate) fn check_names(&self) -> Vec<&str> {
        self.config.names_under("checks").into_iter().collect()
    }

    fn earlier(&self, follows: Option<&str>) -> Result<Vec<Exchange>> {
        let Some(id) = follows else {
            return Ok(Vec::new());
        };
        let store = self.store()?;
        let head = store.find(id, Among::StrategyRuns)?;
        let (mut earlier, problem, answer) = if head.kind == crate::store::runs::SESSION {
            let session = crate::forge::session::get(&store, &head.id)?;
            (Vec::new(), session.spec.task, session.current_text)
        } else {
            let (spec, outcome): (Spec, Option<Outcome>) =
                store.read_run(&head.id, |rows| Ok((rows.spec()?, rows.outcome()?)))?;
            (
                spec.brief.earlier,
                spec.brief.problem,
                outcome.and_then(|outcome| outcome.final_answer),
            )
        };
        let answer = answer.ok_or_else(|| {
            Error::usage(
                format!("{} has no answer to follow up", head.id),
                "resume it first, or name another with --continue=ID",
            )
        })?;
        earlier.push(Exchange { problem, answer });
        Ok(earlier.split_off(earlier.len().saturating_sub(REMEMBERED_EXCHANGES)))
    }

    pub(super) async fn route(&self, algorithm: Algorithm, options: &Options) -> Result<Route> {
        let providers = self.providers();
        let keys = |field: &str, general: &str| {
            [algorithm.config_key(field), format!("providers.{general}")]
        };
        let text = |[own, general]: [String; 2]| self.config.strongest::<String>(&[&own, &general]);
        let is_file = options
            .model
            .as_ref()
            .is_some_and(|model| model.ends_with(".gguf"))
            && !self.providers().has_own_server();
        let named = options
            .provider
            .clone()
            .or_else(|| text(keys("provider", "default")))
            .or(is_file.then(|| ProviderName::Embedded.into()));
        let provider = match &named {
            Some(name) => providers.canonical(name)?,
            None => match (
                providers.first_available().await?,
                providers.blank_key_variable(),
            ) {
                (Some(found), _) => found,
                _ if self.door == Door::Mcp => ProviderName::Host,
                (None, Some(blank)) => {
                    return Err(Error::setup(
                        format!("{blank} is set, but empty"),
                        "give it the key, unset it, or name a provider with -p",
                    ));
                }
                (None, None) => ProviderName::Embedded,
            },
        };
        // A model that was configured with some provider in mind means nothing to the last resort.
        let configured_model = text(keys("model", "model"))
            .filter(|_| named.is_some() || provider != ProviderName::Embedded);
        let [own, general] = keys("fallbacks", "fallbacks");
        let fallbacks: Vec<String> = options
            .fallback_providers
            .clone()
            .or_else(|| self.config.strongest(&[&own, &general]))
            .unwrap_or_default();
        // A run is resumed from any folder, so a model on disk is kept by its whole path.
        let on_disk = |model: &String| {
            Some(
                self.config
                    .places
                    .expand(model, &self.config.places.working),
            )
            .filter(|path| provider == ProviderName::Embedded && path.exists())
        };
        let model = options.model.clone().or(configured_model);
        let model = model
            .as_ref()
            .and_then(on_disk)
            .map(|path| path.display().to_string())
            .or(model);
        Ok(Route {
            provider,
            named: named.is_some(),
            model,
            fallbacks: fallbacks
                .iter()
                .map(|name| providers.canonical(name))
                .collect::<Result<_>>()?,
            alone: false,
            tuning: Tuning {
                effort: options
                    .reasoning_effort
                    .or(self.provider_settings.general.reasoning_effort),
                max_tokens: options.max_tokens,
                ..Tuning::default()
            },
        })
    }

    /// Refuses the combinations that could only mislead.
    pub(super) fn vet(&self, route: &Route, method: &Method, given: &Values) -> Result<()> {
        if route.provider == ProviderName::Host && method.algorithm == Algorithm::Vote {
            return Err(Error::usage(
                "a vote needs independent samples, which one context cannot give",
                "set a provider's key, or use another strategy",
            ));
        }
        if route.provider == ProviderName::Embedded && !route.named && method.gate.is_some() {
            return Err(Error::setup(
                "no provider is set up, and a verdict is not left to the embedded model unasked",
                "set a provider's key, or name it with -p local",
            ));
        }
        // The embedded model's name can be a path, and no MCP argument may name one.
        if self.door == Door::Mcp {
            let providers = self.providers();
            let params = method
                .params
                .keys()
                .map(|algorithm| (*algorithm, given.clone()))
                .collect();
            let asked = Method {
                params,
                ..Method::default()
            }
            .voices();
            let names_local_model = |voice: &crate::model::ModelChoice| matches!(providers.split(voice), (name, Some(_)) if *name.as_ref().unwrap_or(&route.provider) == ProviderName::Embedded);
            if asked.iter().any(names_local_model)
                || (route.provider == ProviderName::Embedded && given.contains_key("model"))
            {
                return Err(Error::usage(
                    "the embedded model cannot be chosen over MCP",
                    "leave the model out; the user can set `providers.local.model`",
                ));
            }
        }
        Ok(())
    }

    async fn tools(
        &self,
        options: &Options,
        on_by_default: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<ToolId>> {
        let toolbox = self.toolbox();
        let allowed = toolbox.switched_on();
        let (mut wanted, asked_for): (Vec<_>, _) =
            match (options.enable_tools, &options.enabled_tools) {
                (Some(false), _) => return Ok(Vec::new()),
                (_, Some(names)) if !names.is_empty() => (
                    names
                        .iter()
                        .map(|name| ToolId::named(name))
                        .collect::<Result<_>>()?,
                    true,
                ),
                (Some(true), _) => (allowed.collect(), true),
                (None, _) => (
                    allowed
                        .filter(|tool| {
                            on_by_default && tool.effect() != crate::tool::Effect::ReachesNetwork
                        })
                        .collect(),
                    false,
                ),
            };
        wanted.sort();
        wanted.dedup();
        let mut tools = Vec::new();
        for tool in wanted {
            match toolbox.unavailable(tool).await {
                None => tools.push(tool),
                Some(reason) if asked_for => {
                    warnings.push(format!("{} is unavailable: {reason}", tool.name()))
                }
                Some(_) => {}
            }
        }
        Ok(tools)
    }
}

/// The parts of a brief that the job itself states.
pub(super) fn brief_of(job: &Job, options: &Options) -> Result<Brief> {
    if job.problem.trim().is_empty() {
        return Err(Error::usage(
            "the problem is empty",
            "say what is to be solved",
        ));
    }
    let context_bytes: usize = job.context.iter().map(|source| source.text.len()).sum();
    text::check_size(
        "the problem with its context",
        job.problem.len() + context_bytes + options.system.as_ref().map_or(0, String::len),
    )?;
    if options.gate().is_some()
        && job
            .context
            .iter()
            .all(|source| source.text.trim().is_empty())
    {
        return Err(Error::usage(
            "a verdict needs something to judge, and the context is empty",
            "pipe it in, or give it with -f; an empty diff needs no review",
        ));
    }
    job.schema.as_ref().map(validator).transpose()?;
    let (problem, context) = (job.problem.trim().to_owned(), job.context.clone());
    Ok(Brief {
        problem,
        context,
        system: options.system.clone(),
        schema: job.schema.clone(),
        ..Brief::default()
    })
}
