//! The forge and SOP tools.

use rmcp::model::CallToolResult;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::results::{self, fitted_session, paged};
use super::tool_spec::Verb;
use super::{CallContext, Server, tasks, waiting};
use crate::engine::sessions::Submitted;
use crate::forge::library::Query;
use crate::forge::session::SessionSpec;
use crate::forge::sop::{FoundSop, Scope, Sop};
use crate::run::Listener;
use crate::task::ProjectScope;
use crate::{Error, Result, secrets, text};

const SESSIONS_IN_A_PAGE: usize = 50;
const NAMED_BROKEN_SOPS: usize = 5;
/// How much of a session's task comes with the first page of its record, and with each later one.
const TASK_CHARS: [usize; 2] = [3000, 200];

impl Server {
    pub(super) async fn forge(
        &self,
        verb: Verb,
        mut arguments: Arguments,
        scope: ProjectScope,
        call: &CallContext,
    ) -> Result<CallToolResult> {
        let engine = &self.engine;
        let id: String = arguments.get("session_id").unwrap_or_default();
        let name: String = arguments.get("name").unwrap_or_default();
        let offset = arguments.get("offset").unwrap_or(0);
        let mut json = match verb {
            Verb::Help => return Ok(results::success(include_str!("forge_help.md"))),
            Verb::Start => fitted_session(self.start_session(&mut arguments, &scope).await?),
            Verb::Step => {
                let output: String = arguments.take("output").unwrap_or_default();
                let submit = engine.submit(&id, &output, arguments.get("index"));
                match waiting::within_call(submit, call).await? {
                    Submitted::Session(session) => {
                        fitted_session(json!(engine.step_view(&session, false)))
                    }
                    Submitted::Run(prepared) => {
                        let run = engine.launch(*prepared, Listener::default())?;
                        return self.reply_when_ready(&run, false, call).await;
                    }
                }
            }
            Verb::Review => self.review(&id, arguments.get("field"), offset).await?,
            Verb::Stop => fitted_session(json!(engine.stop_session(&id).await?)),
            Verb::List => paged(
                self.list_sessions(&arguments, offset).await?,
                "sessions",
                offset,
            ),
            Verb::SopSave => self.save_sop(&arguments).await?,
            Verb::SopList => paged(self.list_sops(&arguments, &scope).await?, "sops", offset),
            Verb::SopGet => {
                let mut found = engine.sop_to_share(&scope, &name).await?;
                found.sop.hide_secrets();
                json!(found)
            }
            Verb::SopDelete => {
                let deleted = json!({"action": "deleted", "name": name});
                engine.delete_sop_without_checks(&scope, name).await?;
                deleted
            }
        };
        if !arguments.warnings.is_empty() {
            json["ignored"] = json!(arguments.warnings);
        }
        Ok(results::success(json))
    }

    async fn start_session(
        &self,
        arguments: &mut Arguments,
        scope: &ProjectScope,
    ) -> Result<Value> {
        let engine = &self.engine;
        let spec = SessionSpec {
            task: arguments.get("task").unwrap_or_default(),
            context: tasks::context(arguments, scope).await?,
            plan: engine.plan(self.outline(arguments, scope).await?, scope)?,
            ..SessionSpec::default()
        };
        let mut view = json!(engine.first_view(&engine.start_session(spec, scope).await?, false));
        if !engine.config.warnings.is_empty() {
            view["warnings"] = json!(engine.config.warnings);
        }
        Ok(view)
    }

    async fn review(&self, id: &str, field: Option<String>, offset: usize) -> Result<Value> {
        let mut review = self.engine.review(id).await?;
        if let Some(field) = field {
            let mut all = json!(review);
            // A step's view and a stop each have their own name for it.
            for name in ["current_text", "final_output"] {
                all[name] = json!(review.trace.last().map(|done| &done.output));
            }
            let head = json!({"session_id": review.session_id});
            return results::field_page(head, all, &field, offset);
        }
        review.task = text::clip(&review.task, TASK_CHARS[usize::from(offset > 0)]).into();
        let trace = std::mem::take(&mut review.trace);
        let mut page = fitted_session(json!(review));
        page["trace"] = json!(trace);
        Ok(results::paged_and_shrunk(page, "trace", offset))
    }

    async fn list_sessions(&self, arguments: &Arguments, offset: usize) -> Result<Value> {
        let engine = &self.engine;
        let status = arguments.get("status");
        let sessions = engine.sessions(status, offset + SESSIONS_IN_A_PAGE).await?;
        Ok(match engine.import_advice().await {
            Some(advice) => json!({"note": advice, "sessions": sessions}),
            None => json!({"sessions": sessions}),
        })
    }

    async fn save_sop(&self, arguments: &Arguments) -> Result<Value> {
        let sop: Sop = serde_json::from_value(arguments.values.clone().into())
            .map_err(|cause| Error::usage(cause.to_string(), "correct it and call again"))?;
        let sop = self.engine.fit_to_save(sop).await?;
        if sop.to_toml()?.contains(secrets::HIDDEN) {
            return Err(Error::usage(
                format!(
                    "{} stands for a secret, which saving would lose",
                    secrets::HIDDEN
                ),
                "ask the user to edit this SOP",
            ));
        }
        let save = self.engine.with_library(|library| {
            let (found, is_new) = library.save(sop, Scope::User)?;
            let mut saved = found.saved(is_new);
            if let Some(warning) = library.shadow_of(&found) {
                saved["note"] = warning.into();
            }
            Ok(saved)
        });
        save.await
    }

    async fn list_sops(&self, arguments: &Arguments, scope: &ProjectScope) -> Result<Value> {
        let engine = &self.engine;
        let query = Query {
            category: arguments.get("category"),
            tag: arguments.get("tag"),
            words: arguments.get("q"),
        };
        let (found, mut warnings) = engine
            .with_library_in(scope, move |library| Ok(library.list(&query)))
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
