//! The streaming options of reasoning-tools 3, and the form in which it gave a streamed run.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantNames;

use crate::config::{Access, Key, Kind};
use crate::run::{Event, EventKind};
use crate::strategy::Values;
use crate::text;

/// Every reasoning tool accepts these. The last two have no effect: progress goes to whoever sends a token, and the
/// protocol has dropped logging.
pub(crate) const ARGUMENTS: [(&str, Kind); 5] = [
    ("stream", Kind::Switch),
    ("stream_mode", Kind::Choice(StreamMode::VARIANTS)),
    ("stderr_stream", Kind::Switch),
    ("mcp_logging", Kind::Switch),
    ("mcp_progress", Kind::Switch),
];

/// Whether a server passes a run's events on.
#[derive(Deserialize)]
pub(crate) struct Streaming {
    stream_mode: Option<StreamMode>,
    #[serde(default)]
    stream: bool,
    stderr_stream: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum StreamMode {
    None,
    Tokens,
    Events,
    Both,
}

/// Where one call's events go.
pub(crate) struct Wanted {
    pub(crate) in_result: bool,
    pub(crate) on_stderr: bool,
}

impl Streaming {
    /// Takes [`ARGUMENTS`] out of `given`. An argument beats the config, and a mode beats a switch.
    pub(crate) fn take_from(&self, given: &mut Values) -> Wanted {
        let [switch, mode, on_stderr, ..] =
            ARGUMENTS.map(|(name, _)| given.shift_remove(name).unwrap_or_default());
        let is_on = |mode: StreamMode| mode != StreamMode::None;
        let mode = StreamMode::deserialize(mode).ok().map(is_on);
        Wanted {
            in_result: mode
                .or(switch.as_bool())
                .or(self.stream_mode.map(is_on))
                .unwrap_or(self.stream),
            on_stderr: on_stderr.as_bool().unwrap_or(self.stderr_stream),
        }
    }
}

pub(crate) fn keys() -> Vec<Key> {
    vec![
        Key::new(
            "mcp.stream_mode",
            Kind::Choice(StreamMode::VARIANTS),
            "Unless none, MCP results come wrapped with the run's events",
        )
        .variable("REASONING_STREAM_MODE")
        .example("none")
        .access(Access::Free),
        Key::new("mcp.stream", Kind::Switch, "The same as stream_mode both")
            .variable("REASONING_STREAM")
            .access(Access::Free),
        Key::new(
            "mcp.stderr_stream",
            Kind::Switch,
            "Write each run's events to the server's stderr",
        )
        .variable("MCP_STDERR_STREAM")
        .default(false)
        .access(Access::Free),
    ]
}

/// `result` is the outcome, which may have had to leave its `answer` out.
pub(crate) fn with_events(result: Value, answer: Option<&str>, events: &[Event]) -> Value {
    let mut by_type = BTreeMap::<String, usize>::new();
    for event in events {
        let kind = json!(event.kind).as_str().unwrap_or_default().to_owned();
        *by_type.entry(kind).or_default() += 1;
    }
    let summary = json!({
        "total_events": events.len(),
        "total_duration_ms": result["elapsed_ms"],
        "events_by_type": by_type,
        "solution_found": result["success"],
        "final_answer": answer.map(|answer| text::clip(answer, 300)),
        "max_depth_reached": events.iter().filter_map(|event| event.depth).max().unwrap_or(0),
        "max_nodes_explored": events.iter().filter(|event| event.depth.is_some()).count(),
    });
    let mut total_nodes = 1;
    let mut brief = Vec::new();
    for event in events {
        let mut json = json!(event);
        json["content"] = text::clip(&event.content, 200).into();
        if event.depth.is_some() {
            total_nodes += 1;
            json["total_nodes"] = total_nodes.into();
        }
        if event.kind == EventKind::Solution {
            json["is_solution"] = true.into();
            json["final_answer"] = json["content"].clone();
        }
        brief.push(json);
    }
    json!({"result": result, "stream": brief, "summary": summary})
}
