//! For any processor.

use std::array::from_fn;

use half::f16;

use super::{LANES, Simd};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {
    type Floats = [f32; LANES];
    type Bytes = [u8; 4 * LANES];

    fn splat(self, value: f32) -> Self::Floats {
        [value; LANES]
    }

    fn widen(self, halves: &[u16; LANES]) -> Self::Floats {
        halves.map(|bits| f16::from_bits(bits).to_f32())
    }

    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        from_fn(|lane| a[lane] * b[lane] + c[lane])
    }

    fn bits(self, bytes: Self::Bytes, from: i32, mask: u8, to: i32) -> Self::Bytes {
        bytes.map(|byte| (byte >> from & mask) << to)
    }

    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
        from_fn(|index| a[index] | b[index])
    }

    fn dot<const BITS: usize, const STEPS: usize, const TOKENS: usize>(
        self,
        weights: &[Self::Bytes; STEPS],
        inputs: [&[i32; STEPS]; TOKENS],
    ) -> [Self::Floats; TOKENS] {
        inputs.map(|input| {
            let mut totals = [0; LANES];
            for (weights, input) in weights.iter().zip(input) {
                let input = input.to_ne_bytes();
                for (index, weight) in weights.iter().enumerate() {
                    totals[index / 4] +=
                        i32::from(weight.cast_signed()) * i32::from(input[index % 4].cast_signed());
                }
            }
            totals.map(|total| total as f32)
        })
    }
}
