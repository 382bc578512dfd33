//! Which folder is the project around another.

use std::path::Path;

const PROJECT_FILES: [&str; 6] = [
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "package.json",
    "go.mod",
    "pom.xml",
];

/// The repository around `working`, or else the nearest folder with a project's file. The home folder and the disk's root
/// count only if they are `working`: a repository there keeps settings, and does not make one project of all within it.
pub(crate) fn project_around<'a>(working: &'a Path, home: &Path) -> Option<&'a Path> {
    let homes = [home, &super::resolved(home)];
    let may_be_one = |folder: &&Path| {
        *folder == working || (!homes.contains(folder) && folder.parent().is_some())
    };
    let is_project = |folder: &&Path| PROJECT_FILES.iter().any(|name| folder.join(name).is_file());
    let repository = repository_around(working).filter(may_be_one);
    repository.or_else(|| working.ancestors().filter(may_be_one).find(is_project))
}

pub(crate) fn is_repository(root: &Path) -> bool {
    root.join(".git").exists()
}

/// The top of the nearest repository that holds `folder`.
pub(crate) fn repository_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_repository(above))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_outranks_a_project_file_unless_it_is_the_home_folder() {
        let home = tempfile::tempdir().unwrap();
        let at = |path: &str| home.path().join(path);
        for folder in [".git", "repo/.git", "repo/crate/src", "plain/src", "notes"] {
            std::fs::create_dir_all(at(folder)).unwrap();
        }
        for file in ["repo/crate/Cargo.toml", "plain/go.mod"] {
            std::fs::write(at(file), "").unwrap();
        }
        for (folder, project) in [
            ("repo/crate/src", Some("repo")),
            ("plain/src", Some("plain")),
            ("notes", None),
            ("", Some("")),
        ] {
            let expected = project.map(at);
            assert_eq!(
                project_around(&at(folder), home.path()),
                expected.as_deref()
            );
        }
    }
}
