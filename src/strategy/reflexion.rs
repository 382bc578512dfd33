//! Attempt, judge, draw a lesson, and try again. The best attempt wins, not the last.

use serde::{Deserialize, Serialize};

use super::consult::{self, Kit, Solution};
use super::params;
use super::{Best, Detail, Report, Standing, failure_note, put_forward, standing};
use crate::config::Kind;
use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Evidence, Flow, Question, Run};
use crate::text;
use crate::tool::ToolResult;

params! {
    /// Most attempts
    max_attempts: usize = 3, Kind::Whole(1, 100);
    /// Recall lessons from similar past problems
    learn_from_past: bool = true, Kind::Switch;
    /// The score at which an attempt is accepted, when there is no check
    confidence_target: f64 = 0.8, Kind::Number(0.0, 1.0);
    /// Most tool calls in each attempt
    max_tool_calls: usize = 5, Kind::Whole(0, 1000);
}

const LESSON: &str =
    "one or two sentences that would prevent the mistake next time, here and in similar problems";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempts {
    pub(crate) attempts: Vec<Attempt>,
    total_attempts: usize,
    /// Those recalled from memory, then this run's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lessons_learned: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempt {
    pub(crate) number: usize,
    pub(crate) thoughts: Vec<String>,
    pub(crate) answer: String,
    pub(crate) evaluation: String,
    pub(crate) score: Option<f64>,
    pub(crate) was_successful: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reflection: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tool_results: Vec<ToolResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Review {
    evaluation: String,
    score: Option<f64>,
    lesson: Option<String>,
}

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    let mut record = Attempts::default();
    let ending = try_until_settled(run, &params, &mut record, &mut report.best).await;
    report.detail = Detail::Reflexion(Attempts {
        total_attempts: record.attempts.len(),
        ..record
    });
    ending
}

async fn try_until_settled(
    run: &Run,
    params: &Params,
    record: &mut Attempts,
    best: &mut Option<Best>,
) -> Flow<Standing> {
    let mut episodes = Vec::new();
    for lesson in if params.learn_from_past {
        run.recall("recall").await?
    } else {
        Vec::new()
    } {
        run.emit(
            &format!("recall/{}", lesson.episode),
            Event::new(EventKind::Lesson, &lesson.text).of("recalled"),
        );
        record.lessons_learned.push(lesson.text);
        episodes.push(lesson.episode);
    }
    let mut feedback = String::new();
    for number in 1..=params.max_attempts {
        let (key, label) = (format!("attempt/{number}"), format!("a{number}"));
        run.emit(
            &format!("{key}/start"),
            Event::new(
                EventKind::Progress,
                format!("attempt {number} of {}", params.max_attempts),
            ),
        );
        let lessons: String = record
            .lessons_learned
            .iter()
            .map(|lesson| format!("Lesson from an earlier attempt: {lesson}\n"))
            .collect();
        let question = consult::solve(lessons + &feedback, super::direct::INSTRUCTION);
        let mut kit = Kit::new(run, params.max_tool_calls);
        let Some(Solution { thoughts, answer }) = kit
            .consult(
                run,
                &key,
                &if number > 1 {
                    question.varied()
                } else {
                    question
                },
            )
            .await?
        else {
            continue;
        };
        for (thought, index) in thoughts.iter().zip(1..) {
            run.emit(
                &format!("{key}/thought/{index}"),
                Event::new(EventKind::Thought, thought).of(&label),
            );
        }
        let work = format!("Reasoning:\n{}\n{}", thoughts.join("\n"), kit.notes());
        let attempt = record.attempts.push_mut(Attempt {
            number,
            thoughts,
            answer: answer.clone(),
            tool_results: kit.results,
            ..Attempt::default()
        });

        let evidence = put_forward(run, &label, &answer, best).await?;
        let Review {
            evaluation,
            score,
            lesson,
        } = review(run, &key, &work, &answer, &evidence).await?;
        Best::answer(&answer, score, evidence.clone()).challenge(best);
        let settled = standing(
            &evidence,
            score.is_some_and(|score| score >= params.confidence_target),
        );
        let lesson = lesson.filter(|_| settled.is_none());
        if score.is_some() {
            run.emit(
                &format!("{key}/judge"),
                Event::new(EventKind::Evaluation, &evaluation)
                    .of(&label)
                    .scored(score),
            );
        }
        if let Some(lesson) = &lesson {
            run.emit(
                &format!("{key}/lesson"),
                Event::new(EventKind::Lesson, lesson).of(&label),
            );
        }
        if score.is_some() || evidence != Evidence::None {
            episodes.push(run.remember(
                number,
                &answer,
                &evaluation,
                settled.is_some(),
                lesson.as_deref(),
            ));
        }
        feedback = match evidence.failure() {
            Some(output) => failure_note(&answer, output),
            None => {
                format!(
                    "The last attempt answered:\n{}\nIts judge said: {evaluation}\n",
                    text::clip(&answer, 8000)
                )
            }
        };
        (
            attempt.evaluation,
            attempt.score,
            attempt.was_successful,
            attempt.reflection,
        ) = (evaluation, score, settled.is_some(), lesson.clone());
        record
            .lessons_learned
            .extend(lesson.filter(|lesson| !record.lessons_learned.contains(lesson)));
        if let Some(standing) = settled {
            if standing == Standing::Verified {
                run.prove(&episodes);
            }
            return Ok(standing);
        }
    }
    Ok(Standing::Unsettled)
}

/// With evidence there is nothing to judge, only something to learn. Without it, one call does both.
async fn review(
    run: &Run,
    key: &str,
    work: &str,
    answer: &str,
    evidence: &Evidence,
) -> Flow<Review> {
    match evidence {
        Evidence::Passed => Ok(Review {
            evaluation: "the check passed".into(),
            ..Review::default()
        }),
        Evidence::Failed(output) => {
            let shape = Shape::object([("lesson", consult::thought())]);
            let question = Question::new(
                "coach",
                format!("{work}{}", failure_note(answer, output)),
                format!("Find the cause. As the lesson, write {LESSON}."),
                shape,
            );
            let review: Option<Review> = run
                .ask(&format!("{key}/reflect"), &question.sized(512))
                .await?;
            Ok(Review {
                evaluation: output.clone(),
                ..review.unwrap_or_default()
            })
        }
        Evidence::None => {
            let shape = Shape::object([
                ("evaluation", consult::thought()),
                ("score", Shape::Score),
                ("lesson", consult::thought().or_null()),
            ]);
            let instruction = format!(
                "Someone else wrote this attempt. Check it for yourself and look for errors. The score is the chance that \
                 the answer is right and complete. If it is flawed, add a lesson: {LESSON}."
            );
            let question = Question::new(
                "judge",
                format!("{work}Answer:\n{answer}"),
                instruction,
                shape,
            )
            .sized(1024);
            let unjudged = || Review {
                evaluation: "the judge's reply could not be read".into(),
                ..Review::default()
            };
            Ok(run
                .ask(&format!("{key}/judge"), &question)
                .await?
                .unwrap_or_else(unjudged))
        }
    }
}
