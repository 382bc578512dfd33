//! Turns a request for a review into the change and the reviewers that the run is frozen with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use crate::config::Places;
use crate::diff::{Base, ChangeSet, Repository};
use crate::forge::Lens;
use crate::forge::library::Library;
use crate::forge::sop::{self, FoundSop, Sop};
use crate::forge::sop_file::SopFile;
use crate::model::ModelChoice;
use crate::sync::blocking;
use crate::task::{OwnPlan, ProjectScope, ReadableRoot, Setup};
use crate::tool::ToolId;
use crate::{Error, Result, files, secrets};

const MAX_LENSES: usize = 50;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReviewRequest {
    pub(crate) subject: Subject,
    /// A name, or the path of a file.
    pub(crate) sop: Option<String>,
    pub(crate) lenses: Vec<Lens>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Subject {
    /// The branch and the working tree, since they left the default branch.
    #[default]
    Branch,
    /// The same, since they left this commit or branch.
    Since(String),
    Diff(String),
}

/// What is reviewed, and from which points of view. It is frozen when the run starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReviewPlan {
    pub(crate) change: Arc<ChangeSet>,
    pub(crate) lenses: Vec<Lens>,
    /// The user has named the run's own model, so it reviews beside those in `models`.
    pub(crate) adds_own_model: bool,
}

impl OwnPlan for ReviewPlan {
    fn has_questions(&self) -> bool {
        self.change.to_review().next().is_some()
    }

    fn has_own_material(&self) -> bool {
        true
    }
}

impl Review {
    pub(super) async fn collect(
        &self,
        request: ReviewRequest,
        setup: &mut Setup<'_>,
    ) -> Result<ReviewPlan> {
        let (subject, sop) = (request.subject, request.sop);
        let (excluded, project) = (self.exclude.clone(), setup.project.clone());
        let mut places = setup.places.clone();
        let library = Library::new(&project.places(&places), setup.reads_project_files);
        if !setup.policy.may_name_paths && sop.as_deref().is_some_and(sop::is_path) {
            return Err(Error::usage(
                "an SOP cannot be given by its path here",
                "give its name",
            ));
        }
        if let ProjectScope::Around(project) | ProjectScope::Within(project) = &project {
            places.working = project.main_root().into();
        }
        let (mut change, sop, repository) = blocking(move || {
            let (repository, sop) = (project.repository(&places), sop.as_deref());
            let since = match &subject {
                Subject::Branch => None,
                Subject::Since(base) => Some(base.as_str()),
                Subject::Diff(diff) => {
                    let sop = sop.map(|sop| library.get_or_read(sop)).transpose()?;
                    let change = of_diff(repository.as_ref().ok(), diff, sop.as_ref(), &excluded)?;
                    return Ok((change, sop.map(|found| found.sop), repository.ok()));
                }
            };
            let repository = repository?;
            let base = repository.base(since)?;
            let sop = (sop.map(|sop| sop_at(&base, &repository, &places, sop))).transpose()?;
            let change = repository.change_since(&base, &excluded)?;
            Ok((change, sop, Some(repository)))
        })
        .await?;

        let warnings = &mut *setup.warnings;
        if change.hide_keys() {
            warnings.push(
                "the change holds one of your keys, which is hidden from the model and the store"
                    .into(),
            );
        }
        let has_tools = setup.options.asks_for_tools();
        if has_tools && repository.is_none() {
            warnings.push("there is no repository here, so the reviewer gets no tools".into());
        }
        if sop
            .as_ref()
            .is_some_and(|sop| sop.checks().next().is_some())
        {
            warnings.push("a review runs none of the checks of an SOP's steps".into());
        }
        let mut lenses = [sop.map(lenses_of).unwrap_or_default(), request.lenses].concat();
        if lenses.len() > MAX_LENSES {
            return Err(Error::usage(
                format!("there are {} lenses", lenses.len()),
                format!("give at most {MAX_LENSES}"),
            ));
        }
        for lens in &mut lenses {
            secrets::hide_in(&mut lens.instruction);
        }
        let is_listed = |own: &String| {
            let is_it = |ModelChoice(listed): &ModelChoice| {
                listed == own || listed.ends_with(&format!(":{own}"))
            };
            self.models.iter().any(is_it)
        };
        let readable = repository.filter(|_| has_tools);
        setup.resources.tools = Some(readable.iter().flat_map(|_| ToolId::for_tree()).collect());
        setup.resources.readable_root = readable.map(|repository| ReadableRoot(repository.root));
        Ok(ReviewPlan {
            change: Arc::new(change),
            lenses,
            adds_own_model: setup
                .options
                .model
                .as_ref()
                .is_some_and(|own| !is_listed(own)),
        })
    }
}

fn of_diff(
    repository: Option<&Repository>,
    diff: &str,
    sop: Option<&FoundSop>,
    excluded: &[String],
) -> Result<ChangeSet> {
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
    change.skip_the_needless(excluded)?;
    if let Some(repository) = repository {
        repository.surround(&mut change);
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

/// The steps of a chain build on each other, so they make one reviewer.
fn lenses_of(sop: Sop) -> Vec<Lens> {
    if !sop.lenses.is_empty() {
        return sop.lenses;
    }
    let steps: Vec<String> = sop
        .steps
        .iter()
        .zip(1..)
        .map(|(step, number)| format!("{number}. {}", step.instruction))
        .collect();
    vec![Lens {
        role: format!("{} reviewer", sop.name),
        instruction: format!("Go by these steps:\n{}", steps.join("\n")),
    }]
}
