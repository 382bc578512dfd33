//! The ways to reason. A strategy does no I/O, reads no clock and draws no random numbers: it asks its [`Run`].
//!
//! A new one is a module that implements [`Strategy`], and a line in the list of tasks.

pub(crate) mod ballot;
pub(crate) mod cards;
pub(crate) mod dialectic;
pub(crate) mod direct;
pub(crate) mod got;
mod opinions;
pub(crate) mod param;
pub(crate) mod parts;
pub(crate) mod program;
pub(crate) mod reflexion;
pub(crate) mod scoreboard;
pub(crate) mod sequential;
pub(crate) mod solve;
pub(crate) mod vote;

use serde::Serialize;

use self::cards::ToCards;
pub(crate) use self::param::{Mcp, Param, Parameters, Values, parameters};
use self::scoreboard::Goal;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Run};
use crate::store::Status;
use crate::{Result, text};

/// How much of an answer that is to be mended is shown to the model again.
const MENDED_ANSWER_CHARS: usize = 200_000;
/// How much of any other earlier answer is.
pub(crate) const SHOWN_ANSWER_CHARS: usize = 8000;

/// A strategy, as the struct of its parameters. Its flags, config keys and MCP arguments follow from those.
pub(crate) trait Strategy: Parameters + Clone + Default + Serialize + Sync {
    const DESCRIPTOR: Descriptor;

    /// Its own fields in an outcome.
    type Detail: ToCards + Default;

    /// It returns however the run ends, with what it has so far.
    fn reason(
        &self,
        run: &Run,
        method: &Method,
    ) -> impl Future<Output = Report<Self::Detail>> + Send;

    /// For when the caller answers each question by hand, which should take eight steps at most.
    fn defaults_for_host() -> Self {
        Self::default()
    }

    /// Changes what this provider cannot do, or refuses it.
    fn suit(&mut self, _provider: &ProviderName) -> Result<()> {
        Ok(())
    }

    /// The models that its questions may ask for by name.
    fn models(&self) -> Vec<ModelChoice> {
        Vec::new()
    }
}

/// What a strategy knows of the run around it.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    /// None unless a command gives answers a score.
    pub(crate) goal: Option<Goal>,
    /// A stronger model takes over if it ends unsettled.
    pub(crate) escalates: bool,
    /// The caller answers, so questions that are put together still come one after another.
    pub(crate) is_answered_in_turn: bool,
}

/// What the front ends know about a strategy or a task.
#[derive(Clone, Copy)]
pub(crate) struct Descriptor {
    pub(crate) command: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// Its table under `algorithms` in the config.
    pub(crate) config_table: &'static str,
    /// Its MCP tool, where that is not called by its name in outcomes.
    pub(crate) tool_name: Option<&'static str>,
    /// None unless it is a command and an MCP tool of its own.
    pub(crate) offer: Option<Offer>,
    pub(crate) has_tools_by_default: bool,
    pub(crate) uses_memory: bool,
    /// A command of the user's may give its text answers a score.
    pub(crate) takes_score: bool,
}

impl Descriptor {
    pub(crate) const fn named(command: &'static str) -> Self {
        Self {
            command,
            aliases: &[],
            config_table: command,
            tool_name: None,
            offer: None,
            has_tools_by_default: false,
            uses_memory: false,
            takes_score: false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Offer {
    /// For people: what it does.
    pub(crate) summary: &'static str,
    /// What follows the command in an example.
    pub(crate) example: &'static str,
    /// For agents: when to choose it.
    pub(crate) advice: &'static str,
}

impl Status {
    /// How a run ends on an answer that was evaluated so. None when the work should go on.
    pub(crate) fn of(evaluation: &Evaluation, is_convincing: bool) -> Option<Self> {
        match evaluation.passed {
            Some(true) => Some(Self::Verified),
            None if is_convincing => Some(Self::Answered),
            None | Some(false) => None,
        }
    }

    /// For an answer that was given only because the work had to end.
    fn of_last_resort(evaluation: &Evaluation) -> Self {
        Self::of(evaluation, false).unwrap_or(Self::Unsettled)
    }
}

/// What a strategy has to show, however it ended.
pub(crate) struct Report<D> {
    pub(crate) ending: Flow<Status>,
    pub(crate) best: Best,
    pub(crate) detail: D,
}

/// Announces an answer and examines it. It is offered to `best` even if the run halts during the check.
pub(crate) async fn put_forward(
    run: &Run,
    label: &str,
    answer: &str,
    best: &mut Best,
) -> Flow<Evaluation> {
    run.report(&format!("answer/{label}"), Event::answer(label, answer));
    examine_and_offer(run, label, answer, best).await
}

async fn examine_and_offer(
    run: &Run,
    label: &str,
    answer: &str,
    best: &mut Best,
) -> Flow<Evaluation> {
    let evaluation = run.examine(label, answer).await;
    let known = evaluation.clone().unwrap_or_default();
    best.offer(Candidate::answer(answer, known));
    evaluation
}

/// How many fresh tries follow a repair side by side. A model that has taken over is the dear one.
pub(crate) fn fresh_at_once(run: &Run) -> usize {
    if run.is_handed_over() { 1 } else { 3 }
}

/// A failed answer and why, for the next prompt.
pub(crate) fn failure_note(answer: &str, feedback: &str) -> String {
    let answer = quoted(answer, MENDED_ANSWER_CHARS);
    format!(
        "This answer failed the check:\n{answer}\n{}",
        check_note(feedback)
    )
}

pub(crate) fn check_note(feedback: &str) -> String {
    format!("The check said:\n{}\n", quoted(feedback, usize::MAX))
}

/// A text of several lines goes into a fence, so that a model sees where it ends.
pub(crate) fn quoted(text: &str, limit: usize) -> String {
    let text = text::clip_middle(text::unfenced(text), limit);
    if !text.contains('\n') {
        return text.into_owned();
    }
    let fence = text::fence_for(&text);
    format!("{fence}\n{text}\n{fence}")
}
