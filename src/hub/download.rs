//! Downloads one file, going on from whatever has arrived before.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::{HeaderMap, IF_RANGE, RANGE};
use reqwest::{Response, StatusCode};

use super::disk::ensure_room;
use super::http::{client_builder, header};
use super::pins::Pin;
use super::settings::Token;
use crate::error::with_causes;
use crate::signal::{Observer, Signal, Stage};
use crate::{Error, Result, files};

/// In a row, without getting any further.
const ATTEMPTS: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);
const STALL: Duration = Duration::from_secs(60);
/// For a rate limit. The hub counts requests over five minutes.
const WAITS: u32 = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(310);

pub(super) struct Download<'a> {
    pub(super) url: String,
    pub(super) file: &'a str,
    pub(super) pin: Option<&'static Pin>,
    /// Holds what has arrived.
    pub(super) part: PathBuf,
    pub(super) token: Option<Token>,
    pub(super) observer: Observer<'a>,
}

/// Why one request did not bring the rest of the file.
enum Setback {
    /// It may do better the next time.
    Broken(String),
    /// With the wait that the hub asks for.
    RateLimited(Option<Duration>),
    Refused(StatusCode),
    Fatal(Error),
}

impl From<reqwest::Error> for Setback {
    fn from(error: reqwest::Error) -> Self {
        Self::Broken(with_causes(&error.without_url()))
    }
}

