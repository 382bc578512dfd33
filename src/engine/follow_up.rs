//! What a run takes over from the one that it follows.

use std::path::Path;

use super::spec::Spec;
use super::{Engine, Job, Outcome, project};
use crate::forge::session;
use crate::input::{ContextFiles, Source};
use crate::model::router::Route;
use crate::run::Exchange;
use crate::run::journal::Journal;
use crate::store::Database;
use crate::store::runs::{Among, Head};
use crate::sync::blocking;
use crate::task::{Options, ProjectScope};
use crate::{Error, Result, secrets, text};

const REMEMBERED_EXCHANGES: usize = 100;

/// The run or session that is followed.
struct Earlier {
    /// With its own problem and answer as the last of the earlier exchanges.
    spec: Spec,
    /// False for a session that no model has worked on.
    has_route: bool,
    /// Its own provider gave no reply, since every question was for a model that the user had named.
    bypassed_provider: bool,
}

impl Engine {
    /// The keys of the notes that hold the id of the last run to finish in `project`: that of the working folder, if it
    /// lies there, and that of the whole.
    pub(super) fn notes_of_last_run(&self, project: Option<&str>) -> Vec<String> {
        let own = self.project(&ProjectScope::AroundWorkingFolder);
        let project = project.unwrap_or(&own);
        let key = |kind, path: &str| format!("{kind}/{}/finished", text::short_digest(&[path]));
        let folder =
            (project == own).then(|| key("folder", &self.config.places.working.to_string_lossy()));
        let whole = (project != project::UNKNOWN).then(|| key("project", project));
        folder.into_iter().chain(whole).collect()
    }

    /// The id of the run that a follow-up means by `id`, where `last` is the last of this folder.
    pub(crate) async fn followed(&self, id: &str) -> Result<String> {
        let (id, notes) = (id.trim().to_owned(), self.notes_of_last_run(None));
        self.with_database(move |db| Ok(followed(db, &id, &notes)?.0.id))
            .await
    }

    /// What a job that follows `id` starts from. If that run could read its context in parts, this one must too.
    pub(super) async fn follow(&self, id: &str, job: &Job, options: &Options) -> Result<Spec> {
        let project = self.project(&job.project);
        let (id, notes) = (id.trim().to_owned(), self.notes_of_last_run(Some(&project)));
        let (head, warning) = self
            .with_database(move |db| followed(db, &id, &notes))
            .await?;
        let id = head.id.clone();
        let earlier = self.with_database(move |db| left_by(db, &head)).await?;
        let is_elsewhere = |its: &String| {
            ![project::UNKNOWN, &project].contains(&its.as_str())
                && !job.project.holds(Path::new(its))
        };
        if !self.policy.may_name_paths && earlier.spec.project.as_ref().is_some_and(is_elsewhere) {
            return Err(Error::usage(
                format!("{id} belongs to another project"),
                "ask afresh, with what may be shared as `context`",
            ));
        }
        let mut spec = Spec {
            route: self.route_after(&earlier, job, options).await?,
            warnings: warning.into_iter().collect(),
            ..Spec::default()
        };
        spec.follows = Some(id);
        let Spec { brief, plan, .. } = earlier.spec;
        spec.brief.context = brief.context;
        for source in &mut spec.brief.context {
            source.hide_keys();
            source.is_carried |= !job.replaces_followed;
        }
        spec.brief.system = brief.system;
        spec.brief.earlier = brief.earlier;
        spec.brief.earlier.pop_if(|_| job.replaces_followed);
        let forgotten = spec
            .brief
            .earlier
            .len()
            .saturating_sub(REMEMBERED_EXCHANGES);
        if forgotten > 0 {
            spec.brief.earlier.drain(..forgotten);
            (spec.warnings).push(format!(
                "the model is shown only the last {REMEMBERED_EXCHANGES} exchanges"
            ));
        }
        spec.plan.splits = plan.splits;
        Ok(spec)
    }

