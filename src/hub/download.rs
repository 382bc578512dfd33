//! Fetches files from a Hugging Face hub into the cache folder.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{CONTENT_RANGE, ETAG, IF_RANGE, RANGE};

use super::pins::Pin;
use crate::config::Config;
use crate::error::with_causes;
use crate::sync::blocking;
use crate::{Error, files};

/// In a row, without getting any further.
const ATTEMPTS: u32 = 3;
const STALL: Duration = Duration::from_secs(60);
const A_DAY: Duration = Duration::from_secs(24 * 3600);

/// Told the file's name, the bytes so far and the bytes in all.
pub(crate) type Progress<'a> = &'a (dyn Fn(&str, u64, Option<u64>) + Send + Sync);

#[derive(Clone)]
pub(crate) struct Hub {
    cache: PathBuf,
    endpoint: String,
    token: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Missing {
    /// The hub answered, and will not give the file.
    Refused(Error),
    Failed(Error),
}

impl From<Missing> for Error {
    fn from(missing: Missing) -> Self {
        let (Missing::Refused(error) | Missing::Failed(error)) = missing;
        error
    }
}

async fn vet(pin: Pin, part: &Path, url: &str) -> crate::Result<()> {
    let path = part.to_owned();
    if blocking(move || pin.matches(&path).map_err(Error::internal)).await? {
        return Ok(());
    }
    fs::remove_file(part).map_err(|error| files::unwritable(part, error))?;
    Err(Error::setup(
        format!("what came from {url} has the wrong checksum, and is deleted"),
        "try again, and look at any proxy or HF_ENDPOINT if it stays so",
    ))
}

fn is_plain(part: &str) -> bool {
    !part.is_empty()
        && !part.starts_with('.')
        && part
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// Whether `name` has the form `owner/model`.
pub(crate) fn is_repository(name: &str) -> bool {
    name.split_once('/')
        .is_some_and(|(owner, model)| is_plain(owner) && is_plain(model))
}

impl Hub {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            cache: config.places.models(),
            endpoint: config
                .env
                .get("HF_ENDPOINT")
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .to_owned(),
            token: config.env.get("HF_TOKEN").map(Into::into),
        }
    }

    fn place(&self, repository: &str, file: &str) -> PathBuf {
        self.cache.join(repository.replace('/', "--")).join(file)
    }

    /// The folder for weights in another format than they came in.
    pub(crate) fn conversions(&self) -> PathBuf {
        self.cache.join("converted")
    }

    pub(crate) fn has(&self, repository: &str, file: &str) -> bool {
        self.place(repository, file).is_file()
    }

    /// Leaves `repository` alone for a day.
    pub(crate) fn give_up_on(&self, repository: &str) {
        let _ = files::write_with_folders(&self.place(repository, ".refused"), "");
    }

    pub(crate) fn has_given_up_on(&self, repository: &str) -> bool {
        let marked = self
            .place(repository, ".refused")
            .metadata()
            .and_then(|mark| mark.modified());
        marked.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < A_DAY))
    }

    /// The file's place in the cache. It appears there only when it is whole.
    pub(crate) async fn fetch(
        &self,
        repository: &str,
        file: &str,
        progress: Progress<'_>,
    ) -> Result<PathBuf, Missing> {
        if !is_repository(repository) || !file.split('/').all(is_plain) {
            return Err(Missing::Refused(Error::usage(
                format!("`{repository}/{file}` is not a file on a hub"),
                "write it as owner/model",
            )));
        }
        let path = self.place(repository, file);
        if path.is_file() {
            return Ok(path);
        }
        let unwritable = |error| Missing::Failed(files::unwritable(&path, error));
        let turn = files::open_private(&path.with_added_extension("lock")).map_err(unwritable)?;
        let part = path.with_added_extension("part");
        // Another process is fetching the same file: show its progress until it ends.
        while let Err(TryLockError::WouldBlock) = turn.try_lock() {
            progress(file, part.metadata().map_or(0, |found| found.len()), None);
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        let pin = Pin::of(repository, file);
        let revision = pin.map_or("main", |pin| pin.revision);
        let url = format!("{}/{repository}/resolve/{revision}/{file}", self.endpoint);
        let arrived = || part.metadata().map_or(0, |found| found.len());
        let mut furthest = arrived();
        let mut attempt = 0;
        while !path.is_file() {
            attempt += 1;
            match self
                .continue_download(&url, &part, &|done, total| progress(file, done, total))
                .await
            {
                Ok(()) => {
                    if let Some(pin) = pin {
                        vet(pin, &part, &url).await.map_err(Missing::Failed)?;
                    }
                    fs::rename(&part, &path).map_err(unwritable)?;
                }
                Err(Missing::Failed(_)) if arrived() > furthest => {
                    furthest = arrived();
                    attempt = 0;
                }
                Err(Missing::Failed(_)) if attempt < ATTEMPTS => {
                    tokio::time::sleep(Duration::from_millis(300)).await
                }
                Err(missing) => return Err(missing),
            }
        }
        Ok(path)
    }

    async fn continue_download(
        &self,
        url: &str,
        part: &Path,
        progress: &(dyn Fn(u64, Option<u64>) + Sync),
    ) -> Result<(), Missing> {
        let error = |cause: String| {
            Error::setup(
                format!("cannot download {url}: {cause}"),
                "check the name, the network and HF_TOKEN; what has arrived is kept",
            )
        };
        let failed =
            |cause: reqwest::Error| Missing::Failed(error(with_causes(&cause.without_url())));
        let unwritable = |cause| Missing::Failed(files::unwritable(part, cause));
        let version_path = part.with_added_extension("etag");
        let mut done = part.metadata().map_or(0, |found| found.len());

        let mut request = super::http::client_builder()
            .read_timeout(STALL)
            .build()
            .map_err(failed)?
            .get(url);
        if done > 0 {
            request = request.header(RANGE, format!("bytes={done}-"));
            // The hub starts again from the top if the file has changed since.
            if let Ok(version) = fs::read_to_string(&version_path) {
                request = request.header(IF_RANGE, version);
            }
        }
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let mut response = request.send().await.map_err(failed)?;
        let header = |name| {
            response
                .headers()
                .get(name)
                .and_then(|value| value.to_str().ok())
        };
        let total = match response.status() {
            StatusCode::OK => {
                done = 0;
                let _ = match header(ETAG) {
                    Some(version) => fs::write(&version_path, version),
                    None => fs::remove_file(&version_path),
                };
                response.content_length()
            }
            StatusCode::PARTIAL_CONTENT => {
                header(CONTENT_RANGE).and_then(|range| range.rsplit('/').next()?.parse().ok())
            }
            StatusCode::RANGE_NOT_SATISFIABLE => {
                fs::remove_file(part).map_err(unwritable)?;
                return Err(Missing::Failed(error(
                    "the part that had arrived no longer fits".into(),
                )));
            }
            status if status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS => {
                return Err(Missing::Refused(error(format!(
                    "the hub answered {status}"
                ))));
            }
            status => return Err(Missing::Failed(error(format!("the hub answered {status}")))),
        };
        // Windows will not shorten a file that is open for appending.
        let mut file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(part)
            .map_err(unwritable)?;
        file.set_len(done).map_err(unwritable)?;
        file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            file.write_all(&chunk).map_err(unwritable)?;
            done += chunk.len() as u64;
            progress(done, total);
        }
        if let Some(total) = total.filter(|total| *total != done) {
            return Err(Missing::Failed(error(format!(
                "got {done} of {total} bytes"
            ))));
        }
        let _ = fs::remove_file(version_path);
        file.sync_all().map_err(unwritable)
    }
}
