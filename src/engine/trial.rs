//! A run whose id follows from what it is, so that asking for it again finds it, or resumes it.

use super::prepare::Claimed;
use super::spec::{EDITION, Spec};
use super::{Engine, Job, Outcome, PreparedRun, StopReason, Watch};
use crate::model::ProviderName;
use crate::store::runs::Among;
use crate::{Error, ErrorKind, Result, store, text};

pub(crate) struct Trial {
    pub(crate) outcome: Outcome,
    /// It was stored already, and cost nothing now.
    pub(crate) was_stored: bool,
    /// It was stored by an rtk that asked other questions.
    pub(crate) is_outdated: bool,
}

impl Engine {
    /// `nonce` tells repeats of one job apart.
    pub(crate) async fn trial(
        &self,
        job: Job,
        nonce: u64,
        afresh: bool,
        watch: Watch,
    ) -> Result<Trial> {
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
                "an evaluation cannot wait for your answers",
                "name another provider",
            ));
        }
        spec.route.tuning.salt = nonce;
        let id = self.trial_id(&spec).await?;
        spec.edition = EDITION;
        let key = id.clone();
        let exists = self.with_database(move |db| {
            if afresh {
                db.write_run(&key, |rows| rows.delete())?;
            }
            Ok(db.find(&key, Among::All).is_ok())
        });
        let prepared = if exists.await? {
            let Claimed {
                mut run, outcome, ..
            } = self.claim(id).await?;
            if let Some(outcome) = outcome.filter(is_result) {
                return Ok(Trial {
                    outcome,
                    was_stored: true,
                    is_outdated: run.spec.edition != EDITION,
                });
            }
            // An interruption must not buy a task a second budget, and an outage must not use its budget up.
            run.spec.budget_start = run.journal.lost_spending();
            run.spec.edition = EDITION;
            self.reopen(run).await?
        } else {
            self.begin(PreparedRun::new(id, spec), true).await?
        };
        Ok(Trial {
            outcome: self.drive(prepared, watch).await?.outcome,
            was_stored: false,
            is_outdated: false,
        })
    }

    /// The spec names a provider, and the settings say who is behind that name. Stored evaluations are found by this id,
    /// so a field that is added to the spec must be left out of it while it has its default.
    async fn trial_id(&self, spec: &Spec) -> Result<String> {
        let endpoint = self
            .providers()
            .await
            .primary(&spec.route.provider, spec.route.named)?;
        let who = format!(
            "{} {:?} {:?}",
            endpoint.base_url,
            endpoint.default_model(),
            endpoint.program
        );
        Ok(text::digest(&[&store::encode(spec)?, &who])[..12].to_owned())
    }
}

/// Whether the run ended in a way that is the strategy's or the model's own doing, and so stands.
fn is_result(outcome: &Outcome) -> bool {
    // By the exit code, since outcomes in database format 1 have no reason.
    let has_spent_budget = outcome.exit_code == ErrorKind::Budget.exit_code();
    outcome.status.is_final()
        || has_spent_budget
        || outcome.stop_reason == Some(StopReason::NoUsableReply)
}
