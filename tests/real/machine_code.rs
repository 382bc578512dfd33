//! The embedded model's inner loops as the release build has compiled them, whichever of them this processor runs.

use std::process::Command;

/// One that each of the AVX2 and AVX-512 kernels repeats.
const PRODUCTS: [&str; 3] = ["vpmaddubsw", "vpdpbusd", "vfmadd231ps"];
/// Products with fewer instructions than this between them are in one loop.
const NEAR: usize = 24;
/// Two kernels of eight steps each.
const LEAST_NEIGHBOURS: usize = 14;

/// A profile that leaves vector instructions as calls changes no result, and makes the model several times slower.
#[test]
#[ignore = "needs objdump, and a release build"]
fn no_call_stands_between_a_kernels_products() {
    let dumped = Command::new("objdump")
        .args(["-d", "--no-show-raw-insn", env!("CARGO_BIN_EXE_rtk")])
        .output()
        .unwrap();
    let listing = String::from_utf8_lossy(&dumped.stdout);
    let instructions: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split('\t').nth(1)?.split(' ').next())
        .collect();
    for product in PRODUCTS {
        let places: Vec<usize> = (0..instructions.len())
            .filter(|place| instructions[*place] == product)
            .collect();
        let neighbours: Vec<_> = places
            .windows(2)
            .filter(|pair| pair[1] - pair[0] < NEAR)
            .collect();
        assert!(neighbours.len() >= LEAST_NEIGHBOURS, "no loop of {product}");
        for pair in neighbours {
            let between = &instructions[pair[0]..=pair[1]];
            assert!(
                !between.iter().any(|name| name.starts_with("call")),
                "{between:?}"
            );
        }
    }
}
