//! Which `command` providers are waiting for this process. An agent that rtk runs may have rtk as a tool, and that rtk
//! must not run the agent again.

use std::sync::LazyLock;

use crate::{Error, Result, process, text};

pub(crate) const VARIABLE: &str = "REASONING_CALLERS";
/// Ends a chain even where each link has another command.
const MAX_DEPTH: usize = 3;

/// The digests of their commands.
static CALLERS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let listed = process::inherited_variable(VARIABLE).unwrap_or_default();
    listed
        .split(',')
        .filter(|digest| digest.len() > 1 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .map(String::from)
        .collect()
});

/// The variable's value for `command`.
pub(super) fn with(command: &str) -> String {
    [CALLERS.as_slice(), &[text::short_digest(&[command])]]
        .concat()
        .join(",")
}

pub(super) fn ensure_no_loop(command: &str) -> Result<()> {
    if CALLERS.len() < MAX_DEPTH && !CALLERS.contains(&text::short_digest(&[command])) {
        return Ok(());
    }
    Err(Error::setup(
        "rtk is already waiting for this program's reply, so asking it again would never end",
        "answer the question yourself, or choose another provider with -p",
    ))
}
