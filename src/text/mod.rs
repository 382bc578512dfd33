//! Helpers for text, which know nothing of runs.

mod compare;
pub(crate) mod encoding;
mod escape;
mod format;
mod hash;
mod json;
mod limits;
pub(crate) mod markdown;
mod search;

pub(crate) use self::compare::*;
pub(crate) use self::escape::*;
pub(crate) use self::format::*;
pub(crate) use self::hash::*;
pub(crate) use self::json::*;
pub(crate) use self::limits::*;
pub(crate) use self::search::*;
