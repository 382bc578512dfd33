//! Gives the programs' main thread the stack on Windows that it has elsewhere. There the usual one is an eighth of that.

const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}
