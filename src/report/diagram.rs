//! A run as a Mermaid or Graphviz diagram.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::{Card, Layout};
use crate::text;

const LABEL_CHARS: usize = 90;

fn label(card: &Card) -> [String; 2] {
    [card.heading(), text::one_line(&card.text, LABEL_CHARS)]
        .map(|line| text::printable(&line).into_owned())
}

/// Each link, and whether it came through a merge.
fn edges(story: &Story) -> impl Iterator<Item = (&String, &Card, bool)> {
    let is_graph = story.layout == Layout::Graph;
    story.cards.iter().flat_map(move |card| {
        card.parents
            .iter()
            .enumerate()
            .map(move |(index, parent)| (parent, card, is_graph && index > 0))
    })
}

pub(super) fn mermaid(story: &Story) -> String {
    // Mermaid reads HTML, Markdown and its own directives inside a label, so only the plainest characters stay bare.
    let escaped = |line: &str| -> String {
        line.chars()
            .map(|c| {
                if c.is_alphanumeric() || !c.is_ascii() || " .,?!'+-=/".contains(c) {
                    c.into()
                } else {
                    format!("#{};", c as u32)
                }
            })
            .collect()
    };
    let mut out = "flowchart TD\n".to_owned();
    for card in &story.cards {
        let [heading, text] = label(card);
        let _ = writeln!(
            out,
            "  {}[\"{}<br/>{}\"]{}",
            card.id,
            escaped(&heading),
            escaped(&text),
            if card.is_best { ":::best" } else { "" }
        );
    }
    for (parent, card, is_merge) in edges(story) {
        let _ = writeln!(
            out,
            "  {parent} {} {}",
            if is_merge { "-. merge .->" } else { "-->" },
            card.id
        );
    }
    out + "  classDef best stroke:#2563eb,stroke-width:3px\n"
}

pub(super) fn dot(story: &Story) -> String {
    let escaped = |line: &str| {
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    let mut out = "digraph run {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n".to_owned();
    for card in &story.cards {
        let [heading, text] = label(card);
        let emphasis = if card.is_best {
            ", color=\"#2563eb\", penwidth=3"
        } else {
            ""
        };
        let _ = writeln!(
            out,
            "  {} [label=\"{}\\n{}\"{emphasis}];",
            card.id,
            escaped(&heading),
            escaped(&text)
        );
    }
    for (parent, card, is_merge) in edges(story) {
        let _ = writeln!(
            out,
            "  {parent} -> {}{};",
            card.id,
            if is_merge {
                " [style=dashed, label=\"merge\"]"
            } else {
                ""
            }
        );
    }
    out + "}\n"
}
