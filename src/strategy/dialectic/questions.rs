//! The debate's questions: argue one side, verify one claim, or argue all sides at once.

use schemars::JsonSchema;
use serde::Deserialize;

use super::result::{Claim, Role};
use crate::model::ModelChoice;
use crate::model::shape::Shape;
use crate::run::{Prompt, Question};
use crate::strategy::tool_loop::MayUseTools;

const CLAIM_CHARS: usize = 2500;
const CLAIM_TOKENS: u32 = 1024;
const POINT_CHARS: usize = 400;

pub(super) struct Argue<'a> {
    pub(super) role: Role,
    /// The claims that it responds to.
    pub(super) earlier: &'a [(&'a str, &'a Claim)],
    pub(super) model: Option<&'a ModelChoice>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Argument {
    #[schemars(length(max = CLAIM_CHARS))]
    pub(super) argument: String,
    pub(super) answer: Option<String>,
}

impl Question for Argue<'_> {
    const KIND: &'static str = "argue";
    const VERSION: u32 = 1;
    type Reply = Argument;

    fn prompt(&self) -> Prompt {
        let instruction = match self.role {
            Role::Thesis => "State the strongest answer to the problem, and argue for it.",
            Role::Antithesis => {
                "Make the strongest honest case against the thesis: its errors, what it ignores, and a better alternative."
            }
            Role::Synthesis => {
                "Keep what holds on each side, drop what does not, and settle the matter. The answer must stand alone."
            }
        };
        Prompt {
            role: self.role.name().into(),
            notes: self
                .earlier
                .iter()
                .map(|(name, claim)| claim.with_findings(name))
                .collect(),
            instruction: instruction.into(),
            size: if self.role == Role::Antithesis {
                CLAIM_TOKENS
            } else {
                2 * CLAIM_TOKENS
            },
            is_varied: true,
            model: self.model.cloned(),
            ..Prompt::default()
        }
    }

    fn narrow(&self, shape: Shape) -> Shape {
        if self.role == Role::Antithesis {
            shape.without("answer")
        } else {
            shape.requiring("answer")
        }
    }
}

/// The verifier sees the problem and one claim, and nothing of the debate.
pub(super) struct Verify<'a> {
    pub(super) claim: &'a Claim,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Assessment {
    #[schemars(length(max = 4), inner(length(max = POINT_CHARS)))]
    pub(super) issues: Vec<String>,
    #[schemars(length(max = 4), inner(length(max = POINT_CHARS)))]
    pub(super) strengths: Vec<String>,
    #[schemars(length(max = POINT_CHARS))]
    pub(super) suggestion: Option<String>,
    pub(super) score: f64,
}

impl Question for Verify<'_> {
    const KIND: &'static str = "verify";
    const VERSION: u32 = 1;
    type Reply = Assessment;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "verifier".into(),
            notes: self.claim.stated("Claim"),
            instruction: "Verify this claim on its own merits: its facts, its logic, and whether it meets the problem. \
                The score is the chance that it holds."
                .into(),
            size: CLAIM_TOKENS,
            is_dispensable: true,
            ..Prompt::default()
        }
    }
}

impl MayUseTools for Verify<'_> {}

pub(super) struct ArgueAllSides<'a> {
    /// The one that a check refused.
    pub(super) last_synthesis: Option<&'a Claim>,
    pub(super) model: Option<&'a ModelChoice>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Sides {
    #[schemars(length(max = CLAIM_CHARS))]
    pub(super) thesis: String,
    #[schemars(length(max = CLAIM_CHARS))]
    pub(super) antithesis: String,
    #[schemars(length(max = CLAIM_CHARS))]
    pub(super) synthesis: String,
    pub(super) answer: String,
}

impl Question for ArgueAllSides<'_> {
    const KIND: &'static str = "argue_all_sides";
    const VERSION: u32 = 1;
    type Reply = Sides;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "debater".into(),
            notes: self.last_synthesis.map(|claim| claim.with_findings("Last synthesis")).unwrap_or_default(),
            instruction: "Argue a thesis, then the strongest case against it, then a synthesis that settles the matter. \
                The answer must stand alone."
                .into(),
            size: 3 * CLAIM_TOKENS,
            model: self.model.cloned(),
            ..Prompt::default()
        }
    }
}

impl MayUseTools for ArgueAllSides<'_> {}
