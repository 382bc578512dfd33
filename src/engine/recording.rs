//! A run as a file that can be read, diffed and replayed. It holds no time, id, address or command.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::job::Job;
use super::sitting::{Ended, Sitting};
use super::spec::{Spec, brief_of};
use super::{Engine, Status};
use crate::model::request::Preamble;
use crate::run::journal::{Entry, Journal};
use crate::run::{Brief, Thinker};
use crate::strategy::{Method, Procedure};
use crate::{Error, Result, files, text};

const FORMAT: u64 = 1;
const MAX_FILE_BYTES: usize = 256 << 20;
/// A text of several lines is written as a list under this key, so that a diff shows the line that changed.
const LINES: &str = "$lines";

#[derive(Serialize, Deserialize)]
struct Recording {
    format: u64,
    status: Status,
    final_answer: Option<String>,
    brief: Brief,
    method: Method,
    preambles: BTreeMap<String, Arc<Preamble>>,
    journal: BTreeMap<String, Entry>,
}

impl Ended {
    pub(crate) fn record(&self, path: &Path) -> Result<()> {
        let mut method = self.spec.method.clone();
        method.procedure = method.procedure.map(portable);
        let recording = Recording {
            format: FORMAT,
            status: self.outcome.status,
            final_answer: self.outcome.final_answer.clone(),
            brief: self.spec.brief.clone(),
            method,
            preambles: self.journal.preambles.clone(),
            journal: self.journal.entries.clone(),
        };
        let mut json = serde_json::to_value(recording).map_err(Error::internal)?;
        for entry in json["journal"]
            .as_object_mut()
            .into_iter()
            .flat_map(|entries| entries.values_mut())
            .filter_map(Value::as_object_mut)
        {
            entry.retain(|field, _| !field.ends_with("_ms"));
        }
        files::write(path, &format!("{:#}\n", split_lines(json)))
    }
}

/// Without the session and the folders of the machine that made it.
fn portable(mut procedure: Procedure) -> Procedure {
    procedure.session = None;
    procedure.plan.sop = procedure
        .plan
        .sop
        .and_then(|sop| sop.split(" (").next().map(Into::into));
    procedure
}

fn split_lines(json: Value) -> Value {
    match json {
        Value::String(text) if text.contains('\n') => {
            json!({LINES: text.split('\n').collect::<Vec<_>>()})
        }
        other => map_children(other, split_lines),
    }
}

fn join_lines(json: Value) -> Value {
    match json
        .get(LINES)
        .and_then(|lines| Vec::<&str>::deserialize(lines).ok())
    {
        Some(lines) => lines.join("\n").into(),
        None => map_children(json, join_lines),
    }
}

fn map_children(json: Value, change: fn(Value) -> Value) -> Value {
    match json {
        Value::Array(items) => items.into_iter().map(change).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, change(value)))
            .collect(),
        leaf => leaf,
    }
}

fn read(path: &Path) -> Result<Recording> {
    let broken = |cause: String| {
        Error::usage(
            format!("{} is not a recording: {cause}", path.display()),
            "make one with --record",
        )
    };
    let json: Value = serde_json::from_str(&text::read_file_up_to(path, MAX_FILE_BYTES)?)
        .map_err(|error| broken(error.to_string()))?;
    if let Some(format) = json["format"].as_u64().filter(|format| *format > FORMAT) {
        return Err(Error::usage(
            format!(
                "{} was recorded by a newer rtk (format {format})",
                path.display()
            ),
            "upgrade rtk",
        ));
    }
    let recording: Recording =
        serde_json::from_value(join_lines(json)).map_err(|error| broken(error.to_string()))?;
    for (algorithm, values) in &recording.method.params {
        for (param, value) in algorithm
            .params()
            .iter()
            .filter_map(|param| Some((param, values.get(param.name)?)))
        {
            param
                .kind
                .coerce(value)
                .map_err(|cause| broken(format!("`{}` {cause}", param.name)))?;
        }
    }
    Ok(recording)
}

impl Engine {
    /// What the job states replaces what was recorded, so that any difference comes to light in a prompt.
    pub(super) fn replay(&self, id: String, path: &Path, job: Job) -> Result<Sitting> {
        let Recording {
            brief: recorded,
            mut method,
            preambles,
            journal: entries,
            ..
        } = read(path)?;
        let (options, given) = self.read_arguments(job.algorithm, &job.arguments)?;
        let differs = |what: String| {
            Error::usage(
                format!("the run differs from the recording: {what}"),
                "use the command that was recorded, or record it again with --record",
            )
        };
        if method.algorithm != job.algorithm {
            return Err(differs(format!(
                "it is of `{}`, not `{}`",
                method.algorithm.command(),
                job.algorithm.command()
            )));
        }
        let check = self.check(&options)?;
        if check.is_some() && !recorded.checked {
            return Err(differs("it was made without a check".into()));
        }
        let mut brief = recorded.clone();
        if !job.problem.is_empty() {
            brief = Brief {
                earlier: recorded.earlier,
                tools: recorded.tools,
                checked: recorded.checked,
                ..brief_of(&job, &options)?
            };
            method.gate = None;
        }
        if options.enable_tools == Some(false) {
            brief.tools.clear();
        }
        method.gate = options.gate().or(method.gate);
        method.procedure = job
            .procedure
            .or(method.procedure)
            .map(|procedure| Procedure {
                session: None,
                ..procedure
            });
        for (algorithm, values) in &mut method.params {
            values.extend(
                given
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| algorithm.params().iter().any(|param| param.name == name)),
            );
        }
        let mut warnings = job.warnings;
        if brief.checked && check.is_none() {
            warnings.push(
                "the check's results are the recorded ones; give --check to run it again".into(),
            );
        }
        let spec = Spec {
            brief,
            method,
            check,
            strict: options.strict,
            warnings,
            ..Spec::default()
        };
        Ok(Sitting {
            id,
            spec,
            journal: Journal { entries, preambles },
            thinker: Thinker::Nobody,
            stored: None,
            earlier_ms: 0,
        })
    }
}
