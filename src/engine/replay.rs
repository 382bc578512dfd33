//! Runs a job from a recording. It is strict about what the user gave, and forgives changes in rtk's own wording.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::recording::{RecordedResult, Recording};
use super::spec::Spec;
use super::{Engine, Job, PreparedRun};
use crate::run::{Brief, Candidate, Divergence, Evaluation, Halt, Run};
use crate::store::{Status, runs};
use crate::sync::blocking;
use crate::task::{Detail, Report};
use crate::{Error, Result};

const RECORD_AGAIN: &str = "use the command that was recorded, or record it again with --record";

pub(super) struct Replay {
    /// What the user gave otherwise than when it was recorded, if anything.
    changed_input: Option<String>,
    /// None unless the recorded run had come to its end.
    recorded: Option<Report>,
}

impl Engine {
    pub(super) async fn replay(
        &self,
        path: PathBuf,
        job: Job,
        arguments: Arguments,
    ) -> Result<PreparedRun> {
        let mut recording = blocking(move || Recording::read(&path)).await?;
        let differs = |what: &str| {
            Error::usage(
                format!("the run differs from the recording: {what}"),
                RECORD_AGAIN,
            )
        };
        let [recorded, asked] = [recording.plan.algorithm(), job.request.algorithm()];
        if recorded != asked {
            let [recorded, asked] = [recorded.command(), asked.command()];
            return Err(differs(&format!("it is of `{recorded}`, not `{asked}`")));
        }
        let mut recorded = Spec {
            brief: recording.brief.clone(),
            plan: recording.plan.clone(),
            ..Spec::default()
        };
        match (arguments.options.check.is_some(), recording.brief.checked) {
            (true, false) => return Err(differs("it was made without a check")),
            (false, true) => recorded.warnings.push(
                "the check's results are the recorded ones; give --check to run it again".into(),
            ),
            _ => {}
        }
        let spec = self.freeze(job, arguments, Some(recorded)).await?;
        let replay = Replay {
            changed_input: change_in_brief(&recording.brief, &spec.brief)
                .or_else(|| spec.plan.changed_input(&recording.plan)),
            recorded: recorded_report(&mut recording),
        };
        Ok(PreparedRun {
            journal: recording.journal,
            replay: Some(replay),
            ..PreparedRun::new(runs::new_id(), spec)
        })
    }
}

impl Replay {
    /// Where the strategy has left the recording though the user gave the same, only rtk itself can have changed. The
    /// recorded outcome then stands, once the check has confirmed it.
    pub(super) async fn settle(self, run: &Run, mut report: Report) -> Report {
        let Err(Halt::Diverged(divergence)) = &mut report.ending else {
            return report;
        };
        if let Some(input) = self.changed_input {
            divergence.what += &format!(" ({input} is not as it was recorded)");
            return report;
        }
        let Some(mut recorded) = self.recorded.filter(|_| !divergence.is_check_result) else {
            return report;
        };
        run.warn("rtk's questions have changed since this was recorded, so this is the recorded outcome; record it afresh");
        let is_patch = recorded.detail.algorithm().gives_patch();
        if let Some(best) = recorded.best.as_mut().filter(|_| is_patch) {
            match run.confirm_recorded(&best.text).await {
                Ok(Some(patch)) => *best = Candidate::patch(&patch, None),
                Ok(None) => {}
                Err(halt) => recorded.ending = Err(halt),
            }
        } else if let Some(best) = &mut recorded.best {
            match run.examine("recorded", &best.text).await {
                Ok(evaluation) => best.evaluation = evaluation.scored(best.evaluation.score),
                // It was only a thought, which no check saw then either.
                Err(Halt::Diverged(Divergence {
                    is_check_result: false,
                    ..
                })) if matches!(recorded.ending, Ok(Status::Unsettled)) => {}
                Err(halt) => recorded.ending = Err(halt),
            }
        }
        recorded
    }
}

pub(super) fn diverged(Divergence { key, what, .. }: &Divergence) -> Error {
    Error::usage(
        format!("the run differs from the recording at `{key}`: {what}"),
        RECORD_AGAIN,
    )
}

fn change_in_brief(recorded: &Brief, now: &Brief) -> Option<String> {
    let changes = [
        ("the problem", recorded.problem != now.problem),
        ("the context", recorded.context != now.context),
        ("the system text", recorded.system != now.system),
        ("the schema", recorded.schema != now.schema),
        ("the set of tools", recorded.tools != now.tools),
    ];
    changes
        .into_iter()
        .find(|(_, has_changed)| *has_changed)
        .map(|(what, _)| what.into())
}

fn recorded_report(recording: &mut Recording) -> Option<Report> {
    let status = Some(recording.status).filter(|status| status.is_final())?;
    let result = recording.result.take().unwrap_or_else(|| {
        let gate = recording.plan.gate.filter(|_| status != Status::Unsettled);
        RecordedResult {
            confidence: None,
            judgement: gate
                .map(|gate| gate.judgement_in(&recording.journal, &recording.brief.shared_text())),
            selection: None,
            detail: Detail::empty(recording.plan.algorithm()),
        }
    });
    // An answer that was withheld for not fitting the schema is withheld again.
    let answer = recording.final_answer.as_deref().unwrap_or_default();
    Some(Report {
        ending: Ok(status),
        best: Some(Candidate::answer(
            answer,
            Evaluation::default().scored(result.confidence),
        )),
        detail: result.detail,
        selection: result.selection,
        judgement: result.judgement,
        split: None,
        escalation: None,
    })
}
