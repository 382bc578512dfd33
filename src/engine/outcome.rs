//! What a run came to. Every way of ending becomes a status and an exit code here, and nowhere else.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spec::Spec;
use crate::model::meter::{Limit, NoRoom};
use crate::model::{ModelChoice, Reason};
use crate::run::{Halt, ModelUsage, Pending, Run, RunLog, Usage};
use crate::store::Status;
use crate::stored::is_default;
use crate::strategy::ballot::Basis;
use crate::task::auto::Selection;
use crate::task::split::SplitAccount;
use crate::task::verdict::Judgement;
use crate::task::{Algorithm, Detail, Report, Wording};
use crate::{Error, ErrorKind, text};

/// The exit code of a run that ended, and did not meet what the user held it to.
const NOT_MET: u8 = 1;
const NAMED_UNREADABLE_REPLIES: usize = 5;

/// Why a run is stopped or has failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StopReason {
    Budget,
    /// By a signal, a kill, or the caller.
    Interrupted,
    TooLong,
    Blocked,
    Setup,
    Outage,
    BrokenCheck,
    NoUsableReply,
    /// A replay has left its recording.
    Diverged,
    Error,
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
    /// None for an answer that has failed, or is not whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rests_on: Option<Basis>,
    #[serde(flatten)]
    pub(crate) judgement: Option<Judgement>,
    /// Why the run failed or could not be stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stop_reason: Option<StopReason>,
    /// In words, where no error says it.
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
    /// With models to escalate to: whose answer this is, as `provider:model`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) answered_by: Option<String>,
    /// Those of them that took over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) escalated_to: Vec<ModelChoice>,
    /// With models to escalate to, or several that replied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) usage_by_model: Vec<ModelUsage>,
    /// Every answer that the check or the schema saw has failed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) failed_check: bool,
    /// What was said against this answer then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) check_feedback: Option<String>,
    /// The patch has been written into the user's files.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) applied: bool,
    /// It is still to be written there, as it is after a kill in the middle of that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) applying: bool,
    /// What the calls came to.
    pub usage: Usage,
    /// How many replies were taken from earlier runs, at no cost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reused_replies: usize,
    /// None unless the context was read in parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) split: Option<SplitAccount>,
    /// Time spent on the run, however often it was resumed.
    pub elapsed_ms: u64,
    pub(crate) exit_code: u8,
    /// How many questions got no reply that could be used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unanswered_questions: usize,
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

/// All that is known when a strategy has returned.
pub(super) struct Conclusion {
    pub(super) report: Report,
    /// How the best answer departs from the schema.
    misfit: Option<String>,
    pub(super) log: RunLog,
}

impl Conclusion {
    pub(super) async fn of(run: Run, report: Report) -> Self {
        let misfit = match &report.best {
            Some(best) => run.misfit_at_end(&best.text).await,
            None => None,
        };
        Self {
            report,
            misfit,
            log: run.finish(),
        }
    }
}

impl Outcome {
    /// The strategy that ran.
    pub fn algorithm(&self) -> Algorithm {
        self.detail.algorithm()
    }

    /// A patch's text, which may be large, is moved out of `conclusion`.
    pub(super) fn new(
        id: &str,
        spec: &Spec,
        conclusion: &mut Conclusion,
        wording: &Wording,
    ) -> Self {
        let mut outcome = Self::with_facts(id, spec, conclusion);
        let has_candidate = conclusion.report.best.is_some();
        match &conclusion.report.ending {
            Ok(status) if has_candidate => outcome.conclude(*status, spec),
            Ok(_) => outcome.fail_for_lack_of_replies(&conclusion.log),
            Err(halt) => outcome.halt(halt, has_candidate, wording),
        }
        if outcome.could_be_split(spec)
            && let Some(error) = &mut outcome.error
        {
            error.hint = format!(
                "have the context read in parts with {}; or {}",
                (wording.argument)("split"),
                error.hint
            );
        }
        // Exit 0 under a gate means that it has passed, and nothing else.
        if outcome.exit_code == 0
            && let Some(judgement) = &outcome.judgement
            && !judgement.has_passed()
        {
            outcome.exit_code = NOT_MET;
        }
        if outcome.stop_reason != Some(StopReason::NoUsableReply) {
            outcome.warn_of_unusable_replies(&conclusion.log);
        }
        if !matches!(outcome.status, Status::Failed | Status::Waiting) {
            outcome.take_answer(spec, conclusion);
        }
        outcome
    }

