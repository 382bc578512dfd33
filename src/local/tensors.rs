//! Reads a model's tensors from its GGUF files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail, ensure};
use candle_core::Device;
use candle_core::quantized::gguf_file::{Content, TensorInfo};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::activations::TILE;
use super::matrix::{Layout, Matrix};

/// A thread reads about so much of a file at a time.
const STRIPE_BYTES: usize = 8 << 20;
/// Each matrix begins on a line of the processor's cache.
const ALIGNMENT: usize = 64;

/// Told the bytes so far and the bytes in all. An error ends the work.
pub(super) type OnProgress<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

pub(super) struct Gguf {
    path: PathBuf,
    pub(super) content: Content,
}

/// Those that have not been taken yet, by their names without `.weight`.
#[derive(Default)]
pub(super) struct Tensors {
    vectors: BTreeMap<String, Vec<f32>>,
    matrices: BTreeMap<String, Matrix>,
}

/// Some of a matrix's rows, in whole tiles or to its end.
struct Stripe<'a> {
    path: &'a Path,
    offset: u64,
    layout: Layout,
    rows: usize,
    tiles: &'a mut [u8],
}

impl Gguf {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut start = BufReader::new(file);
        ensure!(
            start.fill_buf()?.starts_with(b"GGUF"),
            "it is not a GGUF file"
        );
        let content = Content::read(&mut start).context("its header is cut short or damaged")?;
        let mut total = content.tensor_data_offset;
        for info in content.tensor_infos.values() {
            let bytes = bytes_of(info);
            total = total.saturating_add(bytes);
            let end =
                (content.tensor_data_offset.saturating_add(info.offset)).saturating_add(bytes);
            ensure!(end.max(total) <= length, "it ends too early");
        }
        Ok(Self {
            path: path.into(),
            content,
        })
    }
}

fn bytes_of(info: &TensorInfo) -> u64 {
    let sizes = info.shape.dims().iter();
    let values = sizes.fold(1_u64, |values, size| values.saturating_mul(*size as u64));
    let kind = info.ggml_dtype;
    (values / kind.block_size() as u64).saturating_mul(kind.type_size() as u64)
}

impl Tensors {
    pub(super) fn read(files: &[Gguf], on_progress: OnProgress<'_>) -> Result<Self> {
        let mut tensors = Self::default();
        let mut matrices = Vec::new();
        for Gguf { path, content } in files {
            let mut file = File::open(path)?;
            for (name, info) in &content.tensor_infos {
                let name = name.trim_end_matches(".weight").to_owned();
                if let Ok((rows, columns)) = info.shape.dims2() {
                    let layout = Layout::new(info.ggml_dtype, rows, columns)?;
                    matrices.push((path, content.tensor_data_offset + info.offset, name, layout));
                } else {
                    let stored = info.read(&mut file, content.tensor_data_offset, &Device::Cpu)?;
                    let values = stored.dequantize(&Device::Cpu)?.to_vec1();
                    let values =
                        values.with_context(|| format!("its {name} has the wrong size"))?;
                    tensors.vectors.insert(name, values);
                }
            }
        }
        // A disk is quickest when it is read in order.
        matrices.sort_by_key(|(path, offset, ..)| (*path, *offset));

        let room = |layout: Layout| layout.bytes().next_multiple_of(ALIGNMENT);
        let total: usize = matrices.iter().map(|(.., layout)| room(*layout)).sum();
        let mut memory = MmapMut::map_anon(total).context("there is too little memory for it")?;
        // Large pages load and read faster. Without them it works all the same.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);

        let mut unassigned = &mut memory[..];
        let mut stripes = Vec::new();
        for (path, offset, _, layout) in &matrices {
            let own;
            (own, unassigned) = unassigned.split_at_mut(room(*layout));
            stripes.extend(Stripe::all(
                path,
                *offset,
                *layout,
                &mut own[..layout.bytes()],
            ));
        }
        let done = AtomicU64::default();
        stripes.into_iter().par_bridge().try_for_each(|stripe| {
            let bytes = stripe.tiles.len() as u64;
            stripe.read()?;
            on_progress(
                done.fetch_add(bytes, Ordering::Relaxed) + bytes,
                total as u64,
            )
        })?;

        let memory = Arc::new(memory);
        let mut start = 0;
        for (.., name, layout) in matrices {
            tensors
                .matrices
                .insert(name, Matrix::new(layout, memory.clone(), start));
            start += room(layout);
        }
        Ok(tensors)
    }

    pub(super) fn has_matrix(&self, name: &str) -> bool {
        self.matrices.contains_key(name)
    }

    pub(super) fn vector(&mut self, name: &str, length: usize) -> Result<Vec<f32>> {
        let vector = self.vectors.remove(name);
        let vector = vector.with_context(|| format!("it lacks {name}"))?;
        ensure!(vector.len() == length, "its {name} has the wrong size");
        Ok(vector)
    }

    /// With no `rows`, any number will do.
    pub(super) fn matrix(
        &mut self,
        name: &str,
        rows: Option<usize>,
        columns: usize,
    ) -> Result<Matrix> {
        let matrix = self.matrices.remove(name);
        let matrix = matrix.with_context(|| format!("it lacks {name}"))?;
        let layout = matrix.layout;
        ensure!(
            rows.is_none_or(|rows| rows == layout.rows) && columns == layout.columns,
            "its {name} has the wrong size"
        );
        Ok(matrix)
    }

    /// A model with parts that the decoder does not know would run, and write nonsense.
    pub(super) fn ensure_all_are_taken(&self) -> Result<()> {
        let mut names = self.matrices.keys().chain(self.vectors.keys());
        // Older safetensors store these, which follow from the dimensions.
        match names.find(|name| !name.ends_with("inv_freq")) {
            Some(name) => bail!("it has {name}, which rtk has no use for"),
            None => Ok(()),
        }
    }
}

impl<'a> Stripe<'a> {
    fn all(
        path: &'a Path,
        offset: u64,
        layout: Layout,
        memory: &'a mut [u8],
    ) -> impl Iterator<Item = Self> {
        let tiles = STRIPE_BYTES.div_ceil(layout.tile_bytes());
        let stripes = memory.chunks_mut(tiles * layout.tile_bytes());
        let first_rows = (0..).step_by(tiles * TILE);
        stripes.zip(first_rows).map(move |(memory, first)| Self {
            path,
            offset: offset + (first * layout.row_bytes_in_file()) as u64,
            layout,
            rows: (layout.rows - first).min(tiles * TILE),
            tiles: memory,
        })
    }

    fn read(self) -> Result<()> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let mut rows = Vec::new();
        for (index, tile) in self.tiles.chunks_mut(self.layout.tile_bytes()).enumerate() {
            let count = (self.rows - index * TILE).min(TILE);
            rows.resize(count * self.layout.row_bytes_in_file(), 0);
            file.read_exact(&mut rows)?;
            self.layout.fill_tile(&rows, tile)?;
        }
        Ok(())
    }
}
