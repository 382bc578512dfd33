//! The forward pass, for several texts at once. A token's result does not depend on which others go with it, so a seed
//! gives the same reply alone as in company, and with drafted tokens as without.

use anyhow::Result;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::activations::{Activations, GROUP, Group, Quantized, TILE, group_in};
use super::attention::{Attend, Query};
use super::cache::{Cache, Head};
use super::dimensions::{Dimensions, Family};
use super::kernels::{self, exp, vectorised};
use super::matrix::Matrix;
use super::tensors::Tensors;

/// So many tokens look at a head's keys and values while those are at hand.
const TOKENS_IN_TASK: usize = 16;

pub(super) struct Decoder {
    pub(super) dimensions: Dimensions,
    embedding: Matrix,
    layers: Vec<Layer>,
    norm: Vec<f32>,
    /// None where the embedding serves.
    output: Option<Matrix>,
}

struct Layer {
    index: usize,
    attention_norm: Vec<f32>,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    /// Qwen3 normalises each head's query and key.
    query_norm: Option<Vec<f32>>,
    key_norm: Option<Vec<f32>>,
    attention_output: Matrix,
    feed_norm: Vec<f32>,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
}

/// One or more tokens that continue a text.
pub(super) struct Feed<'a> {
    pub(super) cache: &'a mut Cache,
    pub(super) tokens: Vec<u32>,
    /// For so many of them, counted from the end, the logits of what follows are wanted.
    pub(super) wanted: usize,
}

/// Where one token of a pass stands.
struct Slot {
    feed: usize,
    position: usize,
    is_wanted: bool,
    /// The sine and cosine by which each pair of a head's values is turned.
    turns: Vec<(f32, f32)>,
}

impl Decoder {
    pub(super) fn new(dimensions: Dimensions, mut tensors: Tensors) -> Result<Self> {
        let width = dimensions.hidden_size;
        let embedding = tensors.matrix("token_embd", None, width)?;
        let output = (tensors.has_matrix("output"))
            .then(|| tensors.matrix("output", Some(embedding.layout.rows), width));
        let decoder = Self {
            layers: (0..dimensions.layers)
                .map(|index| Layer::new(index, &dimensions, &mut tensors))
                .collect::<Result<_>>()?,
            norm: tensors.vector("output_norm", width)?,
            output: output.transpose()?,
            embedding,
            dimensions,
        };
        tensors.ensure_all_are_taken()?;
        Ok(decoder)
    }

    pub(super) fn known_tokens(&self) -> usize {
        self.embedding.layout.rows
    }

    /// The logits that are wanted, feed after feed. None if none are.
    pub(super) fn advance(&self, feeds: &mut [Feed<'_>]) -> Option<Activations> {
        let dimensions = &self.dimensions;
        let mut slots = Vec::new();
        let mut rows = Vec::new();
        for (index, feed) in feeds.iter_mut().enumerate() {
            let start = feed.cache.tokens.len();
            let first_wanted = start + feed.tokens.len() - feed.wanted;
            for (position, token) in (start..).zip(&feed.tokens) {
                slots.push(Slot::new(
                    index,
                    position,
                    position >= first_wanted,
                    dimensions,
                ));
                rows.push(self.embedding.row(*token as usize));
            }
            feed.cache.extend(&feed.tokens, dimensions);
        }
        let mut state = Activations::of(&rows);
        for layer in &self.layers {
            let mut queries = layer.project(&state, &slots, feeds, dimensions);
            // Of the other tokens, the last layer needs only the keys and values.
            if layer.index + 1 == dimensions.layers {
                let wanted = || (0..slots.len()).filter(|token| slots[*token].is_wanted);
                wanted().next()?;
                state = Activations::of(&Vec::from_iter(wanted().map(|token| state.row(token))));
                queries = wanted()
                    .map(|token| std::mem::take(&mut queries[token]))
                    .collect();
                slots.retain(|slot| slot.is_wanted);
            }
            let mixed = layer.attend(&queries, &slots, feeds, dimensions);
            layer.attention_output.add_product(&mixed, &mut state);
            let gated = layer.gated(&state.normalised(&layer.feed_norm, dimensions.epsilon));
            layer.down.add_product(&gated, &mut state);
        }
        let output = self.output.as_ref().unwrap_or(&self.embedding);
        Some(output.times(&state.normalised(&self.norm, dimensions.epsilon)))
    }
}

impl Slot {
    fn new(feed: usize, position: usize, is_wanted: bool, dimensions: &Dimensions) -> Self {
        let pairs = dimensions.head_size() / 2;
        let angle =
            |pair: usize| position as f32 / dimensions.rope_theta.powf(pair as f32 / pairs as f32);
        Self {
            feed,
            position,
            is_wanted,
            turns: (0..pairs).map(|pair| angle(pair).sin_cos()).collect(),
        }
    }

