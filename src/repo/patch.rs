//! Changes to a tree, each with the whole file before and after. So a patch can be built on, shown and applied without
//! the tree at hand.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{self, encoding};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Plain,
    Executable,
    /// Its content is its target.
    Link,
}

/// Shared, since a patch is handed around and may be large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Content {
    Text(Arc<String>),
    #[serde(serialize_with = "write_bytes", deserialize_with = "read_bytes")]
    Bytes(Arc<Vec<u8>>),
}

fn write_bytes<S: Serializer>(bytes: &Arc<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("hex", Hex(bytes))])
}

fn read_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Vec<u8>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written {
        Encoded {
            hex: String,
        },
        /// As older stores and recordings have them.
        Listed(Vec<u8>),
    }
    Ok(Arc::new(match Written::deserialize(deserializer)? {
        Written::Encoded { hex } => {
            text::from_hex(&hex).ok_or_else(|| serde::de::Error::custom("it is not hex"))?
        }
        Written::Listed(bytes) => bytes,
    }))
}

/// Serialised as a text, which is never held whole.
struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.chunks(4096)).try_for_each(|chunk| f.write_str(&text::hex(chunk)))
    }
}

impl Serialize for Hex<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Patch {
    changes: BTreeMap<String, Change>,
    /// The digest and the length of its text.
    #[serde(skip)]
    measured: Arc<OnceLock<(String, usize)>>,
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.changes == other.changes
    }
}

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
            return Self::Bytes(bytes.into());
        }
        match String::from_utf8(bytes) {
            Ok(text) => Self::Text(text.into()),
            Err(error) => Self::Bytes(error.into_bytes().into()),
        }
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
            Self::Text(text) => Some(text.to_string()),
            Self::Bytes(bytes) if bytes.contains(&0) => {
                let start = &bytes[..bytes.len().min(encoding::SAMPLE)];
                let detected = encoding::detect(start, None).ok()?;
                // Of all texts, only UTF-16 has such bytes.
                let is_wide = !detected.encoding.is_ascii_compatible();
                let decoded = is_wide.then(|| encoding::decode_as(bytes, None))?;
                (!decoded.is_malformed && !decoded.text.contains('\0')).then_some(decoded.text)
            }
            Self::Bytes(bytes) => Some(encoding::decode(bytes.as_slice()).text),
        }
    }

    /// In which to look for a text: as UTF-8, unless it is binary.
    pub(crate) fn searchable(&self) -> Cow<'_, [u8]> {
        let decoded = matches!(self, Self::Bytes(_)).then(|| self.readable());
        (decoded.flatten()).map_or(self.bytes().into(), |text| text.into_bytes().into())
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

impl Change {
    /// Before and after. No file, and a binary one, have none.
    pub(crate) fn texts(&self) -> [String; 2] {
        let text = |file: &Option<File>| file.as_ref()?.content.readable();
        [&self.before, &self.after].map(|file| text(file).unwrap_or_default())
    }
}

impl Patch {
    /// A change that changes nothing takes the path out of the patch.
    pub(crate) fn set(&mut self, path: &str, change: Change) {
        if change.before == change.after {
            self.changes_mut().remove(path);
        } else {
            self.changes_mut().insert(path.into(), change);
        }
    }

    fn changes_mut(&mut self) -> &mut BTreeMap<String, Change> {
        self.measured = Arc::default();
        &mut self.changes
    }

    pub(crate) fn digest(&self) -> String {
        self.measured.get_or_init(|| self.measure_text()).0.clone()
    }

    /// Of its text, or 0 until that has been measured. A large text that has to grow leaves as much again behind.
    pub(super) fn known_length(&self) -> usize {
        self.measured.get().map_or(0, |(_, length)| *length)
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Change> {
        self.changes.get(path)
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = (&str, &Change)> {
        self.changes
            .iter()
            .map(|(path, change)| (path.as_str(), change))
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.changes.keys().cloned().collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(crate) fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        for Change { before, after } in reversed.changes_mut().values_mut() {
            std::mem::swap(before, after);
        }
        reversed
    }

    /// `later` is a patch to the tree that this one makes.
    pub(crate) fn followed_by(mut self, later: &Self) -> Self {
        for (path, change) in later.changes() {
            let before = self.get(path).unwrap_or(change).before.clone();
            self.set(
                path,
                Change {
                    before,
                    after: change.after.clone(),
                },
            );
        }
        self
    }

    pub(crate) fn without(mut self, paths: &[String]) -> Self {
        let paths = BTreeSet::from_iter(paths);
        self.changes_mut().retain(|path, _| !paths.contains(path));
        self
    }

    /// Without the files at `paths` that it would create.
    pub(crate) fn without_new(mut self, paths: &[String]) -> Self {
        let paths = BTreeSet::from_iter(paths);
        self.changes_mut()
            .retain(|path, change| change.before.is_some() || !paths.contains(path));
        self
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn bytes_are_stored_as_hex_and_read_in_their_older_form_too() {
        let content = Content::from(vec![0, 15, 255]);
        assert_eq!(json!(content), json!({"hex": "000fff"}));
        let read = |stored| serde_json::from_value::<Content>(stored).ok();
        assert_eq!(read(json!(content)).as_ref(), Some(&content));
        assert_eq!(read(json!([0, 15, 255])), Some(content));
        assert_eq!(read(json!({"hex": "0"})), None);
    }

    #[test]
    fn the_digest_is_that_of_the_text_as_it_is_now() {
        let mut patch = Patch::default();
        for path in ["a", "b"] {
            let (before, after) = (None, Some(File::plain("x")));
            patch.set(path, Change { before, after });
            assert_eq!(patch.digest(), text::short_digest(&[&patch.text()]));
        }
    }
}
