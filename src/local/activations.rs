//! The values that flow through the model for a pass's tokens, laid out as matrices give and take them.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::kernels::{LANES, ROUNDER, vectorised};

/// So many rows of a matrix are multiplied at once.
pub(super) const TILE: usize = LANES;
/// So many columns share a scale.
pub(super) const GROUP: usize = 32;
/// Fewer groups than this are not worth handing to another thread.
const LEAST_GROUPS: usize = 512;

pub(super) type Tile = [f32; TILE];

/// Every token's first tile, then every token's second, and so on.
pub(super) struct Activations {
    pub(super) tokens: usize,
    pub(super) tiles: Vec<Tile>,
}

/// Activations rounded to bytes: every token's first group, then every token's second, and so on.
pub(super) struct Quantized {
    pub(super) tokens: usize,
    pub(super) groups: Vec<Group>,
}

/// One group of one token's values.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Group {
    /// Four signed bytes each, none of them -128.
    pub(super) steps: [i32; 8],
    pub(super) scale: f32,
    /// The sum of the rounded values times -8. Adding it makes 4-bit weights count from -8.
    pub(super) four_bit_offset: f32,
    /// The same for each half, and 6-bit weights that count from -32.
    pub(super) six_bit_offsets: [f32; 2],
}

impl Activations {
    pub(super) fn zeros(tokens: usize, width: usize) -> Self {
        Self {
            tokens,
            tiles: vec![[0.0; TILE]; width.div_ceil(TILE) * tokens],
        }
    }

    /// Each of `rows` is one token's values, in whole tiles.
    pub(super) fn of(rows: &[Vec<f32>]) -> Self {
        let tiles = 0..rows.first().map_or(0, Vec::len) / TILE;
        let tiles = tiles.flat_map(|tile| rows.iter().map(move |row| row.as_chunks().0[tile]));
        Self {
            tokens: rows.len(),
            tiles: tiles.collect(),
        }
    }

    /// One token's values, filled up to a whole tile.
    pub(super) fn row(&self, token: usize) -> Vec<f32> {
        let tiles = self.tiles[token..].iter().step_by(self.tokens);
        tiles.copied().collect::<Vec<_>>().into_flattened()
    }

    /// Each token's values divided by their root mean square, and multiplied by `weights`.
    pub(super) fn normalised(&self, weights: &[f32], epsilon: f32) -> Quantized {
        let tokens = self.tokens;
        let mut squares = vec![[0.0; TILE]; tokens];
        for tiles in self.tiles.chunks_exact(tokens) {
            for (square, value) in squares
                .as_flattened_mut()
                .iter_mut()
                .zip(tiles.as_flattened())
            {
                *square += value * value;
            }
        }
        let scale = |squares: &Tile| {
            let mean = squares.iter().sum::<f32>() / weights.len() as f32;
            (mean + epsilon).sqrt().recip()
        };
        let scales: Vec<f32> = squares.iter().map(scale).collect();
        let (weights, _) = weights.as_chunks::<GROUP>();
        Quantized::build(
            tokens,
            weights.len(),
            LEAST_GROUPS / tokens,
            |index, groups| {
                let tiles = &self.tiles[2 * index * tokens..];
                vectorised(
                    #[inline(always)]
                    || {
                        for (token, group) in groups.iter_mut().enumerate() {
                            let mut values = group_in(tiles, token, tokens);
                            for (value, weight) in values.iter_mut().zip(&weights[index]) {
                                *value *= scales[token] * weight;
                            }
                            *group = Group::of(&values);
                        }
                    },
                );
            },
        )
    }
}

/// One token's values in the first two tiles of each of so many.
#[inline(always)]
pub(super) fn group_in(tiles: &[Tile], token: usize, tokens: usize) -> [f32; GROUP] {
    bytemuck::cast([tiles[token], tiles[tokens + token]])
}

impl Quantized {
    /// `fill` is given a group's index, and writes that group of every token. A thread takes at least `least` indices.
    pub(super) fn build(
        tokens: usize,
        count: usize,
        least: usize,
        fill: impl Fn(usize, &mut [Group]) + Sync,
    ) -> Self {
        let mut groups = vec![Group::zeroed(); count * tokens];
        let by_index = groups.par_chunks_mut(tokens).enumerate();
        (by_index.with_min_len(least)).for_each(|(index, groups)| fill(index, groups));
        Self { tokens, groups }
    }

    /// `values` holds one token after another.
    pub(super) fn of(values: &[f32], tokens: usize) -> Self {
        let (values, _) = values.as_chunks::<GROUP>();
        let count = values.len() / tokens;
        Self::build(tokens, count, LEAST_GROUPS / tokens, |index, groups| {
            vectorised(
                #[inline(always)]
                || {
                    for (token, group) in groups.iter_mut().enumerate() {
                        *group = Group::of(&values[token * count + index]);
                    }
                },
            );
        })
    }
}

impl Group {
    #[inline(always)]
    pub(super) fn of(values: &[f32; GROUP]) -> Self {
        let mut largest = 0;
        for value in values {
            largest = value.abs().to_bits().max(largest);
        }
        let scale = f32::from_bits(largest) / 127.0;
        let inverse = if scale.is_normal() {
            scale.recip()
        } else {
            0.0
        };
        let mut bytes = [0; GROUP];
        for index in 0..GROUP {
            bytes[index] = (values[index] * inverse + ROUNDER).to_bits() as i8;
        }
        // Without this the compiler takes the bytes apart, and adds them one by one.
        let bytes = std::hint::black_box(bytes);
        let mut sums = [0; 2];
        for index in 0..GROUP {
            sums[index / TILE] += i32::from(bytes[index]);
        }
        let [first, second] = [sums[0] as f32, sums[1] as f32];
        Self {
            steps: bytemuck::cast(bytes),
            scale,
            four_bit_offset: -8.0 * scale * (first + second),
            six_bit_offsets: [-32.0 * scale * first, -32.0 * scale * second],
        }
    }
}
