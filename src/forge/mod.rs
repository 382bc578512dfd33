//! Holding someone to a sequence of steps, and keeping the record.

pub(crate) mod legacy;
pub(crate) mod library;
mod plan;
pub(crate) mod session;
pub(crate) mod sop;

pub(crate) use self::plan::{Done, Lens, Mode, Outline, Plan, Step, StepKind, read_lenses};
