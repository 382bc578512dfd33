//! The debate's questions: argue one side, verify one claim, or argue all sides at once.

use super::result::{Assessment, Claim, Role, Round};
use crate::agent::{Fault, Question, Received, Solution};
use crate::answer::Form;
use crate::model::ModelChoice;
use crate::model::shape::Shape;
use crate::pattern::{Pattern, pattern};
use crate::run::{Prompt, Spread};
use crate::strategy::solve::answer_prompt;

const CLAIM_TOKENS: u32 = 1024;
const SETTLE: &str = "Settle the matter. The reader will not see this debate, so do not refer to it or copy from it: \
    weigh both sides, and answer the problem yourself.";
const CONCLUSION: &str = "Write three short parts under headings: your conclusion, in one direct sentence; the reasons \
    that decide it; and the cases in which it does not hold. Keep to that, and to 200 words, unless the problem calls for \
    another kind of text.";

static HEADING: Pattern =
    pattern!(r"(?im)^[#* ]*(thesis|antithesis|synthesis)\**(?: ?:\**|[ \t]*$)");

pub(super) struct Argue<'a> {
    pub(super) role: Role,
    pub(super) form: Form,
    /// The claims that it responds to.
    pub(super) earlier: &'a [(&'a str, &'a Claim)],
    pub(super) model: Option<&'a ModelChoice>,
}

impl Question for Argue<'_> {
    const KIND: &'static str = "argue";
    type Reply = Claim;

    fn prompt(&self) -> Prompt {
        let is_for_people = matches!(self.form, Form::Open | Form::Whole);
        // The sides are notes, since a synthesis copies out any prose that it is shown.
        let instruction = match self.role {
            Role::Thesis => {
                "Take the position on the problem that you find strongest. State it in one sentence, and give its two or \
                 three best reasons as terse notes: at most 80 words in all, besides any working or code."
            }
            Role::Antithesis => {
                "Make the strongest honest case against the thesis: its errors, what it ignores, and a better \
                 alternative. Write terse notes, of at most 80 words in all, and do not restate the thesis."
            }
            Role::Synthesis if is_for_people => &format!("{SETTLE} {CONCLUSION}"),
            Role::Synthesis => SETTLE,
        };
        let mut prompt = match self.role {
            Role::Thesis | Role::Synthesis => answer_prompt(self.form, instruction),
            Role::Antithesis => Prompt {
                size: 2 * CLAIM_TOKENS,
                ..Prompt::default()
            },
        };
        // A debate is held for its reasons, so no bare result is asked for.
        if is_for_people || self.role == Role::Antithesis {
            prompt.instruction = instruction.into();
        }
        let claims = self.earlier.iter();
        let claims: String = claims
            .map(|(name, claim)| claim.with_findings(name))
            .collect();
        let (notes, spread) = match self.role {
            Role::Synthesis => (format!("<debate>\n{claims}</debate>"), Spread::Moderate),
            Role::Thesis | Role::Antithesis => (claims, Spread::Wide),
        };
        Prompt {
            role: self.role.name().into(),
            is_repeated: true,
            notes,
            spread,
            model: self.model.cloned(),
            ..prompt
        }
    }

    fn read(&self, received: &Received<'_>) -> Result<Claim, Fault> {
        Ok(match self.role {
            Role::Antithesis => Claim::without_answer(received.prose()?),
            Role::Thesis | Role::Synthesis => Solution::read(received, self.form)?.into(),
        })
    }
}

/// The verifier sees the problem and one claim, and nothing else of the debate but what that claim attacks.
pub(super) struct Verify<'a> {
    pub(super) attacked: Option<&'a str>,
    pub(super) claim: &'a Claim,
}

impl Question for Verify<'_> {
    const KIND: &'static str = "verify";
    type Reply = Assessment;

    fn prompt(&self) -> Prompt {
        Prompt {
            role: "verifier".into(),
            is_repeated: true,
            notes: match self.attacked {
                Some(thesis) => format!("{thesis}\n{}", self.claim.stated("Claim against that thesis")),
                None => self.claim.stated("Claim"),
            },
            instruction: "Verify this claim on its own merits: its facts, its logic, and whether it meets the problem. \
                As `issues`, give only the objections that really stand against it. Keep each point to one sentence. \
                The score is the chance that it holds."
                .into(),
            size: CLAIM_TOKENS,
            is_dispensable: true,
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

pub(super) struct ArgueAllSides<'a> {
    pub(super) form: Form,
    /// The one that a check refused.
    pub(super) last_synthesis: Option<&'a Claim>,
    pub(super) model: Option<&'a ModelChoice>,
}

impl Question for ArgueAllSides<'_> {
    const KIND: &'static str = "argue_all_sides";
    type Reply = Round;

    fn prompt(&self) -> Prompt {
        let sides = "Argue a thesis, then the strongest case against it, then a synthesis that settles the matter.";
        let lead = format!(
            "{sides} Head them `Thesis:`, `Antithesis:` and `Synthesis:`. Under the last heading:"
        );
        Prompt {
            role: "debater".into(),
            notes: self
                .last_synthesis
                .map(|claim| claim.with_findings("Last synthesis"))
                .unwrap_or_default(),
            model: self.model.cloned(),
            ..answer_prompt(self.form, &lead)
        }
    }

    /// A side that the model has left out stays empty.
    fn read(&self, received: &Received<'_>) -> Result<Round, Fault> {
        let whole = received.prose()?;
        let text = section(whole, Role::Synthesis).unwrap_or(whole);
        let synthesis = Solution::read(&Received { text, ..*received }, self.form)?;
        let side = |role| Claim::without_answer(section(whole, role).unwrap_or_default());
        Ok(Round {
            thesis: side(Role::Thesis),
            antithesis: side(Role::Antithesis),
            synthesis: synthesis.into(),
            ..Round::default()
        })
    }
}

/// What stands under a role's heading.
fn section(text: &str, role: Role) -> Option<&str> {
    let mut headings = HEADING.captures_iter(text);
    let own = headings.find(|heading| heading[1].eq_ignore_ascii_case(role.name()))?;
    let next = headings.next().filter(|_| role != Role::Synthesis);
    let end = next.map_or(text.len(), |next| next.get_match().start());
    Some(text[own.get_match().end()..end].trim())
}
