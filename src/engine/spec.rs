//! Turns a job and the settings into what a run is frozen with.

use serde::{Deserialize, Serialize};

use super::arguments::{Arguments, Options};
use super::review::ReadableRoot;
use super::{Engine, Job, schema_file};
use crate::model::ProviderName;
use crate::model::router::Route;
use crate::repo::Site;
use crate::run::schema::Schema;
use crate::run::{Brief, Budget, Check, Spending};
use crate::stored::is_default;
use crate::strategy::{Algorithm, Method, Strategies, auto};
use crate::tool::{Effect, ToolId};
use crate::{Error, Result, secrets, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    #[serde(flatten)]
    pub(crate) brief: Brief,
    pub(crate) method: Method,
    pub(crate) route: Route,
    pub(crate) budget: Budget,
    /// What the run had spent when each limit began to count.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) budget_start: Spending,
    pub(crate) check: Option<Check>,
    /// The command that gives a text its score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scorer: Option<Check>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) site: Option<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) readable_root: Option<ReadableRoot>,
    pub(crate) strict: bool,
    pub(crate) warnings: Vec<String>,
    /// The folder of the project in which it was started, for its lessons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) project: Option<String>,
}

impl Spec {
    /// The answer is for a program, and not for a person.
    pub(super) fn wants_data(&self) -> bool {
        self.brief.schema.is_some()
            || self.brief.scored
            || (self.brief.checked && self.method.gate.is_none())
    }
}

impl Engine {
    /// Everything that the environment, the config and the machine contribute is settled here, once. A resumed run
    /// then asks the same questions from any folder, whatever has changed since.
    pub(super) async fn freeze(&self, mut job: Job, arguments: Arguments) -> Result<Spec> {
        let Arguments { options, values } = &arguments;
        let mut warnings = job.warnings.clone();
        let check = self.check(options)?;
        let tree = self.tree_spec(job.algorithm, values, check.as_ref())?;
        let mut brief = brief_of(&job, options, &mut warnings).await?;
        brief.checked = check.is_some();
        let (goal, measure) = self.goal(values)?.unzip();
        let scorer = measure
            .filter(|_| tree.is_none())
            .map(|command| self.check_of(command, options));
        brief.scored = scorer.is_some();
        let mut splits = options.split;
        if let Some(id) = job.follows.clone() {
            splits |= self.follow(id, &mut brief, &mut warnings).await?;
            check_size("the context, with the earlier run's,", &brief, splits)?;
        }
        let gate = options.gate(job.algorithm);
        let is_review = job.algorithm == Algorithm::Review;
        if gate.is_some() && !is_review {
            ensure_something_to_judge(&brief)?;
        }

        let route = Route {
            alone: job.isolated,
            ..self.route(job.algorithm, options).await?
        };
        let is_host = route.provider == ProviderName::Host;
        let has_tools_by_default = job.algorithm.descriptor().has_tools_by_default && !is_host;
        if !is_review {
            brief.tools = self
                .tools(options, has_tools_by_default, &mut warnings)
                .await?;
        }
        brief.keeps_tools_in_reserve = !brief.tools.is_empty()
            && !options.asks_for_tools()
            && auto::does_without_tools(&brief);

        let strategies = self.strategies(job.algorithm, &route.provider, &arguments)?;
        let (mut review, mut readable_root) = (None, None);
        if is_review {
            let request = std::mem::take(&mut job.review);
            let spec = self.review_spec(request, &strategies, &arguments).await?;
            brief.tools = spec.root.iter().flat_map(|_| ToolId::for_tree()).collect();
            warnings.extend(spec.warnings);
            (review, readable_root) = (Some(spec.plan), spec.root);
        }

        let mut procedure = job.procedure;
        for done in procedure
            .iter_mut()
            .flat_map(|procedure| &mut procedure.done)
        {
            done.output = secrets::scrub(&done.output);
        }
        let method = Method {
            algorithm: job.algorithm,
            strategies,
            procedure,
            gate,
            escalate: options.escalate.clone(),
            tree: tree.as_ref().map(|tree| tree.plan.clone()),
            goal,
            review,
            splits,
            window: None,
            is_answered_in_turn: is_host,
        };
        let mut given = Strategies::default();
        for algorithm in job.algorithm.with_delegates() {
            given.set(algorithm, values)?;
        }
        self.vet(&route, &method, options, &given.models()).await?;
        if is_host {
            warnings.push("one context answers every question, so its scores and critiques are not independent opinions".into());
        }
        Ok(Spec {
            project: (method.uses_memory() && !job.isolated).then(|| self.project()),
            brief,
            method,
            route,
            budget: options.budget().or(self.settings.budget),
            budget_start: Spending::default(),
            check,
            scorer,
            site: tree.map(|tree| tree.site),
            readable_root,
            strict: options.strict,
            warnings,
        })
    }

