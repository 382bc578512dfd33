//! The inner loops of the embedded model. Each is written once, over the few operations of [`Simd`], and compiled for
//! each kind of processor.
//!
//! They are our own because candle's quick ones keep a second copy of the weights. A lane of a vector holds a result of
//! its own, so no sum is taken across a vector, and a token's results do not depend on which others go with it.
#![allow(unsafe_code)]

/// A loop of up to eight turns, written out. Left as a loop, it may keep its vectors in memory.
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:expr) => {
        $crate::local::kernels::unrolled!($index in $count => $body; 0 1 2 3 4 5 6 7)
    };
    ($index:ident in $count:expr => $body:expr; $($number:literal)*) => {
        const { assert!($count <= 8) };
        $(if const { $number < $count } {
            let $index: usize = std::convert::identity($number);
            $body;
        })*
    };
}

/// An array of up to eight values of an expression. Unlike a closure, it is sure to be inlined.
macro_rules! each {
    ($index:ident in $count:expr => $value:expr) => {{
        let mut all = [bytemuck::Zeroable::zeroed(); $count];
        $crate::local::kernels::unrolled!($index in $count => all[$index] = $value);
        all
    }};
}

pub(super) use {each, unrolled};

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::sync::LazyLock;

use bytemuck::Pod;

/// In a vector, which may be several of the processor's own.
pub(super) const LANES: usize = 16;

/// A value of such a type is proof that the processor has its instructions.
pub(super) trait Simd: Copy {
    type Floats: Pod;
    /// Four bytes for each lane.
    type Bytes: Pod;

    /// A vector is a single register, so it takes twice as many to keep the processor busy.
    const IS_ONE_REGISTER: bool = false;
    /// [`Self::dot`] takes a signed weight to be so much larger than it is.
    const SIGNED_BIAS: f32 = 0.0;

    fn splat(self, value: f32) -> Self::Floats;
    /// From the bits of 16-bit floats.
    fn widen(self, halves: &[u16; LANES]) -> Self::Floats;
    /// `a * b + c`
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    /// `(byte >> from & mask) << to`, where the mask keeps all bits within their byte.
    fn bits(self, bytes: Self::Bytes, from: i32, mask: u8, to: i32) -> Self::Bytes;
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// For each token and lane, the sum of the lane's weights times the token's signed bytes. Weights of 8 bits are
    /// signed, and those of 4 to 7 are not.
    fn dot<const BITS: usize, const STEPS: usize, const TOKENS: usize>(
        self,
        weights: &[Self::Bytes; STEPS],
        inputs: [&[i32; STEPS]; TOKENS],
    ) -> [Self::Floats; TOKENS];
}

/// Work that is compiled for each kind of processor. `run` must be `#[inline(always)]`, as must all that it calls with
/// vectors, since only what is inlined may use the processor's instructions.
pub(super) trait Kernel {
    fn run<S: Simd>(self, simd: S);
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Processor {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable,
}

impl Processor {
    /// The quickest first.
    pub(super) fn supported() -> Vec<Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        candidates.into_iter().flatten().collect()
    }

    pub(super) fn run(self, kernel: impl Kernel) {
        // SAFETY: each value proves that its instructions are there.
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => unsafe { simd.run(kernel) },
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => unsafe { simd.run(kernel) },
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => unsafe { simd.run(kernel) },
            Self::Portable => kernel.run(portable::Portable),
        }
    }
}

pub(super) fn run(kernel: impl Kernel) {
    static BEST: LazyLock<Processor> = LazyLock::new(|| Processor::supported()[0]);
    BEST.run(kernel);
}

/// Plain loops, which the compiler makes into vector instructions. The closure must be `#[inline(always)]`.
#[inline(always)]
pub(super) fn vectorised(work: impl FnOnce()) {
    struct Plain<Work>(Work);
    impl<Work: FnOnce()> Kernel for Plain<Work> {
        #[inline(always)]
        fn run<S: Simd>(self, _: S) {
            self.0();
        }
    }
    run(Plain(work));
}

/// Asks for what lies `distance` bytes after `item`. The processor's own guess stops at each page's end.
#[inline(always)]
pub(super) fn prefetch<Item>(item: &Item, distance: usize) {
    let ahead = std::ptr::from_ref(item).cast::<i8>().wrapping_add(distance);
    for line in 0..size_of::<Item>().div_ceil(64) {
        let address = ahead.wrapping_add(line * 64);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: it is only a hint, whatever the address.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
        }
        let _ = address;
    }
}

/// `e` to a power, within a few millionths, in a form that can be vectorised. Powers are held between -60 and 60, since
/// subnormal numbers are slow.
#[inline(always)]
pub(super) fn exp(power: f32) -> f32 {
    let twos = power.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let rounded = twos + ROUNDER;
    let rest = (twos - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let tail = 1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * tail));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// Adding this leaves the nearest whole number in a float's low bits. `round` is a call on some processors.
pub(super) const ROUNDER: f32 = 12_582_912.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_and_stays_finite() {
        for power in (-6000..=6000).map(|step| step as f32 / 100.0) {
            assert!((exp(power) / power.exp() - 1.0).abs() < 1e-5, "{power}");
        }
        assert_eq!(exp(0.0), 1.0);
        assert!(exp(f32::NEG_INFINITY).is_normal() && exp(1e9).is_normal());
    }
}
