//! The types that a setting or an argument can have, read as loosely as people and agents write them.

use std::time::Duration;

use serde_json::Value;

use crate::text;

/// The longest duration that can be given: a year.
const MAX_SECONDS: f64 = 366.0 * 86_400.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Switch,
    /// A whole number within these bounds.
    Whole(i64, i64),
    Number(f64, f64),
    Text,
    /// A list of names, which may be written as one string with commas.
    Names,
    /// Seconds, or text such as `90s` and `5m`. It is kept as seconds.
    Duration,
    Choice(&'static [&'static str]),
}

impl Kind {
    /// The value in this kind's own form, or what was expected instead.
    pub(crate) fn coerce(self, value: &Value) -> Result<Value, String> {
        self.convert(value).ok_or_else(|| {
            format!(
                "must be {}, not {}",
                self.expected(),
                text::clip(&value.to_string(), 60)
            )
        })
    }

    fn convert(self, value: &Value) -> Option<Value> {
        if let (Self::Names, Value::Array(items)) = (self, value) {
            return items
                .iter()
                .map(|item| Some(Value::from(scalar(item)?.trim())))
                .collect();
        }
        let written = scalar(value)?;
        let word = written.trim();
        let number = || word.parse::<f64>().ok().filter(|number| number.is_finite());
        match self {
            Self::Switch => match word.to_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Some(true.into()),
                "false" | "0" | "no" | "off" => Some(false.into()),
                _ => None,
            },
            Self::Whole(min, max) => number()
                .filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n))
                .map(|n| (n as i64).into()),
            Self::Number(min, max) => number()
                .filter(|n| (min..=max).contains(n))
                .map(Value::from),
            Self::Text => Some(written.into()),
            Self::Names => Some(
                word.split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .collect(),
            ),
            Self::Duration => number()
                .or_else(|| {
                    humantime::parse_duration(word)
                        .ok()
                        .map(|duration| duration.as_secs_f64())
                })
                .filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SECONDS)
                .map(Value::from),
            Self::Choice(names) => names
                .iter()
                .find(|name| name.eq_ignore_ascii_case(word))
                .map(|name| (*name).into()),
        }
    }

    /// How much a value of this kind allows, for telling which of two is the wider. A kind that goes below zero uses
    /// zero and less for "no limit".
    pub(super) fn breadth(self, value: &Value) -> Option<f64> {
        match (self, value.as_f64()) {
            (Self::Switch, _) => value.as_bool().map(f64::from),
            (Self::Whole(..0, _), Some(..=0.0)) => Some(f64::INFINITY),
            (_, number) => number,
        }
    }

    pub(crate) fn expected(self) -> String {
        match self {
            Self::Switch => "true or false".into(),
            Self::Whole(min, max) => format!("a whole number from {min} to {max}"),
            Self::Number(min, max) => format!("a number from {min} to {max}"),
            Self::Text => "text".into(),
            Self::Names => "a list of names".into(),
            Self::Duration => "a duration such as 90s or 5m".into(),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
        }
    }
}

/// A value of [`Kind::Duration`].
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Seconds(pub(crate) f64);

impl Seconds {
    pub(crate) fn duration(self) -> Duration {
        Duration::try_from_secs_f64(self.0.min(MAX_SECONDS)).unwrap_or_default()
    }
}

impl std::fmt::Display for Seconds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        humantime::format_duration(self.duration()).fmt(f)
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn takes_values_as_people_write_them() {
        assert_eq!(Kind::Whole(1, 9).coerce(&json!(" 3 ")), Ok(json!(3)));
        assert_eq!(Kind::Whole(1, 9).coerce(&json!(3.0)), Ok(json!(3)));
        assert_eq!(Kind::Switch.coerce(&json!("Yes")), Ok(json!(true)));
        assert_eq!(Kind::Names.coerce(&json!("a, b,")), Ok(json!(["a", "b"])));
        assert_eq!(Kind::Duration.coerce(&json!("1m 30s")), Ok(json!(90.0)));
    }

    #[test]
    fn says_what_it_expected() {
        assert_eq!(
            Kind::Whole(1, 9).coerce(&json!(2.5)).unwrap_err(),
            "must be a whole number from 1 to 9, not 2.5"
        );
        assert!(Kind::Number(0.0, 1.0).coerce(&json!("NaN")).is_err());
        assert!(Kind::Duration.coerce(&json!(1e300)).is_err());
    }
}
