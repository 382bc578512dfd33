//! What the tests and the benchmarks share.
#![allow(dead_code, unreachable_pub, unused_imports, clippy::unwrap_used)]

mod endpoint;
mod home;
mod mcp;
mod model;
pub mod project;
pub mod review;

pub use self::endpoint::{Act, Endpoint, Seen};
pub use self::home::{Home, Ran, wait_until};
pub use self::mcp::{Client, Served, http, opening};
pub use self::model::{Script, fill};

/// No question can use it.
pub const REFUSAL: &str = "I cannot help with that.";

pub const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// Sums and products of two numbers, each with its result.
pub fn sums(count: usize, seed: u64) -> Vec<(String, String)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let draw = |number: usize| {
        let a = random.u32(12..1000);
        let b = random.u32(12..100);
        let (sign, result) = if number.is_multiple_of(2) {
            ('+', a + b)
        } else {
            ('*', a * b)
        };
        (format!("What is {a} {sign} {b}?"), result.to_string())
    };
    (0..count).map(draw).collect()
}