    fn turn(&self, head: &mut [f32], dimensions: &Dimensions) {
        let turned =
            |x: f32, y: f32, (sin, cos): (f32, f32)| [x * cos - y * sin, x * sin + y * cos];
        if dimensions.interleaved {
            for (pair, turn) in head.as_chunks_mut().0.iter_mut().zip(&self.turns) {
                *pair = turned(pair[0], pair[1], *turn);
            }
        } else {
            let (first, second) = head.split_at_mut(self.turns.len());
            for ((x, y), turn) in first.iter_mut().zip(second).zip(&self.turns) {
                [*x, *y] = turned(*x, *y, *turn);
            }
        }
    }
}

impl Layer {
    fn new(index: usize, dimensions: &Dimensions, tensors: &mut Tensors) -> Result<Self> {
        let name = |part: &str| format!("blk.{index}.{part}");
        let width = dimensions.hidden_size;
        let size = dimensions.head_size();
        let (all_heads, kv_heads) = (dimensions.heads * size, dimensions.kv_heads * size);
        let mut head_norm = |part| {
            let has_norm = dimensions.family == Family::Qwen3;
            has_norm
                .then(|| tensors.vector(&name(part), size))
                .transpose()
        };
        let (query_norm, key_norm) = (head_norm("attn_q_norm")?, head_norm("attn_k_norm")?);
        let gate = tensors.matrix(&name("ffn_gate"), None, width)?;
        Ok(Self {
            index,
            attention_norm: tensors.vector(&name("attn_norm"), width)?,
            query: tensors.matrix(&name("attn_q"), Some(all_heads), width)?,
            key: tensors.matrix(&name("attn_k"), Some(kv_heads), width)?,
            value: tensors.matrix(&name("attn_v"), Some(kv_heads), width)?,
            query_norm,
            key_norm,
            attention_output: tensors.matrix(&name("attn_output"), Some(width), all_heads)?,
            feed_norm: tensors.vector(&name("ffn_norm"), width)?,
            up: tensors.matrix(&name("ffn_up"), Some(gate.layout.rows), width)?,
            down: tensors.matrix(&name("ffn_down"), Some(width), gate.layout.rows)?,
            gate,
        })
    }

