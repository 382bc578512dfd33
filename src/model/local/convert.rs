//! Turns safetensors weights into a GGUF file at Q8_0, once.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use candle_core::quantized::{GgmlDType, QTensor, gguf_file};
use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device};
use rayon::prelude::*;

use crate::text;

/// A file that is being written changes more often than this.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);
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

/// The converted file in `folder`. It holds only tensors, with their rows in the original order. `on_begin` is called
/// if it has to be made.
pub(super) fn converted(
    shards: &[PathBuf],
    folder: &Path,
    on_begin: impl FnOnce(),
) -> Result<PathBuf> {
    let mut places = String::new();
    let mut states = String::new();
    for shard in shards {
        let found = shard.metadata()?;
        places += &dunce::canonicalize(shard)?.to_string_lossy();
        states += &format!("{} {:?} ", found.len(), found.modified()?);
    }
    let folder = folder.join(text::short_digest(&[&places]));
    let path = folder
        .join(text::short_digest(&[&states]))
        .with_extension("gguf");
    if !path.is_file() {
        on_begin();
        write(shards, &folder, &path)
            .with_context(|| format!("it cannot be converted into {}", folder.display()))?;
        remove_other_conversions(&folder, &path);
    }
    Ok(path)
}

fn write(shards: &[PathBuf], folder: &Path, path: &Path) -> Result<()> {
    // SAFETY: nothing of rtk's changes a model's files once they are whole.
    #[allow(unsafe_code)]
    let source = unsafe { MmapedSafetensors::multi(shards)? };
    let names: Vec<String> = source.tensors().into_iter().map(|(name, _)| name).collect();
    let convert = |name: &String| {
        let values = source.load(name, &Device::Cpu)?.to_dtype(DType::F32)?;
        let kind = if values.rank() == 2 {
            GgmlDType::Q8_0
        } else {
            GgmlDType::F32
        };
        let name = NAMES
            .iter()
            .fold(name.clone(), |name, (own, gguf)| name.replace(own, gguf));
        Ok((name, QTensor::quantize(&values, kind)?))
    };
    let tensors: Vec<_> = names.par_iter().map(convert).collect::<Result<_>>()?;
    let borrowed: Vec<_> = tensors
        .iter()
        .map(|(name, tensor)| (name.as_str(), tensor))
        .collect();

    std::fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    let mut writer = BufWriter::new(file.as_file());
    gguf_file::write(&mut writer, &[], &borrowed)?;
    writer.flush()?;
    drop(writer);
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Those of weights that have since been replaced, and those that were broken off.
fn remove_other_conversions(folder: &Path, current: &Path) {
    for path in folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
    {
        let changed = path.metadata().and_then(|found| found.modified());
        let is_abandoned =
            changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
        if path != current && (path.extension() == current.extension() || is_abandoned) {
            // One that stays costs only room.
            let _ = std::fs::remove_file(path);
        }
    }
}
