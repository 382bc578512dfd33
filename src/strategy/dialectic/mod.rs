//! Thesis, antithesis and synthesis. Each claim is verified in a fresh context, and each
//! synthesis is the next round's thesis, for as long as that brings a better one.

mod questions;
mod result;

use self::questions::{Argue, ArgueAllSides, Verify};
use self::result::{Claim, Debate, Role, Round, Verification};
use super::{Descriptor, Method, Offer, Report, Strategy, parameters, put_forward};
use crate::agent::Tools;
use crate::answer::{self, Form};
use crate::config::Kind;
use crate::model::ModelChoice;
use crate::run::{Best, Candidate, Evaluation, Event, Flow, Particulars, Run};
use crate::store::Status;
use crate::text;

parameters! {
    struct Dialectic {
        /// Most rounds
        max_rounds: usize = 5, Kind::Whole(1, 100), untrusted: Narrow, mcp: Described;
        /// The score at which a synthesis is accepted
        confidence_target: f64 = 0.85, Kind::Number(0.0, 1.0),
            untrusted: Free, mcp: DescribedAs("How sure is sure enough");
        /// Argue all three sides in one call, without critiques
        fast_mode: bool = false, Kind::Switch, untrusted: Free, mcp: Described;
        /// Model for the thesis
        thesis_model: Option<ModelChoice> = None, Kind::Text, mcp: Described, has_variable: true;
        /// Model for the antithesis
        antithesis_model: Option<ModelChoice> = None, Kind::Text, mcp: Described, has_variable: true;
        /// Model for the synthesis
        synthesis_model: Option<ModelChoice> = None, Kind::Text, mcp: Described, has_variable: true;
        /// Most tool calls
        max_tool_calls: usize = 10, Kind::Whole(0, 1000), untrusted: Narrow, mcp: Described;
    }
}

impl Strategy for Dialectic {
    const DESCRIPTOR: Descriptor = Descriptor {
        offer: Some(Offer {
            summary: "Debate by thesis, antithesis and synthesis",
            example: "\"Is this change safe?\" -f change.diff",
            advice: "Weigh a trade-off or contested claim by thesis, antithesis and synthesis, each critiqued.",
        }),
        ..Descriptor::named("dialectic")
    };

    type Detail = Debate;

    async fn reason(&self, run: &Run, _: &Method) -> Report<Debate> {
        let mut moderator = Moderator {
            run,
            params: self,
            max_rounds: self.max_rounds,
            tool_calls_left: self.max_tool_calls,
            best: Best::default(),
        };
        let mut steps = Vec::new();
        let ending = if self.fast_mode {
            moderator.in_one_call(&mut steps).await
        } else {
            moderator.debate(&mut steps).await
        };
        let detail = Debate {
            objections: moderator.conclude(&steps),
            total_rounds: steps.len(),
            steps,
        };
        Report {
            ending,
            best: moderator.best,
            detail,
        }
    }

    fn defaults_for_host() -> Self {
        Self {
            max_rounds: 1,
            ..Self::default()
        }
    }

    fn models(&self) -> Vec<ModelChoice> {
        let roles = [
            &self.thesis_model,
            &self.antithesis_model,
            &self.synthesis_model,
        ];
        roles.into_iter().flatten().cloned().collect()
    }
}

struct Moderator<'a> {
    run: &'a Run,
    params: &'a Dialectic,
    max_rounds: usize,
    tool_calls_left: usize,
    best: Best,
}

