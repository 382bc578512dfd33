//! A model's grade. It is a stored run like any other, and is not told whose answer it reads.

use serde::Deserialize;
use serde_json::json;

use super::grade::{Mark, has_provider_failed};
use super::tasks::Task;
use super::{Grade, Grading, name_model};
use crate::engine::{Engine, Job, Terms, Watch};
use crate::task::Algorithm;
use crate::{Result, text};

const BY_REFERENCE: &str = "Does the answer to this task say the same as one of the right answers? Its wording, language \
    and notation do not matter. It is wrong if it hedges between several, or gives another. Do not solve the task yourself.";
const BY_RUBRIC: &str = "Does the answer to this task meet all of the following rubric?";
const HOW: &str = "Give your reason in one sentence, and then the grade: correct, wrong, or unsure if you cannot tell.";

#[derive(Deserialize)]
struct Ruling {
    reason: String,
    grade: String,
}

pub(super) async fn ask(
    grading: &Grading,
    task: &Task,
    answer: &str,
    engine: &Engine,
    watch: &Watch,
) -> Result<Mark> {
    let question = match &grading.rubric {
        Some(rubric) => format!("{BY_RUBRIC}\n\n{rubric}\n\n{HOW}"),
        None => format!("{BY_REFERENCE} {HOW}"),
    };
    let mut job = Job::new(Algorithm::Sequential, question).with_context("the task", &task.problem);
    for right in &task.accepted {
        job = job.with_context("a right answer", right);
    }
    job = job.with_context("the answer to grade", answer);
    job.arguments = grading.arguments.clone();
    // A reply that does not fit the schema is sent back once.
    job.arguments.insert("max_thoughts".into(), 2.into());
    if let Some(judge) = &grading.judge {
        name_model(&mut job.arguments, judge, engine.providers().await);
    }
    job.schema = Some(json!({
        "type": "object",
        "properties": {"reason": {"type": "string"}, "grade": {"enum": ["correct", "wrong", "unsure"]}},
        "required": ["reason", "grade"],
    }));
    if let Some(forgotten) = &grading.forgotten {
        // Arms that give the same answer share a grade, which only the first may forget.
        let mut forgotten = forgotten.lock().await;
        if forgotten.insert(text::digest(&[
            &task.problem,
            answer,
            &task.accepted.concat(),
        ])) {
            engine.forget_trial(job.clone(), &Terms::default()).await?;
        }
    }
    let outcome = (engine
        .trial(job.clone(), &Terms::default(), watch.clone())
        .await?)
        .outcome;
    has_provider_failed(&outcome).map_err(|error| error.at("the judge"))?;
    let ruling = (outcome.final_answer.as_deref()).and_then(|json| serde_json::from_str(json).ok());
    let Some(Ruling { reason, grade }) = ruling else {
        engine.forget_trial(job, &Terms::default()).await?;
        let cause = outcome
            .error
            .map_or("its reply held none".into(), |error| error.message);
        return Ok(Mark {
            judge_said: Some(format!("the judge gave no grade: {cause}")),
            judge_usage: outcome.usage,
            ..Grade::ProviderFailure.into()
        });
    };
    Ok(Mark {
        grade: match grade.as_str() {
            "correct" => Grade::Correct,
            "wrong" => Grade::Wrong,
            _ => Grade::Unsure,
        },
        check_output: None,
        judge_said: Some(reason),
        judge_usage: outcome.usage,
    })
}
