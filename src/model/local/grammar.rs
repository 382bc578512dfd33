//! Which tokens a reply may go on with.

use llguidance::Matcher;
use llguidance::toktrie::{SimpleVob, TokTrie, TokenId};

pub(super) enum Grammar {
    Json(Box<Matcher>),
    /// Any text, until the model ends its turn.
    Free {
        allowed: SimpleVob,
        end: TokenId,
        has_ended: bool,
    },
}

impl Grammar {
    pub(super) fn free(trie: &TokTrie) -> Self {
        let end = trie.eos_token();
        let mut allowed = trie.alloc_token_set();
        for token in 0..trie.vocab_size() as TokenId {
            let is_text = !trie.token(token).is_empty() && !trie.is_special_token(token);
            allowed.set(token as usize, is_text || token == end);
        }
        Self::Free {
            allowed,
            end,
            has_ended: false,
        }
    }

    /// Takes the tokens about which there is no choice.
    pub(super) fn forced_tokens(&mut self) -> Vec<TokenId> {
        match self {
            Self::Json(matcher) => matcher.consume_ff_tokens(),
            Self::Free { .. } => Vec::new(),
        }
    }

    pub(super) fn allowed_tokens(&mut self) -> anyhow::Result<SimpleVob> {
        match self {
            Self::Json(matcher) => matcher.compute_mask(),
            Self::Free { allowed, .. } => Ok(allowed.clone()),
        }
    }

    /// False for the token that ends a turn, which is no part of the reply.
    pub(super) fn take(&mut self, token: TokenId) -> anyhow::Result<bool> {
        match self {
            Self::Json(matcher) => matcher.consume_token(token).map(|()| true),
            Self::Free { end, has_ended, .. } => {
                *has_ended = token == *end;
                Ok(!*has_ended)
            }
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        match self {
            Self::Json(matcher) => matcher.is_stopped(),
            Self::Free { has_ended, .. } => *has_ended,
        }
    }

    pub(super) fn ensure_sound(&self) -> anyhow::Result<()> {
        if let Self::Json(matcher) = self
            && let Some(error) = matcher.get_error()
        {
            anyhow::bail!(error);
        }
        Ok(())
    }
}
