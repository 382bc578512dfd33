//! The session and SOP files of forge-think.

use std::path::Path;

use serde::Deserialize;

use crate::forge::Done;
use crate::forge::library::Library;
use crate::forge::session::{self, SessionSpec};
use crate::forge::sop::{Scope, Sop};
use crate::forge::sop_file::SopFile;
use crate::store::Status;
use crate::store::{Database, runs};
use crate::{Error, Result, files};

const MAX_SESSION_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
struct OldSession {
    session_id: String,
    #[serde(flatten)]
    spec: SessionSpec,
    trace: Vec<Done>,
    status: Status,
}

/// False when the session is here already.
pub(super) fn import_session(db: &Database, path: &Path) -> Result<bool> {
    let broken = |cause: String| {
        Error::usage(
            format!("{}: {cause}", path.display()),
            "correct the file or move it away",
        )
    };
    let old: OldSession = serde_json::from_str(&files::read_up_to(path, MAX_SESSION_BYTES)?)
        .map_err(|error| broken(error.to_string()))?;
    if !runs::is_id(&old.session_id) {
        return Err(broken("its session_id is not 12 hex digits".into()));
    }
    if ![Status::Running, Status::Done, Status::Stopped].contains(&old.status) {
        return Err(broken(format!("no session is {}", old.status)));
    }
    old.spec
        .plan
        .check()
        .map_err(|error| broken(error.message))?;
    let is_through = old.status == Status::Running && old.spec.plan.step(old.trace.len()).is_none();
    let status = if is_through { Status::Done } else { old.status };
    session::restore(db, &old.session_id, &old.spec, status, &old.trace)
}

/// False when the user has an SOP of that name already, which is left as it is.
pub(super) fn import_sop(library: &Library, path: &Path) -> Result<bool> {
    let sop = SopFile::read(path)?.sop;
    // The old program allowed characters that not every file system does.
    let name: String = sop.name.replace(|c| "\\:*?\"<>|".contains(c), "-");
    if library.user_has(&name) {
        return Ok(false);
    }
    let written = library.write(Sop { name, ..sop }, Scope::User);
    written.map_err(|error| error.at(path.display()))?;
    Ok(true)
}
