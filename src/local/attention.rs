//! What queries draw from one head of a cache. The softmax is taken page by page, so the memory that it needs does not
//! grow with the text.

use bytemuck::cast;

use super::cache::{Cache, Head, LINE, Line, PAGE};
use super::kernels::{Kernel, LANES, Simd, each, exp, prefetch, unrolled};

/// So many queries use each key and value that is fetched.
const QUERIES: usize = 4;
const PREFETCH_BYTES: usize = 2048;

/// It sees all positions up to its own.
pub(super) struct Query<'a> {
    pub(super) position: usize,
    /// Already divided by the root of their number.
    pub(super) values: &'a [f32],
    /// The values that it sees, mixed by how well their keys fit it.
    pub(super) result: &'a mut [f32],
}

/// The queries are in order of position.
pub(super) struct Attend<'a> {
    pub(super) cache: &'a Cache,
    pub(super) head: Head,
    pub(super) queries: Vec<Query<'a>>,
}

/// Of one query, over the pages so far.
#[derive(Clone)]
struct Softmax {
    highest: f32,
    totals: [f32; LINE],
    mixed: Vec<[f32; LINE]>,
}

impl Kernel for Attend<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self {
            cache,
            head,
            queries,
        } = self;
        let empty = Softmax {
            highest: f32::MIN,
            totals: [0.0; LINE],
            mixed: vec![[0.0; LINE]; head.size.div_ceil(LINE)],
        };
        let mut states = vec![empty; queries.len().next_multiple_of(QUERIES)];
        for (page, first) in cache.pages.iter().zip((0..).step_by(PAGE)) {
            for (queries, states) in queries.chunks(QUERIES).zip(states.as_chunks_mut().0) {
                // A short batch repeats its last query.
                let queries: [_; QUERIES] =
                    std::array::from_fn(|at| &queries[at.min(queries.len() - 1)]);
                let seen =
                    queries.map(|query| (query.position + 1).saturating_sub(first).min(PAGE));
                if seen[QUERIES - 1] > 0 {
                    add_page(
                        simd,
                        head,
                        page,
                        queries.map(|query| query.values),
                        seen,
                        states,
                    );
                }
            }
        }
        for (query, state) in queries.into_iter().zip(states) {
            let total: f32 = state.totals.iter().sum();
            for (result, sum) in query.result.iter_mut().zip(state.mixed.as_flattened()) {
                *result = sum / total;
            }
        }
    }
}

/// Each query sees so many of the page's positions.
#[inline(always)]
fn add_page<S: Simd>(
    simd: S,
    head: Head,
    page: &[Line],
    queries: [&[f32]; QUERIES],
    seen: [usize; QUERIES],
    states: &mut [Softmax; QUERIES],
) {
    let most_seen = seen[QUERIES - 1];
    let mut scores = [[[0.0; LINE]; PAGE / LINE]; QUERIES];
    for part in 0..most_seen.div_ceil(LINE) {
        let keys = &head.keys(page)[part * head.size..][..head.size];
        add_weighted(
            simd,
            keys,
            queries,
            scores.each_mut().map(|scores| &mut scores[part]),
        );
    }
    for index in 0..QUERIES {
        states[index].weigh(&mut scores[index], seen[index]);
    }
    let weights = scores.each_ref().map(|weights| weights.as_flattened());
    for part in 0..head.size.div_ceil(LINE) {
        let values = &head.values(page)[part * PAGE..][..most_seen];
        add_weighted(
            simd,
            values,
            weights,
            states.each_mut().map(|state| &mut state.mixed[part]),
        );
    }
}

impl Softmax {
    /// Turns a page's scores into weights.
    #[inline(always)]
    fn weigh(&mut self, scores: &mut [[f32; LINE]; PAGE / LINE], seen: usize) {
        let all = scores.as_flattened_mut();
        all[seen..].fill(f32::MIN);
        let mut is_higher = false;
        for score in all.iter() {
            is_higher |= *score > self.highest;
        }
        if is_higher {
            let highest = all.iter().copied().fold(f32::MIN, f32::max);
            let factor = exp(self.highest - highest);
            for sum in self.mixed.as_flattened_mut() {
                *sum *= factor;
            }
            for total in &mut self.totals {
                *total *= factor;
            }
            self.highest = highest;
        }
        for score in all.iter_mut() {
            *score = exp(*score - self.highest);
        }
        all[seen..].fill(0.0);
        for weights in scores {
            for (lane, total) in self.totals.iter_mut().enumerate() {
                *total += weights[lane];
            }
        }
    }
}

