//! How a run's JSON is stored. A long field of an object lies apart from it, in pieces that runs share. So the rows of a
//! table hold their context once, and a large value is never in memory twice.
//!
//! In the field's place stands the list of its pieces, between two line feeds. Stored JSON has no others.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{Database, decode, undecodable};
use crate::{Error, Result};

const LONG_BYTES: usize = 1 << 10;
const PIECE_BYTES: usize = 1 << 20;

/// Takes compact JSON, and stores its long fields as they come.
struct Splitter<'a> {
    db: &'a Database,
    run: &'a str,
    /// What stays in the row.
    cell: Vec<u8>,
    /// The field that is being read, if any: the pieces that it has so far, and the rest.
    field: Option<(Vec<i64>, Vec<u8>)>,
    depth: usize,
    is_in_text: bool,
    is_escaped: bool,
}

/// Gives that JSON back, and holds one piece at a time.
struct Joiner<'a> {
    db: &'a Database,
    parts: VecDeque<Part<'a>>,
    current: io::Cursor<Vec<u8>>,
}

enum Part<'a> {
    InCell(&'a str),
    Piece(i64),
}

impl Database {
    /// What stands for the JSON that `write` gives in a row of `run`, which must exist.
    pub(super) fn split(
        &self,
        run: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<String> {
        let mut splitter = Splitter {
            db: self,
            run,
            cell: Vec::new(),
            field: None,
            depth: 0,
            is_in_text: false,
            is_escaped: false,
        };
        write(&mut splitter).map_err(|error| error.downcast().unwrap_or_else(Error::internal))?;
        String::from_utf8(splitter.cell).map_err(Error::internal)
    }

    /// The value that `cell` stands for.
    pub(super) fn joined<T: DeserializeOwned>(&self, cell: &str) -> Result<T> {
        if !cell.contains('\n') {
            return decode(cell.as_bytes());
        }
        let mut parts = VecDeque::new();
        for (index, part) in cell.split('\n').enumerate() {
            if index % 2 == 0 {
                parts.push_back(Part::InCell(part));
            } else {
                let ids: Vec<i64> = decode(part.as_bytes())?;
                parts.extend(ids.into_iter().map(Part::Piece));
            }
        }
        let joiner = Joiner {
            db: self,
            parts,
            current: Default::default(),
        };
        serde_json::from_reader(io::BufReader::new(joiner)).map_err(|error| match error.is_io() {
            true => io::Error::from(error)
                .downcast()
                .unwrap_or_else(Error::internal),
            false => undecodable(error),
        })
    }

    fn piece(&self, id: i64) -> Result<Vec<u8>> {
        let piece = self.value("SELECT json FROM pieces WHERE id = ?1", [id])?;
        piece.ok_or_else(|| {
            Error::storage(
                "a stored record lacks a piece",
                "restore the database from a backup",
            )
        })
    }

    fn keep_piece(&self, run: &str, json: &[u8]) -> Result<i64> {
        let digest = Sha256::digest(json).to_vec();
        let id = match self.value("SELECT id FROM pieces WHERE digest = ?1", [&digest])? {
            Some(id) => id,
            None => {
                self.execute(
                    "INSERT INTO pieces (digest, json) VALUES (?1, ?2)",
                    (&digest, json),
                )?;
                self.connection.last_insert_rowid()
            }
        };
        let sql = "INSERT OR IGNORE INTO pieces_of_runs (run, piece) VALUES (?1, ?2)";
        self.execute(sql, (run, id)).map(|_| id)
    }
}

impl Splitter<'_> {
    /// Gives how many bytes it has taken.
    fn take(&mut self, bytes: &[u8]) -> Result<usize> {
        let Some(&byte) = bytes.first() else {
            return Ok(0);
        };
        if self.is_in_text {
            let end = memchr::memchr2(b'"', b'\\', bytes).filter(|_| !self.is_escaped);
            let length = match end {
                _ if self.is_escaped => 1,
                Some(at) => at + 1,
                None => bytes.len(),
            };
            self.is_escaped = end.is_some_and(|at| bytes[at] == b'\\');
            self.is_in_text = end.is_none() || self.is_escaped;
            return self.push(&bytes[..length]).map(|()| length);
        }
        if self.depth == 1 && b",}".contains(&byte) {
            self.end_field()?;
        }
        match byte {
            b'"' => self.is_in_text = true,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth -= 1,
            b'\n' => return Ok(1),
            _ => {}
        }
        self.push(&[byte])?;
        if self.depth == 1 && byte == b':' {
            self.field = Some(Default::default());
        }
        Ok(1)
    }

    fn push(&mut self, mut bytes: &[u8]) -> Result<()> {
        let Some((pieces, rest)) = &mut self.field else {
            self.cell.extend_from_slice(bytes);
            return Ok(());
        };
        while let Some((filling, after)) = bytes.split_at_checked(PIECE_BYTES - rest.len()) {
            rest.extend_from_slice(filling);
            pieces.push(self.db.keep_piece(self.run, rest)?);
            rest.clear();
            bytes = after;
        }
        rest.extend_from_slice(bytes);
        Ok(())
    }

    fn end_field(&mut self) -> Result<()> {
        let (mut pieces, rest) = self.field.take().unwrap_or_default();
        if pieces.is_empty() && rest.len() < LONG_BYTES {
            return self.push(&rest);
        }
        pieces.push(self.db.keep_piece(self.run, &rest)?);
        self.push(format!("\n{pieces:?}\n").as_bytes())
    }
}

impl Write for Splitter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.take(bytes).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Joiner<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64 {
            self.current = io::Cursor::new(match self.parts.pop_front() {
                Some(Part::InCell(json)) => json.into(),
                Some(Part::Piece(id)) => self.db.piece(id).map_err(io::Error::other)?,
                None => return Ok(0),
            });
        }
        self.current.read(into)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::store::Status;

    fn database() -> (Database, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Database::open(&folder.path().join("db")).unwrap(), folder)
    }

    fn store(db: &Database, id: &str, spec: &Value) {
        let created = db.write_run(id, |rows| rows.create("ask", Status::Answered, "", spec));
        assert!(created.unwrap());
    }

    fn spec_of(db: &Database, id: &str) -> Value {
        db.read_run(id, |rows| rows.spec()).unwrap()
    }

    #[test]
    fn a_piece_is_stored_once_and_goes_with_its_last_run() {
        let (db, _folder) = database();
        let pieces = || db.value::<u32>("SELECT count(*) FROM pieces", []).unwrap();
        let spec = |problem| json!({"problem": problem, "context": "思".repeat(PIECE_BYTES / 2)});
        for id in ["a", "b"] {
            store(&db, id, &spec(id));
        }
        assert_eq!(pieces(), Some(2));
        db.delete("a", false).unwrap();
        assert_eq!(spec_of(&db, "b"), spec("b"));
        db.prune("9999", false).unwrap();
        assert_eq!(pieces(), Some(0));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn any_value_comes_back(text in r#"["\\\n,:{}\[\]a思]{0,8}"#, times in 0..600_usize) {
            let (db, _folder) = database();
            let long = text.repeat(times);
            let object = json!({&text: long, "inner": {"list": [long, {"a": 1}], &long: null}, "last": long});
            for (id, value) in [("a", object.clone()), ("b", json!([object, text])), ("c", json!(long))] {
                store(&db, id, &value);
                prop_assert_eq!(spec_of(&db, id), value);
            }
        }
    }
}
