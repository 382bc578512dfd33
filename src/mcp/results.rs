//! Keeps results small: an agent's context is what these tools are meant to save.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::engine::Outcome;
use crate::run::Event;
use crate::{Error, text};

/// Some clients cut a result at 8,000 characters.
pub(super) const ROOM: usize = 7600;
/// Leaving out a field of this size would save less than it takes to name it and fetch it.
const SMALL_FIELD: usize = 100;
const KEPT: [&str; 10] = [
    "final_answer",
    "run_id",
    "status",
    "success",
    "confidence",
    "verdict",
    "algorithm",
    "usage",
    "error",
    "stop_reason",
];

pub(super) struct ToolOutput {
    pub(super) text: String,
    pub(super) is_error: bool,
}

impl ToolOutput {
    pub(super) fn text(text: &str) -> Self {
        Self {
            text: text.into(),
            is_error: false,
        }
    }

    pub(super) fn failure(error: &Error) -> Self {
        Self {
            text: json!({"success": false, "error": error}).to_string(),
            is_error: true,
        }
    }
}

impl From<Value> for ToolOutput {
    fn from(value: Value) -> Self {
        Self {
            text: value.to_string(),
            is_error: false,
        }
    }
}

pub(super) fn size(value: &Value) -> usize {
    value.to_string().chars().count()
}

/// The outcome without its largest fields, until it fits in `room`. `omitted` names them.
pub(super) fn fitted(outcome: &Outcome, room: usize) -> Value {
    let Value::Object(mut fields) = json!(outcome) else {
        return Value::Null;
    };
    fields.shift_remove("exit_code");
    let mut bulky: Vec<_> = fields
        .iter()
        .filter(|(name, _)| !KEPT.contains(&name.as_str()))
        .map(|(name, value)| (size(value), name.clone()))
        .collect();
    bulky.sort();
    let mut total = size(&json!(fields));
    let mut omitted = Vec::new();
    for (size, name) in bulky.into_iter().rev() {
        if total <= room || size <= SMALL_FIELD {
            break;
        }
        fields.shift_remove(&name);
        total -= size;
        omitted.push(name);
    }
    if !omitted.is_empty() {
        fields.insert("omitted".into(), omitted.into());
    }
    fields.into()
}

/// As much of a list, a table or a text as fits in `room` from `offset` on, and where the next page starts.
/// An item is never split, so a page holds at least one.
pub(super) fn page(whole: Value, offset: usize, room: usize) -> (Value, Option<usize>) {
    fn fitting<T>(
        items: impl Iterator<Item = T>,
        offset: usize,
        room: usize,
        size: impl Fn(&T) -> usize,
    ) -> (Vec<T>, Option<usize>) {
        let mut taken = Vec::new();
        let mut used = 0;
        for item in items.skip(offset) {
            used += size(&item);
            if used > room && !taken.is_empty() {
                let next = offset + taken.len();
                return (taken, Some(next));
            }
            taken.push(item);
        }
        (taken, None)
    }
    match whole {
        Value::Array(items) => {
            let (taken, next) = fitting(items.into_iter(), offset, room, |item| size(item) + 1);
            (taken.into(), next)
        }
        Value::Object(fields) => {
            let (taken, next) = fitting(fields.into_iter(), offset, room, |(name, item)| {
                name.len() + size(item) + 4
            });
            (taken.into_iter().collect(), next)
        }
        Value::String(text) => {
            let (taken, next) = fitting(text.chars(), offset, room, |c| {
                if c.is_control() || matches!(c, '"' | '\\') {
                    6
                } else {
                    1
                }
            });
            (String::from_iter(taken).into(), next)
        }
        small => (small, None),
    }
}

/// `json` with its `field` cut to one page.
pub(super) fn paged(mut json: Value, field: &str, offset: usize) -> Value {
    let whole = json[field].take();
    let (part, next) = page(whole, offset, ROOM.saturating_sub(size(&json)));
    json[field] = part;
    if let Some(next) = next {
        json["next_offset"] = next.into();
    }
    json
}

/// The form in which reasoning-tools 3 gave a streamed run.
pub(super) fn with_events(outcome: &Outcome, events: &[Event]) -> Value {
    let mut by_type = BTreeMap::<String, usize>::new();
    for event in events {
        let kind = json!(event.kind).as_str().unwrap_or_default().to_owned();
        *by_type.entry(kind).or_default() += 1;
    }
    let summary = json!({
        "total_events": events.len(),
        "total_duration_ms": outcome.elapsed_ms,
        "events_by_type": by_type,
        "solution_found": outcome.success,
        "final_answer": outcome.final_answer.as_deref().map(|answer| text::clip(answer, 300)),
        "max_depth_reached": events.iter().filter_map(|event| event.depth).max().unwrap_or(0),
        "max_nodes_explored": events.iter().filter(|event| event.depth.is_some()).count(),
    });
    let brief: Vec<_> = events
        .iter()
        .map(|event| Event {
            content: text::clip(&event.content, 200).into(),
            ..event.clone()
        })
        .collect();
    paged(
        json!({"result": fitted(outcome, ROOM / 2), "stream": brief, "summary": summary}),
        "stream",
        0,
    )
}
