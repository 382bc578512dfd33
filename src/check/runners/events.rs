//! What the hooks write as the tests run, a line of JSON at a time, so that a kill loses nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{MOST_BYTES, too_large};
use crate::check::temporary::Temporary;
use crate::check::{TestResult, TestResults, TestStatus};
use crate::process::Ending;

const POLL: Duration = Duration::from_millis(250);

#[derive(Serialize, Deserialize)]
pub(super) struct Event {
    #[serde(rename = "event")]
    pub(super) kind: Kind,
    #[serde(default)]
    pub(super) name: String,
    /// With `rank`, it tells apart the tests that have one name.
    #[serde(default)]
    pub(super) process: u32,
    /// Those of one process are sorted by it.
    #[serde(default)]
    pub(super) rank: String,
    #[serde(flatten)]
    pub(super) result: TestResult,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// A runner has.
    Started,
    /// A runner has ended before its tests.
    Cut,
    /// Of a test.
    Began,
    /// This is its message, unless it yet begins anew or ends.
    Failing,
    /// It waits, or it is a group of tests.
    Withdrawn,
    Ended,
    /// Of a file or a package.
    Loading,
    Loaded,
    Unloaded,
}

pub(super) fn file_in(temporary: &Temporary) -> PathBuf {
    temporary.folder.join(".test-events")
}

/// Comes when there have been events, and then none for so long.
pub(super) async fn stall(file: &Path, patience: Duration) {
    let (mut size, mut since) = (0, Instant::now());
    while size == 0 || since.elapsed() < patience {
        tokio::time::sleep(POLL).await;
        let now = file.metadata().map_or(0, |found| found.len());
        if now != size {
            (size, since) = (now, Instant::now());
        }
    }
}

pub(super) fn read(path: &Path, ending: Ending) -> Result<Option<TestResults>, String> {
    match path.symlink_metadata() {
        Ok(found) if found.len() > MOST_BYTES => Err(too_large("they come to")),
        Ok(found) if found.is_file() => {
            let file = File::open(path).map_err(|error| error.to_string())?;
            let lines = BufReader::new(file.take(MOST_BYTES)).split(b'\n');
            // A kill may cut the last line short.
            let events =
                (lines.map_while(Result::ok)).filter_map(|line| serde_json::from_slice(&line).ok());
            Ok(results_of(events, ending))
        }
        _ => Ok(None),
    }
}

/// What has been heard of one test.
#[derive(Default)]
struct Heard {
    running: Option<TestResult>,
    ended: Option<TestResult>,
}

impl Heard {
    /// The last word counts, but a failure stays.
    fn end(&mut self, result: TestResult) {
        let has_failed = |it: &TestResult| it.status == TestStatus::Failed;
        let stays = |known: &TestResult| {
            has_failed(known) && !(known.message.is_empty() && has_failed(&result))
        };
        self.running = None;
        self.ended = self.ended.take().filter(stays).or(Some(result));
    }
}

fn results_of(events: impl Iterator<Item = Event>, ending: Ending) -> Option<TestResults> {
    let mut events = events.peekable();
    events.peek()?;
    let mut results = TestResults::default();
    let (mut tests, mut loading) = (BTreeMap::<_, Heard>::new(), BTreeMap::new());
    let mut turns = BTreeMap::new();
    for Event {
        kind,
        name,
        process,
        rank,
        result,
    } in events
    {
        let next = turns.len();
        let key = (name.clone(), *turns.entry(process).or_insert(next), rank);
        match kind {
            Kind::Started => results.starts += 1,
            Kind::Cut => results.is_cut = true,
            Kind::Began | Kind::Failing => tests.entry(key).or_default().running = Some(result),
            Kind::Withdrawn => tests.entry(key).or_default().running = None,
            Kind::Ended => tests.entry(key).or_default().end(result),
            Kind::Loading => drop(loading.insert(name, result)),
            Kind::Loaded => drop(loading.remove(&name)),
            Kind::Unloaded => results.add_unloaded(name, result),
        }
    }
    let cause = match ending {
        Ending::TimedOut => "the check was stopped for taking too long",
        _ => "its process crashed or exited",
    };
    let unended = |mut begun: TestResult| {
        begun.status = TestStatus::Failed;
        if begun.message.is_empty() {
            begun.message = format!("It began and never ended: {cause}.");
        }
        begun
    };
    results.is_cut |= !loading.is_empty();
    for heard in tests.values_mut() {
        if let Some(begun) = heard.running.take() {
            results.is_cut = true;
            heard.end(unended(begun));
        }
    }
    let ended = (tests.into_iter()).filter_map(|((name, ..), heard)| Some((name, heard.ended?)));
    results.tests = TestResults::of(ended).tests;
    for (name, begun) in loading {
        results.add_unloaded(name, unended(begun));
    }
    Some(results)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINE: &str = r#"\{"event":"(started|cut|began|failing|withdrawn|ended|loading|loaded|unloaded)","name":"(a|b|a\[1\]|思|)","process":[01],"status":"(passed|failed|skipped)"\}"#;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_failure_stays_whatever_else_is_heard(before in prop::collection::vec(LINE, 0..8), after in prop::collection::vec(LINE, 0..8)) {
            let failure = r#"{"event":"ended","name":"a","status":"failed","message":"the one"}"#.to_owned();
            let lines = before.into_iter().chain([failure]).chain(after);
            let results = results_of(lines.map(|line| serde_json::from_str(&line).unwrap()), Ending::Exited(0)).unwrap();
            prop_assert!(results.failures().next().is_some());
        }
    }
}
