//! For x86-64 with AVX-512 and its byte products: Zen 4, Ice Lake and later servers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, LANES, Simd};

#[derive(Clone, Copy, Debug)]
pub(in crate::local) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni");
        is_there.then_some(Self(()))
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
    pub(super) fn run(self, kernel: impl Kernel) {
        kernel.run(self);
    }
}

// SAFETY, for all of these: `self` proves that the instructions are there, and none of them touches memory.
impl Simd for Avx512 {
    type Floats = __m512;
    type Bytes = __m512i;

    const IS_ONE_REGISTER: bool = true;
    /// The instruction takes unsigned weights.
    const SIGNED_BIAS: f32 = 128.0;

    #[inline(always)]
    fn splat(self, value: f32) -> __m512 {
        unsafe { _mm512_set1_ps(value) }
    }

    #[inline(always)]
    fn widen(self, halves: &[u16; LANES]) -> __m512 {
        unsafe { _mm512_cvtph_ps(cast(*halves)) }
    }

    #[inline(always)]
    fn mul_add(self, a: __m512, b: __m512, c: __m512) -> __m512 {
        unsafe { _mm512_fmadd_ps(a, b, c) }
    }

    #[inline(always)]
    fn bits(self, bytes: __m512i, from: i32, mask: u8, to: i32) -> __m512i {
        unsafe {
            let lowered = _mm512_srl_epi32(bytes, _mm_cvtsi32_si128(from));
            let kept = _mm512_and_si512(lowered, _mm512_set1_epi8(mask.cast_signed()));
            _mm512_sll_epi32(kept, _mm_cvtsi32_si128(to))
        }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn dot<const BITS: usize, const STEPS: usize, const TOKENS: usize>(
        self,
        weights: &[__m512i; STEPS],
        inputs: [&[i32; STEPS]; TOKENS],
    ) -> [__m512; TOKENS] {
        unsafe {
            let bias = _mm512_set1_epi8(if BITS == 8 { i8::MIN } else { 0 });
            let mut totals = [_mm512_setzero_si512(); TOKENS];
            unrolled!(step in STEPS => for token in 0..TOKENS {
                let (weights, input) = (_mm512_xor_si512(weights[step], bias), _mm512_set1_epi32(inputs[token][step]));
                totals[token] = _mm512_dpbusd_epi32(totals[token], weights, input);
            });
            each!(token in TOKENS => _mm512_cvtepi32_ps(totals[token]))
        }
    }
}
