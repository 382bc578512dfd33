//! A run as a file that can be read, diffed and replayed. It holds no time, id, address or command.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::recorded_text::{LineFormatter, join_lines};
use super::{Ended, Outcome};
use crate::run::Brief;
use crate::run::journal::Journal;
use crate::store::Status;
use crate::sync::blocking;
use crate::task::auto::Selection;
use crate::task::verdict::Judgement;
use crate::task::{Algorithm, Detail, Plan};
use crate::{Error, Result, files};

const FORMAT: u64 = 1;
const MAX_FILE_BYTES: usize = 256 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recording {
    format: u64,
    pub(super) status: Status,
    pub(super) final_answer: Option<String>,
    pub(super) brief: Brief,
    #[serde(rename = "method")]
    pub(super) plan: Plan,
    #[serde(flatten)]
    pub(super) journal: Journal,
    /// The earliest recordings lack it.
    #[serde(default)]
    pub(super) result: Option<RecordedResult>,
}

/// The rest of the outcome, for when the strategy can no longer arrive at it from the journal.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RecordedResult {
    pub(super) confidence: Option<f64>,
    pub(super) judgement: Option<Judgement>,
    pub(super) selection: Option<Selection>,
    pub(super) detail: Detail,
}

/// How the run in the file at `path` has ended. None if that is no recording. This blocks.
pub(crate) fn status_in(path: &Path) -> Option<Status> {
    #[derive(Deserialize)]
    struct Outline {
        status: Status,
        #[serde(rename = "format")]
        _format: u64,
        #[serde(rename = "method")]
        _plan: serde::de::IgnoredAny,
    }
    Some(files::read_json::<Outline>(path).ok()??.status)
}

fn is_broken_off(status: Status) -> bool {
    matches!(status, Status::Stopped | Status::Failed)
}

/// Whether the file holds anything but the recording of a run that was broken off. This blocks.
fn is_worth_keeping(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() > 0)
        && !status_in(path).is_some_and(is_broken_off)
}

impl Ended {
    /// Once it is recorded, the journal can go. It may hold a large patch.
    pub(crate) fn into_outcome(self) -> Outcome {
        self.outcome
    }

    pub(crate) async fn record(&mut self, file: files::Output) -> Result<()> {
        let at_risk = file.older().filter(|_| is_broken_off(self.outcome.status));
        if let Some(older) = at_risk.map(Path::to_owned)
            && blocking(move || Ok(is_worth_keeping(&older))).await?
        {
            let name = file.name().display();
            (self.outcome.warnings).push(format!("{name} stays as it was, since this run has not finished; --record with a new file records such a run"));
            return Ok(());
        }
        let outcome = &mut self.outcome;
        let (mut detail, mut plan) = (outcome.detail.clone(), self.spec.plan.clone());
        plan.task.own_mut().redact(&mut detail);
        let recording = Arc::new(Recording {
            format: FORMAT,
            status: outcome.status,
            // It is only lent, since it may be too large to be copied.
            final_answer: outcome.final_answer.take(),
            brief: self.spec.brief.clone(),
            plan,
            journal: self.journal.timeless(),
            result: Some(RecordedResult {
                confidence: outcome.confidence,
                judgement: outcome.judgement.clone(),
                selection: outcome.selection.clone(),
                detail,
            }),
        });
        let lent = recording.clone();
        let written = blocking(move || {
            file.write_with(|out| {
                let formatter = LineFormatter::default();
                lent.serialize(&mut serde_json::Serializer::with_formatter(
                    &mut *out, formatter,
                ))?;
                out.write_all(b"\n")
            })
        })
        .await;
        outcome.final_answer = Arc::unwrap_or_clone(recording).final_answer;
        written
    }
}

impl Recording {
    /// This blocks.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let broken = |cause: String| {
            Error::usage(
                format!("{} is not a recording: {cause}", path.display()),
                "make one with --record",
            )
        };
        let source = files::read_up_to(path, MAX_FILE_BYTES)?;
        let json: Value =
            serde_json::from_str(&source).map_err(|error| broken(error.to_string()))?;
        if let Some(format) = json["format"].as_u64().filter(|format| *format > FORMAT) {
            let message = format!(
                "{} was recorded by a newer rtk (format {format})",
                path.display()
            );
            return Err(Error::usage(message, "upgrade rtk"));
        }
        let recording: Self =
            serde_json::from_value(join_lines(json)).map_err(|error| broken(error.to_string()))?;
        recording.check_bounds().map_err(broken)?;
        Ok(recording)
    }

    /// A file can hold what no argument could have set.
    fn check_bounds(&self) -> Result<(), String> {
        for algorithm in Algorithm::ALL {
            let values = self.plan.params.values(*algorithm);
            for param in algorithm.params() {
                if let Some(value) = values.get(param.name).filter(|value| !value.is_null()) {
                    param
                        .kind
                        .coerce(value)
                        .map_err(|cause| format!("`{}` {cause}", param.name))?;
                }
            }
        }
        Ok(())
    }
}
