//! What the tests say of an agent's work.

use std::time::Duration;

use super::Task;
use super::work::Base;
use crate::clients::hooks::PATIENCE;
use crate::engine::{Engine, Job, Watch};
use crate::report::review::{Format, Review};
use crate::store::Status;
use crate::task::verify::{self, VerifyRequest};
use crate::task::{Detail, Request};
use crate::{Error, Result};

/// Of the client's patience, for cleaning up after a check that has run out of time.
const RESERVE: Duration = Duration::from_secs(30);

pub(super) enum Finding {
    Nothing,
    /// What may be right, such as a changed test, and is for the user to judge.
    News(String),
    Harm(Task),
}

pub(super) async fn since(
    base: Base,
    check: &str,
    engine: &Engine,
    watch: Watch,
) -> Result<Finding> {
    let job = Job::of(
        Request::Verify(VerifyRequest::Tree(base.commit, base.uncommitted)),
        verify::PROBLEM,
    )
    .with("check", check)
    .with("timeout", (PATIENCE - RESERVE).as_secs());
    let outcome = engine
        .drive(engine.start(job).await?, watch)
        .await?
        .into_outcome();
    let shown_by = format!("rtk runs show {}", outcome.run_id);
    let unfinished = |cause: &str| Error::setup(cause, format!("see `{shown_by}`"));
    let (Detail::Verify(verification), Some(review), true) = (
        &outcome.detail,
        Review::of(&outcome),
        outcome.status.is_final(),
    ) else {
        return Err(outcome
            .error
            .clone()
            .unwrap_or_else(|| unfinished("the check was stopped, or took too long")));
    };
    let tests = &verification.proof.tests;
    let (harmed, tally) = (
        Vec::from_iter(&tests.broken | &tests.weakened),
        tests.tally(),
    );
    match outcome.status {
        Status::Unsettled if harmed.is_empty() => {
            Err(unfinished("the check fails with and without it"))
        }
        Status::Unsettled => Ok(Finding::Harm(Task {
            names: harmed,
            for_user: format!("its work has harmed tests ({tally}): {shown_by}"),
            for_agent: format!(
                "The tests were run with and without your change:\n\n{}\n\nMend the code, and do not loosen, skip or remove \
                 a test. If a test itself is wrong, was failing before you began, or is of something that you were asked to \
                 rename or remove, leave things as they are and tell the user.",
                console::strip_ansi_codes(&review.render(Format::Text))
            ),
        })),
        _ => {
            let mut news = verification.proof.objections();
            if base.is_merged && !tests.still_failing.is_empty() {
                news.push(format!(
                    "tests fail after its merge with others' work: {tally}"
                ));
            }
            Ok(match news.join("; ") {
                none if none.is_empty() => Finding::Nothing,
                all => Finding::News(format!("look at the agent's work ({all}): {shown_by}")),
            })
        }
    }
}