impl Moderator<'_> {
    async fn debate(&mut self, rounds: &mut Vec<Round>) -> Flow<Status> {
        let mut last_synthesis = None;
        let mut number = 0;
        while number < self.max_rounds {
            number += 1;
            let scope = &self.run.within(&format!("round/{number}"));
            scope.report("", Event::stage("round", number, self.max_rounds));
            let thesis = match last_synthesis {
                Some(synthesis) => Some(synthesis),
                None => self.opening_thesis(scope).await?,
            };
            let Some(thesis) = thesis else { break };
            let round = rounds.push_mut(Round {
                round: number,
                thesis,
                ..Round::default()
            });
            if !self.argue_round(scope, round).await? {
                break;
            }
            if let Some(status) = self.weigh_synthesis(scope, round).await? {
                round.resolved = true;
                return Ok(status);
            }
            let synthesis = round.synthesis.clone();
            let mut earlier = rounds[..number - 1].iter();
            if !earlier.all(|round| synthesis.improves_on(&round.synthesis)) {
                let plan = "this round has brought nothing better, so the debate ends";
                scope.report("ended", Event::progress(plan));
                break;
            }
            last_synthesis = Some(synthesis);
        }
        Ok(Status::Unsettled)
    }

    /// Gives the objections to the best synthesis. An answer in prose ends with them; a result or anything that a
    /// program reads is left as it is.
    fn conclude(&mut self, rounds: &[Round]) -> Vec<String> {
        let Some(best) = &mut self.best.0 else {
            return Vec::new();
        };
        let mut syntheses = rounds.iter().rev().map(|round| &round.synthesis);
        let is_best = |claim: &&Claim| {
            claim.answer.as_ref() == Some(&best.text)
                && claim.verification.score == best.evaluation.score
        };
        let Some(synthesis) = syntheses.find(is_best) else {
            return Vec::new();
        };
        let objections = synthesis.verification.objections();
        let is_prose = synthesis.content == best.text && !answer::is_bare(&best.text);
        if is_prose && self.run.brief().form() == Form::Open && !objections.is_empty() {
            best.text += "\n\nObjections that still stand:\n";
            for objection in objections {
                best.text += &format!("\n- {}", text::one_line(objection, usize::MAX));
            }
        }
        objections.to_vec()
    }

    /// Its answer stands in until there is a synthesis.
    async fn opening_thesis(&mut self, scope: &Run) -> Flow<Option<Claim>> {
        let thesis = self.argue(scope, Role::Thesis, &[]).await?;
        if let Some(answer) = thesis.as_ref().and_then(|thesis| thesis.answer.as_ref()) {
            self.best
                .offer(Candidate::answer(answer, Evaluation::default()));
        }
        Ok(thesis)
    }

    /// Fills in the antithesis and the synthesis. False if the model gave no usable reply for one of them.
    async fn argue_round(&mut self, scope: &Run, round: &mut Round) -> Flow<bool> {
        let Some(antithesis) = self
            .argue(scope, Role::Antithesis, &[("Thesis", &round.thesis)])
            .await?
        else {
            return Ok(false);
        };
        round.antithesis = antithesis;
        let thesis = round.thesis.stated("Thesis");
        let mut unverified = vec![(Role::Antithesis, &mut round.antithesis)];
        // A later thesis was verified when it was a synthesis.
        if round.round == 1 {
            unverified.insert(0, (Role::Thesis, &mut round.thesis));
        }
        self.verify(scope, unverified, &thesis).await?;
        let sides = [("Thesis", &round.thesis), ("Antithesis", &round.antithesis)];
        let Some(synthesis) = self.argue(scope, Role::Synthesis, &sides).await? else {
            return Ok(false);
        };
        round.synthesis = synthesis;
        Ok(true)
    }

    /// A check that has spoken takes the verifier's place.
    async fn weigh_synthesis(&mut self, scope: &Run, round: &mut Round) -> Flow<Option<Status>> {
        if round.round == 1 {
            // The thesis was only there in case nothing better came.
            self.best = Best::default();
        }
        let answer = round.synthesis.answer.clone().unwrap_or_default();
        let label = &format!("r{}", round.round);
        let evaluation = put_forward(self.run, label, &answer, &mut self.best).await?;
        if evaluation.passed.is_some() {
            round.synthesis.verification = Verification::by_check(&evaluation);
        } else {
            self.verify(scope, vec![(Role::Synthesis, &mut round.synthesis)], "")
                .await?;
        }
        let score = round.synthesis.verification.score;
        let status = Status::of(&evaluation, score >= Some(self.params.confidence_target));
        self.best
            .offer(Candidate::answer(&answer, evaluation.scored(score)));
        Ok(status)
    }

    async fn argue(
        &self,
        scope: &Run,
        role: Role,
        earlier: &[(&str, &Claim)],
    ) -> Flow<Option<Claim>> {
        let model = match role {
            Role::Thesis => &self.params.thesis_model,
            Role::Antithesis => &self.params.antithesis_model,
            Role::Synthesis => &self.params.synthesis_model,
        };
        let question = Argue {
            role,
            form: scope.brief().form(),
            earlier,
            model: model.as_ref(),
        };
        let claim = scope.ask(role.name(), &question).await?;
        Ok(claim.inspect(|claim| announce(scope, role, claim)))
    }

    /// `thesis` is what an antithesis among the claims attacks.
    async fn verify(
        &mut self,
        scope: &Run,
        claims: Vec<(Role, &mut Claim)>,
        thesis: &str,
    ) -> Flow<()> {
        let count = claims.len();
        let mut batch = Vec::new();
        for (index, (role, claim)) in claims.into_iter().enumerate() {
            // Shares are fixed beforehand, so that they do not depend on who answers first.
            let mut tools = Tools::new(scope, (self.tool_calls_left + index) / count);
            let name = format!("verify/{}", role.name());
            batch.push(async move {
                let attacked = (role == Role::Antithesis).then_some(thesis);
                let assessment = tools.ask(scope, &name, &Verify { claim, attacked }).await?;
                claim.verification = Verification::by_model(assessment, tools.results);
                let found = &claim.verification;
                let rated = Event::rating(role.name(), found.summary(), found.score)
                    .with(Particulars::Objections(found.objections().to_vec()));
                scope.report(&format!("{name}/found"), rated);
                Ok(found.tool_results.len())
            });
        }
        for calls_made in scope.all(batch).await {
            self.tool_calls_left -= calls_made?;
        }
        Ok(())
    }

    /// One call, and more only while a check or the schema refuses the answer.
    async fn in_one_call(&mut self, rounds: &mut Vec<Round>) -> Flow<Status> {
        let mut tools = Tools::new(self.run, self.tool_calls_left);
        for number in 1..=self.params.max_rounds {
            let scope = &self.run.within(&format!("round/{number}"));
            let question = ArgueAllSides {
                form: scope.brief().form(),
                last_synthesis: rounds.last().map(|last| &last.synthesis),
                model: self.params.synthesis_model.as_ref(),
            };
            let Some(mut round) = tools.ask(scope, "", &question).await? else {
                break;
            };
            announce(scope, Role::Thesis, &round.thesis);
            announce(scope, Role::Antithesis, &round.antithesis);
            announce(scope, Role::Synthesis, &round.synthesis);
            let label = &format!("r{number}");
            let answer = round.synthesis.answer.as_deref().unwrap_or_default();
            let evaluation = put_forward(self.run, label, answer, &mut self.best).await?;
            let status = Status::of(&evaluation, true);
            round.round = number;
            round.resolved = status.is_some();
            round.synthesis.verification = Verification::by_check(&evaluation);
            rounds.push(round);
            if let Some(status) = status {
                return Ok(status);
            }
        }
        Ok(Status::Unsettled)
    }
}

fn announce(scope: &Run, role: Role, claim: &Claim) {
    let role = role.name();
    match claim.content.as_str() {
        "" => scope.warn(&format!("the model's reply has no {role}")),
        said => scope.report(&format!("{role}/said"), Event::thought(role, said)),
    }
}
