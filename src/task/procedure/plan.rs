//! The steps that a model is to do, and how they get back to the session that they came from.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::forge::session::{self, Session};
use crate::forge::{Done, Plan};
use crate::store::{Database, Status};
use crate::task::{Detail, Ending, OwnPlan, Setup};
use crate::{Error, Result, secrets};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Procedure {
    pub(crate) plan: Plan,
    /// The steps that were done before the model took over.
    pub(crate) done: Vec<Done>,
    /// The session that the model's steps are submitted to.
    pub(crate) session: Option<String>,
    /// Stop after one step, which is only a draft for a person to look at.
    #[serde(default)]
    pub(crate) drafting: bool,
}

impl From<Plan> for Procedure {
    fn from(plan: Plan) -> Self {
        Self {
            plan,
            ..Self::default()
        }
    }
}

impl Procedure {
    /// A session's remaining steps, or only a draft of its next one.
    pub(crate) fn of_session(session: &Session, done: Vec<Done>, drafting: bool) -> Result<Self> {
        session.open_step()?;
        Ok(Self {
            plan: session.spec.plan.clone(),
            done,
            session: (!drafting).then(|| session.id.clone()),
            drafting,
        })
    }

    pub(super) fn settled(
        given: Option<Self>,
        recorded: Option<Self>,
        setup: &mut Setup<'_>,
    ) -> Result<Self> {
        let is_replay = recorded.is_some();
        let Some(mut procedure) = given.or(recorded) else {
            return Err(Error::usage(
                "a forge run needs steps",
                "use `rtk forge run`",
            ));
        };
        // The project's secrets are known by now, and a session may have begun where others were not.
        procedure.plan.hide_secrets();
        for done in &mut procedure.done {
            secrets::find_and_hide_in(&mut done.instruction);
            secrets::find_and_hide_in(&mut done.output);
        }
        if is_replay {
            procedure.session = None;
            procedure.plan.forget_commands();
            if procedure.has_checks() {
                setup
                    .warnings
                    .push("the results of the steps' checks are the recorded ones".into());
            }
        }
        Ok(procedure)
    }

    /// A built-in SOP is rtk's own wording, so its steps may differ.
    pub(super) fn is_same_as(&self, recorded: &Self) -> bool {
        let is_same_built_in =
            self.plan.is_built_in() && self.plan.sop_name() == recorded.plan.sop_name();
        (is_same_built_in || self.plan.steps == recorded.plan.steps) && self.done == recorded.done
    }
}

impl OwnPlan for Procedure {
    fn has_checks(&self) -> bool {
        self.plan.has_checks()
    }

    fn check_folder(&self) -> Option<&Path> {
        Some(&self.plan.checking.as_ref()?.folder)
    }

    fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// The steps that a model did for a person's session become that session's own. The step that ends a session is its
    /// result, so it is handed over only once the run stands by it, and as it was after any repair.
    fn after_run(&self, db: &Database, ending: &Ending<'_>) -> Result<(), String> {
        let (Some(id), Detail::ForgeRun(done)) = (&self.session, ending.detail) else {
            return Ok(());
        };
        let mut outputs: Vec<&str> = done.trace.iter().map(|done| done.output.as_str()).collect();
        let has_reached_end = self
            .plan
            .total()
            .is_some_and(|total| outputs.len() >= total);
        match self.plan.total() {
            Some(total) => outputs.truncate(total.saturating_sub(1)),
            // In an open-ended plan any step may be the last. One that is not handed over now stays in the journal.
            None if ending.status != Status::Unsettled => drop(outputs.pop()),
            // Exit 1 means that it failed the user's check, and the steps before it may have failed too.
            None if ending.exit_code != 0 => outputs.clear(),
            None => {}
        }
        outputs.extend(ending.answer.filter(|_| ending.status.is_success()));
        let refused = |error| format!("session {id} did not take the model's steps: {error}");
        for (index, output) in outputs.iter().enumerate().skip(self.done.len()) {
            session::submit(db, id, output, Some(index)).map_err(refused)?;
        }
        if ending.status.is_success() {
            session::stop(db, id).map_err(refused)?;
        }
        if has_reached_end && ending.status == Status::Unsettled {
            return Err(format!(
                "the last step of session {id} stays open, since no text for it passed"
            ));
        }
        Ok(())
    }

    /// The session, the folder of the SOP's file, and its steps' commands.
    fn redact(&mut self, detail: &mut Detail) {
        self.session = None;
        self.plan.forget_commands();
        self.plan.sop = self.plan.sop_name().map(String::from);
        if let Detail::ForgeRun(trace) = detail {
            trace.session_id = None;
            trace.sop = self.plan.sop.clone();
        }
    }
}
