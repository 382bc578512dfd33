//! Runs a prepared run's task, and stores how it ended.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::outcome::Conclusion;
use super::spec::Spec;
use super::workspace::fit_to_tree;
use super::{Engine, Outcome, PreparedRun};
use crate::memory::Audience;
use crate::model::ProviderName;
use crate::model::router::Router;
use crate::run::journal::Journal;
use crate::run::{
    Brief, Candidate, Evaluation, Halt, Lessons, Listener, Run, Services, StopSignal, Update,
    Writer,
};
use crate::signal::Signal;
use crate::store::{Database, Status, Store};
use crate::sync::blocking;
use crate::task::{Ending, ProjectScope};
use crate::{Error, Result, notice};

/// Who follows a run, and can end it.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub(crate) listener: Listener,
    pub(crate) cancel: CancellationToken,
    /// [`Ended::record`] will be called.
    pub(crate) is_recorded: bool,
    /// The answer is wanted as it is written. Only for a run that [`PreparedRun::is_one_reply`].
    pub(crate) takes_answer: bool,
}

/// What a stretch of work leaves behind.
pub(crate) struct Ended {
    pub(crate) outcome: Outcome,
    pub(super) spec: Spec,
    pub(super) journal: Journal,
}

impl Engine {
    /// Runs the task until it ends or halts. It fails only when nothing has changed.
    pub(crate) async fn drive(&self, prepared: PreparedRun, watch: Watch) -> Result<Ended> {
        self.protect_reach(&prepared.spec).await?;
        announce(&prepared, &watch.listener);
        let stop = StopSignal {
            cancel: watch.cancel,
            deadline: prepared.deadline().zip(prepared.spec.budget.timeout),
        };
        let spent = prepared.counted_spending();
        let lessons = stop
            .unless_stopped(self.lessons(&prepared))
            .await
            .unwrap_or(Ok(None));
        let sources = match prepared.spec.readable_root.clone() {
            Some(root) => {
                let task = prepared.spec.plan.task.clone();
                Some(Arc::new(blocking(move || root.sources(&task)).await?))
            }
            None => None,
        };
        let PreparedRun {
            id,
            spec,
            journal,
            responder,
            stored,
            replay,
            began,
            earlier_ms,
            earlier_answer,
            asks_unusable_again,
            shared_ledger,
            ..
        } = prepared;
        let writer = stored
            .as_ref()
            .map(|(store, _)| Writer::new(store.clone(), &id))
            .unwrap_or_default();
        let memory_error = lessons.as_ref().err().cloned();
        let workspace = spec.workspace.as_ref().map(|config| self.workspace(config));
        let services = Services {
            responder,
            writer: writer.clone(),
            toolbox: replay.is_none().then(|| self.toolbox.clone()),
            lessons: lessons.unwrap_or_default(),
            check: spec.check.clone(),
            scorer: spec.scorer.clone(),
            sandbox: self.sandbox.widened(&spec.permissions),
            may_name_commands: self.policy.may_name_commands,
            workspace: workspace.clone(),
            sources,
            listener: watch.listener,
            stop: stop.clone(),
            budget: spec.budget,
            shared_ledger,
            spent,
            // As the deadline does, this counts the time that setting up took.
            earlier_ms: earlier_ms + began.elapsed().as_millis() as u64,
            asks_unusable_again,
            passes_reply_on: watch.takes_answer,
            is_recorded: watch.is_recorded,
        };
        let brief = Brief {
            is_gated: spec.plan.gate.is_some(),
            ..spec.brief.clone()
        };
        let run = Run::new(id.clone(), brief, journal, services);
        if let Some(error) = memory_error {
            run.warn(&format!("lessons are neither recalled nor kept: {error}"));
        }

        let (mut report, notices) = notice::gathered(Box::pin(spec.plan.run(&run))).await;
        notices.iter().for_each(|notice| run.warn(notice));
        if let Some(replay) = replay {
            report = replay.settle(&run, report).await;
        }
        let has_succeeded = matches!(report.ending, Ok(status) if status.is_success());
        let best = report.best.as_ref().filter(|_| has_succeeded);
        let to_apply = best.and_then(|best| best.patch.clone());
        if let Some(workspace) = workspace
            && let Err(error) = workspace.close(to_apply.unwrap_or_default()).await
        {
            report.ending = Err(error.into());
        }
        run.pass_on_warnings();
        if let Err(Halt::Unfit(error)) = report.ending {
            return Err(error);
        }
        // Asking again may halt before the run is back where it was, and must not cost it the answer that it had.
        if report.ending.is_err() && report.best.is_none() {
            report.best =
                earlier_answer.map(|answer| Candidate::answer(&answer, Evaluation::default()));
        }
        let mut conclusion = Conclusion::of(run, report).await;
        let mut outcome = Outcome::new(&id, &spec, &mut conclusion, &self.policy.wording);
        let patch = conclusion.report.best.and_then(|best| best.patch);
        let delivery = (spec.workspace.as_ref().zip(patch)).filter(|_| outcome.has_patch_to_give());
        if let Some((config, patch)) = &delivery {
            fit_to_tree(config, patch, &mut outcome).await;
        }
        let mut notes = self.notes_of_last_run(spec.project.as_deref());
        // A hook may verify at any time, and a follow-up is not meant for that.
        notes.retain(|_| spec.plan.algorithm().has_model());
        if let Some((store, _claim)) = &stored {
            outcome = store_ending(store, &stop, &spec, outcome, &notes).await;
        }
        // The ending is stored first. Otherwise a kill here would leave a run that finds its own patch in the tree.
        outcome.applying &= outcome.has_patch_to_give();
        if let Some((config, patch)) = delivery.filter(|_| outcome.applying) {
            self.apply(config, patch, &mut outcome, stored.is_some())
                .await;
        }
        if let Some(error) = writer.failure() {
            outcome.note_storage_error(error);
        }
        Ok(Ended {
            outcome,
            spec,
            journal: conclusion.log.journal,
        })
    }

