//! One plain call to each of several models. None sees another's reply.

use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout};
use super::solve::plain_call;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Flow, Halt, Milestone, Run};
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
    models: &[ModelChoice],
    max_tool_calls: usize,
    opinions: &mut Vec<Opinion>,
    best: &mut Best,
) -> Flow<Status> {
    let asking = models.iter().zip(1..).map(|(model, number)| async move {
        let scope = run.scope(&format!("opinion/{number}"), run.brief());
        let solution = plain_call(&scope, max_tool_calls, Some(model)).await?;
        if let Some(solution) = &solution {
            scope.report(
                "answer",
                Milestone::Answered {
                    node: &model.0,
                    answer: &solution.answer,
                },
            );
        }
        Ok((solution.map(|solution| solution.answer), scope.authors()))
    });
    let replies = run.all(asking.collect()).await;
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
        examine(run, opinions, best).await?;
        status = best
            .0
            .as_ref()
            .and_then(|best| Status::of(&best.evaluation, is_whole));
    } else if opinions.iter().any(|opinion| opinion.answer.is_some()) {
        let section = |opinion: &Opinion| format!("## {}\n\n{}", opinion.author(), opinion.text());
        let sections: Vec<String> = opinions.iter().map(section).collect();
        best.offer(Candidate::answer(
            &sections.join("\n\n"),
            Evaluation::default(),
        ));
    }
    match replies.into_iter().find_map(Result::err) {
        Some(halt) => Err(halt),
        None => Ok(status.unwrap_or(Status::Unsettled)),
    }
}

/// Backwards, since among equals the later offer wins.
async fn examine(run: &Run, opinions: &mut [Opinion], best: &mut Best) -> Flow<()> {
    for opinion in opinions.iter_mut().rev() {
        let Some(answer) = &opinion.answer else {
            continue;
        };
        let evaluation = run.examine(&opinion.model.0, answer).await;
        best.offer(Candidate::answer(
            answer,
            evaluation.clone().unwrap_or_default(),
        ));
        opinion.passed = evaluation?.passed;
    }
    Ok(())
}

pub(super) fn cards(opinions: &[Opinion]) -> Cards {
    let card = |(opinion, number): (&Opinion, usize)| {
        Card::new(format!("o{number}"), opinion.author(), opinion.text()).note(
            "check",
            opinion
                .passed
                .map(|passed| if passed { "passed" } else { "failed" }),
        )
    };
    Cards::new(Layout::List, opinions.iter().zip(1..).map(card).collect())
}
