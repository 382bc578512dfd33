//! Turns a job and the settings into what a run is frozen with.

use serde::{Deserialize, Serialize};

use super::arguments::Arguments;
use super::{Engine, Job, schema_file};
use crate::check::Permissions;
use crate::input::Attachment;
use crate::model::ProviderName;
use crate::model::router::Route;
use crate::repo::WorkspaceConfig;
use crate::run::schema::Schema;
use crate::run::{Brief, Budget, Check, Source, Spending};
use crate::stored::is_default;
use crate::task::{Options, Params, Plan, ReadableRoot, Resources, Setup};
use crate::tool::{Effect, ToolId};
use crate::{Error, Result, secrets, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    #[serde(flatten)]
    pub(crate) brief: Brief,
    #[serde(rename = "method")]
    pub(crate) plan: Plan,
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
    #[serde(rename = "site")]
    pub(crate) workspace: Option<WorkspaceConfig>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) readable_root: Option<ReadableRoot>,
    /// What the flags have allowed its checks, so that a resumed run needs them no more.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) permissions: Permissions,
    pub(crate) strict: bool,
    pub(crate) warnings: Vec<String>,
    /// The folder of the project in which it was started, for its lessons and follow-ups. Empty if that is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) project: Option<String>,
    /// The run or session whose text it has taken over. The store keeps this apart.
    #[serde(skip)]
    pub(crate) follows: Option<String>,
}

impl Spec {
    /// The answer is for a program, and not for a person.
    pub(super) fn wants_data(&self) -> bool {
        self.brief.schema.is_some()
            || self.brief.scored
            || (self.brief.checked && self.plan.gate.is_none())
    }
}

impl Engine {
    /// Everything that the environment, the config and the machine contribute is settled here, once. A resumed run
    /// then asks the same questions from any folder, whatever has changed since.
    ///
    /// In a replay, `recorded` stands in for all three. What the job states still goes over it, so that any difference
    /// comes to light in a prompt.
    pub(super) async fn freeze(
        &self,
        job: Job,
        arguments: Arguments,
        recorded: Option<Spec>,
    ) -> Result<Spec> {
        let Arguments { options, values } = &arguments;
        let algorithm = job.request.algorithm();
        let recorded_task = recorded.as_ref().map(|spec| spec.plan.task.clone());
        let is_replay = recorded.is_some();
        let is_bare_replay = is_replay && job.problem.is_empty();
        let check = self.check(options)?;
        let mut spec = match recorded {
            Some(recorded) => recorded,
            None => self.configured(&job, options).await?,
        };
        spec.warnings.splice(..0, job.warnings.clone());
        spec.strict = options.strict;
        spec.brief.checked |= check.is_some();
        spec.plan.splits |= options.split;
        if !options.escalate.is_empty() {
            spec.plan.escalate = options.escalate.clone();
        }
        spec.plan.gate = options.gate().or(spec.plan.gate.filter(|_| is_bare_replay));
        if !is_bare_replay {
            self.state_problem(&job, options, &mut spec).await?;
        }
        let mut given = Params::default();
        for algorithm in algorithm.with_delegates() {
            given.set(algorithm, values)?;
            spec.plan.params.set(algorithm, values)?;
        }

        let mut setup = Setup {
            places: &self.config.places,
            policy: &self.policy,
            project: &job.project,
            reads_project_files: self.reads_project_files,
            named_config: self.config.named.as_deref(),
            options,
            values,
            check: check.as_ref(),
            command_for: &|given| self.command_for(given),
            is_bare_replay,
            brief: &mut spec.brief,
            plan: &mut spec.plan,
            warnings: &mut spec.warnings,
            resources: Resources::default(),
        };
        let task = job.request.plan(recorded_task, &mut setup).await?;
        let resources = setup.resources;
        if spec.plan.gate.is_some() && !task.own().has_own_material() && !is_bare_replay {
            ensure_something_to_judge(&spec.brief)?;
        }
        spec.plan.task = task;
        spec.check = check;
        spec.workspace = resources.workspace;
        spec.permissions = self.permitted.clone();
        if spec.check.is_some() || resources.scorer.is_some() {
            self.sandbox.ensure_usable()?;
        }
        if options.enable_tools == Some(false) {
            spec.brief.tools.clear();
        }
        if is_replay || !algorithm.has_model() {
            spec.project = (!is_replay).then(|| self.project(&job.project));
            return Ok(spec);
        }

        let is_host = spec.route.provider == ProviderName::Host;
        let has_tools_by_default = algorithm.descriptor().has_tools_by_default && !is_host;
        spec.brief.tools = match resources.tools {
            Some(tools) => tools,
            None => {
                self.tools(options, has_tools_by_default, &mut spec.warnings)
                    .await?
            }
        };
        spec.brief.has_unasked_tools = has_tools_by_default && !options.asks_for_tools();
        // A list of tools leads a model of that size astray on every problem that is not for them.
        spec.brief.hides_tools =
            spec.brief.has_unasked_tools && spec.route.provider == ProviderName::Embedded;
        ensure_attachments_are_seen(&spec)?;
        spec.brief.graded_as = job.graded_as;
        spec.readable_root = resources.readable_root;
        spec.scorer = resources
            .scorer
            .map(|command| self.check_of(command, options));
        spec.project = (!job.isolated).then(|| self.project(&job.project));
        spec.plan.params.suit(&spec.route.provider)?;
        self.vet(&spec.route, &spec.plan, options, &given.models())
            .await?;
        if is_host {
            spec.warnings.push("one context answers every question, so its scores and critiques are not independent opinions".into());
        }
        Ok(spec)
    }

