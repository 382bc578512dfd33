//! Attempt, judge, draw a lesson, and try again. The best attempt wins, not the last.

mod review;
mod scored;

use serde::{Deserialize, Serialize};

use self::review::review;
use super::cards::{Card, Cards, Layout, ToCards};
use super::solve::Solve;
use super::{
    Descriptor, MENDED_ANSWER_CHARS, Method, Offer, Report, SHOWN_ANSWER_CHARS, Strategy,
    check_note, parameters, put_forward, quoted,
};
use crate::agent::{Solution, Tools};
use crate::config::Kind;

use crate::run::{Best, Candidate, Evaluation, Event, Flow, JudgedAttempt, Run, Spread};
use crate::store::Status;
use crate::strategy::scoreboard::Scoreboard;
use crate::tool::ToolResult;

parameters! {
    struct Reflexion {
        /// Most attempts
        max_attempts: usize = 3, Kind::Whole(1, 100), untrusted: Narrow, mcp: Described;
        /// Recall lessons from similar past problems
        learn_from_past: bool = true, Kind::Switch, untrusted: WithinUsersCap, mcp: Described;
        /// The score at which an attempt is accepted, when there is no check
        confidence_target: f64 = 0.8, Kind::Number(0.0, 1.0),
            untrusted: Free, mcp: DescribedAs("How sure is sure enough");
        /// Most tool calls in each attempt
        max_tool_calls: usize = 5, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Described;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attempts {
    attempts: Vec<Attempt>,
    total_attempts: usize,
    /// What the user's command gave the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<f64>,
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
    /// What the user's command gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    measured: Option<f64>,
    was_successful: bool,
    #[serde(skip)]
    has_failed_check: bool,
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
            advice: "Attempt, judge and retry, for one right answer that is easy to get wrong.",
        }),
        uses_memory: true,
        takes_score: true,
        ..Descriptor::named("reflexion")
    };

    type Detail = Attempts;

    async fn reason(&self, run: &Run, method: &Method) -> Report<Attempts> {
        let mut learner = Learner {
            run,
            params: self,
            record: Attempts::default(),
            episodes: Vec::new(),
            copies: false,
            best: Best::default(),
        };
        let ending = match method.goal.map(Scoreboard::new) {
            None => learner.try_until_settled().await,
            Some(mut board) => {
                let tried = learner.try_for_best_score(&mut board).await;
                learner.record.score = board.best_score();
                let status = board.settle(&mut learner.best);
                tried.map(|()| status)
            }
        };
        learner.record.total_attempts = learner.record.attempts.len();
        Report {
            ending,
            best: learner.best,
            detail: learner.record,
        }
    }
}

struct Learner<'a> {
    run: &'a Run,
    params: &'a Reflexion,
    record: Attempts,
    /// The ids of the episodes whose lessons the attempts have seen.
    episodes: Vec<String>,
    /// The model has given back an answer that it was told had failed.
    copies: bool,
    best: Best,
}

