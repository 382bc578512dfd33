//! The tools that start a run: their arguments, and the job that those make.

use strum::VariantNames;

use super::arguments::Arguments;
use super::tool_spec::{
    Action, Argument, Effect, Form, Presence, ToolSpec, files, plain, text, variables,
};
use super::{Server, roots};
use crate::compat::stream;
use crate::config::Kind;
use crate::engine::Job;
use crate::forge::sop::{self, SopStep};
use crate::forge::{Mode, Outline};
use crate::input::ContextFiles;
use crate::run::Source;
use crate::strategy::{Offer, Parameters};
use crate::sync::{blocking, lock};
use crate::task::review::{self, ReviewRequest, Subject};
use crate::task::verify::{self, VerifyRequest};
use crate::task::{Algorithm, Options, ProjectScope, Request};
use crate::tool::ToolId;
use crate::{Error, Result};

/// What a review has no use for.
const NOT_FOR_REVIEW: [&str; 4] = ["verdict", "strict", "split", "enabled_tools"];

/// What the tools for a tree have no use for.
const NOT_FOR_TREE: [&str; 5] = [
    "verdict",
    "fail_on",
    "strict",
    "enable_tools",
    "enabled_tools",
];
/// They can do nothing without a named check, so only then are they listed.
pub(super) const NEED_CHECK: [Algorithm; 3] =
    [Algorithm::Verify, Algorithm::Fix, Algorithm::Improve];

pub(super) fn all(check_names: &[&str]) -> Vec<ToolSpec> {
    let strategies =
        Algorithm::offered().map(|(algorithm, offer)| strategy(algorithm, offer, check_names));
    strategies
        .chain([review(check_names), forge_run(check_names)])
        .chain(
            NEED_CHECK
                .into_iter()
                .filter(|_| !check_names.is_empty())
                .map(|algorithm| on_tree(algorithm, check_names)),
        )
        .collect()
}

fn reasoning(algorithm: Algorithm) -> ToolSpec {
    ToolSpec::new(
        algorithm.tool_name(),
        Action::Reason(algorithm),
        Effect::Calls,
    )
}

fn strategy(algorithm: Algorithm, offer: Offer, check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(algorithm)
        .about(offer.advice)
        .with(text("problem").help("What to solve").required())
        .with(text("context").help("Text to go with it"))
        .with(files())
        .with(text("continue").help("A run_id to follow up"))
        .with(Argument::new("schema", Form::Json).help("JSON Schema, as a string"));
    // `ask` is the tool to start with, so its list is the shortest.
    let is_shown = |name: &str| {
        algorithm != Algorithm::Direct || !["fallback_providers", "enabled_tools"].contains(&name)
    };
    with_parameters(tool, algorithm, check_names, is_shown)
}

fn review(check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(Algorithm::Review)
        .about("Have another model find the faults in the project's uncommitted and unmerged changes, each at its line.")
        .with(text("base").help("Branch or commit to compare with"))
        .with(text("diff").help("A unified diff to review instead"))
        .with(text("context").help("Text to go with it"))
        .with(files())
        .with(text("sop").unadvertised())
        .with(Argument::new("lenses", Form::Lenses).unadvertised());
    let is_shown = |name: &str| ["provider", "model", "check", "max_cost"].contains(&name);
    let mut tool = with_parameters(tool, Algorithm::Review, check_names, is_shown);
    tool.reads_project = true;
    tool.arguments
        .retain(|argument| !NOT_FOR_REVIEW.contains(&argument.name));
    tool
}

fn on_tree(algorithm: Algorithm, check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(algorithm);
    let with_problem = |tool: ToolSpec| {
        tool.with(text("problem").help("What is wanted, if you can say"))
            .with(text("context").unadvertised())
            .with(files().unadvertised())
    };
    let tool = match algorithm {
        Algorithm::Verify => tool
            .about("Run the old and new tests on the old and new source, to see what they prove about the project's change. No model.")
            .with(text("base").help("Branch or commit to compare with")),
        Algorithm::Fix => with_problem(tool)
            .about("Get a patch that makes the check pass, or that mends a reported problem and has a test for it. No file is changed."),
        _ => with_problem(tool)
            .about("Get a patch with a measured gain. Give one of faster, minimize, maximize. No file is changed.")
            .with(text("faster").help("A check to time"))
            .with(text("minimize").help("A check whose last number is to fall"))
            .with(text("maximize").help("The same, to rise")),
    };
    let has_model = algorithm.has_model();
    let is_shown =
        |name: &str| name == "check" || (has_model && ["provider", "max_cost"].contains(&name));
    let mut tool = with_parameters(tool, algorithm, check_names, is_shown);
    tool.reads_project = true;
    let needs_model = |name: &str| {
        !["check", "check_timeout", "timeout"].contains(&name)
            && Options::named(&[name]).count() > 0
    };
    tool.arguments.retain(|argument| {
        !NOT_FOR_TREE.contains(&argument.name) && (has_model || !needs_model(argument.name))
    });
    for argument in &mut tool.arguments {
        if argument.name == "check" {
            argument.presence = Presence::Required;
        }
    }
    tool
}

