//! Turns a file of safetensors into a GGUF file, a few rows at a time. That file holds only tensors, with their rows in
//! the original order.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{DType, Device, Tensor};
use half::f16;
use rayon::prelude::*;
use safetensors::tensor::{Metadata, TensorInfo};
use tempfile::TempPath;

use super::activations::GROUP;
use super::kernels::{ROUNDER, vectorised};
use super::tensors::OnProgress;

/// So many values are read at a time, and so many of them go to one thread. Both are whole blocks of any kind.
const STRIPE_VALUES: usize = 1 << 22;
const TASK_VALUES: usize = 1 << 14;
const ALIGNMENT: usize = 32;
/// The format's own limit.
const MOST_HEADER_BYTES: u64 = 100_000_000;
/// Each part of a tensor's name, and what GGUF has for it.
const NAMES: [(&str, &str); 15] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("lm_head", "output"),
    ("model.layers", "blk"),
    ("input_layernorm", "attn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("self_attn.q_norm", "attn_q_norm"),
    ("self_attn.k_norm", "attn_k_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];
/// Rounding these of SmolLM3 to four bits does far more harm than their size would suggest.
const SENSITIVE: [&str; 5] = [
    "token_embd",
    "attn_k.",
    "attn_v.",
    "blk.0.ffn_down",
    "blk.1.ffn_down",
];

#[derive(Clone, Copy, strum::Display)]
pub(super) enum Precision {
    /// Q4_0, with Q6_K for the tensors that `SENSITIVE` names.
    #[strum(to_string = "q4")]
    FourBits,
    #[strum(to_string = "q8")]
    EightBits,
}

impl Precision {
    /// Roughly, from so many bytes of 16-bit weights.
    pub(super) fn converted_bytes(self, bytes: u64) -> u64 {
        match self {
            Self::FourBits => bytes / 100 * 30,
            Self::EightBits => bytes / 100 * 54,
        }
    }
}

struct Entry<'a> {
    name: String,
    source: &'a TensorInfo,
    kind: GgmlDType,
}

/// `target` appears only when it is whole. The caller sees to it that nobody else writes it meanwhile.
pub(super) fn convert(
    shard: &Path,
    target: &Path,
    precision: Precision,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    // It is deleted on a failure, and the next try writes over one that stays.
    let part = TempPath::try_from_path(target.with_added_extension("part"))?;
    let mut source = File::open(shard)?;
    let metadata = read_header(&mut source).context("its safetensors are cut short or damaged")?;
    let start = source.stream_position()?;
    let entries = metadata
        .tensors()
        .into_iter()
        .map(|(name, info)| Entry::new(name, info, precision));
    let mut entries: Vec<Entry<'_>> = entries.collect::<Result<_>>()?;
    entries.sort_by_key(|entry| entry.source.data_offsets);

    let mut out = BufWriter::new(File::create(&part)?);
    out.write_all(&gguf_header(&entries))?;
    let mut stripe = Vec::new();
    for entry in &entries {
        let dtype = DType::try_from(entry.source.dtype)?;
        let (first, end) = entry.source.data_offsets;
        source.seek(SeekFrom::Start(start + first as u64))?;
        for at in (first..end).step_by(STRIPE_VALUES * dtype.size_in_bytes()) {
            stripe.resize((end - at).min(STRIPE_VALUES * dtype.size_in_bytes()), 0);
            source.read_exact(&mut stripe)?;
            let tasks = stripe.par_chunks(TASK_VALUES * dtype.size_in_bytes());
            let parts: Result<Vec<_>> = tasks
                .map(|bytes| quantized(bytes, dtype, entry.kind))
                .collect();
            out.write_all(&parts?.concat())?;
            on_progress((at + stripe.len()) as u64, metadata.data_len() as u64)?;
        }
        let padding = entry.bytes().next_multiple_of(ALIGNMENT) - entry.bytes();
        out.write_all(&vec![0; padding])?;
    }
    out.into_inner()?.sync_all()?;
    Ok(part.persist(target).map_err(std::io::Error::from)?)
}

fn read_header(file: &mut File) -> Result<Metadata> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    ensure!(length <= MOST_HEADER_BYTES, "its header is too long");
    let mut header = vec![0; length as usize];
    file.read_exact(&mut header)?;
    let metadata: Metadata = serde_json::from_slice(&header)?;
    let end = (metadata.data_len() as u64).saturating_add(8 + length);
    ensure!(end <= file.metadata()?.len(), "it ends too early");
    Ok(metadata)
}

impl<'a> Entry<'a> {
    fn new(name: String, source: &'a TensorInfo, precision: Precision) -> Result<Self> {
        let name = NAMES
            .iter()
            .fold(name, |name, (own, gguf)| name.replace(own, gguf));
        let kind = match (source.shape.len(), precision) {
            (2, Precision::EightBits) => GgmlDType::Q8_0,
            (2, Precision::FourBits) if SENSITIVE.iter().any(|part| name.contains(part)) => {
                GgmlDType::Q6K
            }
            (2, Precision::FourBits) => GgmlDType::Q4_0,
            _ => GgmlDType::F32,
        };
        let is_float = matches!(
            DType::try_from(source.dtype),
            Ok(DType::BF16 | DType::F16 | DType::F32)
        );
        ensure!(is_float, "its {name} is stored as {:?}", source.dtype);
        let columns = source.shape.last().copied().unwrap_or(1);
        ensure!(
            columns.is_multiple_of(kind.block_size()),
            "its {name} has the wrong size"
        );
        Ok(Self { name, source, kind })
    }

