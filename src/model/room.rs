//! How many tokens a reply is given.

use super::request::{Effort, Request};
use super::wire::Quirks;

/// No reply is asked for in fewer tokens than this to please a server.
pub(super) const LEAST: u32 = 256;
/// More than this takes the user's word.
const MOST_UNASKED: u32 = 65_536;
/// After a reply was cut off, those of its kind get this many times the room.
const MORE: u32 = 4;

pub(super) struct Room<'a> {
    pub(super) request: &'a Request,
    /// The user's output limit for this run.
    pub(super) given: Option<u32>,
    /// The user's limit for every request.
    pub(super) cap: Option<u32>,
    pub(super) effort: Option<Effort>,
}

impl Room<'_> {
    pub(super) fn granted(&self, quirks: &Quirks) -> u32 {
        let bounds = self.bounds(quirks).map(|(bound, _)| bound);
        bounds.fold(self.wanted(), u32::min)
    }

    /// What to tell a user whose own limit cannot be kept.
    pub(super) fn shortfall(&self, quirks: &Quirks) -> Option<String> {
        let given = self.given?;
        let (bound, cause) = self
            .bounds(quirks)
            .min()
            .filter(|(bound, _)| *bound < given)?;
        // The room in a context differs with every prompt, and one warning is enough.
        let lowered = if Some(bound) == self.left_of_allowance(quirks) {
            "lowered".into()
        } else {
            format!("lowered to {bound}")
        };
        Some(format!(
            "the output limit of {given} tokens is {lowered} by {cause}"
        ))
    }

    /// The room that a question needs whatever its input.
    pub(super) fn modest(&self) -> u32 {
        self.request.size + self.effort.unwrap_or(Effort::Low).thinking_tokens()
    }

    fn wanted(&self) -> u32 {
        if let Some(given) = self.given {
            return given;
        }
        let mut wanted = self.modest();
        if self.request.may_repeat_input {
            wanted = wanted.saturating_add(self.prompt_tokens());
        }
        if self.request.needs_more_room {
            wanted = wanted.saturating_mul(MORE);
        }
        wanted.min(MOST_UNASKED)
    }

    fn bounds(&self, quirks: &Quirks) -> impl Iterator<Item = (u32, &'static str)> {
        let bounds = [
            (self.cap, "`rate_limiting.max_tokens_cap`"),
            (quirks.output_limit, "the model's own limit"),
            (quirks.guessed_room, "the server's refusal of more"),
            (
                self.left_of_allowance(quirks),
                "what the server allows beside the prompt",
            ),
        ];
        bounds
            .into_iter()
            .filter_map(|(bound, cause)| Some((bound?, cause)))
    }

    fn left_of_allowance(&self, quirks: &Quirks) -> Option<u32> {
        let allowance = u32::try_from(quirks.allowance?).unwrap_or(u32::MAX);
        Some(allowance.saturating_sub(self.prompt_tokens()).max(LEAST))
    }

    fn prompt_tokens(&self) -> u32 {
        self.request
            .estimated_tokens()
            .try_into()
            .unwrap_or(u32::MAX)
    }
}
