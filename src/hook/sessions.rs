//! The forge sessions that an agent has left open.

use std::path::Path;
use std::time::Duration;

use super::Task;
use super::transcript::Transcript;
use crate::engine::Engine;
use crate::forge::session::{self, Session};
use crate::store::runs::{Filter, Head, SESSION};
use crate::store::{self, Database, Status};
use crate::{Result, files, text};

/// With no transcript to go by, a session that has rested for longer is nobody's.
const LONGEST_REST: Duration = Duration::from_secs(12 * 3600);
const LOOKED_AT: usize = 50;

/// Whether the agent has begun a session.
#[derive(Clone, Copy, PartialEq)]
enum Begun {
    Surely,
    /// It then falls to the first agent that stops.
    Perhaps,
    No,
}

/// The next step of each that is open, and a line for the user on each that was stopped with steps left.
pub(super) async fn unfinished(
    engine: &Engine,
    agent: String,
    transcript: Option<Transcript>,
) -> Result<(Vec<Task>, Vec<String>)> {
    let root = files::resolved(engine.config.places.project());
    let filter = Filter {
        kind: Some(SESSION.into()),
        status: None,
        since: None,
        limit: LOOKED_AT,
    };
    let find = move |db: &Database| {
        let (mut heads, mut own) = (db.list(&filter, |_| Ok(true))?, Vec::new());
        heads.retain(|head| head.status != Status::Done);
        for (head, begun) in heads
            .iter()
            .zip(begun(&heads, transcript))
            .filter(|(_, begun)| *begun != Begun::No)
        {
            let session = session::get(db, &head.id)?;
            let is_here = match session.spec.project.as_deref() {
                None | Some("") => begun == Begun::Surely,
                Some(project) => files::resolved(Path::new(project)) == root,
            };
            if !is_here || session.spec.is_attended {
                continue;
            }
            let key = format!("session/{}/agent", head.id);
            db.update_note(&key, |owner: &mut Option<String>| {
                _ = owner.get_or_insert(agent.clone())
            })?;
            if begun == Begun::Surely || db.note::<String>(&key)? == agent {
                own.push(session);
            }
        }
        Ok(own)
    };
    let sessions = engine.with_database(find).await?;
    let abandoned = |session: &Session| {
        let total = session
            .spec
            .plan
            .total()
            .filter(|_| session.status == Status::Stopped)?;
        Some(format!(
            "the agent's session {} was stopped after {} of its {total} steps",
            session.id, session.index
        ))
    };
    let left = sessions
        .iter()
        .filter_map(|session| step_left(engine, session));
    Ok((
        left.collect(),
        sessions.iter().filter_map(abandoned).collect(),
    ))
}

fn begun(heads: &[Head], transcript: Option<Transcript>) -> Vec<Begun> {
    let perhaps_if = |is_possible| {
        if is_possible {
            Begun::Perhaps
        } else {
            Begun::No
        }
    };
    let Some(transcript) = transcript.filter(|_| !heads.is_empty()) else {
        return heads
            .iter()
            .map(|head| perhaps_if(head.updated >= store::ago(LONGEST_REST)))
            .collect();
    };
    let greeted = transcript.which_of(heads.iter().map(|head| session::greeting(&head.id)));
    // A script may have shown the agent nothing but the id.
    let named = transcript.which_of(
        heads
            .iter()
            .map(|head| head.id.clone())
            .chain(["forge start".into()]),
    );
    let began = transcript.began.map(|time| store::stamp(time.into()));
    let judge = |(index, head): (usize, &Head)| match greeted.contains(&index) {
        true => Begun::Surely,
        false => perhaps_if(
            named.contains(&index)
                && named.contains(&heads.len())
                && Some(&head.created) >= began.as_ref(),
        ),
    };
    heads.iter().enumerate().map(judge).collect()
}

fn step_left(engine: &Engine, session: &Session) -> Option<Task> {
    let view = engine.step_view(session, false);
    let (id, step, number) = (&session.id, view.next_step?, view.index + 1);
    let place = match view.total {
        Some(total) => format!("step {number} of {total}"),
        None => format!("step {number}, and ends when you stop it"),
    };
    let check = step
        .check
        .map(|check| format!("\nIts check: {check}"))
        .unwrap_or_default();
    let (task, instruction) = (
        text::one_line(&session.spec.task, 100),
        text::clip(&step.instruction, 2000),
    );
    Some(Task {
        names: vec![format!("{id}/{}", view.index)],
        for_user: format!("its session is at step {number}: rtk forge resume {id}"),
        for_agent: format!(
            "Your forge session {id} ({task}) is at {place}:\n{instruction}{check}\n{} (or use the tool forge_step)",
            view.guidance
        ),
    })
}
