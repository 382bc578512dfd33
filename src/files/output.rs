//! A file that the user names for a command's result. It never replaces an input, another output or later work.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use sha2::{Digest, Sha256};

use super::stamp::Identity;
use super::{Access, Draft, IfBusy, Stamp, unwritable};
use crate::sync::lock;
use crate::{Error, ErrorKind, Result, notice, text};

/// All that this process has read. Files are opened in many places, by whatever name.
static INPUTS: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());

/// From now on, the file at `path` can be no [`Output`]. [`super::open`] does this by itself.
pub(crate) fn note_input(path: &Path) {
    lock(&INPUTS).extend(Identity::at(path));
}

/// What an earlier run of the command has left where this one writes.
static OWN_OUTPUTS: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());

/// For before the inputs are read. The file at `path` is [the command's own](is_own_output) if it is empty or
/// `is_result`. Any other may be the user's source, and so is refused as an output once a folder has brought it in.
pub(crate) fn note_output(path: &Path, is_result: impl FnOnce(&Path) -> bool) {
    let draft = super::destination(path).map(|place| Draft::path_for(&place));
    let mut own = Vec::from_iter(draft.ok().and_then(|draft| Identity::at(&draft)));
    if (path.metadata()).is_ok_and(|found| found.is_file() && (found.len() == 0 || is_result(path)))
    {
        own.extend(Identity::at(path));
    }
    lock(&OWN_OUTPUTS).extend(own);
}

/// Such a file is no part of a folder or a glob.
pub(crate) fn is_own_output(path: &Path) -> bool {
    let own = lock(&OWN_OUTPUTS);
    !own.is_empty() && Identity::at(path).is_some_and(|file| own.contains(&file))
}

/// The folder that has a digest of what was last written to each output.
static DIGESTS: OnceLock<PathBuf> = OnceLock::new();

pub(crate) fn keep_digests_in(folder: PathBuf) {
    DIGESTS.get_or_init(|| folder);
}

pub(crate) struct Output {
    /// As the user wrote it.
    name: PathBuf,
    place: Place,
}

enum Place {
    Stdout,
    Stderr,
    /// Or a pipe. It cannot be replaced.
    Device,
    File {
        /// With its links followed.
        path: PathBuf,
        /// As it was at the start.
        older: Option<Stamp>,
    },
}

/// An output that is being written. If it is dropped, a file stays as it was.
pub(crate) struct OpenOutput {
    output: Output,
    sink: Sink,
    written: Sha256,
}

enum Sink {
    Stream(Box<dyn Write + Send>),
    Draft(Draft),
}

impl Output {
    /// Fails now if it could not be written later, so that no work is paid for first. The inputs must have been read.
    pub(crate) fn named(name: &Path) -> Result<Self> {
        let output = Self {
            name: name.into(),
            place: Self::place_of(name)?,
        };
        if let Place::File { path, older } = &output.place {
            output.ensure_is_no_input()?;
            let try_out = || {
                if older.is_some() {
                    File::options().write(true).open(path)?;
                }
                Draft::begin(path, Access::like(path), IfBusy::Fail).map(drop)
            };
            try_out().map_err(|error| refused(name, &error))?;
        }
        Ok(output)
    }

