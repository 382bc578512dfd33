//! A table's bytes as UTF-8 with line feeds, however it is packed and encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::unreadable;
use crate::input::encoding;
use crate::{Error, Result, files, text};

const CHUNK_BYTES: usize = 64 << 10;
const GZIP: &[u8] = b"\x1f\x8b";
const OTHER_FORMATS: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a workbook or a zip file"),
    (b"\xd0\xcf\x11\xe0", "a workbook"),
    (b"PAR1", "a Parquet file"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd"),
];

pub(super) type Text = Box<dyn BufRead + Send>;

pub(super) struct Source {
    pub(super) name: String,
    path: PathBuf,
    /// What came through a pipe, which can be read only once.
    _copy: Option<NamedTempFile>,
    encoding: &'static Encoding,
    /// It is not plain UTF-8, and so its program would misread a file that is.
    pub(super) is_from_spreadsheet: bool,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin {
            "stdin".into()
        } else {
            path.display().to_string()
        };
        let copy = if is_stdin {
            Some(copied(io::stdin().lock()))
        } else if path.is_file() {
            None
        } else {
            Some(copied(text::open(path)?))
        };
        let copy = copy.transpose().map_err(|error| error.at(&name))?;
        let path = copy.as_ref().map_or(path, NamedTempFile::path).to_owned();
        let opening = opening(&path).map_err(|error| error.at(&name))?;
        let marked = Encoding::for_bom(&opening).map(|(encoding, _)| encoding);
        let has_stray_bytes =
            std::str::from_utf8(&opening).is_err_and(|error| error.error_len().is_some());
        Ok(Self {
            name,
            path,
            _copy: copy,
            encoding: marked.unwrap_or(encoding::unmarked_encoding(&opening)),
            is_from_spreadsheet: marked.is_some() || has_stray_bytes,
        })
    }

    pub(super) fn text(&self) -> Result<Text> {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.encoding).filter(|encoding| *encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(unpacked(&self.path)?);
        Ok(Box::new(Mended {
            bytes: Box::new(decoder),
            undecided: Vec::new(),
            ready: io::Cursor::default(),
        }))
    }
}

fn copied(mut pipe: impl Read) -> Result<NamedTempFile> {
    let mut copy =
        NamedTempFile::new().map_err(|error| files::unwritable(&std::env::temp_dir(), error))?;
    io::copy(&mut pipe, &mut copy).map_err(unreadable)?;
    Ok(copy)
}

fn unpacked(path: &Path) -> Result<Box<dyn Read + Send>> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    if file.fill_buf().map_err(unreadable)?.starts_with(GZIP) {
        return Ok(Box::new(MultiGzDecoder::new(file)));
    }
    Ok(Box::new(file))
}

fn opening(path: &Path) -> Result<Vec<u8>> {
    let mut opening = Vec::new();
    unpacked(path)?
        .take(CHUNK_BYTES as u64)
        .read_to_end(&mut opening)
        .map_err(unreadable)?;
    let known = OTHER_FORMATS
        .iter()
        .find(|(start, _)| opening.starts_with(start));
    let kind = known
        .map(|(_, kind)| *kind)
        .or(encoding::starts_binary(&opening).then_some("not text"));
    match kind {
        Some(kind) => Err(Error::usage(
            format!("it is {kind}"),
            "save it as CSV or JSONL",
        )),
        None => Ok(opening),
    }
}

/// Reads bytes that are not UTF-8 as Windows-1252, and every line ending as a line feed.
struct Mended {
    bytes: Box<dyn Read + Send>,
    /// The end of the last chunk, whose meaning depends on what follows.
    undecided: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl BufRead for Mended {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready.fill_buf()?.is_empty() {
            let mut chunk = std::mem::take(&mut self.undecided);
            let read = self
                .bytes
                .by_ref()
                .take(CHUNK_BYTES as u64)
                .read_to_end(&mut chunk)?;
            if read == CHUNK_BYTES {
                let last = chunk
                    .utf8_chunks()
                    .last()
                    .map_or(0, |last| last.invalid().len());
                self.undecided =
                    chunk.split_off(chunk.len() - last - usize::from(chunk.ends_with(b"\r")));
            }
            self.ready =
                io::Cursor::new(text::with_line_feeds(&encoding::with_stray_bytes(&chunk)).into());
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl Read for Mended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.ready.read(buffer)
    }
}
