//! Starting, resuming and driving a run.

use std::sync::{Arc, Mutex};

use tokio_util::sync::CancellationToken;

use super::job::Job;
use super::spec::Spec;
use super::{Engine, Outcome, Status};
use crate::forge::session;
use crate::model::ProviderName;
use crate::model::request::Signal;
use crate::model::router::{Route, Router};
use crate::run::journal::Journal;
use crate::run::{Halt, Listener, Run, Services, Thinker, Update};
use crate::store::runs::{self, Head, SESSION};
use crate::store::{Claim, Store};
use crate::strategy::{Algorithm, Detail, Report, Values};
use crate::{Error, Result};

/// One stretch of work on a run, ready to be driven.
pub(crate) struct Sitting {
    pub(crate) id: String,
    pub(super) spec: Spec,
    pub(super) journal: Journal,
    pub(super) thinker: Thinker,
    /// None for a run that is not stored.
    pub(super) stored: Option<(Store, Claim)>,
    pub(super) earlier_ms: u64,
}

impl Sitting {
    pub(crate) fn is_stored(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether the answer is for a program to read.
    pub(crate) fn wants_data(&self) -> bool {
        self.spec.brief.schema.is_some()
            || (self.spec.brief.checked && self.spec.method.gate.is_none())
    }
}

/// Who follows a sitting, and can end it.
#[derive(Clone)]
pub(crate) struct Watch {
    pub(crate) listener: Listener,
    pub(crate) cancel: CancellationToken,
}

impl Default for Watch {
    fn default() -> Self {
        Self {
            listener: Arc::new(|_| {}),
            cancel: CancellationToken::new(),
        }
    }
}

pub(crate) enum Reopened {
    Finished(Box<Ended>),
    Open(Box<Sitting>),
}

/// What a sitting leaves behind.
pub(crate) struct Ended {
    pub(crate) outcome: Outcome,
    pub(super) spec: Spec,
    pub(super) journal: Journal,
}

impl Engine {
    pub(crate) async fn start(&self, job: Job) -> Result<Sitting> {
        let (id, unsaved) = (runs::new_id(), job.unsaved);
        if let Some(path) = job.replay.clone() {
            return self.replay(id, &path, job);
        }
        self.begin(id, self.freeze(job).await?, unsaved).await
    }

    pub(super) async fn begin(&self, id: String, spec: Spec, unsaved: bool) -> Result<Sitting> {
        let thinker = self.thinker(&spec, None).await?;
        if unsaved && spec.route.provider == ProviderName::Host {
            return Err(Error::usage(
                "a run that waits for your answers has to be stored",
                "leave out --no-save",
            ));
        }
        let mut stored = None;
        if !unsaved {
            let store = self.store()?;
            let claim = claim(&store, &id)?;
            store.write_run(&id, |rows| {
                rows.create(
                    spec.method.algorithm.name(),
                    Status::Running.name(),
                    &spec.brief.problem,
                    &spec,
                )
            })?;
            stored = Some((store, claim));
        }
        Ok(Sitting {
            id,
            spec,
            journal: Journal::default(),
            thinker,
            stored,
            earlier_ms: 0,
        })
    }

    async fn thinker(&self, spec: &Spec, offered: Option<String>) -> Result<Thinker> {
        Ok(match spec.route.provider {
            ProviderName::Host => Thinker::Host(Mutex::new(offered)),
            _ => Thinker::Model(Arc::new(
                Router::new(self.providers(), &spec.route, &spec.method.voices()).await?,
            )),
        })
    }

    /// Takes a run up again. `changes` may name another provider or budget; a budget counts afresh in each sitting.
    pub(crate) async fn reopen(&self, head: &Head, changes: &Values) -> Result<Reopened> {
        if head.kind == SESSION {
            return Err(Error::usage(
                format!("{} is a forge session", head.id),
                format!("`rtk forge resume {}` goes on with it", head.id),
            ));
        }
        let (mut sitting, outcome) = self.take_over(&head.id)?;
        if let Some(outcome) = outcome.filter(|outcome| outcome.status.is_final()) {
            return Ok(Reopened::Finished(Box::new(Ended {
                outcome,
                spec: sitting.spec,
                journal: sitting.journal,
            })));
        }
        let spec = &mut sitting.spec;
        let (options, _) = self.read_arguments(spec.method.algorithm, changes)?;
        spec.budget = options.budget().or(spec.budget);
        if options.provider.is_some() {
            spec.route = Route {
                alone: spec.route.alone,
                ..self.route(spec.method.algorithm, &options).await?
            };
        } else {
            let route = &mut spec.route;
            route.model = options.model.or(route.model.take());
            if let Some(names) = options.fallback_providers {
                route.fallbacks = names
                    .iter()
                    .map(|name| self.providers().canonical(name))
                    .collect::<Result<_>>()?;
            }
            route.tuning.effort = options.reasoning_effort.or(route.tuning.effort.take());
            route.tuning.max_tokens = options.max_tokens.or(route.tuning.max_tokens);
        }
        self.vet(&spec.route, &spec.method, changes)?;
        sitting.thinker = self.thinker(spec, None).await?;
        self.store()?.write_run(&head.id, |rows| {
            rows.set_spec(&sitting.spec)
                .and_then(|()| rows.set_status(Status::Running.name()))
        })?;
        Ok(Reopened::Open(Box::new(sitting)))
    }

