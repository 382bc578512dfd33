//! The forge and SOP tools.

use serde_json::json;

use super::arguments::Arguments;
use super::results::{Reply, paged};
use super::{Call, Server};
use crate::engine::steps::Submitted;
use crate::forge::Outline;
use crate::forge::library::Query;
use crate::forge::session::SessionSpec;
use crate::forge::sop::{Found, Scope, Sop};
use crate::run::Source;
use crate::{Result, text};

const SESSIONS_IN_A_PAGE: usize = 50;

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
        arguments: &Arguments,
        call: &Call,
    ) -> Result<Reply> {
        let engine = &self.0.engine;
        let text = |name: &str| arguments.get::<String>(name).unwrap_or_default();
        let offset = arguments.get("offset").unwrap_or(0);
        let mut json = match verb {
            Verb::Help => return Ok(Reply::text(include_str!("forge_help.md"))),
            Verb::Start => {
                let outline = Outline {
                    mode: arguments.get("mode"),
                    role: arguments.get("role"),
                    steps: arguments.get("steps").unwrap_or_default(),
                    baseline_role: arguments.get("baseline_role"),
                    lenses: arguments.get("lenses").unwrap_or_default(),
                    sop: arguments
                        .get::<String>("sop")
                        .map(|name| engine.sop(&name))
                        .transpose()?,
                };
                let context = arguments
                    .get("context")
                    .map(|text| Source {
                        name: "context".into(),
                        text,
                    })
                    .into_iter()
                    .collect();
                let session = engine.start_session(SessionSpec {
                    task: text("task"),
                    context,
                    plan: outline.for_its_mode().into_plan()?,
                })?;
                json!(engine.step_view(&session, false))
            }
            Verb::Step => {
                match engine
                    .submit(&text("session_id"), &text("output"), arguments.get("index"))
                    .await?
                {
                    Submitted::Session(session) => json!(engine.step_view(&session, false)),
                    Submitted::Run(sitting) => {
                        return self
                            .reply_when_ready(
                                &sitting.id.clone(),
                                self.launch(*sitting, false)?,
                                false,
                                call,
                            )
                            .await;
                    }
                }
            }
            Verb::Review => {
                let mut review = engine.review(&text("session_id")).await?;
                review.task = text::clip(&review.task, if offset == 0 { 3000 } else { 200 }).into();
                paged(json!(review), "trace", offset)
            }
            Verb::Stop => json!(engine.stop_session(&text("session_id"))?),
            Verb::List => {
                let sessions =
                    engine.sessions(arguments.get("status"), offset + SESSIONS_IN_A_PAGE)?;
                let note = engine
                    .import_advice()
                    .map(|advice| ("note".to_owned(), advice.into()));
                paged(
                    note.into_iter()
                        .chain([("sessions".into(), json!(sessions))])
                        .collect(),
                    "sessions",
                    offset,
                )
            }
            Verb::SopSave => {
                let library = engine.library();
                let (found, is_new) = library.save(
                    serde_json::from_value::<Sop>(arguments.values.clone().into())
                        .map_err(crate::Error::internal)?,
                    Scope::User,
                )?;
                let mut saved = found.saved(is_new);
                library
                    .shadow_of(&found)
                    .into_iter()
                    .for_each(|warning| saved["note"] = warning.into());
                saved
            }
            Verb::SopList => {
                let query = Query {
                    category: arguments.get("category"),
                    tag: arguments.get("tag"),
                    words: arguments.get("q"),
                };
                let (found, mut warnings) = engine.library().list(&query);
                warnings.truncate(5);
                warnings.extend(engine.import_advice().map(Into::into));
                let mut listing = Found::listing(&found);
                if !warnings.is_empty() {
                    listing["warnings"] = warnings.into();
                }
                paged(listing, "sops", offset)
            }
            Verb::SopGet => json!(engine.sop(&text("name"))?),
            Verb::SopDelete => engine
                .library()
                .delete(&text("name"))
                .map(|()| json!({"action": "deleted", "name": text("name")}))?,
        };
        if !arguments.warnings.is_empty() {
            json["ignored"] = json!(arguments.warnings);
        }
        Ok(json.into())
    }
}
