//! What a run takes over from the one that it follows.

use super::spec::Spec;
use super::{Engine, Outcome};
use crate::forge::session;
use crate::run::{Exchange, Source};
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

    /// If that run could read its context in parts, this one must too.
    pub(super) async fn follow(&self, id: String, spec: &mut Spec) -> Result<()> {
        let note = self.folder_note();
        let mut earlier = self
            .with_database(move |db| predecessor(db, &id, &note))
            .await?;
        for source in &mut earlier.context {
            source.hide_keys();
            source.is_carried = true;
        }
        spec.brief.context = earlier.context;
        spec.brief.earlier = earlier.exchanges;
        spec.plan.splits = earlier.was_split;
        spec.warnings.extend(earlier.warning);
        Ok(())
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
        let Spec { brief, plan, .. } = db.read_run(&head.id, Spec::load)?;
        was_split = plan.splits;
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
    let has_finished = |head: Head| !head.is_session() && head.status.is_final();
    let finished = db
        .list(&only_the_latest, |rows| rows.head().map(has_finished))?
        .pop();
    finished.map_or_else(|| db.find("last", Among::StrategyRuns), Ok)
}
