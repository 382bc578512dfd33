//! How many tokens a reply is given.

use super::call::ProviderCall;
use super::catalog::Hosting;
use super::request::Effort;
use super::wire::Quirks;

/// No reply is asked for in fewer tokens than this to please a server.
pub(super) const LEAST: u32 = 256;
/// More than this takes the user's word.
const MOST_UNASKED: u32 = 65_536;
/// After a reply was cut off, those of its kind get this many times the room.
const MORE: u32 = 4;

impl ProviderCall<'_> {
    pub(super) fn granted_room(&self, quirks: &Quirks) -> u32 {
        let bounds = self.bounds(quirks).map(|(bound, _)| bound);
        let wanted = self.tuning.max_tokens.unwrap_or_else(|| self.usual_room());
        bounds.fold(wanted, u32::min)
    }

    /// What to tell a user whose own limit cannot be kept.
    pub(super) fn shortfall(&self, quirks: &Quirks) -> Option<String> {
        let given = self.tuning.max_tokens?;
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
    pub(super) fn modest_room(&self) -> u32 {
        let row = &self.endpoint.row;
        let usual = match row.hosting {
            Hosting::Embedded => Effort::None,
            _ => row.default_effort.unwrap_or(Effort::Low),
        };
        self.request.size + self.tuning.effort.unwrap_or(usual).thinking_tokens()
    }

    fn usual_room(&self) -> u32 {
        let mut wanted = self.modest_room();
        if self.request.may_repeat_input {
            wanted = wanted.saturating_add(self.prompt_tokens());
        }
        if self.request.needs_more_room {
            wanted = wanted.saturating_mul(MORE);
        }
        wanted.min(MOST_UNASKED)
    }

    fn bounds(&self, quirks: &Quirks) -> impl Iterator<Item = (u32, &'static str)> {
        let cap = self.providers.settings.limits.max_tokens_cap;
        let left = self.left_of_allowance(quirks);
        let bounds = [
            (cap, "`rate_limiting.max_tokens_cap`"),
            (quirks.output_limit, "the model's own limit"),
            (quirks.guessed_room, "the server's refusal of more"),
            (left, "what the server allows beside the prompt"),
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
        u32::try_from(self.request.estimated_tokens()).unwrap_or(u32::MAX)
    }
}
