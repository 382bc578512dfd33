//! A conversation with a model: the one tool loop, and reading a reply.

mod calls;
mod continuation;
mod conversation;
mod question;
mod solution;
mod tools;

pub(crate) use self::conversation::Conversation;
pub(crate) use self::question::{Fault, Question, Received};
pub(crate) use self::solution::{Solution, Step, THOUGHT_CHARS};
pub(crate) use self::tools::Tools;
