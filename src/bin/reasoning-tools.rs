//! The same program under the name of the server that it replaces: with no command, it serves MCP.

fn main() -> std::process::ExitCode {
    reasoning_tools::main(true)
}
