//! The user's own headers for a provider. In a value, `${NAME}` stands for that variable, and so does `$NAME`.

use std::collections::BTreeMap;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::ProviderName;
use crate::config::Environment;
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result};

static VARIABLE: Pattern =
    pattern!(r"\$\{(?:env:)?([A-Za-z_][A-Za-z0-9_]*)\}|\$([A-Z_][A-Z0-9_]*)");

fn name_in<'a>(reference: &regex::Captures<'a>) -> &'a str {
    reference
        .get(1)
        .or(reference.get(2))
        .map_or("", |name| name.as_str())
}

pub(super) fn variables_in(value: &str) -> impl Iterator<Item = &str> {
    VARIABLE
        .captures_iter(value)
        .map(|reference| name_in(&reference))
}

/// Whether nothing but a word such as `Bearer` stands before a value's variable, so that it holds no secret itself.
pub(crate) fn only_refers(value: &str) -> bool {
    let last = value
        .strip_prefix("Bearer ")
        .or(value.strip_prefix("Basic "))
        .unwrap_or(value);
    VARIABLE
        .find(last)
        .is_some_and(|found| found.len() == last.len())
}

pub(super) fn resolve(
    provider: &ProviderName,
    written: &BTreeMap<String, String>,
    env: &Environment,
) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in written {
        let key = format!("`providers.{provider}.headers.{name}`");
        if let Some(unset) = variables_in(value).find(|variable| env.get(variable).is_none()) {
            return Err(Error::setup(
                format!("{key} needs {unset}, which is not set"),
                format!("set {unset}"),
            ));
        }
        let value = VARIABLE.replace_all(value, |reference: &regex::Captures<'_>| {
            env.get(name_in(reference)).unwrap_or_default().to_owned()
        });
        let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::from_str(&value))
        else {
            return Err(Error::setup(
                format!("{key} cannot be sent as a header"),
                "leave spaces out of its name, and line breaks out of its value",
            ));
        };
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}
