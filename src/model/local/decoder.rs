//! The forward pass of Llama and Qwen3, for several texts at once. A token's result does not depend on which others go
//! with it, so a seed gives the same reply alone as in company.

use anyhow::Result;
use rayon::prelude::*;

use super::cache::{Cache, Head, Query};
use super::matrix::{Matrix, Rounded};
use super::weights::{Dimensions, Reader};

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
}

/// Where one token of a pass stands.
struct Place {
    feed: usize,
    position: usize,
    /// The sine and cosine by which each pair of a head's values is turned.
    turns: Vec<(f32, f32)>,
}

impl Decoder {
    pub(super) fn load(reader: &mut Reader) -> Result<Self> {
        let dimensions = reader.dimensions.clone();
        let width = dimensions.hidden_size;
        let embedding = reader.matrix("token_embd", None, width)?;
        let output = reader
            .has("output")
            .then(|| reader.matrix("output", Some(embedding.rows), width));
        Ok(Self {
            layers: (0..dimensions.layers)
                .map(|index| Layer::load(reader, index))
                .collect::<Result<_>>()?,
            norm: reader.vector("output_norm", width)?,
            output: output.transpose()?,
            embedding,
            dimensions,
        })
    }

    pub(super) fn known_tokens(&self) -> usize {
        self.embedding.rows
    }

    /// For each feed in turn, the logits of the token after it.
    pub(super) fn advance(&self, feeds: &mut [Feed<'_>]) -> Vec<f32> {
        let dimensions = &self.dimensions;
        let mut places = Vec::new();
        let mut state = Vec::new();
        for (index, feed) in feeds.iter_mut().enumerate() {
            for (position, token) in (feed.cache.tokens.len()..).zip(&feed.tokens) {
                places.push(Place::new(index, position, dimensions));
                state.extend(self.embedding.row(*token as usize));
            }
            feed.cache.extend(&feed.tokens, dimensions);
        }
        for layer in &self.layers {
            let attended = layer.attend(&state, &places, feeds, dimensions);
            add(&mut state, &attended);
            let fed = layer.feed_forward(&state, places.len(), dimensions);
            add(&mut state, &fed);
        }
        let mut last_states = Vec::new();
        let mut end = 0;
        for feed in feeds.iter() {
            end += feed.tokens.len() * dimensions.hidden_size;
            last_states.extend(&state[end - dimensions.hidden_size..end]);
        }
        let output = self.output.as_ref().unwrap_or(&self.embedding);
        output.times(&normalised(&last_states, &self.norm, dimensions))
    }
}

impl Place {
    fn new(feed: usize, position: usize, dimensions: &Dimensions) -> Self {
        let pairs = dimensions.head_size() / 2;
        let angle =
            |pair: usize| position as f32 / dimensions.rope_theta.powf(pair as f32 / pairs as f32);
        Self {
            feed,
            position,
            turns: (0..pairs).map(|pair| angle(pair).sin_cos()).collect(),
        }
    }

    fn turn(&self, head: &mut [f32], dimensions: &Dimensions) {
        let (stride, distance) = if dimensions.interleaved {
            (2, 1)
        } else {
            (1, self.turns.len())
        };
        for (pair, (sin, cos)) in self.turns.iter().enumerate() {
            let first = pair * stride;
            let (x, y) = (head[first], head[first + distance]);
            head[first] = x * cos - y * sin;
            head[first + distance] = x * sin + y * cos;
        }
    }
}

impl Layer {
    fn load(reader: &mut Reader, index: usize) -> Result<Self> {
        let dimensions = reader.dimensions.clone();
        let name = |part: &str| format!("blk.{index}.{part}");
        let width = dimensions.hidden_size;
        let size = dimensions.head_size();
        let mut head_norm = |part| {
            dimensions
                .is_qwen3()
                .then(|| reader.vector(&name(part), size))
                .transpose()
        };
        let (query_norm, key_norm) = (head_norm("attn_q_norm")?, head_norm("attn_k_norm")?);
        let gate = reader.matrix(&name("ffn_gate"), None, width)?;
        Ok(Self {
            index,
            attention_norm: reader.vector(&name("attn_norm"), width)?,
            query: reader.matrix(&name("attn_q"), Some(dimensions.heads * size), width)?,
            key: reader.matrix(&name("attn_k"), Some(dimensions.kv_heads * size), width)?,
            value: reader.matrix(&name("attn_v"), Some(dimensions.kv_heads * size), width)?,
            query_norm,
            key_norm,
            attention_output: reader.matrix(
                &name("attn_output"),
                Some(width),
                dimensions.heads * size,
            )?,
            feed_norm: reader.vector(&name("ffn_norm"), width)?,
            up: reader.matrix(&name("ffn_up"), Some(gate.rows), width)?,
            down: reader.matrix(&name("ffn_down"), Some(width), gate.rows)?,
            gate,
        })
    }

