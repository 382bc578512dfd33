//! Reads a model's dimensions and tensors from either file format.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use candle_core::quantized::{GgmlDType, QMatMul, QTensor, gguf_file};
use candle_core::{DType, Device, Module, Tensor};
use serde::Deserialize;

use super::source::Weights;

/// Up to this size a model also keeps full-precision weights, which read a prompt twice as fast.
const SMALL_PARAMETERS: usize = 400_000_000;
/// From this many rows on, the full-precision product wins.
const BATCH_ROWS: usize = 12;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Dimensions {
    model_type: String,
    hidden_size: usize,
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
    /// llama.cpp reorders a Llama's query and key rows, so that rotation pairs neighbours.
    #[serde(skip)]
    pub(super) interleaved: bool,
}

impl Dimensions {
    pub(super) fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.heads)
    }

    pub(super) fn is_qwen3(&self) -> bool {
        self.model_type == "qwen3"
    }

    fn checked(self) -> Result<Self> {
        ensure!(
            self.kv_heads > 0 && self.heads > 0 && self.heads.is_multiple_of(self.kv_heads),
            "its attention heads do not divide evenly"
        );
        Ok(self)
    }
}

fn check_family(family: &str) -> Result<()> {
    ensure!(
        matches!(family, "llama" | "qwen3"),
        "its architecture is `{family}`"
    );
    Ok(())
}

pub(super) fn read_config(path: &Path) -> Result<Dimensions> {
    let mut json: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).context("it has no config.json")?)?;
    check_family(json["model_type"].as_str().unwrap_or_default())?;
    if let Some(theta) = json["rope_parameters"].get("rope_theta").cloned() {
        json["rope_theta"] = theta;
    }
    serde_json::from_value::<Dimensions>(json)?.checked()
}

/// A weight matrix.
#[derive(Clone)]
pub(super) struct Matrix {
    compact: QMatMul,
    full: Option<Tensor>,
}

impl Matrix {
    pub(super) fn apply(&self, rows: &Tensor) -> candle_core::Result<Tensor> {
        match &self.full {
            Some(full) if rows.dim(0)? >= BATCH_ROWS => rows.matmul(&full.t()?),
            _ => self.compact.forward(rows),
        }
    }

    pub(super) fn rows(&self, ids: &Tensor) -> candle_core::Result<Tensor> {
        self.compact.embedding(ids)
    }
}

pub(super) struct Reader {
    pub(super) dimensions: Dimensions,
    pub(super) parameters: usize,
    tensors: Tensors,
}

enum Tensors {
    Gguf(gguf_file::Content, File),
    Safetensors(HashMap<String, Tensor>),
}

/// A tensor's name in a GGUF file, and in a safetensors file.
pub(super) struct Name(pub(super) String, pub(super) String);

impl Reader {
    pub(super) fn open(weights: &Weights) -> Result<Self> {
        match weights {
            Weights::Safetensors { config, shards } => {
                let dimensions = read_config(config)?;
                let mut tensors = HashMap::new();
                for shard in shards {
                    tensors.extend(candle_core::safetensors::load(shard, &Device::Cpu)?);
                }
                Ok(Self {
                    dimensions,
                    parameters: tensors.values().map(Tensor::elem_count).sum(),
                    tensors: Tensors::Safetensors(tensors),
                })
            }
            Weights::Gguf(path) => {
                let file = File::open(path)?;
                let content = gguf_file::Content::read(&mut std::io::BufReader::new(&file))
                    .context("it is not a GGUF file")?;
                let parameters = content
                    .tensor_infos
                    .values()
                    .map(|info| info.shape.elem_count())
                    .sum();
                Ok(Self {
                    dimensions: gguf_dimensions(&content)?,
                    parameters,
                    tensors: Tensors::Gguf(content, file),
                })
            }
        }
    }

    pub(super) fn gguf(&self) -> Option<&gguf_file::Content> {
        match &self.tensors {
            Tensors::Gguf(content, _) => Some(content),
            Tensors::Safetensors(_) => None,
        }
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        match &self.tensors {
            Tensors::Gguf(content, _) => content.tensor_infos.contains_key(&name.0),
            Tensors::Safetensors(tensors) => tensors.contains_key(&name.1),
        }
    }

    pub(super) fn vector(&mut self, name: &Name) -> Result<Tensor> {
        Ok(match &mut self.tensors {
            Tensors::Gguf(content, file) => content
                .tensor(file, &name.0, &Device::Cpu)?
                .dequantize(&Device::Cpu)?,
            Tensors::Safetensors(tensors) => tensors
                .remove(&name.1)
                .with_context(|| format!("it lacks {}", name.1))?
                .to_dtype(DType::F32)?,
        })
    }

    pub(super) fn matrix(&mut self, name: &Name, for_batches: bool) -> Result<Matrix> {
        let keeps_full = for_batches && self.parameters <= SMALL_PARAMETERS;
        let (compact, full) = match &mut self.tensors {
            Tensors::Gguf(content, file) => {
                let compact = content.tensor(file, &name.0, &Device::Cpu)?;
                let full = keeps_full
                    .then(|| compact.dequantize(&Device::Cpu))
                    .transpose()?;
                (compact, full)
            }
            Tensors::Safetensors(_) => {
                let full = self.vector(name)?;
                (
                    QTensor::quantize(&full, GgmlDType::Q8_0)?,
                    keeps_full.then_some(full),
                )
            }
        };
        Ok(Matrix {
            compact: QMatMul::from_arc(Arc::new(compact))?,
            full,
        })
    }
}

fn gguf_dimensions(content: &gguf_file::Content) -> Result<Dimensions> {
    let entry = |key: &str| {
        content
            .metadata
            .get(key)
            .with_context(|| format!("it lacks {key}"))
    };
    let family = entry("general.architecture")?.to_string()?.clone();
    check_family(&family)?;
    let size = |key: &str| anyhow::Ok(entry(&format!("{family}.{key}"))?.to_u64()? as usize);
    let number = |key: &str| anyhow::Ok(entry(&format!("{family}.{key}"))?.to_f32()?);
    Dimensions {
        hidden_size: size("embedding_length")?,
        head_dim: size("attention.key_length").ok(),
        layers: size("block_count")?,
        heads: size("attention.head_count")?,
        kv_heads: size("attention.head_count_kv")?,
        context: size("context_length")?,
        epsilon: number("attention.layer_norm_rms_epsilon")?,
        rope_theta: number("rope.freq_base").unwrap_or(10_000.0),
        interleaved: family == "llama",
        model_type: family.clone(),
    }
    .checked()
}
