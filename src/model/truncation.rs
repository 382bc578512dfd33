//! Noticing that a server has cut a prompt to its window, and answered the rest without a word.
//!
//! Its count of the prompt's tokens only raises the suspicion, since tokenizers and caches differ. The proof is that a
//! longer prompt gets no count to match, though a short one gets another.

use super::call::ProviderCall;
use super::failure::{Cause, Failure};
use super::message::{Message, Part};
use super::meter::{Charge, Meter};
use super::request::{Request, Tuning};
use super::{Answer, Reason, Unanswered, room, window};
use crate::signal::Signal;

/// A server may keep a few tokens of its window for itself.
const SPARE_TOKENS: u64 = 5;

/// What a reply has cost. It goes on the bill as a lost request, unless the reply is passed on.
struct Withheld<'a> {
    meter: &'a dyn Meter,
    charge: Option<Charge>,
}

impl Drop for Withheld<'_> {
    fn drop(&mut self) {
        if let Some(charge) = self.charge {
            self.meter.write_off(charge);
        }
    }
}

impl ProviderCall<'_> {
    /// A prompt that was cut is refused as too long, as the server itself should have done.
    pub(super) async fn unless_truncated(&self, answer: Answer) -> Result<Answer, Unanswered> {
        let may_be_window = |counted: &u64| {
            window::PLAUSIBLE.contains(counted) && self.endpoint.row.hosting.has_address()
        };
        let Some(counted) = answer.counted_prompt.filter(may_be_window) else {
            return Ok(answer);
        };
        let prompt = self.request.flat_text();
        let least = least_tokens(&prompt);
        let quirks = self.providers.quirks(self.endpoint, self.model).await;
        // A prompt that has lost only a little still ends on the kind of number that windows are set to.
        let known = quirks
            .window
            .into_iter()
            .chain(self.endpoint.context_tokens);
        let is_at_a_limit = (counted <= prompt.len() as u64 && is_window(counted, known))
            || (counted < self.request.estimated_tokens() && is_round(counted));
        if least <= quirks.taken_whole || !(counted < least || is_at_a_limit) {
            return Ok(answer);
        }

        (self.observer)(Signal::Note(
            "the server may have cut the prompt, so a padded request tests that",
        ));
        let mut withheld = Withheld {
            meter: self.meter,
            charge: Some(answer.charge),
        };
        let is_same =
            |other: Option<u64>| other.is_some_and(|other| other.abs_diff(counted) < counted / 32);
        let is_capped = if counted < least {
            // Some servers drop whole blocks, and so keep anything from half their window to all of it.
            let tripled = self.count_of(self.padded(2 * least)).await?;
            tripled.is_some_and(|count| count < 2 * counted)
        } else if let Ok(longer) = self.count_of(self.padded(counted / 8)).await {
            is_same(longer)
        } else {
            // One prompt in a few hundred has such a count by chance, which is too little to lose its answer for.
            withheld.charge = None;
            return Ok(answer);
        };
        let taken_whole = if !is_capped {
            least
        } else if is_same(self.count_of(self.shortest()).await?) {
            // Its counts are made up, and show nothing of any prompt.
            u64::MAX
        } else {
            (self.observer)(Signal::Dropped(&answer.text));
            let said = format!(
                "the server cut it without saying so, to a context window of {counted} tokens"
            );
            let failure = Failure::new(Cause::ContextTooLong, said);
            self.learn_window(&failure);
            return Err(self.failed(failure));
        };
        self.providers.learn(self.endpoint, self.model, |quirks| {
            quirks.taken_whole = quirks.taken_whole.max(taken_whole)
        });
        withheld.charge = None;
        Ok(answer)
    }

    /// The words go in front, where no cache can hold what follows them.
    fn padded(&self, words: u64) -> Request {
        let mut request = self.request.clone();
        if let Some(first) = request.messages.first_mut() {
            first
                .parts
                .insert(0, Part::text("padding ".repeat(words as usize)));
        }
        request
    }

    fn shortest(&self) -> Request {
        Request {
            system: "".into(),
            messages: vec![Message::user("Say OK.")],
            tools: Vec::new(),
            shape: None,
            shape_for_cache: None,
            ..self.request.clone()
        }
    }

    /// None if the server gives no count, or refuses the prompt for its length: such a server cuts nothing.
    async fn count_of(&self, request: Request) -> Result<Option<u64>, Unanswered> {
        let probe = ProviderCall {
            request: &Request {
                uses_cache: false,
                is_passed_on: false,
                ..request
            },
            tuning: &Tuning {
                max_tokens: Some(room::LEAST),
                ..self.tuning.clone()
            },
            observer: &|_| {},
            ..*self
        };
        match probe.answer().await {
            Ok(answer) => {
                self.meter.write_off(answer.charge);
                Ok(answer.counted_prompt)
            }
            Err(Unanswered::Failed(refusal)) if refusal.reason == Reason::TooLong => Ok(None),
            Err(unanswered) => Err(unanswered),
        }
    }
}

/// Few tokenizers make fewer of it: a token for each word or number, and more for a long one.
fn least_tokens(text: &str) -> u64 {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let tokens = words.map(|word| (word.len() / 8).max(word.len().min(1)));
    // Some servers count no tokens, and state a quarter of the length.
    tokens.sum::<usize>().min(text.len() * 2 / 9) as u64
}

/// Whether it is next to one of the `known` ones, or to a power of two.
fn is_window(counted: u64, known: impl Iterator<Item = u64>) -> bool {
    let power_of_two = (counted - SPARE_TOKENS).next_power_of_two();
    let mut windows = known.chain([power_of_two]);
    windows.any(|window| window.abs_diff(counted) <= SPARE_TOKENS)
}

fn is_round(counted: u64) -> bool {
    counted.is_multiple_of(500) || counted.is_multiple_of(512)
}
