//! Where a batch's table goes. A file takes the place of an older one only when it is whole.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::cli::rows::Progress;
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
        Style::JsonLines => (b',', false),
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
        Some(other @ ("json" | "xlsx" | "xls" | "ods" | "parquet" | "gz")) => Err(Error::usage(
            format!("a table cannot be written as .{other}"),
            "name a .csv, .tsv or .jsonl file",
        )),
        _ if (wants_json && path.is_none()) || of_input == Style::JsonLines => Ok(Style::JsonLines),
        _ => Ok(delimited(own_delimiter)),
    }
}

/// It writes on a thread of its own, since a pipe may be slow.
pub(super) struct Output {
    /// None is the end of the table.
    rows: mpsc::Sender<Option<Row>>,
    thread: JoinHandle<Result<()>>,
}

impl Output {
    pub(super) fn open(
        path: Option<&Path>,
        input: &Path,
        writer: Writer,
        progress: Progress,
    ) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        let mut destination = match path {
            Some(path) => Destination::of_file(path, input)?,
            None if io::stdout().is_terminal() => Destination::Terminal(progress),
            None => Destination::Stream(Box::new(io::stdout())),
        };
        let name = path.unwrap_or(Path::new("stdout")).to_owned();
        let (rows, mut receiver) = mpsc::channel::<Option<Row>>(ROWS_IN_HAND);
        let write_all = move || {
            let mut opening = writer.opening()?;
            while let Some(row) = receiver.blocking_recv() {
                destination.write(&std::mem::take(&mut opening))?;
                match row {
                    Some(row) => destination.write(&writer.line(&row)?)?,
                    None => return destination.finish(),
                }
            }
            Ok(())
        };
        let thread = tokio::task::spawn_blocking(move || {
            write_all().map_err(|error: io::Error| match error.kind() {
                // Nobody would read the rows that are still to be paid for.
                io::ErrorKind::BrokenPipe => Error::interrupted(),
                _ => files::unwritable(&name, error),
            })
        });
        Ok(Self { rows, thread })
    }

    pub(super) async fn write(&mut self, row: Row) -> Result<()> {
        match self.rows.send(Some(row)).await {
            Ok(()) => Ok(()),
            Err(_) => (&mut self.thread).await.map_err(Error::internal)?,
        }
    }

    pub(super) async fn finish(self) -> Result<()> {
        // If it has ended, its result says why.
        let _ = self.rows.send(None).await;
        self.thread.await.map_err(Error::internal)?
    }
}

enum Destination {
    Terminal(Progress),
    Stream(Box<dyn Write + Send>),
    /// Until the end, the rows so far are in a file beside it. That is made for the first of them.
    File {
        path: PathBuf,
        partial: Option<File>,
    },
}

impl Destination {
    fn of_file(path: &Path, input: &Path) -> Result<Self> {
        files::ensure_writable(path)?;
        if path.exists() && !path.is_file() {
            let device = File::create(path).map_err(|error| files::unwritable(path, error))?;
            return Ok(Self::Stream(Box::new(device)));
        }
        let real = files::resolved(path);
        if dunce::canonicalize(input).is_ok_and(|input| input == real) {
            return Err(Error::usage(
                format!("{} is the table that is read", path.display()),
                "give -o another file",
            ));
        }
        Ok(Self::File {
            path: real,
            partial: None,
        })
    }

    fn write(&mut self, lines: &str) -> io::Result<()> {
        match self {
            Self::Terminal(progress) => {
                progress.aside(|| io::stdout().write_all(text::printable(lines).as_bytes()))
            }
            Self::Stream(stream) => stream
                .write_all(lines.as_bytes())
                .and_then(|()| stream.flush()),
            Self::File {
                partial: Some(file),
                ..
            } => file.write_all(lines.as_bytes()),
            Self::File { path, partial } => {
                let file = partial.insert(File::create(path.with_added_extension("partial"))?);
                if let Ok(older) = path.metadata() {
                    file.set_permissions(older.permissions())?;
                }
                file.write_all(lines.as_bytes())
            }
        }
    }

    fn finish(self) -> io::Result<()> {
        if let Self::File { path, partial } = self
            && let Some(file) = partial
        {
            file.sync_all()?;
            drop(file);
            std::fs::rename(path.with_added_extension("partial"), path)?;
        }
        Ok(())
    }
}
