//! Whether an agent may stop: not while a session of its own has a step left, or its work has harmed a test.

mod protocol;
mod transcript;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::protocol::{Decision, Stop};
use self::transcript::Transcript;
use self::work::Work;
use crate::clients::hooks::{Agent, HookFile, PATIENCE};
use crate::config::{Places, trust};
use crate::engine::{Engine, Job, Watch};
use crate::forge::session::{self, Session};
use crate::report::review::{Format, Review};
use crate::store::runs::{Filter, SESSION};
use crate::store::{self, Status};
use crate::task::verify::{self, VerifyRequest};
use crate::task::{Detail, Request};
use crate::{Error, Result, files, text};

/// In a row. Cursor and Claude Code end a turn themselves after 5 and 8, with no word of what is left.
const MOST_BLOCKS: u32 = 3;
/// Of the client's patience, for cleaning up after a check that has run out of time.
const RESERVE: Duration = Duration::from_secs(30);
/// With no transcript to go by, a session that has rested for longer is nobody's.
const LONGEST_REST: Duration = Duration::from_secs(12 * 3600);
const SESSIONS_LOOKED_AT: usize = 50;

/// What is kept of one conversation in one project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    blocks: u32,
    /// The states that have passed or been given up on. They send the agent back no more.
    settled: Vec<String>,
}

/// One thing that is left to do.
struct Task {
    /// It differs once the agent has moved on.
    state: String,
    for_user: String,
    for_agent: String,
}

/// The engine's working folder is the project's root.
pub(crate) async fn decide(
    engine: &Engine,
    stop: &Stop,
    check: Option<&str>,
    watch: Watch,
) -> Result<Decision> {
    if stop.is_cut_short() {
        return Ok(Decision::Allow(Vec::new()));
    }
    let root = &engine.config.places.working;
    let agent = text::short_digest(&[stop.conversation(), &root.to_string_lossy()]);
    let (key, transcript) = (
        format!("hook/{agent}"),
        stop.transcript_path.as_deref().and_then(Transcript::at),
    );
    let earlier: Record = engine
        .with_database({
            let key = key.clone();
            move |db| db.note(&key)
        })
        .await?;
    let began = transcript.as_ref().and_then(|transcript| transcript.began);

    let sessions = own_sessions(engine, agent, transcript).await?;
    let mut left = Vec::from_iter(
        sessions
            .iter()
            .filter_map(|session| step_left(engine, session)),
    );
    let (mut states, mut news) = (
        Vec::from_iter(left.iter().map(|task| task.state.clone())),
        Vec::new(),
    );
    if let Some(check) = check {
        let verify = async {
            let Some(work) = Work::in_repository(root, began)? else {
                return Ok(None);
            };
            let state = text::short_digest(&[&work.digest, check]);
            states.push(state.clone());
            match earlier.settled.contains(&state) {
                true => Ok(None),
                false => harm_done(engine, work.base, check, state, watch).await,
            }
        };
        match verify.await {
            Ok(harm) => left.extend(harm),
            Err(error) => {
                news.push(format!(
                    "the agent's work was not verified: {error}; {}",
                    error.hint
                ));
                states.truncate(left.len());
            }
        }
    }

    let is_open = |task: &Task| !earlier.settled.contains(&task.state);
    left.retain(is_open);
    let blocks = stop.loop_count.unwrap_or(earlier.blocks);
    let is_blocked = !left.is_empty() && blocks < MOST_BLOCKS;
    states.retain(|state| !is_blocked || left.iter().all(|task| task.state != *state));
    let record = Record {
        blocks: if is_blocked { blocks + 1 } else { 0 },
        settled: states,
    };
    // A block that cannot be counted is not made.
    if record != earlier {
        engine
            .with_database(move |db| db.update_note(&key, |own| *own = record))
            .await?;
    }
    if is_blocked {
        let last = (blocks + 1 == MOST_BLOCKS)
            .then_some("If you cannot do that, tell the user exactly what is left.");
        let tasks = left.iter().map(|task| &*task.for_agent);
        return Ok(Decision::Block(itertools::join(
            ["rtk: you are not done yet."]
                .into_iter()
                .chain(tasks)
                .chain(last),
            "\n\n",
        )));
    }
    let given_up = |task: Task| {
        format!(
            "the agent was sent back {MOST_BLOCKS} times, and stops although {}",
            task.for_user
        )
    };
    Ok(Decision::Allow(
        left.into_iter().map(given_up).chain(news).collect(),
    ))
}

