//! Changing an SOP's fields in the text of its file, so that its comments and layout stay.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use toml::de::DeTable;

use super::checklist;
use super::sop::Sop;
use super::sop_file::{Format, SopFile};
use crate::config::Syntax;

/// `source` as the file of `new`. None if its steps or lenses differ, or the result would not read as `new`.
pub(super) fn updated(path: &Path, source: &str, new: &Sop) -> Option<String> {
    let old = SopFile::parse(path, source).ok()?.sop;
    if old.steps != new.steps || old.lenses != new.lenses {
        return None;
    }
    let old = json!(old);
    let mut text = source.to_owned();
    let format = Format::of(path, source);
    for (key, value) in json!(new)
        .as_object()?
        .iter()
        .filter(|(key, value)| old[key] != **value)
    {
        // JSON's strings and lists are TOML's and YAML's too.
        text = match format {
            Format::Data(Syntax::Toml) => in_toml(&text, key, value)?,
            Format::Data(Syntax::Yaml) => in_yaml(&text, key, value),
            Format::Data(Syntax::Json) => return None,
            Format::Checklist => in_front_matter(&text, key, value),
        };
    }
    (SopFile::parse(path, &text).ok()?.sop == *new).then_some(text)
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// A new key goes after the comments that head the file, since at the end it could fall into a table.
fn in_toml(text: &str, key: &str, value: &Value) -> Option<String> {
    let table = DeTable::parse(text).ok()?;
    if let Some(old) = table.get_ref().get(key) {
        return Some(replaced(text, old.span(), &value.to_string()));
    }
    let is_remark = |line: &&str| line.trim().is_empty() || line.starts_with('#');
    let remarks = text.split_inclusive('\n').take_while(is_remark);
    let start = remarks.map(str::len).sum();
    let line = format!("{key} = {value}{}", line_end(text));
    Some(replaced(text, start..start, &line))
}

fn in_yaml(text: &str, key: &str, value: &Value) -> String {
    let line_end = line_end(text);
    let entry = format!("{key}: {value}");
    let opening = format!("{key}:");
    let mut lines: Vec<&str> = text.lines().collect();
    let Some(first) = lines.iter().position(|line| line.starts_with(&opening)) else {
        lines.push(&entry);
        return lines.join(line_end) + line_end;
    };
    let goes_on = |line: &&&str| line.starts_with([' ', '\t']) || line.starts_with("- ");
    let more = lines[first + 1..].iter().take_while(goes_on).count();
    let entry = entry + trailing_comment(lines[first]);
    lines.splice(first..=first + more, [entry.as_str()]);
    lines.join(line_end) + line_end
}

/// A `#` starts a comment only where the line means the same without it.
fn trailing_comment(line: &str) -> &str {
    let meaning = |text: &str| Syntax::Yaml.parse::<Value>(text).ok();
    let mut starts = line.match_indices(" #").map(|(start, _)| start);
    starts
        .find(|start| meaning(&line[..*start]) == meaning(line))
        .map_or("", |start| &line[start..])
}

fn in_front_matter(text: &str, key: &str, value: &Value) -> String {
    match checklist::front_matter(text) {
        Some(matter) => replaced(text, matter.clone(), &in_yaml(&text[matter], key, value)),
        None => ["---", &format!("{key}: {value}"), "---", text].join(line_end(text)),
    }
}
