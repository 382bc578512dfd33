//! A matrix of weights, laid out as the kernels read it. It is held once, and in no other form.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use candle_core::Device;
use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::{GgmlDType, QTensor};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::activations::{Activations, GROUP, Quantized, TILE, Tile};
use super::blocks::{Block, Multiply, Q4_0, Q4K, Q6K, Q8_0};
use super::kernels;

/// Evaluates `$body` with `$block` as the type in which tensors of this kind are held.
macro_rules! held_as {
    ($kind:expr, $block:ident => $body:expr) => {
        match $kind {
            GgmlDType::Q4_0 => held_as!(@ Q4_0, $block, $body),
            GgmlDType::Q4K => held_as!(@ Q4K, $block, $body),
            GgmlDType::Q6K => held_as!(@ Q6K, $block, $body),
            _ => held_as!(@ Q8_0, $block, $body),
        }
    };
    (@ $form:ty, $block:ident, $body:expr) => {{
        type $block = $form;
        $body
    }};
}

/// Of a GGUF tensor. Q4_0, Q4_K, Q6_K and Q8_0 keep their values, and any other kind is rounded to Q8_0.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    kind: GgmlDType,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

pub(super) struct Matrix {
    pub(super) layout: Layout,
    /// All of a model's matrices share it, so that it can be made of large pages.
    memory: Arc<MmapMut>,
    /// Tile by tile. The last is filled up with rows of zeros.
    bytes: Range<usize>,
}

impl Layout {
    pub(super) fn new(kind: GgmlDType, rows: usize, columns: usize) -> Result<Self> {
        ensure!(
            rows > 0 && columns > 0 && columns.is_multiple_of(kind.block_size().max(GROUP)),
            "it has a matrix of {rows} by {columns}"
        );
        Ok(Self {
            kind,
            rows,
            columns,
        })
    }

    pub(super) fn row_bytes_in_file(self) -> usize {
        (self.columns / self.kind.block_size()).saturating_mul(self.kind.type_size())
    }

    pub(super) fn tile_bytes(self) -> usize {
        self.columns / GROUP * held_as!(self.kind, B => size_of::<B>())
    }

    pub(super) fn bytes(self) -> usize {
        self.rows.div_ceil(TILE) * self.tile_bytes()
    }

    /// `rows` are up to a tile's, as they are in the file.
    pub(super) fn fill_tile(self, rows: &[u8], tile: &mut [u8]) -> Result<()> {
        let count = rows.len() / self.row_bytes_in_file();
        let rounded;
        let rows = match self.kind {
            GgmlDType::Q4_0 | GgmlDType::Q4K | GgmlDType::Q6K | GgmlDType::Q8_0 => rows,
            kind => {
                let stored =
                    qtensor_from_ggml(kind, rows, vec![count, self.columns], &Device::Cpu)?;
                rounded = QTensor::quantize(&stored.dequantize(&Device::Cpu)?, GgmlDType::Q8_0)?;
                &rounded.data()?
            }
        };
        held_as!(self.kind, B => set_rows::<B>(cast_slice_mut(tile), rows, count));
        Ok(())
    }
}

fn set_rows<B: Block>(tile: &mut [B], rows: &[u8], count: usize) {
    let (groups, bytes) = B::SOURCE;
    let row_bytes = rows.len() / count;
    for (index, blocks) in tile.chunks_exact_mut(groups).enumerate() {
        for row in 0..count.min(TILE) {
            B::set_row(
                blocks,
                row,
                &rows[row * row_bytes + index * bytes..][..bytes],
            );
        }
    }
}

impl Matrix {
    pub(super) fn new(layout: Layout, memory: Arc<MmapMut>, start: usize) -> Self {
        Self {
            layout,
            memory,
            bytes: start..start + layout.bytes(),
        }
    }

    fn tile<B: Block>(&self, index: usize) -> &[B] {
        let groups = self.layout.columns / GROUP;
        &cast_slice(&self.memory[self.bytes.clone()])[index * groups..][..groups]
    }

    /// `sums` are every token's tile at this index.
    pub(super) fn add_tile_product(&self, index: usize, input: &Quantized, sums: &mut [Tile]) {
        held_as!(self.layout.kind, B => kernels::run(Multiply {
            blocks: self.tile::<B>(index),
            inputs: &input.groups,
            sums,
        }));
    }

