//! A run as Markdown, in which nothing that a model or a user wrote is markup.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::Layout;
use crate::text;

fn inline(text: &str) -> String {
    let mut escaped = String::new();
    for c in text::one_line(text, usize::MAX).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            '-' | '+' if escaped.is_empty() => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text of several lines keeps its shape in a fence that it cannot close.
fn block(text: &str) -> String {
    if !text.trim().contains('\n') {
        return inline(text);
    }
    let fence = "`".repeat(
        text.split(|c| c != '`')
            .map(str::len)
            .max()
            .unwrap_or(0)
            .max(2)
            + 1,
    );
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

pub(super) fn render(story: &Story) -> String {
    let mut out = format!(
        "# {} {}: {}\n\n## Problem\n\n{}\n\n",
        inline(&story.kind),
        story.id,
        story.status,
        block(&story.problem)
    );
    if let Some(answer) = &story.answer {
        let _ = write!(out, "## Answer\n\n{}\n\n", block(answer));
    }
    for (label, fact) in &story.facts {
        let _ = writeln!(out, "- **{label}**: {}", inline(fact));
    }
    out += "\n## Reasoning\n\n";
    if story.layout == Layout::Graph {
        for (card, way) in story.tree().into_iter().skip(1) {
            let notes: String = card
                .notes
                .iter()
                .map(|(label, note)| format!(" *{label}:* {}", inline(note)))
                .collect();
            let star = if card.is_best { "★ " } else { "" };
            let _ = writeln!(
                out,
                "{}- {star}**{}** {}{notes}",
                "  ".repeat(way.len() - 1),
                card.heading(),
                inline(&card.text)
            );
        }
    } else {
        for card in &story.cards {
            let notes: String = card
                .notes
                .iter()
                .map(|(label, note)| format!("- **{label}**: {}\n", inline(note)))
                .collect();
            let _ = write!(
                out,
                "### {}\n\n{}\n\n{notes}\n",
                inline(&card.heading()),
                block(&card.text)
            );
        }
    }
    for call in &story.calls {
        if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
            let _ = write!(
                out,
                "\n## Sent for {}\n\n{}\n\nReply:\n\n{}\n",
                inline(&call.key),
                block(prompt),
                block(reply)
            );
        }
    }
    out
}
