//! A run whose id follows from what it is, so that asking for it again finds it, or resumes it.

use std::sync::{Arc, Mutex};

use super::prepare::Claimed;
use super::spec::Spec;
use super::{Engine, Job, Outcome, PreparedRun, StopReason, Watch, drive};
use crate::model::ProviderName;
use crate::run::{Budget, Ledger, Listener, Spending, Update, Usage};
use crate::signal::Signal;
use crate::store::Status;
use crate::store::runs::Among;
use crate::strategy::Values;
use crate::sync::lock;
use crate::task::Options;
use crate::{Error, ErrorKind, Result, queue_time, secrets, store, text};

/// Raise it when the questions change so much that results from before should not stand beside new ones.
const PROMPT_VERSION: &str = "3";
/// Long enough that no two of many millions of rows share one.
const ID_CHARS: usize = 24;

/// How a job is run as one of a table's.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    /// Tells repeats of one job apart.
    pub(crate) nonce: u64,
    /// The row as JSON, for the check.
    pub(crate) row: Option<String>,
    pub(crate) has_parallel_checks: bool,
    /// Of a batch, whose budget is for all its rows. To run out of it is no result, and neither is to fail.
    pub(crate) shared_ledger: Option<Arc<Ledger>>,
}

pub(crate) struct Trial {
    pub(crate) outcome: Outcome,
    /// It was stored already, and cost nothing now.
    pub(crate) was_stored: bool,
    /// The part of its usage that is new.
    pub(crate) spent: Usage,
    /// An earlier try at it ended with no result.
    pub(crate) is_retry: bool,
}

impl Trial {
    fn stored(outcome: Outcome) -> Self {
        Self {
            outcome,
            was_stored: true,
            spent: Usage::default(),
            is_retry: false,
        }
    }
}

/// What an earlier trial has left.
pub(super) enum Stored {
    Current(Box<Outcome>),
    Unfinished,
    Nothing,
}

impl Engine {
    /// The budget that these arguments and the config give.
    pub(crate) fn budget_in(&self, arguments: &Values) -> Result<Budget> {
        let mut limits = arguments.clone();
        limits.retain(|name, _| Options::BUDGET.contains(&name.as_str()));
        let options = self.read_arguments(Default::default(), &limits)?.options;
        Ok(options.budget().or(self.settings.budget))
    }

    pub(crate) async fn trial(&self, job: Job, terms: &Terms, watch: Watch) -> Result<Trial> {
        let (id, spec) = self.identified(job, terms).await?;
        let _turn = self.trials.take(&id).await;
        let is_retry = match self.stored(&id, &spec, terms).await? {
            Stored::Current(outcome) => return Ok(Trial::stored(*outcome)),
            Stored::Unfinished => true,
            Stored::Nothing => false,
        };
        let mut prepared = match is_retry {
            true => self.reopen_trial(&id, &spec).await?,
            false => {
                self.begin(PreparedRun::new(id.clone(), spec.clone()), true)
                    .await?
            }
        };
        let earlier = prepared.journal.usage();
        prepared.shared_ledger = terms.shared_ledger.clone();
        let outcome = match terms.shared_ledger {
            Some(_) => self.drive(prepared, watch).await?.outcome,
            None => self.drive_fairly(prepared, &id, &spec, watch).await?,
        };
        Ok(Trial {
            spent: outcome.usage.since(earlier),
            outcome,
            was_stored: false,
            is_retry,
        })
    }

    /// What an earlier trial of this job came to, if that stands. It asks no model.
    pub(crate) async fn stored_trial(&self, job: Job, terms: &Terms) -> Result<Option<Trial>> {
        let (id, spec) = self.identified(job, terms).await?;
        let _turn = self.trials.take(&id).await;
        Ok(match self.stored(&id, &spec, terms).await? {
            Stored::Current(outcome) => Some(Trial::stored(*outcome)),
            Stored::Unfinished | Stored::Nothing => None,
        })
    }

    pub(crate) async fn forget_trial(&self, job: Job, terms: &Terms) -> Result<()> {
        self.forget(self.identified(job, terms).await?.0).await
    }

    async fn forget(&self, id: String) -> Result<()> {
        self.with_database(move |db| db.write_run(&id, |rows| rows.delete()))
            .await
    }