    pub(super) fn project(&self) -> String {
        self.config.places.project().to_string_lossy().into_owned()
    }

    /// An argument beats the config, which beats the default for this provider.
    fn strategies(
        &self,
        algorithm: Algorithm,
        provider: &ProviderName,
        arguments: &Arguments,
    ) -> Result<Strategies> {
        let mut strategies = Strategies::default();
        for algorithm in algorithm.with_delegates() {
            strategies.add(algorithm, provider);
            strategies.set(algorithm, &self.settings.strategies[&algorithm].values)?;
            strategies.set(algorithm, &arguments.values)?;
        }
        strategies.suit(provider)?;
        Ok(strategies)
    }

    /// A tool that reaches the network is given only when it is asked for. One that is asked for and cannot be had is a
    /// warning.
    async fn tools(
        &self,
        options: &Options,
        on_by_default: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<ToolId>> {
        let named = options.enabled_tools.as_deref().unwrap_or_default();
        let is_asked_for = options.asks_for_tools();
        if options.enable_tools == Some(false) || !(is_asked_for || on_by_default) {
            return Ok(Vec::new());
        }
        let mut wanted: Vec<ToolId> = named
            .iter()
            .map(|name| ToolId::named(name))
            .collect::<Result<_>>()?;
        if wanted.is_empty() {
            wanted.extend(
                self.toolbox
                    .switched_on()
                    .filter(|tool| is_asked_for || tool.effect() != Effect::ReachesNetwork),
            );
        }
        wanted.sort();
        wanted.dedup();
        let mut tools = Vec::new();
        for tool in wanted {
            match self.toolbox.unavailable(tool).await {
                None => tools.push(tool),
                Some(reason) if is_asked_for => {
                    warnings.push(format!("{tool} is unavailable: {reason}"))
                }
                Some(_) => {}
            }
        }
        Ok(tools)
    }
}

fn ensure_something_to_judge(brief: &Brief) -> Result<()> {
    if brief
        .context
        .iter()
        .all(|source| source.text.trim().is_empty())
    {
        return Err(Error::usage(
            "a verdict needs something to judge, and the context is empty",
            "pipe it in, or give it with -f; an empty diff needs no review",
        ));
    }
    Ok(())
}

/// The parts of a brief that the job itself states.
pub(super) async fn brief_of(
    job: &Job,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Brief> {
    if job.problem.trim().is_empty() {
        return Err(Error::usage(
            "the problem is empty",
            "say what is to be solved",
        ));
    }
    let schema = job.schema.clone().map(schema_file::unwrapped).transpose()?;
    if let Some(schema) = &schema {
        Schema::compile(schema.clone()).await?;
    }
    let mut brief = Brief {
        problem: job.problem.trim().to_owned(),
        context: job.context.clone(),
        system: options.system.clone(),
        schema,
        ..Brief::default()
    };
    check_size("the problem with its context", &brief, options.split)?;
    if hide_keys(&mut brief) {
        warnings.push(
            "the input held one of your keys, which is hidden from the model and the store".into(),
        );
    }
    Ok(brief)
}

/// `what` names the problem and its context in the error.
fn check_size(what: &str, brief: &Brief, is_split: bool) -> Result<()> {
    let own_words = brief.problem.len() + brief.system.as_ref().map_or(0, String::len);
    text::check_size("the problem", own_words)?;
    text::check_context_size(what, own_words + brief.context_bytes(), is_split)
}

/// True if there was one.
fn hide_keys(brief: &mut Brief) -> bool {
    let mut held_key = secrets::hide_in(&mut brief.problem);
    for system in brief.system.iter_mut() {
        held_key |= secrets::hide_in(system);
    }
    for source in &mut brief.context {
        held_key |= source.hide_keys();
    }
    held_key
}
