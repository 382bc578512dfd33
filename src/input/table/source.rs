//! A table's bytes as UTF-8 with line feeds, however it is packed and encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Decoder;
use flate2::read::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::unreadable;
use crate::text::encoding::{self, Detected};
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
    pub(super) detected: Detected,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let (name, copy) = match path.display().to_string() {
            name if name == "-" => ("stdin".into(), Some(copied(io::stdin().lock()))),
            name if path.is_file() => (name, None),
            name => (name, Some(copied(files::open(path)?))),
        };
        let copy = copy.transpose().map_err(|error| error.at(&name))?;
        let path = copy.as_ref().map_or(path, NamedTempFile::path).to_owned();
        let detected = detect(&path).map_err(|error| error.at(&name))?;
        Ok(Self {
            name,
            path,
            _copy: copy,
            detected,
        })
    }

    pub(super) fn text(&self) -> Result<Text> {
        Ok(Box::new(Transcoder {
            bytes: unpacked(&self.path)?,
            decoder: Some(self.detected.encoding.new_decoder_with_bom_removal()),
            line: 1,
            follows_return: false,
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

fn detect(path: &Path) -> Result<Detected> {
    let mut opening = Vec::new();
    unpacked(path)?
        .take(encoding::SAMPLE as u64)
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
            "save it as CSV or JSONL, in UTF-8",
        )),
        None => encoding::detect(unpacked(path)?, encoding::chosen()).map_err(unreadable),
    }
}

/// Gives UTF-8, with every line ending as a line feed.
struct Transcoder {
    bytes: Box<dyn Read + Send>,
    /// None once the bytes have ended.
    decoder: Option<Decoder>,
    line: usize,
    follows_return: bool,
    ready: io::Cursor<String>,
}

impl BufRead for Transcoder {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready.fill_buf()?.is_empty()
            && let Some(mut decoder) = self.decoder.take()
        {
            let mut chunk = Vec::new();
            let mut next = self.bytes.by_ref().take(CHUNK_BYTES as u64);
            let is_last = next.read_to_end(&mut chunk)? < CHUNK_BYTES;
            let room = decoder.max_utf8_buffer_length(chunk.len());
            let mut text = String::with_capacity(room.unwrap_or_default());
            let (.., is_malformed) = decoder.decode_to_string(&chunk, &mut text, is_last);
            let rest = text.strip_prefix('\n').filter(|_| self.follows_return);
            self.follows_return = text.ends_with('\r');
            let text = text::with_line_feeds(rest.unwrap_or(&text));
            if is_malformed {
                let fault = files::malformed("it", decoder.encoding(), self.line, &text);
                return Err(io::Error::other(fault));
            }
            self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count();
            self.ready = io::Cursor::new(text);
            self.decoder = (!is_last).then_some(decoder);
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl Read for Transcoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.ready.read(buffer)
    }
}
