//! For x86-64 with AVX2. A vector is two registers.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, LANES, Simd};

#[derive(Clone, Copy, Debug)]
pub(in crate::local) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        is_there.then_some(Self(()))
    }

    #[target_feature(enable = "avx2,fma,f16c")]
    pub(super) fn run(self, kernel: impl Kernel) {
        kernel.run(self);
    }
}

/// Keeps the work on several tokens' sums interleaved. The compiler would rather finish one sum before it begins the
/// next, and the processor then waits for each in turn.
#[target_feature(enable = "avx2")]
#[inline]
fn pinned<const TOKENS: usize>(mut sum: __m256i) -> __m256i {
    if TOKENS > 1 {
        // SAFETY: it holds no instruction.
        unsafe { asm!("/* {} */", inout(ymm_reg) sum, options(nomem, nostack, preserves_flags)) };
    }
    sum
}

// SAFETY, for all of these: `self` proves that the instructions are there, and none of them touches memory.
impl Simd for Avx2 {
    type Floats = [__m256; 2];
    type Bytes = [__m256i; 2];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        [unsafe { _mm256_set1_ps(value) }; 2]
    }

    #[inline(always)]
    fn widen(self, halves: &[u16; LANES]) -> Self::Floats {
        let halves: [__m128i; 2] = cast(*halves);
        unsafe { each!(half in 2 => _mm256_cvtph_ps(halves[half])) }
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        unsafe { each!(half in 2 => _mm256_fmadd_ps(a[half], b[half], c[half])) }
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, from: i32, mask: u8, to: i32) -> Self::Bytes {
        unsafe {
            each!(half in 2 => {
                let lowered = _mm256_srl_epi32(bytes[half], _mm_cvtsi32_si128(from));
                let kept = _mm256_and_si256(lowered, _mm256_set1_epi8(mask.cast_signed()));
                _mm256_sll_epi32(kept, _mm_cvtsi32_si128(to))
            })
        }
    }

    #[inline(always)]
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
        unsafe { each!(half in 2 => _mm256_or_si256(a[half], b[half])) }
    }

    #[inline(always)]
    fn dot<const BITS: usize, const STEPS: usize, const TOKENS: usize>(
        self,
        weights: &[Self::Bytes; STEPS],
        inputs: [&[i32; STEPS]; TOKENS],
    ) -> [Self::Floats; TOKENS] {
        // The products of so many steps can be summed in 16 bits.
        let run = (128 >> BITS).max(1);
        unsafe {
            let mut totals = [[_mm256_setzero_si256(); 2]; TOKENS];
            let mut pairs = totals;
            unrolled!(step in STEPS => for token in 0..TOKENS {
                let input = _mm256_set1_epi32(inputs[token][step]);
                for half in 0..2 {
                    let weights = weights[step][half];
                    let (total, pairs) = (&mut totals[token][half], &mut pairs[token][half]);
                    let products = match BITS {
                        // The instruction takes unsigned weights, so their signs move to the input.
                        8 => _mm256_maddubs_epi16(_mm256_abs_epi8(weights), _mm256_sign_epi8(input, weights)),
                        _ => _mm256_maddubs_epi16(weights, input),
                    };
                    *pairs = if step.is_multiple_of(run) { products } else { _mm256_add_epi16(*pairs, products) };
                    if (step + 1).is_multiple_of(run) || step + 1 == STEPS {
                        *total = _mm256_add_epi32(*total, _mm256_madd_epi16(*pairs, _mm256_set1_epi16(1)));
                        *total = pinned::<TOKENS>(*total);
                    } else {
                        *pairs = pinned::<TOKENS>(*pairs);
                    }
                }
            });
            each!(token in TOKENS => each!(half in 2 => _mm256_cvtepi32_ps(totals[token][half])))
        }
    }
}
