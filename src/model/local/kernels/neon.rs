//! For 64-bit Arm with byte products, such as Apple's processors. A vector holds a quarter of the lanes.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{ByteBlock, Floats, Halves, Input, NibbleBlock, Square, Step, paired};

pub(super) fn is_supported() -> bool {
    is_aarch64_feature_detected!("dotprod")
}

#[inline(always)]
fn bytes(step: &Step, quarter: usize) -> uint8x16_t {
    cast(step.as_chunks::<4>().0[quarter])
}

#[inline(always)]
fn floats(sum: &mut Floats, quarter: usize) -> &mut [f32; 4] {
    &mut sum.as_chunks_mut().0[quarter]
}

#[inline(always)]
fn widened(halves: &Halves, quarter: usize) -> float32x4_t {
    let narrow: uint16x4_t = cast(halves.as_chunks::<4>().0[quarter]);
    let wide;
    // SAFETY: it touches only these registers.
    unsafe {
        asm!("fcvtl {:v}.4s, {:v}.4h", out(vreg) wide, in(vreg) narrow, options(pure, nomem, nostack))
    };
    wide
}

/// Stable Rust has no function for this instruction.
#[target_feature(enable = "dotprod")]
#[inline]
fn add_products(mut total: int32x4_t, weights: uint8x16_t, values: int32x4_t) -> int32x4_t {
    // SAFETY: it touches only these registers.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) total, in(vreg) weights, in(vreg) values,
            options(pure, nomem, nostack),
        );
    }
    total
}

/// The bytes of `weights` are signed.
#[target_feature(enable = "dotprod")]
#[inline]
fn add_block(
    weights: [uint8x16_t; 8],
    [scales, offsets]: [float32x4_t; 2],
    quarter: usize,
    inputs: &[Input],
    sums: &mut [Floats],
) {
    for (input, sum) in paired(inputs.iter(), sums.iter_mut()) {
        let mut total = vdupq_n_s32(0);
        unrolled!(for step in 0..8 {
            total = add_products(total, weights[step], vdupq_n_s32(input.steps[step]));
        });
        let sum = floats(sum, quarter);
        let shifted = vfmaq_n_f32(cast(*sum), offsets, input.sum);
        *sum = cast(vfmaq_f32(
            shifted,
            vcvtq_f32_s32(total),
            vmulq_n_f32(scales, input.scale),
        ));
    }
}

#[target_feature(enable = "dotprod")]
pub(super) fn multiply_bytes(blocks: &[ByteBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        for quarter in 0..4 {
            let weights = unrolled!([bytes(&block.steps[step], quarter); for step in 0..8]);
            add_block(
                weights,
                [widened(&block.scales, quarter), vdupq_n_f32(0.0)],
                quarter,
                inputs,
                sums,
            );
        }
    }
}

#[target_feature(enable = "dotprod")]
pub(super) fn multiply_nibbles(blocks: &[NibbleBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        for quarter in 0..4 {
            let weights = unrolled!([{
                let pairs = bytes(&block.steps[step % 4], quarter);
                if step < 4 { vandq_u8(pairs, vdupq_n_u8(15)) } else { vshrq_n_u8::<4>(pairs) }
            }; for step in 0..8]);
            add_block(
                weights,
                [
                    widened(&block.scales, quarter),
                    widened(&block.offsets, quarter),
                ],
                quarter,
                inputs,
                sums,
            );
        }
    }
}

#[target_feature(enable = "neon")]
pub(super) fn mix_rows(square: &Square, factors: &[Floats], sums: &mut [Floats]) {
    for quarter in 0..4 {
        let rows = unrolled!([widened(&square[index], quarter); for index in 0..16]);
        for (factors, sum) in paired(factors.iter(), sums.iter_mut()) {
            let sum = floats(sum, quarter);
            let mut early = cast(*sum);
            let mut late = vdupq_n_f32(0.0);
            unrolled!(for index in 0..8 {
                early = vfmaq_n_f32(early, rows[index], factors[index]);
                late = vfmaq_n_f32(late, rows[index + 8], factors[index + 8]);
            });
            *sum = cast(vaddq_f32(early, late));
        }
    }
}
