//! For x86-64 with AVX-512 and its byte products: Zen 4, Ice Lake and later servers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{ByteBlock, Floats, Input, NibbleBlock, Square, fetch_ahead, paired};

pub(super) fn is_supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
}

/// The instruction takes unsigned weights. As a function this would not be inlined, since it has two callers.
macro_rules! add_block {
    ($weights:ident, $scales:ident, $offsets:ident, $inputs:ident, $sums:ident) => {
        for (input, sum) in paired($inputs.iter(), $sums.iter_mut()) {
            let mut total = _mm512_setzero_si512();
            unrolled!(for step in 0..8 {
                let values = _mm512_set1_epi32(input.steps[step]);
                total = _mm512_dpbusd_epi32(total, $weights[step], values);
            });
            let shifted = _mm512_fmadd_ps($offsets, _mm512_set1_ps(input.sum), cast(*sum));
            let scales = _mm512_mul_ps($scales, _mm512_set1_ps(input.scale));
            *sum = cast(_mm512_fmadd_ps(_mm512_cvtepi32_ps(total), scales, shifted));
        }
    };
}

#[target_feature(enable = "avx512f,avx512vnni")]
pub(super) fn multiply_bytes(blocks: &[ByteBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        fetch_ahead(block);
        let plus_128 = unrolled!([_mm512_xor_si512(cast(block.steps[step]), _mm512_set1_epi8(i8::MIN)); for step in 0..8]);
        let scales = _mm512_cvtph_ps(cast(block.scales));
        let offsets = _mm512_mul_ps(scales, _mm512_set1_ps(-128.0));
        add_block!(plus_128, scales, offsets, inputs, sums);
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
pub(super) fn multiply_nibbles(blocks: &[NibbleBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in paired(blocks.iter(), inputs.chunks_exact(sums.len())) {
        fetch_ahead(block);
        let weights = unrolled!([{
            let pairs = cast(block.steps[step % 4]);
            let lowered = if step < 4 { pairs } else { _mm512_srli_epi32::<4>(pairs) };
            _mm512_and_si512(lowered, _mm512_set1_epi8(15))
        }; for step in 0..8]);
        let scales = _mm512_cvtph_ps(cast(block.scales));
        let offsets = _mm512_cvtph_ps(cast(block.offsets));
        add_block!(weights, scales, offsets, inputs, sums);
    }
}

#[target_feature(enable = "avx512f")]
pub(super) fn mix_rows(square: &Square, factors: &[Floats], sums: &mut [Floats]) {
    let rows = unrolled!([_mm512_cvtph_ps(cast(square[index])); for index in 0..16]);
    for (factors, sum) in paired(factors.iter(), sums.iter_mut()) {
        // Two sums, so that neither waits for the other.
        let mut early = cast(*sum);
        let mut late = _mm512_setzero_ps();
        unrolled!(for index in 0..8 {
            early = _mm512_fmadd_ps(rows[index], _mm512_set1_ps(factors[index]), early);
            late = _mm512_fmadd_ps(rows[index + 8], _mm512_set1_ps(factors[index + 8]), late);
        });
        *sum = cast(_mm512_add_ps(early, late));
    }
}
