//! The forms in which weights are held: how each is made from a GGUF file's, and how it is multiplied.
//!
//! A block is one group of columns in one tile of rows. Its weights lie so that one instruction takes the same four
//! columns of several rows.

use std::array::{from_mut, from_ref};

use bytemuck::{Pod, Zeroable, cast};
use half::f16;

use super::activations::{GROUP, Group, TILE, Tile};
use super::kernels::{Kernel, Simd, each, prefetch};

const PREFETCH_BYTES: usize = 4096;

/// Four neighbouring columns of each row.
type Step = [[u8; 4]; TILE];
/// The bits of a 16-bit float for each row.
type Halves = [u16; TILE];

pub(super) trait Block: Pod + Send + Sync {
    /// How many groups a block of the file has, and how many bytes.
    const SOURCE: (usize, usize);

    /// Takes one block of the file as that row of as many of ours.
    fn set_row(blocks: &mut [Self], row: usize, source: &[u8]);

    fn row(&self, row: usize) -> [f32; GROUP];

    fn unpack<S: Simd>(&self, simd: S) -> Unpacked<S>;

    /// Adds each token's products to its sums.
    fn add<S: Simd, const TOKENS: usize>(
        simd: S,
        block: &Unpacked<S>,
        inputs: &[Group; TOKENS],
        sums: &mut [Tile; TOKENS],
    );
}

/// A block with a byte for each weight, and its scales as floats.
pub(super) struct Unpacked<S: Simd> {
    weights: [S::Bytes; 8],
    scales: [S::Floats; 2],
}

/// Adds the products of one tile of rows and each token to that token's sums.
pub(super) struct Multiply<'a, B> {
    pub(super) blocks: &'a [B],
    pub(super) inputs: &'a [Group],
    pub(super) sums: &'a mut [Tile],
}

impl<B: Block> Kernel for Multiply<'_, B> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self {
            blocks,
            inputs,
            sums,
        } = self;
        // A single token's sums stay in registers.
        if let [sum] = sums {
            let mut held = [*sum];
            let inputs = &inputs.as_chunks().0[..blocks.len()];
            for index in 0..blocks.len() {
                prefetch(&blocks[index], PREFETCH_BYTES);
                B::add(simd, &blocks[index].unpack(simd), &inputs[index], &mut held);
            }
            [*sum] = held;
            return;
        }
        let tokens = sums.len();
        let (fours, others) = sums.as_chunks_mut::<4>();
        for index in 0..blocks.len() {
            prefetch(&blocks[index], PREFETCH_BYTES);
            let block = blocks[index].unpack(simd);
            let (inputs, other_inputs) = inputs[index * tokens..][..tokens].as_chunks();
            for four in 0..fours.len() {
                B::add(simd, &block, &inputs[four], &mut fours[four]);
            }
            for token in 0..others.len() {
                B::add(
                    simd,
                    &block,
                    from_ref(&other_inputs[token]),
                    from_mut(&mut others[token]),
                );
            }
        }
    }
}

/// The low bits of the steps hold the group's first 16 columns, and the high bits the others.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Nibbles([Step; 4]);

impl Nibbles {
    #[inline(always)]
    fn set_row(&mut self, row: usize, pairs: &[u8]) {
        for (step, pairs) in self.0.iter_mut().zip(pairs.as_chunks().0) {
            step[row] = *pairs;
        }
    }

    fn at(&self, row: usize, column: usize) -> u8 {
        self.0[column / 4 % 4][row][column % 4] >> (column / 16 * 4) & 15
    }

    #[inline(always)]
    fn unpacked<S: Simd>(&self, simd: S) -> [S::Bytes; 8] {
        each!(step in 8 => simd.bits(cast(self.0[step % 4]), step as i32 / 4 * 4, 15, 0))
    }
}

/// A weight is its four bits less 8, times its row's scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q4_0 {
    nibbles: Nibbles,
    scales: Halves,
}

impl Block for Q4_0 {
    /// A scale, and nibbles that are paired as ours are.
    const SOURCE: (usize, usize) = (1, 18);

    #[inline(always)]
    fn set_row(blocks: &mut [Self], row: usize, source: &[u8]) {
        blocks[0].scales[row] = bits_at(source, 0);
        blocks[0].nibbles.set_row(row, &source[2..]);
    }

    fn row(&self, row: usize) -> [f32; GROUP] {
        let scale = widened(self.scales[row]);
        std::array::from_fn(|column| (f32::from(self.nibbles.at(row, column)) - 8.0) * scale)
    }

