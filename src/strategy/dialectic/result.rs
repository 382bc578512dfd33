//! The debate as it appears in an outcome.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Solution;
use crate::run::Evaluation;
use crate::strategy::cards::{Card, Cards, Layout, ToCards};
use crate::tool::ToolResult;

const VALID_FROM: f64 = 0.5;
const POINT_CHARS: usize = 400;
/// A longer answer that is part of its argument is not shown a second time.
const SHORT_ANSWER_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Role {
    Thesis,
    Antithesis,
    Synthesis,
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Debate {
    pub(super) steps: Vec<Round>,
    pub(super) total_rounds: usize,
    /// Those that its verifier has raised against the answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) objections: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Round {
    pub(super) round: usize,
    pub(super) resolved: bool,
    pub(super) thesis: Claim,
    pub(super) antithesis: Claim,
    pub(super) synthesis: Claim,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Claim {
    pub(super) content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) answer: Option<String>,
    pub(super) verification: Verification,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Verification {
    is_valid: Option<bool>,
    pub(super) score: Option<f64>,
    status: VerificationStatus,
    issues: Vec<String>,
    strengths: Vec<String>,
    suggestion: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) tool_results: Vec<ToolResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_reason: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum VerificationStatus {
    Verified,
    Unverified,
    #[default]
    Skipped,
}

impl From<Solution> for Claim {
    fn from(solution: Solution) -> Self {
        Self {
            content: solution.thoughts().join("\n\n"),
            answer: Some(solution.answer),
            verification: Verification::default(),
        }
    }
}

impl Claim {
    pub(super) fn without_answer(content: &str) -> Self {
        Self {
            content: content.into(),
            ..Self::default()
        }
    }

    /// Answers that have failed a check have no score, and then any new one counts as better.
    pub(super) fn improves_on(&self, earlier: &Self) -> bool {
        let has_failed_check =
            self.verification.score.is_none() && self.verification.is_valid == Some(false);
        self.answer != earlier.answer && has_failed_check
            || self.verification.score > earlier.verification.score
    }

    pub(super) fn stated(&self, name: &str) -> String {
        let mut text = format!("{name}: {}\n", self.content);
        if let Some(answer) = &self.answer
            && (answer.len() < SHORT_ANSWER_BYTES || !self.content.contains(answer))
        {
            text += &format!("Its answer: {answer}\n");
        }
        text
    }

    pub(super) fn with_findings(&self, name: &str) -> String {
        let found = &self.verification;
        let points = found.issues.iter().chain(&found.suggestion).cloned();
        let mut text = self.stated(name);
        for finding in points.chain(found.tool_results.iter().map(ToolResult::line)) {
            text += &format!("- A checker notes: {finding}\n");
        }
        text
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Assessment {
    #[schemars(length(max = 3), inner(length(max = POINT_CHARS)))]
    issues: Vec<String>,
    #[schemars(length(max = 2), inner(length(max = POINT_CHARS)))]
    strengths: Vec<String>,
    #[schemars(length(max = POINT_CHARS))]
    suggestion: Option<String>,
    score: f64,
}

impl Verification {
    pub(super) fn by_model(assessment: Option<Assessment>, tool_results: Vec<ToolResult>) -> Self {
        let Some(assessment) = assessment else {
            return Self {
                status: VerificationStatus::Unverified,
                error_reason: Some("the reply could not be read".into()),
                tool_results,
                ..Self::default()
            };
        };
        Self {
            is_valid: Some(assessment.score >= VALID_FROM),
            score: Some(assessment.score),
            status: VerificationStatus::Verified,
            issues: assessment.issues,
            strengths: assessment.strengths,
            suggestion: assessment.suggestion,
            tool_results,
            error_reason: None,
        }
    }

    /// Skipped, if no check or schema has spoken.
    pub(super) fn by_check(evaluation: &Evaluation) -> Self {
        if evaluation.passed.is_none() {
            return Self::default();
        }
        let issue = evaluation
            .failure()
            .map(|feedback| format!("the answer failed the check, which said:\n{feedback}"));
        Self {
            is_valid: evaluation.passed,
            status: VerificationStatus::Verified,
            issues: issue.into_iter().collect(),
            ..Self::default()
        }
    }

    /// What a check has said is none.
    pub(super) fn objections(&self) -> &[String] {
        if self.score.is_some() {
            &self.issues
        } else {
            &[]
        }
    }

    pub(super) fn summary(&self) -> &str {
        self.issues
            .first()
            .or(self.error_reason.as_ref())
            .map_or("no issues found", String::as_str)
    }
}

impl ToCards for Debate {
    fn cards(&self, _: Option<&str>) -> Cards {
        let mut cards = Vec::new();
        for round in &self.steps {
            let thesis = round.card(Role::Thesis, &round.thesis);
            let antithesis = round.card(Role::Antithesis, &round.antithesis);
            let synthesis = Card {
                is_best: round.resolved,
                parents: vec![thesis.id.clone()],
                ..round.card(Role::Synthesis, &round.synthesis)
            };
            cards.extend([thesis, antithesis, synthesis]);
        }
        Cards::in_line(Layout::Rounds, cards)
    }
}

impl Round {
    fn card(&self, role: Role, claim: &Claim) -> Card {
        let number = self.round;
        let role = role.name();
        let title = format!("round {number}: {role}");
        let card = Card::new(format!("r{number}_{role}"), title, &claim.content)
            .answer(claim.answer.as_deref())
            .note("issue", &claim.verification.issues)
            .tools(&claim.verification.tool_results);
        Card {
            score: claim.verification.score,
            ..card
        }
    }
}
