//! The line under a run's events: what it is doing, and what it has used.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use console::{measure_text_width, truncate_str};
use indicatif::DecimalBytes;
use unicode_width::UnicodeWidthChar;

use super::aside;
use crate::run::{Activity, Usage};
use crate::signal::Stage;
use crate::text;

const BAR_WIDTH: u64 = 20;
const GIGABYTE: u64 = 1_000_000_000;

#[derive(Default)]
pub(super) struct StatusLine {
    pub(super) who: String,
    pub(super) usage: Usage,
    /// What is under way, by key.
    activities: BTreeMap<String, Activity>,
    /// The key and the text of a reply in JSON, whose words are shown.
    followed: Option<(String, String)>,
    /// The keys of the calls whose model is thinking.
    thinking: BTreeSet<String>,
    /// The reason, and its end.
    wait: Option<(String, Instant)>,
    pub(super) progress: Option<Progress>,
    /// The key of the call whose prompt is being read, and the line that shows how far.
    reading: Option<(String, String)>,
}

pub(super) struct Progress {
    /// The stage and its subject.
    task: String,
    done: u64,
    line: String,
}

impl StatusLine {
    pub(super) fn began(&mut self, key: &str, activity: Activity) {
        self.activities.insert(key.into(), activity);
    }

    pub(super) fn ended(&mut self, key: &str) {
        self.activities.remove(key);
        self.thinking.remove(key);
        self.followed.take_if(|(followed, _)| followed == key);
        self.reading.take_if(|(read, _)| read == key);
        self.progress = None;
    }

    /// The call has begun to write: its thinking, or else its reply.
    pub(super) fn hear(&mut self, key: &str, is_thinking: bool) {
        self.progress = None;
        self.reading.take_if(|(read, _)| read == key);
        if is_thinking {
            self.thinking.insert(key.into());
        } else {
            self.thinking.remove(key);
        }
    }

    /// The one call of a run has begun its reply.
    pub(super) fn hear_answer(&mut self) {
        (self.progress, self.reading) = (None, None);
        self.thinking.clear();
    }

    /// False unless `delta` belongs to the one reply in JSON that is followed, or begins it.
    pub(super) fn follow_json(&mut self, key: &str, delta: &str, is_first: bool) -> bool {
        if is_first && delta.trim_start().starts_with('{') {
            self.followed = Some((key.into(), String::new()));
        }
        let followed = self
            .followed
            .as_mut()
            .filter(|(followed, _)| followed == key);
        followed.map(|(_, reply)| reply.push_str(delta)).is_some()
    }

    /// Gives a line for a log when a stage begins, and after each further gigabyte of one that takes long.
    pub(super) fn advance(
        &mut self,
        stage: Stage,
        subject: &str,
        done: u64,
        total: Option<u64>,
    ) -> Option<String> {
        let amount = match total {
            Some(total) => format!("{} of {}", DecimalBytes(done), DecimalBytes(total)),
            None => DecimalBytes(done).to_string(),
        };
        let bar = total.map_or(String::new(), |total| bar(done, total) + " ");
        let line = format!("{bar}{stage} {amount} · {subject}");
        let task = format!("{stage} {subject}");
        let last = self.progress.take().filter(|last| last.task == task);
        let now = self.progress.insert(Progress { task, done, line });
        let Some(last) = last else {
            let size = total.map(|total| format!(" ({})", DecimalBytes(total)));
            return Some(now.task.clone() + &size.unwrap_or_default());
        };
        let is_further = stage != Stage::Loading && done / GIGABYTE > last.done / GIGABYTE;
        is_further.then(|| format!("{stage}: {amount}"))
    }

    /// True the first time for this call.
    pub(super) fn read(&mut self, key: &str, done: usize, total: usize, left: Duration) -> bool {
        self.progress = None;
        let line = format!(
            "{} {}s left · reading {done} of {total} tokens",
            bar(done as u64, total as u64),
            left.as_secs() + 1
        );
        self.reading
            .replace((key.into(), line))
            .is_none_or(|(read, _)| read != key)
    }

