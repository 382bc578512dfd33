//! Reading context from files, folders, globs and stdin, in any encoding. All of it blocks.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::walk::{self, Gathered};
use crate::files::{self, not_text};
use crate::repo::Project;
use crate::stored::is_default;
use crate::text::{self, encoding};
use crate::{Error, Result, secrets};

const NAMED_FILES: usize = 10;

/// A piece of context, such as a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// Shared, since it may be very large.
    pub(crate) text: Arc<String>,
    /// It was given to an earlier run, which this one follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_carried: bool,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: Arc::new(text.into()),
            is_carried: false,
        }
    }

    /// True if there was one.
    pub(crate) fn hide_keys(&mut self) -> bool {
        let holds_key = secrets::is_in(self.text.as_bytes());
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
    ignored: Vec<String>,
    binary: Vec<String>,
    unreadable: Vec<String>,
    guessed: Vec<String>,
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

    /// What is not text is skipped, unless that leaves nothing, or a gate would pass a file that it was given by name.
    pub(crate) fn add_all(&mut self, paths: &[PathBuf], is_gate: bool) -> Result<()> {
        for path in paths {
            self.add(path)?;
            let name = path.display().to_string();
            if is_gate && self.binary.last() == Some(&name) {
                return Err(not_text(&name));
            }
        }
        self.ensure_something(
            paths,
            "name such files by their own paths, or let the shell expand the glob",
        )
    }

    /// The same for a caller who may read only what `project` holds and does not ignore.
    pub(crate) fn add_from(
        &mut self,
        project: &Project,
        names: &[String],
        is_gate: bool,
    ) -> Result<()> {
        const HINT: &str = "send what may be shared as `context`";
        for name in names {
            let found = project.gather(name)?;
            let taken = self.sources.len();
            let is_seen = |path: &PathBuf| self.seen.contains(project.name_of(path));
            let is_new = !found.files.iter().any(is_seen);
            self.add_found(&found, |path| project.name_of(path))?;
            if is_gate && is_new && self.sources.len() == taken {
                return Err(Error::usage(
                    format!("a verdict cannot cover `{name}`, which is ignored or not text"),
                    HINT,
                ));
            }
        }
        self.ensure_something(&names.iter().map(PathBuf::from).collect::<Vec<_>>(), HINT)
    }

    fn ensure_something(&self, paths: &[PathBuf], hint_for_ignored: &str) -> Result<()> {
        if paths.is_empty() || !self.sources.is_empty() {
            return Ok(());
        }
        let given = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        let given = text::some_of(&given, NAMED_FILES);
        Err(match self.binary.as_slice() {
            [only] => not_text(only),
            _ if !self.ignored.is_empty() => Error::usage(
                format!(
                    "nothing in {given} was read, since these are hidden, ignored or links: {}",
                    text::some_of(&self.ignored, NAMED_FILES)
                ),
                hint_for_ignored,
            ),
            _ => Error::usage(
                format!("there is no text file to read in {given}"),
                "give a text file",
            ),
        })
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            return self.add_stdin().map(drop);
        }
        match walk::gather(Path::new(""), path)? {
            Some(found) => self.add_found(&found, |path| path),
            None => self.add_file(path, files::open(path)?),
        }
    }

    fn add_found(&mut self, found: &Gathered, name_of: impl Fn(&Path) -> &Path) -> Result<()> {
        let shown = |path: &PathBuf| name_of(path).display().to_string();
        self.ignored.extend(found.skipped.iter().map(shown));
        for path in &found.files {
            match File::open(path) {
                Ok(file) => self.add_file(name_of(path), file)?,
                Err(_) => self.unreadable.push(shown(path)),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, file: File) -> Result<()> {
        if !self
            .seen
            .insert(path.strip_prefix(".").unwrap_or(path).into())
        {
            return Ok(());
        }
        let name = path.display().to_string();
        match self.read(file, &name)? {
            Some(text) => self.sources.push(Source::new(name, text)),
            None => self.binary.push(name),
        }
        Ok(())
    }

    fn add_stdin(&mut self) -> Result<&Source> {
        let text = self
            .read(std::io::stdin().lock(), "stdin")?
            .ok_or_else(|| not_text("stdin"))?;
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

    /// None if it is not text. That is told from its start, so a large picture does not count against the limit.
    fn read(&mut self, mut source: impl Read, name: &str) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        files::read_more(&mut source, name, encoding::SAMPLE, &mut bytes)?;
        if encoding::starts_binary(&bytes) {
            return Ok(None);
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
            return Ok(None);
        }
        if decoded.detected.is_guess {
            let guess = decoded.detected.encoding.name();
            self.guessed.push(format!("{name} as {guess}"));
        }
        if decoded.is_malformed || decoded.text.contains(encoding::NUL_SIGN) {
            self.damaged.push(name.into());
        }
        Ok(Some(decoded.text))
    }

    /// The sources, and warnings that name whatever was skipped or may be misread.
    pub(crate) fn finish(self) -> (Vec<Source>, Vec<String>) {
        let remarks = [
            ("skipped as hidden, ignored or a link", self.ignored),
            ("skipped as binary", self.binary),
            ("skipped as unreadable", self.unreadable),
            (
                "not UTF-8, so read by a guess that --encoding overrides",
                self.guessed,
            ),
            ("NULs or faulty bytes are marked in", self.damaged),
        ];
        let said = remarks.iter().filter(|(_, names)| !names.is_empty());
        (
            self.sources,
            said.map(|(remark, names)| format!("{remark}: {}", text::some_of(names, NAMED_FILES)))
                .collect(),
        )
    }
}
