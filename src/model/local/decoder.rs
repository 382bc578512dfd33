//! The forward pass of Llama and Qwen3. It is our own because a cache that can be cut back to a
//! shared prefix is what makes a run's later questions cheap, and candle's models only reset theirs.

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::ops::{rms_norm, softmax_last_dim};
use candle_nn::rotary_emb::{rope, rope_i};

use super::weights::{Dimensions, Matrix, Name, Reader};

pub(super) struct Decoder {
    pub(super) dimensions: Dimensions,
    embedding: Matrix,
    layers: Vec<Layer>,
    norm: Tensor,
    output: Matrix,
    /// The tokens whose keys and values are in the cache.
    seen: Vec<u32>,
}

struct Layer {
    attention_norm: Tensor,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    /// Qwen3 normalises each head's query and key.
    head_norms: Option<(Tensor, Tensor)>,
    attention_output: Matrix,
    feed_norm: Tensor,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
    keys: Cache,
    values: Cache,
}

/// Heads by positions by head size, with room to spare.
#[derive(Default)]
struct Cache(Option<Tensor>);

impl Cache {
    /// Writes `new` at position `at`, and gives everything up to its end.
    fn write(&mut self, at: usize, new: &Tensor) -> Result<Tensor> {
        let (heads, count, size) = new.dims3()?;
        let room = match self.0.take() {
            Some(room) if room.dim(1)? >= at + count => room,
            old => {
                let room = Tensor::zeros(
                    (heads, (at + count).next_multiple_of(1024), size),
                    DType::F32,
                    &Device::Cpu,
                )?;
                if let Some(old) = old {
                    room.slice_set(&old, 1, 0)?;
                }
                room
            }
        };
        room.slice_set(new, 1, at)?;
        self.0.insert(room).narrow(1, 0, at + count)
    }
}

/// What all layers share while they take one stretch of tokens.
struct Stretch {
    start: usize,
    cos: Tensor,
    sin: Tensor,
    mask: Option<Tensor>,
}

impl Decoder {
    pub(super) fn load(reader: &mut Reader) -> anyhow::Result<Self> {
        let dimensions = reader.dimensions.clone();
        let name =
            |gguf: &str, other: &str| Name(format!("{gguf}.weight"), format!("{other}.weight"));
        let mut layers = Vec::new();
        for index in 0..dimensions.layers {
            let part = |gguf: &str, other: &str| {
                name(
                    &format!("blk.{index}.{gguf}"),
                    &format!("model.layers.{index}.{other}"),
                )
            };
            layers.push(Layer {
                attention_norm: reader.vector(&part("attn_norm", "input_layernorm"))?,
                query: reader.matrix(&part("attn_q", "self_attn.q_proj"), true)?,
                key: reader.matrix(&part("attn_k", "self_attn.k_proj"), true)?,
                value: reader.matrix(&part("attn_v", "self_attn.v_proj"), true)?,
                head_norms: match dimensions.is_qwen3() {
                    true => Some((
                        reader.vector(&part("attn_q_norm", "self_attn.q_norm"))?,
                        reader.vector(&part("attn_k_norm", "self_attn.k_norm"))?,
                    )),
                    false => None,
                },
                attention_output: reader.matrix(&part("attn_output", "self_attn.o_proj"), true)?,
                feed_norm: reader.vector(&part("ffn_norm", "post_attention_layernorm"))?,
                gate: reader.matrix(&part("ffn_gate", "mlp.gate_proj"), true)?,
                up: reader.matrix(&part("ffn_up", "mlp.up_proj"), true)?,
                down: reader.matrix(&part("ffn_down", "mlp.down_proj"), true)?,
                keys: Cache::default(),
                values: Cache::default(),
            });
        }
        let embedding = reader.matrix(&name("token_embd", "model.embed_tokens"), false)?;
        let head = name("output", "lm_head");
        let output = if reader.has(&head) {
            reader.matrix(&head, false)?
        } else {
            embedding.clone()
        };
        Ok(Self {
            dimensions,
            embedding,
            layers,
            norm: reader.vector(&name("output_norm", "model.norm"))?,
            output,
            seen: Vec::new(),
        })
    }

    /// Forgets everything after the start that `prompt` shares with the cache, and says how much is kept.
    /// The last token is never kept, since its logits are needed.
    pub(super) fn rewind_for(&mut self, prompt: &[u32]) -> usize {
        let shared = self
            .seen
            .iter()
            .zip(prompt)
            .take_while(|(seen, new)| seen == new)
            .count();
        self.seen
            .truncate(shared.min(prompt.len().saturating_sub(1)));
        self.seen.len()
    }

