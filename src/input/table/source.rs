//! A table's bytes as UTF-8, however it is packed and encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::transcoder::Transcoder;
use super::unreadable;
use crate::input::{GZIP, stdin};
use crate::repo::TemporaryFolder;
use crate::text::encoding::{self, Detected};
use crate::{Error, Result, files};

const ZIP: &[u8] = b"PK\x03\x04";
const COPY: &str = "table";
const OTHER_FORMATS: [(&[u8], &str); 3] = [
    (
        b"\xd0\xcf\x11\xe0",
        "an .xls workbook, or one with a password",
    ),
    (b"PAR1", "a Parquet file"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd"),
];

pub(super) type Text = Box<dyn BufRead + Send>;

pub(super) struct Source {
    pub(super) name: String,
    path: PathBuf,
    /// What came through a pipe, which can be read only once.
    _copy: Option<TemporaryFolder>,
    /// None for a workbook.
    pub(super) detected: Option<Detected>,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let (name, copy) = match path.display().to_string() {
            name if name == "-" => ("stdin".into(), Some(copied(stdin::open()))),
            name if path.is_file() => (name, None),
            name => (name, Some(copied(files::open(path)?))),
        };
        let copy = copy.transpose().map_err(|error| error.at(&name))?;
        let path = (copy.as_ref()).map_or(path.into(), |folder| folder.path.join(COPY));
        let detected = detect(&path).map_err(|error| error.at(&name))?;
        Ok(Self {
            name,
            path,
            _copy: copy,
            detected,
        })
    }

    pub(super) fn bytes(&self) -> Result<Box<dyn Read + Send>> {
        unpacked(&self.path)
    }

    pub(super) fn text(&self) -> Result<Text> {
        let encoding = self
            .detected
            .map_or(encoding_rs::UTF_8, |found| found.encoding);
        Ok(Box::new(Transcoder::new(self.bytes()?, encoding)))
    }
}

fn copied(mut pipe: impl Read) -> Result<TemporaryFolder> {
    let unwritable = |error| files::unwritable(&std::env::temp_dir(), error);
    let folder = TemporaryFolder::new().map_err(unwritable)?;
    let mut copy = File::create(folder.path.join(COPY)).map_err(unwritable)?;
    io::copy(&mut pipe, &mut copy).map_err(unreadable)?;
    Ok(folder)
}

fn unpacked(path: &Path) -> Result<Box<dyn Read + Send>> {
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    if file.fill_buf().map_err(unreadable)?.starts_with(GZIP) {
        return Ok(Box::new(MultiGzDecoder::new(file)));
    }
    Ok(Box::new(file))
}

fn detect(path: &Path) -> Result<Option<Detected>> {
    let mut opening = Vec::new();
    unpacked(path)?
        .take(encoding::SAMPLE as u64)
        .read_to_end(&mut opening)
        .map_err(unreadable)?;
    if opening.starts_with(ZIP) {
        return Ok(None);
    }
    let known = OTHER_FORMATS
        .iter()
        .find(|(start, _)| opening.starts_with(start));
    if let Some((_, kind)) = known {
        return Err(Error::usage(
            format!("it is {kind}"),
            "save it as .xlsx with no password, CSV or JSONL",
        ));
    }
    if encoding::starts_binary(&opening) {
        return Err(files::not_text("it"));
    }
    encoding::detect(unpacked(path)?, None)
        .map(Some)
        .map_err(unreadable)
}
