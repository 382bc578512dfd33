//! Turns a request for a review into the change and the reviewers that the run is frozen with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use super::collect::{Collected, Collector};
use super::prove::ProofPlan;
use crate::config::Places;
use crate::diff::{ChangeSet, Commit, snapshot_folder};
use crate::forge::Lens;
use crate::forge::library::Library;
use crate::forge::sop::{self, Sop};
use crate::model::ModelChoice;
use crate::repo::{Protection, patterns};
use crate::stored::is_default;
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
    /// What is proven is to be handed to `fix`.
    pub(crate) prepares_fix: bool,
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
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) commits: Vec<Commit>,
    /// None without a check.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) proof: Option<ProofPlan>,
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
        if setup.brief.checked && matches!(subject, Subject::Diff(_)) {
            let check = (setup.policy.wording.argument)("check");
            return Err(Error::usage(
                "a diff alone cannot be tested: the check needs the repository, and a base",
                format!("check the change out and name its base, or leave out {check}"),
            ));
        }
        let project = setup.project.clone();
        let library = Library::new(&project.places(setup.places), setup.reads_project_files);
        if !setup.policy.may_name_paths && sop.as_deref().is_some_and(sop::is_path) {
            return Err(Error::usage(
                "an SOP cannot be given by its path here",
                "give its name",
            ));
        }
        let scratch =
            snapshot_folder().map_err(|error| files::unwritable(&std::env::temp_dir(), error))?;
        let is_from_config = !self.exclude.is_empty() && !setup.values.contains_key("exclude");
        let collector = Collector {
            project,
            places: places_of(setup),
            library,
            sop,
            excluded: patterns::of(self.exclude.iter().map(String::as_str))?,
            excluding_file: setup
                .named_config
                .filter(|_| is_from_config)
                .map(files::resolved),
            scratch: scratch.path().into(),
        };
        let Collected {
            change,
            base,
            commits,
            sop,
            repository,
            warnings,
        } = blocking(move || collector.collect(&subject)).await?;
        setup.warnings.extend(warnings);
        let proof = match base.filter(|_| setup.brief.checked) {
            Some(base) => Some(ProofPlan {
                base,
                protection: provide_workspace(setup)?,
                prepares_fix: request.prepares_fix,
            }),
            None => None,
        };
        if let Some((tree, repository)) =
            setup.resources.workspace.as_ref().zip(repository.as_ref())
            && tree.root != files::resolved(&repository.root)
        {
            return Err(Error::usage(
                format!(
                    "the change is of {}, and the check would run in a copy of {}",
                    repository.root.display(),
                    tree.root.display()
                ),
                "start the review at the repository's root",
            ));
        }

        let warnings = &mut *setup.warnings;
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
        let mut lenses = [
            sop.map(lenses_of).transpose()?.unwrap_or_default(),
            request.lenses,
        ]
        .concat();
        if lenses.len() > MAX_LENSES {
            return Err(Error::usage(
                format!("there are {} lenses", lenses.len()),
                format!("give at most {MAX_LENSES}"),
            ));
        }
        for lens in &mut lenses {
            secrets::find_and_hide_in(&mut lens.instruction);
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
            commits,
            proof,
            lenses,
            adds_own_model: setup
                .options
                .model
                .as_ref()
                .is_some_and(|own| !is_listed(own)),
        })
    }
}

/// With the caller's project for the working folder.
fn places_of(setup: &Setup<'_>) -> Places {
    let mut places = setup.places.clone();
    if let ProjectScope::Around(project) | ProjectScope::Within(project) = setup.project {
        places.working = project.main_root().into();
    }
    places
}

/// Has the check run in copies of the working tree.
pub(super) fn provide_workspace(setup: &mut Setup<'_>) -> Result<Protection> {
    let config = setup.project.tree(&places_of(setup))?;
    let protection = crate::task::tree::protection(Vec::new(), Vec::new(), &config, setup.check)?;
    setup.resources.workspace = Some(config);
    Ok(protection)
}

/// The steps of a chain build on each other, so they make one reviewer.
fn lenses_of(mut sop: Sop) -> Result<Vec<Lens>> {
    sop.fill(&Default::default()).map_err(|error| Error {
        hint: "a review takes only the `defaults` in its file".into(),
        ..error
    })?;
    let with_notes = |mut lens: Lens| {
        if !sop.notes.is_empty() {
            lens.instruction += &format!("\n\nNotes:\n{}", sop.notes);
        }
        lens
    };
    if !sop.lenses.is_empty() {
        return Ok(sop.lenses.iter().cloned().map(with_notes).collect());
    }
    let steps: Vec<String> = sop
        .steps
        .iter()
        .zip(1..)
        .map(|(step, number)| format!("{number}. {}", step.instruction))
        .collect();
    Ok(vec![with_notes(Lens {
        role: format!("{} reviewer", sop.name),
        instruction: format!("Go by these steps:\n{}", steps.join("\n")),
    })])
}
