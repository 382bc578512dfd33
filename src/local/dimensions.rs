//! The families of models that the decoder runs, and a model's sizes.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::quantized::gguf_file::Content;
use serde::Deserialize;
use serde_json::Value;

use super::activations::{GROUP, TILE};

/// Far more than any model has, and few enough that no product of sizes overflows.
const LARGEST_SIZE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Family {
    /// SmolLM2 is one.
    Llama,
    Qwen3,
    SmolLm3,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Dimensions {
    #[serde(rename = "model_type")]
    pub(super) family: Family,
    pub(super) hidden_size: usize,
    head_dim: Option<usize>,
    #[serde(rename = "num_hidden_layers")]
    pub(super) layers: usize,
    #[serde(rename = "num_attention_heads")]
    pub(super) heads: usize,
    #[serde(rename = "num_key_value_heads")]
    pub(super) kv_heads: usize,
    #[serde(rename = "max_position_embeddings")]
    pub(super) context: usize,
    #[serde(rename = "rms_norm_eps")]
    pub(super) epsilon: f32,
    pub(super) rope_theta: f32,
    /// Despite its name, 1 for each layer that does rotate. A GGUF file does not say.
    #[serde(default)]
    no_rope_layers: Vec<u8>,
    /// llama.cpp reorders the query and key rows of some families, so that rotation pairs neighbours.
    #[serde(skip)]
    pub(super) interleaved: bool,
}

impl Family {
    fn named(name: &str) -> Result<Self> {
        Self::from_str(name).map_err(|_| anyhow!("its architecture is `{name}`"))
    }
}

impl Dimensions {
    /// From the content of `config.json`.
    pub(super) fn of_config(mut json: Value) -> Result<Self> {
        Family::named(json["model_type"].as_str().unwrap_or_default())?;
        let rope = &json["rope_parameters"];
        let is_plain = rope["rope_type"].is_null() || rope["rope_type"] == "default";
        ensure!(
            json["rope_scaling"].is_null() && is_plain,
            "it needs rope_scaling"
        );
        if let Some(theta) = rope.get("rope_theta").cloned() {
            json["rope_theta"] = theta;
        }
        serde_json::from_value::<Self>(json)?.checked()
    }

    pub(super) fn of_gguf(content: &Content) -> Result<Self> {
        let entry =
            |key: &str| (content.metadata.get(key)).with_context(|| format!("it lacks {key}"));
        let name = entry("general.architecture")?.to_string()?;
        let family = Family::named(name)?;
        let size = |key: &str| anyhow::Ok(entry(&format!("{name}.{key}"))?.to_u64()? as usize);
        let number = |key: &str| anyhow::Ok(entry(&format!("{name}.{key}"))?.to_f32()?);
        let scaling = entry(&format!("{name}.rope.scaling.type")).ok();
        ensure!(
            scaling.is_none_or(|kind| kind.to_string().is_ok_and(|kind| kind == "none")),
            "it needs rope_scaling"
        );
        Self {
            family,
            hidden_size: size("embedding_length")?,
            head_dim: size("attention.key_length").ok(),
            layers: size("block_count")?,
            heads: size("attention.head_count")?,
            kv_heads: size("attention.head_count_kv")?,
            context: size("context_length")?,
            epsilon: number("attention.layer_norm_rms_epsilon")?,
            rope_theta: number("rope.freq_base").unwrap_or(10_000.0),
            no_rope_layers: Vec::new(),
            interleaved: family != Family::Qwen3,
        }
        .checked()
    }

    pub(super) fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.heads)
    }

    /// Whether this layer turns its queries and keys by their position. Every fourth of SmolLM3's does not.
    pub(super) fn rotates(&self, layer: usize) -> bool {
        match self.no_rope_layers.get(layer) {
            Some(flag) => *flag == 1,
            None => self.family != Family::SmolLm3 || !(layer + 1).is_multiple_of(4),
        }
    }

    fn checked(self) -> Result<Self> {
        ensure!(
            self.kv_heads > 0 && self.heads > 0 && self.heads.is_multiple_of(self.kv_heads),
            "its attention heads do not divide evenly"
        );
        let size = self.head_size();
        ensure!(
            size > 0 && size.is_multiple_of(TILE),
            "its heads have a size of {size}"
        );
        let sizes = [self.hidden_size, self.layers, self.heads, size];
        ensure!(
            sizes.iter().all(|size| (1..=LARGEST_SIZE).contains(size))
                && self.hidden_size.is_multiple_of(GROUP),
            "its sizes are no model's"
        );
        Ok(self)
    }
}
