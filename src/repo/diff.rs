//! A change in git's patch format.

use std::fmt::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::patch::{Change, Content, File, Mode, Patch};
use crate::git;
use crate::text::{self, changed_ranges};

const CONTEXT_LINES: usize = 3;
const BINARY_LINE_BYTES: usize = 52;
const BASE85: &[u8] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

/// How a repository names its objects. The patch of a binary file must name the old content and the new.
#[derive(Clone, Copy, PartialEq)]
enum ObjectFormat {
    Sha1,
    Sha256,
}

impl Patch {
    /// As `git apply` takes it in a repository of the usual kind.
    pub(crate) fn text(&self) -> String {
        let mut text = String::with_capacity(self.known_length());
        text.extend(self.sections(ObjectFormat::Sha1));
        text
    }

    /// The digest and the length of its text, which is never held whole for that.
    pub(super) fn measure_text(&self) -> (String, usize) {
        let sections = || self.sections(ObjectFormat::Sha1);
        let length = sections().map(|section| section.len()).sum();
        (text::short_digest_of_pieces(length, sections()), length)
    }

    /// The text that the repository at `root` needs instead, if any. This blocks.
    pub(crate) fn own_text_for(&self, root: &Path) -> Option<String> {
        let mut files =
            (self.changes()).flat_map(|(_, change)| change.before.iter().chain(&change.after));
        files.find(|file| matches!(file.content, Content::Bytes(_)))?;
        let format = git::text(root, &["rev-parse", "--show-object-format"])?;
        (format.trim() == "sha256").then(|| self.sections(ObjectFormat::Sha256).collect())
    }

    /// For either kind of repository.
    pub(crate) fn has_text(&self, text: &str) -> bool {
        [ObjectFormat::Sha1, ObjectFormat::Sha256]
            .into_iter()
            .any(|format| {
                let mut sections = self.sections(format);
                sections.try_fold(text, |rest, section| rest.strip_prefix(&section)) == Some("")
            })
    }

    fn sections(&self, format: ObjectFormat) -> impl Iterator<Item = String> {
        (self.changes()).map(move |(path, change)| of_file(path, change, format))
    }
}

/// A patch's text. One that is still at hand as a patch takes no room of its own.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub(crate) enum PatchText {
    Of(Patch),
    Stored(String),
}

impl Default for PatchText {
    fn default() -> Self {
        Self::Of(Patch::default())
    }
}

impl From<String> for PatchText {
    fn from(text: String) -> Self {
        Self::Stored(text)
    }
}

impl fmt::Display for PatchText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Of(patch) => {
                (patch.sections(ObjectFormat::Sha1)).try_for_each(|section| f.write_str(&section))
            }
            Self::Stored(text) => f.write_str(text),
        }
    }
}

impl Serialize for PatchText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn of_file(path: &str, Change { before, after }: &Change, format: ObjectFormat) -> String {
    let (before, after) = (before.as_ref(), after.as_ref());
    let is_link = |file: &File| file.mode == Mode::Link;
    match before.zip(after) {
        // Git has no single change from a link to a file.
        Some((old, new)) if is_link(old) != is_link(new) => {
            section(path, before, None, format) + &section(path, None, after, format)
        }
        _ => section(path, before, after, format),
    }
}

fn section(
    path: &str,
    before: Option<&File>,
    after: Option<&File>,
    format: ObjectFormat,
) -> String {
    let mut out = format!("diff --git {} {}\n", quoted("a/", path), quoted("b/", path));
    let mode = |file: &File| file.mode.in_git();
    let _ = match (before.map(mode), after.map(mode)) {
        (None, Some(new)) => writeln!(out, "new file mode {new}"),
        (Some(old), None) => writeln!(out, "deleted file mode {old}"),
        (Some(old), Some(new)) if old != new => writeln!(out, "old mode {old}\nnew mode {new}"),
        _ => Ok(()),
    };
    let nothing = Content::Text(Default::default());
    let old = before.map_or(&nothing, |file| &file.content);
    let new = after.map_or(&nothing, |file| &file.content);
    let name = |prefix, file: Option<&File>| match file {
        None => "/dev/null".into(),
        Some(_) if path.contains(' ') => quoted(prefix, path) + "\t",
        Some(_) => quoted(prefix, path),
    };
    let _ = match (old, new) {
        _ if old == new => Ok(()),
        (Content::Text(old), Content::Text(new)) => {
            write!(
                out,
                "--- {}\n+++ {}\n{}",
                name("a/", before),
                name("b/", after),
                hunks(old, new)
            )
        }
        _ => writeln!(
            out,
            "index {}..{}\nGIT binary patch\n{}",
            blob_id(before, format),
            blob_id(after, format),
            literal(new.bytes())
        ),
    };
    out
}

pub(super) fn quoted(prefix: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if !path.contains(needs_escape) {
        return format!("{prefix}{path}");
    }
    let escaped = |c: char| {
        if needs_escape(c) {
            format!("\\{:03o}", c as u32)
        } else {
            c.into()
        }
    };
    format!(
        "\"{prefix}{}\"",
        path.chars().map(escaped).collect::<String>()
    )
}

/// As for git, only a line feed ends a line.
pub(crate) fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let changes = changed_ranges(&old, &new);
    let mut out = String::new();
    for group in
        changes.chunk_by(|(above, _), (below, _)| below.start - above.end <= 2 * CONTEXT_LINES)
    {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.0.start.min(CONTEXT_LINES);
        let trail = (old.len() - last.0.end).min(CONTEXT_LINES);
        let [before, after] = [(&first.0, &last.0), (&first.1, &last.1)].map(|(first, last)| {
            let lines = first.start - lead..last.end + trail;
            format!("{},{}", lines.start + lines.len().min(1), lines.len())
        });
        let _ = writeln!(out, "@@ -{before} +{after} @@");
        let mut print = |sign: char, lines: &[&str]| {
            for line in lines {
                let _ = write!(out, "{sign}{line}");
                if !line.ends_with('\n') {
                    out += "\n\\ No newline at end of file\n";
                }
            }
        };
        let mut next = first.0.start - lead;
        for (removed, added) in group.iter().cloned() {
            print(' ', &old[next..removed.start]);
            next = removed.end;
            print('-', &old[removed]);
            print('+', &new[added]);
        }
        print(' ', &old[next..next + trail]);
    }
    out
}

fn blob_id(file: Option<&File>, format: ObjectFormat) -> String {
    let bytes = file.map_or(&[][..], |file| file.content.bytes());
    let blob = [format!("blob {}\0", bytes.len()).as_bytes(), bytes].concat();
    let id = match format {
        ObjectFormat::Sha1 => sha1_smol::Sha1::from(blob).digest().to_string(),
        ObjectFormat::Sha256 => text::hex(&Sha256::digest(blob)),
    };
    if file.is_some() {
        id
    } else {
        "0".repeat(id.len())
    }
}

/// The bytes deflated, in lines of base 85 that each begin with a letter for their length.
fn literal(bytes: &[u8]) -> String {
    let mut out = format!("literal {}\n", bytes.len());
    for line in miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6).chunks(BINARY_LINE_BYTES) {
        out.extend(('A'..='Z').chain('a'..='z').nth(line.len() - 1));
        for group in line.chunks(4) {
            let mut padded = [0; 4];
            padded[..group.len()].copy_from_slice(group);
            let value = u32::from_be_bytes(padded);
            let digit = |place| char::from(BASE85[(value / 85_u32.pow(place) % 85) as usize]);
            out.extend((0..5).rev().map(digit));
        }
        out.push('\n');
    }
    out
}
