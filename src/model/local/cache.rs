//! The keys and values of the tokens that a model has seen. Texts that start alike share their pages.

use std::sync::Arc;

use half::f16;

use super::kernels::{BEST, Floats, LANES, Square};
use super::weights::Dimensions;

#[derive(Clone, Default)]
pub(super) struct Cache {
    pub(super) tokens: Vec<u32>,
    /// Each has 16 positions. For every head of every layer it holds the keys, with a position in each lane, and then
    /// the values, with a position in each row.
    pages: Vec<Arc<[Square]>>,
}

/// Where one head of one layer lies in a page.
#[derive(Clone, Copy)]
pub(super) struct Head {
    first: usize,
    /// Of its keys, and as many again of its values.
    squares: usize,
}

impl Head {
    pub(super) fn at(layer: usize, head: usize, dimensions: &Dimensions) -> Self {
        let squares = dimensions.head_size() / LANES;
        Self {
            first: (layer * dimensions.kv_heads + head) * 2 * squares,
            squares,
        }
    }
}

/// It sees all positions up to its own.
pub(super) struct Query<'a> {
    pub(super) position: usize,
    pub(super) values: &'a [f32],
}

impl Cache {
    /// The start that it has in common with `prompt`. That never includes the last token, whose logits are needed.
    pub(super) fn shared_with(&self, prompt: &[u32]) -> Self {
        let same = self
            .tokens
            .iter()
            .zip(prompt)
            .take_while(|(own, other)| own == other);
        let count = same.count().min(prompt.len().saturating_sub(1));
        Self {
            tokens: self.tokens[..count].to_vec(),
            pages: self.pages[..count.div_ceil(LANES)].to_vec(),
        }
    }

    /// Makes room for these tokens' keys and values.
    pub(super) fn extend(&mut self, tokens: &[u32], dimensions: &Dimensions) {
        self.tokens.extend(tokens);
        let squares = Head::at(dimensions.layers, 0, dimensions).first;
        let empty_page = || std::iter::repeat_n(Square::default(), squares).collect();
        self.pages
            .resize_with(self.tokens.len().div_ceil(LANES), empty_page);
    }

    pub(super) fn write(&mut self, head: Head, position: usize, key: &[f32], value: &[f32]) {
        // An infinity would spoil the sums of queries that give it no weight.
        let narrowed = |value: f32| f16::from_f32(value.clamp(-65_504.0, 65_504.0)).to_bits();
        let page = Arc::make_mut(&mut self.pages[position / LANES]);
        let (keys, values) = page[head.first..].split_at_mut(head.squares);
        let place = position % LANES;
        for (index, (key, value)) in key.iter().zip(value).enumerate() {
            keys[index / LANES][index % LANES][place] = narrowed(*key);
            values[index / LANES][place][index % LANES] = narrowed(*value);
        }
    }

    /// For each query, the values that it sees, mixed by how well their keys fit it. The queries are in order of position.
    pub(super) fn attend(&self, head: Head, queries: &[Query<'_>]) -> Vec<Vec<f32>> {
        let count = queries.len();
        let pages = &self.pages[..queries.last().map_or(0, |last| last.position / LANES + 1)];
        let parts = |part: usize| {
            queries
                .iter()
                .map(move |query| query.values.as_chunks().0[part])
        };
        let factors: Vec<Floats> = (0..head.squares).flat_map(parts).collect();

        let mut weights = vec![[0.0; LANES]; pages.len() * count];
        for (page, scores) in pages.iter().zip(weights.chunks_exact_mut(count)) {
            for (keys, factors) in page[head.first..].iter().zip(factors.chunks_exact(count)) {
                BEST.mix_rows(keys, factors, scores);
            }
        }
        let totals = queries
            .iter()
            .enumerate()
            .map(|(index, query)| exponentiate(&mut weights[index..], count, query));
        let totals: Vec<f32> = totals.collect();

        let mut mixed = vec![[0.0; LANES]; head.squares * count];
        for (page, weights) in pages.iter().zip(weights.chunks_exact(count)) {
            for (values, sums) in page[head.first + head.squares..]
                .iter()
                .zip(mixed.chunks_exact_mut(count))
            {
                BEST.mix_rows(values, weights, sums);
            }
        }
        let of_query = |(index, total): (usize, &f32)| {
            let sums = mixed[index..].iter().step_by(count).flatten();
            sums.map(|sum| sum / total).collect()
        };
        totals.iter().enumerate().map(of_query).collect()
    }
}

/// Turns a query's scores, which lie `stride` apart, into weights, and gives their sum.
fn exponentiate(scores: &mut [Floats], stride: usize, query: &Query<'_>) -> f32 {
    let seen_in = |page: usize| (query.position + 1).saturating_sub(page * LANES).min(LANES);
    let mut highest = f32::NEG_INFINITY;
    for (page, scores) in scores.iter().step_by(stride).enumerate() {
        highest = scores[..seen_in(page)]
            .iter()
            .copied()
            .fold(highest, f32::max);
    }
    let scale = (query.values.len() as f32).sqrt().recip();
    let mut total = 0.0;
    for (page, scores) in scores.iter_mut().step_by(stride).enumerate() {
        let (seen, unseen) = scores.split_at_mut(seen_in(page));
        unseen.fill(0.0);
        for score in seen {
            // Below this, weights would be subnormal numbers, which are slow.
            *score = ((*score - highest) * scale).max(-60.0).exp();
            total += *score;
        }
    }
    total
}