impl Download<'_> {
    /// The file appears at `path` only when it is whole. False if the hub has no such file.
    pub(super) async fn to(mut self, path: &Path) -> Result<bool> {
        if !self.complete().await? {
            return Ok(false);
        }
        let unwritable = |error| files::unwritable(path, error);
        let _ = fs::remove_file(self.version_file());
        if let Some(pin) = self.pin
            && !pin.matches(&self.part, self.observer).await?
        {
            fs::remove_file(&self.part).map_err(unwritable)?;
            let message = format!(
                "what came from {} has the wrong checksum, and is deleted",
                self.url
            );
            let hint = "try again, and look at any proxy or HF_ENDPOINT if it stays so";
            return Err(Error::setup(message, hint));
        }
        fs::rename(&self.part, path).map_err(unwritable)?;
        Ok(true)
    }

    async fn complete(&mut self) -> Result<bool> {
        let mut furthest = self.arrived();
        let (mut attempts, mut waits) = (0, 0);
        let mut refused_token = None;
        while self.pin.is_none_or(|pin| self.arrived() < pin.bytes) {
            match self.request_rest().await {
                Ok(()) => break,
                Err(Setback::Broken(_)) if self.arrived() > furthest => {
                    (furthest, attempts) = (self.arrived(), 0)
                }
                Err(Setback::Broken(cause)) => {
                    attempts += 1;
                    if attempts == ATTEMPTS {
                        let hint = "check the network, and try again; what has arrived is kept";
                        return Err(failure(&self.url, &cause, hint));
                    }
                    tokio::time::sleep(PAUSE).await;
                }
                Err(Setback::RateLimited(asked)) => {
                    let reason = "the hub limits this address's requests";
                    let duration = asked.unwrap_or(Duration::from_secs(1 << waits));
                    waits += 1;
                    if waits > WAITS || duration > LONGEST_WAIT {
                        let hint = "try again later, or set HF_TOKEN, which has a higher limit";
                        return Err(failure(&self.url, reason, hint));
                    }
                    (self.observer)(Signal::Wait { reason, duration });
                    tokio::time::sleep(duration).await;
                }
                // A public file needs no token.
                Err(Setback::Refused(StatusCode::UNAUTHORIZED)) if self.token.is_some() => {
                    refused_token = self.token.take();
                }
                Err(Setback::Refused(StatusCode::NOT_FOUND)) => return Ok(false),
                Err(Setback::Refused(status)) => return Err(self.refusal(status, refused_token)),
                Err(Setback::Fatal(error)) => return Err(error),
            }
        }
        if let Some(Token { origin, .. }) = refused_token {
            (self.observer)(Signal::Warning(&format!(
                "the hub refuses the token in {origin}, so rtk went on without it"
            )));
        }
        Ok(true)
    }

    fn refusal(&self, status: StatusCode, refused_token: Option<Token>) -> Error {
        let mut cause = format!("the hub answered {status}");
        let mut hint =
            "check any proxy or HF_ENDPOINT; a model that is private or gated needs HF_TOKEN";
        if let Some(Token { origin, .. }) = refused_token {
            cause += &format!(", with the token in {origin} and without it");
            hint = "check the name, and renew that token";
        }
        failure(&self.url, &cause, hint)
    }

    fn arrived(&self) -> u64 {
        self.part.metadata().map_or(0, |found| found.len())
    }

    /// Holds the hub's name for the version that `part` is of.
    fn version_file(&self) -> PathBuf {
        self.part.with_added_extension("etag")
    }

    async fn request_rest(&self) -> Result<(), Setback> {
        let done = self.arrived();
        let client = client_builder().read_timeout(STALL).build()?;
        let mut request = client.get(&self.url);
        if done > 0 {
            request = request.header(RANGE, format!("bytes={done}-"));
            // The hub starts again from the top if the file has changed since.
            if let Ok(version) = fs::read_to_string(self.version_file()) {
                request = request.header(IF_RANGE, version);
            }
        }
        if let Some(token) = &self.token {
            request = request.bearer_auth(&token.secret);
        }
        let response = request.send().await?;
        let range = header(response.headers(), "content-range").unwrap_or_default();
        let whole_length = (range.rsplit_once('/')).and_then(|(_, length)| length.parse().ok());
        match response.status() {
            StatusCode::OK => {
                let total = response.content_length();
                // A proxy's own page must not take the place of what has arrived.
                if let (Some(pin), Some(total)) = (self.pin, total)
                    && total != pin.bytes
                {
                    return Err(Setback::Broken(
                        "what was sent has another size than that file".into(),
                    ));
                }
                let _ = match header(response.headers(), "etag") {
                    Some(version) => fs::write(self.version_file(), version),
                    None => fs::remove_file(self.version_file()),
                };
                self.receive(response, 0, total).await
            }
            StatusCode::PARTIAL_CONTENT if range.starts_with(&format!("bytes {done}-")) => {
                self.receive(response, done, whole_length).await
            }
            StatusCode::RANGE_NOT_SATISFIABLE if whole_length == Some(done) => Ok(()),
            StatusCode::RANGE_NOT_SATISFIABLE => {
                fs::remove_file(&self.part).map_err(|error| self.unwritable(error))?;
                Err(Setback::Broken(
                    "the part that had arrived no longer fits".into(),
                ))
            }
            StatusCode::TOO_MANY_REQUESTS => {
                Err(Setback::RateLimited(asked_wait(response.headers())))
            }
            status if status.is_client_error() => Err(Setback::Refused(status)),
            status => Err(Setback::Broken(format!("the hub answered {status}"))),
        }
    }

    async fn receive(
        &self,
        mut response: Response,
        mut done: u64,
        total: Option<u64>,
    ) -> Result<(), Setback> {
        let unwritable = |error| self.unwritable(error);
        // Windows will not shorten a file that is open for appending.
        let file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&self.part);
        let mut file = file.map_err(unwritable)?;
        file.set_len(done).map_err(unwritable)?;
        file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        let expected = self.pin.map(|pin| pin.bytes).or(total);
        ensure_room(&self.part, expected.unwrap_or(0).saturating_sub(done))
            .map_err(Setback::Fatal)?;
        while let Some(chunk) = response.chunk().await? {
            let progress = Signal::progress(Stage::Downloading, self.file, done, expected);
            (self.observer)(progress);
            file.write_all(&chunk).map_err(unwritable)?;
            done += chunk.len() as u64;
            if self.pin.is_some_and(|pin| done > pin.bytes) {
                // It cannot match its checksum any more.
                return Ok(());
            }
        }
        if let Some(total) = expected.filter(|total| *total != done) {
            return Err(Setback::Broken(format!("got {done} of {total} bytes")));
        }
        file.sync_all().map_err(unwritable)
    }

    fn unwritable(&self, error: std::io::Error) -> Setback {
        Setback::Fatal(files::unwritable(&self.part, error))
    }
}

pub(super) fn failure(url: &str, cause: &str, hint: &str) -> Error {
    Error::setup(format!("cannot download {url}: {cause}"), hint)
}

/// The hub writes `RateLimit: "resolvers";r=0;t=55`, where `t` is the seconds until the count begins anew.
fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let until_reset = header(headers, "ratelimit").and_then(|limit| {
        let mut fields = limit.split([';', ',']);
        fields.find_map(|field| field.trim().strip_prefix("t=")?.parse::<u64>().ok())
    });
    let seconds = until_reset.or_else(|| header(headers, "retry-after")?.trim().parse().ok())?;
    // The count is in whole seconds, rounded down.
    Some(Duration::from_secs(seconds.saturating_add(1)))
}
