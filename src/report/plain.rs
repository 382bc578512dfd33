//! A run as plain text.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::Layout;
use crate::text;

const TREE_LINE_CHARS: usize = 400;

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

pub(super) fn render(story: &Story) -> String {
    let mut out = format!(
        "{} · {} · {}\n\nProblem\n{}\n",
        story.id,
        story.kind,
        story.status,
        indented(&story.problem)
    );
    out += &if story.layout == Layout::Graph {
        tree(story)
    } else {
        list(story)
    };
    if let Some(answer) = &story.answer {
        let _ = writeln!(out, "Answer\n{}", indented(answer));
    }
    for (label, fact) in &story.facts {
        let _ = writeln!(out, "{label}: {fact}");
    }
    for call in &story.calls {
        if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
            let _ = writeln!(out, "\nSent for {}", call.key);
            let _ = write!(out, "{}Reply\n{}", indented(prompt), indented(reply));
        }
    }
    out
}

fn list(story: &Story) -> String {
    let mut out = String::new();
    for card in &story.cards {
        let star = if card.is_best { " ★" } else { "" };
        let _ = writeln!(out, "{}{star}", card.heading());
        for call in &card.tools_used {
            out += &indented(&format!("tool: {call}"));
        }
        out += &indented(&card.text);
        for (label, note) in &card.notes {
            out += &indented(&format!("{label}: {note}"));
        }
        out += "\n";
    }
    out
}

fn tree(story: &Story) -> String {
    let mut out = "Graph (★ marks the best path)\n".to_owned();
    for row in story.tree() {
        let (card, is_last_child) = (row.card, row.is_last_child);
        let Some((is_last, above)) = is_last_child.split_last() else {
            out += "root\n";
            continue;
        };
        let branch = if *is_last { "└─" } else { "├─" };
        let star = if card.is_best { "★ " } else { "" };
        let thought = text::one_line(&card.text, TREE_LINE_CHARS);
        let _ = writeln!(
            out,
            "{}{branch} {star}{} {thought}",
            rails(above),
            card.heading()
        );
        for (label, note) in &card.notes {
            let note = text::one_line(note, TREE_LINE_CHARS);
            let _ = writeln!(out, "{}  ↳ {label}: {note}", rails(&is_last_child));
        }
    }
    out + "\n"
}

/// A line goes on down for each ancestor that has siblings still to come.
fn rails(is_last_child: &[bool]) -> String {
    is_last_child
        .iter()
        .map(|is_last| if *is_last { "   " } else { "│  " })
        .collect()
}
