//! The `rtk` command.

fn main() -> std::process::ExitCode {
    reasoning_tools::main(false)
}
