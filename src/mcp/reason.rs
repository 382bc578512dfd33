//! The reasoning tools, and `run_result`.

use rmcp::model::CallToolResult;
use serde_json::json;

use super::arguments::Arguments;
use super::results::{self, ROOM, ROOM_FOR_GUIDANCE};
use super::waiting::PROGRESS_CHARS;
use super::{CallContext, Server, evidence};
use crate::compat::stream;
use crate::engine::history::{Body, PastRun};
use crate::engine::running::{Attached, RunHandle};
use crate::engine::{Outcome, StopReason};
use crate::run::{Listener, Update};
use crate::store::Status;
use crate::store::runs::Among;
use crate::sync::lock;
use crate::task::{Algorithm, ProjectScope};
use crate::{Error, Result, report};

/// A run that is still going is asked about again and again, so each answer is short.
const ROOM_WHILE_RUNNING: usize = 1500;

impl Server {
    pub(super) async fn reason(
        &self,
        algorithm: Algorithm,
        mut arguments: Arguments,
        scope: ProjectScope,
        call: &CallContext,
    ) -> Result<CallToolResult> {
        let engine = &self.engine;
        let wanted = engine.settings.streaming.take_from(&mut arguments.values);
        engine.ensure_room()?;
        let job = self.job(algorithm, arguments, scope).await?;
        let prepared = engine.start(job).await?;
        *lock(&self.last_run) = Some(prepared.id.clone());
        let log = wanted.on_stderr.then(|| self.event_log());
        let run = engine.launch(prepared, log.unwrap_or_default())?;
        let Some(outcome) = self.wait(&run, call).await? else {
            return self.as_stored(&run.id).await;
        };
        if wanted.in_result && outcome.status != Status::Waiting {
            let events = self.past(&run.id).await?.events;
            let result = results::fitted(&outcome, ROOM / 2);
            let streamed = stream::with_events(result, outcome.final_answer.as_deref(), &events);
            let page = results::paged(streamed, "stream", 0);
            return Ok(results::of_run(&outcome, page));
        }
        Ok(self.present(&outcome, false))
    }

    fn event_log(&self) -> Listener {
        let log = self.options.log.clone();
        Listener::new(move |update| {
            if let Update::Event(event) = update {
                log(&report::event_line(event, PROGRESS_CHARS));
            }
        })
    }

    pub(super) async fn run_result(
        &self,
        mut arguments: Arguments,
        call: &CallContext,
    ) -> Result<CallToolResult> {
        let id: String = arguments.take("run_id").unwrap_or_default();
        let offset = arguments.take("offset").unwrap_or(0);
        // Reading a field never resumes a run, since that would spend money.
        if let Some(field) = arguments.take::<String>("field") {
            return self.read_field(&id, &field, offset).await;
        }
        match self.engine.attach(&id, &arguments.values).await? {
            Attached::Finished(outcome) => Ok(self.present(&outcome, false)),
            Attached::Here(run) => self.reply_when_ready(&run, true, call).await,
            Attached::Elsewhere(id) => {
                tokio::select! {
                    released = self.engine.released(&id) => released?,
                    () = tokio::time::sleep(self.options.max_wait) => {}
                    () = call.ct.cancelled() => {}
                    () = self.options.stop.cancelled() => {}
                }
                self.as_stored(&id).await
            }
        }
    }

    async fn read_field(&self, id: &str, field: &str, offset: usize) -> Result<CallToolResult> {
        let run = self.past(id).await?;
        let mut fields = json!(run.outcome);
        fields["events"] = json!(run.events);
        let head = json!({"run_id": run.outcome.run_id});
        results::field_page(head, fields, field, offset).map(results::success)
    }

    pub(super) async fn reply_when_ready(
        &self,
        run: &RunHandle,
        with_briefing: bool,
        call: &CallContext,
    ) -> Result<CallToolResult> {
        match self.wait(run, call).await? {
            Some(outcome) => Ok(self.present(&outcome, with_briefing)),
            None => self.as_stored(&run.id).await,
        }
    }

    async fn past(&self, id: &str) -> Result<Box<PastRun>> {
        let record = self.engine.record(id, Among::StrategyRuns).await?;
        match record.body {
            Body::Run(run) => Ok(run),
            Body::Session(..) => Err(Error::usage(
                format!("{} is a forge session", record.head.id),
                "call forge_review",
            )),
        }
    }

    /// What is stored of a run at this moment.
    async fn as_stored(&self, id: &str) -> Result<CallToolResult> {
        Ok(self.present(&self.past(id).await?.outcome, true))
    }

    fn present(&self, outcome: &Outcome, with_briefing: bool) -> CallToolResult {
        if let Some(question) = self.engine.question_view(outcome, with_briefing) {
            let has_briefing = with_briefing || question.index == 0;
            return results::success(results::fitted_question(json!(question), has_briefing));
        }
        let room = if outcome.status == Status::Running {
            ROOM_WHILE_RUNNING
        } else {
            ROOM - ROOM_FOR_GUIDANCE
        };
        let mut json = results::fitted(outcome, room);
        let is_over_budget = outcome.stop_reason == Some(StopReason::Budget);
        let next = match outcome.status {
            Status::Running => Some(("To wait for the end", "")),
            Status::Stopped if is_over_budget => {
                Some(("To go on", ", <the limit in stopped_by>: <a new amount>"))
            }
            Status::Stopped => Some(("To go on", "")),
            _ if json.get("omitted").is_some() => {
                Some(("To read what is omitted", ", \"field\": <name>"))
            }
            _ => None,
        };
        if let Some((purpose, more)) = next {
            let id = &outcome.run_id;
            json["guidance"] =
                format!("{purpose}, call run_result with {{\"run_id\": \"{id}\"{more}}}").into();
        }
        if let Some(advice) = evidence::advice(outcome) {
            let reading = json["guidance"].as_str().unwrap_or_default();
            json["guidance"] = format!("{advice} {reading}").trim_end().into();
        }
        results::of_run(outcome, json)
    }
}
