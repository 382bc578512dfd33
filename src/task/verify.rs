//! What the tests prove about the change in a repository. No model is asked.

use serde::{Deserialize, Serialize};

use super::proof::{Doubt, Odds, Proof, Seen, Trees};
use super::{Detail, OwnPlan, Plan, Report, Setup, Task, WorksOn, tree};
use crate::Result;
use crate::check::{CheckResult, telling_line};
use crate::config::Kind;
use crate::diff::Repository;
use crate::repo::{Age, Patch, Protection, Purpose, Uncommitted};
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Run};
use crate::store::Status;
use crate::stored::is_default;
use crate::strategy::cards::{Card, Cards, Layout, ToCards};
use crate::strategy::{Descriptor, Param, Parameters, parameters};
use crate::sync::blocking;

pub(crate) const PROBLEM: &str = "What do the tests prove about this change?";

parameters! {
    struct Verify {
        /// Take the results that an earlier run has got for the same tree
        reuse: bool = true, Kind::Switch, mcp: Unlisted;
    }
}

parameters! {
    struct Sides {
        /// More files that count as the tests' settings
        protect: Vec<String> = Vec::new(), Kind::Names, value_name: Some("GLOB");
        /// Tests and settings that the change is meant to loosen or remove
        allow: Vec<String> = Vec::new(), Kind::Names, value_name: Some("GLOB");
    }
}

/// Where the change begins.
#[derive(Clone, Debug)]
pub(crate) enum VerifyRequest {
    /// Where the branch has left this branch or commit. None stands for the default branch.
    Fork(Option<String>),
    /// At just this commit or tree, with what was there besides.
    Tree(String, Uncommitted),
}

