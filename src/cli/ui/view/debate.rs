//! The sides of the latest round, and the objections that are still open.

use console::{Alignment, pad_str};

use super::{Room, View, bold, clipped, dim, hanging, prose, score};
use crate::run::{Event, EventKind, Particulars};
use crate::strategy::cards::Cards;
use crate::text;

const SIDES: [&str; 3] = ["thesis", "antithesis", "synthesis"];
/// From this width on, the sides stand beside each other.
const WIDE: usize = 100;

#[derive(Default)]
pub(super) struct Debate {
    round: usize,
    sides: [Claim; 3],
    has_ended: bool,
}

#[derive(Clone, Default)]
struct Claim {
    text: String,
    score: Option<f64>,
    /// None until it is verified.
    objections: Option<Vec<String>>,
}

impl View for Debate {
    fn take(&mut self, event: &Event) -> bool {
        let side = SIDES
            .iter()
            .position(|side| event.node_id.as_deref() == Some(side));
        match (&event.particulars, side) {
            (Particulars::Stage(round), _) => {
                self.round = *round;
                let [.., synthesis] = std::mem::take(&mut self.sides);
                self.sides[0] = synthesis;
            }
            (Particulars::Objections(objections), Some(side)) => {
                self.sides[side].score = event.score;
                self.sides[side].objections =
                    Some(objections.iter().map(|said| prose(said)).collect());
            }
            (_, Some(side)) if event.kind == EventKind::Thought => {
                self.sides[side].text = prose(&event.content)
            }
            _ => return false,
        }
        true
    }

    fn lines(&self, room: Room) -> Vec<String> {
        let mut lines =
            Vec::from_iter((self.round > 0).then(|| dim(&format!("round {}", self.round))));
        let argued = SIDES
            .iter()
            .zip(&self.sides)
            .filter(|(_, claim)| !claim.text.is_empty());
        let title = |side: &str, claim: &Claim| format!("{} {}", bold(side), score(claim.score));
        // The synthesis is the answer, which follows.
        let most = |side: &str, usual: usize| {
            if self.has_ended && side == SIDES[2] {
                1
            } else {
                usual
            }
        };
        if room.width >= WIDE {
            let width = room.width / SIDES.len() - 2;
            let column = |(side, claim): (&&str, &Claim)| {
                [
                    vec![title(side, claim)],
                    clipped(&claim.text, width, most(side, 6)),
                ]
                .concat()
            };
            lines.extend(side_by_side(&Vec::from_iter(argued.map(column)), width + 2));
        } else {
            for (side, claim) in argued {
                let lead = pad_str(&title(side, claim), 16, Alignment::Left, None).into_owned();
                lines.extend(hanging(&lead, &claim.text, room.width, most(side, 3)));
            }
        }
        // Those against a thesis stand until a synthesis has been verified.
        let open = [2, 0]
            .into_iter()
            .find_map(|side| self.sides[side].objections.as_ref());
        if let Some(open) = open {
            lines.push(dim(&format!(
                "{} open",
                text::counted(open.len(), "objection")
            )));
            let most = if self.has_ended { 1 } else { 2 };
            lines.extend(
                open.iter()
                    .flat_map(|objection| hanging("  ? ", objection, room.width, most)),
            );
        }
        lines
    }

    fn conclude(&mut self, _: &Cards) {
        self.has_ended = true;
    }
}

fn side_by_side(columns: &[Vec<String>], width: usize) -> Vec<String> {
    let line = |index| {
        let cell = |column: &Vec<String>| {
            pad_str(
                column.get(index).map_or("", String::as_str),
                width,
                Alignment::Left,
                None,
            )
            .into_owned()
        };
        String::from_iter(columns.iter().map(cell))
            .trim_end()
            .to_owned()
    };
    (0..columns.iter().map(Vec::len).max().unwrap_or(0))
        .map(line)
        .collect()
}