    /// None for a run that has no use for the memory, or must not be helped by it.
    async fn lessons(&self, prepared: &PreparedRun) -> Result<Option<Lessons>> {
        let spec = &prepared.spec;
        if !spec.plan.uses_memory() || spec.route.alone || prepared.replay.is_some() {
            return Ok(None);
        }
        let router: Option<Arc<Router>> = prepared.router.clone();
        let shares_all = self.settings.memory.share_private;
        Ok(Some(Lessons {
            memory: self.memory().await?.clone(),
            may_store: prepared.is_stored(),
            private_to: router.as_ref().and_then(|router| router.private_name()),
            audience: Audience {
                project: spec
                    .project
                    .clone()
                    .unwrap_or_else(|| self.project(&ProjectScope::AroundWorkingFolder)),
                // The calling agent is a hosted model like any other.
                keeps_private: Arc::new(move |name| {
                    shares_all
                        || router
                            .as_ref()
                            .is_some_and(|router| router.keeps_private(name))
                }),
            },
        }))
    }
}

fn announce(prepared: &PreparedRun, listener: &Listener) {
    let route = &prepared.spec.route;
    let signal = |signal| listener.tell(Update::Signal { key: "", signal });
    let who = if prepared.replay.is_some() {
        "a recording"
    } else if prepared.spec.plan.task.own().has_worker() {
        "your worker"
    } else if !prepared.spec.plan.needs_model() {
        "no model"
    } else {
        route.provider.as_str()
    };
    listener.tell(Update::Started {
        id: &prepared.id,
        who,
    });
    if route.provider == ProviderName::Embedded && !route.named && prepared.spec.plan.needs_model()
    {
        signal(Signal::Note(
            "no key and no Ollama were found, so the embedded model does the thinking",
        ));
    }
    for warning in &prepared.spec.warnings {
        signal(Signal::Warning(warning));
    }
}

/// Gives the outcome back, with whatever went wrong in storing it.
async fn store_ending(
    store: &Store,
    stop: &StopSignal,
    spec: &Spec,
    outcome: Outcome,
    notes_of_last_run: &[String],
) -> Outcome {
    let (task, notes) = (spec.plan.task.clone(), notes_of_last_run.to_vec());
    // Its answer may be too large to be copied.
    let outcome = Arc::new(outcome);
    let mut stored = outcome.clone();
    let write = store.with(move |db| {
        let ending = Ending {
            status: stored.status,
            exit_code: stored.exit_code,
            answer: stored.final_answer.as_deref(),
            detail: &stored.detail,
        };
        if let Err(warning) = task.own().after_run(db, &ending) {
            Arc::make_mut(&mut stored).warnings.push(warning);
        }
        let saved = save(db, &stored).and_then(|()| {
            if stored.status.is_final() && stored.final_answer.is_some() {
                for note in &notes {
                    db.update_note(note, |last| *last = stored.run_id.clone())?;
                }
            }
            Ok(())
        });
        if let Err(error) = saved {
            Arc::make_mut(&mut stored).note_storage_error(error);
        }
        Ok(stored)
    });
    let held = "another program holds the database, so the end of this run is not stored";
    let failure = match Writer::unless_held(store, stop, write).await {
        Some(Ok(stored)) => {
            drop(outcome);
            return Arc::unwrap_or_clone(stored);
        }
        unfinished => unfinished.and_then(Result::err),
    };
    let mut outcome = Arc::unwrap_or_clone(outcome);
    match failure {
        Some(error) => outcome.note_storage_error(error),
        None if outcome.status == Status::Stopped => outcome.warnings.push(held.into()),
        None => outcome.note_storage_error(Error::storage(held, "close that program")),
    }
    outcome
}

pub(super) fn save(db: &Database, outcome: &Outcome) -> Result<()> {
    db.write_run(&outcome.run_id, |rows| {
        rows.set_outcome(outcome.algorithm().name(), outcome)?;
        rows.set_status(outcome.status)
    })
}
