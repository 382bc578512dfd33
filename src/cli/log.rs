//! Notices, and the log that `REASONING_LOG` switches on.

use std::io;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::ui::{Ui, printer};
use crate::{notice, secrets, text};

const VARIABLE: &str = "REASONING_LOG";

/// A bare level is for rtk's own lines. `TARGET=LEVEL`, with commas, reaches its libraries too.
pub(super) fn start(ui: Ui) {
    notice::listen(move |notice| ui.warn(notice));
    let wanted = std::env::var(VARIABLE).unwrap_or_default();
    let wanted = wanted.trim();
    if wanted.is_empty() {
        return;
    }
    let targets = match wanted.parse::<LevelFilter>() {
        Ok(level) => Some(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)),
        Err(_) => wanted.parse().ok().filter(|_| wanted.contains('=')),
    };
    let Some(targets) = targets else {
        return ui.warn(&format!(
            "{VARIABLE} is ignored: write a level such as debug, or TARGET=LEVEL"
        ));
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(|| LogLine(Vec::new()));
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .try_init();
}

/// Collects one line, so that it can be scrubbed whole.
struct LogLine(Vec<u8>);

impl io::Write for LogLine {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        let line = secrets::scrub(String::from_utf8_lossy(&self.0).trim_end());
        printer::queue_log_line(text::printable(&line).into_owned());
    }
}
