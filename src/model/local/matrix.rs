//! A matrix of weights, laid out as the kernels read it. It is held once, and in no other form.

use std::io::Read;

use anyhow::{Result, ensure};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use candle_core::Device;
use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::{GgmlDType, QTensor};
use half::f16;
use memmap2::MmapMut;
use rayon::prelude::*;

use super::kernels::{BEST, ByteBlock, GROUP, Input, LANES, NibbleBlock};

/// A file is read in stripes of so many tiles, each of 16 rows.
const STRIPE_TILES: usize = 16;
/// Less work than this is not worth handing to another thread.
const LEAST_GROUPS: usize = 512;

pub(super) struct Matrix {
    pub(super) rows: usize,
    /// In a row.
    groups: usize,
    precision: Precision,
    /// Tile by tile. The last is filled up with rows of zeros.
    blocks: MmapMut,
}

#[derive(Clone, Copy)]
enum Precision {
    Bytes,
    Nibbles,
}

/// Several tokens' values, rounded to bytes.
pub(super) struct Rounded {
    tokens: usize,
    inputs: Vec<Input>,
}

impl Rounded {
    /// `values` holds one token after another.
    pub(super) fn of(values: &[f32], tokens: usize) -> Self {
        let (groups, _) = values.as_chunks::<GROUP>();
        let of_token = groups.len() / tokens;
        let places = (0..groups.len()).into_par_iter().with_min_len(LEAST_GROUPS);
        let inputs =
            places.map(|place| Input::of(&groups[place % tokens * of_token + place / tokens]));
        Self {
            tokens,
            inputs: inputs.collect(),
        }
    }
}

impl Matrix {
    /// From a GGUF tensor's data. Q8_0, Q4_0 and Q4_K keep their values, and any other kind is rounded to Q8_0.
    pub(super) fn read(
        file: &mut impl Read,
        kind: GgmlDType,
        rows: usize,
        columns: usize,
    ) -> Result<Self> {
        ensure!(
            rows > 0 && columns > 0 && columns.is_multiple_of(kind.block_size().max(GROUP)),
            "it has a matrix of {rows} by {columns}"
        );
        let groups = columns / GROUP;
        let (precision, block_bytes) = match kind {
            GgmlDType::Q4_0 | GgmlDType::Q4K => (Precision::Nibbles, size_of::<NibbleBlock>()),
            _ => (Precision::Bytes, size_of::<ByteBlock>()),
        };
        let tile_bytes = groups * block_bytes;
        let mut blocks = MmapMut::map_anon(rows.div_ceil(LANES) * tile_bytes)?;
        // Large pages load and read faster. Without them it works all the same.
        #[cfg(target_os = "linux")]
        let _ = blocks.advise(memmap2::Advice::HugePage);

        let row_bytes = columns / kind.block_size() * kind.type_size();
        let mut stripe = Vec::new();
        for (index, tiles) in blocks.chunks_mut(STRIPE_TILES * tile_bytes).enumerate() {
            let rows_left = rows - index * STRIPE_TILES * LANES;
            stripe.resize(rows_left.min(STRIPE_TILES * LANES) * row_bytes, 0);
            file.read_exact(&mut stripe)?;
            let pairs = stripe
                .par_chunks(LANES * row_bytes)
                .zip(tiles.par_chunks_mut(tile_bytes));
            pairs.try_for_each(|(data, tile)| lay_out(kind, data, columns, tile))?;
        }
        Ok(Self {
            rows,
            groups,
            precision,
            blocks,
        })
    }

    fn tile<Block: Pod>(&self, index: usize) -> &[Block] {
        &cast_slice(&self.blocks)[index * self.groups..][..self.groups]
    }

    /// Each token's products with the rows, one token after another.
    pub(super) fn times(&self, values: &Rounded) -> Vec<f32> {
        let Rounded { tokens, inputs } = values;
        let mut sums = vec![[0.0; LANES]; self.rows.div_ceil(LANES) * tokens];
        let tiles = sums.par_chunks_mut(*tokens).enumerate();
        tiles.for_each(|(index, sums)| match self.precision {
            Precision::Bytes => BEST.multiply_bytes(self.tile(index), inputs, sums),
            Precision::Nibbles => BEST.multiply_nibbles(self.tile(index), inputs, sums),
        });
        let mut products = Vec::with_capacity(sums.len() * LANES);
        for token in 0..*tokens {
            for tile in sums[token..].iter().step_by(*tokens) {
                products.extend(tile);
            }
            products.truncate((token + 1) * self.rows);
        }
        products
    }

    pub(super) fn row(&self, index: usize) -> Vec<f32> {
        let (tile, lane) = (index / LANES, index % LANES);
        let widened = |bits: u16| f16::from_bits(bits).to_f32();
        let mut row = Vec::with_capacity(self.groups * GROUP);
        match self.precision {
            Precision::Bytes => {
                for block in self.tile::<ByteBlock>(tile) {
                    let scale = widened(block.scales[lane]);
                    let bytes = block.steps.iter().flat_map(|step| step[lane]);
                    row.extend(bytes.map(|byte| f32::from(byte.cast_signed()) * scale));
                }
            }
            Precision::Nibbles => {
                for block in self.tile::<NibbleBlock>(tile) {
                    let [scale, offset] = [block.scales[lane], block.offsets[lane]].map(widened);
                    let pairs = block.steps.iter().flat_map(|step| step[lane]);
                    let nibbles = pairs
                        .clone()
                        .map(|pair| pair & 15)
                        .chain(pairs.map(|pair| pair >> 4));
                    row.extend(nibbles.map(|nibble| f32::from(nibble) * scale + offset));
                }
            }
        }
        row
    }
}

