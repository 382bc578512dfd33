//! After a failed answer: one repair, and then fresh tries. Later repairs mend little, and cost more than a fresh try.

use crate::run::{Flow, Run, Spread};
use crate::store::Status;
use crate::strategy::ballot::{Ballot, Sample};
use crate::strategy::solve::Solve;
use crate::strategy::{failure_note, fresh_at_once};

/// `ballot` holds the answer that has failed.
pub(super) async fn until_accepted(
    run: &Run,
    ballot: &mut Ballot,
    most_samples: usize,
    max_tool_calls: usize,
) -> Flow<Status> {
    while ballot.samples().len() < most_samples {
        let (notes, size) = match ballot.samples() {
            [
                Sample {
                    answer: Some(answer),
                    evaluation,
                    ..
                },
            ] => {
                let failure = failure_note(answer, &evaluation.feedback);
                (failure + "Find the mistake, and answer again.", 1)
            }
            _ => (String::new(), fresh_at_once(run)),
        };
        let question = &Solve {
            form: run.brief().form(),
            notes,
            spread: Spread::Wide,
            is_sample: true,
            is_repeated: true,
            ..Solve::default()
        };
        let draw = |number| async move {
            let scope = run.within(&format!("sample/{number}"));
            Sample::draw(&scope, number, question, max_tool_calls).await
        };
        let numbers = (ballot.samples().len() + 1..=most_samples).take(size);
        let drawn = run.all(numbers.map(draw)).await;
        let is_accepted = |sample: &Sample| sample.answer.is_some() && sample.passed != Some(false);
        if ballot.take_batch(run, drawn, is_accepted).await? {
            return Ok(match run.brief().checked {
                true => Status::Verified,
                false => Status::Answered,
            });
        }
    }
    Ok(Status::Unsettled)
}
