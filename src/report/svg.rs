//! The graph of thoughts as a picture: depth runs left to right, and each node sits level with the middle of its children.

use std::collections::HashMap;

use maud::{Markup, html};

use super::hue;
use super::story::{Story, TreeRow};
use crate::strategy::cards::Card;
use crate::text;

const ROW_HEIGHT: f64 = 34.0;
const NODE_HEIGHT: f64 = 26.0;
const GAP: f64 = 30.0;
const MARGIN: f64 = 2.0;
const PAGE_WIDTH: f64 = 1016.0;
/// A narrower node shows only its id and score.
const WIDTH_FOR_WORDS: f64 = 130.0;
/// The sign before a node that has a note with this label.
const SIGNS: [(&str, &str); 3] = [("solution", "✓ "), ("failed check", "✗ "), ("merged", "⇉ ")];

/// The middle of a node's left edge.
#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

struct Drawing<'a> {
    run_id: &'a str,
    places: HashMap<&'a str, Point>,
    node_width: f64,
    width: f64,
    height: f64,
}

pub(super) fn graph(story: &Story) -> Markup {
    let tree = story.tree();
    let drawing = Drawing::lay_out(&story.id, &tree);
    html! {
        svg.graph role="img" aria-label="The graph of thoughts"
            width=(drawing.width) height=(drawing.height)
        {
            @for row in &tree { (drawing.links_to(row.card)) }
            @for row in &tree { (drawing.node(row.card)) }
        }
    }
}

impl<'a> Drawing<'a> {
    fn lay_out(run_id: &'a str, tree: &[TreeRow<'a>]) -> Self {
        let columns = tree.iter().map(TreeRow::depth).max().unwrap_or(0) as f64 + 1.0;
        let node_width = ((PAGE_WIDTH + GAP) / columns - GAP).clamp(84.0, 280.0);
        // A node is a leaf unless the next one is deeper.
        let leaves = 1 + tree
            .windows(2)
            .filter(|pair| pair[1].depth() <= pair[0].depth())
            .count();

        let mut places = HashMap::new();
        let mut span_of_children = HashMap::<&str, (f64, f64)>::new();
        let mut leaves_left = leaves;
        // Going backwards meets every node after its children, and the lowest of those first.
        for row in tree.iter().rev() {
            let y = match span_of_children.get(row.card.id.as_str()) {
                Some((top, bottom)) => (top + bottom) / 2.0,
                None => {
                    leaves_left = leaves_left.saturating_sub(1);
                    (leaves_left as f64 + 0.5) * ROW_HEIGHT
                }
            };
            let x = row.depth() as f64 * (node_width + GAP) + MARGIN;
            places.insert(row.card.id.as_str(), Point { x, y });
            if let Some(parent) = row.card.parents.first() {
                let (top, _) = span_of_children.entry(parent).or_insert((y, y));
                *top = y;
            }
        }
        Self {
            run_id,
            places,
            node_width,
            width: columns * (node_width + GAP) - GAP + 2.0 * MARGIN,
            height: leaves as f64 * ROW_HEIGHT,
        }
    }

    /// Every parent after the first came through a merge.
    fn links_to(&self, card: &Card) -> Markup {
        let to = self.places[card.id.as_str()];
        let parents = card
            .parents
            .iter()
            .filter_map(|parent| self.places.get(parent.as_str()));
        html! {
            @for (index, from) in parents.enumerate() {
                @let is_merge = index > 0;
                path.merge[is_merge].best[card.is_best && !is_merge]
                    d=(self.curve(*from, to, is_merge)) {}
            }
        }
    }

    fn curve(&self, from: Point, to: Point, is_merge: bool) -> String {
        let start = from.x + self.node_width;
        let bend = if is_merge { GAP } else { GAP / 2.0 };
        format!(
            "M{start} {}C{} {} {} {} {} {}",
            from.y,
            start + bend,
            from.y,
            to.x - bend,
            to.y,
            to.x,
            to.y
        )
    }

    fn node(&self, card: &Card) -> Markup {
        let Point { x, y } = self.places[card.id.as_str()];
        html! {
            a href={ "#" (self.run_id) "-" (card.id) } {
                title { (text::markdown::excerpt(&card.text, 300)) }
                rect.best[card.is_best] style=[card.score.map(hue)]
                    x=(x) y=(y - NODE_HEIGHT / 2.0)
                    width=(self.node_width) height=(NODE_HEIGHT) rx="7" {}
                // Only the browser knows how wide a text is in the reader's font, and it cuts no SVG text.
                foreignObject x=(x) y=(y - NODE_HEIGHT / 2.0) width=(self.node_width) height=(NODE_HEIGHT) {
                    .label { (self.label(card)) }
                }
            }
        }
    }

    fn label(&self, card: &Card) -> String {
        let has_note = |wanted: &str| card.notes.iter().any(|(label, _)| *label == wanted);
        let sign = SIGNS
            .iter()
            .find(|(label, _)| has_note(label))
            .map_or("", |(_, sign)| sign);
        let mut label = format!("{sign}{}", card.id);
        if let Some(score) = card.score {
            label += &format!(" {score:.2}");
        }
        if self.node_width > WIDTH_FOR_WORDS {
            label += &format!(" {}", text::markdown::excerpt(&card.text, 80));
        }
        label
    }
}