/// `data` holds up to 16 rows, as in the file.
fn lay_out(kind: GgmlDType, data: &[u8], columns: usize, tile: &mut [u8]) -> Result<()> {
    let rows = data.chunks_exact(columns / kind.block_size() * kind.type_size());
    let lay_out_row = match kind {
        GgmlDType::Q8_0 => lay_out_q8_0,
        GgmlDType::Q4_0 => lay_out_q4_0,
        GgmlDType::Q4K => lay_out_q4_k,
        _ => {
            let values = qtensor_from_ggml(kind, data, vec![rows.len(), columns], &Device::Cpu)?
                .dequantize(&Device::Cpu)?;
            return lay_out(
                GgmlDType::Q8_0,
                &QTensor::quantize(&values, GgmlDType::Q8_0)?.data()?,
                columns,
                tile,
            );
        }
    };
    for (lane, row) in rows.enumerate() {
        lay_out_row(row, lane, tile);
    }
    Ok(())
}

/// A block there is a scale and 32 signed bytes.
fn lay_out_q8_0(row: &[u8], lane: usize, tile: &mut [u8]) {
    for ([low, high, bytes @ ..], block) in row
        .as_chunks::<34>()
        .0
        .iter()
        .zip(cast_slice_mut::<_, ByteBlock>(tile))
    {
        block.scales[lane] = u16::from_le_bytes([*low, *high]);
        for (step, bytes) in block.steps.iter_mut().zip(bytes.as_chunks().0) {
            step[lane] = *bytes;
        }
    }
}

/// A block there is a scale and 32 nibbles, paired as ours are, that count from -8.
fn lay_out_q4_0(row: &[u8], lane: usize, tile: &mut [u8]) {
    for ([low, high, pairs @ ..], block) in row
        .as_chunks::<18>()
        .0
        .iter()
        .zip(cast_slice_mut::<_, NibbleBlock>(tile))
    {
        let scale = f16::from_le_bytes([*low, *high]);
        block.scales[lane] = scale.to_bits();
        block.offsets[lane] = f16::from_f32(-8.0 * scale.to_f32()).to_bits();
        for (step, pairs) in block.steps.iter_mut().zip(pairs.as_chunks().0) {
            step[lane] = *pairs;
        }
    }
}

/// A block there has eight groups: a unit for their scales and one for their offsets, six bits for each of these, and
/// then the nibbles, with an even group in the low bits and the next in the high.
fn lay_out_q4_k(row: &[u8], lane: usize, tile: &mut [u8]) {
    for (source, blocks) in row
        .as_chunks::<144>()
        .0
        .iter()
        .zip(cast_slice_mut::<_, NibbleBlock>(tile).chunks_exact_mut(8))
    {
        let units = [0, 2].map(|at| f16::from_le_bytes([source[at], source[at + 1]]).to_f32());
        let packed = &source[4..16];
        let (words, _) = source[16..].as_chunks::<4>();
        for (group, block) in blocks.iter_mut().enumerate() {
            let [scale, offset] = [0, 4].map(|part| match group {
                0..4 => packed[group + part] & 63,
                _ => (packed[group + 4] >> part) & 15 | (packed[group - 4 + part] >> 6) << 4,
            });
            block.scales[lane] = f16::from_f32(units[0] * f32::from(scale)).to_bits();
            block.offsets[lane] = f16::from_f32(-units[1] * f32::from(offset)).to_bits();
            let nibbles = |word: usize| {
                (u32::from_le_bytes(words[group / 2 * 8 + word]) >> (group % 2 * 4)) & 0x0f0f_0f0f
            };
            for (index, step) in block.steps.iter_mut().enumerate() {
                step[lane] = (nibbles(index) | nibbles(index + 4) << 4).to_le_bytes();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use candle_core::Tensor;

    use super::*;

    #[test]
    fn each_kind_of_tensor_keeps_its_values_and_multiplies_as_they_do() {
        let (rows, columns, tokens) = (STRIPE_TILES * LANES + 3, 256, 2);
        let mut random = fastrand::Rng::with_seed(1);
        let mut drawn = |count| Vec::from_iter((0..count).map(|_| random.f32() - 0.5));
        let weights =
            Tensor::from_vec(drawn(rows * columns), (rows, columns), &Device::Cpu).unwrap();
        let values = drawn(tokens * columns);
        for kind in [
            GgmlDType::Q8_0,
            GgmlDType::Q4_0,
            GgmlDType::Q4K,
            GgmlDType::Q6K,
            GgmlDType::F16,
        ] {
            let stored = QTensor::quantize(&weights, kind).unwrap();
            let expected = stored
                .dequantize(&Device::Cpu)
                .unwrap()
                .to_vec2::<f32>()
                .unwrap();
            let matrix = Matrix::read(&mut &*stored.data().unwrap(), kind, rows, columns).unwrap();
            let products = matrix.times(&Rounded::of(&values, tokens));
            assert_eq!(products.len(), tokens * rows);
            for (index, row) in expected.iter().enumerate() {
                assert!(
                    matrix
                        .row(index)
                        .iter()
                        .zip(row)
                        .all(|(own, value)| (own - value).abs() < 0.003),
                    "{kind:?}"
                );
                for (token, values) in values.chunks(columns).enumerate() {
                    let product: f32 = row
                        .iter()
                        .zip(values)
                        .map(|(weight, value)| weight * value)
                        .sum();
                    assert!(
                        (products[token * rows + index] - product).abs() < 0.04,
                        "{kind:?}"
                    );
                }
            }
        }
    }
}
