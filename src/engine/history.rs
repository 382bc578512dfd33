//! Stored runs, for looking back.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::outcome::Conclusion;
use super::spec::Spec;
use super::{Engine, Outcome};
use crate::forge::Done;
use crate::forge::session::{self, Session};
use crate::repo::Patch;
use crate::run::journal::Journal;
use crate::run::{Event, Exchange, Halt, Run, Services};
use crate::store::Status;
use crate::store::runs::{Among, Filter, Head, ItemKind, RunRows};
use crate::{Result, store, text};

pub(crate) struct Record {
    pub(crate) head: Head,
    pub(crate) body: Body,
}

#[derive(Serialize)]
pub(crate) struct Listed {
    #[serde(flatten)]
    pub(crate) head: Head,
    pub(crate) provider: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) cost_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) matched: Option<String>,
}

pub(crate) enum Body {
    Run(Box<PastRun>),
    Session(Box<Session>, Vec<Done>),
}

pub(crate) struct PastRun {
    pub(crate) outcome: Outcome,
    pub(crate) journal: Journal,
    pub(crate) events: Vec<Event>,
    pub(crate) earlier: Vec<Exchange>,
    is_prose: bool,
}

impl PastRun {
    /// What had come of a reply when it stopped.
    pub(crate) fn broken_off(&self) -> Option<&str> {
        self.journal
            .last_fragment()
            .filter(|_| !self.outcome.status.is_final())
    }
}

impl Record {
    pub(crate) fn answer(&self) -> Option<&str> {
        match &self.body {
            Body::Run(run) => run.outcome.final_answer.as_deref(),
            Body::Session(session, _) => session.current_text.as_deref(),
        }
    }

    /// Whether its lines may be broken. Those of code, data and patches may not.
    pub(crate) fn is_prose(&self) -> bool {
        match &self.body {
            Body::Run(run) => run.is_prose,
            Body::Session(..) => true,
        }
    }
}

impl Engine {
    /// The run or session meant by an id, a unique prefix, or `last`.
    pub(crate) async fn find(&self, id: &str, among: Among) -> Result<Head> {
        let id = id.to_owned();
        let found = self.with_database(move |db| db.find(&id, among)).await;
        self.with_import_advice(found).await
    }

    /// Newest first. With `words`, only those whose problem or answer holds them all.
    pub(crate) async fn list(&self, filter: Filter, words: Option<String>) -> Result<Vec<Head>> {
        self.with_database(move |db| {
            db.list(&filter, |rows| match &words {
                Some(words) => Ok(text::mentions(&searchable_text(rows)?, words)),
                None => Ok(true),
            })
        })
        .await
    }