    /// For the files that a follow-up takes as they were, where they are otherwise now.
    pub(super) async fn warning_of_changes_to(
        &self,
        carried: Vec<Source>,
    ) -> Result<Option<String>> {
        if carried.is_empty() || !self.policy.may_name_paths {
            return Ok(None);
        }
        let working = self.config.places.working.clone();
        blocking(move || {
            let has_changed = |source: &Source| {
                let mut now = ContextFiles::new(true);
                let path = working.join(&source.name);
                path.is_file()
                    && now.add_all(&[path], false).is_ok()
                    && now
                        .finish()
                        .0
                        .iter()
                        .any(|now| secrets::scrub(&now.text) != *source.text)
            };
            let changed = Vec::from_iter(
                carried
                    .into_iter()
                    .filter(has_changed)
                    .map(|source| source.name),
            );
            let warning = |names| {
                format!(
                    "the follow-up sees {names} as before your changes; give -f to send a file anew"
                )
            };
            Ok((!changed.is_empty()).then(|| warning(text::some_of(&changed, 5))))
        })
        .await
    }

    /// The earlier run's, but for what the job itself names. The config and the environment have no say.
    async fn route_after(&self, earlier: &Earlier, job: &Job, options: &Options) -> Result<Route> {
        let algorithm = job.request.algorithm();
        if !earlier.has_route {
            return self.route(algorithm, options).await;
        }
        let mut old = earlier.spec.route.clone();
        let chosen = earlier.spec.plan.params.models();
        if let Some(choice) = chosen.first().filter(|_| earlier.bypassed_provider) {
            let (provider, model) = self.providers().await.split(choice);
            if let Some(provider) = provider.filter(|provider| *provider != old.provider) {
                old = Route {
                    provider,
                    named: true,
                    address: None,
                    ..old
                };
            }
            old.model = model.map(String::from);
        }
        let mut route = self.changed_route(&old, algorithm, options).await?;
        if route.provider == old.provider && route.address == old.address && options.model.is_none()
        {
            route.model = old.model;
        }
        Ok(route)
    }
}

/// The run or session that `id` means, with a warning if that may surprise.
fn followed(db: &Database, id: &str, notes: &[String]) -> Result<(Head, Option<String>)> {
    if !id.eq_ignore_ascii_case("last") {
        return Ok((db.find(id, Among::StrategyRuns)?, None));
    }
    for (index, note) in notes.iter().enumerate() {
        if let Ok(head) = db.find(&db.note::<String>(note)?, Among::StrategyRuns) {
            let warning = format!(
                "no run is known to have finished in this folder, so this follows {}: {}",
                head.id, head.title
            );
            return Ok((head, (index > 0).then_some(warning)));
        }
    }
    Err(Error::usage(
        "no run has finished in this project, so there is none to follow up",
        "ask afresh, or name a run with --continue=ID",
    ))
}

fn left_by(db: &Database, head: &Head) -> Result<Earlier> {
    let (mut spec, answer, has_route) = if head.is_session() {
        let session = session::get(db, &head.id)?;
        let last_run = db.note::<String>(&session::note_of_run(&head.id))?;
        let taken_over = db.read_run(&last_run, Spec::load).ok();
        let has_route = taken_over.is_some();
        let mut spec = taken_over.unwrap_or_default();
        spec.brief.problem = session.spec.task;
        spec.brief.context = session.spec.context;
        (spec, session.current_text, has_route)
    } else {
        let outcome: Option<Outcome> = db.read_run(&head.id, |rows| rows.outcome())?;
        let answer = outcome.and_then(|outcome| outcome.final_answer);
        (db.read_run(&head.id, Spec::load)?, answer, true)
    };
    let Some(answer) = answer else {
        return Err(Error::usage(
            format!("{} has no answer to follow up", head.id),
            "resume it first, or name another with --continue=ID",
        ));
    };
    let exchanges = &mut spec.brief.earlier;
    exchanges.push(Exchange {
        problem: secrets::scrub(&spec.brief.problem),
        answer: secrets::scrub(&answer),
    });
    let bypassed_provider = !spec.plan.params.models().is_empty() && {
        let journal = db.read_run(&head.id, Journal::load)?;
        (journal.replies()).all(|(_, reply)| reply.provider != spec.route.provider.as_str())
    };
    Ok(Earlier {
        spec,
        has_route,
        bypassed_provider,
    })
}
