//! Processes that are not rtk's own children, known by their variables and their files.

/// A variable of this process, or else of the nearest ancestor that has it: some programs pass only a few on. Only
/// Linux shows another process's variables.
pub(crate) fn inherited_variable(name: &str) -> Option<String> {
    const MAX_ANCESTORS: usize = 64;
    let parent = |pid: &String| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        Some(parent.trim().to_owned())
    };
    let ancestors = std::iter::successors(parent(&"self".into()), parent);
    let mut inherited = ancestors
        .take(MAX_ANCESTORS)
        .filter_map(|pid| variable_of(&pid, name));
    std::env::var(name).ok().or_else(|| inherited.next())
}

fn variable_of(pid: &str, name: &str) -> Option<String> {
    let environment = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
    String::from_utf8_lossy(&environment)
        .split('\0')
        .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
}

/// Kills each process that has the variable `name` with a value that `is_meant`, in whatever group. This blocks.
#[cfg(target_os = "linux")]
pub(crate) fn kill_marked(name: &str, is_meant: impl Fn(&str) -> bool) {
    use rustix::process::{Pid, Signal, kill_process};
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(number) = entry.file_name().to_str()
            && let Some(pid) = number.parse().ok().and_then(Pid::from_raw)
            && variable_of(number, name).is_some_and(|value| is_meant(&value))
        {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Only Linux shows another process's variables.
#[cfg(not(target_os = "linux"))]
pub(crate) fn kill_marked(_name: &str, _is_meant: impl Fn(&str) -> bool) {}

/// Those that any process has open for writing. Only Linux shows them. This blocks.
pub(crate) fn files_being_written() -> Vec<std::path::PathBuf> {
    let entries = |folder| std::fs::read_dir(folder).into_iter().flatten().flatten();
    // Such a link's own mode tells how the file was opened.
    let is_for_writing = |link: &std::fs::DirEntry| {
        (link.metadata()).is_ok_and(|found| !found.permissions().readonly())
    };
    let links = entries(std::path::PathBuf::from("/proc"))
        .flat_map(|process| entries(process.path().join("fd")));
    let links = links.filter(is_for_writing);
    links
        .filter_map(|link| link.path().read_link().ok())
        .collect()
}
