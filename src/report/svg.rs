//! The graph of thoughts as a picture: depth runs left to right, and each node sits level with the middle of its children.

use std::collections::HashMap;
use std::fmt::Write;

use super::html::{escaped, hue};
use super::story::Story;
use crate::text;

const ROW: f64 = 34.0;
const NODE_HEIGHT: f64 = 26.0;
const GAP: f64 = 30.0;
const PAGE_WIDTH: f64 = 1016.0;
const CHAR_WIDTH: f64 = 6.4;

pub(super) fn graph(story: &Story) -> String {
    let tree = story.tree();
    let columns = tree.iter().map(|(_, way)| way.len()).max().unwrap_or(0) as f64 + 1.0;
    let width = ((PAGE_WIDTH + GAP) / columns - GAP).clamp(84.0, 280.0);

    // Going backwards meets every node after its children.
    let rows = tree
        .windows(2)
        .filter(|pair| pair[1].1.len() <= pair[0].1.len())
        .count()
        + 1;
    let (mut places, mut spans, mut leaves_left) =
        (HashMap::new(), HashMap::<&str, (f64, f64)>::new(), rows);
    for (card, way) in tree.iter().rev() {
        let y = spans
            .get(card.id.as_str())
            .map(|(top, bottom)| (top + bottom) / 2.0)
            .unwrap_or_else(|| {
                leaves_left = leaves_left.saturating_sub(1);
                (leaves_left as f64 + 0.5) * ROW
            });
        places.insert(
            card.id.as_str(),
            (way.len() as f64 * (width + GAP) + 2.0, y),
        );
        spans
            .entry(card.parents.first().map_or("", String::as_str))
            .or_insert((y, y))
            .0 = y;
    }

    let (mut links, mut nodes) = (String::new(), String::new());
    for (card, _) in &tree {
        let (x, y) = places[card.id.as_str()];
        for (index, (from_x, from_y)) in card
            .parents
            .iter()
            .filter_map(|parent| places.get(parent.as_str()))
            .enumerate()
        {
            let class = if index > 0 {
                "merge"
            } else if card.is_best {
                "best"
            } else {
                ""
            };
            let (start, bend) = (from_x + width, if index > 0 { GAP } else { GAP / 2.0 });
            let _ = write!(
                links,
                r#"<path class="{class}" d="M{start} {from_y}C{} {from_y} {} {y} {x} {y}"/>"#,
                start + bend,
                x - bend
            );
        }
        let has = |wanted: &str| card.notes.iter().any(|(label, _)| *label == wanted);
        let mark = [("solution", "✓ "), ("failed check", "✗ "), ("merged", "⇉ ")]
            .iter()
            .find(|(label, _)| has(label))
            .map_or("", |(_, mark)| mark);
        let words = if width > 130.0 {
            text::one_line(&card.text, 80)
        } else {
            String::new()
        };
        let line = format!(
            "{mark}{} {} {words}",
            card.id,
            card.score
                .map_or(String::new(), |score| format!("{score:.2}"))
        );
        let _ = write!(
            nodes,
            r##"<a href="#{}-{}"><title>{}</title><rect class="{}" {} x="{x}" y="{}" width="{width}" height="{NODE_HEIGHT}" rx="7"/><text x="{}" y="{}">{}</text></a>"##,
            story.id,
            escaped(&card.id),
            escaped(&text::one_line(&card.text, 300)),
            if card.is_best { "best" } else { "" },
            hue(card.score),
            y - NODE_HEIGHT / 2.0,
            x + 7.0,
            y + 4.0,
            escaped(&console::truncate_str(
                text::printable(line.trim()).as_ref(),
                ((width - 8.0) / CHAR_WIDTH) as usize,
                "…"
            )),
        );
    }
    let (full_width, height) = (columns * (width + GAP) - GAP + 4.0, rows as f64 * ROW);
    format!(
        r#"<svg class="graph" role="img" aria-label="The graph of thoughts" width="{full_width}" height="{height}">{links}{nodes}</svg>"#
    )
}