    /// What is so however the run ended.
    fn with_facts(id: &str, spec: &Spec, Conclusion { report, log, .. }: &Conclusion) -> Self {
        let tools_used = log.journal.tools_used();
        let escalation = report.escalation.as_ref();
        let mut usage_by_model = log.journal.usage_by_model();
        if usage_by_model.len() < 2 && escalation.is_none() {
            usage_by_model.clear();
        }
        let intended = match spec.plan.task.own().has_worker() {
            true => "worker",
            false => spec.route.provider.as_str(),
        };
        let credited = log.journal.credit(|reply| &reply.provider);
        let sizes = spec.brief.context.iter().map(|source| SourceSize {
            source: source.name.clone(),
            bytes: source.bytes(),
        });
        Self {
            run_id: id.into(),
            judgement: spec
                .plan
                .gate
                .map(|_| report.judgement.clone().unwrap_or_default()),
            warnings: [spec.warnings.as_slice(), &log.warnings].concat(),
            selection: report.selection.clone(),
            provider: credited.or(spec.plan.algorithm().has_model().then(|| intended.into())),
            model: (log.journal.credit(|reply| &reply.model)).or(spec.route.model.clone()),
            answered_by: escalation
                .filter(|_| report.best.is_some())
                .and_then(|escalation| log.journal.authors(|key| escalation.gave_answer(key))),
            escalated_to: escalation
                .map(|escalation| escalation.asked.clone())
                .unwrap_or_default(),
            usage_by_model,
            usage: log.journal.usage(),
            reused_replies: log.journal.reused_replies(),
            split: report.split.clone(),
            elapsed_ms: log.elapsed_ms,
            unanswered_questions: log.unanswered.len(),
            problem: spec.brief.problem.clone(),
            context: sizes.collect(),
            total_tool_calls: tools_used.values().sum(),
            tools_used,
            detail: report.detail.clone(),
            ..Self::default()
        }
    }

    fn could_be_split(&self, spec: &Spec) -> bool {
        self.stop_reason == Some(StopReason::TooLong)
            && !spec.plan.reads_in_parts()
            && !self.context.is_empty()
    }

    fn conclude(&mut self, status: Status, spec: &Spec) {
        self.status = status;
        self.success = status != Status::Unsettled;
        let is_examined = spec.brief.is_examined() || spec.plan.task.own().has_checks();
        let is_unproven =
            status == Status::Answered && spec.workspace.is_some() && self.judgement.is_none();
        if (!self.success && (spec.strict || is_examined || self.has_unread_parts()))
            || (is_unproven && spec.strict)
        {
            self.exit_code = NOT_MET;
        }
    }

    fn fail_for_lack_of_replies(&mut self, log: &RunLog) {
        let replies = || log.unanswered.values();
        if let Some(refusal) = replies().find_map(|reply| reply.refusal.clone()) {
            return self.fail(StopReason::Blocked, refusal, false);
        }
        let first = replies().next();
        let fault = first.map_or(String::new(), |reply| format!(": {}", reply.fault));
        let hint = "try another model; if replies are cut off, resume with a higher --max-tokens";
        let error = Error::provider(format!("the model gave no usable reply{fault}"), hint);
        self.fail(StopReason::NoUsableReply, error, false);
    }

    fn halt(&mut self, halt: &Halt, has_candidate: bool, wording: &Wording) {
        match halt.clone() {
            Halt::NoRoom(NoRoom::Reached(limit)) => {
                let cause = format!("the budget {}", limit_in_words(limit, wording));
                self.stop(StopReason::Budget, cause, ErrorKind::Budget);
            }
            Halt::NoRoom(NoRoom::UnknownPrice) => {
                self.fail(StopReason::Setup, unknown_price(wording), has_candidate)
            }
            Halt::Interrupted => self.stop(
                StopReason::Interrupted,
                "an interruption".into(),
                ErrorKind::Interrupted,
            ),
            Halt::Provider(failed) => {
                let reason = match failed.reason {
                    Reason::TooLong => StopReason::TooLong,
                    Reason::Blocked => StopReason::Blocked,
                    Reason::Setup => StopReason::Setup,
                    Reason::Outage => StopReason::Outage,
                };
                self.fail(reason, failed.error, has_candidate);
            }
            Halt::BrokenCheck(error) => self.fail(StopReason::BrokenCheck, error, has_candidate),
            Halt::Failed(error) | Halt::Unfit(error) => {
                self.fail(StopReason::Error, error, has_candidate)
            }
            // Half a replay is not what was recorded, so it has no answer to keep.
            Halt::Diverged(divergence) => self.fail(
                StopReason::Diverged,
                super::replay::diverged(&divergence),
                false,
            ),
            Halt::Waiting(pending) => {
                self.status = Status::Waiting;
                self.question = Some(*pending);
            }
        }
    }

    pub(super) fn stop(&mut self, reason: StopReason, in_words: String, kind: ErrorKind) {
        self.status = Status::Stopped;
        self.stop_reason = Some(reason);
        self.stopped_by = Some(in_words);
        self.exit_code = kind.exit_code();
    }

    pub(super) fn blame_outage(&mut self, error: Error) {
        self.stopped_by = None;
        self.fail(StopReason::Outage, error, self.final_answer.is_some());
    }

    /// A run that has something to show is only stopped, whatever went wrong.
    fn fail(&mut self, reason: StopReason, error: Error, has_candidate: bool) {
        self.status = if has_candidate {
            Status::Stopped
        } else {
            Status::Failed
        };
        self.stop_reason = Some(reason);
        self.exit_code = error.kind.exit_code();
        self.error = Some(error);
    }

