//! One row, with its cells as they were written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    Text(String),
    /// Any JSON but a string. A number keeps every digit.
    Json(Box<RawValue>),
}

impl Cell {
    pub(crate) fn of(value: &impl Serialize) -> Self {
        serde_json::value::to_raw_value(value).map_or(Self::Text(String::new()), Self::of_json)
    }

    fn of_json(raw: Box<RawValue>) -> Self {
        match raw
            .get()
            .starts_with('"')
            .then(|| serde_json::from_str(raw.get()))
        {
            Some(Ok(text)) => Self::Text(text),
            Some(Err(_)) | None => Self::Json(raw),
        }
    }

    /// Null is empty.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Json(raw) if raw.get() == "null" => "",
            Self::Json(raw) => raw.get(),
        }
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.text().trim().is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// Its line in the file, or its place in a JSON list.
    pub(crate) number: usize,
    pub(crate) cells: Vec<(Arc<str>, Cell)>,
}

/// Whatever their case, and however their words are joined.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|c| !c.is_whitespace() && !"_-".contains(*c))
            .flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

impl Row {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|(name, _)| &**name)
    }

    /// The cell of just this name, or else of one like it. Dots lead into an object.
    pub(crate) fn get(&self, name: &str) -> Option<Cell> {
        let exact = self.cells.iter().find(|(own, _)| **own == *name);
        if let Some((_, cell)) =
            exact.or_else(|| self.cells.iter().find(|(own, _)| is_same_name(own, name)))
        {
            return Some(cell.clone());
        }
        let (outer, inner) = name.split_once('.')?;
        serde_json::from_str::<Self>(self.get(outer)?.text())
            .ok()?
            .get(inner)
    }

    pub(super) fn filled(&self, name: &str) -> Option<Cell> {
        self.get(name).filter(Cell::is_filled)
    }

    /// As one object.
    pub(crate) fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // An object has no room for a key twice, so the second `n` becomes `n_2`.
        let mut uses: HashMap<&str, usize> = self.names().map(|name| (name, 0)).collect();
        let mut key = |name: &str| loop {
            let count = uses.get_mut(name).map_or(1, |count| {
                *count += 1;
                *count
            });
            if count == 1 {
                return None;
            }
            let numbered = format!("{name}_{count}");
            if !uses.contains_key(numbered.as_str()) {
                return Some(numbered);
            }
        };
        let entries = self.cells.iter();
        serializer.collect_map(
            entries.map(|(name, cell)| (key(name).map_or(Cow::from(&**name), Cow::from), cell)),
        )
    }
}

// Written by hand because no map at hand keeps both the order of the fields and their raw text.
impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RowVisitor)
    }
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = Row;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Row, A::Error> {
        let mut row = Row::default();
        while let Some((name, raw)) = fields.next_entry::<String, Box<RawValue>>()? {
            row.cells.push((name.into(), Cell::of_json(raw)));
        }
        Ok(row)
    }
}