fn forge_run(check_names: &[&str]) -> ToolSpec {
    let tool = reasoning(Algorithm::ForgeRun)
        .about("Have another model do every step of a procedure, or the rest of a session.")
        .with(text("task").help("What to work on"))
        .with(text("sop").help("A saved procedure's name"))
        .with(variables())
        .with(Argument::new("steps", Form::Steps).help("Instead of sop"))
        .with(text("session_id").help("A session to finish, instead of task"))
        .with(text("context").help("Text to go with it"))
        .with(files())
        .with(plain("mode", Kind::Choice(Mode::VARIANTS)).unadvertised())
        .with(text("role").unadvertised())
        .with(text("baseline_role").unadvertised())
        .with(Argument::new("lenses", Form::Lenses).unadvertised())
        .with(text("continue").unadvertised())
        .with(Argument::new("schema", Form::Json).unadvertised());
    let is_shown = |name: &str| ["provider", "model", "verdict", "max_cost"].contains(&name);
    with_parameters(tool, Algorithm::ForgeRun, check_names, is_shown)
}

/// Adds the task's own parameters, and those that all share. `is_shown` narrows which of the latter are listed.
fn with_parameters(
    mut tool: ToolSpec,
    algorithm: Algorithm,
    check_names: &[&str],
    is_shown: impl Fn(&str) -> bool,
) -> ToolSpec {
    let own = algorithm.params().iter().chain(algorithm.options());
    tool.arguments.extend(own.filter_map(Argument::of));
    let of_delegates = algorithm.all_params().skip(algorithm.params().len());
    for argument in of_delegates.filter_map(Argument::of) {
        tool = tool.with(argument.unadvertised());
    }
    for argument in Options::PARAMS.iter().filter_map(Argument::of) {
        let is_shown = is_shown(argument.name);
        tool = tool.with(match argument.name {
            "check" => argument
                .help(&format!("One of: {}", check_names.join(", ")))
                .advertised_if(is_shown && !check_names.is_empty()),
            _ => argument.advertised_if(is_shown),
        });
    }
    let streaming = stream::ARGUMENTS.map(|(name, kind)| plain(name, kind).unadvertised());
    tool.arguments.extend(streaming);
    tool
}

impl Server {
    pub(super) async fn job(
        &self,
        algorithm: Algorithm,
        mut arguments: Arguments,
        scope: ProjectScope,
    ) -> Result<Job> {
        drop_unknown_tools(&mut arguments);
        let context = context(&mut arguments, &scope).await?;
        let mut job = match algorithm {
            Algorithm::Review => review_job(&mut arguments)?,
            Algorithm::ForgeRun => self.forge_job(&mut arguments, &scope).await?,
            Algorithm::Verify => {
                let base = arguments.take("base");
                Job::of(Request::Verify(VerifyRequest::Fork(base)), verify::PROBLEM)
            }
            _ => Job::new(
                algorithm,
                arguments
                    .take("problem")
                    .unwrap_or(algorithm.usual_problem().to_owned()),
            ),
        };
        job.context.extend(context);
        Ok(Job {
            schema: arguments.take("schema"),
            follows: self.follows(&mut arguments),
            arguments: arguments.values,
            project: scope,
            // The server's stderr reaches nobody.
            warnings: [self.engine.config.warnings.clone(), arguments.warnings].concat(),
            ..job
        })
    }

    /// Agents also take `continue` for a switch. Other clients' runs may have ended since this one's last.
    fn follows(&self, arguments: &mut Arguments) -> Option<String> {
        match arguments.take::<String>("continue")?.as_str() {
            "true" | "last" => lock(&self.last_run).clone().or(Some("last".into())),
            "false" => None,
            id => Some(id.into()),
        }
    }

