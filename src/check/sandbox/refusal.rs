//! What the sandbox has kept a command from doing, and how that is told.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::policy::{Access, Policy};
use crate::check::words;
use crate::{Error, files, text};

/// Of each act.
#[cfg(target_os = "linux")]
const MOST_KEPT: usize = 20;

/// How Linux and macOS word a refusal, without spaces, since Rust's programs print it so.
const SYSTEM_WORDS: [&str; 2] = ["permissiondenied", "operationnotpermitted"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Refusal {
    act: Act,
    path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    Read,
    MakeFolder,
    /// It would have made a file, or added to one.
    Write,
    /// It would have removed or replaced what is there, or changed its mode or owner.
    Destroy,
}

/// Those of one command, as they happen.
#[cfg(target_os = "linux")]
#[derive(Clone, Default)]
pub(super) struct Refusals(std::sync::Arc<std::sync::Mutex<Vec<Refusal>>>);

#[cfg(target_os = "linux")]
impl Refusals {
    pub(super) fn add(&self, act: Act, path: &Path) {
        let (refusal, mut all) = (Refusal::new(act, path), crate::sync::lock(&self.0));
        let alike = all.iter().filter(|earlier| earlier.act == act).count();
        if alike < MOST_KEPT && !all.contains(&refusal) {
            all.push(refusal);
        }
    }

    pub(super) fn take(&self) -> Vec<Refusal> {
        std::mem::take(&mut crate::sync::lock(&self.0))
    }
}

impl Refusal {
    fn new(act: Act, path: &Path) -> Self {
        let path = path.to_string_lossy().into_owned();
        Self { act, path }
    }

    /// The last path that `output` gives beside the system's words for a refusal, and that `policy` does not let be
    /// written. A message names its own program first.
    pub(super) fn named_in(output: &str, policy: &Policy) -> Option<Self> {
        let lines = output.lines().filter(|line| tells_of_one(line));
        let mut paths = lines
            .flat_map(words)
            .map(Path::new)
            .filter(|path| path.is_absolute())
            .rev();
        paths.find_map(|path| {
            let path = files::resolved(path.parent()?).join(path.file_name()?);
            match policy.at(&path) {
                Access::Hidden => Some(Self::new(Act::Read, &path)),
                Access::Read => Some(Self::new(Act::Write, &path)),
                Access::Keep | Access::Rescue | Access::Write => None,
            }
        })
    }

    pub(super) fn is_of_reading(&self) -> bool {
        self.act == Act::Read
    }

    /// The first of `refusals` that would have destroyed something, and that the check does not meet by itself.
    pub(crate) fn harmful<'a>(refusals: &'a [Self], usual: &[Self]) -> Option<&'a Self> {
        let mut destructive = refusals
            .iter()
            .filter(|refusal| refusal.act == Act::Destroy);
        destructive.find(|refusal| !refusal.is_among(usual))
    }

    /// The one that `output` tells of. Many programs try to write a log or a setting, and do as well without.
    pub(crate) fn behind<'a>(refusals: &'a [Self], output: &str) -> Option<&'a Self> {
        refusals.iter().find(|refusal| {
            let name = refusal.path.rsplit('/').next().unwrap_or_default();
            let names_it = |line: &str| words(line).any(|word| Path::new(word).ends_with(name));
            output.contains(&refusal.path)
                || output
                    .lines()
                    .any(|line| tells_of_one(line) && names_it(line))
        })
    }

    /// A temporary file has another name each time, so its folder counts.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        let is_alike = |other: &Self| other.act == self.act && other.to_allow() == self.to_allow();
        others.iter().any(is_alike)
    }

    fn to_allow(&self) -> &Path {
        let path = Path::new(&self.path);
        match self.act {
            Act::Read | Act::MakeFolder => path,
            Act::Write | Act::Destroy => path.parent().unwrap_or(path),
        }
    }

    pub(crate) fn advice(&self) -> String {
        format!(
            "if it needs that, give --allow-write {}, or list that in `check.allow_write`",
            self.to_allow().display()
        )
    }

    pub(crate) fn to_error(&self, command: &str) -> Error {
        let message = format!(
            "`{}` has failed, and the sandbox kept it from {self}",
            text::one_line(command, 200)
        );
        Error::setup(message, self.advice())
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doing = match self.act {
            Act::Read => "reading",
            Act::MakeFolder => "making",
            Act::Write => "writing to",
            Act::Destroy => "changing or removing",
        };
        write!(f, "{doing} {}", self.path)
    }
}

fn tells_of_one(text: &str) -> bool {
    let squeezed = text.to_ascii_lowercase().replace(' ', "");
    SYSTEM_WORDS.iter().any(|words| squeezed.contains(words))
}

#[cfg(unix)]
#[test]
fn a_refused_path_is_found_in_a_programs_own_message() {
    let folder = tempfile::tempdir().unwrap();
    let tree = files::resolved(folder.path());
    let mut policy = Policy::default();
    policy.set(Access::Write, [&tree]);
    let named = |output: &str| Refusal::named_in(output, &policy).map(|found| found.to_string());
    assert_eq!(
        named("/bin/sh: /nowhere/log: Operation not permitted\nsee /usr/share/doc").unwrap(),
        "writing to /nowhere/log"
    );
    assert_eq!(
        named(&format!("open {}/x: permission denied", tree.display())),
        None
    );
}
