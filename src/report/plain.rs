//! A run as plain text.

use std::fmt::Write;

use super::story::Story;
use crate::strategy::cards::Layout;
use crate::text;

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
    if story.layout == Layout::Graph {
        out += &tree(story);
    } else {
        for card in &story.cards {
            let notes: String = card
                .notes
                .iter()
                .map(|(label, note)| indented(&format!("{label}: {note}")))
                .collect();
            let _ = writeln!(
                out,
                "{}{}\n{}{notes}",
                card.heading(),
                if card.is_best { " ★" } else { "" },
                indented(&card.text)
            );
        }
    }
    if let Some(answer) = &story.answer {
        let _ = writeln!(out, "Answer\n{}", indented(answer));
    }
    for (label, fact) in &story.facts {
        let _ = writeln!(out, "{label}: {fact}");
    }
    for call in &story.calls {
        if let (Some(prompt), Some(reply)) = (&call.prompt, &call.reply) {
            let _ = write!(
                out,
                "\nSent for {}\n{}Reply\n{}",
                call.key,
                indented(prompt),
                indented(reply)
            );
        }
    }
    out
}

fn tree(story: &Story) -> String {
    let mut out = "Graph (★ marks the best path)\n".to_owned();
    for (card, way) in story.tree() {
        let rails = |way: &[bool]| {
            way.iter()
                .map(|is_last| if *is_last { "   " } else { "│  " })
                .collect::<String>()
        };
        let Some((is_last, above)) = way.split_last() else {
            out += "root\n";
            continue;
        };
        let (branch, star) = (
            if *is_last { "└─" } else { "├─" },
            if card.is_best { "★ " } else { "" },
        );
        let _ = writeln!(
            out,
            "{}{branch} {star}{} {}",
            rails(above),
            card.heading(),
            text::one_line(&card.text, 400)
        );
        for (label, note) in &card.notes {
            let _ = writeln!(
                out,
                "{}  ↳ {label}: {}",
                rails(&way),
                text::one_line(note, 400)
            );
        }
    }
    out + "\n"
}
