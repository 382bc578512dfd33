//! The reasoning tools, and `run_result`.

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::results::{self, ROOM, Reply};
use super::runs::Handle;
use super::{Call, Server};
use crate::engine::history::{Body, PastRun};
use crate::engine::{Job, Outcome, Reopened, Status};
use crate::run::Source;
use crate::store::runs::Among;
use crate::strategy::Algorithm;
use crate::tool::ToolId;
use crate::{Error, Result};

impl Server {
    pub(super) async fn reason(
        &self,
        algorithm: Algorithm,
        mut arguments: Arguments,
        call: &Call,
    ) -> Result<Reply> {
        let (engine, config) = (&self.0.engine, &self.0.engine.config);
        let is_on = |mode: String| mode != "none";
        let (mode, stream) = (
            arguments.take("stream_mode").map(is_on),
            arguments.take("stream"),
        );
        let with_events = mode
            .or(stream)
            .or(config.get("mcp.stream_mode").map(is_on))
            .unwrap_or(config.is_on("mcp.stream"));
        let logs_events = arguments
            .take("stderr_stream")
            .unwrap_or(config.is_on("mcp.stderr_stream"));
        // Progress goes to whoever sends a token, and the protocol has dropped logging.
        arguments
            .values
            .retain(|name, _| !["mcp_logging", "mcp_progress"].contains(&name.as_str()));
        drop_unknown_tools(&mut arguments);
        let job = Job {
            problem: arguments.take("problem").unwrap_or_default(),
            context: arguments
                .take("context")
                .map(|text| Source {
                    name: "context".into(),
                    text,
                })
                .into_iter()
                .collect(),
            schema: arguments.take("schema"),
            arguments: arguments.values,
            warnings: arguments.warnings,
            ..Job::new(algorithm, "")
        };
        self.ensure_room()?;
        let sitting = engine.start(job).await?;
        let id = sitting.id.clone();
        let Some(outcome) = self.wait(self.launch(sitting, logs_events)?, call).await? else {
            return self.still_running(&id).await;
        };
        if with_events && outcome.status != Status::Waiting {
            return Ok(Reply {
                is_error: outcome.status == Status::Failed,
                ..results::with_events(&outcome, &self.past(&id).await?.events).into()
            });
        }
        Ok(self.present(&outcome, false))
    }

    pub(super) async fn run_result(&self, arguments: &Arguments, call: &Call) -> Result<Reply> {
        let engine = &self.0.engine;
        let head = engine.find(
            &arguments.get::<String>("run_id").unwrap_or_default(),
            Among::StrategyRuns,
        )?;
        // Reading a field never resumes a run, since that would spend money.
        if let Some(field) = arguments.get::<String>("field") {
            let run = self.past(&head.id).await?;
            let mut fields = json!(run.outcome);
            fields["events"] = json!(run.events);
            let Some(whole) = fields.get_mut(&field).map(Value::take) else {
                let names: Vec<_> = fields
                    .as_object()
                    .into_iter()
                    .flat_map(|fields| fields.keys().map(String::as_str))
                    .collect();
                return Err(Error::usage(
                    format!("the run has no field `{}`", crate::text::clip(&field, 60)),
                    format!("choose from {}", names.join(", ")),
                ));
            };
            return Ok(results::paged(
                json!({"run_id": head.id, &field: whole}),
                &field,
                arguments.get("offset").unwrap_or(0),
            )
            .into());
        }
        let handle = match self.running(&head.id) {
            Some(handle) => handle,
            None if head.status == Status::Running.name()
                && head.kind != crate::store::runs::SESSION =>
            {
                return self.wait_for_another_process(&head.id, call).await;
            }
            None => {
                self.ensure_room()?;
                let changes = arguments
                    .values
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| !["run_id", "offset"].contains(&name.as_str()))
                    .collect();
                match engine.reopen(&head, &changes).await? {
                    Reopened::Finished(ended) => return Ok(self.present(&ended.outcome, false)),
                    Reopened::Open(sitting) => self.launch(*sitting, false)?,
                }
            }
        };
        self.reply_when_ready(&head.id, handle, true, call).await
    }

    pub(super) async fn reply_when_ready(
        &self,
        id: &str,
        handle: Handle,
        with_briefing: bool,
        call: &Call,
    ) -> Result<Reply> {
        match self.wait(handle, call).await? {
            Some(outcome) => Ok(self.present(&outcome, with_briefing)),
            None => self.still_running(id).await,
        }
    }

    async fn wait_for_another_process(&self, id: &str, call: &Call) -> Result<Reply> {
        let store = self.0.engine.store()?;
        let released = async {
            while store.is_claimed(id)
                && !call.ct.is_cancelled()
                && !self.0.options.stop.is_cancelled()
            {
                tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            }
        };
        let _ = tokio::time::timeout(self.0.options.max_wait, released).await;
        self.still_running(id).await
    }

    async fn past(&self, id: &str) -> Result<Box<PastRun>> {
        match self
            .0
            .engine
            .record(self.0.engine.find(id, Among::All)?)
            .await?
            .body
        {
            Body::Run(run) => Ok(run),
            Body::Session(..) => Err(Error::usage(
                format!("{id} is a forge session"),
                "call forge_review",
            )),
        }
    }

    /// What is stored of a run at this moment.
    async fn still_running(&self, id: &str) -> Result<Reply> {
        Ok(self.present(&self.past(id).await?.outcome, true))
    }

    fn present(&self, outcome: &Outcome, with_briefing: bool) -> Reply {
        if let Some(question) = self.0.engine.question_view(outcome, with_briefing) {
            return question.into();
        }
        let mut json = results::fitted(
            outcome,
            if outcome.status == Status::Running {
                1500
            } else {
                ROOM - 200
            },
        );
        let next = |purpose: &str, more: &str| {
            format!(
                "To {purpose}, call run_result with {{\"run_id\": \"{}\"{more}}}",
                outcome.run_id
            )
        };
        match outcome.status {
            Status::Running => json["guidance"] = next("wait for the end", "").into(),
            Status::Stopped => json["guidance"] = next("go on", "").into(),
            _ if json.get("omitted").is_some() => {
                json["guidance"] = next("read what is omitted", ", \"field\": <name>").into()
            }
            _ => {}
        }
        Reply {
            is_error: outcome.status == Status::Failed,
            ..json.into()
        }
    }
}

/// The old server passed over names that it did not know, so calls that hold one still work.
fn drop_unknown_tools(arguments: &mut Arguments) {
    let Some(names) = arguments
        .get::<Vec<String>>("enabled_tools")
        .filter(|names| !names.is_empty())
    else {
        return;
    };
    let (known, unknown): (Vec<_>, Vec<_>) = names
        .into_iter()
        .partition(|name| ToolId::named(name).is_ok());
    arguments.warnings.extend(
        unknown
            .iter()
            .filter_map(|name| ToolId::named(name).err())
            .map(|error| format!("{error}; {}", error.hint)),
    );
    if known.is_empty() {
        arguments.values.insert("enable_tools".into(), false.into());
    }
    arguments
        .values
        .insert("enabled_tools".into(), known.into());
}
