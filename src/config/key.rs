//! The description of one setting.

use serde_json::Value;

use super::Kind;

/// What a file that was merely found in the working folder may do to a setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Free,
    /// It may set the value, but not above one that the user has set.
    WithinUsersCap,
    /// It may lower the value or switch it off.
    Narrow,
    /// It may not change the value.
    Guarded,
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// Dotted. A `*` stands for a name of the user's choice.
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) help: &'static str,
    pub(crate) default: Option<Value>,
    /// What the sample file shows when there is no default.
    pub(crate) example: Option<Value>,
    /// Variables that set it, strongest first.
    pub(crate) variables: Vec<String>,
    pub(crate) access: Access,
}

impl Key {
    pub(crate) fn new(name: impl Into<String>, kind: Kind, help: &'static str) -> Self {
        Self {
            name: name.into(),
            kind,
            help,
            default: None,
            example: None,
            variables: Vec::new(),
            access: Access::Guarded,
        }
    }

    pub(crate) fn default(mut self, value: impl Into<Value>) -> Self {
        self.default = Some(value.into());
        self
    }

    pub(crate) fn example(mut self, value: impl Into<Value>) -> Self {
        self.example = Some(value.into());
        self
    }

    pub(crate) fn variable(mut self, name: impl Into<String>) -> Self {
        self.variables.push(name.into());
        self
    }

    pub(crate) fn variables<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        self.variables.extend(names.into_iter().map(String::from));
        self
    }

    pub(crate) fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// This key's name, with its `*` replaced by the same part of `name`.
    pub(super) fn spelled_for(&self, name: &str) -> String {
        let mut parts = name.split('.');
        let filled = self
            .name
            .split('.')
            .map(|own| parts.next().filter(|_| own == "*").unwrap_or(own));
        filled.collect::<Vec<_>>().join(".")
    }
}
