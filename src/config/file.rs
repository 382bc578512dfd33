//! Reads a TOML or YAML file into dotted keys, each with its line.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result, text};

#[derive(Debug, PartialEq)]
pub(crate) struct FileEntry {
    pub(crate) key: String,
    pub(crate) value: Value,
    pub(crate) line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    Toml,
    Yaml,
    Json,
}

impl Syntax {
    /// The syntax that a file's name promises, or else the one that its text has.
    pub(crate) fn of(path: &Path, source: &str) -> Self {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("toml") => Self::Toml,
            Some("yaml" | "yml") => Self::Yaml,
            Some("json") => Self::Json,
            _ if DeTable::parse(source).is_ok() => Self::Toml,
            _ => Self::Yaml,
        }
    }

    /// Parses `source`. The error is one line, and says where.
    pub(crate) fn parse<T: DeserializeOwned>(self, source: &str) -> Result<T, String> {
        let source = &text::with_line_feeds(source);
        let parsed = match self {
            Self::Toml => toml::from_str(source).map_err(|error| toml_error(source, &error)),
            Self::Json => serde_json::from_str(source).map_err(|error| error.to_string()),
            // As in YAML 1.2, `no` and `n` are words. The library's later lines quote the file, which may hold a key.
            Self::Yaml => serde_saphyr::from_str_with_options(
                source,
                serde_saphyr::options! { strict_booleans: true },
            )
            .map_err(|error| {
                let message = error.to_string();
                let first_line = message.lines().next().unwrap_or_default();
                first_line.trim_start_matches("error: ").to_owned()
            }),
        };
        parsed.map_err(|fault| fault + hidden_cause(source))
    }
}

/// What a parser's message would not lead anyone to see.
fn hidden_cause(source: &str) -> &'static str {
    if source.trim_start().starts_with("```") {
        " (remove the Markdown fence around the text)"
    } else if source.contains('\u{a0}') {
        " (the file has no-break spaces, as text copied from a page does)"
    } else {
        ""
    }
}

fn toml_error(source: &str, error: &toml::de::Error) -> String {
    let line = error.span().map_or(1, |span| line_at(source, span.start));
    format!("line {line}: {}", text::one_line(error.message(), 200))
}

fn line_at(source: &str, offset: usize) -> usize {
    let before = &source[..source.floor_char_boundary(offset)];
    before.matches('\n').count() + 1
}

pub(crate) fn entries(path: &Path, source: &str) -> Result<Vec<FileEntry>> {
    let source = &text::with_line_feeds(source);
    let broken = |cause: String| {
        Error::setup(
            format!("{}: {cause}", path.display()),
            "correct the file; `rtk config init` prints a sample",
        )
    };
    let is_blank = |line: &str| line.is_empty() || line.starts_with('#') || line == "---";
    let tree = match Syntax::of(path, source) {
        Syntax::Toml => {
            let table = DeTable::parse(source)
                .map_err(|error| broken(toml_error(source, &error) + hidden_cause(source)))?;
            Tree::of_toml(table.get_ref(), source)
        }
        _ if source.lines().map(str::trim).all(is_blank) => return Ok(Vec::new()),
        _ => Syntax::Yaml.parse(source).map_err(broken)?,
    };
    if matches!(&tree, Tree::Leaf(value) if !value.is_null()) {
        return Err(broken("line 1: expected `key: value` settings".into()));
    }
    let mut entries = Vec::new();
    tree.flatten("", 1, &mut entries);
    Ok(entries)
}

enum Tree {
    Leaf(Value),
    Table(Vec<(String, usize, Tree)>),
}

impl Tree {
    fn of_toml(table: &DeTable<'_>, source: &str) -> Self {
        let branches = table.iter().map(|(key, value)| {
            let branch = match value.get_ref() {
                DeValue::Table(inner) => Self::of_toml(inner, source),
                leaf => Self::Leaf(toml_leaf(leaf)),
            };
            (
                key.get_ref().to_string(),
                line_at(source, key.span().start),
                branch,
            )
        });
        Self::Table(branches.collect())
    }

    fn flatten(self, key: &str, line: usize, entries: &mut Vec<FileEntry>) {
        match self {
            Self::Leaf(Value::Null) => {}
            Self::Leaf(value) => entries.push(FileEntry {
                key: key.to_owned(),
                value,
                line,
            }),
            Self::Table(branches) => {
                for (name, line, branch) in branches {
                    let name = name.to_lowercase();
                    let path = if key.is_empty() {
                        name
                    } else {
                        format!("{key}.{name}")
                    };
                    branch.flatten(&path, line, entries);
                }
            }
        }
    }
}

fn toml_leaf(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(switch) => (*switch).into(),
        DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix())
            .map_or_else(|_| n.as_str().into(), Value::from),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| toml_leaf(item.get_ref())).collect(),
        DeValue::Table(_) => Value::Object(Default::default()),
    }
}

// Written by hand because a derived untagged enum would drop the keys' positions.
impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

macro_rules! leaves {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Tree, E> {
            Ok(Tree::Leaf(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    leaves!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a setting")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::Leaf(Value::Null))
    }

    fn visit_none<E>(self) -> Result<Tree, E> {
        Ok(Tree::Leaf(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Tree, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(items)).map(Tree::Leaf)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tree, A::Error> {
        let mut branches = Vec::new();
        while let Some((key, branch)) = map.next_entry::<serde_saphyr::Spanned<String>, Tree>()? {
            branches.push((key.value, key.referenced.line() as usize, branch));
        }
        Ok(Tree::Table(branches))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_syntaxes_give_the_same_entries() {
        let expected = [
            FileEntry {
                key: "a.b".into(),
                value: json!(3),
                line: 2,
            },
            FileEntry {
                key: "a.c".into(),
                value: json!(["x"]),
                line: 3,
            },
        ];
        assert_eq!(
            entries(Path::new("f.toml"), "[a]\nb = 3\nc = ['x']\n").unwrap(),
            expected
        );
        assert_eq!(
            entries(Path::new("f.yml"), "A:\r\n  b: 3\r\n  c: [x]\r\n  d:\r\n").unwrap(),
            expected
        );
    }

    #[test]
    fn in_yaml_only_true_and_false_are_no_words() {
        let read: Value = Syntax::Yaml.parse("[yes, No, n, off, true]").unwrap();
        assert_eq!(read, json!(["yes", "No", "n", "off", true]));
    }

    #[test]
    fn a_comment_does_not_swallow_a_file_whose_lines_end_in_carriage_returns() {
        for (name, source) in [("f.toml", "# note\ra = 1\r"), ("f.yaml", "# note\ra: 1\r")] {
            assert_eq!(
                entries(Path::new(name), source).unwrap(),
                [FileEntry {
                    key: "a".into(),
                    value: json!(1),
                    line: 2
                }]
            );
        }
    }

    #[test]
    fn a_syntax_error_names_its_line_and_does_not_quote_the_file() {
        for (name, source) in [
            ("f.toml", "a = 'secret'\nb = = 2\n"),
            ("f.yaml", "a: secret\nb: c: d\n"),
        ] {
            let message = entries(Path::new(name), source).unwrap_err().message;
            assert!(
                message.contains("line 2") && !message.contains("secret"),
                "{message}"
            );
        }
    }
}
