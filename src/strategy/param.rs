//! Parameters, written once to serve as a struct, flags, config keys and MCP arguments.

use serde_json::{Map, Value};

use crate::config::Kind;

/// Parameter values by name, as a door or a file gives them. They become a struct once they are checked.
pub(crate) type Values = Map<String, Value>;

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) help: &'static str,
    pub(crate) default: fn() -> Value,
}

impl Param {
    /// Whether it picks a model, which a file that came with a repository may not.
    pub(crate) fn names_models(&self) -> bool {
        self.name.ends_with("_model") || self.name == "models"
    }

    /// Whether it keeps something from a gate, which such a file may not either.
    pub(crate) fn blinds_gate(&self) -> bool {
        ["exclude", "refute", "reuse"].contains(&self.name)
    }

    /// Whether it bounds how much work is paid for, which such a file may only lower.
    pub(crate) fn bounds_work(&self) -> bool {
        self.name.starts_with("max_")
    }

    /// Whether more of it sends more to a model at once. Such a file may not raise it over what the user has set.
    pub(crate) fn widens_work(&self) -> bool {
        [
            "attempts_at_once",
            "batch_size",
            "branching_factor",
            "learn_from_past",
        ]
        .contains(&self.name)
    }
}

pub(crate) fn is_unset(value: &impl serde::Serialize) -> bool {
    let value = serde_json::json!(value);
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

/// A struct whose fields are described in a table.
pub(crate) trait Parameters {
    const PARAMS: &'static [Param];
}

/// Declares a struct with its defaults, and implements [`Parameters`] for it. A field's comment is its help text.
macro_rules! parameters {
    (
        $(#[$attribute:meta])*
        struct $struct:ident {
            $(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $kind:expr;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub(crate) struct $struct {
            $(
                #[doc = $help]
                #[serde(skip_serializing_if = "crate::strategy::param::is_unset")]
                pub(crate) $name: $type,
            )*
        }

        impl Default for $struct {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $crate::strategy::Parameters for $struct {
            const PARAMS: &[$crate::strategy::Param] = &[$($crate::strategy::Param {
                name: stringify!($name),
                kind: $kind,
                help: $help.trim_ascii(),
                default: || serde_json::json!($struct::default().$name),
            },)*];
        }
    };
}

pub(crate) use parameters;
