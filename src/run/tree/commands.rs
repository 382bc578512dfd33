//! The user's other commands on a tree: the worker, and the one that gives a score.

use super::not_recorded;
use crate::process::Ending;
use crate::repo::{Patch, Purpose};
use crate::run::journal::Found;
use crate::run::score::last_number;
use crate::run::tree_entry::{Reading, TreeEntry, Work};
use crate::run::{Activity, Flow, Run};
use crate::{Error, text};

/// Which number is read.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    LastPrinted,
    Seconds,
}

impl Run {
    /// Has the user's worker do `task` on the tree with `parent`.
    pub(crate) async fn work(&self, attempt: usize, task: &str, parent: &Patch) -> Flow<Work> {
        let key = self.key("work");
        let hash = text::digest(&[task, &parent.digest()]);
        let recorded = match self.tree_entry(&key, &hash) {
            Some(TreeEntry::Work(work)) => Some(work),
            _ => None,
        };
        let Some(live) = self.live_unless_replay().await? else {
            return recorded.ok_or(not_recorded(key));
        };
        let site = &live.workspace.site;
        let command = site.worker.as_deref().unwrap_or_default();
        if let Some(work) =
            recorded.filter(|work| live.still_hold(&work.conditions, command, site.worker_timeout))
        {
            return Ok(work);
        }
        let task = format!(
            "{task}\n\n{}{}",
            live.check.notice_for_tree(),
            site.measure_notice()
        );
        let (ran, mut patch) = self
            .perform(
                &key,
                Activity::Working,
                live.workspace.work(command, &task, attempt, parent),
            )
            .await??;
        if ran.ending.is_missing_program() && patch.as_ref() == Ok(parent) {
            let message = format!(
                "the worker cannot be started: {}",
                text::one_line(&ran.output, 300)
            );
            return Err(Error::setup(
                message,
                "see that its program is installed, and on the PATH",
            )
            .into());
        }
        if ran.ending == Ending::TimedOut {
            patch = Err(format!(
                "the worker had not ended after {}",
                site.worker_timeout
            ));
        } else if ran.ending != Ending::Exited(0) && patch.as_ref() == Ok(parent) {
            let last_line = ran.output.lines().last().unwrap_or_default();
            patch = Err(format!(
                "the worker failed, and changed nothing. {}",
                text::one_line(last_line, 300)
            ));
        }
        self.pass_on_warnings(live.workspace);
        let conditions =
            live.conditions(command, site.worker_timeout, ran.ending == Ending::TimedOut);
        let work = Work {
            output: ran.output,
            patch,
            conditions,
        };
        self.write_down(&key, hash, Found::Tree(TreeEntry::Work(work.clone())))
            .await;
        Ok(work)
    }

    /// One reading with `patch`, where the check has run for `purpose`. It is kept by the patch and by `name`.
    pub(crate) async fn measure(
        &self,
        name: &str,
        patch: &Patch,
        quantity: Quantity,
        purpose: Purpose,
    ) -> Flow<Reading> {
        let hash = patch.digest();
        let key = format!("tree/{hash}/{name}");
        let recorded = match self.tree_entry(&key, &hash) {
            Some(TreeEntry::Reading(reading)) => Some(reading),
            _ => None,
        };
        let Some(live) = self.live_unless_replay().await? else {
            return recorded.ok_or(not_recorded(key));
        };
        let command = live.workspace.site.measure.as_deref().unwrap_or_default();
        let limit = live.check.timeout;
        if let Some(reading) =
            recorded.filter(|reading| live.still_hold(&reading.conditions, command, limit))
        {
            return Ok(reading);
        }
        let ran = loop {
            let running = live.workspace.after_check(command, limit, patch);
            match self.perform(&key, Activity::Measuring, running).await?? {
                Some(ran) => break ran,
                // What the check built is gone, as it is after a kill.
                None => drop(self.check_in_copy(&live, &key, patch, purpose).await?),
            }
        };
        let value = match (ran.ending, quantity) {
            (Ending::Exited(0), Quantity::Seconds) => Ok(ran.took.as_secs_f64()),
            (Ending::Exited(0), Quantity::LastPrinted) => last_number(&ran.stdout)
                .or(last_number(&ran.output))
                .ok_or(format!("it printed no number. {}", ran.output)),
            (Ending::TimedOut, _) => Err(format!("it had not ended after {limit}")),
            (Ending::Exited(_) | Ending::Killed, _) => Err(format!("it failed. {}", ran.output)),
        };
        let reading = Reading {
            value,
            conditions: live.conditions(command, limit, ran.ending == Ending::TimedOut),
        };
        self.write_down(&key, hash, Found::Tree(TreeEntry::Reading(reading.clone())))
            .await;
        Ok(reading)
    }
}
