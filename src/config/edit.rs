//! Changing one setting in a file, and leaving its comments and layout as they are.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use super::{Key, Kind, MAX_FILE_BYTES, Syntax, file, unknown_key};
use crate::{Error, Result, files, text};

pub(crate) fn set(keys: &[Key], path: &Path, name: &str, written: &str) -> Result<()> {
    let name = &name.to_lowercase();
    let is_meant =
        |key: &&Key| key.spelled_for(name) == *name && !name.split('.').any(str::is_empty);
    let Some(key) = keys.iter().find(is_meant) else {
        return Err(Error::usage(unknown_key(keys, name), "nothing was changed"));
    };
    let mut value = (key.kind.coerce(&written.into()))
        .map_err(|cause| Error::usage(format!("`{name}` {cause}"), "nothing was changed"))?;
    if matches!(key.kind, Kind::Duration) {
        value = written.trim().into();
    }
    let source = read(path)?;
    let changed = with_setting(path, &text::with_line_feeds(&source), name, &value)?;
    match source.contains("\r\n") {
        true => write(path, &changed.replace('\n', "\r\n")),
        false => write(path, &changed),
    }
}

/// Empty if there is no such file.
pub(crate) fn read(path: &Path) -> Result<String> {
    match path.exists() {
        true => files::read_up_to(path, MAX_FILE_BYTES),
        false => Ok(String::new()),
    }
}

pub(crate) fn write(path: &Path, source: &str) -> Result<()> {
    match path.exists() {
        true => files::write(path, &files::encoded_like(path, source)?),
        false => files::write_with_folders(path, source),
    }
}

/// The result is read back, and taken only if this one setting has changed.
fn with_setting(path: &Path, source: &str, name: &str, value: &Value) -> Result<String> {
    let entries = file::entries(path, source)?;
    let line = entries
        .iter()
        .rfind(|entry| entry.key == name)
        .map(|entry| entry.line);
    let candidates = match Syntax::of(path, source) {
        Syntax::Toml => Vec::from_iter(in_toml(source, name, value)),
        _ => in_yaml(source, line, name, value),
    };
    let others = |entries: &[file::FileEntry]| {
        let others = entries.iter().filter(|entry| entry.key != name);
        BTreeMap::from_iter(others.map(|entry| (entry.key.clone(), entry.value.clone())))
    };
    // TOML's fractions are read as their digits.
    let is_value = |read: &Value| {
        read == value
            || (value.is_f64()
                && read.as_str().and_then(|digits| digits.parse().ok()) == value.as_f64())
    };
    let is_right = |changed: &String| {
        file::entries(path, changed).is_ok_and(|now| {
            let own = now.iter().rfind(|entry| entry.key == name);
            own.is_some_and(|own| is_value(&own.value)) && others(&now) == others(&entries)
        })
    };
    candidates.into_iter().find(is_right).ok_or_else(|| {
        Error::usage(
            format!(
                "`{name}` cannot be set in {} without losing its layout or a comment",
                path.display()
            ),
            "change it with `rtk config edit`",
        )
    })
}

fn in_toml(source: &str, name: &str, value: &Value) -> Option<String> {
    let mut document: DocumentMut = source.parse().ok()?;
    // Comments at the end would otherwise move below a table that is added.
    let mut opening = String::new();
    if document.is_empty() {
        opening = source.into();
        opening.extend((!source.is_empty() && !source.ends_with('\n')).then_some('\n'));
        document = DocumentMut::new();
    }
    let (tables, leaf) = name.rsplit_once('.')?;
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for part in tables.split('.') {
        let mut empty = toml_edit::Table::new();
        empty.set_implicit(true);
        let item = entry(table, part, Item::Table(empty));
        // A heading that is new goes last, where it comes between no comment and its table.
        if let Some(unheaded) = item.as_table_mut().filter(|table| table.is_implicit()) {
            unheaded.set_position(Some(isize::MAX));
        }
        table = item.as_table_like_mut()?;
    }
    let mut new: toml_edit::Value = toml::Value::try_from(value)
        .ok()?
        .to_string()
        .parse()
        .ok()?;
    let old = entry(table, leaf, Item::Value(new.clone())).as_value_mut()?;
    // Nothing tells which of the comments in a list would still hold.
    if old.as_array().is_some_and(has_comment) {
        return None;
    }
    *new.decor_mut() = old.decor().clone();
    *old = new;
    Some(opening + &document.to_string())
}

fn has_comment(list: &toml_edit::Array) -> bool {
    let around = list
        .iter()
        .flat_map(|item| [item.decor().prefix(), item.decor().suffix()]);
    let mut gaps = around.flatten().chain([list.trailing()]);
    gaps.any(|gap| gap.as_str().is_some_and(|gap| gap.contains('#')))
}

/// Keys are read in any case.
fn entry<'a>(table: &'a mut dyn TableLike, name: &str, absent: Item) -> &'a mut Item {
    let own = table.iter().find(|(own, _)| own.to_lowercase() == name);
    let name = own.map_or(name, |(own, _)| own).to_owned();
    table.entry(&name).or_insert(absent)
}

/// Each way to write it, the one that keeps most first: a `#` may begin a comment, or lie inside the old value.
fn in_yaml(source: &str, line: Option<usize>, name: &str, value: &Value) -> Vec<String> {
    let mut lines = Vec::from_iter(source.lines().map(String::from));
    let Some(index) = line
        .map(|line| line - 1)
        .filter(|index| *index < lines.len())
    else {
        lines.push(format!("{name}: {value}"));
        return vec![lines.join("\n") + "\n"];
    };
    let old = lines[index].clone();
    let Some((key, rest)) = old.split_once(':') else {
        return Vec::new();
    };
    let ends = rest
        .match_indices(" #")
        .map(|(at, _)| at)
        .chain([rest.len()]);
    let is_whole = |end: &usize| Syntax::Yaml.parse::<Value>(&rest[..*end]).is_ok();
    let replaced = |end: usize| {
        lines[index] = format!("{key}: {value}{}", &rest[rest[..end].trim_end().len()..]);
        lines.join("\n") + "\n"
    };
    ends.filter(is_whole).map(replaced).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_value_changes() {
        for (file, before, after) in [
            (
                "f.toml",
                "# top\n[A] # here\nb = 1  # why\nc = 3\n",
                "# top\n[A] # here\nb = 2.5  # why\nc = 3\n",
            ),
            ("f.toml", "# note", "# note\n[a]\nb = 2.5\n"),
            (
                "f.toml",
                "# top\n[a.c]\nd = 1\n",
                "# top\n[a.c]\nd = 1\n\n[a]\nb = 2.5\n",
            ),
            (
                "f.toml",
                "a = { b = 1, c = 3 }\n",
                "a = { b = 2.5, c = 3 }\n",
            ),
            (
                "f.yaml",
                "# top\na:\n  b: \"x # y\"  # why\n",
                "# top\na:\n  b: 2.5  # why\n",
            ),
            ("f.yaml", "a:\n  c: 3 # why", "a:\n  c: 3 # why\na.b: 2.5\n"),
        ] {
            let changed = with_setting(Path::new(file), before, "a.b", &json!(2.5));
            assert_eq!(changed.unwrap(), after);
        }
        let list = "a:\n  b:\n    - x\n";
        assert!(with_setting(Path::new("f.yaml"), list, "a.b", &json!(["y"])).is_err());
        let list = "a.b = [\n  'x', # why\n]\n";
        assert!(with_setting(Path::new("f.toml"), list, "a.b", &json!(["y"])).is_err());
    }
}