    fn bytes(&self) -> usize {
        self.source.shape.iter().product::<usize>() / self.kind.block_size() * self.kind.type_size()
    }
}

/// candle's writer needs all the tensors in memory at once.
fn gguf_header(entries: &[Entry<'_>]) -> Vec<u8> {
    let long = |number: usize| (number as u64).to_le_bytes();
    let mut header = [
        &b"GGUF"[..],
        &3_u32.to_le_bytes(),
        &long(entries.len()),
        &long(0),
    ]
    .concat();
    let mut offset = 0;
    for entry in entries {
        let kind: u32 = match entry.kind {
            GgmlDType::Q4_0 => 2,
            GgmlDType::Q8_0 => 8,
            GgmlDType::Q6K => 14,
            _ => 0,
        };
        header.extend(long(entry.name.len()));
        header.extend(entry.name.as_bytes());
        header.extend((entry.source.shape.len() as u32).to_le_bytes());
        header.extend(entry.source.shape.iter().rev().flat_map(|size| long(*size)));
        header.extend(kind.to_le_bytes());
        header.extend(long(offset));
        offset += entry.bytes().next_multiple_of(ALIGNMENT);
    }
    header.resize(header.len().next_multiple_of(ALIGNMENT), 0);
    header
}

fn quantized(bytes: &[u8], dtype: DType, kind: GgmlDType) -> Result<Vec<u8>> {
    let count = bytes.len() / dtype.size_in_bytes();
    let values =
        Tensor::from_raw_buffer(bytes, dtype, &[count], &Device::Cpu)?.to_dtype(DType::F32)?;
    if kind != GgmlDType::Q4_0 {
        return Ok(QTensor::quantize(&values, kind)?.data()?.into());
    }
    let values = values.to_vec1::<f32>()?;
    let mut blocks = Vec::new();
    vectorised(
        #[inline(always)]
        || {
            for group in values.as_chunks().0 {
                blocks.extend(q4_0_block(group));
            }
        },
    );
    Ok(blocks)
}

/// The usual way maps the largest value to -8. This tries several ends near it, fits a scale to each, and keeps the one
/// with the least error, in which large values count for more.
#[inline(always)]
fn q4_0_block(values: &[f32; GROUP]) -> [u8; 2 + GROUP / 2] {
    const TRIES: usize = 16;
    let mut extreme = 0.0_f32;
    let mut typical = 0.0;
    for value in values {
        typical += value.abs() / GROUP as f32;
        if value.abs() > extreme.abs() {
            extreme = *value;
        }
    }
    let level = |scaled: f32| (scaled.clamp(-8.0, 7.0) + ROUNDER) - ROUNDER;
    let inverse = if extreme.is_normal() {
        extreme.recip()
    } else {
        0.0
    };
    let inverses: [f32; TRIES] =
        std::array::from_fn(|index| -(6.8 + 0.15 * index as f32) * inverse);
    let (mut products, mut squares) = ([0.0; TRIES], [f32::MIN_POSITIVE; TRIES]);
    for value in values {
        let weight = typical + value.abs();
        for index in 0..TRIES {
            let level = level(value * inverses[index]);
            products[index] += weight * level * value;
            squares[index] += weight * level * level;
        }
    }
    let fit = |index: usize| products[index] * products[index] / squares[index];
    let best = (1..TRIES).fold(
        0,
        |best, index| if fit(index) > fit(best) { index } else { best },
    );
    let nibble = |value: f32| (level(value * inverses[best]) + 8.0 + ROUNDER).to_bits() as u8;
    let mut block = [0; 2 + GROUP / 2];
    block[..2].copy_from_slice(&f16::from_f32(products[best] / squares[best]).to_le_bytes());
    for index in 0..GROUP / 2 {
        block[2 + index] = nibble(values[index]) | nibble(values[index + GROUP / 2]) << 4;
    }
    block
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::local::tensors::Gguf;

    #[test]
    fn four_bits_lose_less_than_by_the_usual_rounding() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bell = || (0..6).map(|_| random.f32() - 0.5).sum::<f32>();
        let values = (0..64 * 256).map(|index| if index < GROUP { 0.0 } else { bell() });
        let weights = Tensor::from_vec(values.collect(), (64, 256), &Device::Cpu).unwrap();
        let names = [
            "model.layers.0.mlp.up_proj.weight",
            "model.embed_tokens.weight",
        ];
        let folder = tempfile::tempdir().unwrap();
        let [shard, target] = ["shard", "target"].map(|name| folder.path().join(name));
        candle_core::safetensors::save(
            &HashMap::from(names.map(|name| (name, weights.clone()))),
            &shard,
        )
        .unwrap();
        convert(&shard, &target, Precision::FourBits, &|_, _| Ok(())).unwrap();

        let error = |stored: QTensor| {
            let difference = (stored.dequantize(&Device::Cpu).unwrap() - &weights).unwrap();
            difference
                .sqr()
                .unwrap()
                .sum_all()
                .unwrap()
                .to_scalar::<f32>()
                .unwrap()
        };
        let content = Gguf::open(&target).unwrap().content;
        let read = |name| {
            content
                .tensor(&mut File::open(&target).unwrap(), name, &Device::Cpu)
                .unwrap()
        };
        let usual = error(QTensor::quantize(&weights, GgmlDType::Q4_0).unwrap());
        assert!(error(read("blk.0.ffn_up.weight")) < 0.95 * usual);
        assert!(error(read("token_embd.weight")) < 0.1 * usual);
    }
}
