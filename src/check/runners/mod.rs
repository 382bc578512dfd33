//! Learning what came of each test, from the runners that a check starts or from the report that it writes.

mod events;
mod hooks;
mod junit;
#[cfg(unix)]
mod relay;
mod report;

use std::io;
use std::path::Path;

use tokio::process::Command;

pub(super) use self::hooks::Hooks;
#[cfg(unix)]
pub(crate) use self::relay::stand_in;
pub(super) use self::report::Report;
use super::TestResults;
use super::temporary::Temporary;
use crate::config::Seconds;
use crate::process::Ending;
use crate::{secrets, text};

/// Of the events of one run, or of its reports together.
const MOST_BYTES: u64 = 256 << 20;
const MESSAGE_CHARS: usize = 4000;
/// So many failures keep their message.
const MOST_MESSAGES: usize = 200;

pub(super) enum Listener {
    Hooks(Hooks),
    Report(Report),
}

impl Listener {
    /// This blocks.
    pub(super) fn prepare(&mut self, command: &mut Command, within: &Temporary) -> io::Result<()> {
        match self {
            Self::Hooks(hooks) => hooks.install(command, within)?,
            Self::Report(report) => report.clear(),
        }
        Ok(())
    }

    /// Comes when the tests have stood still for as long as it gives.
    pub(super) async fn stall(&self, within: &Temporary) -> Seconds {
        match self {
            Self::Hooks(Hooks {
                patience: Some(patience),
                ..
            }) => {
                events::stall(&events::file_in(within), patience.duration()).await;
                *patience
            }
            Self::Report(Report {
                patience: Some(patience),
                ..
            }) => {
                tokio::time::sleep(patience.duration()).await;
                *patience
            }
            _ => std::future::pending().await,
        }
    }

    /// None if no runner has started. The error says why they cannot be read. This blocks.
    pub(super) fn results(
        &self,
        within: &Temporary,
        ending: Ending,
    ) -> Result<Option<TestResults>, String> {
        let results = match self {
            Self::Hooks(_) => events::read(&events::file_in(within), ending)?,
            Self::Report(report) => Some(report.read()?),
        };
        Ok(results.map(|results| TestResults {
            has_ended_well: ending == Ending::Exited(0),
            ..fit_to_keep(results)
        }))
    }
}

/// Secrets go before any cut, which could leave a part of one.
fn fit_to_keep(mut results: TestResults) -> TestResults {
    let all = results
        .unloaded
        .values_mut()
        .chain(results.tests.values_mut());
    for result in all.filter(|it| !it.message.is_empty()).skip(MOST_MESSAGES) {
        result.message = "[… message left out …]".into();
    }
    // One search for the content of secret files serves them all. No such file holds the separator.
    let mut texts = String::new();
    results.clone().edit_texts(|text| {
        texts += &secrets::scrub(&console::strip_ansi_codes(text).replace('\0', "\\0"));
        texts.push('\0');
        String::new()
    });
    let texts = secrets::scrub_files_from(&texts);
    let mut texts = texts.split('\0');
    results.edit_texts(|_| texts.next().unwrap_or_default().into());
    for result in results
        .unloaded
        .values_mut()
        .chain(results.tests.values_mut())
    {
        result.message = text::clip_middle(result.message.trim(), MESSAGE_CHARS).into();
    }
    results
}

fn too_large(what: &str) -> String {
    format!("{what} over {} MiB", MOST_BYTES >> 20)
}

/// With slashes.
fn from_root(path: &Path, root: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter();
    Some(itertools::join(
        parts.map(|part| part.to_string_lossy()),
        "/",
    ))
}
