//! The ways to reason. A strategy does no I/O, reads no clock and draws no random numbers: it asks its [`Run`].
//!
//! A new one is a module that implements [`Strategy`], and a line in [`registry`].

pub(crate) mod auto;
pub(crate) mod cards;
mod dialectic;
mod direct;
pub(crate) mod escalation;
mod got;
mod method;
mod opinions;
pub(crate) mod param;
pub(crate) mod parts;
mod plain_call;
mod reflexion;
mod registry;
mod sequential;
mod solve;
pub(crate) mod split;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
mod vote;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::auto::Selection;
use self::cards::ToCards;
use self::escalation::Escalation;
pub(crate) use self::method::Method;
pub(crate) use self::param::{Param, Parameters, Values, parameters};
pub use self::registry::Algorithm;
pub(crate) use self::registry::{Detail, Strategies};
use self::split::SplitAccount;
use self::verdict::Judgement;
use crate::model::{ModelChoice, ProviderName};
use crate::run::{Best, Candidate, Evaluation, Flow, Milestone, Run};
use crate::{Result, text};

/// How much of an answer that is to be mended is shown to the model again.
const MENDED_ANSWER_CHARS: usize = 200_000;
/// How much of any other earlier answer is.
pub(crate) const SHOWN_ANSWER_CHARS: usize = 8000;

/// A strategy, as the struct of its parameters. Its flags, config keys and MCP arguments follow from those.
pub(crate) trait Strategy:
    Parameters + Clone + Default + Serialize + DeserializeOwned
{
    const DESCRIPTOR: Descriptor;

    /// Its own fields in an outcome.
    type Detail: ToCards + Default;

    /// It returns however the run ends, with what it has so far. `method` holds what it may hand over to.
    fn reason(&self, run: &Run, method: &Method) -> impl Future<Output = Report> + Send;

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

/// What the rest of rtk knows about a strategy.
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
    /// The strategies that it may hand over to.
    pub(crate) delegates: &'static [Algorithm],
    pub(crate) has_tools_by_default: bool,
    pub(crate) uses_memory: bool,
    /// It follows [`Method::procedure`] or [`Method::review`], so a problem alone cannot start it.
    pub(crate) needs_plan: bool,
    /// Its answer is a patch to the tree around the working folder.
    pub(crate) works_on_tree: bool,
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
            delegates: &[],
            has_tools_by_default: false,
            uses_memory: false,
            needs_plan: false,
            works_on_tree: false,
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

/// How a strategy that ran to its end stands by its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Verified,
    Answered,
    Unsettled,
}

impl Standing {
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
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) ending: Flow<Standing>,
    pub(crate) best: Option<Candidate>,
    pub(crate) detail: Detail,
    pub(crate) selection: Option<Selection>,
    pub(crate) judgement: Option<Judgement>,
    /// None unless a stronger model was on call.
    pub(crate) escalation: Option<Escalation>,
    /// None unless the context was read in parts.
    pub(crate) split: Option<SplitAccount>,
}

impl Report {
    pub(crate) fn new(ending: Flow<Standing>, best: Best, detail: Detail) -> Self {
        Self {
            ending,
            best: best.0,
            detail,
            selection: None,
            judgement: None,
            escalation: None,
            split: None,
        }
    }
}

/// Announces an answer and examines it. It is offered to `best` even if the run halts during the check.
pub(crate) async fn put_forward(
    run: &Run,
    label: &str,
    answer: &str,
    best: &mut Best,
) -> Flow<Evaluation> {
    run.report(
        &format!("answer/{label}"),
        Milestone::Answered {
            node: label,
            answer,
        },
    );
    let evaluation = run.examine(label, answer).await;
    best.offer(Candidate::answer(
        answer,
        evaluation.clone().unwrap_or_default(),
    ));
    evaluation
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
