//! A model's tokens: for writing its prompt, and as bytes for the grammar that guides its reply.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use candle_core::quantized::gguf_file;
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use llguidance::toktrie::{TokRxInfo, TokTrie, TokenId, TokenizerEnv};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::{PreTokenizerWrapper, Tokenizer};

use crate::model::request::Request;

pub(super) struct Vocabulary {
    tokenizer: Tokenizer,
    trie: TokTrie,
    turn_start: TokenId,
    turn_end: TokenId,
}

impl Vocabulary {
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        Self::new(Tokenizer::from_file(path).map_err(|error| anyhow!("tokenizer.json: {error}"))?)
    }

    pub(super) fn of_gguf(content: &gguf_file::Content) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_gguf(content)?;
        // For a file that names no way of splitting text which candle knows, it takes GPT-2's, and puts a space before
        // the first word. Ollama writes such a file for SmolLM2, whose own way this is.
        if let Some(PreTokenizerWrapper::ByteLevel(_)) = tokenizer.get_pre_tokenizer() {
            let steps = vec![
                Digits::new(true).into(),
                ByteLevel::new(false, true, true).into(),
            ];
            tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
        }
        Self::new(tokenizer)
    }

    fn new(mut tokenizer: Tokenizer) -> Result<Self> {
        let marker = |name: &str| {
            tokenizer
                .token_to_id(name)
                .with_context(|| format!("it does not speak ChatML: no {name} token"))
        };
        let turn_start = marker("<|im_start|>")?;
        let turn_end = marker("<|im_end|>")?;
        // A marker inside the user's text must stay text.
        tokenizer.set_encode_special_tokens(true);

        let byte_of = byte_alphabet();
        let added = tokenizer.get_added_tokens_decoder();
        let vocabulary = tokenizer.get_vocab(true);
        let mut tokens = vec![
            Vec::new();
            vocabulary
                .values()
                .max()
                .map_or(0, |last| *last as usize + 1)
        ];
        for (token, id) in vocabulary {
            tokens[id as usize] = match added.contains_key(&id) {
                true => [&[TokTrie::SPECIAL_TOKEN_MARKER], token.as_bytes()].concat(),
                false => token
                    .chars()
                    .map(|c| byte_of.get(&c).copied())
                    .collect::<Option<_>>()
                    .unwrap_or_default(),
            };
        }
        let trie = TokTrie::from(&TokRxInfo::new(tokens.len() as u32, turn_end), &tokens);
        Ok(Self {
            tokenizer,
            trie,
            turn_start,
            turn_end,
        })
    }

    /// The request in ChatML, up to where the reply begins.
    pub(super) fn prompt(&self, request: &Request, skips_thinking: bool) -> Vec<TokenId> {
        let preamble = &request.preamble;
        let last = request.user_text();
        let examples = preamble
            .examples
            .iter()
            .flat_map(|example| [("user", &example.user), ("assistant", &example.assistant)]);
        let mut tokens = Vec::new();
        let system = Some(("system", &preamble.system)).filter(|(_, text)| !text.is_empty());
        for (role, text) in system.into_iter().chain(examples).chain([("user", &last)]) {
            tokens.push(self.turn_start);
            tokens.extend(self.encode(&format!("{role}\n{text}")));
            tokens.push(self.turn_end);
            tokens.extend(self.encode("\n"));
        }
        tokens.push(self.turn_start);
        tokens.extend(self.encode("assistant\n"));
        // An empty think block turns the model's own thinking off. Its tags are single tokens, which text may not become.
        for tag in ["<think>", "</think>"]
            .into_iter()
            .filter(|_| skips_thinking)
        {
            match self.tokenizer.token_to_id(tag) {
                Some(token) => tokens.push(token),
                None => tokens.extend(self.encode(tag)),
            }
            tokens.extend(self.encode("\n\n"));
        }
        tokens
    }

    fn encode(&self, text: &str) -> Vec<TokenId> {
        self.tokenizer
            .encode_fast(text, false)
            .map(|encoding| encoding.get_ids().to_vec())
            .unwrap_or_default()
    }
}

impl TokenizerEnv for Vocabulary {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<TokenId> {
        self.trie
            .tokenize_with_greedy_fallback(bytes, |text| self.encode(text))
    }
}

/// Byte-level vocabularies write a printable byte as itself, and the others as the characters from U+0100 on.
fn byte_alphabet() -> HashMap<char, u8> {
    let mut stand_ins = '\u{100}'..;
    let printable = |byte: u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..);
    (0..=u8::MAX)
        .filter_map(|byte| {
            Some((
                if printable(byte) {
                    byte.into()
                } else {
                    stand_ins.next()?
                },
                byte,
            ))
        })
        .collect()
}
