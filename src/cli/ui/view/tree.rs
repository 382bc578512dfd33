//! A graph of thoughts as a tree: the best path, and as many of the latest thoughts as there is room for.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Room, View, bold, dim, mark, prose, score};
use crate::cli::ui::aside;
use crate::run::{Event, EventKind, Particulars};
use crate::strategy::cards::Cards;
use crate::text;

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    indices: HashMap<String, usize>,
    /// By score in hundredths, then depth. Merged nodes and failed answers are not among them.
    ranking: BTreeSet<(u32, usize, usize)>,
    merges: usize,
    /// The path that the result names.
    final_path: Option<Vec<usize>>,
}

#[derive(Default)]
struct Node {
    id: String,
    /// None under the root.
    parent: Option<usize>,
    depth: usize,
    text: String,
    score: Option<f64>,
    merged_into: Option<String>,
    passed: Option<bool>,
}

impl View for Tree {
    fn take(&mut self, event: &Event) -> bool {
        let id = event.node_id.clone().unwrap_or_default();
        if let (EventKind::Thought, Particulars::Parent(parent)) = (event.kind, &event.particulars)
        {
            let parent = self.indices.get(parent).copied();
            self.indices.insert(id.clone(), self.nodes.len());
            self.nodes.push(Node {
                id,
                parent,
                depth: parent.map_or(0, |parent| self.nodes[parent].depth + 1),
                text: prose(&event.content),
                ..Node::default()
            });
            self.change(self.nodes.len() - 1, |node| node.score = event.score);
            return true;
        }
        let Some(&index) = self.indices.get(&id) else {
            return false;
        };
        match (event.kind, &event.particulars) {
            (EventKind::Evaluation, _) => self.change(index, |node| node.score = event.score),
            (EventKind::Merge, Particulars::Parent(into)) => {
                self.merges += 1;
                self.change(index, |node| node.merged_into = Some(into.clone()));
                if let Some(&target) = self.indices.get(into) {
                    self.change(target, |node| node.score = event.score.or(node.score));
                }
            }
            (EventKind::Check, _) => {
                self.change(index, |node| node.passed = event.passed);
                return event.passed == Some(true);
            }
            _ => return false,
        }
        true
    }

    fn lines(&self, room: Room) -> Vec<String> {
        if self.nodes.is_empty() {
            return Vec::new();
        }
        let tip = self.ranking.last().map(|(.., index)| *index);
        let best = (self.final_path.clone()).unwrap_or_else(|| self.path_up(tip).collect());
        let shown = self.shown(&best, room.height.saturating_sub(1));
        let mut children = BTreeMap::<Option<usize>, Vec<usize>>::new();
        for index in &shown {
            let parent = self.nodes[*index]
                .parent
                .filter(|parent| shown.contains(parent));
            children.entry(parent).or_default().push(*index);
        }
        let mut lines = Vec::new();
        let mut below = |parent, rails: String, to_visit: &mut Vec<_>| {
            let own = children
                .remove(&parent)
                .unwrap_or_default()
                .into_iter()
                .rev();
            to_visit.extend(
                own.zip(0..)
                    .map(|(index, from_end)| (index, rails.clone(), from_end == 0)),
            );
        };
        let mut to_visit = Vec::new();
        below(None, String::new(), &mut to_visit);
        while let Some((index, rails, is_last)) = to_visit.pop() {
            let (branch, rail) = if is_last {
                ("└ ", "  ")
            } else {
                ("├ ", "│ ")
            };
            let (node, most) = (&self.nodes[index], room.width / 6 * 2);
            // Beyond these rails, a number tells how deep it lies.
            let lead = match rails.char_indices().nth(most) {
                Some((end, _)) => format!("{}… depth {} ", &rails[..end], node.depth),
                None => format!("{rails}{branch}"),
            };
            lines.push(dim(&lead) + &node.line(best.contains(&index)));
            below(Some(index), rails + rail, &mut to_visit);
        }
        let mut count = format!(
            "{}, {} merged",
            text::counted(self.nodes.len(), "thought"),
            self.merges
        );
        if shown.len() < self.nodes.len() {
            count += &format!(", {} shown", shown.len());
        }
        lines.push(dim(&format!("{count} · ★ best path")));
        lines
    }

    fn conclude(&mut self, result: &Cards) {
        let best = result.cards.iter().filter(|card| card.is_best);
        let path = Vec::from_iter(
            best.rev()
                .filter_map(|card| self.indices.get(&card.id).copied()),
        );
        self.final_path = Some(path).filter(|path| !path.is_empty());
    }
}

impl Tree {
    fn change(&mut self, index: usize, change: impl FnOnce(&mut Node)) {
        let rank = |node: &Node| {
            (
                (node.score.unwrap_or(0.0) * 100.0) as u32,
                node.depth,
                index,
            )
        };
        let node = &mut self.nodes[index];
        self.ranking.remove(&rank(node));
        change(node);
        if node.merged_into.is_none() && node.passed != Some(false) {
            self.ranking.insert(rank(node));
        }
    }

    fn path_up(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(from, |index| self.nodes[*index].parent)
    }

    /// `best` begins at its tip. Any other node comes with its ancestors, or not at all.
    fn shown(&self, best: &[usize], most: usize) -> BTreeSet<usize> {
        let mut shown = BTreeSet::from_iter(best.iter().copied().take(most));
        for index in (0..self.nodes.len()).rev().take(4 * most) {
            let missing = self
                .path_up(Some(index))
                .take_while(|index| !shown.contains(index));
            let missing = Vec::from_iter(missing.take(most + 1));
            if shown.len() + missing.len() <= most {
                shown.extend(missing);
            }
        }
        shown
    }
}

impl Node {
    fn line(&self, is_best: bool) -> String {
        if let Some(into) = &self.merged_into {
            let merge = aside().magenta().apply_to(format!("{} ⇒ {into}", self.id));
            return format!("{merge} {}", dim(&self.text));
        }
        let checked = self
            .passed
            .map_or(String::new(), |_| mark(self.passed) + " ");
        let (star, text) = if is_best {
            ("★ ", bold(&self.text))
        } else {
            ("", self.text.clone())
        };
        format!(
            "{star}{} {}{checked}{text}",
            dim(&self.id),
            score(self.score)
        )
    }
}
