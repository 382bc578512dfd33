//! A run whose id follows from what it is, so that asking for it again finds it, or resumes it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::prepare::Claimed;
use super::spec::Spec;
use super::{Engine, Job, Outcome, PreparedRun, StopReason, Watch, drive};
use crate::model::ProviderName;
use crate::model::request::Signal;
use crate::run::{Budget, Ledger, Listener, Spending, Update, Usage};
use crate::store::runs::Among;
use crate::strategy::Values;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result, queue_time, secrets, store, text};

/// Raise it when the questions change so much that results from before should not stand beside new ones.
const PROMPT_VERSION: &str = "1";
/// Long enough that no two of many millions of rows share one.
const ID_CHARS: usize = 24;

/// How a job is run as one of a table's.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    /// Tells repeats of one job apart.
    pub(crate) nonce: u64,
    pub(crate) reuse: Reuse,
    /// The row as JSON, for the check.
    pub(crate) row: Option<String>,
    pub(crate) has_parallel_checks: bool,
    /// Of a batch, whose budget is for all its rows. To run out of it is no result, and neither is to fail.
    pub(crate) shared_ledger: Option<Arc<Ledger>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Reuse {
    #[default]
    WhereStored,
    Never,
}

pub(crate) struct Trial {
    pub(crate) outcome: Outcome,
    /// It was stored already, and cost nothing now.
    pub(crate) was_stored: bool,
    /// The part of its usage that is new.
    pub(crate) spent: Usage,
}

impl Trial {
    fn stored(outcome: Outcome) -> Self {
        Self {
            outcome,
            was_stored: true,
            spent: Usage::default(),
        }
    }
}

/// Equal jobs take turns, so that the second finds the result of the first.
#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>);

impl Turns {
    async fn take(&self, id: &str) -> tokio::sync::OwnedMutexGuard<()> {
        let turn = {
            let mut turns = lock(&self.0);
            turns.retain(|_, turn| turn.strong_count() > 0);
            let turn = turns.get(id).and_then(Weak::upgrade).unwrap_or_default();
            turns.insert(id.into(), Arc::downgrade(&turn));
            turn
        };
        turn.lock_owned().await
    }
}

impl Engine {
    /// The budget that these arguments and the config give.
    pub(crate) fn budget_in(&self, arguments: &Values) -> Result<Budget> {
        let mut limits = arguments.clone();
        limits.retain(|name, _| super::Options::BUDGET.contains(&name.as_str()));
        Ok(self
            .read_arguments(Default::default(), &limits)?
            .options
            .budget()
            .or(self.settings.budget))
    }

    pub(crate) async fn trial(&self, job: Job, terms: &Terms, watch: Watch) -> Result<Trial> {
        let (id, spec) = self.identified(job, terms).await?;
        let _turn = self.trials.take(&id).await;
        let key = id.clone();
        let is_afresh = terms.reuse == Reuse::Never;
        let exists = self.with_database(move |db| {
            if is_afresh {
                db.write_run(&key, |rows| rows.delete())?;
            }
            Ok(db.find(&key, Among::All).is_ok())
        });
        let mut prepared = if exists.await? {
            let Claimed {
                mut run, outcome, ..
            } = self.claim(id).await?;
            run.asks_unusable_again = outcome
                .as_ref()
                .is_some_and(|outcome| outcome.stop_reason == Some(StopReason::NoUsableReply));
            if let Some(outcome) = outcome.filter(|outcome| terms.lets_stand(outcome)) {
                return Ok(Trial::stored(outcome));
            }
            // An interruption must not buy a task more calls, and neither an outage nor a queue may use its budget up.
            run.spec.budget_start = Spending {
                elapsed_ms: run.earlier_ms,
                ..run.journal.lost_spending()
            };
            run.spec.check = spec.check;
            self.reopen(run).await?
        } else {
            self.begin(PreparedRun::new(id, spec), true).await?
        };
        let earlier = prepared.journal.usage();
        prepared.shared_ledger = terms.shared_ledger.clone();
        let outcome = match terms.shared_ledger {
            Some(_) => self.drive(prepared, watch).await?.outcome,
            None => self.drive_fairly(prepared, watch).await?,
        };
        Ok(Trial {
            spent: outcome.usage.since(earlier),
            outcome,
            was_stored: false,
        })
    }

