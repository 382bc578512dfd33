//! What a run came to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spec::Spec;
use crate::run::{Flow, Halt, Pending, Remains, Usage};
use crate::strategy::auto::Selection;
use crate::strategy::verdict::{Judgement, Verdict};
use crate::strategy::{Algorithm, Detail, Report, Standing};
use crate::{Error, ErrorKind, text};

/// How far an answer can be trusted, or why there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The user's own check passed.
    Verified,
    /// The strategy concluded, on the model's word.
    Answered,
    /// The best answer when the attempts, rounds or nodes ran out.
    Unsettled,
    /// The run needs the caller's answer to a question.
    Waiting,
    /// The run is still going.
    Running,
    /// A budget, an interruption or an outage ended it early. It can be resumed.
    Stopped,
    /// There is no answer.
    #[default]
    Failed,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        [
            "verified",
            "answered",
            "unsettled",
            "waiting",
            "running",
            "stopped",
            "failed",
        ][self as usize]
    }

    pub(crate) fn is_final(self) -> bool {
        matches!(self, Self::Verified | Self::Answered | Self::Unsettled)
    }

    /// What the answer rests on, for people.
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Verified => "verified by your check",
            Self::Answered => "answered (self-assessed)",
            Self::Unsettled => "unsettled (best answer so far)",
            other => other.name(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SourceSize {
    pub(crate) source: String,
    pub(crate) bytes: usize,
}

/// The result of a run. Serialised, it is what `--json` prints, with the strategy's own fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer, or the best so far.
    pub final_answer: Option<String>,
    /// The run's id, for `rtk runs`.
    pub run_id: String,
    /// How far the answer can be trusted.
    pub status: Status,
    /// True for [`Status::Verified`] and [`Status::Answered`].
    pub success: bool,
    /// The model's score, or a vote's share.
    pub confidence: Option<f64>,
    #[serde(flatten)]
    pub(crate) judgement: Option<Judgement>,
    /// Why the run failed or could not be stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stopped_by: Option<String>,
    /// What the user should know.
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) selection: Option<Selection>,
    /// Who really answered.
    pub provider: Option<String>,
    /// With which model.
    pub model: Option<String>,
    /// What the calls came to.
    pub usage: Usage,
    /// Time spent on the run, over all its sittings.
    pub elapsed_ms: u64,
    pub(crate) exit_code: u8,
    /// The provider failed, rather than the model. It is known only in the sitting where it happened.
    #[serde(skip)]
    pub(crate) is_outage: bool,
    pub(crate) problem: String,
    pub(crate) context: Vec<SourceSize>,
    pub(crate) total_tool_calls: usize,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) tools_used: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) question: Option<Pending>,
    #[serde(flatten)]
    pub(crate) detail: Detail,
}

impl Outcome {
    /// The strategy that ran.
    pub fn algorithm(&self) -> Algorithm {
        self.detail.algorithm()
    }

