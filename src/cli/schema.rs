//! What `--schema` takes: a file, JSON, or a list of fields such as `name, age int`.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::config::Syntax;
use crate::{Error, Result, files, text};

const HINT: &str = "give a JSON Schema, in JSON or YAML, or fields such as 'name, age int, tags str[]: its topics'";

pub(super) fn read(given: &Path) -> Result<Value> {
    let written = given.to_str().filter(|_| !given.exists()).map(str::trim);
    let names_file = |written: &str| !written.contains([',', ' ', '\n']);
    let schema = match written {
        Some(json) if json.starts_with('{') => Syntax::Json.parse(json),
        Some(fields) if !names_file(fields) => of_fields(fields),
        _ => {
            let source = files::read(given)?;
            let is_yaml =
                Syntax::of(given, &source) == Syntax::Yaml && !source.trim_start().starts_with('{');
            if is_yaml { Syntax::Yaml } else { Syntax::Json }.parse(&source)
        }
    };
    let name = given.to_string_lossy();
    let broken = |cause: String| Error::usage(format!("{}: {cause}", text::clip(&name, 200)), HINT);
    match schema.map_err(broken)? {
        schema @ Value::Object(_) => Ok(schema),
        _ => Err(broken("it is not an object".into())),
    }
}

/// Each is `NAME [TYPE][: DESCRIPTION]`. Where there are several lines, each is a field, and may hold commas.
fn of_fields(written: &str) -> Result<Value, String> {
    let separator = if written.contains('\n') { '\n' } else { ',' };
    let (mut properties, mut follows_description) = (Map::new(), false);
    for field in written
        .split(separator)
        .filter(|field| !field.trim().is_empty())
    {
        let (head, description) = field.split_once(':').unwrap_or((field, ""));
        let (name, mut property) = match Vec::from_iter(head.split_whitespace())[..] {
            [name] if follows_description && description.is_empty() => {
                return Err(format!(
                    "`{name}` may be a field or more of a description; give it a type, or each field a line"
                ));
            }
            [name] => (name, of_type("str")?),
            [name, kind] => (name, of_type(kind)?),
            _ => return Err(format!("`{}` is not a name and a type", head.trim())),
        };
        follows_description = separator == ',' && !description.is_empty();
        if !description.trim().is_empty() {
            property["description"] = description.trim().into();
        }
        if properties.insert(name.into(), property).is_some() {
            return Err(format!("`{name}` is there twice"));
        }
    }
    if properties.is_empty() {
        return Err("it has no field".into());
    }
    let required = Vec::from_iter(properties.keys());
    Ok(
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}),
    )
}

fn of_type(written: &str) -> Result<Value, String> {
    let item = written.strip_suffix("[]");
    let kind = match item.unwrap_or(written).to_lowercase().as_str() {
        "str" | "string" => "string",
        "int" | "integer" => "integer",
        "float" | "number" => "number",
        "bool" | "boolean" => "boolean",
        _ => {
            return Err(format!(
                "there is no such file, and `{written}` is none of str, int, float and bool"
            ));
        }
    };
    Ok(match item {
        Some(_) => json!({"type": "array", "items": {"type": kind}}),
        None => json!({"type": kind}),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_become_a_schema_and_a_missing_file_does_not() {
        let schema = read(Path::new("name, age int, tags str[]: its topics,")).unwrap();
        let tags =
            json!({"type": "array", "items": {"type": "string"}, "description": "its topics"});
        let properties =
            json!({"name": {"type": "string"}, "age": {"type": "integer"}, "tags": tags});
        assert_eq!(schema["properties"], properties);
        assert_eq!(schema["required"], json!(["name", "age", "tags"]));
        for faulty in [
            "persn.json",
            "my schema.json",
            "person",
            "bio str: short, plain",
            "bio str: short, plain text",
            "a, a",
            "first name str",
            ",",
        ] {
            assert!(read(Path::new(faulty)).is_err(), "{faulty}");
        }
    }
}
