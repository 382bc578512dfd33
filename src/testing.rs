//! What unit tests share.

use std::collections::BTreeMap;
use std::path::Path;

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

/// Asserts that the project holds these files, and nothing else in `own_folder`. `UPDATE_GENERATED` writes them first.
pub(crate) fn assert_generated(files: &BTreeMap<String, Vec<u8>>, own_folder: &str) {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, content) in files {
        let path = project.join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, content).unwrap();
        }
        let is_current = std::fs::read(&path).is_ok_and(|found| found == *content);
        assert!(
            is_current,
            "{name} is stale: run `UPDATE_GENERATED=1 cargo test generated`, and read the change"
        );
    }
    for entry in project.join(own_folder).read_dir().unwrap() {
        let name = format!("{own_folder}/{}", entry.unwrap().file_name().display());
        assert!(
            files.contains_key(&name),
            "nothing generates {name}: delete it"
        );
    }
}