    /// What an earlier trial of this job came to, if that stands. It asks nothing and stores nothing.
    pub(crate) async fn stored_trial(&self, job: Job, terms: &Terms) -> Result<Option<Trial>> {
        let (id, _) = self.identified(job, terms).await?;
        let stored = self.with_database(move |db| match db.find(&id, Among::All) {
            Ok(_) => db.read_run(&id, |rows| rows.outcome()),
            Err(_) => Ok(None),
        });
        Ok(stored
            .await?
            .filter(|outcome| terms.lets_stand(outcome))
            .map(Trial::stored))
    }

    /// A run whose budget went on a provider's failures has ended in an outage.
    async fn drive_fairly(&self, prepared: PreparedRun, watch: Watch) -> Result<Outcome> {
        let failure = Arc::new(Mutex::new(None));
        let last_failure = failure.clone();
        let listener = Listener::new(move |update| {
            if let Update::Signal {
                signal: Signal::Wait { reason, .. },
                ..
            } = update
            {
                *lock(&last_failure) = Some(reason.to_owned());
            }
            watch.listener.tell(update);
        });
        let watch = Watch {
            listener,
            cancel: watch.cancel,
        };
        let mut outcome = queue_time::measured(self.drive(prepared, watch))
            .await?
            .outcome;
        let failure = lock(&failure).take();
        if let Some(failure) = failure.filter(|_| outcome.stop_reason == Some(StopReason::Budget)) {
            outcome.blame_outage(Error::provider(failure, "try again later"));
            let stored = outcome.clone();
            self.with_database(move |db| drive::save(db, &stored))
                .await?;
        }
        Ok(outcome)
    }

    async fn identified(&self, job: Job, terms: &Terms) -> Result<(String, Spec)> {
        let arguments = self.read_arguments(job.algorithm, &job.arguments)?;
        let mut spec = self
            .freeze(
                Job {
                    isolated: true,
                    ..job
                },
                arguments,
            )
            .await?;
        if spec.route.provider == ProviderName::Host {
            return Err(Error::usage(
                "a table's rows cannot wait for your answers",
                "name another provider",
            ));
        }
        spec.route.tuning.salt = terms.nonce;
        if terms.shared_ledger.is_some() {
            spec.budget = Budget::default();
        }
        if let Some(check) = &mut spec.check {
            check.row = terms.row.as_deref().map(secrets::scrub);
            check.is_parallel = terms.has_parallel_checks;
        }
        Ok((self.trial_id(&spec).await?, spec))
    }

    /// The spec names a provider, and the settings say who is behind that name. Stored results are found by this id,
    /// so a field that is added to the spec must be left out of it while it has its default.
    async fn trial_id(&self, spec: &Spec) -> Result<String> {
        let providers = self.providers().await;
        let mut who =
            providers.settings_of(&providers.primary(&spec.route.provider, spec.route.named)?);
        for choice in spec.method.models() {
            if let (Some(provider), _) = providers.split(&choice) {
                who += &providers.settings_of(&providers.endpoint(&provider)?);
            }
        }
        let timeless = Spec {
            warnings: Vec::new(),
            ..spec.clone()
        };
        Ok(
            text::digest(&[PROMPT_VERSION, &store::encode(&timeless)?, &who])[..ID_CHARS]
                .to_owned(),
        )
    }
}

impl Terms {
    /// To an evaluation, an ending that is the strategy's or the model's own doing is a result too.
    fn lets_stand(&self, outcome: &Outcome) -> bool {
        let is_own_doing = outcome.exit_code == ErrorKind::Budget.exit_code()
            || outcome.stop_reason == Some(StopReason::NoUsableReply);
        outcome.status.is_final() || (is_own_doing && self.shared_ledger.is_none())
    }
}
