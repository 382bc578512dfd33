//! The work that a command asks for. Each task owns its arguments, its plan and its result.

pub(crate) mod fix;
pub(crate) mod improve;
pub(crate) mod patching;
pub(crate) mod procedure;
pub(crate) mod review;