    pub(super) async fn left_by_trial(&self, id: &str, terms: &Terms) -> Result<Stored> {
        let key = id.to_owned();
        let found = self.with_database(move |db| match db.find(&key, Among::All) {
            Ok(_) => db.read_run(&key, |rows| rows.outcome()).map(Some),
            Err(_) => Ok(None),
        });
        Ok(match found.await? {
            Some(Some(outcome)) if terms.lets_stand(&outcome) => Stored::Current(Box::new(outcome)),
            Some(_) => Stored::Unfinished,
            None => Stored::Nothing,
        })
    }

    /// A result that the check now judges otherwise is forgotten: its script may have changed under the same command.
    async fn stored(&self, id: &str, spec: &Spec, terms: &Terms) -> Result<Stored> {
        let outcome = match self.left_by_trial(id, terms).await? {
            Stored::Current(outcome) => outcome,
            other => return Ok(other),
        };
        let has_passed = outcome.status == Status::Verified;
        if let (Some(check), Some(answer)) = (&spec.check, &outcome.final_answer)
            && (has_passed || outcome.failed_check)
            && check
                .run(&spec.brief.problem, answer, &self.sandbox)
                .await?
                .passed
                != has_passed
        {
            self.forget(id.into()).await?;
            return Ok(Stored::Nothing);
        }
        Ok(Stored::Current(outcome))
    }

    async fn reopen_trial(&self, id: &str, spec: &Spec) -> Result<PreparedRun> {
        let Claimed {
            mut run, outcome, ..
        } = self.claim(id.to_owned()).await?;
        run.asks_unusable_again =
            outcome.is_some_and(|outcome| outcome.stop_reason == Some(StopReason::NoUsableReply));
        // An interruption must not buy a task more calls, and neither an outage nor a queue may use its budget up.
        run.spec.budget_start = Spending {
            elapsed_ms: run.earlier_ms,
            ..run.journal.lost_spending()
        };
        run.spec.check = spec.check.clone();
        self.reopen(run).await
    }

    /// What a provider's failures took of the budget is given back, for as long as replies come too. A budget that
    /// ends with none has ended in an outage.
    async fn drive_fairly(
        &self,
        mut prepared: PreparedRun,
        id: &str,
        spec: &Spec,
        watch: Watch,
    ) -> Result<Outcome> {
        loop {
            let earlier_calls = prepared.journal.usage().calls;
            let (mut outcome, failure) = self.drive_noting_failure(prepared, watch.clone()).await?;
            if outcome.stop_reason != Some(StopReason::Budget) {
                return Ok(outcome);
            }
            let error = match failure {
                Some(_) if outcome.usage.calls > earlier_calls => {
                    prepared = self.reopen_trial(id, spec).await?;
                    continue;
                }
                Some(failure) => Error::provider(failure, "try again later"),
                None if outcome.usage.calls == 0 => Error::provider(
                    format!(
                        "no reply came within {}",
                        outcome.stopped_by.as_deref().unwrap_or_default()
                    ),
                    "allow more",
                ),
                None => return Ok(outcome),
            };
            outcome.blame_outage(error);
            let stored = outcome.clone();
            self.with_database(move |db| drive::save(db, &stored))
                .await?;
            return Ok(outcome);
        }
    }

    /// With the last failure of a provider that was waited out.
    async fn drive_noting_failure(
        &self,
        prepared: PreparedRun,
        watch: Watch,
    ) -> Result<(Outcome, Option<String>)> {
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
        let watch = Watch { listener, ..watch };
        let ended = queue_time::measured(self.drive(prepared, watch)).await?;
        Ok((ended.outcome, lock(&failure).take()))
    }

    pub(super) async fn identified(&self, mut job: Job, terms: &Terms) -> Result<(String, Spec)> {
        let arguments = self.read_arguments(job.request.algorithm(), &job.arguments)?;
        job.isolated = true;
        let mut spec = self.freeze(job, arguments, None).await?;
        if spec.route.provider == ProviderName::Host {
            return Err(Error::usage(
                "a table's rows cannot wait for your answers",
                "name another provider",
            ));
        }
        spec.route.tuning.salt = terms.nonce;
        // The engine has them anyway, and giving more must not make each row a new one.
        spec.permissions = Default::default();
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
        for choice in spec.plan.models() {
            who.extend(Some(providers.unaliased(&choice.0)).filter(|meant| *meant != choice.0));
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
