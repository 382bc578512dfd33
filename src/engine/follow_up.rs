//! What a run takes over from the one that it follows.

use super::spec::Spec;
use super::{Engine, Outcome, Status};
use crate::forge::session;
use crate::run::{Brief, Exchange, Source};
use crate::store::Database;
use crate::store::runs::{Among, Filter, Head};
use crate::{Error, Result, secrets, text};

const REMEMBERED_EXCHANGES: usize = 10;

/// A run or a session, as far as a follow-up needs it.
struct Predecessor {
    exchanges: Vec<Exchange>,
    context: Vec<Source>,
    was_split: bool,
    warning: Option<String>,
}

impl Engine {
    /// The key of the note that holds the id of the last run to finish in the working folder.
    pub(super) fn folder_note(&self) -> String {
        let folder = self.config.places.working.to_string_lossy();
        format!("folder/{}/finished", text::short_digest(&[&folder]))
    }

    /// A file that is given again takes the place of the one that the earlier run had. True if that run could read its context
    /// in parts, as this one then must.
    pub(super) async fn follow(
        &self,
        id: String,
        brief: &mut Brief,
        warnings: &mut Vec<String>,
    ) -> Result<bool> {
        let note = self.folder_note();
        let Predecessor {
            exchanges,
            mut context,
            was_split,
            warning,
        } = self
            .with_database(move |db| predecessor(db, &id, &note))
            .await?;
        let path = |source: &Source| self.config.places.working.join(&source.name);
        context.retain(|old| brief.context.iter().all(|new| path(new) != path(old)));
        for source in &mut context {
            source.hide_keys();
            source.is_carried = true;
        }
        brief.context.splice(..0, context);
        brief.earlier = exchanges;
        warnings.extend(warning);
        Ok(was_split)
    }
}

fn predecessor(db: &Database, id: &str, folder_note: &str) -> Result<Predecessor> {
    let (mut warning, mut was_split) = (None, false);
    let head = if !id.trim().eq_ignore_ascii_case("last") {
        db.find(id, Among::StrategyRuns)?
    } else if let Ok(head) = db.find(&db.note::<String>(folder_note)?, Among::StrategyRuns) {
        head
    } else {
        let head = last_finished(db)?;
        warning = Some(format!(
            "no run is known to have finished in this folder, so this follows {}: {}",
            head.id, head.title
        ));
        head
    };
    let (mut exchanges, context, problem, answer) = if head.is_session() {
        let session = session::get(db, &head.id)?;
        (
            Vec::new(),
            session.spec.context,
            session.spec.task,
            session.current_text,
        )
    } else {
        let Spec { brief, method, .. } = db.read_run(&head.id, Spec::load)?;
        was_split = method.splits;
        let outcome: Option<Outcome> = db.read_run(&head.id, |rows| rows.outcome())?;
        (
            brief.earlier,
            brief.context,
            brief.problem,
            outcome.and_then(|outcome| outcome.final_answer),
        )
    };
    let Some(answer) = answer else {
        return Err(Error::usage(
            format!("{} has no answer to follow up", head.id),
            "resume it first, or name another with --continue=ID",
        ));
    };
    exchanges.push(Exchange {
        problem: secrets::scrub(&problem),
        answer: secrets::scrub(&answer),
    });
    exchanges.drain(..exchanges.len().saturating_sub(REMEMBERED_EXCHANGES));
    Ok(Predecessor {
        exchanges,
        context,
        was_split,
        warning,
    })
}

/// Or the last run, if none has finished.
fn last_finished(db: &Database) -> Result<Head> {
    let only_the_latest = Filter {
        limit: 1,
        ..Filter::default()
    };
    let has_finished = |head: Head| !head.is_session() && Status::is_final_row(head.status);
    let finished = db
        .list(&only_the_latest, |rows| rows.head().map(has_finished))?
        .pop();
    finished.map_or_else(|| db.find("last", Among::StrategyRuns), Ok)
}
