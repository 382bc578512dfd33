//! What a run takes over from the one that it follows.

use super::spec::Spec;
use super::{Engine, Outcome};
use crate::forge::session;
use crate::run::Exchange;
use crate::store::Database;
use crate::store::runs::{Among, Filter, Head};
use crate::{Error, Result, secrets, text};

const REMEMBERED_EXCHANGES: usize = 10;

impl Engine {
    /// The key of the note that holds the id of the last run to finish in the working folder.
    pub(super) fn folder_note(&self) -> String {
        let folder = self.config.places.working.to_string_lossy();
        format!("folder/{}/finished", text::short_digest(&[&folder]))
    }

    /// If that run could read its context in parts, this one must too.
    pub(super) async fn follow(&self, id: String, spec: &mut Spec) -> Result<()> {
        let note = self.folder_note();
        let (head, warning) = self
            .with_database(move |db| followed(db, &id, &note))
            .await?;
        let mut earlier = self.with_database(move |db| left_by(db, &head)).await?;
        for source in &mut earlier.brief.context {
            source.hide_keys();
            source.is_carried = true;
        }
        spec.brief.context = earlier.brief.context;
        spec.brief.earlier = earlier.brief.earlier;
        spec.plan.splits = earlier.plan.splits;
        spec.warnings.extend(warning);
        Ok(())
    }
}

/// The run or session that `id` means, with a warning if that may surprise.
fn followed(db: &Database, id: &str, folder_note: &str) -> Result<(Head, Option<String>)> {
    if !id.trim().eq_ignore_ascii_case("last") {
        return Ok((db.find(id, Among::StrategyRuns)?, None));
    }
    if let Ok(head) = db.find(&db.note::<String>(folder_note)?, Among::StrategyRuns) {
        return Ok((head, None));
    }
    let head = last_finished(db)?;
    let warning = format!(
        "no run is known to have finished in this folder, so this follows {}: {}",
        head.id, head.title
    );
    Ok((head, Some(warning)))
}

/// Its spec, with its own problem and answer as the last of the earlier exchanges.
fn left_by(db: &Database, head: &Head) -> Result<Spec> {
    let (mut spec, answer) = if head.is_session() {
        let session = session::get(db, &head.id)?;
        let mut spec = Spec::default();
        spec.brief.problem = session.spec.task;
        spec.brief.context = session.spec.context;
        (spec, session.current_text)
    } else {
        let outcome: Option<Outcome> = db.read_run(&head.id, |rows| rows.outcome())?;
        let answer = outcome.and_then(|outcome| outcome.final_answer);
        (db.read_run(&head.id, Spec::load)?, answer)
    };
    let Some(answer) = answer else {
        return Err(Error::usage(
            format!("{} has no answer to follow up", head.id),
            "resume it first, or name another with --continue=ID",
        ));
    };
    let exchanges = &mut spec.brief.earlier;
    exchanges.push(Exchange {
        problem: secrets::scrub(&spec.brief.problem),
        answer: secrets::scrub(&answer),
    });
    exchanges.drain(..exchanges.len().saturating_sub(REMEMBERED_EXCHANGES));
    Ok(spec)
}

/// Or the last run, if none has finished.
fn last_finished(db: &Database) -> Result<Head> {
    let only_the_latest = Filter {
        limit: 1,
        ..Filter::default()
    };
    let has_finished = |head: Head| !head.is_session() && head.status.is_final();
    let finished = db
        .list(&only_the_latest, |rows| rows.head().map(has_finished))?
        .pop();
    finished.map_or_else(|| db.find("last", Among::StrategyRuns), Ok)
}
