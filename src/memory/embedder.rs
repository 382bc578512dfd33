//! Sentence embeddings from a BERT-family model: the mean of its last layer.

use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

pub(super) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const MAX_TOKENS: usize = 128;

#[derive(Deserialize)]
struct Dimensions {
    model_type: String,
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

pub(super) struct Embedder {
    tokenizer: Tokenizer,
    words: Embedding,
    positions: Embedding,
    segments: Embedding,
    norm: LayerNorm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    query_key_value: [Linear; 3],
    mix: Linear,
    mix_norm: LayerNorm,
    up: Linear,
    down: Linear,
    down_norm: LayerNorm,
}

impl Embedder {
    /// From the [`FILES`].
    pub(super) fn load([config, tokenizer, weights]: [PathBuf; 3]) -> Result<Self> {
        let size: Dimensions = serde_json::from_slice(&std::fs::read(config)?)?;
        ensure!(
            size.model_type == "bert" && size.num_attention_heads > 0,
            "it is not a BERT model"
        );
        let mut tokenizer = Tokenizer::from_file(tokenizer).map_err(Error::msg)?;
        let truncation = TruncationParams {
            max_length: MAX_TOKENS.min(size.max_position_embeddings),
            ..Default::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(Error::msg)?;

        let weights = std::fs::read(weights)?;
        let mut all = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        if all.contains_tensor("bert.embeddings.word_embeddings.weight") {
            all = all.pp("bert");
        }
        let width = size.hidden_size;
        let norm =
            |within: VarBuilder<'_>| layer_norm(width, size.layer_norm_eps, within.pp("LayerNorm"));
        let table = |rows, name: &str| embedding(rows, width, all.pp("embeddings").pp(name));
        let layer = |index: usize| {
            let part = all.pp(format!("encoder.layer.{index}"));
            let square = |name: &str| linear(width, width, part.pp(name));
            candle_core::Result::Ok(Layer {
                query_key_value: [
                    square("attention.self.query")?,
                    square("attention.self.key")?,
                    square("attention.self.value")?,
                ],
                mix: square("attention.output.dense")?,
                mix_norm: norm(part.pp("attention.output"))?,
                up: linear(width, size.intermediate_size, part.pp("intermediate.dense"))?,
                down: linear(size.intermediate_size, width, part.pp("output.dense"))?,
                down_norm: norm(part.pp("output"))?,
            })
        };
        Ok(Self {
            tokenizer,
            words: table(size.vocab_size, "word_embeddings")?,
            positions: table(size.max_position_embeddings, "position_embeddings")?,
            segments: table(size.type_vocab_size, "token_type_embeddings")?,
            norm: norm(all.pp("embeddings"))?,
            layers: (0..size.num_hidden_layers)
                .map(layer)
                .collect::<Result<_, _>>()?,
            heads: size.num_attention_heads,
        })
    }

    /// One signed byte for each dimension. Empty when the model cannot read most of the text,
    /// because an English model finds all Chinese alike.
    pub(super) fn embed(&self, text: &str) -> Result<Vec<u8>> {
        let encoding = self.tokenizer.encode(text, true).map_err(Error::msg)?;
        let unknown = encoding
            .get_tokens()
            .iter()
            .filter(|token| matches!(token.as_str(), "[UNK]" | "<unk>"))
            .count();
        if unknown * 5 > encoding.len() {
            return Ok(Vec::new());
        }
        let ids = Tensor::new(encoding.get_ids(), &Device::Cpu)?;
        let places =
            self.positions
                .forward(&Tensor::arange(0, encoding.len() as u32, &Device::Cpu)?)?;
        let mut state = self.norm.forward(
            &(self.words.forward(&ids)? + places + self.segments.forward(&ids.zeros_like()?)?)?,
        )?;
        for layer in &self.layers {
            state = layer.apply(&state, self.heads)?;
        }
        let mean: Vec<f32> = state.mean(0)?.to_vec1()?;
        let largest = mean
            .iter()
            .fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Ok(mean
            .iter()
            .map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned())
            .collect())
    }
}

impl Layer {
    fn apply(&self, state: &Tensor, heads: usize) -> candle_core::Result<Tensor> {
        let (count, width) = state.dims2()?;
        let [query, key, value] = self.query_key_value.each_ref().map(|part| {
            part.forward(state)?
                .reshape((count, heads, ()))?
                .transpose(0, 1)?
                .contiguous()
        });
        let scores = (query?.matmul(&key?.t()?)? / ((width / heads) as f64).sqrt())?;
        let mixed = softmax_last_dim(&scores)?
            .matmul(&value?)?
            .transpose(0, 1)?
            .reshape((count, width))?;
        let state = self
            .mix_norm
            .forward(&(self.mix.forward(&mixed)? + state)?)?;
        self.down_norm
            .forward(&(self.down.forward(&self.up.forward(&state)?.gelu_erf()?)? + state)?)
    }
}

/// The cosine of two embeddings; 0 when either is empty.
pub(super) fn likeness(a: &[u8], b: &[u8]) -> f32 {
    let mut both = 0;
    let mut own = 0;
    let mut other = 0;
    for (a, b) in a.iter().zip(b) {
        let a = i32::from(a.cast_signed());
        let b = i32::from(b.cast_signed());
        both += a * b;
        own += a * a;
        other += b * b;
    }
    both as f32 / (own as f32 * other as f32).sqrt().max(1.0)
}
