//! Where a batch's table goes. A file takes the place of an older one only when it is whole.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::cli::rows::Progress;
use crate::files::OpenOutput;
use crate::input::table::{Row, Style, Writer};
use crate::{Error, Result, files, text};

const ROWS_IN_HAND: usize = 64;

/// By the file's ending, and otherwise as the input is.
pub(super) fn style(path: Option<&Path>, of_input: Style, wants_json: bool) -> Result<Style> {
    let ending = path
        .and_then(Path::extension)
        .map(|ending| ending.to_string_lossy().to_lowercase());
    let (own_delimiter, marks_encoding) = match of_input {
        Style::Delimited {
            delimiter,
            marks_encoding,
        } => (delimiter, marks_encoding && path.is_some()),
        Style::JsonLines | Style::Workbook => (b',', false),
    };
    let delimited = |delimiter| Style::Delimited {
        delimiter,
        marks_encoding,
    };
    match ending.as_deref() {
        Some("jsonl" | "ndjson") => Ok(Style::JsonLines),
        Some("tsv") => Ok(delimited(b'\t')),
        Some("csv") if own_delimiter == b';' => Ok(delimited(b';')),
        Some("csv") => Ok(delimited(b',')),
        Some("xlsx") => Ok(Style::Workbook),
        Some(other @ ("json" | "xlsm" | "xlsb" | "xls" | "ods" | "parquet" | "gz")) => {
            Err(Error::usage(
                format!("a table cannot be written as .{other}"),
                "name a .csv, .tsv, .xlsx or .jsonl file",
            ))
        }
        _ if (wants_json && path.is_none()) || of_input == Style::JsonLines => Ok(Style::JsonLines),
        _ => Ok(delimited(own_delimiter)),
    }
}

/// It writes on a thread of its own, since a pipe may be slow.
pub(super) struct Output {
    /// None is the end of the table.
    rows: mpsc::Sender<Option<Row>>,
    /// None once its result has been taken.
    thread: Option<JoinHandle<Result<()>>>,
    is_file: bool,
}

impl Output {
    /// Without a file, it is stdout.
    pub(super) fn open(
        file: Option<files::Output>,
        mut writer: Writer,
        progress: Progress,
    ) -> Result<Self> {
        let name = file
            .as_ref()
            .map_or(Path::new("stdout"), files::Output::name)
            .to_owned();
        let is_file = file.as_ref().is_some_and(files::Output::is_file);
        let mut destination = match file {
            Some(file) => Destination::File(file.begin()?.into()),
            None if io::stdout().is_terminal() => Destination::Terminal(progress),
            None => Destination::Stdout,
        };
        let failed = move |error: io::Error| match error.kind() {
            // Nobody would read the rows that are still to be paid for.
            io::ErrorKind::BrokenPipe => Error::interrupted(),
            _ => files::unwritable(&name, error),
        };
        let (rows, mut receiver) = mpsc::channel::<Option<Row>>(ROWS_IN_HAND);
        let thread = tokio::task::spawn_blocking(move || {
            let mut opening = writer.opening().map_err(&failed)?;
            while let Some(row) = receiver.blocking_recv() {
                destination
                    .write(std::mem::take(&mut opening).as_bytes())
                    .map_err(&failed)?;
                let Some(row) = row else {
                    (writer.closing().and_then(|rest| destination.write(&rest)))
                        .map_err(&failed)?;
                    return destination.finish();
                };
                writer
                    .line(&row)
                    .and_then(|line| destination.write(line.as_bytes()))
                    .map_err(&failed)?;
            }
            Ok(())
        });
        Ok(Self {
            rows,
            thread: Some(thread),
            is_file,
        })
    }

    pub(super) async fn write(&mut self, row: Row) -> Result<()> {
        match self.rows.send(Some(row)).await {
            Ok(()) => Ok(()),
            Err(_) => ending(self.thread.take()).await,
        }
    }

    pub(super) async fn finish(self) -> Result<()> {
        // If it has ended, its result says why.
        let _ = self.rows.send(None).await;
        ending(self.thread).await
    }

    /// Leaves an older file as it is, with nothing beside it. The reader of a stream is not waited for.
    pub(super) async fn abandon(self) {
        drop(self.rows);
        let _ = ending(self.thread.filter(|_| self.is_file)).await;
    }
}

async fn ending(thread: Option<JoinHandle<Result<()>>>) -> Result<()> {
    match thread {
        Some(thread) => thread.await.map_err(Error::internal)?,
        None => Ok(()),
    }
}

enum Destination {
    Terminal(Progress),
    Stdout,
    File(Box<OpenOutput>),
}

impl Destination {
    fn write(&mut self, lines: &[u8]) -> io::Result<()> {
        let mut stdout = io::stdout();
        match self {
            Self::Terminal(progress) => progress.aside(|| {
                stdout.write_all(text::printable(&String::from_utf8_lossy(lines)).as_bytes())
            }),
            Self::Stdout => (stdout.write_all(lines)).and_then(|()| stdout.flush()),
            Self::File(file) => file.write_all(lines),
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::File(file) => file.finish(),
            Self::Terminal(_) | Self::Stdout => Ok(()),
        }
    }
}
