//! Stored runs, for looking back.

use super::spec::Spec;
use super::{Engine, Outcome, Status};
use crate::Result;
use crate::forge::Done;
use crate::forge::session::{self, Session};
use crate::run::journal::Journal;
use crate::run::{Brief, Event, Halt, Run, Services, Thinker};
use crate::store::runs::{Among, Head, ItemKind, SESSION};
use crate::strategy::Report;

pub(crate) struct Record {
    pub(crate) head: Head,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Run(Box<PastRun>),
    Session(Box<Session>, Vec<Done>),
}

pub(crate) struct PastRun {
    pub(crate) outcome: Outcome,
    pub(crate) journal: Journal,
    pub(crate) events: Vec<Event>,
}

impl Engine {
    /// The run or session meant by an id, a unique prefix, or `last`.
    pub(crate) fn find(&self, id: &str, among: Among) -> Result<Head> {
        self.store()?
            .find(id, among)
            .map_err(|error| self.with_import_advice(error))
    }

    pub(crate) fn prune(&self, age: std::time::Duration, dry_run: bool) -> Result<Vec<String>> {
        let (cutoff, evaluations) = (crate::store::ago(age), self.config.places.evaluations());
        let mut pruned = self.store()?.prune(&cutoff, dry_run)?;
        if evaluations.exists() {
            pruned.extend(crate::store::Store::open(&evaluations)?.prune(&cutoff, dry_run)?);
        }
        Ok(pruned)
    }

    pub(crate) async fn record(&self, head: Head) -> Result<Record> {
        let store = self.store()?;
        if head.kind == SESSION {
            let (session, trace) = session::review(&store, &head.id)?;
            return Ok(Record {
                head,
                body: Body::Session(Box::new(session), trace),
            });
        }
        let (spec, journal, events, outcome): (Spec, _, Vec<(String, Event)>, Option<Outcome>) =
            store.read_run(&head.id, |rows| {
                Ok((
                    rows.spec()?,
                    Journal::load(rows)?,
                    rows.items(ItemKind::Events)?,
                    rows.outcome()?,
                ))
            })?;
        let is_current = |outcome: &Outcome| {
            outcome.status.name() == head.status
                && (outcome.status.is_final() || outcome.usage.calls == journal.usage().calls)
        };
        let outcome = match outcome.filter(is_current) {
            Some(outcome) => outcome,
            None => so_far(&head, &spec, journal.clone()).await?,
        };
        Ok(Record {
            head,
            body: Body::Run(Box::new(PastRun {
                outcome,
                journal,
                events: events.into_iter().map(|(_, event)| event).collect(),
            })),
        })
    }
}

/// The state of a run that is still going, or whose process died: its strategy, run as far as its journal reaches.
async fn so_far(head: &Head, spec: &Spec, journal: Journal) -> Result<Outcome> {
    let earlier_ms = journal.elapsed_ms();
    let run = Run::new(
        head.id.clone(),
        Brief::clone(&spec.brief),
        journal,
        Thinker::Nobody,
        Services {
            earlier_ms,
            ..Services::default()
        },
    )?;
    let mut report = Report::default();
    let _ = spec.method.reason(&run, &mut report).await;
    let misfit = report
        .best
        .as_ref()
        .and_then(|best| run.violations(&best.text));
    let outcome = Outcome::of(
        &head.id,
        spec,
        Err(Halt::Cancelled),
        report,
        misfit,
        &run.finish(),
    );
    Ok(if head.status == Status::Running.name() {
        Outcome {
            status: Status::Running,
            stopped_by: None,
            exit_code: 0,
            ..outcome
        }
    } else {
        outcome
    })
}
