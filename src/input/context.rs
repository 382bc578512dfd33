//! Reading context from files, folders, globs and stdin, in any encoding. All of it blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use serde::{Deserialize, Serialize};

use super::stdin;
use super::walk::{self, Gathered, Unread};
use crate::files::{self, not_text};
use crate::repo::{Project, ignored};
use crate::stored::is_default;
use crate::text::{self, encoding};
use crate::{Error, Result, secrets};

const NAMED_FILES: usize = 10;
const HINT_FOR_USER: &str = "name such files by their own paths to have them read";
/// Pictures and fonts hold nothing that a verdict on a text could miss.
const ARTWORK: [&str; 13] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "icns", "ttf", "otf", "woff",
    "woff2",
];

/// A piece of context, such as a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// Shared, since it may be very large.
    pub(crate) text: Arc<String>,
    /// It was given to an earlier run, which this one follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_carried: bool,
    /// On the last of them: the files that were held back from their folders.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unread_beside: String,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: Arc::new(text.into()),
            is_carried: false,
            unread_beside: String::new(),
        }
    }

    /// True if there was one.
    pub(crate) fn hide_keys(&mut self) -> bool {
        let holds_key = secrets::any_in(self.text.as_bytes());
        if holds_key {
            self.text = Arc::new(secrets::scrub(&self.text));
        }
        holds_key
    }
}

#[derive(Default)]
pub(crate) struct ContextFiles {
    is_split: bool,
    sources: Vec<Source>,
    bytes: usize,
    seen: BTreeSet<PathBuf>,
    /// What folders and globs have left out.
    passed_over: BTreeMap<String, Unread>,
    /// What was opened, and gave no text.
    undecoded: BTreeMap<String, Unread>,
    guessed: Vec<String>,
    overruled: Vec<String>,
    damaged: Vec<String>,
}

impl ContextFiles {
    /// `is_split` says whether the context may be read in parts, and so be larger.
    pub(crate) fn new(is_split: bool) -> Self {
        Self {
            is_split,
            ..Self::default()
        }
    }

    /// A file that is named must be text. `needs_all` says whether what a folder or a glob holds must all be read too.
    pub(crate) fn add_all(&mut self, paths: &[PathBuf], needs_all: bool) -> Result<()> {
        for path in paths {
            self.add(path)?;
        }
        self.ensure_something(paths, HINT_FOR_USER)?;
        self.ensure_all(needs_all, HINT_FOR_USER)
    }

    /// The same for a caller who may read only what `project` holds and does not ignore.
    pub(crate) fn add_from(
        &mut self,
        project: &Project,
        names: &[String],
        needs_all: bool,
    ) -> Result<()> {
        const HINT: &str = "send what may be shared as `context`";
        for name in names {
            let found = project.gather(name)?;
            self.add_found(&found, |path| project.name_of(path))?;
            if found.files.is_empty() {
                return Err(self.nothing_in(&format!("`{name}`"), HINT));
            }
            let is_named = |file: &PathBuf| file.ends_with(name.trim().trim_start_matches("./"));
            if let [only] = found.files.as_slice()
                && is_named(only)
            {
                self.ensure_decoded(project.name_of(only))?;
            }
        }
        self.ensure_something(&Vec::from_iter(names.iter().map(PathBuf::from)), HINT)?;
        self.ensure_all(needs_all, HINT)
    }

    fn ensure_something(&self, paths: &[PathBuf], hint: &str) -> Result<()> {
        if paths.is_empty() || !self.sources.is_empty() {
            return Ok(());
        }
        let given = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        Err(self.nothing_in(&text::some_of(&given, NAMED_FILES), hint))
    }

    fn nothing_in(&self, given: &str, hint: &str) -> Error {
        match Vec::from_iter(self.unread()).as_slice() {
            [] => Error::usage(
                format!("there is no text file to read in {given}"),
                "give a text file",
            ),
            [(name, why @ (Unread::Binary | Unread::Doubtful))] => refusal(name, *why),
            left_out => Error::usage(
                format!("nothing in {given} was read: {}", with_causes(left_out)),
                hint,
            ),
        }
    }

