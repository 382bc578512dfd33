//! Starts with one call, and spends more only where something can tell a better answer: a check, or a second method.

mod cross_check;
mod retry;

use serde::{Deserialize, Serialize};

use self::cross_check::CrossCheck;
use super::{Algorithm, Detail, Plan, Report, Task};
use crate::config::Kind;
use crate::run::{Event, EventKind, Run};
use crate::store::Status;
use crate::strategy::ballot::{Ballot, Sample};
use crate::strategy::cards::{Cards, ToCards};
use crate::strategy::{Descriptor, Offer, parameters};

parameters! {
    struct Auto {
        /// Take the first answer, without a program to compare it with
        quick_select: bool = false, Kind::Switch, untrusted: Free, mcp: DescribedAs("Skip the cross-check");
        /// Most answers and programs
        max_samples: usize = 8, Kind::Whole(1, 1000), untrusted: Narrow, mcp: Unlisted;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Selection {
    method: How,
    pub(crate) reason: String,
}

/// What has decided how much to do.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum How {
    /// The first answer, by its kind.
    Answer,
    Check,
    /// Stored runs have these two.
    Cues,
    Model,
}

/// Its result is that of the strategy which it has come to, but a stored run may have ended before any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Undecided {}

impl ToCards for Undecided {
    fn cards(&self, _: Option<&str>) -> Cards {
        Cards::default()
    }
}

impl Task for Auto {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Answer in one call, and do more only where that pays",
            example: "\"What is 47 * 86?\"",
            advice: "Answer a hard problem, cross-checked by a program where it can be. Start here when unsure.",
        }),
        has_tools_by_default: true,
        ..Descriptor::named("auto")
    };
    const DELEGATES: &[Algorithm] = &[Algorithm::Sequential, Algorithm::Program];

    type Request = ();
    type Plan = ();
    type Detail = Undecided;

    async fn run(&self, (): &(), plan: &Plan, run: &Run) -> Report {
        let sequential = plan.params.sequential.clone().unwrap_or_default();
        let first = sequential.first_answer(run).await;
        let is_examined = run.brief().is_examined();
        let selected = |report: Report, reason: &str| Report {
            selection: Some(Selection {
                method: if is_examined { How::Check } else { How::Answer },
                reason: reason.into(),
            }),
            ..report
        };
        let announce = |reason| {
            let event = Event::of_node(EventKind::Progress, "auto", reason);
            run.report("selected", event);
        };
        let Ok(status) = &first.ending else {
            return Report::new(first.ending, first.best, first.detail.into());
        };
        let answer = first.best.0.as_ref();
        let mut ballot = Ballot::default();
        ballot.cast(Sample::first(run, answer, first.detail.thoughts()));
        let (most, tool_calls) = (self.max_samples, sequential.max_tool_calls);
        let text = answer.map(|answer| answer.text.as_str());
        let cross_check = CrossCheck::of(run, plan, text, &first.detail.tool_results);
        let more = match cross_check.filter(|_| !self.quick_select) {
            _ if most == 1 => None,
            _ if *status == Status::Unsettled
                && (answer.is_some() || (is_examined && run.has_run_out_of_room())) =>
            {
                let reason =
                    "the first answer has failed, so it is mended once, and then tried afresh";
                announce(reason);
                let ending = retry::until_accepted(run, &mut ballot, most, tool_calls).await;
                Some((ending, reason))
            }
            Some(cross_check) => {
                let reason = "the result may be computed, so a program is asked for it too";
                announce(reason);
                let ending = cross_check.settle(&mut ballot, most).await;
                ending.transpose().map(|ending| (ending, reason))
            }
            None => None,
        };
        if let Some((ending, reason)) = more {
            let mut best = ballot.winner();
            // A share of the votes says nothing beside a check, or of an answer that stands alone.
            if let Some(best) = best
                .0
                .as_mut()
                .filter(|_| is_examined || ballot.lead()[0] < 2)
            {
                best.evaluation.score = None;
            }
            return selected(Report::new(ending, best, Detail::Vote(ballot)), reason);
        }
        let reason = match status {
            _ if run.is_handed_over() => "an earlier model has left it unsettled",
            _ if most == 1 || self.quick_select => "only one answer was asked for",
            Status::Unsettled => "the first call has given no answer",
            Status::Verified => "the first answer has passed the check",
            _ => "there is no second way to this answer, so one call is all that pays",
        };
        selected(
            Report::new(first.ending, first.best, first.detail.into()),
            reason,
        )
    }
}
