//! A reasoning tool's arguments as a job.

use super::arguments::Arguments;
use super::{Server, roots};
use crate::engine::Job;
use crate::forge::Outline;
use crate::forge::sop::SopStep;
use crate::input::ContextFiles;
use crate::run::Source;
use crate::sync::blocking;
use crate::task::review::{self, ReviewRequest, Subject};
use crate::task::{Algorithm, Options, ProjectScope, Request};
use crate::tool::ToolId;
use crate::{Error, Result};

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
            _ => Job::new(
                algorithm,
                arguments.take::<String>("problem").unwrap_or_default(),
            ),
        };
        job.context.extend(context);
        Ok(Job {
            schema: arguments.take("schema"),
            follows: follows(&mut arguments),
            arguments: arguments.values,
            project: scope,
            // The server's stderr reaches nobody.
            warnings: [
                self.shared.engine.config.warnings.clone(),
                arguments.warnings,
            ]
            .concat(),
            ..job
        })
    }

    async fn forge_job(&self, arguments: &mut Arguments, scope: &ProjectScope) -> Result<Job> {
        let engine = &self.shared.engine;
        let outline = self.outline(arguments, scope).await?;
        match (
            arguments.take::<String>("session_id"),
            arguments.take::<String>("task"),
        ) {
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
        };
        if let Some(name) = arguments.take::<String>("sop") {
            let found = self.shared.engine.sop_in(scope, &name).await?;
            arguments.warnings.extend(found.warnings.clone());
            outline.sop = Some(found);
        }
        Ok(outline.for_its_mode())
    }
}

fn review_job(arguments: &mut Arguments) -> Result<Job> {
    let subject = match (arguments.take("diff"), arguments.take("base")) {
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
    };
    Ok(Job::of(Request::Review(review), review::PROBLEM))
}

/// Agents also take `continue` for a switch.
fn follows(arguments: &mut Arguments) -> Option<String> {
    match arguments.take::<String>("continue")?.as_str() {
        "true" => Some("last".into()),
        "false" => None,
        id => Some(id.into()),
    }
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
        let is_gate = Options::make_gate(&arguments.values);
        let read = blocking(move || {
            files
                .add_from(&project, &names, is_gate)
                .map(|()| files.finish())
        });
        let (read, warnings) = read.await?;
        sources = read;
        arguments.warnings.extend(warnings);
    }
    sources.extend(
        arguments
            .take::<String>("context")
            .map(|text| Source::new("context", text)),
    );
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
