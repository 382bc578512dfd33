//! Finding the change that is to be reviewed, so that it has no say in how it is reviewed.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::Subject;
use crate::config::Places;
use crate::diff::{Base, ChangeSet, Commit, Comparison, Repository};
use crate::forge::library::Library;
use crate::forge::sop::{self, FoundSop, Sop};
use crate::forge::sop_file::SopFile;
use crate::task::ProjectScope;
use crate::{Error, Result, files, secrets, text};

/// A change as it is found, with what reviews it.
pub(super) struct Collected {
    pub(super) change: ChangeSet,
    /// The commit that it starts from. None for a diff from elsewhere.
    pub(super) base: Option<String>,
    pub(super) commits: Vec<Commit>,
    pub(super) sop: Option<Sop>,
    pub(super) repository: Option<Repository>,
    pub(super) warnings: Vec<String>,
}

/// All that it takes to find one. Its work blocks.
pub(super) struct Collector {
    pub(super) project: ProjectScope,
    pub(super) places: Places,
    pub(super) library: Library,
    pub(super) sop: Option<String>,
    pub(super) excluded: Gitignore,
    /// The config file that `excluded` may be from, if the change could have edited that.
    pub(super) excluding_file: Option<PathBuf>,
    pub(super) scratch: PathBuf,
}

impl Collector {
    pub(super) fn collect(&self, subject: &Subject) -> Result<Collected> {
        let mut found = self.find(subject, &self.excluded)?;
        let root = found
            .repository
            .as_ref()
            .map_or(&self.places.working, |repository| &repository.root);
        if let Some(config) = &self.excluding_file
            && found
                .change
                .files
                .iter()
                .any(|file| root.join(&file.path) == *config)
        {
            found = self.find(subject, &Gitignore::empty())?;
            found.warnings.push(format!(
                "the change edits {}, so the `exclude` of the config does not count",
                config.display()
            ));
        }
        if let Some(repository) = &found.repository {
            secrets::protect_tree(&repository.root);
        }
        if found.change.hide_keys() {
            found.warnings.push(
                "the change holds one of your secrets, which is hidden from the model and the store"
                    .into(),
            );
        }
        // By now the secrets are known that a message may hold.
        if let Some((repository, base)) = found.repository.as_ref().zip(found.base.as_ref()) {
            found.commits = repository.commits_since(base, &found.change);
        }
        found.change.shorten_lock_files();
        Ok(found)
    }

    fn find(&self, subject: &Subject, excluded: &Gitignore) -> Result<Collected> {
        let (repository, sop) = (self.project.repository(&self.places), self.sop.as_deref());
        let since = match subject {
            Subject::Branch => None,
            Subject::Since(base) => Some(base.as_str()),
            Subject::Diff(diff) => {
                let sop = sop.map(|sop| self.library.get_or_read(sop)).transpose()?;
                return Ok(Collected {
                    change: of_diff(repository.as_ref().ok(), diff, sop.as_ref(), excluded)?,
                    base: None,
                    commits: Vec::new(),
                    sop: sop.map(|found| found.sop),
                    repository: repository.ok(),
                    warnings: Vec::new(),
                });
            }
        };
        let repository = repository?;
        let base = repository
            .base(since)
            .map_err(|error| with_way_to_pipe(error, since))?;
        let scratch = tempfile::tempdir_in(&self.scratch)
            .map_err(|error| files::unwritable(&self.scratch, error))?;
        let comparison = Comparison {
            excluded,
            store: &self.places.data,
            scratch: scratch.path(),
        };
        Ok(Collected {
            sop: sop
                .map(|sop| sop_at(&base, &repository, &self.places, sop))
                .transpose()?,
            change: repository.change_since(&base, &comparison)?,
            base: Some(base.fork),
            commits: Vec::new(),
            repository: Some(repository),
            warnings: Vec::new(),
        })
    }
}

fn of_diff(
    repository: Option<&Repository>,
    diff: &str,
    sop: Option<&FoundSop>,
    excluded: &Gitignore,
) -> Result<ChangeSet> {
    if diff.trim().is_empty() {
        return Err(Error::usage(
            "the diff is empty, as it is when the command that makes it has failed",
            "give a diff that changes something, or a base to compare with",
        ));
    }
    let mut change = ChangeSet::parse(diff).map_err(|cause| {
        Error::usage(
            format!("the input is not a diff that can be reviewed: {cause}"),
            "give a whole unified diff, as `git diff` prints it",
        )
    })?;
    if let Some(path) = sop.and_then(|found| found.path.as_ref())
        && change.files.iter().any(|file| path.ends_with(&file.path))
    {
        return Err(Error::usage(
            format!(
                "the diff changes {}, and so its own reviewer",
                path.display()
            ),
            "review against a base, from which the SOP is then taken, or give a copy from outside the repository",
        ));
    }
    change.withhold(excluded);
    if let Some(repository) = repository {
        repository.complete(&mut change)?;
    }
    Ok(change)
}

/// The repository's SOPs are read as the base has them, so that a change cannot rewrite its own reviewer.
fn sop_at(base: &Base, repository: &Repository, places: &Places, given: &str) -> Result<Sop> {
    let working = files::resolved(&places.working);
    let at_base = |path: &Path| {
        Some(SopFile::parse(path, &repository.text_at(base, path)?).map(|file| file.sop))
    };
    if !sop::is_path(given) {
        let within = working
            .strip_prefix(&repository.root)
            .unwrap_or(Path::new(""));
        if let Some(found) = Library::project_files(within, given)?
            .iter()
            .find_map(|path| at_base(path))
        {
            return found;
        }
        let unknown = |error: Error| Error {
            hint: format!(
                "{}; a repository's SOP counts once the base has it",
                error.hint
            ),
            ..error
        };
        return Ok(Library::new(places, false).get(given).map_err(unknown)?.sop);
    }
    let whole = without_dots(&working.join(given));
    // The way to the repository may lead through a link. None is followed within it.
    let is_root =
        |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|real| real == repository.root);
    let root = whole.ancestors().filter(is_root).last();
    let Some(within) = root.and_then(|root| whole.strip_prefix(root).ok()) else {
        return Ok(SopFile::read(&whole)?.sop);
    };
    at_base(within).unwrap_or_else(|| {
        Err(Error::usage(
            format!(
                "the base has no {}, and a change cannot bring its own reviewer",
                within.display()
            ),
            "commit it to the base, or give a copy from outside the repository",
        ))
    })
}

/// No link is followed, since the change may have made it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// For a `base` that is rather a diff's file, or a range.
fn with_way_to_pipe(error: Error, base: Option<&str>) -> Error {
    let hint = match base {
        Some(file) if Path::new(file).is_file() => {
            "to review a diff in a file, run `rtk review - < FILE`".into()
        }
        Some(range) if range.contains("..") => format!(
            "to review a range, run `git diff {} | rtk review -`",
            text::clip(range, 100)
        ),
        _ => return error,
    };
    Error { hint, ..error }
}
