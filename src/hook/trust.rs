//! Which checks a hook may run.

use std::path::{Path, PathBuf};

use crate::clients::hooks::{Agent, HookFile};
use crate::config::{Places, trust};
use crate::{Error, Result, files, git, secrets, text};

/// Agents read hooks from these too.
const OTHER_FILES: [&str; 2] = [".claude/settings.local.json", ".codex/config.toml"];

/// The files of hooks in the working folder and above it, each with its checks.
pub(crate) fn checks_of_project(places: &Places) -> Vec<(PathBuf, Vec<String>)> {
    let with_checks = |file: HookFile| {
        Some((
            file.path.clone(),
            file.checks().ok().filter(|all| !all.is_empty())?,
        ))
    };
    let folders = places
        .working
        .ancestors()
        .take_while(|own| own.starts_with(places.project()));
    let files = folders.flat_map(|folder| Agent::ALL.map(|agent| agent.in_folder(folder)));
    files.filter_map(with_checks).collect()
}

/// Agents rewrite their settings, so it is the check that is accepted, and not a file. Work trees share that.
fn mark(places: &Places, check: &str, is_for_all_projects: bool) -> PathBuf {
    let shared =
        || git::text(&places.working, &["rev-parse", "--git-common-dir"]).unwrap_or_default();
    let scope = match is_for_all_projects {
        true => places.config.clone(),
        false => places.working.join(shared().trim_end()),
    };
    files::resolved(&scope).join(text::digest(&[check]))
}

pub(crate) fn accept(places: &Places, check: &str, is_for_all_projects: bool) -> Result<()> {
    trust::accept_as(places, &mark(places, check, is_for_all_projects), check)
}

/// However it is spelt there.
pub(super) fn settings_with_check(folder: &Path) -> Option<PathBuf> {
    let names = Agent::ALL
        .map(Agent::file)
        .into_iter()
        .chain(OTHER_FILES.map(Path::new));
    let gives_check = |file: &PathBuf| {
        files::read(file).is_ok_and(|text| text.contains("--check") && text.contains("hook"))
    };
    names.map(|name| folder.join(name)).find(gives_check)
}

/// Where the project's settings give a hook no check, this one has come from the user.
pub(super) fn ensure_accepted(places: &Places, check: &str) -> Result<()> {
    let is_accepted =
        |everywhere| trust::is_trusted(places, &mark(places, check, everywhere), check);
    let is_home = places.working == files::resolved(&places.home);
    match settings_with_check(&places.working)
        .filter(|_| !is_home && !is_accepted(false) && !is_accepted(true))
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
