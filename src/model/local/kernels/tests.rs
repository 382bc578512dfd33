use std::array::from_fn;

use fastrand::Rng;
use half::f16;

use super::*;

const TOKENS: usize = 3;
const GROUPS: usize = 5;

fn halves(random: &mut Rng) -> Halves {
    from_fn(|_| f16::from_f32(random.f32() - 0.5).to_bits())
}

/// Often at the ends of their range, where a narrow sum would overflow.
fn steps<const COUNT: usize>(random: &mut Rng) -> [Step; COUNT] {
    let extreme = [None, Some(0xff), Some(0x80), Some(0x7f)][random.usize(..4)];
    from_fn(|_| from_fn(|_| from_fn(|_| extreme.unwrap_or(random.u8(..)))))
}

fn input(random: &mut Rng) -> Input {
    let extreme = [None, Some(1.0), Some(-1.0)][random.usize(..3)];
    Input::of(&from_fn(|_| extreme.unwrap_or(random.f32() - 0.5)))
}

fn results(kernels: Kernels, seed: u64) -> [Floats; 3 * TOKENS] {
    let random = &mut Rng::with_seed(seed);
    let inputs: [_; GROUPS * TOKENS] = from_fn(|_| input(random));
    let bytes: [_; GROUPS] = from_fn(|_| ByteBlock {
        steps: steps(random),
        scales: halves(random),
    });
    let nibbles: [_; GROUPS] = from_fn(|_| NibbleBlock {
        steps: steps(random),
        scales: halves(random),
        offsets: halves(random),
    });
    let factors: [Floats; TOKENS] = from_fn(|_| from_fn(|_| random.f32()));
    let mut sums = [[1.0; LANES]; 3 * TOKENS];
    kernels.multiply_bytes(&bytes, &inputs, &mut sums[..TOKENS]);
    kernels.multiply_nibbles(&nibbles, &inputs, &mut sums[TOKENS..2 * TOKENS]);
    kernels.mix_rows(
        &from_fn(|_| halves(random)),
        &factors,
        &mut sums[2 * TOKENS..],
    );
    sums
}

#[test]
fn every_kernel_that_runs_here_agrees_with_the_portable_one() {
    let mut all = Kernels::supported();
    let portable = all.pop().unwrap();
    for (index, kernels) in all.into_iter().enumerate() {
        for seed in 0..20 {
            let [own, expected] = [kernels, portable].map(|kernels| results(kernels, seed));
            for (own, expected) in own.as_flattened().iter().zip(expected.as_flattened()) {
                assert!(
                    (own - expected).abs() < 0.005,
                    "kernel {index}, seed {seed}: {own} for {expected}"
                );
            }
        }
    }
}
