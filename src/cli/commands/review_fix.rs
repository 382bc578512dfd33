//! `rtk review --fix`: a review, and then a run of `fix` on what that has proven.

use serde::Serialize;

use super::Exit;
use crate::cli::flags::OutputArgs;
use crate::cli::outcome::{self, Presentation};
use crate::cli::ui::{self, Ui};
use crate::cli::{patches, signals};
use crate::engine::{Engine, Job, Outcome};
use crate::report::review::{Format, Review};
use crate::strategy::Parameters;
use crate::task::fix::FixRequest;
use crate::task::review::Handover;
use crate::task::{Detail, Options, Request};

/// The shared arguments that only the review is meant by.
const OF_REVIEW: [&str; 2] = ["fail_on", "enable_tools"];

#[derive(Serialize)]
struct Both<'a> {
    #[serde(flatten)]
    review: &'a Outcome,
    fix: &'a Outcome,
}

pub(super) async fn run(
    engine: &Engine,
    job: Job,
    applies: bool,
    output: &OutputArgs,
    ui: Ui,
) -> Exit {
    let prepared = signals::unless_interrupted(engine.start(job.clone())).await?;
    let presentation = Presentation::of(&prepared, output, ui);
    let reviewed = outcome::follow(engine, prepared, output, None, ui).await?;
    let review = &reviewed.outcome;
    let is_json = ui.json || output.jsonl;
    let shown = Review::of(review).filter(|_| !is_json && review.question.is_none());
    if let Some(shown) = &shown {
        ui::write_err(&shown.render(Format::Text));
        presentation.close(review);
    }
    let handover = match (&review.judgement, &review.detail) {
        (Some(judgement), Detail::Review(coverage)) => Handover::of(judgement, coverage),
        _ => None,
    };
    let Some(handover) = handover else {
        ui.note("nothing is proven, so there is nothing to fix");
        return Ok(match shown.is_some() {
            true => review.exit_code,
            false => presentation.show(engine, review.clone()),
        });
    };

    let is_all = handover.is_all;
    let job = job_for_fix(job, handover, applies);
    let mut prepared = signals::unless_interrupted(engine.start(job)).await?;
    prepared.share_budget_with(&reviewed);
    let fixed = outcome::follow(engine, prepared, output, None, ui).await?;
    let (mut review, mut fix) = (reviewed.into_outcome(), fixed.into_outcome());
    let is_mended = is_all && fix.applied;
    let code_of_fix = if is_json {
        patches::fit_to_pipe(&mut fix, &engine.config.places, presentation.is_stored);
        fix.exit_code
    } else {
        presentation.show(engine, fix.clone())
    };
    // Exit 0 says that the files are fit to be merged, which a patch on stdout does not make them.
    if code_of_fix != 0 || is_mended {
        review.exit_code = code_of_fix;
    }
    let both = Both {
        review: &review,
        fix: &fix,
    };
    if output.jsonl {
        outcome::print_last_line(&both);
    } else if ui.json {
        ui.print_json(&both);
    }
    Ok(review.exit_code)
}

fn job_for_fix(review: Job, handover: Handover, applies: bool) -> Job {
    let mut arguments = review.arguments;
    let is_shared = |name: &str| Options::PARAMS.iter().any(|param| param.name == name);
    arguments.retain(|name, _| is_shared(name) && !OF_REVIEW.contains(&name.as_str()));
    arguments.insert("apply".into(), applies.into());
    let tests = handover.tests;
    Job {
        arguments,
        context: review.context,
        unsaved: review.unsaved,
        ..Job::of(Request::Fix(FixRequest { tests }), handover.problem)
    }
}