    /// Who would be asked.
    pub(crate) async fn route_of(&self, job: &Job) -> Result<Route> {
        let arguments = self.read_arguments(job.request.algorithm(), &job.arguments)?;
        Ok(self.configured(job, &arguments.options).await?.route)
    }

    /// What a job starts from: the config over the defaults for its provider, and the run that it follows.
    async fn configured(&self, job: &Job, options: &Options) -> Result<Spec> {
        let algorithm = job.request.algorithm();
        let mut spec = match &job.follows {
            Some(id) => self.follow(id, job, options).await?,
            None if !algorithm.has_model() => Spec::default(),
            None => Spec {
                route: self.route(algorithm, options).await?,
                ..Spec::default()
            },
        };
        spec.route.alone = job.isolated;
        spec.route.tuning.salt = job.salt;
        // Such a run is known by its spec and its provider's address, so it is never taken up at another.
        spec.route.address.take_if(|_| job.isolated);
        spec.budget = options.budget().or(self.settings.budget);
        spec.plan.is_answered_in_turn = spec.route.provider == ProviderName::Host;
        for algorithm in algorithm.with_delegates() {
            spec.plan.params.add(algorithm, &spec.route.provider);
            spec.plan
                .params
                .set(algorithm, &self.settings.strategies[&algorithm].values)?;
        }
        Ok(spec)
    }

    /// Puts what the job itself states into the brief. A file that is given again takes the place of the one that an
    /// earlier run had.
    async fn state_problem(&self, job: &Job, options: &Options, spec: &mut Spec) -> Result<()> {
        if job.problem.trim().is_empty() {
            return Err(Error::usage(
                "the problem is empty",
                "say what is to be solved",
            ));
        }
        let brief = &mut spec.brief;
        brief.schema = job.schema.clone().map(schema_file::unwrapped).transpose()?;
        if let Some(schema) = &brief.schema {
            Schema::compile(schema.clone()).await?;
        }
        brief.choices = job.choices.clone();
        brief.problem = job.problem.trim().to_owned();
        let earlier_system = brief.system.take().filter(|_| job.follows.is_some());
        brief.system = options.system.clone().or(earlier_system);
        let mut carried = std::mem::replace(&mut brief.context, job.context.clone());
        check_size("the problem with its context", brief, options.split)?;
        if hide_keys(brief) {
            spec.warnings.push(
                "the input held one of your keys or other secrets, which is hidden from the model and the store"
                    .into(),
            );
        }
        let path = |source: &Source| self.config.places.working.join(&source.name);
        carried
            .retain(|old| old.is_carried && brief.context.iter().all(|new| path(new) != path(old)));
        spec.warnings
            .extend(self.warning_of_changes_to(carried.clone()).await?);
        brief.context.splice(..0, carried);
        check_size(
            "the context, with the earlier run's,",
            brief,
            spec.plan.splits,
        )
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

fn ensure_attachments_are_seen(spec: &Spec) -> Result<()> {
    Attachment::check_size_of(spec.brief.attachments())?;
    let obstacle = match spec {
        _ if spec.plan.task.own().has_worker() => "a worker is given only text",
        _ if spec.route.provider == ProviderName::Host => {
            "a run that you answer yourself holds only text"
        }
        _ if spec.plan.splits => "only text can be read in parts",
        _ => return Ok(()),
    };
    match spec.brief.attachments().next() {
        Some(file) => Err(Error::usage(
            format!("{} is not text, and {obstacle}", file.name),
            "leave it out",
        )),
        None => Ok(()),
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

/// `what` names the problem and its context in the error.
fn check_size(what: &str, brief: &Brief, is_split: bool) -> Result<()> {
    let own_words = brief.problem.len() + brief.system.as_ref().map_or(0, String::len);
    text::check_size("the problem", own_words)?;
    text::check_context_size(what, own_words + brief.context_bytes(), is_split)
}

/// True if there was one.
fn hide_keys(brief: &mut Brief) -> bool {
    let mut held_key = secrets::find_and_hide_in(&mut brief.problem);
    for system in brief.system.iter_mut() {
        held_key |= secrets::find_and_hide_in(system);
    }
    for source in &mut brief.context {
        held_key |= source.hide_keys();
    }
    held_key
}
