//! How much text rtk takes.

use crate::{Error, Result};

/// The most text that one input, or a run's problem and context together, may hold.
pub(crate) const MAX_INPUT_BYTES: usize = 4 << 20;
/// The same for context that is read in parts.
pub(crate) const MAX_SPLIT_BYTES: usize = 256 << 20;

pub(crate) fn check_size(name: &str, bytes: usize) -> Result<()> {
    check_size_within(name, bytes, MAX_INPUT_BYTES)
}

/// `is_split` says whether it is to be read in parts.
pub(crate) fn check_context_size(name: &str, bytes: usize, is_split: bool) -> Result<()> {
    if is_split {
        return check_size_within(name, bytes, MAX_SPLIT_BYTES);
    }
    check_size(name, bytes).map_err(|error| Error {
        hint: format!(
            "{}, or have up to {} MiB read in parts with --split",
            error.hint,
            MAX_SPLIT_BYTES >> 20
        ),
        ..error
    })
}

pub(crate) fn check_size_within(name: &str, bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::usage(
        format!("{name} is over the limit of {} MiB", limit >> 20),
        "give only the part that matters",
    ))
}
