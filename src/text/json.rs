//! JSON for a reader.

use serde::Serialize;

/// JSON that is safe on a terminal too: the control characters that JSON leaves bare are escaped, and so is a runner's
/// command.
pub(crate) fn terminal_safe(mut json: String) -> String {
    if json.contains(super::RUNNER_COMMAND) {
        json = json.replace(super::RUNNER_COMMAND, "##\\u005b");
    }
    if !json.contains(super::is_control) {
        return json;
    }
    let mut safe = String::new();
    for c in json.chars() {
        if super::is_control(c) {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe
}

pub(crate) fn pretty_json(value: &impl Serialize) -> String {
    terminal_safe(serde_json::to_string_pretty(value).unwrap_or_default())
}
