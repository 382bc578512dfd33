//! For x86-64 with AVX2. A vector holds half of the lanes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{ByteBlock, Floats, Halves, Input, NibbleBlock, Square, Step, fetch_ahead, paired};

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
}

#[inline(always)]
fn bytes(step: &Step, half: usize) -> __m256i {
    cast(step.as_chunks::<8>().0[half])
}

#[inline(always)]
fn floats(sum: &mut Floats, half: usize) -> &mut [f32; 8] {
    &mut sum.as_chunks_mut().0[half]
}

#[target_feature(enable = "f16c")]
#[inline]
fn widened(halves: &Halves, half: usize) -> __m256 {
    _mm256_cvtph_ps(cast(halves.as_chunks::<8>().0[half]))
}

#[target_feature(enable = "avx2,fma,f16c")]
pub(super) fn multiply_bytes(blocks: &[ByteBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        fetch_ahead(block);
        for half in 0..2 {
            // The instruction takes unsigned weights, so their signs move to the input.
            let weights = unrolled!([bytes(&block.steps[step], half); for step in 0..8]);
            let sizes = unrolled!([_mm256_abs_epi8(weights[step]); for step in 0..8]);
            let scales = widened(&block.scales, half);
            for (input, sum) in paired(inputs.iter(), sums.iter_mut()) {
                let mut total = _mm256_setzero_si256();
                unrolled!(for step in 0..8 {
                    let signed =
                        _mm256_sign_epi8(_mm256_set1_epi32(input.steps[step]), weights[step]);
                    let pairs = _mm256_maddubs_epi16(sizes[step], signed);
                    total = _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                });
                let sum = floats(sum, half);
                let scales = _mm256_mul_ps(scales, _mm256_set1_ps(input.scale));
                *sum = cast(_mm256_fmadd_ps(
                    _mm256_cvtepi32_ps(total),
                    scales,
                    cast(*sum),
                ));
            }
        }
    }
}

#[target_feature(enable = "avx2,fma,f16c")]
pub(super) fn multiply_nibbles(blocks: &[NibbleBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        fetch_ahead(block);
        for half in 0..2 {
            let weights = unrolled!([{
                let pairs = bytes(&block.steps[step % 4], half);
                let lowered = if step < 4 { pairs } else { _mm256_srli_epi32::<4>(pairs) };
                _mm256_and_si256(lowered, _mm256_set1_epi8(15))
            }; for step in 0..8]);
            let scales = widened(&block.scales, half);
            let offsets = widened(&block.offsets, half);
            for (input, sum) in paired(inputs.iter(), sums.iter_mut()) {
                // 16 products of at most 15 × 127 fit into 16 bits.
                let mut pairs = _mm256_setzero_si256();
                unrolled!(for step in 0..8 {
                    let products =
                        _mm256_maddubs_epi16(weights[step], _mm256_set1_epi32(input.steps[step]));
                    pairs = _mm256_add_epi16(pairs, products);
                });
                let total = _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                let sum = floats(sum, half);
                let shifted = _mm256_fmadd_ps(offsets, _mm256_set1_ps(input.sum), cast(*sum));
                *sum = cast(_mm256_fmadd_ps(
                    total,
                    _mm256_mul_ps(scales, _mm256_set1_ps(input.scale)),
                    shifted,
                ));
            }
        }
    }
}

#[target_feature(enable = "avx2,fma,f16c")]
pub(super) fn mix_rows(square: &Square, factors: &[Floats], sums: &mut [Floats]) {
    for half in 0..2 {
        let rows = unrolled!([widened(&square[index], half); for index in 0..16]);
        for (factors, sum) in paired(factors.iter(), sums.iter_mut()) {
            let sum = floats(sum, half);
            let mut early = cast(*sum);
            let mut late = _mm256_setzero_ps();
            unrolled!(for index in 0..8 {
                early = _mm256_fmadd_ps(rows[index], _mm256_set1_ps(factors[index]), early);
                late = _mm256_fmadd_ps(rows[index + 8], _mm256_set1_ps(factors[index + 8]), late);
            });
            *sum = cast(_mm256_add_ps(early, late));
        }
    }
}
