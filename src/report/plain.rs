//! A run as plain text.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::{Card, Layout};
use crate::text;

const TREE_LINE_CHARS: usize = 400;

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// A part of the text.
pub(crate) enum Passage<'a> {
    /// rtk has laid it out.
    Plain(String),
    /// A model's or a person's own, which goes under the line before it.
    Written(&'a str),
}

pub(super) fn render(story: &Story) -> String {
    let text = |passage| match passage {
        Passage::Plain(text) => text,
        Passage::Written(text) => indented(text),
    };
    passages(story).into_iter().map(text).collect()
}

pub(crate) fn passages(story: &Story) -> Vec<Passage<'_>> {
    use Passage::{Plain, Written};
    let mut all = vec![Plain(format!(
        "{} · {} · {}\n\n",
        story.id, story.kind, story.status
    ))];
    let titled = |title: &str, text| {
        [
            Plain(format!("{title}\n")),
            Written(text),
            Plain("\n".into()),
        ]
    };
    for exchange in &story.earlier {
        all.push(Plain(format!(
            "Asked earlier\n{}\n",
            indented(&exchange.problem)
        )));
        all.extend(titled("Answered", &exchange.answer));
    }
    all.push(Plain(format!("Problem\n{}\n", indented(&story.problem))));
    match story.layout {
        Layout::Graph => all.push(Plain(tree(story))),
        _ => all.extend(story.cards.iter().flat_map(of_card)),
    }
    all.extend(
        story
            .broken_off
            .iter()
            .flat_map(|start| titled("A reply that broke off", start)),
    );
    all.extend(
        story
            .answer
            .iter()
            .flat_map(|answer| titled("Answer", answer)),
    );
    let mut end = String::new();
    for (label, fact) in &story.facts {
        let _ = writeln!(end, "{label}: {fact}");
    }
    for call in &story.calls {
        if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
            let _ = writeln!(end, "\nSent for {}", call.key);
            let _ = write!(end, "{}Reply\n{}", indented(prompt), indented(reply));
        }
    }
    all.push(Plain(end));
    all
}

fn of_card(card: &Card) -> [Passage<'_>; 3] {
    let star = if card.is_best { " ★" } else { "" };
    let tools = card
        .tools_used
        .iter()
        .map(|call| indented(&format!("tool: {call}")));
    let notes = card
        .notes
        .iter()
        .map(|(label, note)| indented(&format!("{label}: {note}")));
    [
        Passage::Plain(format!(
            "{}{star}\n{}",
            card.heading(),
            String::from_iter(tools)
        )),
        match card.is_code {
            true => Passage::Plain(indented(&card.text)),
            false => Passage::Written(&card.text),
        },
        Passage::Plain(String::from_iter(notes) + "\n"),
    ]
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
