//! How a request is changed after a server has refused it.

use super::call::ProviderCall;
use super::catalog::{Format, WireKind};
use super::failure::{Cause, Extra, Failure};
use super::meter::Need;
use super::request::{Effort, Request};
use super::wire::Quirks;
use super::{room, window};
use crate::pattern::{Pattern, pattern};

/// The most that a server is likely to put around a prompt.
const TEMPLATE_TOKENS: u64 = 512;

static SPEAKS_OF_SIZE: Pattern = pattern!(
    r"(?i)tokens|context|n_ctx|n_predict|max_model_len|sequence length|too (?:long|large|big)|exceed"
);

/// One change. It is remembered only once the changed request has worked, since a refusal's words may mislead.
#[derive(Clone, Copy, Debug)]
pub(super) enum Adaptation {
    Format(Format),
    Without(Extra),
    /// Prompt and output limit together, in tokens.
    Allowance(u64),
    OutputLimit(u32),
    GuessedRoom(u32),
}

impl Adaptation {
    pub(super) fn apply(self, quirks: &mut Quirks) {
        match self {
            Self::Format(format) => quirks.format = quirks.format.max(format),
            Self::Without(extra) => drop(quirks.refused.insert(extra)),
            Self::Allowance(tokens) => {
                quirks.allowance = Some(quirks.allowance.map_or(tokens, |old| old.min(tokens)))
            }
            Self::OutputLimit(tokens) => quirks.output_limit = Some(tokens),
            Self::GuessedRoom(tokens) => quirks.guessed_room = Some(tokens),
        }
    }

    /// For later requests. The little room that one long prompt has left is not held against them.
    pub(super) fn remember(all: &[Self], quirks: &mut Quirks) {
        let earlier = quirks.guessed_room;
        all.iter().for_each(|adaptation| adaptation.apply(quirks));
        quirks.guessed_room = quirks.guessed_room.max(earlier);
    }
}

/// A request that was refused.
pub(super) struct Refused<'a> {
    pub(super) call: &'a ProviderCall<'a>,
    /// As it was fitted to the provider.
    pub(super) request: &'a Request,
    pub(super) quirks: &'a Quirks,
    pub(super) sent: Need,
}

impl Refused<'_> {
    /// None unless a different request may help.
    pub(super) fn adaptation(&self, failure: &Failure) -> Option<Adaptation> {
        let asked = self.sent.max_tokens;
        let row = &self.call.endpoint.row;
        let format = self.quirks.format.max(row.format);
        match failure.cause {
            _ if !row.hosting.has_address() => None,
            Cause::FormatRefused => match self.request.shape {
                Some(_) => weaker_format(format, &failure.message).map(Adaptation::Format),
                // OpenRouter does not say which of them no host takes.
                None if failure.message.contains("requested parameters") => {
                    self.without(&[Extra::Effort, Extra::Tools])
                }
                None => self.without(&[Extra::Tools]),
            },
            Cause::FieldRefused(Extra::Effort) if self.may_drop(Extra::AdaptiveThinking) => {
                Some(Adaptation::Without(Extra::AdaptiveThinking))
            }
            Cause::FieldRefused(extra) if self.may_drop(extra) => Some(Adaptation::Without(extra)),
            Cause::OverAllowance(excess) => {
                // Our count of the prompt is not the server's, so a stated excess gets a margin.
                let less = excess.map_or((asked / 2).into(), |excess| excess.saturating_add(64));
                self.with_room(u64::from(asked).saturating_sub(less))
            }
            Cause::OverOutputLimit(stated) => {
                let limit = stated.filter(|limit| *limit < asked).unwrap_or(asked / 2);
                (limit >= room::LEAST).then_some(Adaptation::OutputLimit(limit))
            }
            Cause::ContextTooLong => self.within_context(&failure.message),
            Cause::BadRequest | Cause::FieldRefused(_)
                if self.may_be_about_size(&failure.message) =>
            {
                self.with_half_the_room()
            }
            _ => None,
        }
    }

    /// The first of these that can be dropped.
    fn without(&self, extras: &[Extra]) -> Option<Adaptation> {
        let extra = extras.iter().find(|extra| self.may_drop(**extra))?;
        Some(Adaptation::Without(*extra))
    }

    fn may_drop(&self, extra: Extra) -> bool {
        let (row, users_effort) = (&self.call.endpoint.row, self.call.tuning.effort);
        let was_sent = match extra {
            // One that the user chose is not dropped behind their back.
            Extra::Effort => users_effort.is_none() && row.default_effort.is_some(),
            Extra::AdaptiveThinking => {
                row.wire == WireKind::Messages && users_effort > Some(Effort::None)
            }
            Extra::SystemTurn => !self.request.system.is_empty(),
            Extra::Tools => !self.request.tools.is_empty(),
            Extra::ChatCompletions => row.wire == WireKind::ChatCompletions,
            Extra::Temperature => self.call.tuning.temperature.is_none(),
            Extra::CacheMarkers | Extra::StreamOptions | Extra::OldLimitField => true,
        };
        was_sent && !self.quirks.refused.contains(&extra)
    }

    fn may_be_about_size(&self, refusal: &str) -> bool {
        SPEAKS_OF_SIZE.is_match(refusal) || refusal.contains(&self.sent.max_tokens.to_string())
    }

    fn within_context(&self, refusal: &str) -> Option<Adaptation> {
        // The prompt may fit after all, without room for a reply as long as itself.
        let modest = self.call.modest_room();
        if self.sent.max_tokens > 2 * modest {
            return self.with_room(modest.into());
        }
        let Some(window) = window::stated_in(refusal) else {
            return self.with_half_the_room();
        };
        let room = window.saturating_sub(self.sent.prompt_tokens);
        // By our count it had room already. If only just, the server's count of a short prompt explains the refusal.
        if let Some(spare) = room.checked_sub(self.sent.max_tokens.into()) {
            return self
                .with_half_the_room()
                .filter(|_| spare < TEMPLATE_TOKENS);
        }
        self.with_room(room).filter(|_| room >= window / 3)
    }

    /// It stops where the prompt is the greater part by far, and so is what does not fit.
    fn with_half_the_room(&self) -> Option<Adaptation> {
        let room = self.sent.max_tokens / 2;
        (room >= room::LEAST && u64::from(room) >= self.sent.prompt_tokens / 2)
            .then_some(Adaptation::GuessedRoom(room))
    }

    fn with_room(&self, room: u64) -> Option<Adaptation> {
        (room >= room::LEAST.into())
            .then_some(Adaptation::Allowance(self.sent.prompt_tokens + room))
    }
}

/// The next way to ask for JSON. A server that only objects to a schema's bounds still gets the schema.
fn weaker_format(refused: Format, complaint: &str) -> Option<Format> {
    const BOUNDS: &str = "minlength maxlength minimum maximum minitems maxitems keyword grammar";
    let complaint = complaint.to_lowercase();
    let is_about_bounds = BOUNDS.split(' ').any(|word| complaint.contains(word));
    match refused {
        Format::Schema if is_about_bounds => Some(Format::PortableSchema),
        Format::Schema | Format::PortableSchema => Some(Format::JsonMode),
        Format::JsonMode => Some(Format::PromptOnly),
        Format::PromptOnly => None,
    }
}
