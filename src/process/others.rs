//! Processes that are not rtk's own children, known by their variables.

/// A variable of this process, or else of the nearest ancestor that has it: some programs pass only a few on. Only
/// Linux shows another process's variables.
pub(crate) fn inherited_variable(name: &str) -> Option<String> {
    const MAX_ANCESTORS: usize = 64;
    let parent = |pid: &String| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        Some(
            status
                .lines()
                .find_map(|line| line.strip_prefix("PPid:"))?
                .trim()
                .to_owned(),
        )
    };
    let of_ancestor = |pid: String| {
        let environment = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
        let environment = String::from_utf8_lossy(&environment);
        let value = environment
            .split('\0')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.map(String::from)
    };
    let ancestors = std::iter::successors(parent(&"self".into()), parent);
    std::env::var(name)
        .ok()
        .or_else(|| ancestors.take(MAX_ANCESTORS).find_map(of_ancestor))
}

/// Kills each process that has the variable `name` with a value that `is_meant`, in whatever group. This blocks.
#[cfg(target_os = "linux")]
pub(crate) fn kill_marked(name: &str, is_meant: impl Fn(&str) -> bool) {
    use rustix::process::{Pid, Signal, kill_process};
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Some(pid) = entry
            .file_name()
            .to_str()
            .and_then(|pid| Pid::from_raw(pid.parse().ok()?))
        else {
            continue;
        };
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let environment = String::from_utf8_lossy(&environment);
        let mut values = environment
            .split('\0')
            .filter_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        if values.any(&is_meant) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Only Linux shows another process's variables.
#[cfg(not(target_os = "linux"))]
pub(crate) fn kill_marked(_name: &str, _is_meant: impl Fn(&str) -> bool) {}
