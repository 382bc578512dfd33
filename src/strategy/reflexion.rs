//! Attempt, judge, draw a lesson, and try again. The best attempt wins, not the last.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::{Solve, THOUGHT_CHARS};
use super::tool_loop::ToolLoop;
use super::{
    Descriptor, Detail, Method, Offer, Report, SHOWN_ANSWER_CHARS, Standing, Strategy,
    failure_note, parameters, put_forward,
};
use crate::config::Kind;
use crate::run::{
    Best, Candidate, Evaluation, Flow, JudgedAttempt, Milestone, Prompt, Question, Run,
};
use crate::text;
use crate::tool::ToolResult;

const LESSON: &str =
    "one or two sentences that would prevent the mistake next time, here and in similar problems";

parameters! {
    struct Reflexion {
        /// Most attempts
        max_attempts: usize = 3, Kind::Whole(1, 100);
        /// Recall lessons from similar past problems
        learn_from_past: bool = true, Kind::Switch;
        /// The score at which an attempt is accepted, when there is no check
        confidence_target: f64 = 0.8, Kind::Number(0.0, 1.0);
        /// Most tool calls in each attempt
        max_tool_calls: usize = 5, Kind::Whole(0, 1000);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempts {
    attempts: Vec<Attempt>,
    total_attempts: usize,
    /// Those recalled from memory, then this run's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lessons_learned: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Attempt {
    number: usize,
    thoughts: Vec<String>,
    answer: String,
    evaluation: String,
    score: Option<f64>,
    was_successful: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_results: Vec<ToolResult>,
}

impl Strategy for Reflexion {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Attempt, judge, learn a lesson and try again",
            example: "\"Write a regex for ISO dates\" --check ./test.sh",
            advice: "Attempt, judge and retry with lessons. For one right answer that is easy to get wrong; best with a check.",
        }),
        uses_memory: true,
        ..Descriptor::named("reflexion")
    };

    type Detail = Attempts;

    async fn reason(&self, run: &Run, _: &Method) -> Report {
        let mut learner = Learner {
            run,
            params: self,
            record: Attempts::default(),
            episodes: Vec::new(),
            feedback: String::new(),
            best: Best::default(),
        };
        let ending = learner.try_until_settled().await;
        learner.record.total_attempts = learner.record.attempts.len();
        Report::new(ending, learner.best, Detail::Reflexion(learner.record))
    }
}

struct Learner<'a> {
    run: &'a Run,
    params: &'a Reflexion,
    record: Attempts,
    /// The ids of the episodes whose lessons the attempts have seen.
    episodes: Vec<String>,
    /// What the next attempt is told of the last.
    feedback: String,
    best: Best,
}

