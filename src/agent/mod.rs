//! A conversation with a model: the one tool loop, and reading a reply.

pub(crate) mod slips;
pub(crate) mod stray_call;
pub(crate) mod sums;
pub(crate) mod tool_calls;
pub(crate) mod tool_loop;
pub(crate) mod written;