    pub(super) fn add_product(&self, input: &Quantized, sums: &mut Activations) {
        let tiles = sums.tiles.par_chunks_mut(input.tokens).enumerate();
        tiles.for_each(|(index, sums)| self.add_tile_product(index, input, sums));
    }

    pub(super) fn times(&self, input: &Quantized) -> Activations {
        let mut product = Activations::zeros(input.tokens, self.layout.rows);
        self.add_product(input, &mut product);
        product
    }

    pub(super) fn row(&self, index: usize) -> Vec<f32> {
        held_as!(self.layout.kind, B => {
            let blocks = self.tile::<B>(index / TILE).iter();
            blocks.flat_map(|block| block.row(index % TILE)).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Tensor;

    use super::*;
    use crate::local::kernels::Processor;

    const ROWS: usize = TILE - 3;
    const COLUMNS: usize = 512;

    /// The first token's values are all alike and the first row is at the top of its range, where a narrow sum would overflow.
    fn drawn(rows: usize, random: &mut fastrand::Rng) -> Vec<f32> {
        let value = |index: usize| match index {
            0..COLUMNS if index.is_multiple_of(TILE) && rows == ROWS => -0.5,
            0..COLUMNS => 0.49,
            _ => random.f32() - 0.5,
        };
        (0..rows * COLUMNS).map(value).collect()
    }

    /// As the kernels get them, so that what is left of a product's error is theirs.
    fn rounded(input: &Quantized, token: usize) -> Vec<f32> {
        let groups = input.groups[token..].iter().step_by(input.tokens);
        let values = groups.flat_map(|group| {
            let bytes: [i8; GROUP] = bytemuck::cast(group.steps);
            bytes.map(|byte| f32::from(byte) * group.scale)
        });
        values.collect()
    }

    #[test]
    fn each_kind_of_tensor_keeps_its_values_and_multiplies_as_they_do_on_every_processor() {
        let random = &mut fastrand::Rng::with_seed(1);
        let weights = Tensor::from_vec(drawn(ROWS, random), (ROWS, COLUMNS), &Device::Cpu).unwrap();
        for kind in [
            GgmlDType::Q8_0,
            GgmlDType::Q4_0,
            GgmlDType::Q4K,
            GgmlDType::Q6K,
            GgmlDType::Q5K,
            GgmlDType::F16,
        ] {
            let stored = QTensor::quantize(&weights, kind).unwrap();
            let expected = stored.dequantize(&Device::Cpu).unwrap();
            let expected = expected.to_vec2::<f32>().unwrap();
            let layout = Layout::new(kind, ROWS, COLUMNS).unwrap();
            let mut memory = MmapMut::map_anon(layout.bytes()).unwrap();
            layout
                .fill_tile(&stored.data().unwrap(), &mut memory)
                .unwrap();
            let matrix = Matrix::new(layout, Arc::new(memory), 0);
            for (index, row) in expected.iter().enumerate() {
                let mut pairs = matrix.row(index).into_iter().zip(row);
                assert!(
                    pairs.all(|(own, value)| (own - value).abs() < 0.003),
                    "{kind:?}"
                );
            }
            for (processor, tokens) in Processor::supported()
                .into_iter()
                .flat_map(|one| [(one, 1), (one, 7)])
            {
                let values = drawn(tokens, random);
                let input = Quantized::of(&values, tokens);
                let mut sums = vec![[1.0; TILE]; tokens];
                held_as!(kind, B => processor.run(Multiply {
                    blocks: matrix.tile::<B>(0),
                    inputs: &input.groups,
                    sums: &mut sums,
                }));
                for (token, (drawn, sums)) in values.chunks(COLUMNS).zip(sums).enumerate() {
                    let values = &rounded(&input, token);
                    assert!(drawn.iter().zip(values).all(|(a, b)| (a - b).abs() < 0.002));
                    for (index, sum) in sums.iter().take(ROWS).enumerate() {
                        let row = matrix.row(index);
                        let product: f32 = row.iter().zip(values).map(|(a, b)| a * b).sum();
                        assert!(
                            (sum - 1.0 - product).abs() < 0.002,
                            "{kind:?} on {processor:?}"
                        );
                    }
                }
            }
        }
    }
}
