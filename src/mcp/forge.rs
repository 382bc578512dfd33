//! The forge and SOP tools.

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::results::{ToolOutput, paged};
use super::{CallContext, Server, reason};
use crate::engine::sessions::Submitted;
use crate::forge::Outline;
use crate::forge::library::Query;
use crate::forge::session::SessionSpec;
use crate::forge::sop::{FoundSop, Scope, Sop};
use crate::run::Listener;
use crate::{Error, Result, text};

const SESSIONS_IN_A_PAGE: usize = 50;
const NAMED_BROKEN_SOPS: usize = 5;
/// How much of a session's task comes with the first page of its record, and with each later one.
const TASK_CHARS: [usize; 2] = [3000, 200];

#[derive(Clone, Copy)]
pub(super) enum Verb {
    Help,
    Start,
    Step,
    Review,
    Stop,
    List,
    SopSave,
    SopList,
    SopGet,
    SopDelete,
}

impl Server {
    pub(super) async fn forge(
        &self,
        verb: Verb,
        mut arguments: Arguments,
        call: &CallContext,
    ) -> Result<ToolOutput> {
        let engine = &self.0.engine;
        let id: String = arguments.get("session_id").unwrap_or_default();
        let name: String = arguments.get("name").unwrap_or_default();
        let offset = arguments.get("offset").unwrap_or(0);
        let mut json = match verb {
            Verb::Help => return Ok(ToolOutput::text(include_str!("forge_help.md"))),
            Verb::Start => self.start_session(&mut arguments).await?,
            Verb::Step => {
                let output: String = arguments.take("output").unwrap_or_default();
                match engine.submit(&id, &output, arguments.get("index")).await? {
                    Submitted::Session(session) => json!(engine.step_view(&session, false)),
                    Submitted::Run(prepared) => {
                        let run = engine.launch(*prepared, Listener::default())?;
                        return self.reply_when_ready(&run, false, call).await;
                    }
                }
            }
            Verb::Review => {
                let mut review = engine.review(&id).await?;
                review.task = text::clip(&review.task, TASK_CHARS[usize::from(offset > 0)]).into();
                paged(json!(review), "trace", offset)
            }
            Verb::Stop => json!(engine.stop_session(&id).await?),
            Verb::List => paged(
                self.list_sessions(&arguments, offset).await?,
                "sessions",
                offset,
            ),
            Verb::SopSave => self.save_sop(&arguments).await?,
            Verb::SopList => paged(self.list_sops(&arguments).await?, "sops", offset),
            Verb::SopGet => json!(engine.sop(&name).await?),
            Verb::SopDelete => {
                let deleted = json!({"action": "deleted", "name": name});
                engine
                    .with_library(move |library| library.delete(&name))
                    .await?;
                deleted
            }
        };
        if !arguments.warnings.is_empty() {
            json["ignored"] = json!(arguments.warnings);
        }
        Ok(json.into())
    }

    async fn start_session(&self, arguments: &mut Arguments) -> Result<Value> {
        let engine = &self.0.engine;
        let mut outline = Outline {
            mode: arguments.get("mode"),
            role: arguments.get("role"),
            steps: arguments.get("steps").unwrap_or_default(),
            baseline_role: arguments.get("baseline_role"),
            lenses: arguments.get("lenses").unwrap_or_default(),
            sop: None,
        };
        if let Some(name) = arguments.get::<String>("sop") {
            outline.sop = Some(engine.sop(&name).await?);
        }
        let spec = SessionSpec {
            task: arguments.get("task").unwrap_or_default(),
            context: reason::context(arguments),
            plan: outline.for_its_mode().into_plan()?,
        };
        Ok(json!(
            engine.step_view(&engine.start_session(spec).await?, false)
        ))
    }

    async fn list_sessions(&self, arguments: &Arguments, offset: usize) -> Result<Value> {
        let engine = &self.0.engine;
        let sessions = engine
            .sessions(arguments.get("status"), offset + SESSIONS_IN_A_PAGE)
            .await?;
        Ok(match engine.import_advice().await {
            Some(advice) => json!({"note": advice, "sessions": sessions}),
            None => json!({"sessions": sessions}),
        })
    }

    async fn save_sop(&self, arguments: &Arguments) -> Result<Value> {
        let sop: Sop =
            serde_json::from_value(arguments.values.clone().into()).map_err(Error::internal)?;
        let save = self.0.engine.with_library(|library| {
            let (found, is_new) = library.save(sop, Scope::User)?;
            let mut saved = found.saved(is_new);
            if let Some(warning) = library.shadow_of(&found) {
                saved["note"] = warning.into();
            }
            Ok(saved)
        });
        save.await
    }

    async fn list_sops(&self, arguments: &Arguments) -> Result<Value> {
        let engine = &self.0.engine;
        let query = Query {
            category: arguments.get("category"),
            tag: arguments.get("tag"),
            words: arguments.get("q"),
        };
        let (found, mut warnings) = engine
            .with_library(move |library| Ok(library.list(&query)))
            .await?;
        warnings.truncate(NAMED_BROKEN_SOPS);
        warnings.extend(engine.import_advice().await.map(String::from));
        let mut listing = FoundSop::listing(&found);
        if !warnings.is_empty() {
            listing["warnings"] = warnings.into();
        }
        Ok(listing)
    }
}