    fn warn_of_unusable_replies(&mut self, log: &RunLog) {
        for (key, reply) in log.unanswered.iter().take(NAMED_UNREADABLE_REPLIES) {
            self.warnings.push(format!(
                "the reply to `{key}` could not be read: {}",
                reply.fault
            ));
        }
    }

    fn take_answer(&mut self, spec: &Spec, conclusion: &mut Conclusion) {
        let Some(best) = &mut conclusion.report.best else {
            return;
        };
        self.failed_check = best.evaluation.failure().is_some();
        self.check_feedback = best.evaluation.failure().map(String::from);
        if let Some(misfit) = &conclusion.misfit {
            return self.warnings.push(format!("no answer is given. {misfit}"));
        }
        self.rests_on = match &self.detail {
            _ if self.status == Status::Verified => Some(Basis::Check),
            _ if self.failed_check || best.is_partial || spec.workspace.is_some() => None,
            Detail::Vote(ballot) if ballot.score.is_none() => Some(ballot.basis()),
            _ => Some(Basis::Model),
        };
        if self.is_patch() {
            self.final_answer = Some(std::mem::take(&mut best.text))
                .filter(|patch| self.success || !patch.is_empty());
            return;
        }
        if spec.workspace.is_some() {
            self.final_answer = Some(best.text.clone());
            return;
        }
        if best.is_partial {
            self.warnings
                .push("no answer was reached; this is the most promising thought".into());
        } else if best.evaluation.failure().is_some() {
            self.warnings
                .push("every answer failed the check, this one too".into());
        } else if spec.brief.checked && !best.evaluation.has_passed() {
            self.warnings
                .push("the check has not seen this answer".into());
        }
        // What a check or a schema saw is what the user gets.
        let answer = if spec.brief.is_examined() {
            text::unfenced(&best.text)
        } else {
            &best.text
        };
        self.final_answer = Some(answer.into());
        self.confidence = best.evaluation.score;
    }

    pub(crate) fn is_patch(&self) -> bool {
        self.algorithm().gives_patch()
    }

    /// Only such a patch is printed or applied.
    pub(crate) fn has_patch_to_give(&self) -> bool {
        let patch = self.final_answer.as_deref().unwrap_or_default();
        self.is_patch() && self.exit_code == 0 && !patch.is_empty()
    }

    /// What the answer rests on, for people.
    pub(crate) fn described(&self) -> &'static str {
        if let Some(own) = self
            .algorithm()
            .evidence(self.status, self.final_answer.as_deref())
        {
            return own;
        }
        match self.status {
            Status::Verified => "verified by your check",
            Status::Answered if self.detail.winning_score().is_some() => {
                "answered (the best by your score)"
            }
            Status::Answered => match self.rests_on {
                Some(Basis::TwoMethods) => "answered (prose and a program agree)",
                Some(Basis::Agreement) => "answered (samples agree)",
                _ => "answered (self-assessed)",
            },
            Status::Unsettled if self.failed_check => "unsettled (every attempt failed the check)",
            Status::Unsettled => "unsettled (best answer so far)",
            other => other.name(),
        }
    }

    /// Whether it ended short of success where another model, or more room, might not have.
    pub(super) fn fell_short_for_lack_of_replies(&self) -> bool {
        let is_undecided = self
            .judgement
            .as_ref()
            .is_some_and(|judgement| judgement.verdict.is_none());
        self.unanswered_questions > 0 && (!self.success || is_undecided)
    }

    /// Of the task's own material, or of a context that was split.
    pub(crate) fn has_unread_parts(&self) -> bool {
        !self.detail.has_read_all()
            || self
                .split
                .as_ref()
                .is_some_and(|split| !split.unread.is_empty())
    }

    /// Something could not be written. The answer stands, but the exit code says so.
    pub(crate) fn note_storage_error(&mut self, error: Error) {
        self.exit_code = error.kind.exit_code();
        if let Some(earlier) = self.error.replace(error.clone())
            && earlier != error
        {
            self.warnings.push(earlier.message);
        }
    }

    /// For a job that was refused before it began.
    pub(crate) fn refusal(error: &Error) -> serde_json::Value {
        serde_json::json!({
            "final_answer": null,
            "run_id": null,
            "status": Status::Failed,
            "success": false,
            "confidence": null,
            "error": error,
        })
    }
}

fn limit_in_words(limit: Limit, wording: &Wording) -> String {
    let (name, value) = match limit {
        Limit::Calls(most) => ("max_calls", most.to_string()),
        Limit::Tokens(most) => ("max_total_tokens", most.to_string()),
        Limit::Cost(most) => ("max_cost", most.to_string()),
        Limit::Time(most) => ("timeout", most.to_string()),
    };
    format!("{} {value}", (wording.argument)(name))
}

fn unknown_price(wording: &Wording) -> Error {
    let [max_cost, max_total_tokens] = ["max_cost", "max_total_tokens"].map(wording.argument);
    Error::usage(
        format!("{max_cost} cannot be kept, because this model's price is unknown"),
        format!(
            "set `input_price` and `output_price` for the provider in the config, or start a new run with {max_total_tokens} in place of any limit on cost, the config's too"
        ),
    )
}
