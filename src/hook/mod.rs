//! Whether an agent may stop: not while a session of its own has a step left, or its work has harmed a test.

mod commits;
mod harm;
mod protocol;
mod sessions;
pub(crate) mod start;
mod transcript;
pub(crate) mod trust;
mod work;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use self::harm::Finding;
pub(crate) use self::protocol::{Decision, Input};
use self::start::Start;
use self::transcript::Transcript;
use self::work::State;
use crate::config::{Environment, Places};
use crate::engine::{Engine, Watch};
use crate::store::Database;
use crate::{Result, files, text};

/// In a row. Cursor and Claude Code end a turn themselves after 5 and 8, with no word of what is left.
const MOST_BLOCKS: u32 = 3;

/// Whether an agent's last start still holds. The user's settings and the project's may each give a hook.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    /// It has had a prompt, and no check has been put to its work since.
    is_unjudged: bool,
    /// The keys of the hooks that have sent it back.
    held_by: BTreeSet<String>,
}

/// What one hook keeps of one conversation in one project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    blocks: u32,
    /// The client has shown that it tells a new turn from one that the hook has prolonged.
    tells_turns: bool,
    /// The digest of the last work that needs no further look.
    settled: String,
    /// The steps and the tests that the hook has given up on.
    excused: BTreeSet<String>,
}

/// One thing that is left to do.
struct Task {
    /// Of its step, or of its tests.
    names: Vec<String>,
    for_user: String,
    for_agent: String,
}

/// Where the check is to run: the nearest folder whose settings give one, or else the project's root. The agent may
/// have left the folder in which it was started.
pub(crate) fn folder_for(stop: &Input, places: &Places, env: &Environment) -> PathBuf {
    let started_in = ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"]
        .into_iter()
        .find_map(|name| env.path(name));
    let folder = files::resolved(stop.folder().unwrap_or(&places.working));
    let with_check = |start: &Path| {
        let root = places.project_around(start);
        let mut within = start.ancestors().take_while(|own| own.starts_with(root));
        within
            .find(|own| trust::settings_with_check(own).is_some())
            .map(files::resolved)
    };
    let found = with_check(&folder).or_else(|| with_check(started_in?));
    found.unwrap_or_else(|| places.project_around(&folder).into())
}

/// What stands for one conversation in one project, and the key of its [`Turn`].
fn names(engine: &Engine, input: &Input) -> (String, String) {
    let project = engine.config.places.project().to_string_lossy();
    let agent = text::short_digest(&[input.conversation(), &project]);
    let key = format!("hook/{agent}/turn");
    (agent, key)
}

/// The agent is given a prompt, so what has been done until now is not its work. The engine's working folder is that of
/// [`folder_for`].
pub(crate) async fn begin(engine: &Engine, input: &Input) -> Result<()> {
    let ((agent, key), places) = (names(engine, input), engine.config.places.clone());
    let note = move |db: &Database| {
        // It may have been interrupted, or sent back, which some clients do with a prompt.
        if db.note::<Turn>(&key)? == Turn::default() {
            Start::note(&places, &agent)?;
        }
        db.update_note(&key, |turn: &mut Turn| {
            turn.is_unjudged = true;
            turn.held_by.clear();
        })
    };
    engine.with_database(note).await
}