    fn ensure_decoded(&self, path: &Path) -> Result<()> {
        let name = plain(path).display().to_string();
        self.undecoded
            .get(&name)
            .map_or(Ok(()), |why| Err(refusal(&name, *why)))
    }

    fn ensure_all(&self, is_needed: bool, hint: &str) -> Result<()> {
        let is_artwork = |name: &str| {
            let ending = Path::new(name).extension().unwrap_or_default();
            ARTWORK
                .iter()
                .any(|known| ending.eq_ignore_ascii_case(known))
        };
        let mut missed = self.held_back();
        missed.retain(|(name, why)| *why != Unread::Binary || !is_artwork(name));
        if !is_needed || missed.is_empty() {
            return Ok(());
        }
        Err(Error::usage(
            format!(
                "a verdict cannot cover what is not read: {}",
                with_causes(&missed)
            ),
            format!("{hint}, or leave them out with a glob or a line in `.ignore`"),
        ))
    }

    /// Without what another argument has brought in, as a file or as a folder.
    fn unread(&self) -> impl Iterator<Item = (&str, Unread)> {
        let passed_over = self
            .passed_over
            .iter()
            .filter(|(name, _)| !self.seen.contains(Path::new(name)));
        passed_over
            .chain(&self.undecoded)
            .map(|(name, why)| (name.as_str(), *why))
    }