    /// Takes more tokens, and gives the logits of the one after them.
    pub(super) fn feed(&mut self, tokens: &[u32]) -> Result<Vec<f32>> {
        let stretch = self.stretch(tokens.len())?;
        let mut state = self.embedding.rows(&Tensor::new(tokens, &Device::Cpu)?)?;
        for layer in &mut self.layers {
            state = layer.apply(&state, &stretch, &self.dimensions)?;
        }
        self.seen.extend(tokens);
        let last = rms_norm(
            &state.narrow(0, tokens.len() - 1, 1)?,
            &self.norm,
            self.dimensions.epsilon,
        )?;
        self.output.apply(&last)?.flatten_all()?.to_vec1()
    }

    fn stretch(&self, count: usize) -> Result<Stretch> {
        let start = self.seen.len();
        let half = self.dimensions.head_size() / 2;
        let theta = self.dimensions.rope_theta;
        let angles = (start..start + count).flat_map(|place| {
            (0..half).map(move |pair| place as f32 / theta.powf(pair as f32 / half as f32))
        });
        let angles = Tensor::from_iter(angles, &Device::Cpu)?.reshape((count, half))?;
        let hidden = (0..count).flat_map(|row| {
            (0..start + count).map(move |place| {
                if place > start + row {
                    f32::NEG_INFINITY
                } else {
                    0.0
                }
            })
        });
        let mask = (count > 1)
            .then(|| Tensor::from_iter(hidden, &Device::Cpu)?.reshape((count, start + count)))
            .transpose()?;
        Ok(Stretch {
            start,
            cos: angles.cos()?,
            sin: angles.sin()?,
            mask,
        })
    }
}

impl Layer {
    fn apply(
        &mut self,
        state: &Tensor,
        stretch: &Stretch,
        dimensions: &Dimensions,
    ) -> Result<Tensor> {
        let state = (self.attend(
            &rms_norm(state, &self.attention_norm, dimensions.epsilon)?,
            stretch,
            dimensions,
        )? + state)?;
        let normed = rms_norm(&state, &self.feed_norm, dimensions.epsilon)?;
        self.down
            .apply(&(self.gate.apply(&normed)?.silu()? * self.up.apply(&normed)?)?)?
            + state
    }

    fn attend(
        &mut self,
        input: &Tensor,
        stretch: &Stretch,
        dimensions: &Dimensions,
    ) -> Result<Tensor> {
        let count = input.dim(0)?;
        let size = dimensions.head_size();
        let heads = dimensions.heads;
        let kv_heads = dimensions.kv_heads;
        let by_head = |matrix: &Matrix, heads: usize| {
            matrix
                .apply(input)?
                .reshape((count, heads, size))?
                .transpose(0, 1)?
                .contiguous()
        };
        let rotate = if dimensions.interleaved { rope_i } else { rope };
        let placed = |mut rows: Tensor, norm: Option<&Tensor>| {
            if let Some(norm) = norm {
                rows = rms_norm(&rows, norm, dimensions.epsilon)?;
            }
            rotate(&rows.unsqueeze(0)?, &stretch.cos, &stretch.sin)?.squeeze(0)
        };
        let queries = placed(
            by_head(&self.query, heads)?,
            self.head_norms.as_ref().map(|norms| &norms.0),
        )?;
        let keys = placed(
            by_head(&self.key, kv_heads)?,
            self.head_norms.as_ref().map(|norms| &norms.1),
        )?;
        let keys = self.keys.write(stretch.start, &keys)?;
        let values = self
            .values
            .write(stretch.start, &by_head(&self.value, kv_heads)?)?;

        // The query heads that share a key head become extra rows, so that keys are never copied.
        let queries = (queries / (size as f64).sqrt())?.reshape((kv_heads, (), size))?;
        let mut scores = queries.matmul(&keys.t()?)?;
        if let Some(mask) = &stretch.mask {
            scores = scores
                .reshape((heads, count, ()))?
                .broadcast_add(mask)?
                .reshape(scores.shape())?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?;
        self.attention_output.apply(
            &mixed
                .reshape((heads, count, size))?
                .transpose(0, 1)?
                .reshape((count, heads * size))?,
        )
    }
}