    pub(super) fn wait(&mut self, reason: &str, duration: Duration) {
        self.wait = Some((reason.into(), Instant::now() + duration));
        self.followed = None;
        self.progress = None;
    }

    pub(super) fn render(&self, elapsed: Duration, width: usize) -> String {
        let line = match (&self.progress, &self.wait) {
            (Some(progress), _) => progress.line.clone(),
            (None, Some((reason, end))) if *end > Instant::now() => {
                let left = end.saturating_duration_since(Instant::now());
                format!("trying again in {}s · {reason}", left.as_secs() + 1)
            }
            (None, _) => match &self.reading {
                Some((_, line)) => line.clone(),
                None => self.working(elapsed, width),
            },
        };
        aside()
            .dim()
            .apply_to(truncate_str(&text::printable(&line), width, "…"))
            .to_string()
    }

    fn working(&self, elapsed: Duration, width: usize) -> String {
        let calls = text::counted(self.usage.calls, "call");
        let tokens = text::counted(self.usage.tokens(), "token");
        let thinks = if self.thinking.is_empty() {
            ""
        } else {
            " is thinking"
        };
        let figures = format!(
            "{}{thinks} · {calls} · {tokens} · {}s",
            self.who,
            elapsed.as_secs()
        );
        let words = match &self.followed {
            Some((_, reply)) => prose(reply),
            None => self.other_activity().unwrap_or_default(),
        };
        let room = width.saturating_sub(measure_text_width(&figures) + 3);
        match end_within(&text::printable(&words), room) {
            "" => figures,
            end => format!("{figures} │ {end}"),
        }
    }

    fn other_activity(&self) -> Option<String> {
        self.activities
            .values()
            .find_map(|activity| match activity {
                Activity::Asking => None,
                Activity::Checking => Some("running the check".into()),
                Activity::Copying => Some("copying the project".into()),
                Activity::Measuring => Some("measuring".into()),
                Activity::Working => Some("waiting for the worker".into()),
                Activity::UsingTool(tool) => Some(format!("using {tool}")),
            })
    }
}

fn bar(done: u64, total: u64) -> String {
    let filled = (done * BAR_WIDTH / total.max(1)).min(BAR_WIDTH);
    "━".repeat(filled as usize) + &"╌".repeat((BAR_WIDTH - filled) as usize)
}

/// As much of the text's end as fits in so many columns.
fn end_within(text: &str, columns: usize) -> &str {
    let mut used = 0;
    for (at, c) in text.char_indices().rev() {
        used += c.width().unwrap_or(0);
        if used > columns {
            return &text[at + c.len_utf8()..];
        }
    }
    text
}

/// The text values in the start of a JSON reply, without its keys and punctuation.
fn prose(json: &str) -> String {
    let mut words = String::new();
    let mut open_brackets = Vec::new();
    let mut last = '{';
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => {
                let string = rest_of_string(&mut chars);
                if last == ':' || open_brackets.last() == Some(&'[') {
                    words += &string;
                    words += " ";
                }
            }
            '{' | '[' => open_brackets.push(c),
            '}' | ']' => {
                open_brackets.pop();
            }
            _ => {}
        }
        if !c.is_whitespace() {
            last = c;
        }
    }
    words
}

/// Reads to the closing quote. Line breaks, and escapes that stand for anything but themselves, become spaces.
fn rest_of_string(chars: &mut std::str::Chars<'_>) -> String {
    let mut string = String::new();
    while let Some(c) = chars.next() {
        match c {
            '"' => break,
            '\\' => match chars.next() {
                Some(c @ ('"' | '\\')) => string.push(c),
                _ => string.push(' '),
            },
            _ if c.is_whitespace() => string.push(' '),
            _ => string.push(c),
        }
    }
    string
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_in_progress_shows_only_its_words() {
        assert_eq!(
            prose(
                r#"{"thoughts": [{"thought": "a \"b\"\nc", "revises": null}, "d"], "answer": "e"#
            ),
            "a \"b\" c d e "
        );
    }
}