/// The open ones that this agent has begun in this project. With no transcript, a recent one falls to the first agent
/// that stops there.
async fn own_sessions(
    engine: &Engine,
    agent: String,
    transcript: Option<Transcript>,
) -> Result<Vec<Session>> {
    let root = files::resolved(&engine.config.places.working);
    let filter = Filter {
        kind: Some(SESSION.into()),
        status: Some(Status::Running),
        since: None,
        limit: SESSIONS_LOOKED_AT,
    };
    let find = move |db: &store::Database| {
        let heads = db.list(&filter, |_| Ok(true))?;
        let greetings = Vec::from_iter(heads.iter().map(|head| session::greeting(&head.id)));
        let begun = transcript
            .filter(|_| !heads.is_empty())
            .and_then(|own| own.which_of(&greetings));
        let mut own = Vec::new();
        for (index, head) in heads.iter().enumerate() {
            if begun
                .as_ref()
                .map_or(head.updated < store::ago(LONGEST_REST), |begun| {
                    !begun.contains(&index)
                })
            {
                continue;
            }
            let session = session::get(db, &head.id)?;
            let is_here = match session.spec.project.as_deref() {
                None | Some("") => begun.is_some(),
                Some(project) => files::resolved(Path::new(project)) == root,
            };
            if !is_here || session.spec.is_attended {
                continue;
            }
            let key = format!("session/{}/agent", head.id);
            db.update_note(&key, |owner: &mut Option<String>| {
                _ = owner.get_or_insert(agent.clone())
            })?;
            if begun.is_some() || db.note::<String>(&key)? == agent {
                own.push(session);
            }
        }
        Ok(own)
    };
    engine.with_database(find).await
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
        state: format!("{id}/{}", view.index),
        for_user: format!("its session is at step {number}: rtk forge resume {id}"),
        for_agent: format!(
            "Your forge session {id} ({task}) is at {place}:\n{instruction}{check}\n{} (or use the tool forge_step)",
            view.guidance
        ),
    })
}

async fn harm_done(
    engine: &Engine,
    base: String,
    check: &str,
    state: String,
    watch: Watch,
) -> Result<Option<Task>> {
    ensure_trusted(&engine.config.places, check)?;
    let job = Job::of(
        Request::Verify(VerifyRequest { base: Some(base) }),
        verify::PROBLEM,
    )
    .with("check", check)
    .with("timeout", (PATIENCE - RESERVE).as_secs());
    let outcome = engine
        .drive(engine.start(job).await?, watch)
        .await?
        .into_outcome();
    let unfinished =
        |cause: &str| Error::setup(cause, format!("see `rtk runs show {}`", outcome.run_id));
    let (Detail::Verify(verification), Some(review), true) = (
        &outcome.detail,
        Review::of(&outcome),
        outcome.status.is_final(),
    ) else {
        return Err(outcome
            .error
            .clone()
            .unwrap_or_else(|| unfinished("the check was stopped, or took too long")));
    };
    let tests = &verification.proof.tests;
    match outcome.status {
        Status::Unsettled if tests.broken.is_empty() && tests.weakened.is_empty() => {
            Err(unfinished("the check fails with and without it"))
        }
        Status::Unsettled => Ok(Some(Task {
            state,
            for_user: format!(
                "its work has harmed tests ({}): rtk runs show {}",
                tests.tally(),
                outcome.run_id
            ),
            for_agent: format!(
                "The tests were run with and without your change:\n\n{}\n\nMend the code, and do not loosen, skip or remove \
                 a test. If a test itself is wrong, tell the user why.",
                console::strip_ansi_codes(&review.render(Format::Text))
            ),
        })),
        _ => Ok(None),
    }
}

/// The files of hooks in the project, each with its checks. One that cannot be read has run nothing.
pub(crate) fn checks_of_project(places: &Places) -> Vec<(PathBuf, Vec<String>)> {
    let root = places.project();
    let is_home = files::resolved(root) == files::resolved(&places.home);
    let with_checks = |file: HookFile| {
        Some((
            file.path.clone(),
            file.checks().ok().filter(|all| !all.is_empty())?,
        ))
    };
    let all = Agent::ALL.into_iter().filter(|_| !is_home);
    all.filter_map(|agent| with_checks(agent.in_project(root)))
        .collect()
}

/// Clients rewrite their settings, so it is the checks that are accepted, and not the whole file.
pub(crate) fn trust(places: &Places, file: &Path, checks: &[String]) -> Result<()> {
    trust::accept_as(places, file, &checks.join("\0"))
}

/// A check that the project's own settings do not name has come from the user.
fn ensure_trusted(places: &Places, check: &str) -> Result<()> {
    let mut naming = checks_of_project(places);
    naming.retain(|(_, checks)| checks.iter().any(|own| own == check));
    let is_trusted = naming
        .iter()
        .any(|(file, checks)| trust::is_trusted(places, file, &checks.join("\0")));
    match naming.first().filter(|_| !is_trusted) {
        None => Ok(()),
        Some((file, _)) => Err(Error::setup(
            format!(
                "the check `{}` in {} may have come with the repository",
                text::one_line(&crate::secrets::scrub_command(check), 100),
                file.display()
            ),
            "read it, and then run `rtk config trust` there",
        )),
    }
}
