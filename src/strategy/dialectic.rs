//! Thesis, antithesis and synthesis. Each claim is verified in a fresh context, and each
//! synthesis is the next round's thesis.

use serde::{Deserialize, Serialize};

use super::consult::{self, Kit};
use super::params;
use super::{Best, Detail, Report, Standing, put_forward, standing};
use crate::config::Kind;
use crate::model::shape::Shape;
use crate::run::{Event, EventKind, Evidence, Flow, Question, Run};
use crate::tool::ToolResult;

params! {
    /// Most rounds
    max_rounds: usize = 5, Kind::Whole(1, 100);
    /// The score at which a synthesis is accepted
    confidence_target: f64 = 0.85, Kind::Number(0.0, 1.0);
    /// Argue all three sides in one call, without verification
    fast_mode: bool = false, Kind::Switch;
    /// Model for the thesis
    thesis_model: Option<String> = None, Kind::Text;
    /// Model for the antithesis
    antithesis_model: Option<String> = None, Kind::Text;
    /// Model for the synthesis
    synthesis_model: Option<String> = None, Kind::Text;
    /// Most tool calls
    max_tool_calls: usize = 10, Kind::Whole(0, 1000);
}

const CLAIM_CHARS: usize = 2500;
const CLAIM_TOKENS: u32 = 1024;
const VALID_FROM: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Debate {
    pub(crate) steps: Vec<Round>,
    total_rounds: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Round {
    pub(crate) round: usize,
    pub(crate) resolved: bool,
    pub(crate) thesis: Claim,
    pub(crate) antithesis: Claim,
    pub(crate) synthesis: Claim,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Claim {
    #[serde(alias = "argument")]
    pub(crate) content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<String>,
    pub(crate) verification: Verification,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Verification {
    is_valid: Option<bool>,
    pub(crate) score: Option<f64>,
    status: Checked,
    pub(crate) issues: Vec<String>,
    pub(crate) strengths: Vec<String>,
    pub(crate) suggestion: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tool_results: Vec<ToolResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_reason: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Checked {
    Verified,
    Unverified,
    #[default]
    Skipped,
}

impl Claim {
    fn stated(&self, name: &str) -> String {
        format!(
            "{name}: {}\n{}",
            self.content,
            self.answer
                .as_ref()
                .map_or(String::new(), |answer| format!("Its answer: {answer}\n"))
        )
    }

    fn with_findings(&self, name: &str) -> String {
        let Verification {
            issues,
            suggestion,
            tool_results,
            ..
        } = &self.verification;
        let findings = issues
            .iter()
            .chain(suggestion)
            .cloned()
            .chain(tool_results.iter().map(ToolResult::line));
        self.stated(name)
            + &findings
                .map(|finding| format!("- On verification: {finding}\n"))
                .collect::<String>()
    }
}

struct Hall<'a> {
    run: &'a Run,
    params: Params,
    tools_left: usize,
}

pub(super) async fn reason(run: &Run, params: Params, report: &mut Report) -> Flow<Standing> {
    let mut hall = Hall {
        run,
        tools_left: params.max_tool_calls,
        params,
    };
    let mut steps = Vec::new();
    let ending = if hall.params.fast_mode {
        hall.in_one_call(&mut steps, &mut report.best).await
    } else {
        hall.debate(&mut steps, &mut report.best).await
    };
    report.detail = Detail::Dialectic(Debate {
        total_rounds: steps.len(),
        steps,
    });
    ending
}

impl Hall<'_> {
    async fn debate(&mut self, rounds: &mut Vec<Round>, best: &mut Option<Best>) -> Flow<Standing> {
        let instruction = "State the strongest answer to the problem, and argue for it.";
        self.announce(1);
        let Some(mut thesis) = self.argue(1, "thesis", String::new(), instruction).await? else {
            return Ok(Standing::Unsettled);
        };
        Best::answer(
            thesis.answer.as_deref().unwrap_or_default(),
            None,
            Evidence::None,
        )
        .challenge(best);
        for number in 1..=self.params.max_rounds {
            if number > 1 {
                self.announce(number);
            }
            let round = rounds.push_mut(Round {
                round: number,
                thesis,
                ..Round::default()
            });
            let instruction = "Make the strongest honest case against the thesis: its errors, what it ignores, and a better alternative.";
            let Some(antithesis) = self
                .argue(
                    number,
                    "antithesis",
                    round.thesis.with_findings("Thesis"),
                    instruction,
                )
                .await?
            else {
                break;
            };
            round.antithesis = antithesis;
            let first = (number == 1).then_some(("thesis", &mut round.thesis));
            self.verify(
                number,
                first
                    .into_iter()
                    .chain([("antithesis", &mut round.antithesis)])
                    .collect(),
            )
            .await?;

            let notes = round.thesis.with_findings("Thesis")
                + &round.antithesis.with_findings("Antithesis");
            let instruction = "Keep what holds on each side, drop what does not, and settle the matter. The answer must stand alone.";
            let Some(synthesis) = self.argue(number, "synthesis", notes, instruction).await? else {
                break;
            };
            round.synthesis = synthesis;
            // The thesis was only there in case nothing better came.
            best.take_if(|_| number == 1);
            let answer = round.synthesis.answer.clone().unwrap_or_default();
            let evidence = put_forward(self.run, &format!("r{number}"), &answer, best).await?;
            match &evidence {
                Evidence::None => {
                    self.verify(number, vec![("synthesis", &mut round.synthesis)])
                        .await?
                }
                outside => round.synthesis.verification = Verification::from_outside(outside),
            }
            let score = round.synthesis.verification.score;
            Best::answer(&answer, score, evidence.clone()).challenge(best);
            if let Some(standing) = standing(
                &evidence,
                score.is_some_and(|score| score >= self.params.confidence_target),
            ) {
                round.resolved = true;
                return Ok(standing);
            }
            thesis = round.synthesis.clone();
        }
        Ok(Standing::Unsettled)
    }

    fn announce(&self, round: usize) {
        self.run.emit(
            &format!("round/{round}"),
            Event::new(
                EventKind::Progress,
                format!("round {round} of {}", self.params.max_rounds),
            ),
        );
    }

    async fn argue(
        &self,
        round: usize,
        role: &str,
        notes: String,
        instruction: &str,
    ) -> Flow<Option<Claim>> {
        let (voice, answer) = match role {
            "thesis" => (
                &self.params.thesis_model,
                Some(("answer", consult::answer())),
            ),
            "antithesis" => (&self.params.antithesis_model, None),
            _ => (
                &self.params.synthesis_model,
                Some(("answer", consult::answer())),
            ),
        };
        let size = if answer.is_some() {
            2 * CLAIM_TOKENS
        } else {
            CLAIM_TOKENS
        };
        let shape = Shape::object(
            [("argument", Shape::Text(Some(CLAIM_CHARS)))]
                .into_iter()
                .chain(answer),
        );
        let key = format!("round/{round}/{role}");
        let claim: Option<Claim> = self
            .run
            .ask(
                &key,
                &Question::new(role, notes, instruction, shape)
                    .sized(size)
                    .varied()
                    .voiced(voice.as_ref()),
            )
            .await?;
        Ok(claim.inspect(|claim| {
            self.run.emit(
                &format!("{key}/said"),
                Event::new(EventKind::Thought, &claim.content).of(role),
            )
        }))
    }

    /// The verifier sees the problem and one claim, and nothing of the debate.
    async fn verify(&mut self, round: usize, claims: Vec<(&str, &mut Claim)>) -> Flow<()> {
        let (run, left, count) = (self.run, self.tools_left, claims.len());
        let mut batch = Vec::new();
        for (index, (role, claim)) in claims.into_iter().enumerate() {
            let points = || Shape::Text(Some(400)).lenient_list(0, 4);
            let shape = Shape::object([
                ("issues", points()),
                ("strengths", points()),
                ("suggestion", Shape::Text(Some(400)).or_null()),
                ("score", Shape::Score),
            ]);
            let instruction = "Verify this claim on its own merits: its facts, its logic, and whether it meets the problem. The score is the chance that it holds.";
            let question = Question::new("verifier", claim.stated("Claim"), instruction, shape)
                .sized(CLAIM_TOKENS);
            // Shares are fixed beforehand, so that they do not depend on who answers first.
            let mut kit = Kit::new(run, (left + index) / count);
            let key = format!("round/{round}/verify/{role}");
            batch.push(async move {
                let found = match kit.consult::<Verification>(run, &key, &question).await? {
                    Some(found) => Verification {
                        status: Checked::Verified,
                        is_valid: found.score.map(|score| score >= VALID_FROM),
                        ..found
                    },
                    None => Verification {
                        status: Checked::Unverified,
                        error_reason: Some("the reply could not be read".into()),
                        ..Verification::default()
                    },
                };
                let summary = found
                    .issues
                    .first()
                    .or(found.error_reason.as_ref())
                    .map_or("no issues found", String::as_str);
                run.emit(
                    &format!("{key}/found"),
                    Event::new(EventKind::Evaluation, summary)
                        .of(role)
                        .scored(found.score),
                );
                claim.verification = Verification {
                    tool_results: kit.results,
                    ..found
                };
                Ok(claim.verification.tool_results.len())
            });
        }
        for used in run.all(batch).await {
            self.tools_left -= used?;
        }
        Ok(())
    }

    /// One call, and more only while a check or the schema refuses the answer.
    async fn in_one_call(
        &self,
        rounds: &mut Vec<Round>,
        best: &mut Option<Best>,
    ) -> Flow<Standing> {
        #[derive(Deserialize)]
        struct Sides {
            thesis: String,
            antithesis: String,
            synthesis: String,
            answer: String,
        }
        let mut kit = Kit::new(self.run, self.tools_left);
        for round in 1..=self.params.max_rounds {
            let sides = ["thesis", "antithesis", "synthesis"]
                .map(|side| (side, Shape::Text(Some(CLAIM_CHARS))));
            let notes = rounds.last().map_or(String::new(), |last| {
                last.synthesis.with_findings("Last synthesis")
            });
            let instruction = "Argue a thesis, then the strongest case against it, then a synthesis that settles the matter. The answer must stand alone.";
            let question = Question::new(
                "debater",
                notes,
                instruction,
                Shape::object(sides.into_iter().chain([("answer", consult::answer())])),
            );
            let question = question
                .sized(3 * CLAIM_TOKENS)
                .voiced(self.params.synthesis_model.as_ref());
            let Some(Sides {
                thesis,
                antithesis,
                synthesis,
                answer,
            }) = kit
                .consult(self.run, &format!("round/{round}"), &question)
                .await?
            else {
                break;
            };
            let [thesis, antithesis, synthesis] = [
                ("thesis", thesis),
                ("antithesis", antithesis),
                ("synthesis", synthesis),
            ]
            .map(|(role, content)| {
                self.run.emit(
                    &format!("round/{round}/{role}/said"),
                    Event::new(EventKind::Thought, &content).of(role),
                );
                Claim {
                    content,
                    ..Claim::default()
                }
            });
            let evidence = put_forward(self.run, &format!("r{round}"), &answer, best).await?;
            let settled = standing(&evidence, true);
            let synthesis = Claim {
                answer: Some(answer),
                verification: Verification::from_outside(&evidence),
                ..synthesis
            };
            rounds.push(Round {
                round,
                resolved: settled.is_some(),
                thesis,
                antithesis,
                synthesis,
            });
            if let Some(standing) = settled {
                return Ok(standing);
            }
        }
        Ok(Standing::Unsettled)
    }
}

impl Verification {
    fn from_outside(evidence: &Evidence) -> Self {
        if *evidence == Evidence::None {
            return Self::default();
        }
        let issues: Vec<_> = evidence
            .failure()
            .map(|output| format!("the answer failed the check, which said:\n{output}"))
            .into_iter()
            .collect();
        Self {
            is_valid: Some(issues.is_empty()),
            status: Checked::Verified,
            issues,
            ..Self::default()
        }
    }
}