/// The engine's working folder is that of [`folder_for`].
pub(crate) async fn decide(
    engine: &Engine,
    stop: &Input,
    check: Option<&str>,
    watch: Watch,
) -> Result<Decision> {
    if stop.is_cut_short() {
        return Ok(Decision::Allow(Vec::new()));
    }
    let (agent, turn_key) = names(engine, stop);
    let key = format!("hook/{agent}/{}", text::short_digest(check.as_slice()));
    let own_key = key.clone();
    let earlier: Record = engine.with_database(move |db| db.note(&own_key)).await?;
    let transcript = stop.transcript_path.as_deref().and_then(Transcript::at);
    let began = transcript.as_ref().and_then(|transcript| transcript.began);

    let (mut record, mut news) = (earlier.clone(), Vec::new());
    let (mut left, abandoned) = sessions::unfinished(engine, agent.clone(), transcript).await?;
    news.extend(
        abandoned
            .into_iter()
            .filter(|line| record.excused.insert(line.clone())),
    );
    if let Some(check) = check {
        match record
            .look_at_work(engine, &agent, began, check, watch, &mut news)
            .await
        {
            Ok(Finding::Nothing) => {}
            Ok(Finding::News(line)) => news.push(line),
            Ok(Finding::Harm(task))
                if task.names.iter().all(|name| record.excused.contains(name)) =>
            {
                news.push(format!("the agent stops again although {}", task.for_user))
            }
            Ok(Finding::Harm(task)) => left.push(task),
            Err(error) => news.push(format!(
                "the agent's work was not verified: {error}; {}",
                error.hint
            )),
        }
    }
    left.retain(|task| task.names.iter().any(|name| !record.excused.contains(name)));
    let decision = record.decide(stop, left, news);
    let is_block = matches!(decision, Decision::Block(_));
    if is_block {
        // What the user would have been told waits for the stop that is allowed.
        (record.settled, record.excused) = (earlier.settled.clone(), earlier.excused.clone());
    }
    let has_check = check.is_some();
    let note = move |db: &Database| {
        if record != earlier {
            db.update_note(&key, |own| *own = record)?;
        }
        db.update_note(&turn_key, |turn: &mut Turn| {
            turn.is_unjudged &= !has_check;
            turn.held_by.remove(&key);
            turn.held_by.extend(is_block.then_some(key));
        })
    };
    // A block that cannot be counted is not made.
    engine.with_database(note).await?;
    Ok(decision)
}

impl Record {
    async fn look_at_work(
        &mut self,
        engine: &Engine,
        agent: &str,
        began: Option<SystemTime>,
        check: &str,
        watch: Watch,
        news: &mut Vec<String>,
    ) -> Result<Finding> {
        let places = &engine.config.places;
        let (root, start) = (places.project(), Start::last(places, agent));
        let (state, since) = (State::of(root)?, start.as_ref().map(|start| start.at));
        let digest = text::short_digest(&[&state.digest(), &format!("{since:?}")]);
        let base = match start {
            _ if digest == self.settled => None,
            Some(start) => state.base_at(root, start)?,
            None => state.base_by_time(root, began)?,
        };
        let Some(base) = base else {
            return Ok(Finding::Nothing);
        };
        if base.is_stashed {
            news.push("the agent has left changes of yours in git's stash".into());
        }
        trust::ensure_accepted(places, check)?;
        let mut finding = harm::since(base, check, engine, watch).await?;
        if let Finding::Harm(task) = &mut finding {
            // A test that was given up on counts again after the next start.
            (task.names.iter_mut()).for_each(|test| *test = format!("{since:?}/{test}"));
        }
        self.settled = digest;
        Ok(finding)
    }

    fn decide(&mut self, stop: &Input, left: Vec<Task>, news: Vec<String>) -> Decision {
        self.tells_turns |= stop.stop_hook_active == Some(true);
        // The user may have interrupted the turn in which the blocks were made.
        let is_new_turn = self.tells_turns && stop.stop_hook_active == Some(false);
        let blocks = stop
            .loop_count
            .unwrap_or(if is_new_turn { 0 } else { self.blocks });
        if !left.is_empty() && blocks < MOST_BLOCKS {
            self.blocks = blocks + 1;
            let last = (self.blocks == MOST_BLOCKS)
                .then_some("If you cannot do that, tell the user exactly what is left.");
            let tasks = left.iter().map(|task| &*task.for_agent);
            let parts = ["rtk: you are not done yet."]
                .into_iter()
                .chain(tasks)
                .chain(last);
            return Decision::Block(itertools::join(parts, "\n\n"));
        }
        self.blocks = 0;
        let give_up = |task: Task| {
            self.excused.extend(task.names);
            format!(
                "the agent was sent back {MOST_BLOCKS} times, and stops although {}",
                task.for_user
            )
        };
        Decision::Allow(left.into_iter().map(give_up).chain(news).collect())
    }
}
