//! Keeps results small: an agent's context is what these tools are meant to save.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::{evidence, tasks, wording};
use crate::engine::Outcome;
use crate::model::ProviderName;
use crate::store::Status;
use crate::{Error, Result, text};

/// Some clients cut a result at 8,000 characters.
pub(super) const ROOM: usize = 7600;
pub(super) const ROOM_FOR_GUIDANCE: usize = 300;
/// A model's answer is what the call was for, so it stays up to the size at which clients cut or drop the whole result.
const LONGEST_ANSWER: usize = 36_000;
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

pub(super) fn success(text: impl ToString) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text.to_string())])
}

pub(super) fn failure(json: Value) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(json.to_string())])
}

/// Clients disagree on which half they show when there are two, so each must be complete.
pub(super) fn structured(text: &Value, content: Value) -> CallToolResult {
    let mut result = success(text);
    result.structured_content = Some(content);
    result
}

pub(super) fn of_run(outcome: &Outcome, json: Value) -> CallToolResult {
    match outcome.status {
        Status::Failed => failure(json),
        _ => success(json),
    }
}

/// Adds to the `warnings` of a result that is an object, and a text of its own to any other.
pub(super) fn warn(result: &mut CallToolResult, warning: &str) {
    if let Some(ContentBlock::Text(first)) = result.content.first_mut()
        && let Ok(Value::Object(mut fields)) = serde_json::from_str(&first.text)
        && let Value::Array(warnings) = fields.entry("warnings").or_insert(json!([]))
    {
        if !warnings.iter().any(|known| known == warning) {
            warnings.push(warning.into());
        }
        first.text = Value::Object(fields).to_string();
    } else {
        result.content.push(ContentBlock::text(warning));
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
    let is_on_tree = tasks::NEED_CHECK.contains(&outcome.algorithm());
    let mut omitted = match is_on_tree {
        true => evidence::compact(outcome, &mut fields, room),
        false => Vec::new(),
    };
    fields.shift_remove("exit_code");
    if let Some(error) = &outcome.error {
        fields.insert("error".into(), json!(wording::for_agent(error)));
    }
    let is_callers_own = outcome.provider.as_deref() == Some(ProviderName::Host.as_str());
    let longest_answer = if is_callers_own {
        ROOM / 2
    } else {
        LONGEST_ANSWER
    };
    let is_kept = |name: &str, value: &Value| {
        let is_evidence = is_on_tree && evidence::is_kept(name);
        is_evidence
            || (KEPT.contains(&name) && (name != "final_answer" || size(value) <= longest_answer))
    };
    let mut bulky: Vec<_> = fields
        .iter()
        .filter(|(name, value)| !is_kept(name, value))
        .map(|(name, value)| (size(value), name.clone()))
        .collect();
    bulky.sort();
    let mut total = size(&json!(fields));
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

/// A waiting run's question. One that is too long loses its middle, where the caller's own text lies.
pub(super) fn fitted_question(mut view: Value, has_briefing: bool) -> Value {
    if size(&view) <= ROOM {
        return view;
    }
    view["omitted"] = if has_briefing {
        json!(["question.briefing", "question.instruction"])
    } else {
        json!(["question.instruction"])
    };
    view["guidance"] = format!(
        "{}. The instruction is cut; if you lack what is left out, call run_result with {{\"run_id\": {}, \"field\": <a name in omitted>}}",
        view["guidance"].as_str().unwrap_or_default(),
        view["run_id"]
    )
    .into();
    let whole = view["next_step"]["instruction"].take();
    let mut kept = ROOM;
    loop {
        kept = kept * 3 / 4;
        view["next_step"]["instruction"] =
            text::clip_middle(whole.as_str().unwrap_or_default(), kept).into();
        if size(&view) <= ROOM || kept < ROOM / 8 {
            return view;
        }
    }
}

/// Takes the longest texts out of `json` until it fits in `room`, and gives their names, each after `prefix`.
fn shrink(json: &mut Value, prefix: &str, room: usize) -> Vec<String> {
    let mut texts = Vec::new();
    find_texts(json, String::new(), &mut texts);
    texts.sort();
    let mut total = size(json);
    let mut omitted = Vec::new();
    while let Some((size, pointer)) = texts.pop().filter(|_| total > room) {
        if let Some((parent, name)) = pointer.rsplit_once('/')
            && let Some(Value::Object(fields)) = json.pointer_mut(parent)
        {
            fields.shift_remove(name);
            total -= size;
            omitted.push(format!("{prefix}{}", pointer[1..].replace('/', ".")));
        }
    }
    omitted
}

/// Each field that holds a long text or a long list of them, with its size and its JSON pointer.
fn find_texts(json: &Value, pointer: String, found: &mut Vec<(usize, String)>) {
    match json {
        Value::Object(fields) => {
            for (name, field) in fields {
                find_texts(field, format!("{pointer}/{name}"), found);
            }
        }
        _ => found.extend(Some((size(json), pointer)).filter(|(size, _)| *size > SMALL_FIELD * 4)),
    }
}

/// A session's view, without what does not fit. `omitted` names that, as forge_review's `field` takes it.
pub(super) fn fitted_session(mut view: Value) -> Value {
    let omitted = shrink(&mut view, "", ROOM - ROOM_FOR_GUIDANCE);
    if !omitted.is_empty() {
        view["omitted"] = omitted.into();
        let reading = format!(
            "To read what is omitted, call forge_review with {{\"session_id\": {}, \"field\": <name>}}",
            view["session_id"]
        );
        view["guidance"] = match view["guidance"].as_str() {
            Some(guidance) => format!("{}. {reading}", guidance.trim_end_matches('.')),
            None => reading,
        }
        .into();
    }
    view
}

/// `head` with one page of a field of `all`. A name such as `trace.0.output` leads into a field.
pub(super) fn field_page(
    mut head: Value,
    mut all: Value,
    field: &str,
    offset: usize,
) -> Result<Value> {
    let Some(whole) = all.pointer_mut(&format!("/{}", field.replace('.', "/"))) else {
        let names = all.as_object().into_iter().flat_map(|all| all.keys());
        return Err(Error::usage(
            format!("there is no field `{}`", text::clip(field, 60)),
            format!("choose from {}", Vec::from_iter(names.cloned()).join(", ")),
        ));
    };
    head[field] = whole.take();
    Ok(paged_and_shrunk(head, field, offset))
}

/// As [`paged`], and an item that alone is too long loses its long texts.
pub(super) fn paged_and_shrunk(json: Value, field: &str, offset: usize) -> Value {
    let mut json = paged(json, field, offset);
    let surplus = size(&json).saturating_sub(ROOM);
    let first = match &mut json[field] {
        Value::Array(items) => items.first_mut().map(|item| (offset.to_string(), item)),
        Value::Object(fields) => fields
            .iter_mut()
            .next()
            .map(|(name, item)| (name.clone(), item)),
        _ => None,
    };
    let Some((name, item)) = first.filter(|_| surplus > ROOM_FOR_GUIDANCE) else {
        return json;
    };
    let omitted = if item.is_object() {
        let room = size(item).saturating_sub(surplus);
        shrink(item, &format!("{field}.{name}."), room)
    } else {
        *item = Value::Null;
        vec![format!("{field}.{name}")]
    };
    let mut all = json["omitted"].as_array().cloned().unwrap_or_default();
    all.extend(omitted.into_iter().map(Value::from));
    json["omitted"] = all.into();
    json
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
            let may_be_escaped = |c: &char| c.is_control() || matches!(c, '"' | '\\');
            let size = |c: &char| if may_be_escaped(c) { 6 } else { 1 };
            let (taken, next) = fitting(text.chars(), offset, room, size);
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