    /// Offers the caller's reply to the question that a run is waiting on.
    pub(super) async fn offer(&self, id: &str, reply: &str, index: Option<u64>) -> Result<Sitting> {
        crate::text::check_size("the reply", reply.len())?;
        let (mut sitting, outcome) = self.take_over(id)?;
        let (status, question) = outcome.map_or((Status::Stopped, None), |outcome| {
            (outcome.status, outcome.question)
        });
        let Some(question) = question.filter(|_| sitting.spec.route.provider == ProviderName::Host)
        else {
            return Err(Error::usage(
                format!("run {id} is {} and waits for no step", status.name()),
                "read its result, or resume it",
            ));
        };
        // If the last sitting died after storing a reply, the stored question has been answered already.
        let open = sitting.journal.usage().calls;
        if question.index != open || index.is_some_and(|index| index != open) {
            return Err(session::stale(index.unwrap_or(question.index), open));
        }
        sitting.thinker = self.thinker(&sitting.spec, Some(reply.into())).await?;
        Ok(sitting)
    }

    pub(super) fn take_over(&self, id: &str) -> Result<(Sitting, Option<Outcome>)> {
        let store = self.store()?;
        let claim = claim(&store, id)?;
        let (spec, journal, outcome): (Spec, Journal, Option<Outcome>) = store
            .read_run(id, |rows| {
                Ok((rows.spec()?, Journal::load(rows)?, rows.outcome()?))
            })?;
        let earlier_ms = journal
            .elapsed_ms()
            .max(outcome.as_ref().map_or(0, |outcome| outcome.elapsed_ms));
        Ok((
            Sitting {
                id: id.into(),
                spec,
                journal,
                thinker: Thinker::Nobody,
                stored: Some((store, claim)),
                earlier_ms,
            },
            outcome,
        ))
    }

    /// Runs the strategy until it ends or halts. It fails only when nothing has changed.
    pub(crate) async fn drive(&self, sitting: Sitting, watch: Watch) -> Result<Ended> {
        let Sitting {
            id,
            spec,
            journal,
            thinker,
            stored,
            earlier_ms,
        } = sitting;
        let (store, is_replay) = (
            stored.as_ref().map(|(store, _)| store),
            matches!(thinker, Thinker::Nobody),
        );
        let tell = |update: Update<'_>| (watch.listener)(update);
        tell(Update::Started {
            id: &id,
            who: if is_replay {
                "a recording"
            } else {
                spec.route.provider.as_str()
            },
        });
        if spec.route.provider == ProviderName::Embedded && !spec.route.named && !is_replay {
            tell(Update::Signal(
                "",
                Signal::Note(
                    "no key and no Ollama were found, so the embedded model does the thinking",
                ),
            ));
        }
        spec.warnings
            .iter()
            .for_each(|warning| tell(Update::Signal("", Signal::Warning(warning))));

        let has_lessons = spec.method.params.contains_key(&Algorithm::Reflexion)
            && !spec.route.alone
            && !is_replay;
        let memory = has_lessons.then(|| self.memory()).transpose();
        let services = Services {
            store: store.cloned(),
            toolbox: (!is_replay).then(|| self.toolbox()),
            memory: memory.clone().ok().flatten(),
            may_remember: store.is_some(),
            check: spec.check.clone(),

            listener: watch.listener.clone(),
            cancel: watch.cancel,
            budget: spec.budget,
            spent: Default::default(),
            earlier_ms,
        };
        let run = Run::new(id.clone(), spec.brief.clone(), journal, thinker, services)?;
        if let Err(error) = memory {
            run.warn(&format!("lessons are neither recalled nor kept: {error}"));
        }
        let mut report = Report::default();
        let ending = spec.method.reason(&run, &mut report).await;
        if let Err(Halt::Unfit(error)) = ending {
            return Err(error);
        }
        let misfit = report
            .best
            .as_ref()
            .and_then(|best| run.violations(&best.text));
        let mut remains = run.finish();
        let mut outcome = Outcome::of(&id, &spec, ending, report, misfit, &remains);
        if let Some(store) = store {
            self.hand_steps_to_session(store, &spec, &mut outcome);
            let saved = save(store, &outcome);
            remains.storage_error = remains.storage_error.or(saved.err());
        }
        if let Some(error) = remains.storage_error {
            outcome.note_storage_error(error);
        }
        Ok(Ended {
            outcome,
            spec,
            journal: remains.journal,
        })
    }

    /// The steps that a model did for a person's session become that session's own.
    fn hand_steps_to_session(&self, store: &Store, spec: &Spec, outcome: &mut Outcome) {
        let (Some(procedure), Detail::Procedure(trace)) = (&spec.method.procedure, &outcome.detail)
        else {
            return;
        };
        let Some(id) = &procedure.session else { return };
        let planned = trace
            .trace
            .iter()
            .enumerate()
            .take(procedure.plan.total().unwrap_or(usize::MAX));
        let mut handed = planned
            .skip(procedure.done.len())
            .try_for_each(|(index, done)| {
                session::submit(store, id, &done.output, Some(index)).map(drop)
            });
        if outcome.success {
            handed = handed.and_then(|()| session::stop(store, id).map(drop));
        }
        outcome.warnings.extend(
            handed
                .err()
                .map(|error| format!("session {id} did not take the model's steps: {error}")),
        );
    }
}

pub(super) fn save(store: &Store, outcome: &Outcome) -> Result<()> {
    store.write_run(&outcome.run_id, |rows| {
        rows.set_outcome(outcome.algorithm().name(), outcome)?;
        rows.set_status(outcome.status.name())
    })
}

fn claim(store: &Store, id: &str) -> Result<Claim> {
    store.claim(id)?.ok_or_else(|| {
        Error::usage(
            format!("run {id} is already running in another process"),
            "wait for it to end, or stop it there",
        )
    })
}