    fn held_back(&self) -> Vec<(&str, Unread)> {
        self.unread()
            .filter(|(_, why)| *why != Unread::Ignored)
            .collect()
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            return self.add_stdin().map(drop);
        }
        let Some(found) = walk::gather(Path::new(""), path)? else {
            self.add_file(path, files::open(path)?)?;
            return self.ensure_decoded(path);
        };
        let is_all_left_out =
            found.files.is_empty() && found.skipped.len() + found.withheld.len() > 0;
        // A shell's `src/*` names `__pycache__` too.
        let name = path.file_name().unwrap_or_default();
        if is_all_left_out && !ignored::always().matched(name, true).is_ignore() {
            self.add_found(&found, |path| path)?;
            return Err(self.nothing_in(&path.display().to_string(), HINT_FOR_USER));
        }
        self.seen.insert(plain(path).into());
        self.add_found(&found, |path| path)
    }

    fn add_found(&mut self, found: &Gathered, name_of: impl Fn(&Path) -> &Path) -> Result<()> {
        let shown = |path: &PathBuf| name_of(path).display().to_string();
        self.passed_over.extend(
            found
                .skipped
                .iter()
                .map(|path| (shown(path), Unread::Ignored)),
        );
        self.passed_over
            .extend(found.withheld.iter().map(|(path, why)| (shown(path), *why)));
        for path in &found.files {
            files::note_input(path);
            let file = File::open(path).map_err(|error| walk::unreadable(name_of(path), &error))?;
            self.add_file(name_of(path), file)?;
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, file: File) -> Result<()> {
        if !self.seen.insert(plain(path).into()) {
            return Ok(());
        }
        let name = path.display().to_string();
        let mut file = BufReader::new(file);
        let text = match is_packed_text(path)
            && file
                .fill_buf()
                .is_ok_and(|start| start.starts_with(super::GZIP))
        {
            true => self.read(MultiGzDecoder::new(file), &name)?,
            false => self.read(file, &name)?,
        };
        match text {
            Ok(text) => self.sources.push(Source::new(name, text)),
            Err(why) => {
                _ = self
                    .undecoded
                    .insert(plain(path).display().to_string(), why)
            }
        }
        Ok(())
    }

    fn add_stdin(&mut self) -> Result<&Source> {
        let text = self
            .read(stdin::open(), "stdin")?
            .map_err(|why| refusal("stdin", why))?;
        Ok(self.sources.push_mut(Source::new("stdin", text)))
    }

    /// For stdin that nobody has named. Gives its size, or none if it is blank.
    pub(crate) fn add_piped(&mut self) -> Result<Option<usize>> {
        let text = &self.add_stdin()?.text;
        let bytes = (!text.trim().is_empty()).then_some(text.len());
        if bytes.is_none() {
            self.sources.pop();
        }
        Ok(bytes)
    }

    /// Its text, or why it has none. A binary file is told from its start, so a large picture does not count against the limit.
    fn read(&mut self, mut source: impl Read, name: &str) -> Result<Result<String, Unread>> {
        let mut bytes = Vec::new();
        files::read_more(&mut source, name, encoding::SAMPLE, &mut bytes)?;
        if encoding::starts_binary(&bytes) {
            return Ok(Err(Unread::Binary));
        }
        let limit = if self.is_split {
            text::MAX_SPLIT_BYTES
        } else {
            text::MAX_INPUT_BYTES
        };
        files::read_more(&mut source, name, limit, &mut bytes)?;
        text::check_context_size(name, bytes.len(), self.is_split)?;
        self.bytes += bytes.len();
        text::check_context_size("the context", self.bytes, self.is_split)?;
        let decoded = encoding::decode(bytes);
        if encoding::is_binary(&decoded.text) {
            return Ok(Err(Unread::Binary));
        }
        if decoded.detected.is_doubtful {
            return Ok(Err(Unread::Doubtful));
        }
        let list = match decoded.detected.overruled {
            Some(_) => &mut self.overruled,
            None => &mut self.guessed,
        };
        list.extend(decoded.guess().map(|guess| format!("{name} as {guess}")));
        if decoded.is_malformed || decoded.text.contains(encoding::NUL_SIGN) {
            self.damaged.push(name.into());
        }
        Ok(Ok(decoded.text))
    }

    /// The sources, and warnings that name whatever was skipped or may be misread.
    pub(crate) fn finish(mut self) -> (Vec<Source>, Vec<String>) {
        let held_back = Vec::from_iter(self.held_back().iter().map(|(name, _)| (*name).to_owned()));
        if let Some(last) = self.sources.last_mut().filter(|_| !held_back.is_empty()) {
            last.unread_beside = text::some_of(&held_back, NAMED_FILES);
        }
        let mut skipped = BTreeMap::<Unread, Vec<String>>::new();
        for (name, why) in self.unread() {
            skipped.entry(why).or_default().push(name.into());
        }
        let advice = encoding::advice();
        let skipped = skipped.into_iter().map(|(why, names)| match why {
            Unread::Doubtful => (format!("skipped as {} ({advice})", why.words()), names),
            _ => (format!("skipped as {}", why.words()), names),
        });
        let remarks = skipped.chain([
            (
                format!("not UTF-8, so read by a guess (if it is wrong, {advice})"),
                self.guessed,
            ),
            (
                "probably garbled, since --encoding applies to every file that is not UTF-8".into(),
                self.overruled,
            ),
            ("NULs or faulty bytes are marked in".into(), self.damaged),
        ]);
        let said = remarks.filter(|(_, names)| !names.is_empty());
        (
            self.sources,
            said.map(|(remark, names)| format!("{remark}: {}", text::some_of(&names, NAMED_FILES)))
                .collect(),
        )
    }
}

/// For a file that was named, and gave no text.
fn refusal(name: &str, why: Unread) -> Error {
    match why {
        Unread::Doubtful => files::doubtful(name),
        _ => not_text(name),
    }
}

fn with_causes(unread: &[(&str, Unread)]) -> String {
    let named = unread
        .iter()
        .map(|(name, why)| format!("{name} ({})", why.words()));
    text::some_of(&Vec::from_iter(named), NAMED_FILES)
}

fn plain(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// As a rotated log is. An archive of several files is not.
fn is_packed_text(path: &Path) -> bool {
    let name = path.to_string_lossy();
    name.ends_with(".gz") && !name.ends_with(".tar.gz")
}
