//! Files of a Hugging Face hub: from rtk's cache, from that of the hub's own client, or else downloaded.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk::lock_to_make;
use super::download::{Download, failure};
use super::pins::{Pin, PinnedRepository};
use super::settings::Settings;
use crate::config::Config;
use crate::signal::Observer;
use crate::{Error, Result, files};

const A_DAY: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone)]
pub(crate) struct Hub {
    folder: PathBuf,
    settings: Settings,
}

fn is_plain(part: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !part.is_empty() && !part.starts_with('.') && part.chars().all(is_allowed)
}

/// Whether `name` has the form `owner/model`.
pub(crate) fn is_repository(name: &str) -> bool {
    (name.split_once('/')).is_some_and(|(owner, model)| is_plain(owner) && is_plain(model))
}

/// Whether `name` stays inside a repository.
pub(crate) fn is_file_name(name: &str) -> bool {
    name.split('/').all(is_plain)
}

fn revision_of(repository: &str) -> &'static str {
    PinnedRepository::named(repository).map_or("main", |pinned| pinned.revision)
}

impl Hub {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            folder: config.places.models(),
            settings: Settings::of(config),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.settings.is_offline
    }

    /// Where rtk keeps the file.
    pub(crate) fn place(&self, repository: &str, file: &str) -> PathBuf {
        let mut folder = self.folder.join(repository.replace('/', "--"));
        folder.extend(PinnedRepository::named(repository).map(|pinned| pinned.revision));
        folder.join(file)
    }

    /// Whether it is in either cache.
    pub(crate) fn has(&self, repository: &str, file: &str) -> bool {
        self.place(repository, file).is_file() || self.in_clients_cache(repository, file).is_some()
    }

    /// What is still to be downloaded of a file.
    pub(crate) fn bytes_missing(&self, repository: &str, pin: &Pin) -> u64 {
        if self.has(repository, pin.file) {
            return 0;
        }
        let part = self
            .place(repository, pin.file)
            .with_added_extension("part");
        (pin.bytes).saturating_sub(part.metadata().map_or(0, |found| found.len()))
    }

    /// Deletes rtk's own copy.
    pub(crate) fn discard(&self, repository: &str, file: &str) {
        // One that stays costs only room.
        let _ = fs::remove_file(self.place(repository, file));
    }

    /// Leaves `repository` alone for a day.
    pub(crate) fn give_up_on(&self, repository: &str) {
        if !self.is_offline() {
            let _ = files::write_with_folders(&self.place(repository, ".refused"), "");
        }
    }

    pub(crate) fn has_given_up_on(&self, repository: &str) -> bool {
        let mark = self.place(repository, ".refused").metadata();
        (mark.and_then(|mark| mark.modified()))
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age < A_DAY))
    }

    /// Where the file is, whole.
    pub(crate) async fn fetch(
        &self,
        repository: &str,
        file: &str,
        observer: Observer<'_>,
    ) -> Result<PathBuf> {
        self.find(repository, file, observer).await?.ok_or_else(|| {
            let (url, cause) = (self.url(repository, file), "the hub answered 404 Not Found");
            failure(&url, cause, "check the name, and any HF_ENDPOINT")
        })
    }

    /// For a file that a repository need not have. The hub is asked for it only once.
    pub(crate) async fn fetch_if_there(
        &self,
        repository: &str,
        file: &str,
        observer: Observer<'_>,
    ) -> Result<Option<PathBuf>> {
        if PinnedRepository::named(repository).is_some() {
            return self.fetch(repository, file, observer).await.map(Some);
        }
        let mark = self.place(repository, file).with_added_extension("absent");
        if !self.has(repository, file) && (mark.exists() || self.is_offline()) {
            return Ok(None);
        }
        let found = self.find(repository, file, observer).await?;
        if found.is_none() {
            files::write(&mark, "")?;
        }
        Ok(found)
    }

    fn url(&self, repository: &str, file: &str) -> String {
        let (endpoint, revision) = (&self.settings.endpoint, revision_of(repository));
        format!("{endpoint}/{repository}/resolve/{revision}/{file}")
    }

    fn in_clients_cache(&self, repository: &str, file: &str) -> Option<PathBuf> {
        let pin = PinnedRepository::named(repository).and_then(|pinned| pinned.pin(file));
        self.settings
            .cached(repository, revision_of(repository), file, pin)
    }

    /// None if the hub has no such file.
    async fn find(
        &self,
        repository: &str,
        file: &str,
        observer: Observer<'_>,
    ) -> Result<Option<PathBuf>> {
        let pin = PinnedRepository::named(repository).map(|pinned| pinned.pin(file));
        if !is_repository(repository) || !is_file_name(file) || matches!(pin, Some(None)) {
            let message = format!("`{repository}/{file}` is not a file that rtk takes from a hub");
            return Err(Error::usage(message, "write it as owner/model"));
        }
        let pin = pin.flatten();
        let path = self.place(repository, file);
        if path.is_file() {
            return Ok(Some(path));
        }
        if let Some(theirs) = self.in_clients_cache(repository, file) {
            match pin {
                Some(pin) if !pin.matches(&theirs, observer).await? => {}
                _ => return Ok(Some(theirs)),
            }
        }
        if self.is_offline() {
            let message = format!(
                "{file} of {repository} has not been downloaded, and HF_HUB_OFFLINE is set"
            );
            return Err(Error::setup(message, "unset it for one run"));
        }
        let Some(_lock) = lock_to_make(&path, observer).await? else {
            return Ok(Some(path));
        };
        let download = Download {
            url: self.url(repository, file),
            file,
            pin,
            part: path.with_added_extension("part"),
            token: self.settings.token(),
            observer,
        };
        Ok(download.to(&path).await?.then_some(path))
    }
}
