//! Which project a caller works in.

use std::path::Path;

use crate::config::Places;
use crate::diff::Repository;
use crate::forge::library::Library;
use crate::input::Project;
use crate::repo::WorkspaceConfig;
use crate::{Error, Result, files};

#[derive(Clone, Debug, Default)]
pub(crate) enum ProjectScope {
    #[default]
    AroundWorkingFolder,
    Around(Project),
    /// Only one that lies wholly within the project.
    Within(Project),
    Nowhere,
}

impl ProjectScope {
    /// `own`, with the folder in which the caller's SOPs are sought and their checks run. That stays the working folder if it
    /// lies in the project, or has SOPs.
    pub(crate) fn places(&self, own: &Places) -> Places {
        let mut places = own.clone();
        if let Self::Around(project) | Self::Within(project) = self
            && !dunce::canonicalize(&own.working).is_ok_and(|working| project.holds(&working))
            && !Library::new(own, true).has_project_folder()
        {
            places.working = project.main_root().into();
        }
        places
    }

    /// Whether `folder` lies in one of the roots that the caller has.
    pub(crate) fn holds(&self, folder: &Path) -> bool {
        matches!(self, Self::Around(project) | Self::Within(project) if project.holds(folder))
    }

    /// The tree in whose copies the caller's commands run: in the working folder if that lies in the project, and otherwise in
    /// its first root.
    pub(crate) fn tree(&self, places: &Places) -> Result<WorkspaceConfig> {
        let out_of_reach = |why: &str| {
            Error::usage(
                format!("no project is open to work on from here: {why}"),
                "have the user give the server the project's folder as its root",
            )
        };
        let project = match self {
            Self::AroundWorkingFolder => {
                return WorkspaceConfig::around(&places.working, &places.home);
            }
            Self::Around(project) | Self::Within(project) => project,
            Self::Nowhere => return Err(out_of_reach("the server has no root")),
        };
        let folder = match project.holds(&files::resolved(&places.working)) {
            true => &places.working,
            false => project.main_root(),
        };
        let tree = WorkspaceConfig::around(folder, &places.home)?;
        if files::resolved(&places.home).starts_with(&tree.root) {
            return Err(out_of_reach("the home folder is none"));
        }
        if matches!(self, Self::Within(_)) && !project.holds(&tree.root) {
            return Err(out_of_reach("it reaches beyond the server's roots"));
        }
        Ok(tree)
    }

    /// The one that a review may read.
    pub(super) fn repository(&self, places: &Places) -> Result<Repository> {
        let out_of_reach = || {
            Error::usage(
                "no repository is open to review from here",
                "send the change as `diff`",
            )
        };
        match self {
            Self::AroundWorkingFolder => {
                Repository::around(&places.working).map_err(|error| Error {
                    hint: "go to a git repository, or pipe a diff into `rtk review -`".into(),
                    ..error
                })
            }
            Self::Around(project) => Repository::around(project.main_root()),
            Self::Within(project) => {
                let repository = Repository::around(project.main_root())?;
                let is_within =
                    dunce::canonicalize(&repository.root).is_ok_and(|root| project.holds(&root));
                is_within.then_some(repository).ok_or_else(out_of_reach)
            }
            Self::Nowhere => Err(out_of_reach()),
        }
    }
}
