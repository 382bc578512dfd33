//! Which project a caller works in.

use std::path::Path;

use crate::config::Places;
use crate::diff::Repository;
use crate::forge::library::Library;
use crate::repo::Project;
use crate::{Error, Result};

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

    /// The one that a review may read.
    pub(super) fn repository(&self, places: &Places) -> Result<Repository> {
        let out_of_reach = || {
            Error::usage(
                "no repository is open to review from here",
                "send the change as `diff`",
            )
        };
        match self {
            Self::AroundWorkingFolder => Repository::around(&places.working),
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