    async fn forge_job(&self, arguments: &mut Arguments, scope: &ProjectScope) -> Result<Job> {
        let engine = &self.engine;
        let outline = self.outline(arguments, scope).await?;
        let id: Option<String> = arguments.take("session_id");
        match (id, arguments.take("task")) {
            (Some(id), _) if outline.implied_mode().is_none() => {
                engine.job_for_session(&id, false).await
            }
            (None, Some(task)) => engine.job_for_outline(outline, task, scope),
            _ => Err(Error::usage(
                "forge_run takes either a `task` with its steps, or the `session_id` of a session to finish",
                r#"call it like {"task": "…", "sop": "debug"}"#,
            )),
        }
    }

    pub(super) async fn outline(
        &self,
        arguments: &mut Arguments,
        scope: &ProjectScope,
    ) -> Result<Outline> {
        let steps: Vec<SopStep> = arguments.take("steps").unwrap_or_default();
        if steps.iter().any(|step| step.check.is_some()) {
            return Err(Error::usage(
                "only a saved procedure's steps can have a check",
                "save them with forge_sop_save, and give its name as `sop`",
            ));
        }
        let mut outline = Outline {
            mode: arguments.take("mode"),
            role: arguments.take("role"),
            steps: steps.into_iter().map(|step| step.instruction).collect(),
            baseline_role: arguments.take("baseline_role"),
            lenses: arguments.take("lenses").unwrap_or_default(),
            sop: None,
            variables: (sop::values(
                arguments
                    .take::<serde_json::Value>("vars")
                    .unwrap_or_default(),
            ))
            .map_err(|cause| Error::usage(cause.to_string(), "correct `vars` and call again"))?,
        };
        if let Some(name) = arguments.take::<String>("sop") {
            let found = self.engine.sop_in(scope, &name).await?;
            arguments.warnings.extend(found.warnings.clone());
            outline.sop = Some(found);
        }
        Ok(outline.for_its_mode())
    }
}

fn review_job(arguments: &mut Arguments) -> Result<Job> {
    let subject = match (arguments.take::<String>("diff"), arguments.take("base")) {
        (Some(diff), Some(base)) if diff.is_empty() => Subject::Since(base),
        (Some(diff), None) => Subject::Diff(diff),
        (None, Some(base)) => Subject::Since(base),
        (None, None) => Subject::Branch,
        (Some(_), Some(_)) => {
            return Err(Error::usage(
                "`diff` and `base` do not go together",
                "give one of them",
            ));
        }
    };
    let review = ReviewRequest {
        subject,
        sop: arguments.take("sop"),
        lenses: arguments.take("lenses").unwrap_or_default(),
        prepares_fix: false,
    };
    Ok(Job::of(Request::Review(review), review::PROBLEM))
}

pub(super) async fn context(
    arguments: &mut Arguments,
    scope: &ProjectScope,
) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    let names: Vec<String> = arguments.take("files").unwrap_or_default();
    if !names.is_empty() {
        let project = roots::project(scope)?;
        let mut files = ContextFiles::new(arguments.get("split") == Some(true));
        let is_gate = Options::ask_for_verdict(&arguments.values);
        let read = blocking(move || {
            files.add_from(&project, &names, is_gate)?;
            Ok(files.finish())
        });
        let (read, warnings) = read.await?;
        sources = read;
        arguments.warnings.extend(warnings);
    }
    if let Some(text) = arguments.take::<String>("context") {
        sources.push(Source::new("context", text));
    }
    Ok(sources)
}

/// The old server passed over names that it did not know, so calls that hold one still work.
fn drop_unknown_tools(arguments: &mut Arguments) {
    let names: Vec<String> = arguments.get("enabled_tools").unwrap_or_default();
    if names.is_empty() {
        return;
    }
    let mut known = Vec::new();
    for name in names {
        match ToolId::named(&name) {
            Ok(_) => known.push(name),
            Err(error) => arguments.warnings.push(format!("{error}; {}", error.hint)),
        }
    }
    if known.is_empty() {
        arguments.values.insert("enable_tools".into(), false.into());
    }
    arguments
        .values
        .insert("enabled_tools".into(), known.into());
}
