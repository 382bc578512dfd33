//! Changes to a tree, each with the whole file before and after. So a patch can be built on, shown and applied without
//! the tree at hand.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::text::encoding;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Plain,
    Executable,
    /// Its content is its target.
    Link,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub(crate) mode: Mode,
    pub(crate) content: Content,
}

/// None stands for no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) before: Option<File>,
    pub(crate) after: Option<File>,
}

/// By path from the root, with `/` between its parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patch(BTreeMap<String, Change>);

impl Mode {
    pub(crate) fn in_git(self) -> &'static str {
        match self {
            Self::Plain => "100644",
            Self::Executable => "100755",
            Self::Link => "120000",
        }
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        if bytes.contains(&0) {
            return Self::Bytes(bytes);
        }
        String::from_utf8(bytes).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl Content {
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// None for a binary file.
    pub(crate) fn readable(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Bytes(bytes) if bytes.contains(&0) => None,
            Self::Bytes(bytes) => Some(encoding::decode(bytes).text),
        }
    }

    /// `text` in this content's encoding. None if that cannot hold it, or would not give the old bytes back as they are.
    pub(super) fn rewritten(&self, text: String) -> Option<Self> {
        let bytes = match self {
            Self::Text(_) => text.into_bytes(),
            Self::Bytes(old) => encoding::encode_like(old, &text)?,
        };
        Some(bytes.into())
    }
}

impl File {
    pub(crate) fn plain(text: &str) -> Self {
        Self {
            mode: Mode::Plain,
            content: text.as_bytes().to_vec().into(),
        }
    }

    pub(super) fn link_target(&self) -> PathBuf {
        String::from_utf8_lossy(self.content.bytes())
            .into_owned()
            .into()
    }
}

impl Patch {
    /// A change that changes nothing takes the path out of the patch.
    pub(crate) fn set(&mut self, path: &str, change: Change) {
        if change.before == change.after {
            self.0.remove(path);
        } else {
            self.0.insert(path.into(), change);
        }
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Change> {
        self.0.get(path)
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = (&str, &Change)> {
        self.0.iter().map(|(path, change)| (path.as_str(), change))
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn without(mut self, paths: &[String]) -> Self {
        self.0.retain(|path, _| !paths.contains(path));
        self
    }

    /// Without the files at `paths` that it would create.
    pub(crate) fn without_new(mut self, paths: &[String]) -> Self {
        self.0
            .retain(|path, change| change.before.is_some() || !paths.contains(path));
        self
    }
}