/// Adds the lines to each of `sums`, weighted by the factors that go with it.
#[inline(always)]
fn add_weighted<S: Simd>(
    simd: S,
    lines: &[Line],
    factors: [&[f32]; QUERIES],
    mut sums: [&mut [f32; LINE]; QUERIES],
) {
    if S::IS_ONE_REGISTER {
        add_vectors::<S, 2>(simd, 0, lines, factors, &mut sums);
    } else {
        add_vectors::<S, 1>(simd, 0, lines, factors, &mut sums);
        add_vectors::<S, 1>(simd, 1, lines, factors, &mut sums);
    }
}

/// The same for `COUNT` of a line's two vectors, from `first` on.
#[inline(always)]
fn add_vectors<S: Simd, const COUNT: usize>(
    simd: S,
    first: usize,
    lines: &[Line],
    [a, b, c, d]: [&[f32]; QUERIES],
    sums: &mut [&mut [f32; LINE]; QUERIES],
) {
    let count = lines.len();
    let factors = [&a[..count], &b[..count], &c[..count], &d[..count]];
    let mut held: [[S::Floats; COUNT]; QUERIES] = each!(query in QUERIES => each!(part in COUNT => cast(sums[query].as_chunks::<LANES>().0[first + part])));
    for index in 0..count {
        if first == 0 {
            prefetch(&lines[index], PREFETCH_BYTES);
        }
        let vectors: [S::Floats; COUNT] =
            each!(part in COUNT => simd.widen(&lines[index].0.as_chunks().0[first + part]));
        for query in 0..QUERIES {
            let factor = simd.splat(factors[query][index]);
            held[query] =
                each!(part in COUNT => simd.mul_add(vectors[part], factor, held[query][part]));
        }
    }
    for query in 0..QUERIES {
        let (sums, _) = sums[query].as_chunks_mut::<LANES>();
        unrolled!(part in COUNT => sums[first + part] = cast(held[query][part]));
    }
}

#[cfg(test)]
mod tests {
    use half::f16;
    use serde_json::json;

    use super::*;
    use crate::local::dimensions::Dimensions;
    use crate::local::kernels::Processor;

    const SIZE: usize = 48;

    #[test]
    fn every_processor_mixes_values_as_a_plain_softmax_does() {
        let dimensions = Dimensions::of_config(json!({
            "model_type": "llama", "hidden_size": 2 * SIZE, "num_hidden_layers": 2, "num_attention_heads": 2,
            "num_key_value_heads": 2, "max_position_embeddings": 999, "rms_norm_eps": 0, "rope_theta": 1,
        }))
        .unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut drawn =
            || Vec::from_iter((0..SIZE).map(|_| f16::from_f32(random.f32() * 2.0 - 1.0).to_f32()));
        let bits = |values: &[f32]| {
            Vec::from_iter(values.iter().map(|value| f16::from_f32(*value).to_bits()))
        };
        let stored: Vec<_> = (0..150).map(|_| (drawn(), drawn())).collect();
        let head = Head::at(1, 1, &dimensions);
        let mut cache = Cache::default();
        cache.extend(&[0; 150], &dimensions);
        for (position, (key, value)) in stored.iter().enumerate() {
            cache.write(head, position, &bits(key), &bits(value));
        }
        let asked = [0, 31, 63, 64, 100, 149].map(|position| (position, drawn()));
        for processor in Processor::supported() {
            let mut results = [[0.0; SIZE]; 6];
            let queries = asked.iter().zip(&mut results);
            let queries = queries.map(|((position, values), result)| Query {
                position: *position,
                values,
                result,
            });
            processor.run(Attend {
                cache: &cache,
                head,
                queries: queries.collect(),
            });
            for ((position, query), result) in asked.iter().zip(results) {
                let seen = &stored[..=*position];
                let weight =
                    |key: &[f32]| key.iter().zip(query).map(|(a, b)| a * b).sum::<f32>().exp();
                let total: f32 = seen.iter().map(|(key, _)| weight(key)).sum();
                for (index, own) in result.iter().enumerate() {
                    let sum: f32 = seen
                        .iter()
                        .map(|(key, value)| weight(key) * value[index])
                        .sum();
                    assert!(
                        (own - sum / total).abs() < 1e-4,
                        "{processor:?} at {position}"
                    );
                }
            }
        }
    }
}