impl Default for VerifyRequest {
    fn default() -> Self {
        Self::Fork(None)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct VerifyPlan {
    /// The commit at which the branch has left its base.
    base: String,
    /// It is not written down, since it may hold secrets. A resumed run goes by the commit alone.
    #[serde(skip)]
    uncommitted: Uncommitted,
    #[serde(flatten)]
    protection: Protection,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Verification {
    base: String,
    /// Those that have changed.
    pub(crate) files: Vec<String>,
    #[serde(flatten)]
    pub(crate) proof: Proof,
    /// With the change.
    pub(crate) check_passed: Option<bool>,
    /// All of it is an earlier run's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reused: bool,
}

impl OwnPlan for VerifyPlan {
    fn has_questions(&self) -> bool {
        false
    }
}

impl Task for Verify {
    const DESCRIPTOR: Descriptor = Descriptor::named("verify");
    const WORKS_ON: WorksOn = WorksOn::Request;
    const OPTIONS: &[&[Param]] = &[Sides::PARAMS];
    const HAS_MODEL: bool = false;

    type Request = VerifyRequest;
    type Plan = VerifyPlan;
    type Detail = Verification;

    async fn plan(
        &self,
        request: VerifyRequest,
        _: Option<VerifyPlan>,
        setup: &mut Setup<'_>,
    ) -> Result<VerifyPlan> {
        tree::ensure_checked("verify", setup)?;
        let Sides { protect, allow } = Sides::read(setup.values)?;
        let config = setup.project.tree(setup.places)?;
        let folder = config.root.join(&config.working);
        let (base, uncommitted) = match request {
            VerifyRequest::Tree(commit, uncommitted) => (commit, uncommitted),
            VerifyRequest::Fork(base) => {
                let fork = move || Ok(Repository::around(&folder)?.base(base.as_deref())?.fork);
                (blocking(fork).await?, Uncommitted::default())
            }
        };
        let protection = tree::protection(protect, allow, &config, setup.check)?;
        setup.resources.workspace = Some(config);
        Ok(VerifyPlan {
            base,
            uncommitted,
            protection,
        })
    }

    async fn run(&self, own: &VerifyPlan, _: &Plan, run: &Run) -> Report {
        let mut result = Verification {
            base: own.base.clone(),
            ..Verification::default()
        };
        let ending = self.judge(own, run, &mut result).await;
        let answer =
            (ending.is_ok()).then(|| Candidate::answer(&result.summary(), Evaluation::default()));
        Report::new(ending, Best(answer), Detail::Verify(result))
    }

    fn evidence(status: Status, _: Option<&str>) -> Option<&'static str> {
        match status {
            Status::Verified => {
                Some("verified (a test fails without the change, and passes with it)")
            }
            Status::Answered => {
                Some("answered (nothing is broken, but the change is not verified)")
            }
            Status::Unsettled => Some("unsettled (the tests do not bear the change out)"),
            _ => None,
        }
    }
}

impl Verify {
    /// Only what has passed is kept, since a failure may be mended outside the tree, by installing something.
    async fn judge(&self, plan: &VerifyPlan, run: &Run, result: &mut Verification) -> Flow<Status> {
        let undo = run.undo(&plan.base, &plan.uncommitted).await?;
        result.files = [undo.patch.paths(), undo.submodules.clone()].concat();
        if result.files.is_empty() {
            return Ok(Status::Answered);
        }
        let (held, roles) = (Patch::default(), plan.protection.roles());
        let trees = Trees::of(run, &roles, &undo.patch.reversed(), Age::New);
        let (new_key, old_key) = (
            run.conditions_with(&held).await?,
            run.conditions_with(&trees.old).await?,
        );
        let key = format!(
            "{new_key}/{old_key}/{}",
            crate::text::digest(&[&serde_json::json!(plan).to_string()])
        );
        if let Some((status, kept)) = run.kept(&key, self.reuse).await? {
            *result = Verification {
                reused: true,
                ..kept
            };
            return Ok(status);
        }

        let first = run.try_patch("new", &held, Purpose::Baseline);
        let new = self
            .kept_or(run, &new_key, "with the change", first)
            .await?;
        // A test may only have been slow, so this run has the whole time limit.
        let second = run.try_patch("old", &trees.old, Purpose::Attempt);
        let old = self.kept_or(run, &old_key, "without it", second).await?;
        result.check_passed = Some(new.passed);
        let has_run_no_test = new.test_results.is_some()
            && !new
                .test_names()
                .any(|test| Seen::of(test, &new) != Seen::Skipped);
        let mut comparison = trees.compare(&old, new).await?;
        comparison
            .proof
            .doubts
            .extend(undo.submodules.into_iter().map(|path| Doubt {
                text: "this submodule has changed, and was tested only as it now is".into(),
                file: Some(path),
                line: None,
            }));
        let status = comparison
            .conclude(Odds {
                tries: 1,
                passes: 1,
            })
            .await?;
        result.proof = comparison.proof;
        if has_run_no_test && status == Status::Answered {
            let doubt = Doubt::of_all("the check has run no test".into());
            result.proof.doubts.push(doubt);
        }
        if status.is_success()
            && result.check_passed == Some(true)
            && result.proof.tests.flaky.is_empty()
        {
            run.keep(&key, (status, result.clone())).await;
        }
        Ok(status)
    }

    async fn kept_or(
        &self,
        run: &Run,
        key: &str,
        node: &str,
        check: impl Future<Output = Flow<CheckResult>>,
    ) -> Flow<CheckResult> {
        let result = match run.kept(key, self.reuse).await? {
            Some(kept) => kept,
            None => check.await?,
        };
        if result.passed {
            run.keep(key, result.clone()).await;
        }
        let failure = (!result.passed).then(|| telling_line(&result.output));
        run.report(
            &format!("check/{node}"),
            Event::check(node, failure.as_deref()),
        );
        Ok(result)
    }
}

impl Verification {
    pub(crate) fn summary(&self) -> String {
        match self.files.is_empty() {
            true => "nothing has changed".into(),
            false => self.proof.tests.tally(),
        }
    }
}

impl ToCards for Verification {
    fn cards(&self, _: Option<&str>) -> Cards {
        let lists = self
            .proof
            .tests
            .named()
            .into_iter()
            .filter(|(_, tests)| !tests.is_empty());
        let cards = lists.map(|(name, tests)| {
            Card::new(name.replace(' ', "_"), name, itertools::join(tests, "\n"))
        });
        Cards {
            facts: self
                .proof
                .doubts
                .iter()
                .map(|doubt| ("doubt", doubt.in_words()))
                .collect(),
            ..Cards::new(Layout::List, cards.collect())
        }
    }
}
