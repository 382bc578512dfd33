//! The three inner loops of the embedded model, for each kind of processor.
//!
//! They are our own because candle's quick ones keep a second copy of the weights. All work on 16 results at once, one
//! in each lane, so that no sum is ever taken across a vector.
#![allow(unsafe_code)]

/// A loop over `0..8` or `0..16`, written out. Left as a loop, it may keep its vectors in memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! unrolled {
    ([$value:expr; for $index:ident in 0..8]) => { unrolled!(@array $value, $index, 0 1 2 3 4 5 6 7) };
    ([$value:expr; for $index:ident in 0..16]) => {
        unrolled!(@array $value, $index, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (for $index:ident in 0..8 $body:block) => { unrolled!(@each $body, $index, 0 1 2 3 4 5 6 7) };
    (@array $value:expr, $index:ident, $($number:literal)*) => { [$({ let $index: usize = $number; $value }),*] };
    (@each $body:block, $index:ident, $($number:literal)*) => { $({ let $index: usize = $number; $body })* };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

pub(super) const LANES: usize = 16;
/// So many columns share a scale.
pub(super) const GROUP: usize = 32;

pub(super) type Floats = [f32; LANES];
/// The bits of 16-bit floats.
pub(super) type Halves = [u16; LANES];
pub(super) type Square = [Halves; LANES];
/// Four neighbouring columns of each lane's row, which one instruction multiplies and adds.
type Step = [[u8; 4]; LANES];

/// One group of 16 rows. A weight is its signed byte times its row's scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ByteBlock {
    pub(super) steps: [Step; 8],
    pub(super) scales: Halves,
}

/// One group of 16 rows. A weight is its four bits times its row's scale, plus the offset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NibbleBlock {
    /// The low bits hold the group's first 16 columns, and the high bits the others.
    pub(super) steps: [Step; 4],
    pub(super) scales: Halves,
    pub(super) offsets: Halves,
}

/// One group of one token's values.
#[derive(Clone, Copy, Default)]
pub(super) struct Input {
    /// Four signed bytes each, none of them -128.
    steps: [i32; 8],
    scale: f32,
    /// Of the values as they are rounded.
    sum: f32,
}

impl Input {
    pub(super) fn of(values: &[f32; GROUP]) -> Self {
        // Adding this leaves the nearest whole number in a float's low bits. `round` is a call on some processors.
        const ROUNDER: f32 = 12_582_912.0;
        let largest = values
            .iter()
            .fold(0, |largest, value| value.abs().to_bits().max(largest));
        let scale = f32::from_bits(largest) / 127.0;
        let inverse = if scale.is_normal() {
            scale.recip()
        } else {
            0.0
        };
        let mut bytes = [0_i8; GROUP];
        let mut total = 0;
        for (byte, value) in paired(bytes.iter_mut(), values.iter()) {
            *byte = (value * inverse + ROUNDER).to_bits() as i8;
            total += i32::from(*byte);
        }
        Self {
            steps: bytemuck::cast(bytes),
            scale,
            sum: scale * total as f32,
        }
    }
}

/// Only [`Kernels::supported`] makes one, so its functions use no instruction that this processor lacks.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    multiply_bytes: unsafe fn(&[ByteBlock], &[Input], &mut [Floats]),
    multiply_nibbles: unsafe fn(&[NibbleBlock], &[Input], &mut [Floats]),
    mix_rows: unsafe fn(&Square, &[Floats], &mut [Floats]),
}

pub(super) static BEST: LazyLock<Kernels> = LazyLock::new(|| Kernels::supported()[0]);

impl Kernels {
    /// The quickest first.
    fn supported() -> Vec<Self> {
        macro_rules! of {
            ($module:ident) => {
                Self {
                    multiply_bytes: $module::multiply_bytes,
                    multiply_nibbles: $module::multiply_nibbles,
                    mix_rows: $module::mix_rows,
                }
            };
        }
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            avx512::is_supported().then_some(of!(avx512)),
            #[cfg(target_arch = "x86_64")]
            avx2::is_supported().then_some(of!(avx2)),
            #[cfg(target_arch = "aarch64")]
            neon::is_supported().then_some(of!(neon)),
            Some(of!(portable)),
        ];
        candidates.into_iter().flatten().collect()
    }

    /// Adds the products of 16 rows and each token to that token's sums. `inputs` holds all the tokens' first groups,
    /// then all their second ones, and so on.
    pub(super) fn multiply_bytes(
        &self,
        blocks: &[ByteBlock],
        inputs: &[Input],
        sums: &mut [Floats],
    ) {
        // SAFETY: see the type.
        unsafe { (self.multiply_bytes)(blocks, inputs, sums) }
    }

    /// As [`Self::multiply_bytes`].
    pub(super) fn multiply_nibbles(
        &self,
        blocks: &[NibbleBlock],
        inputs: &[Input],
        sums: &mut [Floats],
    ) {
        // SAFETY: see the type.
        unsafe { (self.multiply_nibbles)(blocks, inputs, sums) }
    }

    /// Adds the square's rows to each of `sums`, weighted by the factors that go with it.
    pub(super) fn mix_rows(&self, square: &Square, factors: &[Floats], sums: &mut [Floats]) {
        // SAFETY: see the type.
        unsafe { (self.mix_rows)(square, factors, sums) }
    }
}

/// As `zip`, which stays a call in a build without link-time optimisation. Around a call all vectors go to memory, and
/// some processors then stall for longer than the work takes.
#[inline(always)]
fn paired<A: Iterator, B: Iterator>(
    mut left: A,
    mut right: B,
) -> impl Iterator<Item = (A::Item, B::Item)> {
    std::iter::from_fn(
        #[inline(always)]
        move || Some((left.next()?, right.next()?)),
    )
}

/// Asks for the weights a page further on. The processor's own guess stops at each page's end.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "sse")]
#[inline]
fn fetch_ahead<Block>(block: &Block) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    let ahead = std::ptr::from_ref(block).cast::<i8>().wrapping_add(4096);
    unrolled!(for line in 0..8 {
        if line * 64 < size_of::<Block>() {
            _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add(line * 64));
        }
    });
}
