//! Arguments are advertised strictly and taken loosely, since clients and models mangle them in known ways.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::tool_spec::{Argument, Form, Presence, ToolSpec};
use crate::config::Kind;
use crate::forge::Lens;
use crate::forge::sop::SopStep;
use crate::strategy::Values;
use crate::{Error, Result, text};

/// A call's arguments, each in the form that its tool declares.
pub(super) struct Arguments {
    pub(super) values: Values,
    pub(super) warnings: Vec<String>,
}

impl Arguments {
    pub(super) fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.values.get(name)?).ok()
    }

    pub(super) fn take<T: DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        T::deserialize(self.values.shift_remove(name)?).ok()
    }
}

pub(super) fn read(tool: &ToolSpec, given: Values) -> Result<Arguments> {
    let mut arguments = Arguments {
        values: Values::new(),
        warnings: Vec::new(),
    };
    for (name, value) in under_own_names(tool, given)? {
        let Some(argument) = tool.arguments.iter().find(|argument| argument.name == name) else {
            arguments.warnings.push(unknown(tool, &name));
            continue;
        };
        if !is_absent(argument, &value) {
            let value = convert(argument.form, value).map_err(|cause| {
                Error::usage(format!("`{name}` {cause}"), "correct it and call again")
            })?;
            arguments.values.insert(name, value);
        }
    }
    for Argument { name, presence, .. } in &tool.arguments {
        if *presence == Presence::Required && !arguments.values.contains_key(*name) {
            // A misspelt name is the likeliest cause.
            let hint = match arguments.warnings.first() {
                Some(warning) => warning.clone(),
                None => format!("call {} again with {{\"{name}\": \"…\"}}", tool.name),
            };
            return Err(Error::usage(format!("`{name}` is required"), hint));
        }
    }
    Ok(arguments)
}

fn under_own_names(tool: &ToolSpec, mut given: Values) -> Result<Values> {
    // One client adds this to every tool, for its own use, and passes it on.
    given.shift_remove("wait_for_previous");
    // forge-think wanted its fields inside `params`.
    match given.shift_remove("params").map(unquoted) {
        Some(Value::Object(inner)) => {
            given.extend(inner.into_iter().filter(|(_, value)| !value.is_null()))
        }
        Some(other) if !other.is_null() && other != "" => {
            return Err(Error::usage(
                "`params` must be an object",
                "give the fields directly, without `params`",
            ));
        }
        _ => {}
    }
    // There is one kind of id, under two names.
    for (own, other) in [("run_id", "session_id"), ("session_id", "run_id")] {
        if tool.arguments.iter().any(|argument| argument.name == own)
            && let Some(id) = given.shift_remove(other)
        {
            given.entry(own).or_insert(id);
        }
    }
    Ok(given)
}

fn unknown(tool: &ToolSpec, name: &str) -> String {
    let known = tool.arguments.iter().map(|argument| argument.name);
    let advice = text::suggestion(name, known).map_or(String::new(), |near| format!("; {near}"));
    let name = text::clip(name, 60);
    format!("`{name}` is not an argument, and was ignored{advice}")
}

fn is_absent(argument: &Argument, value: &Value) -> bool {
    let is_zero = value.as_f64().or_else(|| value.as_str()?.parse().ok()) == Some(0.0);
    match argument.form {
        _ if value.is_null() => true,
        _ if argument.presence == Presence::Required => false,
        // An empty diff may be what a command that failed has left.
        Form::Plain(Kind::Text) => value == "" && argument.name != "diff",
        Form::Plain(Kind::Whole(1, _) | Kind::Duration) if is_zero => true,
        _ => value == "" || value == "null",
    }
}

/// The array or object inside a string, or else the value itself.
fn unquoted(value: Value) -> Value {
    let inside = value
        .as_str()
        .filter(|text| text.trim_start().starts_with(['[', '{']))
        .and_then(|text| serde_json::from_str(text).ok());
    inside.unwrap_or(value)
}

/// The step that a string holds as JSON, or else the value itself. A `check` that is empty is absent.
fn object_within(value: Value) -> Value {
    match unquoted(value.clone()) {
        Value::Object(mut fields) if fields.contains_key("instruction") => {
            fields.retain(|_, field| !field.is_null() && field != "");
            fields.into()
        }
        _ => value,
    }
}

/// A text is cut at its line breaks, or with none at `separator`.
fn list(value: Value, separator: Option<char>) -> Vec<Value> {
    match unquoted(value) {
        Value::Array(items) => items,
        Value::String(text) => {
            let separator = separator.filter(|_| !text.contains('\n')).unwrap_or('\n');
            text.split(separator)
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(Value::from)
                .collect()
        }
        one => vec![one],
    }
}

fn convert(form: Form, value: Value) -> Result<Value, String> {
    match form {
        // A model that is asked for JSON as text often sends the JSON itself.
        Form::Plain(Kind::Text) if value.is_object() || value.is_array() => {
            Ok(value.to_string().into())
        }
        Form::Plain(Kind::Names) => Kind::Names.coerce(&unquoted(value)),
        Form::Plain(kind) => kind.coerce(&value),
        Form::Json => Some(unquoted(value))
            .filter(Value::is_object)
            .ok_or("must be a JSON object".into()),
        Form::Texts => list(value, Some(','))
            .iter()
            .map(|item| Kind::Text.coerce(item))
            .collect::<Result<_, _>>()
            .map_err(|_| "must be a list of strings".into()),
        Form::Steps => {
            let steps: Result<Vec<_>, _> = list(value, Some(','))
                .into_iter()
                .map(|step| SopStep::try_from(object_within(step)))
                .collect();
            steps.map(|steps| serde_json::json!(steps)).map_err(|_| r#"must be a list of strings, or of {"instruction": "…", "check": "a check's name"}"#.into())
        }
        Form::Lenses => {
            let lenses: Result<Vec<_>, _> = list(value, None)
                .into_iter()
                .map(|lens| Lens::deserialize(unquoted(lens)))
                .collect();
            lenses.map(|lenses| serde_json::json!(lenses)).map_err(|_| {
                r#"must be a list like [{"role": "critic", "instruction": "find the flaws"}]"#
                    .into()
            })
        }
    }
}