impl Learner<'_> {
    async fn try_until_settled(&mut self) -> Flow<Status> {
        if self.params.learn_from_past {
            for lesson in self.run.recall("recall").await? {
                let key = format!("recall/{}", lesson.episode);
                self.run
                    .report(&key, Event::lesson("recalled", &lesson.text));
                self.record.lessons_learned.push(lesson.text);
                self.episodes.push(lesson.episode);
            }
        }
        for number in 1..=self.params.max_attempts {
            let Some(status) = self.attempt(number).await? else {
                if self.run.has_run_out_of_room() {
                    break;
                }
                continue;
            };
            if status == Status::Verified {
                self.run.prove(self.episodes.clone()).await;
            }
            return Ok(status);
        }
        Ok(Status::Unsettled)
    }

    /// Gives the attempt's scope.
    fn begin_attempt(&self, number: usize) -> Run {
        let scope = self.run.within(&format!("attempt/{number}"));
        let stage = Event::stage("attempt", number, self.params.max_attempts);
        scope.report("start", stage);
        scope
    }

    /// `number` says which answer of the run it asks for.
    fn question(&self, number: usize, notes: String) -> Solve {
        Solve {
            notes,
            spread: Spread::for_attempt(number),
            is_repeated: number < self.params.max_attempts,
            form: self.run.brief().form(),
            ..Solve::default()
        }
    }

    /// None when the attempt settles nothing.
    async fn attempt(&mut self, number: usize) -> Flow<Option<Status>> {
        let scope = &self.begin_attempt(number);
        let label = &format!("a{number}");
        let mut tools = Tools::new(scope, self.params.max_tool_calls);
        let has_copied_before = self.copies;
        let Some(solution) = self.solve(scope, &mut tools).await? else {
            return Ok(None);
        };
        // Asking again has taken the call that a lesson would.
        let wants_lesson = self.copies == has_copied_before && !self.has_failed(&solution.answer);
        for (text, index) in solution.shown_thoughts().iter().zip(1..) {
            scope.report(&format!("thought/{index}"), Event::thought(label, text));
        }
        let work = match &solution.explanation()[..] {
            [] => tools.notes(),
            thoughts => format!("Explanation:\n{}\n{}", thoughts.join("\n"), tools.notes()),
        };
        let answer = &solution.answer;
        // It is on record before it is judged, in case the run halts meanwhile.
        let attempt = self.record.attempts.push_mut(Attempt {
            number,
            thoughts: solution.thoughts(),
            answer: answer.clone(),
            tool_results: tools.results,
            ..Attempt::default()
        });

        let evaluation = put_forward(self.run, label, answer, &mut self.best).await?;
        let review = review(scope, &work, answer, &evaluation, wants_lesson).await?;
        let judged = Evaluation {
            feedback: review.evaluation.clone(),
            ..evaluation.clone()
        };
        self.best
            .offer(Candidate::answer(answer, judged.scored(review.score)));
        let is_convincing = review.score >= Some(self.params.confidence_target);
        let status = Status::of(&evaluation, is_convincing);
        attempt.evaluation = review.evaluation;
        attempt.score = review.score;
        attempt.has_failed_check = evaluation.failure().is_some();
        attempt.was_successful = status.is_some();
        attempt.reflection = review.lesson.filter(|_| status.is_none());

        let attempt = attempt.clone();
        if attempt.score.is_some() || evaluation.passed.is_some() {
            self.learn_from(scope, label, &attempt).await;
        }
        Ok(status)
    }

    /// A model that gives a failed answer back when it is shown it is asked again, and from then on is shown only what the
    /// check said.
    async fn solve(&mut self, scope: &Run, tools: &mut Tools) -> Flow<Option<Solution>> {
        let number = self.record.attempts.len() + 1;
        let mut copy = None;
        if !self.copies {
            let question = self.question(number, self.notes());
            match tools.ask(scope, "", &question).await? {
                Some(solution) if self.has_failed(&solution.answer) => copy = Some(solution),
                solution => return Ok(solution),
            }
            self.copies = true;
        }
        let last = self.record.attempts.last();
        let said = last.map_or(String::new(), |last| check_note(&last.evaluation));
        let notes = format!("An earlier answer was wrong. {said}Solve the problem afresh.");
        let question = self.question(number, notes);
        Ok(tools.ask(scope, "afresh", &question).await?.or(copy))
    }

    fn has_failed(&self, answer: &str) -> bool {
        let is_same = |other: &str| other.split_whitespace().eq(answer.split_whitespace());
        let mut attempts = self.record.attempts.iter();
        attempts.any(|attempt| attempt.has_failed_check && is_same(&attempt.answer))
    }

    /// For an attempt that a judge or the check has spoken on.
    async fn learn_from(&mut self, scope: &Run, label: &str, attempt: &Attempt) {
        if attempt.score.is_some() {
            let rating = Event::rating(label, &attempt.evaluation, attempt.score);
            scope.report("judge", rating);
        }
        if let Some(lesson) = &attempt.reflection {
            scope.report("lesson", Event::lesson(label, lesson));
            if !self.record.lessons_learned.contains(lesson) {
                self.record.lessons_learned.push(lesson.clone());
            }
        }

        let judged = JudgedAttempt {
            number: attempt.number,
            answer: &attempt.answer,
            evaluation: &attempt.evaluation,
            was_successful: attempt.was_successful,
            lesson: attempt.reflection.as_deref(),
        };
        self.episodes.push(self.run.remember(judged).await);
    }

    fn notes(&self) -> String {
        let mut notes = String::new();
        for lesson in &self.record.lessons_learned {
            notes += &format!("Lesson from an earlier attempt: {lesson}\n");
        }
        let Some((last, earlier)) = self.record.attempts.split_last() else {
            return notes;
        };
        // Attempts that failed the check have no score, and the one before the last is as good as any.
        let others = earlier
            .iter()
            .filter(|attempt| attempt.answer != last.answer);
        let best = others.max_by(|a, b| a.score.unwrap_or(0.0).total_cmp(&b.score.unwrap_or(0.0)));
        match best {
            Some(best) if best.score > last.score => {
                notes += &best.note("The best attempt so far", MENDED_ANSWER_CHARS)
            }
            Some(other) if other.score.is_none() => {
                notes += &other.note("An earlier attempt", SHOWN_ANSWER_CHARS)
            }
            _ => {}
        }
        notes
            + &last.note("The last attempt", MENDED_ANSWER_CHARS)
            + "\nFind what is wrong, and give a corrected answer."
    }
}

impl Attempt {
    fn note(&self, title: &str, limit: usize) -> String {
        let answer = quoted(&self.answer, limit);
        let said = quoted(&self.evaluation, usize::MAX);
        let (result, critic) = if self.has_failed_check {
            ("failed the check", "The check")
        } else {
            ("answered", "Its judge")
        };
        format!("{title} {result}:\n{answer}\n{critic} said:\n{said}\n")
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
            let card = Card::numbered(
                "a",
                "attempt",
                attempt.number,
                attempt.thoughts.join("\n\n"),
            )
            .after_tools(&attempt.tool_results)
            .answer(Some(&attempt.answer))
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
