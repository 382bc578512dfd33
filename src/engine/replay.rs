//! Runs a job from a recording. It is strict about what the user gave, and forgives changes in rtk's own wording.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::recording::{RecordedResult, Recording};
use super::spec::{Spec, brief_of};
use super::{Engine, Job, PreparedRun, Status, TreeOptions};
use crate::run::{Brief, Candidate, Divergence, Evaluation, Halt, Run};
use crate::store::runs;
use crate::strategy::{Algorithm, Detail, Method, Param, Report, Standing};
use crate::sync::blocking;
use crate::task::procedure::Procedure;
use crate::{Error, Result};

const RECORD_AGAIN: &str = "use the command that was recorded, or record it again with --record";

pub(super) struct Replay {
    /// What the user gave otherwise than when it was recorded, if anything.
    changed_input: Option<String>,
    /// None unless the recorded run had come to its end.
    recorded: Option<Report>,
}

impl Engine {
    /// What the job states replaces what was recorded, so that any difference comes to light in a prompt.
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
        if recording.method.algorithm != job.algorithm {
            let recorded = recording.method.algorithm.command();
            let asked = job.algorithm.command();
            return Err(differs(&format!("it is of `{recorded}`, not `{asked}`")));
        }
        let check = self.check(&arguments.options)?;
        if check.is_some() && !recording.brief.checked {
            return Err(differs("it was made without a check"));
        }
        let mut warnings = job.warnings.clone();
        if check.is_none() && recording.brief.checked {
            warnings.push(
                "the check's results are the recorded ones; give --check to run it again".into(),
            );
        }
        let brief = stated_brief(&recording.brief, &job, &arguments, &mut warnings).await?;
        // Without a check there is nothing to run in a tree, though a patch may still be applied to it.
        let site = match job.algorithm.descriptor().works_on_tree {
            true => Some(self.site(&TreeOptions::read(&arguments.values)?)?),
            false => None,
        };
        let request = (job.algorithm == Algorithm::Review && !job.problem.is_empty())
            .then(|| job.review.clone());
        let mut method = stated_method(&recording.method, job, &arguments)?;
        if let Some(procedure) = method
            .procedure
            .as_mut()
            .filter(|procedure| procedure.plan.has_checks())
        {
            procedure.plan.forget_commands();
            warnings.push("the results of the steps' checks are the recorded ones".into());
        }
        if let Some(request) = request {
            method.review = Some(
                self.review_spec(request, &method.strategies, &arguments)
                    .await?
                    .plan,
            );
        }
        let changed_input = change_in_brief(&recording.brief, &brief)
            .or_else(|| change_in_method(&recording.method, &method));
        let replay = Replay {
            changed_input,
            recorded: recorded_report(&mut recording),
        };
        let spec = Spec {
            brief,
            method,
            check,
            site,
            strict: arguments.options.strict,
            warnings,
            ..Spec::default()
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
        let is_patch = recorded.detail.algorithm().descriptor().works_on_tree;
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
                })) if matches!(recorded.ending, Ok(Standing::Unsettled)) => {}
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

/// With no problem given, the recorded brief is used whole.
async fn stated_brief(
    recorded: &Brief,
    job: &Job,
    arguments: &Arguments,
    warnings: &mut Vec<String>,
) -> Result<Brief> {
    let mut brief = recorded.clone();
    if !job.problem.is_empty() {
        let mut stated = brief_of(job, &arguments.options, warnings).await?;
        brief.context.retain(|source| source.is_carried);
        stated.context.splice(..0, brief.context);
        brief = Brief {
            earlier: brief.earlier,
            tools: brief.tools,
            keeps_tools_in_reserve: brief.keeps_tools_in_reserve,
            checked: brief.checked,
            scored: brief.scored,
            ..stated
        };
    }
    if arguments.options.enable_tools == Some(false) {
        brief.tools.clear();
    }
    Ok(brief)
}

fn stated_method(recorded: &Method, job: Job, arguments: &Arguments) -> Result<Method> {
    let mut method = recorded.clone();
    if !job.problem.is_empty() {
        method.gate = None;
    }
    // A review is always a gate, and a bare replay of one keeps its bar.
    let is_stated = !job.problem.is_empty();
    let algorithm = if is_stated {
        job.algorithm
    } else {
        Algorithm::default()
    };
    method.gate = arguments.options.gate(algorithm).or(method.gate);
    method.splits |= arguments.options.split;
    if !arguments.options.escalate.is_empty() {
        method.escalate = arguments.options.escalate.clone();
    }
    if let Some(procedure) = job.procedure {
        method.procedure = Some(Procedure {
            session: None,
            ..procedure
        });
    }
    for algorithm in job.algorithm.with_delegates() {
        method.strategies.set(algorithm, &arguments.values)?;
    }
    Ok(method)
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

fn change_in_method(recorded: &Method, now: &Method) -> Option<String> {
    for algorithm in Algorithm::ALL {
        let before = recorded.strategies.values(*algorithm);
        let values = now.strategies.values(*algorithm);
        for Param { name, .. } in algorithm.params() {
            if values.get(*name) != before.get(*name) && !before.is_empty() {
                return Some(format!("`{name}`"));
            }
        }
    }
    if recorded.escalate != now.escalate {
        return Some("the list to escalate to".into());
    }
    if recorded.gate != now.gate {
        return Some("the gate".into());
    }
    if recorded.review != now.review {
        return Some("the change, or who reviews it,".into());
    }
    if recorded.splits != now.splits {
        return Some("`split`".into());
    }
    let (Some(recorded), Some(now)) = (&recorded.procedure, &now.procedure) else {
        return None;
    };
    // A built-in SOP is rtk's own wording.
    let is_same_built_in =
        now.plan.is_built_in() && now.plan.sop_name() == recorded.plan.sop_name();
    let is_same =
        (is_same_built_in || now.plan.steps == recorded.plan.steps) && now.done == recorded.done;
    (!is_same).then(|| "the plan".into())
}

fn recorded_report(recording: &mut Recording) -> Option<Report> {
    let standing = match recording.status {
        Status::Verified => Standing::Verified,
        Status::Answered => Standing::Answered,
        Status::Unsettled => Standing::Unsettled,
        Status::Waiting | Status::Running | Status::Stopped | Status::Failed => return None,
    };
    let result = recording.result.take().unwrap_or_else(|| {
        let gate = recording
            .method
            .gate
            .filter(|_| standing != Standing::Unsettled);
        RecordedResult {
            confidence: None,
            judgement: gate
                .map(|gate| gate.judgement_in(&recording.journal, &recording.brief.shared_text())),
            selection: None,
            detail: Detail::empty(recording.method.algorithm),
        }
    });
    // An answer that was withheld for not fitting the schema is withheld again.
    let answer = recording.final_answer.as_deref().unwrap_or_default();
    Some(Report {
        ending: Ok(standing),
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
