//! Takes a stopped run up again, with what the user has changed.

use futures_util::future::BoxFuture;
use tokio::time::Instant;

use super::drive::Ended;
use super::prepare::Claimed;
use super::spec::Spec;
use super::{Engine, Outcome, PreparedRun};
use crate::store::Status;
use crate::store::runs::{Among, Head};
use crate::strategy::Values;
use crate::task::{Extension, Options};
use crate::{Error, Result};

pub(crate) enum Resumed {
    Finished(Box<Ended>),
    Open(Box<PreparedRun>),
}

impl Engine {
    /// Takes a run up again. `changes` may name another model, more room, another check, a new budget or more attempts.
    pub(crate) fn resume<'a>(
        &'a self,
        id: &'a str,
        changes: &'a Values,
    ) -> BoxFuture<'a, Result<Resumed>> {
        Box::pin(self.prepare_again(id, changes))
    }

    async fn prepare_again(&self, id: &str, changes: &Values) -> Result<Resumed> {
        let (options, more) = self.read_changes(changes)?;
        let found = self.find(id, Among::StrategyRuns);
        let head = self
            .in_time(Instant::now(), options.timeout, found)
            .await??;
        let Claimed {
            mut run,
            status,
            outcome,
        } = self.claim(strategy_run(head)?).await?;
        let route = self
            .changed_route(&run.spec.route, run.spec.plan.algorithm(), &options)
            .await?;
        let has_other_model = route != run.spec.route;
        let has_other_check = self.change_check(&mut run.spec, &options)?;
        let has_other_successors =
            !options.escalate.is_empty() && options.escalate != run.spec.plan.escalate;
        if has_other_successors {
            run.spec.plan.escalate = options.escalate.clone();
        }
        let may_escalate = has_other_successors && status == Status::Unsettled;
        let retries_parts = self.policy.resumes_on_purpose
            && outcome.as_ref().is_some_and(Outcome::has_unread_parts);
        let may_do_better = (has_other_model || retries_parts)
            && outcome
                .as_ref()
                .is_some_and(Outcome::fell_short_for_lack_of_replies);
        let is_extended = match more.max_attempts {
            Some(attempts) => self.extend(&mut run, outcome.as_ref(), attempts).await?,
            None => false,
        };
        let may_go_on = ensure_attempt_is_unapplied(outcome.as_ref());
        if let Some(outcome) = outcome.filter(|outcome| outcome.status.is_final()) {
            if !may_do_better && !has_other_check && !may_escalate && !is_extended {
                return Ok(Resumed::Finished(Box::new(Ended {
                    outcome,
                    spec: run.spec,
                    journal: run.journal,
                })));
            }
            run.earlier_answer = outcome.final_answer;
        }
        may_go_on?;
        self.ensure_may_drive(&run.spec)?;
        // A stopped run has built on the absence of those replies, so asking again would undo what it has paid for.
        run.asks_unusable_again = match status {
            Status::Failed => has_other_model || self.policy.resumes_on_purpose,
            status => status.is_final() && may_do_better,
        };
        run.spec.route = route;
        run.spec
            .plan
            .params
            .clone()
            .suit(&run.spec.route.provider)?;
        self.vet(&run.spec.route, &run.spec.plan, &options, &[])
            .await?;
        self.change_budget(&mut run, &options);
        if options.split && !run.spec.plan.reads_in_parts() {
            run.spec.plan.splits = true;
            self.choose_thinker(&mut run).await?;
            run.settle_window().await;
        }
        Ok(Resumed::Open(Box::new(self.reopen(run).await?)))
    }

    /// Grants more attempts. False if the run has succeeded, and needs none.
    async fn extend(
        &self,
        run: &mut PreparedRun,
        outcome: Option<&Outcome>,
        attempts: usize,
    ) -> Result<bool> {
        let mut task = run.spec.plan.task.clone();
        let Some(extensions) = task.own_mut().extensions_mut() else {
            let argument = (self.policy.wording.argument)("max_attempts");
            return Err(Error::usage(
                format!(
                    "a run of {} cannot be given more attempts",
                    run.spec.plan.algorithm().command()
                ),
                format!("leave out {argument}"),
            ));
        };
        let (successors, broken_off_after) = match outcome {
            Some(outcome) if outcome.success => return Ok(false),
            Some(outcome) if outcome.status.is_final() => (outcome.escalated_to.clone(), None),
            _ => {
                let (mut so_far, _) = self
                    .run_so_far(&run.id, &run.spec, run.journal.clone())
                    .await;
                let made = so_far.detail.attempts_mut().last().map(|last| last.number);
                (so_far.escalated_to, Some(made.unwrap_or_default()))
            }
        };
        extensions.push(Extension {
            attempts,
            broken_off_after,
            successor: successors.last().cloned(),
        });
        run.spec.plan.task = task;
        Ok(true)
    }

    /// True if it has changed.
    fn change_check(&self, spec: &mut Spec, options: &Options) -> Result<bool> {
        let given = self.check(options)?;
        let Some(check) = &mut spec.check else {
            if given.is_some() {
                return Err(Error::usage(
                    "this run was started without a check",
                    "start a new one with it",
                ));
            }
            return Ok(false);
        };
        let before = (check.clone(), spec.permissions.clone());
        spec.permissions.widen(&self.permitted);
        if let Some(given) = given {
            let is_same = given.command == check.command;
            check.is_replacement |= !is_same;
            check.command = given.command;
            check.folder = given.folder;
            check.report = given.report.or(check.report.take().filter(|_| is_same));
        }
        check.report = options.report.clone().or(check.report.take());
        check.timeout = options.check_timeout.unwrap_or(check.timeout);
        Ok((check.clone(), spec.permissions.clone()) != before)
    }

    fn change_budget(&self, run: &mut PreparedRun, options: &Options) {
        let given = options.budget();
        run.spec.budget = given.or(run.spec.budget);
        let renewed = if self.policy.resumes_on_purpose {
            run.spec.budget
        } else {
            given
        };
        let start = run.spec.budget_start;
        run.spec.budget_start = start.replaced_where_limited(renewed, run.spending());
    }
}

/// The run's journal is of the files as they were before that.
pub(super) fn ensure_attempt_is_unapplied(outcome: Option<&Outcome>) -> Result<()> {
    if outcome.is_some_and(|outcome| outcome.applied && !outcome.success) {
        return Err(Error::usage(
            "this run's best attempt has been written into your files",
            "start a new run, which goes on from there",
        ));
    }
    Ok(())
}

fn strategy_run(head: Head) -> Result<String> {
    if head.is_session() {
        let hint = "`rtk forge resume ID` goes on with it";
        return Err(Error::usage(
            format!("{} is a forge session", head.id),
            hint,
        ));
    }
    Ok(head.id)
}
