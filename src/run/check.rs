//! Ground truth: the user's schema and the user's own command.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::journal::Found;
use super::{Event, EventKind, Flow, Run};
use crate::process::{self, Ending, Keep};
use crate::{Error, Result, config, files, text};

const OUTPUT_BYTES: usize = 3000;
const MAX_VIOLATIONS: usize = 5;

/// Checks often build and write files in one folder, so no two run together, even for different runs.
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) command: String,
    pub(crate) folder: PathBuf,
    /// In seconds.
    pub(crate) timeout: f64,
}

/// What is known about an answer, apart from any model's opinion.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Evidence {
    #[default]
    None,
    Passed,
    /// With what to tell the model.
    Failed(String),
}

impl Evidence {
    pub(crate) fn failure(&self) -> Option<&str> {
        match self {
            Self::Failed(output) => Some(output),
            _ => None,
        }
    }
}

impl Check {
    /// Whether `answer` passes, and the end of the command's output.
    pub(crate) async fn run(&self, problem: &str, answer: &str) -> Result<(bool, String)> {
        let _turn = TURN.lock().await;
        let no_file = |error| files::unwritable(&std::env::temp_dir(), error);
        let mut problem_file = tempfile::NamedTempFile::new().map_err(no_file)?;
        problem_file
            .write_all(problem.as_bytes())
            .map_err(no_file)?;
        let mut command = process::shell(&self.command);
        command
            .current_dir(&self.folder)
            .env("REASONING_PROBLEM_FILE", problem_file.path());

        let cannot_start = |cause: &str| {
            let message = format!(
                "the check `{}` cannot be started: {}",
                self.command,
                text::one_line(cause, 300)
            );
            Error::setup(
                message,
                format!(
                    "see that it runs in {}, and that a script is executable",
                    self.folder.display()
                ),
            )
        };
        let (limit, input) = (
            config::seconds(self.timeout),
            format!("{}\n", answer.trim_end_matches('\n')),
        );
        let done = process::run(command, input.as_bytes(), limit, Keep::End(OUTPUT_BYTES)).await;
        let done = done.map_err(|error| cannot_start(&error.to_string()))?;
        let output = format!("{}\n{}", done.stdout.text().trim_end(), done.stderr.text());
        let output = console::strip_ansi_codes(output.trim());
        let ending = match done.ending {
            Ending::Exited(0) => return Ok((true, output.into())),
            Ending::Exited(126 | 127) => return Err(cannot_start(&output)),
            Ending::Exited(_) if !output.is_empty() => String::new(),
            Ending::Exited(code) => format!("The check exited with status {code}."),
            Ending::Killed => "The check was killed.".into(),
            Ending::TimedOut => format!(
                "The check timed out after {}.",
                humantime::format_duration(limit)
            ),
        };
        Ok((false, format!("{output}\n{ending}").trim().into()))
    }
}

pub(crate) fn validator(schema: &Value) -> Result<jsonschema::Validator> {
    jsonschema::validator_for(schema).map_err(|error| {
        Error::usage(
            format!("the schema cannot be used: {error}"),
            "give a JSON Schema whose references stay within the file",
        )
    })
}

impl Run {
    /// How `answer` departs from the schema, if there is one.
    pub(crate) fn violations(&self, answer: &str) -> Option<String> {
        let validator = self.validator.as_ref()?;
        let faults: Vec<_> = match serde_json::from_str::<Value>(text::unfenced(answer)) {
            Err(error) => vec![format!("it is not JSON: {error}")],
            Ok(json) => {
                let describe = |fault: jsonschema::ValidationError<'_>| {
                    format!(
                        "at `{}`: {}",
                        fault.instance_path(),
                        text::clip(&fault.to_string(), 300)
                    )
                };
                validator
                    .iter_errors(&json)
                    .take(MAX_VIOLATIONS)
                    .map(describe)
                    .collect()
            }
        };
        (!faults.is_empty())
            .then(|| format!("The answer does not fit the schema: {}", faults.join("; ")))
    }

    /// Puts an answer to the schema, then to the check. `label` names it in the event.
    pub(crate) async fn examine(&self, label: &str, answer: &str) -> Flow<Evidence> {
        let answer = text::unfenced(answer);
        let evidence = match self.violations(answer) {
            Some(violations) => Evidence::Failed(violations),
            None if self.brief.checked => self.check(answer).await?,
            None => return Ok(Evidence::None),
        };
        let event = Event::new(
            EventKind::Check,
            evidence.failure().unwrap_or("the check passed"),
        )
        .of(label);
        self.emit(
            &format!("check/{label}"),
            event.passing(evidence == Evidence::Passed),
        );
        Ok(evidence)
    }

    async fn check(&self, answer: &str) -> Flow<Evidence> {
        let hash = text::digest(&[answer]);
        let key = format!("check/{}", &hash[..16]);
        let run = |check| self.guard(Check::run(check, &self.brief.problem, answer));
        let (passed, output) = match (self.recorded(&key, &hash)?, &self.services.check) {
            (Some(Found::Check { passed, output }), check) => {
                if let Some(check) = check
                    .as_ref()
                    .filter(|_| self.is_replay() && self.is_first_time(&key))
                    && let (passes, now) = run(check).await??
                    && passes != passed
                {
                    let change = if passed {
                        "passed when it was recorded, and now fails"
                    } else {
                        "failed when it was recorded, and now passes"
                    };
                    return Err(self.difference(
                        &key,
                        &format!(
                            "the answer {:?} {change}. {now}",
                            text::one_line(answer, 80)
                        ),
                    ));
                }
                (passed, output)
            }
            (_, Some(check)) if !self.is_replay() => {
                let (passed, output) = run(check).await??;

                self.write_down(
                    &key,
                    hash,
                    Found::Check {
                        passed,
                        output: output.clone(),
                    },
                );
                (passed, output)
            }
            _ => return Err(self.difference(&key, "the recording has no check of this answer")),
        };
        Ok(if passed {
            Evidence::Passed
        } else {
            Evidence::Failed(output)
        })
    }
}
