//! Stores a long task as its changes from an earlier one. Each step of a run repeats the steps before it, so whole
//! tasks would take space by the square of their number.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::Run;
use crate::store::runs::ItemKind;
use crate::sync::lock;
use crate::text;

/// A shorter task is stored whole with its reply, where it is easy to read.
const LONG_BYTES: usize = 2048;
/// A shorter stretch is not worth a reference.
const LEAST_COPIED_BYTES: usize = 48;

/// How a reply knows its task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Task {
    /// Empty if the task is a long one.
    #[serde(rename = "task")]
    whole: String,
    #[serde(rename = "long_task", skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LongTask {
    /// The digest of the task that it copies from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    New(String),
    /// These bytes of the base.
    Copied(Range<usize>),
}

/// By digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct LongTasks {
    tasks: BTreeMap<String, LongTask>,
    /// The digest and text of the last that was put together. Reading them in order then takes one step for each.
    #[serde(skip)]
    last_read: Arc<Mutex<(String, String)>>,
}

/// The digest and text of the latest long task of each kind of question.
pub(super) type Latest = HashMap<&'static str, (String, String)>;

impl FromIterator<(String, LongTask)> for LongTasks {
    fn from_iter<I: IntoIterator<Item = (String, LongTask)>>(tasks: I) -> Self {
        Self {
            tasks: tasks.into_iter().collect(),
            last_read: Arc::default(),
        }
    }
}

impl LongTasks {
    pub(super) fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub(super) fn text_of(&self, task: &Task) -> String {
        let Some(digest) = &task.digest else {
            return task.whole.clone();
        };
        let mut last_read = lock(&self.last_read);
        let mut text = String::new();
        let mut chain = Vec::new();
        let mut next = Some(digest);
        // The bounds on the chain and on the text only matter for a recording that was tampered with.
        while let Some(digest) = next.filter(|_| chain.len() < self.tasks.len()) {
            if *digest == last_read.0 {
                text = last_read.1.clone();
                break;
            }
            let Some(task) = self.tasks.get(digest) else {
                break;
            };
            chain.push(task);
            next = task.base.as_ref();
        }
        for task in chain.into_iter().rev() {
            text = task.applied_to(&text);
        }
        *last_read = (digest.clone(), text.clone());
        text
    }
}

impl LongTask {
    /// Goes through `text` by lines, and copies from `base` for as long as the two agree.
    fn new(base: Option<&(String, String)>, text: &str) -> Self {
        let base_text = base.map_or("", |(_, text)| text);
        let mut line_starts = HashMap::new();
        let mut at = 0;
        for line in base_text.split_inclusive('\n') {
            line_starts.entry(line).or_insert(at);
            at += line.len();
        }
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some(line) = rest.split_inclusive('\n').next() {
            let copied = line_starts
                .get(line)
                .map(|&start| start..start + shared_lines(&base_text[start..], rest));
            let copied = copied.filter(|range| range.len() >= LEAST_COPIED_BYTES);
            rest = &rest[copied.as_ref().map_or(line.len(), Range::len)..];
            match (copied, pieces.last_mut()) {
                (Some(range), _) => pieces.push(Piece::Copied(range)),
                (None, Some(Piece::New(new))) => new.push_str(line),
                (None, _) => pieces.push(Piece::New(line.into())),
            }
        }
        Self {
            base: base.map(|(digest, _)| digest.clone()),
            pieces,
        }
    }

    fn applied_to(&self, base: &str) -> String {
        let mut text = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::New(new) => text += new,
                Piece::Copied(_) if text.len() > 64 * text::MAX_INPUT_BYTES => break,
                Piece::Copied(range) => text += base.get(range.clone()).unwrap_or_default(),
            }
        }
        text
    }
}

/// The length in bytes of the whole lines that both texts start with.
fn shared_lines(a: &str, b: &str) -> usize {
    let pairs = a.split_inclusive('\n').zip(b.split_inclusive('\n'));
    pairs
        .take_while(|(a, b)| a == b)
        .map(|(line, _)| line.len())
        .sum()
}

impl Run {
    pub(super) fn keep_task(&self, kind: &'static str, text: &str) -> Task {
        let mut task = Task::default();
        if text.len() < LONG_BYTES {
            task.whole = text.into();
            return task;
        }
        let digest = text::short_digest(&[text]);
        let progress = &mut *self.progress();
        let base = progress
            .long_tasks
            .insert(kind, (digest.clone(), text.into()));
        if let Entry::Vacant(entry) = progress.journal.long_tasks.tasks.entry(digest.clone()) {
            let changes = entry.insert(LongTask::new(base.as_ref(), text));
            self.put(ItemKind::LongTasks, &digest, changes);
        }
        task.digest = Some(digest);
        task
    }

    /// Makes a task that the journal holds already the base for the next of its kind.
    pub(super) fn reuse_task(&self, kind: &'static str, task: &Task, text: &str) {
        if let Some(digest) = &task.digest {
            self.progress()
                .long_tasks
                .insert(kind, (digest.clone(), text.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_task_is_put_together_as_it_was(base in "(a{30}|思b|\n|\r\n){0,30}", text in "(a{30}|思b|\n|\r\n){0,30}") {
            let task = LongTask::new(Some(&("digest".into(), base.clone())), &text);
            prop_assert_eq!(task.applied_to(&base), text);
        }
    }
}
