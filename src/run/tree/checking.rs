//! Putting a patch to the user's check.

use super::{Live, not_recorded};
use crate::Error;
use crate::process::Ending;
use crate::repo::{Patch, Purpose, Ran};
use crate::run::journal::Found;
use crate::run::tree_entry::{TreeEntry, Trial};
use crate::run::{Activity, Check, Divergence, Flow, Halt, Run};
use crate::sync::blocking;

impl Run {
    /// Runs the check with `patch`. A result is kept by the patch and by `name`, whichever scope asks.
    pub(crate) async fn try_patch(
        &self,
        name: &str,
        patch: &Patch,
        purpose: Purpose,
    ) -> Flow<Trial> {
        let hash = patch.digest();
        let key = format!("tree/{hash}/{name}");
        let recorded = match self.tree_entry(&key, &hash) {
            Some(TreeEntry::Trial(trial)) => Some(trial),
            _ => None,
        };
        let Some(live) = self.live_unless_replay().await? else {
            let recorded = recorded.ok_or(not_recorded(key.clone()))?;
            self.recheck(key, patch, purpose, recorded.passed).await?;
            return Ok(recorded);
        };
        let Check {
            command, timeout, ..
        } = live.check;
        if let Some(trial) =
            recorded.filter(|trial| live.still_hold(&trial.conditions, command, *timeout))
        {
            return Ok(trial);
        }
        let ran = self.check_in_copy(&live, &key, patch, purpose).await?;
        if purpose == Purpose::Baseline {
            self.vet_baseline(&live, &ran)?;
        }
        let trial = Trial {
            passed: ran.ending == Ending::Exited(0),
            output: live.check.account(&ran.output, ran.ending),
            tests: ran.tests,
            wrote: ran.wrote,
            patch: if purpose == Purpose::Confirmation {
                patch.clone()
            } else {
                Patch::default()
            },
            conditions: live.conditions(command, *timeout, ran.ending == Ending::TimedOut),
        };
        self.write_down(&key, hash, Found::Tree(TreeEntry::Trial(trial.clone())))
            .await;
        Ok(trial)
    }

    /// For a replay that has left its recording: the confirmed patch with this text, once the check has seen it again.
    pub(crate) async fn confirm_recorded(&self, patch_text: &str) -> Flow<Option<Patch>> {
        let confirmed =
            self.progress()
                .journal
                .entries
                .iter()
                .find_map(|(key, entry)| match &entry.found {
                    Found::Tree(TreeEntry::Trial(trial))
                        if trial.passed
                            && !trial.patch.is_empty()
                            && trial.patch.text() == patch_text =>
                    {
                        Some((key.clone(), trial.patch.clone()))
                    }
                    _ => None,
                });
        let Some((key, patch)) = confirmed else {
            return Ok(None);
        };
        self.recheck(key, &patch, Purpose::Confirmation, true)
            .await?;
        Ok(Some(patch))
    }

    /// In a replay, a check that is at hand must agree with the recorded one.
    async fn recheck(
        &self,
        key: String,
        patch: &Patch,
        purpose: Purpose,
        has_passed: bool,
    ) -> Flow<()> {
        let is_first_time = self.progress().rechecked.insert(key.clone());
        if !is_first_time {
            return Ok(());
        }
        let Some(live) = self.live().await? else {
            return Ok(());
        };
        let (sources, own) = (live.sources.clone(), patch.clone());
        let changed = blocking(move || Ok(sources.changed_since(&own))).await?;
        let what = if changed.is_empty() {
            let ran = self.check_in_copy(&live, &key, patch, purpose).await?;
            match (has_passed, ran.ending == Ending::Exited(0)) {
                (true, false) => format!(
                    "the check passed when it was recorded, and now fails. {}",
                    ran.output
                ),
                (false, true) => "the check failed when it was recorded, and now passes".into(),
                _ => return Ok(()),
            }
        } else {
            format!("{} changed since it was recorded", changed.join(", "))
        };
        Err(Halt::Diverged(Divergence {
            key,
            what,
            is_check_result: true,
        }))
    }

    pub(super) async fn check_in_copy(
        &self,
        live: &Live<'_>,
        key: &str,
        patch: &Patch,
        purpose: Purpose,
    ) -> Flow<Ran> {
        let running = live
            .workspace
            .check(&live.check.command, live.check.timeout, patch, purpose);
        let ran = self.perform(key, Activity::Checking, running).await?;
        self.pass_on_warnings(live.workspace);
        Ok(ran?)
    }

    fn vet_baseline(&self, live: &Live<'_>, ran: &Ran) -> Flow<()> {
        if ran.ending.is_missing_program() {
            return Err(Halt::BrokenCheck(live.check.cannot_start(&ran.output)));
        }
        // A shell script names itself in its errors, wherever it looks.
        if let Some(path) = ran
            .originals_named
            .iter()
            .find(|path| !path.ends_with(".sh"))
        {
            return Err(Halt::BrokenCheck(Error::setup(
                format!(
                    "the check reads your own {}, not the private copy, so no change could reach it",
                    live.workspace.site.root.join(path).display()
                ),
                "have it use paths from its working folder, or use --in-place in a checkout that you can spare",
            )));
        }
        if ran.ending == Ending::TimedOut {
            self.warn("the check ran out of time before any change; if it is only slow, raise its time limit");
        }
        Ok(())
    }
}
