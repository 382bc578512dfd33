//! A patch's paths are from the root. In a subfolder, `git apply` skips those outside it, and still succeeds.

use std::path::Path;

use super::WorkspaceConfig;
use super::diff::quoted;

const HEADER: &str = "diff --git ";

impl WorkspaceConfig {
    pub(crate) fn is_in_subfolder(&self) -> bool {
        self.working != Path::new("")
    }

    /// `patch` in a form that `git apply` takes at the root, and in the working folder either takes whole or refuses.
    /// None if it has no such form.
    ///
    /// Git reads the path of a file that lacks its own header line from the working folder, and fails if it is not there.
    pub(crate) fn safe_to_pipe(&self, patch: String) -> Option<String> {
        let starts = patch.match_indices(HEADER).map(|(at, _)| at);
        let starts = starts.filter(|at| *at == 0 || patch[..*at].ends_with('\n'));
        let bounds = Vec::from_iter(starts.chain([patch.len()]));
        let mut sections = bounds.windows(2).map(|pair| pair[0]..pair[1]);
        if !self.is_in_subfolder() || sections.clone().all(|at| self.holds(&patch[at])) {
            return Some(patch);
        }
        sections.find_map(|at| {
            let (_, plain) = patch[at.clone()].split_once('\n')?;
            let path = plain
                .strip_prefix("--- a/")?
                .lines()
                .next()?
                .trim_end_matches('\t');
            let is_missed = self
                .root
                .join(&self.working)
                .join(path)
                .symlink_metadata()
                .is_err();
            // It goes first, or git would take it for a part of the header above it.
            (is_missed && !self.holds(&patch[at.clone()]))
                .then(|| [plain, &patch[..at.start], &patch[at.end..]].concat())
        })
    }

    /// Whether `git apply` in the working folder finds the file of this section.
    fn holds(&self, section: &str) -> bool {
        let folder = self
            .working
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        let start = quoted("a/", &format!("{folder}/"));
        let named = section[HEADER.len()..].trim_start_matches('"');
        crate::files::is_repository(&self.root) && named.starts_with(start.trim_matches('"'))
    }
}