    /// The same, each with what it has cost and the passage that holds the words.
    pub(crate) async fn listing(
        &self,
        filter: Filter,
        words: Option<String>,
    ) -> Result<Vec<Listed>> {
        let heads = self.list(filter, words.clone()).await?;
        let listed = move |head: Head, rows: &RunRows<'_>| {
            let (provider, model, cost_usd) = rows.bill();
            let passage = |words: &String| Ok(text::passage_with(&searchable_text(rows)?, words));
            let matched = words.as_ref().map(passage).transpose();
            matched.map(|matched| Listed {
                head,
                provider,
                model,
                cost_usd,
                matched,
            })
        };
        self.with_database(move |db| {
            let read = |head: Head| db.read_run(&head.id.clone(), |rows| listed(head, rows));
            heads.into_iter().map(read).collect()
        })
        .await
    }

    pub(crate) async fn prune(&self, age: Duration, dry_run: bool) -> Result<Vec<String>> {
        let cutoff = store::ago(age);
        let prune = move |db: &store::Database| db.prune(&cutoff, dry_run);
        let mut pruned = self.with_database(prune.clone()).await?;
        if self.config.places.evaluations().exists() {
            pruned.extend(self.for_evaluations().await?.with_database(prune).await?);
        }
        Ok(pruned)
    }

    /// Forgets a run or a session that nobody is driving. Gives its id, and those of its follow-ups.
    pub(crate) async fn delete(
        &self,
        id: &str,
        with_follow_ups: bool,
    ) -> Result<(String, Vec<String>)> {
        let id = self.find(id, Among::All).await?.id;
        self.with_database(move |db| db.delete(&id, with_follow_ups).map(|later| (id, later)))
            .await
    }

    pub(crate) async fn record(&self, id: &str, among: Among) -> Result<Record> {
        let head = self.find(id, among).await?;
        let id = head.id.clone();
        if head.is_session() {
            let (session, trace) = self
                .with_database(move |db| session::review(db, &id))
                .await?;
            return Ok(Record {
                head,
                body: Body::Session(Box::new(session), trace),
            });
        }
        let load = |rows: &RunRows<'_>| {
            // It takes more room while it is read than afterwards, so it goes first.
            let outcome = rows.outcome()?;
            Ok((
                Spec::load(rows)?,
                Journal::load(rows)?,
                rows.values(ItemKind::Events)?,
                outcome,
            ))
        };
        let (spec, journal, events, outcome): (Spec, Journal, _, Option<Outcome>) =
            self.with_database(move |db| db.read_run(&id, load)).await?;
        // A run that was resumed and then killed still has the outcome from before.
        let is_current = |outcome: &Outcome| {
            outcome.status == head.status
                && (outcome.status.is_final() || outcome.usage.calls == journal.usage().calls)
        };
        let outcome = match outcome.filter(is_current) {
            Some(outcome) => outcome,
            None => self.outcome_so_far(&head, &spec, journal.clone()).await,
        };
        Ok(Record {
            head,
            body: Body::Run(Box::new(PastRun {
                outcome,
                journal,
                events,
                is_prose: !spec.wants_data(),
                earlier: spec.brief.earlier,
            })),
        })
    }

    /// A run's strategy, run as far as its journal reaches, and the best patch that it has come to.
    pub(super) async fn run_so_far(
        &self,
        id: &str,
        spec: &Spec,
        journal: Journal,
    ) -> (Outcome, Option<Patch>) {
        let services = Services {
            earlier_ms: journal.elapsed_ms(),
            ..Services::default()
        };
        let run = Run::new(id.into(), spec.brief.clone(), journal, services);
        let mut report = spec.plan.run(&run).await;
        report.ending = Err(Halt::Interrupted);
        let mut conclusion = Conclusion::of(run, report).await;
        let outcome = Outcome::new(id, spec, &mut conclusion, &self.policy.wording);
        (outcome, conclusion.report.best.and_then(|best| best.patch))
    }

    /// The state of a run that is still going, or whose process died.
    async fn outcome_so_far(&self, head: &Head, spec: &Spec, journal: Journal) -> Outcome {
        let (mut outcome, _) = self.run_so_far(&head.id, spec, journal).await;
        if head.status == Status::Running {
            outcome.status = Status::Running;
            (outcome.stop_reason, outcome.stopped_by) = (None, None);
            outcome.exit_code = u8::from(spec.plan.gate.is_some());
        }
        outcome
    }
}

/// A run's problem and answer, or a session's task and outputs.
fn searchable_text(rows: &RunRows<'_>) -> Result<String> {
    #[derive(Deserialize)]
    struct Asked {
        #[serde(alias = "task")]
        problem: String,
    }
    #[derive(Deserialize)]
    struct Answered {
        final_answer: Option<String>,
    }
    let mut texts = vec![rows.spec::<Asked>()?.problem];
    let outcome: Option<Answered> = rows.outcome()?;
    texts.extend(outcome.and_then(|outcome| outcome.final_answer));
    let steps: Vec<Done> = rows.values(ItemKind::Steps)?;
    texts.extend(steps.into_iter().map(|done| done.output));
    Ok(texts.join(" "))
}
