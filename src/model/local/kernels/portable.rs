//! For any processor, and as the measure of the others.

use half::f16;

use super::{ByteBlock, Floats, Halves, Input, LANES, NibbleBlock, Square};

fn widened(halves: &Halves) -> Floats {
    halves.map(|bits| f16::from_bits(bits).to_f32())
}

/// `weights` gives the four of a step and a lane.
fn add_block(
    weights: impl Fn(usize, usize) -> [i8; 4],
    scales: Floats,
    offsets: Floats,
    inputs: &[Input],
    sums: &mut [Floats],
) {
    for lane in 0..LANES {
        let row: [[i8; 4]; 8] = std::array::from_fn(|step| weights(step, lane));
        for (input, sum) in inputs.iter().zip(&mut *sums) {
            let pairs = row
                .as_flattened()
                .iter()
                .zip(bytemuck::cast_slice::<_, i8>(&input.steps));
            let total: i32 = pairs
                .map(|(weight, value)| i32::from(*weight) * i32::from(*value))
                .sum();
            sum[lane] += total as f32 * scales[lane] * input.scale + offsets[lane] * input.sum;
        }
    }
}

pub(super) fn multiply_bytes(blocks: &[ByteBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in blocks.iter().zip(inputs.chunks_exact(sums.len())) {
        let weights = |step: usize, lane: usize| block.steps[step][lane].map(u8::cast_signed);
        add_block(weights, widened(&block.scales), [0.0; LANES], inputs, sums);
    }
}

pub(super) fn multiply_nibbles(blocks: &[NibbleBlock], inputs: &[Input], sums: &mut [Floats]) {
    for (block, inputs) in blocks.iter().zip(inputs.chunks_exact(sums.len())) {
        let weights = |step: usize, lane: usize| {
            block.steps[step % 4][lane].map(|pair| ((pair >> (step / 4 * 4)) & 15).cast_signed())
        };
        add_block(
            weights,
            widened(&block.scales),
            widened(&block.offsets),
            inputs,
            sums,
        );
    }
}

pub(super) fn mix_rows(square: &Square, factors: &[Floats], sums: &mut [Floats]) {
    for (index, row) in square.iter().map(widened).enumerate() {
        for (factors, sum) in factors.iter().zip(&mut *sums) {
            for (sum, value) in sum.iter_mut().zip(row) {
                *sum += value * factors[index];
            }
        }
    }
}
