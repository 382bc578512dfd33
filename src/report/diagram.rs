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

/// From a parent to its card, and whether that is a merge.
fn edges(story: &Story) -> impl Iterator<Item = (&str, &str, bool)> {
    let is_graph = story.layout == Layout::Graph;
    story.cards.iter().flat_map(move |card| {
        let parents = card.parents.iter().enumerate();
        parents.map(move |(index, parent)| (&**parent, &*card.id, is_graph && index > 0))
    })
}

pub(super) fn mermaid(story: &Story) -> String {
    let mut out = "flowchart TD\n".to_owned();
    for card in &story.cards {
        let [heading, text] = label(card).map(|line| escaped_for_mermaid(&line));
        let class = if card.is_best { ":::best" } else { "" };
        let _ = writeln!(out, "  {}[\"{heading}<br/>{text}\"]{class}", card.id);
    }
    for (from, to, is_merge) in edges(story) {
        let arrow = if is_merge { "-. merge .->" } else { "-->" };
        let _ = writeln!(out, "  {from} {arrow} {to}");
    }
    out + "  classDef best stroke:#2563eb,stroke-width:3px\n"
}

/// Mermaid reads HTML, Markdown and its own directives inside a label, so only the plainest characters stay bare.
fn escaped_for_mermaid(line: &str) -> String {
    let mut escaped = String::new();
    for c in line.chars() {
        if c.is_alphanumeric() || !c.is_ascii() || " .,?!'+-=/".contains(c) {
            escaped.push(c);
        } else {
            let _ = write!(escaped, "#{};", c as u32);
        }
    }
    escaped
}

pub(super) fn dot(story: &Story) -> String {
    let mut out = "digraph run {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n".to_owned();
    for card in &story.cards {
        let [heading, text] = label(card).map(|line| escaped_for_dot(&line));
        let emphasis = if card.is_best {
            ", color=\"#2563eb\", penwidth=3"
        } else {
            ""
        };
        let _ = writeln!(
            out,
            "  {} [label=\"{heading}\\n{text}\"{emphasis}];",
            card.id
        );
    }
    for (from, to, is_merge) in edges(story) {
        let style = if is_merge {
            " [style=dashed, label=\"merge\"]"
        } else {
            ""
        };
        let _ = writeln!(out, "  {from} -> {to}{style};");
    }
    out + "}\n"
}

fn escaped_for_dot(line: &str) -> String {
    line.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