    #[inline(always)]
    fn unpack<S: Simd>(&self, simd: S) -> Unpacked<S> {
        Unpacked {
            weights: self.nibbles.unpacked(simd),
            scales: [simd.widen(&self.scales); 2],
        }
    }

    #[inline(always)]
    fn add<S: Simd, const TOKENS: usize>(
        simd: S,
        block: &Unpacked<S>,
        inputs: &[Group; TOKENS],
        sums: &mut [Tile; TOKENS],
    ) {
        let dots = simd.dot::<4, 8, TOKENS>(&block.weights, steps_of(inputs, 0));
        for token in 0..TOKENS {
            let input = &inputs[token];
            let dot = scaled(simd, dots[token], input.scale, input.four_bit_offset);
            add_product(simd, dot, block.scales[0], &mut sums[token]);
        }
    }
}

/// A weight is its four bits less 8, times its row's scale, less 8 times its shift.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q4K {
    nibbles: Nibbles,
    scales: Halves,
    shifts: Halves,
}

impl Block for Q4K {
    /// A unit for the groups' scales and one for their least values, six bits for each of these, and then the nibbles,
    /// with an even group in the low bits and the next in the high.
    const SOURCE: (usize, usize) = (8, 144);

    #[inline(always)]
    fn set_row(blocks: &mut [Self], row: usize, source: &[u8]) {
        let units = [0, 2].map(|at| widened(bits_at(source, at)));
        let packed = &source[4..16];
        for (group, block) in blocks.iter_mut().enumerate() {
            let [scale, depth] = [0, 4].map(|part| match group {
                0..4 => packed[group + part] & 63,
                _ => (packed[group + 4] >> part) & 15 | (packed[group - 4 + part] >> 6) << 4,
            });
            let scale = f16::from_f32(units[0] * f32::from(scale));
            let shift = units[1] * f32::from(depth) / 8.0 - scale.to_f32();
            block.scales[row] = scale.to_bits();
            block.shifts[row] = f16::from_f32(shift).to_bits();
            let bytes = &source[16 + group / 2 * GROUP..][..GROUP];
            let nibble = |column: usize| bytes[column] >> (group % 2 * 4) & 15;
            let pairs: [u8; 16] = std::array::from_fn(|at| nibble(at) | nibble(at + 16) << 4);
            block.nibbles.set_row(row, &pairs);
        }
    }

    fn row(&self, row: usize) -> [f32; GROUP] {
        let [scale, shift] = [self.scales[row], self.shifts[row]].map(widened);
        let weight = |nibble: u8| (f32::from(nibble) - 8.0) * scale - 8.0 * shift;
        std::array::from_fn(|column| weight(self.nibbles.at(row, column)))
    }

    #[inline(always)]
    fn unpack<S: Simd>(&self, simd: S) -> Unpacked<S> {
        Unpacked {
            weights: self.nibbles.unpacked(simd),
            scales: [simd.widen(&self.scales), simd.widen(&self.shifts)],
        }
    }

    #[inline(always)]
    fn add<S: Simd, const TOKENS: usize>(
        simd: S,
        block: &Unpacked<S>,
        inputs: &[Group; TOKENS],
        sums: &mut [Tile; TOKENS],
    ) {
        Q4_0::add(simd, block, inputs, sums);
        for token in 0..TOKENS {
            add_product(
                simd,
                simd.splat(inputs[token].four_bit_offset),
                block.scales[1],
                &mut sums[token],
            );
        }
    }
}

/// A weight is its six bits less 32, times the scale of its half of the group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q6K {
    low: Nibbles,
    /// For each half, the two high bits of its four steps.
    high: [Step; 2],
    scales: [Halves; 2],
}

impl Block for Q6K {
    /// 128 bytes of low bits and 64 of high bits, a signed byte to scale each half of a group, and a unit for those.
    const SOURCE: (usize, usize) = (8, 210);

    #[inline(always)]
    fn set_row(blocks: &mut [Self], row: usize, source: &[u8]) {
        let unit = widened(bits_at(source, 208));
        // Four columns at once.
        let word = |at: usize| u32::from_le_bytes(source[at..].as_chunks().0[0]);
        for (group, block) in blocks.iter_mut().enumerate() {
            let (four, within) = (group / 4, group % 4);
            let low = |step: usize| {
                word(four * 64 + within % 2 * 32 + step * 4) >> (within / 2 * 4) & 0x0f0f_0f0f
            };
            let high = |step: usize| word(128 + four * 32 + step * 4) >> (within * 2) & 0x0303_0303;
            for step in 0..4 {
                block.low.0[step][row] = (low(step) | low(step + 4) << 4).to_le_bytes();
            }
            for half in 0..2 {
                let packed = (0..4).fold(0, |all, step| all | high(half * 4 + step) << (step * 2));
                block.high[half][row] = packed.to_le_bytes();
                let scale = unit * f32::from(source[192 + group * 2 + half].cast_signed());
                block.scales[half][row] = f16::from_f32(scale).to_bits();
            }
        }
    }

