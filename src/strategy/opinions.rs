//! One plain call to each of several models. None sees another's reply.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout};
use super::direct::Direct;
use super::examine_and_offer;
use super::solve::plain_call;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Halt, Run};
use crate::store::Status;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Opinion {
    model: ModelChoice,
    /// As `provider:model`. It is another where a fall-back has stood in.
    answered_by: Option<String>,
    answer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    passed: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Opinion {
    fn author(&self) -> &str {
        self.answered_by.as_deref().unwrap_or(&self.model.0)
    }

    fn text(&self) -> String {
        match (&self.answer, &self.error) {
            (Some(answer), _) => answer.trim_end().into(),
            (None, Some(error)) => format!("(no answer: {error})"),
            (None, None) => "(no answer)".into(),
        }
    }
}

/// A person gets them all, each under its author. A program gets the first that it accepts.
pub(super) async fn compare(
    run: &Run,
    params: &Direct,
    opinions: &mut Vec<Opinion>,
    best: &mut Best,
) -> Flow<Status> {
    let models = &params.models;
    let asking = models.iter().zip(1..).map(|(model, number)| async move {
        let scope = run.within(&format!("opinion/{number}"));
        let solution = plain_call(&scope, params.max_tool_calls, Some(model)).await?;
        let answer = solution.map(|solution| solution.answer);
        if let Some(answer) = &answer {
            scope.report("answer", Event::answer(&model.0, answer));
        }
        Ok((answer, scope.authors()))
    });
    let replies = run.all(asking).await;
    for (model, reply) in models.iter().zip(&replies) {
        let (answer, answered_by) = reply.clone().unwrap_or_default();
        let error = match reply {
            Err(Halt::Provider(failed)) => Some(failed.error.message.clone()),
            _ => None,
        };
        opinions.push(Opinion {
            model: model.clone(),
            answered_by,
            answer,
            passed: None,
            error,
        });
    }
    let is_whole = opinions.iter().all(|opinion| opinion.answer.is_some());
    let mut status = is_whole.then_some(Status::Answered);
    if run.brief().is_examined() {
        // Backwards, since among equals the later offer wins.
        for opinion in opinions.iter_mut().rev() {
            if let Some(answer) = &opinion.answer {
                let evaluation = examine_and_offer(run, &opinion.model.0, answer, best).await?;
                opinion.passed = evaluation.passed;
            }
        }
        let best = best.0.as_ref();
        status = best.and_then(|best| Status::of(&best.evaluation, is_whole));
    } else if opinions.iter().any(|opinion| opinion.answer.is_some()) {
        let section = |opinion: &Opinion| format!("## {}\n\n{}", opinion.author(), opinion.text());
        let all = opinions.iter().map(section).join("\n\n");
        best.offer(Candidate::answer(&all, Evaluation::default()));
    }
    match replies.into_iter().find_map(Result::err) {
        Some(halt) => Err(halt),
        None => Ok(status.unwrap_or(Status::Unsettled)),
    }
}

pub(super) fn cards(opinions: &[Opinion]) -> Cards {
    let card = |(opinion, number): (&Opinion, usize)| {
        Card::new(format!("o{number}"), opinion.author(), opinion.text()).checked(opinion.passed)
    };
    Cards::new(Layout::List, opinions.iter().zip(1..).map(card).collect())
}