    fn place_of(name: &Path) -> Result<Place> {
        let is = |stream: Option<Identity>| stream.is_some() && stream == Identity::at(name);
        let own_stream = (is(Identity::of_stream(io::stdout())).then_some(Place::Stdout))
            .or(is(Identity::of_stream(io::stderr())).then_some(Place::Stderr));
        let is_stream_s_name = name.parent() == Some(Path::new("/dev"))
            || ["/dev/fd", "/proc"].iter().any(|top| name.starts_with(top));
        match (name.metadata(), own_stream) {
            (Ok(found), _) if found.is_dir() => {
                Err(refused(name, &io::Error::other("it is a folder")))
            }
            (Ok(found), _) if !found.is_file() => Ok(Place::Device),
            (_, Some(stream)) if is_stream_s_name => Ok(stream),
            (_, Some(_)) => Err(taken(name, "where stdout or stderr goes")),
            (Ok(_), None) if is_stream_s_name => Ok(Place::Device),
            (_, None) => Ok(Place::File {
                path: super::destination(name).map_err(|error| refused(name, &error))?,
                older: Stamp::at(name),
            }),
        }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    /// As against a stream.
    pub(crate) fn is_file(&self) -> bool {
        matches!(self.place, Place::File { .. })
    }

    /// The file that it would replace.
    pub(crate) fn older(&self) -> Option<&Path> {
        match &self.place {
            Place::File { path, older } => older.as_ref().map(|_| path.as_path()),
            _ => None,
        }
    }

    pub(crate) fn ensure_is_no_input(&self) -> Result<()> {
        let older = self.older().and_then(Identity::at);
        let is_input = |older| {
            lock(&INPUTS).contains(&older) || Identity::of_stream(io::stdin()) == Some(older)
        };
        if older.is_some_and(is_input) {
            return Err(taken(&self.name, "read by this command"));
        }
        Ok(())
    }

    pub(crate) fn ensure_is_not(&self, other: &Self) -> Result<()> {
        if let (Place::File { path: own, .. }, Place::File { path: others, .. }) =
            (&self.place, &other.place)
            && (own == others
                || Identity::at(own).is_some_and(|own| Some(own) == Identity::at(others)))
        {
            return Err(taken(&self.name, "named for two outputs"));
        }
        Ok(())
    }

    pub(crate) fn write(self, content: &str) -> Result<()> {
        self.write_with(|out| out.write_all(content.as_bytes()))
    }

    /// For a result that is too large to be held once more.
    pub(crate) fn write_with(
        self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let name = self.name.clone();
        let attempt = || {
            let mut open = io::BufWriter::new(self.open(IfBusy::Wait)?);
            fill(&mut open)?;
            open.into_inner().map_err(io::IntoInnerError::into_error)
        };
        attempt()
            .map_err(|error| unwritable(&name, error))?
            .finish()
    }

    /// For a result that comes bit by bit. No other rtk can write the file meanwhile.
    pub(crate) fn begin(self) -> Result<OpenOutput> {
        let name = self.name.clone();
        let open = (self.open(IfBusy::Fail)).map_err(|error| refused(&name, &error))?;
        if let Sink::Draft(draft) = &open.sink {
            draft.show();
        }
        Ok(open)
    }

    fn open(self, if_busy: IfBusy) -> io::Result<OpenOutput> {
        let sink = match &self.place {
            Place::Stdout => Sink::Stream(Box::new(io::stdout())),
            Place::Stderr => Sink::Stream(Box::new(io::stderr())),
            Place::Device => Sink::Stream(Box::new(File::options().append(true).open(&self.name)?)),
            Place::File { path, .. } => {
                Sink::Draft(Draft::begin(path, Access::like(path), if_busy)?)
            }
        };
        Ok(OpenOutput {
            output: self,
            sink,
            written: Sha256::new(),
        })
    }
}

impl OpenOutput {
    /// If the file has been written by someone else since the start, it stays, and the result is put beside it. If that
    /// was earlier, but after rtk last wrote it, it is moved aside.
    pub(crate) fn finish(self) -> Result<()> {
        let Output { name, place } = &self.output;
        let failed = |error| unwritable(name, error);
        let (Sink::Draft(draft), Place::File { path, older }) = (self.sink, place) else {
            return Ok(());
        };
        let note =
            (DIGESTS.get()).map(|folder| folder.join(text::digest(&[&path.to_string_lossy()])));
        let remember = || {
            note.iter()
                .for_each(|note| remember(name, self.written.clone(), note))
        };
        let is_edited = note.as_ref().is_some_and(|note| is_edited(path, note));
        if Stamp::at(path).is_none_or(|now| Some(&now) == older.as_ref()) {
            if is_edited {
                let kept = super::free_name(path);
                fs::rename(path, &kept).map_err(failed)?;
                notice::give(&format!(
                    "{} was changed since rtk wrote it, so your version is kept as {}",
                    name.display(),
                    kept.display()
                ));
            }
            return draft.commit().map(|()| remember()).map_err(failed);
        }
        let aside = draft.commit_aside().map_err(failed)?;
        remember();
        Err(Error::usage(
            format!("{} was changed meanwhile, and stays so", name.display()),
            format!("the result is in {}", aside.display()),
        ))
    }
}

fn remember(name: &Path, written: Sha256, note: &Path) {
    let noted = super::create_private_folder(super::folder_of(note))
        .and_then(|()| super::write_json(note, &text::hex(&written.finalize())));
    if let Err(error) = noted {
        notice::give(&format!(
            "a later run may replace your edits of {}, since {} cannot be written: {error}",
            name.display(),
            note.display()
        ));
    }
}

/// Whether there is a file at `path` that is not known to be as `note` has it. Without a note, rtk never wrote it.
fn is_edited(path: &Path, note: &Path) -> bool {
    let is_same = || {
        let Some(written) = super::read_json::<String>(note)? else {
            return io::Result::Ok(true);
        };
        let mut now = Sha256::new();
        text::hash_stream(io::BufReader::new(File::open(path)?), &mut now)?;
        Ok(text::hex(&now.finalize()) == written)
    };
    path.exists() && !is_same().unwrap_or(false)
}

impl Write for OpenOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush())?,
            Sink::Draft(draft) => draft.write_all(bytes)?,
        }
        self.written.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn taken(name: &Path, use_of_it: &str) -> Error {
    Error::usage(
        format!("{} is {use_of_it}, and would be lost", name.display()),
        "name another file for the output",
    )
}

fn refused(name: &Path, cause: &io::Error) -> Error {
    let mut error = unwritable(name, cause);
    error.kind = ErrorKind::Usage;
    if cause.kind() == io::ErrorKind::WouldBlock {
        error.hint = "wait for that one to end, or name another file".into();
    }
    error
}
