//! A run as Markdown, in which nothing that a model or a user wrote is markup.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::Layout;
use crate::text;

pub(super) fn inline(text: &str) -> String {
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
    let fence = text::fence_for(text);
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

pub(super) fn render(story: &Story) -> String {
    let mut out = format!(
        "# {} {}: {}\n\n",
        inline(&story.kind),
        story.id,
        story.status
    );
    for exchange in &story.earlier {
        let (problem, answer) = (block(&exchange.problem), block(&exchange.answer));
        let _ = write!(
            out,
            "## Asked earlier\n\n{problem}\n\nAnswer:\n\n{answer}\n\n"
        );
    }
    let _ = write!(out, "## Problem\n\n{}\n\n", block(&story.problem));
    if let Some(start) = &story.broken_off {
        let _ = write!(out, "## A reply that broke off\n\n{}\n\n", block(start));
    }
    if let Some(answer) = &story.answer {
        let _ = write!(out, "## Answer\n\n{}\n\n", block(answer));
    }
    for (label, fact) in &story.facts {
        let _ = writeln!(out, "- **{label}**: {}", inline(fact));
    }
    if !story.cards.is_empty() {
        out += "\n## Reasoning\n\n";
    }
    out += &if story.layout == Layout::Graph {
        nested_list(story)
    } else {
        sections(story)
    };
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

fn nested_list(story: &Story) -> String {
    let mut out = String::new();
    // The root holds only the problem.
    for row in story.tree().iter().skip(1) {
        let card = row.card;
        let indent = "  ".repeat(row.depth() - 1);
        let star = if card.is_best { "★ " } else { "" };
        let _ = write!(
            out,
            "{indent}- {star}**{}** {}",
            card.heading(),
            inline(&card.text)
        );
        for (label, note) in &card.notes {
            let _ = write!(out, " *{label}:* {}", inline(note));
        }
        out += "\n";
    }
    out
}

fn sections(story: &Story) -> String {
    let mut out = String::new();
    for card in &story.cards {
        let _ = write!(out, "### {}\n\n", inline(&card.heading()));
        for call in &card.tools_used {
            let _ = write!(out, "**tool**: {}\n\n", inline(call));
        }
        let _ = write!(out, "{}\n\n", block(&card.text));
        for (label, note) in &card.notes {
            let _ = writeln!(out, "- **{label}**: {}", inline(note));
        }
        out += "\n";
    }
    out
}