    fn row(&self, row: usize) -> [f32; GROUP] {
        std::array::from_fn(|column| {
            let high = self.high[column / 16][row][column % 4] >> (column / 4 % 4 * 2) & 3;
            let weight = f32::from(self.low.at(row, column) | high << 4) - 32.0;
            weight * widened(self.scales[column / 16][row])
        })
    }

    #[inline(always)]
    fn unpack<S: Simd>(&self, simd: S) -> Unpacked<S> {
        let low = self.low.unpacked(simd);
        Unpacked {
            weights: each!(step in 8 => {
                let high = simd.bits(cast(self.high[step / 4]), step as i32 % 4 * 2, 3, 4);
                simd.or(low[step], high)
            }),
            scales: each!(half in 2 => simd.widen(&self.scales[half])),
        }
    }

    #[inline(always)]
    fn add<S: Simd, const TOKENS: usize>(
        simd: S,
        block: &Unpacked<S>,
        inputs: &[Group; TOKENS],
        sums: &mut [Tile; TOKENS],
    ) {
        for half in 0..2 {
            let dots = simd
                .dot::<6, 4, TOKENS>(&block.weights.as_chunks().0[half], steps_of(inputs, half));
            for token in 0..TOKENS {
                let input = &inputs[token];
                let dot = scaled(simd, dots[token], input.scale, input.six_bit_offsets[half]);
                add_product(simd, dot, block.scales[half], &mut sums[token]);
            }
        }
    }
}

/// A weight is its signed byte times its row's scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q8_0 {
    steps: [Step; 8],
    scales: Halves,
}

impl Block for Q8_0 {
    /// A scale, and the bytes.
    const SOURCE: (usize, usize) = (1, 34);

    #[inline(always)]
    fn set_row(blocks: &mut [Self], row: usize, source: &[u8]) {
        blocks[0].scales[row] = bits_at(source, 0);
        for (step, bytes) in blocks[0].steps.iter_mut().zip(source[2..].as_chunks().0) {
            step[row] = *bytes;
        }
    }

    fn row(&self, row: usize) -> [f32; GROUP] {
        let scale = widened(self.scales[row]);
        std::array::from_fn(|column| {
            f32::from(self.steps[column / 4][row][column % 4].cast_signed()) * scale
        })
    }

    #[inline(always)]
    fn unpack<S: Simd>(&self, simd: S) -> Unpacked<S> {
        Unpacked {
            weights: each!(step in 8 => cast(self.steps[step])),
            scales: [simd.widen(&self.scales); 2],
        }
    }

    #[inline(always)]
    fn add<S: Simd, const TOKENS: usize>(
        simd: S,
        block: &Unpacked<S>,
        inputs: &[Group; TOKENS],
        sums: &mut [Tile; TOKENS],
    ) {
        let dots = simd.dot::<8, 8, TOKENS>(&block.weights, steps_of(inputs, 0));
        for token in 0..TOKENS {
            let input = &inputs[token];
            let offset = input.four_bit_offset * (S::SIGNED_BIAS / 8.0);
            let dot = scaled(simd, dots[token], input.scale, offset);
            add_product(simd, dot, block.scales[0], &mut sums[token]);
        }
    }
}

/// Of each token, the run of so many steps that has this index.
#[inline(always)]
fn steps_of<const STEPS: usize, const TOKENS: usize>(
    inputs: &[Group; TOKENS],
    index: usize,
) -> [&[i32; STEPS]; TOKENS] {
    let mut all = [&[0; STEPS]; TOKENS];
    for token in 0..TOKENS {
        all[token] = &inputs[token].steps.as_chunks().0[index];
    }
    all
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, a: S::Floats, b: S::Floats, sum: &mut Tile) {
    *sum = cast(simd.mul_add(a, b, cast(*sum)));
}

#[inline(always)]
fn scaled<S: Simd>(simd: S, dot: S::Floats, scale: f32, offset: f32) -> S::Floats {
    simd.mul_add(dot, simd.splat(scale), simd.splat(offset))
}

#[inline(always)]
fn bits_at(source: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([source[at], source[at + 1]])
}

fn widened(bits: u16) -> f32 {
    f16::from_bits(bits).to_f32()
}
