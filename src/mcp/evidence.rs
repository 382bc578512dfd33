//! The results of `verify`, `fix` and `improve`: what speaks for and against a change stays, however long the patch.

use serde_json::{Map, Value, json};

use super::results::{page, size};
use crate::engine::Outcome;
use crate::store::Status;
use crate::text;

/// With the percentage of the room that each may take. In `tests`, that is for each of the nine lists.
const SHARES: [(&str, usize); 5] = [
    ("tests", 3),
    ("doubts", 10),
    ("failures", 14),
    ("objection", 18),
    ("check_feedback", 8),
];
/// The caller has sent them.
const ECHOES: [&str; 2] = ["problem", "context"];
const MESSAGE_CHARS: usize = 250;

pub(super) fn is_kept(name: &str) -> bool {
    SHARES.iter().any(|(own, _)| *own == name)
}

/// Gives the names of the fields that are cut or left out.
pub(super) fn compact(
    outcome: &Outcome,
    fields: &mut Map<String, Value>,
    room: usize,
) -> Vec<String> {
    let mut omitted = Vec::new();
    fields.retain(|name, _| !ECHOES.contains(&name.as_str()));
    // Each holds a whole diff.
    if fields
        .shift_remove("attempts")
        .is_some_and(|all| all != json!([]))
    {
        omitted.push("attempts".into());
    }
    if outcome.status.is_final() {
        fields.insert("summary".into(), outcome.described().into());
    }
    let mut counts = Map::new();
    for (name, share) in SHARES {
        let room = room * share / 100;
        let mut shorten = |name: String, value: &mut Value, room| {
            if shortened(value, room) {
                omitted.push(name);
            }
        };
        match (name, fields.get_mut(name)) {
            ("tests", Some(Value::Object(lists))) => {
                lists.retain(|_, tests| *tests != json!([]));
                for (list, tests) in lists {
                    if size(tests) > room {
                        counts.insert(list.clone(), tests.as_array().map(Vec::len).into());
                    }
                    shorten(format!("tests.{list}"), tests, room);
                }
            }
            ("objection", Some(objection)) => {
                shorten("objection.text".into(), &mut objection["text"], room)
            }
            ("failures", Some(Value::Object(failures))) => {
                let messages = failures
                    .values_mut()
                    .filter_map(|test| test.get_mut("message"));
                let cut = messages
                    .map(|message| shortened(message, MESSAGE_CHARS))
                    .filter(|is_cut| *is_cut)
                    .count();
                if shortened(&mut fields[name], room) || cut > 0 {
                    omitted.push(name.into());
                }
            }
            (_, Some(value)) => shorten(name.into(), value, room),
            (_, None) => {}
        }
    }
    if !counts.is_empty() {
        fields.insert("test_counts".into(), counts.into());
    }
    omitted
}

/// A text loses its middle, and a list or a table its end. True if it was too long.
fn shortened(value: &mut Value, room: usize) -> bool {
    if size(value) <= room {
        return false;
    }
    *value = match value.take() {
        Value::String(whole) => text::clip_middle(&whole, room).into(),
        whole => page(whole, 0, room).0,
    };
    true
}

/// What to do with a run's patch.
pub(super) fn advice(outcome: &Outcome) -> Option<&'static str> {
    let has_patch = (outcome.final_answer.as_deref()).is_some_and(|patch| !patch.is_empty());
    match outcome.status {
        _ if !outcome.is_patch() || outcome.applied => None,
        Status::Unsettled if has_patch => Some(
            "final_answer is only the best attempt: unverified, and not applied. For more attempts, give run_result max_attempts.",
        ),
        Status::Unsettled => Some("For more attempts, give run_result max_attempts."),
        _ if !has_patch => None,
        Status::Verified => {
            Some("final_answer is a patch for `git apply`; no file is changed yet.")
        }
        _ => Some("final_answer is an unverified patch; no file is changed yet."),
    }
}
