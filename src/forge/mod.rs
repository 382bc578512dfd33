//! Holding someone to a sequence of steps, and keeping the record.

mod checklist;
mod in_place;
mod lens;
pub(crate) mod library;
mod page;
mod plan;
pub(crate) mod session;
pub(crate) mod skill;
pub(crate) mod sop;
pub(crate) mod sop_file;
mod variables;

pub(crate) use self::checklist::Doubt;
pub(crate) use self::lens::{Lens, LensFile};
pub(crate) use self::page::Lines;
pub(crate) use self::plan::{Checking, Done, Mode, Outline, Plan, Step, StepKind};
pub(crate) use self::variables::Variables;
