//! What the commands that work through a table share: their flags, and their progress bar.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::ui::{self, Ui, printer};
use crate::engine::Watch;
use crate::input::table::{Layout, Template};
use crate::run::{Listener, Update};
use crate::signal::Signal;
use crate::strategy::Values;
use crate::sync::lock;
use crate::task::{Algorithm, WorksOn};
use crate::{Error, ErrorKind, Result};

/// More different warnings than this are about single rows, and would bury the rest.
const MOST_WARNINGS: usize = 20;

#[derive(Debug, clap::Args)]
pub(super) struct RowArgs {
    /// The sheet to read, of a workbook that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Set a parameter of a strategy, such as max_samples=5
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
    /// Use only the first N rows
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Runs at once
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(super) jobs: u16,
    /// Run as many checks at once as --jobs, and not one at a time
    #[arg(long, requires = "check")]
    pub(super) parallel_checks: bool,
    /// Ask again, instead of reusing stored results
    #[arg(long)]
    pub(super) fresh: bool,
}

impl RowArgs {
    /// `expected` is the column of right answers, if the user has named it.
    pub(super) fn layout(&self, template: Option<Template>, expected: Option<String>) -> Layout {
        Layout::new(template, expected).in_sheet(self.sheet.clone())
    }

    pub(super) fn most_rows(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }

    pub(super) fn add_settings(&self, arguments: &mut Values) {
        for (name, value) in &self.settings {
            arguments.insert(name.clone(), value.as_str().into());
        }
    }
}

/// One that needs nothing but a problem.
pub(super) fn strategy(name: &str) -> Result<Algorithm, String> {
    let mut comparable = Algorithm::ALL.to_vec();
    comparable.retain(|algorithm| algorithm.works_on() == WorksOn::Problem);
    match Algorithm::named(name) {
        Some(algorithm) if comparable.contains(&algorithm) => Ok(algorithm),
        _ => {
            let names: Vec<_> = comparable.into_iter().map(Algorithm::label).collect();
            Err(format!("choose from {}", names.join(", ")))
        }
    }
}

fn setting(written: &str) -> Result<(String, String), String> {
    let (name, value) = written.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.replace('-', "_"), value.into()))
}

#[derive(Clone)]
pub(super) struct Progress(ProgressBar);

impl Progress {
    /// `unit` is what there are `count` of, in the plural.
    pub(super) fn start(count: usize, unit: &str, ui: Ui) -> Result<Self> {
        let bar = if ui.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(count as u64)
        };
        let template =
            format!("{{bar:20.cyan}} {{pos}}/{{len}} {unit} · {{elapsed}} · {{wide_msg}}");
        bar.set_style(
            ProgressStyle::with_template(&template)
                .map_err(Error::internal)?
                .progress_chars("━╌"),
        );
        bar.enable_steady_tick(Duration::from_millis(500));
        Ok(Self(bar))
    }

    pub(super) fn advance(&self, message: String) {
        let bar = self.0.clone();
        printer::queue(move || {
            bar.set_message(message);
            bar.inc(1);
        });
    }

    /// With the bar out of the way. This blocks.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// Takes the bar away once the work has `ended`.
    pub(super) async fn finish<T>(self, ended: Result<T>) -> Result<T> {
        printer::queue(move || self.0.finish_and_clear());
        printer::flushed().await;
        if matches!(&ended, Err(error) if error.kind == ErrorKind::Interrupted) {
            ui::write_err(
                "interrupted; the same command, without --fresh, goes on from here and pays for nothing twice",
            );
        }
        ended
    }

    /// Shows downloads, and each warning once for all the runs.
    pub(super) fn watch(&self, ui: Ui) -> Watch {
        let bar = self.0.clone();
        let warned = Mutex::new(BTreeSet::new());
        let listener = Listener::new(move |update| {
            let Update::Signal { signal, .. } = update else {
                return;
            };
            let bar = bar.clone();
            match signal {
                Signal::Warning(warning) => {
                    let warning = warning.to_owned();
                    let mut warned = lock(&warned);
                    if warned.len() < MOST_WARNINGS && warned.insert(warning.clone()) {
                        printer::queue(move || bar.suspend(|| ui.warn(&warning)));
                    }
                }
                Signal::Progress {
                    stage,
                    subject,
                    done,
                    ..
                } => {
                    let message = format!("{stage} {subject}: {}", indicatif::DecimalBytes(done));
                    printer::queue(move || bar.set_message(message));
                }
                _ => {}
            }
        });
        Watch {
            listener,
            ..Watch::default()
        }
    }
}
