//! Judging an attempt, and drawing a lesson from it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::THOUGHT_CHARS;
use crate::agent::{Fault, Question, Received};
use crate::model::shape::Shape;
use crate::run::{Evaluation, Flow, Prompt, Run};
use crate::strategy::failure_note;
use crate::text;

const LESSON_CHARS: usize = 600;
const LESSON: &str =
    "one or two sentences that would prevent the mistake next time, here and in similar problems";

#[derive(Default)]
pub(super) struct Review {
    pub(super) comment: String,
    pub(super) score: Option<f64>,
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
        comment: comment.into(),
        ..Review::default()
    };
    if evaluation.has_passed() {
        return Ok(only("the check passed"));
    }
    if let Some(feedback) = evaluation.failure() {
        if !wants_lesson {
            return Ok(only(feedback));
        }
        let reflection = run
            .ask(
                "reflect",
                &Reflect {
                    work,
                    answer,
                    feedback,
                },
            )
            .await?;
        return Ok(Review {
            lesson: reflection
                .map(|reflection| reflection.lesson)
                .filter(|lesson| !lesson.is_empty()),
            ..only(feedback)
        });
    }
    Ok(match run.ask("judge", &Judge { work, answer }).await? {
        Some(opinion) => Review {
            comment: opinion.evaluation,
            score: Some(opinion.score),
            lesson: opinion.lesson,
        },
        None => only("the judge's reply could not be read"),
    })
}

struct Reflect<'a> {
    work: &'a str,
    answer: &'a str,
    feedback: &'a str,
}

#[derive(Deserialize, JsonSchema)]
struct Reflection {
    lesson: String,
}

impl Question for Reflect<'_> {
    const KIND: &'static str = "reflect";
    const VERSION: u32 = 1;
    type Reply = Reflection;

    fn prompt(&self) -> Prompt {
        let instruction = format!("Find the cause. Then reply with only the lesson: {LESSON}.");
        Prompt {
            role: "coach".into(),
            notes: format!("{}{}", self.work, failure_note(self.answer, self.feedback)),
            instruction,
            size: 768,
            names_check: true,
            is_dispensable: true,
            ..Prompt::default()
        }
    }

    /// A lesson goes into later prompts, of other runs too, so it is kept short and without code.
    fn read(&self, received: &Received<'_>) -> Result<Reflection, Fault> {
        let text = received.prose()?;
        let prose: Vec<&str> = text.split("```").step_by(2).collect();
        let lesson = text::one_line(&prose.join(" "), LESSON_CHARS);
        Ok(Reflection { lesson })
    }
}

struct Judge<'a> {
    work: &'a str,
    answer: &'a str,
}

#[derive(Deserialize, JsonSchema)]
struct Opinion {
    #[schemars(length(max = THOUGHT_CHARS))]
    evaluation: String,
    score: f64,
    #[schemars(length(max = THOUGHT_CHARS))]
    lesson: Option<String>,
}

impl Question for Judge<'_> {
    const KIND: &'static str = "judge";
    const VERSION: u32 = 1;
    type Reply = Opinion;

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
        Some(Shape::of::<Self::Reply>())
    }
}
