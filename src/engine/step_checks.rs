//! The checks of a procedure's steps: which may run, and running one.

use super::Engine;
use crate::forge::session::Session;
use crate::forge::sop::{FoundSop, Sop};
use crate::forge::{Checking, Outline, Plan, library};
use crate::task::ProjectScope;
use crate::{Error, ErrorKind, Result, secrets, text};

const SHOWN_OUTPUT_CHARS: usize = 5000;

impl Engine {
    /// A check's name becomes its command here, so the plan holds whatever the config says later.
    pub(crate) fn plan(&self, outline: Outline, scope: &ProjectScope) -> Result<Plan> {
        let working = scope.places(&self.config.places).working;
        let mut folder = working.clone();
        if let Some(found) = &outline.sop {
            self.ensure_trusted(found)?;
            self.ensure_names_are_known(&found.sop)?;
            let project = found
                .path
                .as_ref()
                .and_then(|path| library::project_of(&working.join(path)));
            folder = project.unwrap_or(folder);
        }
        let mut plan = outline.into_plan()?;
        for check in plan.steps.iter_mut().flat_map(|step| &mut step.check) {
            if let Some(command) = self.named_check(check) {
                *check = command.clone();
            }
        }
        if plan.has_checks() {
            self.sandbox.ensure_usable()?;
        }
        plan.checking = plan.has_checks().then_some(Checking {
            folder,
            timeout: self.settings.check_timeout,
        });
        Ok(plan)
    }

    /// Another project's config may lack a name, which must not be run as a command there.
    fn ensure_names_are_known(&self, sop: &Sop) -> Result<()> {
        let named = sop.steps.iter().filter(|step| step.is_check_named);
        let mut names = named.filter_map(|step| step.check.as_deref());
        match names.find(|name| self.named_check(name).is_none()) {
            Some(name) => Err(self.unknown_check(name)),
            None => Ok(()),
        }
    }

    pub(crate) fn ensure_trusted(&self, found: &FoundSop) -> Result<()> {
        if !found.is_untrusted {
            return Ok(());
        }
        let unnamed = found.sop.steps.iter().filter(|step| !step.is_check_named);
        let mut checks = unnamed.filter_map(|step| step.check.as_deref());
        let Some(command) = checks.find(|check| self.named_check(check).is_none()) else {
            return Ok(());
        };
        Err(Error::setup(
            format!(
                "the SOP {} runs `{}`, and is not trusted: it may have come with a repository, or has changed",
                found.describe(),
                text::one_line(command, 100)
            ),
            "the user has to read that file, and then run `rtk config trust` in the repository",
        ))
    }

    /// What a caller who may not name commands may save: `sop` with its checks marked as names.
    pub(crate) async fn fit_to_save(&self, mut sop: Sop) -> Result<Sop> {
        sop.check()?;
        for step in &mut sop.steps {
            step.is_check_named = step.check.is_some();
        }
        self.ensure_names_are_known(&sop)?;
        let name = sop.name.clone();
        let earlier = self
            .with_library(move |library| Ok(library.of_user(&name)))
            .await?;
        ensure_no_check_is_lost(earlier, &sop)?;
        Ok(sop)
    }

    /// For the same caller.
    pub(crate) async fn delete_sop_without_checks(
        &self,
        scope: &ProjectScope,
        name: String,
    ) -> Result<()> {
        self.with_library_in(scope, move |library| {
            ensure_no_check_is_lost(library.get(&name).ok(), &Sop::default())?;
            library.delete(&name)
        })
        .await
    }

    /// An error unless the session's open step has no check, or `output` passes it.
    pub(super) async fn check_step(&self, session: &Session, output: &str) -> Result<()> {
        let step = session.open_step()?;
        if step.check.is_none() {
            return Ok(());
        }
        let Some(check) = session.spec.plan.check_of(step) else {
            return Err(Error::setup(
                "this session's checks were never allowed to run",
                "start a new one",
            ));
        };
        self.protect_checks_in(&check.folder).await?;
        let result = check.run(&session.spec.task, output, &self.sandbox).await?;
        if result.passed {
            return Ok(());
        }
        let said = text::clip_middle(&result.output, SHOWN_OUTPUT_CHARS);
        Err(Error::new(
            ErrorKind::Check,
            format!(
                "the step's check has failed, so nothing was recorded. `{}` said:\n{said}",
                text::one_line(&secrets::scrub(&check.command), 200)
            ),
            "mend what it reports, then submit the step again",
        ))
    }
}

/// Whoever is held to a check must not be able to take it away.
fn ensure_no_check_is_lost(earlier: Option<FoundSop>, later: &Sop) -> Result<()> {
    let Some(earlier) = earlier else {
        return Ok(());
    };
    let is_lost = |check: &&str| !later.checks().any(|kept| kept == *check);
    let Some(lost) = earlier.sop.checks().find(is_lost) else {
        return Ok(());
    };
    Err(Error::usage(
        format!(
            "the SOP {} has the check `{}`, and only the user can take that away",
            earlier.describe(),
            text::one_line(&secrets::scrub_command(lost), 100)
        ),
        "ask the user, or save yours under another name",
    ))
}