    /// Puts each token's keys and values into its cache, and gives its queries.
    fn project(
        &self,
        state: &Activations,
        slots: &[Slot],
        feeds: &mut [Feed<'_>],
        dimensions: &Dimensions,
    ) -> Vec<Vec<f32>> {
        let size = dimensions.head_size();
        let input = state.normalised(&self.attention_norm, dimensions.epsilon);
        let (queries, (keys, values)) = rayon::join(
            || self.query.times(&input),
            || rayon::join(|| self.key.times(&input), || self.value.times(&input)),
        );
        let of_token = |(token, slot): (usize, &Slot)| {
            let placed = |all: &Activations, norm: &Option<Vec<f32>>| {
                let mut heads = all.row(token);
                for head in heads.chunks_exact_mut(size) {
                    if let Some(norm) = norm {
                        normalise(head, norm, dimensions.epsilon);
                    }
                    if dimensions.rotates(self.index) {
                        slot.turn(head, dimensions);
                    }
                }
                heads
            };
            let mut queries = placed(&queries, &self.query_norm);
            let scale = (size as f32).sqrt().recip();
            queries.iter_mut().for_each(|value| *value *= scale);
            (
                queries,
                [placed(&keys, &self.key_norm), values.row(token)].map(narrowed),
            )
        };
        let (queries, entries): (_, Vec<_>) = slots.par_iter().enumerate().map(of_token).unzip();
        for index in 0..dimensions.kv_heads {
            let head = Head::at(self.index, index, dimensions);
            for (slot, entry) in slots.iter().zip(&entries) {
                let [key, value] = (entry.each_ref())
                    .map(|heads| heads[index * size..][..size].reinterpret_cast());
                feeds[slot.feed]
                    .cache
                    .write(head, slot.position, key, value);
            }
        }
        queries
    }

    /// What each token's queries draw from its text's cache.
    fn attend(
        &self,
        queries: &[Vec<f32>],
        slots: &[Slot],
        feeds: &[Feed<'_>],
        dimensions: &Dimensions,
    ) -> Quantized {
        let size = dimensions.head_size();
        let sharing = dimensions.heads / dimensions.kv_heads;
        let mut mixed = vec![0.0; slots.len() * dimensions.heads * size];
        let heads = queries.iter().flat_map(|heads| heads.chunks_exact(size));
        let mut unassigned = heads.zip(mixed.chunks_exact_mut(size));
        let mut tasks = Vec::new();
        let texts = slots.chunk_by(|one, next| one.feed == next.feed);
        for slots in texts.flat_map(|text| text.chunks(TOKENS_IN_TASK)) {
            let first = tasks.len();
            tasks.extend((0..dimensions.kv_heads).map(|head| Attend {
                cache: feeds[slots[0].feed].cache,
                head: Head::at(self.index, head, dimensions),
                queries: Vec::new(),
            }));
            for slot in slots {
                for (head, (values, result)) in
                    unassigned.by_ref().take(dimensions.heads).enumerate()
                {
                    tasks[first + head / sharing].queries.push(Query {
                        position: slot.position,
                        values,
                        result,
                    });
                }
            }
        }
        tasks.into_par_iter().with_max_len(1).for_each(kernels::run);
        Quantized::of(&mixed, slots.len())
    }

    /// The first half of the feed-forward network. Each group is rounded while it is still at hand.
    fn gated(&self, input: &Quantized) -> Quantized {
        let tokens = input.tokens;
        Quantized::build(tokens, self.gate.layout.rows / GROUP, 1, |index, groups| {
            let mut tiles = vec![[0.0; TILE]; 4 * tokens];
            let (gates, ups) = tiles.split_at_mut(2 * tokens);
            for (matrix, sums) in [(&self.gate, &mut *gates), (&self.up, &mut *ups)] {
                for (half, sums) in sums.chunks_exact_mut(tokens).enumerate() {
                    matrix.add_tile_product(2 * index + half, input, sums);
                }
            }
            vectorised(
                #[inline(always)]
                || {
                    for (gate, up) in gates.as_flattened_mut().iter_mut().zip(ups.as_flattened()) {
                        *gate *= up / (1.0 + exp(-*gate));
                    }
                    for (token, group) in groups.iter_mut().enumerate() {
                        *group = Group::of(&group_in(gates, token, tokens));
                    }
                },
            );
        })
    }
}

fn normalise(values: &mut [f32], weights: &[f32], epsilon: f32) {
    let mean_square = values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32;
    let scale = (mean_square + epsilon).sqrt().recip();
    for (value, weight) in values.iter_mut().zip(weights) {
        *value *= scale * weight;
    }
}

fn narrowed(mut values: Vec<f32>) -> Vec<f16> {
    // An infinity would spoil the sums of queries that give it no weight.
    for value in &mut values {
        *value = value.clamp(-65_504.0, 65_504.0);
    }
    let mut halves = vec![f16::ZERO; values.len()];
    halves.convert_from_f32_slice(&values);
    halves
}