    /// `misfit` says how the best answer departs from the schema.
    pub(super) fn of(
        id: &str,
        spec: &Spec,
        ending: Flow<Standing>,
        report: Report,
        misfit: Option<String>,
        remains: &Remains,
    ) -> Self {
        let Spec { brief, method, .. } = spec;
        let tools_used = remains.journal.tools_used();
        let unreadable = remains
            .unreadable
            .iter()
            .map(|(key, fault)| format!("the reply to `{key}` could not be read: {fault}"));
        let mut outcome = Self {
            run_id: id.into(),
            judgement: method.gate.map(|_| report.judgement.unwrap_or_default()),
            warnings: spec
                .warnings
                .iter()
                .chain(&remains.warnings)
                .cloned()
                .chain(unreadable.take(5))
                .collect(),
            selection: report.selection,
            provider: remains
                .journal
                .credit(|reply| &reply.provider)
                .or(Some(spec.route.provider.to_string())),
            model: remains.journal.credit(|reply| &reply.model),
            usage: remains.journal.usage(),
            elapsed_ms: remains.elapsed_ms,
            problem: brief.problem.clone(),
            context: brief
                .context
                .iter()
                .map(|source| SourceSize {
                    source: source.name.clone(),
                    bytes: source.text.len(),
                })
                .collect(),
            total_tool_calls: tools_used.values().sum(),
            tools_used,
            detail: report.detail,
            ..Self::default()
        };
        outcome.is_outage =
            matches!(&ending, Err(Halt::Failed(error)) if error.kind == ErrorKind::Provider);
        let is_gated = spec.strict || brief.checked || brief.schema.is_some();
        (outcome.status, outcome.exit_code) = match ending {
            Ok(_) if report.best.is_none() => {
                let fault = remains
                    .unreadable
                    .values()
                    .next()
                    .map_or(String::new(), |fault| format!(": {fault}"));
                outcome
                    .warnings
                    .truncate(spec.warnings.len() + remains.warnings.len());
                let hint = "try another model; if replies are cut off, raise --max-tokens or `rate_limiting.max_tokens_cap`";
                outcome.fail(
                    Error::provider(format!("the model gave no usable reply{fault}"), hint),
                    Status::Failed,
                )
            }
            Ok(Standing::Verified) => (Status::Verified, 0),
            Ok(Standing::Answered) => (Status::Answered, 0),
            Ok(Standing::Unsettled) => (Status::Unsettled, u8::from(is_gated)),
            Err(Halt::Spent(limit)) => outcome.stop(format!("the budget {limit}"), 4),
            Err(Halt::Cancelled) => outcome.stop("an interruption".into(), 130),
            Err(Halt::Failed(error))
                if error.kind == ErrorKind::Provider && report.best.is_some() =>
            {
                outcome.fail(error, Status::Stopped)
            }
            Err(Halt::Failed(error) | Halt::Unfit(error)) => outcome.fail(error, Status::Failed),
            Err(Halt::Waiting(pending)) => {
                outcome.question = Some(*pending);
                (Status::Waiting, 0)
            }
        };
        outcome.success = matches!(outcome.status, Status::Verified | Status::Answered);
        if outcome.status.is_final()
            && outcome
                .judgement
                .as_ref()
                .is_some_and(|judgement| judgement.verdict != Some(Verdict::Pass))
        {
            outcome.exit_code = 1;
        }
        match (
            report
                .best
                .filter(|_| !matches!(outcome.status, Status::Failed | Status::Waiting)),
            misfit,
        ) {
            (None, _) => {}
            (Some(_), Some(misfit)) => outcome
                .warnings
                .push(format!("no answer is given. {misfit}")),
            (Some(best), None) => {
                if best.is_partial {
                    outcome
                        .warnings
                        .push("no answer was reached; this is the most promising thought".into());
                } else if best.evidence.failure().is_some() {
                    outcome.warnings.push("this answer failed the check".into());
                }
                // What a check or a schema saw is what the user gets.
                let is_examined = brief.checked || brief.schema.is_some();
                outcome.final_answer = Some(if is_examined {
                    text::unfenced(&best.text).into()
                } else {
                    best.text
                });
                outcome.confidence = best.confidence;
            }
        }
        outcome
    }

    fn stop(&mut self, cause: String, exit_code: u8) -> (Status, u8) {
        self.stopped_by = Some(cause);
        (Status::Stopped, exit_code)
    }

    fn fail(&mut self, error: Error, status: Status) -> (Status, u8) {
        (status, self.error.insert(error).kind.exit_code())
    }

    /// Something could not be written. The answer stands, but the exit code says so.
    pub(crate) fn note_storage_error(&mut self, error: Error) {
        self.warnings
            .extend(self.error.take().map(|earlier| earlier.message));
        (_, self.exit_code) = self.fail(error, self.status);
    }

    /// For a job that was refused before it began.
    pub(crate) fn refusal(error: &Error) -> serde_json::Value {
        serde_json::json!({"final_answer": null, "run_id": null, "status": Status::Failed, "success": false, "confidence": null, "error": error})
    }
}
