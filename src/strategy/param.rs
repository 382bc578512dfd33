//! Parameters, written once to serve as a struct, flags, config keys and MCP arguments.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::config::{Access, Kind};
use crate::{Error, Result};

/// Parameter values by name, as a front end or a file gives them. They become a struct once they are checked.
pub(crate) type Values = Map<String, Value>;

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) help: &'static str,
    pub(crate) default: fn() -> Value,
    /// What a config file that may have come with a repository may do to it.
    pub(crate) untrusted: Access,
    pub(crate) mcp: Mcp,
    /// An environment variable sets it too.
    pub(crate) has_variable: bool,
    /// What its flag's help calls the value, where its kind says too little.
    pub(crate) value_name: Option<&'static str>,
    /// What the sample config shows for want of a default.
    pub(crate) example: Option<&'static str>,
}

/// How an MCP tool offers a parameter. The list of tools is in every agent's context, so it has to stay short.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mcp {
    /// No client can set it.
    Withheld,
    /// It is accepted, and not listed.
    Unlisted,
    Described,
    DescribedAs(&'static str),
}

impl Param {
    /// Only the user can set it.
    pub(crate) const fn new(
        name: &'static str,
        kind: Kind,
        help: &'static str,
        default: fn() -> Value,
    ) -> Self {
        Self {
            name,
            kind,
            help,
            default,
            untrusted: Access::Guarded,
            mcp: Mcp::Withheld,
            has_variable: false,
            value_name: None,
            example: None,
        }
    }
}

pub(crate) fn is_unset(value: &impl serde::Serialize) -> bool {
    let value = serde_json::json!(value);
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

/// A struct whose fields are described in a table.
pub(crate) trait Parameters: DeserializeOwned {
    const PARAMS: &'static [Param];

    /// From values that have been checked. Those of other tables are passed over.
    fn read(values: &Values) -> Result<Self> {
        Self::deserialize(values).map_err(Error::internal)
    }
}

/// Declares a struct with its defaults, and implements [`Parameters`] for it. A field's comment is its help text. Any
/// further field of its [`Param`] may follow its kind, as in `untrusted: Narrow, mcp: Described`.
macro_rules! parameters {
    (
        $(#[$attribute:meta])*
        struct $struct:ident {
            $(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $kind:expr $(, $field:ident: $value:expr)*;)*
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
            const PARAMS: &[$crate::strategy::Param] = {
                #[allow(unused_imports)]
                use $crate::{config::Access::*, strategy::Mcp::*, strategy::Param};
                &[$(Param {
                    $($field: $value,)*
                    ..Param::new(stringify!($name), $kind, $help.trim_ascii(), || {
                        serde_json::json!($struct::default().$name)
                    })
                },)*]
            };
        }
    };
}

pub(crate) use parameters;
