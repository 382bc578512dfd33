//! A stored run as text, Markdown, JSON, a diagram or a page.

mod diagram;
pub(crate) mod html;
mod markdown;
pub(crate) mod plain;
mod prose;
pub(crate) mod review;
mod scores;
pub(crate) mod story;
mod svg;

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use self::story::{CallSummary, Story};
use crate::engine::Outcome;
use crate::engine::history::{Body, Record};
use crate::run::{Event, EventKind, Exchange, ModelUsage, Usage};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
    Markdown,
    Mermaid,
    Dot,
    Html,
}

/// None for JSON, which [`as_json`] gives without a copy of the run.
pub(crate) fn render(record: &Record, format: Format, with_prompts: bool) -> Option<String> {
    let story = || Story::of(record, with_prompts);
    let rendered = match format {
        Format::Json => return None,
        Format::Text => plain::render(&story()),
        Format::Markdown => markdown::render(&story()),
        Format::Mermaid => diagram::mermaid(&story()),
        Format::Dot => diagram::dot(&story()),
        Format::Html => html::render(&story()),
    };
    Some(text::printable(rendered.trim_end()).into_owned())
}

pub(crate) fn as_json(record: &Record, with_prompts: bool) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Json<'a> {
        Session(Value),
        Run {
            #[serde(flatten)]
            outcome: &'a Outcome,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            earlier: &'a [Exchange],
            #[serde(skip_serializing_if = "Option::is_none")]
            broken_off: Option<&'a str>,
            events: &'a [Event],
            calls: Vec<CallSummary>,
            created: &'a str,
        },
    }
    match &record.body {
        Body::Session(session, trace) => Json::Session(json!({
            "session_id": session.id,
            "run_id": session.id,
            "algorithm": record.head.kind,
            "status": session.status,
            "task": session.spec.task,
            "mode": session.spec.plan.mode,
            "sop": session.spec.plan.sop,
            "steps": session.spec.plan.steps,
            "steps_done": trace.len(),
            "final_output": session.current_text,
            "trace": trace,
            "created": record.head.created,
        })),
        Body::Run(run) => Json::Run {
            outcome: &run.outcome,
            earlier: &run.earlier,
            broken_off: run.broken_off(),
            events: &run.events,
            calls: story::calls(&run.journal, with_prompts),
            created: &record.head.created,
        },
    }
}

pub(crate) fn dollars(cost: Option<f64>) -> String {
    match cost {
        None => "cost n/a".into(),
        Some(0.0) => "$0".into(),
        Some(cost) if cost < 0.0001 => "<$0.0001".into(),
        Some(cost) => format!("${cost:.4}"),
    }
}

pub(crate) fn seconds(millis: u64) -> String {
    if millis < 100_000 {
        format!("{:.1}s", millis as f64 / 1000.0)
    } else {
        humantime::format_duration(Duration::from_secs(millis / 1000)).to_string()
    }
}

pub(crate) fn usage_line(usage: Usage, elapsed_ms: u64) -> String {
    let mut calls = text::counted(usage.calls, "call");
    if usage.failed_requests > 0 {
        calls += &format!(" and {} with no answer", usage.failed_requests);
    }
    format!("{calls} · {} · {}", spending(usage), seconds(elapsed_ms))
}

fn spending(usage: Usage) -> String {
    let tokens = text::counted(usage.tokens(), "token");
    format!("{tokens} · {}", dollars(usage.known_cost()))
}

/// One model's calls, tokens and cost.
pub(crate) fn share_line(ModelUsage { model, usage }: &ModelUsage) -> String {
    let calls = text::counted(usage.calls, "call");
    format!("{model}: {calls} · {}", spending(*usage))
}

/// An event's icon, and what stands between that and its text: `[n4] (d2) (0.85)`.
pub(crate) fn event_heading(event: &Event) -> (&'static str, String) {
    let icon = match (event.kind, event.passed) {
        (EventKind::Thought, _) => "💭",
        (EventKind::Evaluation, _) => "📊",
        (EventKind::Merge, _) => "🔀",
        (EventKind::Solution, _) => "💡",
        (EventKind::Tool, _) => "🔧",
        (EventKind::Check, Some(true)) => "✅",
        (EventKind::Check, _) => "❌",
        (EventKind::Lesson, _) => "📝",
        (EventKind::Error, _) => "❓",
        (EventKind::Progress, _) => "🧭",
    };
    let mut parts = Vec::new();
    if let Some(id) = &event.node_id {
        parts.push(format!("[{}]", text::one_line(id, 40)));
    }
    if let Some(depth) = event.depth {
        parts.push(format!("(d{depth})"));
    }
    if let Some(score) = event.score {
        parts.push(format!("({score:.2})"));
    }
    (icon, parts.join(" "))
}

/// An event on one line, in at most about `limit` characters.
pub(crate) fn event_line(event: &Event, limit: usize) -> String {
    let (icon, heading) = event_heading(event);
    let line = text::one_line(&format!("{icon} {heading} {}", event.content), limit);
    text::printable(&line).into_owned()
}

#[derive(Clone, Copy)]
pub(crate) enum DiffPart {
    Heading,
    Added,
    Removed,
    Kept,
}

/// The lines of a patch, each with what it is.
pub(crate) fn diff_lines(patch: &str) -> impl Iterator<Item = (DiffPart, &str)> {
    let mut is_in_hunk = false;
    patch.lines().map(move |line| {
        is_in_hunk = line.starts_with("@@") || (is_in_hunk && !line.starts_with("diff "));
        let part = match line.chars().next().filter(|_| is_in_hunk) {
            None | Some('@') => DiffPart::Heading,
            Some('+') => DiffPart::Added,
            Some('-') => DiffPart::Removed,
            Some(_) => DiffPart::Kept,
        };
        (part, line)
    })
}

/// A style that colours an element from red at 0 to green at 1.
pub(crate) fn hue(score: f64) -> String {
    format!("--hue:{:.0}", score * 130.0)
}
