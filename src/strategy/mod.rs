//! The ways to reason. A strategy does no I/O, reads no clock and draws no random numbers: it asks its [`Run`].

mod algorithm;
pub(crate) mod auto;
mod consult;
pub(crate) mod dialectic;
mod direct;
pub(crate) mod got;
pub(crate) mod normalise;
mod param;
mod procedure;
pub(crate) mod reflexion;
pub(crate) mod sequential;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
pub(crate) mod vote;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::algorithm::Algorithm;
use self::auto::Selection;
pub(crate) use self::param::{Param, Values, params};
pub(crate) use self::procedure::Procedure;
use self::verdict::{Gate, Judgement};
use crate::run::{Event, EventKind, Evidence, Flow, Run};
use crate::{Error, text};

/// How a run is to reason. It is frozen when the run starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Method {
    pub(crate) algorithm: Algorithm,
    pub(crate) params: BTreeMap<Algorithm, Values>,
    pub(crate) procedure: Option<Procedure>,
    pub(crate) gate: Option<Gate>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Verified,
    Answered,
    Unsettled,
}

/// The best that a strategy has so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Best {
    pub(crate) text: String,
    pub(crate) confidence: Option<f64>,
    pub(crate) evidence: Evidence,
    /// It is only the most promising thought: no answer was given.
    pub(crate) is_partial: bool,
}

impl Best {
    fn answer(text: &str, confidence: Option<f64>, evidence: Evidence) -> Self {
        // A failed check overrules any score.
        Self {
            text: text.into(),
            confidence: confidence.filter(|_| evidence.failure().is_none()),
            evidence,
            is_partial: false,
        }
    }

    fn partial(text: &str) -> Self {
        Self {
            text: text.into(),
            is_partial: true,
            ..Self::default()
        }
    }

    /// Takes the place of `best` unless it is worse. Evidence counts before any score.
    fn challenge(self, best: &mut Option<Self>) {
        let rank = |one: &Self| {
            (
                one.evidence == Evidence::Passed,
                !one.is_partial,
                one.evidence.failure().is_none(),
                one.confidence.unwrap_or(-1.0),
            )
        };
        if best.as_ref().is_none_or(|best| rank(&self) >= rank(best)) {
            *best = Some(self);
        }
    }
}

/// How a run ends on an answer with this evidence. None when the work should go on.
fn standing(evidence: &Evidence, is_convincing: bool) -> Option<Standing> {
    match evidence {
        Evidence::Passed => Some(Standing::Verified),
        Evidence::None if is_convincing => Some(Standing::Answered),
        _ => None,
    }
}

/// Announces an answer and examines it. It is in `best` even if the run halts during the check.
async fn put_forward(
    run: &Run,
    label: &str,
    answer: &str,
    best: &mut Option<Best>,
) -> Flow<Evidence> {
    run.emit(
        &format!("answer/{label}"),
        Event::new(EventKind::Solution, answer).of(label),
    );
    let examined = run.examine(label, answer).await;
    Best::answer(answer, None, examined.clone().unwrap_or_default()).challenge(best);
    examined
}

/// A failed answer and why, for the next prompt.
fn failure_note(answer: &str, output: &str) -> String {
    format!(
        "This answer failed the check:\n{}\nThe check said:\n{output}\n",
        text::clip(answer, 8000)
    )
}

/// Each strategy's own result fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(tag = "algorithm")]
pub(crate) enum Detail {
    /// The run ended before a strategy was chosen.
    #[default]
    #[serde(rename = "auto_reason")]
    Undecided,
    #[serde(rename = "sequential_thinking")]
    Sequential(sequential::Chain),
    #[serde(rename = "graph_of_thoughts")]
    Graph(got::Picture),
    #[serde(rename = "reflexion")]
    Reflexion(reflexion::Attempts),
    #[serde(rename = "dialectic_reason")]
    Dialectic(dialectic::Debate),
    #[serde(rename = "vote")]
    Vote(vote::Ballot),
    #[serde(rename = "direct")]
    Direct { thoughts: Vec<String> },
    #[serde(rename = "forge_run")]
    Procedure(procedure::Trace),
}

impl Detail {
    pub(crate) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Undecided => Algorithm::Auto,
            Self::Sequential(_) => Algorithm::Sequential,
            Self::Graph(_) => Algorithm::GraphOfThoughts,
            Self::Reflexion(_) => Algorithm::Reflexion,
            Self::Dialectic(_) => Algorithm::Dialectic,
            Self::Vote(_) => Algorithm::Vote,
            Self::Direct { .. } => Algorithm::Direct,
            Self::Procedure(_) => Algorithm::ForgeRun,
        }
    }
}

/// What a strategy has to show. It is filled in as the work goes, so stopping needs no call.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) best: Option<Best>,
    pub(crate) detail: Detail,
    pub(crate) selection: Option<Selection>,
    pub(crate) judgement: Option<Judgement>,
}

impl Method {
    fn params<T: DeserializeOwned>(&self, algorithm: Algorithm) -> Flow<T> {
        let values = self.params.get(&algorithm).cloned().unwrap_or_default();
        Ok(serde_json::from_value(values.into()).map_err(Error::internal)?)
    }

    /// The models that its parameters name.
    pub(crate) fn voices(&self) -> Vec<crate::model::ModelChoice> {
        let named = self.params.iter().flat_map(|(algorithm, values)| {
            algorithm
                .params()
                .iter()
                .filter(|param| param.names_models())
                .filter_map(|param| values.get(param.name))
        });
        let each = named.flat_map(|value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        });
        each.filter_map(|voice| voice.as_str().map(|voice| voice.to_owned().into()))
            .collect()
    }

    pub(crate) async fn reason(&self, run: &Run, report: &mut Report) -> Flow<Standing> {
        let mut algorithm = self.algorithm;
        if algorithm == Algorithm::Auto {
            let (chosen, selection) = auto::select(run, self.params(algorithm)?).await?;
            (algorithm, report.selection) = (chosen, Some(selection));
        }
        let standing = match (algorithm, &self.procedure) {
            (Algorithm::Sequential, _) => {
                sequential::reason(run, self.params(algorithm)?, report).await
            }
            (Algorithm::GraphOfThoughts, _) => {
                got::reason(run, self.params(algorithm)?, report).await
            }
            (Algorithm::Reflexion, _) => {
                reflexion::reason(run, self.params(algorithm)?, report).await
            }
            (Algorithm::Dialectic, _) => {
                dialectic::reason(run, self.params(algorithm)?, report).await
            }
            (Algorithm::Vote, _) => vote::reason(run, self.params(algorithm)?, report).await,
            (Algorithm::Direct, _) => direct::reason(run, self.params(algorithm)?, report).await,
            (Algorithm::ForgeRun, Some(plan)) => {
                procedure::reason(run, plan, self.params(algorithm)?, report).await
            }
            _ => Err(Error::usage("a forge run needs steps", "use `rtk forge run`").into()),
        }?;
        if let (Some(gate), Some(best)) = (&self.gate, &report.best) {
            report.judgement = Some(verdict::judge(run, gate, &best.text).await?);
        }
        Ok(standing)
    }
}
