//! The SQLite file that holds all state.

mod claim;
pub(crate) mod episodes;
mod notes;
pub(crate) mod runs;
mod status;
pub(crate) mod thoughts;
mod worker;

use std::path::{Path, PathBuf};

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, Utc};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::claim::Claim;
pub use self::status::Status;
pub(crate) use self::worker::Store;

use crate::{Error, Result, files};

/// A released migration is never edited: a change is a new one at the end.
const MIGRATIONS: &[M<'static>] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
];
/// "rtk1", which tells our databases from other programs'.
const APPLICATION_ID: i32 = 0x7274_6b31;

/// An open database. Its methods block, so async code reaches it through a [`Store`].
pub(crate) struct Database {
    connection: Connection,
    path: PathBuf,
}

/// What a write must survive. Every write survives the death of the process.
#[derive(Clone, Copy, PartialEq)]
enum Survive {
    Crash,
    PowerLoss,
}

/// Why work inside the database ended early.
enum Fault {
    Sql(rusqlite::Error),
    Refused(Error),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sql(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Database {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // Closing any handle on the file would drop SQLite's locks, so an existing one is left to SQLite.
        if !path.exists() {
            files::open_private(path).map_err(|error| files::unwritable(path, error))?;
        }
        let mut connection = Connection::open(path).map_err(|error| explain(path, &error))?;
        prepare(&mut connection, path).map_err(|fault| fault.into_error(path))?;
        Ok(Self {
            connection,
            path: path.into(),
        })
    }

    /// Gives the room of deleted rows back to the disk, and leaves no copy of them in the file or its log.
    pub(crate) fn compact(&self) -> Result<()> {
        self.read(|db| {
            db.execute_batch(
                "INSERT INTO episode_terms (episode_terms) VALUES ('optimize'); VACUUM",
            )?;
            db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
            Ok(())
        })
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T> {
        work(&self.connection).map_err(|fault| fault.into_error(&self.path))
    }

    /// Runs `work` as one transaction, which no other writer can enter.
    fn write<T>(
        &self,
        survive: Survive,
        work: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T> {
        let attempt = || {
            let synchronous = match survive {
                Survive::Crash => "NORMAL",
                Survive::PowerLoss => "FULL",
            };
            self.connection
                .pragma_update(None, "synchronous", synchronous)?;
            let transaction =
                Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        attempt().map_err(|fault: Fault| fault.into_error(&self.path))
    }
}

fn prepare(connection: &mut Connection, path: &Path) -> Result<(), Fault> {
    connection.busy_handler(Some(worker::wait_for_lock))?;
    // Deleted text is overwritten, and not only unlinked.
    connection.pragma_update(None, "secure_delete", true)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    if version(connection, path)? == MIGRATIONS.len() {
        return Ok(());
    }
    // SQLite does not wait its turn when it changes journal mode, so first commands queue here.
    let gate_path = beside(path, ".lock");
    let gate =
        files::open_private(&gate_path).map_err(|error| files::unwritable(&gate_path, error))?;
    gate.lock()
        .map_err(|error| files::unwritable(&gate_path, error))?;
    version(connection, path)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(MIGRATIONS)
        .to_latest(connection)
        .map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => files::unwritable(path, other).into(),
        })
}

/// How many migrations the file has had. A file that is not ours to change is refused.
fn version(connection: &Connection, path: &Path) -> Result<usize, Fault> {
    let (version, owner, tables): (u32, i32, u32) = connection.query_row(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_user_version, pragma_application_id",
        [],
        |row| row.try_into(),
    )?;
    let path = path.display();
    if tables > 0 && owner != APPLICATION_ID {
        return Err(Error::storage(
            format!("{path} is another program's database"),
            "move it, or name another file",
        )
        .into());
    }
    if version as usize > MIGRATIONS.len() {
        let message = format!("{path} was written by a newer version of rtk (format {version})");
        return Err(Error::storage(
            message,
            "upgrade rtk, or set REASONING_TOOLS_HOME to another folder",
        )
        .into());
    }
    Ok(version as usize)
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

impl Fault {
    fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Sql(error) => explain(path, &error),
            Self::Refused(error) => error,
        }
    }
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let (state, hint) = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            ("cannot be written", "check that the disk has room")
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => (
            "cannot be opened for writing",
            "make its folder writable, or set REASONING_TOOLS_HOME to one that is",
        ),
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => (
            "is locked",
            "close the program that holds it, then try again",
        ),
        _ => (
            "is damaged",
            "it was left as it is: restore it from a backup, or move it away to start afresh",
        ),
    };
    Error::storage(
        format!("the database {} {state}: {error}", path.display()),
        hint,
    )
}

pub(crate) fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        Error::storage(
            format!("a stored record cannot be read: {error}"),
            "upgrade rtk if a newer version wrote it",
        )
    })
}

/// A time as it is stored and shown: RFC 3339 in UTC, which sorts as text.
pub(crate) fn stamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub(crate) fn now() -> String {
    stamp(Utc::now())
}

pub(crate) fn ago(age: Duration) -> String {
    let time = chrono::Duration::from_std(age)
        .ok()
        .and_then(|age| Utc::now().checked_sub_signed(age));
    stamp(time.unwrap_or_default().max(DateTime::UNIX_EPOCH))
}
