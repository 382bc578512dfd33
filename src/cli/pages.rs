//! The addresses among what `-f` names. Only a person in a shell can have one fetched.

use std::path::{Path, PathBuf};

use futures_util::future::try_join_all;
use itertools::Itertools;
use url::{Position, Url};

use crate::input::{ContextFiles, Source};
use crate::{Error, Result, tool};

pub(super) fn address_in(path: &Path) -> Option<Url> {
    let url = Url::parse(path.to_str().filter(|written| written.contains("://"))?).ok()?;
    ["http", "https"].contains(&url.scheme()).then_some(url)
}

/// Files and addresses that are neither split nor judged, and the warnings about them.
pub(super) async fn read_all(paths: &[PathBuf]) -> Result<(Vec<Source>, Vec<String>)> {
    let mut files = ContextFiles::new(false);
    add_all(&mut files, paths, false).await?;
    Ok(files.finish())
}

/// As [`ContextFiles::add_all`], with the addresses fetched first.
pub(super) async fn add_all(
    files: &mut ContextFiles,
    paths: &[PathBuf],
    needs_all: bool,
) -> Result<()> {
    let paths = Vec::from_iter(paths.iter().unique().cloned());
    let addresses = Vec::from_iter(
        paths
            .iter()
            .filter_map(|path| Some((path, address_in(path)?))),
    );
    let contents = try_join_all(addresses.iter().map(|(_, url)| fetch(url))).await?;
    let mut names = Vec::new();
    for ((path, url), content) in addresses.iter().zip(contents) {
        let name = names.push_mut(name_of(url)).clone();
        match names.iter().filter(|other| **other == name).count() {
            1 => files.provide(path, name, content),
            number => files.provide(path, format!("{name} ({number})"), content),
        }
    }
    files.add_all(&paths, needs_all)
}

/// Without its login and its query, which may hold a key.
fn name_of(url: &Url) -> String {
    format!(
        "{}://{}",
        url.scheme(),
        &url[Position::BeforeHost..Position::AfterPath]
    )
}

async fn fetch(url: &Url) -> Result<Vec<u8>> {
    tool::fetch_for_user(url.clone()).await.map_err(|cause| {
        Error::usage(
            format!("cannot fetch {}: {cause}", name_of(url)),
            "check the address, or save the page and give its file",
        )
    })
}
