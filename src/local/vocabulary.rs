//! A model's tokens: which stand for a text, and what each of them writes.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use candle_core::quantized::gguf_file::{Content, Value as Metadata};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::{AddedToken, DecoderWrapper, Tokenizer};

/// GGUF's kinds of token.
const NORMAL: i32 = 1;
const USER_DEFINED: i32 = 4;
const BYTE: i32 = 6;
/// Far more than any model has.
const MOST_TOKENS: u32 = 1 << 22;

pub(super) struct Vocabulary {
    tokenizer: Tokenizer,
    /// Empty for a control token. Those frame the turns, so a model that writes one has ended its own.
    texts: Vec<Box<[u8]>>,
    /// The control tokens, by how a template spells them.
    controls: Vec<(String, u32)>,
    /// The one with which a turn usually ends.
    pub(super) stop: u32,
}

impl Vocabulary {
    pub(super) fn of_file(path: &Path, stops: &[u32]) -> Result<Self> {
        let tokenizer =
            Tokenizer::from_file(path).map_err(|error| anyhow!("tokenizer.json: {error}"))?;
        ensure!(
            matches!(tokenizer.get_decoder(), Some(DecoderWrapper::ByteLevel(_))),
            "its tokenizer is not of the byte-level kind"
        );
        Self::new(tokenizer, stops)
    }

    pub(super) fn of_gguf(mut content: Content, stops: &[u32]) -> Result<Self> {
        let metadata = &mut content.metadata;
        let splitter = metadata
            .get("tokenizer.ggml.pre")
            .and_then(|name| name.to_string().ok());
        let splitter = splitter.map_or("default".into(), String::clone);
        if splitter == "smaug-bpe" {
            // SmolLM3's own tokenizer does so, and its GGUF files do not say.
            metadata.insert("tokenizer.ggml.ignore_merges".into(), Metadata::Bool(true));
        }
        // candle would make control tokens of those that are text, such as `<tool_call>`.
        let kinds = metadata.remove("tokenizer.ggml.token_type");
        let mut tokenizer = Tokenizer::from_gguf(&content)?;
        let kinds = kinds.context("it lacks tokenizer.ggml.token_type")?;
        let mut added = Vec::new();
        for (kind, token) in kinds.to_vec()?.iter().zip(0..) {
            let kind = kind.to_i32()?;
            if kind != NORMAL && kind != BYTE {
                let text = tokenizer.id_to_token(token).unwrap_or_default();
                added.push(AddedToken::from(text, kind != USER_DEFINED));
            }
        }
        tokenizer
            .add_tokens(added)
            .map_err(|error| anyhow!(error))?;
        match splitter.as_str() {
            "smaug-bpe" | "qwen2" => {}
            // candle does not know SmolLM2's way. Ollama's file of it names none.
            "smollm" | "default" => {
                let steps = vec![
                    Digits::new(true).into(),
                    ByteLevel::new(false, true, true).into(),
                ];
                tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
            }
            other => bail!("it splits text as `{other}` does"),
        }
        Self::new(tokenizer, stops)
    }

    fn new(mut tokenizer: Tokenizer, stops: &[u32]) -> Result<Self> {
        // A control token inside a text must stay text.
        tokenizer.set_encode_special_tokens(true);
        // A file may be set up for training, and would then cut a prompt short.
        (tokenizer.with_padding(None).with_truncation(None)).map_err(|error| anyhow!(error))?;
        let byte_of = byte_alphabet();
        let added = tokenizer.get_added_tokens_decoder();
        let tokens = tokenizer.get_vocab(true);
        let last = tokens.values().max().filter(|last| **last < MOST_TOKENS);
        let mut texts =
            vec![Box::default(); *last.context("its tokenizer is damaged")? as usize + 1];
        let mut controls = Vec::new();
        for (name, token) in tokens {
            let added = added.get(&token);
            if stops.contains(&token) || added.is_some_and(|added| added.special) {
                controls.push((name, token));
            } else if added.is_some() {
                texts[token as usize] = name.into_bytes().into();
            } else {
                texts[token as usize] = name
                    .chars()
                    .filter_map(|c| byte_of.get(&c).copied())
                    .collect();
            }
        }
        controls.retain(|(name, _)| !name.is_empty());
        controls.sort_by_key(|(_, token)| (!stops.contains(token), *token));
        let (_, stop) = *controls
            .first()
            .context("it has no token that ends a turn")?;
        Ok(Self {
            tokenizer,
            texts,
            controls,
            stop,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(super) fn token(&self, name: &str) -> Option<u32> {
        self.tokenizer.token_to_id(name)
    }

    pub(super) fn name_of(&self, token: u32) -> String {
        self.tokenizer.id_to_token(token).unwrap_or_default()
    }

    pub(super) fn bytes_of(&self, token: u32) -> &[u8] {
        &self.texts[token as usize]
    }

    pub(super) fn is_control(&self, token: u32) -> bool {
        self.bytes_of(token).is_empty()
    }

    pub(super) fn controls(&self) -> impl Iterator<Item = u32> {
        self.controls.iter().map(|(_, token)| *token)
    }

    /// The first control token that is spelt in `frame`, with what stands before and after it.
    pub(super) fn split_at_control<'a>(&self, frame: &'a str) -> Option<(&'a str, u32, &'a str)> {
        let found = self.controls.iter().filter_map(|(name, token)| {
            let (before, after) = frame.split_once(name)?;
            Some((before, *token, after))
        });
        found.min_by_key(|(before, _, after)| (before.len(), after.len()))
    }

    /// It gives no control token.
    pub(super) fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.tokenizer.encode_fast(text, false);
        Ok(encoding.map_err(|error| anyhow!(error))?.get_ids().to_vec())
    }

    pub(super) fn decode(&self, tokens: &[u32]) -> String {
        let pieces = Vec::from_iter(tokens.iter().map(|token| self.bytes_of(*token)));
        String::from_utf8_lossy(&pieces.concat()).into()
    }
}

/// Byte-level vocabularies write a printable byte as itself, and the others as the characters from U+0100 on.
fn byte_alphabet() -> HashMap<char, u8> {
    let is_printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..);
    let printable = (0..=u8::MAX)
        .filter(is_printable)
        .map(|byte| (byte.into(), byte));
    let others = (0..=u8::MAX).filter(|byte| !is_printable(byte));
    printable.chain(('\u{100}'..).zip(others)).collect()
}
