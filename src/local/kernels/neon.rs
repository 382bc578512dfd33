//! For 64-bit Arm with byte products, such as Apple's processors. A vector is four registers.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{Kernel, LANES, Simd};

#[derive(Clone, Copy, Debug)]
pub(in crate::local) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }

    #[target_feature(enable = "dotprod")]
    pub(super) fn run(self, kernel: impl Kernel) {
        kernel.run(self);
    }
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

// SAFETY, for all of these: `self` proves that the instructions are there, and none of them touches memory.
impl Simd for Neon {
    type Floats = [float32x4_t; 4];
    type Bytes = [uint8x16_t; 4];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Floats {
        [unsafe { vdupq_n_f32(value) }; 4]
    }

    #[inline(always)]
    fn widen(self, halves: &[u16; LANES]) -> Self::Floats {
        let halves: [uint16x4_t; 4] = cast(*halves);
        each!(part in 4 => {
            let wide: float32x4_t;
            unsafe {
                asm!("fcvtl {:v}.4s, {:v}.4h", out(vreg) wide, in(vreg) halves[part], options(pure, nomem, nostack));
            }
            wide
        })
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        unsafe { each!(part in 4 => vfmaq_f32(c[part], a[part], b[part])) }
    }

    #[inline(always)]
    fn bits(self, bytes: Self::Bytes, from: i32, mask: u8, to: i32) -> Self::Bytes {
        unsafe {
            each!(part in 4 => {
                let lowered = vshlq_u8(bytes[part], vdupq_n_s8(-from as i8));
                vshlq_u8(vandq_u8(lowered, vdupq_n_u8(mask)), vdupq_n_s8(to as i8))
            })
        }
    }

    #[inline(always)]
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
        unsafe { each!(part in 4 => vorrq_u8(a[part], b[part])) }
    }

    #[inline(always)]
    fn dot<const BITS: usize, const STEPS: usize, const TOKENS: usize>(
        self,
        weights: &[Self::Bytes; STEPS],
        inputs: [&[i32; STEPS]; TOKENS],
    ) -> [Self::Floats; TOKENS] {
        unsafe {
            let mut totals = [[vdupq_n_s32(0); 4]; TOKENS];
            unrolled!(step in STEPS => for token in 0..TOKENS {
                let input = vdupq_n_s32(inputs[token][step]);
                totals[token] = each!(part in 4 => add_products(totals[token][part], weights[step][part], input));
            });
            each!(token in TOKENS => each!(part in 4 => vcvtq_f32_s32(totals[token][part])))
        }
    }
}
