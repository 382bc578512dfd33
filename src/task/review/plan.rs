//! Turns a request for a review into the change and the reviewers that the run is frozen with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Review;
use super::collect::{Collected, Collector};
use crate::diff::{ChangeSet, snapshot_folder};
use crate::forge::Lens;
use crate::forge::library::Library;
use crate::forge::sop::{self, Sop};
use crate::model::ModelChoice;
use crate::repo::patterns;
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
        let project = setup.project.clone();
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
        let scratch =
            snapshot_folder().map_err(|error| files::unwritable(&std::env::temp_dir(), error))?;
        let is_from_config = !self.exclude.is_empty() && !setup.values.contains_key("exclude");
        let collector = Collector {
            project,
            places,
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
            sop,
            repository,
            warnings,
        } = blocking(move || collector.collect(&subject)).await?;
        setup.warnings.extend(warnings);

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