    fn attend(
        &self,
        state: &[f32],
        places: &[Place],
        feeds: &mut [Feed<'_>],
        dimensions: &Dimensions,
    ) -> Vec<f32> {
        let size = dimensions.head_size();
        let input = normalised(state, &self.attention_norm, dimensions);
        let placed = |matrix: &Matrix, norm: &Option<Vec<f32>>| {
            let mut tokens = matrix.times(&input);
            tokens
                .par_chunks_mut(matrix.rows)
                .zip(places)
                .for_each(|(heads, place)| {
                    for head in heads.chunks_exact_mut(size) {
                        if let Some(norm) = norm {
                            normalise(head, norm, dimensions);
                        }
                        place.turn(head, dimensions);
                    }
                });
            tokens
        };
        let queries = placed(&self.query, &self.query_norm);
        let keys = placed(&self.key, &self.key_norm);
        let values = self.value.times(&input);
        for (index, (key, value)) in keys
            .chunks_exact(size)
            .zip(values.chunks_exact(size))
            .enumerate()
        {
            let place = &places[index / dimensions.kv_heads];
            let head = Head::at(self.index, index % dimensions.kv_heads, dimensions);
            feeds[place.feed]
                .cache
                .write(head, place.position, key, value);
        }
        let mixed = self.mix(&queries, places, feeds, dimensions);
        self.attention_output
            .times(&Rounded::of(&mixed, places.len()))
    }

    /// What each query draws from its text's cache, laid out as the queries are.
    fn mix(
        &self,
        queries: &[f32],
        places: &[Place],
        feeds: &[Feed<'_>],
        dimensions: &Dimensions,
    ) -> Vec<f32> {
        let size = dimensions.head_size();
        let sharing = dimensions.heads / dimensions.kv_heads;
        let mut mixed = vec![0.0; queries.len()];
        let mut unassigned = queries.chunks_exact(size).zip(mixed.chunks_exact_mut(size));
        let mut tasks = Vec::new();
        for places in places
            .chunk_by(|one, next| one.feed == next.feed)
            .flat_map(|text| text.chunks(TOKENS_IN_TASK))
        {
            let first = tasks.len();
            tasks.extend((0..dimensions.kv_heads).map(|head| Task {
                cache: feeds[places[0].feed].cache,
                head: Head::at(self.index, head, dimensions),
                queries: Vec::new(),
                results: Vec::new(),
            }));
            for place in places {
                for (head, (values, result)) in
                    unassigned.by_ref().take(dimensions.heads).enumerate()
                {
                    let task = &mut tasks[first + head / sharing];
                    task.queries.push(Query {
                        position: place.position,
                        values,
                    });
                    task.results.push(result);
                }
            }
        }
        tasks.into_par_iter().for_each(Task::run);
        mixed
    }

    fn feed_forward(&self, state: &[f32], tokens: usize, dimensions: &Dimensions) -> Vec<f32> {
        let input = normalised(state, &self.feed_norm, dimensions);
        let (mut gated, raised) = rayon::join(|| self.gate.times(&input), || self.up.times(&input));
        let tokens_values = gated
            .par_chunks_mut(self.gate.rows)
            .zip(raised.par_chunks(self.gate.rows));
        tokens_values.for_each(|(gated, raised)| {
            for (gate, raised) in gated.iter_mut().zip(raised) {
                *gate *= raised / (1.0 + (-*gate).exp());
            }
        });
        self.down.times(&Rounded::of(&gated, tokens))
    }
}

/// The queries that look at one head of one cache, and where their results go.
struct Task<'a> {
    cache: &'a Cache,
    head: Head,
    queries: Vec<Query<'a>>,
    results: Vec<&'a mut [f32]>,
}

impl Task<'_> {
    fn run(self) {
        for (result, mixed) in self
            .results
            .into_iter()
            .zip(self.cache.attend(self.head, &self.queries))
        {
            result.copy_from_slice(&mixed);
        }
    }
}

fn add(state: &mut [f32], change: &[f32]) {
    state
        .iter_mut()
        .zip(change)
        .for_each(|(value, change)| *value += change);
}

fn normalise(values: &mut [f32], weights: &[f32], dimensions: &Dimensions) {
    let mean_square = values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32;
    let scale = (mean_square + dimensions.epsilon).sqrt().recip();
    values
        .iter_mut()
        .zip(weights)
        .for_each(|(value, weight)| *value *= scale * weight);
}

fn normalised(state: &[f32], weights: &[f32], dimensions: &Dimensions) -> Rounded {
    let mut values = state.to_vec();
    values
        .par_chunks_mut(weights.len())
        .for_each(|token| normalise(token, weights, dimensions));
    Rounded::of(&values, state.len() / weights.len())
}
