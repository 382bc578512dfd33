//! A strategy's parameters, written once to serve flags, config keys and MCP arguments.

use serde_json::{Map, Value};

use crate::config::Kind;

/// Parameter values by name, each in its kind's own form.
pub(crate) type Values = Map<String, Value>;

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) help: &'static str,
    pub(crate) default: fn() -> Value,
}

impl Param {
    /// The command-line flag, without its dashes. A switch that is on by default has a flag that turns it off.
    pub(crate) fn flag(&self) -> String {
        match self.name {
            "enable_merging" => "no-merging".into(),
            "fallback_providers" => "fallback".into(),
            "learn_from_past" => "no-memory".into(),
            name => name.replace('_', "-"),
        }
    }

    /// Whether it picks a model, which a file that came with a repository may not.
    pub(crate) fn names_models(&self) -> bool {
        self.name.ends_with("_model") || self.name == "models"
    }
}

/// Declares a struct `Params` and its table `PARAMS`.
macro_rules! params {
    ($(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $kind:expr;)*) => {
        #[derive(Debug, serde::Deserialize)]
        #[serde(default)]
        pub(crate) struct Params {
            $(pub(crate) $name: $type,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        pub(super) const PARAMS: &[$crate::strategy::Param] = &[$($crate::strategy::Param {
            name: stringify!($name),
            kind: $kind,
            help: $help.trim_ascii(),
            default: || serde_json::json!(Params::default().$name),
        },)*];
    };
}

pub(crate) use params;
