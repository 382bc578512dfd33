//! Judging an attempt, and drawing a lesson from it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::{Fault, Question, Received, THOUGHT_CHARS};
use crate::model::shape::Shape;
use crate::run::{Evaluation, Flow, Prompt, Run};
use crate::strategy::failure_note;
use crate::text;

const LESSON_CHARS: usize = 600;
const LESSON: &str =
    "one or two sentences that would prevent the mistake next time, here and in similar problems";

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Review {
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) evaluation: String,
    /// Only a judge gives one.
    pub(super) score: Option<f64>,
    #[schemars(length(max = THOUGHT_CHARS))]
    pub(super) lesson: Option<String>,
}

/// With evidence there is nothing to judge, only something to learn. Without it, one call does both.
pub(super) async fn review(
    run: &Run,
    work: &str,
    answer: &str,
    evaluation: &Evaluation,
    wants_lesson: bool,
) -> Flow<Review> {
    let only = |comment: &str| Review {
        evaluation: comment.into(),
        ..Review::default()
    };
    if evaluation.has_passed() {
        return Ok(only("the check passed"));
    }
    let Some(feedback) = evaluation.failure() else {
        let judged = run.ask("judge", &Judge { work, answer }).await?;
        return Ok(judged.unwrap_or_else(|| only("the judge's reply could not be read")));
    };
    let mut review = only(feedback);
    if wants_lesson {
        let notes = format!("{work}{}", failure_note(answer, feedback));
        let lesson = run.ask("reflect", &Reflect { notes }).await?;
        review.lesson = lesson.filter(|lesson| !lesson.is_empty());
    }
    Ok(review)
}

struct Reflect {
    /// The attempt, and what the check said of it.
    notes: String,
}

impl Question for Reflect {
    const KIND: &'static str = "reflect";
    type Reply = String;

    fn prompt(&self) -> Prompt {
        let instruction = format!("Find the cause. Then reply with only the lesson: {LESSON}.");
        Prompt {
            role: "coach".into(),
            notes: self.notes.clone(),
            instruction,
            size: 768,
            names_check: true,
            is_dispensable: true,
            ..Prompt::default()
        }
    }

    /// A lesson goes into later prompts, of other runs too, so it is kept short and without code.
    fn read(&self, received: &Received<'_>) -> Result<String, Fault> {
        let text = received.prose()?;
        let prose: Vec<&str> = text.split("```").step_by(2).collect();
        Ok(text::one_line(&prose.join(" "), LESSON_CHARS))
    }
}

struct Judge<'a> {
    work: &'a str,
    answer: &'a str,
}

impl Question for Judge<'_> {
    const KIND: &'static str = "judge";
    type Reply = Review;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "judge".into(),
            is_repeated: true,
            notes: format!("{}Answer:\n{}", self.work, self.answer),
            instruction: format!(
                "Someone else wrote this attempt. Check it for yourself and look for errors. The score is the chance that \
                 the answer is right and complete. If it is flawed, add a lesson: {LESSON}."
            ),
            size: 1024,
            ..Prompt::default()
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Self::Reply, Fault> {
        received.json()
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::of::<Review>().requiring("score"))
    }
}
