//! Which checks a hook may run.

use std::path::{Path, PathBuf};

use crate::clients::hooks::{Agent, HookFile};
use crate::config::{Places, trust};
use crate::{Error, Result, files, secrets, text};

/// Agents read hooks from these too.
const OTHER_FILES: [&str; 2] = [".claude/settings.local.json", ".codex/config.toml"];

/// The files of hooks at the project's root, each with its checks.
pub(crate) fn checks_of_project(places: &Places) -> Vec<(PathBuf, Vec<String>)> {
    let with_checks = |file: HookFile| {
        Some((
            file.path.clone(),
            file.checks().ok().filter(|all| !all.is_empty())?,
        ))
    };
    let files = Agent::ALL.map(|agent| agent.in_project(places.project()));
    files.into_iter().filter_map(with_checks).collect()
}

/// Agents rewrite their settings, so it is the check that is accepted, and not a file.
fn mark(places: &Places, check: &str, is_for_all_projects: bool) -> PathBuf {
    let scope = if is_for_all_projects {
        &places.config
    } else {
        places.project()
    };
    files::resolved(scope).join(text::digest(&[check]))
}

pub(crate) fn accept(places: &Places, check: &str, is_for_all_projects: bool) -> Result<()> {
    trust::accept_as(places, &mark(places, check, is_for_all_projects), check)
}

/// Where no settings of the project, from `folder` up, give a hook any check, this one has come from the user.
pub(super) fn ensure_accepted(places: &Places, folder: &Path, check: &str) -> Result<()> {
    let is_accepted =
        |everywhere| trust::is_trusted(places, &mark(places, check, everywhere), check);
    let (folder, home) = (files::resolved(folder), files::resolved(&places.home));
    let within = folder
        .ancestors()
        .take_while(|own| own.starts_with(&places.working));
    let folders = within.chain([&*places.working]).filter(|own| *own != home);
    let names = [
        &Agent::ALL.map(Agent::file)[..],
        &OTHER_FILES.map(Path::new),
    ]
    .concat();
    let mut settings = folders.flat_map(|own| names.iter().map(|name| own.join(name)));
    let gives_check = |file: &PathBuf| {
        files::read(file).is_ok_and(|text| text.contains("--check") && text.contains("hook"))
    };
    match settings
        .find(gives_check)
        .filter(|_| !is_accepted(false) && !is_accepted(true))
    {
        None => Ok(()),
        Some(file) => Err(Error::setup(
            format!(
                "the check `{}` may have come with the repository, in {}",
                text::one_line(&secrets::scrub_command(check), 100),
                file.display()
            ),
            "read it, and then run `rtk config trust` there, or give it to `rtk hook install` yourself",
        )),
    }
}
