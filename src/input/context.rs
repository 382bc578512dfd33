//! Reading context from files, folders, globs and stdin, in any encoding. All of it blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use super::Project;
use super::walk::{self, Gathered, Unread};
use super::{Attachment, Source, attachment, pdf, stdin};
use crate::files::{self, not_text};
use crate::repo::ignored;
use crate::text::{self, encoding};
use crate::{Error, Result};

const NAMED_FILES: usize = 10;
const HINT_FOR_USER: &str = "name such files by their own paths to have them read";
/// Pictures and fonts hold nothing that a verdict on a text could miss.
const ARTWORK: [&str; 13] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "icns", "ttf", "otf", "woff",
    "woff2",
];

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
    /// Of PDFs whose other pages have text.
    unseen_pages: Vec<String>,
    /// By the address that the user gave: its name for the model, and its content.
    fetched: BTreeMap<PathBuf, (String, Vec<u8>)>,
}

impl ContextFiles {
    /// `is_split` says whether the context may be read in parts, and so be larger.
    pub(crate) fn new(is_split: bool) -> Self {
        Self {
            is_split,
            ..Self::default()
        }
    }

    /// Makes an address known, for when it comes among the paths.
    pub(crate) fn provide(&mut self, address: &Path, name: String, content: Vec<u8>) {
        self.fetched.insert(address.into(), (name, content));
    }

    /// A file that is named must be text, a picture or a PDF. `needs_all` says whether what a folder or a glob holds must all be read too.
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
        const HINT: &str = "name a picture or a PDF by its own path, and send other text that may be shared as `context`";
        for name in names {
            let found = project.gather(name)?;
            let is_named = |file: &PathBuf| file.ends_with(name.trim().trim_start_matches("./"));
            match found.files.as_slice() {
                [only] if is_named(only) => {
                    self.add_named(project.name_of(only), BufReader::new(files::open(only)?))?
                }
                _ => self.add_found(&found, |path| project.name_of(path))?,
            }
            if found.files.is_empty() {
                return Err(self.nothing_in(&format!("`{name}`"), HINT));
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
        missed.retain(|(name, why)| {
            !matches!(why, Unread::Binary | Unread::Media) || !is_artwork(name)
        });
        if is_needed && !self.unseen_pages.is_empty() {
            let pages = text::some_of(&self.unseen_pages, NAMED_FILES);
            return Err(Error::usage(
                format!("a verdict cannot cover pages that have no text: {pages}"),
                "give the PDF without them, and those that matter as pictures",
            ));
        }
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
        if let Some((name, content)) = self.fetched.remove(path) {
            return self.add_named(Path::new(&name), content.as_slice());
        }
        let Some(found) = walk::gather(Path::new(""), path)? else {
            return self.add_named(path, BufReader::new(files::open(path)?));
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
            self.add_file(name_of(path), BufReader::new(file))?;
        }
        Ok(())
    }

    /// A picture or a PDF is taken only when it is named, and not because it lies in a folder.
    fn add_named(&mut self, path: &Path, mut file: impl BufRead) -> Result<()> {
        let Some(media_type) = file.fill_buf().ok().and_then(attachment::media_type) else {
            self.add_file(path, file)?;
            return self.ensure_decoded(path);
        };
        let is_skipped = self
            .undecoded
            .remove(&plain(path).display().to_string())
            .is_some();
        if self.seen.insert(plain(path).into()) || is_skipped {
            self.add_media(&path.display().to_string(), media_type, file)?;
        }
        Ok(())
    }

    fn add_media(&mut self, name: &str, media_type: &str, file: impl Read) -> Result<&Source> {
        let limit = match media_type {
            attachment::PDF => pdf::MOST_BYTES,
            _ => attachment::MOST_BYTES,
        };
        let (source, unseen) =
            Source::of_media(name, media_type, &files::read_bytes(file, name, limit)?)?;
        (self.unseen_pages).extend(unseen.iter().map(|page| format!("{name} page {page}")));
        self.bytes += source.text.len();
        text::check_context_size("the context", self.bytes, self.is_split)?;
        let sources = self.sources.iter().chain([&source]);
        Attachment::check_size_of(sources.flat_map(|source| &source.attachment))?;
        Ok(self.sources.push_mut(source))
    }

    fn add_file(&mut self, path: &Path, mut file: impl BufRead) -> Result<()> {
        if !self.seen.insert(plain(path).into()) {
            return Ok(());
        }
        let name = path.display().to_string();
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
        let mut stdin = BufReader::new(stdin::open());
        if let Some(media_type) = stdin.fill_buf().ok().and_then(attachment::media_type) {
            return self.add_media("stdin", media_type, stdin);
        }
        let text = self
            .read(stdin, "stdin")?
            .map_err(|why| refusal("stdin", why))?;
        Ok(self.sources.push_mut(Source::new("stdin", text)))
    }

    /// For stdin that nobody has named. Gives its size, or none if it is blank.
    pub(crate) fn add_piped(&mut self) -> Result<Option<usize>> {
        let source = self.add_stdin()?;
        let bytes = (!source.text.trim().is_empty()).then_some(source.bytes());
        if bytes.is_none() {
            self.sources.pop();
        }
        Ok(bytes)
    }

    /// Its text, or why it has none. A binary file is told from its start, so a large picture does not count against the limit.
    fn read(&mut self, mut source: impl Read, name: &str) -> Result<Result<String, Unread>> {
        let mut bytes = Vec::new();
        files::read_more(&mut source, name, encoding::SAMPLE, &mut bytes)?;
        if attachment::media_type(&bytes).is_some() {
            return Ok(Err(Unread::Media));
        }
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
            (
                "with no text to read, so not seen by the model".into(),
                self.unseen_pages,
            ),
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
