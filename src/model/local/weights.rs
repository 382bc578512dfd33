//! Reads a model's dimensions and tensors.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use candle_core::Device;
use candle_core::quantized::gguf_file::{self, TensorInfo};
use serde::Deserialize;

use super::kernels::LANES;
use super::matrix::Matrix;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Dimensions {
    model_type: String,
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
        let size = self.head_size();
        ensure!(
            size > 0 && size.is_multiple_of(LANES),
            "its heads have a size of {size}"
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
    ensure!(
        json["model_type"] != "llama" || json["rope_scaling"].is_null(),
        "it needs rope_scaling"
    );
    if let Some(theta) = json["rope_parameters"].get("rope_theta").cloned() {
        json["rope_theta"] = theta;
    }
    serde_json::from_value::<Dimensions>(json)?.checked()
}

/// A GGUF file. Its tensors are named without their `.weight`.
pub(super) struct Reader {
    pub(super) dimensions: Dimensions,
    pub(super) content: gguf_file::Content,
    file: File,
    unread: BTreeSet<String>,
}

impl Reader {
    /// With no `dimensions`, the file gives its own.
    pub(super) fn open(path: &Path, dimensions: Option<Dimensions>) -> Result<Self> {
        let file = File::open(path)?;
        let mut start = BufReader::new(&file);
        ensure!(
            start.fill_buf()?.starts_with(b"GGUF"),
            "it is not a GGUF file"
        );
        let content =
            gguf_file::Content::read(&mut start).context("its header is cut short or damaged")?;
        let dimensions = dimensions.map_or_else(|| gguf_dimensions(&content), Ok)?;
        Ok(Self {
            unread: content.tensor_infos.keys().cloned().collect(),
            dimensions,
            content,
            file,
        })
    }

    /// A model with parts that the decoder does not know would run, and write nonsense.
    pub(super) fn ensure_all_is_read(&self) -> Result<()> {
        // Older safetensors store these, which follow from the dimensions.
        match self.unread.iter().find(|name| !name.ends_with("inv_freq")) {
            Some(name) => bail!("it has {name}, which rtk has no use for"),
            None => Ok(()),
        }
    }

    pub(super) fn parameters(&self) -> usize {
        self.content
            .tensor_infos
            .values()
            .map(|info| info.shape.elem_count())
            .sum()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.info(name).is_ok()
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        self.content
            .tensor_infos
            .get(&format!("{name}.weight"))
            .with_context(|| format!("it lacks {name}"))
    }

    pub(super) fn vector(&mut self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.unread.remove(&format!("{name}.weight"));
        let info = self.info(name)?;
        ensure!(
            info.shape.dims() == [length],
            "its {name} has the wrong size"
        );
        let tensor = info.read(
            &mut &self.file,
            self.content.tensor_data_offset,
            &Device::Cpu,
        )?;
        Ok(tensor.dequantize(&Device::Cpu)?.to_vec1()?)
    }

    /// With no `rows`, any number will do.
    pub(super) fn matrix(
        &mut self,
        name: &str,
        rows: Option<usize>,
        columns: usize,
    ) -> Result<Matrix> {
        self.unread.remove(&format!("{name}.weight"));
        let info = self.info(name)?;
        let (own_rows, own_columns) = info.shape.dims2()?;
        ensure!(
            rows.is_none_or(|rows| rows == own_rows) && columns == own_columns,
            "its {name} has the wrong size"
        );
        let kind = info.ggml_dtype;
        let start = self.content.tensor_data_offset.saturating_add(info.offset);
        let bytes =
            (own_rows.saturating_mul(columns) / kind.block_size()).saturating_mul(kind.type_size());
        ensure!(
            start.saturating_add(bytes as u64) <= self.file.metadata()?.len(),
            "it ends too early"
        );
        self.file.seek(SeekFrom::Start(start))?;
        Matrix::read(&mut self.file, kind, own_rows, columns)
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