impl Learner<'_> {
    async fn try_until_settled(&mut self) -> Flow<Standing> {
        if self.params.learn_from_past {
            for lesson in self.run.recall("recall").await? {
                let milestone = Milestone::Lesson {
                    node: "recalled",
                    text: &lesson.text,
                };
                self.run
                    .report(&format!("recall/{}", lesson.episode), milestone);
                self.record.lessons_learned.push(lesson.text);
                self.episodes.push(lesson.episode);
            }
        }
        for number in 1..=self.params.max_attempts {
            let Some(standing) = self.attempt(number).await? else {
                continue;
            };
            if standing == Standing::Verified {
                self.run.prove(self.episodes.clone()).await;
            }
            return Ok(standing);
        }
        Ok(Standing::Unsettled)
    }

    /// None when the attempt settles nothing.
    async fn attempt(&mut self, number: usize) -> Flow<Option<Standing>> {
        let scope = &self
            .run
            .scope(&format!("attempt/{number}"), self.run.brief());
        let label = &format!("a{number}");
        scope.report(
            "start",
            Milestone::Stage {
                name: "attempt",
                number,
                of: self.params.max_attempts,
            },
        );
        let mut tools = ToolLoop::new(scope, self.params.max_tool_calls);
        let question = Solve {
            notes: self.notes(),
            is_retry: number > 1,
            ..Solve::default()
        };
        let Some(solution) = tools.ask(scope, "", &question).await? else {
            return Ok(None);
        };
        for (text, index) in solution.thoughts.iter().zip(1..) {
            scope.report(
                &format!("thought/{index}"),
                Milestone::Thought { node: label, text },
            );
        }
        let work = format!(
            "Reasoning:\n{}\n{}",
            solution.thoughts.join("\n"),
            tools.notes()
        );
        let answer = &solution.answer;
        // It is on record before it is judged, in case the run halts meanwhile.
        let attempt = self.record.attempts.push_mut(Attempt {
            number,
            thoughts: solution.thoughts,
            answer: answer.clone(),
            tool_results: tools.results,
            ..Attempt::default()
        });

        let evaluation = put_forward(self.run, label, answer, &mut self.best).await?;
        let review = review(scope, &work, answer, &evaluation).await?;
        self.best.offer(Candidate::answer(
            answer,
            evaluation.clone().scored(review.score),
        ));
        let is_convincing = review
            .score
            .is_some_and(|score| score >= self.params.confidence_target);
        let standing = Standing::of(&evaluation, is_convincing);
        attempt.evaluation = review.comment;
        attempt.score = review.score;
        attempt.was_successful = standing.is_some();
        attempt.reflection = review.lesson.filter(|_| standing.is_none());

        let attempt = attempt.clone();
        self.learn_from(scope, label, &attempt, &evaluation).await;
        Ok(standing)
    }

    async fn learn_from(
        &mut self,
        scope: &Run,
        label: &str,
        attempt: &Attempt,
        evaluation: &Evaluation,
    ) {
        if attempt.score.is_some() {
            scope.report(
                "judge",
                Milestone::Rated {
                    node: label,
                    comment: &attempt.evaluation,
                    score: attempt.score,
                },
            );
        }
        if let Some(lesson) = &attempt.reflection {
            scope.report(
                "lesson",
                Milestone::Lesson {
                    node: label,
                    text: lesson,
                },
            );
            if !self.record.lessons_learned.contains(lesson) {
                self.record.lessons_learned.push(lesson.clone());
            }
        }
        let was_judged = attempt.score.is_some() || evaluation.passed.is_some();
        if was_judged {
            let judged = JudgedAttempt {
                number: attempt.number,
                answer: &attempt.answer,
                evaluation: &attempt.evaluation,
                was_successful: attempt.was_successful,
                lesson: attempt.reflection.as_deref(),
            };
            self.episodes.push(self.run.remember(judged).await);
        }
        self.feedback = match evaluation.failure() {
            Some(feedback) => failure_note(&attempt.answer, feedback),
            None => {
                let answer = text::clip(&attempt.answer, SHOWN_ANSWER_CHARS);
                format!(
                    "The last attempt answered:\n{answer}\nIts judge said: {}\n",
                    attempt.evaluation
                )
            }
        };
    }

    fn notes(&self) -> String {
        let mut notes = String::new();
        for lesson in &self.record.lessons_learned {
            notes += &format!("Lesson from an earlier attempt: {lesson}\n");
        }
        notes + &self.feedback
    }
}

#[derive(Default)]
struct Review {
    comment: String,
    score: Option<f64>,
    lesson: Option<String>,
}

/// With evidence there is nothing to judge, only something to learn. Without it, one call does both.
async fn review(run: &Run, work: &str, answer: &str, evaluation: &Evaluation) -> Flow<Review> {
    let only = |comment: &str| Review {
        comment: comment.into(),
        ..Review::default()
    };
    if evaluation.has_passed() {
        return Ok(only("the check passed"));
    }
    if let Some(feedback) = evaluation.failure() {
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
            lesson: reflection.map(|reflection| reflection.lesson),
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
    #[schemars(length(max = THOUGHT_CHARS))]
    lesson: String,
}

impl Question for Reflect<'_> {
    const KIND: &'static str = "reflect";
    const VERSION: u32 = 1;
    type Reply = Reflection;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "coach".into(),
            notes: format!("{}{}", self.work, failure_note(self.answer, self.feedback)),
            instruction: format!("Find the cause. As the lesson, write {LESSON}."),
            size: 512,
            is_dispensable: true,
            ..Prompt::default()
        }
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
            notes: format!("{}Answer:\n{}", self.work, self.answer),
            instruction: format!(
                "Someone else wrote this attempt. Check it for yourself and look for errors. The score is the chance that \
                 the answer is right and complete. If it is flawed, add a lesson: {LESSON}."
            ),
            size: 1024,
            ..Prompt::default()
        }
    }
}

impl ToCards for Attempts {
    fn cards(&self, _: Option<&str>) -> Cards {
        let is_own = |lesson: &String| {
            self.attempts
                .iter()
                .any(|attempt| attempt.reflection.as_ref() == Some(lesson))
        };
        let recalled = self.lessons_learned.iter().filter(|lesson| !is_own(lesson));
        let mut cards = Vec::new();
        for (lesson, number) in recalled.zip(1..) {
            cards.push(Card::new(format!("l{number}"), "recalled lesson", lesson));
        }
        for attempt in &self.attempts {
            let number = attempt.number;
            let card = Card::new(
                format!("a{number}"),
                format!("attempt {number}"),
                attempt.thoughts.join("\n"),
            )
            .tools(&attempt.tool_results)
            .note("answer", [&attempt.answer])
            .note("evaluation", [&attempt.evaluation])
            .note("lesson", &attempt.reflection);
            cards.push(Card {
                score: attempt.score,
                is_best: attempt.was_successful,
                ..card
            });
        }
        Cards::in_line(Layout::List, cards)
    }
}
