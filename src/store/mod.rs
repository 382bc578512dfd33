//! The SQLite file that holds all state.

mod claim;
mod deletion;
pub(crate) mod episodes;
mod notes;
mod pieces;
pub(crate) mod runs;
pub(crate) mod spending;
mod status;
pub(crate) mod thoughts;
mod worker;

use std::path::{Path, PathBuf};

use std::time::Duration;

use chrono::{DateTime, SecondsFormat, Utc};
use rusqlite::types::FromSql;
use rusqlite::{
    Connection, ErrorCode, OptionalExtension, Params, Row, Transaction, TransactionBehavior,
};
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
    M::up(include_str!("migrations/3.sql")),
    M::up(include_str!("migrations/4.sql")),
    M::up(include_str!("migrations/5.sql")),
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

impl Database {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // Closing any handle on the file would drop SQLite's locks, so an existing one is left to SQLite.
        if !path.exists() {
            files::open_private(path).map_err(|error| files::unwritable(path, error))?;
        }
        let failed = |error| explain(path, &error);
        let mut connection = Connection::open(path).map_err(failed)?;
        connection
            .busy_handler(Some(worker::wait_for_lock))
            .map_err(failed)?;
        let path = path.into();
        let mut database = Self { connection, path };
        database.sql(|db| {
            // Deleted text is overwritten, and not only unlinked.
            db.pragma_update(None, "secure_delete", true)?;
            db.pragma_update(None, "foreign_keys", true)
        })?;
        if database.version()? < MIGRATIONS.len() {
            database.migrate()?;
        }
        Ok(database)
    }

    fn migrate(&mut self) -> Result<()> {
        // SQLite does not wait its turn when it changes journal mode, so first commands queue here.
        let gate_path = beside(&self.path, ".lock");
        let _gate = files::open_private(&gate_path)
            .and_then(|gate| gate.lock().map(|()| gate))
            .map_err(|error| files::unwritable(&gate_path, error))?;
        self.version()?;
        self.sql(|db| {
            db.pragma_update(None, "application_id", APPLICATION_ID)?;
            db.pragma_update(None, "journal_mode", "WAL")
        })?;
        let migrated = Migrations::from_slice(MIGRATIONS).to_latest(&mut self.connection);
        migrated.map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => explain(&self.path, &err),
            other => files::unwritable(&self.path, other),
        })
    }

    /// How many migrations the file has had. A file that is not ours to change is refused.
    fn version(&self) -> Result<usize> {
        let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_user_version, pragma_application_id";
        let (version, owner, tables): (u32, i32, u32) =
            self.sql(|db| db.query_row(sql, [], |row| row.try_into()))?;
        let path = self.path.display();
        if tables > 0 && owner != APPLICATION_ID {
            let message = format!("{path} is another program's database");
            return Err(Error::storage(message, "move it, or name another file"));
        }
        if version as usize > MIGRATIONS.len() {
            return Err(Error::storage(
                format!("{path} was written by a newer version of rtk (format {version})"),
                "upgrade rtk, or set REASONING_TOOLS_HOME to another folder",
            ));
        }
        Ok(version as usize)
    }

    /// Gives the room of deleted rows back to the disk, and leaves no copy of them in the file or its log.
    pub(crate) fn compact(&self) -> Result<()> {
        self.sql(|db| {
            db.execute_batch(
                "INSERT INTO episode_terms (episode_terms) VALUES ('optimize'); VACUUM",
            )?;
            db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
        })
    }

    fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// Gives how many rows were changed.
    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.sql(|db| db.prepare_cached(sql)?.execute(params))
    }

    /// The first column of the first row.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        self.sql(|db| {
            db.prepare_cached(sql)?
                .query_row(params, |row| row.get(0))
                .optional()
        })
    }

    fn json<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        let json: Option<String> = self.value(sql, params)?;
        json.map(|json| self.joined(&json)).transpose()
    }

    /// The first `limit` rows that `keep` makes something of. They are read one at a time, and no further than that.
    fn scan<R, T>(
        &self,
        sql: &str,
        params: impl Params,
        limit: usize,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<R>,
        mut keep: impl FnMut(R) -> Result<Option<T>>,
    ) -> Result<Vec<T>> {
        self.sql(|db| {
            let mut select = db.prepare_cached(sql)?;
            let kept = select
                .query_map(params, read)?
                .map(|row| keep(row.map_err(|error| explain(&self.path, &error))?));
            Ok(kept.filter_map(Result::transpose).take(limit).collect())
        })?
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.sql(|db| db.prepare_cached(sql)?.query_map(params, read)?.collect())
    }

    /// Runs `work` as one transaction, which no other writer can enter.
    fn write<T>(&self, survive: Survive, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let synchronous = match survive {
            Survive::Crash => "NORMAL",
            Survive::PowerLoss => "FULL",
        };
        self.sql(|db| {
            db.pragma_update(None, "synchronous", synchronous)?;
            let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let result = work();
            if result.is_ok() {
                transaction.commit()?;
            }
            Ok(result)
        })?
    }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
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

fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(undecodable)
}

fn undecodable(error: serde_json::Error) -> Error {
    Error::storage(
        format!("a stored record cannot be read: {error}"),
        "upgrade rtk if a newer version wrote it",
    )
}

/// A time as it is stored and shown: RFC 3339 in UTC, which sorts as text.
pub(crate) fn stamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub(crate) fn now() -> String {
    stamp(Utc::now())
}

pub(crate) fn ago(age: Duration) -> String {
    stamp(time_ago(age))
}

pub(crate) fn time_ago(age: Duration) -> DateTime<Utc> {
    let time = chrono::Duration::from_std(age)
        .ok()
        .and_then(|age| Utc::now().checked_sub_signed(age));
    time.unwrap_or_default().max(DateTime::UNIX_EPOCH)
}
