//! What is put to a model, and how.

use super::Opening;
use crate::model::ModelChoice;
use crate::model::shape::Shape;

/// How far the replies to a question should differ from each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Spread {
    /// The likeliest token at every step, which suits a short program.
    None,
    #[default]
    Steady,
    /// For samples that are to agree: they take different ways, and each should still be right.
    Moderate,
    /// For new ideas, and for samples of which one is to pass.
    Wide,
}

impl Spread {
    /// The first attempt is the model's best guess, and later ones are to differ from it.
    pub(crate) fn for_attempt(number: usize) -> Self {
        if number > 1 { Self::Wide } else { Self::Steady }
    }

    pub(super) fn temperature(self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Steady => 0.2,
            Self::Moderate => 0.5,
            Self::Wide => 0.8,
        }
    }
}

/// What a question says, and how it is to be put.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prompt {
    /// Who the model is to be, in a word or two.
    pub(crate) role: String,
    /// What is known so far.
    pub(crate) notes: String,
    pub(crate) instruction: String,
    pub(crate) opening: Opening,
    /// The room that the reply needs, in tokens.
    pub(crate) size: u32,
    /// The reply may be as long again as the prompt.
    pub(crate) may_repeat_input: bool,
    /// Nothing is read of it after its first block of code.
    pub(crate) ends_with_block: bool,
    /// The model is told which command checks its answer.
    pub(crate) names_check: bool,
    /// What it is told of a check that this question alone has.
    pub(crate) own_check: String,
    /// A model that has taken the run over is told what came before.
    pub(crate) takes_handover: bool,
    /// It is put to such a model.
    pub(crate) is_handed_over: bool,
    pub(crate) spread: Spread,
    /// It is one of many, so a content filter's refusal counts as a reply that cannot be used, and ends nothing.
    pub(crate) is_dispensable: bool,
    /// More with the same start and schema are likely to follow, so a write to the provider's cache pays.
    pub(crate) is_repeated: bool,
    /// Who is to answer, when not the run's own model.
    pub(crate) model: Option<ModelChoice>,
}

impl Prompt {
    /// Whether it is what `ask` sends.
    pub(super) fn is_plain_call(&self) -> bool {
        self.opening == Opening::Bare && self.spread == Spread::Steady
    }
}

/// A question without its types, as it is sent.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) kind: &'static str,
    pub(crate) version: u32,
    pub(crate) prompt: Prompt,
    /// None for a reply in plain text.
    pub(crate) shape: Option<Shape>,
    pub(crate) shape_for_cache: Option<Shape>,
}

impl Query {
    /// The end of the prompt, which follows what all questions share.
    pub(crate) fn task(&self) -> String {
        let Prompt {
            notes, instruction, ..
        } = &self.prompt;
        let task = format!("{}\n\n{}", notes.trim(), instruction.trim());
        let task = task.trim().to_owned();
        match (&self.shape, self.prompt.opening) {
            (Some(shape), _) => task + &shape.prompt_line(),
            (None, Opening::Bare) if !task.is_empty() => format!("\n\n{task}"),
            (None, _) => task,
        }
    }
}
