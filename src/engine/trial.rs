//! A run whose id follows from what it is, so that asking for it again finds it, or resumes it.

use super::sitting::Reopened;
use super::{Engine, Job, Outcome, Status, Watch};
use crate::model::ProviderName;
use crate::store::runs::Among;
use crate::{Error, Result, text};

const BUDGET_SPENT: u8 = 4;

impl Engine {
    /// `nonce` tells repeats of one job apart. Also says whether the outcome was stored already.
    pub(crate) async fn trial(
        &self,
        job: Job,
        nonce: u64,
        afresh: bool,
        watch: Watch,
    ) -> Result<(Outcome, bool)> {
        let mut spec = self
            .freeze(Job {
                isolated: true,
                ..job
            })
            .await?;
        if spec.route.provider == ProviderName::Host {
            return Err(Error::usage(
                "an evaluation cannot wait for your answers",
                "name another provider",
            ));
        }
        spec.route.tuning.salt = nonce;
        let (store, endpoint) = (
            self.store()?,
            self.providers()
                .primary(&spec.route.provider, spec.route.named)?,
        );
        let who = format!(
            "{} {:?} {:?}",
            endpoint.base_url,
            endpoint.default_model(),
            endpoint.program
        );
        let id = text::digest(&[&serde_json::json!(spec).to_string(), &who])[..12].to_owned();
        if afresh {
            store.write_run(&id, |rows| rows.delete())?;
        }
        let sitting = match store.find(&id, Among::All) {
            Err(_) => self.begin(id, spec, false).await?,
            Ok(head) => {
                let stored: Option<Outcome> = store.read_run(&id, |rows| rows.outcome())?;
                if let Some(spent) = stored.filter(|outcome| {
                    outcome.status == Status::Stopped && outcome.exit_code == BUDGET_SPENT
                }) {
                    return Ok((spent, true));
                }
                match self.reopen(&head, &Default::default()).await? {
                    Reopened::Finished(ended) => return Ok((ended.outcome, true)),
                    Reopened::Open(mut sitting) => {
                        // An interruption must not buy a task a second budget.
                        let (usage, budget) = (sitting.journal.usage(), &mut sitting.spec.budget);
                        budget.max_calls = budget
                            .max_calls
                            .map(|most| most.saturating_sub(usage.calls));
                        budget.max_total_tokens = budget
                            .max_total_tokens
                            .map(|most| most.saturating_sub(usage.tokens()));
                        budget.max_cost = budget
                            .max_cost
                            .map(|most| most - usage.cost_usd.unwrap_or(0.0));
                        budget.timeout = budget.timeout.map(|most| {
                            crate::config::Seconds(most.0 - sitting.earlier_ms as f64 / 1000.0)
                        });
                        *sitting
                    }
                }
            }
        };
        Ok((self.drive(sitting, watch).await?.outcome, false))
    }
}
