//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// A property test that runs the same cases every time. `FUZZ_SEED` and `FUZZ_CASES` turn it into a fuzzer.
pub(crate) fn seeded(cases: u32) -> Config {
    let number = |name| {
        std::env::var(name)
            .ok()
            .and_then(|value| value.parse::<u32>().ok())
    };
    Config {
        cases: number("FUZZ_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(number("FUZZ_SEED").unwrap_or(1).into()),
        failure_persistence: None,
        ..Config::default()
    }
}
